"""Well-formedness. The engines rely on it: a graph that passes cannot touch memory outside its arrays."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NoReturn

from vfruntime.diagnostics import CompileError, Diagnostic, Span
from vfruntime.dtypes import bool_
from vfruntime.ir.graph import MAX_ARRAYS, MAX_NESTING, MAX_OPS, For, Graph, If, Node, Op, Region, Value
from vfruntime.types import Kind, Type, scalar_type

TOO_MANY_OPS = f"a kernel may have at most {MAX_OPS:,} ops"
TOO_DEEP = f"loops and branches may be nested at most {MAX_NESTING} deep"


def verify(graph: Graph, locate: Callable[[Graph | Node], Span] = attrgetter("span")) -> None:
    """Raise CompileError for the first flaw, at the place that `locate` gives."""
    _Verifier(graph, locate).run()


def _types(values: Sequence[Value]) -> list[Type]:
    return [value.type for value in values]


def _is_integer(value: Value) -> bool:
    return value.type.kind is Kind.SCALAR and value.type.element.is_integer


class _Verifier:
    def __init__(self, graph: Graph, locate: Callable[[Graph | Node], Span]) -> None:
        self.graph = graph
        self.locate = locate
        self.defined: set[Value] = set()
        self.visible: set[Value] = set()
        self.ops = 0

    def fail(self, place: Graph | Node, message: str) -> NoReturn:
        raise CompileError(Diagnostic(message, self.locate(place)))

    def run(self) -> None:
        graph = self.graph
        if graph.settings.signed_shift not in (None, "keep_sign", "wrap"):
            self.fail(graph, '`signed_shift` must be "keep_sign" or "wrap"')
        self.parameters()
        self.define(graph, graph.inputs)
        self.region(graph, graph.body, [], [], depth=0)

    def parameters(self) -> None:
        graph = self.graph
        if len(graph.arrays) > MAX_ARRAYS:
            self.fail(graph, f"a kernel may have at most {MAX_ARRAYS} arrays")
        if len({parameter.name for parameter in graph.parameters}) < len(graph.parameters):
            self.fail(graph, "two parameters have the same name")
        for name, values, struct, fields in graph.parameters:
            kinds = {Kind.SCALAR} if struct else {Kind.SCALAR, Kind.POINTER}
            if len(values) != (len(set(fields)) if struct else 1) or any(x.type.kind not in kinds for x in values):
                self.fail(graph, f"`{name}` must be a pointer, a scalar, or a struct of scalars with distinct names")

    def define(self, place: Graph | Node, values: Sequence[Value]) -> None:
        for value in values:
            if value in self.defined:
                self.fail(place, f"{value} is defined twice")
            self.defined.add(value)
            self.visible.add(value)

    def use(self, place: Graph | Node, values: Sequence[Value]) -> None:
        for value in values:
            if value not in self.visible:
                self.fail(place, f"{value} is used before its definition, or outside its region")

    def match(self, place: Graph | Node, what: str, values: Sequence[Value], expected: Sequence[Type]) -> None:
        if _types(values) != list(expected):
            self.fail(place, f"{what} must be {_listed(expected)}, not {_listed(_types(values))}")

    def region(self, owner: Graph | Node, region: Region, args: list[Type], yields: list[Type], depth: int) -> None:
        if depth > MAX_NESTING:
            self.fail(owner, TOO_DEEP)
        self.match(owner, "the region's arguments", region.args, args)
        self.define(owner, region.args)
        for node in region.nodes:
            self.node(node, depth)
        self.use(owner, region.yields)
        self.match(owner, "what the region yields", region.yields, yields)
        self.visible.difference_update(region.args, *(node.results for node in region.nodes))

    def node(self, node: Node, depth: int) -> None:
        self.use(node, node.operands)
        if isinstance(node, Op):
            self.op(node)
        elif isinstance(node, For):
            self.loop(node, depth + 1)
        else:
            self.branch(node, depth + 1)
        self.define(node, node.results)

    def op(self, op: Op) -> None:
        self.ops += 1
        if self.ops > MAX_OPS:
            self.fail(op, TOO_MANY_OPS)
        self.match(op, f"the operands of {op.instruction}", op.operands, op.variant.operand_types)
        self.match(op, f"the results of {op.instruction}", op.results, op.variant.result_types)

    def loop(self, loop: For, depth: int) -> None:
        if len(loop.bounds) != 3 or not loop.body.args or not all(map(_is_integer, [*loop.bounds, loop.index])):
            self.fail(loop, "a loop needs a start, a stop, a step and an index, all integer scalars")
        carried = _types(loop.initial)
        self.match(loop, "the loop's results", loop.results, carried)
        self.region(loop, loop.body, [loop.index.type, *carried], carried, depth)

    def branch(self, branch: If, depth: int) -> None:
        self.match(branch, "the condition", branch.operands, [scalar_type(bool_)])
        for region in branch.regions:
            self.region(branch, region, [], _types(branch.results), depth)


def _listed(types: Sequence[Type]) -> str:
    return f"({', '.join(map(repr, types))})"
