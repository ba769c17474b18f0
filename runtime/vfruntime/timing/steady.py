"""Drives the pipeline along a route, and skips the iterations of a loop whose timing has settled."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from vfruntime.analysis.loops import HARDWARE_TRIPS, TOO_MANY_TRIPS, Obstacle
from vfruntime.timing.device import Device
from vfruntime.timing.pipeline import Flight, Pipeline
from vfruntime.timing.program import (
    Barrier,
    Block,
    Branch,
    Loop,
    MachineOp,
    Rename,
    Route,
    Stretch,
    children,
    follow,
)

# The timeline's usual width. The early loops of a call are simulated for twice as long, to fill it.
TIMELINE_CYCLES = 160
# All three count the steps that were simulated: instructions and iterations.
_COMPARE_EVERY = 32
_WARM_UP = 256
_PATIENCE = 6000  # with one loop, before its mean pace stands in for a cycle that it has not shown


class Skip(NamedTuple):
    """Cycles that were counted without being simulated, at the pipeline's time `at`."""

    at: int
    cycles: int
    loop: Loop


class Simulation(NamedTuple):
    cycles: int
    flights: list[Flight]
    skips: list[Skip]
    branches: dict[Branch | Loop, Obstacle | None]  # those that ran, and each software loop with its cause
    exact: bool  # whether stepping through every iteration is certain to give the same cycles


def simulate(block: Block, route: Route, device: Device, skip: bool = True) -> Simulation:
    driver = _Driver(Pipeline(device), skip)
    driver.run(block, route, ())
    cycles = driver.pipeline.finish() + driver.skipped
    return Simulation(cycles, driver.pipeline.flights, driver.skips, driver.branches, driver.exact)


class _Pace:
    """What a loop's iterations have taken once warm, by route."""

    def __init__(self) -> None:
        self.steps = 0
        self.iterations: Counter[Route] = Counter()
        self.cycles: Counter[Route] = Counter()


class _Driver:
    def __init__(self, pipeline: Pipeline, may_skip: bool) -> None:
        self.pipeline = pipeline
        self.skips: list[Skip] = []
        self.branches: dict[Branch | Loop, Obstacle | None] = {}
        self.skipped = 0
        self.exact = True
        self._may_skip = may_skip
        self._iterations = 0
        self._paces: dict[Loop, _Pace] = defaultdict(_Pace)

    @property
    def _clock(self) -> int:
        return self.pipeline.now + self.skipped

    @property
    def _steps(self) -> int:
        return len(self.pipeline.flights) + self._iterations

    def run(self, block: Block, route: Route, iteration: tuple[int, ...]) -> None:
        pipeline = self.pipeline
        for node, stretches in follow(block, route):
            if isinstance(node, MachineOp):
                pipeline.dispatch(node, iteration)
            elif isinstance(node, Rename):
                pipeline.rename(node)
            elif isinstance(node, Barrier):
                pipeline.barrier(node, iteration)
            elif isinstance(node, Branch):
                self._branch(node)
            else:
                self._run_loop(node, stretches, iteration)

    def _branch(self, node: Branch | Loop, obstacle: Obstacle | None = None) -> None:
        self.branches[node] = obstacle
        self.pipeline.branch()

    def _run_loop(self, loop: Loop, stretches: tuple[Stretch, ...], outer: tuple[int, ...]) -> None:
        too_long = sum(stretch.trips for stretch in stretches) > HARDWARE_TRIPS
        obstacle = loop.obstacle or (TOO_MANY_TRIPS if too_long else None)
        has_inner, first, pace = any(children(loop.body)), loop not in self._paces, self._paces[loop]
        self.pipeline.enter_loop()
        entered, index, owed = self._steps, 0, 0.0
        shown_until = self._clock + 2 * TIMELINE_CYCLES if self._steps < _PATIENCE * 4 and first else 0
        for trips, route in stretches:
            end, compared = index + trips, self._steps
            seen: dict[Hashable, tuple[int, int]] = {}
            while index < end:
                steps, clock = self._steps, self._clock
                warm = steps - entered >= _WARM_UP
                if warm and self._may_skip and pace.steps >= _PATIENCE and pace.iterations[route] > 1:
                    owed += (end - index) * pace.cycles[route] / pace.iterations[route]
                    index, self.exact = end, False
                    break
                self.run(loop.body, route, (*outer, index))
                if obstacle:
                    self._branch(loop, obstacle)
                self.pipeline.loop_back(has_inner)
                self._iterations += 1
                index += 1
                if warm:
                    pace.steps += self._steps - steps
                    pace.iterations[route] += 1
                    pace.cycles[route] += self._clock - clock
                due = self._steps - compared >= _COMPARE_EVERY and self._clock > shown_until
                if due and self._may_skip and index < end:
                    compared = self._steps
                    index += self._skip_periods(loop, seen, index, end)
        self._skip(loop, round(owed))

    def _skip_periods(self, loop: Loop, seen: dict[Hashable, tuple[int, int]], index: int, end: int) -> int:
        """If the pipeline has been in this state before, skips whole periods. Returns their iterations."""
        then, clock = seen.setdefault(self.pipeline.state(), (index, self._clock))
        if then == index:
            return 0
        periods = (end - index) // (index - then)
        self._skip(loop, periods * (self._clock - clock))
        seen.clear()
        return periods * (index - then)

    def _skip(self, loop: Loop, cycles: int) -> None:
        if cycles:
            self.skipped += cycles
            self.skips.append(Skip(self.pipeline.now, cycles, loop))
