"""Initialising, declaring and assigning variables."""

from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from . import arithmetic, constants, expressions, names, pointers, records, syntax
from .index import Declaration
from .literals import converted, fits, literal, renamed
from .model import (
    AUTO,
    BOOL,
    DEDUCED,
    DOUBLE,
    INT32,
    INT64,
    STRING,
    UINT64,
    UNALIGN,
    VOID,
    Array,
    Enumeration,
    Opaque,
    Pointer,
    Record,
    Register,
    Scalar,
    Tensor,
    Type,
    Value,
    Variable,
    is_register,
    typed,
)
from .module import names_in
from .scope import Scope
from .syntax import Untranslatable, blame, children, field, text

LISTS = ("initializer_list", "argument_list", "parameter_list")


def converted_to(type_: Type, value: Value) -> Value:
    """C++'s implicit conversion."""
    if type_ == AUTO or value.type == type_:
        return value
    if type_ in (INT64, UINT64) and _is_address(value.type):
        return value
    if isinstance(type_, Scalar):
        return _converted_scalar(type_, value)
    if isinstance(type_, Pointer) and type_.is_void and isinstance(value.type, Pointer):
        return pointers.viewed(value, type_)
    if value.type == AUTO or type(value.type) is type(type_) and isinstance(type_, Register | Pointer | Tensor | Array):
        return value
    if isinstance(type_, Enumeration) and value.constant in type_.members.values():
        return _enumerator(type_, value)
    if isinstance(type_, Record) and not isinstance(value.type, Record):
        return type_.construct([value], {})
    raise Untranslatable(f"cannot make a {type_.text} of a {value.type.text}")


def _is_address(type_: Type) -> bool:
    return isinstance(type_, Pointer) and type_.is_integer


def _converted_scalar(type_: Scalar, value: Value) -> Value:
    source = value.type
    if isinstance(source, Scalar) and value.held is None:
        if source.is_integer and type_.is_integer and type_ != BOOL and fits(value.bounds, type_):
            return replace(value, type=type_, limits=value.bounds)
        if value.constant is not None and type_.is_float and value.text.lstrip("-")[0].isdigit():
            return literal(converted(value.constant, type_), type_)
    return arithmetic.cast(value, type_)


def _enumerator(type_: Enumeration, value: Value) -> Value:
    found = names.member(type_, next(key for key, number in type_.members.items() if number == value.constant))
    assert isinstance(found, Value)
    return found


def constructed(type_: Type, values: list[Value], by_name: dict[str, Value]) -> Value:
    """`Type{...}` or `Type(...)`."""
    if isinstance(type_, Array):
        sized = Array(type_.element, len(values) if type_.length is None else type_.length)
        return records.aggregate(sized, values, by_name, lambda _: records.zero(type_.element))
    if len(values) == 1 and not (isinstance(type_, Record) and values[0].type != type_):
        return converted_to(type_, values[0])
    if isinstance(type_, Record):
        return type_.construct(values, by_name)
    if isinstance(type_, Scalar | Enumeration) and not values:
        return converted_to(type_, literal(0, INT32))
    if isinstance(type_, Register | Opaque) and is_register(type_) and type_ != UNALIGN and not values:
        return Value(f"{type_.spelling or type_.text}()", type_)
    raise Untranslatable(f"cannot make a {type_.text} of {len(values)} values")


def from_list(type_: Type, node: Node, scope: Scope) -> Value:
    """The value that an initialiser gives to a `type_`."""
    with blame(node):
        if node.type not in LISTS:
            return converted_to(type_, expressions.evaluate(node, scope))
        values, by_name = list[Value](), dict[str, Value]()
        for item in children(node):
            key = text(field(item, "designator"))[1:] if item.type == "initializer_pair" else None
            item = item if key is None else field(item, "value")
            if item.type == "initializer_list":
                value = from_list(_part_type(type_, key, len(values)), item, scope)
            else:
                value = expressions.evaluate(item, scope)
            if key is None:
                values.append(value)
            else:
                by_name[key] = value
        return constructed(type_, values, by_name)


