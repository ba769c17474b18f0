"""Where each value of a graph comes from and goes to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from vfruntime.ir.graph import For, Graph, If, Node, Op, Region, Value
from vfruntime.types import Kind


class Flow:
    """Def-use chains. A copy is what a loop or branch does with a carried or yielded value."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.ops: list[Op] = []
        self.loops: list[For] = []
        self.producer: dict[Value, Node] = {}
        self.users: dict[Value, list[Op]] = defaultdict(list)
        self.copies: dict[Value, list[Value]] = defaultdict(list)
        self.originals: dict[Value, list[Value]] = defaultdict(list)
        self.around: dict[Node, tuple[For | If, ...]] = {}  # outermost first
        self._scan(graph.body, ())

    def _scan(self, region: Region, around: tuple[For | If, ...]) -> None:
        for node in region.nodes:
            self.around[node] = around
            self.producer.update(dict.fromkeys(node.results, node))
            if isinstance(node, Op):
                self.ops.append(node)
                for value in node.operands:
                    self.users[value].append(node)
                continue
            if isinstance(node, For):
                self.loops.append(node)
                self.producer.update(dict.fromkeys(node.body.args, node))
                self._copy(node.initial, node.carried)
                self._copy(node.initial, node.results)
                self._copy(node.body.yields, node.carried)
            for inner in node.regions:
                self._copy(inner.yields, node.results)
                self._scan(inner, (*around, node))

    def _copy(self, originals: list[Value], copies: list[Value]) -> None:
        for original, copy in zip(originals, copies, strict=True):
            self.copies[original].append(copy)
            self.originals[copy].append(original)

    def loops_around(self, node: Node) -> list[For]:
        return [outer for outer in self.around[node] if isinstance(outer, For)]

    def source(self, value: Value) -> Op | None:
        """The op whose result this is, if it is one's."""
        node = self.producer.get(value)
        return node if isinstance(node, Op) else None

    def readers(self, value: Value) -> list[Op]:
        """Every op that may read this or a copy of it."""
        return [op for copy in reach([value], self.copies.__getitem__) for op in self.users[copy]]

    def constant(self, value: Value) -> int | None:
        """The value of an integer constant."""
        op = self.source(value)
        if op is None or op.instruction.key != "const" or not value.type.element.is_integer:
            return None
        return int(value.type.element.elem.decode(op.attrs["bits"]))

    def varies_in(self, value: Value, loop: For) -> bool:
        """Whether a scalar or pointer may differ from one iteration of the loop to the next."""

        def inputs(of: Value) -> list[Value]:
            return op.operands if (op := self.source(of)) and loop in self.around[op] else []

        makers = (self.producer.get(found) for found in reach([value], inputs))
        inside = [node for node in makers if node is not None and (node is loop or loop in self.around[node])]
        return any(not isinstance(node, Op) or node.instruction.key == "load" for node in inside)


def reach[Item: Hashable](roots: Iterable[Item], neighbours: Callable[[Item], Iterable[Item]]) -> dict[Item, None]:
    """The roots and all that `neighbours` leads to, in the order found."""
    seen = dict.fromkeys(roots)
    stack = list(seen)
    while stack:
        for value in neighbours(stack.pop()):
            if value not in seen:
                seen[value] = None
                stack.append(value)
    return seen


def of_kind(values: Iterable[Value], kind: Kind) -> list[Value]:
    return [value for value in values if value.type.kind is kind]


def named(value: Value, otherwise: str) -> str:
    """A value as a message calls it."""
    return f"`{value.name}`" if value.name else otherwise
