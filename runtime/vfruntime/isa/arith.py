"""Lane-wise arithmetic."""

import operator

from vfruntime.dtypes import COMPLEX, FLOATS, INTEGERS, bfloat16, float32, half, int8, int16, int32, int64
from vfruntime.isa.family import (
    BINARY,
    SOURCE_MASK,
    UNARY,
    derive_scalar_form,
    in_type,
    lanewise,
    padded,
    precision,
    requires,
    zeroed,
)
from vfruntime.isa.spec import DST, MAY_MERGE, MAY_PAIR, ZEROING_ONLY, Context, dtypes, instruction, reg
from vfruntime.lanes import Lanes, maximum, minimum, select, splat
from vfruntime.numerics.arithmetic import Binary, Complex, part_type, saturated
from vfruntime.numerics.floats import Precision, short_extreme

ORDERED = (*INTEGERS, *FLOATS)
_SIGNED = (int8, int16, int32, int64, half, float32)


def _real(op: Context, operation: Binary, a: Lanes, b: Lanes) -> Lanes:
    # The 64-bit forms are built from the carry instructions, which never saturate.
    if op.settings.ctrl.bit53 and op["T"].is_integer and op["T"].size < 8:
        return saturated(operation, a, b)
    return in_type(op, operation, a, b)


def _part_by_part(op: Context, operation: Binary, a: Lanes, b: Lanes) -> Lanes:
    if op["T"] not in COMPLEX:
        return _real(op, operation, a, b)
    parts = Precision.of(part_type(op["T"]), op.settings.ctrl)
    x, y = (parts.widen(splat(operand, a.count).view(parts.dtype.elem)) for operand in (a, b))
    return parts.result(operation(x, y)).view(a.elem)


