"""Structs, unions, arrays and enums: their types, their construction and their members."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from tree_sitter import Node

from . import arithmetic, constants, expressions, names, syntax, templates, variables
from .index import Declaration, declared, owner_of
from .literals import fits, literal
from .model import (
    BOOL,
    INT32,
    INT64,
    UINT32,
    UINT64,
    Array,
    Binding,
    Entity,
    Enumeration,
    Name,
    Record,
    Scalar,
    Type,
    Value,
    typed,
)
from .module import INDENT, spellings
from .scope import Scope
from .syntax import Untranslatable, blame, children, field, text

_MAX_PARTS = 4096


def attribute(name: str) -> str:
    """A NamedTuple's fields cannot start with an underscore."""
    return next(iter(spellings(name.lstrip("_") + "_" * name.startswith("_"))))


def is_plain(type_: Type) -> bool:
    """Whether Python has it as one value. Any other struct, and any array, is split into its parts."""
    if isinstance(type_, Record) and not type_.is_union:
        return all(map(_is_plain_field, type_.fields().values()))
    return not isinstance(type_, Array)


def _is_plain_field(type_: Type) -> bool:
    """A class cannot mention the type parameters of a function."""
    return isinstance(type_, Enumeration) or isinstance(type_, Scalar) and type_.known


def part_types(type_: Type) -> Mapping[str, Type]:
    _count_parts(type_, 0)
    if isinstance(type_, Array):
        if type_.length is None:
            raise Untranslatable("an array needs a fixed length")
        return dict.fromkeys(map(str, range(type_.length)), type_.element)
    assert isinstance(type_, Record)
    return type_.fields()


def _count_parts(type_: Type, count: int) -> int:
    """`count` plus the parts of `type_` at every level, if that is within the limit."""
    if isinstance(type_, Array):
        count += (type_.length or 0) * (1 + _count_parts(type_.element, 0))
    elif isinstance(type_, Record):
        for one in type_.fields().values():
            count = _count_parts(one, count + 1)
    if count > _MAX_PARTS:
        raise Untranslatable(f"an array or a struct may have {_MAX_PARTS} parts at most")
    return count


def storage(union: Record) -> Scalar:
    """The unsigned integer that stands for a union."""
    sizes = {one.bits if isinstance(one, Scalar) and one.known else 0 for one in union.fields().values()}
    if len(sizes) != 1 or 0 in sizes:
        raise Untranslatable(f"the members of the union `{union.text}` are not numbers of one size")
    return Scalar(f"uint{sizes.pop()}")


def composite(type_: Array | Record, parts: Mapping[str, Value]) -> Value:
    listed = ", ".join(part.text for part in parts.values())
    spelled = f"({listed}{',' * (len(parts) == 1)})" if isinstance(type_, Array) else f"{type_.text}({listed})"
    writable = all(part.text for part in parts.values()) and (isinstance(type_, Array) or is_plain(type_))
    return Value(spelled * writable, type_, static=all(part.static for part in parts.values()), parts=parts)


def zero(type_: Type) -> Value:
    if isinstance(type_, Scalar):
        return arithmetic.assignable(literal(0, INT32), type_)
    return variables.constructed(type_, [], {})


def aggregate(
    type_: Array | Record, values: list[Value], by_name: dict[str, Value], default: Callable[[str], Value]
) -> Value:
    types = part_types(type_)
    if len(values) > len(types) or by_name.keys() - types.keys():
        raise Untranslatable(f"these are not the fields of {type_.text}")
    given = dict(zip(types, values, strict=False)) | by_name
    if isinstance(type_, Record) and type_.is_union:
        key, value = next(iter(given.items()), (next(iter(types)), literal(0, INT32)))
        return replace(arithmetic.bitcast(variables.converted_to(types[key], value), storage(type_)), type=type_)
    for key, value in given.items():
        inner = types[key]
        has_several = isinstance(inner, Record) and not inner.is_union and len(inner.fields()) > 1
        if has_several and isinstance(value.type, Scalar):
            raise Untranslatable(f"put braces around the values for `{key}`")
    parts = {key: variables.converted_to(one, given.get(key) or default(key)) for key, one in types.items()}
    return composite(type_, parts)


