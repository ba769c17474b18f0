"""A function's text as a syntax tree, checked to hold only what the language has."""

import ast
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from vfcompile.frontend.source import Source
from vfruntime.diagnostics import CompileError, Diagnostic, Span

MAX_EXPRESSION_DEPTH = 200

_MASK_OR_BRANCH = "put the rest of the body under an `if`, or mask the lanes that are done"
_UNROLL = "write a `for` loop over `vf.static_range`, or a tuple"
_HOST = "do that on the host, outside the kernel"
_HELPER = "define a @simd_callee function outside the kernel"
_LACKING: dict[str, tuple[str, str]] = {
    "While": ("`while`", "use `for ... in range(...)`: the device needs the trip count before a loop starts"),
    "Break": ("`break`", _MASK_OR_BRANCH),
    "Continue": ("`continue`", _MASK_OR_BRANCH),
    "Match": ("`match`", "use `if` and `elif`"),
    "Assert": ("`assert`", "use `vf.static_assert(condition, message)`, or check the arguments on the host"),
    "Raise": ("`raise`", "use `vf.static_assert(False, message)`"),
    "Try": ("`try`", _HOST),
    "TryStar": ("`try`", _HOST),
    "With": ("`with`", "there is no ambient mask: pass the mask to each op"),
    "Import": ("`import`", "import at the top of the file"),
    "ImportFrom": ("`import`", "import at the top of the file"),
    "Global": ("`global`", "globals are read-only constants; write results to a UBuf"),
    "Nonlocal": ("`nonlocal`", "closure variables are read-only constants; write results to a UBuf"),
    "Delete": ("`del`", "remove it: a register is free after its last use"),
    "FunctionDef": ("a nested function", _HELPER),
    "Lambda": ("`lambda`", _HELPER),
    "ClassDef": ("`class`", "define a NamedTuple outside the kernel"),
    "List": ("a list", "use a tuple"),
    "Set": ("a set", "use a tuple"),
    "Dict": ("a dict", "use a NamedTuple"),
    "ListComp": ("a comprehension", _UNROLL),
    "SetComp": ("a comprehension", _UNROLL),
    "DictComp": ("a comprehension", _UNROLL),
    "GeneratorExp": ("a generator expression", _UNROLL),
    "Yield": ("`yield`", "write results to a UBuf"),
    "YieldFrom": ("`yield`", "write results to a UBuf"),
    "TypeAlias": ("`type`", "define the alias outside the kernel"),
    "NamedExpr": ("`:=`", "assign in a statement of its own"),
    "Starred": ("`*` unpacking", "write each item"),
}
_SUPPORTED = frozenset(
    {ast.Assign, ast.AnnAssign, ast.AugAssign, ast.For, ast.If, ast.Return, ast.Expr, ast.Pass, ast.keyword}
    | {ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Call, ast.Tuple, ast.Slice}
    | {ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp}
    | {ast.JoinedStr, ast.FormattedValue, ast.TemplateStr, ast.Interpolation}
)
_LEAVES = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)

Located = ast.expr | ast.stmt | ast.arg | ast.keyword


class Definition(NamedTuple):
    """`refused` has the nodes that the language lacks, and `mistakes` says why. The tree's positions are in `lines`."""

    node: ast.FunctionDef
    file: str
    lines: list[str]
    line_offset: int
    mistakes: list[Diagnostic]
    refused: set[ast.AST]
    local_names: set[str]

    def span(self, node: Located, caller: Span | None = None) -> Span:
        """A node that runs over several lines is marked on its first."""
        text = self.lines[node.lineno - 1]
        start = node.col_offset
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        if not text.isascii():  # the tree counts bytes
            encoded = text.encode()
            start, end = len(encoded[:start].decode()), len(encoded[:end].decode())
        return Span(self.file, node.lineno + self.line_offset, start + 1, (end or len(text)) + 1, text, caller)

    @property
    def parameters(self) -> list[ast.arg]:
        arguments = self.node.args
        return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]


def definition_of(source: Source) -> Definition:
    if source.definition is None:
        definition = _parse(source)
        _check(definition)
        source.definition = definition
    return source.definition


