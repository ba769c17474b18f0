"""Instructions that do two steps in one."""

from vfruntime.dtypes import FLOATS, INTEGERS, float32, half, int64, uint64
from vfruntime.enums import RegLayout, RoundMode
from vfruntime.isa.family import (
    BINARY,
    SCALAR_TYPE,
    SOURCE_MASK,
    TWO_LAYOUTS,
    WITH_SCALAR,
    in_type,
    lanewise,
    over,
    precision,
    zeroed,
)
from vfruntime.isa.spec import DST, ZEROING_ONLY, Access, Context, Instruction, dtypes, instruction, option, reg, scalar
from vfruntime.lanes import Lanes, canonical, dilate
from vfruntime.numerics import widen
from vfruntime.numerics.arithmetic import multiply_add, truncated_product
from vfruntime.numerics.elementary import exp
from vfruntime.numerics.floats import HALF_MAX, saturate
from vfruntime.numerics.rounding import to_short_float

_ACCUMULATOR = reg("dst", access=Access.INOUT)
_LAYOUT = option("layout", TWO_LAYOUTS, RegLayout.ZERO)


@lanewise("MulAddDst", (*INTEGERS[2:], *FLOATS), [_ACCUMULATOR, *BINARY[1:]], example="MulAddDst(dst, a, b, mask)")
def accumulate_product(op: Context, dst: Lanes, a: Lanes, b: Lanes) -> Lanes:
    """Add a product to the destination: `dst[i] = a[i] * b[i] + dst[i]`.

    Floats round once, and integers wrap. Inactive lanes become 0, so a tail mask wipes part of an accumulator.
    """
    if op["T"].is_integer:
        return a * b + dst
    return in_type(op, lambda x, y, z: multiply_add(x, y, z, op["T"]), a, b, dst)


Instruction(
    "Axpy",
    over((int64, uint64, half, float32), SCALAR_TYPE, ZEROING_ONLY),
    [_ACCUMULATOR, *WITH_SCALAR[1:]],
    accumulate_product,
    """Add a multiple to the destination: `dst[i] = a[i] * scalar + dst[i]`.

    Floats round once, and integers wrap. Inactive lanes become 0, so a tail mask wipes part of an accumulator.
    """,
    example="Axpy(dst, a, 2, mask)",
)


@lanewise("MulDstAdd", FLOATS, [_ACCUMULATOR, *BINARY[1:]], example="MulDstAdd(dst, a, b, mask)")
def scale_and_add(op: Context, dst: Lanes, a: Lanes, b: Lanes) -> Lanes:
    """One step of Horner's rule: `dst[i] = dst[i] * a[i] + b[i]`, rounded once. Inactive lanes become 0."""
    result: Lanes = accumulate_product(op, b, dst, a)
    return result


@lanewise("AbsSub", (int64, half, float32), BINARY, example="AbsSub(dst, a, b, mask)")
def distance(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """The distance: `dst[i] = |a[i] - b[i]|`. An int64 difference wraps first. Inactive lanes become 0."""
    return in_type(op, lambda x, y: abs(x - y), a, b)


@instruction(
    "ExpSub",
    [dtypes([float32]), dtypes([half, float32], "U"), _LAYOUT, ZEROING_ONLY],
    [DST, reg("a", "U"), reg("b", "U"), SOURCE_MASK],
    example="ExpSub(dst, a, b, mask)",
)
def exponential_of_difference(op: Context, a: Lanes, b: Lanes, mask: Lanes) -> Lanes:
    """The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32.

    For float32 sources j is i. For half, j is `2 * i` with layout ZERO and `2 * i + 1` with ONE.
    The mask is read at source lane j, and where that is inactive the result is 0.
    """
    active = op.active(mask)
    if op["U"] is half:
        a, b, active = (x[op["layout"].value :: 2] for x in (a, b, active))
    return zeroed(canonical(exp(widen(a, op["U"]) - widen(b, op["U"]))), active)


@instruction(
    "MulsCast",
    [dtypes([half]), dtypes([float32], "U"), SCALAR_TYPE, _LAYOUT],
    [DST, reg("a", "U"), scalar("scalar", "U"), SOURCE_MASK],
    example="MulsCast[half, float32](dst, a, 0.5, mask)",
)
def scale_to_half(op: Context, a: Lanes, factor: Lanes, mask: Lanes) -> Lanes:
    """Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`.

    The exact product is rounded once, ties away from zero. The mask selects lanes of `a`.
    All other lanes of `dst` become 0.
    """
    product = truncated_product(a, factor)
    if precision(op).saturating:
        product = saturate(product, -HALF_MAX, HALF_MAX)
    return dilate(zeroed(to_short_float(product, half, RoundMode.CAST_ROUND), op.active(mask)), 2, op["layout"].value)
