"""The spaCy component: `nlp.add_pipe("polyseme")`.

spaCy imports this module whenever it loads any pipeline, so the taggers are imported later.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

if TYPE_CHECKING:
    from polyseme.readings.mentions import Mention
    from polyseme.readings.taggers.choosing import Taggers, Verdict
    from polyseme.readings.taggers.interface import Tagger

SPAN_GROUP = "polyseme"
ATTRIBUTES = ("dot_type", "reading", "reading_name", "reading_probabilities")
PLACE_LABELS = ("GPE", "LOC")


class ReadingComponent:
    """Sets `dot_type`, `reading`, `reading_name` and `reading_probabilities` under `._`.

    They are set on each mention's tokens, on an entity that is a mention, and on the spans in
    `doc.spans["polyseme"]`. A place entity is a mention of `locorg` even if it is on no list.
    """

    def __init__(self, taggers: "Taggers") -> None:
        self.taggers = taggers
        for kind in (Token, Span):
            for name in ATTRIBUTES:
                if not kind.has_extension(name):
                    kind.set_extension(name, default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from polyseme.readings.mentions.spelling import in_sentences

        for batch in minibatch(docs, batch_size):
            found: list[tuple[Span, list[Tagger]]] = []
            mentions: list[Mention] = []
            for doc in batch:
                own = self._mentions(doc)
                doc.spans[SPAN_GROUP] = [span for span, _ in own]
                mentions += in_sentences(doc.text, [(s.start_char, s.end_char) for s, _ in own])
                found += own
            verdicts = self.taggers.judge(mentions, [candidates for _, candidates in found])
            for (span, _), verdict in zip(found, verdicts, strict=True):
                _annotate(span, verdict)
            yield from batch

    def _mentions(self, doc: Doc) -> list[tuple[Span, list["Tagger"]]]:
        """Place entities, and members outside them, each with the taggers that may judge it."""
        from polyseme.readings.taggers.choosing import PLACES

        places = [tagger for tagger in self.taggers.taggers if tagger.dot_type.name == PLACES]
        entities = [entity for entity in doc.ents if places and entity.label_ in PLACE_LABELS]
        found = [(_without_article(entity), places) for entity in entities]
        taken = {token.i for entity in entities for token in entity}
        for start, end in self.taggers.finder.spans(doc.text):
            span = doc.char_span(start, end, alignment_mode="expand")
            if taken.isdisjoint(range(span.start, span.end)):
                taken.update(range(span.start, span.end))
                found.append((span, self.taggers.candidates(span.text)))
        return sorted(found, key=lambda item: item[0].start)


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
    from polyseme.readings.taggers.choosing import choose_taggers

    return ReadingComponent(choose_taggers(dot_type, tagger, fast=fast, encoder=encoder))


def _without_article(entity: Span) -> Span:
    """spaCy's entities take in the article and the possessive of "the United States's"."""
    start = entity.start + (len(entity) > 1 and entity[0].lower_ == "the")
    end = entity.end - (entity.end - start > 1 and entity[-1].lower_ in ("'s", "’s", "'", "’"))
    return entity.doc[start:end]


def _annotate(span: Span, verdict: "Verdict") -> None:
    dot_type, reading = verdict.dot_type, verdict.reading
    name = dot_type.name_of(reading) if dot_type else reading
    values = (dot_type and dot_type.name, reading, name, verdict.probabilities)
    nearby = span.doc[max(span.start - 1, 0) : span.end + 1].ents if span[0].ent_type else []
    entities = [e for e in nearby if _without_article(e).text == span.text and e.start < span.end]
    for target in (span, *span, *(entity for entity in entities if entity.end > span.start)):
        for attribute, value in zip(ATTRIBUTES, values, strict=True):
            target._.set(attribute, value)
