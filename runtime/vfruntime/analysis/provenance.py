"""Explains one element of an output: the store that wrote it, and that lane back through the ops before."""

import heapq
from functools import cache
from typing import NamedTuple

import numpy as np

from vfruntime.analysis.display import readings, show_iteration, show_lanes, table
from vfruntime.analysis.findings import describe_place
from vfruntime.analysis.follower import Datum, Event, Exhausted, Follower, changeable_arrays, mask_step
from vfruntime.analysis.marks import run_shadow
from vfruntime.diagnostics import Diagnostic
from vfruntime.ir.graph import Graph
from vfruntime.isa.spec import Effect
from vfruntime.machine import Arguments, core
from vfruntime.numpy_lanes import compile_program
from vfruntime.numpy_memory import Array, Memory
from vfruntime.types import Kind

_MAX_ROWS = 20
_MAX_STORES = 3  # followed back through memory; each costs a run


class _Place(NamedTuple):
    buffer: int
    offset: int


class _Store(NamedTuple):
    """The event that sent a byte on its way, and the transfer and lane that did."""

    event: Event
    transfer: int
    lane: int


def explain(graph: Graph, arguments: Arguments, buffer: int, element: int) -> str:
    """Where an element of the array at position `buffer` gets its last value from. The arguments stay as they are."""
    place: _Place | None = _Place(buffer, element * graph.arrays[buffer].type.element.size)
    parts: list[str] = []
    before = None
    while place and len(parts) < _MAX_STORES:
        finder = _StoreFinder(graph, arguments, place, before)
        if finder.follow() and not before:
            return "the run is too long to look for its store"
        name = _element_name(graph, place)
        if finder.last is None:
            hint = "check the count, the mask and the number of repeats"
            return "\n\n".join(parts) or f"nothing stored {name}, so it has its old value: {hint}"
        history = _History(graph, finder.arguments)
        with np.errstate(all="ignore"):
            parts.append(history.describe(finder.last, name))
        place, before = history.reloaded
    return "\n\n".join(parts)


def _element_name(graph: Graph, place: _Place) -> str:
    array = graph.arrays[place.buffer]
    return f"{array.name}[{place.offset // array.type.element.size}]"


class _StoreFinder(Follower):
    """Links each value to its maker. Only the history of live values and of the latest store stays in memory."""

    def __init__(self, graph: Graph, arguments: Arguments, place: _Place, before: int | None) -> None:
        super().__init__(graph, arguments)
        self.last: _Store | None = None
        self._appended: _Store | None = None
        self._before = before
        starts = [array.ctypes.data for array in self.arguments.arrays]
        self._offsets = [starts[place.buffer] + place.offset - start for start in starts]  # arrays may overlap

    def visit(self, event: Event) -> None:
        if event.number == self._before:
            raise Exhausted
        for datum in event.outputs:
            if datum.is_vector and len(datum.parts) == 1:
                datum.maker = event
        for index, transfer in enumerate(event.transfers):
            if not transfer.writes:
                continue
            offset, streams = self._offsets[transfer.buffer], event.of_kind(Kind.STORE_STREAM)
            if transfer.prim == "append":
                _, _, begin, end = streams[0].parts
                first = transfer.offsets[0] if len(transfer.offsets) else transfer.held.start
                start = int(first + end - begin)
                if start <= offset < transfer.held.stop:
                    self._appended = _Store(event, index, offset - start)
            hits = transfer.lanes[(transfer.offsets <= offset) & (offset < transfer.offsets + transfer.width)]
            if len(hits):
                self.last = self._appended if streams else _Store(event, index, int(hits[-1]))


