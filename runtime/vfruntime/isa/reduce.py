"""Reductions and histograms."""

import math
import operator

from vfruntime.dtypes import INTEGERS, float32, half, int16, int32, uint8, uint16, uint32
from vfruntime.enums import HistogramsBinType, HistogramsType, PairReduce, ReduceType
from vfruntime.isa.family import SOURCE_MASK, padded, precision, zeroed
from vfruntime.isa.spec import (
    DST,
    FILTERING,
    MAY_PAIR,
    ZEROING_ONLY,
    Access,
    Attrs,
    Context,
    Illegal,
    Instruction,
    dtypes,
    instruction,
    option,
    reg,
)
from vfruntime.lanes import BLOCK_BYTES, Lanes, concat, histogram, largest, maximum, select, splat, table
from vfruntime.numerics.folds import fold_neighbours, from_rank, integer_sum, running_sum, to_rank
from vfruntime.types import REGISTER_BYTES

_REDUCIBLE = (*INTEGERS[2:], half, float32)
_BY_BLOCK = [dtype for dtype in _REDUCIBLE if dtype.size < 8]
_SUM_TYPES = {dtype: dtype for dtype in _REDUCIBLE} | {int16: int32, uint16: uint32}
_KIND = option("type", ReduceType, ReduceType.SUM)
_BLOCKS = REGISTER_BYTES // BLOCK_BYTES


def _check_result_type(attrs: Attrs) -> None:
    kind, source = attrs["type"], attrs.get("U", attrs["T"])
    wanted = _SUM_TYPES[source] if kind is ReduceType.SUM else source
    if attrs["T"] is not wanted:
        raise Illegal(f"the {kind.name} of {source} is not {attrs['T']}", f"make the destination {wanted}", "T")


def _consumed(op: Context, a: Lanes, mask: Lanes) -> Lanes:
    active = op.active(mask)
    op.consume(a, active)
    return active


def _sums(op: Context, a: Lanes, active: Lanes, count: int) -> Lanes:
    addends = zeroed(a, active)
    if op["T"].is_integer:
        addends = addends.to(op["T"].elem)
        return integer_sum(addends) if count == 1 else fold_neighbours(addends, operator.add, count)
    floats = precision(op)
    return floats.result(fold_neighbours(floats.widen(addends), lambda x, y: floats.round(x + y), count))


def _ranks(op: Context, a: Lanes, active: Lanes) -> Lanes:
    """The wanted extreme ranks highest, and inactive lanes hold the opposite one."""
    smallest = op["type"] is ReduceType.MIN
    lowest, highest = (a.elem.lowest, a.elem.highest) if op["T"].is_integer else (-math.inf, math.inf)
    return to_rank(select(active, a, highest if smallest else lowest), descending=smallest)


def _extremes(op: Context, ranks: Lanes) -> Lanes:
    return precision(op).exact(from_rank(ranks, op["T"].elem, descending=op["type"] is ReduceType.MIN))


@instruction(
    "Reduce",
    [_KIND, dtypes(_REDUCIBLE), dtypes(_REDUCIBLE, "U"), ZEROING_ONLY, MAY_PAIR],
    [DST, reg("a", "U"), SOURCE_MASK],
    check=_check_result_type,
    moves_lanes=True,
    example="Reduce[ReduceType.SUM](dst, a, mask)\n\nReduce[ReduceType.MAX, int32](dst, a, mask)",
)
def reduce_register(op: Context, a: Lanes, mask: Lanes) -> Lanes:
    """Reduce the active lanes of `a` into `dst[0]`.

    SUM adds neighbours in a balanced tree, rounding each sum; 16-bit integers sum into 32 bits. MAX and MIN also put
    the number of the first lane with that value in `dst[1]`, as unsigned bits. A NaN wins, and -0 is below +0.
    Inactive lanes count as 0 for SUM, as the lowest value or -inf for MAX, and as the highest or +inf for MIN.
    All other lanes of `dst` become 0.
    """
    active, count = _consumed(op, a, mask), op.lanes_type("dst").lanes
    if op["type"] is ReduceType.SUM:
        return padded(_sums(op, a, active, 1), count)
    ranks = _ranks(op, a, active)
    best = largest(ranks)
    first = count - 1 - largest(select(ranks.eq(best), table(reversed(range(count)), ranks.elem), 0))
    return padded(concat(splat(_extremes(op, best), 1), splat(first.view(a.elem), 1)), count)


@instruction(
    "ReduceDataBlock",
    [_KIND, dtypes(_BY_BLOCK), ZEROING_ONLY],
    [DST, reg("a"), FILTERING],
    check=_check_result_type,
    moves_lanes=True,
    example="ReduceDataBlock[ReduceType.MAX](dst, a, mask)",
)
def reduce_blocks(op: Context, a: Lanes, mask: Lanes) -> Lanes:
    """Reduce each 32-byte block: `dst[k]` comes from the active lanes of block k of `a`, for k below 8.

    The order, NaNs and inactive lanes are as in Reduce, but there is no lane number. All other lanes become 0.
    """
    active, count = _consumed(op, a, mask), op.lanes_type("dst").lanes
    if op["type"] is ReduceType.SUM:
        return padded(_sums(op, a, active, _BLOCKS), count)
    return padded(_extremes(op, fold_neighbours(_ranks(op, a, active), maximum, _BLOCKS)), count)


Instruction(
    "ReduceDataBlock.widen",
    [_KIND, dtypes(_BY_BLOCK), dtypes(_BY_BLOCK, "U"), ZEROING_ONLY],
    [DST, reg("a", "U"), SOURCE_MASK],
    reduce_blocks,
    """Reduce each 32-byte block, naming both types: `dst[k]` comes from the active lanes of block k, for k below 8.

    This form sums 16-bit integers into 32 bits. All other lanes become 0.
    """,
    check=_check_result_type,
    moves_lanes=True,
    example="ReduceDataBlock[ReduceType.SUM, int32, int16](dst, a, mask)",
)


@instruction(
    "PairReduceElem",
    [option("type", PairReduce, PairReduce.SUM), dtypes([half, float32]), ZEROING_ONLY],
    [DST, reg("a"), FILTERING],
    moves_lanes=True,
    example="PairReduceElem[PairReduce.SUM](dst, a, mask)",
)
def reduce_pairs(op: Context, a: Lanes, mask: Lanes) -> Lanes:
    """Add neighbours: `dst[i] = a[2 * i] + a[2 * i + 1]`.

    Inactive lanes of `a` count as +0. The upper half of `dst` becomes 0.
    """
    return padded(_sums(op, a, _consumed(op, a, mask), a.count // 2), a.count)


@instruction(
    "Histograms",
    [dtypes([uint8]), dtypes([uint16], "U"), option("mode", HistogramsBinType), option("type", HistogramsType)],
    [reg("dst", "U", Access.INOUT), reg("a"), FILTERING],
    moves_lanes=True,
    example="Histograms[uint8, uint16, HistogramsBinType.BIN0, HistogramsType.FREQUENCY](dst, a, mask)",
)
def count_bytes(op: Context, dst: Lanes, a: Lanes, mask: Lanes) -> Lanes:
    """Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v.

    v is j for BIN0 and 128 + j for BIN1. ACCUMULATE counts the lanes that are at most v, from 0 in both cases.
    Counts wrap at 65536. The mask selects lanes of `a` only. The source type is the first template argument.
    """
    counts = histogram(a, _consumed(op, a, mask))[: dst.count * (op["mode"].value + 1)]
    if op["type"] is HistogramsType.ACCUMULATE:
        counts = running_sum(counts)
    return dst + counts[-dst.count :]