def _parse(source: Source) -> Definition:
    name = source.function.__code__.co_name
    lines = [line.rstrip("\r\n") for line in source.lines]
    place = Span(source.file, source.first_line, 1, 1, lines[0] if lines else "")
    if name == "<lambda>":
        raise CompileError(Diagnostic("a kernel cannot be a lambda", place, "write it with `def`"))
    if not lines:
        hint = "put it in a .py file or a notebook cell, and reload a file that was edited after its import"
        message = f"Python has no source for `{name}`, as happens with `exec`, a `%%time` cell and .pyc files"
        raise CompileError(Diagnostic(message, place, hint))
    indented = lines[0][:1] in " \t"
    lines = ["if True:", *lines] if indented else lines
    node = _first_statement("\n".join(lines), indented, place)
    if isinstance(node, ast.AsyncFunctionDef):
        raise CompileError(Diagnostic("a kernel cannot be `async`", place, "write it with a plain `def`"))
    if not isinstance(node, ast.FunctionDef) or node.name != name:
        hint = "if the file was edited after it was imported, reload the module"
        raise CompileError(Diagnostic(f"the source of `{name}` is not where Python says it is", place, hint))
    return Definition(node, source.file, lines, source.first_line - 1 - indented, [], set(), set())


def _first_statement(text: str, indented: bool, place: Span) -> ast.AST | None:
    try:
        tree: ast.AST = ast.parse(text)
    except SyntaxError, ValueError:
        return None
    except RecursionError:
        raise CompileError(_too_deep(place)) from None
    for _ in range(1 + indented):
        tree = next(iter(getattr(tree, "body", ())), tree)
    return tree


def _too_deep(span: Span) -> Diagnostic:
    message = f"an expression may be nested at most {MAX_EXPRESSION_DEPTH} deep"
    return Diagnostic(message, span, "split it into several assignments")


def _check(definition: Definition) -> None:
    def refuse(node: Located, what: str, hint: str) -> None:
        definition.mistakes.append(Diagnostic(f"{what} is not supported in a kernel", definition.span(node), hint))
        definition.refused.add(node)

    for star in filter(None, (definition.node.args.vararg, definition.node.args.kwarg)):
        refuse(star, "a variable number of arguments", "name each parameter, or pass a NamedTuple")
        definition.local_names.add(star.arg)
    definition.local_names.update(parameter.arg for parameter in definition.parameters)
    pending: list[tuple[ast.AST, ast.stmt, int]] = [(node, node, 0) for node in definition.node.body]
    while pending:
        node, statement, depth = pending.pop()
        if isinstance(node, ast.stmt):
            statement, depth = node, 0
        if depth > MAX_EXPRESSION_DEPTH:
            if statement not in definition.refused:
                definition.mistakes.append(_too_deep(definition.span(statement)))
                definition.refused.add(statement)
        elif isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                definition.local_names.add(node.id)
        elif isinstance(node, Located) and (lacking := _lacking(node)):
            refuse(node, *lacking)
            definition.local_names.update(assigned_names(node) if isinstance(node, ast.stmt) else ())
        else:
            children = (child for child in ast.iter_child_nodes(node) if not isinstance(child, _LEAVES))
            pending += [(child, statement, depth + 1) for child in children]


def _lacking(node: ast.AST) -> tuple[str, str] | None:
    """The construct and an alternative, if the language lacks it."""
    if type(node) not in _SUPPORTED:
        return _LACKING.get(type(node).__name__, ("this construct", _HOST))
    if isinstance(node, ast.For) and node.orelse:
        return "`for ... else`", "put those statements after the loop"
    if isinstance(node, ast.keyword) and node.arg is None:
        return "`**` unpacking", "write each argument"
    return None


def assigned_names(statement: ast.AST) -> list[str]:
    """Every name that a statement binds, at any depth."""
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
    return names


@lru_cache(maxsize=64)
def last_appearances(function: ast.FunctionDef) -> dict[str, ast.Name]:
    """Where the text last has each name. An assignment's target counts as coming after its value."""
    pending: list[ast.AST] = [function]
    found: dict[str, ast.Name] = {}
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            found.setdefault(node.id, node)
        pending += [node.value, *node.targets] if isinstance(node, ast.Assign) else ast.iter_child_nodes(node)
    return found


def has_branches(node: ast.AST) -> bool:
    """Whether a folded condition could leave part of it out."""
    return any(isinstance(part, ast.If | ast.IfExp | ast.BoolOp) for part in ast.walk(node))


@lru_cache(maxsize=64)
def certain_calls(function: ast.FunctionDef) -> Counter[str]:
    """How often each name is called, if all those calls are sure to be lowered."""
    callees = () if has_branches(function) else (part.func for part in ast.walk(function) if isinstance(part, ast.Call))
    return Counter(callee.id for callee in callees if isinstance(callee, ast.Name))


def always_returns(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return always_returns(last.body) and always_returns(last.orelse)
    return isinstance(last, ast.Return)
