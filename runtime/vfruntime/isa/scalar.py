"""Scalar constants, arithmetic and conversions. These are syntax in a kernel, so their keys are lower case."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from vfruntime import lanes as L
from vfruntime.dtypes import ALL_DTYPES, FLOATS, INTEGERS, DType, bool_
from vfruntime.isa.spec import (
    Access,
    Attrs,
    Context,
    Effect,
    Illegal,
    Instruction,
    Template,
    dtypes,
    instruction,
    scalar,
)
from vfruntime.lanes import F32, U8, Fault, Lanes
from vfruntime.numerics import narrow, widen

DIVISION_BY_ZERO = Fault("division-by-zero", "a scalar is divided by zero")
SHIFT_OUT_OF_RANGE = Fault(
    "shift-count", "a scalar is shifted by {value}", "the count must be from 0 to one less than the width in bits"
)

_NUMBERS = (*INTEGERS, *FLOATS)
_BITS = (*INTEGERS, bool_)
_CONVERTIBLE = (*_NUMBERS, bool_)
_RESULT = scalar("result", access=Access.RETURN)
_A, _B = scalar("a"), scalar("b")


def _check_bits(attrs: Attrs) -> None:
    dtype, bits = attrs["T"], attrs["bits"]
    if not 0 <= bits <= (1 if dtype is bool_ else dtype.elem.unsigned.highest):
        raise Illegal(f"{bits} is not the bits of any {dtype}", template="bits")


@instruction("const", [dtypes(ALL_DTYPES), Template("bits", int)], [_RESULT], check=_check_bits)
def _const(op: Context) -> Lanes:
    """The scalar that has these bits."""
    return L.const_bits(op["bits"], op["T"].elem)


def _number(x: Lanes, dtype: DType) -> Lanes:
    return widen(x, dtype) if dtype in FLOATS else x


def _arithmetic(key: str, legal: Iterable[DType], compute: Callable[..., Lanes], doc: str, arity: int = 2) -> None:
    def semantics(op: Context, *operands: Lanes) -> Lanes:
        result = compute(*(_number(x, op["T"]) for x in operands))
        return narrow(result, op["T"]) if op["T"] in FLOATS else result

    Instruction(key, [dtypes(legal)], [_RESULT, *(_A, _B)[:arity]], semantics, doc)


_arithmetic("add", _NUMBERS, operator.add, "`a + b`. Integers wrap; half and bfloat16 compute in float32 and round.")
_arithmetic("sub", _NUMBERS, operator.sub, "`a - b`.")
_arithmetic("mul", _NUMBERS, operator.mul, "`a * b`.")
_arithmetic("div", FLOATS, operator.truediv, "`a / b`, correctly rounded.")
_arithmetic("and", _BITS, operator.and_, "`a & b`.")
_arithmetic("or", _BITS, operator.or_, "`a | b`.")
_arithmetic("xor", _BITS, operator.xor, "`a ^ b`.")
_arithmetic("min", _CONVERTIBLE, L.minimum, "The smaller operand. A NaN wins, and -0 is below +0.")
_arithmetic("max", _CONVERTIBLE, L.maximum, "The larger operand. A NaN wins, and -0 is below +0.")
_arithmetic("neg", _NUMBERS, operator.neg, "`-a`.", arity=1)
_arithmetic("invert", INTEGERS, operator.invert, "`~a`.", arity=1)
_arithmetic(
    "abs", _NUMBERS, lambda a: a if a.elem.kind == "u" else abs(a), "`abs(a)`. The lowest integer stays.", arity=1
)
_arithmetic("not", [bool_], lambda a: a ^ 1, "`not a`.", arity=1)


def _fallible(key: str) -> Callable[[Callable[..., Lanes]], Callable[..., Lanes]]:
    return instruction(key, [dtypes(INTEGERS)], [_RESULT, _A, _B], effects=Effect.FAULT)


@_fallible("floordiv")
def _floordiv(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """`a // b`, rounded down. Faults if `b` is zero."""
    op.require(b.ne(0), DIVISION_BY_ZERO)
    quotient = a / b
    if a.elem.kind == "u":
        return quotient
    return quotient - ((quotient * b).ne(a) & ((a ^ b) < 0)).to(a.elem)


@_fallible("mod")
def _mod(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """`a % b`, with the sign of `b`. Faults if `b` is zero."""
    return a - _floordiv(op, a, b) * b


def _shift_count(op: Context, count: Lanes) -> Lanes:
    op.require(count.view(count.elem.unsigned) < count.elem.bits, SHIFT_OUT_OF_RANGE, value=count)
    return count


@_fallible("shl")
def _shl(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """`a << b`, wrapping. Faults unless `b` is from 0 to one less than the width."""
    return a << _shift_count(op, b)


@_fallible("shr")
def _shr(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """`a >> b`, arithmetic if signed. Faults unless `b` is from 0 to one less than the width."""
    return a >> _shift_count(op, b)


def _comparison(key: str, holds: Callable[[Any, Any], Lanes], symbol: str) -> None:
    def semantics(op: Context, a: Lanes, b: Lanes) -> Lanes:
        return holds(_number(a, op["T"]), _number(b, op["T"])).to(U8)

    params = [scalar("result", bool_, Access.RETURN), _A, _B]
    Instruction(key, [dtypes(_CONVERTIBLE)], params, semantics, f"`a {symbol} b`. Only `!=` is true of a NaN.")


_comparison("eq", Lanes.eq, "==")
_comparison("ne", Lanes.ne, "!=")
_comparison("lt", operator.lt, "<")
_comparison("le", operator.le, "<=")
_comparison("gt", operator.gt, ">")
_comparison("ge", operator.ge, ">=")


@instruction("convert", [dtypes(_CONVERTIBLE), dtypes(_CONVERTIBLE, "U")], [_RESULT, scalar("a", "U")])
def _convert(op: Context, a: Lanes) -> Lanes:
    """The conversion of C. Integers wrap, and half and bfloat16 go by way of float32.

    A float becomes an integer by truncation; one that does not fit gives the nearest limit, and NaN gives 0.
    """
    target, value = op["T"], _number(a, op["U"])
    if target is bool_:
        return value.ne(0).to(U8)
    if target in FLOATS:
        return narrow(value.to(F32), target)
    if value.elem != F32:
        return value.to(target.elem)
    above, below = value >= float(target.elem.highest + 1), value <= float(target.elem.lowest)
    fitting = L.select(above | below | value.ne(value), 0.0, value).to(target.elem)
    return L.select(above, target.elem.highest, L.select(below, target.elem.lowest, fitting))


def _check_same_size(attrs: Attrs) -> None:
    target, source = attrs["T"], attrs["U"]
    if target.size != source.size:
        raise Illegal(f"{source} has {8 * source.size} bits, but {target} has {8 * target.size}", template="T")


@instruction(
    "bitcast",
    [dtypes(dtype for dtype in ALL_DTYPES if dtype is not bool_), dtypes(ALL_DTYPES, "U")],
    [_RESULT, scalar("a", "U")],
    check=_check_same_size,
)
def _bitcast(op: Context, a: Lanes) -> Lanes:
    """The same bits as another type of the same size."""
    return a.view(op["T"].elem)
