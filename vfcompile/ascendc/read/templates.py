"""Template parameters: reading them, deducing them, binding them and comparing their arguments."""

from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from . import arithmetic, library, names, syntax, variables
from .literals import literal
from .model import AUTO, BOOL, DOUBLE, Binding, Callables, Entity, Pointer, Register, Scalar, Tensor, Type, Value, typed
from .scope import Scope
from .syntax import Untranslatable, children, field, quote, text

# Marks a parameter that is still to be deduced.
_UNKNOWN = "?"


class Parameter(NamedTuple):
    name: str
    node: Node
    default: Node | None

    @property
    def is_type(self) -> bool:
        return "type_parameter" in self.node.type


def parameters_of(declaration: Node) -> list[Parameter]:
    """The parameters of the `template <...>` that stands directly before a declaration."""
    template = declaration.parent
    if template is None or template.type != "template_declaration":
        return []
    return [_parameter(node) for node in children(field(template, "parameters"))]


def _parameter(node: Node) -> Parameter:
    if node.type == "type_parameter_declaration":
        return Parameter("".join(map(text, children(node))), node, None)
    if node.type == "optional_type_parameter_declaration":
        name = node.child_by_field_name("name")
        return Parameter(text(name) if name else "", node, field(node, "default_type"))
    if node.type in ("parameter_declaration", "optional_parameter_declaration"):
        declarator = syntax.declarator(node)
        return Parameter(declarator.identifier, node, declarator.value)
    raise Untranslatable(f"the template parameter {quote(node)} is neither one type nor one value", node)


def value_type(parameter: Parameter, scope: Scope) -> Type:
    return names.declared_type(parameter.node, syntax.declarator(parameter.node)._replace(pointers=0), scope)


def is_decorated(node: Node) -> bool:
    """Whether this is a type such as `const T` or `T&`, which a kernel cannot tell from `T`."""
    declarator = syntax.declarator(node)
    is_constant = syntax.has_keyword(node, "const", "volatile") and not declarator.pointers
    return node.type == "type_descriptor" and (is_constant or declarator.reference)


def argument(node: Node, scope: Scope) -> Entity:
    found = names.entity(node, scope.child(folding=True))
    return found.as_value() if isinstance(found, Callables) else found


def bind(parameters: list[Parameter], given: list[Entity], deduced: Mapping[str, Entity], home: Scope) -> Scope:
    """A scope in which each parameter stands for its argument: given, deduced or the default."""
    home.reader.count_step()
    if not parameters:
        return home
    if len(given) > len(parameters):
        raise Untranslatable(f"{len(given)} template arguments are given for {len(parameters)} parameters")
    scope = home.child()
    for position, parameter in enumerate(parameters):
        found = given[position] if position < len(given) else deduced.get(parameter.name)
        if found is None and parameter.default is not None:
            found = argument(parameter.default, scope)
        if found is None or isinstance(found, Value) == parameter.is_type:
            raise Untranslatable(f"the template parameter `{parameter.name}` gets no fitting argument")
        if isinstance(found, Value) and (type_ := value_type(parameter, scope)) != AUTO:
            found = variables.converted_to(type_, found)
        scope.names[parameter.name] = found
    return scope


def placeholders(parameters: list[Parameter], home: Scope) -> Scope:
    """A scope in which types that mention the parameters come out as patterns for `deduce`."""
    scope = home.child()
    for parameter in parameters:
        mark = _UNKNOWN + parameter.name
        stand_in = Scalar(mark) if parameter.is_type else typed(mark, value_type(parameter, scope), static=True)
        scope.names[parameter.name] = stand_in
    return scope


def is_open(pattern: Entity) -> bool:
    return not isinstance(pattern, Callables) and _UNKNOWN in pattern.text


def deduce(pattern: Entity, actual: Entity, deduced: dict[str, Entity]) -> None:
    """Add to `deduced` what must hold for `pattern` to be `actual`. The first finding stands."""
    if isinstance(pattern, Scalar | Value) and pattern.text[0] == _UNKNOWN and pattern.text[1:].isidentifier():
        deduced.setdefault(pattern.text[1:], actual)
    elif isinstance(pattern, Pointer | Tensor) and isinstance(actual, Pointer | Tensor):
        deduce(pattern.element, actual.element, deduced)
    elif isinstance(pattern, Register) and isinstance(actual, Register):
        deduce(pattern.element, actual.element, deduced)
        deduce(library.trait_of(pattern), library.trait_of(actual), deduced)


def same(left: Entity, right: Entity) -> Value:
    """Whether two template arguments are the same, as a compile-time condition."""
    if isinstance(left, Value) and isinstance(right, Value):
        return arithmetic.binary("==", left, right)
    if isinstance(left, Scalar) and isinstance(right, Scalar):
        if DOUBLE in (left, right):
            return literal(left == right, BOOL)
        constant = int(left == right) if left == right or left.known and right.known else None
        return arithmetic.boolean(f"{left.text} == {right.text}", Binding.COMPARISON, constant=constant)
    if isinstance(left, Register) and isinstance(right, Register) and left.trait != right.trait:
        traits = same(library.trait_of(left), library.trait_of(right))
        return arithmetic.binary("&&", same(left.element, right.element), traits)
    if isinstance(left, Register | Pointer) and isinstance(right, Register | Pointer) and type(left) is type(right):
        return same(left.element, right.element)
    return literal(left == right, BOOL)


def choose(test: Value, yes: Entity, no: Entity) -> Entity:
    """One of two types or values, by a compile-time condition."""
    if test.constant is not None or yes == no:
        return yes if test.constant else no
    if isinstance(yes, Value) and isinstance(no, Value):
        return arithmetic.choose(test, yes, no)
    if isinstance(yes, Scalar) and isinstance(no, Scalar):
        return Scalar(f"({yes.text} if {test.within(Binding.OR)} else {no.text})")
    if isinstance(yes, Register) and isinstance(no, Register):
        element, trait = choose(test, yes.element, no.element), choose(test, *map(library.trait_of, (yes, no)))
        return library.register(element, trait)
    raise Untranslatable("template arguments choose here between different kinds of type")
