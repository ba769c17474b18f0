"""From the op-graph to machine instructions on virtual registers. Scalar work is free and disappears."""

from collections.abc import Iterator, Sequence
from itertools import count

from vfruntime.analysis.barriers import access_class, ordered_pairs
from vfruntime.analysis.flow import Flow
from vfruntime.analysis.loops import software_loops
from vfruntime.enums import MaskPattern
from vfruntime.ir.graph import For, If, Op, Region, Value
from vfruntime.isa.spec import Access, Effect
from vfruntime.timing.costs import costs
from vfruntime.timing.program import (
    AR,
    MASK,
    SCALAR,
    STATE,
    VECTOR,
    Barrier,
    Block,
    Branch,
    Loop,
    MachineOp,
    Node,
    Rename,
)
from vfruntime.types import Kind

_FILES = {Kind.REG: VECTOR, Kind.MASK: MASK, Kind.LOAD_STREAM: STATE, Kind.STORE_STREAM: STATE}


def lower(flow: Flow) -> Block:
    return tuple(_Lowering(flow).region(flow.graph.body))


class _Lowering:
    def __init__(self, flow: Flow) -> None:
        self._obstacles = software_loops(flow)
        self._registers: dict[Value, tuple[str, ...]] = {}
        self._all_lanes: set[Value] = set()
        self._numbers = count()

    def region(self, region: Region) -> Iterator[Node]:
        for node in region.nodes:
            if not isinstance(node, Op) and _is_scalar_work(node):
                continue
            if isinstance(node, For):
                yield from self._loop(node)
            elif isinstance(node, If):
                results = self._define(node.results)
                then, otherwise = (self._block(arm, results) for arm in node.regions)
                yield Branch(node, (then, otherwise))
            elif pairs := ordered_pairs(node):
                awaits, holds = (tuple(sorted({kind.name for kind in side})) for side in zip(*pairs, strict=True))
                yield Barrier(node, awaits, holds)
            elif costs(node.variant):
                yield from self._instructions(node)
            else:
                yield from self._free(node)

    def _loop(self, loop: For) -> Iterator[Node]:
        carried = self._define(loop.carried)
        yield Rename(carried, self._passed(loop.initial))
        yield Loop(loop, self._block(loop.body, carried), self._obstacles.get(loop))
        for result, value in zip(loop.results, loop.carried, strict=True):
            self._registers[result] = self._registers[value]

    def _block(self, region: Region, targets: tuple[str, ...]) -> Block:
        nodes = tuple(self.region(region))
        return (*nodes, Rename(targets, self._passed(region.yields))) if targets else nodes

    def _instructions(self, op: Op) -> Iterator[MachineOp]:
        chain, access = costs(op.variant, unmasked=not self._all_lanes.isdisjoint(op.operands)), access_class(op)
        core = (AR,) if Effect.CORE in op.variant.effects else ()
        # The old value of a merged destination is needed only by the last instruction.
        merged = [v for v, p in zip(op.operands, op.variant.operands, strict=True) if p.access is Access.OUT]
        sources = [v for v, p in zip(op.operands, op.variant.operands, strict=True) if p.access is not Access.OUT]
        reads = self._read(sources) + core
        for cost in chain[:-1]:
            step = (self._fresh(VECTOR),)
            yield MachineOp(op, cost, step, reads)
            reads = step
        writes = self._define(op.results)
        for result, param in zip(op.results, op.variant.results, strict=True):
            if result.type.kind is Kind.SCALAR and param.access is not Access.INOUT:
                self._registers[result] = (self._fresh(SCALAR),)
                writes += self._registers[result]
        yield MachineOp(op, chain[-1], writes + core, reads + self._read(merged), access.name if access else "")

    def _free(self, op: Op) -> Iterator[Rename]:
        """A result shares its operands' registers: a view its register, a sum the scalar that was loaded."""
        if MaskPattern.ALL in op.attrs.values():
            self._all_lanes.update(op.results)
        sources = tuple(dict.fromkeys(self._read(op.operands)))
        for result in op.results:
            file = _FILES.get(result.type.kind, SCALAR)
            self._registers[result] = tuple(name for name in sources if name[0] == file)[-2:]
            if file == MASK and not self._registers[result]:
                yield Rename(self._define([result]), ("",))

    def _fresh(self, file: str) -> str:
        return f"{file}_{next(self._numbers)}"

    def _define(self, values: Sequence[Value]) -> tuple[str, ...]:
        for value in values:
            self._registers[value] = tuple(self._fresh(_FILES[value.type.kind]) for _ in range(_width(value)))
        return self._read(values)

    def _read(self, values: Sequence[Value]) -> tuple[str, ...]:
        return tuple(name for value in values for name in self._registers.get(value, ()))

    def _passed(self, values: Sequence[Value]) -> tuple[str, ...]:
        """One name for each register that `_define` gives such values."""
        return tuple(name for value in values for name in (*self._read([value]), "", "")[: _width(value)])


def _is_scalar_work(node: For | If) -> bool:
    """Such as `a if c else b` on scalars, which costs nothing unless it spoils a hardware loop."""
    ops = (op for region in node.regions for op in region.ops())
    has_work = any(costs(op.variant) or Effect.BARRIER in op.variant.effects for op in ops)
    return not has_work and not any(map(_width, node.results))


def _width(value: Value) -> int:
    return value.type.trait.value if value.type.kind in _FILES else 0
