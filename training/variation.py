"""Examples as real text varies them, so that the network leans on the context."""

import random
import re
from dataclasses import replace

from training.examples import Example, Target

_SLIPS = dict(zip("esnuhlit", "cfunbtlr", strict=True))
_SOUNDS = ("aeiou", "bdfgklmnprstvz")
_NAME = re.compile(r"[A-Z][a-z]+( [A-Z][a-z]+)*")


def recased(examples: list[Example], seed: int = 0) -> list[Example]:
    """A few in one case or without the last stop, as people type and as headings are set."""
    luck, result = random.Random(seed), []
    for example in examples:
        text = example.text
        if luck.random() < 0.05 and text.isascii():
            text = text.lower() if luck.random() < 0.8 else text.upper()
        if luck.random() < 0.05 and all(target.end < len(text) for target in example.targets):
            text = text.removesuffix(".")
        result.append(replace(example, text=text))
    return result


def misread(example: Example, luck: random.Random) -> Example:
    """With the slips of a scanner."""
    letters = (_SLIPS.get(own, own) if luck.random() < 0.12 else own for own in example.text)
    return replace(example, text="".join(letters))


def renamed(example: Example, luck: random.Random) -> Example:
    """With one of its names made unknown, or cut to its initials."""
    names = [
        target
        for target in example.targets
        if target.reading
        and target.start
        and _NAME.fullmatch(example.text, target.start, target.end)
    ]
    if not names or example.language != "en":
        return example
    chosen = luck.choice(names)
    name = _disguised(example.text[chosen.start : chosen.end], luck)
    end = chosen.start + len(name)

    def moved(place: int) -> int:
        return place + end - chosen.end if place >= chosen.end else min(place, end)

    targets = [
        Target(own.start, end, supersenses=own.supersenses, reading=own.reading)
        if own is chosen
        else replace(own, start=moved(own.start), end=moved(own.end))
        for own in example.targets
        if own is chosen or own.end <= chosen.start or chosen.end <= own.start
    ]
    nouns = example.nouns and [(moved(a), moved(b), role) for a, b, role in example.nouns]
    text = example.text[: chosen.start] + name + example.text[chosen.end :]
    return replace(example, text=text, targets=targets, nouns=nouns)


def _disguised(name: str, luck: random.Random) -> str:
    if " " in name and luck.random() < 0.6:
        return "".join(word[0] for word in name.split())

    def like(letter: str) -> str:
        return luck.choice(next((own for own in _SOUNDS if letter in own), letter))

    return "".join(like(letter) if luck.random() < 0.5 else letter for letter in name)
