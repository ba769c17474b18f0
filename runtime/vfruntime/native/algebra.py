"""Exact identities among primitives. A rule gives a simpler expression for a node, or None."""

from collections.abc import Callable
from functools import lru_cache
from math import prod

import numpy as np

from vfruntime import lanes as L
from vfruntime.lanes import BOOL, F16, LANEWISE, SCALAR, U32, Elem, Lanes, Program
from vfruntime.native.plan import UNIFORM
from vfruntime.numpy_lanes import evaluate

_CONSTANT = ("const", "table")
_FOLDABLE = LANEWISE | {"view", "prefix", "population", "largest", "pack_bits", "compress", "permute"}


def rewrite(node: Lanes) -> Lanes | None:
    rule = _RULES.get(node.prim)
    better = rule(node, *node.args) if rule else None
    if better is not None:
        return better
    if node.prim in _FOLDABLE and all(arg.prim in _CONSTANT for arg in node.args):
        operands = tuple((arg.prim, arg.elem, arg.count, arg.attr) for arg in node.args)
        return _folded(node.prim, operands, node.elem, node.count, node.attr)
    if node.count and is_lanewise(node) and all(arg.prim in UNIFORM for arg in node.args):
        once = Lanes(node.prim, tuple(map(scalar_of, node.args)), node.elem, SCALAR, node.attr)
        return L.splat(once, node.count)
    return None


def is_lanewise(node: Lanes) -> bool:
    return node.prim in LANEWISE or (node.prim == "view" and node.count == node.args[0].count)


def scalar_of(uniform: Lanes) -> Lanes:
    return uniform.args[0] if uniform.prim == "splat" else L.const_bits(uniform.attr, uniform.elem)


def is_const(node: Lanes, bits: int) -> bool:
    return node.prim == "const" and node.attr == bits & node.elem.unsigned.highest


def table_of_bits(bits: tuple[int, ...], elem: Elem) -> Lanes:
    return Lanes("table", (), elem, len(bits), bits)


@lru_cache(maxsize=1024)
def _folded(
    prim: str, operands: tuple[tuple[str, Elem, int, object], ...], elem: Elem, count: int, attr: object
) -> Lanes:
    args = tuple(Lanes(kind, (), *fields) for kind, *fields in operands)  # type: ignore[arg-type]
    (value,) = evaluate(Program((), (), [Lanes(prim, args, elem, count, attr)]))
    bits = np.ascontiguousarray(value).view(f"u{max(elem.size, 1)}").tolist()
    return table_of_bits(tuple(bits), elem) if count else L.const_bits(bits[0], elem)


def low_zeros(node: Lanes, effort: int = 8) -> int:
    """How many of an integer's lowest bits are surely zero."""
    if node.prim == "const":
        return int(node.attr & -node.attr).bit_length() - 1 if node.attr else 64
    if not effort or node.prim not in ("add", "sub", "mul", "and", "shl", "convert"):
        return 0
    if node.prim == "convert":
        return low_zeros(node.args[0], effort - 1) if node.args[0].elem.kind in "iu" else 0
    a, b = (low_zeros(arg, effort - 1) for arg in node.args)
    if node.prim == "shl":
        return a + (node.args[1].attr % node.elem.bits if node.args[1].prim == "const" else 0)
    return a + b if node.prim == "mul" else max(a, b) if node.prim == "and" else min(a, b)


def _highest(node: Lanes, effort: int = 6) -> int:
    """A bound on an unsigned scalar."""
    bound = node.elem.highest
    if node.prim == "const":
        return int(node.attr)
    if node.prim == "population":
        return node.args[0].count
    if effort and node.prim in _BOUNDS and node.args[0].elem.kind == "u":
        return min(bound, _BOUNDS[node.prim]([_highest(arg, effort - 1) for arg in node.args]))
    return bound


_BOUNDS: dict[str, Callable[[list[int]], int]] = {"add": sum, "mul": prod, "min": min, "and": min, "convert": min}


