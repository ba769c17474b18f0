"""Appends to a store stream, in LLVM IR. Only whole 32-byte blocks may reach memory, and the rest is held."""

from collections.abc import Callable, Iterator

from vfruntime.lanes import BLOCK_BYTES, BOOL, U8, Elem
from vfruntime.native.algebra import is_const, low_zeros
from vfruntime.native.assembly import Val, constant, constants, i64
from vfruntime.native.cross_lane import compress_to, compressed, permuted, population_of
from vfruntime.native.memory import Access, low_bits
from vfruntime.native.plan import APPEND_SLACK, Node
from vfruntime.native.shuffles import padded
from vfruntime.native.vectors import Vectors

_TRUE = constant(1, BOOL)


def append(vectors: Vectors, node: Node) -> None:
    if is_const(node.args[3], node.attr.alignment):
        _OneLaneAppend(vectors, node).append()
    else:
        (_MaskedAppend if vectors.code.target.permutes_bytes else _OverrunningAppend)(vectors, node).append()


class _Append(Access):
    def __init__(self, vectors: Vectors, node: Node) -> None:
        super().__init__(vectors, node)
        code = self.code
        self.data, self.length, held, begin = node.args[2:6]
        self.held, self.lead = vectors.piece(held, 0, BLOCK_BYTES), self._lead()
        self.bytes = code.resize(vectors.scalar(self.length), "i64")
        self.owns_block = (
            begin.prim == "and" and begin.args[0] is node.args[1] and is_const(begin.args[1], -BLOCK_BYTES)
        )
        self.waiting = code.call("llvm.umin", code.binary("sub", self.offset, vectors.scalar(begin)), self.lead)
        self.block = code.at(self.address, code.binary("sub", i64(0), self.lead))
        # From the start of the first block to that of the last, incomplete one.
        self.complete = code.binary("and", code.binary("add", self.lead, self.bytes), -BLOCK_BYTES)

    def _squeeze(self) -> Node | None:
        """The `compress` that only this append needs. Its lanes go straight to their place, and form no register."""
        source = self.data
        while source.prim == "view" and source.uses == 1:
            source = source.args[0]
        if source.prim != "compress" or source.uses > 1 or self.vectors.is_made(source):
            return None
        self.vectors.all(source.args[0])
        self.vectors.pin(source.args[0])
        return source

    def _pieces(self) -> list[tuple[int, Val]]:
        """The host vectors of the data that may be needed, each after its offset."""
        stop = self.length.attr if self.length.prim == "const" else self.data.size
        spans = [(first, count) for first, count in self.vectors.ranges(self.data) if first < max(stop, 1)]
        return [(first, self.vectors.piece(self.data, first, count)) for first, count in spans]

    def _write_own(self, held: Val, block: Val) -> None:
        """Write a block from the stream's first unwritten byte on."""
        code = self.code
        if not self.owns_block:
            mine = self._from_lane(code.binary("sub", self.lead, self.waiting))
            held = code.select(mine, held, code.load(block, "i8", BLOCK_BYTES))
        code.store(held, block)

    def _from_lane(self, first: Val) -> Val:
        """The bytes of a block from this one on."""
        firsts = self.code.splat(self.code.resize(first, "i8"), BLOCK_BYTES)
        return self.code.binary("icmp sle", firsts, constants(range(BLOCK_BYTES), U8))


