"""Which casts the device has, and the options that each reads."""

from functools import cache
from typing import NamedTuple

from vfruntime.dtypes import DTYPES, INTEGERS, DType, bfloat16, float32, half
from vfruntime.enums import RegLayout, RoundMode

FIVE_ROUNDINGS = (
    RoundMode.CAST_RINT,
    RoundMode.CAST_ROUND,
    RoundMode.CAST_FLOOR,
    RoundMode.CAST_CEIL,
    RoundMode.CAST_TRUNC,
)
_OR_NONE = (*FIVE_ROUNDINGS, RoundMode.CAST_NONE)
_STOPOVERS = (float32, *INTEGERS, half, bfloat16)
_LONGEST_ROUTE = 5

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
    pairs: dict[tuple[DType, DType], Options] = {}
    for has_saturation, roundings, text in _GROUPS:
        for clause in text.split(";"):
            sources, targets = ([DTYPES[name] for name in side.split()] for side in clause.split(">"))
            pairs |= {(s, t): Options(_layouts(s, t), has_saturation, roundings) for s in sources for t in targets}
    return pairs


def differ_in_signedness(a: DType, b: DType) -> bool:
    """Whether only that tells them apart, so that a view does the work of a cast."""
    return {a.kind, b.kind} == {"int", "uint"} and a.size == b.size


def route(source: DType, target: DType) -> list[DType]:
    """The chain of casts and views that loses least, and then is shortest. It has both ends, or is empty."""
    chains = [[source]]
    for chain in chains:
        if chain[-1] is not target and len(chain) < _LONGEST_ROUTE:
            chains += [
                [*chain, stop]
                for stop in dict.fromkeys((*_STOPOVERS, target))
                if stop not in chain and ((chain[-1], stop) in cast_pairs() or differ_in_signedness(chain[-1], stop))
            ]
    return min((chain for chain in chains if chain[-1] is target), key=_loss, default=[])


def _loss(chain: list[DType]) -> tuple[bool, int]:
    """Whether a stopover drops the fraction or the sign that both ends have, and how many of their digits."""
    source, *stops, target = chain
    ends_hold_fractions = not (source.is_integer or target.is_integer)
    ends_hold_signs = "uint" not in (source.kind, target.kind)
    drops = any(
        stop.is_integer and (ends_hold_fractions or (ends_hold_signs and stop.kind == "uint")) for stop in stops
    )
    needed = min(_digits(source), _digits(target))
    return drops, needed - min([needed, *map(_digits, stops)])


def _digits(dtype: DType) -> int:
    """Significant bits. Every type of a byte or less that is no integer has at most 4."""
    if dtype.is_integer:
        return dtype.elem.highest.bit_length()
    return {float32: 24, half: 11, bfloat16: 8}.get(dtype, 4)
