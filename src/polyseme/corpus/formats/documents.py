"""A document's name and fields, such as its genre and year, as each format marks them."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from polyseme.corpus.limits import MAX_FIELD_CHARACTERS, MAX_FIELDS
from polyseme.tables import tidy

Fields = dict[str, str]

_UNWRITABLE = re.compile("[\t\n\r\0\ud800-\udfff]")
_ENTITY = re.compile(r"&#?\w+;")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)""")
_COMMENT = re.compile(r"#\s*(newdoc\s+|meta::)?([^=]+?)\s*=\s*(.*)")
_OF_A_SENTENCE = re.compile(r"sent_id|text([_ \[].*)?|translit|newpar.*")
# Other comments that stand after the sentence's own are taken to be the sentence's.
_OF_A_DOCUMENT = ("author", "date", "genre", "source", "title", "url", "year")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Document(NamedTuple):
    name: str
    source: str
    fields: str = "{}"  # a JSON object of strings

    @classmethod
    def of(cls, fields: Fields, source: str) -> "Document":
        """Its `id` is its name, or failing that another field that could be."""
        fields = {key.lower(): value for key, value in fields.items()}
        name = next(filter(None, map(fields.get, ("id", "file", "name", "url", "title"))), source)
        # Documents are grouped by these, so what looks the same must be the same.
        kept = [(tidy(k), tidy(v)) for k, v in fields.items() if k != "id" and _is_field(v)]
        return cls(name, source, _as_json(dict(kept[:MAX_FIELDS])) if kept else "{}")


def cell(text: str) -> str:
    return _UNWRITABLE.sub(" ", text) or "_"


def unescaped(text: str) -> str:
    """Only whole entities count, since files that are not quite XML also have a bare `&`."""
    return _ENTITY.sub(lambda entity: cell(html.unescape(entity[0])), text)


def tag_fields(tag: str) -> Fields:
    """The attributes of a line such as `<doc id="a" year="1990">`."""
    found = _ATTRIBUTE.findall(tag)
    return {
        key.removeprefix("xml:"): unescaped(value[1:-1] if value[0] in "\"'" else value)
        for key, value in found
    }


def comment_fields(comments: Iterable[str]) -> Fields:
    """The fields among the CoNLL-U comments above a document's first sentence."""
    fields, in_sentence = {}, False
    for found in filter(None, map(_COMMENT.fullmatch, map(str.strip, comments))):
        prefix, key, value = found.groups()
        if not prefix and _OF_A_SENTENCE.fullmatch(key):
            in_sentence = True
        elif prefix or key in _OF_A_DOCUMENT or not (in_sentence or key.startswith("global.")):
            fields[key] = value
    return fields


def document_mark(name: str, cells: Mapping[Any, Any]) -> str:
    """The CoNLL-U comments that start a document, with those of its `cells` that are fields."""
    fields = islice(((k, v) for k, v in _flat(cells) if k.lower() != "id"), MAX_FIELDS)
    comments = "".join(f"# meta::{cell(k).replace('=', '_')} = {cell(v)}\n" for k, v in fields)
    return f"# newdoc id = {name and cell(name)[:MAX_FIELD_CHARACTERS]}\n{comments}"


def _flat(cells: Mapping[Any, Any], above: str = "") -> Iterator[tuple[str, str]]:
    """An object within a row gives fields such as `meta.year`."""
    for key, value in cells.items():
        if not isinstance(key, str) or not _is_field(key) or value is None:
            continue
        if isinstance(value, Mapping):
            yield from () if above else _flat(value, f"{key}.")
        elif not isinstance(value, bytes):
            text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
            if _is_field(text.strip()):
                yield above + key, text


def _is_field(text: str) -> bool:
    return 0 < len(text) <= MAX_FIELD_CHARACTERS
