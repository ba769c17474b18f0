"""Finds the part of a graph that decides its trip counts and branches."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from vfruntime.analysis.flow import Flow, of_kind, reach
from vfruntime.ir.graph import For, Op, Value
from vfruntime.isa.spec import Effect
from vfruntime.machine import Arguments, written_arrays
from vfruntime.types import Kind

_LOADS = Effect.LOAD | Effect.SCALAR_LOAD
_STORES = Effect.STORE | Effect.SCALAR_STORE


def needed_by(roots: Iterable[Hashable], flow: Flow, arguments: Arguments) -> set[Hashable]:
    """The nodes and values that the bounds and conditions of `roots` depend on, through memory and AR too."""
    graph, needs = flow.graph, _through_values(flow)
    written = [arguments.arrays[index] for index in written_arrays(graph)]
    changing = {
        pointer
        for pointer, array in zip(graph.arrays, arguments.arrays, strict=True)
        if any(np.may_share_memory(array, other) for other in written)
    }
    for op in flow.ops:
        effects = op.variant.effects
        if effects & _STORES:
            needs[_STORES].append(op)
        if effects & _LOADS and not changing.isdisjoint(_arrays_behind(op, flow)):
            needs[op].append(_STORES)
        if Effect.CORE in effects:
            needs[op].append(Effect.CORE)
            needs[Effect.CORE].append(op)
    return set(reach(roots, needs.__getitem__))


def repeats_itself(loop: For, needed: set[Hashable]) -> bool:
    """Whether every iteration does the same, as far as what is needed goes."""
    changes_state = (op.variant.effects & (_STORES | Effect.CORE) for op in loop.body.ops() if op in needed)
    return needed.isdisjoint(loop.body.args) and not any(changes_state)


def _through_values(flow: Flow) -> dict[Hashable, list[Hashable]]:
    needs: dict[Hashable, list[Hashable]] = defaultdict(list)
    for value, node in flow.producer.items():
        needs[value] += [node, *flow.originals[value]]
    for node, around in flow.around.items():
        needs[node] += [*around, *(node.bounds if isinstance(node, For) else node.operands)]
        if isinstance(node, For):
            for result, carried in zip(node.results, node.carried, strict=True):
                needs[result].append(carried)
    return needs


def _arrays_behind(op: Op, flow: Flow) -> Iterable[Value]:
    """The pointers from which an op's own may come, array parameters among them."""

    def bases(pointer: Value) -> list[Value]:
        source = flow.source(pointer)
        return of_kind(source.operands, Kind.POINTER) if source else flow.originals[pointer]

    return reach(of_kind(op.operands, Kind.POINTER), bases)
