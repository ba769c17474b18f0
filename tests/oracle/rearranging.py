"""Filling, moving and reducing lanes."""

import math
from itertools import accumulate, compress

from tests.oracle import casts
from tests.oracle.arithmetic import extreme, rank
from tests.oracle.base import Stop, active, oracle, padded, zipped
from tests.oracle.floats import is_nan

EVERY_LANE = [1] * 256


def highest(call):
    return call.choice("HighLowPart") == "HIGHEST"


@oracle("Duplicate", "Duplicate.masked", "Duplicate.lane")
def duplicate(call, source, mask=EVERY_LANE):
    code = source[-highest(call)] if isinstance(source, list) else source
    return call.govern(mask, int, [code] * call.targets[0].lanes)


@oracle("Arange")
def arange(call, start):
    numbers = call.numbers()
    lanes = [numbers.code(numbers.value(start) + i) for i in range(call.targets[0].lanes)]
    return lanes[::-1] if call.choice("IndexOrder") == "DECREASE_ORDER" else lanes


@oracle("Move", "Move.all")
def move(call, a, mask=EVERY_LANE):
    return call.govern(mask, int, a)


@oracle("Interleave")
def interleave(call, a, b):
    both = zipped(a, b)
    return both[: len(a)], both[len(a) :]


@oracle("DeInterleave")
def deinterleave(call, a, b):
    return (a + b)[0::2], (a + b)[1::2]


@oracle("Pack")
def pack(call, a):
    target = call.targets[0]
    lanes = [code % 256**target.dtype.size for code in a]
    zeros = [0] * (target.lanes - len(a))
    return zeros + lanes if highest(call) else lanes + zeros


@oracle("UnPack")
def unpack(call, a):
    count, narrow, wide = call.targets[0].lanes, call.numbers(), call.numbers(call.targets[0].dtype)
    return [wide.code(narrow.value(code)) for code in (a[-count:] if highest(call) else a[:count])]


@oracle("Gather.reg")
def gather_lanes(call, a, indices):
    return [a[index % len(a)] for index in indices]


@oracle("Squeeze")
def squeeze(call, a, mask):
    chosen = list(compress(a, active(mask, len(a))))
    if call.choice("GatherMaskMode") == "STORE_REG":
        if call.core.squeezed is not None:
            raise Stop("a second squeeze before the first one's store")
        call.core.squeezed = len(chosen) * call.sources[0].dtype.size
    return padded(chosen, len(a))


@oracle("Unsqueeze")
def unsqueeze(call, mask):
    return list(accumulate(active(mask, call.targets[0].lanes), initial=0))[:-1]


@oracle("Histograms")
def histogram(call, old, a, mask):
    values = list(compress(a, mask))
    counts = [values.count(value) for value in range(256)]
    counts = list(accumulate(counts)) if call.choice("HistogramsType") == "ACCUMULATE" else counts
    first = 128 if call.choice("HistogramsBinType") == "BIN1" else 0
    return [(total + counts[first + j]) % 65536 for j, total in enumerate(old)]


def reduction_inputs(call, a, mask):
    """The lanes' values, with what changes no result in place of the inactive ones."""
    numbers = call.numbers()
    lowest, largest = (-math.inf, math.inf) if numbers.format else casts.limits(numbers.name)
    neutral = {"MAX": lowest, "MIN": largest}.get(call.choice("ReduceType"), 0)
    return [numbers.value(code) if on else neutral for code, on in zip(a, active(mask, len(a)), strict=True)]


def reduced(call, values):
    kind, numbers = call.choice("ReduceType"), call.numbers(call.targets[0].dtype)
    if kind in ("MAX", "MIN"):
        return extreme(max if kind == "MAX" else min, values)
    while len(values) > 1:
        values = [numbers.round(x + y) for x, y in zip(values[::2], values[1::2], strict=True)]
    return values[0]


@oracle("Reduce")
def reduce(call, a, mask):
    values = reduction_inputs(call, a, mask)
    result = reduced(call, values)
    lanes = [call.numbers(call.targets[0].dtype).code(result)]
    if call.choice("ReduceType") != "SUM":
        lanes.append(next(i for i, value in enumerate(values) if is_nan(value) or rank(value) == rank(result)))
    return padded(lanes, call.targets[0].lanes)


@oracle("ReduceDataBlock", "ReduceDataBlock.widen", "PairReduceElem")
def reduce_groups(call, a, mask):
    values, numbers = reduction_inputs(call, a, mask), call.numbers(call.targets[0].dtype)
    size = 2 if call.name == "PairReduceElem" else len(a) // 8
    lanes = [numbers.code(reduced(call, values[i : i + size])) for i in range(0, len(a), size)]
    return padded(lanes, call.targets[0].lanes)
