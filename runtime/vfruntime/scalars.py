"""Checks a scalar argument against its dtype."""

import cmath
import operator
from numbers import Complex, Real
from typing import Any

import numpy as np

from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import DType, as_dtype
from vfruntime.numpy_math import numpy_type


def as_scalar(name: str, argument: Any, dtype: DType) -> Any:
    """The argument as a NumPy scalar of `dtype.elem`. A type that NumPy lacks is given as its code, 0 to 255."""
    if isinstance(argument, np.ndarray) and not argument.ndim:
        argument = argument[()]
    if isinstance(argument, np.generic) and argument.dtype == dtype.dtype:
        value = argument
    elif dtype.dtype.kind in "biu":
        value = _whole_number(name, argument, dtype)
    else:
        value = _rounded_number(name, argument, dtype)
    lane = numpy_type(dtype.elem)
    return value if value.dtype == lane else value.view(lane)


def _whole_number(name: str, argument: Any, dtype: DType) -> Any:
    lowest, highest = (0, 1) if dtype.kind == "bool" else (dtype.elem.lowest, dtype.elem.highest)
    try:
        number = operator.index(bool(argument) if isinstance(argument, np.bool_) else argument)
    except TypeError:
        number = None
    if number is None or not lowest <= number <= highest:
        raise ArgumentError(f"`{name}` is {_shown(argument)}, but {dtype} takes an integer from {lowest} to {highest}")
    return dtype(number)


def _rounded_number(name: str, argument: Any, dtype: DType) -> Any:
    number: Any = argument.item() if isinstance(argument, np.generic) and as_dtype(argument.dtype) else argument
    if not issubclass(type(number), Complex if dtype.kind == "complex" else Real):
        raise ArgumentError(f"`{name}` is {_shown(argument)}, but {dtype} takes a number")
    try:
        number = complex(number) if dtype.kind == "complex" else float(number)
        with np.errstate(all="ignore"):
            value = dtype(number)
        if cmath.isfinite(number) and not cmath.isfinite(value.item()):
            raise OverflowError
    except OverflowError:
        raise ArgumentError(f"`{name}` is {_shown(argument)}, which is outside the range of {dtype}") from None
    return value


def _shown(argument: object) -> str:
    if isinstance(argument, int) and argument.bit_length() > 128:
        return f"an integer of {argument.bit_length()} bits"
    return str(argument) if isinstance(argument, Complex) else f"of type {type(argument).__name__}"