class _OneLaneAppend(_Append):
    """As after each reduction of a row. The lane joins the held block, which is written if that completes it."""

    def append(self) -> None:
        code, size = self.code, self.node.attr.alignment
        lane = code.cast("bitcast", self.vectors.piece(self.data, 0, size), f"i{8 * size}", 0)
        everywhere = code.cast("bitcast", code.splat(lane, BLOCK_BYTES // size), "i8", BLOCK_BYTES)
        held = code.select(self._from_lane(self.lead), everywhere, self.held)
        with code.unless(code.binary("icmp eq", self.complete, 0)):
            self._write_own(held, self.block)
        spans = (range(first, first + count) for first, count in self.vectors.ranges(self.node))
        self.vectors.define(self.node, [code.shuffle(held, None, span) for span in spans])


class _MaskedAppend(_Append):
    """Writes only what it must, and picks what it holds from registers: a load of fresh stores would stall."""

    def append(self) -> None:
        code, unit = self.code, min(self.node.attr.alignment, 1 << low_zeros(self.length), 4)
        lanes = constants(range(64 // unit), Elem("i", 8 * unit))
        runs, window = list(self._runs(unit)), lanes.named("poison")
        self._write_held()
        due = code.binary("ashr", code.binary("sub", self.complete, self.lead), unit.bit_length() - 1)
        for number, (start, run) in enumerate(runs):
            piece, edge = code.cast("bitcast", run, lanes.lane, lanes.count), code.binary("sub", due, start)
            if unit == 1:
                edge = code.call("llvm.smin", code.call("llvm.smax", edge, i64(-64)), i64(64))
            edges = code.splat(code.resize(edge, lanes.lane), lanes.count)
            code.masked_store(piece, code.at(self.address, start, lanes.lane), code.binary("icmp sgt", edges, lanes))
            places = code.binary("add", edges, lanes)
            picked = permuted(code, piece, places)
            window = code.select(code.binary("icmp sge", places, 0), picked, window) if number else picked
        fresh = code.shuffle(code.cast("bitcast", window, "i8", 64), None, range(BLOCK_BYTES))
        is_fresh = self._from_lane(code.call("llvm.usub.sat", self.lead, self.complete))
        self.vectors.define(self.node, [code.select(is_fresh, fresh, self.held)])

    def _write_held(self) -> None:
        """If its block is now complete."""
        code = self.code
        if self.owns_block:  # the data will cover the rest
            nowhere = self.vectors.slot(BLOCK_BYTES)
            code.store(self.held, code.select(code.binary("icmp eq", self.complete, 0), nowhere, self.block))
            return
        stop = code.call("llvm.umin", self.lead, self.complete)
        foreign = low_bits(code, code.binary("sub", self.lead, self.waiting))
        mine = code.resize(code.binary("and", low_bits(code, stop), code.binary("xor", foreign, -1)), "i32")
        code.masked_store(self.held, self.block, code.cast("bitcast", mine, "i1", BLOCK_BYTES))

    def _runs(self, unit: int) -> Iterator[tuple[Val, Val]]:
        """Vectors of 64 bytes, each after its offset in the data, in units. A later one overrides those before it."""
        vectors, code, squeeze = self.vectors, self.code, self._squeeze()
        if squeeze is None or not _is_byte_count(self.length, squeeze):
            yield from ((i64(first // unit), padded(code, piece, 64)) for first, piece in self._pieces())
            return
        start, (values, active) = i64(0), squeeze.args
        for first, count in vectors.ranges(squeeze):
            bits = vectors.bits(active, first, count)
            yield start, compressed(code, vectors.piece(values, first, count), bits)
            length = code.binary("mul", code.call("llvm.ctpop", bits), squeeze.elem.size // unit)
            start = code.binary("add", start, length)


class _OverrunningAppend(_Append):
    """Writes the held bytes and all the data, then takes back the last, incomplete block and what ran over."""

    def append(self) -> None:
        vectors, code, squeeze = self.vectors, self.code, self._squeeze()
        in_place, write_data = self._data_writer() if squeeze is None else self._squeeze_writer(squeeze)
        direct = code.binary("and", self.fits, in_place)
        copy = vectors.slot(BLOCK_BYTES + self.data.size + APPEND_SLACK)
        block = code.select(direct, self.block, copy)
        last, start = code.at(block, self.complete), code.at(block, self.lead)
        step = min(code.target.vector_bytes, BLOCK_BYTES)
        places = [code.at(last, first) for first in range(0, BLOCK_BYTES + code.target.vector_bytes, step)]
        untouched = [code.load(place, "i8", step) for place in places]
        self._write_own(self.held, block)
        write_data(start, direct)
        held = [code.load(code.at(last, first), "i8", count) for first, count in vectors.ranges(self.node)]
        vectors.define(self.node, held)
        for piece, place in zip(untouched, places, strict=True):
            code.store(piece, place)
        with code.unless(direct):
            due = code.binary("sub", self.complete, self.lead)
            self._call("vf_store_edge", start, self.bytes, i64(1), self.waiting, due)

    def _data_writer(self) -> tuple[Val, Callable[[Val, Val], None]]:
        """Whether it runs over by less than a host vector, and what writes the data."""
        code, pieces = self.code, self._pieces()

        def write(start: Val, direct: Val) -> None:
            done = code.fresh("written")
            for first, piece in pieces:
                if first and self.length.prim != "const":
                    more = code.fresh("more")
                    code.branch(code.binary("icmp ugt", self.bytes, first), more, done)
                    code.start(more)
                code.store(piece, code.at(start, first))
            code.jump(done)
            code.start(done)

        return _TRUE, write

    def _squeeze_writer(self, squeeze: Node) -> tuple[Val, Callable[[Val, Val], None]]:
        vectors, code = self.vectors, self.code
        written = code.binary("mul", population_of(vectors, squeeze.args[1]), squeeze.elem.size)

        def write(start: Val, direct: Val) -> None:
            end = compress_to(vectors, squeeze, start)
            with code.unless(direct):
                rest = code.binary("sub", i64(squeeze.size), written)
                code.do(f"call void @llvm.memset({end}, i8 0, {rest}, i1 false)")

        return _TRUE if _is_byte_count(self.length, squeeze) else code.binary("icmp eq", self.bytes, written), write


def _is_byte_count(length: Node, squeeze: Node) -> bool:
    """Whether `length` is the bytes in the active lanes of a `compress`."""
    lanes = length.args[0] if length.prim == "mul" and is_const(length.args[1], squeeze.elem.size) else length
    return (
        lanes.prim == "population"
        and lanes.args[0] is squeeze.args[1]
        and (lanes is length) == (squeeze.elem.size == 1)
    )
