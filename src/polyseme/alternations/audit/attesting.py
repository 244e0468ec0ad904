"""Whether a noun's mentions bear a gap out.

The encoder reads them with the wordnet withheld, as that would speak against the very sense that
it lacks. Stored rows were tagged with it, so they do not serve.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.alternations.audit.candidates import FEWEST_CITATIONS, READINGS, Attested
from polyseme.alternations.model import Model
from polyseme.alternations.scorers.learned import probability
from polyseme.corpus.index import Index
from polyseme.corpus.languages import ENGLISH
from polyseme.encoders.senses import bundled_encoder
from polyseme.encoders.words import NOUN
from polyseme.executor import Executor
from polyseme.readings.usage.examples import clearest_first
from polyseme.space.concordance import COLUMNS, lines_of, with_context
from polyseme.space.occurrences import mentions_of
from polyseme.tables import Row

_CLEAR = 0.5
# A gap is looked for in so many mentions, some of them from each context that speaks for it.
_SEARCHED, _FROM_A_CONTEXT = 24, 3
_IRREGULAR, _MISFILED = 0.5, 0.5
_WIDESPREAD = 60  # documents
_DOUBT = 0.05
_BEFORE, _AFTER = re.compile(r"(\w+) $"), re.compile(r" (\w+)")


class Read(NamedTuple):
    """A mention's probability of being a common noun, and then of each meta sense and reading."""

    line: Row
    noun: float
    senses: Counter[str]
    readings: dict[str, float]

    def as_regular(self, has: Collection[str], code: str) -> float:
        """By a dot type's reading, which hangs on the context more than on the noun."""
        labels = (label for own in has for label in READINGS.get((own, code), ()))
        return self.noun * sum(map(self.readings.__getitem__, labels))

    def chance(self, has: Collection[str], code: str) -> float:
        """That it attests the gap. Any mention as a noun attests one that `has` no entry."""
        return max(self.noun * self.senses[code], self.as_regular(has, code)) if has else self.noun


def read_line(line: Row, language: str) -> Read:
    network, spans = bundled_encoder(), [(line["start"], line["end"])]
    heads = network.heads(network.sentences.encode(line["text"], spans).means(spans))
    [roles], [classes], [labels], _ = (own.tolist() for own in heads)
    senses: Counter[str] = Counter()
    for (_, code), chance in zip(network.classes, classes, strict=True):
        senses[code] += chance
    noun = 0.0 if _is_bound(line, language) else roles[NOUN]
    return Read(line, noun, senses, dict(zip(network.labels, labels, strict=True)))


def _is_bound(line: Row, language: str) -> bool:
    """*Hip-hop* says nothing of *hip*, nor *shock absorber* of *absorber*."""
    left, word, right = line["left"][-40:], line["word"], line["right"]
    phrases = [f"{found[1]} {word}" for found in [_BEFORE.search(left)] if found]
    phrases += [f"{word} {found[1]}" for found in [_AFTER.match(right)] if found]
    listed = language == ENGLISH and any(map(bundled_encoder().is_compound, phrases))
    return listed or left.endswith("-") or right.startswith("-")


def attest_sense(reads: Sequence[Read], has: Collection[str], code: str) -> Attested:
    """A noun whose listed senses never occur has mostly just the one, filed under another type."""
    clear = sum(own.chance(has, code) > _CLEAR for own in reads)
    regular = sum(own.as_regular(has, code) > _CLEAR for own in reads)
    listed = sum(sum(map(own.senses.__getitem__, has)) > _CLEAR for own in reads)
    weight = 1.0 if regular >= FEWEST_CITATIONS else _IRREGULAR
    if max(regular, listed) < FEWEST_CITATIONS:
        weight *= _MISFILED
    return Attested(code, len(reads), clear, round(weight * clear / (clear + 1), 3))


def attest_entry(model: Model, row: int, reads: Sequence[Read], documents: int) -> Attested:
    """The type is the one on which the noun's contexts and its sentences agree best."""
    codes = model.senses.codes
    tagged = np.mean([[own.senses[code] for code in codes] for own in reads], axis=0)
    agreement = np.sqrt((tagged + _DOUBT) * (probability(model.logits[row]) + _DOUBT))
    # *Miniserie* is a lemmatiser's invention.
    spelled = any(own.line["word"].lower() == model.nouns[row] for own in reads)
    nouns = np.array([own.noun * spelled for own in reads])
    spread = min(documents / _WIDESPREAD, 1) ** 0.25
    weight = float(nouns.mean() ** 2 * min(agreement.max(), 1) ** 0.5 * spread)
    clear = int((nouns > _CLEAR).sum())
    return Attested(codes[agreement.argmax()], len(reads), clear, round(weight, 3))


def citing_lines(index: Index, gap: Row, limit: int) -> list[Row]:
    """The clearest distinct sentences of an index for a row of `find_gaps`."""
    noun, code, has = gap["word"], gap["missing"], gap["known"]
    mentions, contexts = mentions_of(index, noun), gap["evidence"] or []
    if not len(mentions.shard):
        return []
    telling = [row for own in contexts for row in with_context(index, noun, own)[:_FROM_A_CONTEXT]]
    others = np.random.default_rng(0).permutation(len(mentions.shard))[:_SEARCHED]
    lines = lines_of(index, mentions, np.sort(list(dict.fromkeys([*telling, *others]))[:_SEARCHED]))
    clear = [
        own.line | {"chance": own.chance(has, code) + own.senses[code]}
        for own in Executor().map(lambda line: read_line(line, index.language), lines)
        if own.chance(has, code) > _CLEAR
    ]
    distinct = {own["text"]: own for own in clearest_first(clear, "chance")}
    return [{key: own[key] for key in COLUMNS} for own in distinct.values()][:limit]
