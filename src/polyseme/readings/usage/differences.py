"""Which nouns are used differently in two groups of documents."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.corpus.groups import SOURCE, Groups
from polyseme.corpus.index import Index, as_index
from polyseme.errors import PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.dot_types import OTHER
from polyseme.readings.mentions.indexed import Sample, typed_mentions
from polyseme.readings.taggers.choosing import choose_tagger
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.usage import labels
from polyseme.readings.usage.estimating import count_table
from polyseme.readings.usage.labels import Of
from polyseme.readings.usage.tagged import IndexTagger, all_sentences, draw_sentences, in_documents
from polyseme.tables import Row, Table, some_of

log = logging.getLogger(__name__)

MIN_MENTIONS = 10  # in each group
DISCOVERY_RATE = 0.05
_LEAST_EXPECTED = 2
_MOST_NAMED = 10
COLUMNS: dict[str, type] = {
    **dict.fromkeys(("noun", "first", "second", "label", "label_name"), str),
    **dict.fromkeys(("share_first", "share_second", "distance", "p", "q"), float),
    **dict.fromkeys(("mentions_first", "mentions_second"), int),
    "sampled": bool,
}

Counts = NDArray[np.int64]


def compare_shares(
    index: Index | StrPath,
    between: Sequence[str],
    nouns: str | Sequence[str] = (),
    *,
    of: Of | None = None,
    by: str = SOURCE,
    tagger: Tagger | StrPath | None = None,
    sample: int | None = None,
    exact: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
) -> Table:
    """A row for each noun with ten mentions in each of two groups: those that differ most first.

    `distance` is the part of the mentions that would have to change for the shares to be equal.
    `label` is the sense, synset or reading whose share differs most. `q` is `p` adjusted for the
    number of nouns (Benjamini and Hochberg), and nouns with `q` under .05 lead. `sample` limits
    each group's mentions of each of the `nouns`, or without nouns its sentences.

    >>> from polyseme import bundled_tagger
    >>> fast = bundled_tagger(fast=True)
    >>> row = compare_shares("corpus.index", ["farm", "kitchen"], "lamb", tagger=fast)[0]
    >>> row["noun"], row["q"] < 0.05
    ('lamb', True)
    """
    from scipy.stats import false_discovery_control

    index, tagger = as_index(index), choose_tagger(None, tagger)
    labels.check_of(of, tagger)
    labels.check_sample(sample)
    of = of or ("senses" if tagger.gives_senses else "readings")
    if of == "synsets":
        labels.check_synsets(tagger, index.language)
    if isinstance(between, str) or len(between) != 2 or between[0] == between[1]:
        raise PolysemeError(f"Name two different groups to compare, not {between!r:.80}.")
    groups, reader = Groups.of(index, by), IndexTagger(index, tagger, executor or Executor())
    sides = [groups.having(name) for name in between]
    if single := [str(name) for name, own in zip(between, sides, strict=True) if own.sum() == 1]:
        log.warning(f"With one document in {some_of(single)}, the test is of that text alone.")
    found = typed_mentions(nouns, index, exact) if len(nouns) else None
    counted, sampled = _counted(reader, sides, found, of, (sample, seed))
    whole: Row = {"first": str(between[0]), "second": str(between[1]), "sampled": sampled}
    rows = [whole | row for row in _compared(counted, bool(single))]
    if found and (few := [noun for noun in found.members if all(r["noun"] != noun for r in rows)]):
        sizes = "; ".join(_sizes(counted, noun) for noun in few[:_MOST_NAMED])
        log.warning(f"A test needs {MIN_MENTIONS} mentions in each group, and there are: {sizes}.")
    for row, q in zip(rows, false_discovery_control([row["p"] for row in rows]), strict=True):
        row |= {"q": float(q), "label_name": _name(row["label"], of, tagger)}
    rows.sort(key=lambda row: (row["q"] >= DISCOVERY_RATE, -row["distance"], row["noun"]))
    log.info(
        f"Nouns with {MIN_MENTIONS} mentions in each group{' of the sample' * sampled}: "
        f"{len(rows):,}. Those that differ, at a false discovery rate of {DISCOVERY_RATE:.0%}: "
        f"{sum(row['q'] < DISCOVERY_RATE for row in rows):,}."
    )
    return Table(COLUMNS, ({name: row[name] for name in COLUMNS} for row in rows))


def p_value(first: Counts, second: Counts, *, clustered: bool = True) -> float:
    """Whether two groups have the same shares, from their counts by document and label.

    This is Pearson's test with each group's counts divided by its design effect (Donner's
    adjustment): a noun tends to keep one sense through a document, so its mentions there are worth
    less than their number. Labels that are too rare to test are pooled.
    """
    from scipy.special import chdtrc, fdtrc

    groups, spare = (first, second), len(first) + len(second) - 2
    if clustered and not spare:
        return 1.0
    likeness = _likeness(groups) if clustered else 0
    table = np.array([own.sum(axis=0) / (1 + (_usual_size(own) - 1) * likeness) for own in groups])
    parts = table.sum(axis=1) / table.sum()
    common = table.sum(axis=0) * parts.min() >= _LEAST_EXPECTED
    common[table.sum(axis=0).argmax()] = True
    table = np.column_stack([table[:, common], table[:, ~common].sum(axis=1)])
    table = table[:, table.any(axis=0)]
    expected, freedom = np.outer(parts, table.sum(axis=0)), table.shape[1] - 1
    if not freedom:
        return 1.0
    statistic = ((table - expected) ** 2 / expected).sum()
    if not clustered:
        return float(chdtrc(freedom, statistic))
    return float(fdtrc(freedom, freedom * spare, statistic / freedom))


def _usual_size(counts: Counts) -> float:
    """How many mentions the document of a random mention has."""
    sizes = counts.sum(axis=1)
    return float(sizes @ sizes / sizes.sum())


def _likeness(groups: Sequence[Counts]) -> float:
    """The correlation of labels within a document, by analysis of variance; 1 if it is unknown."""
    between = within = 0.0
    for counts in groups:
        sizes = counts.sum(axis=1)
        shares = counts / sizes[:, None]
        between += sizes @ ((shares - counts.sum(axis=0) / sizes.sum()) ** 2).sum(axis=1)
        within += sizes @ (1 - (shares**2).sum(axis=1))
    documents, mentions = sum(map(len, groups)), sum(own.sum() for own in groups)
    if not within:
        return 1.0
    between, within = between / (documents - 2), within / (mentions - documents)
    size = (mentions - sum(map(_usual_size, groups))) / (documents - 2)
    return float(np.clip((between - within) / max(between + (size - 1) * within, 1e-12), 0, 1))


def _counted(
    reader: IndexTagger,
    sides: Sequence[np.ndarray],
    found: Sample | None,
    of: Of,
    draw: tuple[int | None, int],
) -> tuple[pl.DataFrame, bool]:
    """The `count` by `side`, `lemma`, `document` and `label`, and whether that is a sample's."""
    reading = pl.concat_str("dot_type", "reading", separator=".")
    label = reading if of == "readings" else labels.sense_label(of)
    counted = pl.col("reading") != OTHER if of == "readings" else pl.lit(True)
    parts, sampled = [], False
    for side, documents in enumerate(sides):
        if found is not None:
            own = found.take(np.flatnonzero(documents[found.frame()["document"].to_numpy()]))
            drawn = own.each_at_most(*draw)
            tagged, sampled = iter([reader.mentions(drawn)]), sampled or len(drawn) < len(own)
        else:
            everything = in_documents(reader.index, all_sentences(reader.index), documents)
            chosen = draw_sentences(everything, *draw)
            tagged, sampled = reader.sentences(chosen), sampled or chosen is not everything
        for rows in tagged:
            grouped = rows.filter(counted).group_by("lemma", "document", label.alias("label"))
            parts.append(grouped.len("count").with_columns(side=side))
    return pl.concat(parts), sampled


