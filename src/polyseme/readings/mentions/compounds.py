"""English compounds, whose first word says little about the thing that is meant."""

import re
from collections.abc import Iterable

from polyseme.lexicon.lemmas import plurals

_NEXT_WORDS = re.compile(r"(?:\s+[^\W_]+){1,3}")
# In "cup of tea" the first word is the head.
_HEAD_FIRST = "^(of|in|on|at|for|to|by|and|de|the) "


class Compounds:
    """WordNet's nouns that begin with one of `nouns`, but for synonyms such as *tuna fish*."""

    def __init__(self, nouns: Iterable[str]) -> None:
        import polars as pl

        from polyseme.lexicon.wordnets import BUNDLED_TABLE

        senses = pl.read_parquet(BUNDLED_TABLE, columns=["lemma", "synset"]).drop_nulls()
        phrases = senses.filter(pl.col("lemma").str.contains(" "))
        words = pl.col("lemma").str.split(" ")
        cuts = pl.concat(
            phrases.with_columns(
                first=words.list.head(size).list.join(" "),
                rest=words.list.slice(size).list.join(" "),
            )
            for size in (1, 2)
        )
        known = pl.col("first").str.to_lowercase().is_in([noun.lower() for noun in nouns])
        cuts = cuts.filter(known, pl.col("rest") != "", ~pl.col("rest").str.contains(_HEAD_FIRST))
        synonyms = cuts.join(senses, left_on=["first", "synset"], right_on=["lemma", "synset"])
        kept = set(cuts["lemma"]) - set(synonyms["lemma"])
        self._forms = kept.union(*map(plurals, kept))

    def begins_at(self, text: str, start: int, end: int) -> bool:
        """Whether `text[start:end]` is only the first part of a compound."""
        following = _NEXT_WORDS.match(text, end)
        phrase = " ".join(text[start:end].split())
        for word in following[0].split() if following else ():
            phrase += f" {word}"
            if phrase in self._forms or phrase.lower() in self._forms:
                return True
        return False
