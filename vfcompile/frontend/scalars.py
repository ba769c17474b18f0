"""Scalar arithmetic: C's widths and promotions for typed values, and Python's exact numbers for literals."""

import cmath
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from vfcompile.frontend.builder import Builder, Operand, variant_of
from vfcompile.frontend.values import Constant, Mistake, describe, is_integer, is_literal, kind_of, type_of
from vfruntime import dtypes
from vfruntime.dtypes import FLOATS, DType, bool_, float32, int32, int64, uint64
from vfruntime.ir.graph import Value
from vfruntime.types import Kind

MAX_LITERAL_BITS = 4096

COMPARISONS = frozenset({"eq", "ne", "lt", "le", "gt", "ge"})
SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
    "shl": "<<",
    "shr": ">>",
    "neg": "-",
    "pos": "+",
    "invert": "~",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "min": "min",
    "max": "max",
    "abs": "abs",
}
_PYTHON_NAMES = {"div": "truediv", "and": "and_", "or": "or_", "shl": "lshift", "shr": "rshift"}
_MAY_WRAP = ("add", "sub", "mul")
_INTEGER_ONLY = frozenset({"floordiv", "mod", "and", "or", "xor", "shl", "shr", "invert"})


def literal(number: Any, dtype: DType) -> Constant:
    """A literal as a constant of a type, which it must fit."""
    if dtype.kind in ("int", "uint", "bool"):
        return _integer_literal(number, dtype)
    if dtype.dtype == np.uint8:
        if number != 0:
            raise Mistake(f"a {dtype} cannot be written as a number", f"give its bits: `bitcast({dtype}, uint8(...))`")
        return Constant(dtype, 0)
    constant = _rounded(number, dtype)
    if (isinstance(number, int) or cmath.isfinite(number)) != cmath.isfinite(constant.number):
        raise Mistake(f"{describe(number)} does not fit {dtype}", "use a wider type")
    if constant.number == 0 and number != 0:
        raise Mistake(f"{describe(number)} rounds to 0 in {dtype}", "use a wider type, or scale the data")
    return constant


def _integer_literal(number: Any, dtype: DType) -> Constant:
    if isinstance(number, complex) or (isinstance(number, float) and not number.is_integer()):
        hint = "convert the other operand first: a scalar with `float32(x)`, a register with Cast"
        raise Mistake(f"{describe(number)} does not fit {dtype}, which holds whole numbers", hint)
    lowest, highest = limits(dtype)
    if not lowest <= number <= highest:
        hint = f"use a wider type, or write `{dtype}(...)` to wrap it"
        raise Mistake(f"{describe(number)} does not fit {dtype}, which holds {lowest} to {highest}", hint)
    return Constant(dtype, dtype.elem.encode(int(number)))


def _rounded(number: Any, dtype: DType) -> Constant:
    try:
        with np.errstate(all="ignore"):
            exact = complex(number) if dtype.kind == "complex" else float(number)
            return Constant.of(dtype, np.array(exact).astype(dtype.dtype)[()])
    except OverflowError, TypeError:
        raise Mistake(f"{describe(number)} does not fit {dtype}") from None


def limits(dtype: DType) -> tuple[int, int]:
    return (0, 1) if dtype is bool_ else (dtype.elem.lowest, dtype.elem.highest)


def dtype_of(value: Any) -> DType:
    """A scalar's type. A literal that nothing else gives a type has the one that it would have in C."""
    if isinstance(value, Value | Constant):
        return value.type.element
    if isinstance(value, bool):
        return bool_
    if isinstance(value, int):
        return int32 if -(2**31) <= value < 2**31 else int64 if value < 2**63 else uint64
    return float32 if isinstance(value, float) else dtypes.complex64


def require_scalar(value: object) -> None:
    if kind_of(value) is not Kind.SCALAR:
        hint = "convert a register with Cast, or reinterpret it with `.view`" if kind_of(value) is Kind.REG else ""
        raise Mistake(f"expected a scalar, found {describe(value)}", hint)


