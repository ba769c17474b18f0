"""Making and combining masks.

A mask is 256 bits with no element type. At a width of `g` bits a lane, lane i obeys bit `i * g` alone.
"""

from collections.abc import Callable

from vfruntime import lanes as L
from vfruntime.dtypes import ALL_DTYPES, of_size, uint32
from vfruntime.enums import HighLowPart, MaskPattern
from vfruntime.isa.spec import (
    MAY_PAIR,
    Access,
    Attrs,
    Context,
    Effect,
    Illegal,
    Role,
    dtypes,
    instruction,
    mask,
    option,
    reg,
    scalar,
)
from vfruntime.lanes import BOOL, U8, Core, Lanes
from vfruntime.types import MASK_BITS

_MADE = mask("result", access=Access.RETURN)
_DST = mask("dst", None, Access.OUT)
_SRC, _SRC0, _SRC1 = (mask(name, None) for name in ("src", "src0", "src1"))
_FILTER = mask(dtype=None, role=Role.FILTERS)
_PAIR_TRAIT = MAY_PAIR._replace(written=True)
_HALF = MASK_BITS // 2


def _pattern_lanes(pattern: MaskPattern, count: int) -> range:
    if pattern.name.startswith("VL"):
        return range(int(pattern.name.removeprefix("VL")))
    return {
        MaskPattern.ALL: range(count),
        MaskPattern.M3: range(0, count, 3),
        MaskPattern.M4: range(0, count, 4),
        MaskPattern.H: range(count // 2),
        MaskPattern.Q: range(count // 4),
        MaskPattern.ALLF: range(0),
    }[pattern]


@instruction(
    "CreateMask",
    [dtypes(ALL_DTYPES), option("pattern", MaskPattern, MaskPattern.ALL), _PAIR_TRAIT],
    [_MADE],
    example="m = CreateMask[float32, MaskPattern.M3]()",
)
def _create_mask(op: Context) -> Lanes:
    """A fixed mask for the N lanes of a `RegTensor[T, trait]`.

    Lane i is active: always for ALL; never for ALLF; if `i < n` for VLn; if `i % 3 == 0` for M3 and `i % 4 == 0`
    for M4; if `i < N / 2` for H and `i < N / 4` for Q. An active lane sets bit `i * 256 / N`; all other bits are 0.
    """
    type_ = op.lanes_type("result")
    active = {lane * type_.mask_step for lane in _pattern_lanes(op["pattern"], type_.lanes)}
    return L.table((bit in active for bit in range(MASK_BITS)), BOOL)


@instruction(
    "UpdateMask",
    [dtypes(ALL_DTYPES), _PAIR_TRAIT],
    [_MADE, scalar("count", uint32, Access.INOUT)],
    example="m = UpdateMask[float32](count)",
)
def _update_mask(op: Context, count: Lanes) -> tuple[Lanes, Lanes]:
    """The mask for the next register of `count` elements: of its N lanes, lane i is active if `i < count`.

    The variable `count` then becomes `max(count - N, 0)`. An active lane sets bit `i * 256 / N`; other bits are 0.
    """
    type_ = op.lanes_type("result")
    return L.dilate(L.prefix(count, type_.lanes), type_.mask_step), count - L.minimum(count, type_.lanes)


@instruction("Not.mask", [], [_DST, _SRC, _FILTER], example="Not(m, m0, mask)")
def _not(op: Context, src: Lanes, bits: Lanes) -> Lanes:
    """`dst = ~src & mask`, on all 256 bits."""
    return ~src & bits


@instruction("And.mask", [], [_DST, _SRC0, _SRC1, _FILTER], example="And(m, m0, m1, mask)")
def _and(op: Context, a: Lanes, b: Lanes, bits: Lanes) -> Lanes:
    """`dst = src0 & src1 & mask`, on all 256 bits."""
    return a & b & bits


@instruction("Or.mask", [], [_DST, _SRC0, _SRC1, _FILTER], example="Or(m, m0, m1, mask)")
def _or(op: Context, a: Lanes, b: Lanes, bits: Lanes) -> Lanes:
    """`dst = (src0 | src1) & mask`, on all 256 bits."""
    return (a | b) & bits


@instruction("Xor.mask", [], [_DST, _SRC0, _SRC1, _FILTER], example="Xor(m, m0, m1, mask)")
def _xor(op: Context, a: Lanes, b: Lanes, bits: Lanes) -> Lanes:
    """`dst = (src0 ^ src1) & mask`, on all 256 bits."""
    return (a ^ b) & bits


@instruction("Move.mask_all", [], [_DST, _SRC], example="Move(m, m0)")
def _move_all(op: Context, src: Lanes) -> Lanes:
    """`dst = src`, on all 256 bits."""
    return src


@instruction("Move.mask", [], [_DST, _SRC, mask(dtype=None)], example="Move(m, m1, mask)")
def _move(op: Context, src: Lanes, bits: Lanes) -> Lanes:
    """`dst = src & mask`, on all 256 bits. Unlike the Move of registers, it clears what is inactive."""
    return src & bits


@instruction("Select.mask", [], [_DST, _SRC0, _SRC1, mask(dtype=None)], example="Select(m, m0, m1, mask)")
def _select(op: Context, a: Lanes, b: Lanes, bits: Lanes) -> Lanes:
    """Bit k of `dst` is bit k of `src0` if bit k of `mask` is set, else bit k of `src1`."""
    return L.select(bits, a, b)


_PART = [option("part", HighLowPart, HighLowPart.LOWEST)]


@instruction("Pack.mask", _PART, [_DST, _SRC], moves_lanes=True, example="Pack[HighLowPart.LOWEST](m, m0)")
def _pack(op: Context, src: Lanes) -> Lanes:
    """A mask for lanes of half the width: bit `h + k` of `dst` is bit `2k` of `src`, for `k < 128`.

    `h` is 0 for LOWEST and 128 for HIGHEST. The other half of `dst` is 0.
    """
    halves = src[::2], L.const(0, BOOL, _HALF)
    return L.concat(*(halves if op["part"] is HighLowPart.LOWEST else reversed(halves)))


@instruction("UnPack.mask", _PART, [_DST, _SRC], moves_lanes=True, example="UnPack[HighLowPart.LOWEST](m, m0)")
def _unpack(op: Context, src: Lanes) -> Lanes:
    """A mask for lanes of twice the width: bit `2k` of `dst` is bit `h + k` of `src`, and odd bits are 0.

    `h` is 0 for LOWEST and 128 for HIGHEST.
    """
    return L.dilate(src[:_HALF] if op["part"] is HighLowPart.LOWEST else src[_HALF:], 2)


def _regroup(op: Context, a: Lanes, b: Lanes, source_group: Callable[[int, int], int]) -> tuple[Lanes, Lanes]:
    """Group i of the results is group `source_group(i, groups in a mask)` of the sources, both laid end to end."""
    width = op["T"].size
    groups = MASK_BITS // width
    bits = [source_group(group, groups) * width + bit for group in range(2 * groups) for bit in range(width)]
    return L.shuffle([a, b], bits[:MASK_BITS]), L.shuffle([a, b], bits[MASK_BITS:])


_GROUPED = [dtypes(of_size(1, 2, 4))]
_TWO_TO_TWO = [mask("dst0", access=Access.OUT), mask("dst1", access=Access.OUT), mask("src0"), mask("src1")]


@instruction("Interleave.mask", _GROUPED, _TWO_TO_TWO, moves_lanes=True, example="Interleave[half](lo, hi, m0, m1)")
def _interleave(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Alternate the groups of `sizeof(T)` bits of `src0` and `src1`. `dst0` gets the first half, `dst1` the rest."""
    return _regroup(op, a, b, lambda group, groups: group // 2 + group % 2 * groups)


@instruction("DeInterleave.mask", _GROUPED, _TWO_TO_TWO, moves_lanes=True, example="DeInterleave[half](lo, hi, m0, m1)")
def _deinterleave(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd."""
    return _regroup(op, a, b, lambda group, groups: group % groups * 2 + group // groups)


def _fill_lanes(packed: Lanes, width: int) -> Lanes:
    return L.shuffle([L.unpack_bits(packed)], (bit // width for bit in range(MASK_BITS)))


def _check_offset(attrs: Attrs) -> None:
    limit = 8 * attrs["T"].size
    if attrs["offset"] >= limit:
        raise Illegal(f"a register holds {limit} masks for {attrs['T']}", f"`offset` may be 0 to {limit - 1}", "offset")


@instruction(
    "MaskGenWithRegTensor",
    [dtypes(of_size(2, 4)), option("offset", range(32))],
    [mask("dst", access=Access.OUT), reg("src")],
    check=_check_offset,
    moves_lanes=True,
    example="MaskGenWithRegTensor[uint32, 0](m, x)",
)
def _mask_from_register(op: Context, src: Lanes) -> Lanes:
    """Expand packed bits: of the N lanes of `T`, lane i is active if bit `offset * N + i` of `src` is set.

    An active lane sets all its `sizeof(T)` bits. `offset` is below 16 for a 16-bit type, and below 32 for a 32-bit one.
    """
    size = src.count // 8
    return _fill_lanes(src.view(U8)[op["offset"] * size : (op["offset"] + 1) * size], op["T"].size)


@instruction("MoveMask", [dtypes(of_size(2, 4))], [_MADE], effects=Effect.CORE, example="m = MoveMask[half]()")
def _move_mask(op: Context) -> Lanes:
    """The mask that the host gave to `SetVectorMask`: lane i is active if bit i of its 128 bits is set.

    An active lane sets all its `sizeof(T)` bits. Before any `SetVectorMask`, every lane is active.
    """
    words = (L.splat(op.read(register), 1) for register in (Core.MASK0, Core.MASK1))
    return _fill_lanes(L.concat(*words), op["T"].size)
