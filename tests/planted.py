"""A made-up language in which every noun's meta senses are known."""

import random
from itertools import combinations, product

SENSES = ("animal", "building", "food", "group")
VERBS = {
    "animal": ("feed", "pet", "chase", "herd", "tame"),
    "building": ("paint", "enter", "demolish", "rent", "heat"),
    "food": ("eat", "roast", "slice", "season", "digest"),
    "group": ("join", "lead", "disband", "sue", "consult"),
}
ADJECTIVES = {
    "animal": ("furry", "wild", "hungry"),
    "building": ("tall", "wooden", "ruined"),
    "food": ("tasty", "salty", "raw"),
    "group": ("corrupt", "united", "angry"),
}


def _nouns():
    names = ["".join(letters) for letters in product("bdgkmnp", "aiu", "fjltv", "aiu", "bdgkm")]
    random.Random(0).shuffle(names)
    kinds = [(sense,) for sense in SENSES] * 30 + list(combinations(SENSES, 2)) * 14
    return dict(zip(names, kinds, strict=False))


NOUNS = _nouns()
_MEATS = [noun for noun, senses in NOUNS.items() if senses == ("animal", "food")]
# The inventory gives the first only its animal sense, and lacks the second altogether.
HALF_LISTED, UNLISTED = _MEATS[:2]


def conllu(sentences):
    """Sentences are lists of (form, lemma, upos, head, relation)."""
    return "".join(
        "".join(
            f"{number}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for number, (form, lemma, upos, head, relation) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in sentences
    )


def corpus(parsed=True):
    chance, sentences = random.Random(1), []
    for noun, senses in NOUNS.items():
        for _ in range(chance.randint(55, 90)):
            sense = chance.choice(senses)
            verb, adjective = chance.choice(VERBS[sense]), chance.choice(ADJECTIVES[sense])
            words = [
                ("We", "we", "PRON", 2, "nsubj"),
                (verb, verb, "VERB", 0, "root"),
                (adjective, adjective, "ADJ", 4, "amod"),
                (chance.choice([noun, f"{noun}en"]), noun, "NOUN", 2, "obj"),
            ]
            sentences.append(words if parsed else [(*word[:3], "_", "_") for word in words])
    chance.shuffle(sentences)
    return conllu(sentences)


def inventory_table():
    listed = NOUNS | {HALF_LISTED: ("animal",), UNLISTED: ()}
    return "word,sense\n" + "".join(f"{n},{s}\n" for n, senses in listed.items() for s in senses)
