"""A whole kernel as lane primitives: the form between the op-graph and LLVM IR.

Beyond those of `vfruntime.lanes`, a plan has these primitives:

    zip        a0 b0 a1 b1 and so on: the shuffle that spreads narrow lanes out, kept apart so that it can cancel
    unpack_bits  as before, but of every `attr`-th bit if that is set
    nearest_integer  as before, but its lanes may be as narrow as its range
    base       the host address of an array
    core       the host address of the core's registers, which `read` and `write` take first
    parameter  a scalar argument, by position
    joined     the value of a `Join`, or a loop's counter
    unneeded   any bits
    assume     ends a steady loop, before this iteration has had any effect, unless its operand holds
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from vfruntime.diagnostics import Span
from vfruntime.lanes import BLOCK_BYTES, Elem, Fault, Lanes

WRITES_MEMORY = frozenset({"store", "scatter", "append"})
EFFECTS = WRITES_MEMORY | {"load", "gather", "read", "write", "require", "expect", "assume"}
NO_SITE = -1
UNIFORM = frozenset({"const", "splat"})

WIDEST_VECTOR = 64  # bytes, on any target
APPEND_SLACK = BLOCK_BYTES + WIDEST_VECTOR  # bytes past its data that an append may write and then put back


class Node(Lanes):
    """A primitive with its place in a plan. `demand.settle` fills in the fields after `depth`."""

    __slots__ = ("depth", "position", "until", "uses", "hot", "lazy")
    args: tuple[Node, ...]

    def __init__(self, prim: str, args: tuple[Node, ...], elem: Elem, count: int, attr: Any = None) -> None:
        super().__init__(prim, args, elem, count, attr)
        self.depth = 0  # of the block that holds it
        self.position = 0  # in program order
        self.until = 0  # the position of the last statement that may need it
        self.uses = 0
        self.hot = False  # needed as often as its block runs
        self.lazy = False  # so cheap that it is made again wherever it is needed


class Site(NamedTuple):
    """Where a run can fault or warn."""

    fault: Fault
    span: Span
    loops: int  # how many enclose it
    stops: bool


class Reach(NamedTuple):
    """The `attr` of an access to memory. Its last two operands are its address, and whether all of it is inside."""

    site: int  # of the fault if it reaches outside; for a load, if it starts before its array
    past_end: int = NO_SITE  # of the warning if a load starts past the end
    alignment: int = 1  # in bytes, of an append


class Join(NamedTuple):
    """A value that comes from a loop's entry or back edge, or from either arm of a branch."""

    node: Node
    first: Node
    second: Node


class Heat(IntEnum):
    """How often code runs."""

    RARE = 0  # at a fault, or at the end of an array
    TAIL = 1  # in the iterations that a steady loop has left
    HOT = 2


@dataclass(slots=True, eq=False)
class Loop:
    """`counter` runs from `first` to `trips`. A steady loop has no `index`, and ends early if an `assume` fails."""

    counter: Node
    first: Node
    trips: Node
    index: Node | None  # the value of the kernel's `range`, for a fault's message
    level: int
    body: Block
    joins: list[Join]
    heat: Heat
    is_brief: bool  # it need not look for Ctrl-C
    position: int = 0
    end: int = 0

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.first, self.trips) if self.index is None else (self.first, self.trips, self.index)


@dataclass(slots=True, eq=False)
class Branch:
    """`heat` is that of the first arm."""

    condition: Node
    arms: tuple[Block, Block]
    joins: list[Join]
    heat: Heat
    position: int = 0
    end: int = 0

    @property
    def operands(self) -> tuple[Node, ...]:
        return (self.condition,)

    def heats(self, outside: Heat) -> tuple[Heat, Heat]:
        return min(self.heat, outside), outside


type Statement = Node | Loop | Branch
type Block = list[Statement]


class Plan(NamedTuple):
    body: Block
    sites: list[Site]
    arrays: int


def chain_length(node: Node, lengths: Mapping[Node, int]) -> int:
    """The longest chain that ends in a node, through those operands that have one."""
    return 1 + max([lengths.get(arg, 0) for arg in node.args], default=0)


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        if not isinstance(statement, Node):
            for inner in [statement.body] if isinstance(statement, Loop) else statement.arms:
                yield from walk(inner)
