"""How unsure the bundled encoder is of each mention, which says where a label teaches most."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import polars as pl

from polyseme.encoders.choosing import SenseChooser
from polyseme.encoders.senses import bundled_encoder
from training.calibrate import candidates_of
from training.labelling.misfits import misfits
from training.labelling.pool import MODERN, SENTENCE, ambiguity, drawn, may_have_type, unlabelled
from training.labelling.sheets import POSITION, with_texts
from training.paths import WORK

_COLUMNS = ("sense_doubt", "reading_doubt", "other", "label")
_RANDOM, _SCREENED = 330_000, 140_000  # sentences


def screened() -> pl.DataFrame:
    """Mentions with those two doubts, the chance of `other` and the likeliest other `label`."""
    file = WORK / "doubts.parquet"
    if not file.exists():
        own = unlabelled().join(drawn("denser"), on=SENTENCE, how="anti")
        own = own.filter(pl.col("length") < 31, ~pl.col("source").str.starts_with("cookbooks"))
        sentences = own.group_by(SENTENCE).agg(
            pl.col("turn", "length").first(), worth=ambiguity().sum().clip(upper_bound=5)
        )
        turn = pl.col("turn") * pl.when(pl.col("source").str.contains(MODERN)).then(1).otherwise(3)
        sentences = sentences.sort(turn).head(_RANDOM)
        sentences = sentences.top_k(_SCREENED, by=pl.col("worth") / (pl.col("length") + 8))
        _with_doubts(own.join(sentences, on=SENTENCE, how="semi")).write_parquet(file)
    return pl.read_parquet(file)


def screened_misfits() -> pl.DataFrame:
    """The same for the misfits, and for the names and typed nouns beside them."""
    file = WORK / "misfits.parquet"
    if not file.exists():
        _with_doubts(misfits().filter(pl.col("misfit") | may_have_type())).write_parquet(file)
    return pl.read_parquet(file)


def most_doubted(marks: pl.DataFrame, doubt: pl.Expr, size: int) -> pl.DataFrame:
    """The marks of the sentences that have most of this doubt for their length."""
    worths = marks.group_by(SENTENCE).agg(worth=doubt.sum() / (pl.col("length").first() + 8))
    return marks.join(worths.top_k(size, by="worth"), on=SENTENCE, how="semi")


def _with_doubts(marks: pl.DataFrame) -> pl.DataFrame:
    marks = with_texts(marks).sort(POSITION)
    sentences = marks.group_by(*SENTENCE, "text", maintain_order=True).agg("start", "end")
    doubts = partial(_doubts, SenseChooser(bundled_encoder()))
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        rows = threads.map(doubts, *zip(*sentences["text", "start", "end"].rows(), strict=True))
        return marks.hstack(pl.DataFrame(list(chain(*rows)), _COLUMNS, orient="row"))


def _doubts(chooser: SenseChooser, text: str, starts: list[int], ends: list[int]) -> list[tuple]:
    encoder, spans = bundled_encoder(), list(zip(starts, ends, strict=True))
    heads = encoder.heads(encoder.sentences.encode(text).means(spans))
    candidates = [candidates_of(encoder, text, *span) for span in spans]
    evidence, rows = chooser.evidence(heads, candidates), []
    among = evidence.chances(encoder.arrays["mixture"])
    for row, labels in enumerate(heads.labels):
        own, doubt = evidence.owners == row, 0.0
        if own.any():
            chances, kinds = among[own], chooser.supersenses[evidence.classes[own]]
            # A doubt between supersenses counts twice.
            doubt = 2 - chances.max() - chances[kinds == kinds[chances.argmax()]].sum()
        rows.append((doubt, 1 - labels.max(), labels[0], encoder.labels[1 + labels[1:].argmax()]))
    return rows
