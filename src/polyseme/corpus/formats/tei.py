"""XML with an element for each token, as in TEI and the British National Corpus, as CoNLL-U."""

import re
from dataclasses import dataclass
from xml.parsers import expat

from polyseme.corpus.formats.documents import cell, document_mark
from polyseme.corpus.limits import MAX_XML_DEPTH
from polyseme.corpus.tags import part_of_speech
from polyseme.errors import InputError

_TOKENS = ("w", "c", "pc")
_DOCUMENTS = ("bncDoc", "TEI", "text", "wtext", "stext")
# These end a sentence where no <s> does.
_BLOCKS = ("u", "p", "head", "item", "lg", "div", "sp", *_DOCUMENTS)
_STATED_UPOS = re.compile(r"UPosTag=(\w+)")


@dataclass
class _Token:
    cells: list[str]  # form, lemma, upos, xpos, feats
    spaced: bool
    joined: bool  # says itself that no space follows


def convert_tei(path: str, data: bytes) -> bytes:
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
        self.sentence: list[_Token] = []
        self.fields: dict[str, str] | None = None  # of a document that has had no token yet
        self.open_sentences = 0
        self.after_word = self.is_part = False
        self.token: dict[str, str] | None = None
        self.text: list[str] = []
        self.open: list[str] = []  # the elements that enclose this place
        self.chosen = 0  # the depth of a <choice> whose first alternative has been read
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.characters
        self.parser.SkippedEntityHandler = self.parser.EntityDeclHandler = self.entity

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.open.append(name := name.rpartition(":")[2])
        if len(self.open) > MAX_XML_DEPTH:
            raise self.fault(f"elements are nested past the limit of {MAX_XML_DEPTH}")
        if self.chosen:
            return
        if name in _TOKENS:
            # As in <w>del<w norm="de"/><w norm="el"/></w>, whose parts are the tokens.
            self.is_part = self.open[-2:] == ["w", "w"] and "norm" in attributes
            if self.token is not None and not self.is_part:
                raise self.fault(f"<{name}> stands inside another token")
            self.token, self.text = attributes, []
        else:
            self.pass_edge(name, 1)
        if name in _DOCUMENTS:
            own = {key.removeprefix("xml:"): value for key, value in attributes.items()}
            self.fields = {k: v for k, v in own.items() if "xmlns" not in k} | (self.fields or {})

    def characters(self, text: str) -> None:
        if self.chosen or self.open[-1] == "choice":
            return
        if self.token is not None:
            self.text.append(text)
        elif self.sentence:
            self.sentence[-1].spaced = True

    def end(self, name: str) -> None:
        name = self.open.pop()
        if 0 < self.chosen <= len(self.open):
            return
        self.chosen = len(self.open) if self.open[-1:] == ["choice"] else 0
        if name in _TOKENS and self.token is not None:
            text = self.token["norm"] if self.is_part else "".join(self.text)
            self.add_token(name, text, self.token)
            self.token = None
        else:
            self.pass_edge(name, -1)
        if name in _DOCUMENTS:
            self.fields = None

    def pass_edge(self, name: str, step: int) -> None:
        if name == "s" or (name in _BLOCKS and not self.open_sentences):
            self.end_sentence()
        self.open_sentences += step * (name == "s")

    def add_token(self, name: str, text: str, attributes: dict[str, str]) -> None:
        join = attributes.get("join")
        if self.sentence:
            # Only the BNC keeps spaces within its words, and means it when it has none.
            apart = name == "w" and self.after_word and "c5" not in attributes
            self.sentence[-1].spaced |= apart or text[:1].isspace()
            self.sentence[-1].joined |= join in ("left", "both")
        if not (form := " ".join(text.split())):
            return
        if self.fields is not None:
            self.lines.append(document_mark(self.fields.get("id", ""), self.fields))
        self.fields, self.after_word = None, name == "w"
        cells = [form, *map(cell, _annotation(name, form, attributes))]
        self.sentence.append(_Token(cells, text[-1].isspace(), join in ("right", "both")))

    def end_sentence(self) -> None:
        for number, token in enumerate(self.sentence, 1):
            misc = "_" if token.spaced and not token.joined else "SpaceAfter=No"
            self.lines.append("\t".join([str(number), *token.cells, "_\t_\t_", f"{misc}\n"]))
        self.lines.append("\n" if self.sentence else "")
        self.sentence = []

    def entity(self, name: str, is_parameter: bool, *definition: object) -> None:
        if not is_parameter:
            raise self.fault(f"the entity &{name}; is not expanded; write its text in its place")

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.parser.CurrentLineNumber)


def _annotation(name: str, form: str, attributes: dict[str, str]) -> tuple[str, str, str, str]:
    """A token's lemma, UPOS, XPOS and features. `msd` holds features, or else a tag."""
    msd = attributes.get("msd", "")
    tag = attributes.get("c5") or attributes.get("pos") or ("" if "=" in msd else msd)
    # Before TEI had `pos`, corpora put the tag in one of these.
    if not tag and not msd:
        tag = attributes.get("ana", "").removeprefix("#") or attributes.get("type", "")
    upos = stated[1] if (stated := _STATED_UPOS.search(msd)) else "PUNCT" * (name == "pc")
    pos = part_of_speech(upos, tag, claws="c5" in attributes) or ""
    lemma = form if pos == "PUNCT" else attributes.get("hw") or attributes.get("lemma", "")
    if pos == "PROPN" and form.lower().startswith(lemma):
        lemma = form[: len(lemma)]  # headwords are in lower case, even those of names
    return lemma, pos if "c5" in attributes else upos, tag, msd
