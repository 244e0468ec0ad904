"""How many mentions the taggers find in running text, and how often they name the dot type.

    python benchmarks/running_text.py CORPUS

CORPUS holds the oanc_*.conllu files. running_text.tsv points at model-labelled mentions in them:
a sentence's id, the mention's offsets, and its dot type, or "other" for a word that only looks
like a member.
"""

import csv
import sys
from pathlib import Path

from polyseme.readings.tagging import tag

LABELS = Path(__file__).with_suffix(".tsv")


def sentence(conllu: str, name: str) -> str:
    start = conllu.index(f"# sent_id = {name}\n")
    rows = [line.split("\t") for line in conllu[start : conllu.index("\n\n", start)].split("\n")]
    words = [row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in rows if len(row) == 10]
    return "".join(words).strip()


def main(corpus: Path) -> None:
    with LABELS.open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    sources = {label["sentence"].rpartition("-")[0] for label in labels}
    files = {name: (corpus / f"{name}.conllu").read_text("utf-8") for name in sources}
    texts = [sentence(files[row["sentence"].rpartition("-")[0]], row["sentence"]) for row in labels]
    for fast in (False, True):
        outcomes: dict[str, list[bool]] = {}
        for label, text in zip(labels, texts, strict=True):
            start, end, wanted = int(label["start"]), int(label["end"]), label["dot_type"]
            rows = [
                row for row in tag(text, fast=fast) if row["start"] < end and start < row["end"]
            ]
            given = rows[0]["dot_type"] if rows and rows[0]["reading"] != "other" else "other"
            checks = {"dot type or other right": given == wanted}
            if wanted == "other":
                checks["look-alikes called other or passed over"] = given == "other"
            else:
                checks["mentions found"] = checks[f"found, drawn by {label['drawn_by']}"] = bool(
                    rows
                )
                checks["mentions given their dot type"] = given == wanted
            if rows and given == "other":
                checks["verdicts of other that are right"] = wanted == "other"
            for name, passed in checks.items():
                outcomes.setdefault(name, []).append(passed)
        for name, passed in sorted(outcomes.items()):
            print(f"{'fast' if fast else 'default'}: {name}: {sum(passed)} of {len(passed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
