"""Calls of the file's own functions: choosing an overload, then calling it or working it out in place."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from . import arithmetic, constants, expressions, functions, names, records, syntax, templates, variables
from .api import NoOverload
from .index import Declaration, declared
from .model import (
    AUTO,
    VOID,
    Array,
    Callables,
    Entity,
    Name,
    Pointer,
    Record,
    Register,
    Scalar,
    Tensor,
    Type,
    Value,
    typed,
)
from .module import INDENT, subscripted
from .scope import Scope
from .syntax import Untranslatable, children, field, quote


class _Match(NamedTuple):
    declaration: Declaration
    # Each template parameter stands for its argument here.
    scope: Scope
    # Lower is better: conversions, then how much is generic.
    cost: tuple[int, int]


def overloads(found: list[Declaration], name: Name, home: Scope, user: Scope) -> Callables:
    def call(values: list[Value]) -> Value:
        matches = _matches(found, name, values, home)
        match = matches[0]
        if len(matches) > 1 and (match.cost == matches[1].cost or _may_depend(matches[:2], values)):
            return _dispatched(matches, values)
        node = match.declaration.node
        is_constant = all(value.static for value in values) and syntax.has_keyword(node, "constexpr")
        result = functions.result_type(match.declaration, match.scope)
        if is_constant and (user.folding or not values or not isinstance(result, Scalar)):
            return _worked_out(match, values, result)
        return _call(match, values, result)

    def as_value() -> Value:
        if len(found) > 1:
            raise Untranslatable(f"`{name.text}` is overloaded, so it cannot be a template argument")
        scope = templates.bind(functions.own_template_parameters(found[0]), name.arguments or [], {}, home)
        signature = _signature(_Match(found[0], scope, (0, 0)))
        if signature.constants:
            raise Untranslatable(f"`{name.text}` has value template parameters, so it cannot be passed on")
        return Value(_spelling(signature, scope), AUTO, static=True)

    return Callables(call, as_value)


def _matches(found: list[Declaration], name: Name, values: list[Value], home: Scope) -> list[_Match]:
    """The overloads that can take the arguments, best first."""
    if any(one.declarator.name and syntax.qualified(one.declarator.name)[-1].arguments for one in found):
        raise Untranslatable(f"`{name.text}` has explicit specialisations; use `if constexpr` instead")
    matches, reasons = [], []
    for declaration in found:
        try:
            matches.append(_match(declaration, name.arguments or [], values, home))
        except Untranslatable as failure:
            reasons.append(failure)
    if not matches:
        detail = f": {reasons[0].reason}" if len(reasons) == 1 else ""
        raise NoOverload(f"no function `{name.text}` takes these arguments{detail}")
    return sorted(matches, key=lambda match: match.cost)


def _dispatched(matches: list[_Match], values: list[Value]) -> Value:
    """Overloads between which the caller's template arguments decide, as an `if` on those."""
    arms: dict[str, str] = {}
    for match in matches:
        pairs = zip(_parameter_types(match.declaration, match.scope), values, strict=False)
        tests = [templates.same(v.type, wanted) for wanted, v in pairs if isinstance(wanted, Pointer | Register)]
        test = " and ".join(dict.fromkeys(test.text for test in tests if test.constant is None))
        is_template = bool(functions.own_template_parameters(match.declaration))
        if not test or test in arms or is_template or functions.result_type(match.declaration, match.scope) != VOID:
            raise Untranslatable(f"cannot tell which `{match.declaration.name}` this calls")
        arms[test] = _call(match, values, VOID).text
    refusal = f'vf.static_assert(False, "no {matches[0].declaration.name} takes these types")'
    chain = "el".join(f"if {test}:\n{INDENT}{call}\n" for test, call in arms.items())
    return Value(f"{chain}else:\n{INDENT}{refusal}", VOID)


def _may_depend(matches: list[_Match], values: list[Value]) -> bool:
    """Whether the runner-up could win for some template arguments, by fitting a type that is open here."""
    first, second = (list(_parameter_types(match.declaration, match.scope)) for match in matches)
    return any(a != b and _is_open(value.type) for a, b, value in zip(first, second, values, strict=False))


def _is_open(type_: Type) -> bool:
    inner = type_.element if isinstance(type_, Register | Pointer | Tensor) else type_
    return isinstance(inner, Scalar) and not inner.known


def _parameter_types(declaration: Declaration, scope: Scope) -> Iterator[Type]:
    for node in syntax.parameters(declaration.node):
        yield names.declared_type(node, syntax.declarator(node), scope)


