"""Follows lanes that were loaded from beyond an array, at no cost while there are none."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from vfruntime import lanes as L
from vfruntime.definedness import BEYOND_SOURCE, shadow
from vfruntime.ir.graph import Op, Value
from vfruntime.lanes import BOOL, I64, U8, U32, Lanes, Pointer, Program
from vfruntime.native.algebra import is_const
from vfruntime.native.builder import Builder
from vfruntime.native.inliners import Inliner
from vfruntime.native.plan import Branch, Heat, Join, Node

_LONGEST_SHADOW = 12  # ops whose shadows a fault path works out again, before one is kept instead


class Taint(NamedTuple):
    """The shadow of a value. While the BOOL scalar `gate` is false the marks are all zero, and are not computed."""

    gate: Node
    marks: Node
    age: int = 0


class Taints:
    def __init__(self, builder: Builder, parts: Mapping[Value, Sequence[Node]]) -> None:
        self._builder, self._add, self._parts = builder, builder.add, parts
        self._taints: dict[Value, Taint] = {}

    def of(self, values: Sequence[Value]) -> list[Taint]:
        """Of those that may have one."""
        return [self._taints[value] for value in values if value in self._taints]

    def guard_sinks(self, inliner: Inliner, op: Op, program: Program) -> None:
        """Before an op, fault if it would store, reduce or squeeze a marked lane."""
        taints = self.of(op.operands)
        if not taints or not (beside := shadow(program, labelled=False)).sinks:
            return
        gate, done = self._any([taint.gate for taint in taints]), self._inputs(beside.program, op)
        done.update({step: inliner.core(step) for step in beside.program.steps if step.prim == "read"})
        with self._builder.block(hoisting=False) as arm:
            for marks in beside.program.outputs[-len(beside.sinks) :]:
                mark = self._add(L.largest(marks), done)
                source = Pointer(mark.to(U32) - 1, L.const(0, I64))
                inliner.require(mark.eq(0), BEYOND_SOURCE, op.span, source.plus(source.array_size))
        self._builder.append(Branch(gate, (arm, []), [], Heat.RARE))

    def pass_on(self, op: Op, program: Program, overruns: Sequence[Lanes]) -> None:
        """After an op, mark its results. `overruns` says, for each of its loads, whether that left its array."""
        taints = self.of(op.operands)
        if not (taints or overruns) or op.instruction.moves_lanes:
            return
        beside = shadow(program, labelled=False).program
        done = self._inputs(beside, op)
        given = set(done.values())
        for value, output in zip(filter(self._has_lanes, op.results), beside.outputs, strict=False):
            marks = self._add(output, done)
            if not is_const(marks, 0):
                age = max((taint.age for taint in taints), default=0) + (marks not in given)
                taint = Taint(self._any([*(taint.gate for taint in taints), *overruns]), marks, age)
                self._taints[value] = self._reopened(*self._kept(taint)) if age > _LONGEST_SHADOW else taint

    def packed(self, value: Value) -> Sequence[Node]:
        """What crosses a join for a value's taint."""
        return self._kept(self._taint(value)) if self._has_lanes(value) else ()

    def unpack(self, value: Value, gate: Node, kept: Node) -> None:
        if not is_const(gate, 0):
            self._taints[value] = self._reopened(gate, kept)

    def _has_lanes(self, value: Value) -> bool:
        return bool(self._parts[value][0].count)

    def _inputs(self, beside: Program, op: Op) -> dict[Lanes, Node]:
        parts = [part for value in op.operands for part in self._parts[value]]
        marks = [self._taint(value).marks for value in op.operands if self._has_lanes(value)]
        return dict(zip(beside.inputs, [*parts, *marks], strict=True))

    def _any(self, gates: Sequence[Lanes]) -> Node:
        return self._add(reduce(Lanes.__or__, gates))

    def _taint(self, value: Value) -> Taint:
        count = value.type.parts[0][1]
        return self._taints.get(value) or Taint(self._add(L.const(0, BOOL)), self._add(L.const(0, U8, count)))

    def _kept(self, taint: Taint) -> tuple[Node, Node]:
        """The gate, and marks that are worked out now if it is true, and are any bits if not."""
        unneeded = self._add(Lanes("unneeded", (), U8, taint.marks.count))
        if is_const(taint.gate, 0):
            return taint.gate, unneeded
        join = Join(self._builder.joined(unneeded), taint.marks, unneeded)
        self._builder.append(Branch(taint.gate, ([], []), [join], Heat.RARE))
        return taint.gate, join.node

    def _reopened(self, gate: Node, kept: Node) -> Taint:
        return Taint(gate, self._add(L.select(gate, kept, 0)))
