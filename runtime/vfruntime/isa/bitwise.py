"""Logic and shifts on the bits of each lane."""

import operator
from collections.abc import Callable

from vfruntime.dtypes import FLOATS, INTEGERS, bool_, float32, fp8_e4m3fn, fp8_e5m2, half, int16, integer
from vfruntime.isa.family import BINARY, SCALAR_TYPE, UNARY, lanewise, over, requires
from vfruntime.isa.spec import (
    DST,
    GOVERNING,
    ZEROING_ONLY,
    Context,
    Effect,
    Semantics,
    dtypes,
    instruction,
    reg,
    scalar,
)
from vfruntime.lanes import I32, U16, Fault, Lanes, select
from vfruntime.numerics.arithmetic import shift_left, shift_right

NEGATIVE_SHIFT = Fault(
    "negative-shift",
    "the shift count is {value}, and a negative one is undefined on the device",
    "shift the other way with a count of 0 or more",
)
_COUNT_TYPES = {dtype: integer(dtype.size, signed=True) for dtype in INTEGERS}


def _on_bits(operation: Callable[..., Lanes], *operands: Lanes) -> Lanes:
    elem = operands[0].elem
    return operation(*(x.view(elem.unsigned) if elem.kind == "f" else x for x in operands)).view(elem)


@lanewise("And", (bool_, *INTEGERS, *FLOATS, fp8_e4m3fn, fp8_e5m2), BINARY, example="And[uint8](dst, a, b, mask)")
def bitwise_and(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Bitwise and: `dst[i] = a[i] & b[i]`. Inactive lanes become 0."""
    return _on_bits(operator.and_, a, b)


@lanewise("Or", (bool_, *INTEGERS, half, float32), BINARY, example="Or[uint8](dst, a, b, mask)")
def bitwise_or(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Bitwise or: `dst[i] = a[i] | b[i]`. Inactive lanes become 0."""
    return _on_bits(operator.or_, a, b)


@lanewise("Xor", (bool_, *INTEGERS), BINARY, example="Xor[uint8](dst, a, b, mask)")
def bitwise_xor(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Bitwise exclusive or: `dst[i] = a[i] ^ b[i]`. Inactive lanes become 0."""
    return a ^ b


@lanewise("Not", (*INTEGERS, half, float32), UNARY, example="Not[uint8](dst, a, mask)")
def bitwise_not(op: Context, a: Lanes) -> Lanes:
    """Flip every bit: `dst[i] = ~a[i]`. Inactive lanes become 0."""
    return _on_bits(operator.invert, a)


def _left(op: Context, a: Lanes, count: Lanes) -> Lanes:
    return shift_left(a, count, keep_sign=op.settings.signed_shift != "wrap")


def _by_scalar(key: str) -> Callable[[Semantics], Semantics]:
    params = [DST, reg("a"), scalar("scalar", int16), GOVERNING]
    example = f"{key}(dst, a, 3, mask)"
    return instruction(key, over(INTEGERS, SCALAR_TYPE, ZEROING_ONLY), params, effects=Effect.FAULT, example=example)


def _checked(op: Context, count: Lanes) -> Lanes:
    op.require(count >= 0, NEGATIVE_SHIFT, value=count)
    return count.view(U16)


@_by_scalar("ShiftLefts")
def shift_left_by_scalar(op: Context, a: Lanes, count: Lanes) -> Lanes:
    """Shift left by a scalar: `dst[i] = a[i] << scalar`.

    A signed lane keeps its sign bit, so int16 0xAAAA << 1 is 0xD554; `@simd_vf(signed_shift="wrap")` discards it and
    gives 0x5554. A count of the width or more gives 0, and a negative one is an error. Inactive lanes become 0.
    """
    return _left(op, a, _checked(op, count))


@_by_scalar("ShiftRights")
def shift_right_by_scalar(op: Context, a: Lanes, count: Lanes) -> Lanes:
    """Shift right by a scalar: `dst[i] = a[i] >> scalar`.

    Signed lanes fill with their sign and unsigned lanes with 0, so a count of the width or more gives -1 or 0.
    A negative count is an error. Inactive lanes become 0.
    """
    return shift_right(a, _checked(op, count))


def _by_lane(key: str) -> Callable[[Semantics], Semantics]:
    return instruction(
        key,
        over(INTEGERS, dtypes(INTEGERS[::2], "U"), ZEROING_ONLY),
        [DST, reg("a"), reg("b", "U"), GOVERNING],
        check=requires(key, _COUNT_TYPES, given="T", wanted="U"),
        example=f"{key}(dst, a, b, mask)",
    )


def _direction_and_distance(counts: Lanes) -> tuple[Lanes, Lanes]:
    counts = counts.to(I32) if counts.elem.bits == 64 else counts
    return counts < 0, abs(counts).view(counts.elem.unsigned)


@_by_lane("ShiftLeft")
def shift_left_by_lane(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Shift left by a count for each lane: `dst[i] = a[i] << b[i]`.

    `b` has the signed type of `a`'s width; of a 64-bit count only the low 32 bits are read. The sign bit and long
    counts are as in ShiftLefts. A negative count, which the manual leaves undefined, shifts right.
    Inactive lanes become 0.
    """
    reverse, distance = _direction_and_distance(b)
    return select(reverse, shift_right(a, distance), _left(op, a, distance))


@_by_lane("ShiftRight")
def shift_right_by_lane(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Shift right by a count for each lane: `dst[i] = a[i] >> b[i]`.

    `b` has the signed type of `a`'s width; of a 64-bit count only the low 32 bits are read. The fill and long
    counts are as in ShiftRights. A negative count, which the manual leaves undefined, shifts left.
    Inactive lanes become 0.
    """
    reverse, distance = _direction_and_distance(b)
    return select(reverse, _left(op, a, distance), shift_right(a, distance))
