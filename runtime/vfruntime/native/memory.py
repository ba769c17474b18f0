"""Loads and stores in LLVM IR.

An access that lies wholly inside its array goes straight to it. Any other goes to the stack instead, and a shared
routine moves the bytes that exist. So the code between is the same for a tail, and is compiled once.
"""

import numpy as np

from vfruntime.lanes import BLOCK_BYTES, BOOL, U8
from vfruntime.native import frame
from vfruntime.native.assembly import USUALLY, Code, Val, constant, i64, lane_type, like
from vfruntime.native.cross_lane import gather_piece
from vfruntime.native.plan import Node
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


def array_word(code: Code, buffer: Val, prim: str) -> Val:
    """An array's "base" or "size"."""
    return code.load(code.at(code.at(FRAME, frame.INPUTS + (prim == "size"), "i64"), buffer, "[2 x i64]"), "i64")


def low_bits(code: Code, count: Val) -> Val:
    """An i64 with up to 64 low bits set, on x86."""
    return code.call("llvm.x86.bmi.bzhi.64", i64(-1), count)


class Access:
    """One load, store, gather or scatter."""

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
            if held is None and code.target.has_avx512 and node.size % 64 == 0:
                size = array_word(code, self.buffer, "size")
                with code.either(code.binary("icmp ult", self.offset, size)) as otherwise:
                    self._copy_what_exists(copy, code.binary("sub", size, self.offset))
                    otherwise()
                    self._load_edge(copy, held)
            else:
                self._load_edge(copy, held)
            outside = code.label
        vectors.back(node, self.address if direct.is_true else code.phi((self.address, inside), (copy, outside)))

    def _load_edge(self, copy: Val, held: Node | None) -> None:
        stale = Val("null", "ptr") if held is None else self.vectors.spilled(held)
        self._call("vf_load_edge", i64(self.node.attr.past_end), copy, i64(self.node.size), stale)

    def _copy_what_exists(self, copy: Val, room: Val) -> None:
        """For a load that starts inside its array, as that of a short row's weights does in every row."""
        code, outside = self.code, constant(0xFF, U8, 64)
        with code.repeat(self.node.size, 64) as first:
            left = code.call("llvm.umin", code.call("llvm.usub.sat", room, first), i64(64))
            inside = code.cast("bitcast", low_bits(code, left), "i1", 64)
            source = f"ptr align 1 {code.at(self.address, first).name}"
            piece = code.let(f"call {outside.type} @llvm.masked.load({source}, {inside}, {outside})", "i8", 64)
            code.store(piece, code.at(copy, first))

    def _lead(self) -> Val:
        """The bytes between the access and the 32-byte boundary before it."""
        return self.code.binary("and", self.offset, BLOCK_BYTES - 1)

    def store(self) -> None:
        vectors, code, (values, active) = self.vectors, self.code, self.node.args[2:4]
        if active.prim == "const" and not active.attr:
            return
        pieces = vectors.all(values)
        whole = active.prim == "const" or (active.prim == "prefix" and not code.target.has_avx512)
        length = Val(str(values.count), "i32")
        direct = self.fits
        if whole and active.prim == "prefix":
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
                code.masked_store(piece, place, mask)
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
