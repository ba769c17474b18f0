"""Follows each value through a run, so that an analysis can attach what it knows to it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from vfruntime.diagnostics import Diagnostic, ExecutionError
from vfruntime.interpreter import Executed, Observer, by_value, interpret
from vfruntime.ir.graph import For, Graph, If, Op, Region, Value
from vfruntime.isa.spec import Role
from vfruntime.lanes import Fault
from vfruntime.machine import Arguments, core_preserved, written_arrays
from vfruntime.numpy_memory import Array, Transfer
from vfruntime.types import Kind

MAX_EXECUTED = 1_000_000  # ops and loop iterations in one analysed run
_GLIMPSE = 50_000  # the same, of a loop that is sure to pass that limit


class Datum:
    """One value of one run. Each field but `parts` belongs to the module that its comment names."""

    marks: Array | None = None  # marks: a label for each lane that is undefined or suspect
    planes: list[Array | None] | None = None  # marks: those of each half of a pair that was written by halves
    after = 0  # ordering: a bit for each access that must be over before this exists
    exact: tuple[int, Event] | None = None  # wraps: what a scalar would be had that event not wrapped
    mask_width: tuple[int, Op] | None = None  # masks: the bits for each lane, and the op that chose them
    accumulated: tuple[Array | bool, Op] | None = None  # accumulators: the lanes that hold a running value
    tail: tuple[Array, Event] | None = None  # accumulators: the lanes that an UpdateMask's mask zeroed, and where
    gaps: Op | None = None  # casts: the narrowing op that left lanes empty
    counted: tuple[Op, int] | None = None  # counts: the UpdateMask that made this, and its `Event.loop_run`
    counter: Event | None = None  # counts: the UpdateMask that made this mask
    maker: Event | None = None  # provenance

    def __init__(self, parts: Sequence[Any]) -> None:
        self.parts = parts

    @property
    def is_vector(self) -> bool:
        return bool(self.parts[0].ndim)


class Event(NamedTuple):
    """An executed op. `loop_run` numbers each entry to a loop, and is 0 outside all loops."""

    number: int
    op: Op
    iteration: tuple[int, ...]
    loop_run: int
    inputs: list[Datum]
    outputs: list[Datum]
    transfers: Sequence[Transfer]
    warnings: Sequence[tuple[Fault, Diagnostic]]

    @property
    def operands(self) -> list[Any]:
        """As the op's program takes them."""
        return [part for datum in self.inputs for part in datum.parts]

    def input(self, param: str) -> Datum:
        return self.inputs[self.op.operands.index(self.op.operand(param))]

    def of_kind(self, kind: Kind) -> list[Datum]:
        return [datum for value, datum in zip(self.op.operands, self.inputs, strict=True) if value.type.kind is kind]

    def address(self) -> tuple[int, int]:
        """For a load or store, its array and its byte offset, whether or not any lane is active."""
        buffer, offset = self.of_kind(Kind.POINTER)[0].parts
        return int(buffer), int(offset) + sum(int(datum.parts[0]) for datum in self.of_kind(Kind.ADDRESS))

    @property
    def active(self) -> Array:
        """For an op with a `mask`, one bool for each lane."""
        bits: Array = self.input("mask").parts[0]
        return bits[:: mask_step(self.op)]


def mask_step(op: Op) -> int | None:
    """The bits for each lane at which an op reads its `mask`. None if it has none, or reads every bit."""
    param = next((param for param in op.variant.operands if param.name == "mask"), None)
    return None if param is None or param.dtype is None else param.lanes_type(op.attrs).mask_step


def has_plain_layout(op: Op) -> bool:
    """False for a load or store that packs, unpacks, interleaves or broadcasts."""
    return "dist" not in op.attrs or op.attrs["dist"].name.startswith("DIST_NORM")


def zeroes_inactive(op: Op) -> bool:
    return not op.variant.merging and any(param.role is Role.GOVERNS for param in op.variant.operands)


def changeable_arrays(graph: Graph, arguments: Arguments) -> list[int]:
    """The positions of the arrays that a store can reach, itself or through an overlap."""
    arrays = arguments.arrays
    written = [arrays[buffer] for buffer in written_arrays(graph)]
    return [
        buffer for buffer, array in enumerate(arrays) if any(np.may_share_memory(array, other) for other in written)
    ]


class Exhausted(Exception):
    """The run has reached a limit."""


class Follower(Observer):
    """Runs a graph on a copy of its arguments, and gives `visit` each op with its data."""

    checks_sources = False

    def __init__(self, graph: Graph, arguments: Arguments) -> None:
        self.graph = graph
        self.arguments = arguments.copy()
        self.count = 0
        self._iterations = 0
        self._limit = MAX_EXECUTED
        self._data: dict[Value, Datum] = {value: Datum(()) for value in graph.inputs}
        self._carried: list[list[Value]] = []
        self._loop_runs = [0]
        self._loops_entered = 0

    def visit(self, event: Event) -> None:
        raise NotImplementedError

    def follow(self) -> ExecutionError | Exhausted | None:
        """Run, and return whatever ended the run early."""
        try:
            with core_preserved():
                interpret(self.graph, self.arguments, self)
        except (ExecutionError, Exhausted) as ending:
            return ending
        return None

    def executed(self, event: Executed) -> None:
        op, iteration, operands, results, transfers, warnings = event
        if self.count >= self._limit:
            raise Exhausted(f"{MAX_EXECUTED:,} ops")
        data = self._data
        inputs = [data[value] for value in op.operands]
        for datum in inputs:
            if not datum.parts:
                datum.parts = by_value(op.operands, operands)[inputs.index(datum)]
        if len(op.results) == 1:
            outputs = [Datum(results)]
            data[op.results[0]] = outputs[0]
        else:
            outputs = list(map(Datum, by_value(op.results, results)))
            data.update(zip(op.results, outputs, strict=True))
        self.count += 1
        self.visit(Event(self.count, op, iteration, self._loop_runs[-1], inputs, outputs, transfers, warnings))

    def cut_short_if_endless(self, loop: For, indices: range) -> None:
        """A run that cannot end within the limit need not go all the way to it."""
        each = sum(isinstance(node, Op) for node in loop.body.nodes)
        if indices[(MAX_EXECUTED - self.count) // each if each else MAX_EXECUTED :]:
            self._limit = min(self._limit, max(self.count, self._iterations) + _GLIMPSE)

    def datum(self, value: Value) -> Datum:
        """The latest of a value. A parameter or loop index has no parts until an op reads it."""
        return self._data[value]

    def _copy(self, originals: Iterable[Value], copies: Iterable[Value]) -> None:
        self._data.update(zip(copies, [self._data[value] for value in originals], strict=True))

    def enter_loop(self, loop: For, indices: range) -> None:
        self._carried.append(loop.initial)
        self._loops_entered += 1
        self._loop_runs.append(self._loops_entered)

    def iterate(self, loop: For, index: int) -> None:
        self._iterations += 1
        if self._iterations > self._limit:
            raise Exhausted(f"{MAX_EXECUTED:,} loop iterations")
        self._copy(self._carried[-1], loop.carried)
        self._carried[-1] = loop.body.yields
        self._data[loop.index] = Datum(())

    def leave_loop(self, loop: For) -> None:
        self._copy(self._carried.pop(), loop.results)
        self._loop_runs.pop()

    def leave_branch(self, branch: If, taken: Region) -> None:
        self._copy(taken.yields, branch.results)
