"""Which casts the device has, and the options that each reads."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from vfruntime.dtypes import DTYPES, INTEGERS, DType
from vfruntime.enums import RegLayout, RoundMode

FIVE_ROUNDINGS = (
    RoundMode.CAST_RINT,
    RoundMode.CAST_ROUND,
    RoundMode.CAST_FLOOR,
    RoundMode.CAST_CEIL,
    RoundMode.CAST_TRUNC,
)
_OR_NONE = (*FIVE_ROUNDINGS, RoundMode.CAST_NONE)

# Whether the pairs have a SatMode, their rounding modes, and the pairs as `sources > targets`.
_GROUPS: list[tuple[bool, tuple[RoundMode, ...], str]] = [
    (False, (), "int8 > int16 int32 half; uint8 > uint16 uint32 half; int4x2 > int16 half bfloat16"),
    (False, (), "int16 > int32 uint32 float32; uint16 > uint32; int32 > int64"),
    (False, (), "half bfloat16 hifloat8 fp8_e4m3fn fp8_e5m2 > float32; hifloat8 > half"),
    (False, (), "fp8_e8m0 fp4x2_e2m1 fp4x2_e1m2 > bfloat16; bfloat16 > fp8_e8m0"),
    (True, (), "int16 uint16 int32 uint32 > uint8; int32 uint32 > int16 uint16; int64 > int32; int16 > int4x2"),
    (False, _OR_NONE, "int16 > half; int32 > float32"),
    (False, FIVE_ROUNDINGS, "half > bfloat16 int32; int64 > float32; bfloat16 > fp4x2_e2m1 fp4x2_e1m2"),
    (True, FIVE_ROUNDINGS, "float32 > int16 int32 int64 bfloat16; half > int16; bfloat16 > half int32"),
    (True, _OR_NONE, "half > int8 uint8 int4x2"),
    (True, (*_OR_NONE, RoundMode.CAST_ODD), "float32 > half"),
    (True, (RoundMode.CAST_RINT,), "float32 > fp8_e4m3fn fp8_e5m2"),
    (True, (RoundMode.CAST_ROUND, RoundMode.CAST_HYBRID), "half float32 > hifloat8"),
]


class Options(NamedTuple):
    """What a pair reads of its CastTrait. An empty tuple means that the field is ignored."""

    layouts: tuple[RegLayout, ...]
    has_saturation: bool
    roundings: tuple[RoundMode, ...]


def element_bits(dtype: DType) -> int:
    return 4 if dtype.kind == "packed" else 8 * dtype.size


def _layouts(source: DType, target: DType) -> tuple[RegLayout, ...]:
    narrow, wide = sorted(map(element_bits, (source, target)))
    return () if narrow == wide else tuple(map(RegLayout, range(wide // narrow)))


@cache
def cast_pairs() -> dict[tuple[DType, DType], Options]:
    """Every (source, target)."""
    pairs = {}
    for has_saturation, roundings, text in _GROUPS:
        for clause in text.split(";"):
            sources, targets = ([DTYPES[name] for name in side.split()] for side in clause.split(">"))
            pairs |= {(s, t): Options(_layouts(s, t), has_saturation, roundings) for s in sources for t in targets}
    return pairs


# Stopovers, best first: one that holds more values loses less on the way.
_STOPOVERS = ("float32", "int32", "half", "int16", "bfloat16", "uint32", "uint16")


def route(source: DType, target: DType) -> list[DType]:
    """The shortest chain of casts between two types, with both ends, or [] if there is none."""
    stopovers = [DTYPES[name] for name in _STOPOVERS]
    if source in INTEGERS and target in INTEGERS:
        stopovers.sort(key=lambda dtype: not dtype.is_integer)
    chains = [[source]]
    for chain in chains:
        if (chain[-1], target) in cast_pairs():
            return [*chain, target]
        chains += [[*chain, stop] for stop in stopovers if (chain[-1], stop) in cast_pairs() and stop not in chain]
    return []
