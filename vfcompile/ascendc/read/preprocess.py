"""The C preprocessor, keeping every comment and every line number.

Directives run at once. Macros are expanded only in the files that a translation turns out to need,
since a kernel's includes can run to megabytes.
"""

import bisect
import functools
import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from . import arithmetic, syntax
from .literals import literal, read_number
from .model import INT64, UINT64, Value
from .syntax import COMMENT, STRING, Untranslatable

PREDEFINED = {"__NPU_ARCH__": "3510", "__CCE_AICORE__": "310", "__DAV_C310__": "1", "__cplusplus": "201703L"}
MAX_INCLUDE_DEPTH = 100
MAX_INCLUDES = 10_000
MAX_EXPANSIONS = 100_000
MAX_CHARACTERS = 2_000_000
MAX_TOTAL_CHARACTERS = 100_000_000

_DIRECTIVE = re.compile(rf"{COMMENT}|{STRING}|(?P<line>^[ \t]*#(?:\\\n|{COMMENT}|{STRING}|[^\n])*)", re.M)
_OPEN_COMMENT = "/*"
_TOKEN = re.compile(rf"{COMMENT}|{STRING}|\.?\d(?:[eEpP][-+]|[\w.'])*|\w+|##|\s+|.")
_WORDS = re.compile(r"#\s*(\w*)\s*(.*)", re.S)
_NUMBER = re.compile(r"\.?\d(?:[eEpP][-+]|[\w.'])*")
_DEFINITION = re.compile(r"(?!\d)(\w+)(?:\(([^)]*)\))?\s*(.*)", re.S)


class SourceError(Exception):
    """A file cannot be read as C++ at all."""

    def __init__(self, path: str, line: int, reason: str) -> None:
        super().__init__(reason)
        self.path, self.line, self.reason = path, line, reason


class Macro(NamedTuple):
    parameters: tuple[str, ...] | None
    body: str


@dataclass
class File:
    """The active text of a file, in runs that each see the macros of one moment."""

    path: str
    # The file and the line of its `#include`, if that may stand between braces.
    enclosure: tuple[File, int] | None = None
    open_braces: int = 0
    runs: list[tuple[int, str]] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    errors: list[tuple[int, str]] = field(default_factory=list)


class _Piece(NamedTuple):
    """Plain text from the line `start`, then a directive from `line` to `end`."""

    plain: str
    start: int
    word: str
    rest: str
    line: int
    end: int


@dataclass
class _Conditional:
    line: int
    active: bool
    decided: bool


