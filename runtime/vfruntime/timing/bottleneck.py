"""Names what limits a call, and what would help. Where it can, it tries the remedy on the model."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from vfruntime.timing.allocate import allocate, rename
from vfruntime.timing.device import Device, Pipe
from vfruntime.timing.pipeline import Flight
from vfruntime.timing.program import (
    AR,
    VECTOR,
    Barrier,
    Block,
    Branch,
    Loop,
    MachineOp,
    Node,
    Rename,
    Route,
    Stretch,
    children,
    kernel_line,
    walk,
)
from vfruntime.timing.steady import simulate
from vfruntime.timing.usage import Demand, Profile, scarcest

_SATURATED = 0.75  # of a loop's time, for a port to be its limit
_STALLED = 0.2  # of a call's time, for barriers, loop entries or branches to be its limit
_WORTH_DOING = 0.05
_LONG_ENOUGH = 100  # cycles for each entry, for an inner loop to be judged on its own
_TRIAL_TRIPS = 96
_TRIAL_OPS = 10_000

_PORT_ADVICE = {
    "the SFU pipes": "do fewer Exp, Ln, Sqrt and Div; if a divisor does not change, multiply by its reciprocal",
    "unit 0": "combine registers lane by lane first, so that fewer single-issue ops are needed",
    "the store port": "store less: fuse loops, and keep intermediate results in registers",
    "the memory ports": "move less data: fuse loops, and load what does not change before the loop",
    "memory port 0": "use contiguous loads in place of strided loads and gathers",
}
_ASSOCIATIVE = (
    {"Add", "Adds", "Sub", "MulAddDst", "Axpy", "Histograms"},
    *({name, f"{name}s"} for name in ("Mul", "Max", "Min", "And", "Or", "Xor")),
)
_CHOOSING = {"Compare", "Select", "Move"}
_FEWER_OPS = "do fewer ops: move what does not change out of the loop, and use fused ops such as MulAddDst"


class Bottleneck(NamedTuple):
    """What limits a call, the source lines at fault, and what would help."""

    kind: Literal["port", "chain", "barrier", "loop-entry", "branch", "start-up"]
    message: str
    lines: tuple[int, ...]
    advice: str

    def __str__(self) -> str:
        return f"{self.message}{_at(self.lines)}"


def diagnose(profile: Profile, route: Route, virtual: Block) -> Bottleneck:
    """`virtual` is the profile's block before register allocation."""
    cycles, device = profile.simulation.cycles, profile.device
    saved, stall = max(_stalls(profile, route), default=(0, None), key=lambda found: found[0])
    if stall and saved >= _STALLED * cycles:
        return stall
    if cycles <= 2.5 * (device.start_up + device.drain):
        message = f"start-up and drain, which take {device.start_up + device.drain} cycles of every call"
        return Bottleneck("start-up", message, (), "give each call more work, or fuse it with the next")
    loop = hot_loop(profile)
    nodes = list(walk(loop.body if loop else profile.block))
    spent = sum(profile.cycles.get(node, 0.0) for node in nodes)
    demand = scarcest(nodes, profile.tally, device)
    place = f"the loop at line {kernel_line(loop)}" if loop else "the call"
    if demand.cycles >= _SATURATED * spent:
        return _port(demand, spent, place)
    scalar = [node for node in nodes if isinstance(node, MachineOp) and node.access.startswith("SCALAR")]
    members = set(nodes)
    found = _chain([flight for flight in profile.simulation.flights if flight.node in members], place)
    if scalar and all(node in scalar for node in nodes if isinstance(node, MachineOp)):
        return found._replace(advice="move whole registers with LoadAlign and StoreAlign, not one element at a time")
    if loop is None:
        return found
    twin = next(node for node in walk(virtual) if isinstance(node, Loop) and node.origin is loop.origin)
    trips = profile.tally.iterations[loop] // profile.tally.runs[loop]
    return found._replace(advice=_interleaving_advice(twin, trips, device) or found.advice)