def select(owner: Value, key: str) -> Value:
    """`owner.key`."""
    if not isinstance(owner.type, Record):
        raise Untranslatable(f"a {owner.type.text} has no field `{key}`")
    type_ = owner.type.fields().get(key)
    if type_ is None:
        found = names.member(owner.type, key)
        if not isinstance(found, Value):
            raise Untranslatable(f"`{key}` is not a field")
        return found
    if owner.type.is_union:
        assert isinstance(type_, Scalar)
        return replace(arithmetic.bitcast(replace(owner, type=storage(owner.type)), type_), variable=None)
    return part(owner, key, f".{attribute(key)}", type_)


def part(owner: Value, key: str, access: str, type_: Type) -> Value:
    known = (owner.parts or {}).get(key)
    if known is not None and not (owner.text.isidentifier() and constants.is_closed(known)):
        return known
    if not owner.text:
        raise Untranslatable("this array lives in separate variables, so its index must be a plain constant")
    spelled = owner.within(Binding.ATOM) + access
    if known is not None:
        return replace(known, text=spelled, binding=Binding.ATOM)
    value = typed(spelled, type_, static=owner.static)
    return replace(value, held=None) if owner.static and type_ != BOOL else value


def record(found: list[Declaration], name: Name, home: Scope) -> Record:
    specialised = [one for one in found if _pattern(one.node) is not None]
    general = [one for one in found if one not in specialised]
    if not general:
        raise Untranslatable(f"`{name.text}` is specialised, but its template is not in any file read")
    primary = next((one.node for one in general if one.node.child_by_field_name("body")), general[0].node)
    parameters = templates.parameters_of(primary)
    scope = templates.bind(parameters, name.arguments or [], {}, home)
    if scope is home:
        place = id(home) if any(level.names or level.frame for level in home.chain()) else None
        return home.reader.once((primary.id, place), lambda: _Struct(name.text, primary, scope).record)
    arguments = [scope.names[parameter.name] for parameter in parameters]
    words = re.findall(r"\w+", " ".join(one.text for one in arguments if isinstance(one, Value | Type)))
    general_case = _Struct("_".join([name.text, *words]), primary, scope).record
    cases = [one.node for one in specialised if not any(map(templates.is_decorated, _pattern(one.node) or []))]
    cases.sort(key=lambda node: -len(templates.parameters_of(node)))

    def member(wanted: Name) -> Entity | None:
        matches = [(node, *_matches(node, arguments, home)) for node in cases]
        is_certain = any(test.constant == 1 for _, test, _ in matches)  # This is how a recursion ends.
        result = None if is_certain else general_case.member(wanted)
        for node, test, bound in matches:
            special = None if test.constant == 0 else _Struct(name.text, node, bound).record.member(wanted)
            result = templates.choose(test, special, result) if special and result else special or result
        return result

    def no_fields() -> Mapping[str, Type]:
        raise Untranslatable(f"`{name.text}` has specialisations, so only its static members translate")

    return replace(general_case, member=member, fields=no_fields) if cases else general_case


def _pattern(node: Node) -> list[Node] | None:
    name = node.child_by_field_name("name")
    return syntax.qualified(name)[-1].arguments if name else None


def _matches(node: Node, arguments: list[Entity], home: Scope) -> tuple[Value, Scope]:
    """When a specialisation applies, and what its own parameters then are."""
    parameters, patterns = templates.parameters_of(node), _pattern(node) or []
    open_scope, deduced = templates.placeholders(parameters, home), dict[str, Entity]()
    for pattern, actual in zip(patterns, arguments, strict=False):
        templates.deduce(templates.argument(pattern, open_scope), actual, deduced)
    scope = templates.bind(parameters, [], deduced, home)
    tests = [templates.same(a, templates.argument(p, scope)) for p, a in zip(patterns, arguments, strict=False)]
    tests = [test for test in tests if test.constant != 1] or [literal(1, BOOL)]
    return functools.reduce(functools.partial(arithmetic.binary, "&&"), tests), scope


