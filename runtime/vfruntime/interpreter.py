"""Runs a graph op by op in NumPy, and tells an observer of each."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vfruntime.definedness import BEYOND_SOURCE, shadow
from vfruntime.diagnostics import Diagnostic
from vfruntime.ir.graph import HUGE_BOUND, ZERO_STEP, For, Graph, If, Node, Op, Region, Value
from vfruntime.isa.spec import Effect
from vfruntime.lanes import Fault
from vfruntime.machine import ON_ENTRY, ON_RETURN, Arguments, core, describe, execution_error, warn
from vfruntime.numpy_lanes import Function, compile_program
from vfruntime.numpy_memory import Array, Failure, Memory, RecordingMemory, Transfer, Trap
from vfruntime.types import Kind


class Executed(NamedTuple):
    """One execution of an op. Nothing in it changes later, or shares memory with an array argument.

    `operands` and `results` are the parts of all the values in a row, as the op's program takes and gives them;
    `by_value` groups them. `iteration` has the index of each enclosing loop, outermost first.
    """

    op: Op
    iteration: tuple[int, ...]
    operands: Sequence[Any]
    results: Sequence[Any]
    transfers: Sequence[Transfer]
    warnings: Sequence[tuple[Fault, Diagnostic]]  # each `expect` that failed


def by_value(values: Sequence[Value], parts: Iterable[Any]) -> list[tuple[Any, ...]]:
    """The parts of each value."""
    remaining = iter(parts)
    return [tuple(islice(remaining, len(value.type.parts))) for value in values]


class Observer:
    """Override what you need. An observed run prints and warns of nothing, and a hook may raise to end it.

    Hooks run with NumPy's floating-point warnings off.
    """

    checks_sources = True  # whether using a lane from beyond an array is a fault, as in a plain call

    def executed(self, event: Executed) -> None:
        pass

    def faulted(self, op: Op, iteration: tuple[int, ...], operands: Sequence[Any]) -> None:
        """Comes in place of `executed`, just before the ExecutionError."""

    def enter_loop(self, loop: For, indices: range) -> None:
        pass

    def iterate(self, loop: For, index: int) -> None:
        """The body is about to run. The carried values are the initial ones, or what it last yielded."""

    def leave_loop(self, loop: For) -> None:
        pass

    def enter_branch(self, branch: If, taken: Region) -> None:
        pass

    def leave_branch(self, branch: If, taken: Region) -> None:
        pass


def interpret(graph: Graph, arguments: Arguments, observer: Observer | None = None) -> None:
    """Run in place, on this thread's core. Raises ExecutionError; a run that does gives no warnings."""
    if graph not in _plans:
        _plans[graph] = _Plan(graph)
    run = _Run(graph, arguments) if observer is None else _ObservedRun(graph, arguments, observer)
    with np.errstate(all="ignore"):
        run.all()
    for op, iteration, (fault, *details) in run.warnings.values():
        warn(graph, arguments.sizes, fault, op.span, iteration, *details)


class _Step(NamedTuple):
    """A node whose values have become slots, one for each part."""

    function: Function | None  # of an op
    fetch: Callable[[list[Any]], Sequence[Any]]
    results: slice
    operands: list[int]
    node: Any
    blocks: list[_Block]


class _Block(NamedTuple):
    args: slice
    steps: list[_Step]
    yields: list[int]


class _Plan:
    def __init__(self, graph: Graph) -> None:
        self.settings = graph.settings
        self.slots: dict[Value, range] = {}
        self.size = 0
        self.inputs = self._define(graph.inputs)
        self.body = self._block(graph.body)
        self.uses_core = Effect.CORE in graph.effects

    def _define(self, values: Sequence[Value]) -> slice:
        first = self.size
        for value in values:
            self.slots[value] = range(self.size, self.size + len(value.type.parts))
            self.size = self.slots[value].stop
        return slice(first, self.size)

    def _use(self, values: Sequence[Value]) -> list[int]:
        return [slot for value in values for slot in self.slots[value]]

    def _block(self, region: Region) -> _Block:
        return _Block(self._define(region.args), list(map(self._step, region.nodes)), self._use(region.yields))

    def _step(self, node: Node) -> _Step:
        function = compile_program(node.variant.program(self.settings)) if isinstance(node, Op) else None
        operands = self._use(node.operands)
        blocks = list(map(self._block, node.regions))
        return _Step(function, _fetcher(operands), self._define(node.results), operands, node, blocks)


