"""The primitives whose result lanes depend on other lanes at run time, in LLVM IR."""

from collections.abc import Callable
from functools import cache, partial, reduce

import numpy as np

from vfruntime.lanes import BOOL, U8
from vfruntime.native.assembly import Code, Val, constant, constants, i64, lane_type
from vfruntime.native.plan import WIDEST_VECTOR, Heat, Node
from vfruntime.native.shuffles import padded
from vfruntime.native.vectors import Maker, Vectors, stored_elem
from vfruntime.types import REGISTER_BYTES

_X86_MODES = {"i8": "qi", "i16": "hi", "i32": "si", "i64": "di"}


def _extract(vectors: Vectors, node: Node) -> None:
    lane = vectors.piece(node.args[0], node.attr, 1)
    vectors.define(node, [vectors.code.let(f"extractelement {lane}, i64 0", lane.lane)])


def population_of(vectors: Vectors, active: Node) -> Val:
    """As an i64."""
    code, step = vectors.code, 64 if active.lazy else vectors.grain(active)

    def total() -> Val:
        if active.prim == "prefix":
            return code.call("llvm.umin", code.resize(vectors.scalar(active.args[0]), "i64"), i64(active.count))
        words = (vectors.bits(active, at, min(step, active.count - at)) for at in range(0, active.count, step))
        return reduce(partial(code.binary, "add"), [code.call("llvm.ctpop", word) for word in words])

    return vectors.remember((active, "population"), total)


def _population(vectors: Vectors, node: Node) -> None:
    vectors.define(node, [vectors.code.resize(population_of(vectors, node.args[0]), "i32")])


def _largest(vectors: Vectors, node: Node) -> None:
    code, pieces = vectors.code, vectors.all(node.args[0])
    larger = partial(code.call, "llvm.umax")
    whole = reduce(larger, [x for x in pieces if x.count == pieces[0].count])
    rest = [whole, *(x for x in pieces if x.count != whole.count)]
    peaks = [code.call("llvm.vector.reduce.umax", x, returns=Val("", x.lane)) for x in rest]
    vectors.define(node, [reduce(larger, peaks)])


