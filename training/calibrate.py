"""A few last settings, fitted through the 8-bit network to labels that it did not learn from."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from polyseme.encoders.entries import Candidates
from polyseme.encoders.senses import Heads, SenseEncoder, softmax
from polyseme.lexicon.dot_types import METONYMIC
from training import own, passes, schema
from training.examples import Example, Target

# Our labeller finds unlisted types more readily than people do. Chosen on the tuning texts.
_CAUTION = (0, 0, 0, -1.5)
# People find more metonymy than our labeller does. Chosen on the even rows and the train files.
_LEAN = 0.6

Seen = tuple[Target, Heads, Candidates]


def _seen(encoder: SenseEncoder, examples: Sequence[Example]) -> Iterator[Seen]:
    for example in examples:
        spans = [(target.start, target.end) for target in example.targets]
        heads = encoder.heads(encoder.sentences.encode(example.text).means(spans))
        for target, own_heads in zip(example.targets, heads, strict=True):
            noun = example.text[target.start : target.end]
            keys = encoder.entries.keys(noun)
            yield target, own_heads, encoder.entries.candidates(noun, keys, target.start < 2)


def _best(loss: Callable[[np.ndarray], float], start: np.ndarray) -> np.ndarray:
    return minimize(lambda x: loss(x) + ((x - start) ** 2).sum(), start, method="L-BFGS-B").x


def _mixture(encoder: SenseEncoder, seen: Sequence[Seen]) -> np.ndarray:
    evidence, right = [], []
    for target, heads, candidates in seen:
        hits = np.isin(candidates.synsets, [schema.synset_rows()[name] for name in target.synsets])
        if hits.any() and not hits.all():
            evidence.append(encoder.evidence(heads, candidates))
            right.append(hits)
    starts = np.cumsum([0, *map(len, right[:-1])])
    table, wanted = np.vstack(evidence), np.concatenate(right)

    def loss(weights: np.ndarray) -> float:
        odds = np.exp(table @ weights)
        return -np.log(np.add.reduceat(odds * wanted, starts) / np.add.reduceat(odds, starts)).sum()

    return _best(loss, encoder.arrays["mixture"].astype(float))


def _novelty(encoder: SenseEncoder, seen: Sequence[Seen]) -> np.ndarray:
    supersenses = np.array([supersense for supersense, _ in encoder.classes])
    cues, novel = [], []
    for target, heads, candidates in seen:
        if target.supersenses and candidates.lemmas:
            outside, own_cues = encoder.novelty(heads, candidates)
            listed = supersenses[encoder.arrays["synset_classes"][candidates.synsets]]
            cues.append(own_cues)
            novel.append(target.supersenses[0] not in listed and outside.any())
    return LogisticRegression(fit_intercept=False, C=10).fit(cues, novel).coef_[0] + _CAUTION


def _sharpness(encoder: SenseEncoder, seen: Sequence[Seen]) -> float:
    supersenses = np.array([supersense for supersense, _ in encoder.classes])
    labelled = [(target, heads) for target, heads, _ in seen if target.supersenses]
    scores = np.log([heads.classes for _, heads in labelled])
    right = np.array([supersenses == target.supersenses[0] for target, _ in labelled])
    return _best(lambda x: -np.log((softmax(x * scores) * right).sum(axis=1)).sum(), np.ones(1))[0]


def _reading_shifts(seen: Sequence[Seen]) -> np.ndarray:
    """The labelled sentences were chosen for metonymy, which running text has less of."""
    labelled = [(target, heads) for target, heads, _ in seen if target.reading]
    scores = np.log([heads.labels for _, heads in labelled])
    shares = np.array([schema.reading_shares(target.reading) for target, _ in labelled])
    endings = [label.split(".")[-1] for label in schema.LABELS]
    names, readings = np.unique(endings, return_inverse=True)
    shifts = _best(lambda x: -(shares * np.log(softmax(scores + x[readings]))).sum(), np.zeros(4))
    return (shifts + _LEAN * (names == METONYMIC))[readings]


def calibrated(encoder: SenseEncoder) -> dict[str, np.ndarray]:
    """The encoder's arrays with those settings in them."""
    running = list(_seen(encoder, own.held_out("running")))
    places = list(_seen(encoder, own.held_out("places")[::2]))
    # Our own labels alone would overrate the counts that the same labeller made.
    senses = list(_seen(encoder, own.held_out("senses")[::3] + passes.unread_masc()))
    arrays = {name: array.copy() for name, array in encoder.arrays.items()}
    classes = slice(4, 4 + len(encoder.classes))
    sharpness = _sharpness(encoder, running)
    arrays["weights"][classes] *= sharpness
    arrays["bias"][classes] *= sharpness
    arrays["bias"][classes.stop :][: len(encoder.labels)] += _reading_shifts(running + places)
    running, senses = (
        [(t, h._replace(classes=softmax(sharpness * np.log(h.classes))), c) for t, h, c in seen]
        for seen in (running, senses)
    )
    return arrays | {"mixture": _mixture(encoder, senses), "novelty": _novelty(encoder, running)}
