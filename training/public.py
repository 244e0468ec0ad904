"""Examples from the sense-tagged texts, WordNet and the treebanks."""

import gzip
import re
import tarfile
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree

import conllu

from polyseme.corpus.plurals import plurals
from polyseme.encoders.words import NAME, NOUN
from training import wordnet
from training.examples import UNKNOWN, Example, Target
from training.paths import SHARED

TREEBANKS = {"de": "de_gsd", "es": "es_ancora"}
_SEMCOR_TOKEN = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<")
_CLINGS_LEFT = re.compile(r"[.,;:!?)\]%]+|''|'(s|ll|re|ve|d|m)?|n't")
_PRONOUN = re.compile(r"(some|any|no|every)(thing|one|body)|none", re.IGNORECASE)
_SUPERSENSES_OF_NAMES = {"person": ("person",), "group": ("group",)}
_SUPERSENSES_OF_NAMES["location"] = ("location", "object", "artifact")


def _target(start: int, end: int, keys: Iterable[str]) -> list[Target]:
    known = [key for key in keys if key in wordnet.synset_of_key()]
    synsets = tuple(dict.fromkeys(wordnet.synset_of_key()[key] for key in known))
    return [Target(start, end, wordnet.lemma_of_key(known[0]), synsets)] if known else []


def _archive(name: str, pattern: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(SHARED / "senses" / name) as archive:
        for member in archive:
            if re.search(pattern, member.name) and (file := archive.extractfile(member)):
                yield member.name, file.read()


def semcor() -> Iterator[Example]:
    for name, content in _archive("semcor3.0.tar.xz", "/br-"):
        for sentence in content.decode("latin-1").split("</s>")[:-1]:
            example, glued = Example("", [], [], name), True
            for attributes, token in _SEMCOR_TOKEN.findall(sentence):
                example.text += "" if glued or _CLINGS_LEFT.fullmatch(token) else " "
                start, glued = len(example.text), token in ("``", "(", "[", "$")
                example.text += '"' if token in ("``", "''") else token.replace("_", " ")
                _add_semcor_token(example, start, dict(re.findall(r"(\w+)=(\S+)", attributes)))
            yield example


def _add_semcor_token(example: Example, start: int, tags: dict[str, str]) -> None:
    assert example.nouns is not None
    token, end, pos = example.text[start:], len(example.text), tags.get("pos", "")
    noun = pos.startswith("NN") and not _PRONOUN.fullmatch(token)
    if noun and (pos.startswith("NNP") or (start > 1 and token[0].isupper())):
        example.nouns.append((start, end, NAME))
    elif " " in token or "-" in token:
        example.nouns.append((start, end, UNKNOWN))
    elif noun:
        example.nouns.append((start, end, NOUN))
    if tags.get("pn") in _SUPERSENSES_OF_NAMES:
        example.targets.append(Target(start, end, supersenses=_SUPERSENSES_OF_NAMES[tags["pn"]]))
    elif "lexsn" in tags and "rdf" not in tags:
        keys = (f"{tags['lemma']}%{key}" for key in tags["lexsn"].strip('"').split(";"))
        example.targets += _target(start, end, keys)


def masc() -> Iterator[Example]:
    [(_, mapping)] = _archive("masc.tar.xz", "manual_map")
    keys = {a: b.split(",") for a, b in map(str.split, mapping.decode().splitlines())}
    for name, content in _archive("masc.tar.xz", r"written/.*\.xml"):
        example = Example("", document=name)
        for word in ElementTree.fromstring(content):
            if word.attrib["break_level"] in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
                yield example
                example = Example("", document=name)
            example.text += " " * (word.attrib["break_level"] != "NO_BREAK" and example.text != "")
            start = len(example.text)
            example.text += word.attrib["text"]
            example.targets += _target(
                start, len(example.text), keys.get(word.get("sense", ""), ())
            )


def tagged_glosses() -> Iterator[Example]:
    for file in sorted(SHARED.glob("senses/glosses_*.xml.gz")):
        with gzip.open(file) as stream:
            for definition in ElementTree.parse(stream).iter("def"):
                example = Example("")
                for word in (own for own in definition.iter() if own.tag in ("wf", "cf")):
                    start, token = len(example.text), "".join(word.itertext()).strip()
                    keys = (tag.get("sk", "") for tag in word.findall("id"))
                    example.targets += _target(start, start + len(token), keys)
                    example.text += token + word.get("sep", " ")
                example.text = example.text.rstrip("; ")
                yield example


def wordnet_examples() -> Iterator[Example]:
    for synset, sentences in wordnet.examples().items():
        for text in sentences:
            for lemma in sorted(wordnet.synsets()[synset].lemmas, key=len, reverse=True):
                forms = "|".join(map(re.escape, [lemma, *sorted(plurals(lemma))]))
                if found := re.search(rf"\b({forms})\b", text, re.IGNORECASE):
                    yield Example(text, [Target(*found.span(), lemma.lower(), (synset,))])
                    break


def treebank_sentences(name: str) -> conllu.SentenceList:
    return conllu.parse(
        gzip.decompress((SHARED / f"treebanks/{name}.conllu.gz").read_bytes()).decode()
    )


def placed_tokens(sentence: conllu.TokenList) -> Iterator[tuple[int, int, conllu.Token]]:
    """Each word with its offsets, less those that a contraction such as "im" hides."""
    text, done, limit, last_fused = sentence.metadata["text"], 0, 0, 0
    for token in sentence:
        if isinstance(token["id"], tuple):
            if token["id"][1] == "-":
                limit, last_fused = (
                    text.find(token["form"], done) + len(token["form"]),
                    token["id"][2],
                )
            continue
        start = text.find(token["form"], done, limit if token["id"] <= last_fused else None)
        if start >= 0:
            done = start + len(token["form"])
            yield start, done, token
        done = limit if token["id"] == last_fused else done


def placed_nouns(sentence: conllu.TokenList) -> list[tuple[int, int, int]]:
    """Where the nouns are. A name runs on over the words that are attached to it as `flat`."""
    nouns: list[tuple[int, int, int]] = []
    for start, end, token in placed_tokens(sentence):
        flat = token["upos"] == "PROPN" and token["deprel"].startswith("flat")
        if flat and nouns and start - nouns[-1][1] < 2:
            nouns[-1] = (nouns[-1][0], end, NAME)
        elif token["upos"] in ("NOUN", "PROPN"):
            nouns.append((start, end, NOUN if token["upos"] == "NOUN" else NAME))
    return nouns


def treebank(language: str) -> Iterator[Example]:
    for sentence in treebank_sentences(name := TREEBANKS[language]):
        yield Example(sentence.metadata["text"], [], placed_nouns(sentence), name, language)
