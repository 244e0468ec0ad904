"""Nouns' profiles as a terminal shows them."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

import typer

from polyseme.alternations.profile import FEW_MENTIONS, Profile
from polyseme.cli.options import FormatName
from polyseme.cli.output import emit, printable
from polyseme.lexicon.meta_senses import HOMONYM
from polyseme.tables import Row, Table

_BAR = 20
_GLOSSES = 2
# Below this, an unlisted sense with no evidence only crowds the screen.
_SHOWN = 0.3
_SHOWN_ALTERNATION = 0.05


def print_profiles(profiles: Sequence[Profile], format: FormatName) -> None:
    if format == "jsonl":
        rows = [profile.to_dict() for profile in profiles]
        emit(Table(list(rows[0]), rows), format)
    elif format == "csv":
        tables = [profile.to_table() for profile in profiles]
        emit(Table(tables[0].columns, [row for table in tables for row in table]), format)
    else:
        typer.echo("\n\n".join("\n".join(_lines(profile)) for profile in profiles))


def _lines(profile: Profile) -> Iterator[str]:
    notes = [f"{profile.frequency:,} mentions"]
    notes += ["too few to trust"] * (profile.frequency < FEW_MENTIONS)
    notes += [f"see also {other}" for other in profile.homographs]
    yield f"{typer.style(printable(profile.word), bold=True)}  ({'; '.join(notes)})"
    for sense in profile.senses:
        if (
            sense["known"]
            or sense["evidence"]
            or "bundled" in sense
            or sense["probability"] >= _SHOWN
        ):
            yield from _sense_lines(sense)
    yield ""
    pairs = [
        f"{pair['name']} {pair['score']:.2f} ({_listing(pair)})"
        for place, pair in enumerate(profile.alternations)
        if not place or pair["score"] >= _SHOWN_ALTERNATION
    ]
    yield _field("Alternations", "; ".join(pairs), indent=2)
    yield _field("Similar nouns", ", ".join(profile.similar), indent=2)


def _listing(pair: Row) -> str:
    if pair["link"] == HOMONYM:
        return "listed, but they look unrelated"
    return "listed" if pair["listed"] else "not listed"


def _sense_lines(sense: Row) -> Iterator[str]:
    name, code = sense["name"], sense["code"]
    name = printable(name if name == code else f"{name} ({code})")
    bar = "█" * round(_BAR * sense["probability"])
    status = "listed" if sense["known"] else "not listed"
    if "bundled" in sense:
        other = "lacks the noun" if sense["bundled"] is None else f"{sense['bundled']:.2f}"
        status += f"; bundled model {other}"
    name = typer.style(name.ljust(28), bold=True)
    yield f"\n  {name} {sense['probability']:.2f} {bar:·<{_BAR}} {status}"
    for synset in sense["synsets"][:_GLOSSES]:
        yield _field("wordnet", synset["gloss"] or synset["synset"])
    if sense["evidence"]:
        yield _field("corpus", ", ".join(item["context"] for item in sense["evidence"]))
    for example in sense["examples"]:
        yield _field(
            "example",
            f"{example['left']}[{example['word']}]{example['right']} ({example['source']})",
        )


def _field(label: str, text: str, indent: int = 4) -> str:
    start = f"{' ' * indent}{label}: "
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(
        printable(text), width, initial_indent=start, subsequent_indent=" " * len(start)
    )
