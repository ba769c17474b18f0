"""C's scalar arithmetic in Python, with a cast wherever the two languages could differ."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .literals import converted, fits, is_spelled_exactly, literal, reinterpreted, scalar_type
from .model import BOOL, DEDUCED, DOUBLE, FLOAT32, INT32, Binding, Bounds, Enumeration, Scalar, Value, typed
from .syntax import Untranslatable

# Defined in the output when it divides integers that may be negative, or numbers of a template parameter's type.
TRUNCATING = {"/": "c_div", "%": "c_mod"}
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq,
    "!=": operator.ne,
}  # fmt: skip


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_OPERATORS: dict[str, tuple[Binding, Callable[[Any, Any], Any]]] = {
    "+": (Binding.SUM, operator.add),
    "-": (Binding.SUM, operator.sub),
    "*": (Binding.PRODUCT, operator.mul),
    "/": (Binding.PRODUCT, _quotient),
    "%": (Binding.PRODUCT, lambda left, right: left - _quotient(left, right) * right),
    "<<": (Binding.SHIFT, operator.lshift),
    ">>": (Binding.SHIFT, operator.rshift),
    "&": (Binding.BIT_AND, operator.and_),
    "^": (Binding.BIT_XOR, operator.xor),
    "|": (Binding.BIT_OR, operator.or_),
} | {symbol: (Binding.COMPARISON, function) for symbol, function in COMPARISONS.items()}


def promoted(type_: Scalar) -> Scalar:
    return INT32 if type_.is_integer and type_.bits < 32 else type_


def common_type(left: Scalar, right: Scalar) -> Scalar:
    """C's usual arithmetic conversions."""
    if not (left.known and right.known):
        return DEDUCED
    return max(promoted(left), promoted(right), key=lambda t: (not t.is_integer, t.bits, t.text[0] == "u"))


def cast(value: Value, target: Scalar) -> Value:
    """`static_cast`: the result has `target` as its type in both languages."""
    if isinstance(value.type, Enumeration) and value.constant is not None:
        value = literal(value.constant, INT32)
    source = scalar_type(value)
    if value.held == target:
        return replace(value, type=target, variable=None)
    if target == BOOL:
        return condition(value)
    constant = None
    if value.constant is not None and (target.is_integer or target.is_float):
        constant = converted(value.constant, target)
    if target == DOUBLE:
        if constant is None:
            raise Untranslatable("the vector unit has no double; write the literal with an `f`")
        return literal(constant, DOUBLE)
    if constant is not None and value.held is None and constant != value.constant and target.is_integer:
        value = literal(constant, target)
    argument = value.text if target == FLOAT32 else exact(value).text
    keeps_range = source.is_integer and target.is_integer and fits(value.bounds, target)
    result = typed(f"{target.text}({argument})", target, static=value.static)
    return replace(result, constant=constant, limits=value.bounds if keeps_range else None, operand=value)


def exact(value: Value) -> Value:
    """`value`, safe to convert to any type: 0.1f is not the Python literal 0.1."""
    if value.type == FLOAT32 and value.held is None and not is_spelled_exactly(value):
        return cast(value, FLOAT32)
    return value


def pinned(value: Value) -> Value:
    """`value` with its C++ type in Python too, for a place that deduces a type from it."""
    return cast(value, value.type) if isinstance(value.type, Scalar) and value.type != DEDUCED else value


def assignable(value: Value, target: Scalar) -> Value:
    """`value` for a place declared as `target`, which converts by itself but drops no fraction and wraps no literal."""
    if isinstance(value.type, Enumeration) or target == BOOL:
        return cast(value, target)
    source = scalar_type(value)
    if value.held is not None:
        may_drop_fraction = not (value.held.is_integer or target.is_float)
        return cast(value, target) if may_drop_fraction else value
    if source.is_integer and (target.is_float or fits(value.bounds, target if target.is_integer else BOOL)):
        return value
    if source.is_float and target.is_float:
        return value if target == FLOAT32 else exact(value)
    return cast(value, target)


def bitcast(value: Value, target: Scalar) -> Value:
    source = scalar_type(value)
    if source == target:
        return value
    if source.known and target.known and source.bits != target.bits:
        raise Untranslatable(f"{source.text} and {target.text} differ in size, so the bits do not carry over")
    result = typed(f"vf.bitcast({target.text}, {pinned(value).text})", target, static=value.static)
    if value.constant is None or not (target.is_integer or target.is_float):
        return result
    number = reinterpreted(value.constant, source, target)
    # A Python float would not keep a NaN's payload.
    return result if math.isnan(number) else replace(result, constant=number)


def condition(value: Value) -> Value:
    return value if value.type == BOOL else binary("!=", value, literal(0, INT32))


