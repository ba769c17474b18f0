"""`trace`: each executed op with its line, iteration and values."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, overload

import numpy as np

from vfruntime.analysis.display import Step, show_iteration, table
from vfruntime.analysis.findings import describe_place
from vfruntime.analysis.follower import Event, Exhausted, Follower
from vfruntime.analysis.marks import Marks
from vfruntime.diagnostics import ArgumentError, ExecutionError
from vfruntime.ir.graph import Graph, Op
from vfruntime.isa.spec import Effect
from vfruntime.machine import Arguments, bind
from vfruntime.types import REGISTER_BYTES
lazy from vfruntime.analysis.stepper import frame, page

MAX_STEPS = 100_000
_PRINTED_STEPS = 100
_NOTEBOOK_STEPS = 1_000
type Numbers = int | Iterable[int] | None


class _Filter(NamedTuple):
    lines: Sequence[int] | None
    iterations: Sequence[tuple[int, ...]] | None  # each the leading indices

    @classmethod
    def of(cls, line: Numbers, iteration: Numbers) -> _Filter:
        nested = isinstance(iteration, tuple)
        indices = _numbers("iteration", iteration)
        prefixes = None if indices is None else [tuple(indices)] if nested else [(index,) for index in indices]
        return cls(_numbers("line", line), prefixes)

    def keeps(self, event: Event) -> bool:
        if self.iterations is not None and all(event.iteration[: len(start)] != start for start in self.iterations):
            return False
        return self.lines is None or any(span.line in self.lines for span in event.op.span.outwards())


def _numbers(name: str, given: Numbers) -> list[int] | None:
    if given is None:
        return None
    numbers = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(number, int | np.integer) for number in numbers):
        raise ArgumentError(f"`{name}` must be an integer or several, not {given!r}")
    return list(map(int, numbers))


def _lanes(given: Numbers) -> list[int] | None:
    lanes = _numbers("lane", given)
    if lanes and not 0 <= min(lanes) <= max(lanes) < REGISTER_BYTES:
        raise ArgumentError(f"`lane` must be from 0 to {REGISTER_BYTES - 1}, not {given!r}")
    return lanes


class Trace(Sequence[Step]):
    """A sequence of steps that prints as a table. If a fault ended the run, `error` has it."""

    def __init__(
        self,
        graph: Graph,
        steps: Sequence[Step],
        ending: ExecutionError | Exhausted | None,
        lanes: Sequence[int] | None,
    ) -> None:
        self.graph = graph
        self.steps = steps
        self.lanes = lanes
        self._ending = ending

    @property
    def complete(self) -> bool:
        return self._ending is None

    @property
    def error(self) -> ExecutionError | None:
        return self._ending if isinstance(self._ending, ExecutionError) else None

    @property
    def ending(self) -> str:
        """Why the trace is incomplete, if it is."""
        if isinstance(self._ending, Exhausted):
            return f"incomplete: the trace stopped at its limit of {self._ending}; filter it, or use a smaller input"
        return f"incomplete: the run faulted\n{self._ending}" if self._ending else ""

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Trace: ...
    def __getitem__(self, index: int | slice) -> Step | Trace:
        if isinstance(index, slice):
            return Trace(self.graph, self.steps[index], self._ending, self.lanes)
        return self.steps[index]

    def filter(self, *, line: Numbers = None, iteration: Numbers = None, lane: Numbers = None) -> Trace:
        """The steps on these lines and in these iterations, showing these lanes. Each may be one number or several.

        A number chooses an iteration of the outermost loop, and a tuple the leading indices of nested loops.
        """
        chosen = _Filter.of(line, iteration)
        steps = [step for step in self.steps if chosen.keeps(step.event)]
        return Trace(self.graph, steps, self._ending, self.lanes if lane is None else _lanes(lane))

    def table(self, max_rows: int | None = None) -> str:
        """One row for each step. Past `max_rows`, those in the middle are left out."""
        hidden = 0 if max_rows is None else max(len(self) - max_rows, 0)
        head = (len(self) - hidden + 1) // 2
        rows = [
            (str(step.line), show_iteration(step.iteration), step.op, step.show(self.lanes))
            for step in (*self.steps[:head], *self.steps[head + hidden :])
        ]
        if hidden:
            rows.insert(head, ("...", "", "", f"{hidden:,} more steps; `.table()` has them all"))
        values = "values" if self.lanes is None else f"values in {describe_place((), self.lanes)}"
        return "\n".join(filter(None, [table(("line", "iteration", "op", values), rows), self.ending]))

    def __repr__(self) -> str:
        return self.table(_PRINTED_STEPS)

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """A page that needs no other file, in which to step through the source. It is also written to `path`."""
        text = page(self.graph, self.steps, self.ending, self.lanes)
        if path is not None:
            Path(path).write_text(text, encoding="utf-8")
        return text

    def _repr_html_(self) -> str:
        cut = f"Showing {_NOTEBOOK_STEPS:,} of {len(self):,} steps: filter the trace, or use `.to_html(path)`."
        ending = cut if len(self) > _NOTEBOOK_STEPS else self.ending
        return frame(page(self.graph, self.steps[:_NOTEBOOK_STEPS], ending, self.lanes))


def trace(
    graph: Graph, args: Sequence[Any], *, line: Numbers = None, iteration: Numbers = None, lane: Numbers = None
) -> Trace:
    """Run on a copy of the arguments, and keep the steps that `Trace.filter` would."""
    lanes = _lanes(lane)
    recorder = _Recorder(graph, bind(graph, args), _Filter.of(line, iteration))
    return Trace(graph, recorder.steps, recorder.follow(), lanes)


class _Recorder(Follower):
    def __init__(self, graph: Graph, arguments: Arguments, chosen: _Filter) -> None:
        super().__init__(graph, arguments)
        self.steps: list[Step] = []
        self._chosen = chosen
        self._marks = Marks(graph.settings, self.arguments)
        self._shown = set(filter(_is_shown, graph.body.ops()))

    def visit(self, event: Event) -> None:
        self._marks.spread(event)
        if event.op in self._shown and self._chosen.keeps(event):
            if len(self.steps) == MAX_STEPS:
                raise Exhausted(f"{MAX_STEPS:,} steps")
            self.steps.append(Step(self.graph, event))


def _is_shown(op: Op) -> bool:
    """Constants, declarations, and unnamed scalars and fixed masks show only as the operands of other steps."""
    if op.instruction.name in ("const", "undefined", "print"):
        return False
    plumbing = op.instruction.name.islower() or op.instruction.key == "CreateMask"
    return not plumbing or bool(op.variant.effects & ~Effect.FAULT) or bool(op.results[0].name)
