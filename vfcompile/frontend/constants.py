"""The compile-time arguments of a kernel or a callee: `Const` parameters and what is in square brackets."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Union, get_origin

import numpy as np

from vfcompile.frontend import scalars
from vfcompile.frontend.annotations import Bindings, ConstName, ConstPattern, Signature, Unknown, unbound
from vfcompile.frontend.values import Constant, Mistake, describe, is_literal, plain
from vfruntime.dtypes import DType, as_dtype
from vfruntime.enums import RegTrait


def constant_for(name: str, pattern: ConstPattern, value: Any, bindings: Bindings) -> Any:
    """The value of a `Const` parameter."""
    simple = plain(value, f"`{name}`")
    written = (
        bindings.get(pattern.accepts, pattern.accepts) if isinstance(pattern.accepts, Unknown) else pattern.accepts
    )
    accepts: Any = get_origin(written) or written
    if isinstance(accepts, Unknown):
        raise unbound(accepts)
    if accepts is Union:
        for member in written.__args__:
            with suppress(Mistake):
                return constant_for(name, ConstPattern(member), value, bindings)
        raise Mistake(f"`{name}` must be a constant {written}, not {describe(value)}")
    if accepts in (int, float, bool):
        if isinstance(simple, int | float if accepts is float else int) and (accepts is not bool or simple in (0, 1)):
            return accepts(simple)
    elif dtype := as_dtype(accepts):
        if is_literal(simple):
            return value if isinstance(value, Constant) and value.dtype is dtype else scalars.literal(simple, dtype)
    elif accepts in (type, DType):
        if isinstance(value, type | DType) or get_origin(value):
            return as_dtype(value) or value
    elif not isinstance(accepts, type) or accepts is Any or isinstance(value, accepts):
        return value
    raise Mistake(f"`{name}` must be a constant {getattr(accepts, '__name__', accepts)}, not {describe(value)}")


def templates_for(name: str, signature: Signature, given: Sequence[Any]) -> Bindings:
    """`function[...]` gives its type variables in order, and then its `Const` parameters."""
    variables, constants = list(signature.type_variables), [ConstName(name) for name in signature.constants]
    names = [*(variable.__name__ for variable in variables), *signature.constants]
    bindings: Bindings = {}
    for value in given:
        meant = value if isinstance(value, RegTrait) else as_dtype(value)
        if variables and meant:
            bindings[variables.pop(0)] = meant
        elif variables and (not constants or isinstance(value, type | np.dtype)):
            raise Mistake(f"`{variables[0].__name__}` must be an element type of the device, not {describe(value)}")
        elif constants:
            bindings[constants.pop(0)] = value
        else:
            raise Mistake(
                f"`{name}` has no place for {describe(value)} in square brackets", f"it takes [{', '.join(names)}]"
            )
    return bindings
