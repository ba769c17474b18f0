"""One specialisation of a kernel, from its source to a verified graph."""

import sys
from collections import Counter
from functools import partial
from typing import Any

from vfcompile.frontend.annotations import Bindings, ConstName, ConstPattern, Formal, Pattern, StructPattern
from vfcompile.frontend.frame import Compilation
from vfcompile.frontend.source import Source
from vfcompile.frontend.statements import Statements
from vfcompile.frontend.syntax import definition_of
from vfcompile.frontend.values import Mistake, rebuilt
from vfcompile.frontend.variables import BROKEN
from vfcompile.guards import Guards
from vfcompile.passes import remove_dead_code
from vfruntime.diagnostics import CompileError, Diagnostic, Span
from vfruntime.enums import Settings
from vfruntime.ir.graph import Graph, Parameter, Value
from vfruntime.ir.verify import verify
from vfruntime.types import Kind
lazy from vfruntime.analysis.pressure import peak_pressure

# Python's default is too low for the deepest source that the limits allow.
_RECURSION_LIMIT = 20_000
_REGISTER_LIMITS = {Kind.LOAD_STREAM: 4, Kind.STORE_STREAM: 4, Kind.ADDRESS: 8}


def compile_kernel(source: Source, settings: Settings, bindings: Bindings) -> tuple[Graph, Guards]:
    """The graph, and what it depends on. `bindings` has each type variable and each `Const` parameter."""
    try:
        return _compile(source, settings, bindings)
    except RecursionError:
        limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        return _compile(source, settings, bindings)
    except RecursionError:
        definition = definition_of(source)
        message = "this kernel's expressions, branches and calls are nested too deeply"
        raise CompileError(Diagnostic(message, definition.span(definition.node), "split them up")) from None
    finally:
        sys.setrecursionlimit(limit)


def _compile(source: Source, settings: Settings, bindings: Bindings) -> tuple[Graph, Guards]:
    compilation = Compilation(source, settings)
    frame = Statements(compilation, source, bindings, None, None)
    node = frame.definition.node
    parameters: list[Parameter] = []
    try:
        for formal in compilation.signature(source).formals:
            frame.builder.span = formal.span
            value = frame.attempt(partial(_parameter, frame, formal, parameters), BROKEN)
            frame.variables.bind(frame.local(formal.name).variable, value, formal.span)
        frame.execute(node.body)
        compilation.mistakes += compilation.variables.never_written()
    except CompileError as limit:
        compilation.mistakes += limit.diagnostics
    if compilation.mistakes:
        raise CompileError(*_in_source_order(compilation.mistakes))
    graph = Graph(node.name, parameters, frame.builder.blocks[0].region, settings, frame.span(node))
    remove_dead_code(graph)
    verify(graph)
    _check_register_limits(graph, compilation)
    return graph, compilation.guards


def _check_register_limits(graph: Graph, compilation: Compilation) -> None:
    """These registers cannot spill, so the vendor's compiler refuses a kernel that needs too many at once."""
    counts = Counter(type_.kind for variable in compilation.variables.by_origin.values() for type_ in variable.labels)
    addresses = sum(op.instruction.name == "CreateAddrReg" for op in graph.body.ops())
    if not any(counts[kind] + addresses > limit for kind, limit in _REGISTER_LIMITS.items()):
        return
    peaks = peak_pressure(graph)
    for kind, limit in _REGISTER_LIMITS.items():
        count, span = peaks.get(kind, (0, graph.span))
        if count > limit:
            message = f"{count} {kind.value} registers are in use here, but the device has {limit}"
            raise CompileError(Diagnostic(message, span, "finish with one before starting another, or split the loop"))


def _parameter(frame: Statements, formal: Formal, parameters: list[Parameter]) -> Any:
    name, annotation = formal.name, formal.annotation
    if isinstance(annotation, ConstPattern):
        return frame.specialised(frame.bindings[ConstName(name)])
    if formal.broken:
        return BROKEN
    if annotation is None:
        raise Mistake(f"`{name}` needs a type", f"write `{name}: UBuf[T]` for an array, or `{name}: uint32`, say")
    if isinstance(annotation, StructPattern):
        types = {field: pattern.type(frame.bindings) for field, pattern in annotation.fields.items()}
        values = tuple(Value(type_, frame.variables.unique(f"{name}_{field}")) for field, type_ in types.items())
        parameters.append(Parameter(name, values, annotation.cls.__name__, tuple(types)))
        return rebuilt(tuple.__new__(annotation.cls), values)
    _check_passable(name, annotation)
    value = Value(annotation.type(frame.bindings))
    variable = frame.local(name).variable
    variable.declared = value.type if value.type.kind is Kind.SCALAR else None
    parameters.append(Parameter(name, (value,)))
    return value


def _check_passable(name: str, pattern: Pattern) -> None:
    if pattern.kind not in (Kind.SCALAR, Kind.POINTER):
        hint = "a kernel takes arrays and scalars; only a @simd_callee takes registers"
        raise Mistake(f"`{name}` cannot be {pattern}", hint)
    if pattern.by_reference:
        raise Mistake(f"`{name}` cannot be a Ref", "only a @simd_callee can update its caller's variables")


def _in_source_order(mistakes: list[Diagnostic]) -> list[Diagnostic]:
    """Each once, though its line may have been inlined or unrolled many times."""
    unique: dict[tuple[Any, ...], Diagnostic] = {}
    for mistake in mistakes:
        unique.setdefault((mistake.message, *mistake.span[:3]), mistake)
    return sorted(unique.values(), key=lambda mistake: _position(mistake.span))


def _position(span: Span) -> list[tuple[int, int]]:
    return [(place.line, place.column) for place in span.outwards()][::-1]
