"""Which column holds what, in CoNLL and vertical files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from polyseme.corpus.formats.scanner import ROLES
from polyseme.corpus.limits import MAX_COLUMNS
from polyseme.corpus.tags import part_of_speech
from polyseme.errors import InputError, PolysemeError

_ALIASES = {
    **{"word": "form", "token": "form", "tag": "xpos", "pos": "xpos", "postag": "xpos"},
    **{"cpostag": "upos", "deprel": "relation", "dep": "relation", "rel": "relation"},
    **{"ref": "id", "dephead": "head", "msd": "feats"},
}
_IGNORED = ("_", "-", "")
_CONLL = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "relation", "_", "misc")
_CONLL_2009 = ("id", "form", "lemma", "_", "xpos", "_", "feats", "_", "head", "_", "relation", "_")
_CORENLP = ("id", "form", "lemma", "xpos", "_", "head", "relation")
_SENTENCE_TAG = re.compile(r"^[ \t]*<(s|seg|sent|sentence)[ >]", re.MULTILINE | re.IGNORECASE)
_VRT_HEADER = re.compile(rb"<!--\s*#vrt positional-attributes:([^>]*)-->")
_SAMPLE_ROWS = 200

# Places where the scanner is sure to end a sentence, so that a file can be cut there.
_AT_BLANK = rb"\n[ \t\r]*\n(?=\S)"
# Never right after a tag with attributes, which may be fields of the document that opens next.
_AT_TAG = (
    rb"\n(?<![\"']>\n)(?<![\"']>\r\n)"
    rb"(?= *<(?i:s|sent|sentence|doc|text|file|article%b)( [^\t\n]*)?>\r?\n)"
)
_AT_PARAGRAPH = rb"\n(?= *<(?i:p|head|u|div)( [^\t\n]*)?>\r?\n)"
_AT_FULL_STOP = rb"\n(?:[^\t\n]*\t){%d}[.!?]\t[^\n]*\n(?=\w)"
_AT_FIRST_WORD = rb"\n(?=(?:[^\t\n]*\t){%d}1\t)"


@dataclass(frozen=True)
class Layout:
    roles: tuple[str, ...]  # of each column; `_` for one that is not read
    spare: int = 0  # further columns that a row may have
    vertical: bool = False
    marked: bool = False  # sentences are marked by tags
    segments: bool = False  # those tags are <seg>
    converted: bool = False  # its lines are not those of the user's file

    def column(self, role: str) -> int:
        if role == "lemma" and "lempos" in self.roles and role not in self.roles:
            role = "lempos"
        return self.roles.index(role) if role in self.roles else -1

    @property
    def boundary(self) -> re.Pattern[bytes]:
        if not self.vertical:
            return re.compile(_AT_BLANK)
        at_tag = _AT_TAG % (b"|seg" * self.segments)
        if self.marked:
            return re.compile(at_tag)
        if "id" in self.roles:
            last = _AT_FIRST_WORD % self.column("id")
        else:
            last = _AT_FULL_STOP % self.column("form")
        return re.compile(b"|".join([_AT_BLANK, at_tag, _AT_PARAGRAPH, last]))


CONVERTED = Layout(_CONLL, converted=True)


def name_columns(names: str | Sequence[str]) -> tuple[str, ...]:
    names = re.split(r"\s*[,;]\s*|\s+", names.strip()) if isinstance(names, str) else names
    roles = tuple("_" if name in _IGNORED else _role(name) for name in names)
    for role in set(roles) - {"_"}:
        if role not in (*ROLES, "lempos"):
            raise PolysemeError(
                f"--columns: {role!r} is not one of word, lemma, lempos, tag, upos, feats, id, "
                "head, relation and misc; write _ for a column to pass over"
            )
        if roles.count(role) > 1:
            raise PolysemeError(f"--columns names {role} twice")
    if "form" not in roles:
        raise PolysemeError("--columns must name the column that holds the word")
    return roles


def find_layout(path: str, start: bytes, vertical: bool, given: tuple[str, ...] | None) -> Layout:
    """The layout of a file, from its first lines and any columns that the user named."""
    text = start.decode(errors="replace").replace("\ufeff", "")
    comment = "<" if vertical else "#"
    lines = (line.rstrip() for line in text.split("\n", 2 * _SAMPLE_ROWS)[:-1])
    rows = [line.split("\t") for line in lines if line and not line.lstrip().startswith(comment)]
    widths = [len(row) for row in rows]
    width = max(sorted(set(widths)), key=widths.count, default=0)
    rows = [row for row in rows if len(row) == width]
    if vertical or given:
        roles = given or _vertical_roles(path, rows)
        spare = max(width - len(roles), 0)
        tags = {tag.lower() for tag in _SENTENCE_TAG.findall(text)}
        return Layout(roles, spare, vertical, bool(tags), segments=tags <= {"seg"})
    if stated := re.match(r"# global\.columns *=(.*)", text):
        return Layout(_stated_roles(path, stated[1]))
    if ".conllu" in path.lower():
        return Layout(_CONLL)
    if width > len(_CONLL_2009):
        return Layout(_conll_2009_roles(rows), MAX_COLUMNS - len(_CONLL_2009))
    if width == 7 and all(re.fullmatch(r"\d+|_", row[5]) for row in rows):
        return Layout(_CORENLP)
    return Layout(_CONLL[:8] if width == 8 else _CONLL)


def header_columns(path: str, start: bytes) -> tuple[str, ...] | None:
    """Those that a vertical file names in a comment, as Korp's do."""
    stated = _VRT_HEADER.search(start)
    return _stated_roles(path, stated[1].decode(errors="replace")) if stated else None