def _fetcher(slots: Sequence[int]) -> Callable[[list[Any]], Sequence[Any]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))  # only a slice gives a sequence


_plans: WeakKeyDictionary[Graph, _Plan] = WeakKeyDictionary()


class _Run:
    memory_type = Memory

    def __init__(self, graph: Graph, arguments: Arguments) -> None:
        self.graph, self.arguments, self.plan = graph, arguments, _plans[graph]
        self.memory = self.memory_type(arguments.arrays, core.registers)
        self.values: list[Any] = [None] * self.plan.size
        self.values[self.plan.inputs] = self._inputs()
        self.marks: dict[int, Array] = {}  # the shadow of each slot that has a lane from beyond an array
        self.iteration: tuple[int, ...] = ()
        self.warnings: dict[tuple[str, int, Fault], tuple[Op, tuple[int, ...], Failure]] = {}

    def _inputs(self) -> list[Any]:
        pointers = ((np.uint32(buffer), np.int64(0)) for buffer in range(len(self.arguments.arrays)))
        scalars = zip(self.arguments.scalars)
        return [part for x in self.graph.inputs for part in next(pointers if x.type.kind is Kind.POINTER else scalars)]

    def all(self) -> None:
        if self.plan.uses_core:
            compile_program(ON_ENTRY)(self.memory)
        self.block(self.plan.body)
        if self.plan.uses_core:
            compile_program(ON_RETURN)(self.memory)

    def block(self, block: _Block) -> None:
        values, memory, marks = self.values, self.memory, self.marks
        for step in block.steps:
            function, fetch, results, _, _, _ = step
            try:
                if function is None:
                    self.control(step)
                    continue
                if marks:
                    self.carry_marks(step)
                values[results] = function(memory, *fetch(values))
                if memory.eventful:
                    self.note_events(step)
            except Trap as trap:
                raise self.error(step.node, trap) from None

    def error(self, node: Node, trap: Trap) -> Exception:
        fault, *details = trap.failure
        return execution_error(self.graph, self.arguments.sizes, fault, node.span, self.iteration, *details)

    def note_events(self, step: _Step) -> None:
        """After a load that left its array, or an `expect` that failed."""
        for failure in self.memory.failures:
            span = step.node.span
            self.warnings.setdefault((span.file, span.line, failure.fault), (step.node, self.iteration, failure))
        self.memory.failures.clear()
        self.memory.eventful = False
        self.run_shadow(step)

    def carry_marks(self, step: _Step) -> None:
        for slot in range(step.results.start, step.results.stop):
            self.marks.pop(slot, None)
        if not self.marks.keys().isdisjoint(step.operands):
            self.run_shadow(step)

    def run_shadow(self, step: _Step) -> None:
        """Fault if the op uses a marked lane; else mark its results."""
        program = step.node.variant.program(self.plan.settings)
        vectors = [(slot, x.count) for slot, x in zip(step.operands, program.inputs, strict=True) if x.count]
        given = [self.marks[slot] if slot in self.marks else np.zeros(count, np.uint8) for slot, count in vectors]
        unobserved = Memory(self.arguments.arrays, core.registers)
        found = compile_program(shadow(program, labelled=False).program)(unobserved, *step.fetch(self.values), *given)
        slots = [slot for slot, x in enumerate(program.outputs, step.results.start) if x.count]
        for sink in found[len(slots) :]:
            if np.count_nonzero(sink):
                buffer = int(sink.max()) - 1
                raise Trap(BEYOND_SOURCE, buffer, self.memory.sizes[buffer])
        if not step.node.instruction.moves_lanes:
            self.marks.update(
                (slot, marks) for slot, marks in zip(slots, found, strict=False) if np.count_nonzero(marks)
            )

    def move(self, sources: Sequence[int], first: int) -> None:
        """Copy slots, all at once, to those from `first` on."""
        values, marks = self.values, self.marks
        values[first : first + len(sources)] = [values[slot] for slot in sources]
        if marks:
            for target, moved in enumerate([marks.get(slot) for slot in sources], first):
                if moved is None:
                    marks.pop(target, None)
                else:
                    marks[target] = moved

    def control(self, step: _Step) -> None:
        if isinstance(step.node, If):
            self.branch(step, 0 if self.values[step.operands[0]] else 1)
            return
        start, stop, stride = bounds = [int(np.int64(self.values[slot])) for slot in step.operands[:3]]
        wraps = [bound != int(self.values[slot]) for bound, slot in zip(bounds, step.operands, strict=False)]
        if wraps[0] != wraps[1] or wraps[2]:
            raise Trap(HUGE_BOUND)
        if not stride:
            raise Trap(ZERO_STEP)
        self.loop(step, range(start, stop, stride))

    def branch(self, step: _Step, taken: int) -> None:
        self.block(step.blocks[taken])
        self.move(step.blocks[taken].yields, step.results.start)

    def loop(self, step: _Step, indices: Iterable[int]) -> None:
        (body,) = step.blocks
        index_slot, index_type = body.args.start, step.node.index.type.element.dtype.type
        outer, carried = self.iteration, step.operands[3:]
        for index in indices:
            self.move(carried, index_slot + 1)
            self.values[index_slot] = index_type(np.int64(index))
            self.iteration = (*outer, index)
            self.block(body)
            carried = body.yields
        self.iteration = outer
        self.move(carried, step.results.start)