def _part_type(type_: Type, key: str | None, position: int) -> Type:
    if isinstance(type_, Array):
        return type_.element
    fields = type_.fields() if isinstance(type_, Record) else {}
    found = fields.get(key or next(iter(list(fields)[position:]), ""))
    if found is None:
        raise Untranslatable(f"these braces fit no part of a {type_.text}")
    return found


def initial(type_: Type, declaration: Declaration, scope: Scope) -> Value | None:
    node = declaration.declarator.value or declaration.declarator.parameters
    if node is None and isinstance(type_, Record) and constants.is_constant(declaration.node):
        return type_.construct([], {})
    return None if node is None else from_list(type_, node, scope)


def with_arguments(function: Node, values: list[Value], home: Scope) -> Scope:
    """A scope in which the parameters of `function` stand for these values, or for their defaults."""
    scope = home.child()
    for position, node in enumerate(syntax.parameters(function)):
        declarator = syntax.declarator(node)
        value = values[position] if position < len(values) else expressions.evaluate(field(node, "default_value"), home)
        scope.names[declarator.identifier] = converted_to(names.declared_type(node, declarator, home), value)
    return scope


def new_variable(name: str, type_: Type, scope: Scope, *, split: bool = False) -> Value:
    """A Python variable for a C++ one, or one for each part of a struct or an array."""
    if not records.is_plain(type_) or split and isinstance(type_, Record) and not type_.is_union:
        types = records.part_types(type_)
        parts = {key: new_variable(f"{name.rstrip('_')}_{key}", one, scope, split=True) for key, one in types.items()}
        assert isinstance(type_, Array | Record)
        return replace(records.composite(type_, parts), text="")
    if type_ in (DOUBLE, VOID):
        raise Untranslatable(f"a kernel has no variables of type {type_.text}")
    variable = Variable(scope.local_name(name, type_.text))
    value = typed(variable.name, type_, variable=variable)
    if isinstance(type_, Record) and type_.is_union:
        value = replace(value, held=records.storage(type_))
    scope.function.variables[variable.name] = value
    return value


def annotation(value: Value, scope: Scope) -> str:
    """The Python type of a variable. That of an unalign register is filled in once its use is known."""
    if value.type == UNALIGN and value.variable is not None:
        assert isinstance(value.type, Opaque)
        scope.function.unaligned.append((value.variable, value.type.spelling))
        return f"\0{len(scope.function.unaligned) - 1}\0"
    spelling = value.type.spelling if isinstance(value.type, Register | Opaque) else ""
    return spelling or (value.held or value.type).text


def declare(declaration: Declaration, scope: Scope) -> list[str]:
    """A declaration inside a function."""
    node, declarator = declaration.node, declaration.declarator
    is_constant = constants.is_constant(node) and not declarator.pointers
    if syntax.has_keyword(node, "static") and not is_constant:
        raise Untranslatable("a kernel has no static variables")
    type_ = names.declared_type(node, declarator, scope)
    inner = scope.child(folding=syntax.has_keyword(node, "constexpr"))
    value = initial(type_, declaration, inner)
    if type_ == AUTO and (value is None or value.type == AUTO and not value.static):
        raise Untranslatable(f"cannot tell the type of `{declaration.name}`; write it instead of `auto`")
    if value is not None and declarator.reference and value.variable is not None and value.address is not None:
        pointer = new_variable(declaration.name, value.address.type, scope)
        scope.names[declaration.name] = expressions.unary("*", pointer)
        return [f"{pointer.text} = {value.address.text}"]
    if value is not None and (type_ == STRING or declarator.reference and value.variable is not None):
        scope.names[declaration.name] = value
        return []
    may_alias = declarator.value is not None and declarator.value.type in ("conditional_expression", "call_expression")
    if declarator.reference and (not is_constant or may_alias and value is not None and not value.static):
        raise Untranslatable("a reference must be to a variable")
    if value is not None and (type_ == AUTO or isinstance(type_, Array) or _is_address(value.type)):
        type_ = value.type
    if value is not None and value.static and is_constant and not isinstance(type_, Scalar) or type_ == DOUBLE:
        return _declare_constant(declaration.name, value, scope)
    return _declare_variable(declaration.name, type_, value, is_constant, scope)


