"""C++ `for` loops as loops over a `range`, where the two are sure to agree."""

import re

from tree_sitter import Node

from . import arithmetic, expressions, names, statements, syntax, variables
from .index import Declaration, declared
from .literals import fits, literal, scalar_type
from .model import BOOL, INT32, INT64, UINT32, Pointer, Scalar, Tensor, Value, Variable
from .module import names_in
from .scope import Scope
from .syntax import Untranslatable, children, field, text

_FORM = "a kernel's loops have the form `for (type i = start; i < stop; i += step)`"
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def translate(node: Node, scope: Scope) -> list[str]:
    first, test, update = (node.child_by_field_name(role) for role in ("initializer", "condition", "update"))
    counters = list(declared(first)) if first else []
    if len(counters) != 1 or test is None or update is None:
        raise Untranslatable(_FORM)
    counter = counters[0]
    start = _start(counter, scope)
    relation, bound = _test(test, counter.name)
    if counter.name in re.findall(r"(?<![.>\w])\w+", text(bound)):
        raise Untranslatable(_FORM, bound)
    step = _step(update, counter.name, scope)
    stop = _stop(start, relation, expressions.evaluate(bound, scope), step)
    _refuse_wrapping(start, stop, step)
    watched = _variables_in(stop, scope)

    inner = scope.child()
    variable = Variable(inner.local_name(counter.name, "counter"))
    inner.names[counter.name] = _counter(variable, start, stop, step)
    writes = {one: one.writes for one in [variable, *watched]}
    body = statements.block(field(node, "body"), inner, statements.Flow("continue_statement"))
    expressions.evaluate(bound, scope)  # C++ does so on every trip, and a call in it may write a variable.
    for one, before in writes.items():
        if one.writes != before:
            raise Untranslatable(f"the loop changes `{one.name}`, but a kernel reads a loop's bounds once")

    arguments = [start.text, stop.text, str(step)]
    arguments = arguments if step != 1 else arguments[:2] if start.text != "0" else arguments[1:2]
    comments = syntax.comments_among(node.children)
    return [*comments, f"for {variable.name} in range({', '.join(arguments)}):", *statements.indented(body)]


def _start(counter: Declaration, scope: Scope) -> Value:
    start = variables.initial(names.declared_type(counter.node, counter.declarator, scope), counter, scope)
    if start is None or not scalar_type(start).is_integer:
        raise Untranslatable("a loop's counter must start as an integer")
    return start


def _test(node: Node, name: str) -> tuple[str, Node]:
    relation = field(node, "operator").type if node.type == "binary_expression" else ""
    if relation in _MIRRORED and text(field(node, "left")) == name:
        return relation, field(node, "right")
    if relation in _MIRRORED and text(field(node, "right")) == name:
        return _MIRRORED[relation], field(node, "left")
    raise Untranslatable(_FORM, node)


def _step(node: Node, name: str, scope: Scope) -> int:
    if node.type in ("update_expression", "assignment_expression") and text(children(node)[0]) == name:
        symbol = field(node, "operator").type
        size: float | None = 1 if symbol in ("++", "--") else None
        if symbol in ("+=", "-="):
            size = expressions.evaluate(field(node, "right"), scope).constant
        if size:
            return int(size) if symbol[0] == "+" else -int(size)
    raise Untranslatable(f"{_FORM}, with a constant step", node)


def _stop(start: Value, relation: str, bound: Value, step: int) -> Value:
    counter = scalar_type(start)
    if not scalar_type(bound).known:
        bound = arithmetic.cast(bound, INT64)
    compared = arithmetic.common_type(counter, scalar_type(bound))
    if not compared.is_integer or not fits(start.bounds, compared):
        raise Untranslatable("this loop compares its counter as another kind of number")
    if not fits(bound.bounds, compared) or bound.type == BOOL:
        bound = arithmetic.cast(bound, compared)
    if relation == "!=" and step == 1 and start.bounds[1] <= bound.bounds[0]:
        relation = "<"
    if relation[0] != ("<" if step > 0 else ">") or relation == ">=" and bound.bounds[1] <= counter.bounds[0]:
        raise Untranslatable("this loop ends only if its counter wraps around")
    if relation in ("<", ">"):
        return bound
    wide = bound if arithmetic.promoted(scalar_type(bound)) == INT32 else arithmetic.cast(bound, INT64)
    return arithmetic.binary("+" if step > 0 else "-", wide, literal(1, INT32))


def _refuse_wrapping(start: Value, stop: Value, step: int) -> None:
    if start.constant is not None and stop.constant is not None:
        trips = max(-((int(start.constant) - int(stop.constant)) // step), 0)
        last = int(start.constant) + trips * step
        if not fits((last, last), scalar_type(start)):
            raise Untranslatable("this loop's counter wraps around")


def _variables_in(stop: Value, scope: Scope) -> list[Variable]:
    found = [scope.function.variables[name] for name in names_in(stop.text) if name in scope.function.variables]
    if any(isinstance(one.type, Pointer | Tensor) for one in found):
        raise Untranslatable("this bound is read from memory at each step; copy it to a variable")
    return [one.variable for one in found if one.variable]


def _counter(variable: Variable, start: Value, stop: Value, step: int) -> Value:
    """Python's counter has the narrowest type that the types of the bounds allow, and the values of C++'s."""
    type_ = scalar_type(start)
    first, last = (bound.held.bounds if bound.held else bound.bounds for bound in (start, stop))
    reach = (first[0], max(first[1], last[1] - 1)) if step > 0 else (min(first[0], last[0] + 1), first[1])
    python = next((one for one in (Scalar("uint16"), INT32, UINT32) if fits(reach, one)), INT64)
    low, high = (start.bounds[0], stop.bounds[1]) if step > 0 else (stop.bounds[0], start.bounds[1])
    limits = max(low, type_.bounds[0]), max(low, min(high, type_.bounds[1]))
    return Value(variable.name, type_, held=python, limits=limits, variable=variable)
