"""Nouns that do not fit their verb, as in "the ship surrendered". Metonymy is common among them."""

import polars as pl

from polyseme.lexicon.dot_types import load_dot_type
from training import wordnet
from training.labelling.pool import SENTENCE, drawn, pool, unlabelled

_SLOT = ["governor", "deprel"]
_FEWEST_FILLERS = 12
_UNLISTED_NAME = "name"
# What a slot mostly holds, the least share of it, and what may stand for that.
_PATTERNS = (
    (["person", "group"], 0.45, ["artifact", "location", "body", "object", "communication"]),
    (["communication", "event"], 0.35, ["person", "artifact", "animal", _UNLISTED_NAME]),
    (["food"], 0.25, ["artifact", "location", _UNLISTED_NAME]),
)
_DEALINGS = ["with", "against", "by", "between", "for", "after", "since", "before", "during"]


def misfits() -> pl.DataFrame:
    """The mentions of the unlabelled sentences in which one or more is a `misfit`."""
    kinds = {n: wordnet.synsets()[own[0]].supersense for n, own in wordnet.senses().items()}
    relation, name = pl.col("deprel"), pl.col("name")
    kind = pl.col("lemma").str.to_lowercase().replace_strict(kinds, default=None)
    kind = kind.fill_null(pl.when(name).then(pl.lit(_UNLISTED_NAME)))
    slots = pool().filter(~name, relation.is_in(["nsubj", "dobj"])).group_by(_SLOT)
    fits = [kind.is_in(usual).mean() >= least for usual, least, _ in _PATTERNS]
    slots = slots.agg(pl.len(), *(own.alias(f"fit{n}") for n, own in enumerate(fits)))
    strained = (pl.col(f"fit{n}") & kind.is_in(own) for n, (*_, own) in enumerate(_PATTERNS))
    involved = relation.is_in(["nsubj", "dobj", "poss"]) | pl.col("before").is_in(_DEALINGS)
    misfit = pl.any_horizontal(
        *strained,
        name & involved & kind.is_in(["location", "artifact"]),
        name & (relation == "nsubj") & (pl.col("before") == "the"),
        pl.col("lemma").is_in(load_dot_type("contcont").members),
    )
    own = unlabelled().join(drawn("unsure"), on=SENTENCE, how="anti")
    own = own.filter(~pl.col("source").str.starts_with("cookbooks"))
    own = own.join(slots.filter(pl.col("len") >= _FEWEST_FILLERS), on=_SLOT, how="left")
    own = own.select(*pool().columns, misfit=misfit.fill_null(False))
    return own.filter(pl.col("misfit").any().over(SENTENCE))
