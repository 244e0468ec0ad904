"""The figures that `evaluate tagger` has no format for: `python -m training.measure NAME...`.

Each is taken from the rows of the installed `polyseme tag`.
"""

import gzip
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import conllu
from scipy.stats import binomtest

from polyseme.lexicon.dot_types import METONYMIC, OTHER, READINGS, load_dot_type
from training import corpus, own, passes, public
from training.examples import Example, Target
from training.labelling.sheets import DOT_TYPES, READING_OF_GRADE
from training.paths import SHARED

Row = dict[str, Any]

# FrSemCor's classes and our supersenses, merged where the two schemes differ.
MERGED = {
    "situation": "Act Event Phenomenon act event process phenomenon",
    "animal": "Animal animal",
    "artifact": "Artifact artifact",
    "state": "Attribute State Feeling Relation attribute state feeling relation shape motive",
    "body": "Body body",
    "content": "Cognition Communication cognition communication",
    "food": "Food food",
    "people": "Person Institution Group person group",
    "natural object": "Object object location",
    "plant": "Plant plant",
    "possession": "Possession possession",
    "quantity": "Quantity Part quantity",
    "substance": "Substance substance",
    "time": "Time time",
}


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


def _truth(target: Target) -> tuple[str | None, str]:
    if target.reading == "-":
        return None, OTHER
    return target.reading[:-1], READINGS[READING_OF_GRADE[target.reading[-1]]]


def _marked(kinds: Sequence[str], *options: str) -> list[tuple[Target, Row]]:
    pairs = [
        (target, {"text": example.text, "start": target.start, "end": target.end})
        for kind in kinds
        for example in own.labelled(kind)
        if example.is_held_out(kind)
        for target in example.targets
        if target.reading
    ]
    tagged = tag([row for _, row in pairs], *(options or ("--language", "en")))
    return [(target, row) for (target, _), (row,) in zip(pairs, tagged, strict=True)]


def dot_types() -> None:
    """Held-out marked mentions, with no dot type named."""
    marked = _marked(["strata", "rarer", "running"])
    pairs = [(_truth(target), (row["dot_type"], row["reading"])) for target, row in marked]
    print("| Dot type | Precision | Recall | Precision, metonymic | Recall, metonymic |")
    for name in DOT_TYPES:
        cells = [
            share(a[0] == name for a, b in pairs if b[0] == name),
            share(b[0] == name for a, b in pairs if a[0] == name),
            share(a == b for a, b in pairs if b == (name, METONYMIC)),
            share(a == b for a, b in pairs if a == (name, METONYMIC)),
        ]
        print("|", " | ".join([name, *cells]), "|")
    for unseen in (True, False):
        hits = (
            _truth(t)[1] == r["reading"] for t, r in marked if passes.is_unseen(r["noun"]) == unseen
        )
        print("reading accuracy,", "the late fifth:" if unseen else "other nouns:", share(hits))


def unmarked(kind: str = "articles") -> None:
    """Metonymy in running text. A row and a label match if their spans overlap."""
    passages: dict[str, Example] = defaultdict(lambda: Example(""))
    for example in own.labelled(kind):
        if example.is_held_out(kind):
            source, number = example.document.split()
            passage = passages[f"{source} {int(number) // 12}"]
            shift = len(passage.text)
            passage.text += example.text + " "
            passage.targets += [
                Target(t.start + shift, t.end + shift, reading=t.reading) for t in example.targets
            ]
    texts = [{"text": passage.text} for passage in passages.values()]
    tagged = tag(texts, "--documents", "--language", "en")
    for kinds in (["metonymy"], ["metonymy", "facet", "conversion"]):
        precise, recalled = [], []
        for passage, rows in zip(passages.values(), tagged, strict=True):
            found = [
                (r["start"], r["end"])
                for r in rows
                if r["reading"] == METONYMIC and r["kind"] in kinds
            ]
            labels = ((target, *_truth(target)) for target in passage.targets if target.reading)
            true = [
                (target.start, target.end)
                for target, name, reading in labels
                if reading == METONYMIC and load_dot_type(str(name)).kind in kinds
            ]
            precise += [any(a < end and start < b for a, b in true) for start, end in found]
            recalled += [any(a < end and start < b for a, b in found) for start, end in true]
        print(*kinds, "precision", share(precise), "recall", share(recalled))


def running() -> None:
    """The same on held-out running text of the training sources, which may be tuned to."""
    unmarked("running")


def languages() -> None:
    for language, kind in {"en": "running", **corpus.NOVELS}.items():
        marked = _marked([kind], "--language", language)
        print(language, "supersense", share(r["supersense"] in t.supersenses for t, r in marked))
        print(language, "reading", share(r["reading"] == _truth(t)[1] for t, r in marked))


def nouns() -> None:
    """By head token. A proper noun that is only a part of a longer name is no mention."""
    for language, name in {"en": "en_ewt", **public.TREEBANKS}.items():
        every = 6 if language == "en" else passes.TESTED_ONE_IN
        sentences = public.treebank_sentences(name)[::every]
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
        print(name, f"{scores}, F1 {2 * right / (found + true):.3f}, {true} mentions")


def _is_mention(token: conllu.Token, sentence: conllu.TokenList) -> bool:
    if token["upos"] not in ("NOUN", "PROPN") or not isinstance(token["id"], int):
        return False
    joined = token["deprel"].split(":")[0] in ("flat", "compound", "goeswith")
    governor = next((other for other in sentence if other["id"] == token["head"]), token)
    return not (joined and token["upos"] == governor["upos"] == "PROPN")


def frsemcor() -> None:
    """The common nouns of the second half that have one plain class, or a choice of them."""
    merged = {name: key for key, names in MERGED.items() for name in names.split()}
    with gzip.open(SHARED / "gold/frsemcor/even_sentences.tsv.gz", "rt", encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    nouns = [noun for block in blocks[len(blocks) // 2 :] for noun in _french_nouns(block)]
    nouns = [(row, labels) for row, labels in nouns if set(labels) <= merged.keys()]
    tagged = tag([row for row, _ in nouns], "--language", "fr")
    pairs = zip(nouns, tagged, strict=True)
    print(
        share(merged.get(row["supersense"]) in map(merged.get, own) for (_, own), (row,) in pairs)
    )


def _french_nouns(block: str) -> Iterator[tuple[Row, list[str]]]:
    lines = block.splitlines()
    text, done = next(line[9:] for line in lines if line.startswith("# text = ")), 0
    for _, form, _, pos, _, label in (line.split("\t") for line in lines if line[0] != "#"):
        if (start := text.find(form, done)) >= 0:
            done = start + len(form)
            if pos == "NC":
                yield (
                    {"text": text, "start": start, "end": done},
                    label.replace("+", "/").split("/"),
                )


if __name__ == "__main__":
    measures = (dot_types, unmarked, running, languages, nouns, frsemcor)
    for chosen in sys.argv[1:]:
        {measure.__name__: measure for measure in measures}[chosen]()
