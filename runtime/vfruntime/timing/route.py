"""Finds the trip counts and branches of one call, without doing its vector work.

The ops that decide them are copied into a probe: a graph that writes each decision to a log.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from vfruntime.analysis.flow import Flow
from vfruntime.diagnostics import Error, ExecutionError
from vfruntime.dtypes import int64
from vfruntime.interpreter import interpret
from vfruntime.ir.graph import For, Graph, If, Node, Op, Parameter, Region, Value
from vfruntime.isa import TABLE
from vfruntime.machine import Arguments, rehearsal, written_arrays
from vfruntime.timing.program import Arm, Block, Branch, Loop, Route, Stretch, walk
from vfruntime.timing.slicing import needed_by, repeats_itself
from vfruntime.types import pointer_type
lazy from vfruntime.native import Compiled

LOG_ENTRIES = 2_000_000
_LOG = "<log>"


def find_route(flow: Flow, block: Block, arguments: Arguments) -> Route:
    """The route through `block`, which is the lowered graph."""
    watched = {node.origin for node in walk(block) if isinstance(node, Loop | Branch)}
    if not watched:
        return ()
    graph, builder = flow.graph, _ProbeBuilder(watched, needed_by(watched, flow, arguments))
    body = builder.region(graph.body, [], [])
    probe = Graph(graph.name, [*graph.parameters, Parameter(_LOG, (builder.log,))], body, graph.settings)
    log = _run(probe, arguments, builder.iterates)
    return _LogReader(log, builder.once).route(_decisions(block))


def _run(probe: Graph, arguments: Arguments, natively: bool) -> list[int]:
    log = np.zeros(1 + LOG_ENTRIES, np.int64)  # its length, then its entries
    if written_arrays(probe) != {len(arguments.arrays)}:
        arguments = arguments.copy()
    arguments = arguments._replace(arrays=(*arguments.arrays, log.view(np.uint8)))
    try:
        with rehearsal():
            if natively:
                Compiled(probe).run(arguments)
            else:
                interpret(probe, arguments)
    except ExecutionError as error:
        if error.array != _LOG:
            raise
        raise Error(
            f"cannot schedule `{probe.name}`: its branches and inner trip counts change from one iteration to "
            f"the next, and take over {LOG_ENTRIES:,} numbers to record; schedule a smaller call"
        ) from None
    return list(log[1 : 1 + log[0]].tolist())


class _ProbeBuilder:
    def __init__(self, watched: set[For | If], needed: set[Hashable]) -> None:
        self.log = Value(pointer_type(int64), _LOG)
        self.once: set[For] = set()  # loops of which one iteration tells all
        self.iterates = False
        self._watched, self._needed = watched, needed

    def region(self, region: Region, args: Sequence[Value], yields: Sequence[Value]) -> Region:
        probe = Region(args, [], yields)
        for node in region.nodes:
            if node in self._needed:
                probe.nodes.append(self._copy(node, probe))
        return probe

    def _copy(self, node: Node, into: Region) -> Node:
        if isinstance(node, Op):
            return node
        if isinstance(node, For):
            return self._copy_loop(node, into)
        if node in self._watched:
            self._record(_to_int64(into, node.condition), into)
        then, otherwise = (self.region(arm, [], self._kept(arm.yields, node.results)) for arm in node.regions)
        return If(node.condition, then, otherwise, self._kept(node.results, node.results), node.span)

    def _copy_loop(self, loop: For, into: Region) -> For:
        start, stop, step = (_to_int64(into, bound) for bound in loop.bounds)
        if loop in self._watched:
            for bound in (start, stop, step):
                self._record(bound, into)
        if repeats_itself(loop, self._needed):
            self.once.add(loop)
            one = _emit(into, "const", bits=1)
            below, above = _emit(into, "sub", start, one), _emit(into, "add", start, one)
            stop = _emit(into, "min", _emit(into, "max", stop, below), above)
        else:
            self.iterates = True
        initial, carried, yields, results = (
            self._kept(values, loop.carried) for values in (loop.initial, loop.carried, loop.body.yields, loop.results)
        )
        body = self.region(loop.body, [loop.index, *carried], yields)
        return For([start, stop, step], initial, body, results, loop.span)

    def _kept(self, values: Sequence[Value], keys: Sequence[Value]) -> list[Value]:
        return [value for value, key in zip(values, keys, strict=True) if key in self._needed]

    def _record(self, value: Value, into: Region) -> None:
        length = _emit(into, "add", _emit(into, "load", self.log), _emit(into, "const", bits=1))
        for address, stored in ((_emit(into, "offset", self.log, length), value), (self.log, length)):
            into.nodes.append(Op(TABLE["store"].variant(T=int64), [address, stored], []))


def _emit(into: Region, key: str, *operands: Value, **attrs: Any) -> Value:
    variant = TABLE[key].variant(T=int64, **attrs)
    result = Value(variant.result_types[0])
    into.nodes.append(Op(variant, operands, [result]))
    return result


def _to_int64(into: Region, value: Value) -> Value:
    return value if value.type.dtype is int64 else _emit(into, "convert", value, U=value.type.dtype)


def _decisions(block: Block) -> list[Loop | Branch]:
    return [node for node in block if isinstance(node, Loop | Branch)]


def _inner_decisions(node: Loop | Branch) -> list[list[Loop | Branch]]:
    return list(map(_decisions, node.arms if isinstance(node, Branch) else [node.body]))


class _LogReader:
    def __init__(self, log: Iterable[int], once: set[For]) -> None:
        self._next = iter(log).__next__
        self._once = once
        self._inner = cache(_inner_decisions)

    def route(self, decisions: list[Loop | Branch]) -> Route:
        return tuple([self._arm(node) if isinstance(node, Branch) else self._stretches(node) for node in decisions])

    def _arm(self, branch: Branch) -> Arm:
        taken = 0 if self._next() else 1
        return Arm(taken, self.route(self._inner(branch)[taken]))

    def _stretches(self, loop: Loop) -> tuple[Stretch, ...]:
        start, stop, step = self._next(), self._next(), self._next()
        trips, (inner,) = -((start - stop) // step), self._inner(loop)
        if trips <= 0:
            return ()
        if not inner or loop.origin in self._once:
            return (Stretch(trips, self.route(inner)),)
        routes = (self.route(inner) for _ in range(trips))
        return tuple([Stretch(len(list(same)), route) for route, same in groupby(routes)])