def read_source(path: Path, errors: str = "strict") -> str:
    try:
        with path.open(encoding="utf-8-sig", errors=errors) as file:
            return file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError(str(path), line, "the file is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise SourceError(str(path), 0, f"cannot read it: {error.strerror}") from None


class Preprocessor:
    def __init__(self, directories: Sequence[Path], defines: Mapping[str, str]) -> None:
        self.files: list[File] = []
        # The headers that were not found, as they were spelled.
        self.missing: list[str] = []
        self._directories = directories
        self._history: dict[str, list[tuple[int, Macro | None]]] = {}
        self._moment = 0
        self._once: set[Path] = set()
        self._main = Path(), "", Path()
        self._main_file: File | None = None
        self._enclosure: tuple[File, int] | None = None
        self._depth = self._includes = self._characters = 0
        self._expansions = self._expanded = 0
        for name, body in {**PREDEFINED, **defines}.items():
            if not re.fullmatch(r"(?!\d)\w+(\(.*\))?", name):
                raise SourceError("-D", 0, f"`{name}` is not the name of a macro")
            self._define(f"{name} {body}")

    def read(self, code: str, path: Path, headers: Sequence[Path]) -> File:
        """The file at `path`, after `headers`, or in its place among them if one of them includes it."""
        self._main = path.resolve(), code, path
        for header in headers:
            self._include(header)
        return self._main_file or self._run_main()

    def _run_main(self) -> File:
        _, code, path = self._main
        self._once.add(self._main[0])
        self._main_file = self.run(code, path)
        return self._main_file

    def _include(self, path: Path) -> None:
        path = path.resolve()
        if path == self._main[0] and path not in self._once:
            self._run_main()
        elif path not in self._once:
            # Some of the toolkit's own headers have comments in another encoding.
            self.run(read_source(path, errors="replace"), path)

    def run(self, code: str, path: Path) -> File:
        file, stack = File(str(path), self._enclosure), list[_Conditional]()
        self._characters += len(code)
        if len(code) > MAX_CHARACTERS:
            raise SourceError(file.path, 0, f"the file has more than {MAX_CHARACTERS:,} characters")
        if self._characters > MAX_TOTAL_CHARACTERS:
            raise SourceError(file.path, 0, f"the files read have more than {MAX_TOTAL_CHARACTERS:,} characters")
        for plain, start, word, rest, line, end in _split(code):
            if not stack or stack[-1].active:
                file.runs.append((self._moment, plain + "\n" * (end - line)))
                file.open_braces += plain.count("{") - plain.count("}")
            else:
                file.skipped.append((start, plain))
                file.runs.append((self._moment, "\n" * (end - start)))
            try:
                self._obey(word, rest, stack, file, line)
            except Untranslatable as failure:
                raise SourceError(file.path, line, failure.reason) from None
        if stack:
            raise SourceError(file.path, stack[-1].line, "this #if has no #endif")
        self.files.append(file)
        return file

    def expand(self, file: File) -> tuple[str, dict[str, str]]:
        """The file's text, and the macros that stay in it as names because they are plain numbers."""
        meanings: dict[str, set[Macro | None]] = {}
        for moment, run in file.runs:
            for name in self._history.keys() & re.findall(r"\w+", run):
                meanings.setdefault(name, set()).add(self._macro(name, moment))
        steady = {name: found.pop() for name, found in meanings.items() if len(found) == 1}
        numbers = {name: macro.body for name, macro in steady.items() if macro and _is_number(macro)}
        self._expansions = self._expanded = 0
        try:
            return "".join(self._expand(run, moment, kept=numbers) for moment, run in file.runs), numbers
        except Untranslatable as failure:
            raise SourceError(file.path, 0, failure.reason) from None

    def _obey(self, word: str, rest: str, stack: list[_Conditional], file: File, line: int) -> None:
        if word in ("elif", "else", "endif") and not stack:
            raise Untranslatable(f"this #{word} has no #if")
        active = not stack or stack[-1].active
        if word in ("if", "ifdef", "ifndef"):
            is_defined = self._macro(rest, self._moment) is not None
            taken = active and (self._holds(rest, file) if word == "if" else is_defined == (word == "ifdef"))
            stack.append(_Conditional(line, taken, decided=taken or not active))
        elif word in ("elif", "else"):
            stack[-1].active = not stack[-1].decided and (word == "else" or self._holds(rest, file))
            stack[-1].decided |= stack[-1].active
        elif word == "endif":
            stack.pop()
        elif active:
            self._act(word, rest, file, line)

    def _act(self, word: str, rest: str, file: File, line: int) -> None:
        if word == "define":
            self._define(rest)
        elif word == "undef":
            self._set(rest, None)
        elif word == "error":
            file.errors.append((line, f"#error {rest}"))
        elif word == "pragma" and rest == "once":
            self._once.add(Path(file.path).resolve())
        elif word == "include":
            self._enclosure = (file, line) if file.open_braces else file.enclosure
            self._follow(rest, Path(file.path))
            self._enclosure = file.enclosure
        elif word == _OPEN_COMMENT:
            raise Untranslatable("this comment does not end")

    def _follow(self, spelling: str, includer: Path) -> None:
        found = self._find(spelling, includer)
        if found is None:
            self.missing.append(spelling)
            return
        self._includes += 1
        if self._depth >= MAX_INCLUDE_DEPTH or self._includes > MAX_INCLUDES:
            raise Untranslatable(f"includes nest more than {MAX_INCLUDE_DEPTH} deep, or number over {MAX_INCLUDES:,}")
        self._depth += 1
        self._include(found)
        self._depth -= 1

    def _find(self, spelling: str, includer: Path) -> Path | None:
        """A missing header is no fault by itself: the toolkit's are rarely at hand, and rarely needed."""
        directories = [includer.parent, *self._directories] if spelling[:1] == '"' else self._directories
        candidates = (directory / spelling[1:-1] for directory in directories)
        return next((candidate for candidate in candidates if candidate.is_file()), None)

    def _define(self, definition: str) -> None:
        match = _DEFINITION.match(definition)
        if match is None:
            raise Untranslatable("this #define has no name")
        if match[1] not in syntax.QUALIFIERS and match[1] != syntax.VECTOR_SCOPE:
            names = None if match[2] is None else tuple(re.findall(r"\w+|\.\.\.", match[2]))
            self._set(match[1], Macro(names, match[3]))

    def _set(self, name: str, macro: Macro | None) -> None:
        self._moment += 1
        self._history.setdefault(name, []).append((self._moment, macro))

    def _macro(self, name: str, moment: int) -> Macro | None:
        history = self._history.get(name)
        position = bisect.bisect_right(history, moment, key=lambda entry: entry[0]) if history else 0
        return history[position - 1][1] if history and position else None

    def _holds(self, test: str, file: File) -> bool:
        def is_defined(match: re.Match[str]) -> str:
            return " 1 " if self._macro(match[1] or match[2], self._moment) else " 0 "

        def has_include(match: re.Match[str]) -> str:
            return " 1 " if self._find(match[1], Path(file.path)) else " 0 "

        test = re.sub(r"""\b__has_include\s*\(\s*(".*?"|<.*?>)\s*\)""", has_include, test)
        test = re.sub(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))", is_defined, test)
        self._expansions = self._expanded = 0
        test = self._expand(test, self._moment)
        return _is_true(re.sub(r"\b(?!true\b|and\b|or\b|not\b)[A-Za-z_]\w*", "0", test))

    def _expand(self, code: str, moment: int, hidden: frozenset[str] = frozenset(), kept: Container[str] = ()) -> str:
        if self._history.keys().isdisjoint(re.findall(r"\w+", code)):
            return code
        output: list[str] = []
        pending = _TOKEN.findall(code)[::-1]
        while pending:
            token = pending.pop()
            macro = None if token in hidden or token in kept else self._macro(token, moment)
            if macro is None or not _is_use(macro, pending):
                output.append(token)
                continue
            body, newlines = self._body(token, macro, pending, moment, hidden)
            self._expansions += 1
            self._expanded += len(body)
            if self._expansions > MAX_EXPANSIONS or self._expanded > MAX_CHARACTERS:
                raise Untranslatable(
                    f"macros expand more than {MAX_EXPANSIONS:,} times, or to over {MAX_CHARACTERS:,} characters"
                )
            *head, last = "", *_TOKEN.findall(self._expand(body, moment, hidden | {token}).rstrip())
            # The last word may be a macro whose arguments follow in the text around.
            following = self._macro(last, moment)
            rescans = last != token and following is not None and following.parameters is not None
            output += [" ", "\n" * newlines, *head]
            (pending if rescans else output).append(last + " " * (not rescans))
        return "".join(output)

    def _body(
        self, name: str, macro: Macro, pending: list[str], moment: int, hidden: frozenset[str]
    ) -> tuple[str, int]:
        """What replaces a macro's use, and how many line ends were among its arguments."""
        if macro.parameters is None:
            return macro.body, 0
        arguments = _arguments(name, pending)
        plain = [_one_line(argument).replace("\n", " ").strip() for argument in arguments]
        expanded = [self._expand(argument, moment, hidden) for argument in plain]
        return _substitute(macro, plain, expanded), "".join(arguments).count("\n")


