"""Attention and pooling within each text, when the texts of a pass lie end to end.

`Runs` computes no padding, and suits a CPU. `Slots` needs a few kernels whose shapes do not depend
on the texts, and suits a GPU.
"""

from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from crowdlens.core.votes import Array
from crowdlens.models.batching import runs
from crowdlens.models.layout import Arrays, Inputs, power_of_two

UNSEEN = -1e4
"""Added to an attention score, this leaves it a weight of exactly 0."""


def _attend(qkv: list[torch.Tensor], attention: Any, mask: Any = None) -> torch.Tensor:
    """From queries, keys and values [texts, tokens, width], the mixed values of that shape."""
    heads = attention.num_attention_heads
    query, key, value = (rows.unflatten(2, (heads, -1)).transpose(1, 2) for rows in qkv)
    dropout = attention.dropout.p * attention.training
    mixed = functional.scaled_dot_product_attention(query, key, value, mask, dropout)
    return mixed.transpose(1, 2).flatten(2)


class Runs:
    """One call for each run of texts of one length."""

    def __init__(self, inputs: Inputs) -> None:
        self.lengths = inputs["lengths"].numpy()
        self.counts = [len(list(run)) for _, run in groupby(self.lengths)]

    def first(self, states: torch.Tensor) -> torch.Tensor:
        return states[torch.as_tensor(self.lengths.cumsum() - self.lengths)]

    def mean(self, states: torch.Tensor) -> torch.Tensor:
        return torch.stack([text.mean(dim=0) for text in states.split(self.lengths.tolist())])

    def _split(self, rows: torch.Tensor, per_text: Array) -> list[torch.Tensor]:
        sizes = np.add.reduceat(per_text, np.cumsum(self.counts) - self.counts).tolist()
        pieces = zip(rows.split(sizes), self.counts, strict=True)
        return [piece.unflatten(0, (count, -1)) for piece, count in pieces]

    def attend(self, attention: Any, states: torch.Tensor, asking: torch.Tensor) -> torch.Tensor:
        """`asking` is `states` itself, or each text's first row of it."""
        queries_per_text = self.lengths if asking is states else np.ones_like(self.lengths)
        queries = self._split(attention.query(asking), queries_per_text)
        keys = self._split(attention.key(states), self.lengths)
        values = self._split(attention.value(states), self.lengths)
        each_run = zip(queries, keys, values, strict=True)
        return torch.cat([_attend(list(qkv), attention).flatten(0, 1) for qkv in each_run])


class _Move(torch.autograd.Function):
    """rows[source], where each row that matters goes to one place.

    Its gradient is then a gather too. Autograd's would be a scatter, which a GPU must sort to
    make repeatable.
    """

    @staticmethod
    def forward(
        ctx: Any, rows: torch.Tensor, source: torch.Tensor, place: torch.Tensor, moved: torch.Tensor
    ) -> Any:
        ctx.save_for_backward(place, moved)
        return rows.index_select(0, source)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> Any:
        place, moved = ctx.saved_tensors
        return gradient.index_select(0, place) * moved[:, None], None, None, None


def _move(*tensors: torch.Tensor) -> torch.Tensor:
    moved: torch.Tensor = _Move.apply(*tensors)  # type: ignore[no-untyped-call]
    return moved


def _fused(rows: torch.Tensor, *layers: Any) -> torch.Tensor:
    """Several linear layers' outputs side by side, from one product."""
    weight = torch.cat([layer.weight for layer in layers])
    return functional.linear(rows, weight, torch.cat([layer.bias for layer in layers]))


def _first_slots(lengths: Array, width: int) -> Array:
    """Where each text starts in a grid of this width. Longest first, each takes the first gap."""
    used, first = np.zeros_like(lengths), np.zeros_like(lengths)
    for text in np.argsort(-lengths, kind="stable"):
        row = np.argmax(used <= width - lengths[text])
        first[text] = row * width + used[row]
        used[row] += lengths[text]
    return first


class Slots:
    """Spreads the tokens over a grid [rows, slots] for attention alone, and gathers them again.

    Texts share a row where they fit, and a mask keeps them apart. Texts of length 0, tokens that
    are not `token_real` and slots whose `slot_text` is 0 are padding.
    """

    @staticmethod
    def inputs(lengths: Array, longest: int) -> Arrays:
        """`longest` is over all passes, so that their rows are equally wide."""
        width = power_of_two(longest)
        text = np.repeat(np.arange(len(lengths)), lengths)
        slot = runs(_first_slots(lengths, width), lengths)
        slot_token, slot_text = np.zeros((2, (slot.max() // width + 1) * width), np.int64)
        slot_token[slot], slot_text[slot] = np.arange(len(slot)), text + 1
        return {
            "starts": lengths.cumsum() - lengths,
            "row": np.zeros(width, np.int64),  # only its length is read
            "token_text": text,
            "token_slot": slot,
            "token_real": np.ones_like(slot),
            "slot_token": slot_token,
            "slot_text": slot_text,
        }

    def __init__(self, inputs: Inputs) -> None:
        self.starts, self.text = inputs["starts"], inputs["token_text"]
        self.lengths = inputs["lengths"].clamp_min(1)[:, None]
        self.real = inputs["token_real"] > 0
        tokens = torch.arange(len(self.text), device=self.text.device)
        self.is_first = self.real & (self.starts.index_select(0, self.text) == tokens)
        self.place, self.source = inputs["token_slot"], inputs["slot_token"]
        self.filled = inputs["slot_text"] > 0
        owner = inputs["slot_text"].view(-1, len(inputs["row"]))
        # Empty slots see each other, since a softmax over none is undefined.
        self.same_text = (owner[:, :, None] == owner[:, None, :]).float()
        self.mask = (1 - self.same_text[:, None]) * UNSEEN

    def _spread(self, rows: torch.Tensor) -> torch.Tensor:
        spread = _move(rows, self.source, self.place, self.real)
        return spread.view(*self.same_text.shape[:2], -1)

    def _gather(self, grid: torch.Tensor) -> torch.Tensor:
        return _move(grid.flatten(0, 1), self.place, self.source, self.filled)

    def first(self, states: torch.Tensor) -> torch.Tensor:
        return _move(states, self.starts, self.text, self.is_first)

    def mean(self, states: torch.Tensor) -> torch.Tensor:
        with torch.autocast(states.device.type, enabled=False):
            sums = self.same_text @ self._spread(states)
        return self.first(self._gather(sums)) / self.lengths

    def attend(self, attention: Any, states: torch.Tensor, asking: torch.Tensor) -> torch.Tensor:
        """`asking` is `states` itself, or each text's first row of it."""
        qkv = self._spread(_fused(states, attention.query, attention.key, attention.value))
        self.mask = self.mask.to(qkv.dtype)  # once, where autocast would do it in every layer
        mixed = self._gather(_attend(list(qkv.chunk(3, dim=2)), attention, self.mask))
        return mixed if asking is states else self.first(mixed)


Spans = Runs | Slots


def spans_of(inputs: Inputs) -> Spans:
    return Slots(inputs) if "slot_text" in inputs else Runs(inputs)
