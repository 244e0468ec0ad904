"""One set of names for the relation labels of UD, spaCy and the CoNLL shared tasks."""

_SYNONYMS = {
    "nsubj": ("sbj", "suj", "sb", "subj"),
    "nsubj:pass": ("nsubjpass",),
    "obj": ("dobj", "oa", "cd"),
    "iobj": ("dative", "da"),
    "pobj": ("pmod", "adpobj"),
    "prep": ("adpmod",),
    "nmod:poss": ("poss",),
    "acl:relcl": ("relcl", "rcmod"),
    "aux:pass": ("auxpass",),
    "compound": ("nn", "compmod"),
    "compound:prt": ("prt",),
    "obl:npmod": ("npadvmod",),
    "punct": ("p",),
}
_CANONICAL = {label: name for name, labels in _SYNONYMS.items() for label in labels}

# What a dependent is to its head, in words.
ROLES = {
    "nsubj": "subject",
    "nsubj:pass": "passive subject",
    "obj": "object",
    "iobj": "indirect object",
    "pobj": "complement",
    "prep": "preposition",
    "case": "case marker",
    "agent": "preposition",
    "obl": "oblique",
    "obl:npmod": "adverbial",
    "nmod": "modifier",
    "amod": "modifier",
    "compound": "modifier",
    "advmod": "adverb",
    "nmod:poss": "possessor",
    "nummod": "number",
    "det": "determiner",
    "conj": "conjunct",
    "cc": "conjunction",
    "appos": "apposition",
    "attr": "predicate",
    "acomp": "predicate",
    "acl": "clause",
    "acl:relcl": "relative clause",
}


def canonical(label: str) -> str:
    """UD's name for a relation, where it has one: `dobj` and `OBJ` are both `obj`.

    UD hangs a preposition under its noun (`case`), while spaCy hangs the noun under the
    preposition (`pobj`, `prep`). No renaming hides that, so those labels stay apart.
    """
    return _CANONICAL.get(label.lower(), label.lower())
