"""A graph as native code, and the ways to call it."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vfruntime import machine
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import DType, float32
from vfruntime.ir.graph import Graph
from vfruntime.isa.spec import Effect
from vfruntime.lanes import I64
from vfruntime.machine import Arguments
from vfruntime.native import frame, jit
from vfruntime.native.calls import WHOLE, CallTable, Place
from vfruntime.native.demand import settle
from vfruntime.native.function import ENTRY_POINT, module_text
from vfruntime.native.lower import lower
from vfruntime.native.plan import Site
from vfruntime.native.shared import support_routines
from vfruntime.native.targets import Target, host
from vfruntime.scalars import as_scalar
from vfruntime.types import Kind

Guard = tuple[Any, str, Any]


class Call(NamedTuple):
    """A call that was found to be right, as the example for others like it."""

    names: Sequence[str]  # of the function's parameters. Any that the graph lacks is a constant.
    args: Sequence[Any]
    kwargs: Mapping[str, Any]
    arguments: Arguments  # as bound, defaults included
    constant_key: Callable[[Any], object] = id  # equal for constants that compile alike
    items: Sequence[Guard] = ()  # (dict, key, value) that must still hold
    attributes: Sequence[Guard] = ()  # (object, name, value)


def _translated(graph: Graph, target: Target) -> tuple[str, list[Site]]:
    plan = lower(graph, target)
    settle(plan)
    return module_text(plan, target), plan.sites


def object_code(graph: Graph, target: Target) -> bytes:
    """For any target, whether or not this host can run it."""
    code: bytes = jit.emit(_translated(graph, target)[0], target)
    return code


class Compiled:
    def __init__(self, graph: Graph, target: Target | None = None) -> None:
        self.graph = graph
        self.target = target or host()
        self.text, self._sites = _translated(graph, self.target)
        self._library = jit.link(jit.emit(self.text, self.target), [ENTRY_POINT], support_routines())
        self._written = machine.written_arrays(graph)
        self._uses_core = Effect.CORE in graph.effects
        self._arrays = len(graph.arrays)
        self._words = len(graph.inputs) + self._arrays

    def assembly(self) -> str:
        text: str = jit.emit(self.text, self.target, assembly=True)
        return text

    def run(self, arguments: Arguments) -> None:
        self._run_bound(*arguments.arrays, *map(_bits, arguments.scalars))

    @cached_property
    def _run_bound(self) -> Callable[..., None]:
        table = CallTable()
        for k in range(self._arrays):
            table.array((k, WHOLE), None, 2 * k, np.dtype(np.uint8), written=k in self._written)
        for word in range(2 * self._arrays, self._words):
            table.integer((word - self._arrays, WHOLE), int, word, I64.lowest, I64.highest)
        return self._function(table, self._words - self._arrays, (), _refuse)

    def shortcut(self, call: Call, miss: Callable[..., None]) -> Callable[..., None] | None:
        """A builtin that checks and runs calls like this one, and passes others to `miss`.

        There is none for a call with a value that only Python can read, such as a tensor.
        """
        given = {**dict(zip(call.names, call.args, strict=False)), **call.kwargs}
        table, positions = CallTable(), {name: k for k, name in enumerate(given)}
        buffers, words = iter(range(self._arrays)), iter(range(2 * self._arrays, self._words))
        for name, values, struct, _ in self.graph.parameters:
            position, example = positions.pop(name, None), given.get(name)
            if values and values[0].type.kind is Kind.POINTER:
                if position is None or not isinstance(example, np.ndarray):
                    return None
                k = next(buffers)
                table.array((position, WHOLE), type(example), 2 * k, example.dtype, written=k in self._written)
                continue
            if struct and position is not None:
                table.struct(position, given[name])
            for item, (value, word) in enumerate(zip(values, words, strict=False)):
                if position is None:
                    table.default(word, _bits(call.arguments.scalars[word - 2 * self._arrays]))
                    continue
                place, field = ((position, item), given[name][item]) if struct else ((position, WHOLE), example)
                if not _scalar_row(table, place, field, word, value.type.element):
                    return None
        for name, position in positions.items():
            _constant_row(table, (position, WHOLE), given[name], self._words, call.constant_key)
        for guards, is_item in ((call.items, True), (call.attributes, False)):
            for guard in guards:
                table.guard(*guard, item=is_item)
        return self._function(table, len(call.args), list(call.kwargs), miss)

    def _function(
        self, table: CallTable, positional: int, keywords: Sequence[str], miss: Callable[..., None]
    ) -> Callable[..., None]:
        kernel, words = self._library[ENTRY_POINT], self._words + 1  # the spare one takes what constants give
        return table.function(
            kernel, words, positional, keywords, miss=miss, report=self._report, uses_core=self._uses_core
        )

    def _report(self, content: bytes) -> None:
        words = memoryview(content).cast("q")
        sizes = list(words[frame.INPUTS + 1 : frame.INPUTS + 2 * self._arrays : 2])
        warnings: dict[tuple[object, ...], tuple[Any, ...]] = {}
        for k in range(words[frame.EVENT_COUNT]):
            number, buffer, offset, value, *indices = words[frame.EVENTS + k * frame.EVENT_WORDS :][: frame.EVENT_WORDS]
            fault, span, loops, stops = self._sites[number]
            details = self.graph, sizes, fault, span, indices[:loops], buffer, offset, value
            if stops:
                raise machine.execution_error(*details)
            warnings.setdefault((span.file, span.line, fault), details)
        for details in warnings.values():
            machine.warn(*details)


def _bits(scalar: np.generic) -> int:
    return int.from_bytes(scalar.tobytes(), "little", signed=True)


def _refuse(*_: object) -> None:
    raise ArgumentError("these arguments were not bound to this graph")


def _constant_row(table: CallTable, place: Place, example: object, word: int, key: Callable[[Any], object]) -> None:
    """A call with another constant should be refused without Python, since a shortcut further on may take it."""
    if isinstance(example, int) and I64.lowest <= example <= I64.highest:
        table.integer(place, type(example), word, example, example)
    elif isinstance(example, type | Enum | DType):
        table.only(place, example, word)
    else:
        expected = key(example)
        table.converted(place, example, word, lambda value: 0 if key(value) == expected else None)


def _scalar_row(table: CallTable, place: Place, example: object, word: int, dtype: DType) -> bool:
    """Whether a scalar can be taken from values of the example's type."""

    def convert(value: object) -> int | None:
        try:
            return _bits(as_scalar("", value, dtype))
        except ArgumentError:
            return None

    if dtype.is_integer and isinstance(example, int | np.integer) and int(example) <= I64.highest:
        table.integer(place, type(example), word, dtype.elem.lowest, dtype.elem.highest)
    elif isinstance(example, int | float | complex | np.generic):
        table.converted(
            place, example, word, convert, float32=dtype is float32 and isinstance(example, float | np.float32)
        )
    else:
        return False
    return True
