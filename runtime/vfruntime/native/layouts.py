"""Cancels lane movement.

The device keeps a narrow value in every second or fourth lane, and a mask bit in every second, fourth or eighth.
One op spreads lanes out and the next picks them up again. Here a spread becomes a `zip` with a uniform vector,
lane-wise work moves inside the zip, and shuffles compose, so that mostly dense lanes are left.
"""

from collections.abc import Sequence
from functools import lru_cache

from vfruntime import lanes as L
from vfruntime.lanes import BOOL, Elem, Lanes
from vfruntime.native.algebra import is_const, is_lanewise, scalar_of, table_of_bits
from vfruntime.native.plan import UNIFORM
from vfruntime.types import MASK_BITS

Pick = tuple[Lanes, int]  # a vector and one of its lanes

_FEWEST_ZIPPED = 64  # with fewer lanes, a zip would only trace the zeros that follow a reduction's result
_SPLITS_FREELY = UNIFORM | {"zip", "table", "prefix"}


def rewrite(node: Lanes) -> Lanes | None:
    if node.prim == "shuffle":
        return _shuffle(node)
    if node.prim == "extract":
        return _extract(node)
    if node.prim == "view" and node.count:
        return _view(node, node.args[0])
    if is_lanewise(node) and any(arg.prim == "zip" for arg in node.args) and _splits(node):
        return _inside_zip(node)
    return None


