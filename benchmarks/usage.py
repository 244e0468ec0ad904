"""Shares, rates and examples, by tagging and from stored rows."""

import shutil
from collections.abc import Iterator

from harness import Case, Inputs, peer, polyseme, python

# Tagging the large index would take hours. So the default tagger stores rows for the small one,
# and for the large one a tagger that repeats a few real tags, which serves only for timing queries.
REPEATING = """
import sys
from polyseme import SenseTagger, Sentence, Tagger, tag_index

class Repeating(Tagger):
    real = SenseTagger()
    dot_types, readings = real.dot_types, real.readings
    gives_senses, fast = True, True

    def __init__(self):
        text = "France refused. We ate lamb, read a book and left the cup at the school."
        self.fingerprint, [self.seen] = self.real.fingerprint, self.real.tag([Sentence(text)])

    def tag(self, sentences, language=None):
        spans = (own.spans for own in sentences)
        return [[self.seen[s.start % len(self.seen)] for s in own] for own in spans]

tag_index(sys.argv[1], tagger=Repeating())
"""
TAG_COPY = """
import shutil, sys
from polyseme import tag_index
tag_index(shutil.copytree(sys.argv[1], sys.argv[2]))
"""


def cases(inputs: Inputs) -> Iterator[Case]:
    index = "--index", inputs.index
    conllu = peer("conllu_pass.py", inputs.corpus), "conllu.parse_incr"
    grep = ["grep", "-rcP", r"\twater\tNOUN\t", inputs.corpus], "`grep -c` over the files"
    sample = polyseme("shares", "paper", *index, "--sample", "2000")
    yield Case("shares --sample 2000", sample, *conllu, target=10)
    yield Case("examples --sense", polyseme("examples", "paper", *index, "--sense", "substance"))
    yield Case(
        "shares --kind", polyseme("shares", *index, "--kind", "metonymy", "--sample", "2000")
    )

    tagged = inputs.work / "tagged.index"
    if not tagged.exists():
        shutil.copytree(inputs.index, tagged)
    if inputs.size == "small":
        yield Case("tag --index", python(TAG_COPY, inputs.index, inputs.out))
    store = (
        polyseme("tag", "--index", tagged) if inputs.size == "small" else python(REPEATING, tagged)
    )
    stored = "--index", tagged
    rows = "stored rows" if inputs.size == "small" else "made-up stored rows"
    yield Case(
        f"shares, {rows}", polyseme("shares", "paper", *stored), *grep, target=1, prepare=store
    )
    yield Case(
        f"examples --clearest, {rows}",
        polyseme("examples", "paper", *stored, "--clearest"),
        *grep,
        prepare=store,
    )
    yield Case(
        f"shares --kind, {rows}", polyseme("shares", *stored, "--kind", "metonymy"), prepare=store
    )
