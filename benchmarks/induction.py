"""Inducing senses, and reading them back."""

import subprocess
from collections.abc import Iterator

from harness import Case, Inputs, peer, polyseme, python

from polyseme.lexicon.dot_types import load_dot_type

SCRIPT = "scikit-learn script"


def cases(inputs: Inputs) -> Iterator[Case]:
    script = peer("induce_sklearn.py", inputs.corpus, "3", *load_dot_type("locorg").paper_members)
    start = "induce", "locorg", "--index", inputs.index, "-k", "3"
    induce = *start, "-o", inputs.out
    yield Case("induce --paper", polyseme(*induce, "--paper"), script, SCRIPT, target=3)
    call = (
        "import sys; from polyseme.readings.induction.induce import induce; "
        "induce('locorg', sys.argv[1], 3, paper=True).summary()"
    )
    yield Case("induce(paper=True)", python(call, inputs.index), script, SCRIPT, target=3)
    library = call.replace("paper=True", "paper=True, clusterer=KMeans(3, n_init=10)")
    yield Case(
        "induce(paper=True), scikit-learn's k-means",
        python(f"from sklearn.cluster import KMeans; {library}", inputs.index),
    )
    yield Case("induce --paper, spectral", polyseme(*induce, "--paper", "--clusterer", "spectral"))
    yield Case("induce --contexts window", polyseme(*induce, "--contexts", "window"))
    yield Case("induce --contexts syntax", polyseme(*induce, "--contexts", "syntax"))
    encoder = "induce", "paper", "--index", inputs.index, "-k", "auto", "-o", inputs.out
    yield Case("induce one noun, -k auto", polyseme(*encoder))
    masked = "--contexts", "masked", "--sample", "300"
    yield Case("induce --contexts masked, 300 mentions", polyseme(*induce, *masked))

    tagger = inputs.work / "induced.tagger"
    subprocess.run(polyseme(*start, "-o", tagger, "--overwrite"), check=True, capture_output=True)
    yield Case("senses show", polyseme("senses", "show", tagger))
    yield Case("senses merge", polyseme("senses", "merge", tagger, "c0", "c1", "-o", inputs.out))
