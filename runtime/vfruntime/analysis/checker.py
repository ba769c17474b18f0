"""`check`: run a graph on a copy of its arguments, under every rule."""

from collections.abc import Callable, Sequence
from typing import Any

from vfruntime.analysis.advice import advise, software_loop
from vfruntime.analysis.findings import CODES, Finding, Findings, Report, finding
from vfruntime.analysis.flow import Flow
from vfruntime.analysis.follower import Event, Exhausted, Follower
from vfruntime.analysis.loops import HARDWARE_TRIPS, TOO_MANY_TRIPS
from vfruntime.analysis.marks import Marks
from vfruntime.analysis.rule import Rule, Run
from vfruntime.analysis.rules.accumulators import ReducedUnderTail, WinningTail, ZeroedAccumulator
from vfruntime.analysis.rules.casts import DroppedLanes, ReadGaps, SaturationOverridden, StoredGaps
from vfruntime.analysis.rules.counts import Counts, SpentTwice
from vfruntime.analysis.rules.lanes import LaneValues, ScatterConflict, SignedShift, UnalignedBase
from vfruntime.analysis.rules.masks import MaskWidth, NarrowCount
from vfruntime.analysis.rules.ordering import Ordering, Overwrites
from vfruntime.analysis.rules.sinks import report_sink
from vfruntime.analysis.rules.streams import SqueezeState, StaleLoad, UnflushedStore
from vfruntime.analysis.rules.wraps import ScalarOverflow
from vfruntime.analysis.static import static_hazards
from vfruntime.diagnostics import ExecutionError
from vfruntime.ir.graph import For, Graph
from vfruntime.machine import Arguments, bind

_RULES: tuple[Callable[[Run], Rule], ...] = (
    *(MaskWidth, NarrowCount, ZeroedAccumulator, ReducedUnderTail, WinningTail, Counts, SpentTwice),
    *(SaturationOverridden, StoredGaps, ReadGaps, DroppedLanes),
    *(SignedShift, LaneValues, ScatterConflict, UnalignedBase),
    *(UnflushedStore, StaleLoad, SqueezeState),
)


def check(graph: Graph, args: Sequence[Any]) -> Report:
    """What would go wrong on the device with these arguments. A fault is a finding; the arrays stay as they are."""
    arguments, flow = bind(graph, args), Flow(graph)
    checker = _Checker(flow, arguments, {})
    ending = checker.follow()
    if checker.ordering.overwritten:
        checker = _Checker(flow, arguments, checker.ordering.overwritten)
        ending = checker.follow()
    findings = checker.conclude(ending)
    for found in (*static_hazards(graph), *advise(flow, arguments)):
        findings.add(found)
    return Report(graph.name, findings.sorted(), checker.count, complete=ending is None)


class _Checker(Follower):
    def __init__(self, flow: Flow, arguments: Arguments, foreseen: Overwrites) -> None:
        super().__init__(flow.graph, arguments)
        self.run = Run(flow, self.arguments, Marks(flow.graph.settings, self.arguments), Findings())
        self.ordering, self._overflow = Ordering(self.run, foreseen), ScalarOverflow(self.run)
        self._rules = [self.ordering, self._overflow, *(rule(self.run) for rule in _RULES)]
        self._visitors = {op: [rule.visit for rule in self._rules if rule.watches(op)] for op in flow.ops}

    def visit(self, event: Event) -> None:
        for sink, marks in self.run.marks.spread(event):
            report_sink(self.run, event, sink, marks)
        for visit in self._visitors[event.op]:
            visit(event)
        for fault, diagnostic in event.warnings:
            self.run.findings.add(Finding(fault.code, CODES.get(fault.code, "warning"), diagnostic, event.iteration))

    def enter_loop(self, loop: For, indices: range) -> None:
        super().enter_loop(loop, indices)
        self.cut_short_if_endless(loop, indices)
        for bound in loop.bounds:
            self._overflow.used(self.datum(bound), loop.span)
        if indices[HARDWARE_TRIPS:]:
            self.run.findings.add(software_loop(loop, TOO_MANY_TRIPS))

    def conclude(self, ending: ExecutionError | Exhausted | None) -> Findings:
        findings = self.run.findings
        if ending is None:
            for rule in self._rules:
                rule.finish()
        elif isinstance(ending, ExecutionError):
            findings.add(Finding(ending.code, "error", ending.diagnostic, ending.iteration), may_silence=False)
        else:
            message = f"the check stopped, since this call runs past its limit of {ending}"
            findings.add(finding("incomplete", message, self.graph.span, "check a smaller input"), may_silence=False)
        return findings
