"""The hazards that a graph proves without running. This is on the path of every first call."""

import warnings
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from vfruntime.analysis.barriers import (
    SCALARS,
    STORES,
    Pair,
    access_class,
    describe_race,
    ordered_pairs,
    share_register,
)
from vfruntime.analysis.findings import Finding, Findings, finding
from vfruntime.analysis.flow import Flow, named, of_kind, reach
from vfruntime.diagnostics import HazardWarning
from vfruntime.enums import MemType
from vfruntime.ir.graph import For, Graph, If, Node, Op, Value
from vfruntime.types import Kind

FLUSH_HINT = "call `StoreUnAlignPost` after the last store"
PRIME_HINT = "call `LoadUnAlignPre` at this address first"
_DIRECT_ACCESSES = ("LoadAlign", "StoreAlign", "Load", "Store", "load", "store")


def static_hazards(graph: Graph) -> list[Finding]:
    """Missing barriers, flushes and primings that need no arguments to be seen. They are warnings."""
    flow, found = Flow(graph), Findings()
    for hazard in (*_Reloads(flow), *_unflushed(flow), *_unprimed(flow)):
        found.add(hazard._replace(severity="warning"))
    return list(found.sorted())


def warn_of_hazards(graph: Graph) -> None:
    """Give one HazardWarning at each line that has a static hazard."""
    for hazard in {(found.diagnostic.span.file, found.line): found for found in static_hazards(graph)}.values():
        warnings.warn_explicit(HazardWarning(str(hazard)), HazardWarning, hazard.diagnostic.span.file, hazard.line)


def _unflushed(flow: Flow) -> Iterator[Finding]:
    def earlier(stream: Value) -> list[Value]:
        op = flow.source(stream)
        return of_kind(op.operands, Kind.STORE_STREAM) if op else flow.originals[stream]

    flushes = [op for op in flow.ops if op.instruction.name == "StoreUnAlignPost"]
    flushed = reach([stream for op in flushes for stream in of_kind(op.operands, Kind.STORE_STREAM)], earlier)
    for op in flow.ops:
        if op.instruction.name == "StoreUnAlign":
            (stream,) = of_kind(op.results, Kind.STORE_STREAM)
            if stream not in flushed and not flow.users[stream]:
                message = f"{named(stream, 'this stream')} is never flushed, so up to 31 bytes stay unwritten"
                yield finding("unflushed-store", message, op.span, FLUSH_HINT)


def _unprimed(flow: Flow) -> Iterator[Finding]:
    for op in flow.ops:
        if op.instruction.name == "LoadUnAlign":
            (stream,) = of_kind(op.operands, Kind.LOAD_STREAM)
            if all(source.instruction.name != "LoadUnAlignPre" for source in _primers(flow, stream)):
                message = f"{named(stream, 'this stream')} is never primed, so up to 31 bytes are undefined"
                yield finding("unprimed-load", message, op.span, PRIME_HINT)


def _primers(flow: Flow, stream: Value) -> list[Op]:
    def earlier(later: Value) -> list[Value]:
        op = flow.source(later)
        return of_kind(op.operands, Kind.LOAD_STREAM) if op else flow.originals[later]

    return [op for value in reach([stream], earlier) if (op := flow.source(value))]


class _Access(NamedTuple):
    position: int
    op: Op
    kind: MemType


