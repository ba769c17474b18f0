"""What both engines share: binding a call's arguments, and putting a fault into words."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vfruntime.arrays import as_array
from vfruntime.diagnostics import ArgumentError, Diagnostic, ExecutionError, HazardWarning, Span
from vfruntime.dtypes import as_dtype
from vfruntime.host import ON_ENTRY, ON_RETURN, ClearSpr, GetSpr, SetVectorMask, core, core_preserved
from vfruntime.ir.graph import For, Graph, If, Parameter, Value
from vfruntime.isa.spec import Effect
from vfruntime.lanes import NO_BUFFER, Fault
from vfruntime.numpy_memory import Array
from vfruntime.scalars import as_scalar
from vfruntime.types import Kind

__all__ = [
    "ON_ENTRY",
    "ON_RETURN",
    "Arguments",
    "ClearSpr",
    "GetSpr",
    "SetVectorMask",
    "bind",
    "core",
    "core_preserved",
    "describe",
    "execution_error",
    "in_order",
    "pointer_targets",
    "rehearsal",
    "warn",
    "written_arrays",
]


class Arguments(NamedTuple):
    """Flat uint8 views in the order of `graph.arrays`, and the other inputs as NumPy scalars of their `elem`."""

    arrays: tuple[Array, ...]
    scalars: tuple[Any, ...]

    @property
    def sizes(self) -> list[int]:
        return [array.size for array in self.arrays]

    def copy(self) -> Arguments:
        """The same values in new memory, where arrays that overlapped still do."""
        copies = list(self.arrays)
        starts = [array.ctypes.data for array in self.arrays]
        for low, high, members in _overlapping(starts, self.sizes):
            shared = np.empty(high - low, np.uint8)
            for index in members:
                copies[index] = shared[starts[index] - low :][: self.arrays[index].size]
                copies[index][:] = self.arrays[index]
        return Arguments(tuple(copies), self.scalars)


def _overlapping(starts: Sequence[int], sizes: Sequence[int]) -> list[tuple[int, int, list[int]]]:
    """Each stretch of memory that the ranges cover, and which of them lie in it."""
    groups: list[tuple[int, int, list[int]]] = []
    for index in sorted(range(len(starts)), key=starts.__getitem__):
        start = starts[index]
        low, high, members = groups.pop() if groups and start < groups[-1][1] else (start, start, [])
        groups.append((low, max(high, start + sizes[index]), [*members, index]))
    return groups


def bind(graph: Graph, args: Sequence[Any], kwargs: Mapping[str, Any] = MappingProxyType({})) -> Arguments:
    """Check a call's arguments against the graph's parameters. Raises ArgumentError."""
    written = written_arrays(graph)
    arrays: list[Array] = []
    scalars = []
    for parameter, argument in zip(graph.parameters, in_order(graph, args, kwargs), strict=True):
        for name, value, given in _fields(parameter, argument):
            if value.type.kind is Kind.POINTER:
                arrays.append(_array_bytes(name, value, given, written=len(arrays) in written))
            else:
                scalars.append(as_scalar(name, given, value.type.element))
    return Arguments(tuple(arrays), tuple(scalars))


def in_order(graph: Graph, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Sequence[Any]:
    """One argument for each parameter."""
    if not kwargs and len(args) == len(graph.parameters):
        return args
    names = [parameter.name for parameter in graph.parameters]
    rest = names[len(args) :]
    problems = [f"takes {len(names)} arguments, but got {len(args)}"] if len(args) > len(names) else []
    problems += [f"got `{n}` twice" if n in names else f"has no parameter `{n}`" for n in kwargs if n not in rest]
    problems += [f"needs an argument for `{name}`" for name in rest if name not in kwargs]
    if problems:
        raise ArgumentError(f"{graph.name}({', '.join(names)}) {', and '.join(problems)}")
    return [*args, *(kwargs[name] for name in rest)]


def _fields(parameter: Parameter, argument: Any) -> list[tuple[str, Value, Any]]:
    if not parameter.struct:
        return [(parameter.name, parameter.values[0], argument)]
    fields = parameter.fields
    if (
        not isinstance(argument, tuple)
        or len(argument) != len(fields)
        or getattr(argument, "_fields", fields) != fields
    ):
        expected = f"{parameter.struct}({', '.join(fields)})"
        raise ArgumentError(f"`{parameter.name}` must be a {expected}, not this {type(argument).__name__}")
    return list(zip((f"{parameter.name}.{field}" for field in fields), parameter.values, argument, strict=True))


def _array_bytes(name: str, pointer: Value, argument: object, *, written: bool) -> Array:
    array, dtype = as_array(name, argument), pointer.type.element
    if array.dtype != dtype.dtype:
        raise ArgumentError(
            f"`{name}` is a {pointer.type}, but its array holds {as_dtype(array.dtype) or array.dtype}: "
            f"convert it with `.astype`, or reinterpret it with `.view`, to {dtype.dtype}"
        )
    if written and not array.flags.writeable:
        raise ArgumentError(
            f"`{name}` is read-only, but the kernel stores to it: pass a writable copy, `np.array({name})`"
        )
    return array.ravel().view(np.uint8)


_written: WeakKeyDictionary[Graph, frozenset[int]] = WeakKeyDictionary()


def written_arrays(graph: Graph) -> frozenset[int]:
    """The positions in `graph.arrays` of those that some store can reach."""
    if graph not in _written:
        targets = pointer_targets(graph)
        stores = (op for op in graph.body.ops() if op.variant.effects & (Effect.STORE | Effect.SCALAR_STORE))
        _written[graph] = frozenset(k for op in stores for operand in op.operands for k in targets.get(operand, ()))
    return _written[graph]


def pointer_targets(graph: Graph) -> dict[Value, set[int]]:
    """For each pointer, the positions of the arrays that it may point into."""
    derived: defaultdict[Value, list[Value]] = defaultdict(list)
    for node in graph.body.walk():
        if isinstance(node, For):
            flows = [*zip(node.initial, node.carried, strict=True), *zip(node.body.yields, node.carried, strict=True)]
            flows += zip(node.carried, node.results, strict=True)
        elif isinstance(node, If):
            flows = [pair for region in node.regions for pair in zip(region.yields, node.results, strict=True)]
        else:
            flows = [(x, y) for x in node.operands if x.type.kind is Kind.POINTER for y in node.results]
        for source, result in flows:
            if result.type.kind is Kind.POINTER:
                derived[source].append(result)
    targets: dict[Value, set[int]] = {}
    pending = [(array, k) for k, array in enumerate(graph.arrays)]
    while pending:
        pointer, k = pending.pop()
        if k not in targets.setdefault(pointer, set()):
            targets[pointer].add(k)
            pending += [(result, k) for result in derived[pointer]]
    return targets


def _array_name(graph: Graph, buffer: int) -> str | None:
    if buffer == NO_BUFFER:
        return None
    array = graph.arrays[buffer]
    return next(parameter.name for parameter in graph.parameters if array in parameter.values)


def describe(
    graph: Graph,
    sizes: Sequence[int],
    fault: Fault,
    span: Span,
    iteration: Sequence[int],
    buffer: int,
    offset: int,
    value: int,
) -> Diagnostic:
    """A fault's texts with its details filled in. `sizes` has the bytes in each array."""
    size = 0 if buffer == NO_BUFFER else sizes[buffer]
    details = {"array": _array_name(graph, buffer), "offset": offset, "size": size, "value": value}
    label = f"in iteration {', '.join(map(str, iteration))}" if len(iteration) else ""
    return Diagnostic(fault.message.format(**details), span, fault.hint.format(**details), label)


