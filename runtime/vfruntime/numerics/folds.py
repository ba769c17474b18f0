"""Sums, scans and extremes across lanes."""

from collections.abc import Iterable

from vfruntime.lanes import Elem, Lanes, canonical, const_bits, select, shuffle
from vfruntime.numerics.arithmetic import Binary


def fold_neighbours(x: Lanes, combine: Binary, count: int) -> Lanes:
    """Combine lanes 2j and 2j + 1 over and over, until `count` lanes are left."""
    order = list(range(x.count))  # which partial result each lane holds
    while x.count > count:
        lanes = {result: lane for lane, result in enumerate(order)}
        left = [lane for lane in _cheapest_order(x.count, order[1] == 1) if order[lane] % 2 == 0]
        x = combine(shuffle([x], left), shuffle([x], (lanes[order[lane] + 1] for lane in left)))
        order = [order[lane] // 2 for lane in left]
    return shuffle([x], map(order.index, range(count)))


def _cheapest_order(count: int, neighbours_adjoin: bool) -> Iterable[int]:
    """Hosts pick fastest within groups of four lanes, so a group of each half gives its pairs to one of the result."""
    if count <= 16 or not neighbours_adjoin:
        return range(count)
    return (half + group + k for group in range(0, count // 2, 4) for half in (0, count // 2) for k in range(4))


def integer_sum(x: Lanes) -> Lanes:
    """One lane. The order is free, and halves are cheaper to pick than neighbours."""
    while x.count > 1:
        x = x[: x.count // 2] + x[x.count // 2 :]
    return x


def delayed(x: Lanes, distance: int) -> Lanes:
    """Each lane moved up by `distance`, with zeros below."""
    return shuffle([const_bits(0, x.elem, x.count), x], range(x.count - distance, 2 * x.count - distance))


def running_sum(x: Lanes) -> Lanes:
    """Lane i is the sum of integer lanes 0 to i."""
    for level in range(x.count.bit_length() - 1):
        x += delayed(x, 1 << level)
    return x


def to_rank(x: Lanes, *, descending: bool) -> Lanes:
    """Unsigned lanes in the order of the values, or its reverse. -0 is below +0, and a NaN ranks highest of all."""
    elem = x.elem
    rank = x.view(elem.unsigned)
    if elem.kind != "u":
        rank ^= _order_flips(x.view(elem.signed), is_float=elem.kind == "f")
    if descending:
        rank = ~rank
    if elem.kind != "f":
        return rank
    return select(x.view(elem.signed) & elem.signed.highest > elem.encode(float("inf")), -1, rank)


def from_rank(rank: Lanes, elem: Elem, *, descending: bool) -> Lanes:
    """The inverse of `to_rank`, with a canonical NaN."""
    if descending:
        rank = ~rank
    if elem.kind != "u":
        rank ^= _order_flips(~rank.view(elem.signed), is_float=elem.kind == "f")
    return canonical(rank.view(elem)) if elem.kind == "f" else rank.view(elem)


def _order_flips(signed: Lanes, *, is_float: bool) -> Lanes | int:
    """The sign bit, and for a negative float every other bit too."""
    elem = signed.elem
    return (signed >> elem.bits - 1 | elem.lowest).view(elem.unsigned) if is_float else elem.lowest