def hot_loop(profile: Profile) -> Loop | None:
    """The costliest loop, or the loop around it if each entry is too short to be judged alone."""
    hot, block = None, profile.block
    spent = sum(profile.cycles.values())
    while loops := [loop for loop in children(block) if profile.tally.iterations[loop]]:
        inner = max(loops, key=profile.loop_cycles)
        outside = spent - sum(map(profile.loop_cycles, loops))
        spent = profile.loop_cycles(inner)
        if spent <= outside or (hot and spent < _LONG_ENOUGH * profile.tally.runs[inner]):
            break
        hot, block = inner, inner.body
    return hot


def _stalls(profile: Profile, route: Route) -> Iterator[tuple[int, Bottleneck]]:
    """What the call would save if each kind of stall were gone."""
    block, device, runs = profile.block, profile.device, profile.tally.runs

    def saving(program: Block, machine: Device) -> int:
        return profile.simulation.cycles - simulate(program, route, machine).cycles

    if barriers := [node for node in runs if isinstance(node, Barrier)]:
        saved = saving(_without_barriers(block), device)
        message = f"barriers: {sum(runs[node] for node in barriers):,} of them cost {saved:,} cycles"
        advice = "keep values in registers, or split the loop in two with one barrier between the halves"
        yield saved, Bottleneck("barrier", message, _lines(barriers), advice)
    if loops := [node for node in runs if isinstance(node, Loop) and runs[node] > 1]:
        saved = saving(block, device._replace(loop_entry=0))
        message = f"loop entry: {sum(runs[node] for node in loops):,} entries of inner loops cost {saved:,} cycles"
        advice = "unroll the short inner loops with static_range, or handle two rows in each outer iteration"
        yield saved, Bottleneck("loop-entry", message, _lines(loops), advice)
    if branches := profile.simulation.branches:
        saved = saving(block, device._replace(branch=0))
        message = f"branches and software loops, which cost {saved:,} cycles"
        hints = {obstacle.hint: kernel_line(node) for node, obstacle in reversed(branches.items()) if obstacle}
        advice = "; ".join(f"at line {line}, {hint}" for hint, line in hints.items()) or "use masks and Select"
        yield saved, Bottleneck("branch", message, _lines(branches), advice)


def _without_barriers(block: Block) -> Block:
    def stripped(node: Node) -> Node:
        if isinstance(node, Branch):
            return replace(node, arms=(_without_barriers(node.arms[0]), _without_barriers(node.arms[1])))
        return replace(node, body=_without_barriers(node.body)) if isinstance(node, Loop) else node

    return tuple(stripped(node) for node in block if not isinstance(node, Barrier))


def _port(demand: Demand, spent: float, place: str) -> Bottleneck:
    message = f"{demand.resource}, busy for {min(demand.cycles / spent, 1):.0%} of {place}"
    return Bottleneck("port", message, _lines(demand.ops), _PORT_ADVICE.get(demand.resource, _FEWER_OPS))


def _chain(flights: list[Flight], place: str) -> Bottleneck:
    """A chain through the iterations is the limit if it fills their time; else the longest within one is."""
    level = min(len(flight.iteration) for flight in flights)
    entry = [flight for flight in flights if flight.iteration[:level][:-1] == flights[0].iteration[:level][:-1]]
    length, chain = _longest_chain(entry, 0)
    carried = [node for node, times in Counter(flight.node for flight in chain).items() if times > 2]
    if carried and length >= _SATURATED * (max(flight.start for flight in entry) - entry[0].start):
        message = f"a dependency chain that runs from each iteration to the next in {place}"
        advice = "keep several independent accumulators, and combine them after the loop"
        if not _can_regroup(node for node in carried if isinstance(node, MachineOp)):
            advice = "shorten the chain, or interleave independent rows"
        if any(isinstance(node, MachineOp) and AR in node.writes for node in carried):
            advice = "squeeze fuller registers: each Squeeze is assumed to wait for the store of the one before"
        return Bottleneck("chain", message, _lines(carried), advice)
    _, chain = _longest_chain(flights, level)
    message = f"a dependency chain of {len(chain)} instructions in {place}"
    advice = "interleave independent work, or split the loop in the middle of the chain"
    return Bottleneck("chain", message, _lines(flight.node for flight in chain), advice)


