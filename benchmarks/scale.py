"""Do time and memory keep in step on ten copies of a corpus?

    python benchmarks/scale.py CORPUS WORK

Each copy gives the rare lemmas another suffix, so that the vocabulary grows as a real one would.
WORK needs room for fifteen times the corpus, and is emptied afterwards.
"""

import shutil
import sys
from pathlib import Path

import polars as pl
from harness import measure, polyseme

from polyseme import Index

RARE, SUFFIXES = 5, "qrstuvwxyz"


def copy_ten_times(corpus: Path, index: Index, copies: Path) -> None:
    rare = index.lemmas.filter(pl.col("count") <= RARE)["lemma"].implode()
    cells = pl.col("line").str.splitn("\t", 4).struct
    lemma = (
        pl.when(cells[3].str.starts_with("PROPN"))
        .then(cells[2])
        .otherwise(cells[2].str.to_lowercase())
    )
    marked = pl.when(lemma.is_in(rare)).then(
        pl.concat_str(cells[0], cells[1], cells[2] + "\x02", cells[3], separator="\t")
    )
    copies.mkdir()
    for path in corpus.glob("*.conllu"):
        lines = pl.scan_csv(
            path, separator="\0", has_header=False, quote_char=None, schema={"line": pl.String}
        )
        text = (
            lines.select(pl.coalesce(marked, "line"))
            .collect()
            .write_csv(include_header=False, quote_style="never")
            .encode()
        )
        for suffix in SUFFIXES:
            (copies / f"{suffix}_{path.name}").write_bytes(text.replace(b"\x02", suffix.encode()))


def run(corpus: Path, work: Path) -> list[tuple[float, float]]:
    index, space = work / "index", work / "space"
    return [
        measure(polyseme("index", corpus, "-o", index), index, 1),
        measure(polyseme("space", index, "-o", space), space, 1),
    ]


def main() -> None:
    corpus, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True)
    once = run(corpus, work)
    copy_ten_times(corpus, Index.open(work / "index"), work / "copies")
    tenfold = run(work / "copies", work)
    shutil.rmtree(work)
    for name, (seconds, peak), (longer, higher) in zip(
        ("index", "space"), once, tenfold, strict=True
    ):
        print(
            f"{name}: {seconds:.1f} s and {peak:.0f} MB; ten copies {longer:.1f} s "
            f"({longer / seconds:.1f}×) and {higher:.0f} MB ({higher / peak:.2f}×)"
        )


if __name__ == "__main__":
    main()
