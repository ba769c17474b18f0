"""Runs long chains of lane-wise primitives as loops over the lanes.

Written out for every host vector, a chain such as Exp would take several times as long to compile.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from vfruntime.native import llvm_lanes
from vfruntime.native.algebra import is_lanewise
from vfruntime.native.assembly import Val
from vfruntime.native.plan import UNIFORM, Node
from vfruntime.native.vectors import Vectors, stored_elem

_MOST_UNROLLED = 128  # host instructions, roughly
_VECTORS_A_STEP = 2  # independent chains, to hide each instruction's latency


def roll_long_chains(vectors: Vectors, roots: Iterable[Node]) -> None:
    """Make now, in loops, the long chains that the roots need. Short ones are left to be made on demand."""
    for chain in _chains(vectors, roots):
        pieces = sum(len(vectors.ranges(node)) for node in chain if node.prim != "view")
        if pieces > _MOST_UNROLLED:
            _roll(vectors, chain)


def _chains(vectors: Vectors, roots: Iterable[Node]) -> list[list[Node]]:
    """The lane-wise nodes that are yet to be made, grouped so that no group needs a later one."""
    stages: dict[Node, int] = {}
    chains: dict[tuple[int, int], list[Node]] = {}

    def stage(node: Node) -> int:
        if node not in stages:
            if vectors.is_made(node):
                stages[node] = 0
            elif node.count and is_lanewise(node):
                stages[node] = max([stage(arg) for arg in node.args])
                chains.setdefault((stages[node], node.count), []).append(node)
            else:
                stages[node] = max([stage(arg) + 1 for arg in node.args if arg.count or stage(arg)], default=0)
        return stages[node]

    for root in roots:
        stage(root)
    return [chains[key] for key in sorted(chains)]


def _roll(vectors: Vectors, chain: list[Node]) -> None:
    count = chain[0].count
    step = min(_VECTORS_A_STEP * min(map(vectors.grain, chain)), count)
    if count % step or step == count:
        return
    inside = Counter(arg for node in chain for arg in node.args)
    members = set(chain)
    operands = [arg for arg in inside if arg not in members]
    values: dict[Node, Val] = {arg: vectors.piece(arg, 0, step) for arg in operands if arg.prim in UNIFORM}
    sources = {arg: vectors.spilled(arg) for arg in operands if arg not in values}
    results = {
        node: vectors.slot(count * stored_elem(node).size, node.until) for node in chain if node.uses > inside[node]
    }
    with vectors.code.repeat(count, step) as first:
        for node in chain:
            for arg in node.args:
                if arg not in values:
                    values[arg] = vectors.read(arg, sources[arg], first, step)
            values[node] = llvm_lanes.apply(vectors.code, node, *[values[arg] for arg in node.args])
        for node, address in results.items():
            vectors.write(node, values[node], address, first)
    for node, address in results.items():
        vectors.back(node, address)