@functools.lru_cache(maxsize=4096)
def _split(code: str) -> list[_Piece]:
    pieces, offset, start = [], 0, 1
    for match in _DIRECTIVE.finditer(code):
        is_open_comment = match[0].startswith("/*") and not match[0][2:].endswith("*/")
        if match["line"] or is_open_comment:
            plain = code[offset : match.start()]
            line = start + plain.count("\n")
            words = [(_OPEN_COMMENT, "")] if is_open_comment else _WORDS.findall(_one_line(match[0]))
            pieces.append(_Piece(plain, start, words[0][0], words[0][1].strip(), line, line + match[0].count("\n")))
            offset, start = match.end(), pieces[-1].end
    end = start + code.count("\n", offset)
    return [*pieces, _Piece(code[offset:], start, "", "", end, end)]


def _one_line(directive: str) -> str:
    return re.sub(rf"({STRING})|{COMMENT}", lambda match: match[1] or " ", directive.replace("\\\n", ""))


def _is_number(macro: Macro) -> bool:
    return macro.parameters is None and _NUMBER.fullmatch(macro.body) is not None


def _is_use(macro: Macro, pending: list[str]) -> bool:
    return macro.parameters is None or next((t for t in reversed(pending) if t.strip()), "") == "("


def _arguments(name: str, pending: list[str]) -> list[str]:
    arguments, depth = [""], 0
    while pending:
        token = pending.pop()
        depth += (token == "(") - (token == ")")
        if token == ")" and depth == 0:
            return arguments
        if token == "," and depth == 1:
            arguments.append("")
        elif not (token == "(" and depth == 1):
            arguments[-1] += token
    raise Untranslatable(f"the arguments of the macro {name} do not end")


