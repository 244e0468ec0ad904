"""The corpus's mentions that sheets are drawn from."""

import json
from functools import cache

import numpy as np
import polars as pl

from polyseme.lexicon.dot_types import built_in_names, load_dot_type
from training import corpus, wordnet
from training.labelling.sheets import POSITION, SHEETS, stored
from training.paths import WORK

# Wikipedia is most of the corpus, and would otherwise be most of every sheet.
WEIGHTS = {"news": 8.0, "recipes": 4.0, "speech": 2.0, "fiction": 1.5, "openstax": 1.5}
SENTENCE = POSITION[:2]
READING_KINDS = (
    *("strata", "running", "rarer", "active", "places", "dense", "contested", "weak"),
    *("misfits", "common"),
)
MODERN = "^(news|wikipedia_20|speech|openstax)"


@cache
def pool() -> pl.DataFrame:
    """The mentions of ordinary sentences, each with a random `turn` that favours small genres."""
    file = WORK / "mentions.parquet"
    if not file.exists():
        parts = [
            mentions_of(source).with_columns(weight=WEIGHTS.get(source.split("_")[0], 1.0))
            for source in corpus.sources()
        ]
        table = pl.concat(parts).filter(pl.col("length").is_between(5, 34), pl.col("verbs") > 0)
        luck = np.random.default_rng(0).exponential(size=len(table))
        WORK.mkdir(parents=True, exist_ok=True)
        table.with_columns(turn=luck / table["weight"].to_numpy()).write_parquet(file)
    return pl.read_parquet(file)


def mentions_of(source: str) -> pl.DataFrame:
    return corpus.mentions(corpus.tokens(source)).with_columns(source=pl.lit(source))


def drawn(*kinds: str) -> pl.DataFrame:
    """The sentences that these kinds have labelled, or have on a sheet."""
    files = [file for kind in kinds for file in stored(kind)]
    tables = (pl.read_csv(file, separator="\t", columns=SENTENCE) for file in files)
    rows = [row for table in tables for row in table.rows()]
    sheets = [file for kind in kinds for file in SHEETS.glob(f"{kind}-*.json")]
    rows += [marks[0][:2] for file in sheets for marks in json.loads(file.read_text())]
    return pl.DataFrame(rows, {"source": pl.String, "sentence": pl.UInt32}, orient="row")


def unlabelled() -> pl.DataFrame:
    return pool().join(drawn(*READING_KINDS), on=SENTENCE, how="anti")


def best(worth: pl.Expr, among: int, size: int) -> pl.DataFrame:
    """The mentions of those random modern sentences that are worth most for their length."""
    own = unlabelled().filter(pl.col("source").str.contains(MODERN), pl.col("length") < 31)
    sentences = own.group_by(SENTENCE).agg(
        pl.col("turn", "length").first(), worth=worth.sum().clip(upper_bound=5)
    )
    sentences = sentences.filter(pl.col("worth") > 0).sort("turn").head(among)
    chosen = sentences.top_k(size, by=pl.col("worth") / (pl.col("length") + 8))
    return own.join(chosen, on=SENTENCE, how="semi")


def may_have_type() -> pl.Expr:
    """Whether a mention is a name, or a listed member of some dot type."""
    typed = {noun for name in built_in_names() for noun in load_dot_type(name).members}
    return pl.col("name") | pl.col("lemma").is_in(typed)


def ambiguity() -> pl.Expr:
    """Highest for nouns of several supersenses that are not among the very commonest."""
    kinds = {
        lemma: len({wordnet.synsets()[name].supersense for name in own}) - 1 + (len(own) > 1)
        for lemma, own in wordnet.senses().items()
    }
    counts = pool()["lemma"].value_counts()
    worths = {n: min(kinds.get(n, 0), 3) / 2 * min(1, (4000 / k) ** 0.5) for n, k in counts.rows()}
    return pl.col("lemma").replace_strict(worths, return_dtype=pl.Float64) * ~pl.col("name")