def _packed(vectors: Vectors, active: Node, until: int) -> Val:
    """The address of BOOL lanes as bits."""
    code, address = vectors.code, vectors.slot(active.count // 8 + 8, until)
    for first in range(0, active.count, 64):
        code.store(vectors.bits(active, first, min(64, active.count - first)), code.at(address, first // 8))
    return address


def _unpack_bits(vectors: Vectors, node: Node) -> None:
    """Takes every bit, or with `attr` every second, fourth or eighth. Each bit has a byte of a host vector."""
    code, packed, step, pieces = vectors.code, node.args[0], node.attr or 1, []
    address, size = vectors.spilled(packed), stored_elem(node).size
    for first, count in vectors.ranges(node):
        bits = [lane // size * step + first * step % 8 for lane in range(count * size)]
        needed = bits[-1] // 8 + 1
        word = code.resize(code.load(code.at(address, first * step // 8), f"i{8 * needed}"), "i64")
        words = code.cast("bitcast", code.splat(word, -(-len(bits) // 8)), "i8", -(-len(bits) // 8) * 8)
        spread = code.shuffle(words, None, [lane // 8 * 8 + bit // 8 for lane, bit in enumerate(bits)])
        own = code.binary("and", spread, constants([1 << bit % 8 for bit in bits], U8))
        pieces.append(code.binary("icmp ne", code.cast("bitcast", own, f"i{8 * size}", count), 0))
    vectors.define(node, pieces)


def _histogram(vectors: Vectors, node: Node) -> None:
    code, (values, active) = vectors.code, node.args
    lanes, bins = vectors.spilled(values), vectors.slot(node.size, node.until)
    code.store(Val("zeroinitializer", "i32", node.count), bins)

    def tally(step: int, amount: Callable[[Val], Val]) -> None:
        with code.repeat(values.count, step) as first:
            for lane in (code.binary("add", first, k) for k in range(step)):
                place = code.at(bins, code.resize(code.load(code.at(lanes, lane), "i8"), "i64"), "i32")
                code.store(code.binary("add", code.load(place, "i32"), amount(lane)), place)

    full = code.binary("icmp eq", population_of(vectors, active), active.count)
    with code.either(full) as otherwise:
        tally(8, lambda lane: Val("1", "i32"))
        otherwise()
        with vectors.scope():
            flags = vectors.spilled(active)
            tally(1, lambda lane: code.resize(vectors.read(active, flags, lane, 0), "i32"))
    vectors.back(node, bins)


def _compress(vectors: Vectors, node: Node) -> None:
    address = vectors.slot(node.size + WIDEST_VECTOR, node.until)
    vectors.code.store(Val("zeroinitializer", "i8", node.size), address)
    end = compress_to(vectors, node, address)
    vectors.code.store(Val("zeroinitializer", "i8", vectors.code.target.vector_bytes), end)
    vectors.back(node, address)


def compress_to(vectors: Vectors, node: Node, address: Val) -> Val:
    """Write the active lanes of a `compress`, then at most a host vector of junk. Gives the end of the lanes."""
    code, (values, active) = vectors.code, node.args
    size, target = node.elem.size, vectors.code.target
    direct = target.has_avx512 and (size >= 4 or target.permutes_bytes)
    step = 64 // size if direct else min(8, (32 if size >= 4 and "avx2" in target.features else 16) // size)

    def write(piece: Val, bits: Val, at: Val) -> Val:
        if direct:
            code.store(compressed(code, piece, bits), at)
        else:
            code.store(_compress_by_table(code, piece, size, bits), at)
        return code.at(at, code.call("llvm.ctpop", bits), piece.lane)

    if vectors.heat is Heat.HOT or step != 8:
        for first in range(0, node.count, step):
            address = write(vectors.piece(values, first, step), vectors.bits(active, first, step), address)
        return address
    lanes, flags, end = vectors.spilled(values), _packed(vectors, active, 0), vectors.slot(8)
    code.store(address, end)
    with code.repeat(node.count // 8, 1) as k:
        piece, bits = vectors.read(values, lanes, code.binary("mul", k, 8), 8), code.load(code.at(flags, k), "i8")
        code.store(write(piece, code.resize(bits, "i64"), code.load(end, "ptr")), end)
    return code.load(end, "ptr")


def compressed(code: Code, piece: Val, bits: Val) -> Val:
    """By the AVX-512 instruction."""
    chosen = code.cast("bitcast", code.resize(bits, f"i{piece.count}"), "i1", piece.count)
    return code.call("llvm.x86.avx512.mask.compress", piece, piece.named("zeroinitializer"), chosen)


def _compress_by_table(code: Code, piece: Val, size: int, bits: Val) -> Val:
    unit = 4 if size * piece.count == 32 else 1
    width = piece.count * size // unit
    row = code.at(code.data(_compress_table(piece.count, size // unit)), bits, f"[{width} x i8]")
    order = code.load(row, "i8", width)
    if unit == 4:
        return code.call("llvm.x86.avx2.permd", code.cast("bitcast", piece, "i32", 8), code.resize(order, "i32"))
    if width == 16:
        return _look_up_16(code, code.cast("bitcast", piece, "i8", 16), order)
    doubled = [code.shuffle(x, None, [*range(8), *["poison"] * 8]) for x in (piece, order)]
    return code.shuffle(_look_up_16(code, *doubled), None, range(8))


@cache
def _compress_table(lanes: int, units: int) -> bytes:
    """For each pattern of active lanes, the positions of their parts, first."""
    inactive = ~np.arange(1 << lanes)[:, None] >> np.arange(lanes) & 1
    order = np.argsort(inactive, axis=1, kind="stable")
    return (order[:, :, None] * units + np.arange(units)).astype(np.uint8).tobytes()


def permuted(code: Code, table: Val, indices: Val) -> Val:
    """Integer lanes of one AVX-512 vector, by the low bits of as many indices of their width."""
    return code.call(f"llvm.x86.avx512.permvar.{_X86_MODES[table.lane]}.512", table, indices)


def _look_up_16(code: Code, table: Val, indices: Val) -> Val:
    """Bytes of a 16-byte table. There is a host vector of indices, or 16; each is under 16."""
    target = code.target
    if target.has_neon:
        return code.call("llvm.aarch64.neon.tbl1", table, indices)
    if "ssse3" in target.features:
        repeated = code.shuffle(table, None, [lane % 16 for lane in range(indices.count)])
        name = {16: "ssse3.pshuf.b.128", 32: "avx2.pshuf.b", 64: "avx512.pshuf.b.512"}[indices.count]
        return code.call(f"llvm.x86.{name}", repeated, indices)
    copy = code.alloca(256)
    code.store(table, copy)
    order = code.alloca(16)
    code.store(indices, order)
    return gather_piece(code, copy, order, indices, "i8")


def gather_piece(code: Code, address: Val, order: Val, like_indices: Val, lane: str, modulus: int = 1 << 31) -> Val:
    """Elements by the indices at `order`, which are of that type and count. All of them may be read."""
    index_lane, count, target = like_indices.lane, like_indices.count, code.target
    result = Val("poison", lane, count)
    if target.gathers_quickly and lane not in ("i8", "i16"):
        indices = code.binary("and", code.resize(code.load(order, index_lane, count), "i32"), modulus - 1)
        everywhere = constant(1, BOOL, count)
        return code.call("llvm.masked.gather", code.at(address, indices, lane), everywhere, result, returns=result)
    for k in range(count):
        index = code.resize(code.load(code.at(order, k, index_lane), index_lane), "i64")
        index = index if modulus >> 31 else code.binary("and", index, modulus - 1)
        element = code.load(code.at(address, index, lane), lane)
        result = code.let(f"insertelement {result}, {element}, i64 {k}", lane, count)
    return result


def _permute(vectors: Vectors, node: Node) -> None:
    code, (source, indices) = vectors.code, node.args
    if code.target.permutes_bytes and source.size <= REGISTER_BYTES and node.size % 64 == 0 and node.elem != BOOL:
        vectors.define(node, [_permute_in_registers(vectors, node, *span) for span in vectors.ranges(node)])
        return
    table, order = vectors.spilled(source), vectors.spilled(indices)
    result = vectors.slot(node.size, node.until)
    by_shuffles = node.elem.size == 1 and 16 <= source.count <= 256 and node.count % code.target.vector_bytes == 0
    step = code.target.vector_bytes if by_shuffles else min(node.count, code.target.vector_bytes // 4)
    with code.repeat(node.count, step) as first:
        if by_shuffles:
            index = code.binary("and", vectors.read(indices, order, first, step), min(source.count - 1, 255))
            value = _look_up_bytes(code, table, source.count, code.resize(index, "i8"))
        else:
            shape = Val("", lane_type(indices.elem), step)
            some = code.at(order, first, shape.lane)
            value = gather_piece(code, table, some, shape, lane_type(node.elem), source.count)
        vectors.write(node, value, result, first)
    vectors.back(node, result)


def _permute_in_registers(vectors: Vectors, node: Node, first: int, count: int) -> Val:
    code, (source, indices), lane = vectors.code, node.args, f"i{node.elem.bits}"
    index = code.binary("and", code.resize(vectors.piece(indices, first, count), lane), source.count - 1)
    tables = [code.cast("bitcast", padded(code, piece, count), lane) for piece in vectors.all(source)]
    found = _narrowed_down(code, [permuted(code, table, index) for table in tables], index, count)
    return code.cast("bitcast", found, lane_type(node.elem))


def _narrowed_down(code: Code, found: list[Val], indices: Val, span: int) -> Val:
    """`found` has the lookups in consecutive tables of `span` entries. The higher bits of the indices choose one."""
    bit, last = span.bit_length() - 1, int(indices.lane[1:]) - 1
    while len(found) > 1:
        upper = code.binary("icmp slt", code.binary("shl", indices, last - bit), 0)
        found, bit = [code.select(upper, b, a) for a, b in zip(found[::2], found[1::2], strict=True)], bit + 1
    return found[0]


def _look_up_bytes(code: Code, table: Val, size: int, indices: Val) -> Val:
    low = code.binary("and", indices, 15)
    found = [_look_up_16(code, code.load(code.at(table, i64(at)), "i8", 16), low) for at in range(0, size, 16)]
    return _narrowed_down(code, found, indices, 16)


MAKERS: dict[str, Maker] = {
    "extract": _extract,
    "population": _population,
    "largest": _largest,
    "pack_bits": lambda vectors, node: vectors.back(node, _packed(vectors, node.args[0], node.until)),
    "unpack_bits": _unpack_bits,
    "histogram": _histogram,
    "compress": _compress,
    "permute": _permute,
}
