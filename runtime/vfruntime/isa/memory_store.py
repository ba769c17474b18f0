"""Aligned stores of one register, two registers or a mask. An inactive lane leaves its bytes as they were."""

from vfruntime import lanes as L
from vfruntime.dtypes import DType, uint8, uint16, uint32, uint64
from vfruntime.enums import MaskDist, RegTraitNumTwo, StoreDist
from vfruntime.isa.addressing import (
    ADDRESSINGS,
    ANY_DTYPE,
    INDEXED,
    PLAIN,
    POST_UPDATE,
    Addressing,
    check_wide_dist,
    elements,
    require_aligned,
)
from vfruntime.isa.spec import MAY_PAIR, Attrs, Context, Effect, Instruction, Role, mask, option, pointer, reg
from vfruntime.lanes import BLOCK_BYTES, U32, Lanes, Pointer

# The lanes that each distribution takes from the register, and what it writes for each.
_LANES = {
    StoreDist.DIST_NORM_B8: (uint8, uint8),
    StoreDist.DIST_NORM_B16: (uint16, uint16),
    StoreDist.DIST_NORM_B32: (uint32, uint32),
    StoreDist.DIST_PACK_B16: (uint16, uint8),
    StoreDist.DIST_PACK_B32: (uint32, uint16),
    StoreDist.DIST_PACK_B64: (uint64, uint32),
    StoreDist.DIST_PACK4_B32: (uint32, uint8),
}
_FIRST_ELEMENT = {
    StoreDist.DIST_FIRST_ELEMENT_B8: uint8,
    StoreDist.DIST_FIRST_ELEMENT_B16: uint16,
    StoreDist.DIST_FIRST_ELEMENT_B32: uint32,
}
_INTERLEAVED = {StoreDist.DIST_INTLV_B8: uint8, StoreDist.DIST_INTLV_B16: uint16, StoreDist.DIST_INTLV_B32: uint32}
_EXAMPLE = """StoreAlign(dst, x, mask)

StoreAlign[float32, StoreDist.DIST_FIRST_ELEMENT_B32](dst, x, mask)

StoreAlign[uint16, StoreDist.DIST_PACK_B32](dst, x, mask)"""


def _write(op: Context, at: Pointer, values: Lanes, active: Lanes | None = None) -> None:
    require_aligned(op, at, min(values.size, BLOCK_BYTES))
    op.store(at, values, active)


def _mask_dtype(attrs: Attrs) -> DType:
    dtype: DType = _LANES[attrs["dist"]][0] if attrs["dist"] in _LANES else attrs["T"]
    return dtype


def _one_register(op: Context, at: Pointer, src: Lanes, bits: Lanes) -> None:
    """Store the active lanes of a register. The bytes of an inactive lane stay; nothing closes up. For each `dist`:

    - NORM: lane i goes to element i, over 256 bytes (512 for a pair).
    - FIRST_ELEMENT: lane 0 alone is stored, whatever the mask.
    - PACK: the low half of lane i goes to the i-th element of that half size, over 128 bytes. Nothing saturates.
    - PACK4: the low byte of lane i goes to byte i, over 64 bytes.

    The suffix of `dist`, if it has one, gives the size of a lane and the width at which the mask is read. The
    address must be a multiple of 32, or of the element's size for FIRST_ELEMENT. A 64-bit type allows NORM and
    PACK_B64; a pair allows only NORM.
    """
    dist = op["dist"]
    if dist in _FIRST_ELEMENT:
        _write(op, at, src.view(_FIRST_ELEMENT[dist].elem)[:1])
        return
    if dist in _LANES:
        lane, written = _LANES[dist]
        src = src.view(lane.elem).to(written.elem)
    _write(op, at, src, op.active(bits))


def _pair_in_two_steps(op: Context, at: Pointer, src: Lanes, stride: Lanes, bits: Lanes) -> None:
    half, active = src.count // 2, op.active(bits)
    _write(op, at, src[:half], active[:half])
    first_step = L.minimum(stride.view(U32), half)
    _write(op, at.plus(elements(op, first_step)), src[half:], active[half:])


