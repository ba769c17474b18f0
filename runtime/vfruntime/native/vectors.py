"""Makes a plan's values on demand, a host vector at a time.

A 256-byte register is several host vectors. Finishing one piece of a result before starting the next keeps few of
them live, and a piece that nothing asks for is never made.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from vfruntime.lanes import BOOL, Elem
from vfruntime.native import llvm_lanes
from vfruntime.native.algebra import is_lanewise
from vfruntime.native.assembly import Code, Val, constant, constants, lane_type
from vfruntime.native.plan import UNIFORM, Node
from vfruntime.types import REGISTER_BYTES

Maker = Callable[["Vectors", Node], None]


def stored_elem(node: Node) -> Elem:
    """In memory and across blocks a BOOL is all ones or zero, as wide as the lanes that it likely governs."""
    if node.elem != BOOL:
        return node.elem
    return Elem("i", 8 * min(1 << max(REGISTER_BYTES // node.count, 1).bit_length() - 1, 8))


class Vectors:
    """`makers` has the primitives that are not made piece by piece. Each calls `define` or `back`."""

    def __init__(self, code: Code, makers: Mapping[str, Maker]) -> None:
        self.code = code
        self._makers = makers
        # A node gives its scalar, a node with a range of lanes that piece, and a node with "memory" its address.
        self._made: dict[Any, Val] = {}
        self._pinned: set[Node] = set()
        self._free: dict[int, list[Val]] = {}
        self._held: list[list[tuple[int, int, Val]]] = [[]]

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is made inside is forgotten afterwards, because it does not dominate what follows."""
        known = len(self._made)
        self._held.append([])
        yield
        self.release(None)
        self._held.pop()
        while len(self._made) > known:
            self._made.popitem()

    def slot(self, size: int, until: int = 0) -> Val:
        """Stack memory, kept until `release` passes that position."""
        size = -(-size // REGISTER_BYTES) * REGISTER_BYTES
        free = self._free.setdefault(size, [])
        address = free.pop() if free else self.code.alloca(size)
        self._held[-1].append((until, size, address))
        return address

    def release(self, position: int | None) -> None:
        held, self._held[-1] = self._held[-1], []
        for until, size, address in held:
            self._held[-1].append((until, size, address)) if position and until > position else self._free[size].append(
                address
            )

    def remember(self, key: Any, make: Callable[[], Val]) -> Val:
        if key not in self._made:
            value = make()
            self._made[key] = value
        return self._made[key]

    def grain(self, node: Node) -> int:
        """The lanes in each piece of a vector."""
        elem = node.args[0].elem if node.prim in ("eq", "ne", "lt", "le") else stored_elem(node)
        return self.code.target.vector_bytes // elem.size

    def ranges(self, node: Node) -> list[tuple[int, int]]:
        grain = self.grain(node)
        return [(first, min(grain, node.count - first)) for first in range(0, node.count, grain)]

    def define(self, node: Node, values: Sequence[Val]) -> None:
        """Give a node its scalar, or all its pieces."""
        keys: list[Any] = [(node, *span) for span in self.ranges(node)] if node.count else [node]
        self._made.update(zip(keys, values, strict=True))

    def back(self, node: Node, address: Val) -> None:
        """Say where in memory a vector's lanes are."""
        self._made[node, "memory"] = address

    def backing(self, node: Node) -> Val | None:
        return self._made.get((node, "memory"))

    def pin(self, node: Node) -> None:
        """Take now whatever a value would read later from an array, because something is about to write there."""
        if node.prim == "load" and node not in self._pinned:
            self.all(node)
            self._pinned.add(node)
            del self._made[node, "memory"]
        for arg in node.args if node.lazy else ():
            self.pin(arg)

    def is_made(self, node: Node) -> bool:
        if not node.count:
            return node in self._made
        return self.backing(node) is not None or all((node, *span) in self._made for span in self.ranges(node))

    def all(self, node: Node) -> list[Val]:
        return [self.piece(node, *span) for span in self.ranges(node)] if node.count else [self.scalar(node)]

    def scalar(self, node: Node) -> Val:
        if node.prim == "const":
            return constant(node.attr, node.elem)
        if node not in self._made:
            if node.prim in self._makers:
                self._makers[node.prim](self, node)
            else:
                self._made[node] = llvm_lanes.apply(self.code, node, *[self.scalar(arg) for arg in node.args])
        return self._made[node]

    def piece(self, node: Node, first: int, count: int) -> Val:
        """`count` lanes of a vector from lane `first`."""
        key = (node, 0 if node.prim in UNIFORM else first, count)
        value = self._made.get(key)
        if value is None:
            value = self._made[key] = self._make(node, first, count)
        return value

    def _make(self, node: Node, first: int, count: int) -> Val:
        if node.prim in self._makers and not self.is_made(node):
            self._makers[node.prim](self, node)
            return self.piece(node, first, count)
        address = self.backing(node)
        if address is not None and node.prim != "table":
            return self.read(node, address, first, count)
        grain = self.grain(node)
        if not node.lazy and (first % grain or count != min(grain, node.count - first)):
            return self._picked([(node, lane) for lane in range(first, first + count)])
        if is_lanewise(node):
            return llvm_lanes.apply(self.code, node, *[self.piece(arg, first, count) for arg in node.args])
        return self._rearranged(node, first, count)

    def _rearranged(self, node: Node, first: int, count: int) -> Val:
        code = self.code
        match node.prim:
            case "const":
                return constant(node.attr, node.elem, count)
            case "table":
                return constants(node.attr[first : first + count], node.elem)
            case "unneeded":
                return Val("undef", lane_type(node.elem), count)
            case "splat":
                return code.splat(self.scalar(node.args[0]), count)
            case "prefix":
                return self._prefix(node, first, count)
            case "view":
                return self._viewed(node, first, count)
            case "zip":
                return self._picked([(node.args[lane % 2], lane // 2) for lane in range(first, first + count)])
        return self._picked([_source_of(node.args, index) for index in node.attr[first : first + count]])

    def _prefix(self, node: Node, first: int, count: int) -> Val:
        """Compares at the width of the piece that asks, so that the result needs no packing."""
        code = self.code
        elem = Elem("i", 8 * min(max(code.target.vector_bytes >> (count - 1).bit_length(), 1), 8))

        def lengths() -> Val:
            length = self.scalar(node.args[0])
            capped = code.call("llvm.umin", length, Val(str(min(start + 127, node.count)), "i32"))
            remaining = code.call("llvm.usub.sat", capped, Val(str(start), "i32"))
            return code.splat(code.resize(remaining, lane_type(elem)), count)

        # Signed bytes count only to 127, so a long vector is measured from nearby.
        start = first if first % 64 + count > 127 else first // 64 * 64
        if count > 127:
            return self._joined(
                [self.piece(node, at, min(64, first + count - at)) for at in range(first, first + count, 64)], count
            )
        limits = self.remember((node, "lengths", start, count), lengths)
        return code.binary("icmp sgt", limits, constants(range(first - start, first - start + count), elem))

    def _viewed(self, node: Node, first: int, count: int) -> Val:
        source, size = node.args[0], node.elem.size
        low, high = first * size // source.elem.size, -(-(first + count) * size // source.elem.size)
        lanes = (high - low) * source.elem.size // size
        whole = self.code.cast("bitcast", self.piece(source, low, high - low), lane_type(node.elem), lanes)
        skipped = first - low * source.elem.size // size
        return whole if lanes == count else self.code.shuffle(whole, None, range(skipped, skipped + count))

    def _picked(self, picks: Sequence[tuple[Node, int]]) -> Val:
        """Lanes of any vectors, by one shuffle of the pieces that hold them."""
        source, first = picks[0]
        free_form = source.lazy or self.backing(source) is not None
        if free_form and all(pick == (source, first + k) for k, pick in enumerate(picks)):
            return self.piece(source, first, len(picks))
        width = min(self.grain(source), 1 << (2 * len(picks) - 1).bit_length())
        pieces: dict[tuple[Node, int, int], int] = {}
        places = []
        for source, lane in picks:
            grain = width if source.lazy or self.backing(source) is not None else self.grain(source)
            first = 0 if source.prim in UNIFORM else lane - lane % grain
            piece = pieces.setdefault((source, first, min(grain, source.count - first)), len(pieces))
            places.append((piece, 0 if source.prim in UNIFORM else lane - first))
        width = max(count for _, _, count in pieces)
        values = [self._padded(self.piece(*piece), width) for piece in pieces]
        return self._shuffled(values, [piece * width + lane for piece, lane in places])

    def _padded(self, value: Val, width: int) -> Val:
        return (
            value
            if value.count == width
            else self.code.shuffle(value, None, [*range(value.count), *["poison"] * (width - value.count)])
        )

    def _joined(self, values: list[Val], count: int) -> Val:
        return self._shuffled([self._padded(value, values[0].count) for value in values], range(count))

    def _shuffled(self, values: list[Val], indices: Sequence[int]) -> Val:
        while len(values) > 2:
            pairs = zip(values[::2], [*values[1::2], None], strict=False)
            values = [self.code.shuffle(a, b, range(2 * a.count)) for a, b in pairs]
        return self.code.shuffle(values[0], values[1] if values[1:] else None, indices)

    def read(self, node: Node, address: Val, first: Val | int, count: int) -> Val:
        lane = lane_type(stored_elem(node))
        return self.from_stored(node, self.code.load(self.code.at(address, first, lane), lane, count))

    def write(self, node: Node, value: Val, address: Val, first: Val | int) -> None:
        stored = self.to_stored(node, value)
        self.code.store(stored, self.code.at(address, first, stored.lane))

    def to_stored(self, node: Node, value: Val) -> Val:
        return (
            self.code.cast("sext", value, lane_type(stored_elem(node))) if node.elem == BOOL and node.count else value
        )

    def from_stored(self, node: Node, value: Val) -> Val:
        return self.code.binary("icmp slt", value, 0) if node.elem == BOOL and node.count else value

    def write_all(self, node: Node, values: Sequence[Val], address: Val) -> None:
        for (first, _), value in zip(self.ranges(node), values, strict=True):
            self.write(node, value, address, first)

    def spilled(self, node: Node) -> Val:
        """The address of a vector's lanes, which are put on the stack if they are not in memory."""
        if node.prim in self._makers and not self.is_made(node):
            self._makers[node.prim](self, node)
        address = self.backing(node)
        if address is not None:
            return address
        if is_lanewise(node) and node.prim == "view" and self.backing(node.args[0]) is not None:
            return self.spilled(node.args[0])
        elem = stored_elem(node)
        if node.prim in ("const", "table"):
            bits = [node.attr] * node.count if node.prim == "const" else node.attr
            scale = elem.unsigned.highest if node.elem == BOOL else 1
            return self.code.data(b"".join((each * scale).to_bytes(elem.size, "little") for each in bits))
        values = self.all(node)
        address = self.slot(node.count * elem.size, node.until)
        self.write_all(node, values, address)
        self.back(node, address)
        return address

    def bits(self, active: Node, first: int, count: int) -> Val:
        """BOOL lanes as the bits of an i64. They must lie within one piece, or be whole pieces."""
        code, grain = self.code, self.grain(active)
        if count > grain:
            parts = [
                code.binary("shl", self.bits(active, at, min(grain, first + count - at)), at - first)
                for at in range(first, first + count, grain)
            ]
            return self.remember((active, "bits", first, count), lambda: _or_all(code, parts))
        start = first - first % grain
        lanes = min(grain, active.count - start)

        def packed() -> Val:
            return code.resize(code.cast("bitcast", self.piece(active, start, lanes), f"i{lanes}", 0), "i64")

        whole = self.remember((active, "bits", start, lanes), packed)
        return (
            whole if count == lanes else code.binary("and", code.binary("lshr", whole, first - start), (1 << count) - 1)
        )


def _or_all(code: Code, values: Sequence[Val]) -> Val:
    return values[0] if len(values) == 1 else code.binary("or", values[0], _or_all(code, values[1:]))


def _source_of(sources: Sequence[Node], index: int) -> tuple[Node, int]:
    for source in sources:
        if index < source.count:
            break
        index -= source.count
    return source, index
