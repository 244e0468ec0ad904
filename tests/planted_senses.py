"""A made-up corpus in which lamb, duck and rabbit have three senses, each in its own source."""

import random

from polyseme.corpus.indexing import build_index

MEMBERS = ["lamb", "duck", "rabbit"]
# Subjects, verbs, adjectives, a preposition and its objects.
SENSES = {
    "farm": ("farmer shepherd", "herd chase", "wild young", "across", "field meadow"),
    "kitchen": ("cook guest", "roast season", "tender spicy", "with", "garlic gravy"),
    "studio": ("artist child", "paint sketch", "wooden pink", "on", "canvas paper"),
}
SIZES = {"farm": 90, "kitchen": 60, "studio": 40}


def words_of(sense, chance):
    """Such as: Cooks roasted tender lamb with garlic."""
    subject, verb, adjective, preposition, thing = (chance.choice(x.split()) for x in SENSES[sense])
    return subject, verb, adjective, chance.choice(MEMBERS), preposition, thing


def _conllu(words, labels):
    subject, verb, adjective, noun, preposition, thing = words
    ud = labels == "ud"
    tokens = [
        (subject, "NOUN", 2, "nsubj"),
        (verb, "VERB", 0, "root" if ud else "ROOT"),
        (adjective, "ADJ", 4, "amod"),
        (noun, "NOUN", 2, "obj" if ud else "dobj"),
        (preposition, "ADP", *((6, "case") if ud else (4, "prep"))),
        (thing, "NOUN", *((4, "nmod") if ud else (5, "pobj"))),
        (".", "PUNCT", 2, "punct"),
    ]
    lines = (
        [number, word, word, pos, "_", "_", *((head, label) if labels else "__"), "_", "_"]
        for number, (word, pos, head, label) in enumerate(tokens, 1)
    )
    return "".join("\t".join(map(str, line)) + "\n" for line in lines) + "\n"


def planted_index(folder, labels="spacy"):
    """`labels` is "spacy", "ud" or None for no parse."""
    chance = random.Random(0)
    (folder / "corpus").mkdir()
    for sense, size in SIZES.items():
        sentences = (_conllu(words_of(sense, chance), labels) for _ in range(size))
        (folder / "corpus" / f"{sense}.conllu").write_text("".join(sentences))
    return build_index(folder / "corpus", folder / "index")


def index_of(folder, sentences):
    """An unparsed index of sentences written as `the lamb/NOUN ,/PUNCT`."""
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            word, _, pos = token.rpartition("/") if "/" in token else (token, "", "X")
            lines.append(f"{number}\t{word}\t{word}\t{pos}\t_\t_\t_\t_\t_\t_\n")
        lines.append("\n")
    (folder / "corpus.conllu").write_text("".join(lines), "utf-8")
    return build_index(folder / "corpus.conllu", folder / "index")
