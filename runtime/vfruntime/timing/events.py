"""The simulated instructions on the call's own clock, and as a Chrome trace."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from vfruntime.ir.graph import Op
from vfruntime.timing.program import MachineOp
from vfruntime.timing.steady import Simulation
from vfruntime.timing.usage import LANES, lane

BARRIERS = "barriers"


class Event(NamedTuple):
    """One run of an instruction. `iteration` counts each enclosing loop from 0, outermost first."""

    op: Op
    iteration: tuple[int, ...]
    lane: str
    start: int
    done: int
    interval: int  # cycles for which it occupies its lane
    waited: int  # cycles from its dispatch to its start

    @property
    def name(self) -> str:
        return self.op.instruction.name

    @property
    def line(self) -> int:
        return self.op.span.line


class Gap(NamedTuple):
    """Cycles in which the loop at `line` goes on as before, and which were counted without being simulated."""

    start: int
    done: int
    line: int


def events_of(simulation: Simulation) -> list[Event]:
    """In program order."""
    times = [skip.at for skip in simulation.skips]
    skipped = [0, *accumulate(skip.cycles for skip in simulation.skips)]
    events = []
    for flight in simulation.flights:
        node, duration = flight.node, flight.done - flight.start
        start = flight.start + skipped[bisect_right(times, flight.start)]
        track, interval = (
            (lane(node, flight.unit), node.cost.interval) if isinstance(node, MachineOp) else (BARRIERS, 1)
        )
        waited = max(flight.start - flight.dispatched, 0)
        events.append(Event(node.origin, flight.iteration, track, start, start + duration, interval, waited))
    return events


def gaps_of(simulation: Simulation) -> Iterator[Gap]:
    skipped = 0
    for at, cycles, loop in simulation.skips:
        yield Gap(at + skipped, at + skipped + cycles, loop.origin.span.line)
        skipped += cycles


def chrome_trace(name: str, events: Sequence[Event], gaps: Sequence[Gap]) -> str:
    """A track for each pipe and port, in which a slice is the time that an instruction occupies it.

    A cycle is written as a nanosecond: viewers keep whole nanoseconds, and a real cycle is shorter than that.
    """
    tracks = {track: number for number, track in enumerate((*LANES, BARRIERS, "not simulated"), 1)}

    def label(kind: str, track: int, **args: object) -> dict[str, object]:
        return {"ph": "M", "name": kind, "pid": 1, "tid": track, "args": args}

    def slice_(title: str, track: str, start: int, cycles: int, **args: object) -> dict[str, object]:
        times = {"ts": start / 1000, "dur": cycles / 1000}
        return {"ph": "X", "name": title, "pid": 1, "tid": tracks[track], **times, "args": {"cycle": start, **args}}

    records = [label("process_name", 0, name=f"{name} (1 ns stands for 1 cycle)")]
    records += [label("thread_name", number, name=track) for track, number in tracks.items()]
    records += [slice_(f"loop at line {g.line}", "not simulated", g.start, g.done - g.start) for g in gaps]
    for event in sorted(events, key=lambda event: event.start):
        source = {"line": event.line, "source": event.op.span.text.strip(), "iteration": str(list(event.iteration))}
        timing = {"latency": event.done - event.start, "waited": event.waited}
        records.append(slice_(event.name, event.lane, event.start, event.interval, **source, **timing))
    return json.dumps({"displayTimeUnit": "ns", "traceEvents": records})