def execution_error(
    graph: Graph,
    sizes: Sequence[int],
    fault: Fault,
    span: Span,
    iteration: Sequence[int],
    buffer: int,
    offset: int,
    value: int,
) -> ExecutionError:
    diagnostic = describe(graph, sizes, fault, span, iteration, buffer, offset, value)
    address = None if buffer == NO_BUFFER else offset
    return ExecutionError(diagnostic, fault.code, iteration, _array_name(graph, buffer), address)


_warned: dict[Any, Any] = {}  # lets the default filter show each warning once
_rehearsing = ContextVar("rehearsing", default=False)  # `warnings.catch_warnings` would act on every thread


@contextmanager
def rehearsal() -> Iterator[None]:
    """Runs inside give no warnings, and leave this thread's core as it was."""
    token = _rehearsing.set(True)
    try:
        with core_preserved():
            yield
    finally:
        _rehearsing.reset(token)


def warn(
    graph: Graph,
    sizes: Sequence[int],
    fault: Fault,
    span: Span,
    iteration: Sequence[int],
    buffer: int,
    offset: int,
    value: int,
) -> None:
    """Give a HazardWarning at the kernel's line, unless a comment there silences its code."""
    if not _rehearsing.get() and not span.silences(fault.code):
        diagnostic = describe(graph, sizes, fault, span, iteration, buffer, offset, value)
        warnings.warn_explicit(diagnostic.draw(fault.code), HazardWarning, span.file, span.line, registry=_warned)