def _sizes(counts: pl.DataFrame, noun: str) -> str:
    first, second = (counts.filter(lemma=noun, side=side)["count"].sum() for side in (0, 1))
    return f"{noun} {first} and {second}"


def _compared(counts: pl.DataFrame, single: bool) -> Iterator[Row]:
    sizes = [(pl.col("count") * (pl.col("side") == side)).sum().over("lemma") for side in (0, 1)]
    enough = counts.filter(pl.min_horizontal(sizes) >= MIN_MENTIONS)
    for (noun,), own in enough.group_by("lemma"):
        names = own["label"].unique().sort().to_list()
        first, second = (count_table(own.filter(own["side"] == side), names) for side in (0, 1))
        shares = [table.sum(axis=0) / table.sum() for table in (first, second)]
        gaps = shares[0] - shares[1]
        # With two labels the gaps are equal: name the one that the first group favours.
        most = (np.abs(gaps) + 1e-9 * gaps).argmax()
        yield {
            "noun": noun,
            "label": names[most],
            "share_first": float(shares[0][most]),
            "share_second": float(shares[1][most]),
            "distance": float(np.abs(gaps).sum() / 2),
            "p": p_value(first, second, clustered=not single or len(first) + len(second) > 2),
            "mentions_first": int(first.sum()),
            "mentions_second": int(second.sum()),
        }


def _name(label: str, of: Of, tagger: Tagger) -> str | None:
    if of != "readings":
        return corelex_senses().names.get(label) or tagger.gloss_of(label)
    own = (own for own in tagger.dot_types if label.startswith(f"{own.name}."))
    return next(dot_type.name_of(label[len(dot_type.name) + 1 :]) for dot_type in own)
