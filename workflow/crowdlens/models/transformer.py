"""A pretrained transformer that turns texts into vectors e(x)."""

from typing import Self

import numpy as np
import torch
from torch import nn

from crowdlens.config.encoder import Encoder
from crowdlens.core.votes import Array
from crowdlens.models import packed, pretrained
from crowdlens.models.attention import Slots, Spans, spans_of
from crowdlens.models.batching import by_length, runs
from crowdlens.models.device import precision
from crowdlens.models.layout import Arrays, Inputs, fixed_shapes, on_device
from crowdlens.models.tokens import Texts, Tokens

LONGER_WITHOUT_GRADIENTS = 4
"""On a GPU, a pass that keeps no activations holds this many times `batch_tokens`."""


class Transformer(nn.Module):
    """A pretrained encoder, cut off after the last layer that is used, with its texts."""

    fixed_states: torch.Tensor | None
    """The token states after `fixed_layers` for all texts, end to end, if they were cached."""

    def __init__(self, spec: Encoder, texts: Texts) -> None:
        super().__init__()
        self.spec = spec
        self.model, self.tokenizer = pretrained.load(spec)
        config = self.model.config
        self.layers: list[int] = spec.layers or [config.num_hidden_layers]
        self.width: int = config.hidden_size * len(self.layers)
        is_decoder = getattr(config, "is_decoder", False)
        self.packs: bool = config.model_type in packed.FAMILIES and not is_decoder
        self.fixed_layers: int | None = None
        """With a partly tuned encoder, the depth whose token states never change."""
        self.register_buffer("fixed_states", None, persistent=False)
        self._freeze_lower_layers()

        self.tokens = Tokens(self.tokenizer, texts, spec.max_tokens)
        self.lengths, self.truncated = self.tokens.lengths, self.tokens.truncated
        self.longest = int(self.lengths.max(initial=1))
        if self.tokens.ids.max(initial=0) >= config.vocab_size:
            raise pretrained.refusal(spec, f"its tokenizer is another's. {pretrained.SAVE_BOTH}")

    def _freeze_lower_layers(self) -> None:
        if (tuned := self.spec.tuned_layers) == "all":
            return
        self.model.requires_grad_(False)
        if tuned:
            stack = next(m for m in self.model.modules() if isinstance(m, nn.ModuleList))
            stack[-tuned:].requires_grad_(True)
            if self.packs:
                self.fixed_layers = min(max(0, len(stack) - tuned), *self.layers)

    @property
    def takes_padding(self) -> bool:
        """Other architectures' own forward passes read tensors' values, so they get no graph."""
        return self.packs

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self.fixed_layers is not None:  # what can be cached has no dropout
            self.model.embeddings.eval()
            self.model.encoder.layer[: self.fixed_layers].eval()
        return self

    def sub_batches(self, items: Array) -> list[Array]:
        on_gpu, budget = self.model.device.type == "cuda", self.spec.batch_tokens
        if on_gpu and not self.training:
            budget *= LONGER_WITHOUT_GRADIENTS
        if self.packs:
            return by_length(items, self.lengths, budget)
        # Without padding, a text's vector does not depend on the texts beside it. In training,
        # fuller passes matter more: each one reads every weight.
        padding = np.inf if on_gpu else 1.5
        return by_length(items, self.lengths, budget, padding if self.training else 0)

    def inputs(self, items: Array) -> Arrays:
        """What `vectors` needs of these texts."""
        lengths, rows = self.lengths[items], self.tokens.rows(items)
        inputs = {"lengths": lengths}
        if self.packs and self.fixed_states is not None:
            inputs["token_rows"] = rows
        else:
            first = pretrained.first_position(self.model)
            inputs["token_ids"] = self.tokens.ids[rows]
            inputs["token_types"] = self.tokens.types[rows]
            inputs["token_positions"] = runs(np.full_like(lengths, first), lengths)
        if self.packs and fixed_shapes(self.model.device):
            inputs |= Slots.inputs(lengths, self.longest)
        elif not self.packs:
            inputs["columns"] = np.arange(lengths.max())
            inputs["starts"] = lengths.cumsum() - lengths
        return inputs

    def vectors(self, inputs: Inputs) -> torch.Tensor:
        with precision(self.spec, self.model.device):
            pooled = self._packed(inputs) if self.packs else self._padded(inputs)
        return torch.cat([pooled[layer] for layer in self.layers], dim=1)

    def forward(self, items: Array) -> torch.Tensor:
        return self.vectors(on_device(self.inputs(items), self.model.device))

    def lower(self, inputs: Inputs, spans: Spans) -> torch.Tensor:
        """The token states after `fixed_layers`, in the half precision of their cache."""
        if self.fixed_states is not None:
            return self.fixed_states.index_select(0, inputs["token_rows"])
        with precision(self.spec, self.model.device):
            states = packed.embed(self.model, inputs)
            for layer in self.model.encoder.layer[: self.fixed_layers]:
                states = packed.through(layer, states, spans, first_only=False)
        return states.half()

    def _packed(self, inputs: Inputs) -> dict[int, torch.Tensor]:
        spans, last = spans_of(inputs), max(self.layers)
        if self.fixed_layers is None:
            start, states = 0, packed.embed(self.model, inputs)
        else:
            start, states = self.fixed_layers, self.lower(inputs, spans).float()
        pool = spans.first if self.spec.pooling == "first" else spans.mean
        pooled = {}
        for depth in range(start, last + 1):
            first_only = depth == last and self.spec.pooling == "first"
            if depth > start:
                layer = self.model.encoder.layer[depth - 1]
                states = packed.through(layer, states, spans, first_only)
            if depth in self.layers:
                pooled[depth] = states.float() if first_only else pool(states.float())
        return pooled

    def _padded(self, inputs: Inputs) -> dict[int, torch.Tensor]:
        """For any other architecture, through its own forward pass."""
        lengths = inputs["lengths"][:, None]
        real = inputs["columns"] < lengths
        source = (inputs["starts"][:, None] + inputs["columns"]) * real
        ids = inputs["token_ids"][source].masked_fill(~real, self.tokenizer.pad_token_id or 0)
        given = {"input_ids": ids, "attention_mask": real.long()}
        if self.tokens.has_types:
            given["token_type_ids"] = inputs["token_types"][source] * real
        states = self.model(**given, output_hidden_states=True).hidden_states
        if self.spec.pooling == "first":
            return {depth: states[depth][:, 0].float() for depth in self.layers}
        shares = (real / lengths)[..., None]
        return {depth: (states[depth].float() * shares).sum(dim=1) for depth in self.layers}
