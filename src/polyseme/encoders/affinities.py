"""What a mention's likely senses say of its dot type.

The network learned dot types from the nouns that were labelled. That any other is a fish, a poet or
a kind of letter is known from its place in WordNet.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.senses import Heads, Table, softmax

_SENSES_SAY = 0.4  # and the network the rest; chosen on the tuning texts


class Likely(NamedTuple):
    """The probability of each class for each mention, and `chances` of its candidate synsets.

    The candidates are those of each mention in turn, and `owners` are their mentions' numbers.
    `among` are their chances if the mention must have one of them.
    """

    classes: Table
    owners: NDArray[np.intp]
    synsets: NDArray[np.int32]
    chances: Table
    among: Table


def informed_labels(heads: Heads, likely: Likely, arrays: Mapping[str, NDArray]) -> Table:
    """The network's labels with other odds between families of dot types, and the same in each.

    The `arrays` have each label's family, and each family's log odds: by synset, and by class for
    common nouns and for names.
    """
    by_class = arrays["class_affinities"][heads.are_names.astype(int)]
    odds = np.einsum("mc,mct->mt", likely.classes, by_class)
    by_synset = arrays["synset_affinities"][likely.synsets]
    np.add.at(odds, likely.owners, likely.chances[:, None] * by_synset)
    families, own = arrays["label_families"], np.zeros_like(odds)
    np.add.at(own.T, families, heads.labels.T)
    shifts = _SENSES_SAY * (odds - np.log(own))
    return softmax(np.log(heads.labels) + shifts[:, families])
