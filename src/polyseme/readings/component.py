"""The spaCy component: `nlp.add_pipe("polyseme")`.

spaCy imports this module whenever it loads any pipeline, so the taggers are imported later.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

if TYPE_CHECKING:
    from polyseme.readings.taggers.interface import Tag, Tagger

SPAN_GROUP, ALL_GROUP = "polyseme", "polyseme_all"
READING_ATTRIBUTES = (
    "dot_type", "kind", "reading", "reading_name", "reading_probabilities", "reading_unsure",
)  # fmt: skip
SENSE_ATTRIBUTES = ("sense", "sense_probability", "supersense", "synset", "gloss")
ATTRIBUTES = READING_ATTRIBUTES + SENSE_ATTRIBUTES


class ReadingComponent:
    """Sets `ATTRIBUTES` under `._`, on each mention's span and tokens, and on its entity.

    `doc.spans["polyseme"]` has the mentions of a dot type, and `doc.spans["polyseme_all"]` also
    those that have only a sense. Tokens, sentences and entities stay as they were.
    """

    def __init__(self, tagger: "Tagger") -> None:
        self.tagger = tagger
        for kind in (Token, Span):
            for name in ATTRIBUTES:
                if not kind.has_extension(name):
                    kind.set_extension(name, default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from polyseme.readings.mentions.docs import language_of_doc, sentences_of

        for batch in minibatch(docs, batch_size):
            for language, group in groupby(batch, language_of_doc):
                self.tagger.require_language(language, "A document")
                sentences = [(doc, list(sentences_of(doc))) for doc in group]
                flat = [sentence for _, own in sentences for _, sentence in own]
                tags = iter(self.tagger.tag(flat, language))
                for doc, own in sentences:
                    _annotate(doc, [(start, tag) for start, _ in own for tag in next(tags)])
                    yield doc


@Language.factory(
    "polyseme",
    default_config=dict.fromkeys(("dot_type", "tagger", "encoder", "inventory")) | {"fast": False},
    assigns=[f"{kind}._.{name}" for kind in ("token", "span") for name in ATTRIBUTES],
)
def make_component(
    nlp: Language,
    name: str,
    dot_type: str | None,
    tagger: str | None,
    fast: bool,
    encoder: str | None,
    inventory: str | None,
) -> ReadingComponent:
    from polyseme.readings.taggers.choosing import choose_tagger

    chosen = choose_tagger(dot_type, tagger, fast=fast, encoder=encoder, inventory=inventory)
    return ReadingComponent(chosen)


def _annotate(doc: Doc, tags: list[tuple[int, "Tag"]]) -> None:
    """Each tag comes with the start of its sentence."""
    from polyseme.readings.mentions.docs import without_article

    entities = {(name.start, name.end): e for e in doc.ents for name in [without_article(e)]}
    typed, every, done = [], [], 0
    for at, tag in tags:
        span = doc.char_span(at + tag.start, at + tag.end, alignment_mode="expand")
        # Two mentions may lie in one token.
        if not (values := _values(tag)) or span.start < done:
            continue
        done = span.end
        every.append(span)
        typed += [span] * bool(tag.dot_type)
        for target in (span, entities.get((span.start, span.end), span), *span):
            underscore = target._
            for attribute, value in values.items():
                underscore.set(attribute, value)
    doc.spans[SPAN_GROUP], doc.spans[ALL_GROUP] = typed, every


def _values(tag: "Tag") -> dict[str, Any]:
    values: dict[str, Any] = {}
    if own := tag.dot_type:
        reading = own.name, own.kind, tag.reading, tag.reading_name, tag.probabilities, tag.unsure
        values |= zip(READING_ATTRIBUTES, reading, strict=True)
    return values | dict(zip(SENSE_ATTRIBUTES, tag.sense or (), strict=False))
