"""Finds the largest mark of a shadow with scalars alone.

A tail's marks and masks are ranges of lanes. Comparing their bounds compiles far faster than making the lanes.
"""

from vfruntime import lanes as L
from vfruntime.lanes import U32, Lanes
from vfruntime.native.algebra import is_const, scalar_of
from vfruntime.native.plan import UNIFORM

_DEEPEST = 6


def rewrite(node: Lanes) -> Lanes | None:
    if node.prim != "largest":
        return None
    (marks,) = node.args
    if marks.prim == "max":
        a, b = marks.args
        return L.largest(b) if _covers(b, a) else L.largest(a) if _covers(a, b) else L.maximum(*map(L.largest, (a, b)))
    return _largest_between(marks, L.const(0, U32), L.const(marks.count, U32), _DEEPEST)


def _covers(wide: Lanes, narrow: Lanes) -> bool:
    """Whether both are the same marks, with `narrow` under a stricter mask."""
    if narrow.prim != "select" or not is_const(narrow.args[2], 0):
        return False
    if wide is narrow.args[1]:
        return True
    stricter = narrow.args[0].prim == "and" and wide.prim == "select" and wide.args[0] in narrow.args[0].args
    return stricter and wide.args[1] is narrow.args[1]


def _largest_between(marks: Lanes, low: Lanes, high: Lanes, depth: int) -> Lanes | None:
    if marks.prim in UNIFORM:
        return L.select(low < high, scalar_of(marks), 0)
    if not depth:
        return None
    if marks.prim == "max":
        ranges = [(arg, low, high) for arg in marks.args]
    elif marks.prim == "zip":
        ranges = [(marks.args[0], low + 1 >> 1, high + 1 >> 1), (marks.args[1], low >> 1, high >> 1)]
    elif marks.prim == "select" and (edge := _edge(marks.args[0])) is not None:
        ranges = [(marks.args[1], low, L.minimum(high, edge)), (marks.args[2], L.maximum(low, edge), high)]
    else:
        return None
    first, second = (_largest_between(*each, depth - 1) for each in ranges)
    return None if first is None or second is None else L.maximum(first, second)


def _edge(condition: Lanes) -> Lanes | None:
    """The lane before which a condition is true and from which it is false, if there is one."""
    if condition.prim == "prefix":
        return L.minimum(condition.args[0], condition.count)
    if condition.prim == "splat":
        return L.select(condition.args[0], L.const(condition.count, U32), 0)
    if condition.prim == "table" and not any(condition.attr[sum(condition.attr) :]):
        return L.const(sum(condition.attr), U32)
    return None
