"""From an op-graph to a plan: each op's program is inlined, and each short loop gets a steady copy."""

from collections.abc import Sequence
from itertools import chain

from vfruntime import lanes as L
from vfruntime.ir.graph import HUGE_BOUND, ZERO_STEP, For, Graph, If, Op, Region, Value
from vfruntime.isa.spec import Effect
from vfruntime.lanes import BOOL, I64, SCALAR, U32, U64, Lanes
from vfruntime.machine import ON_ENTRY, ON_RETURN, pointer_targets
from vfruntime.native import steady
from vfruntime.native.builder import Builder
from vfruntime.native.induction import Induction
from vfruntime.native.inliners import AssumingInliner, Inliner
from vfruntime.native.plan import Branch, Heat, Join, Loop, Node, Plan, Site
from vfruntime.native.taints import Taints
from vfruntime.native.targets import Target
from vfruntime.types import Kind


def lower(graph: Graph, target: Target) -> Plan:
    return _Lowering(graph, target).plan()


class _Lowering:
    def __init__(self, graph: Graph, target: Target) -> None:
        self.graph = graph
        self.builder = Builder(target)
        self.add = self.builder.add
        self.parts: dict[Value, Sequence[Node]] = {}
        self.taints = Taints(self.builder, self.parts)
        self.sites: dict[Site, int] = {}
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
            self._inliner().inline(ON_ENTRY, (), graph.span)
        self._region(graph.body)
        if uses_core:
            self._inliner().inline(ON_RETURN, (), graph.span)
        return Plan(self.builder.body, list(self.sites), len(graph.arrays))

    def _inliner(self) -> Inliner:
        return Inliner(self.builder, self.sites, self.loops)

    def _region(self, region: Region) -> list[Node]:
        """Gives what it yields, packed."""
        inliner = self._inliner()
        for node in region.nodes:
            if isinstance(node, Op):
                self._checked_op(inliner, node)
            else:
                self._loop(node) if isinstance(node, For) else self._branch(node)
                inliner = self._inliner()
        return self._packed(region.yields)

    def _op(self, inliner: Inliner, op: Op) -> None:
        inputs = [part for value in op.operands for part in self.parts[value]]
        outputs = iter(inliner.inline(op.variant.program(self.graph.settings), inputs, op.span))
        for value in op.results:
            self.parts[value] = [next(outputs) for _ in value.type.parts]

    def _checked_op(self, inliner: Inliner, op: Op) -> None:
        program = op.variant.program(self.graph.settings)
        self.taints.guard_sinks(inliner, op, program)
        self._op(inliner, op)
        self.taints.pass_on(op, program, inliner.overruns)

    def _packed(self, values: Sequence[Value]) -> list[Node]:
        """All that crosses a join for these values: their parts, and the taint of each that has lanes."""
        return [node for value in values for node in (*self.parts[value], *self.taints.packed(value))]

    def _unpack(self, values: Sequence[Value], packed: Sequence[Node]) -> None:
        remaining = iter(packed)
        for value in values:
            self._define(value, [next(remaining) for _ in value.type.parts])
            if self.parts[value][0].count:
                self.taints.unpack(value, next(remaining), next(remaining))

    def _define(self, value: Value, parts: Sequence[Node]) -> None:
        """A pointer that can be in only one array is known to be in it."""
        targets = self.targets.get(value, ())
        self.parts[value] = [self.add(L.const(min(targets), U32)), *parts[1:]] if len(targets) == 1 else parts

    def _loop(self, loop: For) -> None:
        bounds = [self.parts[bound][0] for bound in loop.bounds]
        wraps = [bound > I64.highest if bound.elem == U64 else L.const(0, BOOL) for bound in bounds]
        self._inliner().require(~((wraps[0] ^ wraps[1]) | wraps[2]), HUGE_BOUND, loop.span)
        start, stop, step = (self.add(bound.to(I64)) for bound in bounds)
        self._inliner().require(step.ne(0), ZERO_STEP, loop.span)
        low, high = L.select(step > 0, start, stop), L.select(step > 0, stop, start)
        trips = self.add(L.select(low < high, (high - low - 1).view(U64) / abs(step).view(U64) + 1, 0))
        steadily = self._steady_loop(loop, start, step, trips) if steady.suits(loop.body, self.graph.settings) else None
        first, initial = steadily or (self.add(L.const(0, I64)), self._packed(loop.initial))
        with self.builder.block(hoisting=True) as body:
            self.loops += 1
            counter, index = self._count(loop, start, step)
            carried = [self.builder.joined(node) for node in initial]
            self._unpack(loop.carried, carried)
            joins = [Join(*three) for three in zip(carried, initial, self._region(loop.body), strict=True)]
            self.loops -= 1
        is_innermost = not any(isinstance(node, For) for node in loop.body.walk())
        is_brief = is_innermost and all(bound.type.element.size <= 2 for bound in loop.bounds)
        heat = Heat.TAIL if steadily else Heat.HOT
        checked = Loop(counter, first, trips, index, self.loops, body, joins, heat, is_brief)
        self._unpack(loop.results, self._close(checked))

    def _count(self, loop: For, start: Node, step: Node) -> tuple[Node, Node]:
        """A new counter, and the value of the range that it gives."""
        counter = self.builder.joined(start)
        index = self.add(start + counter * step)
        self.parts[loop.index] = [self.add(index.to(loop.index.type.element.elem))]
        return counter, index

    def _close(self, loop: Loop) -> list[Node]:
        """Gives the last values of what it carries."""
        self.builder.append(loop)
        for node in (loop.counter, *(join.node for join in loop.joins)):
            node.depth -= 1
        return [join.first if join.second in (join.first, join.node) else join.node for join in loop.joins]

    def _steady_loop(self, loop: For, start: Node, step: Node, trips: Node) -> tuple[Node, list[Node]] | None:
        """Gives the iterations that it has run, and the carried values after them, packed."""
        zero = self.add(L.const(0, I64))
        with self.builder.block(hoisting=True) as body:
            inliner = AssumingInliner(self.builder, self.sites, self.loops + 1)
            counter, _ = self._count(loop, start, step)
            carried = [[self.builder.joined(part) for part in self.parts[value]] for value in loop.initial]
            for value, parts in zip(loop.carried, carried, strict=True):
                self._define(value, parts)
            operands = [value for op in loop.body.ops() for value in op.operands]
            for taint in self.taints.of([*loop.initial, *operands, *loop.body.yields]):
                inliner.assume(~taint.gate)
            for op in loop.body.ops():
                self._op(inliner, op)
        ends = ([part for value in values for part in self.parts[value]] for values in (loop.initial, loop.body.yields))
        joins = [Join(*three) for three in zip(chain(*carried), *ends, strict=True)]
        induction = Induction(self.builder, counter, joins)
        arranged = steady.arranged(body, induction)
        if arranged is None:
            return None
        trips, is_brief = self.add(induction.iterations(trips)), induction.walks_an_array
        last = iter(self._close(Loop(counter, zero, trips, None, self.loops, arranged, joins, Heat.HOT, is_brief)))
        packed: list[Node] = []
        for value in loop.initial:  # if one is tainted then no iteration has run
            packed += [*(next(last) for _ in value.type.parts), *self.taints.packed(value)]
        return counter, packed

    def _branch(self, branch: If) -> None:
        condition = self.add(self.parts[branch.condition][0].ne(0))
        with self.builder.block(hoisting=False) as then:
            first = self._region(branch.regions[0])
        with self.builder.block(hoisting=False) as otherwise:
            second = self._region(branch.regions[1])
        joins = [Join(self.builder.joined(a), a, b) for a, b in zip(first, second, strict=True)]
        self.builder.append(Branch(condition, (then, otherwise), joins, Heat.HOT))
        self._unpack(branch.results, [join.first if join.first is join.second else join.node for join in joins])
