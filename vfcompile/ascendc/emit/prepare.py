"""A copy of a graph's body, changed to suit C++."""

from vfruntime.dtypes import bool_
from vfruntime.ir.graph import For, Graph, If, Node, Op, Region, Value
from vfruntime.isa import TABLE

from .rewrites import rewritten


class Prepared:
    """`notes` has a comment for each op that begins a sequence which needs one."""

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
        ops, note = rewritten(node, self._constants, shifts_wrap=self._wraps)
        if note:
            self.notes[ops[0]] = note
        return list(ops)

    def _side(self, branch: If, taken: bool) -> Region:
        """`a and b` yields its own condition, which is known by then. As a constant, it lets us write `&&`."""
        region = self._region(branch.regions[not taken])
        if branch.condition in region.yields:
            known = Op(TABLE["const"].variant(T=bool_, bits=int(taken)), [], [Value(branch.condition.type)])
            region.nodes.append(known)
            region.yields = [known.results[0] if value is branch.condition else value for value in region.yields]
        return region
