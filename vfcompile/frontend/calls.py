"""Lowering a call, by what is called: an op, a callee, a type or a built-in function."""

import ast
from collections.abc import Callable
from enum import Enum
from inspect import signature
from typing import Any

from vfcompile import language
from vfcompile.frontend import alternatives, functions, scalars
from vfcompile.frontend.annotations import Pattern, interpret, is_struct
from vfcompile.frontend.callees import inline
from vfcompile.frontend.frame import Frame
from vfcompile.frontend.instructions import call_operation
from vfcompile.frontend.overloads import Call
from vfcompile.frontend.values import Echo, Mistake, describe, is_kernel_type
from vfcompile.language import Callee
from vfcompile.operation import Operation
from vfruntime.dtypes import as_dtype
from vfruntime.types import Type
lazy from vfcompile.frontend.printing import print_interpolated


def call(frame: Frame, function: Any, node: ast.Call, wanted: int) -> Any:
    if any(keyword in frame.definition.refused for keyword in node.keywords):
        raise Echo
    if isinstance(function, Callee):
        return inline(frame, function, node, wanted)
    if function is language.printf and not wanted:
        match node:
            case ast.Call(args=[ast.JoinedStr() | ast.TemplateStr() as text], keywords=[]):
                return print_interpolated(frame, text)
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
    if implementation := functions.implementation_of(function):
        return implementation
    if hasattr(function, "specialize"):
        raise Mistake(f"a kernel cannot call the kernel {describe(function)}", "decorate that with @simd_callee")
    hint = alternatives.for_function(function)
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