class _History:
    """Walks back from a store, latest op first. Shadows say which operand lanes a result lane comes from."""

    def __init__(self, graph: Graph, arguments: Arguments) -> None:
        self.graph = graph
        self.reloaded: tuple[_Place | None, int | None] = None, None  # a load of what the kernel may have stored
        self._memory = Memory(arguments.arrays, core.registers.copy())
        self._changeable = changeable_arrays(graph, arguments)
        self._pending: list[tuple[int, int, int, Event]] = []
        self._seen: set[tuple[int, int, int]] = set()
        self._temporaries: dict[Datum, str] = {}
        self._address_bytes = cache(self._numbered_memory)

    def describe(self, store: _Store, element: str) -> str:
        event = store.event
        if event.transfers[store.transfer].prim == "append":
            lanes = {index: (store.lane // datum.parts[0].itemsize,) * 2 for index, datum in _registers(event)}
        else:
            lanes = self._sources(event, store.transfer, store.lane, stored=True)
        lane = next((first for index, (first, _) in lanes.items() if index in dict(_registers(event))), store.lane)
        label = describe_place(event.iteration, [lane])
        heading = Diagnostic("its last store", event.op.span, label=label).draw(element)
        rows = [self._row(event, element, lanes, "")]
        while self._pending and len(rows) < _MAX_ROWS:
            _, result, lane, event = heapq.heappop(self._pending)
            rows.append(self._result_row(event, result, lane))
        if self._pending:
            rows.append(("...", "", "", ""))
        return f"{heading}\n{table(('line', 'iteration', 'op', 'value'), rows)}"

    def _result_row(self, event: Event, result: int, lane: int) -> tuple[str, ...]:
        datum, type_ = event.outputs[result], event.op.results[result].type
        lanes = self._sources(event, result, lane, stored=False)
        value = show_lanes(datum.parts[0][lane : lane + 1], type_.dtype)[0]
        streamed = any(event.op.operands[index].type.kind is Kind.LOAD_STREAM for index in lanes)
        if event.op.instruction.name == "undefined":
            value += ", never written"
        elif Effect.LOAD in event.op.variant.effects and not streamed:
            value += self._loaded_from(event, result, lane)
        return self._row(event, f"{self._name(datum, event.op.results[result].name)}[{lane}]", lanes, value)

    def _row(self, event: Event, target: str, lanes: dict[int, tuple[int, int]], value: str) -> tuple[str, ...]:
        operands = []
        for index, reading in enumerate(readings(self.graph, event, written=False)):
            datum, param = event.inputs[index], event.op.variant.operands[index]
            if reading.type.kind is Kind.SCALAR:
                operands.append(reading.text)
            if index not in lanes:
                continue
            first, last = lanes[index]
            governs = param.name == "mask" and event.op.instruction.name != "Select"
            if governs and (first < last or datum.parts[0][first]):
                continue
            name = self._name(datum, event.op.operands[index].name) if datum.maker else reading.name
            if governs:
                value += f", as lane {first // (mask_step(event.op) or 1)} of {name} is inactive"
            operands.append(f"{name}[{first}]" if first == last else f"{name}[{first}:{last + 1}]")
            self._follow(datum, first)
        call = f"{target} = {event.op.instruction.name}" + (f"({', '.join(operands)})" if operands else "")
        return str(event.op.span.line), show_iteration(event.iteration), call, value

    def _name(self, datum: Datum, name: str) -> str:
        return name or self._temporaries.setdefault(datum, f"%{len(self._temporaries) + 1}")

    def _follow(self, datum: Datum, lane: int) -> None:
        if datum.maker and (key := (-datum.maker.number, datum.maker.outputs.index(datum), lane)) not in self._seen:
            self._seen.add(key)
            heapq.heappush(self._pending, (*key, datum.maker))

    def _sources(self, event: Event, which: int, lane: int, *, stored: bool) -> dict[int, tuple[int, int]]:
        """By operand, the first and last lane that a lane of a result, or of a store's transfer, depends on."""

        def label_at(given: int, labels: Array) -> int:
            marks = [labels if index == given else None for index in range(len(event.inputs))]
            results, sinks = run_shadow(self._memory, self.graph.settings, event, marks, 0)
            return int(([marks for sink, marks in sinks if sink.use == "data"] if stored else results)[which][lane])

        found = {}
        for index, datum in enumerate(event.inputs):
            if datum.is_vector:
                rising = np.arange(1, len(datum.parts[0]) + 1, dtype=np.uint32)
                if last := label_at(index, rising):
                    found[index] = len(rising) - label_at(index, rising[::-1]), last - 1
        return found

    def _loaded_from(self, event: Event, result: int, lane: int) -> str:
        """Load again from memory in which each byte spells a digit of its own offset."""
        load = compile_program(event.op.variant.program(self.graph.settings))
        lanes = (load(self._address_bytes(digit), *event.operands)[result][lane] for digit in range(4))
        number = int.from_bytes(b"".join(value.tobytes()[:1] for value in lanes), "little")
        place = _Place(event.transfers[0].buffer, number - 1)
        if event.op.results[result].type.kind is Kind.MASK or not number:
            return ""
        if number == 0xFFFFFFFF:
            return f", undefined: from beyond `{self.graph.arrays[place.buffer].name}`"
        if self.reloaded[0] is None and place.buffer in self._changeable:
            self.reloaded = place, event.number
        return f", from {_element_name(self.graph, place)}"

    def _numbered_memory(self, digit: int) -> Memory:
        numbers = (np.arange(1, array.size + 1, dtype=np.uint32) for array in self._memory.arrays)
        return Memory([(offsets >> 8 * digit).astype(np.uint8) for offsets in numbers], self._memory.registers)


def _registers(event: Event) -> list[tuple[int, Datum]]:
    return [
        (index, event.inputs[index]) for index, value in enumerate(event.op.operands) if value.type.kind is Kind.REG
    ]
