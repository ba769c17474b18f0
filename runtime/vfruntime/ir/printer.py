"""A graph as text, which `parser` reads back."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from vfruntime.diagnostics import NO_SPAN, Span
from vfruntime.enums import Settings
from vfruntime.ir.graph import For, Graph, Node, Op, Parameter, Region, Value
from vfruntime.isa.spec import Variant
from vfruntime.numpy_math import from_bits

FORMAT_NAME = "vfcompile-ir"
FORMAT_VERSION = 1
WORD = r"[^\W\d][\w.]*"


def to_text(graph: Graph) -> str:
    return "\n".join(_Printer(graph).lines) + "\n"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _word(name: str) -> str:
    return name if re.fullmatch(WORD, name) else _quoted(name)


def _attribute(value: Any) -> str:
    if isinstance(value, tuple):
        record: Any = value
        changed = {name: x for name, x in record._asdict().items() if x != record._field_defaults[name]}
        return f"{type(value).__name__}({_assignments(changed)})"
    return _quoted(value) if isinstance(value, str) else repr(value)


def _assignments(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={_attribute(value)}" for name, value in values.items())


def variant_text(variant: Variant) -> str:
    """The key, and the attributes that are not at their defaults."""
    entry, attrs = variant.instruction, variant.attrs
    shown = {name: attrs[name] for name, _, _, default, *_ in entry.attributes if repr(attrs[name]) != repr(default)}
    return f"{entry.key}[{_assignments(shown)}]" if shown else entry.key


def constant_text(op: Op) -> str:
    """The value of a `const`."""
    dtype = op.attrs["T"]
    return str(from_bits(op.attrs["bits"], dtype.elem).view(dtype.dtype))


class Names:
    """`%x`, `%x'1` and so on for the values of a variable, and `%0`, `%1` for temporaries."""

    def __init__(self) -> None:
        self._given: dict[Value, str] = {}
        self._versions: Counter[str] = Counter()

    def __getitem__(self, value: Value) -> str:
        if value not in self._given:
            version = self._versions[value.name]
            self._versions[value.name] += 1
            suffix = f"'{version}" if version else ""
            self._given[value] = f"%{_word(value.name)}{suffix}" if value.name else f"%{version}"
        return self._given[value]

    def used(self, values: Sequence[Value]) -> str:
        return ", ".join(self[value] for value in values)

    def defined(self, values: Sequence[Value]) -> str:
        return ", ".join(f"{self[value]}: {value.type}" for value in values)


class _Printer:
    def __init__(self, graph: Graph) -> None:
        self.names = Names()
        self.source = NO_SPAN  # the last line quoted, without its columns
        self.lines = [f"{FORMAT_NAME} {FORMAT_VERSION}", ""]
        if graph.settings != Settings():
            self.lines.append(_attribute(graph.settings))
        parameters = ", ".join(map(self.parameter, graph.parameters))
        self.statement(f"kernel {_word(graph.name)}({parameters})", graph.span, "", " {")
        self.region(graph.body, "  ")
        self.lines.append("}")

    def parameter(self, parameter: Parameter) -> str:
        name, values, struct, fields = parameter
        if struct:
            members = (f"{_word(field)} = {self.names.defined([x])}" for field, x in zip(fields, values, strict=True))
            return f"{_word(name)} = {_word(struct)}({', '.join(members)})"
        return self.names.defined(values) if values[0].name == name else f"{_word(name)} = {self.names.defined(values)}"

    def statement(self, text: str, span: Span, indent: str, ending: str = "") -> None:
        if span != NO_SPAN:
            self.quote_source(span._replace(column=0, end=0), indent)
            text += f" @{span.column}:{span.end}"
        self.lines.append(f"{indent}{text}{ending}")

    def quote_source(self, source: Span, indent: str) -> None:
        if source == self.source:
            return
        file = "" if source.file == self.source.file else f" in {_quoted(source.file)}"
        self.lines.append(f"{indent}@{source.line} {_quoted(source.text)}{file}")
        self.source, *callers = source.outwards()
        for caller in callers:
            file = "" if caller.file == source.file else f" in {_quoted(caller.file)}"
            self.lines[-1] += f" from @{caller.line} {_quoted(caller.text)}{file} @{caller.column}:{caller.end}"

    def region(self, region: Region, indent: str) -> None:
        for node in region.nodes:
            self.node(node, indent)
        if region.yields:
            self.lines.append(f"{indent}yield {self.names.used(region.yields)}")

    def node(self, node: Node, indent: str) -> None:
        results = f"{self.names.defined(node.results)} = " if node.results else ""
        if isinstance(node, Op):
            text = f"{results}{variant_text(node.variant)}({self.names.used(node.operands)})"
            value = constant_text(node) if node.instruction.key == "const" else ""
            self.statement(text, node.span, indent, "" if value.isdigit() or not value else f"  # {value}")
            return
        header = self.loop_header(node) if isinstance(node, For) else f"if {self.names[node.condition]}"
        self.statement(results + header, node.span, indent, " {")
        for number, region in enumerate(node.regions):
            if number and (region.nodes or region.yields):
                self.lines.append(f"{indent}}} else {{")
            self.region(region, indent + "  ")
        self.lines.append(f"{indent}}}")

    def loop_header(self, loop: For) -> str:
        header = f"for {self.names.defined([loop.index])} in range({self.names.used(loop.bounds)})"
        carried = (
            f"{self.names[x]} = {self.names[first]}" for x, first in zip(loop.carried, loop.initial, strict=True)
        )
        return f"{header} with {', '.join(carried)}" if loop.carried else header
