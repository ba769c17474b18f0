"""Runs long chains of primitives as loops, each turn of which takes the same share of every vector.

Written out for every host vector, a chain such as Exp would take several times as long to compile.
"""

from collections import Counter
from collections.abc import Iterable

from vfruntime.lanes import LANEWISE
from vfruntime.native import llvm_lanes, shuffles
from vfruntime.native.assembly import Code, Val, lane_type
from vfruntime.native.plan import UNIFORM, Heat, Node
from vfruntime.native.vectors import Vectors, stored_elem

_MOST_UNROLLED = {Heat.RARE: 16, Heat.TAIL: 32, Heat.HOT: 128}  # host instructions, roughly
_VECTORS_A_TURN = {Heat.RARE: 1, Heat.TAIL: 2, Heat.HOT: 4}  # independent chains, to hide each instruction's latency
_SELF_OVERLAPPING = 85  # primitives: a longer chain is seldom one dependency, and takes long to compile
_SHORTEST_INTERLEAVED = 6  # primitives
_FEWEST_LANES = 32  # shorter vectors are the last steps of a reduction


def roll_long_chains(vectors: Vectors, roots: Iterable[Node]) -> None:
    """Make now, in loops, the long chains that the roots need. Short ones are left to be made on demand."""
    heat = vectors.heat
    for chain in _chains(vectors, roots):
        pieces = [len(vectors.ranges(node)) for node in chain if node.prim != "view"]
        width = _VECTORS_A_TURN[heat] if len(chain) < _SELF_OVERLAPPING else min(_VECTORS_A_TURN[heat], 2)
        turns = max(max(pieces, default=1) // width, 1)
        if sum(pieces) > _MOST_UNROLLED[heat] and turns > 1:
            _roll(vectors, chain, turns)
        elif heat is Heat.HOT and len(pieces) >= _SHORTEST_INTERLEAVED:
            _interleave(vectors, chain, turns)


def _interleave(vectors: Vectors, chain: list[Node], turns: int) -> None:
    """Take each step on several vectors before the next. A core overlaps that better than whole chains in a row."""
    for turn in range(turns):
        for node in chain:
            for first, count in vectors.ranges(node):
                if first * turns // node.count == turn:
                    vectors.piece(node, first, count)


def _is_local(node: Node) -> bool:
    """Whether each share of the result needs only the same share of each operand."""
    if node.prim not in LANEWISE and node.prim not in ("view", "zip"):
        return False
    return all(each.count and each.count % _FEWEST_LANES == 0 for each in (node, node.args[0]))


def _chains(vectors: Vectors, roots: Iterable[Node]) -> list[list[Node]]:
    """The local nodes that are yet to be made, grouped so that no group needs a later one."""
    stages: dict[Node, int] = {}
    chains: dict[int, list[Node]] = {}

    def stage(node: Node) -> int:
        if node not in stages:
            if vectors.is_made(node):
                stages[node] = 0
            elif _is_local(node):
                stages[node] = max([stage(arg) for arg in node.args])
                chains.setdefault(stages[node], []).append(node)
            else:
                stages[node] = max([stage(arg) + 1 for arg in node.args if arg.count or stage(arg)], default=0)
        return stages[node]

    for root in roots:
        stage(root)
    return [chains[number] for number in sorted(chains)]


def _roll(vectors: Vectors, chain: list[Node], turns: int) -> None:
    code, turns = vectors.code, min(1 << turns.bit_length() - 1, _FEWEST_LANES // 2)
    inside = Counter(arg for node in chain for arg in node.args)
    members = set(chain)
    operands = [arg for arg in inside if arg not in members]
    values = {arg: vectors.piece(arg, 0, arg.count // turns) for arg in operands if arg.prim in UNIFORM}
    sources = {arg: vectors.spilled(arg) for arg in operands if arg not in values}
    leaving = [node for node in chain if node.uses > inside[node]]
    results = {node: vectors.slot(node.count * stored_elem(node).size, node.until) for node in leaving}
    with code.repeat(turns, 1) as turn:
        firsts = {count: code.binary("mul", turn, count // turns) for count in {x.count for x in (*sources, *results)}}
        for node in chain:
            for arg in node.args:
                if arg not in values:
                    values[arg] = vectors.read(arg, sources[arg], firsts[arg.count], arg.count // turns)
            values[node] = _apply(code, node, [values[arg] for arg in node.args], node.count // turns)
        for node, address in results.items():
            vectors.write(node, values[node], address, firsts[node.count])
    for node, address in results.items():
        vectors.back(node, address)


def _apply(code: Code, node: Node, operands: list[Val], count: int) -> Val:
    if node.prim == "view":
        return code.cast("bitcast", operands[0], lane_type(node.elem), count)
    return shuffles.zipped(code, *operands) if node.prim == "zip" else llvm_lanes.apply(code, node, *operands)
