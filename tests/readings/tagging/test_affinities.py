"""A mention's senses bear on its dot type."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from polyseme.encoders.affinities import Likely, informed_labels
from polyseme.encoders.senses import Heads, softmax
from polyseme.readings.tagging import tag


@given(st.integers(0, 2**32))
def test_a_synset_favours_its_dot_type_and_leaves_the_readings_odds(seed):
    labels = softmax(5 * np.random.default_rng(seed).normal(size=(1, 7))).repeat(3, axis=0)
    heads = Heads(np.ones((3, 4)), np.ones((3, 1)), labels, np.ones((3, 1)))
    arrays = {"class_affinities": np.zeros((2, 1, 3)), "synset_affinities": 4 * np.eye(3)}
    arrays["label_families"] = np.array([0, 1, 1, 1, 2, 2, 2])
    # The first mention has no candidate. Each of the others has a synset of another dot type.
    likely = Likely(heads.classes, np.array([1, 2]), np.array([1, 2]), np.ones(2), np.ones(2))
    informed = informed_labels(heads, likely, arrays)
    assert np.allclose(informed.sum(axis=1), 1)
    for own, favoured in ((slice(1, 4), 1), (slice(4, 7), 2)):
        totals = informed[:, own].sum(axis=1)
        assert totals.argmax() == favoured
        assert np.allclose(
            informed[:, own] / totals[:, None], labels[0, own] / labels[0, own].sum()
        )


def test_wordnet_tells_the_dot_type_of_a_name_that_the_network_mistakes():
    [row] = tag("Tegucigalpa is hot.")
    assert (row["dot_type"], row["reading"]) == ("locorg", "literal")
