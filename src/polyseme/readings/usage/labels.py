"""What mentions are counted by: their reading, their meta sense or their synset."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

import polars as pl

from polyseme.errors import PolysemeError
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.dot_types import KINDS, LITERAL, OTHER, DotType, dot_types_named
from polyseme.readings.taggers.interface import Tagger
from polyseme.tables import Row, tidy

Of = Literal["readings", "senses", "synsets"]

_STRAY = 0.1  # a dot type this much rarer than a noun's commonest is more likely a slip


def check_of(of: str | None, tagger: Tagger) -> None:
    if of not in (None, *get_args(Of)):
        raise PolysemeError(f"Shares are of readings, senses or synsets, not {of!r}.")
    if of not in (None, "readings") and not tagger.gives_senses:
        raise PolysemeError(f"Only the default tagger gives {of}; this one gives readings.")


def check_synsets(tagger: Tagger, language: str) -> None:
    if language != "en" and getattr(tagger, "inventory", None) is None:
        raise PolysemeError(
            f"Synsets in the language {language!r} need a wordnet of it: give --inventory "
            "(in Python, tagger=SenseTagger(inventory=...)). Senses need none."
        )


def check_sample(sample: int | None) -> None:
    if sample is not None and sample < 1:
        raise PolysemeError(f"A sample has at least 1 member, not {sample}.")


def synset_named(typed: str, tagger: Tagger) -> str:
    """A synset as the tagger writes it. A bare offset will do."""
    typed = tidy(str(typed))
    for synset in (typed, f"{typed.removesuffix('-n'):0>8}-n"):
        if tagger.gloss_of(synset) is not None:
            return synset
    raise PolysemeError(
        f"There is no noun synset {typed[:40]!r}. `shares NOUN --of synsets` lists a noun's own."
    )


def sense_label(of: Of) -> pl.Expr:
    """A mention in a sense that the wordnet lacks has no synset, and goes by its meta sense."""
    return pl.coalesce("synset", "sense") if of == "synsets" else pl.col("sense")


def senses_in(
    rows: pl.DataFrame, of: Of, tagger: Tagger, more: Iterable[str] = ()
) -> dict[str, Row]:
    """What to say of each label of the rows, commonest first, and then of some `more`.

    A meta sense is illustrated by the gloss of its commonest synset.
    """
    counts = rows.group_by(sense_label(of).alias("label"), "sense", "synset").len()
    ranked = counts.with_columns(all=pl.sum("len").over("label")).sort(
        "all", "label", pl.col("synset").is_null(), "len", "synset", "sense",
        descending=[True, False, False, True, False, False],
    )  # fmt: skip
    found = ranked.unique("label", keep="first", maintain_order=True).select(
        "label", "sense", "synset"
    )
    known = {label: (sense, synset) for label, sense, synset in found.rows()}
    names = corelex_senses().names
    for label in sorted(set(more) - set(known)):
        known[label] = (label, None) if label in names else (None, label)
    return {
        label: {
            "sense": sense,
            "sense_name": names.get(sense, sense),
            "synset": synset,
            "gloss": synset and tagger.gloss_of(synset),
        }
        for label, (sense, synset) in known.items()
    }


def reading_under(dot_type: DotType) -> pl.Expr:
    """A mention's reading, or `other` if it is not of this dot type."""
    own = pl.when(pl.col("dot_type") == dot_type.name).then(pl.col("reading"))
    return own.otherwise(pl.lit(OTHER))


def dot_types_in(rows: pl.DataFrame, tagger: Tagger) -> list[DotType]:
    """Those that the mentions are read under, the commonest first; failing that, those tried."""
    known, typed = {own.name: own for own in tagger.dot_types}, rows.drop_nulls("dot_type")
    read = Counter(typed.filter(pl.col("reading") != OTHER)["dot_type"])
    least = _STRAY * max(read.values(), default=0)
    names = [name for name, count in read.most_common() if count >= least]
    return [known[name] for name in names or dict.fromkeys(typed["dot_type"])]


def classes_named(
    tagger: Tagger, dot_type: str | None, kind: str | None
) -> list[tuple[Row, pl.Expr]]:
    """Classes of mentions: what to call each, and a mention's reading in it, or `other`."""
    known = {own.name: own for own in tagger.dot_types}
    if dot_type and kind:
        raise PolysemeError("Give a dot type or a kind, not both.")
    if kind:
        if kind not in KINDS:
            raise PolysemeError(f"The kinds are {', '.join(KINDS)}, not {kind!r}.")
        names = _required([name for name, own in known.items() if own.kind == kind], kind)
        reading = pl.when(pl.col("dot_type").is_in(names)).then("reading").otherwise(pl.lit(OTHER))
        return [({"dot_type": None, "kind": kind}, reading)]
    if not dot_type:
        return [({"dot_type": o.name, "kind": o.kind}, reading_under(o)) for o in known.values()]
    names = [dot_type] if dot_type in known else [own.name for own in dot_types_named(dot_type)]
    return [
        ({"dot_type": name, "kind": known[name].kind}, _including(known[name]))
        for name in _required([name for name in names if name in known], dot_type)
    ]


def _required(names: Sequence[str], asked: str) -> Sequence[str]:
    if not names:
        raise PolysemeError(f"This tagger does not read {asked}; the default one does.")
    return names


def _including(dot_type: DotType) -> pl.Expr:
    """As `tag --type` reads running text: with the other types' readings that this includes."""
    included = {label: own for label, own in dot_type.includes.items() if own != LITERAL}
    label = pl.concat_str("dot_type", "reading", separator=".")
    return label.replace_strict(included, default=reading_under(dot_type), return_dtype=pl.String)