def boolean(text: str, binding: Binding, *operands: Value, constant: int | None = None) -> Value:
    return Value(text, BOOL, binding, BOOL, constant, all(operand.static for operand in operands))


def unary(symbol: str, value: Value) -> Value:
    if symbol in ("!", "not"):
        test = condition(value)
        negated = None if test.constant is None else int(not test.constant)
        return boolean(f"not {test.within(Binding.BIT_OR)}", Binding.NOT, test, constant=negated)
    value = _number(value)
    type_ = promoted(scalar_type(value))
    if symbol == "+":
        return replace(value, type=type_, variable=None)
    constant: int | float | None = None
    limits = None
    if type_.is_integer:
        low, high = value.bounds
        limits = (-high, -low) if symbol == "-" else (~high, ~low)
        if not (fits(limits, type_) and (value.held is None or fits(limits, promoted(value.held)))):
            value, limits = cast(value, type_), None
    if value.constant is not None:
        constant = converted(-value.constant if symbol == "-" else ~int(value.constant), type_)
    held = value.held and promoted(value.held)
    return Value(symbol + value.within(Binding.ATOM), type_, Binding.UNARY, held, constant, value.static, limits)


def binary(symbol: str, left: Value, right: Value) -> Value:
    symbol = {"and": "&&", "or": "||"}.get(symbol, symbol)
    if symbol in ("&&", "||"):
        return _logical(symbol, condition(left), condition(right))
    if symbol not in _OPERATORS:
        raise Untranslatable(f"the operator `{symbol}` has no Python form")
    if left.type == right.type and symbol in ("==", "!=") and (left.type == BOOL or _is_enum(left)):
        return _joined(symbol, left, right, BOOL, _folded(symbol, left, right, INT32))
    left, right = _number(left), _number(right)
    shift = symbol in ("<<", ">>")
    type_ = promoted(scalar_type(left)) if shift else common_type(scalar_type(left), scalar_type(right))
    if type_.is_integer and scalar_type(right).is_integer:
        return _integer(symbol, left, right, type_)
    if type_.is_float:
        return _floating(symbol, left, right, type_)
    if symbol in TRUNCATING:
        return _truncating(symbol, pinned(left), pinned(right), DEDUCED)
    return _joined(symbol, pinned(left), pinned(right), DEDUCED, None)


def _is_enum(value: Value) -> bool:
    return isinstance(value.type, Enumeration)


def _number(value: Value) -> Value:
    return cast(value, INT32) if value.type == BOOL or _is_enum(value) else value


def _logical(symbol: str, left: Value, right: Value) -> Value:
    word, binding, decisive = ("and", Binding.AND, 0) if symbol == "&&" else ("or", Binding.OR, 1)
    constant = None if left.constant is None else decisive if left.constant == decisive else right.constant
    text = f"{left.within(binding)} {word} {right.within(Binding.AND + (symbol == '&&'))}"
    return boolean(text, binding, left, right, constant=None if constant is None else int(constant))


def _joined(symbol: str, left: Value, right: Value, held: Scalar | None, constant: int | float | None) -> Value:
    binding = _OPERATORS[symbol][0]
    compares = symbol in COMPARISONS
    spelled = "//" if symbol == "/" and (held is None or held.is_integer) else symbol
    # Python needs no brackets in `(a & b) == 0`, but a reader who knows C does.
    tighter = Binding.SHIFT if compares else binding + 1
    text = f"{left.within(tighter if compares else binding)} {spelled} {right.within(tighter)}"
    held = BOOL if compares else held
    return Value(text, held or INT32, binding, held, constant, left.static and right.static)


def _folded(symbol: str, left: Value, right: Value, type_: Scalar) -> int | float | None:
    if left.constant is None or right.constant is None:
        return None
    first, second = converted(left.constant, type_), converted(right.constant, type_)
    if symbol in TRUNCATING and second == 0:
        if type_.is_integer:
            raise Untranslatable("division by zero")
        return math.copysign(math.inf, first) * math.copysign(1, second) if first else math.nan
    if symbol in ("<<", ">>") and not 0 <= right.constant < type_.bits:
        raise Untranslatable(f"shifting {type_.text} by {right.constant} is undefined in C++")
    result = first / second if symbol == "/" and type_.is_float else _OPERATORS[symbol][1](first, second)
    return converted(result, BOOL if symbol in COMPARISONS else type_)


def _floating(symbol: str, left: Value, right: Value, type_: Scalar) -> Value:
    if symbol not in COMPARISONS and symbol not in "+-*/":
        raise Untranslatable(f"`{symbol}` needs integers")
    constant = _folded(symbol, left, right, type_)
    if type_ == DOUBLE and constant is not None:
        return literal(constant, BOOL if symbol in COMPARISONS else DOUBLE)
    if right.held != type_ or left.held is not None:
        left = cast(left, type_)
    return _joined(symbol, left, right if right.held is None else cast(right, type_), type_, constant)


