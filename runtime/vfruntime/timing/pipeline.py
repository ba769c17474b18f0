"""The out-of-order vector unit, a cycle at a time.

Instructions are dispatched in program order, and stall for a physical register or a queue slot. A compute
op leaves the queue a cycle before its operands are ready, for the execution unit that can start it soonest.
Loads and stores wait for a memory port. Addresses are never compared: only registers and barriers order
a load after a store, as on the device.
"""

from collections import defaultdict
from collections.abc import Hashable
from operator import attrgetter

from vfruntime.timing.device import Cost, Device, Pipe
from vfruntime.timing.program import STATE, VECTOR, Barrier, MachineOp, Rename

UNITS = 2
MEMORY_PORTS = 2  # stores use only port 1

_ALU, _SFU, _LOAD, _STORE = Pipe.ALU, Pipe.SFU, Pipe.LOAD, Pipe.STORE
_by_age = attrgetter("number")


class Flight:
    """One execution of an instruction or a barrier."""

    __slots__ = (
        "node", "number", "iteration", "dispatched", "start", "done", "unit", "ready", "ready_on", "blockers",
        "waiters", "sources", "registers", "users", "release",
    )  # fmt: skip

    def __init__(self, node: MachineOp | Barrier, number: int, iteration: tuple[int, ...], now: int) -> None:
        self.node = node
        self.number = number
        self.iteration = iteration
        self.dispatched = now
        self.start = self.done = -1
        self.unit = 0  # or memory port
        self.ready = now
        self.ready_on = [0] * UNITS  # when results from the other unit arrive at each
        self.blockers = 0  # flights that it waits for and that have not started
        self.waiters: list[tuple[Flight, int]] = []
        self.sources: list[tuple[Flight, int]] = []  # producers of its operands, with their forwarding
        self.registers = 0
        self.users = 1  # what keeps its registers: itself, names, and readers that have not started
        self.release = 0


