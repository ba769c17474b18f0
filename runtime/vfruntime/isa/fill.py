"""Filling and copying registers."""

from vfruntime.dtypes import ALL_DTYPES, FLOATS, INTEGERS, bool_, float32, half, int4x2
from vfruntime.enums import HighLowPart, IndexOrder, MaskMergeMode
from vfruntime.isa.family import SCALAR_TYPE, UNARY, in_type, lanewise, over
from vfruntime.isa.spec import DST, GOVERNING, MAY_MERGE, Context, Instruction, instruction, option, reg, scalar
from vfruntime.lanes import F32, Lanes, shuffle, splat, table

_FILLABLE = [dtype for dtype in ALL_DTYPES if dtype is not int4x2]
_MOVABLE = (bool_, *INTEGERS, *FLOATS)


@instruction("Duplicate", over(_FILLABLE, SCALAR_TYPE), [DST, scalar("scalar")], example="Duplicate(dst, 7)")
def fill(op: Context, value: Lanes) -> Lanes:
    """Fill a register: `dst[i] = scalar` in every lane."""
    return splat(value, op.lanes_type("dst").lanes)


Instruction(
    "Duplicate.masked",
    over(_FILLABLE, MAY_MERGE, SCALAR_TYPE),
    [DST, scalar("scalar"), GOVERNING],
    fill,
    "Fill the active lanes: `dst[i] = scalar`. Inactive lanes become 0, or keep `dst` under MERGING.",
    example="Duplicate(dst, 7, mask)",
)


@instruction(
    "Duplicate.lane",
    over(_FILLABLE, option("pos", HighLowPart, HighLowPart.LOWEST), MAY_MERGE),
    UNARY,
    moves_lanes=True,
    example="Duplicate(dst, a, mask)",
)
def broadcast(op: Context, a: Lanes) -> Lanes:
    """Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active.

    Inactive lanes become 0, or keep `dst` under MERGING.
    """
    return shuffle([a], [0 if op["pos"] is HighLowPart.LOWEST else a.count - 1] * a.count)


@instruction(
    "Arange",
    over((*INTEGERS[::2], half, float32), option("order", IndexOrder, IndexOrder.INCREASE_ORDER), SCALAR_TYPE),
    [DST, scalar("scalar")],
    example="Arange(dst, 10)\n\nArange[int32, IndexOrder.DECREASE_ORDER](dst, 10)",
)
def arange(op: Context, start: Lanes) -> Lanes:
    """Count across the lanes: `dst[i] = scalar + i`.

    DECREASE_ORDER gives the same values reversed, so the last lane holds `scalar`.
    Integers wrap, and each float is rounded once.
    """
    steps = range(op.lanes_type("dst").lanes)[:: 1 if op["order"] is IndexOrder.INCREASE_ORDER else -1]
    return in_type(op, lambda first: first + table(steps, start.elem if op["T"].is_integer else F32), start)


@lanewise(
    "Move",
    _MOVABLE,
    UNARY,
    option("mode", [MaskMergeMode.MERGING], MaskMergeMode.MERGING),
    example="Move(dst, a, mask)",
)
def move(op: Context, a: Lanes) -> Lanes:
    """Copy the active lanes: `dst[i] = a[i]`. Inactive lanes keep `dst`; there is no ZEROING form."""
    return a


Instruction("Move.all", over(_MOVABLE), [DST, reg("a")], move, "Copy a register: `dst = a`.", example="Move(dst, a)")
