"""How the arguments of a call from Python choose a kernel's specialisation."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import Parameter
from typing import Any, TypeVar

import numpy as np

from vfcompile.frontend.annotations import (
    Bindings,
    ConstName,
    ConstPattern,
    Formal,
    Pattern,
    signature_of,
)
from vfcompile.frontend.constants import constant_for, templates_for
from vfcompile.frontend.outside import admit
from vfcompile.frontend.source import Source
from vfcompile.frontend.syntax import definition_of
from vfcompile.frontend.type_variables import settle
from vfcompile.frontend.values import Mistake
from vfcompile.guards import constant_key
from vfruntime.arrays import as_array
from vfruntime.diagnostics import ArgumentError, CompileError
from vfruntime.dtypes import as_dtype
from vfruntime.types import Kind


@contextmanager
def _as_argument_error() -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise ArgumentError(": ".join(filter(None, (mistake.diagnostic.message, mistake.diagnostic.hint)))) from None


class Interface:
    """The parameters of `kernel[templates]`.

    `generic` has the position of each parameter whose type an argument decides, `constant` of each `Const`, and
    `run_time` of each that the graph takes.
    """

    def __init__(self, source: Source, templates: Sequence[Any]) -> None:
        definition = definition_of(source)
        if definition.node.args.vararg or definition.node.args.kwarg:
            raise CompileError(*sorted(definition.mistakes, key=lambda mistake: mistake.span.line))
        self.name = definition.node.name
        self.signature = signature_of(source)
        with _as_argument_error():
            self.given = templates_for(self.name, self.signature, [admit(item, "[...]") for item in templates])
        formals = self.signature.formals
        self.names = tuple(formal.name for formal in formals)
        self.positional = len(formals) - len(definition.node.args.kwonlyargs)
        self.constant = tuple(k for k, formal in enumerate(formals) if isinstance(formal.annotation, ConstPattern))
        self.run_time = tuple(k for k in range(len(formals)) if k not in self.constant)
        self.generic = tuple(k for k in self.run_time if set(formals[k].type_variables) - self.given.keys())
        self.defaults = {
            name: p.default for name, p in self.signature.python.parameters.items() if p.default is not Parameter.empty
        }
        self.defaults |= {key.name: value for key, value in self.given.items() if isinstance(key, ConstName)}

    def in_order(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Sequence[Any]:
        """One argument for each parameter."""
        if not kwargs and len(args) == self.positional == len(self.names):
            return args
        usage = f"{self.name}({', '.join(self.names)})"
        try:
            named = self.defaults | self.signature.python.bind_partial(*args, **kwargs).arguments
        except TypeError as error:
            raise ArgumentError(f"{usage}: {error}") from None
        if missing := [name for name in self.names if name not in named]:
            raise ArgumentError(f"{usage} needs an argument for {', '.join(f'`{name}`' for name in missing)}")
        return [named[name] for name in self.names]

    def key(self, args: Sequence[Any]) -> Hashable:
        """Equal for two calls that have the same specialisation, and quick to make."""
        dtypes = [_dtypes_shown(self.names[k], args[k]) for k in self.generic]
        return *dtypes, *[constant_key(args[k]) for k in self.constant]

    def bindings(self, named: Mapping[str, Any]) -> Bindings:
        """Each type variable and constant, from arguments by name. A type variable may be named too."""
        variables = {variable.__name__: variable for variable in self.signature.type_variables}
        if unknown := [name for name in named if name not in variables and name not in self.names]:
            raise ArgumentError(f"`{self.name}` has no `{unknown[0]}`; it takes {', '.join([*variables, *self.names])}")
        bindings: Bindings = {key: value for key, value in self.given.items() if not isinstance(key, ConstName)}
        for name, variable in variables.items():
            if name in named and name not in self.names:
                if (dtype := as_dtype(named[name])) is None:
                    raise ArgumentError(f"`{name}` must be an element type of the device, not {named[name]!r}")
                bindings[variable] = dtype
        self._infer(named, bindings)
        with _as_argument_error():
            settle(self.signature.type_variables, bindings)
            self._require_types(bindings)
            for position in self.constant:
                self._bind_constant(self.signature.formals[position], named, bindings)
        return bindings

    def _infer(self, named: Mapping[str, Any], bindings: Bindings) -> None:
        """Arrays decide a type. Typed scalars do only where no array does, as they can be converted."""
        arrays: dict[TypeVar, dict[str, Any]] = {}
        scalars: dict[TypeVar, dict[str, Any]] = {}
        for formal in self.signature.formals:
            for name, pattern, argument in _parts(formal, named):
                if isinstance(pattern.dtype, TypeVar) and pattern.dtype not in bindings:
                    if pattern.kind is Kind.POINTER:
                        arrays.setdefault(pattern.dtype, {})[name] = as_array(name, argument).dtype
                    elif isinstance(argument, np.generic) and as_dtype(argument.dtype):
                        scalars.setdefault(pattern.dtype, {})[name] = argument.dtype
        for variable, shown in (scalars | arrays).items():
            bindings[variable] = _agreed(variable, shown)

    def _require_types(self, bindings: Bindings) -> None:
        formals, variables = self.signature.formals, self.signature.type_variables
        for variable in (variable for formal in formals for variable in formal.type_variables):
            if variable not in bindings:
                types = (bindings.get(earlier, "float32") for earlier in variables[: variables.index(variable) + 1])
                example = f"{self.name}[{', '.join(f'vf.{dtype}' for dtype in types)}]"
                raise ArgumentError(
                    f"nothing says what type `{variable.__name__}` is, as only an array or a NumPy scalar shows one: "
                    f"write `{example}`, say"
                )

    def _bind_constant(self, formal: Formal, named: Mapping[str, Any], bindings: Bindings) -> None:
        name, key = formal.name, ConstName(formal.name)
        assert isinstance(formal.annotation, ConstPattern)
        if name not in named and name not in self.defaults:
            raise ArgumentError(f"the Const `{name}` needs a value: write `{self.name}.specialize({name}=...)`")
        value = named[name] if name in named else self.defaults[name]
        bindings[key] = constant_for(name, formal.annotation, admit(value, name), bindings)
        if key in self.given:
            fixed = constant_for(name, formal.annotation, self.given[key], bindings)
            if constant_key(fixed) != constant_key(bindings[key]):
                raise ArgumentError(f"`{name}` is {value!r}, but {fixed!r} is given in square brackets")


def _parts(formal: Formal, named: Mapping[str, Any]) -> list[tuple[str, Pattern, Any]]:
    name, annotation = formal.name, formal.annotation
    if name not in named or annotation is None:
        return []
    if isinstance(annotation, ConstPattern):
        return [(name, Pattern(Kind.SCALAR, annotation.accepts), named[name])]
    if isinstance(annotation, Pattern):
        return [(name, annotation, named[name])]
    fields = zip(annotation.fields.items(), named[name] if isinstance(named[name], tuple) else (), strict=False)
    return [(f"{name}.{field}", pattern, argument) for (field, pattern), argument in fields]


def _agreed(variable: TypeVar, shown: dict[str, Any]) -> Any:
    if len(set(shown.values())) > 1:
        listed = ", ".join(f"`{name}` holds {dtype}" for name, dtype in shown.items())
        raise ArgumentError(f"the arguments disagree on `{variable.__name__}`: {listed}; convert one with `.astype`")
    found = next(iter(shown.values()))
    if (dtype := as_dtype(found)) is None:
        names = " and ".join(f"`{name}`" for name in shown)
        raise ArgumentError(f"the device has no {found}, which is in {names}: convert with `.astype(np.float32)`, say")
    return dtype


def _dtypes_shown(name: str, argument: Any) -> object:
    if isinstance(argument, np.ndarray | np.generic):
        return type(argument), argument.dtype
    if isinstance(argument, tuple):
        return tuple(map(type, argument))
    return as_array(name, argument).dtype if hasattr(argument, "__dlpack__") else type(argument)
