"""A shard's trees under one set of names, whichever scheme they were parsed in."""

from collections.abc import Sequence

import numpy as np

from polyseme.corpus.shard import Shard
from polyseme.corpus.tags import POS
from polyseme.space.relations import canonical

# spaCy's German pipelines have these too. In Spanish treebanks `cd` is the direct object.
_TELLING_TIGER_LABELS = frozenset(("nk", "cj", "oa"))
_TIGER = {
    **{"cd": "cc", "cj": "conj", "ag": "nmod:poss", "rc": "acl:relcl", "app": "appos"},
    **{"pd": "attr", "pnc": "compound", "svp": "compound:prt", "oc": "ccomp", "mo": "advmod"},
    **{"mnr": "nmod", "nk": "nmod", "op": "obl", "pg": "nmod", "sbp": "agent", "cp": "mark"},
}
# TIGER calls every part of a noun phrase `nk`, so its part of speech has to tell which it is.
_KERNEL = {"DET": "det", "ADJ": "amod", "NUM": "nummod"}
_ADDED = (*_KERNEL.values(), "pobj")


def labels_of(shard: Shard) -> list[str]:
    """The names of the relations that `parse_of` gives."""
    if not _is_tiger(shard.relations):
        return [canonical(label) for label in shard.relations]
    return [*(_TIGER.get(label.lower()) or canonical(label) for label in shard.relations), *_ADDED]


def parse_of(shard: Shard) -> tuple[np.ndarray, np.ndarray]:
    """Each token's head and relation, with TIGER's trees put in the shape of spaCy's English."""
    if not _is_tiger(shard.relations):
        return shard.head, shard.relation

    def has(label: str) -> np.ndarray:
        return np.array([own.lower() == label for own in shard.relations])[shard.relation]

    head, relation = shard.head.copy(), shard.relation.copy()
    parent, pos, kernel = np.arange(len(head)) + head, shard.word_pos[shard.word], has("nk")
    kinds = [pos == POS.index(name) for name in _KERNEL]
    kinds.append(~np.any(kinds, axis=0) & (pos[parent] == POS.index("ADP")))
    for number, kind in enumerate(kinds, len(shard.relations)):
        relation[kernel & kind] = number
    # A conjunct hangs under its conjunction there, and not under the first conjunct.
    lifted = has("cj") & has("cd")[parent] & (head[parent] != 0)
    head[lifted] += shard.head[parent[lifted]]
    head.flags.writeable = relation.flags.writeable = False  # as the compiled walks know them
    return head, relation


def _is_tiger(labels: Sequence[str]) -> bool:
    return not _TELLING_TIGER_LABELS.isdisjoint(map(str.lower, labels))