def _match(declaration: Declaration, given: list[Entity], values: list[Value], home: Scope) -> _Match:
    nodes = syntax.parameters(declaration.node)
    if not sum(syntax.declarator(node).value is None for node in nodes) <= len(values) <= len(nodes):
        raise Untranslatable(f"it has {len(nodes)} parameters")
    parameters = functions.own_template_parameters(declaration)
    open_scope, deduced, generic = templates.placeholders(parameters, home), dict[str, Entity](), 0
    for node, value in zip(nodes, values, strict=False):
        if (pattern := _pattern(node, open_scope)) is not None:
            templates.deduce(pattern, value.type, deduced)
            generic += templates.is_open(pattern) + (templates.is_open(pattern) and isinstance(pattern, Scalar))
    scope = templates.bind(parameters, given, deduced, home)
    types = _parameter_types(declaration, scope)
    conversions = sum(_conversion_cost(type_, value.type) for type_, value in zip(types, values, strict=False))
    return _Match(declaration, scope, (conversions, generic + bool(parameters)))


def _pattern(node: Node, scope: Scope) -> Type | None:
    try:
        return names.declared_type(node, syntax.declarator(node), scope)
    except Untranslatable:
        return None  # Such as `typename R::ActualT`, from which C++ deduces nothing either.


def _conversion_cost(wanted: Type, given: Type) -> int:
    if wanted == given or AUTO in (wanted, given) or isinstance(wanted, Array) and isinstance(given, Array):
        return 0
    if isinstance(wanted, Scalar) and isinstance(given, Scalar):
        return 1 if arithmetic.promoted(given) == wanted else 2
    if isinstance(wanted, Pointer) and wanted.is_void and isinstance(given, Pointer):
        return 2
    if isinstance(wanted, Register | Pointer | Tensor) and type(wanted) is type(given):
        assert isinstance(given, Register | Pointer | Tensor)
        if _is_open(wanted) or _is_open(given) or wanted.element == given.element:
            return 1
    raise Untranslatable(f"a {given.text} is no {wanted.text}")


def _bound(scope: Scope) -> dict[str, Entity]:
    """The template arguments in force, a class's included."""
    return {name: one for level in reversed(list(scope.chain())) for name, one in level.names.items()}


def _signature(match: _Match) -> functions.Signature:
    bound = _bound(match.scope)
    own = functions.own_template_parameters(match.declaration)
    shapes = {one.name: functions.shape(bound[one.name]) for one in own}
    types = {one.name: templates.value_type(one, match.scope) for one in own if not one.is_type}
    needed = {name: one for name, one in shapes.items() if one is not None and types.get(name, AUTO) == AUTO}
    return functions.translate(match.declaration, needed, match.scope.reader)


def _template_argument(key: str, scope: Scope) -> str:
    name, _, is_trait = key.partition(".")
    bound = _bound(scope)[name]
    if isinstance(bound, Register | Pointer):
        return bound.trait if is_trait and isinstance(bound, Register) else bound.element.text
    assert not isinstance(bound, Callables)
    return bound.text


def _spelling(signature: functions.Signature, scope: Scope) -> str:
    if signature.deducible:
        return signature.name
    return subscripted(signature.name, [_template_argument(key, scope) for key in signature.type_variables])


def _call(match: _Match, values: list[Value], result: Type) -> Value:
    signature, arguments = _signature(match), list[str]()
    nodes = syntax.parameters(match.declaration.node)
    defaults = [expressions.evaluate(field(node, "default_value"), match.scope) for node in nodes[len(values) :]]
    types = _parameter_types(match.declaration, match.scope)
    _refuse_aliases(nodes, signature, values)
    for type_, group, value in zip(types, signature.parameters, values + defaults, strict=True):
        value = variables.converted_to(type_, value)
        is_split = len(group) != 1 or isinstance(type_, Array | Record) and group[0].value.type != type_
        pieces = list(_pieces(value)) if is_split else [value]
        arguments += [_argument(one, piece) for one, piece in zip(group, pieces, strict=True)]
    arguments += [_template_argument(key, match.scope) for key in signature.constants]
    return typed(f"{_spelling(signature, match.scope)}({', '.join(arguments)})", result)