def items_of(node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    return children(body) if body else []


def class_scope(node: Node, outer: Scope) -> Scope:
    """The members of a class and of its bases, with the methods that are defined outside it."""
    scope = replace(outer.child(), is_class=True)
    title = node.child_by_field_name("name")
    own_name = syntax.qualified(title)[-1].name if title else ""
    called = set(re.findall(r"(\w+)\s*\(", text(node)))
    bases = functools.cache(lambda: list(_bases(node, outer)))

    def elsewhere(name: Name) -> Entity | None:
        named = outer.reader.index.named(name.text) if name.text in called else []
        methods = [one for _, one in named if own_name and owner_of(one) == own_name]
        if methods:
            return names.from_declarations(methods, name, scope, scope)
        return next(filter(None, (base.member(name) for base in bases())), None)

    scope.finders.append(elsewhere)
    names.declare_lazily([item for item in items_of(node) if not _is_constructor(item)], scope)
    return scope


def _bases(node: Node, scope: Scope) -> Iterator[Record]:
    """A base that depends on a template parameter need not be at hand, since it can hide no name."""
    parameters = {one.name for one in templates.parameters_of(node)}
    for base in (base for one in children(node) if one.type == "base_class_clause" for base in children(one)):
        try:
            type_ = None if base.type == "access_specifier" else names.type_of(base, scope)
        except Untranslatable:
            if parameters.isdisjoint(re.findall(r"\w+", text(base))):
                raise
        else:
            yield from [type_] if isinstance(type_, Record) else []


def _is_constructor(item: Node) -> bool:
    return item.type == "function_definition" and item.child_by_field_name("type") is None


def _changes_copying(item: Node) -> bool:
    """A copy constructor or an `operator=`, unless it is `= default`."""
    if item.type != "function_definition" or item.child_by_field_name("body") is None:
        return False
    name, taken = syntax.declarator(item).identifier, syntax.parameters(item)
    copies = _is_constructor(item) and [text(field(one, "type")) for one in taken] == [name]
    return copies or name.replace(" ", "") == "operator="


def _class_name(name: str, node: Node, scope: Scope) -> str:
    """One name for each choice of template arguments."""
    arguments = [one.text for level in scope.chain() for one in level.names.values() if isinstance(one, Value | Type)]
    return scope.reader.once(("class", node.id, *arguments), lambda: scope.reader.module.claim(name))


class _Struct:
    def __init__(self, name: str, node: Node, outer: Scope) -> None:
        self._node, self._scope = node, class_scope(node, outer)
        self._declarations = {
            one.name: one
            for item in items_of(node)
            for one in declared(item)
            if one.node.type == "field_declaration" and not syntax.has_keyword(item, "static")
        }
        spelled = _class_name(name, node, outer) if self._declarations else name
        is_union = node.type == "union_specifier"
        self.record = Record(spelled, functools.cache(self._fields), self._construct, self._member, is_union)

    def _member(self, name: Name) -> Entity | None:
        return next(filter(None, (finder(name) for finder in reversed(self._scope.finders))), None)

    def _fields(self) -> Mapping[str, Type]:
        syntax.require_parsed(self._node)
        if any(child.type == "base_class_clause" for child in children(self._node)):
            raise Untranslatable(f"`{self.record.text}` has a base class", self._node)
        if any(map(_changes_copying, items_of(self._node))):
            raise Untranslatable(f"`{self.record.text}` has its own way to be copied", self._node)
        fields = {
            key: names.declared_type(one.node, one.declarator, self._scope) for key, one in self._declarations.items()
        }
        if any(child.type == "bitfield_clause" for item in items_of(self._node) for child in item.children):
            raise Untranslatable(f"`{self.record.text}` has a bit field", self._node)
        if fields and not self.record.is_union and all(map(_is_plain_field, fields.values())):
            self._define(fields)
        return fields

    def _define(self, fields: Mapping[str, Type]) -> None:
        lines: list[str] = []
        optional = True
        for key, type_ in reversed(list(fields.items())):
            declaration = self._declarations[key]
            default = variables.initial(type_, declaration, self._scope) if optional else None
            optional = default is not None and constants.is_closed(default)
            value = f" = {constants.settled(default).text}" if default and optional else ""
            lines[:0] = [*syntax.leading_comments(declaration.node), f"{attribute(key)}: {type_.text}{value}"]
        head = [*syntax.leading_comments(self._node), f"class {self.record.text}(NamedTuple):"]
        self._scope.reader.module.define(self.record.text, "\n".join(head + [INDENT + line for line in lines]))

    def _default(self, key: str) -> Value:
        type_ = self.record.fields()[key]
        return variables.initial(type_, self._declarations[key], self._scope) or zero(type_)

    def _construct(self, values: list[Value], by_name: dict[str, Value]) -> Value:
        constructors = [item for item in items_of(self._node) if _is_constructor(item)]
        constructors = [item for item in constructors if item.child_by_field_name("body")]
        fitting = [item for item in constructors if self._takes(item, values)]
        if len(fitting) > 1:
            fitting = [item for item in fitting if self._takes(item, values, exactly=True)]
        if len(fitting) == 1:
            with blame(fitting[0]):
                values, by_name = [], self._initialised(fitting[0], values)
        elif constructors and values:
            raise Untranslatable(f"no one constructor of `{self.record.text}` fits these arguments")
        return aggregate(self.record, values, by_name, self._default)

    def _takes(self, constructor: Node, values: list[Value], *, exactly: bool = False) -> bool:
        nodes = syntax.parameters(constructor)
        if exactly:
            return all(names.type_of(n, self._scope) == value.type for n, value in zip(nodes, values, strict=False))
        return sum(syntax.declarator(node).value is None for node in nodes) <= len(values) <= len(nodes)

    def _initialised(self, constructor: Node, values: list[Value]) -> dict[str, Value]:
        scope = variables.with_arguments(constructor, values, self._scope)
        lists = [child for child in children(constructor) if child.type == "field_initializer_list"]
        steps = [children(item) for one in lists for item in children(one)]
        for statement in children(field(constructor, "body")):
            step = next(iter(children(statement)), statement)
            if step.type != "assignment_expression" or field(step, "operator").type != "=":
                raise Untranslatable("a constructor may only assign to its fields", statement)
            steps.append(children(step))
        fields, given = self.record.fields(), dict[str, Value]()
        for name, initialiser in steps:
            key = text(name).removeprefix("this->")
            if key not in fields:
                raise Untranslatable("a constructor may only assign to its fields", name)
            given[key] = variables.from_list(fields[key], initialiser, scope)
        return given


def enumeration(declaration: Declaration, home: Scope) -> Type:
    node = declaration.node
    if not syntax.has_keyword(node, "class", "struct"):
        base = node.child_by_field_name("base")
        if base:
            return names.type_of(base, home)
        numbers = [0, *_numbered(node, home).values()]
        return next((one for one in (INT32, UINT32, INT64) if fits((min(numbers), max(numbers)), one)), UINT64)

    def define() -> Enumeration:
        name, members = home.reader.module.claim(declaration.name), _numbered(node, home)
        if not members or any(attribute(key) != key for key in members):
            raise Untranslatable(f"the members of `{name}` cannot be those of a Python enum", node)
        lines = [*syntax.leading_comments(node), f"class {name}(Enum):"]
        home.reader.module.define(name, "\n".join(lines + [f"{INDENT}{k} = {n}" for k, n in members.items()]))
        return Enumeration(name, members)

    return home.reader.once(node.id, define)


def enumerator(declaration: Declaration, home: Scope) -> Value:
    """A member of an unscoped enum, which is just an integer."""

    def define() -> Value:
        enum = next(node for node in syntax.ancestors(declaration.node) if node.type == "enum_specifier")
        type_ = enumeration(Declaration("", enum), home)
        assert isinstance(type_, Scalar)
        value = literal(_numbered(enum, home)[declaration.name], type_)
        return constants.publish(declaration.name, value, syntax.leading_comments(declaration.node), home)

    return home.reader.once(declaration.node.id, define)


def _numbered(enum: Node, home: Scope) -> dict[str, int]:
    members, scope, number = dict[str, int](), home.child(folding=True), -1
    for item in items_of(enum):
        spelled = item.child_by_field_name("value")
        constant = number + 1 if spelled is None else expressions.evaluate(spelled, scope).constant
        if constant is None:
            raise Untranslatable("this enumerator depends on template arguments", item)
        number = members[text(field(item, "name"))] = int(constant)
        scope.names[text(field(item, "name"))] = literal(number, INT64)
    return members
