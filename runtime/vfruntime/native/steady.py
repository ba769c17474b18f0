"""When a loop gets a second body for its ordinary iterations, which has no masks for a tail and no rare paths.

That body only tests its assumptions, all before it writes anything, and leaves the iteration to the checked body if
one fails. So it changes no result and no error.
"""

from __future__ import annotations

from vfruntime.enums import Settings
from vfruntime.ir.graph import Op, Region
from vfruntime.isa.spec import Effect
from vfruntime.native.plan import WRITES_MEMORY, Block, Node

_MOST_PRIMITIVES = 32  # in a longer body the checks cost little, and compiling it twice costs much
_READS = Effect.LOAD | Effect.SCALAR_LOAD
_WRITES = Effect.STORE | Effect.SCALAR_STORE


def suits(body: Region, settings: Settings) -> bool:
    """Whether it is short, straight, and reads nothing from memory after it first writes."""
    primitives, has_written = 0, False
    for op in body.nodes:
        if not isinstance(op, Op) or (has_written and op.variant.effects & _READS):
            return False
        has_written |= bool(op.variant.effects & _WRITES)
        primitives += sum(bool(step.count) and step.prim not in _FREE for step in op.variant.program(settings).steps)
    return 0 < primitives <= _MOST_PRIMITIVES


_FREE = frozenset({"const", "table", "splat", "shuffle", "view"})


def put_writes_last(block: Block) -> None:
    late: dict[Node, None] = {}
    for node in block:
        if isinstance(node, Node) and (node.prim in {*WRITES_MEMORY, "write"} or any(x in late for x in node.args)):
            late[node] = None
    block[:] = [*(statement for statement in block if statement not in late), *late]
