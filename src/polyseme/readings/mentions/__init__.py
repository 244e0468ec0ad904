"""A noun in its text."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from polyseme.errors import PolysemeError

MAX_NOUN_CHARACTERS = 200
# What concordancers call the three parts of a line.
KWIC_COLUMNS = {
    **dict.fromkeys(("left", "left_context", "leftcontext", "context_before", "pre"), "left"),
    **dict.fromkeys(("hit", "kwic", "node", "query_item", "keyword", "match", "center"), "hit"),
    **dict.fromkeys(("right", "right_context", "rightcontext", "context_after", "post"), "right"),
}
# An editor's brackets, such as [sic], [12] and [...], mark no noun.
_BRACKETS = re.compile(
    r"\[(?!(?i:sic\W*|[^][\w]*|[\d\s,–-]+|[a-z]|citation needed|note \d+)\])([^][]+)\]"
)
_STRUCTURE = re.compile(r"</?(?:s|p|g|doc|text)(?: [^<>]*)?/?>")
_ROUND = str.maketrans("[]", "()")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,12})(?:[.,]0+)?")


class Mention(NamedTuple):
    """`text[start:end]` is the noun. Offsets count characters, and the end is exclusive."""

    text: str
    start: int
    end: int

    @property
    def noun(self) -> str:
        return self.text[self.start : self.end]

    @classmethod
    def between(cls, left: str, noun: str, right: str) -> "Mention":
        return cls(left + noun + right, len(left), len(left) + len(noun))

    @classmethod
    def from_brackets(cls, sentence: str) -> "Mention":
        """The mention in a sentence such as "The [lamb] was tender."."""
        marked = _BRACKETS.findall(sentence)
        if len(marked) != 1:
            raise PolysemeError(
                f"exactly one noun must stand in [square brackets], and {len(marked)} do"
            )
        return cls.between(*_BRACKETS.split(sentence)).checked()

    def parts(self, reach: int) -> tuple[str, str, str]:
        """The noun, between up to `reach` characters from either side of it."""
        text, start, end = self
        return text[max(0, start - reach) : start], text[start:end], text[end : end + reach]

    def bracketed(self, reach: int = 300) -> str:
        """The noun in square brackets, on one line with up to `reach` characters either side."""
        left, noun, right = (part.translate(_ROUND) for part in self.parts(reach))
        return " ".join(f"{left}[{noun}]{right}".split())

    def checked(self) -> "Mention":
        """The mention itself, if its offsets mark a word."""
        if not 0 <= self.start < self.end <= len(self.text):
            raise PolysemeError(
                f"start {self.start} and end {self.end} mark nothing in a text of "
                f"{len(self.text)} characters (offsets count characters from 0; end is exclusive)"
            )
        if self.end - self.start > MAX_NOUN_CHARACTERS:
            raise PolysemeError(f"the mention is longer than {MAX_NOUN_CHARACTERS} characters")
        if self.noun.isspace():
            raise PolysemeError(f"start {self.start} and end {self.end} mark only white space")
        return self


def text_of(row: Mapping[str, Any]) -> str:
    text = row.get("text", row.get("sentence"))
    if "text" not in row and text is None:
        raise PolysemeError(
            f'a row needs a "text", and this has {list(row)!r:.200}. Rename the column that has '
            "it, or give that to the command as --text-column"
        )
    if not isinstance(text, str):
        raise PolysemeError('a row needs a "text" that is a string')
    return text


def has_offsets(row: Mapping[str, Any]) -> bool:
    return any(str(row.get(key)) not in ("None", "", "nan", "<NA>") for key in ("start", "end"))


def is_marked(row: Mapping[str, Any]) -> bool:
    text = row.get("text", row.get("sentence"))
    bracketed = isinstance(text, str) and len(_BRACKETS.findall(text)) == 1
    return bracketed or has_offsets(row) or bool(_kwic_cells(row))


def mention_in(row: Mapping[str, Any]) -> Mention:
    """The mention that a row marks: by offsets, by a concordance's columns, or by brackets."""
    if not has_offsets(row) and (cells := _kwic_cells(row)):
        return _in_concordance(cells).checked()
    text = text_of(row)
    # In the rows for running text, which users correct and train on, offsets count in the file.
    from_running_text = "line" in row and f"[{' '.join(str(row.get('noun')).split())}]" in text
    if from_running_text or not has_offsets(row):
        try:
            return Mention.from_brackets(text)
        except PolysemeError as error:
            raise PolysemeError(f'without "start" and "end", {error}') from None
    return _aligned(Mention(text, _offset(row, "start"), _offset(row, "end")).checked())


def _kwic_cells(row: Mapping[str, Any]) -> list[Any]:
    parts = {KWIC_COLUMNS.get(str(k).lower().replace(" ", "_")): v for k, v in row.items()}
    names = ("left", "hit", "right")
    return [parts[name] for name in names] if all(name in parts for name in names) else []


def _in_concordance(cells: list[Any]) -> Mention:
    left, hit, right = (
        " ".join(_STRUCTURE.sub(" ", cell).split()) if isinstance(cell, str) else ""
        for cell in cells
    )
    if not hit:
        raise PolysemeError("this line of the concordance has no hit")
    return Mention.between(left and f"{left} ", hit, right and f" {right}")


def _aligned(mention: Mention) -> Mention:
    """Refuse offsets that have slipped. One end may cut a word, as in a German compound."""
    text, start, end = mention
    noun, (opens, closes) = mention.noun, (_cuts(text, start), _cuts(text, end))
    one_before = opens and not _cuts(text, start - 1)
    one_after = closes and not _cuts(text, end + 1) and text[end] != "s"  # not a plural
    ragged = (opens or closes) and not (noun[0].isalnum() and noun[-1].isalnum())
    if one_before or one_after or ragged or (opens and closes):
        cause = "the offsets seem to count from 1" if one_before else "end seems to be inclusive"
        raise PolysemeError(
            f"start {start} and end {end} mark {noun!r}, which cuts through a word"
            + f": {cause}" * (one_before or (one_after and not opens and not ragged))
            + " (offsets count characters from 0, not bytes or UTF-16 units; end is exclusive)"
        )
    start += len(noun) - len(noun.lstrip())
    return Mention(text, start, start + len(noun.strip()))


def _cuts(text: str, offset: int) -> bool:
    """Scripts without capitals also go without spaces, so only cased letters count."""
    return 0 < offset < len(text) and all(
        c.islower() or c.isupper() for c in text[offset - 1 : offset + 1]
    )


def _offset(row: Mapping[str, Any], key: str) -> int:
    # Data frames and spreadsheets save 4 as 4.0.
    if number := _WHOLE_NUMBER.fullmatch(str(row.get(key)).strip()):
        return int(number[1])
    raise PolysemeError(f'"{key}" must be a whole number, not {str(row.get(key))[:40]!r}')
