"""A few last settings, fitted through the 8-bit network to labels that it did not learn from."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from polyseme.encoders.choosing import SenseChooser
from polyseme.encoders.entries import Candidates
from polyseme.encoders.senses import Heads, SenseEncoder, softmax
from polyseme.lexicon.dot_types import METONYMIC, OTHER
from training import own, passes, schema
from training.examples import Example, Target

# These two were chosen on the tuning texts.
# Our labeller finds unlisted types more readily than people do.
_CAUTION = (0, 0, 0, -1.5)
# People keep to a noun's usual sense more than it does. On the class's fit and the modern counts.
_HABIT = (0, 0.1, 0, 0.35, 0, 0, 0, 0)
# People find more metonymy than our labeller does, and new text has nouns that training lacked.
# Chosen on the even rows, the train files and the passages for tuning.
_LEANS = {METONYMIC: 0.6, OTHER: -0.6}


class Seen(NamedTuple):
    """Some mentions, with what the network says of them and their candidates."""

    targets: list[Target]
    heads: Heads
    candidates: list[Candidates]

    def only(self, wanted: Callable[[Target, Candidates], object]) -> "Seen":
        kept = list(map(bool, map(wanted, self.targets, self.candidates)))
        heads = Heads(*(own[kept] for own in self.heads))
        return Seen([*compress(self.targets, kept)], heads, [*compress(self.candidates, kept)])

    def sharpened(self, sharpness: float) -> "Seen":
        classes = softmax(sharpness * np.log(self.heads.classes))
        return self._replace(heads=self.heads._replace(classes=classes))


def candidates_of(encoder: SenseEncoder, text: str, start: int, end: int) -> Candidates:
    noun = text[start:end]
    return encoder.entries.candidates(noun, encoder.entries.keys(noun), start < 2)


def seen_by(encoder: SenseEncoder, examples: Sequence[Example]) -> Seen:
    vectors, candidates = [], []
    for example in examples:
        spans = [(target.start, target.end) for target in example.targets]
        vectors.append(encoder.sentences.encode(example.text).means(spans))
        candidates += [candidates_of(encoder, example.text, *span) for span in spans]
    targets = [target for example in examples for target in example.targets]
    return Seen(targets, encoder.heads(np.vstack(vectors)), candidates)


def _best(loss: Callable[[np.ndarray], float], start: np.ndarray) -> np.ndarray:
    return minimize(lambda x: loss(x) + ((x - start) ** 2).sum(), start, method="L-BFGS-B").x


def _hits(target: Target, candidates: Candidates) -> np.ndarray:
    return np.isin(candidates.synsets, [schema.synset_rows()[name] for name in target.synsets])


def _mixture(chooser: SenseChooser, seen: Seen, start: np.ndarray) -> np.ndarray:
    targets, heads, candidates = seen.only(lambda target, own: _hits(target, own).any())
    evidence = chooser.evidence(heads, candidates)
    right = np.concatenate(list(map(_hits, targets, candidates)))

    def loss(weights: np.ndarray) -> float:
        return -np.log(np.bincount(evidence.owners, evidence.chances(weights) * right)).sum()

    return _best(loss, start) + _HABIT


def _novelty(chooser: SenseChooser, seen: Seen) -> np.ndarray:
    targets, heads, candidates = seen.only(lambda target, own: target.supersenses and own.lemmas)
    evidence = chooser.evidence(heads, candidates)
    outside, cues = chooser.novelty(heads, candidates, evidence)
    labelled = np.array([target.supersenses[0] for target in targets])[evidence.owners]
    listed = np.bincount(evidence.owners, chooser.supersenses[evidence.classes] == labelled)
    novel = (listed == 0) & outside.any(axis=1)
    return LogisticRegression(fit_intercept=False, C=10).fit(cues, novel).coef_[0] + _CAUTION


def _sharpness(chooser: SenseChooser, seen: Seen) -> float:
    targets, heads, _ = seen.only(lambda target, _: target.supersenses)
    scores = np.log(heads.classes)
    right = np.array([chooser.supersenses == target.supersenses[0] for target in targets])
    return _best(lambda x: -np.log((softmax(x * scores) * right).sum(axis=1)).sum(), np.ones(1))[0]


def _reading_shifts(seen: Seen) -> np.ndarray:
    """The labelled sentences were chosen for metonymy, which running text has less of."""
    targets, heads, _ = seen.only(lambda target, _: target.reading)
    scores = np.log(heads.labels)
    shares = np.array([schema.reading_shares(target.reading) for target in targets])
    endings = [label.split(".")[-1] for label in schema.LABELS]
    names, readings = np.unique(endings, return_inverse=True)
    shifts = _best(lambda x: -(shares * np.log(softmax(scores + x[readings]))).sum(), np.zeros(4))
    return (shifts + [_LEANS.get(name, 0) for name in names])[readings]


def calibrated(encoder: SenseEncoder) -> dict[str, np.ndarray]:
    """The encoder's arrays with those settings in them."""
    chooser, running = SenseChooser(encoder), seen_by(encoder, own.held_out("running"))
    readings = seen_by(encoder, own.held_out("running") + own.held_out("places")[::2])
    # Our own labels alone would overrate the counts that the same labeller made.
    senses = seen_by(encoder, own.held_out("senses")[::3] + passes.unread_masc())
    arrays = {name: array.copy() for name, array in encoder.arrays.items()}
    classes = slice(4, 4 + len(encoder.classes))
    sharpness = _sharpness(chooser, running)
    arrays["weights"][classes] *= sharpness
    arrays["bias"][classes] *= sharpness
    arrays["bias"][classes.stop :][: len(encoder.labels)] += _reading_shifts(readings)
    return arrays | {
        "mixture": _mixture(chooser, senses.sharpened(sharpness), arrays["mixture"].astype(float)),
        "novelty": _novelty(chooser, running.sharpened(sharpness)),
    }