def _min(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    if node.elem.kind != "u" or node.count:
        return None
    return next((x for x, y in ((a, b), (b, a)) if x is y or (y.prim == "const" and _highest(x) <= y.attr)), None)


def _ne(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    """A sum with a positive constant is not zero unless it wraps."""
    a = a.args[0] if a.prim == "convert" and a.args[0].elem.bits < a.elem.bits else a
    is_sum = not node.count and a.prim == "add" and a.elem.kind == "u" and is_const(b, 0)
    if is_sum and a.args[1].prim == "const" and a.args[1].attr and _highest(a) < a.elem.highest:
        return L.const(1, BOOL)
    return None


def _div(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    if node.elem.kind == "u" and b.prim == "const" and b.attr.bit_count() == 1:
        return a >> int(b.attr).bit_length() - 1
    return a if node.elem.kind == "i" and is_const(b, 1) else None


def _and(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    for x, y in ((a, b), (b, a)):
        if x is y or is_const(y, -1) or is_const(x, 0) or (x.prim == "and" and y in x.args):
            return x
        if y.prim == "const" and not node.count and node.elem != BOOL and y.attr >> low_zeros(x) == 0:
            return L.const(0, node.elem)  # which settles most checks of alignment
    if a.prim == b.prim == "prefix":
        return L.prefix(L.minimum(a.args[0], b.args[0]), node.count)
    return None


def _or(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    for x, y in ((a, b), (b, a)):
        if x is y or is_const(y, 0) or is_const(x, -1) or (x.prim == "or" and y in x.args):
            return x
    return None


def _neutral(bits: int, *, either_side: bool) -> Callable[..., Lanes | None]:
    def rule(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
        if node.elem.kind == "f":
            return None
        return a if is_const(b, bits) else b if either_side and is_const(a, bits) else None

    return rule


def _max(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    for x, y in ((a, b), (b, a)):
        if x is y or (node.elem.kind == "u" and (is_const(y, 0) or (x.prim == "max" and y in x.args))):
            return x
    return None


def _select(node: Lanes, condition: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    if a is b or condition.prim == "const":
        return a if a is b or condition.attr else b
    if a.prim == "select" and a.args[0] is condition:
        return L.select(condition, a.args[1], b)
    if node.elem == BOOL and is_const(b, 0):
        return a & condition
    if node.elem == BOOL and node.count:
        return (a & condition) | (b & ~condition)
    return None


def _convert(node: Lanes, x: Lanes) -> Lanes | None:
    if x.prim == "nearest_integer" and x.attr == node.elem:  # in one step, the host clamps as it narrows
        return Lanes(x.prim, x.args, node.elem, x.count, x.attr)
    source = x.args[0] if x.prim == "convert" else None
    if source is not None and source.elem.kind in "iu" and x.elem.kind in "iu" and node.elem.kind in "iu":
        extended = x.elem.bits > source.elem.bits and source.elem.kind in (x.elem.kind, "u")
        return source.to(node.elem) if extended or node.elem.bits <= x.elem.bits else None
    if x.prim == "sub" and not x.count and x.elem.kind == node.elem.kind == "u" and node.elem.bits < x.elem.bits:
        return x.args[0].to(node.elem) - x.args[1].to(node.elem)
    if node.elem.bits == x.elem.bits and "f" not in (node.elem.kind, x.elem.kind):
        return x.view(node.elem)
    return None


def _sub(node: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    if node.elem.kind == "f":
        return None
    return a if is_const(b, 0) else a.args[0] if a.prim == "add" and a.args[1] is b else None


def _view(node: Lanes, x: Lanes) -> Lanes | None:
    if x.prim == "const" and x.count == node.count:
        return L.const_bits(x.attr, node.elem, node.count)
    return x.args[0].view(node.elem) if x.prim == "view" else None


def _idempotent(node: Lanes, x: Lanes) -> Lanes | None:
    return x if x.prim == node.prim else None


def _is_far_from_tiny(node: Lanes) -> bool:
    """Whether its sum with any F32 is either zero or too large to be subnormal."""
    return node.prim == "const" and abs(node.elem.decode(node.attr)) >= 2.0**-100


def _flush(node: Lanes, x: Lanes) -> Lanes | None:
    if x.prim == "canonical":
        return L.canonical(L.flush(x.args[0]))
    if x.prim == "sqrt" or (x.prim in ("add", "sub") and any(map(_is_far_from_tiny, x.args))):
        return x
    return _idempotent(node, x)


def _canonical(node: Lanes, x: Lanes) -> Lanes | None:
    source = x
    while source.prim == "convert":
        source = source.args[0]
    return x if source.elem.kind != "f" else _idempotent(node, x)


def _nearest_integer(node: Lanes, x: Lanes) -> Lanes | None:
    """Rounding to odd changes no later rounding to at least two bits fewer."""
    while x.prim == "canonical" or (x.prim == "convert" and x.args[0].elem == F16):
        x = x.args[0]
    rounds_once = x.prim == "odd" and node.attr.bits <= 8
    return Lanes(node.prim, x.args[1:], node.elem, node.count, node.attr) if rounds_once else None


def _splat(node: Lanes, x: Lanes) -> Lanes | None:
    return L.const_bits(x.attr, x.elem, node.count) if x.prim == "const" else None


def _table(node: Lanes) -> Lanes | None:
    return L.const_bits(node.attr[0], node.elem, node.count) if len(set(node.attr)) == 1 else None


def _prefix(node: Lanes, length: Lanes) -> Lanes | None:
    if length.prim == "const":
        return table_of_bits(tuple(int(lane < length.attr) for lane in range(node.count)), BOOL)
    return None


def _population(node: Lanes, active: Lanes) -> Lanes | None:
    return L.minimum(active.args[0], L.const(active.count, U32)) if active.prim == "prefix" else None


_RULES: dict[str, Callable[..., Lanes | None]] = {
    "undefined": lambda node: L.const_bits(-1, node.elem, node.count),
    "table": _table,
    "splat": _splat,
    "prefix": _prefix,
    "population": _population,
    "and": _and,
    "or": _or,
    "xor": _neutral(0, either_side=True),
    "add": _neutral(0, either_side=True),
    "sub": _sub,
    "mul": _neutral(1, either_side=True),
    "ne": _ne,
    "div": _div,
    "min": _min,
    "shl": _neutral(0, either_side=False),
    "shr": _neutral(0, either_side=False),
    "max": _max,
    "select": _select,
    "convert": _convert,
    "view": _view,
    "abs": _idempotent,
    "flush": _flush,
    "canonical": _canonical,
    "nearest_integer": _nearest_integer,
}
