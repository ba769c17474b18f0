"""Loads and stores in LLVM IR.

An access that lies wholly inside its array goes straight to it. Any other goes to the stack instead, and a shared
routine moves the bytes that exist. So the code between is the same for a tail, and is compiled once.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from vfruntime.lanes import BLOCK_BYTES, BOOL, U8
from vfruntime.native.algebra import is_const
from vfruntime.native.assembly import USUALLY, Val, constant, constants, i64, lane_type, like
from vfruntime.native.cross_lane import compress_to, gather_piece, population_of
from vfruntime.native.plan import APPEND_SLACK, Node
from vfruntime.native.vectors import Vectors, stored_elem

FRAME = Val("%frame", "ptr")
STOP = "stop"  # the block that ends a run early
_TRUE = constant(1, BOOL)


def check(vectors: Vectors, node: Node) -> None:
    """A `require` or an `expect`."""
    code = vectors.code
    after, failed = code.fresh("after"), code.fresh("failed")
    code.branch(vectors.scalar(node.args[0]), after, failed, USUALLY)
    code.start(failed)
    with vectors.scope():
        buffer, offset, value = (code.resize(vectors.scalar(arg), "i64") for arg in node.args[1:])
        code.do(f"call void @vf_record({FRAME}, i64 {node.attr}, {buffer}, {offset}, {value})")
    code.jump(STOP if node.prim == "require" else after)
    code.start(after)


class Access:
    """One load, store, gather, scatter or append."""

    def __init__(self, vectors: Vectors, node: Node) -> None:
        self.vectors, self.code, self.node = vectors, vectors.code, node
        self.buffer = self.code.resize(vectors.scalar(node.args[0]), "i64")
        self.offset = vectors.scalar(node.args[1])
        self.address = self.code.cast("inttoptr", vectors.scalar(node.args[-2]), "ptr")
        self.fits = vectors.scalar(node.args[-1])

    def _call(self, routine: str, *args: Val) -> None:
        place = FRAME, i64(self.node.attr.site), self.buffer, self.offset
        self.code.leave_unless(self.code.call(routine, *place, *args, returns=_TRUE), STOP)

    def load(self) -> None:
        """Only finds where the lanes are. They are read as they are needed."""
        vectors, code, node = self.vectors, self.code, self.node
        copy, direct, held = vectors.slot(node.size, node.until), self.fits, node.args[2] if node.args[4:] else None
        if held is not None:
            block = code.select(direct, code.at(self.address, code.binary("sub", i64(0), self._lead())), copy)
            same = code.binary("icmp eq", vectors.piece(held, 0, BLOCK_BYTES), code.load(block, "i8", BLOCK_BYTES))
            direct = code.binary("and", direct, code.call("llvm.vector.reduce.and", same, returns=_TRUE))
        inside = code.label
        with code.unless(direct), vectors.scope():
            stale = Val("null", "ptr") if held is None else vectors.spilled(held)
            self._call("vf_load_edge", i64(node.attr.past_end), copy, i64(node.size), stale)
            outside = code.label
        vectors.back(node, self.address if direct.is_true else code.phi((self.address, inside), (copy, outside)))

    def _lead(self) -> Val:
        """The bytes between the access and the 32-byte boundary before it."""
        return self.code.binary("and", self.offset, BLOCK_BYTES - 1)

    def store(self) -> None:
        vectors, code, (values, active) = self.vectors, self.code, self.node.args[2:4]
        if active.prim == "const" and not active.attr:
            return
        pieces, whole = vectors.all(values), active.prim in ("const", "prefix")
        length = Val(str(values.count), "i32")
        direct = self.fits
        if active.prim == "prefix":
            length = vectors.scalar(active.args[0])
            direct = code.binary("and", direct, code.binary("icmp uge", length, values.count))
        copy = vectors.slot(values.size)
        address = code.select(direct, self.address, copy)
        if whole:
            vectors.write_all(values, pieces, address)
        else:
            self._blend(values, pieces, active, address)
        with code.unless(direct), vectors.scope():
            if whole:
                lanes = code.resize(code.call("llvm.umin", length, like(length, values.count)), "i64")
                size = code.binary("mul", lanes, values.elem.size)
                self._call("vf_store_edge", copy, size, i64(values.elem.size), i64(0), size)
            else:
                in_order = code.data(np.arange(values.count, dtype=np.uint32).tobytes())
                self._move_lanes(copy, values, in_order, active, writes=True)

    def _blend(self, values: Node, pieces: list[Val], active: Node, address: Val) -> None:
        """Without AVX-512, a masked store is far slower than writing back the inactive lanes' own bytes."""
        vectors, code = self.vectors, self.code
        spans = vectors.ranges(values)
        masks = [vectors.piece(active, *span) for span in spans]
        for (first, count), piece, mask in zip(spans, pieces, masks, strict=True):
            place = code.at(address, first, piece.lane)
            if code.target.has_avx512:
                code.do(f"call void @llvm.masked.store({piece}, ptr align 1 {place.name}, {mask})")
            else:
                code.store(code.select(mask, piece, code.load(place, piece.lane, count)), place)

    def _move_lanes(self, data: Val, values: Node, indices: Val, active: Node, *, writes: bool) -> None:
        shape = i64(values.count), i64(values.elem.size)
        flags = self.vectors.spilled(active), i64(stored_elem(active).size)
        self._call("vf_move_lanes", data, *shape, indices, *flags, constant(int(writes), BOOL))

    def gather(self) -> None:
        """The plan has zeroed the inactive indices, and zeroes the inactive results."""
        vectors, code, node = self.vectors, self.code, self.node
        indices, active = node.args[2:4]
        order, result = vectors.spilled(indices), vectors.slot(node.size, node.until)
        step = code.target.vector_bytes // 4
        with code.either(self.fits) as otherwise:
            with code.repeat(node.count, step) as first:
                some, shape = code.at(order, first, "i32"), Val("", "i32", step)
                vectors.write(node, gather_piece(code, self.address, some, shape, lane_type(node.elem)), result, first)
            otherwise()
            with vectors.scope():
                self._move_lanes(result, node, order, active, writes=False)
        vectors.back(node, result)

    def scatter(self) -> None:
        vectors, code, operands = self.vectors, self.code, self.node.args[2:5]
        for operand in operands:
            vectors.pin(operand)
        addresses = [vectors.spilled(operand) for operand in operands]
        nowhere, values = vectors.slot(8), operands[1]

        def lanes(first: Val, count: int) -> tuple[Val, Val, Val]:
            index, value, active = (vectors.read(*pair, first, count) for pair in zip(operands, addresses, strict=True))
            return value, code.at(self.address, index, value.lane), active

        with code.either(self.fits) as otherwise:
            if code.target.has_avx512 and values.elem.size >= 4:
                with code.repeat(values.count, 16) as first:
                    code.do("call void @llvm.masked.scatter({}, {}, {})".format(*lanes(first, 16)))
            else:
                with code.repeat(values.count, 4) as first:
                    for value, place, active in (lanes(code.binary("add", first, k), 0) for k in range(4)):
                        code.store(value, code.select(active, place, nowhere))
            otherwise()
            self._move_lanes(addresses[1], values, addresses[0], operands[2], writes=True)

    def append(self) -> None:
        """Writes the held bytes and all the data, then takes back the last, incomplete block and what ran over."""
        vectors, code, node = self.vectors, self.code, self.node
        data, length, held, begin = node.args[2:6]
        size = code.call("llvm.umin", code.resize(vectors.scalar(length), "i64"), i64(data.size))
        in_place, write_data = self._data_writer(data, length, size)
        direct, lead = code.binary("and", self.fits, in_place), self._lead()
        before = code.call("llvm.umin", code.binary("sub", self.offset, vectors.scalar(begin)), lead)
        copy = vectors.slot(BLOCK_BYTES + data.size + APPEND_SLACK)
        block = code.select(direct, code.at(self.address, code.binary("sub", i64(0), lead)), copy)
        complete = code.binary("and", code.binary("add", lead, size), -BLOCK_BYTES)
        last, start = code.at(block, complete), code.at(block, lead)
        untouched = code.load(last, "i8", BLOCK_BYTES + code.target.vector_bytes)
        self._write_held(vectors.piece(held, 0, BLOCK_BYTES), block, code.binary("sub", lead, before))
        write_data(start, direct)
        vectors.define(node, [code.load(code.at(last, first), "i8", count) for first, count in vectors.ranges(node)])
        code.store(untouched, last)
        with code.unless(direct):
            self._call("vf_store_edge", start, size, i64(1), before, code.binary("sub", complete, lead))

    def _data_writer(self, data: Node, length: Node, size: Val) -> tuple[Val, Callable[[Val, Val], None]]:
        """What writes an append's `size` bytes, and whether it then runs over by less than a host vector."""
        vectors, code, source = self.vectors, self.code, data
        while source.prim == "view" and source.uses == 1:
            source = source.args[0]
        if source.prim == "compress" and source.uses == 1 and not vectors.is_made(source):
            return self._squeeze_writer(source, length, size)
        pieces = list(zip(vectors.ranges(data), vectors.all(data), strict=True))

        def write(start: Val, direct: Val) -> None:
            done = code.fresh("written")
            for (first, _), piece in pieces:
                if first and (length.prim != "const" or first >= length.attr):
                    more = code.fresh("more")
                    code.branch(code.binary("icmp ugt", size, first), more, done)
                    code.start(more)
                code.store(piece, code.at(start, first))
            code.jump(done)
            code.start(done)

        return _TRUE, write

    def _squeeze_writer(self, squeeze: Node, length: Node, size: Val) -> tuple[Val, Callable[[Val, Val], None]]:
        """The lanes go straight to their place, and never form a register."""
        vectors, code = self.vectors, self.code
        vectors.all(squeeze.args[0])
        vectors.pin(squeeze.args[0])
        written = code.binary("mul", population_of(vectors, squeeze.args[1]), squeeze.elem.size)

        def write(start: Val, direct: Val) -> None:
            end = compress_to(vectors, squeeze, start)
            with code.unless(direct):
                rest = code.binary("sub", i64(squeeze.size), written)
                code.do(f"call void @llvm.memset({end}, i8 0, {rest}, i1 false)")

        return _TRUE if _is_byte_count(length, squeeze) else code.binary("icmp eq", size, written), write

    def _write_held(self, held: Val, block: Val, first: Val) -> None:
        code = self.code
        firsts = code.splat(code.resize(first, "i8"), BLOCK_BYTES)
        foreign = code.binary("icmp sgt", firsts, constants(range(BLOCK_BYTES), U8))
        code.store(code.select(foreign, code.load(block, "i8", BLOCK_BYTES), held), block)


def _is_byte_count(length: Node, squeeze: Node) -> bool:
    """Whether `length` is the bytes in the active lanes of a `compress`."""
    lanes = length.args[0] if length.prim == "mul" and is_const(length.args[1], squeeze.elem.size) else length
    return (
        lanes.prim == "population"
        and lanes.args[0] is squeeze.args[1]
        and (lanes is length) == (squeeze.elem.size == 1)
    )
