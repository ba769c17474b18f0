"""Inlining a call of a @simd_callee function."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from vfcompile.frontend import scalars
from vfcompile.frontend.annotations import (
    Bindings,
    ConstName,
    ConstPattern,
    Formal,
    Pattern,
    Signature,
    StructPattern,
    Unknown,
)
from vfcompile.frontend.constants import constant_for, templates_for
from vfcompile.frontend.frame import Argument, Flow, Frame
from vfcompile.frontend.instructions import reference
from vfcompile.frontend.outside import admit
from vfcompile.frontend.syntax import certain_calls, definition_of
from vfcompile.frontend.type_variables import settle
from vfcompile.frontend.values import Echo, Mistake, describe, is_literal, kind_of, rebuilt, type_of
from vfcompile.frontend.variables import BROKEN, Place, Unset
from vfcompile.language import Callee
from vfruntime.diagnostics import CompileError, Diagnostic
from vfruntime.ir.graph import MAX_OPS, Value
from vfruntime.types import Kind

MAX_CALL_DEPTH = 32

_BY_VALUE = (Kind.SCALAR, Kind.POINTER)


def inline(frame: Frame, callee: Callee, node: ast.Call, wanted: int) -> Any:
    source, span = callee.source, frame.span(node)
    try:
        definition_of(source)
    except CompileError as error:
        raise Mistake(error.diagnostics[0].message, error.hint, span) from None
    positional = frame.each(lambda item: _argument(frame, item), node.args)
    keywords = dict(frame.each(lambda item: (str(item.arg), _argument(frame, item.value)), node.keywords))
    frame.at(node)
    _check_depth(frame, callee)
    outer_path = frame.variables.path
    frame.variables.path += (node,)
    try:
        inner = type(frame)(frame.compilation, source, {}, frame, span)
        inner.copies = _copies(frame, node)
        _pass_arguments(frame, inner, callee, positional, keywords)
        inner.execute(inner.definition.node.body)
    finally:
        frame.variables.path = outer_path
    frame.builder.span = span
    return _result(inner, callee.__name__, wanted)


def _argument(frame: Frame, node: ast.expr) -> Argument:
    """A variable that is declared but not yet assigned may be passed, for the callee to assign."""
    place = frame.place(node) if isinstance(node, ast.Name) else None
    if place and place.variable.declared and not place.variable.written and not place.variable.blank:
        found = frame.variables.binding(place.variable)
        if found is None:
            return Argument(Value(place.variable.declared), frame.span(node), place)
    return frame.argument(node)


def _check_depth(frame: Frame, callee: Callee) -> None:
    if callee.source in (*frame.callers, frame.source):
        hint = "a callee is inlined, so it cannot call itself: use a loop"
        raise Mistake(f"recursion is not supported in a kernel, and `{callee.__name__}` is recursive", hint)
    if len(frame.callers) >= MAX_CALL_DEPTH:
        message = f"callees may be nested at most {MAX_CALL_DEPTH} deep"
        raise CompileError(Diagnostic(message, frame.builder.span, "merge some of them"))


def _copies(frame: Frame, node: ast.Call) -> int:
    """Callees that each call the next twice grow so fast that the user need not wait for the limit."""
    repeats = certain_calls(frame.definition.node)[getattr(node.func, "id", "")] if frame.call else 1
    if (copies := frame.copies * max(repeats, 1)) > 2 * MAX_OPS:
        raise frame.builder.too_large()
    return copies


def _pass_arguments(
    frame: Frame, inner: Frame, callee: Callee, positional: Sequence[Argument], keywords: Mapping[str, Argument]
) -> None:
    declared = frame.compilation.signature(callee.source)
    if inner.definition.node.args.vararg or inner.definition.node.args.kwarg:
        raise Echo
    inner.bindings.update(templates_for(callee.__name__, declared, callee.templates))
    arguments = _match(frame, callee, inner.bindings, positional, keywords)
    frame.each(
        lambda formal: _deduce(inner.bindings, formal, arguments[formal.name]), _deduction_order(declared, arguments)
    )
    for variable in declared.type_variables:
        if variable in frame.bindings:
            inner.bindings.setdefault(variable, frame.bindings[variable])
    settle(declared.type_variables, inner.bindings)
    frame.each(lambda formal: _pass(frame, inner, formal, arguments[formal.name]), declared.formals)


def _match(
    frame: Frame, callee: Callee, bindings: Bindings, positional: Sequence[Argument], keywords: Mapping[str, Argument]
) -> dict[str, Argument]:
    """The argument for each parameter, by Python's rules. One given in square brackets counts as a default."""
    span, expected = frame.builder.span, frame.compilation.signature(callee.source).python
    usage = f"it takes ({', '.join(expected.parameters)})"
    try:
        arguments = dict(expected.bind_partial(*positional, **keywords).arguments)
    except TypeError as error:
        raise Mistake(f"{callee.__name__}: {error}", usage) from None
    for name, parameter in expected.parameters.items():
        default = bindings.pop(ConstName(name), parameter.default)
        if name not in arguments and default is parameter.empty:
            raise Mistake(f"{callee.__name__} is missing `{name}`", usage)
        if name not in arguments:
            arguments[name] = Argument(default if default is not parameter.default else admit(default, name), span)
    return arguments


