"""Text to vectors, by a pretrained encoder. Only this and `checkpoints` use PyTorch."""

import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.checkpoints import (
    DEFAULT_ENCODER,
    PROBE,
    Checkpoint,
    load_checkpoint,
    required,
)
from polyseme.errors import PolysemeError, StrPath

MAX_TEXT_TOKENS = 128
_CHARACTERS_PER_TOKEN = 12
_MAX_NOUN_CHARACTERS = 200
_TOKENS_PER_BATCH = 1024
_PADDING_STEP = 4
_SLOT = re.compile(r"(\{mask\}|\{noun\})")
_TOKEN_SPACE = re.compile(r" (?=[,.;:!?)\]%]|n['’]t\b|['’](?:s|d|m|re|ve|ll)\b)|(?<=[(\[$]) ")

Span = tuple[str, int, int]


@dataclass(frozen=True)
class View:
    """How a mention is shown to the encoder, and which vectors are kept.

    `template` takes the mention's place, as "{mask}" or "{noun} (or even {mask})" do. There is
    one vector for each of its slots in each of `layers` (0 is the embeddings, -1 the last).
    `window` is how many tokens are kept on either side.
    """

    template: str = "{mask}"
    layers: tuple[int, ...] = (-1,)
    window: int = 48

    @property
    def slots(self) -> list[str]:
        return _SLOT.findall(self.template)


MASKED = View()


class _Input(NamedTuple):
    ids: list[int]
    slots: list[tuple[int, int]]  # token ranges, each averaged into one vector


