"""The built-in functions: ours, and those of Python that a kernel may call."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

from vfcompile import language
from vfcompile.frontend import alternatives, operators, scalars
from vfcompile.frontend.frame import Frame
from vfcompile.frontend.values import Constant, Mistake, describe, dtype_from, is_literal, kind_of, plain, type_of
from vfruntime.enums import RegTrait
from vfruntime.ir.graph import Value
from vfruntime.types import Kind, register_type
lazy from vfcompile.frontend.printing import printf

_MATH = frozenset({"ceil", "cos", "exp", "floor", "ldexp", "log", "log10", "log2", "pow", "sin", "sqrt", "tan", "tanh"})


def _extreme(key: str) -> Callable[..., Any]:
    def extreme(frame: Frame, /, first: Any, *rest: Any) -> Any:
        if not rest:
            hint = alternatives.on_a_register(key) if kind_of(first) is Kind.REG else f"write `{key}(a, b)`"
            raise Mistake(f"`{key}` takes two or more values in a kernel", hint)
        return reduce(lambda best, value: operators.binary(frame, key, best, value), rest, first)

    return extreme


def _abs(frame: Frame, /, value: Any) -> Any:
    return operators.unary(frame, "abs", value)


def _len(frame: Frame, /, items: Any) -> int:
    if not isinstance(items, tuple | str):
        hint = alternatives.PASS_THE_COUNT if kind_of(items) is Kind.POINTER else alternatives.LANE_COUNT
        raise Mistake(f"{describe(items)} has no length", hint)
    return len(items)


def _on_constants(function: Any, numbers: tuple[Any, ...]) -> Any:
    name = f"math.{function.__name__}"
    if Kind.REG in map(kind_of, numbers):
        raise Mistake(f"`{name}` takes only compile-time numbers", alternatives.on_a_register(function.__name__))
    try:
        return function(*plain(numbers, f"an argument of `{name}`"))
    except (TypeError, ValueError, ArithmeticError) as error:
        raise Mistake(f"`{name}` failed: {error}") from None


def _over_tuples(function: Callable[..., Any]) -> Callable[..., Any]:
    def over_tuples(frame: Frame, /, first: Any, *rest: Any) -> tuple[Any, ...]:
        if not all(isinstance(items, tuple) for items in (first, *rest)) or (rest and function is not zip):
            raise Mistake(f"`{function.__name__}` takes {'tuples' if function is zip else 'one tuple'} in a kernel")
        return tuple(function(first, *rest))

    return over_tuples


def _number(kind: type, example: str) -> Callable[..., Any]:
    def number(frame: Frame, /, value: Any) -> Any:
        if isinstance(value, Value):
            raise Mistake(f"`{kind.__name__}` has no width", f"convert with a dtype, as in `{example}(x)`")
        try:
            return kind(plain(value, "the argument"))
        except TypeError, ValueError, OverflowError:
            raise Mistake(f"{describe(value)} cannot be made {'an int' if kind is int else 'a float'}") from None

    return number


def _lanes(frame: Frame, /, dtype: Any, trait: Any = RegTrait.RegTraitNumOne) -> int:
    if not isinstance(trait, RegTrait):
        raise Mistake(f"expected RegTraitNumOne or RegTraitNumTwo, found {describe(trait)}")
    return register_type(dtype_from(dtype), trait).lanes


def _sizeof(frame: Frame, /, dtype: Any) -> int:
    return dtype_from(dtype).size


def _bitcast(frame: Frame, /, dtype: Any, value: Any) -> Any:
    target = dtype_from(dtype)
    scalars.require_scalar(value)
    if is_literal(value):
        if isinstance(value, int) and -(2 ** (8 * target.size - 1)) <= value < 2 ** (8 * target.size):
            return Constant(target, value % 2 ** (8 * target.size))
        value = scalars.literal(value, scalars.dtype_of(value))
    source = scalars.dtype_of(value)
    if source.size != target.size:
        raise Mistake(f"bitcast cannot turn {type_of(value)} into {target}: their widths differ", "convert it first")
    return value if source is target else frame.builder.compute("bitcast", value, T=target, U=source)


def _ceil_division(frame: Frame, /, dividend: Any, divisor: Any) -> Any:
    return scalars.ceil_division(frame.builder, dividend, divisor)


def _static_assert(frame: Frame, /, condition: Any, message: Any = "") -> None:
    if not plain(condition, "the condition of static_assert"):
        raise Mistake(f"static assertion failed: {message}" if message else "static assertion failed")


def _printf(frame: Frame, /, format: Any, *values: Any) -> None:
    printf(frame.builder, format, list(values))


_IMPLEMENTATIONS: tuple[tuple[Any, Callable[..., Any]], ...] = (
    (language.lanes, _lanes),
    (language.sizeof, _sizeof),
    (language.bitcast, _bitcast),
    (language.CeilDivision, _ceil_division),
    (language.static_assert, _static_assert),
    (language.printf, _printf),
    (min, _extreme("min")),
    (max, _extreme("max")),
    (abs, _abs),
    (len, _len),
    *((function, _over_tuples(function)) for function in (enumerate, reversed, zip)),
    (int, _number(int, "int32")),
    (float, _number(float, "float32")),
)


def implementation_of(function: Any) -> Callable[..., Any] | None:
    """What lowers a call of a built-in function, given the frame and the arguments' values."""
    if getattr(function, "__self__", None) is math and function.__name__ in _MATH:
        return lambda frame, /, *numbers: _on_constants(function, numbers)
    return next((implementation for known, implementation in _IMPLEMENTATIONS if function is known), None)
