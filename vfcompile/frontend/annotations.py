"""What annotations mean, and the signature that a function's annotations make."""

import ast
import inspect
import sys
from annotationlib import Format, get_annotations
from collections.abc import Callable
from contextlib import suppress
from types import GenericAlias
from typing import Annotated, Any, NamedTuple, TypeAliasType, TypeVar, cast, get_origin

from vfcompile.frontend import outside
from vfcompile.frontend.source import Source
from vfcompile.frontend.syntax import definition_of
from vfcompile.frontend.values import Mistake, describe, evaluating, is_kernel_type
from vfcompile.guards import Guards
from vfcompile.language import Const, KernelType, Ref, as_tuple
from vfruntime.diagnostics import Diagnostic, Span
from vfruntime.dtypes import as_dtype
from vfruntime.enums import RegTrait
from vfruntime.types import Kind, Type, register_type


class ConstName(NamedTuple):
    """A `Const` parameter that another parameter's annotation mentions."""

    name: str


Unknown = TypeVar | ConstName
type Bindings = dict[Unknown, Any]
type Resolver = Callable[[str], Any]


def name_of(unknown: Unknown) -> str:
    return str(unknown.name if isinstance(unknown, ConstName) else unknown.__name__)


class Pattern(NamedTuple):
    """A run-time type. Its dtype and trait may each be an Unknown, or None for any."""

    kind: Kind
    dtype: Any = None
    trait: Any = None
    by_reference: bool = False

    def __repr__(self) -> str:
        written = (part for part in (self.dtype, self.trait) if part is not None)
        parts: list[str] = [name_of(part) if isinstance(part, Unknown) else repr(part) for part in written]
        if self.kind is Kind.SCALAR:
            return "".join(parts)
        return f"{self.kind.value}[{', '.join(parts)}]" if parts else str(self.kind.value)

    def given(self, bindings: Bindings) -> Pattern:
        return self._replace(dtype=bindings.get(self.dtype, self.dtype), trait=bindings.get(self.trait, self.trait))

    def type(self, bindings: Bindings) -> Type:
        kind, dtype, trait, _ = self.given(bindings)
        if kind not in (Kind.SCALAR, Kind.REG, Kind.POINTER):
            return Type(kind)
        if dtype is None:
            raise Mistake(f"{kind.value} needs its element type", f"write `{kind.value}[T]`")
        for part in (dtype, trait):
            if isinstance(part, Unknown):
                raise unbound(part)
        if as_dtype(dtype) is None or not isinstance(trait, RegTrait | None):
            raise Mistake(f"{self.given(bindings)} is not a type", "it takes an element type, then perhaps a RegTrait")
        element = as_dtype(dtype)
        assert element is not None
        return register_type(element, trait or RegTrait.RegTraitNumOne) if kind is Kind.REG else Type(kind, element)


class ConstPattern(NamedTuple):
    """`Const[accepts]`."""

    accepts: Any


class StructPattern(NamedTuple):
    cls: Any
    fields: dict[str, Pattern]


type Annotation = Pattern | ConstPattern | StructPattern


def unbound(unknown: Unknown) -> Mistake:
    name = name_of(unknown)
    return Mistake(f"nothing says what type `{name}` is", f"annotate a parameter with `{name}`, or give it in [...]")


