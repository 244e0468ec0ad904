"""The bundled network, run by ONNX Runtime: a sentence in, a vector for each word piece out."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.words import Offsets, piece_ranges

WINDOW = 100  # pieces; few of the sentences that it learned from were longer
_MARGIN = 14  # pieces that a window of a longer sentence reads only as context
_OPENING, _CLOSING = 0, 2
# The tokenizer refuses half an emoji, and glues words across some control characters.
_UNREADABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_CAPITALS = re.compile("[A-ZÀ-Þ]+")
_LONG_IN_CAPITALS = re.compile("[A-ZÀ-Þ]{5,}")  # shorter ones are mostly acronyms
_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    """`vectors` has a row for each piece, and `pieces` the characters of each."""

    pieces: list[Offsets]
    vectors: Floats

    def means(self, spans: Sequence[Offsets]) -> Floats:
        """Shape (spans, width): the mean of each span's pieces."""
        ranges = piece_ranges(self.pieces, spans)
        means = self.vectors[ranges[:, 0]]
        for row, (first, last) in enumerate(ranges.tolist()):
            if last - first > 1:
                means[row] = self.vectors[first:last].sum(axis=0) / (last - first)
        return means


class SentenceEncoder:
    """Each sentence runs alone on one thread, so its 8-bit scales depend on nothing else."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is fused already, and lengths vary too much for memory plans to pay.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        gpus = [name for name in onnxruntime.get_available_providers() if name in _GPU_PROVIDERS]
        self._session = onnxruntime.InferenceSession(
            folder / "layers.onnx", options, [*gpus, "CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # a "<s>" in the text is ordinary text
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r").view(np.ndarray)
        self._scales = np.load(folder / "piece_scales.npy")

    def encode(self, text: str, needed: Sequence[Offsets] | None = None) -> Encoded:
        """A long sentence is read in overlapping windows: those with `needed` spans, or all."""
        encoding = self._tokenizer.encode(self._readable(text))
        ids, offsets = encoding.ids or [_CLOSING], encoding.offsets or [(0, len(text))]
        if len(ids) <= WINDOW:
            return Encoded(offsets, self._run(ids))
        step = WINDOW - 2 * _MARGIN
        ranges = [(0, len(ids))] if needed is None else piece_ranges(offsets, needed).tolist()
        vectors = np.zeros((len(ids), self._pieces.shape[1]), np.float32)
        for window in {n for first, last in ranges for n in range(first // step, -(-last // step))}:
            first = window * step
            left = max(0, min(first - _MARGIN, len(ids) - WINDOW))
            read = self._run(ids[left : left + WINDOW])
            vectors[first : first + step] = read[first - left :][:step]
        return Encoded(offsets, vectors)

    def _readable(self, text: str) -> str:
        """Of the same length. The tokenizer would cut words in capitals into single letters."""
        shouted = _CAPITALS if text.isupper() and " " in text else _LONG_IN_CAPITALS
        return shouted.sub(lambda word: self._usual_case(word[0]), _UNREADABLE.sub(" ", text))

    def _usual_case(self, word: str) -> str:
        spellings = word.lower(), word.capitalize(), word
        return min(spellings, key=lambda own: len(self._tokenizer.encode(own)))

    def _run(self, ids: list[int]) -> Floats:
        marked = [_OPENING, *ids, _CLOSING]
        embedded = self._pieces[marked] * self._scales[marked, None]
        return self._session.run(None, {"pieces": embedded[None]})[0][0, 1:-1]
