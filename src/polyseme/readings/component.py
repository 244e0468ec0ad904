"""The spaCy component: `nlp.add_pipe("polyseme")`.

spaCy imports this module whenever it loads any pipeline, so the taggers are imported later.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

if TYPE_CHECKING:
    from polyseme.readings.taggers.interface import Tag, Tagger

SPAN_GROUP = "polyseme"
ATTRIBUTES = ("dot_type", "reading", "reading_name", "reading_probabilities")
NO_NAMES = ("CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME")


class ReadingComponent:
    """Sets `dot_type`, `reading`, `reading_name` and `reading_probabilities` under `._`.

    They are set on each mention's tokens, on an entity that is a mention, and on the spans in
    `doc.spans["polyseme"]`. A place entity is a mention of `locorg` even if it is on no list.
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
        for batch in minibatch(docs, batch_size):
            kept: dict[Doc, list[Span]] = {doc: [] for doc in batch}
            taken: set[tuple[Doc, int]] = set()
            for span, tag in self._tags(batch):
                tokens = {(span.doc, token.i) for token in span}
                if (tag.dot_type or tag.sense) and tokens.isdisjoint(taken):
                    taken |= tokens
                    kept[span.doc].append(span)
                    _annotate(span, tag)
            for doc, spans in kept.items():
                doc.spans[SPAN_GROUP] = sorted(spans)
            yield from batch

    def _tags(self, docs: list[Doc]) -> Iterator[tuple[Span, "Tag"]]:
        """First the entities, and then what the tagger finds by itself."""
        from polyseme.readings.mentions.spelling import sentence_bounds
        from polyseme.readings.taggers import interface

        places, sentences = [], []
        for doc in docs:
            text = doc.text
            names = deque(_without_article(e) for e in doc.ents if e.label_ not in NO_NAMES)
            for start, end in sentence_bounds(text):
                spans = []
                while names and (name := names[0]).start_char < end:
                    if start <= names.popleft().start_char and name.end_char <= end:
                        bounds = name.start_char - start, name.end_char - start
                        spans.append(interface.Span(*bounds, entity=name[0].ent_type_))
                for own in [spans, None] if spans else [None]:
                    places.append((doc, start))
                    sentences.append(interface.Sentence(text[start:end], own))
        for (doc, at), tags in zip(places, self.tagger.tag(sentences, docs[0].lang_), strict=True):
            for tag in tags:
                yield doc.char_span(at + tag.start, at + tag.end, alignment_mode="expand"), tag


@Language.factory(
    "polyseme",
    default_config={"dot_type": None, "tagger": None, "fast": False, "encoder": None},
    assigns=[f"{kind}._.{name}" for kind in ("token", "span") for name in ATTRIBUTES],
)
def make_component(
    nlp: Language,
    name: str,
    dot_type: str | None,
    tagger: str | None,
    fast: bool,
    encoder: str | None,
) -> ReadingComponent:
    from polyseme.readings.taggers.choosing import choose_tagger

    return ReadingComponent(choose_tagger(dot_type, tagger, fast=fast, encoder=encoder))


def _without_article(entity: Span) -> Span:
    """spaCy's entities take in the article and the possessive of "the United States's"."""
    start = entity.start + (len(entity) > 1 and entity[0].lower_ == "the")
    end = entity.end - (entity.end - start > 1 and entity[-1].lower_ in ("'s", "’s", "'", "’"))
    return entity.doc[start:end]


def _annotate(span: Span, tag: "Tag") -> None:
    values = (tag.dot_type and tag.dot_type.name, tag.reading, tag.reading_name, tag.probabilities)
    nearby = span.doc[max(span.start - 1, 0) : span.end + 1].ents if span[0].ent_type else []
    entities = [e for e in nearby if _without_article(e).text == span.text and e.start < span.end]
    for target in (span, *span, *(entity for entity in entities if entity.end > span.start)):
        for attribute, value in zip(ATTRIBUTES, values, strict=True):
            target._.set(attribute, value)
