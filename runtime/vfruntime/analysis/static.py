"""The hazards that a graph proves without running. This is on the path of every first call."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator

from vfruntime.analysis.barriers import SCALARS, STORES, Pair, access_class, describe_race, ordered_pairs
from vfruntime.analysis.findings import Finding, Findings, finding
from vfruntime.analysis.flow import Flow, named, of_kind, reach
from vfruntime.diagnostics import HazardWarning
from vfruntime.enums import MemType
from vfruntime.ir.graph import For, Graph, If, Op, Value
from vfruntime.types import Kind

FLUSH_HINT = "call `StoreUnAlignPost` after the last store"
PRIME_HINT = "call `LoadUnAlignPre` at this address first"
_DIRECT_ACCESSES = ("LoadAlign", "StoreAlign", "Load", "Store", "load", "store")


def static_hazards(graph: Graph) -> list[Finding]:
    """Missing barriers, flushes and primings that need no arguments to be seen. They are warnings."""
    flow, found = Flow(graph), Findings()
    for hazard in (*_reloads(flow), *_unflushed(flow), *_unprimed(flow)):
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


def _reloads(flow: Flow) -> Iterator[Finding]:
    """Loads from the very address of a store, with no barrier that could come between them."""
    addresses = _FirstAddresses(flow)
    stores: dict[int, list[tuple[Op, MemType]]] = defaultdict(list)
    loads: list[tuple[Op, MemType, int]] = []
    barriers: dict[Pair, list[Op]] = defaultdict(list)
    for op in flow.ops:
        for pair in ordered_pairs(op):
            barriers[pair].append(op)
        if op.instruction.name in _DIRECT_ACCESSES and _surely_runs(flow, op) and (kind := access_class(op)):
            if kind in STORES:
                stores[addresses.of(op)].append((op, kind))
            else:
                loads.append((op, kind, addresses.of(op)))
    position = {op: place for place, op in enumerate(flow.ops)}
    for load, later, address in loads:
        for store, earlier in reversed(stores[address]):
            if (earlier in SCALARS and later in SCALARS) or share_register(store, load):
                continue
            if _races(flow, position, store, load, barriers[earlier, later]):
                message, hint = describe_race(earlier, later, addresses.array(store))
                yield finding("missing-barrier", message, load.span, hint, related=[(store.span, "stored here")])
                break


def share_register(first: Op, second: Op) -> bool:
    """Whether two accesses move the same variable, which the vendor says keeps them in order."""
    a, b = (of_kind(op.operands if access_class(op) in STORES else op.results, Kind.REG) for op in (first, second))
    return bool(a and b and a[0].name and a[0].name == b[0].name)


def _surely_runs(flow: Flow, op: Op) -> bool:
    return not any(isinstance(outer, If) or _trips(flow, outer) == 0 for outer in flow.around[op])


def _trips(flow: Flow, loop: For) -> int | None:
    start, stop, step = map(flow.constant, loop.bounds)
    return None if start is None or stop is None or not step else len(range(start, stop, step)[:2])


def _repeats(flow: Flow, loop: For) -> bool:
    """A loop of 0 or 1 trips often stands for an `if`, but then no address moves in it."""
    if (trips := _trips(flow, loop)) is not None:
        return trips > 1
    return any(flow.varies_in(value, loop) for op in loop.body.ops() for value in _address_operands(op))


def _races(flow: Flow, position: dict[Op, int], store: Op, load: Op, barriers: list[Op]) -> bool:
    shared = [loop for loop in flow.loops_around(store) if loop in flow.around[load]]
    if position[store] < position[load]:
        own_loops = set(flow.around[store] + flow.around[load]).difference(shared)
        between = (position[store] < position[barrier] < position[load] for barrier in barriers)
        return not any(between) and not any(own_loops.intersection(flow.around[barrier]) for barrier in barriers)
    # The load comes first, so only a later iteration reloads, and only if neither address moves.
    return any(
        _repeats(flow, loop)
        and not any(loop in flow.around[barrier] for barrier in barriers)
        and not any(flow.varies_in(value, loop) for value in _address_operands(store) + _address_operands(load))
        for loop in shared
    )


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