def _declare_constant(name: str, value: Value | None, scope: Scope) -> list[str]:
    if value is None or not value.static:
        raise Untranslatable("the vector unit has no double")
    value = constants.settled(value) if constants.is_closed(value) and value.parts else value
    if not value.text or isinstance(value.type, Array) and not constants.is_closed(value):
        scope.names[name] = value
        return []
    spelled = scope.local_name(name, value.text)
    scope.names[name] = renamed(value, spelled)
    return [f"{spelled} = {value.text}"]


def _declare_variable(name: str, type_: Type, value: Value | None, is_constant: bool, scope: Scope) -> list[str]:
    if value is None and isinstance(type_, Record) and _has_defaults(type_):
        value = type_.construct([], {})
    target = new_variable(name, type_, scope, split=True)
    lines = list(_definitions(target, value, scope))
    if is_constant and value is not None and isinstance(type_, Scalar):
        limits = value.bounds if type_.is_integer else None
        target = replace(target, constant=value.constant, static=value.static, limits=limits)
    scope.names[name] = target
    return lines


def _has_defaults(record: Record) -> bool:
    """Zero is as good as any value for a field that C++ leaves unset."""
    return not any(isinstance(one, Pointer) or one == UNALIGN for one in record.fields().values())


def _definitions(target: Value, value: Value | None, scope: Scope) -> Iterator[str]:
    if target.parts is not None and value is not None and _is_call(value):
        yield from _definitions(target, None, scope)
        yield from assign(target, value)
    elif target.parts is not None:
        for key, part in target.parts.items():
            yield from _definitions(part, value and part_of(value, key), scope)
    elif value is None:
        spelled = annotation(target, scope)
        yield f"{target.text} = {spelled}()" if is_register(target.type) else f"{target.text}: {spelled}"
    elif target.held is not None and target.held != DEDUCED:
        yield f"{target.text}: {target.held.text} = {stored(value, target.held)}"
    else:
        yield f"{target.text} = {value.text}"


def stored(value: Value, type_: Scalar) -> str:
    """`value` for a place that converts to `type_` by itself, which makes an outer cast needless."""
    if value.operand is not None and value.text == f"{type_.text}({value.operand.text})":
        value = value.operand
    return arithmetic.assignable(replace(value, type=type_) if isinstance(value.type, Record) else value, type_).text


def part_of(value: Value, key: str) -> Value:
    if isinstance(value.type, Array):
        return records.part(value, key, f"[{key}]", value.type.element)
    return records.select(value, key)


def _at_once(lines: list[str]) -> list[str]:
    """Assignments, as one if a later one reads what an earlier one writes."""
    targets, sources, written = list[str](), list[str](), set[str]()
    overlaps = False
    for target, _, source in (line.partition(" = ") for line in lines):
        overlaps = overlaps or not written.isdisjoint(names_in(source))
        written.update(target.split(", "))
        targets.append(target)
        sources.append(source)
    return [f"{', '.join(targets)} = {', '.join(sources)}"] if overlaps else lines


def copy_of(name: str, value: Value, scope: Scope) -> list[str]:
    """Let `name` mean a local copy of `value` from here on."""
    return _declare_variable(name, value.type, value, False, scope)


def assign(target: Value, value: Value) -> list[str]:
    value = converted_to(target.type, value)
    if target.parts is not None and not target.text and _is_call(value):
        fields = [_written(part) for part in target.parts.values()]
        return [f"{', '.join(fields)}{',' * (len(fields) == 1)} = {value.text}"]
    if target.parts is not None and not target.text:
        return _at_once([line for key, part in target.parts.items() for line in assign(part, part_of(value, key))])
    is_declared = target.held is not None and target.held != DEDUCED
    return [f"{_written(target)} = {stored(value, target.held) if target.held and is_declared else value.text}"]


def _written(target: Value) -> str:
    if target.variable is None or target.static or target.text.endswith(")"):
        raise Untranslatable(f"a kernel cannot assign to `{target.text}`")
    target.variable.writes += 1
    return target.text


def _is_call(struct: Value) -> bool:
    """Then it is unpacked, since taking each field in turn would make the call again."""
    return struct.parts is None and struct.text.endswith(")")
