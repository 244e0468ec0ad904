"""The examples that may be trained on, by the name of their source."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from training import own, public
from training.examples import Example, outside_gold

TESTED_ONE_IN = 10  # of a treebank's sentences
DENSE = ("running", "places", "dense", "denser")  # with synsets for all of their nouns


@cache
def source(name: str) -> list[Example]:
    """The examples of a public text or of our labels that may be trained on."""
    if name in public.TREEBANKS:
        sentences = list(public.treebank(name))
        return [example for number, example in enumerate(sentences) if number % TESTED_ONE_IN]
    readers: dict[str, Callable[[], Iterable[Example]]] = {
        "semcor": public.semcor,
        "masc": public.masc,
        "glosses": public.tagged_glosses,
        "examples": public.wordnet_examples,
        "dot types": own.dot_type_examples,
        "words": own.written_words,
        "modern-written": own.written_in_full,
    }
    for folder in ("written", "prose", "news"):
        readers[folder] = partial(own.written, folder)
    for folder in ("rare", "rare-again"):
        readers[folder] = partial(own.written_senses, folder)
    if name in readers:
        return outside_gold(example for example in readers[name]() if example.targets)
    return outside_gold(example for example in own.labelled(name) if not example.is_held_out(name))


def counted() -> tuple[list[Example], list[Example]]:
    """The examples whose senses are counted for the entries: SemCor, and modern text."""
    return source("semcor"), [e for name in ("senses", *DENSE) for e in source(name)]
