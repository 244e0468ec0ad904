"""The figures that `evaluate tagger` has no format for: `python -m training.measure NAME...`.

Each is taken from the rows of the installed `polyseme tag`.
"""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import conllu
from scipy.stats import binomtest

from polyseme.lexicon.dot_types import METONYMIC, OTHER, READINGS, load_dot_type
from training import own, public
from training.examples import Example, Target
from training.labelling.sheets import DOT_TYPES, PASSAGE, READING_OF_GRADE


class Metonymic(NamedTuple):
    start: int
    end: int
    kind: str


Row = dict[str, Any]
Marks = list[list[Metonymic]]  # of each passage


def tag(rows: Sequence[Row], *options: str) -> list[list[Row]]:
    """The command's rows for each of the given ones."""
    lines = "".join(json.dumps({"id": number, **row}) + "\n" for number, row in enumerate(rows))
    command = ["polyseme", "tag", "--input", "jsonl", "--format", "jsonl", *options]
    printed = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    tagged: list[list[Row]] = [[] for _ in rows]
    for row in map(json.loads, printed.stdout.splitlines()):
        tagged[row["id"]].append(row)
    return tagged


def share(hits: Iterable[bool]) -> str:
    outcomes = list(hits)
    if not outcomes:
        return "none"
    low, high = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    return f"{sum(outcomes) / len(outcomes):.3f} [{low:.3f}, {high:.3f}] of {len(outcomes)}"


def truth(target: Target) -> tuple[str | None, str]:
    if target.reading == "-":
        return None, OTHER
    return target.reading[:-1], READINGS[READING_OF_GRADE[target.reading[-1]]]


def held_out(kinds: Sequence[str], *options: str) -> list[tuple[Target, Row]]:
    pairs = [
        (target, {"text": example.text, "start": target.start, "end": target.end})
        for kind in kinds
        for example in own.held_out(kind)
        for target in example.targets
        if target.reading
    ]
    tagged = tag([row for _, row in pairs], *(options or ("--language", "en")))
    return [(target, row) for (target, _), (row,) in zip(pairs, tagged, strict=True)]


def dot_types() -> None:
    """Held-out marked mentions, with no dot type named."""
    marked = held_out(["strata", "rarer", "running", "places", "dense", "events"])
    pairs = [(truth(target), (row["dot_type"], row["reading"])) for target, row in marked]
    print("| Dot type | Precision | Recall | Precision, metonymic | Recall, metonymic |")
    for name in DOT_TYPES:
        cells = [
            share(a[0] == name for a, b in pairs if b[0] == name),
            share(b[0] == name for a, b in pairs if a[0] == name),
            share(a == b for a, b in pairs if b == (name, METONYMIC)),
            share(a == b for a, b in pairs if a == (name, METONYMIC)),
        ]
        print("|", " | ".join([name, *cells]), "|")


def _passages(kind: str) -> list[Example]:
    """The held-out sentences, joined again as they stood."""
    joined: dict[str, Example] = defaultdict(lambda: Example(""))
    for example in own.held_out(kind):
        source, number = example.document.split()
        passage = joined[f"{source} {int(number) // PASSAGE}"]
        shift = len(passage.text)
        passage.text += example.text + " "
        passage.targets += [
            Target(t.start + shift, t.end + shift, reading=t.reading) for t in example.targets
        ]
    return list(joined.values())


def _labelled(passage: Example) -> list[Metonymic]:
    labels = ((target, *truth(target)) for target in passage.targets if target.reading)
    return [
        Metonymic(target.start, target.end, load_dot_type(str(name)).kind)
        for target, name, reading in labels
        if reading == METONYMIC
    ]


def _matched(these: Marks, those: Marks, kinds: Sequence[str]) -> str:
    """The share of these that overlap one of those."""
    return share(
        any(b.start < a.end and a.start < b.end for b in others if b.kind in kinds)
        for marks, others in zip(these, those, strict=True)
        for a in marks
        if a.kind in kinds
    )


def _compare(found: Marks, true: Marks) -> None:
    for kinds in (["metonymy"], ["metonymy", "facet", "conversion"]):
        precision, recall = _matched(found, true, kinds), _matched(true, found, kinds)
        print(*kinds, "precision", precision, "recall", recall)


def _unmarked(kind: str) -> None:
    texts = _passages(kind)
    tagged = tag([{"text": text.text} for text in texts], "--documents", "--language", "en")
    found = [
        [Metonymic(r["start"], r["end"], r["kind"]) for r in rows if r["reading"] == METONYMIC]
        for rows in tagged
    ]
    _compare(found, list(map(_labelled, texts)))


def articles() -> None:
    """Metonymy in running text."""
    _unmarked("articles")


def passages() -> None:
    _unmarked("passages")


def tuning() -> None:
    """The same on the text that may be tuned to."""
    _unmarked("tuning")


def labellers() -> None:
    """The second labelling of the passages, judged by the first as a tagger would be."""
    _compare(*(list(map(_labelled, _passages(kind))) for kind in ("passages-again", "passages")))


def nouns() -> None:
    print("en_ewt", found_nouns(public.treebank_sentences("en_ewt"), "en"))


def found_nouns(sentences: Sequence[conllu.TokenList], language: str) -> str:
    """By head token. A proper noun that is only a part of a longer name is no mention."""
    texts = [{"text": sentence.metadata["text"]} for sentence in sentences]
    tagged = tag(texts, "--documents", "--all", "--language", language)
    right = found = true = 0
    for sentence, rows in zip(sentences, tagged, strict=True):
        gold = {token["id"] for token in sentence if _is_mention(token, sentence)}
        placed = list(public.placed_tokens(sentence))
        heads = set()
        for row in rows:
            inside = {t["id"]: t for a, b, t in placed if a < row["end"] and row["start"] < b}
            outward = [
                n for n, t in inside.items() if t["head"] not in inside and t["upos"] != "PUNCT"
            ]
            heads |= set(outward[-1:])
        right, found, true = right + len(heads & gold), found + len(rows), true + len(gold)
    scores = f"precision {right / found:.3f}, recall {right / true:.3f}"
    return f"{scores}, F1 {2 * right / (found + true):.3f}, {true} mentions"


def _is_mention(token: conllu.Token, sentence: conllu.TokenList) -> bool:
    if token["upos"] not in ("NOUN", "PROPN") or not isinstance(token["id"], int):
        return False
    joined = token["deprel"].split(":")[0] in ("flat", "compound", "goeswith")
    governor = next((other for other in sentence if other["id"] == token["head"]), token)
    return not (joined and token["upos"] == governor["upos"] == "PROPN")


def run_named(*measures: Callable[[], None]) -> None:
    for chosen in sys.argv[1:]:
        {measure.__name__: measure for measure in measures}[chosen]()


if __name__ == "__main__":
    run_named(dot_types, articles, passages, tuning, labellers, nouns)
