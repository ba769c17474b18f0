"""C++ statements as lines of Python, with their comments."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tree_sitter import Node

from . import arithmetic, constants, expressions, loops, names, records, syntax, variables
from .api import NeedsRegister
from .index import RECORDS, declared
from .literals import literal
from .model import AUTO, INT32, VOID, Binding, Record, Scalar, Value
from .module import DISCARDED, INDENT
from .scope import Scope
from .syntax import Untranslatable, blame, children, field, text

DECLARES_NAMES = (
    "using_declaration", "namespace_alias_definition", "alias_declaration", "type_definition", "enum_specifier",
    *RECORDS,
)  # fmt: skip
_MAX_COPIES = 256


class Flow(NamedTuple):
    """Where control goes next. A kernel has no jumps, so what a jump would skip moves into an `else`."""

    jump: str = "return_statement"
    rest: Callable[[], list[str]] = list


def indented(lines: list[str]) -> list[str]:
    while lines and not lines[-1]:
        lines = lines[:-1]
    has_code = any(line and not line.startswith("#") for line in lines)
    return [line and INDENT + line for line in lines + ["pass"] * (not has_code)]


def block(node: Node, scope: Scope, flow: Flow) -> list[str]:
    nodes = node.named_children if node.type == "compound_statement" else [node]
    return _sequence(nodes, scope.child(), flow)


def _sequence(nodes: list[Node], scope: Scope, flow: Flow) -> list[str]:
    lines: list[str] = []
    for position, node in enumerate(nodes):
        previous = nodes[position - 1]
        gap = node.start_point.row - previous.end_point.row if position else 1
        if gap > 1 and lines and lines[-1]:
            lines.append("")
        if node.type == "comment":
            _add_comment(lines, syntax.comment_lines(node), same_line=gap == 0 and not text(previous).endswith("}"))
        elif _jumps(node, flow.jump):
            return lines + _statement(node, scope, flow._replace(rest=_remainder(nodes[position + 1 :], scope, flow)))
        else:
            lines += _statement(node, scope, flow._replace(rest=list))
    return lines + flow.rest()


def _remainder(nodes: list[Node], scope: Scope, flow: Flow) -> Callable[[], list[str]]:
    def translate() -> list[str]:
        scope.function.copies += 1
        if scope.function.copies > _MAX_COPIES:
            raise Untranslatable("this function has too many ways to leave early")
        return _sequence(nodes, scope.child(), flow)

    return translate


def _add_comment(lines: list[str], comment: list[str], *, same_line: bool) -> None:
    if same_line and lines and lines[-1] and len(comment) == 1:
        lines[-1] += f"  {comment[0]}"
    else:
        lines += comment


def _jumps(node: Node, jump: str) -> bool:
    if node.type in ("if_statement", "else_clause", "compound_statement"):
        return any(_jumps(child, jump) for child in node.named_children)
    return node.type == jump


def _statement(node: Node, scope: Scope, flow: Flow) -> list[str]:
    scope.reader.steps = 0
    with blame(node):
        if node.type == "compound_statement":
            return block(node, scope, flow)
        if syntax.is_vector_scope(node):
            return block(field(node, "consequence"), scope, flow)
        if node.type == "if_statement":
            return _branch(node, scope, flow)
        if node.type == "for_statement":
            return loops.translate(node, scope)
        if node.type == "do_statement" and text(field(node, "condition")).strip("() ") in ("0", "false"):
            return _once(node, scope)
        return syntax.comments_among(syntax.walk(node)) + _simple(node, scope, flow)


def _once(node: Node, scope: Scope) -> list[str]:
    """`do { ... } while (0)`, as macros have it."""
    return block(field(node, "body"), scope, Flow("break_statement"))


def _simple(node: Node, scope: Scope, flow: Flow) -> list[str]:
    if node.type == flow.jump:
        return [_return(value, scope) for value in children(node)]
    if node.type == "expression_statement":
        return [line for child in children(node) for line in _effect(child, scope)]
    if node.type == "declaration":
        return declare(node, scope)
    if node.type == "static_assert_declaration":
        test = arithmetic.condition(constants.compile_time(field(node, "condition"), scope))
        message = node.child_by_field_name("message")
        said = expressions.evaluate(message, scope).text if message else json.dumps(text(field(node, "condition")))
        return [f"vf.static_assert({test.text}, {said})"]
    if node.type in DECLARES_NAMES:
        return declare_names(node, scope)
    if node.type in ("return_statement", "break_statement", "continue_statement"):
        raise Untranslatable(f"a kernel has no `{node.children[0].type}` out of a loop")
    raise Untranslatable(f"a kernel has no statement like {syntax.quote(node)}")


def declare(node: Node, scope: Scope) -> list[str]:
    lines: list[str] = []
    for declaration in declared(node):
        if declaration.node.type == "declaration":
            lines += variables.declare(declaration, scope)
        elif declaration.node.type != "enumerator":
            names.declare_in_block(declaration.node, scope)
    return lines


def declare_names(node: Node, scope: Scope) -> list[str]:
    """An alias of a dtype keeps its name in Python; the rest only guide the translation."""
    if node.type in ("alias_declaration", "type_definition"):
        *_, alias = declared(node)
        type_ = scope.names[alias.name] = names.declared_type(node, alias.declarator, scope)
        if isinstance(type_, Scalar) and not type_.text.isidentifier():
            spelled = scope.local_name(alias.name, type_.text)
            scope.names[alias.name] = Scalar(spelled)
            return [f"{spelled} = {type_.text[1:-1]}"]
    else:
        names.declare_in_block(node, scope)
    return []


def _return(node: Node, scope: Scope) -> str:
    result = scope.function.result
    value = variables.from_list(AUTO if result == VOID else result, node, scope)
    if result == VOID:
        return value.text
    return f"return {variables.stored(value, result) if isinstance(result, Scalar) else value.text}"


def _effect(node: Node, scope: Scope) -> list[str]:
    if node.type == "comma_expression":
        return [line for child in children(node) for line in _effect(child, scope)]
    if node.type == "update_expression":
        return _assign(field(node, "argument"), field(node, "operator").type[0], literal(1, INT32), scope)
    if node.type == "assignment_expression":
        symbol, left, right = field(node, "operator").type[:-1], field(node, "left"), field(node, "right")
        if right.type == "initializer_list":
            return _assign(
                left, symbol, variables.from_list(expressions.evaluate(left, scope).type, right, scope), scope
            )
        return _assign(left, symbol, expressions.evaluate(right, scope), scope)
    if expressions.cast_type(node, scope) == VOID:
        return _effect(expressions.cast_parts(node)[1], scope)
    if node.type == "parenthesized_expression":
        return _effect(children(node)[0], scope)
    value = expressions.evaluate(node, scope)
    if value.static or not value.text:
        return []
    if value.binding == Binding.ATOM and value.text.endswith(")"):
        return value.text.split("\n") if value.type in (VOID, AUTO) else [f"{DISCARDED} = {value.text}"]
    if _makes_call(node, scope):
        raise Untranslatable(f"{syntax.quote(node)} makes a call and drops the value; use `if`, or call it alone")
    return []


def _makes_call(node: Node, scope: Scope) -> bool:
    calls = (one for one in syntax.walk(node) if one.type == "call_expression")
    return any(expressions.cast_type(one, scope) is None for one in calls)


def _assign(node: Node, symbol: str, value: Value, scope: Scope) -> list[str]:
    target = expressions.evaluate(node, scope)
    is_in_memory = target.variable is not None and not target.variable.name
    if not is_in_memory and re.search(r"(?<!this)->", text(node)):
        raise Untranslatable("a kernel cannot write through a pointer to a struct")
    if symbol:
        value = expressions.binary(symbol, target, value)
    if node.type == "field_expression" and field(node, "argument").type != "this":
        owner = expressions.evaluate(field(node, "argument"), scope)
        if isinstance(owner.type, Record) and owner.type.is_union:
            word = records.storage(owner.type)
            bits = arithmetic.bitcast(variables.converted_to(target.type, value), word)
            return variables.assign(replace(owner, type=word), bits)
    lines = variables.assign(target, value)
    if symbol and Binding.BIT_OR <= value.binding <= Binding.PRODUCT:
        name = re.escape(target.text)
        lines = [re.sub(rf"^({name}) = {name} (\S+) ", r"\1 \2= ", line) for line in lines]
    if symbol and lines[0].startswith(f"{target.text} = ") and _makes_call(node, scope):
        raise Untranslatable(f"the call in {syntax.quote(node)} would be made twice; put its value in a variable")
    return lines


def _is_one_statement(lines: list[str]) -> bool:
    return all(not line or line.startswith((INDENT, "elif ", "else:", "#")) for line in lines[1:])


def _branch(node: Node, scope: Scope, flow: Flow) -> list[str]:
    clause = field(node, "condition")
    if clause.child_by_field_name("initializer") is not None:
        raise Untranslatable("declare this variable before the `if`", clause)
    inner = scope.child(folding=syntax.has_keyword(node, "constexpr"))
    test = arithmetic.condition(expressions.evaluate(field(clause, "value"), inner))
    consequence, alternative = field(node, "consequence"), node.child_by_field_name("alternative")
    heading = syntax.comments_among(one for one in node.children if one.end_byte <= consequence.start_byte)
    between = syntax.comments_among(one for one in node.children if one.start_byte >= consequence.end_byte)
    between += syntax.comments_among(alternative.children if alternative else [])
    other = children(alternative)[0] if alternative else None
    failures: dict[int, Untranslatable] = {}

    def arm(body: Node, when: int) -> list[str]:
        """If only some template arguments take this side, a fault in it refuses only those."""
        try:
            return block(body, scope, flow)
        except Untranslatable as failure:
            if not test.static or test.constant == when or failures or isinstance(failure, NeedsRegister):
                raise failures.get(1, failure) from None
            failures[when] = failure
            return [f"vf.static_assert(False, {json.dumps(f'not translated: {failure.reason}')})"]

    lines = [*heading, f"if {test.text}:", *indented(arm(consequence, 1)), *between]
    rest = flow.rest() if other is None else arm(other, 0)
    if test.constant is None:
        scope.function.gaps += failures.values()
    if other is not None and other.type == "if_statement" and rest[0].startswith("if ") and _is_one_statement(rest):
        return [*lines, f"el{rest[0]}", *rest[1:]]
    return [*lines, "else:", *indented(rest)] if any(rest) else lines