def _deduction_order(declared: Signature, arguments: dict[str, Argument]) -> list[Formal]:
    """Constants come first and literals last, so that a literal takes the type that the others agree on."""

    def rank(formal: Formal) -> int:
        value = arguments[formal.name].value
        if isinstance(formal.annotation, ConstPattern) and not isinstance(formal.annotation.accepts, Unknown):
            return 0
        return 3 if is_literal(value) else 2 if kind_of(value) is Kind.SCALAR else 1

    return sorted(declared.formals, key=rank)


def _deduce(bindings: Bindings, formal: Formal, argument: Argument) -> None:
    annotation, value = formal.annotation, argument.value
    if isinstance(annotation, ConstPattern):
        if isinstance(annotation.accepts, TypeVar) and kind_of(value) is Kind.SCALAR:
            bindings.setdefault(annotation.accepts, scalars.dtype_of(value))
        try:
            bindings[ConstName(formal.name)] = constant_for(formal.name, annotation, value, bindings)
        except Mistake as mistake:
            raise mistake.at(argument.span) from None
    elif isinstance(annotation, StructPattern) and type(value) is annotation.cls:
        for field, item in zip(annotation.fields.values(), value, strict=True):
            _deduce_pattern(bindings, field, item)
    elif isinstance(annotation, Pattern):
        _deduce_pattern(bindings, annotation, value)


def _deduce_pattern(bindings: Bindings, pattern: Pattern, value: Any) -> None:
    if kind_of(value) is pattern.kind:
        if isinstance(pattern.dtype, Unknown):
            bindings.setdefault(pattern.dtype, scalars.dtype_of(value))
        if isinstance(pattern.trait, Unknown):
            bindings.setdefault(pattern.trait, value.type.trait)


def _pass(frame: Frame, inner: Frame, formal: Formal, argument: Argument) -> None:
    name, annotation, variables = formal.name, formal.annotation, frame.variables
    try:
        if isinstance(annotation, Pattern):
            _check_pattern(name, annotation.given(inner.bindings), argument.value)
        if isinstance(annotation, Pattern) and annotation.by_reference and annotation.kind in _BY_VALUE:
            inner.places[name] = _by_reference(frame, name, annotation.type(inner.bindings), argument)
            inner.references.add(name)
        elif argument.place and kind_of(argument.value) not in (None, *_BY_VALUE) and not formal.broken:
            inner.places[name] = argument.place
            inner.references.add(name)
        else:
            place = inner.local(name)
            value = BROKEN if formal.broken else _by_value(frame, inner, formal, argument)
            place.variable.declared = type_of(value) if annotation and kind_of(value) is Kind.SCALAR else None
            place.variable.written = True
            variables.bind(place.variable, value, inner.span(_parameter(inner, name)))
    except Mistake as mistake:
        raise mistake.at(argument.span) from None


def _parameter(inner: Frame, name: str) -> ast.arg:
    return next(parameter for parameter in inner.definition.parameters if parameter.arg == name)


def _check_pattern(name: str, pattern: Pattern, value: Any) -> None:
    fits = kind_of(value) is pattern.kind
    if fits and pattern.kind in (Kind.REG, Kind.POINTER):
        fits = value.type == pattern._replace(
            dtype=pattern.dtype or value.type.dtype, trait=pattern.trait or value.type.trait
        ).type({})
    if not fits:
        raise Mistake(f"`{name}` must be {pattern}, not {describe(value)}")


def _by_reference(frame: Frame, name: str, type_: Any, argument: Argument) -> Place:
    place = reference(argument, type_, f"`{name}` is a Ref")
    if is_literal(argument.value):
        frame.variables.write(place, scalars.literal(argument.value, type_.element), argument.span)
    return place


def _by_value(frame: Frame, inner: Frame, formal: Formal, argument: Argument) -> Any:
    annotation, value = formal.annotation, argument.value
    if argument.place and frame.variables.binding(argument.place.variable) is None:
        frame.variables.peek(argument.place)  # it says that the variable has no value
    if isinstance(annotation, ConstPattern):
        return inner.specialised(inner.bindings[ConstName(formal.name)])
    if isinstance(annotation, StructPattern):
        if type(value) is not annotation.cls:
            raise Mistake(f"`{formal.name}` must be a {annotation.cls.__name__}, not {describe(value)}")
        dtypes = [field.type(inner.bindings).element for field in annotation.fields.values()]
        return rebuilt(value, (scalars.convert(frame.builder, *pair) for pair in zip(value, dtypes, strict=True)))
    if annotation and annotation.kind is Kind.SCALAR:
        return scalars.convert(frame.builder, value, annotation.type(inner.bindings).element)
    return value


def _result(inner: Frame, name: str, wanted: int) -> Any:
    found = inner.variables.binding(inner.result)
    if found is not None and found.value is BROKEN:
        raise Echo
    value = None if found is None else found.value
    if isinstance(value, Unset) and wanted:
        complete = inner.flow is Flow.RETURNED
        problem = "returns a different type in each branch" if complete else "does not return a value on every path"
        raise Mistake(f"`{name}` {problem}", related=value.related)
    if wanted and value is None:
        raise Mistake(f"`{name}` returns no value", "call it as a statement, or add a `return`")
    if not wanted and value is not None and not isinstance(value, Unset):
        raise Mistake(f"the value of `{name}` is discarded", "assign it to a variable")
    return value