class Pipeline:
    """Feed it a call's nodes in program order, then `finish`."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.now = device.start_up - device.dispatch_to_memory
        self.flights: list[Flight] = []
        self._width = device.dispatch_width
        self._next_entry = 0
        self._names: dict[str, Flight] = {}
        self._registers = device.physical_registers
        self._slots = device.queue_slots
        self._releases: dict[int, int] = defaultdict(int)
        self._waiting: dict[Flight, MachineOp] = {}
        self._wakes: dict[int, list[Flight]] = defaultdict(list)
        self._awake_compute: list[Flight] = []
        self._awake_memory: list[Flight] = []
        self._pipe_free = {_ALU: [0] * UNITS, _SFU: [0] * UNITS}
        # One bit for each cycle from now on in which a unit starts an op, or writes a result.
        self._starts = [0] * UNITS
        self._results = [0] * UNITS
        self._last_unit = 1
        self._port_free = [0] * MEMORY_PORTS
        self._accesses: dict[Flight, MachineOp] = {}
        self._accesses_done: dict[str, int] = {}
        self._barriers: dict[tuple[tuple[str, ...], tuple[str, ...]], Flight] = {}

    def dispatch(self, op: MachineOp, iteration: tuple[int, ...]) -> None:
        pipe = op.cost.pipe
        registers = sum([name[0] == VECTOR for name in op.writes])
        slots = pipe is not _LOAD
        while not self._width or self._registers < registers or self._slots < slots:
            self._tick()
        self._width -= 1
        self._registers -= registers
        self._slots -= slots
        flight = Flight(op, len(self.flights), iteration, self.now)
        flight.registers = registers
        self.flights.append(flight)
        if op.access:
            flight.ready += self.device.dispatch_to_memory
            self._order_access(flight, op)
        else:
            flight.ready += self.device.dispatch_to_compute
        self._read(flight, op)
        for name in op.writes:
            self._bind(name, flight)
        self._waiting[flight] = op
        if not flight.blockers:
            self._unblock(flight)

    def rename(self, node: Rename) -> None:
        moved = [self._names.get(name) for name in node.reads]
        for flight in filter(None, moved):
            flight.users += 1
        for name, value in zip(node.writes, moved, strict=True):
            self._bind(name, value)
        for flight in filter(None, moved):
            self._let_go(flight)

    def barrier(self, node: Barrier, iteration: tuple[int, ...]) -> None:
        flight = Flight(node, len(self.flights), iteration, self.now)
        self.flights.append(flight)
        flight.ready = max(0, *(self._accesses_done.get(kind, 0) for kind in node.awaits))
        for access, op in self._accesses.items():
            if op.access in node.awaits:
                self._follow(flight, access, op.cost.latency)
        if not flight.blockers:
            self._unblock(flight)
        self._barriers[node.awaits, node.holds] = flight
        # When it holds loads and stores alike, it holds dispatch itself.
        while len(node.holds) > 1 and (flight.start < 0 or self.now < flight.done):
            self._tick()

    def enter_loop(self) -> None:
        while self.now < self._next_entry:
            self._tick()
        self._next_entry = self.now + self.device.loop_entry
        if self.flights:
            self._tick()

    def loop_back(self, outer: bool) -> None:
        """Ends the cycle's dispatch. An outer loop's back edge also takes a cycle of the loop sequencer."""
        self._next_entry += outer
        if self._width < self.device.dispatch_width:
            self._tick()

    def branch(self) -> None:
        for _ in range(self.device.branch):
            self._tick()

    def finish(self) -> int:
        """Runs until all is done, and returns the cycle of the return."""
        while self._waiting:
            self._tick()
        return max(self.device.start_up, self.now, *(flight.done for flight in self.flights)) + self.device.drain

    def state(self) -> Hashable:
        """All that decides the future, relative to now. From equal states, equal code takes equal time."""
        now, count = self.now, len(self.flights)

        def ahead(*times: int) -> tuple[int, ...]:
            return tuple([time - now if time > now else 0 for time in times])

        def value(flight: Flight) -> Hashable:
            if flight.start < 0:
                return flight.number - count
            times = ahead(flight.done, flight.release)
            return flight.registers, flight.users, times, times[0] and (flight.node, flight.unit)

        return (
            tuple([(op, f.number - count, ahead(f.ready, *f.ready_on), *[value(s) for s, _ in f.sources])
                   for f, op in self._waiting.items()]),
            frozenset([(name, value(flight)) for name, flight in self._names.items()]),
            frozenset([(kinds, value(flight)) for kinds, flight in self._barriers.items()]),
            frozenset([(time - now, freed) for time, freed in self._releases.items()]),
            ahead(self._next_entry, *self._port_free, *self._pipe_free[_ALU], *self._pipe_free[_SFU]),
            ahead(*(done + self.device.barrier for done in self._accesses_done.values())),
            (self._width, self._registers, self._last_unit, *self._starts, *self._results),
        )  # fmt: skip

    def _read(self, flight: Flight, op: MachineOp) -> None:
        for name in op.reads:
            source = self._names.get(name)
            if source is None:
                continue
            assert isinstance(source.node, MachineOp)
            source.users += 1
            delay = 1 if name[0] == STATE else source.node.cost.forwarding[op.cost.consumes]
            flight.sources.append((source, delay))
            self._follow(flight, source, delay)

    def _order_access(self, flight: Flight, op: MachineOp) -> None:
        """Holds an access behind barriers. A store also follows all earlier accesses, and scalars stay in order."""
        for (_, holds), barrier in self._barriers.items():
            if op.access in holds:
                self._follow(flight, barrier, self.device.barrier)
        if op.access != "VEC_LOAD":
            for earlier, earlier_op in reversed(self._accesses.items()):
                if op.cost.pipe is _STORE or earlier_op.access == "SCALAR_STORE":
                    self._follow(flight, earlier, 1)
                    if earlier_op.cost.pipe is _STORE:
                        break
        self._accesses[flight] = op

    def _follow(self, flight: Flight, earlier: Flight, delay: int) -> None:
        """Makes `flight` start at least `delay` after `earlier` starts."""
        if earlier.start < 0:
            earlier.waiters.append((flight, delay))
            flight.blockers += 1
            return
        ready = earlier.start + delay
        if ready > flight.ready:
            flight.ready = ready
        if isinstance(earlier.node, MachineOp) and earlier.node.cost.pipe is _ALU:
            other = 1 - earlier.unit
            flight.ready_on[other] = max(flight.ready_on[other], ready + self.device.unit_crossing)

    def _bind(self, name: str, flight: Flight | None) -> None:
        previous = self._names.pop(name, None)
        if flight is not None:
            flight.users += 1
            self._names[name] = flight
        if previous is not None:
            self._let_go(previous)

    def _let_go(self, flight: Flight) -> None:
        flight.users -= 1
        if not flight.users:
            self._releases[max(flight.release, self.now + 1)] += flight.registers

    def _unblock(self, flight: Flight) -> None:
        if isinstance(flight.node, Barrier):
            self._begin(flight, flight.ready, self.device.barrier)
        else:
            # A compute op takes a cycle to move from the queue to its unit.
            self._wakes[max(flight.ready - (not flight.node.access), self.now + 1)].append(flight)

    def _tick(self) -> None:
        woken = self._wakes.pop(self.now, None)
        if woken:
            for flight in woken:
                (self._awake_memory if flight in self._accesses else self._awake_compute).append(flight)
        if self._awake_compute:
            self._issue_compute()
        if self._awake_memory:
            self._issue_memory()
        self.now += 1
        starts, results = self._starts, self._results
        starts[0] >>= 1
        starts[1] >>= 1
        results[0] >>= 1
        results[1] >>= 1
        self._width = self.device.dispatch_width
        self._registers += self._releases.pop(self.now, 0)

    def _issue_compute(self) -> None:
        """Sends one op to each unit, oldest first. Units that tie take turns."""
        self._awake_compute.sort(key=_by_age)
        free = [1 - self._last_unit, self._last_unit]
        for flight in self._awake_compute[:]:
            cost = self._waiting[flight].cost
            start = -1
            for unit in free:
                if unit == 0 or cost.dual_issue:
                    soonest = self._soonest(flight, cost, unit)
                    if start < 0 or soonest < start:
                        start, flight.unit = soonest, unit
            if start < 0:
                continue
            unit = self._last_unit = flight.unit
            self._pipe_free[cost.pipe][unit] = start + cost.interval
            self._starts[unit] |= 1 << (start - self.now)
            self._results[unit] |= 1 << (start + cost.latency - self.now)
            self._awake_compute.remove(flight)
            self._issue(flight, start)
            free.remove(unit)
            if not free:
                return

    def _soonest(self, flight: Flight, cost: Cost, unit: int) -> int:
        """A pipe is first in, first out; a unit starts one op a cycle and has one result port."""
        start = max(self.now + 1, flight.ready, flight.ready_on[unit], self._pipe_free[cost.pipe][unit])
        taken = (self._starts[unit] | self._results[unit] >> cost.latency) >> (start - self.now)
        while taken & 1:
            taken >>= 1
            start += 1
        return start

    def _issue_memory(self) -> None:
        self._awake_memory.sort(key=_by_age)
        now, ports = self.now, self._port_free
        for flight in self._awake_memory[:]:
            if min(ports) > now:
                return
            op = self._waiting[flight]
            port = int(op.cost.pipe is _STORE or (op.cost.dual_issue and ports[0] > now))
            if ports[port] > now:
                continue
            flight.unit = port
            ports[port] = now + op.cost.interval
            self._accesses_done[op.access] = now + op.cost.latency
            del self._accesses[flight]
            self._awake_memory.remove(flight)
            self._issue(flight, now)

    def _issue(self, flight: Flight, start: int) -> None:
        cost = self._waiting.pop(flight).cost
        self._slots += cost.pipe is not _LOAD
        self._begin(flight, start, cost.latency)
        release = start + self.device.register_release
        for source, _ in flight.sources:
            if release > source.release:
                source.release = release
            self._let_go(source)
        flight.release = max(flight.release, flight.done)
        self._let_go(flight)

    def _begin(self, flight: Flight, start: int, latency: int) -> None:
        flight.start, flight.done = start, start + latency
        for waiter, delay in flight.waiters:
            self._follow(waiter, flight, delay)
            waiter.blockers -= 1
            if not waiter.blockers:
                self._unblock(waiter)
        flight.waiters.clear()
