"""Does ranking hold for words that no wordnet knows?

    python benchmarks/unseen_words.py CORPUS MODEL WORK

MODEL is a core build of the CoNLL-U files in CORPUS. A fifth of its two-sense nouns are renamed in
a copy of the corpus, which is indexed and built again. Those nouns are then ranked by both models.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
from harness import polyseme as command

import polyseme
from polyseme.alternations.scorers.learned import LearnedScorer
from polyseme.evaluation.boleda.protocol import (
    Protocol,
    average_precision,
    vocabulary_of,
    with_interval,
)

FEWEST_TARGETS = 3


def rewrite(corpus: Path, copy: Path, names: dict[str, str]) -> None:
    copy.mkdir(parents=True)
    for path in corpus.glob("*.conllu"):
        line = pl.col("line")
        lines = pl.scan_csv(
            path, separator="\0", has_header=False, quote_char=None, schema={"line": pl.String}
        )
        cells = line.str.splitn("\t", 4).struct
        new = cells[2].str.to_lowercase().replace_strict(names, default=None)
        renamed = pl.when(cells[3].str.starts_with("NOUN")).then(
            pl.concat_str(cells[0], new, new, cells[3], separator="\t")
        )
        lines.select(pl.coalesce(renamed, line)).sink_csv(
            copy / path.name, include_header=False, quote_style="never"
        )


def main() -> None:
    corpus, original, work = Path(sys.argv[1]), polyseme.Model.open(sys.argv[2]), Path(sys.argv[3])
    protocol, random = Protocol(vocabulary_of(original)), np.random.default_rng(0)
    disemous = np.flatnonzero(protocol.pool & (original.known.sum(axis=1) == 2))
    rows = random.permutation(disemous)[: len(disemous) // 5]
    nouns = [original.nouns[row] for row in rows]
    # Half keep their ending, as a real new word would, and half lose every clue of spelling.
    names = {
        noun: "zq" + (noun if place % 2 else "".join(random.choice(list("bdfgjkpqvxz"), 7)))
        for place, noun in enumerate(nouns)
    }
    rewrite(corpus, work / "corpus", names)
    subprocess.run(command("index", work / "corpus", "-o", work / "index"), check=True)
    subprocess.run(command("build", work / "index", "-o", work / "model"), check=True)
    rebuilt = polyseme.Model.open(work / "model")
    moved = [rebuilt.row[names[noun]] for noun in nouns]
    assert not rebuilt.known[moved].any()
    scorers = [
        LearnedScorer(nouns, original.senses, logits, only=True)
        for logits in (original.logits[rows], rebuilt.logits[moved])
    ]
    groups = {
        "all": slice(None),
        "ending kept": slice(1, None, 2),
        "random letters": slice(0, None, 2),
    }
    for name, group in groups.items():
        precision = []
        for pair in protocol.alternations:
            targets = original.known[rows[group]][:, original.senses.columns(pair)].all(axis=1)
            if targets.sum() >= FEWEST_TARGETS:
                precision.append(
                    [average_precision(s.score(pair)[group], targets) for s in scorers]
                )
        before, after = np.array(precision).T
        print(
            name,
            len(nouns[group]),
            f"nouns, {len(before)} alternations:",
            before.mean(),
            after.mean(),
            with_interval("change", after - before),
        )
    every = original.logits.copy()
    every[rows] = rebuilt.logits[moved]
    for name, logits in (("before", original.logits), ("after", every)):
        print(
            "the paper's protocol,",
            name,
            protocol.precision(
                LearnedScorer(original.nouns, original.senses, logits, only=True)
            ).mean(),
        )


if __name__ == "__main__":
    main()
