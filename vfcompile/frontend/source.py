"""What is kept of a function when it is decorated: its text, and the names that only its annotations use."""

from __future__ import annotations

import linecache
import re
import sys
from collections.abc import Mapping
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vfcompile.frontend.syntax import Definition

_POSTPONED_ANNOTATIONS = 0x1000000  # a flag of code objects

# Each module's text as it was first seen, so that a factory still works after its file is edited.
_module_lines: dict[str, tuple[object, list[str]]] = {}


class Source:
    """`lines` is the function's text from its first decorator on, and is empty if Python has none."""

    __slots__ = ("function", "file", "first_line", "lines", "annotation_scope", "definition")

    def __init__(self, function: FunctionType) -> None:
        code = function.__code__
        self.function = function
        self.file = code.co_filename
        self.first_line = code.co_firstlineno
        self.lines = _block(_file_lines(function), code)
        self.annotation_scope = _annotation_scope(function, self.lines)
        self.definition: Definition | None = None  # parsed on first use

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {**{name: getattr(self, name) for name in self.__slots__}, "definition": None}


def _file_lines(function: FunctionType) -> list[str]:
    file, spec = function.__code__.co_filename, function.__globals__.get("__spec__")
    known_spec, lines = _module_lines.get(file, (None, []))
    if spec is None or spec is not known_spec:  # a reload makes a new spec
        linecache.checkcache(file)
        lines = linecache.getlines(file, function.__globals__)
        _module_lines[file] = spec, lines
    return lines


def _block(lines: list[str], code: CodeType) -> list[str]:
    """The lines that have code, and then those, such as declarations, that are still indented under the `def`."""
    first = code.co_firstlineno - 1
    if first >= len(lines):
        return []
    end = max(last or 0 for _, last, _, _ in code.co_positions())
    margin = _indent(lines[first])
    while end < len(lines) and (_indent(lines[end]) > margin or lines[end].lstrip()[:1] in ("", "#", ")", "]")):
        end += 1
    return lines[first:end]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _annotation_scope(function: FunctionType, lines: list[str]) -> dict[str, object]:
    """An annotation that is a string makes no closure cell, so its names are looked up now."""
    text = "".join(lines)
    if function.__code__.co_flags & _POSTPONED_ANNOTATIONS:
        annotations = re.findall(r":([^=#\n]+)", text)
    else:
        annotations = re.findall(r"""[:\[,] *["']([^"'\n]+)""", text)
    if not annotations:
        return {}
    names = set(re.findall(r"\w+", " ".join(annotations)))
    scopes = (function.__globals__, _defining_locals(function.__code__))
    return {name: scope[name] for scope in scopes for name in names if name in scope}


def _defining_locals(code: CodeType) -> Mapping[str, object]:
    frame: Any = sys._getframe()
    while frame is not None and not any(constant is code for constant in frame.f_code.co_consts):
        frame = frame.f_back
    return {} if frame is None else frame.f_locals
