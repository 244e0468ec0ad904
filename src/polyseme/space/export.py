"""Spaces in the formats that other tools load."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import polars as pl
from scipy.sparse import csr_array, save_npz

from polyseme.corpus.index import Index, as_index
from polyseme.errors import PolysemeError, StrPath
from polyseme.executor import Executor
from polyseme.space.contexts import Contexts
from polyseme.space.counting import count_spaces, frequent_nouns
from polyseme.space.occurrences import as_indexed
from polyseme.space.vectors import Space
from polyseme.space.weighting import Floats, Weighting
from polyseme.storage import check_output, saving
from polyseme.tables import some_of

ExportFormat = Literal["npz", "word2vec"]
MAX_DENSE_CELLS = 100_000_000

log = logging.getLogger(__name__)


def build_spaces(
    index: Index | StrPath,
    output: StrPath,
    kinds: Sequence[Contexts],
    *,
    words: Sequence[str] | None = None,
    min_count: int | None = None,
    weighting: Weighting = "ppmi",
    format: ExportFormat = "npz",
    dimensions: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    overwrite: bool = False,
) -> None:
    """Count, weight and export spaces over `words`, or over the frequent nouns.

    >>> build_spaces("corpus.index", "vectors", [Contexts("window")], words=["lamb", "duck"])
    >>> Path("vectors/rows.txt").read_text().split()
    ['lamb', 'duck']
    """
    index = as_index(index)
    check_output(output, "space", overwrite=overwrite)
    nouns = as_indexed(index, words) if words else frequent_nouns(index, min_count)
    spaces = [
        each.weighted(weighting) for each in count_spaces(index, kinds, nouns, executor=executor)
    ]
    export_spaces(
        spaces, output, format=format, dimensions=dimensions, seed=seed, overwrite=overwrite
    )
    log.info(f"Saved the vectors of {len(nouns):,} nouns in {output}.")


def export_spaces(
    spaces: Sequence[Space],
    output: StrPath,
    *,
    format: ExportFormat = "npz",
    dimensions: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> None:
    """Save spaces over the same nouns in one folder, reduced by SVD if `dimensions` is given.

    Each gives KIND.npz with KIND.columns.txt, or KIND.vec. rows.txt lists the nouns.
    """
    _review_absent(spaces[0])
    settings = [{**asdict(space.contexts), "weighting": space.weighting} for space in spaces]
    manifest = {"spaces": settings, "dimensions": dimensions, "seed": seed}
    with saving(output, "space", manifest, overwrite=overwrite) as folder:
        _write_lines(folder / "rows.txt", spaces[0].nouns)
        for space in spaces:
            kind = space.contexts.kind
            reduced = space.reduced(dimensions, seed=seed) if dimensions else None
            if format == "word2vec":
                vectors = _dense(space.matrix) if reduced is None else reduced
                _write_word2vec(folder / f"{kind}.vec", space.nouns, vectors)
                continue
            matrix = space.matrix if reduced is None else csr_array(reduced)
            save_npz(folder / f"{kind}.npz", matrix, compressed=False)
            labels = space.columns if reduced is None else range(matrix.shape[1])
            _write_lines(folder / f"{kind}.columns.txt", labels)


def _review_absent(space: Space) -> None:
    absent = [noun for noun, count in zip(space.nouns, space.frequency, strict=True) if not count]
    if len(absent) == len(space.nouns):
        raise PolysemeError(f"None of these is a noun's lemma in the index: {some_of(absent)}.")
    if absent:
        log.warning(f"Not in the index as nouns, so their vectors are zero: {some_of(absent)}.")


def _dense(matrix: csr_array) -> Floats:
    if matrix.shape[0] * matrix.shape[1] > MAX_DENSE_CELLS:
        raise PolysemeError(
            f"The word2vec format is dense, and {matrix.shape[0]:,} × {matrix.shape[1]:,} numbers "
            f"are over the limit of {MAX_DENSE_CELLS:,}. Reduce the space, as with --svd 300."
        )
    return matrix.toarray()


def _write_word2vec(path: Path, nouns: Sequence[str], vectors: Floats) -> None:
    spelled: dict[str, str] = {}
    for noun in nouns:
        if (other := spelled.setdefault(noun.replace(" ", "_"), noun)) != noun:
            raise PolysemeError(
                f"The word2vec format writes a space as '_', which would merge {other!r} and "
                f"{noun!r}. Export to npz, or leave one out with --words."
            )
    with path.open("wb") as file:
        file.write(f"{len(nouns)} {vectors.shape[1]}\n".encode())
        rows = pl.from_numpy(vectors, orient="row").insert_column(
            0, pl.Series("word", list(spelled))
        )
        rows.write_csv(file, include_header=False, separator=" ", quote_style="never")


def _write_lines(path: Path, lines: Iterable[object]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
