"""How many registers of each kind are live at once."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from vfruntime.diagnostics import Span
from vfruntime.ir.graph import For, Graph, Node, Op, Region, Value
from vfruntime.types import Kind


class Peak(NamedTuple):
    """The most live registers of a kind, and the first line that needs so many."""

    registers: int
    span: Span


def peak_pressure(graph: Graph) -> dict[Kind, Peak]:
    """A pair counts as two, a view shares its source's register, and an unwritten variable takes none."""
    liveness = _Liveness(graph)
    liveness.scan(graph.body, set())
    return liveness.peaks


class _Liveness:
    def __init__(self, graph: Graph) -> None:
        self.peaks: dict[Kind, Peak] = {}
        self._holder: dict[Value, Value | None] = {}
        for op in graph.body.ops():
            if op.instruction.key in ("view.reg", "plane"):
                self._holder[op.results[0]] = self._holder.get(op.operands[0], op.operands[0])
            elif op.instruction.name == "undefined":
                self._holder[op.results[0]] = None

    def _held(self, values: Iterable[Value]) -> set[Value]:
        holders = (self._holder.get(value, value) for value in values)
        return {value for value in holders if value and value.type.kind not in (Kind.SCALAR, Kind.POINTER)}

    def scan(self, region: Region, live_after: set[Value]) -> set[Value]:
        """What is live on entry to the region."""
        live = live_after | self._held(region.yields)
        for node in reversed(region.nodes):
            if isinstance(node, Op):
                self._note(live | self._held(node.results), node)
            live.difference_update(node.results)
            if isinstance(node, For):
                live |= self._needed_from_outside(node)
            entries = [self.scan(inner, live).difference(inner.args) for inner in node.regions]
            live.update(self._held(node.operands), *entries)
        return live

    def _needed_from_outside(self, loop: For) -> set[Value]:
        """These stay live through the whole body, for the next iteration."""
        nodes = list(loop.body.walk())
        regions = [loop.body, *(region for node in nodes for region in node.regions)]
        used = [value for node in nodes for value in node.operands] + [v for region in regions for v in region.yields]
        made = [value for node in nodes for value in node.results] + [v for region in regions for v in region.args]
        return self._held(used).difference(made)

    def _note(self, live: set[Value], node: Node) -> None:
        counts: Counter[Kind] = Counter()
        for value in live:
            counts[value.type.kind] += value.type.trait.value
        for kind, count in counts.items():
            if kind not in self.peaks or count >= self.peaks[kind].registers:
                self.peaks[kind] = Peak(count, node.span)
