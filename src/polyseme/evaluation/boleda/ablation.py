"""The learned scorer measured: ranking, recovering a hidden type, and what each feature adds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from polyseme.alternations.building import features
from polyseme.alternations.building.regression import held_out_logits
from polyseme.alternations.building.vocabulary import variant_groups
from polyseme.alternations.scorers.framework import Scorer
from polyseme.alternations.scorers.learned import LearnedScorer
from polyseme.corpus.index import Index
from polyseme.evaluation.boleda.protocol import Half, Protocol, with_interval
from polyseme.executor import Executor
from polyseme.lexicon.inventory import Inventory
from polyseme.space.counting import count_spaces
from polyseme.tables import Row, Table, table_of

_HALVES: tuple[Half, ...] = ("all", "held-out")
_HIDDEN_RANKS = {"hidden_first": 1, "hidden_top_3": 3}


def scorer_table(protocol: Protocol, scorers: Mapping[str, Scorer]) -> Table:
    """A learned scorer takes the paper's task with `only`, and the whole vocabulary without."""
    rows = []
    for half in _HALVES:
        part = replace(protocol, half=half)
        for name, scorer in scorers.items() if part.items else ():
            strict, hidden = scorer, dict.fromkeys(_HIDDEN_RANKS)
            if isinstance(scorer, LearnedScorer):
                strict, hidden = replace(scorer, only=True), hidden_type(part, scorer)
            rows.append(
                {"scorer": name, "lemmas": half, "alternations": len(part.items)}
                | with_interval("map", part.precision(strict))
                | with_interval("vocabulary_map", part.vocabulary_precision(scorer))
                | hidden
            )
    return table_of(rows)


def hidden_type(protocol: Protocol, scorer: LearnedScorer) -> Row:
    """Given one type of a two-sense noun, where its other comes among the remaining ones."""
    vocabulary, own = protocol.vocabulary, {noun: row for row, noun in enumerate(scorer.nouns)}
    rows = [row for row in protocol.disemous.tolist() if vocabulary.nouns[row] in own]
    known = vocabulary.known[rows]
    logits = scorer.logits[[own[vocabulary.nouns[row]] for row in rows]]
    rivals = np.where(known, -np.inf, logits)
    ahead = (rivals[:, None, :] >= logits[known].reshape(-1, 2, 1)).sum(axis=2)
    return {name: float((ahead < rank).mean()) for name, rank in _HIDDEN_RANKS.items()}


def ablations(
    index: Index, protocol: Protocol, inventory: Inventory, executor: Executor | None = None
) -> Iterator[tuple[str, LearnedScorer]]:
    """The scorer refitted without pretraining: in the paper's setting, by parts, and on noise."""
    vocabulary = protocol.vocabulary
    nouns, known = vocabulary.nouns, vocabulary.known
    counted = count_spaces(index, features.contexts_for(index), nouns, executor=executor)
    corpus = features.corpus_features(counted, protocol.seed)
    del counted
    core = corpus | features.spelling_features(nouns)
    listed = np.flatnonzero(known.any(axis=1))
    shuffled = known.copy()
    shuffled[listed] = known[np.random.default_rng(protocol.seed).permutation(listed)]
    groups = variant_groups(nouns, inventory)
    for name, blocks, labels, monosemous in (
        ("one-sense nouns only; corpus and spelling", core, known, True),
        ("one-edge contexts", {"syntax": core["syntax"]}, known, False),
        ("all corpus features", corpus, known, False),
        ("corpus and spelling (the core build)", core, known, False),
        ("types shuffled among nouns", core, shuffled, False),
    ):
        vectors = features.joined(blocks)
        logits = held_out_logits(
            vectors, labels, vocabulary.frequency, groups, monosemous=monosemous
        )
        yield f"learned: {name}", LearnedScorer(nouns, vocabulary.senses, logits)
