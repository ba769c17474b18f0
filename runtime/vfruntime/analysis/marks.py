"""Labels lanes that are undefined or suspect, and follows the labels to where they matter."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from vfruntime.analysis.findings import Finding
from vfruntime.analysis.follower import Datum, Event
from vfruntime.definedness import Sink, shadow
from vfruntime.enums import Settings
from vfruntime.ir.graph import Op
from vfruntime.isa.spec import Effect
from vfruntime.lanes import Core
from vfruntime.machine import Arguments, core
from vfruntime.numpy_lanes import compile_program
from vfruntime.numpy_memory import Array, Memory

# Where two labels meet the larger survives, so undefined lanes outrank suspect ones.
UNDEFINED = 1 << 31


class Undefined(NamedTuple):
    """The op at which lanes became undefined: a declaration, or a load beyond the array `buffer`."""

    op: Op
    iteration: tuple[int, ...]
    buffer: int | None


class Suspicion(NamedTuple):
    """A finding that counts only if its lanes reach memory. `hidden` has the labels that those lanes had before."""

    finding: Finding
    hidden: tuple[int, ...]


class _Plan(NamedTuple):
    loaded_lanes: int
    declares: bool
    uses_core: bool
    cancels: bool  # whether the result is the same whatever the operands hold, as for x ^ x


class Marks:
    """Runs an op's labelled shadow only where a label can start or spread."""

    def __init__(self, settings: Settings, arguments: Arguments) -> None:
        self.settings = settings
        # Shadows run after their op, but need the core's registers as they were before it.
        self.memory = Memory(arguments.arrays, core.registers.copy())
        self.memory.registers[Core.SQUEEZED] = 0
        self.undefined: list[Undefined] = []
        self.suspicions: list[Suspicion] = []
        self._plans: dict[Op, _Plan] = {}

    def _plan(self, op: Op) -> _Plan:
        loaded = sum(effect.count for effect in op.variant.program(self.settings).effects if effect.prim == "load")
        key = op.instruction.key
        exact = key == "Xor" or (key == "Sub" and op.attrs["T"].is_integer)
        declares = op.instruction.name == "undefined" and not key.endswith("stream")
        cancels = exact and op.operands[0] is op.operands[1]
        plan = _Plan(loaded, declares, Effect.CORE in op.variant.effects, cancels)
        self._plans[op] = plan
        return plan

    def spread(self, event: Event) -> Sequence[tuple[Sink, Array]]:
        """Mark the op's results, and return the labels that it lets into each sink."""
        plan = self._plans.get(event.op) or self._plan(event.op)
        overruns = plan.loaded_lanes and sum(len(transfer.lanes) for transfer in event.transfers) < plan.loaded_lanes
        marked = overruns or plan.declares
        for datum in event.inputs:
            marked = marked or datum.marks is not None
        sinks = self._mark_results(event) if marked and not plan.cancels else ()
        if plan.uses_core:
            self.memory.registers[:] = core.registers
        return sinks

    def _mark_results(self, event: Event) -> list[tuple[Sink, Array]]:
        if event.op.instruction.name == "plane":
            _mark_planes(event)
            return []
        given, label = [datum.marks for datum in event.inputs], UNDEFINED + len(self.undefined)
        results, sinks = run_shadow(self.memory, self.settings, event, given, label)
        for datum, marks in zip((datum for datum in event.outputs if datum.is_vector), results, strict=True):
            datum.marks = marks if np.count_nonzero(marks) else None
        if event.transfers or not event.inputs:
            buffer = event.transfers[0].buffer if event.transfers else None
            self.undefined.append(Undefined(event.op, event.iteration, buffer))
        return [(sink, marks) for sink, marks in sinks if np.count_nonzero(marks)]

    def suspect(self, datum: Datum, lanes: Array, finding: Finding) -> None:
        """Label those of the lanes that are defined."""
        marks = _or_clean(datum, datum.marks)
        hidden = tuple(label for label in set(marks[lanes].tolist()) if 0 < label < UNDEFINED)
        self.suspicions.append(Suspicion(finding, hidden))
        datum.marks = np.where(lanes, np.maximum(marks, len(self.suspicions)), marks)

    def findings(self, label: int) -> Iterator[Finding]:
        """What a suspect lane stands for. The labels that it hid are followed only the first time."""
        pending = [label]
        while pending:
            index = pending.pop() - 1
            finding, hidden = self.suspicions[index]
            self.suspicions[index] = Suspicion(finding, ())
            pending += hidden
            yield finding

    def rerun(self, event: Event, operands: Sequence[Any] = (), settings: Settings | None = None) -> list[Array]:
        """Run again an op that stores nothing. For each part of its results, which lanes come out different."""
        program = event.op.variant.program(settings or self.settings)
        again = compile_program(program)(self.memory, *(operands or event.operands))
        self.memory.failures.clear()
        first = (part for datum in event.outputs for part in datum.parts)
        return [bits_of(a) != bits_of(b) for a, b in zip(first, again, strict=True)]


def _mark_planes(event: Event) -> None:
    """A shadow has one mark for a whole lane of a pair, and so would never see its two halves become defined."""
    (pair, *written), (result,), index = event.inputs, event.outputs, event.op.attrs["index"]
    planes = list(pair.planes or [pair.marks] * 2)
    if written:
        planes[index] = written[0].marks
        result.planes = planes
    marked = [marks for marks in (planes if written else [planes[index]]) if marks is not None]
    result.marks = np.maximum.reduce(marked) if marked else None


def run_shadow(
    memory: Memory, settings: Settings, event: Event, given: Sequence[Array | None], label: int
) -> tuple[Sequence[Array], list[tuple[Sink, Array]]]:
    """From the marks of each operand: those of each vector result, and those that enter each sink."""
    tracer = shadow(event.op.variant.program(settings), labelled=True)
    vectors = [_or_clean(datum, marks) for datum, marks in zip(event.inputs, given, strict=True) if datum.is_vector]
    found = compile_program(tracer.program)(memory, *event.operands, *vectors, np.uint32(label))
    results = len(found) - len(tracer.sinks)
    return found[:results], list(zip(tracer.sinks, found[results:], strict=True))


def bits_of(lanes: Array) -> Array:
    return lanes.view(f"u{lanes.itemsize}")


def defined(datum: Datum) -> Array:
    return _or_clean(datum, datum.marks) < UNDEFINED


def _or_clean(datum: Datum, marks: Array | None) -> Array:
    return np.zeros(len(datum.parts[0]), np.uint32) if marks is None else marks
