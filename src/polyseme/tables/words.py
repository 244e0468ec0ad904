"""Word lists, as people type, paste and save them."""

import re
from collections.abc import Iterable, Sequence

from polyseme.errors import InputError, StrPath
from polyseme.tables.files import read_lines, suffix_of
from polyseme.tables.reading import (
    Header,
    find_header,
    no_header,
    read_jsonl,
    read_parquet,
    rows_below,
)
from polyseme.tables.table import Row, tidy

WORD_HEADERS = ("word", "words", "lemma", "lemmas", "noun", "nouns")
# What a list has when it is pasted from a document: Markdown fences, bullets, numbers and quotes.
_LIST_MARK = re.compile(
    r"^ *((```|~~~).*|([-–*+•·◦▪\uf0b7]|\(?\d+[.)]|\(?[a-z]\))[ \t\xa0]+"
    r"|(\d+|[a-z]\.)\t|\d+[.)](?=[^\W\d]))"
)
_QUOTED = re.compile(r"""^["'“‘„«`] ?(.+?) ?["'”’“»`]$""")
_SEPARATOR = re.compile(r"[,;\t]")
_ARRAY = re.compile(r"\s*\[([^\[\]{}]*)\]\s*")
_LAST_OF_SEVERAL = re.compile(r"(?<=,) +(and|or) +(?=[^,]*$)")
_RULE = re.compile(r"^[|: -]+$")
_ALIGNED = re.compile(r" {2,}")
_TITLE = re.compile(r"[:#=\d]|(\S+ ){3}")


def read_words(path: StrPath, *, encoding: str = "utf-8") -> list[str]:
    """The distinct words of a list, or of a table's `word`, `lemma` or `noun` column, in order.

    >>> from pathlib import Path
    >>> _ = Path("stimuli.txt").write_text("1. lamb\\n2. sweet potato\\n")
    >>> read_words("stimuli.txt")
    ['lamb', 'sweet potato']
    """
    words = []
    for line, row in _rows(path, encoding):
        cell = next((row[name] for name in WORD_HEADERS if name in row), None)
        if not isinstance(cell, str):
            raise InputError(path, 'a row needs a "word" that is a string', line)
        if len(cell.strip().splitlines()) > 1:
            raise InputError(path, "a quote opens here and closes on a later line", line)
        if word := _QUOTED.sub(r"\1", _LIST_MARK.sub("", tidy(cell))):
            words.append(word)
    if not words:
        raise InputError(path, "there are no words in this file")
    return list(dict.fromkeys(words))


def _rows(path: StrPath, encoding: str) -> Iterable[tuple[int, Row]]:
    if suffix_of(path) == ".parquet":
        return read_parquet(path)
    lines = list(read_lines(path, encoding))
    filled = [line.strip() for line in lines if line.strip()]
    if filled and filled[0].startswith("{"):
        return read_jsonl(path, lines=lines)
    if array := _ARRAY.fullmatch("".join(lines)):
        lines = array[1].splitlines()
    elif filled and all(line[0] == line[-1] == "|" for line in filled):  # a Markdown table
        lines = [_RULE.sub("", line.strip())[1:-1].replace("|", "\t") for line in lines]
    elif filled and "word" in (printed := _ALIGNED.split(filled[0])) and len(printed) > 1:
        lines = [_ALIGNED.sub("\t", line.strip()).replace('"', "") for line in lines]
    header = find_header(lines, ["word"], dict.fromkeys(WORD_HEADERS, "word"))
    if header and _is_header(header, lines):
        return rows_below(path, header, lines)
    lines = [_LIST_MARK.sub("", line) for line in lines]
    if _runs_on([line.strip() for line in lines if line.strip()]):
        split = enumerate((_SEPARATOR.split(_LAST_OF_SEVERAL.sub("", line)) for line in lines), 1)
        return [(number, {"word": cell}) for number, cells in split for cell in cells]
    return rows_below(path, no_header(lines, ["word"]), lines)


def _is_header(header: Header, lines: Sequence[str]) -> bool:
    """*Word* and *noun* are nouns too. Below other words they are items, unless set apart."""
    *above, own = (line.strip(' \t\r\n",;') for line in lines[: header.lines])
    below = "".join(lines[header.lines :]).strip(' \t\r\n",;')
    if _SEPARATOR.search(own) or not any(above):
        return bool(below) or ", " not in own
    titled = all(_TITLE.search(line) for line in above if line)
    set_off = not above[-1] and sum(map(bool, above)) == 1 and "".join(above)[0].isupper()
    return titled or set_off or (own[0].isupper() and below[:1].islower())


def _runs_on(lines: Sequence[str]) -> bool:
    """Whether commas part words and not columns: in one line, or in lines that continue."""
    numbers = any(cell.strip().isdigit() for line in lines for cell in _SEPARATOR.split(line))
    continued = all(line.endswith(",") for line in lines[:-1])
    return continued and not numbers and (len(lines) < 2 or not lines[-1].endswith(","))
