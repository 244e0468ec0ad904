"""How good a model is on held-out nouns, and the card that says how it was made."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polyseme.alternations.scorers.learned import probability
from polyseme.space.weighting import Floats
from polyseme.tables import Row

_ENOUGH_TOKENS, _ENOUGH_NOUNS, _ENOUGH_ACCURACY = 1_000_000, 1000, 0.6
_SHARES = "from a sample tagged by the sense encoder"
_FROM_TAGS = (
    "No wordnet was used: a noun is listed with the meta senses that the sense encoder gave its "
    "mentions. The first guess is judged by those, and a ranking's score adds the noun's own tags."
)


def summarize(
    tokens: int,
    nouns: Sequence[str],
    common: NDArray[np.bool_],
    known: NDArray[np.bool_],
    logits: Floats,
) -> Row:
    """`accuracy` is how often a listed noun's likeliest sense is one that the inventory gives it.

    `baseline` always guesses the most frequent type, and `gain_low` is the lower end of the 95%
    interval of the difference. `calibration_error` is over probabilities of .1 and more.
    """
    listed = known.any(axis=1)
    labels, predicted = known[listed], probability(logits[listed])
    right = labels[np.arange(len(labels)), predicted.argmax(axis=1)].astype(float)
    baseline = labels[:, labels.sum(axis=0).argmax()]
    gain = right - baseline
    gain_low = gain.mean() - 1.96 * gain.std() / len(gain) ** 0.5
    bins = (predicted * 10).astype(int).ravel()
    errors = np.bincount(bins, (predicted - labels).ravel())[1:]
    figures = {
        "accuracy": right.mean(),
        "baseline": baseline.mean(),
        "gain_low": gain_low,
        "calibration_error": np.abs(errors).sum() / max((bins > 0).sum(), 1),
    }
    caution = None
    if gain_low <= 0:
        caution = (
            "Too little data to trust: the model is no better than guessing the commonest type."
        )
    elif tokens < _ENOUGH_TOKENS or len(labels) < _ENOUGH_NOUNS or right.mean() < _ENOUGH_ACCURACY:
        caution = (
            f"Too little data to trust beyond a noun's main sense: {tokens:,} tokens and "
            f"{len(labels):,} listed nouns, of which {right.mean():.0%} get a right first guess."
        )
    return {
        "nouns": len(nouns),
        "common_nouns": sum(" " not in noun for noun in compress(nouns, common)),
        "listed": len(labels),
        **{name: round(float(value), 4) for name, value in figures.items()},
        "caution": caution,
    }


def with_shares(card: str) -> str:
    """The card of a model, of any release, whose shares have since been measured."""
    return re.sub(r"(- Shares: .*\n)?(?=- Pretrained)", f"- Shares: {_SHARES}\n", card, count=1)


def model_card(manifest: Mapping[str, Any], credit: str) -> str:
    inputs, settings, summary = (manifest[part] for part in ("inputs", "settings", "summary"))
    facts = {
        "Corpus": f"{inputs['tokens']:,} tokens, {'' if settings['parsed'] else 'not '}parsed",
        "Sources": ", ".join(inputs["sources"]),
        "Inventory": f"{inputs['inventory']}, {len(manifest['senses'])} meta senses",
        "Nouns": f"{summary['nouns']:,} ({summary['common_nouns']:,} one-word common nouns)",
        "Learned from": "listed one-sense nouns" if settings["monosemous"] else "listed nouns",
        "Shares": _SHARES if settings["shares"] else "none",
        "Pretrained models": ", ".join(settings["pretrained"]) or "none",
        "First guess right on held-out nouns": f"{summary['accuracy']:.1%} "
        f"(the most frequent type: {summary['baseline']:.1%})",
    }
    parts = (
        "# A polyseme model",
        "It holds statistics and the inventory's glosses, and no sentence of the corpus. Each "
        "noun's probabilities come from a fold that saw neither its entry nor a variant's.",
        "\n".join(f"- {name}: {value}" for name, value in facts.items()),
        settings["from_tags"] and _FROM_TAGS,
        summary["caution"],
        credit.strip(),
    )
    return "\n\n".join(filter(None, parts)) + "\n"
