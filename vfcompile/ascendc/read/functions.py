"""C++ functions as kernels and callees: their template parameters, their signatures and their text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tree_sitter import Node

from vfcompile import Ctrl

from . import constants, library, names, records, statements, syntax, templates, variables
from .api import NeedsRegister
from .index import RECORDS, Declaration, owner_of
from .model import (
    AUTO,
    BOOL,
    MASK,
    STRING,
    VOID,
    Array,
    Entity,
    Enumeration,
    Pointer,
    Record,
    Register,
    Scalar,
    Tensor,
    Type,
    Value,
    is_register,
    typed,
)
from .module import names_in, subscripted
from .scope import Frame, Reader, Scope
from .syntax import VECTOR_FUNCTION, Untranslatable, blame

CALLEE = "@simd_callee"


class Parameter(NamedTuple):
    value: Value
    annotation: str
    default: Value | None = None
    by_reference: bool = False
    # Lines that the function's body starts with.
    opening: Sequence[str] = ()


@dataclass
class Signature:
    """A Python function's interface. What stands for a template parameter is keyed by its C++ name."""

    name: str = ""
    result: Type = VOID
    # For each C++ parameter, its Python ones: several if it is a struct or an array that is split.
    parameters: list[list[Parameter]] = field(default_factory=list)
    type_variables: dict[str, str] = field(default_factory=dict)
    constants: dict[str, Parameter] = field(default_factory=dict)
    deducible: bool = True


def shape(bound: Entity) -> Type | None:
    """What a callee must know in advance of a template argument, since a TypeVar is always a dtype."""
    if isinstance(bound, Register):
        return Register(Scalar(""), bound.trait if bound.trait in library.REG_TRAIT.members else "")
    if isinstance(bound, Pointer):
        return Pointer(Scalar(""))
    if isinstance(bound, Value):
        return None if bound.type == AUTO or isinstance(bound.type, Scalar) else bound.type
    return None if isinstance(bound, Scalar) or not isinstance(bound, Type) else bound


def owners(declaration: Declaration, reader: Reader) -> list[Node]:
    """The classes that a function belongs to, outermost first."""
    if name := owner_of(declaration):
        found = [one.node for _, one in reader.index.named(name) if one.node.type in RECORDS]
        return [node for node in found if node.child_by_field_name("body")][:1]
    return [node for node in syntax.ancestors(declaration.node) if node.type in RECORDS][::-1]


def own_template_parameters(declaration: Declaration) -> list[templates.Parameter]:
    """A method defined outside its class template repeats the class's `template <...>` first."""
    name, template = declaration.declarator.name, declaration.node.parent
    repeats = name is not None and any(part.arguments is not None for part in syntax.qualified(name)[:-1])
    nested = template is not None and template.parent is not None and template.parent.type == "template_declaration"
    return [] if repeats and not nested else templates.parameters_of(declaration.node)


def generic_scope(declaration: Declaration, shapes: Mapping[str, Type], signature: Signature, outer: Scope) -> Scope:
    """The scope around a function, in which template parameters are TypeVars and `Const` parameters."""
    scope = outer
    for owner in owners(declaration, outer.reader):
        scope = _generalise(templates.parameters_of(owner), shapes, signature, scope)
        if owner_of(declaration):
            _alias_repeated(declaration, scope)
        scope = records.class_scope(owner, scope)
    return _generalise(own_template_parameters(declaration), shapes, signature, scope)


def _alias_repeated(declaration: Declaration, scope: Scope) -> None:
    """A method defined outside its class may call the class's template parameters by other names."""
    assert declaration.declarator.name is not None
    repeated = syntax.qualified(declaration.declarator.name)[-2].arguments or []
    for node, bound in zip(repeated, list(scope.names.values()), strict=False):
        if scope.names.setdefault(syntax.text(node), bound) is not bound:
            raise Untranslatable("this method swaps the names of its class's template parameters", node)