def _longest_chain(flights: list[Flight], level: int) -> tuple[int, list[Flight]]:
    """The most cycles of forwarding from one flight to another, within one iteration of `level` outer loops."""
    lengths: dict[Flight, int] = {}
    before: dict[Flight, Flight] = {}
    for flight in flights:
        lengths[flight] = 0
        for source, delay in flight.sources:
            linked = source in lengths and source.iteration[:level] == flight.iteration[:level]
            if linked and lengths[source] + delay > lengths[flight]:
                lengths[flight], before[flight] = lengths[source] + delay, source
    chain = [max(lengths, key=lengths.__getitem__)]
    while chain[-1] in before:
        chain.append(before[chain[-1]])
    return lengths[chain[0]], chain


def _interleaving_advice(loop: Loop, trips: int, device: Device) -> str:
    """Times the loop alone, with 2, 4 and 8 of its iterations interleaved."""
    if not all(isinstance(node, MachineOp | Rename) and AR not in node.writes for node in loop.body):
        return ""
    trial = min(trips, _TRIAL_TRIPS, _TRIAL_OPS // len(loop.body))
    paces = {}
    for ways in (ways for ways in (1, 2, 4, 8) if ways <= trial):
        block, registers = allocate((_interleaved(loop, ways),))
        if registers > device.vector_registers:
            break
        cycles = simulate(block, ((Stretch(trial // ways, ()),),), device).cycles
        paces[ways] = cycles / (trial // ways * ways)
    if len(paces) < 2:
        return ""
    ways = min(ways for ways, pace in paces.items() if pace <= min(paces.values()) * (1 + _WORTH_DOING / 2))
    gain = 1 - paces[ways] / paces[1]
    if gain < _WORTH_DOING:
        return "shorten the chain with fused ops, or split the loop in the middle of it; unrolling would gain little"
    last = loop.body[-1]
    handed_on = list(zip(last.writes, last.reads, strict=True)) if isinstance(last, Rename) else []
    carried = {name for pair in handed_on for name in pair}
    stores = (node for node in loop.body if isinstance(node, MachineOp) and node.cost.pipe is Pipe.STORE)
    is_stored = any(name[0] == VECTOR and name in carried for store in stores for name in store.reads)
    if is_stored or not all(_can_regroup(_path(loop.body, *pair)) for pair in handed_on if pair[0][0] == VECTOR):
        return (
            f"each iteration needs the result of the one before, so interleave {ways} independent rows: "
            f"each would take about {gain:.0%} less time"
        )
    own = "accumulators" if carried else "registers"
    return (
        f"unroll by {ways} and interleave the copies, each with its own {own}: "
        f"the loop would take about {gain:.0%} less time"
    )


def _path(body: Block, first: str, last: str) -> Iterator[MachineOp]:
    """The instructions by which the register `first` leads to `last`."""
    later, needed = {first}, {last}
    readers = []
    for node in body[:-1]:
        if isinstance(node, MachineOp | Rename) and not later.isdisjoint(node.reads):
            later.update(node.writes)
            readers.append(node)
    for node in reversed(readers):
        if not needed.isdisjoint(node.writes):
            needed.update(node.reads)
            if isinstance(node, MachineOp):
                yield node


def _can_regroup(chain: Iterable[MachineOp]) -> bool:
    """Whether these only accumulate, so that partial results can be combined later."""
    names = {node.origin.instruction.name for node in chain} - _CHOOSING
    return any(names <= family for family in _ASSOCIATIVE)


def _interleaved(loop: Loop, ways: int) -> Loop:
    written = {name for node in loop.body if isinstance(node, MachineOp | Rename) for name in node.writes}
    copies = [rename(loop.body, {name: f"{name}_{way}" for name in written}) for way in range(ways)]
    return replace(loop, body=tuple(node for group in zip(*copies, strict=True) for node in group))


def _lines(nodes: Iterable[MachineOp | Barrier | Loop | Branch]) -> tuple[int, ...]:
    return tuple(sorted({kernel_line(node) for node in nodes}))


def _at(lines: tuple[int, ...]) -> str:
    """Such as " (lines 3-5, 9)"."""
    firsts = [line for line in lines if line - 1 not in lines]
    lasts = [line for line in lines if line + 1 not in lines]
    ranges = (str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
    return f" (line{'s' * (len(lines) > 1)} {', '.join(ranges)})" if lines else ""
