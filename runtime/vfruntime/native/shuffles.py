"""Fixed rearrangements of LLVM vectors.

LLVM takes about a millisecond over each general shuffle of narrow lanes, and scalarises those of i1. So the regular
ones are written as extensions and truncations, and masks are shuffled as integers.
"""

from collections.abc import Callable, Sequence

from vfruntime.lanes import Elem
from vfruntime.native.assembly import Code, Val, lane_type

_BITS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "float": 32, "i64": 64, "double": 64}


def concatenated(code: Code, values: Sequence[Val]) -> Val:
    """Every value but the last must have the same length. The result may have spare lanes after theirs."""
    values = [padded(code, value, values[0].count) for value in values]
    while len(values) > 1:
        pairs = zip(values[::2], [*values[1::2], None], strict=False)
        values = [code.shuffle(a, b, range(2 * a.count)) for a, b in pairs]
    return values[0]


def padded(code: Code, value: Val, count: int) -> Val:
    spare = ["poison"] * (count - value.count)
    return code.shuffle(value, None, [*range(value.count), *spare]) if spare else value


def _slice(code: Code, value: Val, first: int, count: int) -> Val:
    return value if count == value.count else code.shuffle(value, None, range(first, first + count))


def in_pieces(code: Code, value: Val, width: int, apply: Callable[[Val], Val]) -> Val:
    """For a lane-wise instruction that takes exactly `width` lanes."""
    whole = padded(code, value, -(-value.count // width) * width)
    results = [apply(_slice(code, whole, first, width)) for first in range(0, whole.count, width)]
    return _slice(code, concatenated(code, results), 0, value.count)


def filling(code: Code, count: int) -> Elem:
    """The integers of which this many fill a host vector: the width at which a mask of them needs no packing."""
    return Elem("i", 8 * min(max(code.target.vector_bytes >> (count - 1).bit_length(), 1), 8))


def picked(code: Code, values: Sequence[Val], places: Sequence[tuple[int, int]]) -> Val:
    """Each place is the number of a value and one of its lanes."""
    width, count = max(value.count for value in values), len(places)
    if values[0].lane == "i1":
        lane = lane_type(filling(code, max(width, count)))
        return code.binary("icmp slt", picked(code, [code.cast("sext", x, lane) for x in values], places), 0)
    values = [padded(code, value, width) for value in values]
    indices = [number * width + lane for number, lane in places]
    first, bits, lane = indices[0], _BITS[values[0].lane], values[0].lane
    if indices == list(range(first, first + count)):
        return _slice(code, concatenated(code, values), first, count)
    for factor in (2, 4, 8) if bits <= 16 else ():
        wide, start = f"i{bits * factor}", first - first % factor
        if bits * factor > 64:
            break
        if indices == list(range(first, first + count * factor, factor)) and width % factor == 0:
            groups = code.cast("bitcast", _slice(code, concatenated(code, values), start, count * factor), wide, count)
            return code.cast("trunc", code.binary("lshr", groups, (first - start) * bits), lane)
        if count % factor == 0 and indices == [first + k // factor for k in range(count)]:
            groups = code.cast("zext", _slice(code, concatenated(code, values), first, count // factor), wide)
            for shift in (bits << k for k in range(factor.bit_length() - 1)):
                groups = code.binary("or", groups, code.binary("shl", groups, shift))
            return code.cast("bitcast", groups, lane, count)
    if len(values) == 2:
        return code.shuffle(values[0], values[1], indices)
    return code.shuffle(concatenated(code, values), None, indices)


def zipped(code: Code, even: Val, odd: Val) -> Val:
    bits, count = _BITS[even.lane], 2 * even.count
    if bits == 1:
        halves = (code.cast("sext", x, lane_type(filling(code, count))) for x in (even, odd))
        return code.binary("icmp slt", zipped(code, *halves), 0)
    if bits == 64:
        return code.shuffle(even, odd, (k // 2 + k % 2 * even.count for k in range(count)))
    low, high = (code.cast("zext", code.cast("bitcast", x, f"i{bits}"), f"i{2 * bits}") for x in (even, odd))
    return code.cast("bitcast", code.binary("or", low, code.binary("shl", high, bits)), even.lane, count)
