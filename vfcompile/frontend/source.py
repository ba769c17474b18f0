"""What is kept of a function when it is decorated: its text, and the names that only its annotations use."""

import linecache
import re
import sys
import time
from collections.abc import Mapping
from functools import lru_cache
from types import CodeType, FunctionType, LazyImportType
from typing import Any
lazy from annotationlib import Format, get_annotations

lazy from vfcompile.frontend.syntax import Definition

_POSTPONED_ANNOTATIONS = 0x1000000  # a flag of code objects
_STARTED = time.time()
_first_seen: dict[str, list[str]] = {}


class Source:
    """`lines` is the function's text from its first decorator on, and is empty if Python has none.

    Neither a closure nor cloudpickle keeps the names in an annotation that Python does not evaluate, so they are looked
    up at once: `enclosing` has those of the function around this one, and `module_level` the globals.
    """

    __slots__ = (
        "function",
        "file",
        "first_line",
        "lines",
        "enclosing",
        "module_level",
        "type_parameters",
        "definition",
    )

    def __init__(self, function: FunctionType) -> None:
        code = function.__code__
        self.function = function
        self.file = code.co_filename
        self.first_line = code.co_firstlineno
        self.lines = _block(_file_lines(function), code)
        _settle_annotations(function)
        names = _names_in_unevaluated_annotations(function, "".join(self.lines))
        self.enclosing, self.module_level = (
            {name: imported(scope[name]) for name in names if name in scope}
            for scope in (_enclosing_locals(code) if names else {}, function.__globals__)
        )
        # Those of `def f[T]`, which cloudpickle would lose.
        self.type_parameters = {variable.__name__: variable for variable in getattr(function, "__type_params__", ())}
        self.definition: Definition | None = None  # parsed on first use

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {**{name: getattr(self, name) for name in self.__slots__}, "definition": None}


def _file_lines(function: FunctionType) -> list[str]:
    """A factory may run long after its file was edited. Then only text that compiles to the function will do."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, function.__globals__)
    earliest = _first_seen.setdefault(code.co_filename, lines)
    modified: Any = (*linecache.cache.get(code.co_filename, ()), None, None)[1]  # a notebook's cell has no time
    if "<locals>" not in code.co_qualname or (lines and (modified or 0) < _STARTED):
        return lines
    flags = code.co_flags & _POSTPONED_ANNOTATIONS
    return next((text for text in (lines, earliest) if code in _functions_in("".join(text), flags)), [])


@lru_cache(maxsize=8)
def _functions_in(text: str, flags: int) -> list[CodeType]:
    try:
        found = [compile(text, "<edited>", "exec", flags, dont_inherit=True)]
    except SyntaxError, ValueError:
        return []
    for code in found:
        found += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found


def _block(lines: list[str], code: CodeType) -> list[str]:
    """The lines that have code, and then those, such as declarations, that are still indented under the `def`."""
    first = code.co_firstlineno - 1
    if first >= len(lines):
        return []
    # A body that is only a docstring has no code of its own.
    head = next((k for k in range(first, len(lines)) if lines[k].lstrip().startswith("def ")), first)
    end = max(head + 1, *(last or 0 for _, last, _, _ in code.co_positions()))
    margin = _indent(lines[first])
    while end < len(lines) and (_indent(lines[end]) > margin or lines[end].lstrip()[:1] in ("", "#", ")", "]")):
        end += 1
    return lines[first:end]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def imported(value: object) -> Any:
    """A namespace holds a stand-in for a `lazy` import until Python itself first uses the name."""
    return value.resolve() if isinstance(value, LazyImportType) else value


def _settle_annotations(function: FunctionType) -> None:
    """Evaluate them now, before a loop rebinds their names.

    The compiler reads them as text if that fails, or if they name a `Const` parameter, which Python cannot see.
    """
    code = getattr(function.__annotate__, "__code__", None)
    try:
        found = function.__annotations__
        named = (found.get(name) for name in (code.co_names + code.co_freevars if code else ()))
        is_sound = not any(getattr(written, "__name__", "") == "Const" for written in named)
    except Exception:
        is_sound = False
    function.__annotations__ = found if is_sound else get_annotations(function, format=Format.STRING)


def _names_in_unevaluated_annotations(function: FunctionType, text: str) -> set[str]:
    """These and perhaps a few more, found without parsing."""
    annotations = re.findall(r"[\n;]\s*\w+ *:([^=#\n]+)", text)  # of locals
    annotations += (written for written in function.__annotations__.values() if isinstance(written, str))
    annotations += re.findall(r"""[:\[,>] *["']([^"'\n]+)""", text)
    return set(re.findall(r"\w+", " ".join(annotations)))


def _enclosing_locals(code: CodeType) -> Mapping[str, object]:
    frame: Any = sys._getframe() if "." in code.co_qualname else None
    while frame is not None and not any(constant is code for constant in frame.f_code.co_consts):
        frame = frame.f_back
    return {} if frame is None else frame.f_locals
