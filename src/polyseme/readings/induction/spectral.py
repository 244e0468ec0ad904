"""Divide-and-merge spectral clustering (Cheng, Kannan, Vempala & Wang 2006).

The similarity of two mentions is the inner product of their rows. The matrix of all similarities
is never formed, so memory grows with the number of mentions and not with its square.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from polyseme.readings.induction.vectors import Vectors, squared_lengths, unit

# Scores a cut from the similarity that it severs and the volumes of its two sides.
CutScore = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_SWEEP_ROWS = 4096
_TINY = 1e-9


def conductance(severed: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Cheng et al.'s criterion. It favours equal halves when all mentions are somewhat alike."""
    return severed / np.minimum(left, right)


def normalised_cut(severed: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Shi and Malik's criterion, which a similarity common to all mentions does not sway."""
    return severed / left + severed / right


@dataclass(eq=False)
class _Node:
    rows: np.ndarray
    costs: np.ndarray  # costs[j]: the least k-means objective of these rows in j clusters
    parent: "_Node | None"
    children: "list[_Node]" = field(default_factory=list)


@dataclass(frozen=True)
class Spectral:
    """Cuts the mentions into a tree, then takes the tree's best k clusters."""

    k: int
    seed: int = 0
    cut: CutScore = conductance

    def fit_predict(self, vectors: Vectors) -> np.ndarray:
        """A cluster number for each row of `vectors`."""
        vectors = unit(vectors)
        points = _non_negative(vectors)
        degrees = np.maximum(points @ points.sum(axis=0), _TINY).astype(np.float64)
        random = np.random.default_rng(self.seed)
        root = self._leaf(vectors, np.arange(len(degrees)), None)
        # The whole tree is not needed. An uncut node is taken to divide at no cost, and is cut
        # only once the best clustering counts on that, which gives the whole tree's answer.
        while wanted := [node for node, n in Counter(_best(root, self.k)).items() if n > 1]:
            for node in wanted:
                sides = _divide(points[node.rows], degrees[node.rows], self.cut, random)
                node.children = [self._leaf(vectors, node.rows[side], node) for side in sides]
                _merge_upwards(node)
        labels = np.empty(len(degrees), np.int64)
        for label, node in enumerate(_best(root, self.k)):
            labels[node.rows] = label
        return labels

    def _leaf(self, vectors: Vectors, rows: np.ndarray, parent: _Node | None) -> _Node:
        own = vectors[rows]
        total = own.sum(axis=0, dtype=np.float64)
        spread = squared_lengths(own).sum(dtype=np.float64) - total @ total / len(rows)
        costs = np.where(np.arange(self.k + 1) <= len(rows), 0.0, np.inf)
        costs[:2] = np.inf, spread
        return _Node(rows, costs, parent)


def _non_negative(vectors: Vectors) -> Vectors:
    """Positive and negative parts in columns of their own, so that no similarity is below 0."""
    if not isinstance(vectors, np.ndarray):
        return sparse.hstack([vectors.maximum(0), (-vectors).maximum(0)], format="csr")
    both = np.hstack([vectors, -vectors])
    return np.maximum(both, 0, out=both)


def _divide(
    points: Vectors, degrees: np.ndarray, score: CutScore, random: np.random.Generator
) -> list[np.ndarray]:
    """The best of the cuts along the second eigenvector, as the row numbers of its two sides."""
    inside = points @ points.sum(axis=0)
    order = np.argsort(_second_eigenvector(points, degrees, inside, random), kind="stable")
    severed = np.cumsum(inside[order] - _similarity_gained(points, order))[:-1]
    left = np.cumsum(degrees[order])[:-1]
    right = np.cumsum(degrees[order][::-1])[-2::-1]
    return np.split(order, [np.argmin(score(severed, left, right)) + 1])


def _second_eigenvector(
    points: Vectors, degrees: np.ndarray, inside: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, eigsh

    root = np.sqrt(degrees)
    first = root / np.linalg.norm(root)
    # Similarity lost to earlier cuts becomes self-similarity, so each row keeps its sum.
    lost = 1 - inside / degrees
    transposed = points.T

    def multiply(vector: np.ndarray) -> np.ndarray:
        scaled = (vector / root).astype(points.dtype)
        walked = points @ (transposed @ scaled) / root + lost * vector
        # Adding the identity keeps the operator from vanishing when all rows are the same.
        return walked - first * (first @ vector) + vector

    operator = LinearOperator((len(root), len(root)), multiply, dtype=np.float64)
    _, found = eigsh(operator, k=1, which="LA", tol=1e-4, v0=random.standard_normal(len(root)))
    return found[:, 0] / root


def _similarity_gained(points: Vectors, order: np.ndarray) -> np.ndarray:
    """How much the total similarity within a growing set rises as each row of `order` joins."""
    before = np.zeros(points.shape[1])
    gained = []
    for start in range(0, len(order), _SWEEP_ROWS):
        block = sparse.csc_array(points[order[start : start + _SWEEP_ROWS]], dtype=np.float64)
        running = np.append(0, block.data.cumsum())
        above = running[:-1] + np.repeat(before - running[block.indptr[:-1]], np.diff(block.indptr))
        rises = block.data * (2 * above + block.data)
        gained.append(np.bincount(block.indices, rises, block.shape[0]))
        before += block.sum(axis=0)
    return np.concatenate(gained)


def _merge_upwards(node: _Node | None) -> None:
    """The merge phase's dynamic programme, for a node just cut and for its ancestors."""
    while node:
        node.costs[2:] = [_shares(node, k).min() for k in range(2, len(node.costs))]
        node = node.parent


def _shares(node: _Node, k: int) -> np.ndarray:
    """The objective of giving 1, 2, ... k - 1 of a node's k clusters to its first child."""
    first, second = node.children
    return first.costs[1:k] + second.costs[1:k][::-1]


def _best(node: _Node, k: int) -> list[_Node]:
    """The nodes of the best k-clustering; an uncut node stands once for each cluster it owes."""
    if k == 1 or not node.children:
        return [node] * k
    share = int(np.argmin(_shares(node, k))) + 1
    return _best(node.children[0], share) + _best(node.children[1], k - share)