def _generalise(
    parameters: list[templates.Parameter], shapes: Mapping[str, Type], signature: Signature, outer: Scope
) -> Scope:
    scope = outer.child()

    def type_variable(key: str, name: str) -> Scalar:
        signature.type_variables[key] = scope.reader.module.type_variable(name)
        return Scalar(signature.type_variables[key])

    def constant(key: str, name: str, type_: Type, default: Node | None = None) -> Value:
        value = typed(scope.local_name(name, object()), type_, static=True)
        fallback = None if default is None else variables.from_list(type_, default, scope.child(folding=True))
        signature.constants[key] = Parameter(value, _const(type_), fallback)
        return value

    for parameter in (one for one in parameters if one.name):
        name, known = parameter.name, shapes.get(parameter.name)
        bound: Entity
        if not parameter.is_type:
            bound = constant(name, name, known or templates.value_type(parameter, scope), parameter.default)
        elif isinstance(known, Register):
            trait = known.trait or constant(f"{name}.trait", f"{name}_trait", library.REG_TRAIT).text
            bound = Register(type_variable(name, f"{name}_element"), trait)
        elif isinstance(known, Pointer):
            bound = Pointer(type_variable(name, f"{name}_element"))
        else:
            bound = known or type_variable(name, name)
        scope.names[name] = bound
    return scope


def _const(type_: Type) -> str:
    if not records.is_plain(type_):
        raise Untranslatable(f"a compile-time {type_.text} must hold only numbers and enums")
    return f"Const[{'bool' if type_ == BOOL else type_.text}]"


def parameter(
    name: str, type_: Type, scope: Scope, *, by_reference: bool = False, split: bool = False
) -> list[Parameter]:
    """Declare a parameter in `scope`."""
    if type_ in (AUTO, STRING):
        raise Untranslatable(f"the parameter `{name}` needs a type that a kernel has")
    if isinstance(type_, Enumeration) or isinstance(type_, Record) and _holds_enum(type_):
        value = scope.names[name] = typed(scope.local_name(name, object()), type_, static=True)
        return [Parameter(value, _const(type_))]
    value = scope.names[name] = variables.new_variable(name, type_, scope, split=split or by_reference)
    return [_annotated(leaf, by_reference, scope) for leaf in value.leaves()]


def _annotated(value: Value, by_reference: bool, scope: Scope) -> Parameter:
    """An annotation cannot choose between types. A callee's leaves the type open; a kernel's has a TypeVar."""
    spelled, opening = variables.annotation(value, scope), []
    if choice := re.search(r"\(.*\)", spelled):
        if scope.function.is_kernel:
            stand_in = scope.reader.module.type_variable(f"{value.text}_type")
            spelled = spelled.replace(choice[0], stand_in)
            opening = [f'vf.static_assert({stand_in} == {choice[0]}, "`{value.text}` has the wrong type")']
        elif not isinstance(value.type, Scalar):
            spelled = spelled.partition("[")[0]
        elif by_reference:
            raise Untranslatable(f"template arguments choose the type of the reference `{value.text}`")
        else:
            spelled, opening = "", [f"{value.text}: {spelled} = {value.text}"]
    wrapped = f"Ref[{spelled}]" if by_reference and not is_register(value.type) else spelled
    return Parameter(value, wrapped, by_reference=by_reference, opening=opening)


def _holds_enum(record: Record) -> bool:
    """A kernel has enums at compile time only."""
    return any(isinstance(one, Enumeration) for one in record.fields().values())


def require_local_memory(node: Node, reader: Reader) -> None:
    if "__gm__" in reader.index.source_of(node).qualifiers(node):
        raise Untranslatable("a vector function cannot reach global memory", node)


def translate_uncalled(declaration: Declaration, reader: Reader) -> Signature:
    """With no call to go by, a type parameter is a dtype unless the body uses it as a register."""
    shapes: dict[str, Type] = {}
    while True:
        try:
            return translate(declaration, shapes, reader)
        except NeedsRegister as need:
            own = [one.name for one in own_template_parameters(declaration) if one.is_type]
            name = next((one for one in own if reader.module.type_variable(one) == need.type_variable), None)
            if name is None or name in shapes:
                raise
            shapes[name] = Register(Scalar(""), "")