def _enter_single(addressing: Addressing) -> None:
    def semantics(op: Context, dst: Pointer, src: Lanes, *operands: Lanes) -> tuple[Pointer, ...]:
        at, moved = addressing.locate(dst, operands[:-1], op["T"].size)
        if moved and op["trait"] is RegTraitNumTwo:
            _pair_in_two_steps(op, at, src, *operands)
        else:
            _one_register(op, at, src, operands[-1])
        return moved

    dist = option("dist", [StoreDist.DIST_NORM, *_LANES, *_FIRST_ELEMENT], StoreDist.DIST_NORM)
    pair_note = " The second 256 bytes of a pair go `stride` elements on if that is nearer than 256 bytes."
    Instruction(
        addressing.key("StoreAlign"),
        [ANY_DTYPE, *addressing.templates, dist, *([] if addressing is INDEXED else [MAY_PAIR])],
        [
            pointer("dst", access=addressing.access),
            reg("src"),
            *addressing.params,
            mask(dtype=_mask_dtype, role=Role.FILTERS),
        ],
        semantics,
        addressing.document(_one_register, "dst", "elements of `T`") + (pair_note if addressing is POST_UPDATE else ""),
        effects=Effect.STORE,
        check=check_wide_dist(StoreDist.DIST_NORM, StoreDist.DIST_PACK_B64),
        example=_EXAMPLE if addressing is PLAIN else "",
    )


def _enter_dual(addressing: Addressing) -> None:
    def semantics(op: Context, dst: Pointer, even: Lanes, odd: Lanes, *operands: Lanes) -> None:
        """Store 512 bytes at a multiple of 32: lane i of `src0` to element `2i`, and of `src1` to element `2i + 1`.

        The mask is ignored. The suffix of `dist`, not `T`, gives the size of an element.
        """
        at, _ = addressing.locate(dst, operands[:-1], op["T"].size)
        elem = _INTERLEAVED[op["dist"]].elem
        _write(op, at, L.interleave(even.view(elem), odd.view(elem)))

    Instruction(
        addressing.key("StoreAlign", "dual"),
        [ANY_DTYPE, option("dist", _INTERLEAVED)],
        [pointer("dst"), reg("src0"), reg("src1"), *addressing.params, mask(dtype=None, role=Role.FILTERS)],
        semantics,
        addressing.document(semantics, "dst"),
        effects=Effect.STORE,
        example="StoreAlign[float32, StoreDist.DIST_INTLV_B32](dst, even, odd, mask)" if addressing is PLAIN else "",
    )


def _enter_mask(addressing: Addressing) -> None:
    def semantics(op: Context, dst: Pointer, src: Lanes, *operands: Lanes) -> tuple[Pointer, ...]:
        """Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits.

        That is 32 or 16 bytes, and the address must be a multiple of as many. `T` has no effect.
        """
        at, moved = addressing.locate(dst, operands, 1)
        _write(op, at, L.pack_bits(src if op["dist"] is MaskDist.DIST_NORM else src[::2]))
        return moved

    Instruction(
        addressing.key("StoreAlign", "mask"),
        [
            ANY_DTYPE,
            *addressing.templates,
            option("dist", [MaskDist.DIST_NORM, MaskDist.DIST_PACK], MaskDist.DIST_NORM),
        ],
        [pointer("dst", access=addressing.access), mask("src", None), *addressing.params],
        semantics,
        addressing.document(semantics, "dst", "bytes"),
        effects=Effect.STORE,
        example="StoreAlign[uint8](dst, m)" if addressing is PLAIN else "",
    )


for _addressing in ADDRESSINGS:
    _enter_single(_addressing)
    _enter_mask(_addressing)
_enter_dual(PLAIN)
_enter_dual(INDEXED)
