"""What a type variable's own declaration says: its default, its constraints and its bound."""

from collections.abc import Iterable
from typing import Any, TypeAliasType, TypeVar, Union, get_origin

import numpy as np

from vfcompile.frontend.annotations import Bindings
from vfcompile.frontend.values import Mistake, describe, evaluating
from vfruntime.dtypes import DType, as_dtype
from vfruntime.enums import RegTrait

# NumPy does not count bfloat16 and the fp8 types as floating, so these go by kind.
_FAMILIES: dict[type, tuple[str, ...]] = {
    np.signedinteger: ("int",),
    np.unsignedinteger: ("uint",),
    **dict.fromkeys((np.integer, int), ("int", "uint")),
    **dict.fromkeys((np.floating, float), ("float",)),
    **dict.fromkeys((np.complexfloating, complex), ("complex",)),
    np.inexact: ("float", "complex"),
    np.number: ("int", "uint", "float", "complex"),
}


def settle(variables: Iterable[TypeVar], bindings: Bindings) -> None:
    """Give each unbound variable its default, and hold each to its constraints and its bound."""
    for variable in variables:
        if variable not in bindings and variable.has_default():
            _bind_default(variable, bindings)
        if variable in bindings:
            _check(variable, bindings[variable])


def _bind_default(variable: TypeVar, bindings: Bindings) -> None:
    with evaluating(f"the default of `{variable.__name__}`"):
        (default,) = _choices(variable.__default__)
    if isinstance(default, TypeVar):
        if default in bindings:
            bindings[variable] = bindings[default]
    elif meant := default if isinstance(default, RegTrait) else as_dtype(default):
        bindings[variable] = meant
    else:
        raise Mistake(f"the default of `{variable.__name__}` must be an element type, not {describe(default)}")


def _check(variable: TypeVar, value: DType | RegTrait) -> None:
    name = variable.__name__
    with evaluating(f"the bound of `{name}`", f"to allow several types, write `{name}: (half, float32)`"):
        legal = _choices(variable.__constraints__ or variable.__bound__ or object)
    if not any(_admits(choice, value) for choice in legal):
        listed = ", ".join(str(as_dtype(choice) or getattr(choice, "__name__", choice)) for choice in legal)
        raise Mistake(f"`{name}` may be {listed}, but not {value!r}")


def _choices(written: Any) -> list[Any]:
    """The members of a tuple or a union, through any aliases."""
    if isinstance(written, TypeAliasType):
        return _choices(written.__value__)
    if get_origin(written) is Union:
        written = written.__args__
    if isinstance(written, tuple):
        return [choice for member in written for choice in _choices(member)]
    return [getattr(written, "__forward_arg__", written)]


def _admits(choice: Any, value: DType | RegTrait) -> bool:
    if value is (as_dtype(choice) or choice) or choice in (Any, np.generic):
        return True
    if not isinstance(choice, type):
        return False
    return isinstance(value, choice) or (isinstance(value, DType) and value.kind in _FAMILIES.get(choice, ()))
