"""Compares two arrays exactly, in units in the last place (ULP), or within a tolerance."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vfruntime.arrays import from_dlpack
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import DType, as_dtype, complex32, fp8_e8m0
lazy from vfruntime.codec import decode

SHOWN = 5
_CHUNK = 1 << 15  # keeps the temporaries in cache, however long the arrays are


class Mismatch(NamedTuple):
    """One element that is too far off. `position` is its flat index; `ulp` is infinite for a wrong NaN or infinity."""

    position: int
    actual: Any
    expected: Any
    ulp: float
    coded_as: DType | None = None  # the type that a uint8 stands for

    def __str__(self) -> str:
        distance = "" if math.isinf(self.ulp) else f", {_number(self.ulp)} ULP"
        return f"got {self._show(self.actual)}, expected {self._show(self.expected)}{distance}"

    def _show(self, value: Any) -> str:
        if value.dtype != self.actual.dtype or value.dtype.kind == "b":
            return str(value)
        shown = ", ".join(map(str, _decode(value.reshape(1), self.coded_as))) if self.coded_as else str(value)
        return f"{shown} (0x{int.from_bytes(value.tobytes(), 'little'):0{2 * value.itemsize}X})"


class Tolerance(NamedTuple):
    """An element passes if it is within `max_ulp`, or within `atol + rtol * abs(expected)`."""

    max_ulp: float = 0
    rtol: float = 0
    atol: float = 0

    def __str__(self) -> str:
        return ", ".join(f"{name}={value:g}" for name, value in self._asdict().items() if value) or "exact"


class Comparison:
    """The result of `compare`: true when every element passes, and a report when printed.

    `count` of the `total` elements fail; `first` has the first few of them and `worst` the farthest.
    `max_ulp` is the largest distance of any element, failing or not.
    """

    __slots__ = ("shape", "tolerance", "total", "count", "max_ulp", "first", "worst")

    def __init__(self, shape: tuple[int, ...], tolerance: Tolerance) -> None:
        self.shape = shape
        self.tolerance = tolerance
        self.total = math.prod(shape)
        self.count = 0
        self.max_ulp = 0.0
        self.first: tuple[Mismatch, ...] = ()
        self.worst: Mismatch | None = None

    def __bool__(self) -> bool:
        return self.count == 0

    def __repr__(self) -> str:
        if self.worst is None:
            farthest = f"; the largest distance is {_number(self.max_ulp)} ULP" if self.max_ulp else ""
            return f"{self.total} of {self.total} elements match ({self.tolerance}){farthest}"
        lines = [f"{self.count} of {self.total} elements differ ({self.tolerance})"]
        lines += [f"  {self._locate(mismatch)}: {mismatch}" for mismatch in self.first]
        if self.count > len(self.first):
            lines.append(f"  ... and {self.count - len(self.first)} more")
        if self.count > 1:
            lines.append(f"  worst {self._locate(self.worst)}: {self.worst}")
        return "\n".join(lines)

    def _locate(self, mismatch: Mismatch) -> str:
        return str([int(index) for index in np.unravel_index(mismatch.position, self.shape or (1,))])


def compare(
    actual: ArrayLike,
    expected: ArrayLike,
    max_ulp: float = 0,
    *,
    rtol: float = 0,
    atol: float = 0,
    dtype: object = None,
) -> Comparison:
    """Compare two arrays element by element. The result is truthy when all pass, and prints as a report.

    An element passes within `max_ulp` steps of `actual`'s type, or within `atol + rtol * abs(expected)`.
    Any NaN equals any NaN, -0 equals +0, and an infinity equals only itself. Shapes must agree, unless one is flat.
    `dtype` names the type of uint8 arrays that hold hifloat8 or packed 4-bit pairs.
    """
    tolerance = Tolerance(max_ulp, rtol, atol)
    if not all(isinstance(limit, int | float | np.number) and limit >= 0 for limit in tolerance):
        raise ArgumentError(f"max_ulp, rtol and atol must be numbers of at least 0, not {tuple(tolerance)}")
    got, wanted = _as_numbers("actual", actual), _as_numbers("expected", expected)
    if got.shape != wanted.shape and (got.size != wanted.size or min(got.ndim, wanted.ndim) > 1):
        raise ArgumentError(f"the shapes differ: actual is {got.shape}, expected is {wanted.shape}")
    if _is_complex(wanted.dtype) and not _is_complex(got.dtype):
        raise ArgumentError(f"actual is {got.dtype}, but expected is complex")
    coded_as = _coded_type(dtype, got, wanted)
    result = Comparison(max(got.shape, wanted.shape, key=len), tolerance)
    got, wanted = got.reshape(-1), wanted.reshape(-1)
    with np.errstate(all="ignore"):
        for start in range(0, got.size, _CHUNK):
            _tally(result, start, got[start : start + _CHUNK], wanted[start : start + _CHUNK], coded_as)
    return result


def round_to(values: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """`values.astype(dtype)`, rounded once: ml_dtypes would round a float64 to float32 on the way."""
    if values.dtype == dtype or dtype.type.__module__ == "numpy":
        return values.astype(dtype, copy=False)
    wide = values.astype(np.float64, copy=False)
    single = wide.astype(np.float32)
    toward_zero = single.view(np.uint32) - (np.abs(single) > np.abs(wide))
    rounded_to_odd: NDArray[Any] = toward_zero | (single != wide)
    return rounded_to_odd.view(np.float32).astype(dtype)


def _as_numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    if hasattr(values, "__dlpack__") and not isinstance(values, np.ndarray):
        values = from_dlpack(name, values)  # `np.asarray` refuses bfloat16 and fp8 tensors
    try:
        array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{name} is not an array: {error}") from error
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if as_dtype(array.dtype) is None and array.dtype not in (np.float64, np.complex128):
        raise ArgumentError(f"{name} must hold numbers of a device type or float64, not {array.dtype}")
    return array


def _coded_type(spelling: object, got: NDArray[Any], wanted: NDArray[Any]) -> DType | None:
    """The type that the arrays' bytes stand for, if NumPy does not know it."""
    if spelling is None:
        return None
    dtype = as_dtype(spelling)
    if dtype is None or dtype.dtype != got.dtype:
        raise ArgumentError(f"dtype={spelling} does not describe an array of {got.dtype}")
    if dtype is as_dtype(got.dtype):
        return None
    if wanted.dtype != got.dtype:
        raise ArgumentError(f"expected must be {dtype} encoded as uint8, like actual, not {wanted.dtype}")
    return dtype


