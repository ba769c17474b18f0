"""Compile-time values, and the module-level names that they get."""

import math
from dataclasses import replace

from tree_sitter import Node

from . import expressions, names, records, syntax, variables
from .index import Declaration
from .literals import literal, renamed
from .model import BOOL, INT32, Array, Binding, Enumeration, Record, Scalar, Value
from .scope import Scope
from .syntax import Untranslatable, quote


class OutsideVariable(Untranslatable):
    """A member or a global, which only a `__VEC_SCOPE__` can take as a parameter."""

    def __init__(self, declaration: Declaration, home: Scope) -> None:
        super().__init__(f"`{declaration.name}` is a variable outside the function; pass it as a parameter")
        self.declaration, self.home = declaration, home


def compile_time(node: Node, scope: Scope) -> Value:
    value = expressions.evaluate(node, scope.child(folding=True))
    if not value.static:
        raise Untranslatable(f"{quote(node)} is not known at compile time", node)
    return value


def is_constant(node: Node) -> bool:
    return syntax.has_keyword(node, "constexpr", "const")


def is_closed(value: Value) -> bool:
    """Whether the value is the same for every choice of template arguments."""
    return all(leaf.constant is not None for leaf in value.leaves())


def named(declaration: Declaration, home: Scope) -> Value:
    """A constant of a namespace or a class, or of a function that is worked out in place."""
    node = declaration.node
    is_member = node.type == "field_declaration" and not syntax.has_keyword(node, "static")
    if is_member or not is_constant(node):
        raise OutsideVariable(declaration, home)

    def read() -> Value:
        scope = home.child(folding=True)
        value = variables.initial(names.declared_type(node, declaration.declarator, scope), declaration, scope)
        if value is None or not value.static:
            raise Untranslatable(f"`{declaration.name}` has no value at compile time", node)
        return value

    def read_and_publish() -> Value:
        return publish(declaration.name, read(), syntax.leading_comments(node), home)

    if any(scope.names for scope in home.chain()):
        return read()
    return home.reader.once((node.id, declaration.name), read_and_publish)


def built_in(name: str, number: int, scope: Scope) -> Value:
    return scope.reader.once(name, lambda: publish(name, literal(number, INT32), [], scope))


def publish(name: str, value: Value, comments: list[str], scope: Scope) -> Value:
    """Give a constant a name in the module, if plain Python can write it."""
    if not is_closed(value):
        return value
    value = settled(value)
    name = scope.reader.module.claim(name)
    scope.reader.module.define(name, "\n".join([*comments, f"{name} = {value.text}"]))
    return renamed(value, name)


def settled(value: Value) -> Value:
    """A closed value in a form that also runs outside a kernel, with no casts in it."""
    if value.parts is not None:
        assert isinstance(value.type, Array | Record)
        return records.composite(value.type, {key: settled(part) for key, part in value.parts.items()})
    assert value.constant is not None
    if isinstance(value.type, Enumeration):
        return value
    if isinstance(value.type, Record):
        return Value(f"0x{int(value.constant):X}", value.type, constant=value.constant, static=True)
    assert isinstance(value.type, Scalar)
    if not math.isfinite(value.constant):
        return Value(f'float("{value.constant}")', value.type, constant=value.constant, static=True)
    is_plain = value.type.is_integer and value.type != BOOL or value.binding == Binding.ATOM
    if is_plain and value.held is None and "vf." not in value.text:
        return replace(value, variable=None)
    return literal(value.constant, value.type)
