"""Nouns' profiles as a terminal shows them."""

import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence

import typer

from polyseme.alternations.profile import FEW_MENTIONS, Profile
from polyseme.cli.options import FormatName
from polyseme.cli.output import emit, printable
from polyseme.lexicon.meta_senses import HOMONYM, ONE_SENSE
from polyseme.tables import Row, Table, table_of

_BAR = 20
_GLOSSES, _ALTERNATIONS = 3, 5
_SHOWN_ALTERNATION = 0.05
_LEGEND = (
    "p is the probability that a noun with these contexts has the sense at all, and no share of "
    "its mentions. ~ stands for the noun."
)


def print_profiles(profiles: Sequence[Profile], format: FormatName) -> None:
    if format == "jsonl":
        emit(table_of([profile.to_dict() for profile in profiles]), format)
    elif format == "csv":
        tables = [profile.to_table() for profile in profiles]
        emit(Table(tables[0].columns, [row for table in tables for row in table]), format)
    else:
        blocks = ["\n".join(_lines(profile)) for profile in profiles]
        if any(profile.predicted for profile in profiles):
            hint = " For shares, add --index." * any(not profile.sampled for profile in profiles)
            blocks.append(_field("", _LEGEND + hint, indent=0))
        typer.echo("\n\n".join(blocks))


def _lines(profile: Profile) -> Iterator[str]:
    notes = [f"{profile.frequency:,} mentions"]
    notes += ["too few to trust"] * (profile.frequency < FEW_MENTIONS)
    notes = notes if profile.frequency else ["in the wordnet, but too rare in the model's corpus"]
    notes += [f"see also {other}" for other in profile.homographs]
    yield f"{typer.style(printable(profile.word), bold=True)}  ({'; '.join(notes)})"
    unused = [sense for sense in profile.senses if not sense["share"]]
    sections = {
        f"Senses in use, by their share of {profile.sampled:,} tagged mentions": [
            sense for sense in profile.senses if sense["share"]
        ],
        "Listed, but not in that sample" if profile.sampled else "Listed senses": [
            sense for sense in unused if sense["known"]
        ],
        "Predicted, but not listed": [sense for sense in unused if not sense["known"]],
    }
    shown: dict[str, str] = {}
    for title, senses in sections.items():
        if senses:
            yield f"\n{title}"
            yield from (line for sense in senses for line in _sense_lines(sense, shown))
    names = {sense["code"]: sense["name"] for sense in profile.senses}
    pairs = [
        f"  {printable(pair['name'])}: {printable(_listing(pair, names))}"
        for place, pair in enumerate(profile.alternations[:_ALTERNATIONS])
        if not place
        or pair["listed"]
        or pair["score"] is None
        or pair["score"] >= _SHOWN_ALTERNATION
    ]
    yield from ["\nAlternations", *pairs] if pairs else []
    if profile.similar:
        yield "\n" + _field("Similar nouns: ", ", ".join(profile.similar), indent=0)


def _listing(pair: Row, names: Mapping[str, str]) -> str:
    if pair["relation"]:
        tie = pair["relation"] + (f", from {names[pair['base']]}" if pair["base"] else "")
    else:
        unrelated = {HOMONYM: "homonyms", ONE_SENSE: "one sense of both kinds", None: "not listed"}
        tie = unrelated.get(pair["link"], "listed")
    return tie if pair["score"] is None else f"{tie} (p {pair['score']:.2f})"


def _sense_lines(sense: Row, shown: dict[str, str]) -> Iterator[str]:
    """`shown` gathers the meta sense under which each synset first stood."""
    facts = []
    if sense["share"]:
        facts.append(f"{sense['share']:4.0%} {'█' * round(_BAR * sense['share']):·<{_BAR}}")
    if sense["probability"] is not None:
        facts.append(f"p {sense['probability']:.2f}")
    if "bundled" in sense:
        other = "lacks the noun" if sense["bundled"] is None else f"{sense['bundled']:.2f}"
        facts.append(f"bundled model {other}")
    facts += ["not listed"] * bool(sense["share"] and not sense["known"])
    name = sense["name"] + f" ({sense['code']})" * (sense["name"] != sense["code"])
    yield f"  {typer.style(printable(name).ljust(28), bold=True)} {'  '.join(facts)}"
    glosses = [
        own["gloss"] or own["synset"] for own in sense["synsets"] if own["synset"] not in shown
    ]
    firsts = [shown.setdefault(own["synset"], sense["name"]) for own in sense["synsets"]]
    glosses = glosses or [f"as under {first}" for first in firsts[:1]]
    if more := len(glosses[_GLOSSES:]):
        glosses[_GLOSSES - 1] += f" (and {more} more)"
    yield from (_field("wordnet: ", gloss) for gloss in glosses[:_GLOSSES])
    if sense["evidence"]:
        yield _field("corpus:  ", ", ".join(item["context"] for item in sense["evidence"]))
    for line in sense["examples"]:
        yield _field(
            "example: ", f"{line['left']}[{line['word']}]{line['right']} ({line['source']})"
        )


def _field(label: str, text: str, indent: int = 4) -> str:
    start = " " * indent + label
    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.fill(
        printable(text), width, initial_indent=start, subsequent_indent=" " * len(start)
    )
