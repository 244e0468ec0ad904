"""Raw text through spaCy: the annotation of `nlp.pipe`, in a fraction of its time."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from polyseme.corpus.arrays import Arrays, unpack_strings
from polyseme.corpus.formats.batch import encode
from polyseme.corpus.formats.columns import read_conllu
from polyseme.corpus.formats.docbin import to_conllu
from polyseme.corpus.formats.documents import document_mark
from polyseme.corpus.formats.options import DEFAULT_PIPELINE
from polyseme.corpus.parsing.rules import COMPARED, COMPONENTS, Rules
from polyseme.corpus.shard import Shard
from polyseme.errors import PolysemeError, require

_UNUSED = ("ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat")
_SPLITTERS = {"parser", "senter", "sentencizer"}
# Small enough for a layer's activations to stay in the processor's cache.
_BATCH_CHARACTERS = 16_000
_MAX_STRINGS = 600_000
_loaded = threading.local()


class Parser:
    """A spaCy pipeline less the components that an index has no use for."""

    def __init__(self, pipeline: str) -> None:
        spacy = require("spacy", "text")
        try:
            self.nlp = spacy.load(pipeline, exclude=_UNUSED)
        except OSError as error:
            raise PolysemeError(
                f"The spaCy pipeline {pipeline!r} is not installed. Run: python -m spacy download "
                f"{pipeline}, or name another pipeline or its folder with --pipeline"
            ) from error
        if not _SPLITTERS & {self.nlp.get_pipe_meta(name).factory for name in self.nlp.pipe_names}:
            self.nlp.add_pipe("sentencizer", first=True)
        compared = COMPARED.get(pipeline) == self.nlp.meta["version"]
        self.rules = Rules(self.nlp) if compared else None
        _tune(self.nlp)
        # A pipeline with word vectors may come with more strings than it is allowed to learn.
        self.most_strings = len(self.nlp.vocab.strings) + _MAX_STRINGS

    def parse(self, texts: list[str]) -> list[Any]:
        if (longest := max(map(len, texts))) > self.nlp.max_length:
            raise PolysemeError(
                f"A text of {longest:,} characters is past the limit of {self.nlp.max_length:,}"
            )
        replayed = COMPONENTS if self.rules else ()
        docs = list(self.nlp.pipe(texts, batch_size=len(texts), disable=replayed))
        if self.rules:
            self.rules.apply([doc for doc in docs if len(doc)])
        elif self.nlp.has_pipe("lemmatizer"):
            # The Spanish one remembers, which would make a lemma depend on a worker's other texts.
            getattr(self.nlp.get_pipe("lemmatizer"), "cache", {}).clear()
        return docs


def _tune(nlp: Any) -> None:
    """Settings that make a pipeline quicker and leave its annotation as it is."""
    from spacy.pipeline import Lemmatizer
    from thinc.api import Model, NumpyOps

    if hasattr(nlp.tokenizer, "max_cache_size"):
        nlp.tokenizer.max_cache_size = _MAX_STRINGS
    for _, component in nlp.pipeline:
        if isinstance(component, Lemmatizer):
            # Its dictionary comes as lists, which it searches from end to end.
            table = component.lookups.get_table("lemma_index", {})
            for pos, words in list(table.items()):
                table[pos] = dict.fromkeys(words)
    models = (getattr(component, "model", None) for _, component in nlp.pipeline)
    for layer in (part for model in models if isinstance(model, Model) for part in model.walk()):
        if type(layer.ops) is NumpyOps:
            # NumPy's matrix product is up to four times as fast as the BLIS that spaCy brings.
            layer.ops = NumpyOps(use_blis=False)


def pipeline_for(language: str) -> str:
    """The name of the smallest of spaCy's own pipelines for a language that is installed."""
    genre = "web" if language in ("en", "zh") else "news"
    names = [f"{language}_core_{genre}_{size}" for size in ("sm", "md", "lg")]
    if found := next(filter(find_spec, names), None):
        return found
    require("spacy", "text")
    raise PolysemeError(
        f"No spaCy pipeline is installed for the text's language, {language!r}. If spaCy has one, "
        f"run: python -m spacy download {names[0]}. Or name another with --pipeline, or the "
        "right language with --language"
    )


def load_parser(pipeline: str) -> Parser:
    """This thread's parser. spaCy keeps every word that it meets, so it is renewed when large."""
    parsers = _loaded.__dict__
    parser = parsers.get(pipeline)
    if not parser or len(parser.nlp.vocab.strings) > parser.most_strings:
        parsers[pipeline] = Parser(pipeline)
    return parsers[pipeline]


def parse_texts(texts: Iterable[str], pipeline: str = DEFAULT_PIPELINE) -> Iterator[Any]:
    """A tagged, lemmatised and parsed spaCy `Doc` for each text, in order, without entities."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS:
            yield from load_parser(pipeline).parse(batch)
            batch, size = [], 0
    if batch:
        yield from load_parser(pipeline).parse(batch)


@dataclass(eq=False, repr=False)
class MemoryShard(Shard):
    """A few texts as a shard, with a lemma table of its own. White space is not a token."""

    tokens: int
    arrays: Arrays
    lemma_ids: np.ndarray
    lemmas: pl.DataFrame
    text_starts: np.ndarray  # each text's first token, and the end of the last
    token_starts: np.ndarray  # each token's characters in its text
    token_ends: np.ndarray

    def token_at(
        self, texts: ArrayLike, starts: ArrayLike, ends: ArrayLike
    ) -> tuple[np.ndarray, np.ndarray]:
        """The first and last token that each span of characters touches, or -1 for none."""
        text = np.repeat(np.arange(len(self.text_starts) - 1), np.diff(self.text_starts)) << 32
        wanted = np.asarray(texts, np.int64) << 32
        first = np.searchsorted(text + self.token_ends, wanted + np.asarray(starts), "right")
        last = np.searchsorted(text + self.token_starts, wanted + np.asarray(ends)) - 1
        return np.where(first <= last, first, -1), np.where(first <= last, last, -1)


def shard_of(texts: Iterable[Any], pipeline: str = DEFAULT_PIPELINE) -> MemoryShard:
    """Texts or spaCy `Doc`s as a shard in memory, for code that is written for an index."""
    docs = list(texts)
    if docs and isinstance(docs[0], str):
        docs = list(parse_texts(docs, pipeline))
    conllu = to_conllu(docs, [document_mark(str(number), {}) for number in range(len(docs))])
    arrays, facts = encode(read_conllu(b"".join(conllu), "texts"))
    spans = [doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).astype(np.int64) for doc in docs]
    spans = [own[own[:, 2] == 0] for own in spans]
    starts, lengths, _ = np.concatenate([np.empty((0, 3), np.int64), *spans]).T
    return MemoryShard(
        tokens=facts["tokens"],
        arrays=arrays,
        lemma_ids=np.arange(facts["lemmas"], dtype=np.int32),
        lemmas=pl.DataFrame({"lemma": unpack_strings(arrays["lemmas"])}),
        text_starts=np.cumsum([0, *map(len, spans)]),
        token_starts=starts,
        token_ends=starts + lengths,
    )
