"""Blind judging of the bundled model's first hundred gaps.

    python benchmarks/judge_gaps.py sheet KEY [INDEX] > sheet.csv     # fill in `real`: yes or no
    python benchmarks/judge_gaps.py score KEY judged.csv

The question is: would a dictionary give this its own sense, and does WordNet lack it under every
form? Each gap has a control: the noun nearest in frequency that has the same listed sense, or no
entry, and lacks the same other one. The sheet shuffles them with the first hundred of 0.1.0, and
the file KEY keeps which is which.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from scipy.stats import binomtest

import polyseme
from polyseme.alternations.audit.candidates import MISSING, Gap
from polyseme.corpus.plurals import plurals, singulars
from polyseme.evaluation.boleda.protocol import half_of
from polyseme.tables import Table, read_table, write_csv

TOP = 100
KINDS = ("gap", "control", "0.1.0")


def items(model: polyseme.Model, index: str | None) -> Iterator[tuple[str, int, str]]:
    gaps, free = polyseme.find_gaps(model=model, top=TOP, index=index), model.common.copy()
    free[[model.row[word] for word in gaps.column("word")]] = False
    for gap in gaps:
        code, alike = gap["missing"], ~model.known.any(axis=1)
        if gap["alternation"]:
            [has] = set(gap["alternation"].split("-")) - {code}
            alike = model.known[:, model.senses.column[has]]
        lacking = free & alike & ~model.known[:, model.senses.column[code]]
        distance = np.abs(np.log(model.frequency / gap["frequency"]))
        control = int(np.where(lacking, distance, np.inf).argmin())
        free[control] = False
        yield from (("gap", model.row[gap["word"]], code), ("control", control, code))
    stored = (Gap(*model.record("gaps", line)) for line in range(len(model.lines("gaps"))))
    released = dict.fromkeys((gap.row, gap.missing) for gap in stored if gap.verdict == MISSING)
    yield from (("0.1.0", *own) for own in islice(released, TOP))


def sheet(key: str, index: str | None = None) -> None:
    model, wordnet = polyseme.Model.open(), polyseme.load_inventory()
    names, rows = model.senses.names, {}
    found = [
        {"kind": kind, "word": model.nouns[row], "proposed": names[code]}
        | {"entry": "yes" if model.known[row].any() else "no"}
        for kind, row, code in items(model, index)
    ]
    Table(list(found[0]), found).to_csv(key)
    for place in np.random.default_rng(0).permutation(len(found)):
        word = found[place]["word"]
        forms = wordnet.entries(sorted({word, *plurals(word), *singulars(word)}))
        senses = forms.select("lemma", "types", "gloss").iter_rows()
        listed = (
            f"{form} [{'/'.join(map(names.get, own))}] {gloss}" for form, own, gloss in senses
        )
        rows[word, found[place]["proposed"]] = found[place] | {"listed": " | ".join(listed)}
    write_csv(rows.values(), ["word", "proposed", "listed", "real"], sys.stdout)


def score(key: str, judged: str) -> None:
    answers = read_table(judged, ["word", "proposed", "real"])
    real = {(row["word"], row["proposed"]): row["real"] == "yes" for _, row in answers}
    rows = [row for _, row in read_table(key, ["kind", "word", "proposed", "entry"])]
    groups = {kind: [row for row in rows if row["kind"] == kind] for kind in KINDS}
    for kind, entry in product(KINDS[:2], ("yes", "no")):
        groups[f"{kind}, entry: {entry}"] = [row for row in groups[kind] if row["entry"] == entry]
    groups["gap, held-out"] = [row for row in groups["gap"] if half_of(row["word"]) == "held-out"]
    for name, group in groups.items():
        own = [real[row["word"], row["proposed"]] for row in group]
        low, high = binomtest(sum(own), len(own)).proportion_ci(method="wilson")
        print(f"{name}: {sum(own)} of {len(own)} (95% interval {low:.2f} to {high:.2f})")
    print("Commonest type:", *Counter(row["proposed"] for row in groups["gap"]).most_common(1)[0])


if __name__ == "__main__":
    {"sheet": sheet, "score": score}[sys.argv[1]](*sys.argv[2:])
