"""An inventory: the meta senses that a wordnet or a table gives each noun."""

import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from polyseme.errors import InputError, PolysemeError, StrPath, as_path
from polyseme.lexicon import wordnets
from polyseme.lexicon.anchors import CORELEX, Anchor, corelex_senses, read_anchors, spread_anchors
from polyseme.lexicon.lemmas import as_words, find_lemmas
from polyseme.lexicon.meta_senses import MetaSenses, as_code
from polyseme.storage import check_output, replacing
from polyseme.tables import WORD_HEADERS, Table, read_table, some_of, suffix_of, tidy

MAX_META_SENSES = 200
SCHEMES = ("corelex", "lexnames")
_BUNDLED_NAME = "WordNet 3.0"
_LOOKED_UP = {"word": str, "sense_key": str, "synset": str, "types": list[str], "gloss": str}
_TABLE_ALIASES = {
    **dict.fromkeys(WORD_HEADERS, "word"),
    **dict.fromkeys(
        ("meta_sense", "meta_senses", "senses", "type", "types", "class", "code"), "sense"
    ),
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inventory:
    """`table` has a row per sense: the columns of a wordnet, and `types`, a list of codes."""

    name: str
    senses: MetaSenses
    table: pl.DataFrame

    @property
    def is_bundled(self) -> bool:
        return self.name.startswith(f"{_BUNDLED_NAME} (")

    def entries(self, nouns: str | Sequence[str]) -> pl.DataFrame:
        """The senses of the given nouns, with the noun's position as `row`.

        Case tells *Turkey* from *turkey*. A lower-case noun with no entry of its own takes that
        of a capitalised common noun, since corpora lower the case of *TV* and of German nouns.
        """
        nouns = [nouns] if isinstance(nouns, str) else nouns
        asked = pl.DataFrame({"noun": nouns}, {"noun": pl.String}).with_row_index("row")
        return asked.join(self._by_noun, on="noun", maintain_order="left_right")

    @cached_property
    def _by_noun(self) -> pl.DataFrame:
        listed = self.table.filter(pl.col("lemma").is_not_null(), pl.col("types").list.len() > 0)
        lower = pl.col("lemma").str.to_lowercase()
        lowered = listed.filter(~pl.col("instance"), ~lower.is_in(pl.col("lemma").implode()))
        return pl.concat([listed.with_columns(noun="lemma"), lowered.with_columns(noun=lower)])

    def known(self, nouns: str | Sequence[str]) -> NDArray[np.bool_]:
        """Which meta senses each noun has: an array of shape (nouns, meta senses)."""
        nouns = [nouns] if isinstance(nouns, str) else nouns
        pairs = self.entries(nouns).select("row", "types").explode("types")
        columns = pairs["types"].replace_strict(self.senses.column, return_dtype=pl.Int64)
        known = np.zeros((len(nouns), len(self.senses.codes)), bool)
        known[pairs["row"].to_numpy(), columns.to_numpy()] = True
        return known

    @property
    def language(self) -> str | None:
        return "en" if self.is_bundled else None

    def counts(self, lower_case: Collection[str]) -> dict[str, int]:
        """The number of senses of each noun that, in lower case, is one of these."""
        lemmas = self.table.filter(pl.col("types").list.len() > 0)["lemma"]
        return Counter(lemmas.filter(lemmas.str.to_lowercase().is_in(list(lower_case))))

    def lemmas_of(self, form: str) -> list[str]:
        """None: a wordnet has no inflected forms."""
        return []

    def is_listed(self, noun: str) -> bool:
        return noun in self._by_noun["noun"]

    def lemmas(self) -> list[str]:
        return self.table["lemma"].drop_nulls().unique(maintain_order=True).to_list()

    def neighbours(self) -> list[list[str]]:
        """Pairs of meta senses of which one lies directly under the other, as act under event."""
        synsets = self.table.drop_nulls("synset").unique("synset")
        above = synsets.select(hypernyms="synset", above="types").explode("above")
        edges = (
            synsets.select("types", "hypernyms").explode("hypernyms").join(above, on="hypernyms")
        )
        crossing = edges.filter(~pl.col("types").list.contains(pl.col("above"))).explode("types")
        pairs = crossing.select("types", "above").drop_nulls().iter_rows()
        return [list(pair) for pair in sorted({tuple(sorted(own)) for own in pairs})]

    def summary(self) -> Table:
        """The meta senses, with the number of nouns that have each."""
        counts = Counter(
            self.table.explode("types").drop_nulls("lemma").unique(["lemma", "types"])["types"]
        )
        rows = [
            {"code": code, "name": self.senses.names[code], "nouns": counts[code]}
            for code in self.senses.codes
        ]
        return Table(("code", "name", "nouns"), rows)

    def lookup(self, nouns: str | Sequence[str]) -> Table:
        """The listed senses of some nouns, a row each. A plural also gets its singular's."""
        found = {word: find_lemmas(word, self) for word in as_words(nouns)}
        if absent := [word for word, lemmas in found.items() if not lemmas]:
            log.warning(f"Not listed: {some_of(absent)}.")
        spellings = [n for word, own in found.items() for n in own[:1] + [word] * (word in own)]
        rows = self.entries(list(dict.fromkeys(spellings))).rename({"noun": "word"})
        rows = rows.select(*_LOOKED_UP)
        return Table(_LOOKED_UP, rows.to_dicts())

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the table of senses as Parquet, in the form of the bundled one."""
        check_output(path, None, overwrite=overwrite)
        with replacing(path) as draft:
            # Polars would report a full disk without its cause.
            packed = io.BytesIO()
            self.table.drop("princeton").write_parquet(packed, compression_level=19)
            draft.write_bytes(packed.getvalue())


def load_inventory(
    source: StrPath = "corelex", *, classes: StrPath = "corelex", encoding: str = "utf-8"
) -> Inventory:
    """Read an inventory.

    `source` is `corelex` or `lexnames`, for the bundled WordNet 3.0, or the path of a WordNet
    database folder, a WN-LMF file, an Open Multilingual Wordnet `.tab` file, a table of words
    and meta senses, or a saved inventory. `classes` groups a wordnet's synsets: `corelex`,
    `lexnames` (the lexicographer files) or the path of a table of anchors.

    >>> load_inventory().lookup("carp").column("types")
    [['anm'], ['fod']]
    """
    path, suffix = as_path(source, "inventory"), suffix_of(source)
    if source in SCHEMES:
        classes = source if classes == "corelex" else classes
        if classes == "corelex":
            return _saved(f"{_BUNDLED_NAME} (corelex)", pl.read_parquet(wordnets.BUNDLED_TABLE))
        return _classified(_BUNDLED_NAME, wordnets.bundled_wordnet(), classes, encoding)
    if not path.exists():
        raise InputError(path, f"no such file; the inventories by name are {', '.join(SCHEMES)}")
    if path.is_dir():
        wordnet = wordnets.read_database(path, encoding)
    elif suffix in (".xml", ".lmf"):
        wordnet = wordnets.read_lmf(path)
    elif suffix == ".tab":
        wordnet = wordnets.read_omw(path, encoding)
    elif classes != "corelex":
        raise InputError(path, "a table gives its own meta senses, so --classes does not apply")
    elif suffix == ".parquet":
        return _saved(path.name, _read_saved(path))
    else:
        return inventory_of_pairs(path.name, _read_pairs(path, encoding))
    return _classified(path.name, wordnet, classes, encoding)


def as_inventory(inventory: Inventory | StrPath | None) -> Inventory:
    return inventory if isinstance(inventory, Inventory) else load_inventory(inventory or "corelex")


def inventory_of_pairs(
    name: str, pairs: Sequence[tuple[str, str]], names: Mapping[str, str] | None = None
) -> Inventory:
    """An inventory from (noun, meta sense) pairs. `names` gives meta senses longer names."""
    names = names or {sense: sense for _, sense in pairs}
    senses = _checked(name, {as_code(sense): full for sense, full in names.items()})
    distinct = dict.fromkeys((word, as_code(sense)) for word, sense in pairs)
    rows: list[tuple] = [(word, None, None, [], False, None, None, None) for word, _ in distinct]
    types = pl.Series("types", [[code] for _, code in distinct], pl.List(pl.String))
    table = pl.DataFrame(rows, wordnets.SCHEMA, orient="row").with_columns(types)
    return Inventory(name, senses, table)


def _read_saved(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, glob=False).select(*wordnets.SCHEMA.names()[:-1], "types")
    except pl.exceptions.PolarsError as error:
        raise InputError(path, "not a table of senses that polyseme saved") from error


def _saved(name: str, table: pl.DataFrame) -> Inventory:
    names = dict(corelex_senses().names)
    codes = set(table["types"].explode().drop_nulls().unique())
    senses = _checked(name, names if codes <= names.keys() else {code: code for code in codes})
    return Inventory(name, senses, table.with_columns(princeton="synset"))


def _read_pairs(path: Path, encoding: str) -> list[tuple[str, str]]:
    pairs = []
    for line, cells in read_table(
        path, ["word", "sense"], aliases=_TABLE_ALIASES, headerless=True, encoding=encoding
    ):
        word, senses = tidy(cells["word"]), [tidy(one) for one in re.split("[;,]", cells["sense"])]
        if not word or not all(map(as_code, senses)):
            raise InputError(path, "each row needs a word and a meta sense", line)
        pairs += [(word.lower() if word.isupper() else word, sense.lower()) for sense in senses]
    return pairs


def _classified(name: str, wordnet: pl.DataFrame, classes: StrPath, encoding: str) -> Inventory:
    princeton = wordnets.bundled_wordnet() if wordnets.BUNDLED_TABLE.exists() else wordnet.clear()
    wordnet = _linked_by_sense_key(wordnet, princeton)
    if classes == "lexnames":
        inherited = pl.col("princeton").replace_strict(
            _by(princeton, "synset", "lexfile"), default=None
        )
        lexfile = pl.coalesce("lexfile", inherited).str.to_lowercase()
        table = wordnet.with_columns(types=pl.concat_list(lexfile).list.drop_nulls())
        names = {code: code for code in table["types"].explode().drop_nulls().unique().sort()}
    else:
        path = CORELEX if classes == "corelex" else classes
        anchors = read_anchors(path, "utf-8" if path == CORELEX else encoding)
        types = _anchored_types(wordnet, princeton, anchors, path)
        column = [sorted(types.get(synset, ())) for synset in wordnet["synset"]]
        table = wordnet.with_columns(types=pl.Series(column, dtype=pl.List(pl.String)))
        names = {anchor.code: anchor.name for anchor in reversed(anchors)}
    words = table.filter(pl.col("lemma").is_not_null())
    untyped = words.filter(pl.col("types").list.len() == 0).height
    if untyped == words.height:
        raise InputError(name, "none of its nouns can be given a meta sense")
    if untyped:
        log.info(f"{name}: {untyped:,} of {words.height:,} noun senses have no meta sense.")
    return Inventory(f"{name} ({Path(classes).name})", _checked(name, names), table)


def _linked_by_sense_key(wordnet: pl.DataFrame, princeton: pl.DataFrame) -> pl.DataFrame:
    """Offsets change between editions, but sense keys stay."""
    keyed = pl.col("sense_key").replace_strict(
        _by(princeton, "sense_key", "synset"), default=None, return_dtype=pl.String
    )
    return wordnet.with_columns(princeton=pl.coalesce("princeton", keyed.min().over("synset")))


def _anchored_types(
    wordnet: pl.DataFrame, princeton: pl.DataFrame, anchors: Sequence[Anchor], path: StrPath
) -> dict[str, set[str]]:
    """Where a wordnet's own hierarchy stops, it goes on in WordNet 3.0's."""
    own, twins = _by(wordnet, "synset", "hypernyms"), _by(wordnet, "synset", "princeton")
    hypernyms = {
        f"3.0/{synset}": [f"3.0/{parent}" for parent in parents]
        for synset, parents in _by(princeton, "synset", "hypernyms").items()
    }
    for synset, parents in own.items():
        present = [parent for parent in parents if parent in own]
        borrowed = twins[synset] and (not present or len(present) < len(parents))
        hypernyms[synset] = [*present, f"3.0/{twins[synset]}"] if borrowed else present
    own_keys, princeton_keys = (_by(table, "sense_key", "synset") for table in (wordnet, princeton))
    anchored = defaultdict(set)
    for anchor in anchors:
        twin = princeton_keys.get(anchor.target, anchor.target)
        places = {own_keys.get(anchor.target, anchor.target), f"3.0/{twin}"} & hypernyms.keys()
        if not places:
            raise InputError(
                path, f"no sense key or synset {anchor.target!r} is known", anchor.line
            )
        for synset in places:
            anchored[synset].add(anchor.code)
    for synset, twin in twins.items():
        if f"3.0/{twin}" in anchored:
            anchored[synset] |= anchored[f"3.0/{twin}"]
    return spread_anchors(hypernyms, anchored)


def _by(table: pl.DataFrame, key: str, value: str) -> dict:
    keyed = table.filter(pl.col(key).is_not_null())
    return dict(zip(keyed[key].to_list(), keyed[value].to_list(), strict=True))


def _checked(name: str, names: dict[str, str]) -> MetaSenses:
    if not 2 <= len(names) <= MAX_META_SENSES:
        raise PolysemeError(
            f"{name} gives {len(names):,} meta senses; an inventory has 2 to {MAX_META_SENSES}"
        )
    return MetaSenses(names)
