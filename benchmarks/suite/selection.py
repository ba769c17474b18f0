"""Kernels whose addresses depend on the data: compaction, histogram and gather."""

import numpy as np

from benchmarks.suite.case import Case, aligned, empty, exact_loop, integers, normal
from benchmarks.timing import Call
from examples.compaction import compact
from examples.gather import gather
from examples.histogram import histogram

TABLE_SIZE = 4096


def compact_numpy_take(dst, src, threshold, keep):
    (chosen,) = np.greater(src, threshold, keep).nonzero()
    src.take(chosen, None, dst[: chosen.size], "wrap")  # the default mode would copy `out`


def compact_numpy_index(dst, src, threshold, keep):
    kept = src[np.greater(src, threshold, keep)]
    dst[: kept.size] = kept


@exact_loop
def compact_numba(dst, src, threshold):
    kept = np.uint64(0)
    for i in range(src.size):
        x = src[i]
        dst[kept] = x
        kept += np.uint64(x > threshold)
    return kept


def compact_case(dtype, size):
    """Half of the elements pass, at random."""
    src, dst = aligned(np.random.default_rng(0).uniform(-100, 100, size), dtype), empty(size, dtype)
    numpy_args = dst, src, np.zeros((), dtype), empty(size, bool)
    threshold = dtype(0)
    return Case(
        dst[: np.count_nonzero(src > threshold)],
        Call(compact, (dst, src, threshold.item(), size)),
        [Call(compact_numpy_take, numpy_args), Call(compact_numpy_index, numpy_args)],
        [Call(compact_numba, (dst, src, threshold.item())), Call(compact_numba, (dst, src, threshold))],
    )


def histogram_numpy(counts, src):
    counts[:] = np.bincount(src, None, 256)


@exact_loop
def histogram_numba(counts, src):
    counts[:] = 0
    for i in range(src.size):
        counts[src[i]] += 1


def histogram_case(size):
    src, counts = integers(size, np.uint8, 256), empty(256, np.uint32)
    return Case(
        counts,
        Call(histogram, (counts, src, size)),
        [Call(histogram_numpy, (counts, src))],
        [Call(histogram_numba, (counts, src))],
    )


@exact_loop
def gather_numba(dst, table, indices):
    for i in range(indices.size):
        dst[i] = table[indices[i]]


def gather_case(size):
    """NumPy gets its own index type, and neither rival checks bounds, as the kernel does."""
    table, indices, dst = normal(TABLE_SIZE), integers(size, np.uint32, TABLE_SIZE), empty(size)
    wide_indices = aligned(indices, np.intp)
    return Case(
        dst,
        Call(gather, (dst, table, indices, size)),
        [Call(table.take, (wide_indices, None, dst, mode)) for mode in ("wrap", "clip")],
        [Call(gather_numba, (dst, table, indices))],
    )
