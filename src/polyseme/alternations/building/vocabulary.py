"""Which nouns a model covers, how they are spelled, and which are variants of one another."""

import difflib
import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import partial
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from polyseme.corpus.index import Index, Shard
from polyseme.corpus.tags import NOUN, PROPN
from polyseme.encoders.lemmatising import foreign_lemma
from polyseme.executor import Executor
from polyseme.lexicon.inventory import Inventory
from polyseme.lexicon.lemmas import has_capitals
from polyseme.space.counting import MAX_NOUNS, count_mentions, suitable_min_count
from polyseme.space.occurrences import Integers, NounFinder, find_nouns

# Names and phrases are numberless, and the rare ones are mostly noise.
_NAME_FACTOR, _UNLISTED_NAME_FACTOR, _PHRASE_FACTOR = 5, 25, 2
_WORD = r"^\p{L}[\p{L}\p{M}]*([-' \u200c\u200d]\p{L}[\p{L}\p{M}]*)*$"
_SPELLINGS = (
    (r"[\W_]", ""), ("ae|oe", "e"), ("our", "or"), ("z", "s"), ("re$", "er"), ("ogue", "og"),
    ("ence", "ense"), (r"(.)\1", r"\1"), ("s$", ""), ("(ie|ey)$", "y"), ("e$", ""),
)  # fmt: skip
_FUNCTION_WORDS = 50
_SAME_SPELLING = 0.75


def choose_nouns(
    index: Index, inventory: Inventory | None, min_count: int | None, executor: Executor
) -> list[str]:
    """Frequent common nouns, names and listed phrases, the most frequent first.

    A capitalised common noun (*Church*, *River*) is not a name, unless the inventory lists it
    as one and the corpus has it more often than the common noun (*Turkey*).
    """
    min_count = min_count or suitable_min_count(index.tokens)
    listed = inventory.lemmas() if inventory else []
    words = index.lemmas.select("lemma", count=pl.col("noun_count").cast(pl.Int64))
    phrases = _count_phrases(index, listed, executor).filter(
        pl.col("count") >= _PHRASE_FACTOR * min_count
    )
    found = pl.concat([words.filter(pl.col("count") >= min_count), phrases]).unique(
        "lemma", keep="first"
    )
    lemma, count, lower = pl.col("lemma"), pl.col("count"), pl.col("lemma").str.to_lowercase()
    is_listed = lemma.is_in(pl.Series(listed, dtype=pl.String).implode())
    as_common = pl.when(lemma == lower).then(count).otherwise(0).max().over(lower)
    is_name = (
        pl.when(is_listed)
        .then((count >= _NAME_FACTOR * min_count) & (count > as_common))
        .otherwise((count >= _UNLISTED_NAME_FACTOR * min_count) & (count > 20 * as_common))
    )
    # A lone letter is no English noun, but a lone Chinese character often is.
    lone = lemma.str.contains(r"\p{Lo}") & pl.lit(not (inventory and inventory.is_bundled))
    is_word = lemma.str.contains(_WORD) & ((lemma.str.len_chars() > 1) | lone)
    kept = found.filter((lemma == lower) | is_name, is_word).sort(
        ["count", "lemma"], descending=[True, False]
    )
    # Lemmatisers miss some plurals, which would then pass for new nouns.
    plurals = list(inflected_forms(index, kept.filter(is_listed)["lemma"].to_list(), executor))
    missed = ~is_listed & lemma.is_in(pl.Series(plurals, dtype=pl.String).implode())
    return kept.filter(~missed)["lemma"].head(MAX_NOUNS).to_list()


def common_nouns(index: Index, nouns: Sequence[str], executor: Executor) -> NDArray[np.bool_]:
    """Which nouns are no names: by their capitals or, in a script with none, by their usual tag."""
    common = np.array([noun == noun.lower() for noun in nouns], bool)
    if rows := [row for row, noun in enumerate(nouns) if not has_capitals(noun)]:
        finder = find_nouns(index, [nouns[row] for row in rows])
        common[rows] = sum(executor.map(partial(_name_votes, finder, len(rows)), index.shards)) <= 0
    return common


def _name_votes(finder: NounFinder, nouns: int, shard: Shard) -> np.ndarray:
    hits = finder.find(shard)
    votes = np.where(shard.word_pos[shard.word[hits.last]] == PROPN, 1, -1)
    return np.bincount(hits.noun, votes, nouns)


