"""From an op-graph to a plan: each op's program is inlined, with the shadows that guard against a short source."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from vfruntime import lanes as L
from vfruntime.definedness import BEYOND_SOURCE, shadow
from vfruntime.diagnostics import Span
from vfruntime.ir.graph import ZERO_STEP, For, Graph, If, Op, Region, Value
from vfruntime.isa.spec import Effect
from vfruntime.lanes import (
    BOOL,
    I32,
    I64,
    READ_OUTSIDE,
    SCALAR,
    U8,
    U32,
    U64,
    WRITE_OUTSIDE,
    Fault,
    Lanes,
    Pointer,
    Program,
)
from vfruntime.machine import ON_ENTRY, ON_RETURN, pointer_targets
from vfruntime.native.algebra import is_const
from vfruntime.native.builder import Builder
from vfruntime.native.plan import APPEND_SLACK, NO_SITE, Block, Branch, Join, Loop, Node, Plan, Reach, Site
from vfruntime.native.targets import Target
from vfruntime.types import Kind

_CORE = Lanes("core", (), I64, SCALAR)
_LONGEST_SHADOW = 12  # ops whose shadows a fault path works out again, before one is kept instead


class _Taint(NamedTuple):
    """The shadow of a value. While the BOOL scalar `gate` is false the marks are all zero, and are not computed."""

    gate: Node
    marks: Node
    age: int = 0


def lower(graph: Graph, target: Target) -> Plan:
    return _Lowering(graph, target).plan()


class _Lowering:
    def __init__(self, graph: Graph, target: Target) -> None:
        self.graph = graph
        self.builder = Builder(target)
        self.add = self.builder.add
        self.parts: dict[Value, Sequence[Node]] = {}
        self.taints: dict[Value, _Taint] = {}
        self.sites: dict[Site, int] = {}
        self.registers: dict[L.Core, Node] = {}  # what straight-line code last read or wrote
        self.loops = 0
        self.targets = pointer_targets(graph)

    def plan(self) -> Plan:
        graph = self.graph
        for buffer, value in enumerate(graph.arrays):
            self.parts[value] = self.add(L.const(buffer, U32)), self.add(L.const(0, I64))
        for number, value in enumerate(x for x in graph.inputs if x.type.kind is Kind.SCALAR):
            self.parts[value] = [self.add(Lanes("parameter", (), value.type.element.elem, SCALAR, number))]
        uses_core = Effect.CORE in graph.effects
        if uses_core:
            self._inline(ON_ENTRY, (), graph.span)
        self._region(graph.body)
        if uses_core:
            self._inline(ON_RETURN, (), graph.span)
        return Plan(self.builder.body, list(self.sites), len(graph.arrays))

    def _region(self, region: Region) -> None:
        self.registers.clear()
        for node in region.nodes:
            if isinstance(node, Op):
                self._op(node)
            else:
                self._loop(node) if isinstance(node, For) else self._branch(node)
                self.registers.clear()

    def _op(self, op: Op) -> None:
        program = op.variant.program(self.graph.settings)
        inputs = [part for value in op.operands for part in self.parts[value]]
        taints = [self.taints[value] for value in op.operands if value in self.taints]
        gates: list[Lanes] = [taint.gate for taint in taints]
        marks = [self._taint(value).marks for value in op.operands if self.parts[value][0].count]
        if taints:
            self._guard_sinks(program, [*inputs, *marks], self._any(gates), op.span)
        outputs, overruns = self._inline(program, inputs, op.span)
        remaining = iter(outputs)
        for value in op.results:
            self.parts[value] = [next(remaining) for _ in value.type.parts]
        if (taints or overruns) and not op.instruction.moves_lanes:
            beside = shadow(program, labelled=False).program
            done: dict[Lanes, Node] = dict(zip(beside.inputs, [*inputs, *marks], strict=True))
            vectors = [value for value in op.results if self.parts[value][0].count]
            for value, output in zip(vectors, beside.outputs, strict=False):
                result = self.add(output, done)
                if not is_const(result, 0):
                    age = max((taint.age for taint in taints), default=0) + (result not in marks)
                    taint = _Taint(self._any(gates + overruns), result, age)
                    self.taints[value] = self._reopened(*self._kept(taint)) if age > _LONGEST_SHADOW else taint

    def _inline(self, program: Program, inputs: Sequence[Node], span: Span) -> tuple[list[Node], list[Lanes]]:
        """The outputs, and for each load whether it ran outside its array."""
        done: dict[Lanes, Node] = dict(zip(program.inputs, inputs, strict=True))
        overruns: list[Lanes] = []
        checks: list[Node] = []
        for effect in program.effects:
            if effect.prim == "consume":
                continue
            args = tuple(self.add(arg, done) for arg in effect.args)
            if effect.prim in ("require", "expect"):
                if not is_const(args[0], 1):
                    checks.append(self._check(effect.attr, args, span, stops=effect.prim == "require"))
                continue
            if effect.attr is not None:
                self._append_all(checks)
                done[effect] = self._core(effect, args)
                continue
            outside = READ_OUTSIDE if effect.prim == "gather" else WRITE_OUTSIDE
            reach = self._edge_checks(checks, *args[:2]) if effect.prim == "load" else Reach(self._site(outside, span))
            self._append_all(checks)
            done[effect] = self._access(effect, args, reach)
            if effect.prim == "load":
                overruns.append(~done[effect].args[-1])
        self._append_all(checks)
        return [self.add(output, done) for output in program.outputs], overruns

    def _append_all(self, checks: list[Node]) -> None:
        while checks:
            self.builder.append(checks.pop(0))

    def _site(self, fault: Fault, span: Span, *, stops: bool = True) -> int:
        return self.sites.setdefault(Site(fault, span, self.loops, stops), len(self.sites))

    def _check(self, fault: Fault, args: Sequence[Lanes], span: Span, *, stops: bool = True) -> Node:
        site = self._site(fault, span, stops=stops)
        return self.builder.unique("require" if stops else "expect", tuple(map(self.add, args)), BOOL, SCALAR, site)

    def _edge_checks(self, checks: list[Node], buffer: Node, offset: Node) -> Reach:
        """Takes from the end of the list those checks of a load's start that only its rare path need make."""

        def taken(prim: str, holds: Lanes) -> int:
            args = tuple(map(self.add, (holds, buffer, offset, L.const(0, I64))))
            return checks.pop().attr if checks and (checks[-1].prim, checks[-1].args) == (prim, args) else NO_SITE

        past_end = taken("expect", offset < Pointer(buffer, offset).array_size)
        return Reach(taken("require", offset >= 0), past_end)

    def _core(self, effect: Lanes, args: tuple[Node, ...]) -> Node:
        if effect.prim == "write" or effect.attr not in self.registers:
            node = self.builder.unique(effect.prim, (self.add(_CORE), *args), effect.elem, SCALAR, effect.attr)
            self.builder.append(node)
            self.registers[effect.attr] = args[0] if args else node
        return self.registers[effect.attr]

    def _access(self, effect: Lanes, args: tuple[Node, ...], reach: Reach) -> Node:
        at, operands = Pointer(*args[:2]), _prepared(effect.prim, args[2:])
        address = Lanes("base", (at.buffer,), I64, SCALAR) + at.offset
        done: dict[Lanes, Node] = {}
        args = tuple(self.add(x, done) for x in (*at, *operands, address, _fits(effect, at, operands)))
        node = self.builder.unique(effect.prim, args, effect.elem, effect.count, reach)
        self.builder.append(node)
        return self.add(L.select(args[3], node, 0)) if effect.prim == "gather" else node

    def _any(self, gates: Sequence[Lanes]) -> Node:
        return self.add(reduce(Lanes.__or__, gates))

    def _taint(self, value: Value) -> _Taint:
        count = value.type.parts[0][1]
        return self.taints.get(value) or _Taint(self.add(L.const(0, BOOL)), self.add(L.const(0, U8, count)))

    def _guard_sinks(self, program: Program, inputs: Sequence[Node], gate: Node, span: Span) -> None:
        beside = shadow(program, labelled=False)
        if not beside.sinks:
            return
        done: dict[Lanes, Node] = dict(zip(beside.program.inputs, inputs, strict=True))
        done.update({step: self._core(step, ()) for step in beside.program.steps if step.prim == "read"})
        with self.builder.block(loop=False) as arm:
            for marks in beside.program.outputs[-len(beside.sinks) :]:
                mark = self.add(L.largest(marks), done)
                if not is_const(mark, 0):
                    source = Pointer(mark.to(U32) - 1, L.const(0, I64))
                    details = source.buffer, source.array_size, L.const(0, I64)
                    self.builder.append(self._check(BEYOND_SOURCE, (mark.eq(0), *details), span))
        self.builder.append(Branch(gate, (arm, []), [], rare=True))

    def _kept(self, taint: _Taint) -> tuple[Node, Node]:
        """The gate, and marks that are worked out now if it is true, and are any bits if not."""
        unneeded = self.add(Lanes("unneeded", (), U8, taint.marks.count))
        if is_const(taint.gate, 0):
            return taint.gate, unneeded
        join = Join(self._joined(unneeded), taint.marks, unneeded)
        self.builder.append(Branch(taint.gate, ([], []), [join], rare=True))
        return taint.gate, join.node

    def _reopened(self, gate: Node, kept: Node) -> _Taint:
        return _Taint(gate, self.add(L.select(gate, kept, 0)))

    def _joined(self, like: Lanes) -> Node:
        return self.builder.unique("joined", (), like.elem, like.count)

    def _packed(self, values: Sequence[Value]) -> list[Node]:
        """All that crosses a join for these values: their parts, and the taint of each that has lanes."""
        packed: list[Node] = []
        for value in values:
            packed += self.parts[value]
            if self.parts[value][0].count:
                packed += self._kept(self._taint(value))
        return packed

    def _unpack(self, values: Sequence[Value], packed: Sequence[Node]) -> None:
        remaining = iter(packed)
        for value in values:
            parts = self.parts[value] = [next(remaining) for _ in value.type.parts]
            if len(self.targets.get(value, ())) == 1:
                parts[0] = self.add(L.const(min(self.targets[value]), U32))
            if parts[0].count:
                taint = self._reopened(next(remaining), next(remaining))
                if not is_const(taint.gate, 0):
                    self.taints[value] = taint

    def _loop(self, loop: For) -> None:
        start, stop, step = (self.add(self.parts[bound][0].to(I64)) for bound in loop.bounds)
        if step.prim != "const" or not step.attr:
            details = L.const(L.NO_BUFFER, U32), L.const(0, I64), L.const(0, I64)
            self.builder.append(self._check(ZERO_STEP, (step.ne(0), *details), loop.span))
        low, high = L.select(step > 0, start, stop), L.select(step > 0, stop, start)
        trips = self.add(L.select(low < high, (high - low - 1).view(U64) / abs(step).view(U64) + 1, 0))
        initial = self._packed(loop.initial)
        with self.builder.block(loop=True) as body:
            self.loops += 1
            counter = self._joined(start)
            index = self.add((start + counter * step).to(loop.index.type.element.elem))
            reported = self.add(start + counter * step)
            carried = [self._joined(node) for node in initial]
            self.parts[loop.index] = [index]
            self._unpack(loop.carried, carried)
            self._region(loop.body)
            joins = [Join(*three) for three in zip(carried, initial, self._packed(loop.body.yields), strict=True)]
            self.loops -= 1
        self.builder.append(Loop(trips, counter, reported, self.loops, body, joins))
        for node in carried:
            node.depth -= 1  # the last values are the loop's results
        self._unpack(loop.results, [j.first if j.second in (j.first, j.node) else j.node for j in joins])

    def _branch(self, branch: If) -> None:
        condition = self.add(self.parts[branch.condition][0].ne(0))
        arms: list[Block] = []
        yielded = []
        for region in branch.regions:
            with self.builder.block(loop=False) as arm:
                self._region(region)
                yielded.append(self._packed(region.yields))
            arms.append(arm)
        joins = [Join(self._joined(first), first, second) for first, second in zip(*yielded, strict=True)]
        self.builder.append(Branch(condition, (arms[0], arms[1]), joins, rare=False))
        self._unpack(branch.results, [join.first if join.first is join.second else join.node for join in joins])


def _prepared(prim: str, operands: Sequence[Lanes]) -> Sequence[Lanes]:
    """An access's operands after its pointer, changed so that it reaches no further than it must."""
    if prim in ("gather", "scatter"):
        return L.select(operands[-1], operands[0], 0), *operands[1:]
    if prim == "store" and operands[1].prim == "table":
        count = operands[1].count - operands[1].attr[::-1].index(1)
        return [operand[:count] for operand in operands]
    return operands


def _fits(effect: Lanes, at: Pointer, operands: Sequence[Lanes]) -> Lanes:
    """Whether the array holds every byte that the quick form of an access touches."""

    def holds(extent: int) -> Lanes:
        return at.offset.view(U64) < L.maximum(at.array_size - (extent - 1), 0).view(U64)

    if effect.prim in ("gather", "scatter"):
        lane = effect.elem.size if effect.prim == "gather" else operands[1].elem.size
        reach = (L.largest(operands[0]).to(I64) + 1) * lane
        return holds(1) & (reach <= L.minimum(at.array_size - at.offset, I32.highest))
    if effect.prim == "load":
        return holds(effect.size)
    return holds(operands[0].size + (APPEND_SLACK if effect.prim == "append" else 0))
