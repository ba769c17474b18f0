"""`schedule`, and the `Schedule` that it returns."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from html import escape
from math import ceil
from textwrap import fill

from vfruntime.analysis.flow import Flow
from vfruntime.analysis.pressure import peak_pressure
from vfruntime.diagnostics import ArgumentError
from vfruntime.ir.graph import Graph
from vfruntime.machine import Arguments, bind
from vfruntime.timing import report
from vfruntime.timing.allocate import allocate
from vfruntime.timing.bottleneck import Bottleneck, diagnose, hot_loop
from vfruntime.timing.device import ASCEND_950, Device
from vfruntime.timing.events import Event, chrome_trace, events_of, gaps_of
from vfruntime.timing.lower import lower
from vfruntime.timing.program import MachineOp, Tally, walk
from vfruntime.timing.route import find_route
from vfruntime.timing.steady import TIMELINE_CYCLES, simulate
from vfruntime.timing.timeline import draw
from vfruntime.timing.usage import Profile, scarcest
from vfruntime.types import Kind


def schedule(
    graph: Graph, args: Sequence[object], *, device: Device = ASCEND_950, every_iteration: bool = False
) -> Schedule:
    """Predicts one call, and leaves its arrays and AR as they were.

    `every_iteration` simulates a loop to its end even after its timing has settled.
    """
    return Schedule(graph, bind(graph, args), device, every_iteration)


class Schedule:
    """The predicted execution of one call. It prints as a report, and shows its timeline in a notebook."""

    def __init__(self, graph: Graph, arguments: Arguments, device: Device, every_iteration: bool) -> None:
        self.device = device
        flow = Flow(graph)
        self._graph, self._virtual = graph, lower(flow)
        self._route = route = find_route(flow, self._virtual, arguments)
        self._block, names = allocate(self._virtual)
        # Values beyond the architectural registers would be spilled, so they must not starve renaming.
        spilled = max(names - device.vector_registers, 0)
        self._model = device._replace(physical_registers=device.physical_registers + spilled)
        self._tally = Tally(self._block, route)
        self._simulation = simulate(self._block, route, self._model, skip=not every_iteration)
        self.cycles = self._simulation.cycles

    @property
    def microseconds(self) -> float:
        """The time at the device's clock."""
        return self.cycles / self.device.clock_mhz

    @property
    def instructions(self) -> int:
        """Loads, stores and compute ops executed."""
        return sum(runs for node, runs in self._tally.runs.items() if isinstance(node, MachineOp))

    @property
    def ops_per_cycle(self) -> float:
        """Compute ops a cycle. The device can start two; the vendor's tuned loops reach 1.4 to 1.5."""
        runs = self._tally.runs
        return sum(runs[op] for op in runs if isinstance(op, MachineOp) and not op.access) / self.cycles

    @property
    def lower_bound(self) -> int:
        """The cycles that the scarcest port needs, with start-up and drain: no order of these ops is faster."""
        demand = scarcest(self._tally.runs, self._tally, self.device)
        return min(self.device.start_up + ceil(demand.cycles) + self.device.drain, self.cycles)

    @property
    def peak_registers(self) -> int:
        """The most vector registers that are live at once."""
        return self._live[Kind.REG]

    @property
    def peak_masks(self) -> int:
        return self._live[Kind.MASK]

    @cached_property
    def units(self) -> dict[str, float]:
        """The fraction of the call for which each pipe and memory port is occupied."""
        return self._profile.lane_use()

    @cached_property
    def bottleneck(self) -> Bottleneck:
        return diagnose(self._profile, self._route, self._virtual)

    @cached_property
    def lines(self) -> list[report.LineCost]:
        return report.line_costs(self._graph, self._profile)

    @cached_property
    def loops(self) -> list[report.LoopCost]:
        return list(report.loop_costs(self._profile))

    @cached_property
    def notes(self) -> list[str]:
        """Where the prediction rests on assumed costs, or leaves spills out."""
        return list(report.cautions(self._profile, self._live))

    @cached_property
    def events(self) -> list[Event]:
        """Each simulated instruction, in program order. Iterations that were skipped have none."""
        return events_of(self._simulation)

    def to_svg(self, start: int | None = None, cycles: int = TIMELINE_CYCLES) -> str:
        """A timeline of `cycles` cycles from `start`, by default from where the costliest loop begins."""
        first = self._hot_start() if start is None else start
        if not 0 <= first < self.cycles or cycles < 1:
            raise ArgumentError(f"cannot draw {cycles} cycles from cycle {first} of a call that takes {self.cycles}")
        gaps = list(gaps_of(self._simulation))
        return draw(self._headline, self.events, gaps, first, min(first + cycles, self.cycles))

    def to_chrome_trace(self) -> str:
        """JSON that Perfetto and chrome://tracing open. A nanosecond there stands for a cycle."""
        return chrome_trace(self._graph.name, self.events, list(gaps_of(self._simulation)))

    def __repr__(self) -> str:
        device = self.device
        facts = [
            ("bottleneck", str(self.bottleneck)),
            ("try", self.bottleneck.advice),
            ("lower bound", f"{self.lower_bound:,} cycles"),
            ("ops", f"{self.instructions:,} instructions; {self.ops_per_cycle:.2f} compute ops a cycle"),
            ("busy", ", ".join(f"{name} {use:.0%}" for name, use in self.units.items())),
            ("peak live", f"{self.peak_registers} of {device.vector_registers} registers, "
                          f"{self.peak_masks} of {device.mask_registers} masks"),
            *(("note", note) for note in self.notes),
        ]  # fmt: skip
        sections = [
            [self._headline, *(_fact(*fact) for fact in facts)],
            report.loop_table(self.loops) if self.loops else (),
            report.annotated(self.lines, self.cycles, self.bottleneck.lines),
        ]
        return "\n\n".join(filter(None, map("\n".join, sections)))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>\n{self.to_svg()}"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @cached_property
    def _live(self) -> Counter[Kind]:
        return Counter({kind: peak.registers for kind, peak in peak_pressure(self._graph).items()})

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self._block, self._tally, self._simulation, self._model)

    @property
    def _headline(self) -> str:
        time = f"{self.microseconds:,.3f} us at {self.device.clock_mhz} MHz"
        return f"{self._graph.name}: {self.cycles:,} cycles predicted, {time}"

    def _hot_start(self) -> int:
        loop = hot_loop(self._profile)
        if loop is None or self.cycles <= TIMELINE_CYCLES:
            return 0
        firsts = (self._profile.flights[node][0] for node in walk(loop.body) if node in self._profile.flights)
        return min((self.events[flight.number].start for flight in firsts), default=0)


def _fact(name: str, text: str) -> str:
    return fill(text, 100, initial_indent=f"  {name:<13}", subsequent_indent=" " * 15, break_on_hyphens=False)
