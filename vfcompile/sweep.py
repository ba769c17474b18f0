"""Measures an elementwise kernel's error on every input of its type."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple
lazy from bisect import bisect_left, bisect_right
lazy from concurrent.futures import Executor, InterpreterPoolExecutor, ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from tqdm import tqdm

from vfcompile.compare import round_to
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import DType, as_dtype

BIN_EDGES = (0, 0.5, 1, 2, 4, 8, 16, 256, 65536, math.inf)
_BLOCK = 1 << 16  # inputs per kernel call, so that the temporaries stay in cache
_BATCH = 1 << 20  # inputs made at once; smaller, and malloc would hand the temporaries back to the system each time
_TASKS = 256  # few and long, since a remote worker may compile the kernel for each
_MAX_THREADS = 48  # each needs about 8 MB
_SHOWN = 5


class Point(NamedTuple):
    """One input, what the kernel and the reference made of it, and the error."""

    input: Any
    actual: Any
    expected: Any
    ulp: float

    def __str__(self) -> str:
        bits = int.from_bytes(self.input.tobytes(), "little")
        error = "" if math.isinf(self.ulp) else f", {self.ulp:.4g} ULP"
        place = f"{self.input!s} (0x{bits:0{2 * self.input.itemsize}X})"
        return f"f({place}) = {self.actual!s}, expected {self.expected!s}{error}"


class Sweep(NamedTuple):
    """The result of `sweep`; it prints as a report.

    `worst` is the point with the largest finite error. `histogram` counts those errors, by the upper edge of each bin.
    A wrong NaN or infinity has no distance: `special_errors` counts them, and `first_special_errors` shows a few.
    `special_inputs` has the results at zeros, infinities, NaN and the type's limits.
    """

    total: int
    worst: Point | None
    histogram: dict[float, int]
    special_errors: int
    first_special_errors: tuple[Point, ...]
    special_inputs: tuple[Point, ...] = ()

    @property
    def max_ulp(self) -> float:
        """The largest error: infinite if a NaN or an infinity was wrong."""
        return math.inf if self.special_errors or self.worst is None else self.worst.ulp

    def __repr__(self) -> str:
        lines = [f"{self.total:,} inputs; worst: {self.worst}", "error in ULP:"]
        for lower, (upper, count) in zip((0, *BIN_EDGES), self.histogram.items(), strict=False):
            if count:
                label = "exact" if upper == 0 else f"> {lower}" if math.isinf(upper) else f"<= {upper}"
                lines.append(f"  {label:>8} {count:>13,} {'#' * math.ceil(40 * count / self.total)}")
        lines.append(f"wrong NaN or infinity: {self.special_errors:,}")
        lines += [f"  {point}" for point in self.first_special_errors]
        lines += ["special inputs:", *(f"  {point}" for point in self.special_inputs)]
        return "\n".join(lines)


class _Job(NamedTuple):
    """All that a worker needs. It pickles if the two functions do."""

    kernel: Callable[..., object]
    reference: Callable[[NDArray[Any]], ArrayLike]
    source: DType
    result: DType


def sweep(
    kernel: Callable[..., object],
    reference: Callable[[NDArray[Any]], ArrayLike],
    dtype: object,
    *,
    out_dtype: object = None,
    within: tuple[float, float] | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Sweep:
    """Run `kernel(dst, src, count)` on every value of `dtype`, and measure its error against `reference(values)`.

    The reference gets float64 values, or int64 for an integer type. Errors are in ULP of `out_dtype`, which defaults
    to `dtype`, so a correctly rounded kernel scores at most 0.5. `within=(low, high)` keeps only the inputs in that
    closed range. The work runs on `executor`, or else on a thread for each core. The progress bar shows on a terminal
    unless `progress` decides otherwise.
    """
    job = _Job(kernel, reference, _sweepable("dtype", dtype), _sweepable("out_dtype", out_dtype or dtype))
    if executor is not None and not hasattr(executor, "map"):
        raise ArgumentError(f"`executor` must be a concurrent.futures executor, not {executor!r}")
    if executor is not None and isinstance(executor, InterpreterPoolExecutor):
        raise ArgumentError("NumPy cannot load in an InterpreterPoolExecutor: use threads, the default, or processes")
    spans = _bit_patterns(job.source, within)
    special_inputs = _special_points(job, spans)  # also compiles, and fails here rather than in every worker
    total = sum(map(len, spans))
    tasks = [task for span in spans for task in _split(span, max(_BATCH, total // _TASKS))]
    found = _merge(())
    hidden = None if progress is None else not progress
    with (
        ThreadPoolExecutor(min(os.process_cpu_count() or 1, _MAX_THREADS)) as threads,
        tqdm(total=total, unit="input", unit_scale=True, leave=False, disable=hidden) as bar,
    ):
        for part in (executor or threads).map(partial(_run_task, job), tasks):  # in order, so reports repeat
            found = _merge((found, part))
            bar.update(part.total)
    return found._replace(special_inputs=special_inputs)


def _sweepable(name: str, spelling: object) -> DType:
    dtype = as_dtype(spelling)
    if dtype is None or dtype.size > 4 or dtype.kind not in ("int", "uint", "float") or as_dtype(dtype.dtype) != dtype:
        raise ArgumentError(f"{name} must be a NumPy or ml_dtypes integer or float of at most 32 bits, not {spelling}")
    return dtype


def _bit_patterns(dtype: DType, within: tuple[float, float] | None) -> list[range]:
    """The inputs, as runs of consecutive bit patterns."""
    everything = range(1 << 8 * dtype.size)
    if within is None:
        return [everything]
    try:
        low, high = map(float, within)
    except TypeError, ValueError:
        raise ArgumentError(f"`within` must be two numbers, (low, high), not {within!r}") from None
    spans = []
    for half in _split(everything, len(everything) // 2):  # in each, the values only rise or only fall, NaNs last
        sign = -1 if _value(dtype, half[1]) > _value(dtype, half[2]) else 1

        def key(bits: int, sign: int = sign) -> tuple[bool, float]:
            value = _value(dtype, bits)
            return math.isnan(value), sign * value

        first, last = (low, high) if sign > 0 else (-high, -low)
        spans.append(half[bisect_left(half, (False, first), key=key) : bisect_right(half, (False, last), key=key)])
    if not low <= high or not any(spans):
        raise ArgumentError(f"no {dtype} lies within {within}")
    return [span for span in spans if span]


def _value(dtype: DType, bits: int) -> float:
    with np.errstate(invalid="ignore"):
        return float(np.array(bits, f"u{dtype.size}").view(dtype.dtype).astype(np.float64))


def _split(span: range, size: int) -> list[range]:
    return [span[start : start + size] for start in range(0, len(span), size)]


def _special_points(job: _Job, spans: list[range]) -> tuple[Point, ...]:
    """The results at the ends of the swept range and at the special values inside it."""
    unsigned = f"u{job.source.size}"
    values: list[Any] = [0, 1]
    if job.source.is_integer:
        values += [np.iinfo(job.source.dtype).min, np.iinfo(job.source.dtype).max]
    else:
        info = job.source.finfo
        values += [float(limit) for limit in (info.smallest_subnormal, info.smallest_normal, info.max)]
        values += [-0.0, float(info.min), math.inf, -math.inf, math.nan]
    patterns = np.array(values).astype(job.source.dtype).view(unsigned).tolist()
    inside = [bits for bits in patterns if any(bits in span for span in spans)]
    src = np.unique(np.array([*inside, spans[0][0], spans[-1][-1]], unsigned)).view(job.source.dtype)
    dst, exact, ulps = _evaluate(job, src)
    return tuple(map(Point, src, dst, exact, ulps.tolist(), strict=True))


def _run_task(job: _Job, task: range) -> Sweep:
    return _merge(_run_block(job, src) for src in _blocks(job.source, task))


def _blocks(dtype: DType, task: range) -> Iterator[NDArray[Any]]:
    for batch in _split(task, _BATCH):
        bits = np.arange(len(batch), dtype=f"u{dtype.size}")
        bits += batch.start
        yield from np.split(bits.view(dtype.dtype), range(_BLOCK, len(batch), _BLOCK))


def _run_block(job: _Job, src: NDArray[Any]) -> Sweep:
    dst, exact, ulps = _evaluate(job, src)

    def point(index: np.intp) -> Point:
        return Point(src[index], dst[index], exact[index], float(ulps[index]))

    wrong = np.flatnonzero(ulps == np.inf)
    first_wrong = tuple(map(point, wrong[:_SHOWN]))
    ulps[wrong] = -1
    worst = point(ulps.argmax()) if wrong.size < src.size else None
    above = [src.size - wrong.size]
    above += [int(np.count_nonzero(ulps > edge)) if worst and worst.ulp > edge else 0 for edge in BIN_EDGES]
    histogram = {edge: above[bin_] - above[bin_ + 1] for bin_, edge in enumerate(BIN_EDGES)}
    return Sweep(src.size, worst, histogram, wrong.size, first_wrong)


def _evaluate(job: _Job, src: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
    """The kernel's results, the reference's, and the errors."""
    dst = np.full(src.size * job.result.size, 0xFF, np.uint8).view(job.result.dtype)  # NaN where nothing is stored
    src.flags.writeable = False
    with np.errstate(all="ignore"):
        job.kernel(dst, src, src.size)
        exact = np.asarray(job.reference(src.astype(np.int64 if job.source.is_integer else np.float64)))
        if exact.shape != src.shape:
            raise ArgumentError(f"the reference must be elementwise, but made shape {exact.shape} of {src.shape}")
        return dst, exact, _errors(dst, exact.astype(np.float64, copy=False), job.result)


def _errors(dst: NDArray[Any], exact: NDArray[np.float64], dtype: DType) -> NDArray[np.float64]:
    """Distances in units of the type's spacing at the exact value; infinite for a wrong NaN or infinity."""
    ulps: NDArray[np.float64] = dst.astype(np.float64)
    ulps -= exact
    np.abs(ulps, out=ulps)
    if not dtype.is_integer:
        info = dtype.finfo
        binade = (exact.view(np.uint64) & np.uint64(0x7FF << 52)).view(np.float64)
        ulps /= np.clip(binade, float(info.smallest_normal), 2.0 ** (info.maxexp - 1), out=binade)
        ulps *= 2.0**info.nmant
    special = ~(ulps < np.inf)
    if special.any():
        rounded = exact if dtype.is_integer else round_to(exact, dst.dtype)
        np.copyto(ulps, np.inf, where=special)
        np.copyto(ulps, 0, where=special & ((dst == rounded) | (np.isnan(dst) & np.isnan(rounded))))
    return ulps


def _merge(parts: Iterable[Sweep]) -> Sweep:
    total, worst, special_errors = 0, None, 0
    histogram = dict.fromkeys(BIN_EDGES, 0)
    examples: tuple[Point, ...] = ()
    for part in parts:
        total += part.total
        if part.worst and (worst is None or part.worst.ulp > worst.ulp):
            worst = part.worst
        for edge, count in part.histogram.items():
            histogram[edge] += count
        special_errors += part.special_errors
        examples = (examples + part.first_special_errors)[:_SHOWN]
    return Sweep(total, worst, histogram, special_errors, examples)