def is_struct(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields")


def interpret(written: Any, resolve: Resolver) -> Annotation:
    """The meaning of an annotation: an object, or a string whose names `resolve` finds."""
    written = _evaluated(written, resolve)
    origin = get_origin(written) or written
    arguments = [_evaluated(argument, resolve) for argument in getattr(written, "__args__", ())]
    if isinstance(written, Unknown) or as_dtype(written):
        return Pattern(Kind.SCALAR, as_dtype(written) or written)
    if is_struct(origin):
        return _struct(origin, arguments, resolve)
    if not is_kernel_type(origin) or origin is KernelType:
        raise _not_a_type(written)
    most = (
        2 if getattr(origin, "kind", None) is Kind.REG else int(origin in (Const, Ref) or origin.kind is Kind.POINTER)
    )
    if len(arguments) > most:
        raise Mistake(f"{origin.__name__} takes {most or 'no'} argument{'s' * (most != 1)} in square brackets")
    if origin is Const:
        return ConstPattern(arguments[0] if arguments else object)
    if origin is Ref:
        inner = interpret(arguments[0], resolve) if arguments else None
        if not isinstance(inner, Pattern):
            raise Mistake("Ref takes a scalar or pointer type", "write `Ref[uint32]` or `Ref[UBuf[T]]`")
        return inner._replace(by_reference=True)
    return _pattern(origin.kind, *arguments)


def _pattern(kind: Kind, dtype: Any = None, trait: Any = None) -> Pattern:
    if not (dtype is None or isinstance(dtype, Unknown) or as_dtype(dtype)):
        raise _not_a_type(dtype)
    if not isinstance(trait, Unknown | RegTrait | None):
        raise Mistake(f"expected RegTraitNumOne or RegTraitNumTwo, found {describe(trait)}")
    return Pattern(kind, as_dtype(dtype) or dtype, trait, by_reference=kind is not Kind.POINTER)


def _not_a_type(written: object) -> Mistake:
    if written is int or written is float:
        name, example = ("int", "uint32") if written is int else ("float", "float32")
        return Mistake(f"`{name}` has no width", f"use a dtype such as {example}, or `Const[{name}]` for a constant")
    hint = "use a dtype such as float32, `UBuf[T]`, `RegTensor[T]`, `Const[...]` or a NamedTuple of scalars"
    return Mistake(f"{describe(written)} is not a type of the device", hint)


def _struct(cls: Any, arguments: list[Any], resolve: Resolver) -> StructPattern:
    own = {variable.__name__: variable for variable in getattr(cls, "__parameters__", ())}
    given = dict(zip(own.values(), arguments, strict=False))
    home = vars(sys.modules[cls.__module__]) if cls.__module__ in sys.modules else {}

    def resolve_in_class(name: str) -> Any:
        return own.get(name) or (home[name] if name in home else as_dtype(name) or resolve(name))

    fields, annotations = {}, get_annotations(cls, format=Format.FORWARDREF)
    for name in cls._fields:
        written = _evaluated(annotations.get(name), resolve_in_class)
        written = given.get(written, written) if isinstance(written, TypeVar) else written
        if not (isinstance(written, Unknown) or as_dtype(written)):
            raise Mistake(
                f"the field `{name}` of {cls.__name__} is not annotated with a scalar dtype",
                f"a struct holds only scalars such as uint32; `Const[{cls.__name__}]` holds any constants",
            )
        fields[name] = Pattern(Kind.SCALAR, as_dtype(written) or written)
    return StructPattern(cls, fields)


def _evaluated(written: Any, resolve: Resolver) -> Any:
    written = getattr(written, "__forward_arg__", written)
    if isinstance(alias := get_origin(written) or written, TypeAliasType):
        with evaluating(f"the alias `{alias.__name__}`"):
            return _evaluated(alias.__value__ if alias is written else alias.__value__[written.__args__], resolve)
    if alias is Annotated and alias is not written:
        return _evaluated(written.__args__[0], resolve)
    if not isinstance(written, str):
        return written
    try:
        found = _object(ast.parse(written.strip(), mode="eval").body, resolve)
        return found if isinstance(found, str) else _evaluated(found, resolve)
    except SyntaxError, ValueError, RecursionError:
        raise _not_a_type(written) from None


def _object(node: ast.expr, resolve: Resolver) -> Any:
    """What Python would make of an annotation, without running it."""
    match node:
        case ast.Name(name):
            return resolve(name)
        case ast.Constant(value):
            return _evaluated(value, resolve)
        case ast.Attribute(owner, name):
            return outside.attribute(_object(owner, resolve), name, Guards())
        case ast.Tuple(items):
            return tuple(_object(item, resolve) for item in items)
        case ast.Subscript(owner, index) if isinstance(origin := _object(owner, resolve), type | TypeAliasType):
            arguments = _object(index, resolve)
            return GenericAlias(cast(type, origin), as_tuple(arguments))
    raise Mistake(f"`{ast.unparse(node)}` cannot be part of an annotation", "give it a name outside the function")


class Formal(NamedTuple):
    """A parameter. `annotation` is None if it has none, or if that is a mistake."""

    name: str
    annotation: Annotation | None
    span: Span
    broken: bool = False

    @property
    def type_variables(self) -> list[TypeVar]:
        annotation = self.annotation
        patterns = annotation.fields.values() if isinstance(annotation, StructPattern) else [annotation or ()]
        return [part for pattern in patterns for part in pattern if isinstance(part, TypeVar)]


class Signature(NamedTuple):
    """`type_variables` are in the order of `function[...]`: as declared, or else as they first appear."""

    formals: tuple[Formal, ...]
    type_variables: tuple[TypeVar, ...]
    mistakes: list[Diagnostic]
    returns: Pattern | None
    python: inspect.Signature

    @property
    def constants(self) -> list[str]:
        return [formal.name for formal in self.formals if isinstance(formal.annotation, ConstPattern)]


def signature_of(source: Source) -> Signature:
    definition, function = definition_of(source), source.function
    names = [parameter.arg for parameter in definition.parameters]

    def resolve(name: str) -> Any:
        return ConstName(name) if name in names and name not in shadowed else _outer(source, name)

    formals, mistakes = [], []
    for parameter in definition.parameters:
        shadowed = [parameter.arg]  # in `half: half` the annotation is not about the parameter
        written, span = function.__annotations__.get(parameter.arg), definition.span(parameter)
        try:
            formals.append(Formal(parameter.arg, None if written is None else interpret(written, resolve), span))
        except Mistake as mistake:
            mistakes.append(mistake.at(definition.span(parameter.annotation or parameter)).diagnostic)
            formals.append(Formal(parameter.arg, None, span, broken=True))
    shadowed, returns = [], None
    with suppress(Mistake):  # anything but one run-time type, such as a tuple, is only documentation
        returns = interpret(function.__annotations__.get("return"), resolve)
    variables = _type_variables(source, formals)
    returns = returns if isinstance(returns, Pattern) else None
    return Signature(tuple(formals), variables, mistakes, returns, inspect.signature(function))


def _outer(source: Source, name: str) -> Any:
    scope = source.module_level | source.enclosing | source.type_parameters
    found = scope[name] if name in scope else outside.lookup(source, name, Guards())
    if found is outside.MISSING:
        raise outside.explain_missing(name, list(source.function.__globals__))
    return found


def _type_variables(source: Source, formals: list[Formal]) -> tuple[TypeVar, ...]:
    code, found = source.function.__code__, list(source.type_parameters.values())
    found += [variable for formal in formals for variable in formal.type_variables]
    for name in (*code.co_names, *code.co_freevars):
        with suppress(Mistake):  # it is reported where the name is used
            found.append(outside.lookup(source, name, Guards()))
    scope = source.module_level | source.enclosing
    if any(isinstance(value, TypeVar) and value not in found for value in scope.values()):
        found += [scope.get(name) for name in _names_in_local_annotations(source)]
    return tuple(dict.fromkeys(item for item in found if isinstance(item, TypeVar)))


def _names_in_local_annotations(source: Source) -> list[str]:
    nodes = (node for node in ast.walk(definition_of(source).node) if isinstance(node, ast.AnnAssign))
    return [name.id for node in nodes for name in ast.walk(node.annotation) if isinstance(name, ast.Name)]