def _substitute(macro: Macro, plain: list[str], expanded: list[str]) -> str:
    def by_name(arguments: list[str]) -> dict[str, str]:
        names = [name for name in macro.parameters or () if name != "..."]
        return dict(zip(names, arguments, strict=False)) | {"__VA_ARGS__": ", ".join(arguments[len(names) :])}

    def fill(match: re.Match[str]) -> str:
        if match["pasted"]:
            return "".join(as_written.get(word, word) for word in re.split(r"\s*##\s*", match["pasted"]))
        if match["quoted"] in as_written:
            return '"' + re.sub(r'["\\]', r"\\\g<0>", as_written[match["quoted"]]) + '"'
        return values.get(match[0], match[0])

    as_written, values = by_name(plain), by_name(expanded)
    return re.sub(rf"{STRING}|(?P<pasted>\w*(?:\s*##\s*\w+)+)|#\s*(?P<quoted>\w+)|\w+", fill, macro.body)


@functools.lru_cache(maxsize=4096)
def _is_true(test: str) -> bool:
    tree = syntax.parse(f"int test = ({test});".encode())
    value = None if tree.has_error else syntax.declarator(tree.children[0]).value
    if value is None:
        raise Untranslatable("cannot parse this condition")
    return bool(_constant(value).constant)


def _constant(node: Node) -> Value:
    operands = syntax.children(node)
    match node.type:
        case "number_literal" | "true" if not re.fullmatch(r"[-+\d]*[.eE].*", syntax.text(node)):
            spelling = syntax.text(node).replace("true", "1")
            number = read_number(spelling.lstrip("+-"))
            wide = literal(number.constant or 0, UINT64 if "u" in spelling.lower() else INT64)
            return arithmetic.unary("-", wide) if spelling[0] == "-" else wide
        case "parenthesized_expression":
            return _constant(operands[0])
        case "unary_expression":
            return arithmetic.unary(node.children[0].type, _constant(operands[0]))
        case "binary_expression":
            symbol, left = syntax.field(node, "operator").type, _constant(operands[0])
            if symbol == ("||" if left.constant else "&&"):
                return arithmetic.condition(left)
            return arithmetic.binary(symbol, left, _constant(operands[1]))
        case "conditional_expression":
            return _constant(operands[1 if _constant(operands[0]).constant else 2])
    raise Untranslatable("cannot evaluate this condition")
