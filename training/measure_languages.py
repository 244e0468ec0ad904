"""Figures for German, Spanish and French: `python -m training.measure_languages NAME...`."""

from collections.abc import Sequence

import conllu

from training import modern, public
from training.examples import Target
from training.measure import Row, found_nouns, held_out, run_named, share, tag, truth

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


def accuracy() -> None:
    """On model labels: the modern test sets, beside held-out English running text."""
    _report("en", held_out(["running"]))
    for language in modern.SOURCES:
        texts, targets = zip(*modern.labelled(language), strict=True)
        rows = [_marked(text, t.start, t.end) for text, t in zip(texts, targets, strict=True)]
        tagged = (row for (row,) in tag(rows, "--language", language))
        _report(language, list(zip(targets, tagged, strict=True)))


def _report(language: str, marked: Sequence[tuple[Target, Row]]) -> None:
    right = [(truth(target), row["reading"] == truth(target)[1]) for target, row in marked]
    print(language, "supersense", share(r["supersense"] in t.supersenses for t, r in marked))
    print(language, "reading", share(hit for _, hit in right))
    print(language, "always `other`", share(name is None for (name, _), _ in right))
    print(language, "reading, with a dot type", share(hit for (name, _), hit in right if name))


def _marked(text: str, start: int, end: int) -> Row:
    return {"text": text, "start": start, "end": end}


def nouns() -> None:
    for language in public.TREEBANKS:
        print(language, found_nouns(modern.sentences(language), language))
    print("fr", found_nouns(modern.frsemcor()[1], "fr"))


def frsemcor() -> None:
    print(share(got in wanted for wanted, got, _ in french_classes(modern.frsemcor()[1])))


def french_classes(sentences: conllu.SentenceList) -> list[tuple[set[str], str | None, Row]]:
    """The right classes and ours, for common nouns with one plain class or a choice of them."""
    merged = {name: key for key, names in MERGED.items() for name in names.split()}
    rows, wanted = [], []
    for sentence in sentences:
        for start, end, token in public.placed_tokens(sentence):
            labels = token["label"].replace("+", "/").split("/")
            if token["xpos"] == "NC" and set(labels) <= merged.keys():
                rows.append(_marked(sentence.metadata["text"], start, end))
                wanted.append({merged[label] for label in labels})
    pairs = zip(wanted, tag(rows, "--language", "fr"), strict=True)
    return [(own, merged.get(row["supersense"]), row) for own, (row,) in pairs]


if __name__ == "__main__":
    run_named(accuracy, nouns, frsemcor)
