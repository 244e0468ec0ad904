"""Loading a Hugging Face model whole, and knowing it again later."""

import logging
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.errors import PolysemeError, require

DEFAULT_ENCODER = "FacebookAI/roberta-base"
PROBE = "The shepherd's lambs grazed beside Zürich's 12 schools."

log = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    """A model's name or folder, its commit on the hub, and a digest of its weights and tokens."""

    name: str
    revision: str | None = None
    fingerprint: str | None = None

    def fields(self) -> dict[str, str | None]:
        return {"encoder": self.name, "revision": self.revision, "fingerprint": self.fingerprint}

    @classmethod
    def stated(cls, fields: Mapping[str, Any]) -> "Checkpoint":
        """What a manifest records. Older ones give only the name."""
        known = _DEFAULT if fields["encoder"] == DEFAULT_ENCODER else cls(fields["encoder"])
        fingerprint = fields.get("fingerprint", known.fingerprint)
        return cls(known.name, fields.get("revision"), fingerprint)

    def at(self, place: str) -> "Checkpoint":
        """The same model, to be read from somewhere else."""
        return Checkpoint(place, self.revision if place == self.name else None, self.fingerprint)


_DEFAULT = Checkpoint(DEFAULT_ENCODER, None, "ffd567da1c06-d3e088fd")


def required(module: str) -> Any:
    try:
        return require(module, "neural")
    except PolysemeError as error:
        hint = "The default tagger, --fast and `train --encoder bundled` work without it."
        raise PolysemeError(f"{error}\n{hint}") from error


def load_checkpoint(wanted: Checkpoint, dtype: Any) -> tuple[Any, Any, Checkpoint]:
    """The tokenizer, the model, and what they turned out to be."""
    name = wanted.name
    transformers = required("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Once the model is on disk, the network is never asked: offline, that takes minutes.
        try:
            tokenizer, model = _whole(wanted, dtype, offline=True)
        except (OSError, ValueError):
            if Path(name).is_dir():
                raise
            tokenizer, model = _downloaded(wanted, dtype)
    except PolysemeError:
        raise
    except Exception as error:  # the hub, the tokenizer and the weights each have their own
        raise PolysemeError(
            f"Cannot load the encoder {name}. Check its name and your connection to "
            "huggingface.co: it is downloaded once. Offline, give the folder of a copy made "
            "elsewhere with --encoder. The default tagger and --fast need no download. "
            f"The cause: {next(iter(str(error).splitlines()), repr(error))}"
        ) from error
    found = Checkpoint(name, _revision(wanted), _fingerprint(tokenizer, model))
    if wanted.fingerprint not in (None, found.fingerprint):
        raise PolysemeError(
            f"This tagger was not trained on {name}: its weights or its tokenizer differ. "
            "Give the folder of the tagger's own encoder with --encoder, or train it again."
        )
    return tokenizer, model, found


def _downloaded(wanted: Checkpoint, dtype: Any) -> tuple[Any, Any]:
    """Left to itself, the hub's client waits many minutes for a file, and for ever for a list."""
    hub = required("huggingface_hub")
    log.info("Downloading %s, which is needed only once.", wanted.name)
    url = hub.hf_hub_url(wanted.name, "config.json", revision=wanted.revision)
    seconds, session = hub.constants.HF_HUB_ETAG_TIMEOUT, hub.get_session()
    hub.get_hf_file_metadata(url, timeout=seconds)

    def limit_wait(request: Any) -> None:
        waits = request.extensions["timeout"]
        request.extensions["timeout"] = {step: wait or seconds for step, wait in waits.items()}

    session.event_hooks["request"].append(limit_wait)
    try:
        return _whole(wanted, dtype, offline=False)
    finally:
        session.event_hooks["request"].remove(limit_wait)


def _whole(wanted: Checkpoint, dtype: Any, *, offline: bool) -> tuple[Any, Any]:
    """transformers makes up whatever is missing, be it weights or a vocabulary."""
    transformers, name = required("transformers"), wanted.name
    safely = {"trust_remote_code": False, "local_files_only": offline, "revision": wanted.revision}
    config = transformers.AutoConfig.from_pretrained(name, **safely)
    if config.is_encoder_decoder:
        raise PolysemeError(
            f"{name} is an encoder-decoder model ({config.model_type}); "
            "choose an encoder such as BERT or RoBERTa."
        )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safely)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise PolysemeError(
            f"{name} has a tokenizer in Python only, which cannot say where its tokens stand; "
            "choose a model that has a tokenizer.json."
        )
    if 2 * len(tokenizer) < config.vocab_size:
        raise OSError("its tokenizer's files are missing, or belong to another model")
    model, report = transformers.AutoModel.from_pretrained(
        name, dtype=dtype, use_safetensors=True, output_loading_info=True, **safely
    )
    if missing := sorted(key for key in report["missing_keys"] if not _is_unused(key)):
        raise PolysemeError(
            f"The encoder {name} lacks {len(missing)} of the weights that its config.json calls "
            f"for, such as {missing[0]}. Copy or download it again."
        )
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    # A "<mask>" in the user's text is then ordinary text.
    backend.encode_special_tokens = True
    return tokenizer, model


def _revision(wanted: Checkpoint) -> str | None:
    if Path(wanted.name).is_dir():
        return None
    hub = required("huggingface_hub")
    file = hub.try_to_load_from_cache(wanted.name, "config.json", revision=wanted.revision)
    return Path(file).parent.name if isinstance(file, str) else None


def _fingerprint(tokenizer: Any, model: Any) -> str:
    """A sum of the weights' leading bits is the same at either precision, under any names."""
    torch = required("torch")
    weights = sum(
        int(tensor.detach().to(torch.bfloat16).view(torch.int16).numpy().sum(dtype="int64"))
        for key, tensor in model.named_parameters()
        if not _is_unused(key)
    )
    tokens = sorted(tokenizer.get_vocab().items()), tokenizer.backend_tokenizer.encode(PROBE).ids
    return f"{weights % 2**48:012x}-{zlib.crc32(ascii(tokens).encode()):08x}"


def _is_unused(key: str) -> bool:
    """Masked language models are saved without the pooler, which no vector here comes from."""
    return key.startswith("pooler")
