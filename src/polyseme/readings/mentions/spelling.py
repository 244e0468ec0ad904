"""Finding a class's nouns in running text by their spelling, with no parser."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from polyseme.corpus.plurals import plurals

_WORD = re.compile(r"(?:[^\W_]+|[\u0300-\u036f])++")
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Mt|No|vs))(?<!\bMrs)[.!?]["'”’“«»)\]]{0,4}\s++"""
    r"""(?=["'“‘„«»¿¡(\[]{0,2}[A-ZÀ-Þ])"""
)


class MentionFinder:
    """Members in lower case match in any case. Names match as written, or in capitals."""

    def __init__(self, members: Iterable[str]) -> None:
        self._members: dict[str, list[str]] = defaultdict(list)
        self._phrases: dict[str, list[str]] = defaultdict(list)  # by first word, longest first
        members = list(dict.fromkeys(members))
        forms = [(member, member) for member in members]
        forms += [(form, m) for m in members for form in sorted(plurals(m))]
        for form, member in forms:
            self._members[form].append(member)
            if not form.islower() and not form.isupper():
                self._members[form.upper()].append(member)
        for form in sorted(self._members, key=len, reverse=True):
            if first := _WORD.match(form):
                self._phrases[first[0].lower()].append(form)

    @property
    def first_words(self) -> list[str]:
        """The lower-cased words with which a mention can begin."""
        return list(self._phrases)

    def members(self, noun: str) -> list[str]:
        """The members that a noun is a form of."""
        form = _plain(noun)
        found = self._members.get(form, []) + self._members.get(form.lower(), [])
        return list(dict.fromkeys(found))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where members stand in a text. Of two that overlap, the earlier and longer counts."""
        done = 0
        for word in _WORD.finditer(text):
            key = word[0].lower()
            forms = self._phrases.get(key if key.isascii() else _plain(key))
            if forms and word.start() >= done and (end := self._end(text, word, forms)):
                yield word.start(), end
                done = end

    def _end(self, text: str, word: re.Match[str], forms: list[str]) -> int | None:
        if text.startswith(("'t", "’t"), word.end()):  # "can't" holds no "can"
            return None
        for form in forms:
            if form.isalnum():
                if _plain(word[0]) == form or (form.islower() and _plain(word[0]).lower() == form):
                    return word.end()
            elif found := re.compile(_pattern(form)).match(text, word.start()):
                return found.end()
        return None


def sentence_bounds(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence stands, so that the rest of the text cannot sway its mentions."""
    breaks = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    for start, end in pairwise(breaks):
        if sentence := text[start:end].lstrip():
            yield end - len(sentence), end - len(sentence) + len(sentence.rstrip())


def _pattern(form: str) -> str:
    variants = dict.fromkeys(unicodedata.normalize(kind, form) for kind in ("NFC", "NFD"))
    either = "|".join(
        re.escape(v).replace(r"\ ", r"\s{1,20}").replace("'", "['’]") for v in variants
    )
    return rf"(?{'i' * form.islower()}:{either})(?![^\W_])"


def _plain(noun: str) -> str:
    return unicodedata.normalize("NFC", " ".join(noun.split())).replace("’", "'")