class _ObservedRun(_Run):
    memory_type = RecordingMemory
    memory: RecordingMemory

    def __init__(self, graph: Graph, arguments: Arguments, observer: Observer) -> None:
        super().__init__(graph, arguments)
        self.observer = observer

    def block(self, block: _Block) -> None:
        for step in block.steps:
            try:
                if step.function is None:
                    self.control(step)
                else:
                    self.execute(step, step.function)
            except Trap as trap:
                if step.function is not None:
                    self.observer.faulted(step.node, self.iteration, step.fetch(self.values))
                raise self.error(step.node, trap) from None

    def execute(self, step: _Step, function: Function) -> None:
        memory, op, operands = self.memory, step.node, step.fetch(self.values)
        if self.marks:
            self.carry_marks(step)
        results = () if op.variant.effects is Effect.PRINT else function(memory, *operands)
        self.values[step.results] = results
        warnings = []
        if memory.eventful:
            sizes = self.arguments.sizes
            for fault, *details in memory.failures:
                warnings.append((fault, describe(self.graph, sizes, fault, op.span, self.iteration, *details)))
            memory.failures.clear()
            memory.eventful = False
            if self.observer.checks_sources:
                self.run_shadow(step)
        transfers, memory.transfers = memory.transfers, []
        self.observer.executed(Executed(op, self.iteration, operands, results, transfers, warnings))

    def branch(self, step: _Step, taken: int) -> None:
        self.observer.enter_branch(step.node, step.node.regions[taken])
        super().branch(step, taken)
        self.observer.leave_branch(step.node, step.node.regions[taken])

    def loop(self, step: _Step, indices: Iterable[int]) -> None:
        assert isinstance(indices, range)
        self.observer.enter_loop(step.node, indices)
        super().loop(step, self._announced(step.node, indices))
        self.observer.leave_loop(step.node)

    def _announced(self, loop: For, indices: range) -> Iterable[int]:
        for index in indices:
            self.observer.iterate(loop, index)
            yield index
