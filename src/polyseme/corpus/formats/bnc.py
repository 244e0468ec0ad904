"""The XML edition of the British National Corpus as CoNLL-U."""

from xml.parsers import expat

from polyseme.corpus.formats.docbin import cell, document_mark
from polyseme.corpus.limits import MAX_XML_DEPTH
from polyseme.corpus.tags import part_of_speech
from polyseme.errors import InputError

_TOKENS = ("w", "c")


def convert_bnc(path: str, data: bytes) -> bytes:
    reader = _Reader(path)
    try:
        reader.parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = f"not well-formed XML ({error}). If it has one token a line, pass --from vertical"
        raise InputError(path, cause, reader.parser.CurrentLineNumber) from error
    reader.end_sentence()
    return "".join(reader.lines).encode()


class _Reader:
    """Expat fetches nothing unless it is given a handler for external entities, and has none."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.lines: list[str] = []
        self.sentence: list[list[str]] = []  # form, lemma, upos, xpos, misc
        self.token: dict[str, str] | None = None
        self.text: list[str] = []
        self.depth = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.characters
        self.parser.SkippedEntityHandler = self.parser.EntityDeclHandler = self.entity

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if name in _TOKENS:
            if self.token is not None:
                raise self.fault(f"<{name}> stands inside another token")
            self.token, self.text = attributes, []
        elif name == "s":
            self.end_sentence()
        elif name == "bncDoc" and "xml:id" in attributes:
            self.end_sentence()
            self.lines.append(document_mark(attributes["xml:id"]))
        if self.depth > MAX_XML_DEPTH:
            raise self.fault(f"elements are nested past the limit of {MAX_XML_DEPTH}")

    def characters(self, text: str) -> None:
        if self.token is not None:
            self.text.append(text)
        elif self.sentence:
            self.sentence[-1][-1] = "_"

    def end(self, name: str) -> None:
        self.depth -= 1
        if name in _TOKENS and self.token is not None:
            self.add_token("".join(self.text), self.token)
            self.token = None
        elif name == "s":
            self.end_sentence()

    def add_token(self, text: str, attributes: dict[str, str]) -> None:
        if self.sentence and text[:1].isspace():
            self.sentence[-1][-1] = "_"
        if not (form := " ".join(text.split())):
            return
        tag = attributes.get("c5") or attributes.get("pos", "")
        pos = part_of_speech("_", tag, claws=True) or "_"
        lemma = attributes.get("hw") or attributes.get("lemma", "" if pos != "PUNCT" else form)
        if pos == "PROPN" and form.lower().startswith(lemma):
            lemma = form[: len(lemma)]  # headwords are in lower case, even those of names
        space = "_" if text[-1].isspace() else "SpaceAfter=No"
        self.sentence.append([form, cell(lemma), pos, cell(tag), space])

    def end_sentence(self) -> None:
        for number, (form, lemma, pos, tag, misc) in enumerate(self.sentence, 1):
            self.lines.append(f"{number}\t{form}\t{lemma}\t{pos}\t{tag}\t_\t_\t_\t_\t{misc}\n")
        self.lines.append("\n" if self.sentence else "")
        self.sentence = []

    def entity(self, name: str, is_parameter: bool, *definition: object) -> None:
        if not is_parameter:
            raise self.fault(f"the entity &{name}; is not expanded; write its text in its place")

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.parser.CurrentLineNumber)
