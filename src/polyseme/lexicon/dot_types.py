"""Dot types: classes of nouns that share a literal and a metonymic reading."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, PolysemeError, StrPath, as_path
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.lemmas import as_words
from polyseme.lexicon.meta_senses import as_code
from polyseme.storage import BUNDLED
from polyseme.tables import Table, read_lines, read_words, table_of, tidy

LITERAL, METONYMIC, UNDERSPECIFIED, OTHER = READINGS = (
    "literal",
    "metonymic",
    "underspecified",
    "other",
)
# Examples that use both readings at once are a kind of underspecified that looks like no other.
COPREDICATION = "copredication"
BUILT_IN = BUNDLED / "dot_types"
KINDS = ("metonymy", "facet", "conversion")
_KEYS = (
    "name",
    "literal",
    "metonymic",
    "kind",
    "alternation",
    "includes",
    "members",
    "paper_members",
    "examples",
)


@dataclass(frozen=True)
class DotType:
    """A class of nouns, and its own names for the two readings, such as animal and meat.

    `members` are lemmas as they are written, so names have capitals. `paper_members` are the
    lemmas of Romeo et al.'s gold standard. `examples` maps a reading, or `COPREDICATION`, to
    sentences in which the noun stands in [square brackets]. `kind` is one of `KINDS`, and
    `alternation` the pair of meta senses that the two readings have, such as `anm-fod`.
    `includes` maps other types' readings, as `locpeople.metonymic`, to its own: they count as
    these when this type alone is asked for.
    """

    name: str
    members: tuple[str, ...]
    literal: str = LITERAL
    metonymic: str = METONYMIC
    paper_members: tuple[str, ...] = ()
    examples: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False, hash=False)
    kind: str | None = None
    alternation: str | None = None
    includes: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)

    @classmethod
    def of_words(cls, words: Iterable[str], name: str = "custom") -> "DotType":
        members = _distinct(as_words(words))
        if not members:
            raise PolysemeError("A dot type needs at least one member noun.")
        return cls(name, members)

    @property
    def names_are_distinct(self) -> bool:
        return all(self.reading_named(self.name_of(reading)) == reading for reading in READINGS)

    def name_of(self, reading: str) -> str:
        """This type's own name for a reading."""
        return {LITERAL: self.literal, METONYMIC: self.metonymic}.get(reading, reading)

    def reading_named(self, name: str) -> str | None:
        """The reading that a general name or one of this type's own stands for."""
        own = {self.literal.casefold(): LITERAL, self.metonymic.casefold(): METONYMIC}
        return (dict(zip(READINGS, READINGS, strict=True)) | own).get(tidy(name).casefold())


@cache
def built_in_names() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in BUILT_IN.glob("*.toml")))


def dot_types_named(name: str) -> tuple[DotType, ...]:
    """The built-in dot type of this name, or all those of an alternation.

    >>> [own.name for own in dot_types_named("animal-food") + dot_types_named("grs-log")]
    ['animeat', 'locorg', 'locpeople']
    """
    typed = as_code(str(name))
    if found := _called(typed):
        return tuple(found)
    known = list(map(_built_in, built_in_names()))
    with suppress(PolysemeError):
        pair = str(corelex_senses().alternation(name))
        found = [own for own in known if own.alternation == pair]
    if not found:
        choices = ", ".join(f"{own.name} ({own.alternation})" for own in known)
        raise PolysemeError(
            f"{name!r} is not a built-in dot type or the alternation of one; choose from "
            f"{choices}. For your own, use `polyseme train` and then --tagger."
        )
    return tuple(found)


def alternation_of(name: str) -> str | None:
    """The alternation of the built-in dot type with this name or these readings, if there is one.

    >>> [alternation_of(name) for name in ("animeat", "building / institution", "anm-fod")]
    ['anm-fod', 'art-grs', None]
    """
    return next((own.alternation for own in _called(as_code(str(name)))), None)


def _called(typed: str) -> list[DotType]:
    if typed in built_in_names():
        return [_built_in(typed)]
    known = map(_built_in, built_in_names())
    return [own for own in known if typed == as_code(f"{own.literal} {own.metonymic}")]


