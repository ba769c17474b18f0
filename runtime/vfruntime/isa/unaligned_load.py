"""Loads from any element's address. The unaligned register is a copy of the block where the next load starts."""

from vfruntime import lanes as L
from vfruntime.dtypes import uint32
from vfruntime.enums import PostLiteral, RegTraitNumTwo
from vfruntime.isa.addressing import (
    ADDRESS_REGISTER,
    ANY_DTYPE,
    UPDATE_ONLY,
    check_load_start,
    elements,
    require_aligned,
)
from vfruntime.isa.spec import DST, MAY_PAIR, Access, Context, Effect, Param, instruction, pointer, scalar
from vfruntime.lanes import BLOCK_BYTES, U8, Lanes, Pointer
from vfruntime.types import REGISTER_BYTES, Kind

_PRIMED = Param("ureg", Kind.LOAD_STREAM, Access.OUT)
_STREAM = Param("ureg", Kind.LOAD_STREAM, Access.INOUT)
_EXAMPLE = "LoadUnAlignPre(ureg, src + 3)\nLoadUnAlign(x, ureg, src + 3)"
_INDEXED_EXAMPLE = """for i in range(2):
    offset = CreateAddrReg[float32](i, 3)
    LoadUnAlignPre(ureg, src, offset)
    LoadUnAlign(x, ureg, src, offset, 0)"""


def _block_at(op: Context, at: Pointer) -> Lanes:
    return op.load(Pointer(at.buffer, at.offset & -BLOCK_BYTES), U8, BLOCK_BYTES)


def _check_start(op: Context, at: Pointer) -> None:
    require_aligned(op, at, op["T"].size)
    check_load_start(op, at)


def _fetch(op: Context, at: Pointer, held: Lanes) -> Lanes:
    """256 bytes: from `held` up to the first boundary, and from memory after it."""
    return op.load(at, op["T"].elem, REGISTER_BYTES // op["T"].size, held)


@instruction(
    "LoadUnAlignPre",
    [ANY_DTYPE],
    [_PRIMED, pointer("src")],
    effects=Effect.LOAD,
    example=_EXAMPLE,
)
def _prime(op: Context, src: Pointer) -> Lanes:
    """Start a stream of LoadUnAlign at `src`: `ureg` gets the aligned 32 bytes in which that address lies."""
    require_aligned(op, src, op["T"].size)
    return _block_at(op, src)


@instruction(
    "LoadUnAlignPre.addr",
    [ANY_DTYPE],
    [_PRIMED, pointer("src"), ADDRESS_REGISTER],
    effects=Effect.LOAD,
    example=_INDEXED_EXAMPLE,
)
def _prime_indexed(op: Context, src: Pointer, offset: Lanes) -> Lanes:
    """Start a stream of LoadUnAlign at `src` plus the bytes of `offset`. Repeat it for each new `offset`."""
    return _prime(op, src.plus(offset))


@instruction(
    "LoadUnAlign",
    [ANY_DTYPE],
    [DST, _STREAM, pointer("src")],
    effects=Effect.LOAD,
    example=_EXAMPLE,
)
def _load_next(op: Context, held: Lanes, src: Pointer) -> tuple[Lanes, Lanes]:
    """Load the 256 bytes at `src`, and prime `ureg` for the next 256.

    The bytes before the first 32-byte boundary after `src` come from `ureg`, not from memory. They are stale
    unless LoadUnAlignPre or the previous load primed it for this address.
    """
    _check_start(op, src)
    return _fetch(op, src, held), _block_at(op, src.plus(REGISTER_BYTES))


@instruction(
    "LoadUnAlign.post",
    [ANY_DTYPE, UPDATE_ONLY._replace(default=PostLiteral.POST_MODE_UPDATE), MAY_PAIR],
    [DST, _STREAM, pointer("src", access=Access.INOUT), scalar("stride", uint32)],
    effects=Effect.LOAD,
    example="LoadUnAlignPre(ureg, src)\nLoadUnAlign(x, ureg, src, 3)\nLoadUnAlign(y, ureg, src, 3)",
)
def _load_and_advance(op: Context, held: Lanes, src: Pointer, stride: Lanes) -> tuple[Lanes, Lanes, Pointer]:
    """Load a whole register at `src`; then move `src` by `stride` elements, and prime `ureg` for that address.

    The bytes before the first 32-byte boundary after `src` come from `ureg`, so start with LoadUnAlignPre.
    The second 256 bytes of a pair come from `stride` elements on if that is nearer than 256 bytes.
    """
    _check_start(op, src)
    loaded = _fetch(op, src, held)
    if op["trait"] is RegTraitNumTwo:
        second = src.plus(elements(op, L.minimum(stride, loaded.count)))
        loaded = L.concat(loaded, op.load(second, loaded.elem, loaded.count))
    moved = src.plus(elements(op, stride))
    return loaded, _block_at(op, moved), moved


@instruction(
    "LoadUnAlign.addr",
    [ANY_DTYPE],
    [DST, _STREAM, pointer("src"), ADDRESS_REGISTER._replace(access=Access.INOUT), scalar("stride", uint32)],
    effects=Effect.LOAD,
    example=_INDEXED_EXAMPLE,
)
def _load_indexed(op: Context, held: Lanes, src: Pointer, offset: Lanes, stride: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Load the 256 bytes at `src` plus `offset`; then add `stride` elements to `offset`, and prime `ureg` there.

    The bytes before the first 32-byte boundary come from `ureg`, so start with LoadUnAlignPre.
    For a 64-bit type the stride counts 4 bytes, not 8.
    """
    at = src.plus(offset)
    _check_start(op, at)
    moved = offset + stride * min(op["T"].size, 4)
    return _fetch(op, at, held), _block_at(op, src.plus(moved)), moved


@instruction("Load", [ANY_DTYPE], [DST, pointer("src")], effects=Effect.LOAD, example="Load(x, src + 3)")
def _load(op: Context, src: Pointer) -> Lanes:
    """Lane i of `dst` is `src[i]`, at any element's address. Lanes from beyond the array are undefined."""
    _check_start(op, src)
    return op.load(src, op["T"].elem, op.lanes_type("dst").lanes)