def _integer(symbol: str, left: Value, right: Value, type_: Scalar) -> Value:
    constant = _folded(symbol, left, right, type_)
    shift = symbol in ("<<", ">>")
    signed = type_.bounds[0] < 0
    if symbol in TRUNCATING and signed and min(left.bounds[0], right.bounds[0]) < 0:
        if constant is not None:
            return literal(constant, type_)
        return _truncating(symbol, cast(left, type_), cast(right, type_), type_)
    limits = _result_bounds(symbol, left.bounds, right.bounds)
    spans = [left.bounds, limits] if shift else [left.bounds, right.bounds, limits]
    unwrapped = all(span is not None and fits(span, type_) for span in spans)
    held = _held_type(left, right, shift)
    if held != type_ and not (unwrapped and all(span and (not held or fits(span, held)) for span in spans)):
        left, held = cast(left, type_), type_
    if not _literals_fit(left, right, shift) or _held_type(left, right, shift) != held:
        left, right, held = cast(left, type_), right if shift else _operand(right, type_), type_
    result = _joined(symbol, left, right, held, constant)
    if symbol in COMPARISONS:
        return result
    if limits and signed and symbol in "+-*":  # C++ lets us assume that these do not overflow.
        limits, unwrapped = (max(limits[0], type_.bounds[0]), min(limits[1], type_.bounds[1])), True
    return replace(result, type=type_, limits=limits if unwrapped else None)


def _operand(value: Value, type_: Scalar) -> Value:
    harmless = fits(value.bounds, type_) if value.held is None else common_type(value.held, type_) == type_
    return value if harmless else cast(value, type_)


def _held_type(left: Value, right: Value, shift: bool) -> Scalar | None:
    """The type that the kernel's compiler gives to an operation on these."""
    held = [value.held for value in ([left] if shift else [left, right]) if value.held]
    return common_type(held[0], held[-1]) if held else None


def _literals_fit(left: Value, right: Value, shift: bool) -> bool:
    if shift:
        return left.held is not None or right.held is None
    pairs = (left, right), (right, left)
    return all(one.held or not other.held or fits(one.bounds, other.held) for one, other in pairs)


def _result_bounds(symbol: str, left: Bounds, right: Bounds) -> Bounds | None:
    """The range of the result in unbounded integers, where it is easy to tell."""
    if symbol in COMPARISONS:
        return 0, 1
    natural = min(left[0], right[0]) >= 0
    if symbol in "+-*" or symbol in ("<<", ">>") and 0 <= right[0] <= right[1] < 64:
        corners = [_OPERATORS[symbol][1](first, second) for first in left for second in right]
        return min(corners), max(corners)
    if not natural or symbol == "<<":
        return None
    if symbol == "/":
        return left[0] // max(right[1], 1), left[1] // max(right[0], 1)
    if symbol in ("%", "&"):
        return 0, min(left[1], right[1])
    return 0, (1 << max(left[1], right[1]).bit_length()) - 1


def _truncating(symbol: str, left: Value, right: Value, type_: Scalar) -> Value:
    return typed(f"{TRUNCATING[symbol]}({left.text}, {right.text})", type_, static=left.static and right.static)


def _deduced_from(*values: Value) -> Scalar:
    """Their common type, for the kernel's compiler to work out. A folded `if` would not convert by itself."""
    samples = (one.within(Binding.PRODUCT) if one.type == DEDUCED else f"{one.type.text}(0)" for one in values)
    return Scalar(f"({' + '.join(samples)}).dtype")


def choose(test: Value, yes: Value, no: Value) -> Value:
    """`test ? yes : no`."""
    type_, held, limits = yes.type, None, None
    if isinstance(yes.type, Scalar) and isinstance(no.type, Scalar):
        type_ = yes.type if yes.type == no.type else common_type(yes.type, no.type)
        if type_.is_integer and fits(yes.bounds, type_) and fits(no.bounds, type_):
            limits = min(yes.bounds[0], no.bounds[0]), max(yes.bounds[1], no.bounds[1])
        if not (test.static and limits and yes.held is None and no.held is None):
            common = _deduced_from(yes, no) if type_ == DEDUCED else type_
            yes, no, held = cast(yes, common), cast(no, common), type_
    elif yes.type != no.type:
        raise Untranslatable(f"the two sides of `?:` are a {yes.type.text} and a {no.type.text}")
    text = f"{yes.within(Binding.OR)} if {test.within(Binding.OR)} else {no.text}"
    result = Value(text, type_, Binding.CONDITIONAL, held, None, test.static and yes.static and no.static, limits)
    if test.constant is None:
        return result
    taken = yes if test.constant else no
    return replace(result, constant=taken.constant, parts=taken.parts)
