"""Where a call's cycles go: by instruction, by loop and by port."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vfruntime.timing.device import Device, Pipe
from vfruntime.timing.pipeline import MEMORY_PORTS, UNITS, Flight
from vfruntime.timing.program import Barrier, Block, Loop, MachineOp, Node, Tally, children, walk
from vfruntime.timing.steady import Simulation

LANES = (
    *(f"unit {unit} {pipe}" for unit in range(UNITS) for pipe in (Pipe.ALU, Pipe.SFU)),
    *(f"memory port {port}" for port in range(MEMORY_PORTS)),
)


def lane(op: MachineOp, unit: int) -> str:
    """The one of LANES that ran an instruction."""
    return f"memory port {unit}" if op.access else f"unit {unit} {op.cost.pipe}"


class Demand(NamedTuple):
    """The cycles for which a resource is needed, and the instructions that need it."""

    cycles: float
    resource: str
    ops: list[MachineOp]


def scarcest(nodes: Iterable[Node], tally: Tally, device: Device) -> Demand:
    """The resource that these nodes need for longest. No order of them can take less time."""
    ops = [node for node in nodes if isinstance(node, MachineOp) and tally.runs[node]]
    on = {pipe: [op for op in ops if op.cost.pipe is pipe] for pipe in Pipe}

    def single(*pipes: Pipe) -> list[MachineOp]:
        return [op for pipe in pipes for op in on[pipe] if not op.cost.dual_issue]

    def starts(resource: str, users: list[MachineOp], width: int) -> Demand:
        return Demand(sum(tally.runs[op] for op in users) / width, resource, users)

    def busy(resource: str, users: list[MachineOp], width: int) -> Demand:
        return Demand(sum(tally.runs[op] * op.cost.interval for op in users) / width, resource, users)

    demands = (
        starts("the execution units", on[Pipe.ALU] + on[Pipe.SFU], UNITS),
        busy("the ALU pipes", on[Pipe.ALU], UNITS),
        busy("the SFU pipes", on[Pipe.SFU], UNITS),
        starts("unit 0", single(Pipe.ALU, Pipe.SFU), 1),
        busy("unit 0", single(Pipe.SFU), 1),
        busy("the store port", on[Pipe.STORE], 1),
        busy("the memory ports", on[Pipe.LOAD] + on[Pipe.STORE], MEMORY_PORTS),
        busy("memory port 0", single(Pipe.LOAD), 1),
        starts("dispatch", ops, device.dispatch_width),
    )
    return max(demands, key=lambda demand: demand.cycles)


class Profile:
    """Shares out the cycles between start-up and drain: each goes equally to all that is executing in it."""

    def __init__(self, block: Block, tally: Tally, simulation: Simulation, device: Device) -> None:
        self.block, self.tally, self.simulation, self.device = block, tally, simulation, device
        self.flights: dict[MachineOp | Barrier, list[Flight]] = defaultdict(list)
        self.cycles: dict[Node, float] = defaultdict(float)
        for flight, share in zip(simulation.flights, self._shares(), strict=True):
            self.flights[flight.node].append(flight)
            self.cycles[flight.node] += share
        for loop in children(block):
            self._share_skipped(loop)

    def loop_cycles(self, loop: Loop) -> float:
        return sum(self.cycles.get(node, 0.0) for node in walk(loop.body))

    def lane_use(self) -> dict[str, float]:
        """The fraction of the call for which each of LANES is occupied."""
        busy = dict.fromkeys(LANES, 0.0)
        for op, flights in self.flights.items():
            if isinstance(op, MachineOp):
                for unit, count in Counter(flight.unit for flight in flights).items():
                    busy[lane(op, unit)] += op.cost.interval * self.tally.runs[op] * count / len(flights)
        return {name: min(cycles / self.simulation.cycles, 1.0) for name, cycles in busy.items()}

    def _shares(self) -> list[float]:
        """A cycle in which nothing executes goes to what executes next."""
        flights, origin = self.simulation.flights, self.device.start_up
        if not flights:
            return []
        starts, ends = (np.array([(f.start, f.done) for f in flights]) - origin).clip(0).T
        length = ends.max() + 1
        executing = np.cumsum(np.bincount(starts, minlength=length) - np.bincount(ends, minlength=length))
        (active,) = np.nonzero(executing)
        per_cycle = np.zeros(length)
        per_cycle[active] = np.diff(active, prepend=-1) / executing[active]
        before = np.concatenate(([0], np.cumsum(per_cycle)))
        return list(map(float, before[ends] - before[starts]))

    def _share_skipped(self, loop: Loop) -> None:
        """Runs that were not simulated share the skipped cycles as their simulated fellows did."""
        nodes = {loop, *walk(loop.body)}
        skipped = sum(skip.cycles for skip in self.simulation.skips if skip.loop in nodes)
        weights = {
            node: self.cycles[node] * (self.tally.runs[node] / len(self.flights[node]) - 1)
            for node in walk(loop.body)
            if node in self.flights
        }
        if total := sum(weights.values()):
            for node, weight in weights.items():
                self.cycles[node] += skipped * weight / total