def _stated_roles(path: str, header: str) -> tuple[str, ...]:
    names = [_role(name.rstrip("/")) for name in header.split()]
    if "form" not in names or len(names) > MAX_COLUMNS:
        raise InputError(path, "its header names no column for the word (FORM)", 1)
    return tuple(n if n in ROLES and n not in names[:at] else "_" for at, n in enumerate(names))


def _role(name: str) -> str:
    return _ALIASES.get(name.lower(), name.lower())


def _conll_2009_roles(rows: list[list[str]]) -> tuple[str, ...]:
    """Each gold column has a predicted one after it, which serves where the gold one is empty."""
    roles = list(_CONLL_2009)
    for gold in range(2, len(roles), 2):
        if all(row[gold] == "_" for row in rows):
            roles[gold], roles[gold + 1] = "_", roles[gold]
    return tuple(roles)


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell[:9]) if cell.isdecimal() else 0 for cell in cells]
    return 2 * sum(b in (1, a + 1) for a, b in pairwise([0, *numbers])) > len(numbers)


def _vertical_roles(path: str, rows: list[list[str]]) -> tuple[str, ...]:
    """Word first, one column of known tags and one like the words; anything else must be named."""
    if not rows:
        return ("form", "xpos")

    def mostly(tests: list[bool]) -> bool:
        return 2 * sum(tests) > len(tests)

    roles = ["form"]
    for column in list(zip(*rows, strict=True))[1:]:
        pairs = list(zip((row[0] for row in rows), column, strict=True))
        if mostly([cell.lstrip("|")[:2].lower() == form[:2].lower() for form, cell in pairs]):
            roles.append("lempos" if mostly([c[-2:-1] == "-" for c in column]) else "lemma")
        elif mostly([cell.isupper() and bool(part_of_speech("_", cell)) for cell in column]):
            roles.append("xpos")
        else:
            roles.append("id" if mostly([cell.isdigit() for cell in column]) else "_")
    if len(roles) == 6 and roles[3:5] == ["id", "id"] and _counts_up([row[3] for row in rows]):
        roles[3:] = ["id", "head", "relation"]
    named = [role for role in roles if role != "_"]
    numbers_explained = ("id" in named) == ("head" in named) and not _counts_up(
        [r[0] for r in rows]
    )
    if "xpos" in named and len(set(named)) == len(named) and numbers_explained:
        return tuple(roles)
    raise InputError(
        path,
        f"a vertical file does not say what its columns are. A row reads {rows[0][:12]!r:.300}; "
        "name them in order, as in --columns word,lemma,tag (write _ for one to pass over)",
    )
