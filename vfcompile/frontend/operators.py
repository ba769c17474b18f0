"""Python's operators on registers, masks, pointers, scalars and compile-time values."""

from typing import Any

from vfcompile.frontend import alternatives, scalars
from vfcompile.frontend.frame import Argument, Frame
from vfcompile.frontend.instructions import call_operation, offset
from vfcompile.frontend.overloads import Call, NoOverload, choose
from vfcompile.frontend.scalars import COMPARISONS, SYMBOLS
from vfcompile.frontend.values import Mistake, describe, is_integer, is_literal, kind_of, plain
from vfcompile.operation import OPERATIONS
from vfruntime.dtypes import as_dtype, integer
from vfruntime.enums import CMPMODE
from vfruntime.ir.graph import MAX_OPS
from vfruntime.types import Kind

_REGISTER_OPS = {
    "add": "Add",
    "sub": "Sub",
    "mul": "Mul",
    "div": "Div",
    "min": "Min",
    "max": "Max",
    "and": "And",
    "or": "Or",
    "xor": "Xor",
    "shl": "ShiftLeft",
    "shr": "ShiftRight",
    "neg": "Neg",
    "invert": "Not",
    "abs": "Abs",
    **dict.fromkeys(COMPARISONS, "Compare"),
}
_MASK_KEYS = frozenset({"and", "or", "xor", "invert"})
_SWAPPED = {
    **{key: key for key in ("add", "mul", "min", "max", "eq", "ne")},
    "lt": "gt",
    "gt": "lt",
    "le": "ge",
    "ge": "le",
}
_REGISTER_HINTS = {
    "floordiv": "on integer registers `/` is Div, which rounds toward zero",
    "mod": "the device has no remainder: use `x - x / y * y`",
    "pow": "multiply, or use Exp and Ln",
}


def binary(frame: Frame, key: str, left: Any, right: Any) -> Any:
    kinds = kind_of(left), kind_of(right)
    if kinds == (Kind.SCALAR, Kind.SCALAR):
        return scalars.binary(frame.builder, key, left, right)
    if key in _REGISTER_OPS and kinds == (Kind.REG, Kind.REG) or key in _MASK_KEYS and kinds == (Kind.MASK,) * 2:
        return call_operation(frame, _call(frame, key, left, right))
    if key in _REGISTER_OPS and set(kinds) == {Kind.REG, Kind.SCALAR}:
        return _with_scalar(frame, key, left, right)
    if key in ("add", "sub") and kinds == (Kind.POINTER, Kind.SCALAR):
        return offset(frame.builder, left, right, backwards=key == "sub")
    if key == "add" and kinds == (Kind.SCALAR, Kind.POINTER):
        return offset(frame.builder, right, left)
    if key in ("eq", "ne") and None in kinds and set(kinds) <= {None, Kind.SCALAR}:
        return same_constant(left, right) == (key == "eq")
    if key == "add" and (type(left), type(right)) in ((tuple, tuple), (str, str)):
        if len(left) + len(right) > MAX_OPS:
            raise frame.builder.too_large()
        return left + right
    hint = _REGISTER_HINTS.get(key, "") if Kind.REG in kinds else ""
    if Kind.POINTER in kinds:
        hint = alternatives.LOAD_FIRST
    if Kind.MASK in kinds:
        hint = "masks combine with `&`, `|`, `^` and `~`; `Select(a, b, mask)` applies one to registers"
    raise Mistake(f"`{SYMBOLS[key]}` does not work on {describe(left)} and {describe(right)}", hint)


def unary(frame: Frame, key: str, value: Any) -> Any:
    kind = kind_of(value)
    if kind is Kind.SCALAR:
        return scalars.unary(frame.builder, key, value)
    if kind is Kind.REG and key == "pos":
        return value
    if kind is Kind.REG or (kind is Kind.MASK and key in _MASK_KEYS):
        return call_operation(frame, _call(frame, key, value))
    raise Mistake(f"`{SYMBOLS[key]}` does not work on {describe(value)}")


def same_constant(left: Any, right: Any) -> bool:
    one, other = (plain(value, "each side of this comparison") for value in (left, right))
    return bool((as_dtype(one) if one is bool else one) == (as_dtype(other) if other is bool else other))


def _call(frame: Frame, key: str, *operands: Any, suffix: str = "") -> Call:
    operation = OPERATIONS[_REGISTER_OPS[key] + suffix]
    arguments = [Argument(operand, frame.builder.span) for operand in operands]
    return Call(operation[CMPMODE[key.upper()]] if key in COMPARISONS else operation, arguments, {}, 1)


def _with_scalar(frame: Frame, key: str, left: Any, right: Any) -> Any:
    """The op's scalar form if the device has one; otherwise the scalar is spread over a register."""
    if kind_of(left) is Kind.SCALAR and key in _SWAPPED:
        key, left, right = _SWAPPED[key], right, left
    register, scalar = (left, right) if kind_of(left) is Kind.REG else (right, left)
    dtype, shift = register.type.element, key in ("shl", "shr")
    if dtype.is_integer and not is_literal(scalar) and not is_integer(scalar):
        hint = f"Cast the register, or write `{dtype}(...)` to drop the fraction"
        raise Mistake(f"`{SYMBOLS[key]}` would truncate {describe(scalar)} to suit {register.type}", hint)
    if register is left and f"{_REGISTER_OPS[key]}s" in OPERATIONS:
        call = _call(frame, key, left, right, suffix="s")
        if shift or _is_legal(frame, call):
            return call_operation(frame, call)
    if shift and dtype.is_integer:
        dtype = integer(dtype.size, signed=scalars.promoted(scalars.dtype_of(scalar)).kind == "int")
    duplicate = OPERATIONS["Duplicate"][dtype, register.type.trait]
    spread = call_operation(frame, Call(duplicate, [Argument(scalar, frame.builder.span)], {}, 1))
    return call_operation(frame, _call(frame, key, *((left, spread) if register is left else (spread, right))))


def _is_legal(frame: Frame, call: Call) -> bool:
    try:
        choose(call, frame.compilation.choices)
    except NoOverload:
        return False
    return True