def picks(node: Lanes) -> list[Pick]:
    """Where each lane of a shuffle or zip comes from, among its operands."""
    if node.prim == "zip":
        return [(arg, lane) for lane in range(node.count // 2) for arg in node.args]
    lanes = [(arg, lane) for arg in node.args for lane in range(arg.count)]
    return [lanes[index] for index in node.attr]


def _origins(node: Lanes) -> list[Pick]:
    """Where each lane comes from, through all shuffles. Every lane of a uniform vector is its lane 0."""
    if node.prim in UNIFORM:
        return [(node, 0)] * node.count
    if node.prim == "zip":
        return [pick for pair in zip(*map(_origins, node.args), strict=True) for pick in pair]
    if node.prim != "shuffle":
        return [(node, lane) for lane in range(node.count)]
    lanes = [pick for arg in node.args for pick in _origins(arg)]
    return [lanes[index] for index in node.attr]


def _zip(even: Lanes, odd: Lanes) -> Lanes:
    return Lanes("zip", (even, odd), even.elem, 2 * even.count)


@lru_cache(maxsize=64)
def _stride(start: int, stop: int, step: int) -> tuple[int, ...]:
    return tuple(range(start, stop, step))


def _shuffle(node: Lanes) -> Lanes | None:
    source, first, step = node.args[0], int(node.attr[0]), node.args[0].count // node.count
    halves = len(node.args) == 1 and source.prim == "zip" and step > 1 and step % 2 == 0
    if halves and node.attr == _stride(first, source.count, step):
        return source.args[first % 2][first // 2 :: step // 2]
    better = _from_picks(_origins(node))
    unchanged = better.prim == "shuffle" and better.args == node.args and better.attr == node.attr
    return None if unchanged else better


def _from_picks(chosen: Sequence[Pick]) -> Lanes:
    count = len(chosen)
    sources = list(dict.fromkeys(source for source, _ in chosen))
    first = sources[0]
    if len(set(chosen)) == 1 and (count > 1 or first.prim in UNIFORM):
        return L.splat(first[chosen[0][1]], count)
    if all(source.prim in ("const", "table") for source in sources):
        return table_of_bits(tuple(s.attr if s.prim == "const" else s.attr[lane] for s, lane in chosen), first.elem)
    if len(sources) == 1:
        return _of_one(first, tuple(lane for _, lane in chosen))
    if count >= _FEWEST_ZIPPED and count % 2 == 0:
        halves = chosen[0::2], chosen[1::2]
        if any(len(set(half)) == 1 and half[0][0].prim in UNIFORM for half in halves):
            return _zip(*map(_from_picks, halves))
    starts = {source: sum(earlier.count for earlier in sources[:k]) for k, source in enumerate(sources)}
    return L.shuffle(sources, [starts[source] + lane for source, lane in chosen])


def _of_one(source: Lanes, lanes: tuple[int, ...]) -> Lanes:
    count, first = len(lanes), lanes[0]
    if lanes == _stride(0, source.count, 1):
        return source
    step = lanes[1] - first if count > 1 else 1
    strided = step > 0 and step & step - 1 == 0 and lanes == _stride(first, first + count * step, step)
    if source.prim == "prefix" and strided:
        length = L.maximum(L.minimum(source.args[0], source.count), first) + (step - 1 - first)
        return L.prefix(length >> step.bit_length() - 1, count)
    if (
        source.prim == "unpack_bits"
        and not source.attr
        and strided
        and not first
        and count * step == source.count == MASK_BITS
        and step <= 8
    ):
        return Lanes("unpack_bits", source.args, BOOL, count, step)
    repeats = count // source.count
    repeated = repeats > 1 and lanes == tuple(lane // repeats for lane in range(count))
    if source.prim == "prefix" and repeated:
        return L.prefix(L.minimum(source.args[0], source.count) * repeats, count)
    regular = strided or repeated
    if regular and is_lanewise(source) and (_is_generated(source) or (strided and _is_shallow_logic(source))):
        return Lanes(
            source.prim, tuple(L.shuffle([arg], lanes) for arg in source.args), source.elem, count, source.attr
        )
    return L.shuffle([source], lanes)


def _is_generated(node: Lanes, effort: int = 4) -> bool:
    """Whether it is made from scalars alone, as a tail's marks are, and so as easily made in another layout."""
    if is_lanewise(node) or node.prim == "zip":
        return effort > 0 and all(_is_generated(arg, effort - 1) for arg in node.args)
    return node.prim in _SPLITS_FREELY


def _is_shallow_logic(node: Lanes, effort: int = 4) -> bool:
    """Whether picking a mask's lanes before the logic, rather than after it, can cancel a zip."""
    logic = effort > 0 and node.elem == BOOL and node.prim in ("and", "or", "xor")
    return node.prim in ("zip", "unpack_bits") or (logic and any(_is_shallow_logic(x, effort - 1) for x in node.args))


def _extract(node: Lanes) -> Lanes | None:
    source = node.args[0]
    if source.prim in UNIFORM:
        return scalar_of(source)
    if source.prim == "table":
        return L.const_bits(source.attr[node.attr], node.elem)
    if source.prim in ("shuffle", "zip"):
        inner, lane = picks(source)[int(node.attr)]
        return inner[lane]
    return None


def _splits(node: Lanes) -> bool:
    if node.elem == BOOL and node.prim == "and":
        return any(arg.prim == "zip" and any(is_const(half, 0) for half in arg.args) for arg in node.args)
    return all(arg.prim in _SPLITS_FREELY for arg in node.args)


def _inside_zip(node: Lanes) -> Lanes:
    halves = (tuple(arg[parity::2] for arg in node.args) for parity in (0, 1))
    return _zip(*(Lanes(node.prim, args, node.elem, node.count // 2, node.attr) for args in halves))


def _view(node: Lanes, x: Lanes) -> Lanes | None:
    if node.count == x.count:
        if x.prim == "shuffle":
            return L.shuffle([arg.view(node.elem) for arg in x.args], x.attr)
        return _inside_zip(node) if x.prim == "zip" else None
    if node.count < x.count and x.prim == "zip" and is_const(x.args[1], 0):
        return x.args[0].view(x.elem.unsigned).to(Elem("u", 2 * x.elem.bits)).view(node.elem)
    narrow = x.args[0] if x.prim == "convert" and x.elem.kind in "iu" else None
    if narrow is not None and narrow.elem.kind == "u" and node.elem.bits == narrow.elem.bits < x.elem.bits:
        return L.dilate(narrow, node.count // x.count).view(node.elem)
    return None
