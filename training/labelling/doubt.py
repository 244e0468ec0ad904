"""How unsure the bundled encoder is of each mention, which says where a label teaches most."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import polars as pl

from polyseme.encoders.senses import bundled_encoder, softmax
from training.labelling.pool import MODERN, SENTENCE, ambiguity, drawn, unlabelled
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


def most_doubted(marks: pl.DataFrame, doubt: pl.Expr, size: int) -> pl.DataFrame:
    """The marks of the sentences that have most of this doubt for their length."""
    worths = marks.group_by(SENTENCE).agg(worth=doubt.sum() / (pl.col("length").first() + 8))
    return marks.join(worths.top_k(size, by="worth"), on=SENTENCE, how="semi")


def _with_doubts(marks: pl.DataFrame) -> pl.DataFrame:
    marks = with_texts(marks).sort(POSITION)
    sentences = marks.group_by(*SENTENCE, "text", maintain_order=True).agg("start", "end")
    bundled_encoder()  # before any thread asks for it
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        rows = threads.map(_doubts, *zip(*sentences["text", "start", "end"].rows(), strict=True))
        return marks.hstack(pl.DataFrame(list(chain(*rows)), _COLUMNS, orient="row"))


def _doubts(text: str, starts: list[int], ends: list[int]) -> list[tuple]:
    encoder, spans, rows = bundled_encoder(), list(zip(starts, ends, strict=True)), []
    own = encoder.heads(encoder.sentences.encode(text).means(spans))
    for (start, end), heads in zip(spans, own, strict=True):
        noun, doubt = text[start:end], 0.0
        candidates = encoder.entries.candidates(noun, encoder.entries.keys(noun), start < 2)
        if len(candidates.lemmas) > 1:
            chances = softmax(encoder.evidence(heads, candidates) @ encoder.arrays["mixture"])
            kinds = encoder.supersenses[encoder.arrays["synset_classes"][candidates.synsets]]
            # A doubt between supersenses counts twice.
            doubt = 2 - chances.max() - chances[kinds == kinds[chances.argmax()]].sum()
        label = encoder.labels[1 + heads.labels[1:].argmax()]
        rows.append((doubt, 1 - heads.labels.max(), heads.labels[0], label))
    return rows
