"""Calls: of ops, callees, types and the built-in functions."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from enum import Enum
from functools import reduce
from inspect import signature
from typing import Any

from vfcompile import language
from vfcompile.frontend import operators, scalars
from vfcompile.frontend.annotations import Pattern, interpret, is_kernel_type, is_struct
from vfcompile.frontend.callees import inline
from vfcompile.frontend.frame import Frame
from vfcompile.frontend.instructions import call_operation
from vfcompile.frontend.overloads import Call
from vfcompile.frontend.values import Constant, Echo, Mistake, describe, dtype_from, is_literal, plain, type_of
from vfcompile.language import Callee
from vfcompile.operation import OPERATIONS, Operation
from vfruntime.dtypes import as_dtype
from vfruntime.enums import RegTrait
from vfruntime.ir.graph import Value
from vfruntime.types import Type, register_type

_MATH = frozenset({"ceil", "cos", "exp", "floor", "ldexp", "log", "log10", "log2", "pow", "sin", "sqrt", "tan", "tanh"})
_ALTERNATIVES: dict[Any, str] = {
    print: 'use `vf.printf("%s\\n", x)`',
    range: "it can only be what a `for` loop runs over",
    language.static_range: "it can only be what a `for` loop runs over",
    sum: "use `Reduce[ReduceType.SUM]`, or a loop",
    round: "use `Truncate` on a register",
}


def call(frame: Frame, function: Any, node: ast.Call, wanted: int) -> Any:
    if any(keyword in frame.definition.refused for keyword in node.keywords):
        raise Echo
    if isinstance(function, Callee):
        return inline(frame, function, node, wanted)
    implementation = None if isinstance(function, Operation) else _implementation(function)
    arguments = frame.each(frame.argument, [*node.args, *(keyword.value for keyword in node.keywords)])
    positional = arguments[: len(node.args)]
    keywords = {
        str(keyword.arg): given for keyword, given in zip(node.keywords, arguments[len(node.args) :], strict=True)
    }
    frame.at(node)
    if implementation is None:
        return call_operation(frame, Call(function, positional, keywords, wanted))
    values, named = [frame.use(given) for given in positional], {k: frame.use(given) for k, given in keywords.items()}
    if not _accepts(implementation, len(values), named):
        raise Mistake(f"`{ast.unparse(node.func)}` does not take these arguments", _usage(function, implementation))
    result = implementation(frame, *values, **named)
    if (result is None) == bool(wanted):
        raise Mistake(f"{describe(function)} gives no value" if wanted else "this value is discarded")
    return result


def _accepts(implementation: Callable[..., Any], count: int, named: dict[str, Any]) -> bool:
    code = implementation.__code__
    if not named and count + 1 == code.co_argcount:
        return True
    try:
        signature(implementation).bind(None, *range(count), **named)
    except TypeError:
        return False
    return True


def _usage(function: Any, implementation: Callable[..., Any]) -> str:
    if is_kernel_type(function):
        return "write `RegTensor[T]()` or `MaskReg()`: a type goes in square brackets, and Duplicate fills a register"
    names = getattr(function, "_fields", None) or list(signature(implementation).parameters)[1:]
    return f"it takes ({', '.join(names)})"


def _implementation(function: Any) -> Callable[..., Any]:
    if is_kernel_type(function):
        return lambda frame, /: frame.variables.declare(declared_type(frame, function))
    if is_struct(function):
        return lambda frame, /, *values, **named: _construct(function, values, named)
    if not isinstance(function, str) and (dtype := as_dtype(function)):
        return lambda frame, /, value: scalars.cast(frame.builder, value, dtype)
    if not callable(function):
        raise Mistake(f"{describe(function)} cannot be called")
    for builtin, implementation in _BUILTINS:
        if function is builtin:
            return implementation
    if getattr(function, "__self__", None) is math and function.__name__ in _MATH:
        return lambda frame, /, *numbers: _on_constants(function, numbers)
    if hasattr(function, "specialize"):
        raise Mistake(f"a kernel cannot call the kernel {describe(function)}", "decorate that with @simd_callee")
    hint = next((hint for known, hint in _ALTERNATIVES.items() if known is function), None)
    if (similar := getattr(function, "__name__", "").capitalize()) in OPERATIONS:
        hint = f"on a register, use `{similar}`"
    hint = hint or "decorate it with @simd_callee, or call it outside the kernel and keep the result in a global"
    raise Mistake(f"{describe(function)} is a plain Python function, which a kernel cannot call", hint)


def declared_type(frame: Frame, written: Any) -> Type:
    """The type that an annotation or a constructor in a function's body names."""
    pattern = interpret(written, frame.resolve)
    if not isinstance(pattern, Pattern):
        raise Mistake(f"{describe(written)} is only for parameters", "a local that is set once is already a constant")
    return pattern.type(frame.bindings)


def _construct(cls: Any, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
    try:
        made = cls(*values, **named)
    except TypeError:
        raise Mistake(f"{cls.__name__} does not take these arguments", f"it takes ({', '.join(cls._fields)})") from None
    check_options(made)
    return made


def check_options(options: Any) -> None:
    """In a CastTrait and its like, a field whose default is an enum member takes only members of that enum."""
    for name, default in getattr(options, "_field_defaults", {}).items():
        given = getattr(options, name)
        if isinstance(default, Enum) and not isinstance(given, type(default)):
            message = f"`{name}` of {type(options).__name__} must be a {type(default).__name__}, not {describe(given)}"
            raise Mistake(message, f"its fields are ({', '.join(options._fields)})")


def _extreme(key: str) -> Callable[..., Any]:
    def extreme(frame: Frame, /, first: Any, second: Any, *rest: Any) -> Any:
        return reduce(lambda best, value: operators.binary(frame, key, best, value), (second, *rest), first)

    return extreme


def _abs(frame: Frame, /, value: Any) -> Any:
    return operators.unary(frame, "abs", value)


def _len(frame: Frame, /, items: Any) -> int:
    if not isinstance(items, tuple | str):
        raise Mistake(
            f"{describe(items)} has no length", "pass the count as a parameter; `vf.lanes(T)` is a register's"
        )
    return len(items)


def _on_constants(function: Any, numbers: tuple[Any, ...]) -> Any:
    name = f"math.{function.__name__}"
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
        except (TypeError, ValueError, OverflowError):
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
    from vfcompile.frontend.printing import printf

    printf(frame.builder, format, list(values))


_BUILTINS: tuple[tuple[Any, Callable[..., Any]], ...] = (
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
