"""Translates the vector functions of an Ascend C file into Python kernels."""

import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from . import functions, library, syntax, vector_scope
from .index import Declaration, Index, Source
from .preprocess import File, Preprocessor, SourceError, read_source
from .scope import Reader
from .syntax import CALLEE, COMMENT, STRING, VECTOR_FUNCTION, VECTOR_SCOPE, Untranslatable

__all__ = ["Kernel", "Problem", "Translation", "translate", "translate_file"]

_DEFINITION = rf"\b(?:{VECTOR_FUNCTION}|{VECTOR_SCOPE})\b[^;{{]*(\{{)?"
_SETS_CTRL = r"\b(SetCtrlSpr|asc_set_ctrl|set_ctrl)\b"


class Problem(NamedTuple):
    """Something that did not come through. `function` is empty if it is about the file."""

    file: str
    line: int
    function: str
    reason: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(filter(None, [place, self.function, self.reason]))


class Kernel(NamedTuple):
    """A kernel's name in the Python module, and the line of its C++."""

    name: str
    line: int


class Translation(NamedTuple):
    python: str
    kernels: list[Kernel]
    problems: list[Problem]
    # The lines of the vector functions that an `#if` leaves out.
    inactive: list[int]
    # The `#include "..."` headers that were not found.
    missing: list[str]
    # The lines that set the CTRL register, which the kernels do not follow.
    ctrl: list[int]


def translate_file(
    path: str | Path, includes: Sequence[str | Path] = (), defines: Mapping[str, str] | None = None
) -> Translation:
    try:
        code = read_source(Path(path))
    except SourceError as error:
        return _refused(error)
    return translate(code, path, includes, defines)


def translate(
    code: str,
    path: str | Path = "kernel.asc",
    includes: Sequence[str | Path] = (),
    defines: Mapping[str, str] | None = None,
) -> Translation:
    """Translate C++ text, as if it were the file at `path`.

    Each of `includes` is a folder to search for headers, or a file to read first.
    What has no exact translation is listed in `problems`; the other functions still come through.
    """
    extras = [Path(one) for one in includes]
    try:
        preprocessor = Preprocessor([one for one in extras if one.is_dir()], defines or {})
        preprocessor.run(library.PRELUDE, Path("<built in>"))
        headers = [one for one in extras if not one.is_dir()]
        file = preprocessor.read(io.StringIO(code, newline=None).read(), Path(path), headers)
        missing = [one[1:-1] for one in dict.fromkeys(preprocessor.missing) if one.startswith('"')]
        return _translate(file, Reader(Index(preprocessor)), missing)
    except SourceError as error:
        return _refused(error)
    except RecursionError:
        return _refused(SourceError(str(path), 0, "its macros, conditions or namespaces nest too deeply"))


def _refused(error: SourceError) -> Translation:
    return Translation("", [], [Problem(error.path, error.line, "", error.reason)], [], [], [])


def _translate(file: File, reader: Reader, missing: list[str]) -> Translation:
    source = reader.index.read(file)
    problems = [Problem(file.path, line, "", reason) for line, reason in file.errors]
    kernels, roots, seen = list[Kernel](), list[str](), list[Node]()
    for node, function, mark in _vector_code(source):
        if mark == CALLEE and node.id in reader.translated:
            continue
        seen.append(node)
        try:
            name = _translate_one(node, function, reader)
        except Untranslatable as failure:
            problems.append(_problem(function.name, failure, node, reader))
        else:
            roots.append(name)
            kernels += [Kernel(name, node.start_point.row + 1)] * (mark != CALLEE)
    problems += [_problem(f"a branch of {name}", failure, source.root, reader) for name, failure in reader.gaps]
    problems += _unparsed(source, seen)
    inactive = [start + line - 1 for start, skipped in file.skipped for line in _lines_matching(_DEFINITION, skipped)]
    ctrl = _lines_matching(_SETS_CTRL, source.code.decode())
    python = reader.module.render(f"The vector functions of {Path(file.path).name}.", roots) if roots else ""
    return Translation(python, kernels, list(dict.fromkeys(problems)), inactive, missing, ctrl)


def _vector_code(source: Source) -> list[tuple[Node, Declaration, str]]:
    """Kernels first, since how they call a callee decides what its template parameters are."""
    found = []
    for node in _definitions(source.root):
        function = Declaration(syntax.declarator(node).identifier, node, syntax.declarator(node))
        marks = source.qualifiers(node) & {VECTOR_FUNCTION, CALLEE}
        if marks:
            found.append((node, function, max(marks)))
        elif VECTOR_SCOPE.encode() in source.code[node.start_byte : node.end_byte]:
            found += [(block, function, VECTOR_SCOPE) for block in syntax.walk(node) if syntax.is_vector_scope(block)]
    return sorted(found, key=lambda entry: entry[2] == CALLEE)


def _definitions(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type == "function_definition" and node.child_by_field_name("body"):
            yield node
        else:
            pending += reversed(node.named_children)


def _translate_one(node: Node, function: Declaration, reader: Reader) -> str:
    reader.steps = 0
    try:
        if node == function.node:
            return functions.translate_uncalled(function, reader).name
        return vector_scope.translate(node, function, reader)
    except RecursionError:
        raise Untranslatable("this nests too deeply, takes too many steps to work out, or depends on itself") from None


def _problem(function: str, failure: Untranslatable, fallback: Node, reader: Reader) -> Problem:
    node = failure.node or fallback
    return Problem(reader.index.source_of(node).path, node.start_point.row + 1, function, failure.reason)


def _lines_matching(pattern: str, code: str) -> list[int]:
    """The lines on which `pattern` matches with its group, outside comments and strings."""
    starts = [0, *(match.start() for match in re.finditer(f"{COMMENT}|{STRING}|{pattern}", code) if match[1])]
    gaps = (code.count("\n", *between) for between in itertools.pairwise(starts))
    return [line + 1 for line in itertools.accumulate(gaps)]


def _unparsed(source: Source, seen: list[Node]) -> list[Problem]:
    """Vector functions that a syntax error hides from the parser."""
    rest = bytearray(source.code)
    for node in seen:
        span = slice(syntax.start_with_qualifiers(node), node.end_byte)
        rest[span] = re.sub(rb"[^\n]", b" ", rest[span])
    reason, lines = "a syntax error hides this vector function", source.code.decode().split("\n")
    hidden = _lines_matching(_DEFINITION, rest.decode())
    return [Problem(source.path, line, "", f"{reason}: {syntax.quoted(lines[line - 1].strip())}") for line in hidden]
