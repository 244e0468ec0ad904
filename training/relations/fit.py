"""Remakes the bundled ties and their classifier: `python -m training.relations.fit [LABELS]`."""

import gzip
import json
import logging
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from polyseme.lexicon.meta_senses import HOMONYM, METAPHOR
from polyseme.lexicon.ties import FOLDER, KINDS, Pair, Tie, Weights, base_cues, pair_cues, table_key
from training.paths import LABELS
from training.relations.labels import read_labels

_STRENGTH, _FEWEST, _SMALLEST_WEIGHT = 0.1, 4, 0.02
_BY_SUPERSENSE = 5  # one pair in so many, so that an inventory of lexicographer files is served too

Labelled = Sequence[tuple[Pair, Tie]]


def table(labelled: Labelled) -> dict[str, np.ndarray]:
    """Where two nouns share both synsets, the closer tie stands."""
    ties: dict[int, list[tuple[int, int, int]]] = {}
    for pair, tie in labelled:
        key, swapped = table_key(pair.one.gloss, pair.other.gloss)
        kind, base, steps = tie.reversed() if swapped else tie
        ties.setdefault(key, []).append((KINDS.index(kind), -1 if base is None else base, steps))
    keys = sorted(ties)
    closest = [min(ties[key], key=lambda row: (KINDS[row[0]] == HOMONYM, row[2])) for key in keys]
    return {"keys": np.array(keys, np.uint64), "ties": np.array(closest, np.int8)}


def classifier(labelled: Labelled) -> Weights:
    labelled = [
        (pair if number % _BY_SUPERSENSE else _by_supersense(pair), tie)
        for number, (pair, tie) in enumerate(labelled)
    ]
    direct = [(pair, tie) for pair, tie in labelled if tie.kind != HOMONYM and tie.steps == 1]
    weights = {
        kind: _regression(
            [Counter(pair_cues(pair)) for pair, _ in own], [t.kind == kind for _, t in own]
        )
        for kind, own in ((HOMONYM, labelled), (METAPHOR, direct))
    }
    differences = [Counter(base_cues(pair)[0]) for pair, _ in direct]
    for difference, (pair, _) in zip(differences, direct, strict=True):
        difference.subtract(base_cues(pair)[1])
    return weights | {"base": _regression(differences, [tie.base == 0 for _, tie in direct])}


def _by_supersense(pair: Pair) -> Pair:
    one, other = (own._replace(types=[own.lexfile.lower()]) for own in (pair.one, pair.other))
    return pair._replace(one=one, other=other)


def _regression(rows: Sequence[Counter], answers: Sequence[bool]) -> dict[str, float]:
    """The cue `any` is then set so that as many pairs score above 0 as have the label."""
    seen, vectorizer = Counter(cue for row in rows for cue in row), DictVectorizer()
    matrix = vectorizer.fit_transform(
        {cue: count for cue, count in row.items() if seen[cue] >= _FEWEST} for row in rows
    )
    fitted = LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=300).fit(matrix, answers)
    weights = fitted.coef_[0] * (np.abs(fitted.coef_[0]) >= _SMALLEST_WEIGHT)
    if "any" in seen:
        cut = np.quantile(matrix @ weights, 1 - np.mean(answers))
        weights[vectorizer.vocabulary_["any"]] -= cut
    named = zip(vectorizer.feature_names_, weights.round(2).tolist(), strict=True)
    return {cue: weight for cue, weight in named if weight}


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    labelled = read_labels(Path(sys.argv[1]) if sys.argv[1:] else LABELS / "relations")
    FOLDER.mkdir(exist_ok=True)
    np.savez_compressed(FOLDER / "ties.npz", **table(labelled))
    text = json.dumps(classifier(labelled), separators=(",", ":"))
    (FOLDER / "weights.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
