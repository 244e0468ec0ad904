"""Blind judging of the bundled model's first hundred gaps.

    python benchmarks/judge_gaps.py sheet > sheet.csv     # fill in `real` with yes or no
    python benchmarks/judge_gaps.py score judged.csv

Each gap has a control: the noun nearest in frequency that has the same listed sense and lacks
the same other one, whatever the corpus says of it. The sheet shuffles the two kinds together.
"""

import sys

import numpy as np
from scipy.stats import binomtest

import polyseme
from polyseme.alternations.profile import synsets_of
from polyseme.tables import read_table, write_csv

TOP = 100


def items(model: polyseme.Model) -> list[dict[str, str]]:
    gaps = polyseme.find_gaps(model=model, top=TOP)
    free = np.array([noun.islower() for noun in model.nouns])
    free[[model.row[word] for word in gaps.column("word")]] = False
    found = []
    for gap in gaps:
        [has] = set(gap["alternation"].split("-")) - {gap["missing"]}
        listed, missing = (
            model.known[:, model.senses.column[code]] for code in (has, gap["missing"])
        )
        distance = np.abs(np.log(model.frequency / gap["frequency"]))
        control = int(np.where(free & listed & ~missing, distance, np.inf).argmin())
        free[control] = False
        for kind, row in (("gap", model.row[gap["word"]]), ("control", control)):
            senses = (
                f"[{'/'.join(model.senses.names[c] for c in s['types'])}] {s['gloss']}"
                for s in synsets_of(model, row)
            )
            found.append(
                {
                    "kind": kind,
                    "word": model.nouns[row],
                    "proposed": model.senses.names[gap["missing"]],
                    "listed": " | ".join(senses),
                }
            )
    return [found[number] for number in np.random.default_rng(0).permutation(len(found))]


def main() -> None:
    sheet = items(polyseme.Model.open())
    if sys.argv[1] == "sheet":
        write_csv(sheet, ["word", "proposed", "listed", "real"], sys.stdout)
        return
    rows = read_table(sys.argv[2], ["word", "proposed", "real"])
    real = {(row["word"], row["proposed"]): row["real"] == "yes" for _, row in rows}
    for kind in ("gap", "control"):
        count = sum(real[item["word"], item["proposed"]] for item in sheet if item["kind"] == kind)
        low, high = binomtest(count, TOP).proportion_ci(method="wilson")
        print(f"{kind}: {count} of {TOP} (95% interval {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