class _Reloads:
    """Finds loads from the very address of a store, with no barrier that could come between them."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._addresses = _FirstAddresses(flow)
        self._stores: dict[int, list[_Access]] = defaultdict(list)  # by address
        self._loads: list[_Access] = []
        self._barriers: dict[Pair, list[int]] = defaultdict(list)  # their positions
        self._fenced: dict[Pair, set[Node]] = defaultdict(set)  # the loops that hold one
        self._repeats = cache(self._surely_repeats)
        for position, op in enumerate(flow.ops):
            for pair in ordered_pairs(op):
                self._barriers[pair].append(position)
                self._fenced[pair].update(flow.around[op])
            if op.instruction.name in _DIRECT_ACCESSES and self._surely_runs(op) and (kind := access_class(op)):
                accesses = self._stores[self._addresses.of(op)] if kind in STORES else self._loads
                accesses.append(_Access(position, op, kind))

    def __iter__(self) -> Iterator[Finding]:
        for load in self._loads:
            stores = self._stores[self._addresses.of(load.op)]
            # The latest store before the load; failing that the last of all, from an earlier iteration.
            if stores and self._race(store := stores[bisect(stores, load) - 1], load):
                message, hint = describe_race(store.kind, load.kind, self._addresses.array(store.op))
                yield finding("missing-barrier", message, load.op.span, hint, related=[(store.op.span, "that store")])

    def _race(self, store: _Access, load: _Access) -> bool:
        if (store.kind in SCALARS and load.kind in SCALARS) or share_register(store.op, load.op):
            return False
        flow, pair = self._flow, (store.kind, load.kind)
        around_store, around_load = (set(flow.loops_around(access.op)) for access in (store, load))
        if store.position < load.position:
            between = bisect(self._barriers[pair], load.position) - bisect(self._barriers[pair], store.position)
            return not between and self._fenced[pair].isdisjoint(around_store ^ around_load)
        addresses = _address_operands(store.op) + _address_operands(load.op)
        unfenced = (loop for loop in around_store & around_load if loop not in self._fenced[pair])
        return any(self._repeats(loop) and not any(flow.varies_in(at, loop) for at in addresses) for loop in unfenced)

    def _surely_runs(self, op: Op) -> bool:
        return not any(isinstance(outer, If) or self._trips(outer) == 0 for outer in self._flow.around[op])

    def _surely_repeats(self, loop: For) -> bool:
        """A loop of 0 or 1 trips often stands for an `if`, but then no address moves in it."""
        if (trips := self._trips(loop)) is not None:
            return trips > 1
        return any(self._flow.varies_in(value, loop) for op in loop.body.ops() for value in _address_operands(op))

    def _trips(self, loop: For) -> int | None:
        """At most 2, and None unless the bounds are constants."""
        start, stop, step = map(self._flow.constant, loop.bounds)
        return None if start is None or stop is None or not step else len(range(start, stop, step)[:2])


def _address_operands(op: Op) -> list[Value]:
    return of_kind(op.operands, Kind.POINTER) + of_kind(op.operands, Kind.ADDRESS)


class _FirstAddresses:
    """Numbers scalars and pointers so that those with one number are equal in the first iteration of every loop."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._numbers: dict[Hashable, int] = {}
        self._of: dict[Value, int] = {}
        self._zero = self._number(0)
        for node in flow.graph.body.walk():
            if isinstance(node, For):
                starts = map(self._value, [node.bounds[0], *node.initial])
                self._of.update(zip(node.body.args, starts, strict=True))
            elif isinstance(node, Op) and len(node.results) == 1 and access_class(node) is None:
                self._of[node.results[0]] = self._evaluate(node)

    def of(self, access: Op) -> int:
        pointer, *offsets = map(self._value, _address_operands(access))
        if "dataMode" in access.attrs:
            return self._number(access)
        return self._number((pointer, *(offset for offset in offsets if offset != self._zero)))

    def array(self, access: Op) -> str:
        def bases(pointer: Value) -> list[Value]:
            op = self._flow.source(pointer)
            return of_kind(op.operands, Kind.POINTER) if op else self._flow.originals[pointer]

        found = reach(of_kind(access.operands, Kind.POINTER), bases)
        return next(array.name for array in self._flow.graph.arrays if array in found)

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _value(self, value: Value) -> int:
        return self._of[value] if value in self._of else self._number(value)

    def _evaluate(self, op: Op) -> int:
        key, inputs = op.instruction.key, [self._value(value) for value in op.operands]
        if key == "const" and op.attrs["bits"] == 0 or key in ("mul", "convert") and self._zero in inputs:
            return self._zero
        if op.instruction.name == "CreateAddrReg" and all(index == self._zero for index in inputs[::2]):
            return self._zero
        if key == "view.pointer" or key in ("add", "sub", "offset") and inputs[1] == self._zero:
            return inputs[0]
        if key == "add" and inputs[0] == self._zero:
            return inputs[1]
        return self._number((op.variant, *inputs))
