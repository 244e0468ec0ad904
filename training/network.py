"""The network in PyTorch, and its loss."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from polyseme.encoders.words import ROLES
from training import base, schema, wordnet

MAX_PIECES = 128
_NEVER = -1e4
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Batch(NamedTuple):
    """Sentences of about one length. Words and mentions are rows of `pooling` over all pieces."""

    pieces: Tensor  # (sentences, length), padded with 1
    pooling: Tensor  # (words + mentions, sentences × length)
    roles: Tensor  # (words, roles), true for each that is right
    readings: Tensor  # (mentions, labels), zeros where unknown
    classes: Tensor  # (mentions, classes), true for each that is right
    class_weights: Tensor  # (mentions,)
    ambiguous: Tensor  # the mentions that have the following
    candidates: Tensor  # (ambiguous, most), -1 past the last
    features: Tensor  # (ambiguous, most, features)
    right: Tensor  # (ambiguous, most)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        tokenizer, kept = base.tokenizer()
        self.encoder = AutoModel.from_pretrained(
            base.ENCODER,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",  # in bfloat16 on a CPU, SDPA takes 1.6 times as long
        )
        table = self.encoder.get_input_embeddings().weight.detach()[kept]
        self.encoder.set_input_embeddings(nn.Embedding(1, table.shape[1]))
        self.pieces = nn.Embedding.from_pretrained(table, freeze=False, sparse=True)
        # The pretrained model learned to ignore capitals, which tell names from nouns.
        spelled = map(tokenizer.id_to_token, range(len(kept)))
        capitalised = torch.tensor([piece.lstrip("▁")[:1].isupper() for piece in spelled])
        self.capitalised = nn.Buffer(capitalised, persistent=False)
        self.capital = nn.Parameter(torch.zeros(table.shape[1]))

        vectors, bridge, bias = map(torch.tensor, base.gloss_vectors(wordnet.rivalled()))
        self.glosses = nn.Embedding.from_pretrained(vectors.float(), freeze=False, sparse=True)
        self.query = nn.Linear(table.shape[1], base.DIMENSIONS)
        self.query.load_state_dict({"weight": bridge, "bias": bias})
        self.key = nn.Parameter(torch.eye(base.DIMENSIONS))
        self.roles, self.classes, self.readings = (
            nn.Linear(table.shape[1], len(own)) for own in (ROLES, schema.classes(), schema.LABELS)
        )
        # Of the cosine, the class's log probability and the entries' features; a tenth of each.
        self.mixture = nn.Parameter(torch.tensor([12, 0.4, 0.35, 0.35, -0.2, -3, -1, -0.5]) / 10)
        self.synset_classes = nn.Buffer(torch.tensor(schema.synset_classes()), persistent=False)

    @property
    def width(self) -> int:
        """The units of each feed-forward block."""
        return self.encoder.encoder.layer[0].output.dense.in_features

    def set_width(self, width: int) -> None:
        """Makes the blocks anew, with no useful weights."""
        size, device = self.pieces.embedding_dim, self.key.device
        for layer in self.encoder.encoder.layer:
            layer.intermediate.dense = nn.Linear(size, width, device=device)
            layer.output.dense = nn.Linear(width, size, device=device)

    def restore(self, state: Mapping[str, Tensor]) -> None:
        self.set_width(len(state["encoder.encoder.layer.0.intermediate.dense.bias"]))
        self.load_state_dict(state)

    def embedded(self, pieces: Tensor) -> Tensor:
        return self.pieces(pieces) + self.capitalised[pieces, None] * self.capital

    def keys(self, synsets: Tensor) -> Tensor:
        return functional.normalize(self.glosses(synsets) @ self.key, dim=-1)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """The loss of each head, summed over the batch."""
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            states = self.encoder(
                inputs_embeds=self.embedded(batch.pieces), attention_mask=batch.pieces != 1
            ).last_hidden_state
        pooled = batch.pooling @ states.float().flatten(0, 1)
        words, mentions = pooled[: len(batch.roles)], pooled[len(batch.roles) :]
        classes = self.classes(mentions).log_softmax(dim=1)
        synsets = self._synsets(batch, mentions[batch.ambiguous], classes[batch.ambiguous])
        readings = self.readings(mentions)
        within = readings[:, 1:].unflatten(1, (-1, 3)).log_softmax(dim=2).flatten(1)
        return {
            "roles": _any_of(self.roles(words).log_softmax(dim=1), batch.roles).sum(),
            "classes": batch.class_weights @ _any_of(classes, batch.classes),
            "synsets": _any_of(synsets, batch.right).sum(),
            "readings": -(batch.readings * readings.log_softmax(dim=1)).sum(),
            # The noun alone mostly tells the dot type. This is the part that needs the context.
            "within types": -(batch.readings[:, 1:] * within).sum(),
        }

    def _synsets(self, batch: Batch, mentions: Tensor, classes: Tensor) -> Tensor:
        present = batch.candidates >= 0
        glossed = present & (batch.candidates < self.glosses.num_embeddings)
        keys = mentions.new_zeros(*present.shape, base.DIMENSIONS)
        keys[glossed] = self.keys(batch.candidates[glossed])
        cosines = keys @ functional.normalize(self.query(mentions), dim=1)[:, :, None]
        fits = classes.gather(1, self.synset_classes[batch.candidates])[:, :, None]
        scores = torch.cat([cosines, fits, batch.features], dim=2) @ (10 * self.mixture)
        return scores.masked_fill(~present, _NEVER).log_softmax(dim=1)


def _any_of(log_probabilities: Tensor, right: Tensor) -> Tensor:
    return -log_probabilities.masked_fill(~right, _NEVER).logsumexp(dim=1)
