"""From any tag set to the 17 parts of speech of Universal Dependencies."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from polyseme.errors import PolysemeError

POS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
NOUN, PROPN = POS.index("NOUN"), POS.index("PROPN")

Patterns = tuple[tuple[str, str], ...]

# Penn and TreeTagger, CLAWS 5 and 7 with Susanne, STTS, and EAGLES. The first match wins. They can
# share one table because they hardly clash.
_BUILT_IN: Patterns = (
    ("PROPN", r"NNPS?|NPS?|NP[012].*|NE|PNOUN|np.*|Np[mfn].*"),
    ("NOUN", r"NN.*|ND1|NP[DM].*|N[Cc].*|nc.*|n|N"),
    ("AUX", r"MD|VM.*|VA(FIN|IMP|INF|PP)|v[as].*"),
    ("VERB", r"V[BVHD].*|vm.*|v|V"),
    ("ADJ", r"JJ.*|AJ[0CS]|ADJ[AD]|ORD|a[qop].*|a|A"),
    ("PRON", r"PRP\$?|PP.*|WP\$?|PN.*|EX0?|DPS|APPG.*|P(DS|IS|RELS|WS|RF)|p[0dinprtx].*|p"),
    ("ADP", r"IN|I[IOFW].*|APP[RO].*|APZR|sp.*|s"),
    ("DET", r"[PW]?DT[0Q]?|AT.*|D[ABD].*|ART|P(D|I|ID|OS|REL|W)AT|d[adeinpt].*|d"),
    ("ADV", r"W?RB[RS]?|AV[0Q]|R[AEGLRT].*|P(RO|W)?AV|r[gn]|r"),
    ("PART", r"TO0?|POS|RP.*|AVP|XX0?|G[EG]|PTK.*|PRT"),
    ("CCONJ", r"CC.*|CJC|KON|CONJ|cc|C"),
    ("SCONJ", r"CS.*|CJ[ST]|KOU[IS]|KOKOM|IN/that|cs"),
    ("NUM", r"CD|CRD|MC.*|CARD|[Zz][a-z]?"),
    ("INTJ", r"UH|ITJ|[Ii]"),
    ("SYM", r"[$#]"),
    ("PUNCT", r"SENT|PU[LNQR]|Y.*|HYPH|NFP|-[LR]RB-|[Ff][a-z]{0,2}|[^\w\s]+"),
    ("X", r"FW.*|FM|FO.*|LS|XY|UNC|TRUNC|ZZ.*|[Ww]"),
)
# FreeLing writes EAGLES in capitals, where only their shape tells them from CLAWS and STTS.
_EAGLES_IN_CAPITALS = re.compile(
    r"(?=.*\d)(V[MAS][A-Z\d]{5}|A[QOP][A-Z\d]{4,5}|[DP][A-Z0]\d[A-Z\d]{3,5})|SP(S00|CMS)?|RN"
)
# The one clash: these are pronouns in Penn and STTS, which have none of the telling tags.
_CLAWS_PREPOSITIONS = ("PRP", "PRF")
_TELLING_CLAWS_TAGS = frozenset(("NN0", "NN1", "NN2", "NP0", "AT0", "AJ0", "PNP", "PUN"))
_PLURAL_TAG = re.compile(r"NNP?S|NPS|N[NP][A-Z]*2.*|(?i:nc.p.*)")
_PLURAL_FEATURE = re.compile(r"(^|\|)(Number=Plur|num(ber)?=pl?|(NUM_)?[Pp]l)(\||$)")


def split_patterns(typed: Iterable[str]) -> dict[str, str]:
    """`NOUN=N.*` and its like as a mapping. Several patterns for one part of speech add up."""
    tags: dict[str, str] = {}
    for text in typed:
        pos, _, pattern = map(str.strip, text.partition("="))
        if not pattern:
            raise PolysemeError(f"--tag {text!r}: write it as in --tag 'NOUN=N.*'")
        pos = pos.upper()
        tags[pos] = f"{tags[pos]}|{pattern}" if pos in tags else pattern
    return tags


def check_patterns(tags: Mapping[str, str]) -> Patterns:
    for pos, pattern in tags.items():
        if pos not in POS:
            raise PolysemeError(f"{pos!r} is not a part of speech; choose from {', '.join(POS)}")
        try:
            re.compile(pattern)
        except re.error as error:
            raise PolysemeError(f"The pattern {pattern!r} for {pos} is wrong: {error}") from error
    return tuple(tags.items())


def is_claws(tags: Iterable[str]) -> bool:
    return not _TELLING_CLAWS_TAGS.isdisjoint(tags)


@lru_cache(maxsize=1 << 14)
def part_of_speech(
    upos: str, xpos: str, given: Patterns = (), *, claws: bool = False
) -> str | None:
    """The UD tag by the `given` patterns, else the file's own, else by a known tag set."""
    if found := _match(given, xpos, upos):
        return found
    if upos in POS and xpos != "PNOUN":
        return upos
    if claws and xpos.startswith(_CLAWS_PREPOSITIONS):
        return "ADP"
    if xpos in POS or (xpos.istitle() and xpos.upper() in POS):
        return xpos.upper()
    if _EAGLES_IN_CAPITALS.fullmatch(xpos):
        xpos = xpos.lower()
    # CLAWS joins two tags that it cannot decide between, the likelier first.
    return _match(_BUILT_IN, xpos, xpos.partition("-")[0], upos)


def is_plural(xpos: str, feats: str) -> bool:
    return bool(_PLURAL_FEATURE.search(feats) or _PLURAL_TAG.fullmatch(xpos))


def _match(patterns: Patterns, *tags: str) -> str | None:
    return next(
        (pos for tag in tags for pos, pattern in patterns if re.fullmatch(pattern, tag)), None
    )
