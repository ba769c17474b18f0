"""What a kernel reads from Python: globals, closure variables and their attributes."""

import builtins
from enum import Enum, EnumType
from types import GenericAlias, ModuleType
from typing import Any, TypeAliasType, TypeVar

import numpy as np

from vfcompile.frontend.source import Source, imported
from vfcompile.frontend.values import Constant, Mistake, describe, did_you_mean, evaluating, rebuilt
from vfcompile.guards import Guards
from vfruntime.dtypes import DType, as_dtype
from vfruntime.enums import RegTrait
lazy import vfcompile
lazy from vfcompile import capi

_FIXED_PACKAGES = frozenset({"vfcompile", "vfruntime", "numpy", "ml_dtypes", "math"})  # nobody rebinds their names
_IMMUTABLE = (int, float, complex, str, type(None), DType, Enum, TypeVar, GenericAlias, ModuleType, type)
MISSING: Any = sentinel("MISSING")


def admit(value: Any, name: str) -> Any:
    """A Python object as a compile-time value."""
    if isinstance(value, TypeAliasType):
        with evaluating(f"the alias `{name}`"):
            return admit(value.__value__, name)
    if isinstance(value, np.generic):
        dtype = as_dtype(value.dtype)
        return Constant.of(dtype, value) if dtype else admit(_python_scalar(value, name), name)
    if isinstance(value, tuple):
        return rebuilt(value, (admit(item, name) for item in value))
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return as_dtype(value) or value
    if isinstance(value, _IMMUTABLE) or callable(value) or _is_frozen(value):
        return value
    if isinstance(value, np.ndarray):
        raise Mistake(f"`{name}` is an array, which cannot be a compile-time constant", "pass it as a UBuf parameter")
    fixed = isinstance(value, frozendict | frozenset | range | bytes | sentinel)
    problem = "cannot be a compile-time constant" if fixed else "could change after the kernel is compiled"
    raise Mistake(
        f"`{name}` holds a {type(value).__name__}, which {problem}",
        "constants are numbers, dtypes, enums, and tuples or NamedTuples of them",
    )


def _python_scalar(value: np.generic, name: str) -> object:
    item = value.item()
    if isinstance(item, np.generic):
        raise Mistake(f"`{name}` is a {value.dtype}, which the device does not have", "convert it with `float`")
    return item


def _is_frozen(value: Any) -> bool:
    return bool(getattr(getattr(value, "__dataclass_params__", None), "frozen", False))


def lookup(source: Source, name: str, guards: Guards) -> Any:
    """What Python would find for a name that is not local, or MISSING."""
    function = source.function
    if name in source.type_parameters:
        return source.type_parameters[name]
    if name in function.__code__.co_freevars:
        assert function.__closure__ is not None
        try:
            return guards.attribute(function.__closure__[function.__code__.co_freevars.index(name)], "cell_contents")
        except ValueError:  # the cell is still empty
            return MISSING
    if name in source.enclosing:  # only an annotation can mean it, or Python would have made a cell
        return source.enclosing[name]
    if name in function.__globals__:
        return _global(function.__globals__, name, guards)
    return source.module_level.get(name, getattr(builtins, name, MISSING))


def _global(namespace: dict[str, Any], name: str, guards: Guards) -> Any:
    with evaluating(f"the lazy import `{name}`"):
        return imported(guards.item(namespace, name))


def attribute(owner: Any, name: str, guards: Guards) -> Any:
    """An attribute of a compile-time value."""
    if isinstance(owner, RegTrait) and name == "REG_NUM":
        return owner.value
    if isinstance(owner, tuple) and name in getattr(owner, "_fields", ()):
        return getattr(owner, name)
    if name.startswith("__") or isinstance(owner, tuple) or not hasattr(owner, name):
        known = getattr(owner, "_fields", ()) if isinstance(owner, tuple) else dir(owner)
        hint = (owner is vfcompile and _where_to_find(name)) or did_you_mean(name, known)
        raise Mistake(f"{describe(owner)} has no attribute `{name}`", hint)
    if isinstance(owner, ModuleType):
        watched = owner.__name__.partition(".")[0] not in _FIXED_PACKAGES and name in vars(owner)
        return admit(_global(vars(owner), name, guards) if watched else getattr(owner, name), name)
    fixed = isinstance(owner, Enum | EnumType | DType) or _is_frozen(owner)
    return admit(getattr(owner, name) if fixed else guards.attribute(owner, name), name)


def explain_missing(name: str, known: list[str]) -> Mistake:
    hint = _where_to_find(name) or did_you_mean(name, [*known, *vfcompile.__all__])
    return Mistake(f"`{name}` is not defined", hint or "assign it first; declare a register with `RegTensor[T]()`")


def _where_to_find(name: str) -> str:
    """For one of our names that is not where the kernel looked for it."""
    if name in vfcompile.__all__:
        return f"write `from vfcompile import {name}`"
    enums = (found for found in vars(vfcompile).values() if isinstance(found, EnumType))
    if members := [f"`{enum.__name__}.{name}`" for enum in enums if name in enum.__members__]:
        return f"write {' or '.join(members)}"
    return f"write `from vfcompile.capi import {name}`" if name in vars(capi) else ""
