"""The pure primitives that take more than one NumPy call. `lanes` specifies them.

Lane-wise ones take NumPy scalars as well as arrays; `[()]` turns a 0-d result back into a scalar.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from vfruntime.lanes import Elem

_SMALLEST_NORMAL = np.finfo(np.float32).smallest_normal


@cache
def numpy_type(elem: Elem) -> np.dtype[Any]:
    return np.dtype(np.bool_ if elem.kind == "b" else f"{elem.kind}{elem.size}")


def from_bits(bits: Any, elem: Elem) -> Any:
    """The scalar that has these bits, or the vector for a sequence of them."""
    return np.array(bits, f"u{elem.size or 1}").view(numpy_type(elem))[()]


def to_bits(value: Any) -> Any:
    """The same bits as unsigned integers."""
    return value.view(f"u{value.itemsize}")


def divide_integers(a: Any, b: Any) -> Any:
    floor = a // b
    toward_zero = floor + ((floor * b != a) & ((a ^ b) < 0))
    return np.where(b == 0, ~b, toward_zero)[()]


def float_minimum(a: Any, b: Any) -> Any:
    return np.where(a == b, (to_bits(a) | to_bits(b)).view(a.dtype), np.minimum(a, b))[()]


def float_maximum(a: Any, b: Any) -> Any:
    return np.where(a == b, (to_bits(a) & to_bits(b)).view(a.dtype), np.maximum(a, b))[()]


def fma(a: Any, b: Any, c: Any) -> Any:
    """The product is exact in float64. Rounding the sum to odd there makes the second rounding harmless."""
    product, addend = a.astype(np.float64) * b, c.astype(np.float64)
    total = product + addend
    rounded_addend = total - product
    error = (product - (total - rounded_addend)) + (addend - rounded_addend)
    inexact = abs(error) > 0
    truncated = total.view(np.int64) - (inexact & ((error < 0) != (total < 0)))
    return (truncated | inexact).view(np.float64).astype(np.float32)


def flush(x: Any) -> Any:
    return np.where(abs(x) < _SMALLEST_NORMAL, np.copysign(np.float32(0), x), x)[()]


def canonical(x: Any, nan: Any) -> Any:
    peak = x.item(x.argmax())  # the cheapest test for any NaN: it counts as the largest
    return x if peak == peak else np.where(x == x, x, nan)[()]


def select(condition: Any, if_true: Any, if_false: Any) -> Any:
    """For a vector `if_true`. Most masks are full."""
    return np.where(condition, if_true, if_false) if 0 in condition.tobytes() else if_true


def splat(scalar: Any, count: int) -> Any:
    return np.frombuffer(scalar.tobytes() * count, scalar.dtype)


def window(source: Any, start: Any, count: int) -> Any:
    first = min(int(start), len(source) - count)
    return source[first : first + count]


def compress(x: Any, active: Any) -> Any:
    return np.frombuffer(x[active].tobytes().ljust(x.nbytes, b"\0"), x.dtype)


@cache
def prefixes(count: int) -> list[Any]:
    """Item n has the first n of `count` lanes true."""
    return list(np.tri(count + 1, count, -1, np.bool_))
