"""A graph as a Graphviz drawing: ops are boxes, values are arrows, and regions are frames."""

from collections.abc import Sequence

from vfruntime.ir.graph import For, Graph, If, Op, Region, Value
from vfruntime.ir.printer import Names, constant_text, variant_text
from vfruntime.isa.spec import Effect
from vfruntime.types import Kind

_COLOURS = {Kind.REG: "black", Kind.MASK: "darkorange3", Kind.POINTER: "steelblue"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"})


def to_dot(graph: Graph) -> str:
    drawing = _Drawing()
    for value in graph.inputs:
        drawing.box(drawing.names.defined([value]), [], [value], "shape=ellipse")
    drawing.region(graph.body)
    lines = ['node [shape=box, fontname="monospace"]', 'edge [fontname="monospace"]', *drawing.nodes, *drawing.edges]
    return "\n  ".join([f"digraph {_quoted(graph.name)} {{", *lines]) + "\n}\n"


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


class _Drawing:
    def __init__(self) -> None:
        self.names = Names()
        self.nodes: list[str] = []
        self.edges: list[str] = []  # outside every frame, or Graphviz would pull their ends into it
        self.makers: dict[Value, str] = {}

    def box(self, label: str, operands: Sequence[Value], results: Sequence[Value], style: str) -> str:
        box = f"n{len(self.nodes)}"
        self.nodes.append(f"{box} [label={_quoted(label)}, {style}]")
        for value in operands:
            self.arrow(value, box)
        self.makers.update(dict.fromkeys(results, box))
        return box

    def arrow(self, value: Value, box: str, style: str = "solid") -> None:
        label, colour = _quoted(value.name and self.names[value]), _COLOURS.get(value.type.kind, "gray50")
        self.edges.append(f"{self.makers[value]} -> {box} [label={label}, color={colour}, style={style}]")

    def region(self, region: Region) -> None:
        for node in region.nodes:
            if isinstance(node, Op):
                self.op(node)
            elif isinstance(node, For):
                self.loop(node)
            else:
                self.branch(node)

    def op(self, op: Op) -> None:
        if op.instruction.key == "const":
            self.box(constant_text(op), [], op.results, "shape=plaintext")
            return
        style = "style=solid" if op.variant.effects is Effect.NONE else "style=filled, fillcolor=lightyellow"
        self.box(f"{variant_text(op.variant)}\nline {op.span.line}", op.operands, op.results, style)

    def open_frame(self, label: str) -> None:
        self.nodes.append(f"subgraph cluster_{len(self.nodes)} {{ label={_quoted(label)}")

    def loop(self, loop: For) -> None:
        self.open_frame(f"for, line {loop.span.line}")
        self.box(self.names.defined([loop.index]), loop.bounds, [loop.index], "shape=ellipse")
        boxes = [
            self.box(self.names.defined([carried]), [initial], [carried, result], "shape=ellipse")
            for carried, initial, result in zip(loop.carried, loop.initial, loop.results, strict=True)
        ]
        self.region(loop.body)
        for value, box in zip(loop.body.yields, boxes, strict=True):
            self.arrow(value, box, "dashed")
        self.nodes.append("}")

    def branch(self, branch: If) -> None:
        for label, region in zip(("then", "else"), branch.regions, strict=True):
            self.open_frame(label)
            self.region(region)
            self.nodes.append("}")
        operands = [branch.condition, *(value for region in branch.regions for value in region.yields)]
        self.box(f"if, line {branch.span.line}", operands, branch.results, "shape=diamond")
