"""What the rules that watch a run have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vfruntime.analysis.findings import Finding, Findings, Severity, finding
from vfruntime.analysis.flow import Flow
from vfruntime.analysis.follower import Datum, Event
from vfruntime.analysis.marks import Marks, defined
from vfruntime.diagnostics import Span
from vfruntime.ir.graph import Op
from vfruntime.machine import Arguments
from vfruntime.numpy_memory import Array


class Problem(NamedTuple):
    """A finding less its place. With no `severity`, it has that of its code."""

    code: str
    message: str
    hint: str
    related: Sequence[tuple[Span, str]] = ()
    severity: Severity | None = None


class Run(NamedTuple):
    flow: Flow
    arguments: Arguments
    marks: Marks
    findings: Findings

    def array_name(self, buffer: int) -> str:
        return self.flow.graph.arrays[buffer].name

    def wants(self, code: str, event: Event) -> bool:
        return self.findings.wants(code, event.op.span)

    def report(self, problem: Problem, event: Event, lanes: Array | Sequence[int] = ()) -> None:
        self.findings.add(_placed(problem, event, lanes))

    def suspect(self, problem: Problem, event: Event, lanes: Array, result: Datum | None = None) -> None:
        """Report the problem only if one of these lanes of a result, by default the first, comes to matter."""
        result = result or event.outputs[0]
        if np.count_nonzero(lanes) and np.count_nonzero(lanes := lanes & defined(result)):
            self.marks.suspect(result, lanes, _placed(problem, event, np.flatnonzero(lanes)))


def _placed(problem: Problem, event: Event, lanes: Array | Sequence[int]) -> Finding:
    code, message, hint, related, severity = problem
    place = event.op.span
    return finding(
        code, message, place, hint, iteration=event.iteration, lanes=lanes, related=related, severity=severity
    )


class Rule:
    """`visit` hears of each execution of an op that the rule `watches`, and `finish` of the end of a whole run."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def watches(self, op: Op) -> bool:
        raise NotImplementedError

    def visit(self, event: Event) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        pass
