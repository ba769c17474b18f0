"""Fills stepper.html with the steps of a trace."""

import base64
import html
import json
import linecache
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from vfruntime.analysis.display import Reading, Step
from vfruntime.analysis.findings import describe_place
from vfruntime.diagnostics import Span
from vfruntime.ir.graph import Graph
from vfruntime.types import Kind


def page(graph: Graph, steps: Sequence[Step], ending: str, lanes: Sequence[int] | None) -> str:
    ops = {op: number for number, op in enumerate(dict.fromkeys(step.event.op for step in steps))}
    sources: dict[str, dict[int, str]] = defaultdict(dict)
    for span in (graph.span, *(op.span for op in ops)):
        sources[span.file][span.line] = span.text
    values, names = _Values(), list(sources)

    def place(span: Span) -> str:
        return f"{names.index(span.file)}:{span.line}"

    data = {
        "kernel": graph.name,
        "ending": ending,
        "followed": lanes or [],
        "files": [{"name": name, "lines": _listing(name, lines)} for name, lines in sources.items()],
        "steps": [
            {"node": ops[step.event.op], "place": place(step.event.op.span), **values.of(step)} for step in steps
        ],
        "values": values.listed,
    }
    # With no "<" in it, nothing in the data can end its script element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return (files(__package__) / "stepper.html").read_text(encoding="utf-8").replace("TRACE_DATA", text)


def frame(text: str) -> str:
    """A page inside a notebook, whose styles and keys it must not share."""
    style = "width: 100%; height: 560px; border: 1px solid #8886"
    return f'<iframe title="Trace" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(text)}"></iframe>'


def _listing(file: str, known: dict[int, str]) -> list[tuple[int, str]]:
    """The lines that ran, and those between them if the file is still as it was compiled."""
    lines = dict(enumerate((line.rstrip() for line in linecache.getlines(file)), 1))
    if all(lines.get(number) == text.rstrip() for number, text in known.items()):
        known = {number: lines[number] for number in range(min(known), max(known) + 1)}
    return sorted(known.items())


class _Values:
    """Lists each distinct value once, however many steps read it."""

    def __init__(self) -> None:
        self.listed: list[dict[str, Any]] = []
        self._numbers: dict[tuple[Any, ...], int] = {}

    def of(self, step: Step) -> dict[str, Any]:
        reads, writes = ([(item.name, self._number(item)) for item in side] for side in (step.reads, step.writes))
        params = [param.name for param in step.event.op.variant.operands]
        return {
            "op": step.op,
            "detail": ", ".join(filter(None, (f"line {step.line}", describe_place(step.iteration), step.memory))),
            "moves": step.event.op.instruction.moves_lanes,
            "reads": reads,
            "writes": writes,
            "mask": reads[params.index("mask")][1] if "mask" in params and step.op != "Select" else None,
        }

    def _number(self, reading: Reading) -> int:
        content = reading.value.tobytes() if reading.has_lanes else reading.text
        key = (reading.type, content, reading.undefined)
        if key not in self._numbers:
            self._numbers[key] = len(self.listed)
            entry: dict[str, Any] = {"type": repr(reading.type)}
            if reading.has_lanes:
                entry |= {"lanes": " ".join(reading.texts()), "undefined": reading.undefined}
            else:
                entry["text"] = content
            if reading.type.kind is Kind.REG:
                entry["bytes"] = base64.b64encode(reading.value.tobytes()).decode()
            self.listed.append(entry)
        return self._numbers[key]
