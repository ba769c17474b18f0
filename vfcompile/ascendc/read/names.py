"""Resolves C++ names and type spellings to types, values and functions."""

from tree_sitter import Node

from . import api, calls, constants, expressions, library, records, syntax, templates, variables
from .index import RECORDS, Declaration, declared, namespace_of, path_of
from .literals import read_number
from .model import (
    AUTO,
    DOUBLE,
    STRING,
    UINT8,
    VOID,
    Array,
    Callables,
    Entity,
    Enumeration,
    Name,
    Pointer,
    Record,
    Register,
    Scalar,
    Type,
    Value,
)
from .scope import Scope
from .syntax import CALLEE, VECTOR_FUNCTION, Declarator, Part, Untranslatable, blame, children, field, quote, text

NAMES = (
    "identifier", "type_identifier", "namespace_identifier", "primitive_type", "qualified_identifier",
    "template_type", "template_function", "dependent_type",
)  # fmt: skip
_VENDOR_NAMESPACES = {"", "AscendC", "Reg", "MicroAPI", "Std", "std", "MEM_TYPE"}


def entity(node: Node, scope: Scope) -> Entity:
    """A type, a value or a function: the grammar cannot tell them apart, but their declarations can."""
    with blame(node):
        if node.type in NAMES:
            return _resolve(syntax.qualified(node), node, scope)
        if node.type in ("type_descriptor", "parameter_declaration"):
            return _descriptor(node, scope)
        if node.type == "field_expression":
            owner, name = field(node, "argument"), _name(syntax.qualified(field(node, "field"))[-1], scope)
            if owner.type == "this":
                return _own_member(name, scope)
            return expressions.selected(expressions.evaluate(owner, scope), name)
        if node.type == "sized_type_specifier":
            return library.sized_integer(text(node).split())
        if node.type == "placeholder_type_specifier":
            return AUTO
        if node.type == "decltype":
            return expressions.evaluate(children(node)[0], scope).type
        if node.type in (*RECORDS, "enum_specifier"):
            if node.child_by_field_name("body") is None:
                return entity(field(node, "name"), scope)
            return from_declarations([Declaration("Unnamed", node)], Name("Unnamed"), scope, scope)
        if node.type == "parenthesized_expression" and children(node)[0].type in NAMES:
            return entity(children(node)[0], scope)
        return expressions.evaluate(node, scope)


def _descriptor(node: Node, scope: Scope) -> Entity:
    """Among template arguments, the grammar takes `f(x)` and `table[0]` for types as well."""
    base, declarator = entity(field(node, "type"), scope), syntax.declarator(node)
    if not isinstance(base, Value | Callables):
        if declarator.parameters is None:
            return derived(base, declarator, scope)
        return variables.from_list(base, declarator.parameters, scope)
    if declarator.pointers or declarator.reference or declarator.name or None in declarator.sizes:
        raise Untranslatable(f"cannot read {quote(node)} here; put it in brackets")
    if declarator.parameters is not None:
        base = expressions.called(base, declarator.parameters, scope)
    for size in filter(None, reversed(declarator.sizes)):
        base = expressions.element(expressions.as_value(base, node), expressions.evaluate(size, scope))
    return base


def _own_member(name: Name, scope: Scope) -> Entity:
    """`this->name`, which no local hides."""
    owner = next((level for level in scope.chain() if level.is_class), None)
    found = None if owner is None else owner.find(name)
    if found is None:
        raise Untranslatable(f"`{name.text}` is not a member of a class in any file read")
    return found


def type_of(node: Node, scope: Scope) -> Type:
    found = entity(node, scope)
    if isinstance(found, Value | Callables):
        raise Untranslatable(f"{quote(node)} is not a type", node)
    return found


def declared_type(node: Node, declarator: Declarator, scope: Scope) -> Type:
    with blame(node):
        return derived(type_of(field(node, "type"), scope), declarator, scope)


def derived(base: Type, declarator: Declarator, scope: Scope) -> Type:
    """`base` with the stars and the square brackets of a declarator."""
    for _ in range(declarator.pointers):
        base = _pointer_to(base)
    for size in declarator.sizes:
        length = None if size is None else constants.compile_time(size, scope).constant
        base = Array(base, None if length is None else int(length))
    return base


def _pointer_to(base: Type) -> Type:
    """Nothing may be written through a pointer to a struct, so the struct itself can stand for it."""
    if base in (AUTO, STRING) or isinstance(base, Record) and not base.is_union:
        return base
    if base == VOID:
        return Pointer(UINT8, is_void=True)
    if not isinstance(base, Scalar) or base == DOUBLE:
        raise Untranslatable(f"a kernel has no pointers to {base.text}")
    return Pointer(base)


def _name(part: Part, scope: Scope) -> Name:
    if part.arguments is None:
        return Name(part.name)
    only_passes_on = part.name.lower().startswith("conditional")
    if not only_passes_on and (odd := next(filter(templates.is_decorated, part.arguments), None)):
        raise Untranslatable(f"the template argument {quote(odd)} must be a plain type", odd)
    return Name(part.name, [templates.argument(one, scope) for one in part.arguments])


