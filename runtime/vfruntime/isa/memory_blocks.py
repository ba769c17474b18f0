"""Loads and stores that place each 32-byte block of a register by itself."""

import operator
from collections.abc import Sequence
from functools import reduce

from vfruntime import lanes as L
from vfruntime.dtypes import int64, of_size, uint32
from vfruntime.enums import DataCopyMode, PostLiteral
from vfruntime.isa.addressing import ANY_DTYPE, check_load_start, require_aligned
from vfruntime.isa.spec import (
    DST,
    FILTERING,
    TABLE,
    Access,
    Context,
    Effect,
    Instruction,
    Role,
    dtypes,
    instruction,
    mask,
    option,
    pointer,
    reg,
    scalar,
)
from vfruntime.lanes import BLOCK_BYTES, READ_OUTSIDE, Fault, Lanes, Pointer
from vfruntime.types import REGISTER_BYTES

BLOCKS_COLLIDE = Fault(
    "repeated-index",
    "with a block stride of 0, several active lanes write the same bytes of `{array}`",
    "the device does not say which lane wins; here it is the highest",
)

_BLOCKS = range(REGISTER_BYTES // BLOCK_BYTES)
_TEMPLATES = [dtypes(of_size(1, 2, 4)), option("dataMode", DataCopyMode)]
_REPEAT_TEMPLATES = [*_TEMPLATES, option("postMode", PostLiteral)]
_BLOCK_STRIDE, _REPEAT_STRIDE = scalar("block_stride", uint32), scalar("repeat_stride", uint32)
_ANY_BIT = mask(dtype=None, role=Role.FILTERS)
_STRIDE_BITS = 0xFFFF


def _split(x: Lanes) -> list[Lanes]:
    count = x.count // len(_BLOCKS)
    return [x[block * count : (block + 1) * count] for block in _BLOCKS]


def _strided(base: Pointer, stride: Lanes) -> list[Pointer]:
    return [base.plus((stride & _STRIDE_BITS) * (block * BLOCK_BYTES)) for block in _BLOCKS]


def _repeat(op: Context, base: Pointer, stride: Lanes) -> tuple[Pointer, Pointer]:
    """The address, and the pointer afterwards."""
    if op["postMode"] is PostLiteral.POST_MODE_NORMAL:
        return base.plus(stride * BLOCK_BYTES), base
    return base, base.plus((stride & _STRIDE_BITS) * BLOCK_BYTES)


def _load_blocks(op: Context, places: Sequence[Pointer], wanted: Sequence[Lanes]) -> Lanes:
    elem = op["T"].elem
    blocks = []
    for at, is_wanted in zip(places, wanted, strict=True):
        require_aligned(op, at, BLOCK_BYTES, unless=~is_wanted)
        check_load_start(op, at, unless=~is_wanted)
        # An unwanted block is read from before the array, so that it counts as no access.
        harmless = Pointer(at.buffer, L.select(is_wanted, at.offset, -BLOCK_BYTES))
        blocks.append(L.select(is_wanted, op.load(harmless, elem.unsigned, BLOCK_BYTES // elem.size), 0))
    return L.concat(*blocks).view(elem)


@instruction(
    "LoadAlign.block",
    _TEMPLATES,
    [DST, pointer("src"), _BLOCK_STRIDE, _ANY_BIT],
    effects=Effect.LOAD,
    example="LoadAlign[float32, DataCopyMode.DATA_BLOCK_COPY](x, src, 2, mask)",
)
def _load(op: Context, src: Pointer, block_stride: Lanes, bits: Lanes) -> Lanes:
    """Load eight blocks of 32 bytes: block j of `dst` comes from `32 * j * block_stride` bytes after `src`.

    It is read whole if any of mask bits `32j` to `32j + 31` is set; otherwise it is 0 and is not accessed.
    `src` must be a multiple of 32. Only the low 16 bits of the stride count, and 0 repeats one block.
    """
    wanted = [L.population(block).ne(0) for block in _split(bits)]
    return _load_blocks(op, _strided(src, block_stride), wanted)


@instruction(
    "LoadAlign.block.post",
    _REPEAT_TEMPLATES,
    [DST, pointer("src", access=Access.INOUT), _BLOCK_STRIDE, _REPEAT_STRIDE, _ANY_BIT],
    effects=Effect.LOAD,
    example="LoadAlign[float32, DataCopyMode.DATA_BLOCK_COPY, PostLiteral.POST_MODE_NORMAL](x, src, 2, 1, mask)",
)
def _load_repeated(op: Context, src: Pointer, block_stride: Lanes, repeat: Lanes, bits: Lanes) -> tuple[Lanes, Pointer]:
    """Load eight blocks of 32 bytes, `block_stride` blocks apart. One with none of its 32 mask bits set is 0.

    POST_MODE_UPDATE starts at `src`, and then moves it by the low 16 bits of `repeat_stride`, in blocks.
    POST_MODE_NORMAL starts `repeat_stride` blocks after `src`, and leaves it.
    """
    at, moved = _repeat(op, src, repeat)
    return _load(op, at, block_stride, bits), moved


def _enter_int64_load(name: str, mode: PostLiteral) -> None:
    options = [option("dataMode", DataCopyMode, DataCopyMode.DATA_BLOCK_COPY), option("postMode", [mode], mode)]
    Instruction(
        f"{name}.block",
        [dtypes([int64]), *(template._replace(written=False) for template in options)],
        TABLE["LoadAlign.block.post"].params,
        _load_repeated,
        f"The block-strided LoadAlign with {mode.name}, for int64, which only C allows.",
        effects=Effect.LOAD,
    )


_enter_int64_load("asc_loadalign", PostLiteral.POST_MODE_NORMAL)
_enter_int64_load("asc_loadalign_postupdate", PostLiteral.POST_MODE_UPDATE)


@instruction(
    "StoreAlign.block",
    _TEMPLATES,
    [pointer("dst"), reg("src"), _BLOCK_STRIDE, FILTERING],
    effects=Effect.STORE,
    example="StoreAlign[float32, DataCopyMode.DATA_BLOCK_COPY](dst, x, 2, mask)",
)
def _store(op: Context, dst: Pointer, src: Lanes, block_stride: Lanes, bits: Lanes) -> None:
    """Store eight blocks of 32 bytes: block j of `src` goes `32 * j * block_stride` bytes after `dst`.

    Only active lanes are written. `dst` must be a multiple of 32, and only the low 16 bits of the stride count.
    """
    active = op.active(bits)
    count = L.population(active)
    require_aligned(op, dst, BLOCK_BYTES, unless=count.eq(0))
    distinct = L.population(reduce(operator.or_, _split(active))).eq(count)
    op.expect((block_stride & _STRIDE_BITS).ne(0) | distinct, BLOCKS_COLLIDE, dst)
    for block in zip(_strided(dst, block_stride), _split(src), _split(active), strict=True):
        op.store(*block)


@instruction(
    "StoreAlign.block.post",
    _REPEAT_TEMPLATES,
    [pointer("dst", access=Access.INOUT), reg("src"), _BLOCK_STRIDE, _REPEAT_STRIDE, FILTERING],
    effects=Effect.STORE,
    example="StoreAlign[float32, DataCopyMode.DATA_BLOCK_COPY, PostLiteral.POST_MODE_NORMAL](dst, x, 2, 1, mask)",
)
def _store_repeated(op: Context, dst: Pointer, src: Lanes, block_stride: Lanes, repeat: Lanes, bits: Lanes) -> Pointer:
    """Store the active lanes of eight blocks of 32 bytes, `block_stride` blocks apart.

    POST_MODE_UPDATE starts at `dst`, and then moves it by the low 16 bits of `repeat_stride`, in blocks.
    POST_MODE_NORMAL starts `repeat_stride` blocks after `dst`, and leaves it.
    """
    at, moved = _repeat(op, dst, repeat)
    _store(op, at, src, block_stride, bits)
    return moved


@instruction(
    "GatherB",
    [ANY_DTYPE],
    [DST, pointer("src"), reg("index", uint32), mask(dtype=uint32, role=Role.FILTERS)],
    effects=Effect.LOAD,
    example="GatherB(x, src, byte_offsets, mask)",
)
def _gather_blocks(op: Context, src: Pointer, index: Lanes, bits: Lanes) -> Lanes:
    """Gather eight blocks: block j of `dst` is the 32 bytes that lie `index[j]` bytes after `src`.

    The mask belongs to the indices: if 32-bit lane j is inactive, block j is 0 and is not accessed.
    Each active block must start inside the array, at a multiple of 32.
    """
    active = op.active(bits)
    op.consume(index[: len(_BLOCKS)], active[: len(_BLOCKS)])
    places, chosen = [src.plus(index[block]) for block in _BLOCKS], [active[block] for block in _BLOCKS]
    for at, is_chosen in zip(places, chosen, strict=True):
        op.require((at.offset < at.array_size) | ~is_chosen, READ_OUTSIDE, at)
    return _load_blocks(op, places, chosen)
