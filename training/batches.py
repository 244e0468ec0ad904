"""Examples as the network's batches."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from polyseme.encoders.entries import FEATURES, Candidates, Entries, entry_key
from polyseme.encoders.words import CONTINUES, NEITHER, ROLES, find_words, piece_ranges
from training import base, schema
from training.examples import UNKNOWN, Example, Target
from training.network import MAX_PIECES, Batch

PIECES_AT_ONCE = 1280
GROUPS = 2  # of one length each, in a step
# A row for each role, and then those of `EITHER` and `UNKNOWN`.
_RIGHT_ROLES = np.vstack([np.eye(len(ROLES)), np.array(ROLES) != NEITHER, np.ones(len(ROLES))]) > 0
_CLASS_WEIGHT_OF_UNLABELLED = 0.5


def plan(examples: Sequence[Example], seed: int) -> list[list[list[Example]]]:
    """Steps in random order. Each has a few groups, whose sentences are of about one length."""
    order = random.Random(seed)
    shuffled = order.sample(examples, len(examples))
    encoded = base.tokenizer()[0].encode_batch_fast([example.text for example in shuffled])
    groups, size = [[]], 0
    for encoding, example in sorted(zip(encoded, shuffled, strict=True), key=lambda p: len(p[0])):
        if 0 < len(encoding) <= MAX_PIECES - 2:
            if size >= PIECES_AT_ONCE // GROUPS:
                groups, size = [*groups, []], 0
            groups[-1].append(example)
            size += len(encoding) + 2
    order.shuffle(groups)
    return [groups[first : first + GROUPS] for first in range(0, len(groups), GROUPS)]


class Batcher:
    """`counted` are the examples behind each column of the entries' counts."""

    def __init__(self, entries: Entries, counted: Sequence[Iterable[Example]]) -> None:
        self.entries = entries
        self.supersenses = np.array([supersense for supersense, _ in schema.classes()])
        self.own_counts: dict[str, tuple[int, Counter[tuple[str, int]]]] = {}
        for column, examples in enumerate(counted):
            documents = defaultdict(list)
            for example in examples:
                documents[example.document].append(example)
            self.own_counts |= {k: (column, schema.sense_counts(v)) for k, v in documents.items()}

    def __call__(self, examples: Sequence[Example]) -> Batch:
        encoded = base.tokenizer()[0].encode_batch([example.text for example in examples])
        length = max(map(len, encoded)) + 2
        pieces = np.ones((len(examples), length), np.int64)
        words, mentions, roles, targets = [], [], [], []
        for row, (example, encoding) in enumerate(zip(examples, encoded, strict=True)):
            pieces[row, : len(encoding) + 2] = [0, *encoding.ids, 2]
            found = find_words(example.text) if example.nouns is not None else []
            spans = [(target.start, target.end) for target in example.targets]
            words += list(piece_ranges(encoding.offsets, found) + row * length + 1)
            mentions += list(piece_ranges(encoding.offsets, spans) + row * length + 1)
            roles += [_role(example, start) for start, _ in found]
            targets += [(example, target) for target in example.targets]
        pooling = np.zeros((len(words) + len(mentions), pieces.size), np.float32)
        for row, (first, last) in enumerate(words + mentions):
            pooling[row, first:last] = 1 / (last - first)
        arrays = (pieces, pooling, _RIGHT_ROLES[roles], *self._labels(targets))
        return Batch(*map(torch.from_numpy, arrays))

    def _labels(self, targets: Sequence[tuple[Example, Target]]) -> tuple[np.ndarray, ...]:
        readings = np.zeros((len(targets), len(schema.LABELS)), np.float32)
        classes = np.ones((len(targets), len(self.supersenses)), bool)
        weights, choices = np.zeros(len(targets), np.float32), {}
        for row, (example, target) in enumerate(targets):
            if target.reading:
                readings[row] = schema.reading_shares(target.reading)
            own = self.candidates(example, target)
            gold = [schema.synset_rows()[name] for name in target.synsets]
            right, kinds = np.isin(own.synsets, gold), schema.synset_classes()[own.synsets]
            if gold:
                classes[row] = np.isin(np.arange(classes.shape[1]), schema.synset_classes()[gold])
            elif target.supersenses:
                right = np.isin(self.supersenses[kinds], target.supersenses)
                name = example.language != "de" and example.text[target.start].isupper()
                classes[row] = schema.usual_classes(target.supersenses, name)
            if not gold and (right.any() or (len(kinds) and not target.supersenses)):
                possible = kinds[right] if right.any() else kinds
                classes[row] = np.isin(np.arange(classes.shape[1]), possible)
            weights[row] = 1 if gold or target.supersenses else _CLASS_WEIGHT_OF_UNLABELLED
            if right.any() and not right.all():
                choices[row] = own, right
        most = max((len(right) for _, right in choices.values()), default=1)
        candidates = np.full((len(choices), most), -1)
        features = np.zeros((len(choices), most, len(FEATURES)), np.float32)
        rights = np.zeros((len(choices), most), bool)
        for row, (number, (own, right)) in enumerate(choices.items()):
            candidates[row, : len(right)], rights[row, : len(right)] = own.synsets, right
            if targets[number][0].document:
                features[row, : len(right)] = own.features
        # WordNet's order was made from SemCor's labels, so its weight is left to calibration.
        features[:, :, FEATURES.index("rank")] = 0
        return (
            readings,
            classes,
            weights,
            np.array(list(choices), int),
            candidates,
            features,
            rights,
        )

    def candidates(self, example: Example, target: Target) -> Candidates:
        """With the counts that the entries would have without this example's document."""
        noun = example.text[target.start : target.end]
        keys = self.entries.keys(noun) if target.lemma and example.language == "en" else []
        if target.synsets and entry_key(target.lemma) not in keys:
            keys = [entry_key(target.lemma)]
        own = self.entries.candidates(noun, keys, target.start < 2)
        if example.document in self.own_counts:
            column, counts = self.own_counts[example.document]
            for row, (lemma, synset) in enumerate(zip(own.lemmas, own.synsets, strict=True)):
                own.counts[row, column] -= counts[entry_key(lemma), synset]
        return own


def _role(example: Example, start: int) -> int:
    for first, last, role in example.nouns or ():
        if first <= start < last:
            opens = not any(map(str.isalnum, example.text[max(first, 0) : start]))
            return role if opens or role == UNKNOWN else CONTINUES
    return NEITHER
