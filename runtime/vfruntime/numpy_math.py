"""The pure primitives that take more than one NumPy call. `lanes` specifies them.

Lane-wise ones take NumPy scalars as well as arrays; `[()]` turns a 0-d result back into a scalar.
"""

from functools import cache
from typing import Any

import numpy as np

from vfruntime.lanes import Elem

_SMALLEST_NORMAL = np.array(2.0**-126, np.float32)
_BELOW_ANY_TIE = np.array((1 << 28) - 1)  # these bits of a float64 are zero if it is halfway between two float32s
_UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}


@cache
def numpy_type(elem: Elem) -> np.dtype[Any]:
    return np.dtype(np.bool_ if elem.kind == "b" else f"{elem.kind}{elem.size}")


def from_bits(bits: Any, elem: Elem) -> Any:
    """The scalar that has these bits, or the vector for a sequence of them."""
    return np.array(bits, _UNSIGNED[elem.size or 1]).view(numpy_type(elem))[()]


def to_bits(value: Any) -> Any:
    """The same bits as unsigned integers."""
    return value.view(_UNSIGNED[value.itemsize])


def divide_integers(a: Any, b: Any) -> Any:
    floor = a // b
    toward_zero = floor + ((floor * b != a) & ((a ^ b) < 0))
    return np.where(b == 0, ~b, toward_zero)[()]


def _any(lanes: Any) -> bool:
    """Several times faster than `lanes.any()`, which lets rare cases cost little."""
    return 1 in lanes.tobytes()


def float_minimum(a: Any, b: Any) -> Any:
    smaller = np.minimum(a, b)
    if np.count_nonzero(smaller) < smaller.size and _any(equal := a == b):  # only zeros are equal but for their bits
        return np.where(equal, (to_bits(a) | to_bits(b)).view(a.dtype), smaller)[()]
    return smaller


def float_maximum(a: Any, b: Any) -> Any:
    larger = np.maximum(a, b)
    if np.count_nonzero(larger) < larger.size and _any(equal := a == b):
        return np.where(equal, (to_bits(a) & to_bits(b)).view(a.dtype), larger)[()]
    return larger


def fma(a: Any, b: Any, c: Any) -> Any:
    """The product is exact in float64. Rounding the sum to odd there makes the second rounding harmless."""
    product, addend = a.astype(np.float64) * b.astype(np.float64), c.astype(np.float64)
    total = product + addend
    rounded, low_bits = total.astype(np.float32), total.view(np.int64) & _BELOW_ANY_TIE
    if np.count_nonzero(low_bits) == total.size or not _any((rounded != total) & np.logical_not(low_bits)):
        return rounded
    rounded_addend = total - product
    error = (product - (total - rounded_addend)) + (addend - rounded_addend)
    inexact = abs(error) > 0
    truncated = total.view(np.int64) - (inexact & ((error < 0) != (total < 0)))
    return (truncated | inexact).view(np.float64).astype(np.float32)


def nearest_integer(x: Any, within: Elem) -> Any:
    whole = np.rint(np.where(x == x, x, 0), dtype=np.float64)
    return np.maximum(np.minimum(whole, within.highest), within.lowest).astype(np.int32)


def flush(x: Any) -> Any:
    tiny = abs(x) < _SMALLEST_NORMAL
    return np.where(tiny, x * 0, x)[()] if _any(tiny) else x


def canonical(x: Any, nan: Any) -> Any:
    peak = x.item(x.argmax())  # the cheapest test for any NaN: it counts as the largest
    return x if peak == peak else np.where(x == x, x, nan)[()]


def select(condition: Any, if_true: Any, if_false: Any) -> Any:
    """For a vector `if_true`. Most masks are full."""
    return np.where(condition, if_true, if_false) if 0 in condition.tobytes() else if_true


def splat(scalar: Any, count: int) -> Any:
    return np.frombuffer(scalar.tobytes() * count, scalar.dtype)


def overlay(loaded: Any, held: Any, offset: Any) -> Any:
    """What was loaded at `offset`, with its bytes up to the next boundary taken from the block `held`."""
    head = held.tobytes()[int(offset) % held.size :]
    return np.frombuffer(head + loaded.tobytes()[len(head) :], loaded.dtype)


def compress(x: Any, active: Any) -> Any:
    return np.frombuffer(x[active].tobytes().ljust(x.nbytes, b"\0"), x.dtype)


@cache
def prefixes(count: int) -> list[Any]:
    """Item n has the first n of `count` lanes true."""
    return list(np.tri(count + 1, count, -1, np.bool_))
