"""Lay the inputs of many steps out on the device at once, in a few fixed shapes.

A step's inputs are parts, each a mapping of names to flat arrays. Arrays are padded with zeros at
their end, so a row whose weight or length is 0 must count for nothing.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from crowdlens.core.votes import Array

Arrays = dict[str, Array]
Inputs = dict[str, torch.Tensor]

FIXED_SHAPES = {"cuda"}
"""Devices that pay more for starting a kernel than for the padding in it."""
TOKEN_BLOCK = 256
"""Arrays whose name starts with `token` grow by this much. They decide what a step costs."""
SLOT_BLOCK = 512
"""Arrays whose name starts with `slot` are as long as the longest, in whole blocks of this."""


def fixed_shapes(device: torch.device) -> bool:
    return device.type in FIXED_SHAPES


def on_device(arrays: Arrays, device: torch.device) -> Inputs:
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def padded(steps: list[list[Arrays]]) -> list[list[Arrays]]:
    """Steps that differ in shape only by their number of passes and of token blocks."""
    longest: dict[tuple[int, str], int] = defaultdict(lambda: 1)
    for parts in steps:
        for position, part in enumerate(parts):
            for name, array in part.items():
                longest[position, name] = max(longest[position, name], len(array))

    def pad(position: int, name: str, array: Array) -> Array:
        if name.startswith("token"):
            size = -(-len(array) // TOKEN_BLOCK) * TOKEN_BLOCK
        elif name.startswith("slot"):
            size = -(-longest[position, name] // SLOT_BLOCK) * SLOT_BLOCK
        else:
            size = power_of_two(longest[position, name])
        grown = np.zeros(size, array.dtype)
        grown[: len(array)] = array
        return grown

    def pad_part(position: int, part: Arrays) -> Arrays:
        return {name: pad(position, name, array) for name, array in part.items()}

    return [[pad_part(*numbered) for numbered in enumerate(parts)] for parts in steps]


@dataclass(frozen=True)
class Place:
    """Where one array lies in the row of its type."""

    name: str
    dtype: str
    start: int
    stop: int


Form = tuple[tuple[Place, ...], ...]


@dataclass(frozen=True)
class LaidOut:
    """One step's inputs on the device: a row per type, and where each part's arrays lie."""

    rows: dict[str, torch.Tensor]
    form: Form

    def parts(self) -> list[Inputs]:
        return [
            {place.name: self.rows[place.dtype][place.start : place.stop] for place in places}
            for places in self.form
        ]

    def clone(self) -> Self:
        return replace(self, rows={dtype: row.clone() for dtype, row in self.rows.items()})

    def fill_from(self, other: "LaidOut") -> None:
        for dtype, row in self.rows.items():
            row.copy_(other.rows[dtype])


def _form(parts: list[Arrays]) -> tuple[Form, dict[str, int]]:
    """The places of a step's arrays, and the length of each of its rows."""
    ends: dict[str, int] = defaultdict(int)
    form = []
    for part in parts:
        places = []
        for name, array in part.items():
            dtype = array.dtype.str
            places.append(Place(name, dtype, ends[dtype], ends[dtype] + len(array)))
            ends[dtype] += len(array)
        form.append(tuple(places))
    return tuple(form), ends


def lay_out(steps: list[list[Arrays]], device: torch.device) -> list[LaidOut]:
    """Move all these steps' arrays to the device, in one transfer per type."""
    by_type = defaultdict(list)
    for parts in steps:
        for part in parts:
            for array in part.values():
                by_type[array.dtype.str].append(array)
    left = on_device({dtype: np.concatenate(arrays) for dtype, arrays in by_type.items()}, device)
    laid_out = []
    for parts in steps:
        form, lengths = _form(parts)
        rows = {}
        for dtype, length in lengths.items():
            rows[dtype], left[dtype] = left[dtype][:length], left[dtype][length:]
        laid_out.append(LaidOut(rows, form))
    return laid_out