def _refuse_aliases(nodes: list[Node], signature: functions.Signature, values: list[Value]) -> None:
    """A callee takes a `const` reference by value, which shows if another argument lets it write the same place."""
    passed = list(zip(nodes, signature.parameters, values, strict=False))
    writable = [
        value.variable
        for _, group, value in passed
        if value.variable and any(one.by_reference or isinstance(one.value.type, Pointer) for one in group)
    ]
    for node, group, value in passed:
        is_copied = syntax.declarator(node).reference and isinstance(value.type, Scalar) and not group[0].by_reference
        if is_copied and value.variable and (value.address or value).variable in writable:
            raise Untranslatable(f"`{value.text}` is passed by reference, and the call may also write it; pass a copy")


def _pieces(value: Value) -> Iterator[Value]:
    if isinstance(value.type, Array) or isinstance(value.type, Record) and not value.type.is_union:
        for key in records.part_types(value.type):
            yield from _pieces(variables.part_of(value, key))
    else:
        yield value


def _argument(parameter: functions.Parameter, value: Value) -> str:
    if parameter.by_reference and value.variable is not None and value.address is not None:
        raise Untranslatable(f"a callee cannot take `{value.text}` by reference; pass its address")
    inside = parameter.value.variable
    if inside is not None and value.variable is not None:
        value.variable.roles |= inside.roles
        value.variable.writes += inside.writes if parameter.by_reference else 0
    if isinstance(value.type, Scalar) and not parameter.by_reference:
        return variables.stored(value, value.type)
    if isinstance(value.type, Record) and value.parts is not None and not value.text:
        return records.composite(value.type, value.parts).text
    return value.text


def _worked_out(match: _Match, values: list[Value], result: Type) -> Value:
    """A call of a constexpr function, as one expression."""
    node = match.declaration.node
    syntax.require_parsed(node)
    scope = variables.with_arguments(node, values, match.scope.child(folding=True))
    value = _returned([field(node, "body")], result, scope)
    return constants.settled(value) if isinstance(result, Scalar) and constants.is_closed(value) else value


def called_lambda(call: Node, scope: Scope) -> Value:
    """`[]() { ... }()`, the usual way to choose a constant with `if constexpr`."""
    function = field(call, "function")
    if children(field(call, "arguments")):
        raise Untranslatable("a lambda must be called where it stands, with no arguments")
    declarator = function.child_by_field_name("declarator")
    arrows = [one for one in (children(declarator) if declarator else []) if one.type == "trailing_return_type"]
    result = names.type_of(children(arrows[0])[0], scope) if arrows else AUTO
    return _returned([field(function, "body")], result, scope.child(folding=True))


class _NoValue(Untranslatable):
    """Control reaches the end of a constexpr function, which C++ refuses."""


def _returned(nodes: list[Node], result: Type, scope: Scope) -> Value:
    for position, node in enumerate(nodes):
        rest = nodes[position + 1 :]
        if node.type == "return_statement":
            return variables.from_list(result, children(node)[0], scope)
        if node.type == "compound_statement" and not (rest and any(_declares(one) for one in children(node))):
            return _returned(children(node) + rest, result, scope.child())
        if node.type == "if_statement":
            return _returned_by_branch(node, rest, result, scope)
        if _declares(node):
            scope = _with_declarations(node, scope)
        elif node.type != "static_assert_declaration":
            raise Untranslatable(f"cannot work out {quote(node)} at compile time", node)
    raise _NoValue("this constexpr function can end without a value")


def _declares(node: Node) -> bool:
    return node.type in ("declaration", "alias_declaration", "type_definition")


def _with_declarations(node: Node, outer: Scope) -> Scope:
    scope = outer.child()
    for one in declared(node):
        type_ = names.declared_type(node, one.declarator, scope)
        bound = variables.initial(type_, one, scope) if node.type == "declaration" else type_
        if bound is None:
            raise Untranslatable(f"`{one.name}` has no value at compile time", node)
        scope.names[one.name] = bound
    return scope


def _returned_by_branch(node: Node, rest: list[Node], result: Type, scope: Scope) -> Value:
    test = arithmetic.condition(constants.compile_time(field(field(node, "condition"), "value"), scope))
    alternative = node.child_by_field_name("alternative")
    arms = [[*(children(alternative) if alternative else []), *rest], [field(node, "consequence"), *rest]]
    if test.constant is not None:
        return _returned(arms[int(test.constant)], result, scope)
    taken = _returned(arms[1], result, scope)
    try:
        return arithmetic.choose(test, taken, _returned(arms[0], result, scope))
    except _NoValue:
        return taken  # No template arguments that compile take the other side.
