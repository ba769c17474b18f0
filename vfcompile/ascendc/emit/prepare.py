"""A copy of a graph's body in which each signed left shift means the same under both of the vendor's readings.

The readings differ in the sign bit alone. So a shift that drops it is done on unsigned lanes, and one that keeps it
takes that bit from its source afterwards.
"""

from __future__ import annotations

from typing import Any

from vfruntime.dtypes import DType, bool_, int16, integer
from vfruntime.enums import CMPMODE
from vfruntime.ir.graph import For, Graph, If, Node, Op, Region, Value
from vfruntime.isa import TABLE

_SHIFTS = ("ShiftLefts", "ShiftLeft", "ShiftRight")  # a negative count in a register shifts the other way


class Prepared:
    """`notes` has a comment for each op that begins a rewritten shift."""

    def __init__(self, graph: Graph) -> None:
        self.notes: dict[Node, str] = {}
        self._wraps = graph.settings.signed_shift == "wrap"
        self._constants: dict[Value, int] = {}
        self.body = self._region(graph.body)

    def _region(self, region: Region) -> Region:
        return Region(region.args, [new for node in region.nodes for new in self._node(node)], region.yields)

    def _node(self, node: Node) -> list[Node]:
        if isinstance(node, For):
            return [For(node.bounds, node.initial, self._region(node.body), node.results, node.span)]
        if isinstance(node, If):
            then, otherwise = (self._side(node, taken) for taken in (True, False))
            return [If(node.condition, then, otherwise, node.results, node.span)]
        if node.instruction.key == "const":
            self._constants[node.results[0]] = node.attrs["bits"]
        if node.instruction.key not in _SHIFTS or node.attrs["T"].kind != "int":
            return [node]
        count = self._constants.get(node.operands[1])
        if count is not None and not 0 < count < node.attrs["T"].elem.bits:
            return [node]
        shift = _Shift(node, count)
        result = shift.wrapping() if self._wraps else shift.keeping_sign()
        assert shift.nodes[-1].results == [result]
        shift.nodes[-1].results = node.results
        fate = "Drop" if self._wraps else "Keep"
        self.notes[shift.nodes[0]] = f"{fate} the sign bit, whether or not the device's signed left shift does."
        return shift.nodes

    def _side(self, branch: If, taken: bool) -> Region:
        """`a and b` yields its own condition, which is known by then. As a constant, it lets us write `&&`."""
        region = self._region(branch.regions[not taken])
        if branch.condition in region.yields:
            known = Op(TABLE["const"].variant(T=bool_, bits=int(taken)), [], [Value(branch.condition.type)])
            region.nodes.append(known)
            region.yields = [known.results[0] if value is branch.condition else value for value in region.yields]
        return region


class _Shift:
    """`nodes` takes the place of `op`. `count` is its scalar count, if that is a constant."""

    def __init__(self, op: Op, count: int | None) -> None:
        self.op, self.count = op, count
        self.nodes: list[Node] = []
        self.dtype: DType = op.attrs["T"]
        self.source, self.distance, self.mask = op.operands
        self.leftwards = op.instruction.key != "ShiftRight"
        self.by_lane = op.instruction.key != "ShiftLefts"

    def wrapping(self) -> Value:
        wrapped = self._unsigned(self.op.instruction.key, self.source, self.distance)
        if not self.by_lane:
            return wrapped
        signed = self._add(self.op.instruction.key, *self.op.operands)
        return self._add("Select", signed, wrapped, self._going_left_by_less_than(0))

    def keeping_sign(self) -> Value:
        width, lowest = self.dtype.elem.bits, self._constant(self.dtype.elem.lowest, self.dtype)
        if self.count is None and not self.by_lane:  # a count of the width or more gives 0
            within = self._add("lt", self.distance, self._constant(width, int16), T=int16)
            lowest = self._add("mul", self._add("convert", within, U=bool_), lowest)
        sign = self._add("Duplicate", lowest)
        shifted = self._add(self.op.instruction.key, *self.op.operands)
        kept = self._going_left_by_less_than(width) if self.by_lane else self.mask
        flipped = self._add("And", self._add("Xor", shifted, self.source, kept), sign, self.mask)
        sign.name, shifted.name = "sign_bit", "shifted"
        return self._add("Xor", shifted, flipped, self.mask)

    def _going_left_by_less_than(self, limit: int) -> Value:
        counts = self.distance
        if self.dtype.size == 8:  # only the low halves count
            counts, limit = self._unsigned("ShiftLefts", counts, self._constant(32, int16)), limit << 32
        bound = self._constant(limit if self.leftwards else -limit, self.dtype)
        return self._add("Compares", counts, bound, self.mask, mode=CMPMODE.LT if self.leftwards else CMPMODE.GT)

    def _unsigned(self, key: str, source: Value, distance: Value) -> Value:
        unsigned = integer(self.dtype.size, signed=False)
        shifted = self._add(key, self._add("view.reg", source, T=unsigned), distance, self.mask, T=unsigned)
        return self._add("view.reg", shifted, U=unsigned)

    def _constant(self, value: int, dtype: DType) -> Value:
        return self._add("const", T=dtype, bits=dtype.elem.encode(value))

    def _add(self, key: str, *operands: Value, **attrs: Any) -> Value:
        trait = self.op.attrs["trait"]
        variant = TABLE[key].variant(
            **{"T": self.dtype, "U": self.dtype, "trait": trait, "source_trait": trait} | attrs
        )
        self.nodes.append(Op(variant, operands, [Value(*variant.result_types)], self.op.span))
        return self.nodes[-1].results[0]
