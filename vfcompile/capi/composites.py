"""The C functions that are more than one instruction. They are kernel code, which the compiler type-checks."""
# mypy: ignore-errors

from vfcompile.language import MaskReg, Ref, RegTensor, UBuf, UnalignRegForStore, simd_callee, static_assert
from vfcompile.operation import Operation, Overload
from vfcompile.ops import Move, MulAddDst, Squeeze, StoreUnAlign
from vfruntime.dtypes import FLOATS, int32, uint8, uint32
from vfruntime.enums import GatherMaskMode, PostLiteral
from vfruntime.isa import TABLE

_store_status = Operation("asc_storealign_squeeze_status", [Overload(TABLE["asc_storealign_squeeze_status"])])


@simd_callee
def asc_fma[T](src0: RegTensor[T], src1: RegTensor[T], src2: RegTensor[T], mask: MaskReg) -> RegTensor[T]:
    """Returns `src0 * src1 + src2`, rounded once: MulAddDst on a copy of `src2`. For half, bfloat16 and float32."""
    static_assert(T in FLOATS, "asc_fma takes half, bfloat16 or float32")
    result = src2
    MulAddDst(result, src0, src1, mask)
    return result


@simd_callee
def asc_mask(src, mask=None):  # a register or a mask, so no annotation fits
    """Returns a copy of a mask or register under `mask`. On the device, a register's inactive lanes are undefined."""
    result = src
    if mask is not None:
        Move(result, src, mask)
    return result


@simd_callee
def asc_squeeze_and_storeunalign[T](
    address: UBuf[T], dst: RegTensor[T], ureg: UnalignRegForStore, src: RegTensor[T], mask: MaskReg
) -> None:
    """Squeeze `src` into `dst`, store the lanes kept at `address` plus AR bytes, and add their size to AR."""
    Squeeze[T, GatherMaskMode.STORE_REG](dst, src, mask)
    StoreUnAlign[T, PostLiteral.POST_MODE_UPDATE](address, dst, ureg)


@simd_callee
def asc_storealign_squeeze_status_postupdate(dst: Ref[UBuf[uint32]], offset: int32) -> None:
    """Write AR as a uint32 at `dst`, then move that variable by `offset` bytes."""
    _store_status(dst)
    dst = (dst.view(uint8) + offset).view(uint32)


COMPOSITES = (asc_fma, asc_mask, asc_squeeze_and_storeunalign, asc_storealign_squeeze_status_postupdate)
