import subprocess
import sys
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import cluster

from polyseme.evaluation.agreement import v_measure
from polyseme.readings.induction import spectral
from polyseme.readings.induction.clusterers import KMeans
from polyseme.readings.induction.spectral import Spectral, conductance, normalised_cut
from polyseme.readings.induction.vectors import centroids, unit

CLUSTERERS = [KMeans, Spectral, partial(Spectral, cut=normalised_cut)]


def planted_contexts(sizes, seed):
    """Shuffled sums of signed index vectors, each cluster drawing on words of its own."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    words = random.integers(12, size=(len(labels), 10)) + 12 * labels[:, None]
    signs = random.choice([-1, 0, 1], (12 * len(sizes), 2000), p=[0.002, 0.996, 0.002])
    return sparse.csr_array(signs[words].sum(axis=1).astype(np.float32)), labels


@pytest.mark.parametrize(("make", "k"), list(product(CLUSTERERS, [2, 3, 6])))
def test_planted_clusters_of_unequal_size_are_recovered_from_shuffled_rows(make, k):
    vectors, labels = planted_contexts([40 + 25 * i for i in range(k)], seed=k)
    assert v_measure(labels, make(k).fit_predict(vectors)).v_measure == pytest.approx(1)


@pytest.mark.parametrize("make", [KMeans, partial(Spectral, cut=normalised_cut)])
@given(k=st.integers(2, 7), seed=st.integers(0, 1000))
def test_dense_signed_clusters_are_recovered(make, k, seed):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(k), random.integers(15, 60, k)))
    vectors = random.normal(size=(k, 60))[labels] + random.normal(0, 0.3, (len(labels), 60))
    found = make(k, seed).fit_predict(vectors.astype(np.float32))
    assert v_measure(labels, found).v_measure == pytest.approx(1)


@pytest.mark.parametrize("make", CLUSTERERS)
@given(
    rows=st.lists(st.lists(st.integers(-1, 1), min_size=3, max_size=3), min_size=3, max_size=9),
    as_sparse=st.booleans(),
)
def test_repeated_and_empty_rows_are_clustered(make, rows, as_sparse):
    vectors = np.array(rows, np.float32)
    labels = make(3).fit_predict(sparse.csr_array(vectors) if as_sparse else vectors)
    assert len(labels) == len(rows)
    assert set(labels) <= {0, 1, 2}


@pytest.mark.parametrize("as_sparse", [False, True])
def test_k_means_reaches_the_objective_of_scikit_learn(as_sparse):
    vectors = np.random.default_rng(0).exponential(size=(600, 6)).astype(np.float32)
    labels = KMeans(5).fit_predict(sparse.csr_array(vectors) if as_sparse else vectors)
    objective = ((vectors - centroids(vectors, labels)[labels]) ** 2).sum()
    assert objective < 1.01 * cluster.KMeans(5, n_init=10, random_state=0).fit(vectors).inertia_


def test_the_cut_has_least_conductance_along_the_true_second_eigenvector(monkeypatch):
    monkeypatch.setattr(spectral, "_SWEEP_ROWS", 70)
    random = np.random.default_rng(1)
    points = random.random((300, 8)) ** 6
    similarity = points @ points.T
    degrees = similarity.sum(axis=1)
    _, eigenvectors = np.linalg.eigh(similarity / np.sqrt(np.outer(degrees, degrees)))
    order = np.argsort(eigenvectors[:, -2] / np.sqrt(degrees))
    expected = min(
        (np.split(order, [size]) for size in range(1, 300)),
        key=lambda sides: similarity[np.ix_(*sides)].sum() / min(degrees[s].sum() for s in sides),
    )
    found = spectral._divide(points, degrees, conductance, random)
    assert set(map(frozenset, found)) == set(map(frozenset, expected))


@pytest.mark.parametrize("k", [2, 4, 7])
def test_the_merge_finds_the_best_clustering_of_the_whole_tree(k):
    random = np.random.default_rng(k)
    vectors = unit(random.random((40, 5)) ** 3)
    degrees = vectors @ vectors.sum(axis=0)

    def objective(rows, labels):
        return ((vectors[rows] - centroids(vectors[rows], labels)[labels]) ** 2).sum()

    def costs(rows):
        best = {1: objective(rows, np.zeros(len(rows), int))}
        if len(rows) > 1:
            sides = spectral._divide(vectors[rows], degrees[rows], conductance, random)
            for (i, a), (j, b) in product(*(costs(rows[side]).items() for side in sides)):
                best[i + j] = min(best.get(i + j, np.inf), a + b)
        return best

    found = Spectral(k).fit_predict(vectors)
    assert objective(np.arange(40), found) == pytest.approx(costs(np.arange(40))[k])


def test_spectral_clusters_100_000_mentions_within_2_gb():
    script = """
import resource, sys
import numpy as np
from scipy import sparse
from polyseme.readings.induction.spectral import Spectral
random = np.random.default_rng(0)
labels = random.integers(3, size=100_000)
columns = (random.integers(200, size=(100_000, 40)) + 200 * labels[:, None]).ravel()
signs = random.choice([-1, 1], 4000).astype(np.float32)
rows = np.repeat(np.arange(100_000), 40)
found = Spectral(3).fit_predict(sparse.csr_array((signs[columns], (rows, columns))))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(len(set(zip(labels, found))), peak * (1 if sys.platform == "darwin" else 1024))
"""
    # A process inherits its parent's peak, so a small one stands between it and the test run.
    relay = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    pairs, peak = map(int, subprocess.check_output([sys.executable, "-c", relay, script]).split())
    assert pairs == 3
    assert peak < 2e9
