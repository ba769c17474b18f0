"""Makes a plan's values on demand, a host vector at a time.

A 256-byte register is several host vectors. Finishing one piece of a result before starting the next keeps few of
them live, and a piece that nothing asks for is never made.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from vfruntime.lanes import BOOL, Elem
from vfruntime.native import llvm_lanes, shuffles
from vfruntime.native.algebra import is_lanewise
from vfruntime.native.assembly import Code, Val, constant, constants, lane_type, like
from vfruntime.native.plan import UNIFORM, Heat, Node
from vfruntime.types import REGISTER_BYTES

Maker = Callable[["Vectors", Node], None]

_PREFIX_SPAN = 64


def stored_elem(node: Node) -> Elem:
    """In memory and across blocks a BOOL is all ones or zero, as wide as the lanes that it likely governs."""
    if node.elem != BOOL:
        return node.elem
    return Elem("i", 8 * min(1 << max(REGISTER_BYTES // node.count, 1).bit_length() - 1, 8))


class Vectors:
    """`makers` has the primitives that are not made piece by piece. Each calls `define` or `back`."""

    def __init__(self, code: Code, makers: Mapping[str, Maker]) -> None:
        self.code = code
        self.heat = Heat.HOT  # of the code being written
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
            if position and until > position:
                self._held[-1].append((until, size, address))
            else:
                self._free[size].append(address)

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
            case "zip" if first % 2 == count % 2 == 0:
                return shuffles.zipped(code, *(self.piece(arg, first // 2, count // 2) for arg in node.args))
            case "zip":
                return self._picked([(node.args[lane % 2], lane // 2) for lane in range(first, first + count)])
        return self._picked([_source_of(node.args, index) for index in node.attr[first : first + count]])

    def _prefix(self, node: Node, first: int, count: int) -> Val:
        code, elem = self.code, shuffles.filling(self.code, count)
        if count > _PREFIX_SPAN:
            return self._picked([(node, lane) for lane in range(first, first + count)], in_pieces=True)
        # Unsigned compares cost more, and signed bytes reach only 127, so they count from nearby.
        start = 0 if elem.bits > 8 else first - first % _PREFIX_SPAN

        def lengths() -> Val:
            remaining = code.call("llvm.usub.sat", self.scalar(node.args[0]), Val(str(start), "i32"))
            capped = code.call("llvm.umin", remaining, like(remaining, min(elem.highest, node.count)))
            return code.splat(code.resize(capped, lane_type(elem)), count)

        lanes = constants(range(first - start, first - start + count), elem)
        return code.binary("icmp sgt", self.remember((node, "lengths", start, count), lengths), lanes)

    def _viewed(self, node: Node, first: int, count: int) -> Val:
        source, size = node.args[0], node.elem.size
        low, high = first * size // source.elem.size, -(-(first + count) * size // source.elem.size)
        lanes = (high - low) * source.elem.size // size
        whole = self.code.cast("bitcast", self.piece(source, low, high - low), lane_type(node.elem), lanes)
        skipped = first - low * source.elem.size // size
        return whole if lanes == count else self.code.shuffle(whole, None, range(skipped, skipped + count))

    def _picked(self, picks: Sequence[tuple[Node, int]], *, in_pieces: bool = False) -> Val:
        """Lanes of any vectors, from the pieces that hold them."""
        source, first = picks[0]
        in_order = all(pick == (source, first + k) for k, pick in enumerate(picks))
        if in_order and self._has_any_range(source) and not in_pieces:
            return self.piece(source, first, len(picks))
        pieces: dict[tuple[Node, int, int], int] = {}
        places = []
        for source, lane in picks:
            grain, lane = self.grain(source), 0 if source.prim in UNIFORM else lane
            first = lane - lane % grain
            places.append(
                (pieces.setdefault((source, first, min(grain, source.count - first)), len(pieces)), lane % grain)
            )
        return shuffles.picked(self.code, [self.piece(*piece) for piece in pieces], places)

    def _has_any_range(self, node: Node) -> bool:
        return node.lazy or self.backing(node) is not None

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
        """Up to 64 BOOL lanes as the bits of an i64. They must lie within one piece, or be whole pieces."""
        code = self.code
        grain = code.target.vector_bytes if active.prim == "shuffle" and active.lazy else self.grain(active)
        start = first - first % grain

        def packed() -> Val:
            if count > grain:
                spans = ((at, min(grain, first + count - at)) for at in range(first, first + count, grain))
                parts = (code.binary("shl", self.bits(active, *span), span[0] - first) for span in spans)
                return reduce(partial(code.binary, "or"), parts)
            whole = min(grain, active.count - start)
            if count < whole:
                shifted = code.binary("lshr", self.bits(active, start, whole), first - start)
                return code.binary("and", shifted, (1 << count) - 1)
            return code.resize(code.cast("bitcast", self.piece(active, first, count), f"i{count}", 0), "i64")

        return self.remember((active, "bits", first, count), packed)


def _source_of(sources: Sequence[Node], index: int) -> tuple[Node, int]:
    for source in sources:
        if index < source.count:
            break
        index -= source.count
    return source, index
