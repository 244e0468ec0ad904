"""The tagger that a caller's options name."""

from os import PathLike

from polyseme.errors import PolysemeError, StrPath
from polyseme.readings.taggers.interface import Tagger
from polyseme.readings.taggers.loading import bundled_tagger, load_tagger


def choose_tagger(
    dot_type: str | None = None,
    tagger: Tagger | StrPath | None = None,
    *,
    fast: bool = False,
    encoder: str | None = None,
    inventory: StrPath | None = None,
) -> Tagger:
    """The user's own `tagger`, or the bundled one, for `dot_type` alone if that is given.

    `encoder` is the folder of a copy of the encoder that it was trained on.
    """
    if tagger is not None and dot_type:
        raise PolysemeError("Give --type or --tagger, not both: a tagger has its own dot type.")
    chosen = bundled_tagger(dot_type, fast) if tagger is None else as_tagger(tagger)
    if fast and not chosen.fast:
        raise PolysemeError("This is no fast tagger; `polyseme distill` makes one from it.")
    chosen = chosen.with_inventory(inventory) if inventory else chosen
    return chosen if encoder is None else chosen.with_encoder(str(encoder))


def as_tagger(tagger: Tagger | StrPath) -> Tagger:
    if isinstance(tagger, str | PathLike):
        return load_tagger(tagger)
    if not isinstance(tagger, Tagger):
        raise PolysemeError(f"A tagger or its folder is needed, not {type(tagger).__name__}.")
    return tagger
