"""Stores at any element's address. The unaligned register holds back the bytes of the last, incomplete block."""

from vfruntime import lanes as L
from vfruntime.dtypes import int32, of_size, uint32
from vfruntime.enums import PostLiteral
from vfruntime.isa.addressing import ADDRESS_REGISTER, ANY_DTYPE, UPDATE_ONLY, elements, require_aligned
from vfruntime.isa.spec import (
    MAY_PAIR,
    Access,
    Context,
    Effect,
    Param,
    dtypes,
    instruction,
    mask,
    option,
    pointer,
    reg,
    scalar,
)
from vfruntime.lanes import BLOCK_BYTES, U32, Core, Fault, Lanes, Pointer
from vfruntime.types import REGISTER_BYTES, Kind, StoreStream

BROKEN_STREAM = Fault(
    "broken-stream",
    "this is at byte {offset} of `{array}`, but the unaligned register holds a stream that ends at byte {value}",
    "continue or flush a stream exactly where it ends, and call StoreUnAlignPost before starting another",
)
COUNT_TOO_LARGE = Fault(
    "store-count", "cannot store {value} elements: a register has fewer", "store one register at a time"
)
NOTHING_SQUEEZED = Fault(
    "unpaired-squeeze",
    "a store through AR has no Squeeze to take its length from, which can hang the core",
    "precede each such store with one Squeeze[T, GatherMaskMode.STORE_REG]",
)

_STREAM = Param("ureg", Kind.STORE_STREAM, Access.INOUT)
_MOVING = pointer("dst", access=Access.INOUT)
_COUNT = scalar("count", uint32)
_UPDATE = UPDATE_ONLY._replace(default=PostLiteral.POST_MODE_UPDATE)
_MAY_UPDATE = option("postMode", PostLiteral, PostLiteral.POST_MODE_UPDATE)

_COUNTED_EXAMPLE = "StoreUnAlign(dst, x, ureg, 3)\nStoreUnAlign(dst, x, ureg, 2)\nStoreUnAlignPost(dst, ureg, 0)"
_INDEXED_EXAMPLE = """for i in range(1):
    offset = CreateAddrReg[float32](i, 64)
    StoreUnAlign(dst + 3, x, ureg, offset)
    StoreUnAlignPost(dst + 3, ureg, offset)"""
_SQUEEZED_EXAMPLE = """ClearSpr[SpecialPurposeReg.AR]()
Squeeze[float32, GatherMaskMode.STORE_REG](y, x, mask)
StoreUnAlign(dst, y, ureg)
StoreUnAlignPost(dst, ureg)"""


def _unwritten_from(op: Context, stream: StoreStream, at: Pointer) -> Lanes:
    """The offset of the stream's first unwritten byte, given that it goes on at `at`."""
    empty = stream.begin.eq(stream.end)
    op.require(empty | (stream.buffer.eq(at.buffer) & stream.end.eq(at.offset)), BROKEN_STREAM, at, stream.end)
    return L.select(empty, at.offset, stream.begin)


def _put(op: Context, stream: StoreStream, at: Pointer, data: Lanes, length: Lanes) -> StoreStream:
    require_aligned(op, at, op["T"].size)
    begin = _unwritten_from(op, stream, at)
    held = op.append(at, data, length, stream.held, begin)
    end = at.plus(length).offset
    return StoreStream(held, at.buffer, L.maximum(begin, end & -BLOCK_BYTES), end)


def _flush(op: Context, stream: StoreStream, at: Pointer) -> StoreStream:
    begin, block = _unwritten_from(op, stream, at), at.offset & -BLOCK_BYTES
    before_end, before_begin = (L.prefix((offset - block).to(U32), BLOCK_BYTES) for offset in (at.offset, begin))
    op.store(Pointer(at.buffer, block), stream.held, before_end & ~before_begin)
    return stream._replace(begin=stream.end)


def _require_count(op: Context, src: Lanes, count: Lanes) -> None:
    op.require(count <= src.count, COUNT_TOO_LARGE, value=count)


@instruction(
    "StoreUnAlign.post",
    [ANY_DTYPE, _UPDATE, MAY_PAIR],
    [_MOVING, reg("src"), _STREAM, _COUNT],
    effects=Effect.STORE,
    example=_COUNTED_EXAMPLE,
)
def _store_counted(
    op: Context, dst: Pointer, src: Lanes, stream: StoreStream, count: Lanes
) -> tuple[Pointer, StoreStream]:
    """Append the first `count` lanes of `src` to the stream at `dst`, and move `dst` past them.

    Bytes after the last 32-byte boundary wait in `ureg` for the next store, or for StoreUnAlignPost; without
    that they are never written. `count` may not exceed the lanes of `src`.
    """
    _require_count(op, src, count)
    length = count * op["T"].size
    return dst.plus(length), _put(op, stream, dst, src, length)


@instruction(
    "StoreUnAlignPost.post",
    [ANY_DTYPE, _MAY_UPDATE],
    [_MOVING, _STREAM, scalar("stride", int32)],
    effects=Effect.STORE,
    example=_COUNTED_EXAMPLE,
)
def _flush_counted(op: Context, dst: Pointer, stream: StoreStream, stride: Lanes) -> tuple[Pointer, StoreStream]:
    """Write the bytes that wait in `ureg`, and empty it.

    With POST_MODE_UPDATE the stream must end at `dst`, which then moves by `stride` elements.
    With POST_MODE_NORMAL it must end at `dst + stride`, and `dst` stays.
    """
    moved = dst.plus(elements(op, stride))
    if op["postMode"] is PostLiteral.POST_MODE_NORMAL:
        return dst, _flush(op, stream, moved)
    return moved, _flush(op, stream, dst)