@lanewise(
    "Add",
    (*ORDERED, *COMPLEX),
    BINARY,
    MAY_MERGE,
    example="Add(dst, a, b, mask)\n\nAdd[float32, MaskMergeMode.MERGING](dst, a, b, mask)",
)
def add(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Add: `dst[i] = a[i] + b[i]`.

    Integers wrap. Floats round to nearest even and keep subnormals. Complex numbers add part by part.
    Inactive lanes become 0, so give an accumulator MERGING, under which they keep `dst`.
    """
    return _part_by_part(op, operator.add, a, b)


@lanewise("Sub", (*ORDERED, *COMPLEX), BINARY, example="Sub(dst, a, b, mask)")
def subtract(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Subtract: `dst[i] = a[i] - b[i]`.

    Integers wrap. Floats round to nearest even and keep subnormals. Inactive lanes become 0.
    """
    return _part_by_part(op, operator.sub, a, b)


@lanewise("Mul", (*INTEGERS[2:], *FLOATS, *COMPLEX), BINARY, example="Mul(dst, a, b, mask)")
def multiply(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Multiply: `dst[i] = a[i] * b[i]`.

    Integers keep the product's low bits. Floats round to nearest even and keep subnormals. For complex numbers
    `(p + qi)(u + vi)` is `(pu - qv) + (qu + pv)i`, rounded at every step. Inactive lanes become 0.
    """
    if op["T"] not in COMPLEX:
        return _real(op, operator.mul, a, b)
    x, y = (Complex.of(splat(operand, a.count), op["T"], op.settings.ctrl) for operand in (a, b))
    return x.times(y)


def _extreme(op: Context, a: Lanes, b: Lanes, *, larger: bool) -> Lanes:
    if op["T"] in (half, bfloat16):
        return precision(op).exact(short_extreme(a, b, op["T"], larger=larger))
    return in_type(op, maximum if larger else minimum, a, b)


@lanewise("Max", ORDERED, BINARY, MAY_MERGE, example="Max(dst, a, b, mask)")
def larger(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """The larger: `dst[i] = max(a[i], b[i])`.

    NaN if either is NaN, and +0 is larger than -0. Inactive lanes become 0, or keep `dst` under MERGING.
    """
    return _extreme(op, a, b, larger=True)


@lanewise("Min", ORDERED, BINARY, MAY_MERGE, example="Min(dst, a, b, mask)")
def smaller(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """The smaller: `dst[i] = min(a[i], b[i])`.

    NaN if either is NaN, and -0 is smaller than +0. Inactive lanes become 0, or keep `dst` under MERGING.
    """
    return _extreme(op, a, b, larger=False)


@lanewise("Abs", _SIGNED, UNARY, example="Abs(dst, a, mask)")
def absolute(op: Context, a: Lanes) -> Lanes:
    """The absolute value: `dst[i] = |a[i]|`.

    A float loses its sign bit and keeps the rest. The lowest integer stays as it is. Inactive lanes become 0.
    """
    return precision(op).exact(abs(a))


@instruction(
    "Abs.complex",
    [dtypes([half, float32]), dtypes(COMPLEX, "U"), ZEROING_ONLY, MAY_PAIR],
    [DST, reg("a", "U"), SOURCE_MASK],
    check=requires("Abs", {dtype: part_type(dtype) for dtype in COMPLEX}),
    moves_lanes=True,
    example="Abs[float32, complex64](dst, a, mask)",
)
def magnitude(op: Context, a: Lanes, mask: Lanes) -> Lanes:
    """The magnitude of complex numbers: `dst[i] = sqrt(p * p + q * q)` for `a[i] = p + qi`.

    Every step rounds to the part type. The mask selects lanes of `a`. All other lanes of `dst` become 0.
    """
    lengths = Complex.of(a, op["U"], op.settings.ctrl).magnitude()
    return padded(zeroed(lengths, op.active(mask)), op.lanes_type("dst").lanes)


@lanewise("Neg", _SIGNED, UNARY, example="Neg(dst, a, mask)")
def negate(op: Context, a: Lanes) -> Lanes:
    """Negate: `dst[i] = -a[i]`.

    A float's sign bit flips and the rest stays. The lowest integer stays as it is. Inactive lanes become 0.
    """
    return precision(op).exact(-a)


@lanewise("Relu", (int32, int64, half, float32), UNARY, example="Relu(dst, a, mask)")
def relu(op: Context, a: Lanes) -> Lanes:
    """The rectifier: `dst[i] = max(a[i], 0)`.

    -0 gives +0, and NaN gives NaN. Inactive lanes become 0.
    """
    return in_type(op, lambda x: select(x <= 0, 0, x), a)


@lanewise("Prelu", (half, float32), BINARY, example="Prelu(dst, a, b, mask)")
def prelu(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """The rectifier with a slope for each lane: `dst[i] = a[i] * b[i]` if the sign bit of `a[i]` is set, else `a[i]`.

    So +0 passes whatever the slope, and -0 is multiplied. Inactive lanes become 0.
    """
    negative = a.view(a.elem.signed) < 0
    return in_type(op, lambda x, slope: select(negative, x * slope, x), a, b)


derive_scalar_form(
    "Adds",
    "Add",
    "Add a scalar: `dst[i] = a[i] + scalar`.\n\nIt wraps and rounds as Add does. Inactive lanes become 0.",
    "Adds(dst, a, 1, mask)",
)
derive_scalar_form(
    "Muls",
    "Mul",
    "Multiply by a scalar: `dst[i] = a[i] * scalar`.\n\nIt wraps and rounds as Mul does. Inactive lanes become 0.",
    "Muls(dst, a, 3, mask)",
    without=[bfloat16],
)
derive_scalar_form(
    "Maxs",
    "Max",
    "Bound from below: `dst[i] = max(a[i], scalar)`.\n\nNaN if either is NaN; +0 is above -0. Inactive lanes become 0.",
    "Maxs(dst, a, 0, mask)",
)
derive_scalar_form(
    "Mins",
    "Min",
    "Bound from above: `dst[i] = min(a[i], scalar)`.\n\nNaN if either is NaN; -0 is below +0. Inactive lanes become 0.",
    "Mins(dst, a, 6, mask)",
)
derive_scalar_form(
    "LeakyRelu",
    "Prelu",
    """The rectifier with one slope: `dst[i] = a[i] * scalar` if the sign bit of `a[i]` is set, else `a[i]`.

    So +0 passes whatever the slope, and -0 is multiplied. Inactive lanes become 0.
    """,
    "LeakyRelu(dst, a, 0.01, mask)",
)