class Encoder:
    """A Hugging Face encoder, by name or folder, on the GPU if there is one.

    `bfloat16` is by default used on the CPUs that compute in it.
    """

    def __init__(
        self,
        name: StrPath | Checkpoint = DEFAULT_ENCODER,
        *,
        device: str | None = None,
        bfloat16: bool | None = None,
    ) -> None:
        self._torch = torch = required("torch")
        wanted = name if isinstance(name, Checkpoint) else Checkpoint(str(name))
        self.name = wanted.name
        self.device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        if bfloat16 is None:
            bfloat16 = self.device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
        dtype = torch.bfloat16 if bfloat16 else torch.float32
        self._tokenizer, model, self.checkpoint = load_checkpoint(wanted, dtype)
        if model.config.model_type == "fnet":
            model.float()  # its Fourier transform has no bfloat16 form
        self._model = model.to(self.device).eval()
        self._threads = torch.get_num_threads()
        self._cores = self._threads if self.device == "cpu" else 1
        self.width: int = model.config.hidden_size
        self.depth: int = model.config.num_hidden_layers
        self._padding_step = _PADDING_STEP if self._ignores_padding() else 1

    def vectors(self, spans: Sequence[Span], view: View = MASKED) -> NDArray[np.float32]:
        """One row for each (text, start, end): the view's vectors end to end, layer by layer."""
        if "{mask}" in view.template and self._tokenizer.mask_token_id is None:
            raise PolysemeError(f"{self.name} has no mask token; choose a masked language model")
        parts = _SLOT.split(view.template)
        shown = [_shown(span, parts, view.window) for span in spans]
        encodings = self._tokenize([text for text, _ in shown])
        kinds = view.slots
        inputs = [
            self._input(encoding, places, kinds, view.window)
            for encoding, (_, places) in zip(encodings, shown, strict=True)
        ]
        return self._run(inputs, view.layers, len(kinds))

    def text_vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean of each short text's token vectors, at unit length: a sentence embedding."""
        cropped = [text[: MAX_TEXT_TOKENS * _CHARACTERS_PER_TOKEN] for text in texts]
        rows = [e.ids[:-1][:MAX_TEXT_TOKENS] + e.ids[-1:] for e in self._tokenize(cropped)]
        vectors = self._run([_Input(ids, [(0, len(ids))]) for ids in rows], (-1,), 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def token_vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean of the input embeddings of each text's tokens. No layer is run."""
        table = self._model.get_input_embeddings().weight.detach().float().cpu().numpy()
        backend = self._tokenizer.backend_tokenizer
        vectors = np.zeros((len(texts), table.shape[1]), np.float32)
        for row, encoding in enumerate(backend.encode_batch(list(texts), add_special_tokens=False)):
            if ids := encoding.ids:
                vectors[row] = table[ids].mean(axis=0)
        return vectors

    def _ignores_padding(self) -> bool:
        """FNet and convolutional models mix padding into every vector, so they get none."""
        words = self._tokenize([PROBE])[0].ids
        ids = self._torch.tensor([words + [filler] * _PADDING_STEP for filler in words[:2]])
        attended = self._torch.ones_like(ids)
        attended[:, len(words) :] = 0
        try:
            one, other = self._states(ids, attended)[-1][:, : len(words)]
            if one.shape != (len(words), self.width):
                raise ValueError("it gives no vector for each token")
        except (ValueError, TypeError, RuntimeError, AttributeError, IndexError) as error:
            raise PolysemeError(
                f"{self.name} cannot serve as an encoder ({error}); "
                "choose one such as BERT or RoBERTa."
            ) from error
        return bool(self._torch.allclose(one, other, atol=1e-5))

    def _states(self, ids: Any, attended: Any) -> Any:
        inputs = {"input_ids": ids.to(self.device), "attention_mask": attended.to(self.device)}
        with self._torch.inference_mode():
            return self._model(**inputs, output_hidden_states=True).hidden_states

    def _tokenize(self, texts: list[str]) -> list[Any]:
        return self._tokenizer.backend_tokenizer.encode_batch(texts)

    def _input(
        self, encoding: Any, places: list[tuple[int, int]], kinds: list[str], window: int
    ) -> _Input:
        """Put one mask in place of each masked slot's tokens, and crop to the window."""
        special = encoding.special_tokens_mask
        first = special.index(0) if 0 in special else 1
        last = len(special) - special[::-1].index(0) if 0 in special else 1
        all_ids = encoding.ids
        words, offsets = all_ids[first:last], encoding.offsets[first:last]
        ranges = [
            (sum(to <= start for _, to in offsets), sum(at < end for at, _ in offsets))
            for start, end in places
        ]
        ids, slots, done = all_ids[:first], [], max(0, ranges[0][0] - window)
        for kind, (start, end) in zip(kinds, ranges, strict=True):
            filler = [self._tokenizer.mask_token_id] if kind == "{mask}" else words[start:end]
            filler = filler[:window] or [self._tokenizer.unk_token_id]
            ids += words[done:start]
            slots.append((len(ids), len(ids) + len(filler)))
            ids += filler
            done = end
        return _Input(ids + words[done : done + window] + all_ids[last:], slots)

    def _run(self, inputs: list[_Input], layers: Sequence[int], slots: int) -> NDArray[np.float32]:
        if not all(-self.depth - 1 <= layer <= self.depth for layer in layers):
            raise PolysemeError(f"{self.name} has only {self.depth} layers")
        result = np.empty((len(inputs), len(layers) * slots * self.width), np.float32)

        def fill(batch: tuple[list[int], int]) -> None:
            rows, length = batch
            result[rows] = self._forward([inputs[row] for row in rows], length, layers)

        # A batch to a core. PyTorch's own threads wait for one another by spinning, which makes
        # them ten times slower as soon as another program wants the same cores.
        pool = ThreadPoolExecutor(self._cores, "encoder", self._torch.set_num_threads, (1,))
        try:
            list(pool.map(fill, _batches([len(item.ids) for item in inputs], self._padding_step)))
        finally:
            pool.shutdown(cancel_futures=True)
            self._torch.set_num_threads(self._threads)
        return result

    def _forward(self, batch: list[_Input], length: int, layers: Sequence[int]) -> Any:
        torch = self._torch
        ids = np.full((len(batch), length), self._tokenizer.pad_token_id or 0)
        attended = np.zeros((len(batch), length), np.int64)
        pooling = np.zeros((len(batch), len(batch[0].slots), length), np.float32)
        for i, item in enumerate(batch):
            ids[i, : len(item.ids)], attended[i, : len(item.ids)] = item.ids, 1
            for j, (start, end) in enumerate(item.slots):
                pooling[i, j, start:end] = 1 / (end - start)
        states = self._states(torch.from_numpy(ids), torch.from_numpy(attended))
        weights = torch.from_numpy(pooling).to(self.device)
        pooled = [weights @ states[layer].float() for layer in layers]
        return torch.cat(pooled, dim=1).flatten(1).cpu().numpy()


def load_encoder(name: StrPath | Checkpoint = DEFAULT_ENCODER) -> Encoder:
    """An `Encoder` with the default settings, loaded once for all of the process's threads."""
    with _loading:
        wanted = name if isinstance(name, Checkpoint) else Checkpoint(str(name))
        if wanted not in _loaded:
            encoder = Encoder(wanted)
            for old in list(_loaded)[:-2]:
                del _loaded[old]
            _loaded.update({wanted: encoder, encoder.checkpoint: encoder})
        return _loaded[wanted]


_loading = threading.Lock()
_loaded: dict[Checkpoint, Encoder] = {}  # each as it was asked for, and as it turned out


def _shown(span: Span, parts: list[str], window: int) -> tuple[str, list[tuple[int, int]]]:
    """The text around a mention with the noun in every slot, and the slots' offsets."""
    text, start, end = span
    reach = window * _CHARACTERS_PER_TOKEN
    noun = " ".join(text[start:end][:_MAX_NOUN_CHARACTERS].split())
    shown, places = _as_prose(text[max(0, start - reach) : start]).lstrip(), []
    for number, part in enumerate(parts):
        if number % 2:
            places.append((len(shown), len(shown) + len(noun)))
        shown += noun if number % 2 else part
    return shown + _as_prose(text[end : end + reach]).rstrip(), places


def _as_prose(text: str) -> str:
    """Close up the spaces of tokenised text, which encoders never met in their training."""
    return _TOKEN_SPACE.sub("", re.sub(r"\s+", " ", text))


def _batches(lengths: list[int], step: int) -> Iterator[tuple[list[int], int]]:
    """Rows of one padded length. That length depends on the row alone, and so does its vector."""
    padded = [length + -length % step for length in lengths]
    order = sorted(range(len(padded)), key=padded.__getitem__)
    for length, group in groupby(order, key=padded.__getitem__):
        rows, size = list(group), max(1, _TOKENS_PER_BATCH // length)
        for first in range(0, len(rows), size):
            yield rows[first : first + size], length