def _tally(result: Comparison, start: int, got: NDArray[Any], wanted: NDArray[Any], coded_as: DType | None) -> None:
    """Add one chunk to the result."""
    if got.dtype == wanted.dtype and got.tobytes() == wanted.tobytes():
        return
    ulps, passes = _measure(got, wanted, result.tolerance, coded_as)
    result.max_ulp = max(result.max_ulp, float(ulps.max()))
    failing = np.flatnonzero(~passes)
    if not failing.size:
        return

    def mismatch(index: np.intp) -> Mismatch:
        return Mismatch(start + int(index), got[index], wanted[index], float(ulps[index]), coded_as)

    result.count += failing.size
    result.first += tuple(map(mismatch, failing[: SHOWN - len(result.first)]))
    worst = mismatch(failing[ulps[failing].argmax()])
    if result.worst is None or worst.ulp > result.worst.ulp:
        result.worst = worst


def _measure(
    got: NDArray[Any], wanted: NDArray[Any], tolerance: Tolerance, coded_as: DType | None
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Each element's distance in ULP, and whether it passes. Both halves of a complex number or a pair must."""
    count = got.size
    if coded_as:
        got, wanted = _decode(got, coded_as), _decode(wanted, coded_as)
        ladder = np.unique(_decode(np.arange(256, dtype=np.uint8), coded_as))
        ulps = _settle_specials(_gap(ladder.searchsorted(got), ladder.searchsorted(wanted)), got, wanted)
    elif got.dtype.kind in "iub":
        ulps = _integer_ulps(got, wanted)
    else:
        if _is_complex(got.dtype):
            got, wanted = _halves(got), _halves(wanted)
        rounded = round_to(wanted, got.dtype)
        ulps = _settle_specials(_gap(_ordinals(got), _ordinals(rounded)), got, rounded)
    passes = (ulps <= tolerance.max_ulp) & (ulps < np.inf)
    if tolerance.rtol or tolerance.atol:
        exact = wanted.astype(np.float64)
        error = ulps if got.dtype.kind in "iub" else np.abs(got.astype(np.float64) - exact)
        passes |= (error <= tolerance.atol + tolerance.rtol * np.abs(exact)) & (error < np.inf)
    if got.size == count:
        return ulps, passes
    return np.maximum(ulps[::2], ulps[1::2]), passes[::2] & passes[1::2]


def _integer_ulps(got: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.float64]:
    narrowed = wanted.astype(got.dtype, copy=False)
    ulps = _gap(got, narrowed)
    if wanted.dtype != got.dtype:  # what the type cannot hold must not wrap or round into a match
        foreign = narrowed != wanted
        ulps[foreign] = np.abs(got[foreign].astype(np.float64) - wanted[foreign].astype(np.float64))
        ulps[foreign & (ulps == 0)] = 1
        ulps[np.isnan(ulps)] = np.inf
    return ulps


def _gap(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.float64]:
    """The distance between integers, without overflow."""
    unsigned = f"u{a.itemsize}"
    gap: NDArray[Any] = np.maximum(a, b).view(unsigned) - np.minimum(a, b).view(unsigned)
    return gap.astype(np.float64)


def _ordinals(floats: NDArray[Any]) -> NDArray[Any]:
    """Integers that are consecutive where the floats are. Both zeros give 0."""
    if as_dtype(floats.dtype) is fp8_e8m0:  # has no sign
        return floats.view(np.uint8)
    bits = floats.view(f"i{floats.itemsize}")
    sign_bit = 8 * floats.itemsize - 1
    negative = bits >> sign_bit
    ordinals: NDArray[Any] = ((bits & (1 << sign_bit) - 1) ^ negative) - negative
    return ordinals


def _settle_specials(ulps: NDArray[np.float64], got: NDArray[Any], wanted: NDArray[Any]) -> NDArray[np.float64]:
    special = np.flatnonzero(~(np.isfinite(got) & np.isfinite(wanted)))
    a, b = got[special], wanted[special]
    ulps[special] = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.inf)
    return ulps


def _is_complex(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "c" or as_dtype(dtype) is complex32


def _halves(values: NDArray[Any]) -> NDArray[Any]:
    """Real and imaginary parts in turn."""
    pairs = np.ascontiguousarray(values, values.dtype if _is_complex(values.dtype) else np.complex128)
    return pairs.view(f"f{pairs.itemsize // 2}")


def _decode(codes: NDArray[Any], dtype: DType) -> NDArray[Any]:
    return decode(codes, dtype)


def _number(ulp: float) -> str:
    return str(int(ulp)) if ulp.is_integer() else f"{ulp:.3g}"
