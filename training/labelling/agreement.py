"""How a labeller who follows the guideline agrees with people, on 300 even gold rows.

`python -m training.labelling.agreement` writes the sheet, and scores it once it has answers.
Nothing is trained on these labels.
"""

import random
from collections import defaultdict

from polyseme.evaluation.gold import read_any_labelled
from polyseme.lexicon.dot_types import READINGS
from training.labelling.sheets import READING_OF_GRADE, SHEETS
from training.paths import LABELS, SHARED

ROWS_PER_TYPE = 60
ANSWERS = LABELS / "gold.answers"


def main() -> None:
    items = []
    for file in sorted(SHARED.glob("gold/dot_types/*.csv")):
        even = read_any_labelled(file).items[::2]
        items += [(file.stem, item) for item in random.Random(0).sample(even, ROWS_PER_TYPE)]
    if not ANSWERS.exists():
        lines = (f"#{n} {item.mention.bracketed()}\n" for n, (_, item) in enumerate(items, 1))
        (SHEETS / "gold.txt").write_text("".join(lines))
        return
    agreed = defaultdict(list)
    for (name, item), line in zip(items, ANSWERS.read_text().splitlines(), strict=True):
        reading = READINGS[READING_OF_GRADE.get(line[-1], 3)]
        for key in (name, "all"):
            agreed[key].append(
                (reading == item.label, reading == item.expert, item.label == item.expert)
            )
    print("dot type", "with the crowd", "with the expert", "crowd with expert", sep="\t")
    for name, rows in agreed.items():
        print(name, *(f"{sum(own) / len(own):.3f}" for own in zip(*rows, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