def convert(builder: Builder, value: Any, dtype: DType) -> Operand:
    """An implicit conversion: a typed scalar converts as in C, and a literal must fit."""
    if is_literal(value):
        return literal(value, dtype)
    require_scalar(value)
    operand: Operand = value
    source = operand.type.element
    if source is dtype:
        return operand
    try:
        return builder.compute("convert", operand, T=dtype, U=source)
    except Mistake:
        hint = "`bitcast` reinterprets the bits of a scalar as another type of the same width"
        raise Mistake(f"a scalar {source} cannot be converted to {dtype}", hint) from None


def cast(builder: Builder, value: Any, dtype: DType) -> Operand:
    """`dtype(value)`: as `convert`, but a literal wraps, is truncated or overflows as it does in C."""
    if not is_literal(value):
        return convert(builder, value, dtype)
    if dtype is bool_:
        return Constant(bool_, int(bool(value)))
    if dtype.is_integer and isinstance(value, int):
        return Constant(dtype, dtype.elem.encode(value))
    if dtype.is_integer and isinstance(value, float) and cmath.isfinite(value):
        return literal(int(value), dtype)
    return literal(value, dtype) if dtype.is_integer or dtype.dtype == np.uint8 else _rounded(value, dtype)


def promoted(dtype: DType) -> DType:
    return int32 if dtype.kind in ("bool", "int", "uint") and dtype.size < 4 else dtype


def arithmetic_type(left: Any, right: Any) -> DType:
    """C's usual conversions. A literal takes the other operand's promoted type."""
    if is_literal(left) != is_literal(right):
        return promoted(dtype_of(right if is_literal(left) else left))
    one, other = promoted(dtype_of(left)), promoted(dtype_of(right))
    if one.is_integer and other.is_integer:
        return max(one, other, key=lambda dtype: (dtype.size, dtype.kind == "uint"))
    if one.is_integer or other.is_integer or one is other:
        return other if one.is_integer else one
    return float32


def common_type(left: Any, right: Any) -> DType:
    """The type of a choice between two scalars: they are promoted only if they differ."""
    typed = [dtype_of(value) for value in (left, right) if not is_literal(value)]
    if len(typed) == 1 and typed[0].kind in ("bool", "int", "uint"):
        lowest, highest = limits(typed[0])
        number = left if is_literal(left) else right
        if isinstance(number, int) and lowest <= number <= highest:
            return typed[0]
    elif dtype_of(left) is dtype_of(right):
        return dtype_of(left)
    return arithmetic_type(left, right)


def binary(builder: Builder, key: str, left: Any, right: Any) -> Any:
    if is_literal(left) and is_literal(right):
        return _exact(key, left, right)
    if key in ("pow", "matmul"):
        raise Mistake(f"`{SYMBOLS[key]}` does not work on typed scalars", "multiply or shift instead")
    if key in ("shl", "shr") and not is_literal(left):
        dtype = promoted(dtype_of(left))
    else:
        dtype = (common_type if key in ("min", "max") else arithmetic_type)(left, right)
    _check_arithmetic(key, dtype, left, right)
    if key in ("shl", "shr") and not is_literal(right) and dtype_of(right).size > dtype.size:
        right = _clamped_count(builder, right)
    return compute_in(dtype, builder, key, left, right)


def needs_no_promotion(key: str, variable: Any, operand: Any) -> bool:
    """Whether `variable += operand` has the same bits in the variable's own type, where `check` can see it wrap."""
    typed = not is_literal(variable) and is_integer(variable) and is_integer(operand) and dtype_of(variable).is_integer
    return typed and key in _MAY_WRAP and common_type(variable, operand) is dtype_of(variable)


def compute_in(dtype: DType, builder: Builder, key: str, left: Any, right: Any) -> Any:
    operands = convert(builder, left, dtype), convert(builder, right, dtype)
    result = builder.compute(key, *operands, T=dtype)
    if isinstance(result, Constant) and dtype.is_integer and key in _MAY_WRAP:
        return _keeping_overflow(builder, key, result, operands)
    return result


