"""The Python module being written: its names, its definitions and its layout."""

import ast
import keyword
import re
import unicodedata
from collections.abc import Container, Iterable
from typing import NamedTuple

import vfcompile
from vfcompile import capi

from .arithmetic import TRUNCATING
from .model import DTYPE_BITS
from .syntax import Untranslatable

LINE_WIDTH = 110
INDENT = "    "
DISCARDED = "_"

REG_NAMES = frozenset(
    name for name in dir(vfcompile) if name[0].isupper() or name in DTYPE_BITS or name.startswith("simd_")
) - {"CeilDivision"}
C_NAMES = frozenset(name for name in dir(capi) if not name.startswith("_") and "_" in name) - REG_NAMES
_STANDARD = {"enum": ["Enum"], "typing": ["NamedTuple"]}
_RESERVED = {DISCARDED, "vf", "range", "min", "max", "bool", "object", "float", "__debug__"}.union(
    keyword.kwlist, REG_NAMES, C_NAMES, TRUNCATING.values(), *_STANDARD.values()
)
_DIVISION = {
    TRUNCATING["/"]: '''@simd_callee
def c_div(a, b):
    """C's `/`, which rounds integers toward zero."""
    if (a + b).dtype in (half, bfloat16, float32):
        return a / b
    quotient = a // b
    return quotient + 1 if quotient < 0 and quotient * b != a else quotient''',
    TRUNCATING["%"]: '''@simd_callee
def c_mod(a, b):
    """C's `%`, which has the sign of `a`."""
    return a - c_div(a, b) * b''',
}


class _Definition(NamedTuple):
    code: str
    uses: list[str]


def names_in(code: str) -> list[str]:
    """The variables that Python code mentions, in order of first appearance."""
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        raise Untranslatable(f"this has no Python form: {error.msg}") from None
    found = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return list(dict.fromkeys(node.id for node in sorted(found, key=lambda n: (n.lineno, n.col_offset))))


def subscripted(name: str, arguments: list[str]) -> str:
    return f"{name}[{', '.join(arguments)}]" if arguments else name


def spellings(name: str) -> Iterable[str]:
    """Python names for a C++ name, best first."""
    name = unicodedata.normalize("NFKC", name).replace("$", "_")
    yield f"{name}_" if name in _RESERVED else name
    for number in range(2, 1 << 30):
        yield f"{name}_{number}"


class Module:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self.locals_in_use: list[Container[str]] = []
        self._type_variables: dict[str, str] = {}
        self._definitions: dict[str, _Definition] = {}
        for name, code in _DIVISION.items():
            self.define(name, code)

    def claim(self, name: str) -> str:
        """A new module-level name, which no function being translated hides."""
        taken = [self.names, *self.locals_in_use]
        chosen = next(option for option in spellings(name) if not any(option in names for names in taken))
        self.names.add(chosen)
        return chosen

    def define(self, name: str, code: str, uses: list[str] | None = None) -> None:
        self._definitions[name] = _Definition(code, names_in(code) if uses is None else uses)

    def type_variable(self, name: str) -> str:
        """The Python name of a type parameter, which is the same in every function."""
        if name not in self._type_variables:
            self._type_variables[name] = self.claim(name)
        return self._type_variables[name]

    def type_variables_among(self, names: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if name in self._type_variables.values()]

    def render(self, title: str, roots: Iterable[str]) -> str:
        """The module's text, with only what `roots` need."""
        needed, pending = set[str](), list(roots)
        while pending:
            name = pending.pop()
            if name not in needed:
                needed.add(name)
                pending += self._definitions[name].uses if name in self._definitions else []
        blocks = [definition.code for name, definition in self._definitions.items() if name in needed]
        docstring = title.replace("\\", "\\\\").replace('"', '\\"').encode(errors="replace").decode()
        text = "\n\n".join([f'"""{docstring}"""', *_imports(needed)]) + "\n"
        for before, block in zip(["", *blocks], blocks, strict=False):
            gap = "\n\n" if _is_compound(before) or _is_compound(block) else "" if before else "\n"
            text += gap + "".join(f"{wrapped}\n" for line in block.split("\n") for wrapped in _wrap(line))
        return text


def _is_compound(code: str) -> bool:
    return re.search(r"^(def|class) ", code, re.M) is not None


def _imports(needed: set[str]) -> list[str]:
    def lines(offers: dict[str, Iterable[str]]) -> list[str]:
        wanted = {source: ", ".join(sorted(needed.intersection(names))) for source, names in offers.items()}
        statements = [(f"from {source} import ", names) for source, names in wanted.items() if names]
        return [
            line
            for head, names in statements
            for line in _wrap(head + (names if len(head + names) <= LINE_WIDTH else f"({names})"))
        ]

    ours = ["import vfcompile as vf"] * ("vf" in needed) + lines({"vfcompile": REG_NAMES, "vfcompile.capi": C_NAMES})
    return ["\n".join(group) for group in (lines({**_STANDARD}), ours) if group]


def _wrap(line: str) -> list[str]:
    """Break a long line inside its last pair of round brackets."""
    if len(line) <= LINE_WIDTH:
        return [line]
    depth, cuts, group = 0, list[int](), list[int]()
    for match in re.finditer(r'"(?:\\.|[^"\\])*"|#.*|[][(),]', line):
        token = match[0]
        if token == "(" and depth == 0:
            cuts = [match.end()]
        elif token == "," and depth == 1:
            cuts.append(match.end())
        elif token == ")" and depth == 1 and match.start() > cuts[0]:
            group = [*cuts, match.start()]
        depth += (token in ("(", "[")) - (token in (")", "]"))
    if not group or group[-1] < LINE_WIDTH - 2 and "#" in line[group[-1] :]:
        return [line]
    margin = line[: len(line) - len(line.lstrip())]
    rows = [""]
    for start, end in zip(group, group[1:], strict=False):
        if rows[-1] and len(margin + INDENT + rows[-1].lstrip()) + end - start > LINE_WIDTH:
            rows.append("")
        rows[-1] += line[start:end]
    return [line[: group[0]], *(margin + INDENT + row.strip() for row in rows), margin + line[group[-1] :]]
