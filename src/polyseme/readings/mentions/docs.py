"""A spaCy Doc as the sentences that a tagger takes. spaCy itself is never imported."""

import io
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

from polyseme.corpus.languages import detect_language
from polyseme.corpus.paragraphs import paragraphs
from polyseme.readings.mentions.spelling import sentence_bounds
from polyseme.readings.taggers.interface import Sentence, Span

NO_NAMES = ("CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME")
ADJECTIVES = ("NORP", "LANGUAGE")  # mostly; the tagger finds the nouns among them


class Parsed(str):
    """The text of a Doc or of one of its spans, which remembers the `doc`."""

    doc: Any

    def __new__(cls, doc: Any) -> Self:
        doc = doc.as_doc() if hasattr(doc, "as_doc") else doc
        text = super().__new__(cls, doc.text)
        text.doc = doc
        return text


def is_doc(item: object) -> bool:
    return hasattr(item, "char_span") and hasattr(item, "ents")


def language_of_doc(doc: Any) -> str:
    return detect_language(doc.text) if doc.lang_ in ("xx", "") else doc.lang_


def sentences_of(doc: Any) -> Iterator[tuple[int, Sentence]]:
    """Where each sentence starts, and the sentence with its entities as `names`."""
    text = doc.text
    names = deque(without_article(e) for e in doc.ents if e.label_ not in NO_NAMES + ADJECTIVES)
    for start, end in _bounds(doc, text):
        own = []
        while names and (name := names[0]).start_char < end:
            if start <= names.popleft().start_char and name.end_char <= end and name.text.strip():
                bounds = name.start_char - start, name.end_char - start
                own.append(Span(*bounds, entity=name[0].ent_type_))
        yield start, Sentence(text[start:end], names=own)


def without_article(entity: Any) -> Any:
    """spaCy's entities take in the article and the possessive of "the United States's"."""
    start = entity.start + (len(entity) > 1 and entity[0].lower_ == "the")
    end = entity.end - (entity.end - start > 1 and entity[-1].lower_ in ("'s", "’s", "'", "’"))
    return entity.doc[start:end]


def _bounds(doc: Any, text: str) -> Iterator[tuple[int, int]]:
    """The Doc's own sentences if it has any, and otherwise those that `tag` would find."""
    if doc.has_annotation("SENT_START"):
        for sentence in doc.sents:
            whole = text[sentence.start_char : sentence.end_char]
            if words := whole.strip():
                start = sentence.end_char - len(whole.lstrip())
                yield start, start + len(words)
        return
    for paragraph in paragraphs(io.StringIO(text, newline="")):
        for start, end in sentence_bounds(paragraph.text):
            yield paragraph.start + start, paragraph.start + end