def _clamped_count(builder: Builder, count: Operand) -> Any:
    """A 64-bit count that is out of range must still be so once it is narrowed."""
    return binary(builder, "min", convert(builder, count, uint64), 2**31 - 1)


def _keeping_overflow(builder: Builder, key: str, result: Constant, operands: tuple[Any, Any]) -> Constant:
    """A wrap stays in the graph as an op, where `check` can see it."""
    if _python(key)(*(operand.number for operand in operands)) == result.number:
        return result
    return Constant(result.dtype, result.bits, builder.hoist(variant_of(key, T=result.dtype), *operands))


def unary(builder: Builder, key: str, value: Any) -> Any:
    if is_literal(value):
        return _exact(key, value)
    dtype = promoted(dtype_of(value))
    _check_arithmetic(key, dtype, value)
    operand = convert(builder, value, dtype)
    return operand if key == "pos" else builder.compute(key, operand, T=dtype)


def _check_arithmetic(key: str, dtype: DType, *operands: object) -> None:
    symbol = SYMBOLS[key]
    if not (dtype.is_integer or dtype in FLOATS or dtype is bool_):
        raise Mistake(f"`{symbol}` does not work on a scalar {dtype}", "it can only be moved, or read with `bitcast`")
    if key in _INTEGER_ONLY and (other := next((x for x in operands if not is_integer(x)), None)) is not None:
        raise Mistake(f"`{symbol}` takes integers, not {describe(other)}")
    if key == "div" and dtype.is_integer:
        hint = "convert the integer first, as in `1.0 / float32(n)`, or use `//` for a whole quotient"
        raise Mistake("`/` does not divide integer scalars", hint)


def _python(key: str) -> Callable[..., Any]:
    function: Callable[..., Any] = {"min": min, "max": max}.get(key) or getattr(operator, _PYTHON_NAMES.get(key, key))
    return function


def _exact(key: str, *numbers: Any) -> Any:
    too_large = Mistake(f"a literal may have at most {MAX_LITERAL_BITS} bits")
    if key in ("pow", "shl") and is_integer(numbers[1]) and numbers[1] > MAX_LITERAL_BITS:
        raise too_large
    try:
        result = _python(key)(*(int(x) if key == "invert" and isinstance(x, bool) else x for x in numbers))
    except ZeroDivisionError:
        raise Mistake("division by zero") from None
    except TypeError, ValueError, OverflowError:
        raise Mistake(f"`{SYMBOLS[key]}` has no result for {' and '.join(map(describe, numbers))}") from None
    if isinstance(result, int) and result.bit_length() > MAX_LITERAL_BITS:
        raise too_large
    return result


def truth(builder: Builder, value: Any) -> bool | Value:
    """A condition: a bool if it is known now, and otherwise a run-time bool."""
    if isinstance(value, Constant):
        return bool(value.number)
    if not isinstance(value, Value):
        return bool(value)
    if kind_of(value) is Kind.SCALAR:
        return builder.value(convert(builder, value, bool_))
    hint = "choose lane by lane with `Select(a, b, mask)`, and combine masks with `&`, `|` and `~`"
    per_lane = kind_of(value) in (Kind.REG, Kind.MASK)
    raise Mistake(f"a condition must be a scalar, not {type_of(value)}", hint if per_lane else "")


def ceil_division(builder: Builder, dividend: Any, divisor: Any) -> Any:
    """Rounds up without the overflow of `(a + b - 1) // b`. As in Ascend C, a divisor of zero gives zero."""
    for operand in (dividend, divisor):
        if not is_integer(operand):
            raise Mistake(f"CeilDivision takes integers, not {describe(operand)}")
    nonzero = truth(builder, divisor)
    if nonzero is False:
        return binary(builder, "mul", dividend, divisor)
    if nonzero is not True:
        dividend = binary(builder, "mul", dividend, nonzero)
        divisor = binary(builder, "add", divisor, binary(builder, "eq", divisor, 0))
    inexact = binary(builder, "ne", binary(builder, "mod", dividend, divisor), 0)
    return binary(builder, "add", binary(builder, "floordiv", dividend, divisor), inexact)