def translate(declaration: Declaration, shapes: Mapping[str, Type], reader: Reader) -> Signature:
    """Define the function in the module, once for each combination of shapes."""

    def define() -> Signature:
        with blame(declaration.node), reader.function(declaration.name) as frame:
            return _translate(declaration, shapes, replace(reader.scope_at(declaration.node), frame=frame))

    return reader.once((declaration.node.id, *shapes.items()), define)


def _translate(declaration: Declaration, shapes: Mapping[str, Type], outer: Scope) -> Signature:
    node, reader, signature = declaration.node, outer.reader, Signature()
    syntax.require_parsed(node)
    is_kernel = outer.function.is_kernel = VECTOR_FUNCTION in reader.index.source_of(node).qualifiers(node)
    scope = generic_scope(declaration, shapes, signature, outer).child()
    signature.result = outer.function.result = result_type(declaration, scope)
    for position, one in enumerate(syntax.parameters(node)):
        with blame(one):
            signature.parameters.append(_declared_parameter(one, position, scope))
    body = statements.block(syntax.field(node, "body"), scope, statements.Flow())
    if not is_kernel:
        body[:0] = _copy_registers(signature, scope)
        _drop_idle_references(signature)
    comments = syntax.leading_comments(node) + syntax.parameter_comments(node)
    head = kernel_head(comments) if is_kernel else [*comments, CALLEE]
    own = {one.name for one in own_template_parameters(declaration)}
    define(declaration.name, head, signature, body, own, scope)
    reader.translated.setdefault(node.id, []).append(signature.name)
    return signature


def kernel_head(comments: list[str]) -> list[str]:
    """A kernel's comments and decorator. The comment that `emit` writes says which CTRL bits the caller sets."""
    usage = "".join("\n".join(comments).rsplit("# Written by vfcompile", 1)[1:])
    bits = re.findall(r"SetCtrlSpr<(\d+), \1>\(([01])\);", usage)
    settings = {f"bit{bit}": value == "1" for bit, value in bits}
    ctrl = ", ".join(f"{name}={value}" for name, value in settings.items() if name in Ctrl._fields)
    return [*comments, f'@simd_vf(signed_shift="wrap"{ctrl and f", ctrl=vf.Ctrl({ctrl})"})']


def result_type(declaration: Declaration, scope: Scope) -> Type:
    return names.declared_type(declaration.node, declaration.declarator._replace(sizes=()), scope)


def _declared_parameter(node: Node, position: int, scope: Scope) -> list[Parameter]:
    is_kernel = scope.function.is_kernel
    if node.type not in ("parameter_declaration", "optional_parameter_declaration"):
        raise Untranslatable("a kernel takes a fixed number of arguments")
    require_local_memory(node, scope.reader)
    declarator = syntax.declarator(node)
    type_ = names.declared_type(node, declarator, scope)
    is_reference = declarator.reference or isinstance(type_, Array) or syntax.text(node).count("&>") > 0
    writable = declarator.pointers > 0 or is_register(type_) or not constants.is_constant(node)
    name = declarator.identifier or f"unused{position}"
    found = parameter(name, type_, scope, by_reference=is_reference and writable and not is_kernel)
    if has_changed_field(name, type_, node) and found[0].value.type == type_ and not found[0].value.static:
        return [found[0]._replace(opening=variables.copy_of(name, found[0].value, scope))]
    if is_kernel and declarator.value is not None and len(found) == 1:
        return [found[0]._replace(default=variables.from_list(type_, declarator.value, scope))]
    return found


def has_changed_field(name: str, type_: Type, declaration: Node) -> bool:
    """Whether the function around seems to write a field of this struct, which a NamedTuple does not allow."""
    function = next((one for one in syntax.ancestors(declaration) if one.type == "function_definition"), None)
    if function is None or not isinstance(type_, Record) or type_.is_union:
        return False
    member = rf"\b{re.escape(name)}\s*\.\s*\w+\s*"
    before, after = r"\+\+|--|(?:UpdateMask|update_mask|plt_b)[^;(]*\(", r"\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=)"
    return re.search(rf"(?:{before})\s*{member}|{member}(?:{after})", syntax.text(function)) is not None


