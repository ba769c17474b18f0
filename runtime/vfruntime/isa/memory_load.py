"""Aligned loads of one register, two registers or a mask. They take no mask, and write every lane."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vfruntime import lanes as L
from vfruntime.enums import LoadDist, MaskDist
from vfruntime.isa.addressing import (
    ADDRESSINGS,
    ANY_DTYPE,
    INDEXED,
    Addressing,
    check_load_start,
    check_wide_dist,
    require_aligned,
)
from vfruntime.isa.spec import (
    DST,
    MAY_PAIR,
    Access,
    Context,
    Effect,
    Instruction,
    mask,
    option,
    pointer,
    reg,
)
from vfruntime.lanes import BLOCK_BYTES, U8, U16, U32, Elem, Lanes, Pointer
from vfruntime.types import MASK_BITS, REGISTER_BYTES


class _Layout(NamedTuple):
    """A load reads `size` bytes as lanes of `elem`, and `spread` makes a register of them."""

    elem: Elem
    size: int
    spread: Callable[[Lanes], Lanes]


def _repeated(elem: Elem, times: int) -> _Layout:
    lanes = range(REGISTER_BYTES // elem.size)
    return _Layout(elem, REGISTER_BYTES // times, lambda x: L.shuffle([x], (i // times for i in lanes)))


def _unpacked(elem: Elem, factor: int) -> _Layout:
    return _Layout(elem, REGISTER_BYTES // factor, lambda x: L.dilate(x, factor))


_LAYOUTS = {
    LoadDist.DIST_BRC_B8: _repeated(U8, 256),
    LoadDist.DIST_BRC_B16: _repeated(U16, 128),
    LoadDist.DIST_BRC_B32: _repeated(U32, 64),
    LoadDist.DIST_US_B8: _repeated(U8, 2),
    LoadDist.DIST_US_B16: _repeated(U16, 2),
    LoadDist.DIST_DS_B8: _Layout(U8, 2 * REGISTER_BYTES, lambda x: x[::2]),
    LoadDist.DIST_DS_B16: _Layout(U16, 2 * REGISTER_BYTES, lambda x: x[::2]),
    LoadDist.DIST_UNPACK_B8: _unpacked(U8, 2),
    LoadDist.DIST_UNPACK_B16: _unpacked(U16, 2),
    LoadDist.DIST_UNPACK_B32: _unpacked(U32, 2),
    LoadDist.DIST_UNPACK4_B8: _unpacked(U8, 4),
    LoadDist.DIST_BLK: _Layout(U8, BLOCK_BYTES, lambda x: L.concat(*[x] * (REGISTER_BYTES // BLOCK_BYTES))),
    LoadDist.DIST_E2B_B16: _repeated(U16, 16),
    LoadDist.DIST_E2B_B32: _repeated(U32, 8),
}
_DEINTERLEAVED = {LoadDist.DIST_DINTLV_B8: U8, LoadDist.DIST_DINTLV_B16: U16, LoadDist.DIST_DINTLV_B32: U32}


def _read(op: Context, at: Pointer, elem: Elem, size: int) -> Lanes:
    require_aligned(op, at, min(size, BLOCK_BYTES))
    check_load_start(op, at)
    return op.load(at, elem, size // elem.size)


def _one_register(op: Context, at: Pointer) -> tuple[Lanes, ...]:
    """Load a register. With `M[j]` the j-th element in memory, lane i of `dst` is, for each `dist`:

    - NORM: `M[i]`, from 256 bytes (512 for a pair).
    - BRC: `M[0]`.
    - US: `M[i // 2]`, from 128 bytes.
    - DS: `M[2 * i]`, from 512 bytes.
    - UNPACK: `M[i // 2]` in even lanes and 0 in odd ones, from 128 bytes. So it zero-extends, signed types too.
    - UNPACK4: `M[i // 4]` in every fourth lane and 0 in the rest, from 64 bytes.
    - BLK: the first 32 bytes, eight times over.
    - E2B: `M[j]` throughout the j-th block of 32 bytes, from 8 elements.

    The suffix of `dist`, not `T`, gives the size of these elements and lanes. The address must be a multiple of
    32, or of the bytes read if those are fewer. A 64-bit type or a pair allows only NORM.
    Lanes from beyond the array are undefined.
    """
    type_ = op.lanes_type("dst")
    elem = type_.element.elem
    if op["dist"] is LoadDist.DIST_NORM:
        return (_read(op, at, elem, type_.lanes * elem.size),)
    layout = _LAYOUTS[op["dist"]]
    return (layout.spread(_read(op, at, layout.elem, layout.size)).view(elem),)


def _two_registers(op: Context, at: Pointer) -> tuple[Lanes, ...]:
    """Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`.

    The suffix of `dist`, not `T`, gives the size of an element. Lanes from beyond the array are undefined.
    """
    both = _read(op, at, _DEINTERLEAVED[op["dist"]], 2 * REGISTER_BYTES)
    return tuple(both[first::2].view(op["T"].elem) for first in (0, 1))


_MASK_BYTES_READ = {MaskDist.DIST_NORM: 32, MaskDist.DIST_US: 16, MaskDist.DIST_DS: 64}


def _mask(op: Context, at: Pointer) -> tuple[Lanes, ...]:
    """Load a mask. With `B[k]` bit `k % 8` of byte `k // 8` in memory, bit k of `dst` is, for each `dist`:

    - NORM: `B[k]`, from 32 bytes.
    - US: `B[k // 2]`, from 16 bytes.
    - DS: `B[2 * k]`, from 64 bytes.

    The address must be a multiple of 32, or of 16 for US. `T` has no effect. The value form loads a mask only if
    `dist` is written.
    """
    bits = L.unpack_bits(_read(op, at, U8, _MASK_BYTES_READ[op["dist"]]))
    return (L.shuffle([bits], (k * bits.count // MASK_BITS for k in range(MASK_BITS))),)


def _enter(form: str, addressing: Addressing) -> None:
    read, dist, destinations = _FORMS[form]

    def semantics(op: Context, src: Pointer, *operands: Lanes) -> tuple[Any, ...]:
        at, moved = addressing.locate(src, operands, 1 if form == "mask" else op["T"].size)
        return (*read(op, at), *moved)

    key = addressing.key("LoadAlign", form)
    trait = [] if form or addressing is INDEXED else [MAY_PAIR]
    Instruction(
        key,
        [ANY_DTYPE, *addressing.templates, dist, *trait],
        [*destinations, pointer("src", access=addressing.access), *addressing.params],
        semantics,
        addressing.document(read, "src", "bytes" if form == "mask" else "elements of `T`"),
        effects=Effect.LOAD,
        check=None if form else check_wide_dist(LoadDist.DIST_NORM),
        example=_EXAMPLES.get(key, ""),
    )


_EXAMPLES = {
    "LoadAlign": "LoadAlign(x, src)"
    + "".join(f"\n\nLoadAlign[uint16, LoadDist.DIST_{dist}_B16](x, src)" for dist in ("BRC", "US", "DS", "UNPACK")),
    "LoadAlign.post": "LoadAlign[float32, PostLiteral.POST_MODE_UPDATE](x, src, 64)",
    "LoadAlign.dual": "LoadAlign[float32, LoadDist.DIST_DINTLV_B32](even, odd, src)",
    "LoadAlign.mask": "LoadAlign[uint8](m, src)",
}
_FORMS = {
    "": (
        _one_register,
        option("dist", [LoadDist.DIST_NORM, *_LAYOUTS], LoadDist.DIST_NORM),
        [DST],
    ),
    "dual": (
        _two_registers,
        option("dist", _DEINTERLEAVED),
        [reg("dst0", access=Access.OUT), reg("dst1", access=Access.OUT)],
    ),
    "mask": (
        _mask,
        option("dist", _MASK_BYTES_READ, MaskDist.DIST_NORM),
        [mask("dst", None, Access.OUT)],
    ),
}
for _form in _FORMS:
    for _addressing in ADDRESSINGS:
        _enter(_form, _addressing)
