"""What is kept of the clustered mentions, so that senses can be studied without the index."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from polyseme.readings.induction.representation import Embedded, cropped
from polyseme.readings.induction.vectors import Vectors, dense, membership, unit
from polyseme.readings.mentions import Mention
from polyseme.readings.mentions.indexed import Sample, turns
from polyseme.tables import Row

MAP_POINTS = 1000
KEPT_CONTEXTS = 3000
CANDIDATES = 60  # for each cluster's typical sentences
_CLOSE = 300
_KEPT_CHARACTERS = 200  # on either side of a mention


@dataclass(frozen=True)
class Evidence:
    """Counts and mentions by cluster as first found. Merging clusters leaves them as they are."""

    totals: dict[str, int]  # each member's mentions in the index
    members: dict[str, list[int]]  # its mentions in each cluster
    contexts: dict[str, list[int]]  # the mentions in each cluster that have this context
    typical: list[Row]
    points: list[Row]

    @classmethod
    def gather(cls, embedded: Embedded, similarities: np.ndarray, seed: int) -> "Evidence":
        """`similarities` has a row for each mention and a column for each cluster."""
        sample, k = embedded.sample, similarities.shape[1]
        labels = similarities.argmax(axis=1)
        clusters = membership(labels, k)
        by_member = dense(membership(sample.member, len(sample.members)) @ clusters.T).astype(int)
        by_context = dense(clusters @ embedded.described.counts.sign()).T.astype(int)
        commonest = np.argsort(-by_context.sum(axis=1), kind="stable")[:KEPT_CONTEXTS]
        contexts = {embedded.described.contexts[i].lemma: by_context[i].tolist() for i in commonest}
        drawn = np.sort(np.random.default_rng(seed).permutation(len(sample))[:MAP_POINTS])
        places = _plane(embedded.vectors[drawn]).round(3).tolist()
        return cls(
            dict(zip(sample.members, sample.totals.tolist(), strict=True)),
            dict(zip(sample.members, by_member.tolist(), strict=True)),
            contexts,
            _mentions(sample, _candidates(similarities, sample.member), similarities),
            [
                {**row, "x": x, "y": y}
                for row, (x, y) in zip(_mentions(sample, drawn, similarities), places, strict=True)
            ],
        )


def _candidates(similarities: np.ndarray, members: np.ndarray) -> np.ndarray:
    """From the mentions close to each centre, the closest of each member in turn."""
    order, chosen = np.argsort(-similarities.max(axis=1), kind="stable"), []
    labels = similarities.argmax(axis=1)[order]
    for cluster in range(similarities.shape[1]):
        close = order[labels == cluster][:_CLOSE]
        chosen.append(close[np.argsort(turns(members[close]), kind="stable")[:CANDIDATES]])
    return np.sort(np.concatenate(chosen))


def _mentions(sample: Sample, rows: np.ndarray, similarities: np.ndarray) -> list[Row]:
    return [
        {
            "cluster": int(similarities[row].argmax()),
            "similarity": round(float(similarities[row].max()), 4),
            "member": sample.members[sample.member[row]],
            **cropped(Mention(*passage[:3]), _KEPT_CHARACTERS)._asdict(),
            "source": passage.source,
        }
        for row, passage in zip(rows, sample.take(rows).passages(), strict=True)
    ]


def _plane(vectors: Vectors) -> np.ndarray:
    """Each row's place on the two principal components."""
    vectors = unit(vectors)
    products = dense(vectors @ vectors.T)
    products = products - products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, axes = eigh(products, subset_by_index=[len(products) - 2, len(products) - 1])
    return (axes * np.sqrt(np.maximum(values, 0)))[:, ::-1].astype(float)
