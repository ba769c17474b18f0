"""When a loop gets a second copy for its ordinary iterations, which has no masks for a tail and no rare paths.

That copy runs first. Most of what it assumes is settled before it starts, and the rest is tested in each iteration
before anything is written. The checked loop goes on from wherever it stops, so it changes no result and no error.
"""

from vfruntime.enums import Settings
from vfruntime.ir.graph import Op, Region
from vfruntime.native.induction import Induction
from vfruntime.native.plan import WRITES_MEMORY, Block, Node

_MOST_PRIMITIVES = 32  # in a longer body the checks cost little, and compiling it twice costs much
_MOST_STEPS = 256  # scalar ones too, through which `Induction` recurses
_FREE = frozenset({"const", "table", "splat", "shuffle", "view"})


def suits(body: Region, settings: Settings) -> bool:
    """Whether it is short and straight."""
    if not all(isinstance(op, Op) for op in body.nodes):
        return False
    steps = [step for op in body.ops() for step in op.variant.program(settings).steps if step.prim not in _FREE]
    if any(step.prim == "histogram" for step in steps):  # which is itself a long loop
        return False
    return len(steps) <= _MOST_STEPS and 0 < sum(bool(step.count) for step in steps) <= _MOST_PRIMITIVES


def arranged(block: Block, induction: Induction) -> Block | None:
    """The body without the assumptions that can be settled, and with its writes after the others, if they can go."""
    nodes = [node for node in block if isinstance(node, Node)]
    last_writes = {node.attr: node for node in nodes if node.prim == "write"}  # no fault can show the others
    body = [node for node in nodes if node.prim != "write" or node is last_writes[node.attr]]
    body = [node for node in body if node.prim != "assume" or not induction.settle(node.args[0])]
    tested = max((k + 1 for k, node in enumerate(body) if node.prim == "assume"), default=0)
    late: dict[Node, None] = {}
    has_stored = False
    for node in body[:tested]:
        has_stored |= node.prim in WRITES_MEMORY
        if node.prim in {*WRITES_MEMORY, "write"} or any(x in late for x in node.args):
            late[node] = None
        if (has_stored and node.prim in ("load", "gather")) or (node.prim == "assume" and node in late):
            return None
    return [*(node for node in body[:tested] if node not in late), *late, *body[tested:]]
