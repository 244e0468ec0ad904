"""Figures for German, Spanish and French: `python -m training.measure_languages NAME...`."""

import gzip
from collections.abc import Iterator

from training import corpus, passes, public
from training.measure import Row, found_nouns, held_out, run_named, share, tag, truth
from training.paths import SHARED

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


def novels() -> None:
    for language, kind in {"en": "running", **corpus.NOVELS}.items():
        marked = held_out([kind], "--language", language)
        print(language, "supersense", share(r["supersense"] in t.supersenses for t, r in marked))
        print(language, "reading", share(r["reading"] == truth(t)[1] for t, r in marked))


def nouns() -> None:
    for language, name in public.TREEBANKS.items():
        print(name, found_nouns(public.treebank_sentences(name)[:: passes.TESTED_ONE_IN], language))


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
    run_named(novels, nouns, frsemcor)
