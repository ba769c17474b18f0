"""The ops that are syntax in a kernel, as C++ expressions with the same value."""

import math

import numpy as np

from vfcompile.frontend.scalars import COMPARISONS
from vfcompile.frontend.values import Constant
from vfruntime.dtypes import FLOATS, DType, bool_, float32, integer, uint32, uint64
from vfruntime.ir.graph import Op

from . import integers
from .expressions import Expr, Level, element, is_whole, number, offset, plane, scalar, typed, view
from .helpers import Helpers

_ZERO = scalar("0.0f", float32)


def expression(op: Op, operands: list[Expr], helpers: Helpers) -> Expr:
    key, dtype, result = op.instruction.key, op.attrs["T"], op.results[0].type
    match key:
        case "const":
            return _constant(Constant(dtype, op.attrs["bits"]), helpers)
        case "view.pointer" | "view.reg":
            return view(operands[0], result)
        case "plane":
            return plane(operands[0], op.attrs["index"], result)
        case "offset":
            return offset(*operands)
        case "load":
            return element(operands[0])
        case "convert":
            return convert(operands[0], dtype, helpers)
        case "bitcast":
            return bitcast(operands[0], op.attrs["U"], dtype, helpers)
    return (_on_floats if dtype in FLOATS else _on_integers)(key, dtype, operands, helpers)


def _constant(constant: Constant, helpers: Helpers) -> Expr:
    dtype, bits = constant.dtype, constant.bits
    if dtype is bool_:
        return scalar("true" if bits else "false", bool_, bounds=(bits, bits))
    if dtype.is_integer:
        return number(int(constant.number))
    if dtype not in FLOATS or not math.isfinite(constant.number):
        pattern = scalar(f"0x{bits:0{2 * dtype.size}X}U", uint64 if dtype.size == 8 else uint32, bounds=(bits, bits))
        return helpers.call("bitcast", dtype, integer(dtype.size, signed=False), pattern)
    # Every half and bfloat16 is a float, and these are the fewest digits that give that float.
    digits = str(np.float32(constant.number))
    return typed(scalar(f"{digits}f", float32, Level.UNARY if digits[0] == "-" else Level.ATOM), dtype)


def convert(value: Expr, dtype: DType, helpers: Helpers) -> Expr:
    if dtype in FLOATS:
        return typed(typed(value, float32), dtype)
    if is_whole(value.dtype):
        return integers.convert(value, dtype)
    if dtype is bool_:
        return integers.joined("ne", typed(value, float32), _ZERO, bool_)
    return helpers.call("truncate", dtype, float32, typed(value, float32))


def bitcast(value: Expr, source: DType, dtype: DType, helpers: Helpers) -> Expr:
    if is_whole(source) and dtype.is_integer:
        return integers.convert(value, dtype)
    return value if source is dtype else helpers.call("bitcast", dtype, source, value)


def _on_floats(key: str, dtype: DType, operands: list[Expr], helpers: Helpers) -> Expr:
    wide = [typed(operand, float32) for operand in operands]
    if key in COMPARISONS:
        return integers.joined(key, wide[0], wide[1], bool_)
    if key in ("min", "max", "abs"):
        return typed(helpers.call(key, float32, float32, *wide), dtype)
    if key == "neg":
        return typed(scalar(f"-{wide[0].within(Level.ATOM)}", float32, Level.UNARY), dtype)
    return typed(integers.joined(key, wide[0], wide[1], float32), dtype)


def _on_integers(key: str, dtype: DType, operands: list[Expr], helpers: Helpers) -> Expr:
    a, b = operands[0], operands[-1]
    if key in COMPARISONS:
        return integers.compare(key, dtype, a, b)
    if key in ("neg", "invert"):
        return (integers.negated if key == "neg" else integers.inverted)(dtype, a)
    if key == "not":
        return scalar(f"!{a.within(Level.ATOM)}", bool_, Level.UNARY)
    if key == "abs":
        return a if a.bounds[0] >= 0 else helpers.call(key, dtype, dtype, a)
    if key in ("min", "max"):
        return _extreme(key, dtype, a, b, helpers)
    if key in ("floordiv", "mod") and min(a.bounds[0], b.bounds[0]) < 0:
        return _floored(key, dtype, a, b, helpers)
    return integers.binary(key, dtype, a, b)


def _extreme(key: str, dtype: DType, a: Expr, b: Expr, helpers: Helpers) -> Expr:
    if all(one.is_literal or one.text.replace(".", "").isidentifier() for one in (a, b)):
        chosen = integers.choice(integers.compare("lt" if key == "min" else "gt", dtype, a, b), a, b, dtype)
    else:
        chosen = helpers.call(key, dtype, dtype, a, b)
    low, high = map(min if key == "min" else max, a.bounds, b.bounds, strict=True)
    return chosen._replace(bounds=(low, high))


def _floored(key: str, dtype: DType, a: Expr, b: Expr, helpers: Helpers) -> Expr:
    least, most = b.bounds
    if b.is_literal and most > 0 and most.bit_count() == 1:
        operator, operand = ("shr", most.bit_length() - 1) if key == "floordiv" else ("and", most - 1)
        return integers.binary(operator, dtype, a, number(operand))
    result = helpers.call(key, dtype, dtype, a, b)
    return result._replace(bounds=(0, most - 1)) if key == "mod" and least > 0 else result