def list_dot_types() -> Table:
    """A row for each built-in dot type, with the names of its readings and its members."""
    rows = [
        {
            "dot_type": own.name,
            "kind": own.kind,
            "alternation": own.alternation,
            "literal": own.literal,
            "metonymic": own.metonymic,
            "size": len(own.members),
            "such_as": list(own.members[:: len(own.members) // 4 or 1][:4]),
            "members": list(own.members),
        }
        for own in map(_built_in, built_in_names())
    ]
    return table_of(rows)


def load_dot_type(source: StrPath | DotType, *, encoding: str = "utf-8") -> DotType:
    """A built-in dot type by name, or the user's own from a .toml file or a list of words.

    >>> load_dot_type("animeat").name_of("metonymic")
    'meat'
    """
    if isinstance(source, DotType):
        return source
    if str(source).lower() in built_in_names():
        return _built_in(str(source).lower())
    path = as_path(source)
    if not path.exists():
        raise PolysemeError(
            f"{source} is neither a file nor a built-in dot type. "
            f"The built-in ones are: {', '.join(built_in_names())}."
        )
    if path.suffix.lower() == ".toml":
        return _read_definition(path, encoding)
    return DotType.of_words(read_words(path, encoding=encoding), path.stem)


@cache
def _built_in(name: str) -> DotType:
    return _read_definition(BUILT_IN / f"{name}.toml")


def _read_definition(path: Path, encoding: str = "utf-8") -> DotType:
    try:
        fields = tomllib.loads("".join(read_lines(path, encoding)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(path, f"not valid TOML: {error}") from error
    fields = {key.lower(): value for key, value in fields.items()}
    if unknown := sorted(set(fields) - set(_KEYS)):
        raise InputError(path, f"unknown key {unknown[0]!r}; the keys are {', '.join(_KEYS)}")
    names: dict[str, Any] = {"name": path.stem, "literal": LITERAL, "metonymic": METONYMIC}
    for key in {*names, "kind", "alternation"} & fields.keys():
        if not isinstance(fields[key], str) or not fields[key].strip():
            raise InputError(path, f"{key} must be a name in quotes")
        names[key] = tidy(fields[key])
    members, paper_members = (
        _distinct(_items(path, key, fields.get(key, []), r"[,;\n]"))
        for key in ("members", "paper_members")
    )
    members = _distinct(paper_members + members)
    if names.get("kind") not in (None, *KINDS):
        raise InputError(path, f"kind must be one of {', '.join(KINDS)}")
    named = DotType(members=members, paper_members=paper_members, examples={}, **names)
    if not named.names_are_distinct:
        raise InputError(path, "each reading needs a name of its own")
    examples = _examples(path, named, fields.get("examples", {}))
    if not members and not examples:
        raise InputError(path, "there are no members and no examples in this file")
    return replace(named, examples=examples, includes=_includes(path, fields.get("includes", {})))


def _includes(path: Path, table: Any) -> dict[str, str]:
    if not isinstance(table, dict) or not table.keys() <= set(READINGS):
        raise InputError(path, f"includes must be a table with keys from {', '.join(READINGS)}")
    lists = {reading: _items(path, "includes", own, ",") for reading, own in table.items()}
    return {label: reading for reading, own in lists.items() for label in _distinct(own)}


def _examples(path: Path, dot_type: DotType, table: Any) -> dict[str, tuple[str, ...]]:
    if not isinstance(table, dict):
        raise InputError(path, "[examples] must be a table with one entry for each reading")
    examples: dict[str, tuple[str, ...]] = {}
    for name, sentences in table.items():
        joined = name.lower().replace("-", "")
        reading = COPREDICATION if joined == COPREDICATION else dot_type.reading_named(name)
        if reading is None:
            valid = ", ".join(map(dot_type.name_of, (*READINGS, COPREDICATION)))
            raise InputError(path, f"examples.{name} is no reading; the readings are {valid}")
        found = _distinct(_items(path, f"examples.{name}", sentences, r"\n"))
        examples[reading] = examples.get(reading, ()) + found
    return examples


def _items(path: Path, key: str, value: Any, separator: str) -> list[str]:
    if isinstance(value, str):
        return re.split(separator, value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    raise InputError(path, f"{key} must be text in quotes, or a list of such texts")


def _distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, items))))
