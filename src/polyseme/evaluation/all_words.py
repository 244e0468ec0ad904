"""Sense-tagged text in the all-words format of Raganato, Camacho-Collados and Navigli (2017)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from polyseme.errors import InputError
from polyseme.evaluation.gold import read_xml
from polyseme.readings.taggers.interface import Sentence, Span
from polyseme.tables import read_lines

DATA_SUFFIX, KEY_SUFFIX = ".data.xml", ".gold.key.txt"
_TREEBANK_MARKS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
_CLOSES = re.compile(r"[,.;:!?)%]+|''|-RRB-|n't|'(s|d|m|re|ve|ll)?")
_OPENS = ("(", "$", "``", "-LRB-")


class SenseSentence(NamedTuple):
    """`keys` has, for each span, the WordNet sense keys of which any is right."""

    part: str
    sentence: Sentence
    keys: list[list[str]]


@dataclass(frozen=True)
class AllWords:
    source: str
    language: str
    sentences: list[SenseSentence]


def is_all_words(path: Path) -> bool:
    return DATA_SUFFIX in path.name


def read_all_words(path: Path) -> AllWords:
    """The nouns of NAME.data.xml, with the keys of the NAME.gold.key.txt beside it.

    A text whose id is `senseval2.d000` is of the part `senseval2`.
    """
    name = path.name.partition(DATA_SUFFIX)[0]
    key_file = path.with_name(name + KEY_SUFFIX)
    root = read_xml(path)
    keys = {cells[0]: cells[1:] for line in read_lines(key_file) if (cells := line.split())}
    sentences = []
    for text in root.iter("text"):
        part = text.get("id", "").rpartition(".")[0] or name
        for element in text.iter("sentence"):
            words, nouns = "", {}
            for gap, word, token in _tokens(element):
                words += gap + word
                if token.tag == "instance" and token.get("pos") == "NOUN":
                    lemma = token.get("lemma", "").replace("_", " ") or None
                    nouns[token.get("id", "")] = Span(len(words) - len(word), len(words), lemma)
            if unkeyed := [noun for noun in nouns if not keys.get(noun)]:
                raise InputError(key_file, f"there is no sense key for {unkeyed[0]}")
            if nouns:
                sentence = Sentence(words, list(nouns.values()))
                sentences.append(SenseSentence(part, sentence, [keys[noun] for noun in nouns]))
    if not sentences:
        raise InputError(path, 'there is no <instance pos="NOUN"> in this file')
    return AllWords(str(path), root.get("lang", "en"), sentences)


def _tokens(sentence: Element) -> Iterator[tuple[str, str, Element]]:
    """Each token as prose has it, after the space that would stand before it."""
    glued = True
    for token in sentence:
        word = (token.text or "").strip()
        gap = "" if glued or _CLOSES.fullmatch(word) else " "
        yield gap, _TREEBANK_MARKS.get(word, word.replace("_", " ")), token
        glued = word in _OPENS
