"""Examples from our own model labels, which `labels/` stores by position."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import polars as pl

from polyseme.encoders.words import NAME, NOUN
from polyseme.lexicon.dot_types import built_in_names, load_dot_type
from polyseme.readings.mentions.labelled import read_labelled
from training import corpus, public, wordnet
from training.examples import EITHER, Example, Target
from training.labelling.sheets import SENSE_KINDS, stored
from training.paths import LABELS

_MARK = re.compile(r"\[([^]|]+)\|?([^]]*)\]")
_PARTS = {"unsure": ["unsure", "contested"]}  # their sheets were drawn from the same sentences
_LANGUAGES = {
    source: language for language, source in (*corpus.NOVELS.items(), *public.TREEBANKS.items())
}


@cache
def _labels(kind: str) -> pl.DataFrame:
    files = stored(kind)
    table = pl.concat(
        pl.read_csv(file, separator="\t", schema_overrides={"label": pl.String}) for file in files
    )
    return table.rename({"label": "senses"}) if kind in SENSE_KINDS else table


def labelled(kind: str) -> Iterator[Example]:
    """Each labelled sentence, with its other nouns as the parser found them."""
    tables = [_labels(part) for part in _PARTS.get(kind, [kind])]
    sentences = pl.concat(table["source", "sentence"] for table in tables).unique().sort("source")
    for (source,), own in sentences.group_by("source", maintain_order=True):
        numbers = own["sentence"].to_list()
        marks: dict[int, dict[tuple[int, int], dict]] = defaultdict(dict)
        parsed = [] if source in _LANGUAGES else [corpus.mentions(corpus.tokens(source, numbers))]
        wanted = pl.col("sentence").is_in(numbers) & (pl.col("source") == source)
        for table in (*parsed, *(own.filter(wanted) for own in (_labels("synsets"), *tables))):
            for row in table.iter_rows(named=True):
                marks[row["sentence"]].setdefault((row["start"], row["end"]), {}).update(row)
        for number, text in sorted(corpus.texts(source, numbers).items()):
            nouns = {
                span: row
                for span, row in marks[number].items()
                if "x" not in (row.get("label"), row.get("senses"))
            }
            yield Example(
                text,
                [_target(span, row) for span, row in nouns.items()],
                [(*span, NAME if row["name"] else NOUN) for span, row in nouns.items()],
                f"{source} {number}",
                _LANGUAGES.get(source, "en"),
            )


def held_out(kind: str) -> list[Example]:
    return [example for example in labelled(kind) if example.is_held_out(kind)]


def _target(span: tuple[int, int], row: dict) -> Target:
    # An unlabelled common noun still has one of its lemma's senses.
    target = Target(*span, "" if row["name"] else row.get("lemma", ""))
    if "label" in row:
        _read_label(target, row["label"])
    if row.get("senses") == "-":
        target.lemma = ""  # none of its senses fits
    elif "senses" in row:
        target.lemma = row["lemma"]
        _read_senses(target, row["senses"])
    return target


def _read_label(target: Target, label: str) -> None:
    *supersense, last = label.split("/")
    graded = last == "-" or last[-1].isdigit()
    target.reading = last if graded else "-"
    target.supersenses = tuple(supersense) if graded else (last,)


def _read_senses(target: Target, label: str) -> None:
    listed = wordnet.senses()[target.lemma]
    target.synsets = tuple(
        listed[n - 1] for n in map(int, label.split("/")) if 0 < n <= len(listed)
    )


def written(folder: str) -> Iterator[Example]:
    """Sentences, one a line, marked as in "The [Kremlin|group/seatinst5] sent a [reply]."."""
    for file in sorted((LABELS / folder).glob("*.txt")):
        for line in file.read_text().splitlines():
            before, *rest = _MARK.split(line)
            example = Example(before, language=file.name[:2])
            for noun, label, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                start, lemma = len(example.text), noun if noun.islower() else ""
                example.targets.append(Target(start, start + len(noun), lemma))
                _read_label(example.targets[-1], label or "-")
                example.text += noun + after
            yield example


def written_in_full() -> Iterator[Example]:
    """These have every noun marked, so they also teach which words are none."""
    for example in written("modern-written"):
        nouns = [(own.start, own.end, _role(example, own)) for own in example.targets]
        yield replace(example, nouns=nouns)


def _role(example: Example, target: Target) -> int:
    if example.text[target.start].islower():
        return NOUN
    opens = not any(map(str.isalnum, example.text[: target.start]))
    return EITHER if opens or example.language == "de" else NAME


def written_words() -> Iterator[Example]:
    """A phrase for each common foreign noun. Only its supersense was judged."""
    for example in written("words"):
        yield replace(example, targets=[replace(own, reading="") for own in example.targets])


def written_senses(folder: str) -> Iterator[Example]:
    """A phrase for each rare sense, as in "bishop 3 He castled and lost a [bishop]."."""
    for file in sorted((LABELS / folder).glob("*.txt")):
        for line in file.read_text().splitlines():
            found = re.fullmatch(r"(\D+) (\d+) (.*)\[(.+)\](.*)", line)
            if found and found[1] in wordnet.senses():
                lemma, number, left, noun, right = found.groups()
                target = Target(len(left), len(left) + len(noun), lemma)
                _read_senses(target, number)
                yield Example(left + noun + right, [target])


def dot_type_examples() -> Iterator[Example]:
    """The examples of the dot types whose literal mentions are their own, and not another's."""
    grades = {"literal": "1", "metonymic": "5", "underspecified": "3", "copredication": "3"}
    periodicals = load_dot_type("publorg").members
    for name in sorted(set(built_in_names()) - {"locevent", "locpeople", "locprod"}):
        for (text, start, end), label, *_ in read_labelled(name).items:
            reading = name + grades[label] if label in grades else "-"
            if name != "makerprod" or text[start:end].removesuffix("s") not in periodicals:
                yield Example(text, [Target(start, end, reading=reading)])
