"""A kernel as the pipeline sees it: machine instructions in loops, and the route that one call takes.

A register is a string whose first letter names its file.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vfruntime.analysis.loops import Obstacle
from vfruntime.ir.graph import For, If, Op
from vfruntime.timing.device import Cost

VECTOR, MASK, SCALAR = "v", "p", "s"
STATE = "u"  # an unaligned stream or AR: its users start in order, without waiting for a result
AR = f"{STATE}_ar"


@dataclass(eq=False, slots=True)
class MachineOp:
    """One instruction. An op of the graph that the device emulates becomes several."""

    origin: Op
    cost: Cost
    writes: tuple[str, ...]
    reads: tuple[str, ...]
    access: str = ""  # the name of the `MemType` of a load or a store


@dataclass(eq=False, slots=True)
class Barrier:
    """Later accesses of the kinds `holds` wait for earlier ones of the kinds `awaits`."""

    origin: Op
    awaits: tuple[str, ...]
    holds: tuple[str, ...]


@dataclass(eq=False, slots=True)
class Rename:
    """Gives values new names at no cost, all at once. To read "" gives a value that is ready."""

    writes: tuple[str, ...]
    reads: tuple[str, ...]


@dataclass(eq=False, slots=True)
class Loop:
    origin: For
    body: Block
    obstacle: Obstacle | None  # to its being a hardware loop, whatever its trips


@dataclass(eq=False, slots=True)
class Branch:
    origin: If
    arms: tuple[Block, Block]


type Node = MachineOp | Barrier | Rename | Loop | Branch
type Block = tuple[Node, ...]


class Stretch(NamedTuple):
    """Consecutive iterations of a loop that all take the same route through its body."""

    trips: int
    route: Route


class Arm(NamedTuple):
    """The arm that a branch took, 0 for `if` and 1 for `else`, and the route through it."""

    taken: int
    route: Route


# What happened at each loop and branch of a block, in order.
type Route = tuple["tuple[Stretch, ...] | Arm", ...]


def walk(block: Block) -> Iterator[Node]:
    """Every node, at any depth, in program order."""
    for node in block:
        yield node
        if isinstance(node, Loop):
            yield from walk(node.body)
        elif isinstance(node, Branch):
            yield from walk(node.arms[0] + node.arms[1])


def children(block: Block) -> Iterator[Loop]:
    """The outermost loops of a block, those under a branch included."""
    for node in block:
        if isinstance(node, Loop):
            yield node
        elif isinstance(node, Branch):
            yield from children(node.arms[0] + node.arms[1])


def follow(block: Block, route: Route) -> Iterator[tuple[Node, tuple[Stretch, ...]]]:
    """The nodes on a route, with a branch's arm after the branch. A loop comes with its iterations."""
    outcomes = iter(route)
    for node in block:
        outcome = next(outcomes) if isinstance(node, Loop | Branch) else ()
        if isinstance(outcome, Arm):
            assert isinstance(node, Branch)
            yield node, ()
            yield from follow(node.arms[outcome.taken], outcome.route)
        else:
            yield node, outcome


class Tally:
    """How often each node runs on a route, and how many iterations each loop makes in all."""

    def __init__(self, block: Block, route: Route) -> None:
        self.runs: Counter[Node] = Counter()
        self.iterations: Counter[Loop] = Counter()
        self._add(block, route, 1)

    def _add(self, block: Block, route: Route, times: int) -> None:
        for node, stretches in follow(block, route):
            self.runs[node] += times
            if isinstance(node, Loop):
                trips: Counter[Route] = Counter()
                for stretch in stretches:
                    trips[stretch.route] += stretch.trips
                self.iterations[node] += times * trips.total()
                for inner, count in trips.items():
                    self._add(node.body, inner, times * count)


def kernel_line(node: MachineOp | Barrier | Loop | Branch) -> int:
    """Its line in the kernel's own file. For a callee from another file or cell, that is the line of the call."""
    spans = list(node.origin.span.outwards())
    return next(span.line for span in spans if span.file == spans[-1].file)
