"""Blind judging of the sentences that `word --index` shows.

    python benchmarks/judge_examples.py sheet KEY INDEX [held-out|tuning] > sheet.txt
    python benchmarks/judge_examples.py score KEY judged.csv

Fifty nouns with several meta senses and 200 mentions are drawn from one half of the lemmas. The
sheet has each noun's synsets, and the examples of its senses with a share of 5%, shuffled. The
judge's table has `line` and `types`: those of the synset meant, or a code that WordNet lacks.
"""

import sys
import zlib

import numpy as np
from scipy.stats import binomtest

import polyseme
from polyseme.alternations.entries import synsets_of
from polyseme.evaluation.boleda.protocol import half_of
from polyseme.tables import read_table, table_of

NOUNS, MENTIONS, SHARE = 50, 200, 0.05


def sheet(key: str, index: str, half: str = "held-out") -> None:
    model, corpus, luck = (
        polyseme.Model.open(),
        polyseme.Index.open(index),
        np.random.default_rng(0),
    )
    usable = model.common & (model.frequency >= MENTIONS) & (model.known.sum(axis=1) > 1)
    nouns = [
        noun
        for row in np.flatnonzero(usable).tolist()
        if half_of(noun := model.nouns[row]) == half and row not in model.plural_rows
        if len({tuple(own["types"]) for own in synsets_of(model, row)}) > 1
    ]
    rows = []
    for noun in luck.choice(nouns, NOUNS, replace=False).tolist():
        print(f"\n{noun}")
        for synset in synsets_of(model, model.row[noun]):
            print(f"  {' '.join(synset['types'])}: {synset['gloss']:.80}")
        senses = polyseme.profile(noun, model=model, index=corpus, exact=True).senses
        lines = [
            (sense, line)
            for sense in senses
            if (sense["share"] or 0) >= SHARE
            for line in sense["examples"] or [None]
        ]
        for place in luck.permutation(len(lines)):
            sense, line = lines[place]
            rows.append({"line": len(rows), "word": noun, "sense": sense["code"]} | _place(line))
            if line:
                print(f"{len(rows) - 1} {line['left'][-90:]}[{line['word']}]{line['right']:.70}")
    table_of(rows).to_csv(key)


def _place(line: dict | None) -> dict:
    return {
        "document": line and line["document"],
        "crc32": line and zlib.crc32(line["text"].encode()),
        "start": line and line["start"],
    }


def score(key: str, judged: str) -> None:
    types = {row["line"]: row["types"].split() for _, row in read_table(judged, ["line", "types"])}
    rows = [row for _, row in read_table(key, ["line", "word", "sense", "document"])]
    right = [row["sense"] in types[row["line"]] for row in rows if row["document"]]
    low, high = binomtest(sum(right), len(right)).proportion_ci(method="wilson")
    print(f"{sum(right)} of {len(right)} (95% interval {low:.3f} to {high:.3f})")
    senses = {(row["word"], row["sense"]) for row in rows}
    print(f"{len(rows) - len(right)} of {len(senses)} senses have no example")


if __name__ == "__main__":
    {"sheet": sheet, "score": score}[sys.argv[1]](*sys.argv[2:])
