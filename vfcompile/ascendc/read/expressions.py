"""C++ expressions as Python expressions."""

import ast
import functools
import json
from collections.abc import Callable
from dataclasses import replace

from tree_sitter import Node

from . import api, arithmetic, calls, library, names, pointers, records, syntax, variables
from .literals import literal, read_number
from .model import (
    AUTO,
    BOOL,
    DEDUCED,
    INT32,
    INT64,
    STRING,
    UINT64,
    VOID,
    Array,
    Binding,
    Callables,
    Entity,
    Name,
    Pointer,
    Register,
    Scalar,
    Tensor,
    Type,
    Value,
    Variable,
    typed,
)
from .scope import Scope
from .syntax import Untranslatable, blame, children, field, quote, text

_CASTS = ("static_cast", "reinterpret_cast", "const_cast")
_PREFIXES = ("unary_expression", "pointer_expression")
_MAX_CHOICES = 32
_MAX_TEXT = 100_000
_PRECEDENCE = {
    symbol: level
    for level, symbols in enumerate(["|| or", "&& and", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"])
    for symbol in symbols.split()
}


def evaluate(node: Node, scope: Scope) -> Value:
    with blame(node):
        if node.type in names.NAMES or node.type in ("type_descriptor", "parameter_declaration", "field_expression"):
            return as_value(names.entity(node, scope), node)
        if node.type in ("assignment_expression", "update_expression"):
            raise Untranslatable(f"{quote(node)} changes a variable inside an expression; make it a statement")
        if node.type not in _HANDLERS:
            raise Untranslatable(f"{quote(node)} has no form in a kernel")
        value = _HANDLERS[node.type](node, scope)
        if len(value.text) > _MAX_TEXT:
            raise Untranslatable(f"this expression comes to more than {_MAX_TEXT:,} characters")
        return value


def as_value(found: Entity, node: Node) -> Value:
    if isinstance(found, Callables):
        return found.as_value()
    if not isinstance(found, Value):
        raise Untranslatable(f"{quote(node)} is a type, where a value is needed")
    return found


def _number(node: Node, _: Scope) -> Value:
    spelling = text(node)
    value = read_number(spelling.lstrip("+-"))
    return unary("-", value) if spelling[0] == "-" else value


def _string(node: Node, _: Scope) -> Value:
    pieces = children(node) if node.type == "concatenated_string" else [node]
    try:
        joined = "".join(ast.literal_eval(text(piece)) for piece in pieces)
    except SyntaxError, ValueError:
        raise Untranslatable(f"the string {quote(node)} has no Python form") from None
    return Value(json.dumps(joined, ensure_ascii=False), STRING, static=True)


def unary(symbol: str, value: Value) -> Value:
    if symbol == "*":
        return element(value, literal(0, INT32))
    if symbol == "&":
        # An op takes its options by address.
        if not value.static:
            raise Untranslatable("a kernel's variables have no address")
        return value
    return arithmetic.unary(symbol, value)


def binary(symbol: str, left: Value, right: Value) -> Value:
    if symbol == "+" and isinstance(right.type, Pointer):
        left, right = right, left
    if isinstance(left.type, Pointer):
        return pointers.moved(symbol, left, right)
    result = arithmetic.binary(symbol, left, right)
    if symbol == "/" and left.text == library.REGISTER_BYTES and right.text.startswith("vf.sizeof("):
        lanes = right.text.replace("sizeof", "lanes", 1)
        return replace(result, text=lanes, binding=Binding.ATOM) if right.binding == Binding.ATOM else result
    return result


def _prefix(node: Node, scope: Scope) -> Value:
    symbol, operand = node.children[0].type, field(node, "argument")
    if symbol == "&" and operand.type == "subscript_expression":
        pointer, index = _subscript_operands(operand, scope)
        return binary("+", pointer, index)
    if symbol == "*" and (punned := _type_pun(operand, scope)) is not None:
        return punned
    return unary(symbol, evaluate(operand, scope))


def _type_pun(node: Node, scope: Scope) -> Value | None:
    """`*(float*)&bits`, given what follows the first star."""
    while node.type == "parenthesized_expression":
        node = children(node)[0]
    target, operand = cast_parts(node)
    if target is None or not text(operand).startswith("&") or operand.type != "pointer_expression":
        return None
    type_ = names.type_of(target, scope)
    source = field(operand, "argument")
    if not isinstance(type_, Pointer) or source.type == "subscript_expression":
        return None
    return arithmetic.bitcast(evaluate(source, scope), type_.element)


def cast_parts(node: Node) -> tuple[Node | None, Node]:
    """The type and the operand, if `node` is a cast."""
    if node.type == "cast_expression":
        return field(node, "type"), field(node, "value")
    if node.type == "call_expression":
        name, arguments = syntax.qualified(field(node, "function"))[0]
        if name in _CASTS and arguments:
            return arguments[0], children(field(node, "arguments"))[0]
    return None, node


def cast_type(node: Node, scope: Scope) -> Type | None:
    target, _ = cast_parts(node)
    return None if target is None else names.type_of(target, scope)


def _chain(node: Node, scope: Scope) -> Value:
    """A run of operators, grouped anew: the grammar may read `(T)-1` as a subtraction, and `(n)-1` as a cast."""
    items = _flatten(node, scope)

    def operand() -> Value:
        item = items.pop(0)
        if isinstance(item, str):
            return unary(item, operand())
        if isinstance(item, functools.partial):
            return item(operand())
        if isinstance(item, Value | Callables):
            return as_value(item, node)
        if not items or isinstance(items[0], str) and items[0] not in ("+", "-", "*", "&"):
            raise Untranslatable(f"{quote(node)} has a type where a value is needed")
        return _converted(item, operand())

    def above(level: int) -> Value:
        left = operand()
        while items and _PRECEDENCE.get(symbol := str(items[0]), level) >= level:
            items.pop(0)
            left = binary(symbol, left, above(_PRECEDENCE.get(symbol, level) + 1))
        return left

    return above(0)


def _flatten(node: Node, scope: Scope) -> list[Entity | str | functools.partial[Value]]:
    if node.type == "binary_expression":
        symbol = field(node, "operator").type
        return [*_flatten(field(node, "left"), scope), symbol, *_flatten(field(node, "right"), scope)]
    if node.type in _PREFIXES:
        operand = field(node, "argument")
        return [node.children[0].type, *_flatten(operand, scope)] if _may_split(operand) else [_prefix(node, scope)]
    if node.type == "cast_expression":
        target, operand = names.entity(field(node, "type"), scope), field(node, "value")
        if isinstance(target, Value) and text(operand)[0] in "+-*&":
            if operand.type == "number_literal":
                return [target, text(operand)[0], read_number(text(operand)[1:])]
            symbol, rest = text(operand)[0], field(operand, "argument")
            if text(operand).startswith("&&"):
                symbol, rest = "&&", field(rest, "argument")
            return [target, symbol, *_flatten(rest, scope)]
        return [functools.partial(_cast, node, scope), *_flatten(operand, scope)]
    return [names.entity(node, scope)]


def _may_split(node: Node) -> bool:
    """Whether a prefix operator may apply to only the start of this operand, as in `-(n) + 1` or `-(T) - 1`."""
    while node.type in _PREFIXES:
        node = field(node, "argument")
    if node.type == "cast_expression":
        return text(field(node, "value"))[0] in "+-*&" or _may_split(field(node, "value"))
    return node.type == "parenthesized_expression" and children(node)[0].type in names.NAMES


def _cast(node: Node, scope: Scope, value: Value) -> Value:
    target, _ = cast_parts(node)
    assert target is not None
    type_ = names.type_of(target, scope)
    # A cast to a const reference converts into a temporary; any other reference reads the same bits.
    converts = syntax.has_keyword(target, "const") and not text(node).startswith("reinterpret_cast")
    if isinstance(type_, Scalar) and syntax.declarator(target).reference and not converts:
        return arithmetic.bitcast(value, type_)
    return _converted(type_, value)


def _converted(type_: Type, value: Value) -> Value:
    source = value.type
    if type_ == VOID:
        return Value("" if value.variable or value.static else value.text, VOID)
    if type_ in (INT64, UINT64) and isinstance(source, Pointer):
        return pointers.viewed(value, pointers.ADDRESS_BITS)
    if isinstance(type_, Scalar):
        return arithmetic.cast(value, type_)
    if isinstance(type_, Pointer) and isinstance(source, Pointer):
        return pointers.viewed(value, type_)
    if source == type_ or not isinstance(type_, Register | Pointer):
        return variables.converted_to(type_, value)
    if isinstance(type_, Register) and isinstance(source, Register) and source.trait != type_.trait:
        if type_.trait != "RegTraitNumOne":
            raise Untranslatable("this cast may read one register as two")
        value = _plane(value, literal(0, INT32))
    elif type(source) is not type(type_):
        raise Untranslatable(f"cannot cast a {source.text} to a {type_.text}")
    return Value(f"{value.within(Binding.ATOM)}.view({type_.element.text})", type_, variable=value.variable)


def _call(node: Node, scope: Scope) -> Value:
    target, operand = cast_parts(node)
    if target is not None:
        return _cast(node, scope, evaluate(operand, scope))
    if field(node, "function").type == "lambda_expression":
        return calls.called_lambda(node, scope)
    function, arguments = names.entity(field(node, "function"), scope), field(node, "arguments")
    if not isinstance(function, Value | Callables):
        if isinstance(function, Scalar) and len(children(arguments)) == 1:
            return _converted(function, evaluate(children(arguments)[0], scope))
        return variables.from_list(function, arguments, scope)
    return called(function, arguments, scope)


def called(function: Value | Callables, arguments: Node, scope: Scope) -> Value:
    values = [evaluate(argument, scope) for argument in children(arguments)]
    if isinstance(function, Callables):
        return function.call(values)
    if isinstance(function.type, Tensor):
        return pointers.tensor_method(function, Name("GetValue")).call(values)
    if function.type == AUTO and function.static:
        return api.apply(function.text, values)
    if values or not function.static:
        raise Untranslatable(f"`{function.text}` is not a function")
    return function  # Such as `GetVecLen()`, which we know as a constant.


def selected(owner: Value, name: Name) -> Entity:
    """`owner.name`."""
    if isinstance(owner.type, Tensor):
        return pointers.tensor_method(owner, name)
    if owner.type == library.REG_TRAIT and name.text == "REG_NUM":
        return library.register_count(owner)
    return records.select(owner, name.text)


def _subscript_operands(node: Node, scope: Scope) -> tuple[Value, Value]:
    return evaluate(field(node, "argument"), scope), _index(node, scope)


def _index(node: Node, scope: Scope) -> Value:
    indices = children(field(node, "indices"))
    if len(indices) != 1:
        raise Untranslatable("one index is needed")
    return evaluate(indices[0], scope)


def _subscript(node: Node, scope: Scope) -> Value:
    owner = field(node, "argument")
    if owner.type == "field_expression" and text(field(owner, "field")) == "reg":
        register = evaluate(field(owner, "argument"), scope)
        if isinstance(register.type, Register):
            return _plane(register, _index(node, scope))
    return element(*_subscript_operands(node, scope))


def _plane(register: Value, index: Value) -> Value:
    assert isinstance(register.type, Register)
    if register.type.trait == "RegTraitNumOne" and index.constant == 0:
        return register
    return Value(f"{register.text}.reg[{index.text}]", Register(DEDUCED), variable=register.variable)


def element(owner: Value, index: Value) -> Value:
    if isinstance(owner.type, Tensor):
        return pointers.moved("+", owner, index)
    if isinstance(owner.type, Pointer):
        value = typed(f"{owner.within(Binding.ATOM)}[{index.text}]", owner.type.element, variable=Variable(""))
        return replace(value, address=owner if index.constant == 0 else pointers.moved("+", owner, index))
    if not isinstance(owner.type, Array):
        raise Untranslatable(f"a {owner.type.text} has no elements")
    if not index.static:
        return _chosen_element(owner, owner.type, index)
    if index.constant is not None and not 0 <= index.constant < (owner.type.length or 0):
        raise Untranslatable(f"the index {index.constant} is outside the array")
    return records.part(owner, str(index.constant), f"[{index.text}]", owner.type.element)


def _chosen_element(owner: Value, array: Array, index: Value) -> Value:
    """A kernel has no arrays at run time, but it can choose among a few numbers."""
    if not isinstance(array.element, Scalar) or not 0 < (array.length or 0) <= _MAX_CHOICES:
        raise Untranslatable(f"this index must be a constant, unless the array holds up to {_MAX_CHOICES} numbers")
    *others, result = (variables.part_of(owner, key) for key in records.part_types(array))
    for position, one in reversed(list(enumerate(others))):
        result = arithmetic.choose(arithmetic.binary("==", index, literal(position, INT32)), one, result)
    return replace(result, variable=None)


def _sizeof(node: Node, scope: Scope) -> Value:
    found = names.entity(children(node)[0], scope)
    if isinstance(found, Callables):
        raise Untranslatable("a function has no size")
    return library.size_of(found.type if isinstance(found, Value) else found)


def _conditional(node: Node, scope: Scope) -> Value:
    test, yes, no = (evaluate(field(node, role), scope) for role in ("condition", "consequence", "alternative"))
    return arithmetic.choose(arithmetic.condition(test), yes, no)


_HANDLERS: dict[str, Callable[[Node, Scope], Value]] = {
    "number_literal": _number,
    "true": lambda *_: literal(1, BOOL),
    "false": lambda *_: literal(0, BOOL),
    "string_literal": _string,
    "concatenated_string": _string,
    "parenthesized_expression": lambda node, scope: evaluate(children(node)[0], scope),
    **dict.fromkeys((*_PREFIXES, "binary_expression", "cast_expression"), _chain),
    "call_expression": _call,
    "subscript_expression": _subscript,
    "sizeof_expression": _sizeof,
    "conditional_expression": _conditional,
    "compound_literal_expression": lambda node, scope: variables.from_list(
        names.type_of(field(node, "type"), scope), field(node, "value"), scope
    ),
}
