"""Which dot types go with each part of WordNet, from the senses that labelled mentions have.

A synset has the weights of all its hypernyms, so one that was never labelled follows its kin.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from polyseme.encoders.affinities import Likely
from polyseme.encoders.choosing import SenseChooser
from polyseme.encoders.senses import SenseEncoder
from polyseme.lexicon.dot_types import OTHER
from training import calibrate, schema, wordnet
from training.examples import Example
from training.sources import source

# Those labelled in full come first, since the others were drawn for their dot types.
_SOURCES = (
    *("running", "modern-written", "news", "places", "active", "dense"),
    *("misfits", "common", "strata", "weak", "unsure", "written", "prose"),
)
# A town is a town in all of these, so only the context can tell them apart.
_FAMILIES = dict.fromkeys(["locevent", "locpeople", "locprod"], "locorg")
_ENOUGH = 6  # mentions of a noun
_UNLIKELY = 0.01  # such classes are left out, which keeps the features sparse
_OTHER_LEAN = -0.75  # chosen on the tuning texts
_STEPS = 8  # in a unit of log odds; finer ones would only make the file larger


def examples() -> list[Example]:
    """English sentences with readings, each of which has a noun that few earlier ones have."""
    met: Counter[str] = Counter()
    result = []
    for example in (own for name in _SOURCES for own in source(name) if own.language == "en"):
        targets = [target for target in example.targets if target.reading]
        nouns = [example.text[target.start : target.end].lower() for target in targets]
        if any(met[noun] < _ENOUGH for noun in nouns):
            met.update(nouns)
            result.append(replace(example, targets=targets))
    return result


def fitted(encoder: SenseEncoder, labelled: Sequence[Example]) -> dict[str, np.ndarray]:
    """The arrays that `informed_labels` reads."""
    targets, heads, candidates = calibrate.seen_by(encoder, labelled)
    chooser = SenseChooser(encoder)
    likely = chooser.likely(heads, candidates, chooser.evidence(heads, candidates))
    features = _features(likely, heads.are_names)
    used = np.flatnonzero(features.sum(axis=0) > 0.5)
    nouns = [own.text[t.start : t.end].lower() for own in labelled for t in own.targets]
    uses = Counter(nouns)
    types = [label.partition(".")[0] for label in schema.LABELS]
    names, families = np.unique([_FAMILIES.get(own, own) for own in types], return_inverse=True)
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000, tol=1e-5).fit(
        features[:, used],
        [families[schema.reading_shares(target.reading).argmax()] for target in targets],
        sample_weight=[uses[noun] ** -0.5 for noun in nouns],
    )
    weights = np.zeros((features.shape[1], len(names)))
    weights[np.ix_(used, model.classes_)] = model.coef_.T
    by_synset, by_class = np.split(weights, [len(schema.synset_rows())])
    by_class[:, families[schema.LABELS.index(OTHER)]] += _OTHER_LEAN
    steps = (_STEPS * (_hypernyms() @ by_synset)).round()
    return {
        "label_families": families,
        "synset_affinities": (steps / _STEPS).astype(np.float16),
        "class_affinities": by_class.reshape(2, -1, len(names)).astype(np.float32),
    }


def _features(likely: Likely, names: np.ndarray) -> sparse.csr_array:
    shape = len(names), len(schema.synset_rows())
    synsets = sparse.csr_array((likely.chances, (likely.owners, likely.synsets)), shape)
    classes = np.where(likely.classes > _UNLIKELY, likely.classes, 0)
    split = [sparse.csr_array(classes * own[:, None]) for own in (~names, names)]
    return sparse.hstack([synsets @ _hypernyms(), *split], format="csr")


@cache
def _hypernyms() -> sparse.csr_array:
    """For each synset, a one for itself and for each that is above it."""
    rows = schema.synset_rows()
    pairs = np.array([(rows[name], rows[own]) for name in rows for own in wordnet.lineage(name)])
    return sparse.csr_array((np.ones(len(pairs)), pairs.T), (len(rows), len(rows)))