def _count_phrases(index: Index, listed: Sequence[str], executor: Executor) -> pl.DataFrame:
    # "At home" is a reception in WordNet, but not in a corpus.
    commonest = index.lemmas.head(_FUNCTION_WORDS).filter(
        pl.col("noun_count") * 20 < pl.col("count")
    )
    openers = tuple(f"{lemma} " for lemma in commonest["lemma"])
    phrases = [lemma for lemma in listed if " " in lemma and not lemma.lower().startswith(openers)]
    counts = count_mentions(index, phrases, executor=executor)
    return pl.DataFrame(
        {"lemma": phrases, "count": counts}, {"lemma": pl.String, "count": pl.Int64}
    )


def inflected_forms(index: Index, nouns: Sequence[str], executor: Executor) -> dict[str, str]:
    """Each lower-cased form in the corpus that differs from its noun (*geese*), with that noun."""
    forms = _all_forms(index, nouns, executor).filter(pl.col("form") != pl.col("lemma"))
    return dict(forms.unique("form", keep="first", maintain_order=True).rows())


def stray_lemmas(index: Index, nouns: Sequence[str], executor: Executor) -> dict[str, str]:
    """Lemmas that a foreign pipeline got wrong (*gläser*), each with the commoner noun that it is.

    In English, the wordnet tells them apart.
    """
    place = {noun: number for number, noun in enumerate(nouns)}
    spell = str.capitalize if index.language == "de" else str
    forms = _all_forms(index, list(filter(str.islower, nouns)), executor)
    strays = {}
    for noun, own in forms.group_by("lemma").agg("form").sort("lemma").iter_rows():
        meant, *others = {foreign_lemma(spell(f), False, index.language).lower() for f in own}
        if not others and place.get(meant, len(nouns)) < place[noun]:
            strays[noun] = meant
    return strays


def _all_forms(index: Index, nouns: Sequence[str], executor: Executor) -> pl.DataFrame:
    """Sorted by `form`, and then with the most frequent `lemma` first."""
    wanted = index.lemmas.with_row_index("id").filter(
        pl.col("lemma").is_in(pl.Series(nouns, dtype=pl.String).implode())
    )
    shards = executor.map(partial(_forms, wanted.select("id", "lemma")), index.shards)
    forms = next(shards)
    for more in shards:
        forms = pl.concat([forms, more]).unique()
    return forms.sort(["form", "id"]).select("form", "lemma")


def _forms(wanted: pl.DataFrame, shard: Shard) -> pl.DataFrame:
    words = shard.words.select(
        pl.col("form").str.to_lowercase(), id=shard.word_lemma.astype(np.uint32)
    )
    forms = words.filter(shard.word_pos == NOUN).join(wanted, on="id")
    shard.release()
    return forms.unique()


def spelling_key(noun: str) -> str:
    """What case, accent, hyphen and British or American variants have in common."""
    key = unicodedata.normalize("NFKD", noun.casefold())
    for pattern, replacement in _SPELLINGS:
        key = re.sub(pattern, replacement, key)
    return key


def variant_groups(nouns: Sequence[str], inventory: Inventory) -> Integers:
    """A stable number for each noun, which its variants share.

    Besides regular variants, synonyms that look alike are joined: *grey* and *gray*.
    """
    keys, key_of = np.unique([spelling_key(noun) for noun in nouns], return_inverse=True)
    members = inventory.entries(nouns).drop_nulls("synset").group_by("synset").agg("row")["row"]
    alike = [
        (key_of[one], key_of[other])
        for rows in members.filter(members.list.len() > 1).to_list()
        for one, other in combinations(sorted(rows), 2)
        if _look_alike(nouns[one].lower(), nouns[other].lower())
    ]
    edges = np.array(alike, int).reshape(-1, 2).T
    _, component = connected_components(
        coo_array((np.ones(len(alike)), tuple(edges)), (len(keys),) * 2)
    )
    first_keys = keys[np.unique(component, return_index=True)[1]]
    return np.array([zlib.crc32(key.encode()) for key in first_keys])[component[key_of]]


def _look_alike(one: str, other: str) -> bool:
    matcher = difflib.SequenceMatcher(None, one, other)
    return (
        abs(len(one) - len(other)) <= 3
        and matcher.quick_ratio() >= _SAME_SPELLING
        and matcher.ratio() >= _SAME_SPELLING
    )
