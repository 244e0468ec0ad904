"""What a model learns from tagged sentences. None of it is an input to the scorers."""

import shutil
from collections.abc import Sequence

from polyseme.alternations.building.card import with_shares
from polyseme.alternations.measuring.gaps import attested_gaps
from polyseme.alternations.measuring.shares import tagged_nouns
from polyseme.alternations.model import KIND, Model, as_model, write_texts
from polyseme.alternations.tagged import can_tag
from polyseme.corpus.index import Index, as_index
from polyseme.errors import InputError, StrPath
from polyseme.executor import Executor
from polyseme.storage import check_output, saving

# A tenth of the corpus's sentences are read, but no more than take a core a quarter of an hour.
_PART, _MOST_SENTENCES = 0.1, 80_000
_FOR_GAPS = 0.22


def measure(
    model: Model, index: Index, seed: int, executor: Executor
) -> dict[str, Sequence[object]]:
    """The text parts that hold the nouns' shares and the gaps' mentions."""
    sentences = min(int(_PART * index.sentences), _MOST_SENTENCES)
    for_gaps = int(_FOR_GAPS * sentences)
    return {
        "attested": attested_gaps(model, index, for_gaps, seed, executor),
        "tagged": tagged_nouns(model, index, sentences - for_gaps, seed, executor),
    }


def measure_model(
    model: Model | StrPath,
    index: Index | StrPath,
    output: StrPath,
    *,
    seed: int = 0,
    executor: Executor | None = None,
    overwrite: bool = False,
) -> Model:
    """Save a model of any release with its shares and gaps measured afresh. Its scores stay.

    `index` is the one that it was built from.
    """
    check_output(output, KIND, overwrite=overwrite)
    model, index = as_model(model), as_index(index)
    if index.tokens != model.manifest["inputs"]["tokens"]:
        raise InputError(index.path, f"this is not the corpus that {model.path} was built from")
    if not can_tag(model.senses, index):
        raise InputError(model.path, "the sense encoder lacks its meta senses or its language")
    texts = measure(model, index, seed, executor or Executor())
    manifest = {**model.manifest, "settings": model.manifest["settings"] | {"shares": True}}
    with saving(output, KIND, manifest, overwrite=overwrite) as folder:
        for name in model.manifest["files"]:
            shutil.copyfile(model.path / name, folder / name)
        write_texts(folder, texts)
        card = (folder / "CARD.md").read_text("utf-8")
        (folder / "CARD.md").write_text(with_shares(card), "utf-8", newline="\n")
    return Model.open(output)
