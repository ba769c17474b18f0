"""How a C function is written down as data, and the sets of types that the C API repeats."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vfcompile.operation import LoopIndex, Overload, Passing, Slot
from vfruntime.dtypes import (
    BYTE_FLOATS,
    PACKED,
    DType,
    bfloat16,
    float32,
    half,
    int8,
    int16,
    int32,
    uint8,
    uint16,
    uint32,
)
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Access

type Spellings = Iterator[tuple[str, Overload]]  # each name is without its `asc_`

INT8, INT16, INT32 = (int8, uint8), (int16, uint16), (int32, uint32)
INTS = (*INT8, *INT16, *INT32)
IEEE = (half, float32)
NUMBERS = (*INTS, half, bfloat16, float32)
B8 = (*INT8, *BYTE_FLOATS, *PACKED)
B16 = (*INT16, half, bfloat16)
B32 = (*INT32, float32)
WIDTHS = {"b8": uint8, "b16": uint16, "b32": uint32}


def spelt(
    key: str,
    arguments: Sequence[str | Slot],
    dtypes: Sequence[DType] = (),
    implied: Mapping[str, LoopIndex] | None = None,
    **attrs: Any,
) -> Overload:
    """The table's entry `key` with C's arguments. A string is C's name for the next parameter that no Slot takes."""
    entry, implied = TABLE[key], implied or {}
    taken = {a.target for a in arguments if isinstance(a, Slot) and a.passing in (Passing.PLAIN, Passing.COPY)}
    free = (p.name for p in entry.params if p.access is not Access.RETURN and p.name not in {*taken, *implied})
    slots = [Slot(argument, next(free)) if isinstance(argument, str) else argument for argument in arguments]
    return Overload(entry, slots, attrs=attrs, implied=implied, dtypes=dtypes)


def constant(name: str, template: str, choices: Mapping[Any, Any] | None = None) -> Slot:
    """An argument that gives a template its value, directly or through `choices`."""
    meanings = {given: {template: value} for given, value in (choices or {}).items()}
    return Slot(name, template, Passing.TEMPLATE, choices=meanings)


def without(dtypes: Sequence[DType], *left_out: DType) -> tuple[DType, ...]:
    return tuple(dtype for dtype in dtypes if dtype not in left_out)