def _drop_idle_references(signature: Signature) -> None:
    """A `Ref` takes only variables, so do without them if none is written."""
    references = [one for group in signature.parameters for one in group if one.annotation.startswith("Ref[")]
    if not any(one.value.variable and one.value.variable.writes for one in references):
        signature.parameters = [
            [
                one._replace(annotation=one.annotation[4:-1], by_reference=False) if one in references else one
                for one in group
            ]
            for group in signature.parameters
        ]


def _copy_registers(signature: Signature, scope: Scope) -> list[str]:
    """A callee takes registers by reference, so copy those that C++ copies, where it could show."""
    flat = [one for group in signature.parameters for one in group if is_register(one.value.type)]
    written = [one for one in flat if one.value.variable and one.value.variable.writes]
    lines = []
    for group in signature.parameters:
        for position, one in enumerate(group):
            aliased = any(w.by_reference and (w.value.type == MASK) == (one.value.type == MASK) for w in written)
            if one in flat and not one.by_reference and (one in written or aliased):
                incoming = scope.local_name(f"{one.value.text}_in", object())
                lines.append(f"{one.value.text} = {incoming}")
                group[position] = one._replace(value=replace(one.value, text=incoming))
    return lines


def define(name: str, head: list[str], signature: Signature, body: list[str], kept: set[str], scope: Scope) -> None:
    """Name and write the function. Of unused template parameters, the `Const`s and kernel types in `kept` stay."""
    module = scope.reader.module
    plain = [one for group in signature.parameters for one in group]
    result = f" -> {signature.result.text}" if signature.result not in (VOID, AUTO) else ""
    body = [line for one in plain for line in one.opening] + body

    def written(title: str, body: list[str]) -> str:
        listed = _parameter_list([*plain, *signature.constants.values()])
        lines = [*head, f"def {title}({listed}){result}:", *statements.indented(body)]
        return _with_unalign_types("\n".join(lines), scope.function)

    in_body = names_in(_with_unalign_types("\n".join(["if 1:", *statements.indented(body)]), scope.function))
    used = names_in(written("f", [])) + in_body
    signature.constants = {k: one for k, one in signature.constants.items() if k in kept or one.value.text in used}
    used = names_in(written("f", [])) + in_body
    held = kept if scope.function.is_kernel else set()
    signature.type_variables = {k: one for k, one in signature.type_variables.items() if k in held or one in used}
    simple = {one.value.type.text for one in plain if isinstance(one.value.type, Scalar) and one.by_reference}
    simple |= {one.value.type.element.text for one in plain if isinstance(one.value.type, Pointer | Tensor | Register)}
    signature.deducible = simple.issuperset(signature.type_variables.values())
    signature.name = module.claim(name)
    generic = module.type_variables_among([*signature.type_variables.values(), *used])
    module.define(signature.name, written(subscripted(signature.name, generic), body), used)


def _parameter_list(parameters: list[Parameter]) -> str:
    spelled, optional = [], True
    for one in reversed(parameters):
        optional = optional and one.default is not None and constants.is_closed(one.default)
        default = f" = {constants.settled(one.default).text}" if one.default and optional else ""
        spelled.append(": ".join(filter(None, [one.value.text, one.annotation])) + default)
    return ", ".join(reversed(spelled))


def _with_unalign_types(code: str, frame: Frame) -> str:
    def spelling(match: re.Match[str]) -> str:
        variable, declared = frame.unaligned[int(match[1])]
        if len(variable.roles) > 1:
            raise Untranslatable(f"`{variable.name}` both loads and stores; give each its own unalign register")
        role = next(iter(variable.roles), "Store" if "store" in declared.lower() else "Load")
        return f"vector_{role.lower()}_unalign" if declared.startswith("vector_") else f"UnalignRegFor{role}"

    return re.sub(r"\0(\d+)\0", spelling, code)
