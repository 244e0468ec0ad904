"""New senses for a wordnet, written as a WN-LMF lexicon extension."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, iterparse, tostring

from polyseme.errors import InputError
from polyseme.storage import replacing
from polyseme.tables import open_bytes, tidy

_HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">
"""
_DUBLIN_CORE = "https://globalwordnet.github.io/schemas/dc/"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Proposal(NamedTuple):
    """A noun's new synset. `citations` are sentences with their sources."""

    word: str
    meta_sense: str
    hypernym: str
    lexfile: str | None
    definition: str
    grounds: str
    citations: Sequence[tuple[str, str]]


class Base(NamedTuple):
    """The lexicon to extend: its attributes, and the ids of some nouns' entries."""

    attributes: Mapping[str, str]
    entries: Mapping[str, str]


def read_base(path: Path, nouns: Collection[str]) -> Base:
    """The first lexicon of a WN-LMF file."""
    entries: dict[str, str] = {}
    try:
        with open_bytes(path) as stream:
            for _, element in iterparse(stream):
                if element.tag == "Lexicon" and {"id", "version"} <= element.attrib.keys():
                    return Base(element.attrib, entries)
                for lemma in element.iterfind("Lemma[@partOfSpeech='n']"):
                    if (noun := tidy(lemma.get("writtenForm", ""))) in nouns and element.get("id"):
                        entries.setdefault(noun, element.attrib["id"])
                if element.tag in ("LexicalEntry", "Synset"):
                    element.clear()
    except ParseError as error:
        raise InputError(path, f"only a WN-LMF file can be extended ({error})") from error
    raise InputError(path, "it has no <Lexicon> with an id and a version for an extension to name")


def write_extension(path: Path, base: Base, proposals: Sequence[Proposal]) -> None:
    old, name = base.attributes, f"{base.attributes['id']}-proposed"
    root = Element("LexicalResource", {"xmlns:dc": _DUBLIN_CORE})
    inherited = {key: old.get(key, "") for key in ("language", "email", "license")}
    label = f"Senses proposed for {old.get('label', old['id'])}"
    lexicon = SubElement(root, "LexiconExtension", inherited, id=name, label=label, version="1")
    SubElement(lexicon, "Extends", id=old["id"], version=old["version"])
    ids = [f"{name}-{_in_an_id(own.word)}-{_in_an_id(own.meta_sense)}" for own in proposals]
    entries = {
        word: _entry(lexicon, base, word) for word in dict.fromkeys(p.word for p in proposals)
    }
    for stem, proposal in zip(ids, proposals, strict=True):
        SubElement(entries[proposal.word], "Sense", id=f"{stem}-sense", synset=f"{stem}-n")
        _synset(lexicon, f"{stem}-n", proposal)
    above = dict.fromkeys(proposal.hypernym for proposal in proposals)
    external = {synset: SubElement(lexicon, "ExternalSynset", id=synset) for synset in above}
    for stem, proposal in zip(ids, proposals, strict=True):
        below = {"relType": "hyponym", "target": f"{stem}-n"}
        SubElement(external[proposal.hypernym], "SynsetRelation", below)
    indent(root)
    with replacing(path) as draft:
        text = _NOT_IN_XML.sub(" ", tostring(root, "unicode"))
        draft.write_text(f"{_HEADER}{text}\n", "utf-8", newline="\n")


def _entry(lexicon: Element, base: Base, word: str) -> Element:
    if word in base.entries:
        return SubElement(lexicon, "ExternalLexicalEntry", id=base.entries[word])
    entry = SubElement(lexicon, "LexicalEntry", id=f"{lexicon.attrib['id']}-{_in_an_id(word)}")
    SubElement(entry, "Lemma", writtenForm=word, partOfSpeech="n")
    return entry


def _synset(lexicon: Element, id: str, proposal: Proposal) -> None:
    facts = {"dc:description": proposal.grounds, "status": "proposed"}
    facts |= {"lexfile": f"noun.{proposal.lexfile}"} if proposal.lexfile else {}
    synset = SubElement(lexicon, "Synset", {"id": id, "ili": "", "partOfSpeech": "n"} | facts)
    SubElement(synset, "Definition").text = proposal.definition
    SubElement(synset, "SynsetRelation", relType="hypernym", target=proposal.hypernym)
    for text, source in proposal.citations:
        SubElement(synset, "Example", {"dc:source": source} if source else {}).text = text


def _in_an_id(text: str) -> str:
    """Different texts stay different, and hold no hyphen."""
    return re.sub(r"[^A-Za-z0-9 ]", lambda found: f".{ord(found[0]):x}.", text).replace(" ", "_")