@instruction(
    "StoreUnAlign.addr",
    [ANY_DTYPE, _UPDATE],
    [pointer("dst"), reg("src"), _STREAM, ADDRESS_REGISTER._replace(access=Access.INOUT)],
    effects=Effect.STORE,
    example=_INDEXED_EXAMPLE,
)
def _store_indexed(
    op: Context, dst: Pointer, src: Lanes, stream: StoreStream, offset: Lanes
) -> tuple[StoreStream, Lanes]:
    """Append all of `src` to the stream at `dst` plus the bytes of `offset`, and add 256 to `offset`.

    Bytes after the last 32-byte boundary wait in `ureg` for the next store, or for StoreUnAlignPost.
    """
    return _put(op, stream, dst.plus(offset), src, L.const(REGISTER_BYTES, U32)), offset + REGISTER_BYTES


@instruction(
    "StoreUnAlignPost.addr",
    [ANY_DTYPE],
    [pointer("dst"), _STREAM, ADDRESS_REGISTER],
    effects=Effect.STORE,
    example=_INDEXED_EXAMPLE,
)
def _flush_indexed(op: Context, dst: Pointer, stream: StoreStream, offset: Lanes) -> StoreStream:
    """Write the bytes that wait in `ureg`, and empty it. The stream must end at `dst` plus the bytes of `offset`."""
    return _flush(op, stream, dst.plus(offset))


@instruction(
    "StoreUnAlign.mask",
    [dtypes(of_size(2, 4))],
    [_MOVING, mask("src"), _STREAM],
    effects=Effect.STORE,
    example="StoreUnAlign[uint32](dst, m, ureg)\nStoreUnAlignPost(dst, ureg, 0)",
)
def _store_mask(op: Context, dst: Pointer, src: Lanes, stream: StoreStream) -> tuple[Pointer, StoreStream]:
    """Append one bit for each lane of `T` to the stream at `dst`, and move `dst` past them.

    That is 16 bytes for a 16-bit type and 8 for a 32-bit one, and `dst` must be a multiple of as many.
    End with StoreUnAlignPost.
    """
    packed = L.pack_bits(op.active(src, "src"))
    require_aligned(op, dst, packed.size)
    return dst.plus(packed.size), _put(op, stream, dst, packed, L.const(packed.size, U32))


@instruction(
    "StoreUnAlign.ar",
    [ANY_DTYPE, _MAY_UPDATE],
    [pointer("dst"), reg("src"), _STREAM],
    effects=Effect.STORE | Effect.CORE,
    example=_SQUEEZED_EXAMPLE,
)
def _store_squeezed(op: Context, dst: Pointer, src: Lanes, stream: StoreStream) -> StoreStream:
    """Append as many bytes of `src` as the last STORE_REG Squeeze kept, at `dst` plus the bytes of AR.

    POST_MODE_UPDATE then adds that count to AR. `dst` never moves, so pass the same one throughout. Each such
    Squeeze needs exactly one such store. Start with ClearSpr, and end with StoreUnAlignPost.
    """
    squeezed, written = op.read(Core.SQUEEZED), op.read(Core.AR)
    op.require(squeezed.ne(0), NOTHING_SQUEEZED)
    stream = _put(op, stream, dst.plus(written), src, (squeezed - 1).to(U32))
    op.write(Core.SQUEEZED, L.const(0, squeezed.elem))
    if op["postMode"] is PostLiteral.POST_MODE_UPDATE:
        op.write(Core.AR, written + (squeezed - 1))
    return stream


@instruction(
    "StoreUnAlignPost.ar",
    [ANY_DTYPE],
    [pointer("dst"), _STREAM],
    effects=Effect.STORE | Effect.CORE,
    example=_SQUEEZED_EXAMPLE,
)
def _flush_squeezed(op: Context, dst: Pointer, stream: StoreStream) -> StoreStream:
    """Write the bytes that wait in `ureg`, and empty it. The stream must end at `dst` plus the bytes of AR."""
    return _flush(op, stream, dst.plus(op.read(Core.AR)))


@instruction(
    "Store", [ANY_DTYPE, MAY_PAIR], [pointer("dst"), reg("src")], effects=Effect.STORE, example="Store(dst + 3, x)"
)
def _store(op: Context, dst: Pointer, src: Lanes) -> None:
    """Write 256 bytes of lanes at any element's address: `dst[i] = src[i]`. Of a pair, that is the first half."""
    require_aligned(op, dst, op["T"].size)
    op.store(dst, src if src.size == REGISTER_BYTES else src[: src.count // 2])


@instruction(
    "Store.count",
    [ANY_DTYPE, MAY_PAIR],
    [pointer("dst"), reg("src"), _COUNT],
    effects=Effect.STORE,
    example="Store(dst + 3, x, 4)",
)
def _store_some(op: Context, dst: Pointer, src: Lanes, count: Lanes) -> None:
    """`dst[i] = src[i]` for `i < count`, at any element's address. `count` may not exceed the lanes of `src`."""
    _require_count(op, src, count)
    require_aligned(op, dst, op["T"].size)
    op.store(dst, src, L.prefix(count, src.count))