def _resolve(parts: list[Part], node: Node, scope: Scope, *, is_qualifier: bool = False) -> Entity:
    *qualifiers, last = parts
    name = _name(last, scope)
    found = None if qualifiers else scope.find(name) or _number_macro(name.text, node, scope)
    if is_qualifier and isinstance(found, Value):
        found = None  # Before `::`, a variable hides no type.
    if found is None and all(part.arguments is None for part in qualifiers):
        found = _in_namespace(tuple(part.name for part in qualifiers), name, node, scope)
    if found is None and qualifiers and not _VENDOR_NAMESPACES.issuperset(part.name for part in qualifiers):
        found = member(_resolve(qualifiers, node, scope, is_qualifier=True), name.text, name.arguments)
    if found is None:
        raise Untranslatable(
            f"`{name.text}` is not declared in any file read, and is no part of the register API; "
            "name its header with -I, or define it with -D"
        )
    return found


def _number_macro(name: str, node: Node, scope: Scope) -> Value | None:
    spelling = scope.reader.index.source_of(node).numbers.get(name)
    if spelling is None:
        return None
    return scope.reader.once((name, spelling), lambda: constants.publish(name, read_number(spelling), [], scope))


def _in_namespace(path: tuple[str, ...], name: Name, node: Node, scope: Scope) -> Entity | None:
    index = scope.reader.index
    expanded = (*index.aliases.get(path[0], path[:1]), *path[1:]) if path else ()
    built_in = library.find(name, scope) if _VENDOR_NAMESPACES.issuperset(expanded) else None
    if built_in is not None and (path or name.text in library.TYPES) and not isinstance(built_in, Callables):
        return built_in
    if built_in is not None and path[-1:] in (("Reg",), ("MicroAPI",)):
        return built_in
    usings = [target for level in scope.chain() for target in level.usings]
    found = index.visible(name.text, path, node, scope.namespace, usings)
    if built_in is not None:
        found = [one for one in found if not _is_the_vendors(one, scope)]
    if not found:
        return built_in
    if len({namespace_of(one.node) for one in found if one.node.type == "declaration"}) > 1:
        raise Untranslatable(f"`{name.text}` is in several namespaces that are in use; qualify it")
    own = from_declarations(found, name, scope.reader.scope_at(found[0].node), scope)
    return api.either(own, built_in) if isinstance(own, Callables) and isinstance(built_in, Callables) else own


def _is_the_vendors(declaration: Declaration, scope: Scope) -> bool:
    """Whether this is the toolkit's own definition of a name that we know already."""
    namespace = namespace_of(declaration.node)
    if not namespace:
        return api.is_c_name(declaration.name)
    source = scope.reader.index.source_of(declaration.node)
    is_helper = not source.qualifiers(declaration.node).isdisjoint({CALLEE, VECTOR_FUNCTION})
    return _VENDOR_NAMESPACES.issuperset(namespace) and ("Reg" in namespace or not is_helper)


def from_declarations(found: list[Declaration], name: Name, home: Scope, user: Scope) -> Entity:
    """What `found`, declared in `home`, means when `user` names it."""
    first = found[0]
    if first.is_function:
        return calls.overloads([one for one in found if one.is_function], name, home, user)
    if first.node.type in RECORDS:
        return records.record([one for one in found if one.node.type in RECORDS], name, home)
    if first.node.type == "enum_specifier":
        return records.enumeration(next((one for one in found if children(one.node)[1:]), first), home)
    if first.node.type == "enumerator":
        return records.enumerator(first, home)
    if first.node.type == "using_declaration":
        target = children(first.node)[0]
        imported = _in_namespace(path_of(target)[:-1], name, target, home)
        return imported or entity(target, home)
    if name.arguments and len(found) > 1:
        raise Untranslatable(f"`{name.text}` has specialisations; use a struct with a static member instead")
    inner = templates.bind(templates.parameters_of(first.node), name.arguments or [], {}, home)
    if first.node.type in ("alias_declaration", "type_definition"):
        return declared_type(first.node, first.declarator, inner)
    return constants.named(first, inner)


def declare_lazily(nodes: list[Node], scope: Scope) -> None:
    """Let `scope` find what `nodes` declare, reading each only if it is used."""
    by_name: dict[str, list[Declaration]] = {}
    for declaration in (one for node in nodes for one in declared(node)):
        by_name.setdefault(declaration.name, []).append(declaration)

    def find(name: Name) -> Entity | None:
        return from_declarations(by_name[name.text], name, scope, scope) if name.text in by_name else None

    scope.finders.append(find)


def declare_in_block(node: Node, scope: Scope) -> None:
    """A `using`, a namespace alias or a type, declared inside a function."""
    if node.type == "namespace_alias_definition":
        scope.reader.index.aliases[text(field(node, "name"))] = path_of(children(node)[-1])
    elif node.type == "using_declaration" and syntax.has_keyword(node, "namespace"):
        scope.usings.append(path_of(children(node)[0]))
    else:
        declare_lazily([node], scope)


def member(owner: Entity, name: str, arguments: list[Entity] | None = None) -> Entity:
    """`owner::name`."""
    found: Entity | None = None
    if isinstance(owner, Enumeration) and name in owner.members:
        found = Value(f"{owner.text}.{name}", owner, constant=owner.members[name], static=True)
    elif isinstance(owner, Record):
        found = owner.member(Name(name, arguments))
    elif isinstance(owner, Register):
        trait = Value(owner.trait, library.REG_TRAIT, static=True)
        members: dict[str, Entity] = {"ActualT": owner.element, "trait": trait}
        found = library.register_count(trait) if name == "REG_NUM" else members.get(name)
    elif isinstance(owner, Scalar) and name in ("ActualT", "trait", "REG_NUM"):
        raise api.NeedsRegister(owner.text)
    if found is None:
        what = "a function" if isinstance(owner, Callables) else owner.text
        raise Untranslatable(f"{what} has no member `{name}` that a kernel can use")
    return found
