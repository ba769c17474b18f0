# Written by `python -m tools.generate`.
# ruff: noqa
# fmt: off
# The compiler tells overloads apart by whether a call's value is used, which a type checker cannot.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"
# pyright: reportOverlappingOverload=false
from typing import Any, TypeAlias, overload
from vfcompile.kernel_types import *
from vfcompile.kernel_types import Op
from vfcompile.capi.constants import MEM_TYPE as MEM_TYPE, Position
from vfcompile.language import Callee
from vfruntime.enums import MaskPattern

_Reg: TypeAlias = RegTensor[Any, Any]
vector_int8_t: TypeAlias = RegTensor[int8]
vector_uint8_t: TypeAlias = RegTensor[uint8]
vector_hifloat8_t: TypeAlias = RegTensor[hifloat8]
vector_fp8_e4m3fn_t: TypeAlias = RegTensor[fp8_e4m3fn]
vector_fp8_e5m2_t: TypeAlias = RegTensor[fp8_e5m2]
vector_fp8_e8m0_t: TypeAlias = RegTensor[fp8_e8m0]
vector_fp4x2_e2m1_t: TypeAlias = RegTensor[fp4x2_e2m1]
vector_fp4x2_e1m2_t: TypeAlias = RegTensor[fp4x2_e1m2]
vector_int4x2_t: TypeAlias = RegTensor[int4x2]
vector_int16_t: TypeAlias = RegTensor[int16]
vector_uint16_t: TypeAlias = RegTensor[uint16]
vector_half: TypeAlias = RegTensor[half]
vector_bfloat16_t: TypeAlias = RegTensor[bfloat16]
vector_int32_t: TypeAlias = RegTensor[int32]
vector_uint32_t: TypeAlias = RegTensor[uint32]
vector_float: TypeAlias = RegTensor[float32]
vector_int64_t: TypeAlias = RegTensor[int64]
vector_uint64_t: TypeAlias = RegTensor[uint64]
vector_bool: TypeAlias = MaskReg
vector_load_unalign: TypeAlias = UnalignRegForLoad
vector_store_unalign: TypeAlias = UnalignRegForStore
addr_reg: TypeAlias = AddrReg
PAT_ALL: MaskPattern
PAT_VL1: MaskPattern
PAT_VL2: MaskPattern
PAT_VL3: MaskPattern
PAT_VL4: MaskPattern
PAT_VL8: MaskPattern
PAT_VL16: MaskPattern
PAT_VL32: MaskPattern
PAT_VL64: MaskPattern
PAT_VL128: MaskPattern
PAT_M3: MaskPattern
PAT_M4: MaskPattern
PAT_H: MaskPattern
PAT_Q: MaskPattern
PAT_ALLF: MaskPattern
VST_VLD: MEM_TYPE
VST_VST: MEM_TYPE
VST_LD: MEM_TYPE
VST_ST: MEM_TYPE
VLD_VST: MEM_TYPE
VLD_ST: MEM_TYPE
ST_VLD: MEM_TYPE
ST_VST: MEM_TYPE
LD_VST: MEM_TYPE
VV_ALL: MEM_TYPE
VS_ALL: MEM_TYPE
SV_ALL: MEM_TYPE
SS_ALL: MEM_TYPE
ST_LD: MEM_TYPE
LD_ST: MEM_TYPE
ST_ST: MEM_TYPE
ASC_POSITION_EVEN: Position
ASC_POSITION_ODD: Position
ASC_DISPERSE_FIRST_QUARTER: Position
ASC_DISPERSE_SECOND_QUARTER: Position
ASC_DISPERSE_THIRD_QUARTER: Position
ASC_DISPERSE_FOURTH_QUARTER: Position
asc_fma: Callee
"""Returns `src0 * src1 + src2`, rounded once: MulAddDst on a copy of `src2`. For half, bfloat16 and float32."""
asc_mask: Callee
"""Returns a copy of a mask or register under `mask`. On the device, a register's inactive lanes are undefined."""
asc_squeeze_and_storeunalign: Callee
"""Squeeze `src` into `dst`, store the lanes kept at `address` plus AR bytes, and add their size to AR."""
asc_storealign_squeeze_status_postupdate: Callee
"""Write AR as a uint32 at `dst`, then move that variable by `offset` bytes."""

class _asc_clear_ar_spr(Op):
    def __call__(self) -> None: ...

asc_clear_ar_spr: _asc_clear_ar_spr
"""Set AR, the byte offset at which squeezed lanes are stored, to 0. See `ClearSpr`."""

class _asc_get_squeeze_status(Op):
    def __call__(self) -> int: ...

asc_get_squeeze_status: _asc_get_squeeze_status
"""
This thread's AR: the bytes that squeezes have kept since it was cleared.

Host only: `GetSpr[SpecialPurposeReg.AR]()`.
"""

class _asc_set_vector_mask(Op):
    def __call__(self, high: int, low: int) -> None: ...

asc_set_vector_mask: _asc_set_vector_mask
"""
Set the 128 bits that MoveMask reads, as two uint64 halves or as a count of low bits.

Host only: `SetVectorMask(high, low)` or `SetVectorMask(count)`.
"""

class _asc_loadalign(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> Any: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: int) -> Any: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> Any: ...
    @overload
    def __call__(self, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: int) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: AddrReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: int) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: AddrReg) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None: ...

asc_loadalign: _asc_loadalign
"""
Load a register. See `LoadAlign`.

Load a mask. See `LoadAlign`.

Load eight blocks of 32 bytes, `block_stride` blocks apart. See `LoadAlign`.

The block-strided LoadAlign with POST_MODE_NORMAL, for int64, which only C allows.
"""

class _asc_loadalign_brc(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> _Reg: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: int) -> _Reg: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: int) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: AddrReg) -> None: ...

asc_loadalign_brc: _asc_loadalign_brc
"""Load a register. See `LoadAlign`."""
asc_loadalign_brc_elem: _asc_loadalign_brc
"""Load a register. See `LoadAlign`."""
asc_loadalign_brc_datablock: _asc_loadalign_brc
"""Load a register. See `LoadAlign`."""
asc_loadalign_brc_elem2datablock: _asc_loadalign_brc
"""Load a register. See `LoadAlign`."""

class _asc_loadalign_upsample(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> Any: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: int) -> Any: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> Any: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: int) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: AddrReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: int) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: AddrReg) -> None: ...

asc_loadalign_upsample: _asc_loadalign_upsample
"""
Load a register. See `LoadAlign`.

Load a mask. See `LoadAlign`.
"""
asc_loadalign_downsample: _asc_loadalign_upsample
"""
Load a register. See `LoadAlign`.

Load a mask. See `LoadAlign`.
"""
asc_loadalign_unpack: _asc_loadalign_brc
"""Load a register. See `LoadAlign`."""
asc_loadalign_unpack4: _asc_loadalign_brc
"""Load a register. See `LoadAlign`."""

class _asc_loadalign_deintlv(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> tuple[_Reg, _Reg]: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: int) -> tuple[_Reg, _Reg]: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> tuple[_Reg, _Reg]: ...
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any], offset: int) -> None: ...
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any], offset: AddrReg) -> None: ...

asc_loadalign_deintlv: _asc_loadalign_deintlv
"""Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`. See `LoadAlign`."""

class _asc_loadalign_postupdate(Op):
    @overload
    def __call__(self, src: UBuf[Any], offset: Any) -> Any: ...
    @overload
    def __call__(self, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: Any) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: Any) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None: ...

asc_loadalign_postupdate: _asc_loadalign_postupdate
"""
Load a register. See `LoadAlign`.

Load a mask. See `LoadAlign`.

Load eight blocks of 32 bytes, `block_stride` blocks apart. See `LoadAlign`.

The block-strided LoadAlign with POST_MODE_UPDATE, for int64, which only C allows.
"""

class _asc_loadalign_brc_postupdate(Op):
    @overload
    def __call__(self, src: UBuf[Any], offset: Any) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: Any) -> None: ...

asc_loadalign_brc_postupdate: _asc_loadalign_brc_postupdate
"""Load a register. See `LoadAlign`."""
asc_loadalign_brc_elem_postupdate: _asc_loadalign_brc_postupdate
"""Load a register. See `LoadAlign`."""
asc_loadalign_brc_datablock_postupdate: _asc_loadalign_brc_postupdate
"""Load a register. See `LoadAlign`."""
asc_loadalign_brc_elem2datablock_postupdate: _asc_loadalign_brc_postupdate
"""Load a register. See `LoadAlign`."""

class _asc_loadalign_upsample_postupdate(Op):
    @overload
    def __call__(self, src: UBuf[Any], offset: Any) -> Any: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], offset: Any) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any], offset: Any) -> None: ...

asc_loadalign_upsample_postupdate: _asc_loadalign_upsample_postupdate
"""
Load a register. See `LoadAlign`.

Load a mask. See `LoadAlign`.
"""
asc_loadalign_downsample_postupdate: _asc_loadalign_upsample_postupdate
"""
Load a register. See `LoadAlign`.

Load a mask. See `LoadAlign`.
"""
asc_loadalign_unpack_postupdate: _asc_loadalign_brc_postupdate
"""Load a register. See `LoadAlign`."""
asc_loadalign_unpack4_postupdate: _asc_loadalign_brc_postupdate
"""Load a register. See `LoadAlign`."""

class _asc_loadalign_deintlv_postupdate(Op):
    @overload
    def __call__(self, src: UBuf[Any], offset: Any) -> tuple[_Reg, _Reg]: ...
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src: UBuf[Any], offset: Any) -> None: ...

asc_loadalign_deintlv_postupdate: _asc_loadalign_deintlv_postupdate
"""Load 512 bytes from a multiple of 32: the even elements into `dst0`, and the odd ones into `dst1`. See `LoadAlign`."""

class _asc_loadalign_mask(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> MaskReg: ...
    @overload
    def __call__(self, dst: MaskReg, src: UBuf[Any]) -> None: ...

asc_loadalign_mask: _asc_loadalign_mask
"""Load a mask. See `LoadAlign`."""
asc_loadalign_mask_upsample: _asc_loadalign_mask
"""Load a mask. See `LoadAlign`."""
asc_loadalign_mask_downsample: _asc_loadalign_mask
"""Load a mask. See `LoadAlign`."""

class _asc_storealign(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: int, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: AddrReg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: int) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: AddrReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None: ...

asc_storealign: _asc_storealign
"""
Store the active lanes of a register. See `StoreAlign`.

Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits. See `StoreAlign`.

Store the active lanes of eight blocks of 32 bytes, `block_stride` blocks apart. See `StoreAlign`.
"""

class _asc_storealign_postupdate(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: Any, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: Any) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None: ...

asc_storealign_postupdate: _asc_storealign_postupdate
"""
Store the active lanes of a register. See `StoreAlign`.

Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits. See `StoreAlign`.

Store the active lanes of eight blocks of 32 bytes, `block_stride` blocks apart. See `StoreAlign`.
"""

class _asc_storealign_1st(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: int) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: AddrReg) -> None: ...

asc_storealign_1st: _asc_storealign_1st
"""Store the active lanes of a register. See `StoreAlign`."""

class _asc_storealign_1st_postupdate(Op):
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: Any) -> None: ...

asc_storealign_1st_postupdate: _asc_storealign_1st_postupdate
"""Store the active lanes of a register. See `StoreAlign`."""

class _asc_storealign_pack(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: int, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: AddrReg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: int) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: AddrReg) -> None: ...

asc_storealign_pack: _asc_storealign_pack
"""
Store the active lanes of a register. See `StoreAlign`.

Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits. See `StoreAlign`.
"""

class _asc_storealign_pack_postupdate(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: Any, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: MaskReg, offset: Any) -> None: ...

asc_storealign_pack_postupdate: _asc_storealign_pack_postupdate
"""
Store the active lanes of a register. See `StoreAlign`.

Store a mask: NORM writes bit k to bit `k % 8` of byte `k // 8`, and PACK does so for the even bits. See `StoreAlign`.
"""

class _asc_storealign_pack_quarter(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: int, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: AddrReg, mask: MaskReg) -> None: ...

asc_storealign_pack_quarter: _asc_storealign_pack_quarter
"""Store the active lanes of a register. See `StoreAlign`."""

class _asc_storealign_pack_quarter_postupdate(Op):
    def __call__(self, dst: UBuf[Any], src: _Reg, offset: Any, mask: MaskReg) -> None: ...

asc_storealign_pack_quarter_postupdate: _asc_storealign_pack_quarter_postupdate
"""Store the active lanes of a register. See `StoreAlign`."""

class _asc_storealign_intlv(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src0: _Reg, src1: _Reg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src0: _Reg, src1: _Reg, offset: int) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src0: _Reg, src1: _Reg, offset: AddrReg) -> None: ...

asc_storealign_intlv: _asc_storealign_intlv
"""
Store 512 bytes at a multiple of 32: lane i of `src0` to element `2i`, and of `src1` to element `2i + 1`. See
`StoreAlign`.
"""

class _asc_loadalign_datablock_strided(Op):
    @overload
    def __call__(self, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], block_stride: Any, repeat_stride: Any, mask: MaskReg) -> None: ...

asc_loadalign_datablock_strided: _asc_loadalign_datablock_strided
"""Load eight blocks of 32 bytes, `block_stride` blocks apart. See `LoadAlign`."""

class _asc_gather(Op):
    @overload
    def __call__(self, src: UBuf[Any], index: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, src: _Reg, index: _Reg) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], index: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, index: _Reg) -> None: ...

asc_gather: _asc_gather
"""
An active lane i of `dst` is `src[index[i]]`. See `Gather`.

Gather with indices twice as wide as the data: lane `2i` of `dst` is `src[index[i]]`, and odd lanes are 0.

Look lanes up in a register: `dst[i] = a[index[i] % lanes]`. See `Gather`.
"""

class _asc_gather_datablock(Op):
    @overload
    def __call__(self, src: UBuf[Any], index: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, src: UBuf[Any], index: _Reg) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], index: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any], index: _Reg) -> None: ...

asc_gather_datablock: _asc_gather_datablock
"""Gather eight blocks: block j of `dst` is the 32 bytes that lie `index[j]` bytes after `src`. See `GatherB`."""

class _asc_scatter(Op):
    def __call__(self, dst: UBuf[Any], src: _Reg, index: _Reg, mask: MaskReg) -> None: ...

asc_scatter: _asc_scatter
"""An active lane i of `src` is written to `dst[index[i]]`. See `Scatter`."""

class _asc_load(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: UBuf[Any]) -> None: ...

asc_load: _asc_load
"""Lane i of `dst` is `src[i]`, at any element's address. See `Load`."""

class _asc_loadunalign_pre(Op):
    @overload
    def __call__(self, src: UBuf[Any]) -> UnalignRegForLoad: ...
    @overload
    def __call__(self, src: UBuf[Any], offset: AddrReg) -> UnalignRegForLoad: ...
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any]) -> None: ...
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any], offset: AddrReg) -> None: ...

asc_loadunalign_pre: _asc_loadunalign_pre
"""
Start a stream of LoadUnAlign at `src`: `ureg` gets the aligned 32 bytes in which that address lies. See
`LoadUnAlignPre`.

Start a stream of LoadUnAlign at `src` plus the bytes of `offset`. See `LoadUnAlignPre`.
"""

class _asc_loadunalign(Op):
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any]) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, ureg: UnalignRegForLoad, src: UBuf[Any]) -> None: ...

asc_loadunalign: _asc_loadunalign
"""Load the 256 bytes at `src`, and prime `ureg` for the next 256. See `LoadUnAlign`."""

class _asc_loadunalign_postupdate(Op):
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any], count: Any) -> _Reg: ...
    @overload
    def __call__(self, ureg: UnalignRegForLoad, src: UBuf[Any], offset: AddrReg, inc: Any) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, ureg: UnalignRegForLoad, src: UBuf[Any], count: Any) -> None: ...
    @overload
    def __call__(self, dst: _Reg, ureg: UnalignRegForLoad, src: UBuf[Any], offset: AddrReg, inc: Any) -> None: ...

asc_loadunalign_postupdate: _asc_loadunalign_postupdate
"""
Load a whole register at `src`; then move `src` by `stride` elements, and prime `ureg` for that address. See
`LoadUnAlign`.

Load the 256 bytes at `src` plus `offset`; then add `stride` elements to `offset`, and prime `ureg` there. See
`LoadUnAlign`.
"""

class _asc_store(Op):
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], src: _Reg, count: Any) -> None: ...

asc_store: _asc_store
"""
Write 256 bytes of lanes at any element's address: `dst[i] = src[i]`. See `Store`.

`dst[i] = src[i]` for `i < count`, at any element's address. See `Store`.
"""

class _asc_storeunalign(Op):
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, src: _Reg, count: Any) -> None: ...

asc_storeunalign: _asc_storeunalign
"""Append the first `count` lanes of `src` to the stream at `dst`, and move `dst` past them. See `StoreUnAlign`."""

class _asc_storeunalign_postupdate(Op):
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, src: _Reg, count: Any) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, src: _Reg, offset: AddrReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, src: _Reg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, src: MaskReg) -> None: ...

asc_storeunalign_postupdate: _asc_storeunalign_postupdate
"""
Append the first `count` lanes of `src` to the stream at `dst`, and move `dst` past them. See `StoreUnAlign`.

Append all of `src` to the stream at `dst` plus the bytes of `offset`, and add 256 to `offset`. See `StoreUnAlign`.

Append as many bytes of `src` as the last STORE_REG Squeeze kept, at `dst` plus the bytes of AR. See `StoreUnAlign`.

Append one bit for each lane of `T` to the stream at `dst`, and move `dst` past them. See `StoreUnAlign`.
"""

class _asc_storeunalign_post(Op):
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, offset: Any) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, offset: AddrReg) -> None: ...
    @overload
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore) -> None: ...

asc_storeunalign_post: _asc_storeunalign_post
"""Write the bytes that wait in `ureg`, and empty it. See `StoreUnAlignPost`."""

class _asc_storeunalign_post_postupdate(Op):
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore, offset: Any) -> None: ...

asc_storeunalign_post_postupdate: _asc_storeunalign_post_postupdate
"""Write the bytes that wait in `ureg`, and empty it. See `StoreUnAlignPost`."""

class _asc_squeeze_and_storeunalign_finalize(Op):
    def __call__(self, dst: UBuf[Any], ureg: UnalignRegForStore) -> None: ...

asc_squeeze_and_storeunalign_finalize: _asc_squeeze_and_storeunalign_finalize
"""Write the bytes that wait in `ureg`, and empty it. See `StoreUnAlignPost`."""

class _asc_mem_bar(Op):
    def __call__(self, kind: Any) -> None: ...

asc_mem_bar: _asc_mem_bar
"""
Make later accesses of class `dst` wait for all earlier ones of class `src`. See `LocalMemBar`.

Make later scalar accesses wait for earlier ones: the kinds SS_ALL, ST_LD, LD_ST and ST_ST.
"""
asc_squeeze_and_storeunalign_init: _asc_clear_ar_spr
"""Set AR, the byte offset at which squeezed lanes are stored, to 0. See `ClearSpr`."""

class _asc_storealign_squeeze_status(Op):
    def __call__(self, dst: UBuf[Any], offset: int = ...) -> None: ...

asc_storealign_squeeze_status: _asc_storealign_squeeze_status
"""Write AR, in bytes, as a uint32 at `dst`, which must be a multiple of 4."""

class _asc_update_addr_reg_b8(Op):
    @overload
    def __call__(self, stride0: Any) -> AddrReg: ...
    @overload
    def __call__(self, stride0: Any, stride1: Any) -> AddrReg: ...
    @overload
    def __call__(self, stride0: Any, stride1: Any, stride2: Any) -> AddrReg: ...
    @overload
    def __call__(self, stride0: Any, stride1: Any, stride2: Any, stride3: Any) -> AddrReg: ...

asc_update_addr_reg_b8: _asc_update_addr_reg_b8
"""
An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`. See
`CreateAddrReg`.
"""
asc_update_addr_reg_b16: _asc_update_addr_reg_b8
"""
An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`. See
`CreateAddrReg`.
"""
asc_update_addr_reg_b32: _asc_update_addr_reg_b8
"""
An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`. See
`CreateAddrReg`.
"""

class _asc_add(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg = ...) -> Any: ...
    @overload
    def __call__(self, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, carry: MaskReg, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...

asc_add: _asc_add
"""
Add: `dst[i] = a[i] + b[i]`. See `Add`.

Add, and report the carry: `dst[i] = a[i] + b[i]`, wrapped. See `Add`.
"""

class _asc_addc(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, carry_src: MaskReg, mask: MaskReg = ...) -> tuple[MaskReg, _Reg]: ...
    @overload
    def __call__(self, carry: MaskReg, dst: _Reg, src0: _Reg, src1: _Reg, carry_src: MaskReg, mask: MaskReg) -> None: ...

asc_addc: _asc_addc
"""Add with a carry in and out: `dst[i] = a[i] + b[i] + carry_in[i]`, wrapped. See `AddC`."""
asc_sub: _asc_add
"""
Subtract: `dst[i] = a[i] - b[i]`. See `Sub`.

Subtract, and report the carry: `dst[i] = a[i] - b[i]`, wrapped. See `Sub`.
"""
asc_subc: _asc_addc
"""Subtract with a carry in and out: `dst[i] = a[i] + ~b[i] + carry_in[i]`, wrapped. See `SubC`."""

class _asc_mul(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...

asc_mul: _asc_mul
"""Multiply: `dst[i] = a[i] * b[i]`. See `Mul`."""

class _asc_mull(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg = ...) -> tuple[_Reg, _Reg]: ...
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...

asc_mull: _asc_mull
"""The full product: `low[i]` and `high[i]` are the two words of the 64-bit `a[i] * b[i]`. See `Mull`."""
asc_div: _asc_mul
"""Divide: `dst[i] = a[i] / b[i]`. See `Div`."""
asc_max: _asc_mul
"""The larger: `dst[i] = max(a[i], b[i])`. See `Max`."""
asc_min: _asc_mul
"""The smaller: `dst[i] = min(a[i], b[i])`. See `Min`."""

class _asc_add_scalar(Op):
    @overload
    def __call__(self, src: _Reg, value: Any, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, value: Any, mask: MaskReg) -> None: ...

asc_add_scalar: _asc_add_scalar
"""Add a scalar: `dst[i] = a[i] + scalar`. See `Adds`."""
asc_mul_scalar: _asc_add_scalar
"""Multiply by a scalar: `dst[i] = a[i] * scalar`. See `Muls`."""
asc_max_scalar: _asc_add_scalar
"""Bound from below: `dst[i] = max(a[i], scalar)`. See `Maxs`."""
asc_min_scalar: _asc_add_scalar
"""Bound from above: `dst[i] = min(a[i], scalar)`. See `Mins`."""

class _asc_abs(Op):
    @overload
    def __call__(self, src: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg) -> None: ...

asc_abs: _asc_abs
"""The absolute value: `dst[i] = |a[i]|`. See `Abs`."""
asc_neg: _asc_abs
"""Negate: `dst[i] = -a[i]`. See `Neg`."""
asc_relu: _asc_abs
"""The rectifier: `dst[i] = max(a[i], 0)`. See `Relu`."""
asc_prelu: _asc_mul
"""
The rectifier with a slope for each lane: `dst[i] = a[i] * b[i]` if the sign bit of `a[i]` is set, else `a[i]`. See
`Prelu`.
"""
asc_leakyrelu: _asc_add_scalar
"""The rectifier with one slope: `dst[i] = a[i] * scalar` if the sign bit of `a[i]` is set, else `a[i]`. See `LeakyRelu`."""
asc_exp: _asc_abs
"""The exponential: `dst[i] = e ** a[i]`, within 1 ULP. See `Exp`."""
asc_ln: _asc_abs
"""The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP. See `Ln`."""
asc_log: _asc_abs
"""The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP. See `Log`."""
asc_sqrt: _asc_abs
"""The square root: `dst[i] = sqrt(a[i])`. See `Sqrt`."""
asc_abs_sub: _asc_mul
"""The distance: `dst[i] = |a[i] - b[i]|`. See `AbsSub`."""

class _asc_axpy(Op):
    def __call__(self, dst: _Reg, src: _Reg, value: Any, mask: MaskReg) -> None: ...

asc_axpy: _asc_axpy
"""Add a multiple to the destination: `dst[i] = a[i] * scalar + dst[i]`. See `Axpy`."""

class _asc_madd(Op):
    def __call__(self, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...

asc_madd: _asc_madd
"""One step of Horner's rule: `dst[i] = dst[i] * a[i] + b[i]`, rounded once. See `MulDstAdd`."""
asc_mula: _asc_madd
"""Add a product to the destination: `dst[i] = a[i] * b[i] + dst[i]`. See `MulAddDst`."""

class _asc_and(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg, mask: MaskReg = ...) -> MaskReg: ...
    @overload
    def __call__(self, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None: ...

asc_and: _asc_and
"""
Bitwise and: `dst[i] = a[i] & b[i]`. See `And`.

`dst = src0 & src1 & mask`, on all 256 bits. See `And`.
"""
asc_or: _asc_and
"""
Bitwise or: `dst[i] = a[i] | b[i]`. See `Or`.

`dst = (src0 | src1) & mask`, on all 256 bits. See `Or`.
"""
asc_xor: _asc_and
"""
Bitwise exclusive or: `dst[i] = a[i] ^ b[i]`. See `Xor`.

`dst = (src0 ^ src1) & mask`, on all 256 bits. See `Xor`.
"""

class _asc_not(Op):
    @overload
    def __call__(self, src: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, src: MaskReg, mask: MaskReg = ...) -> MaskReg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg, mask: MaskReg) -> None: ...

asc_not: _asc_not
"""
Flip every bit: `dst[i] = ~a[i]`. See `Not`.

`dst = ~src & mask`, on all 256 bits. See `Not`.
"""
asc_shiftleft: _asc_mul
"""Shift left by a count for each lane: `dst[i] = a[i] << b[i]`. See `ShiftLeft`."""
asc_shiftright: _asc_mul
"""Shift right by a count for each lane: `dst[i] = a[i] >> b[i]`. See `ShiftRight`."""
asc_shiftleft_scalar: _asc_add_scalar
"""Shift left by a scalar: `dst[i] = a[i] << scalar`. See `ShiftLefts`."""
asc_shiftright_scalar: _asc_add_scalar
"""Shift right by a scalar: `dst[i] = a[i] >> scalar`. See `ShiftRights`."""

class _asc_select(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg) -> _Reg: ...
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> MaskReg: ...
    @overload
    def __call__(self, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src0: MaskReg, src1: MaskReg, mask: MaskReg) -> None: ...

asc_select: _asc_select
"""
Choose by a mask: `dst[i] = a[i]` where lane i is active, else `b[i]`. See `Select`.

Bit k of `dst` is bit k of `src0` if bit k of `mask` is set, else bit k of `src1`. See `Select`.
"""

class _asc_copy(Op):
    @overload
    def __call__(self, src: MaskReg, mask: MaskReg) -> MaskReg: ...
    @overload
    def __call__(self, src: MaskReg) -> MaskReg: ...
    @overload
    def __call__(self, src: _Reg, part: Any) -> MaskReg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: _Reg, part: Any) -> None: ...

asc_copy: _asc_copy
"""
Copy the active lanes: `dst[i] = a[i]`. See `Move`.

`dst = src & mask`, on all 256 bits. See `Move`.

`dst = src`, on all 256 bits. See `Move`.

Expand packed bits: of the N lanes of `T`, lane i is active if bit `offset * N + i` of `src` is set. See
`MaskGenWithRegTensor`.
"""

class _asc_intlv(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg) -> tuple[_Reg, _Reg]: ...
    @overload
    def __call__(self, dst0: _Reg, dst1: _Reg, src0: _Reg, src1: _Reg) -> None: ...

asc_intlv: _asc_intlv
"""Alternate the lanes of two registers: `dst0` and then `dst1` hold `a[0], b[0], a[1], b[1], ...`. See `Interleave`."""
asc_deintlv: _asc_intlv
"""Undo Interleave: of `a` followed by `b`, `dst0` gets the even lanes and `dst1` the odd ones. See `DeInterleave`."""

class _asc_unsqueeze(Op):
    @overload
    def __call__(self, mask: MaskReg) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, mask: MaskReg) -> None: ...

asc_unsqueeze: _asc_unsqueeze
"""Count active lanes: `dst[i]` is the number of them below lane i, for every i. See `Unsqueeze`."""
asc_rint: _asc_abs
"""Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`. See `Truncate`."""
asc_round: _asc_abs
"""Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`. See `Truncate`."""
asc_floor: _asc_abs
"""Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`. See `Truncate`."""
asc_ceil: _asc_abs
"""Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`. See `Truncate`."""
asc_trunc: _asc_abs
"""Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`. See `Truncate`."""

class _asc_lt(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg = ...) -> MaskReg: ...
    @overload
    def __call__(self, dst: MaskReg, src0: _Reg, src1: _Reg, mask: MaskReg) -> None: ...

asc_lt: _asc_lt
"""Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`. See `Compare`."""

class _asc_lt_scalar(Op):
    @overload
    def __call__(self, src: _Reg, value: Any, mask: MaskReg = ...) -> MaskReg: ...
    @overload
    def __call__(self, dst: MaskReg, src: _Reg, value: Any, mask: MaskReg) -> None: ...

asc_lt_scalar: _asc_lt_scalar
"""Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`. See `Compares`."""
asc_gt: _asc_lt
"""Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`. See `Compare`."""
asc_gt_scalar: _asc_lt_scalar
"""Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`. See `Compares`."""
asc_eq: _asc_lt
"""Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`. See `Compare`."""
asc_eq_scalar: _asc_lt_scalar
"""Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`. See `Compares`."""
asc_le: _asc_lt
"""Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`. See `Compare`."""
asc_le_scalar: _asc_lt_scalar
"""Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`. See `Compares`."""
asc_ge: _asc_lt
"""Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`. See `Compare`."""
asc_ge_scalar: _asc_lt_scalar
"""Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`. See `Compares`."""
asc_ne: _asc_lt
"""Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`. See `Compare`."""
asc_ne_scalar: _asc_lt_scalar
"""Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`. See `Compares`."""
asc_exp_sub: _asc_mul
"""The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32. See `ExpSub`."""
asc_muls: _asc_add_scalar
"""Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`. See `MulsCast`."""
asc_exp_sub_v2: _asc_mul
"""The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32. See `ExpSub`."""
asc_muls_v2: _asc_add_scalar
"""Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`. See `MulsCast`."""

class _asc_exp_sub_half2float(Op):
    @overload
    def __call__(self, src0: _Reg, src1: _Reg, mask: MaskReg, pos: Any) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src0: _Reg, src1: _Reg, mask: MaskReg, pos: Any) -> None: ...

asc_exp_sub_half2float: _asc_exp_sub_half2float
"""The step of softmax: `dst[i] = Exp(a[j] - b[j])`, computed in float32. See `ExpSub`."""

class _asc_mul_scalar_float2half_rn(Op):
    @overload
    def __call__(self, src: _Reg, value: Any, mask: MaskReg, pos: Any) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, value: Any, mask: MaskReg, pos: Any) -> None: ...

asc_mul_scalar_float2half_rn: _asc_mul_scalar_float2half_rn
"""Scale float32 and narrow it to half: `dst[2 * i + layout] = a[i] * scalar`. See `MulsCast`."""
asc_reduce_sum: _asc_abs
"""Reduce the active lanes of `a` into `dst[0]`. See `Reduce`."""
asc_reduce_sum_datablock: _asc_abs
"""
Reduce each 32-byte block, naming both types: `dst[k]` comes from the active lanes of block k, for k below 8. See
`ReduceDataBlock`.
"""
asc_reduce_max: _asc_abs
"""Reduce the active lanes of `a` into `dst[0]`. See `Reduce`."""
asc_reduce_max_datablock: _asc_abs
"""Reduce each 32-byte block: `dst[k]` comes from the active lanes of block k of `a`, for k below 8. See `ReduceDataBlock`."""
asc_reduce_min: _asc_abs
"""Reduce the active lanes of `a` into `dst[0]`. See `Reduce`."""
asc_reduce_min_datablock: _asc_abs
"""Reduce each 32-byte block: `dst[k]` comes from the active lanes of block k of `a`, for k below 8. See `ReduceDataBlock`."""
asc_pair_reduce_sum: _asc_abs
"""Add neighbours: `dst[i] = a[2 * i] + a[2 * i + 1]`. See `PairReduceElem`."""

class _asc_frequency_histogram_bin0(Op):
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg) -> None: ...

asc_frequency_histogram_bin0: _asc_frequency_histogram_bin0
"""Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v. See `Histograms`."""
asc_frequency_histogram_bin1: _asc_frequency_histogram_bin0
"""Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v. See `Histograms`."""
asc_cumulative_histogram_bin0: _asc_frequency_histogram_bin0
"""Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v. See `Histograms`."""
asc_cumulative_histogram_bin1: _asc_frequency_histogram_bin0
"""Count byte values: `dst[j]` grows by the number of active lanes of `a` that equal v. See `Histograms`."""

class _asc_duplicate_scalar(Op):
    @overload
    def __call__(self, value: Any) -> _Reg: ...
    @overload
    def __call__(self, value: Any, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, value: Any) -> None: ...
    @overload
    def __call__(self, dst: _Reg, value: Any, mask: MaskReg) -> None: ...

asc_duplicate_scalar: _asc_duplicate_scalar
"""
Fill a register: `dst[i] = scalar` in every lane. See `Duplicate`.

Fill the active lanes: `dst[i] = scalar`. See `Duplicate`.
"""
asc_duplicate: _asc_abs
"""
Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active. See
`Duplicate`.
"""
asc_duplicate_highest: _asc_abs
"""
Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active. See
`Duplicate`.
"""

class _asc_duplicate_scalar_merge(Op):
    def __call__(self, dst: _Reg, value: Any, mask: MaskReg) -> None: ...

asc_duplicate_scalar_merge: _asc_duplicate_scalar_merge
"""Fill the active lanes: `dst[i] = scalar`. See `Duplicate`."""
asc_duplicate_merge: _asc_frequency_histogram_bin0
"""
Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active. See
`Duplicate`.
"""
asc_duplicate_highest_merge: _asc_frequency_histogram_bin0
"""
Broadcast one lane: `dst[i] = a[0]`, or the last lane of `a` with HIGHEST, whether or not that lane is active. See
`Duplicate`.
"""

class _asc_arange(Op):
    @overload
    def __call__(self, value: Any) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, value: Any) -> None: ...

asc_arange: _asc_arange
"""Count across the lanes: `dst[i] = scalar + i`. See `Arange`."""
asc_arange_descend: _asc_arange
"""Count across the lanes: `dst[i] = scalar + i`. See `Arange`."""

class _asc_squeeze(Op):
    @overload
    def __call__(self, src: _Reg, mask: MaskReg) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg) -> None: ...

asc_squeeze: _asc_squeeze
"""Compact: the active lanes of `a`, in order and with their bits unchanged, fill `dst` from lane 0. See `Squeeze`."""
asc_squeeze_with_status: _asc_squeeze
"""Compact: the active lanes of `a`, in order and with their bits unchanged, fill `dst` from lane 0. See `Squeeze`."""

class _asc_pack_to_low(Op):
    @overload
    def __call__(self, src: _Reg) -> _Reg: ...
    @overload
    def __call__(self, src: MaskReg) -> MaskReg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg) -> None: ...
    @overload
    def __call__(self, dst: MaskReg, src: MaskReg) -> None: ...

asc_pack_to_low: _asc_pack_to_low
"""
Keep the low half of each lane, unclamped: `dst[i] = a[i]` in the lower half of `dst`, or with HIGHEST the upper. See
`Pack`.

A mask for lanes of half the width: bit `h + k` of `dst` is bit `2k` of `src`, for `k < 128`. See `Pack`.
"""
asc_unpack_lower: _asc_pack_to_low
"""
Widen half of a register: `dst[i] = a[i]` from the lower half of `a`, or with HIGHEST the upper. See `UnPack`.

A mask for lanes of twice the width: bit `2k` of `dst` is bit `h + k` of `src`, and odd bits are 0. See `UnPack`.
"""
asc_pack_to_high: _asc_pack_to_low
"""
Keep the low half of each lane, unclamped: `dst[i] = a[i]` in the lower half of `dst`, or with HIGHEST the upper. See
`Pack`.

A mask for lanes of half the width: bit `h + k` of `dst` is bit `2k` of `src`, for `k < 128`. See `Pack`.
"""
asc_unpack_upper: _asc_pack_to_low
"""
Widen half of a register: `dst[i] = a[i]` from the lower half of `a`, or with HIGHEST the upper. See `UnPack`.

A mask for lanes of twice the width: bit `2k` of `dst` is bit `h + k` of `src`, and odd bits are 0. See `UnPack`.
"""

class _asc_create_mask_b8(Op):
    def __call__(self, pattern: Any) -> MaskReg: ...

asc_create_mask_b8: _asc_create_mask_b8
"""A fixed mask for the N lanes of a `RegTensor[T, trait]`. See `CreateMask`."""

class _asc_update_mask_b8(Op):
    def __call__(self, count: Any) -> MaskReg: ...

asc_update_mask_b8: _asc_update_mask_b8
"""The mask for the next register of `count` elements: of its N lanes, lane i is active if `i < count`. See `UpdateMask`."""

class _asc_intlv_b8(Op):
    @overload
    def __call__(self, src0: MaskReg, src1: MaskReg) -> tuple[MaskReg, MaskReg]: ...
    @overload
    def __call__(self, dst0: MaskReg, dst1: MaskReg, src0: MaskReg, src1: MaskReg) -> None: ...

asc_intlv_b8: _asc_intlv_b8
"""Alternate the groups of `sizeof(T)` bits of `src0` and `src1`. See `Interleave`."""
asc_deintlv_b8: _asc_intlv_b8
"""
Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd. See
`DeInterleave`.
"""
asc_create_mask_b16: _asc_create_mask_b8
"""A fixed mask for the N lanes of a `RegTensor[T, trait]`. See `CreateMask`."""
asc_update_mask_b16: _asc_update_mask_b8
"""The mask for the next register of `count` elements: of its N lanes, lane i is active if `i < count`. See `UpdateMask`."""
asc_intlv_b16: _asc_intlv_b8
"""Alternate the groups of `sizeof(T)` bits of `src0` and `src1`. See `Interleave`."""
asc_deintlv_b16: _asc_intlv_b8
"""
Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd. See
`DeInterleave`.
"""

class _asc_get_mask_spr_b16(Op):
    def __call__(self) -> MaskReg: ...

asc_get_mask_spr_b16: _asc_get_mask_spr_b16
"""The mask that the host gave to `SetVectorMask`: lane i is active if bit i of its 128 bits is set. See `MoveMask`."""
asc_create_mask_b32: _asc_create_mask_b8
"""A fixed mask for the N lanes of a `RegTensor[T, trait]`. See `CreateMask`."""
asc_update_mask_b32: _asc_update_mask_b8
"""The mask for the next register of `count` elements: of its N lanes, lane i is active if `i < count`. See `UpdateMask`."""
asc_intlv_b32: _asc_intlv_b8
"""Alternate the groups of `sizeof(T)` bits of `src0` and `src1`. See `Interleave`."""
asc_deintlv_b32: _asc_intlv_b8
"""
Of the groups of `sizeof(T)` bits of `src0` and then `src1`, `dst0` gets the even ones and `dst1` the odd. See
`DeInterleave`.
"""
asc_get_mask_spr_b32: _asc_get_mask_spr_b16
"""The mask that the host gave to `SetVectorMask`: lane i is active if bit i of its 128 bits is set. See `MoveMask`."""

class _asc_extract_mask(Op):
    @overload
    def __call__(self, src: _Reg, part: Any) -> MaskReg: ...
    @overload
    def __call__(self, dst: MaskReg, src: _Reg, part: Any) -> None: ...

asc_extract_mask: _asc_extract_mask
"""
Expand packed bits: of the N lanes of `T`, lane i is active if bit `offset * N + i` of `src` is set. See
`MaskGenWithRegTensor`.
"""

class _asc_int82int16(Op):
    @overload
    def __call__(self, src: _Reg, mask: MaskReg = ...) -> _Reg: ...
    @overload
    def __call__(self, src: _Reg, mask: MaskReg, pos: Any) -> _Reg: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg) -> None: ...
    @overload
    def __call__(self, dst: _Reg, src: _Reg, mask: MaskReg, pos: Any) -> None: ...

asc_int82int16: _asc_int82int16
asc_int82int16_v2: _asc_abs
asc_int82int32: _asc_int82int16
asc_int82int32_v2: _asc_abs
asc_int82int32_v3: _asc_abs
asc_int82int32_v4: _asc_abs
asc_int82half: _asc_int82int16
asc_int82half_v2: _asc_abs
asc_uint82uint16: _asc_int82int16
asc_uint82uint16_v2: _asc_abs
asc_uint82uint32: _asc_int82int16
asc_uint82uint32_v2: _asc_abs
asc_uint82uint32_v3: _asc_abs
asc_uint82uint32_v4: _asc_abs
asc_uint82half: _asc_int82int16
asc_uint82half_v2: _asc_abs
asc_int4x22int16: _asc_int82int16
asc_int4x22int16_v2: _asc_abs
asc_int4x22int16_v3: _asc_abs
asc_int4x22int16_v4: _asc_abs
asc_int4x22half: _asc_int82int16
asc_int4x22half_v2: _asc_abs
asc_int4x22half_v3: _asc_abs
asc_int4x22half_v4: _asc_abs
asc_int4x22bfloat16: _asc_int82int16
asc_int4x22bfloat16_v2: _asc_abs
asc_int4x22bfloat16_v3: _asc_abs
asc_int4x22bfloat16_v4: _asc_abs
asc_int162int32: _asc_int82int16
asc_int162int32_v2: _asc_abs
asc_int162uint32: _asc_int82int16
asc_int162uint32_v2: _asc_abs
asc_int162float: _asc_int82int16
asc_int162float_v2: _asc_abs
asc_uint162uint32: _asc_int82int16
asc_uint162uint32_v2: _asc_abs
asc_int322int64: _asc_int82int16
asc_int322int64_v2: _asc_abs
asc_half2float: _asc_int82int16
asc_half2float_v2: _asc_abs
asc_bfloat162float: _asc_int82int16
asc_bfloat162float_v2: _asc_abs
asc_hif82float: _asc_int82int16
asc_hif82float_v2: _asc_abs
asc_hif82float_v3: _asc_abs
asc_hif82float_v4: _asc_abs
asc_e4m32float: _asc_int82int16
asc_e4m32float_v2: _asc_abs
asc_e4m32float_v3: _asc_abs
asc_e4m32float_v4: _asc_abs
asc_e5m22float: _asc_int82int16
asc_e5m22float_v2: _asc_abs
asc_e5m22float_v3: _asc_abs
asc_e5m22float_v4: _asc_abs
asc_hif82half: _asc_int82int16
asc_hif82half_v2: _asc_abs
asc_e2m1x22bfloat16: _asc_int82int16
asc_e2m1x22bfloat16_v2: _asc_abs
asc_e2m1x22bfloat16_v3: _asc_abs
asc_e2m1x22bfloat16_v4: _asc_abs
asc_e1m2x22bfloat16: _asc_int82int16
asc_e1m2x22bfloat16_v2: _asc_abs
asc_e1m2x22bfloat16_v3: _asc_abs
asc_e1m2x22bfloat16_v4: _asc_abs
asc_int162uint8: _asc_int82int16
asc_int162uint8_v2: _asc_abs
asc_int162uint8_sat: _asc_int82int16
asc_int162uint8_sat_v2: _asc_abs
asc_uint162uint8: _asc_int82int16
asc_uint162uint8_v2: _asc_abs
asc_uint162uint8_sat: _asc_int82int16
asc_uint162uint8_sat_v2: _asc_abs
asc_int322uint8: _asc_int82int16
asc_int322uint8_v2: _asc_abs
asc_int322uint8_v3: _asc_abs
asc_int322uint8_v4: _asc_abs
asc_int322uint8_sat: _asc_int82int16
asc_int322uint8_sat_v2: _asc_abs
asc_int322uint8_sat_v3: _asc_abs
asc_int322uint8_sat_v4: _asc_abs
asc_uint322uint8: _asc_int82int16
asc_uint322uint8_v2: _asc_abs
asc_uint322uint8_v3: _asc_abs
asc_uint322uint8_v4: _asc_abs
asc_uint322uint8_sat: _asc_int82int16
asc_uint322uint8_sat_v2: _asc_abs
asc_uint322uint8_sat_v3: _asc_abs
asc_uint322uint8_sat_v4: _asc_abs
asc_int322int16: _asc_int82int16
asc_int322int16_v2: _asc_abs
asc_int322int16_sat: _asc_int82int16
asc_int322int16_sat_v2: _asc_abs
asc_int322uint16: _asc_int82int16
asc_int322uint16_v2: _asc_abs
asc_int322uint16_sat: _asc_int82int16
asc_int322uint16_sat_v2: _asc_abs
asc_uint322int16: _asc_int82int16
asc_uint322int16_v2: _asc_abs
asc_uint322int16_sat: _asc_int82int16
asc_uint322int16_sat_v2: _asc_abs
asc_uint322uint16: _asc_int82int16
asc_uint322uint16_v2: _asc_abs
asc_uint322uint16_sat: _asc_int82int16
asc_uint322uint16_sat_v2: _asc_abs
asc_int642int32: _asc_int82int16
asc_int642int32_v2: _asc_abs
asc_int642int32_sat: _asc_int82int16
asc_int642int32_sat_v2: _asc_abs
asc_int162half_rn: _asc_abs
asc_int162half_rna: _asc_abs
asc_int162half_rd: _asc_abs
asc_int162half_ru: _asc_abs
asc_int162half_rz: _asc_abs
asc_int322float_rn: _asc_abs
asc_int322float_rna: _asc_abs
asc_int322float_rd: _asc_abs
asc_int322float_ru: _asc_abs
asc_int322float_rz: _asc_abs
asc_half2bfloat16_rn: _asc_abs
asc_half2bfloat16_rna: _asc_abs
asc_half2bfloat16_rd: _asc_abs
asc_half2bfloat16_ru: _asc_abs
asc_half2bfloat16_rz: _asc_abs
asc_half2int32_rn: _asc_int82int16
asc_half2int32_rn_v2: _asc_abs
asc_half2int32_rna: _asc_int82int16
asc_half2int32_rna_v2: _asc_abs
asc_half2int32_rd: _asc_int82int16
asc_half2int32_rd_v2: _asc_abs
asc_half2int32_ru: _asc_int82int16
asc_half2int32_ru_v2: _asc_abs
asc_half2int32_rz: _asc_int82int16
asc_half2int32_rz_v2: _asc_abs
asc_int642float_rn: _asc_int82int16
asc_int642float_rn_v2: _asc_abs
asc_int642float_rna: _asc_int82int16
asc_int642float_rna_v2: _asc_abs
asc_int642float_rd: _asc_int82int16
asc_int642float_rd_v2: _asc_abs
asc_int642float_ru: _asc_int82int16
asc_int642float_ru_v2: _asc_abs
asc_int642float_rz: _asc_int82int16
asc_int642float_rz_v2: _asc_abs
asc_bfloat162e2m1x2_rn: _asc_int82int16
asc_bfloat162e2m1x2_rn_v2: _asc_abs
asc_bfloat162e2m1x2_rn_v3: _asc_abs
asc_bfloat162e2m1x2_rn_v4: _asc_abs
asc_bfloat162e2m1x2_rna: _asc_int82int16
asc_bfloat162e2m1x2_rna_v2: _asc_abs
asc_bfloat162e2m1x2_rna_v3: _asc_abs
asc_bfloat162e2m1x2_rna_v4: _asc_abs
asc_bfloat162e2m1x2_rd: _asc_int82int16
asc_bfloat162e2m1x2_rd_v2: _asc_abs
asc_bfloat162e2m1x2_rd_v3: _asc_abs
asc_bfloat162e2m1x2_rd_v4: _asc_abs
asc_bfloat162e2m1x2_ru: _asc_int82int16
asc_bfloat162e2m1x2_ru_v2: _asc_abs
asc_bfloat162e2m1x2_ru_v3: _asc_abs
asc_bfloat162e2m1x2_ru_v4: _asc_abs
asc_bfloat162e2m1x2_rz: _asc_int82int16
asc_bfloat162e2m1x2_rz_v2: _asc_abs
asc_bfloat162e2m1x2_rz_v3: _asc_abs
asc_bfloat162e2m1x2_rz_v4: _asc_abs
asc_bfloat162e1m2x2_rn: _asc_int82int16
asc_bfloat162e1m2x2_rn_v2: _asc_abs
asc_bfloat162e1m2x2_rn_v3: _asc_abs
asc_bfloat162e1m2x2_rn_v4: _asc_abs
asc_bfloat162e1m2x2_rna: _asc_int82int16
asc_bfloat162e1m2x2_rna_v2: _asc_abs
asc_bfloat162e1m2x2_rna_v3: _asc_abs
asc_bfloat162e1m2x2_rna_v4: _asc_abs
asc_bfloat162e1m2x2_rd: _asc_int82int16
asc_bfloat162e1m2x2_rd_v2: _asc_abs
asc_bfloat162e1m2x2_rd_v3: _asc_abs
asc_bfloat162e1m2x2_rd_v4: _asc_abs
asc_bfloat162e1m2x2_ru: _asc_int82int16
asc_bfloat162e1m2x2_ru_v2: _asc_abs
asc_bfloat162e1m2x2_ru_v3: _asc_abs
asc_bfloat162e1m2x2_ru_v4: _asc_abs
asc_bfloat162e1m2x2_rz: _asc_int82int16
asc_bfloat162e1m2x2_rz_v2: _asc_abs
asc_bfloat162e1m2x2_rz_v3: _asc_abs
asc_bfloat162e1m2x2_rz_v4: _asc_abs
asc_float2int16_rn: _asc_int82int16
asc_float2int16_rn_v2: _asc_abs
asc_float2int16_rn_sat: _asc_int82int16
asc_float2int16_rn_sat_v2: _asc_abs
asc_float2int16_rna: _asc_int82int16
asc_float2int16_rna_v2: _asc_abs
asc_float2int16_rna_sat: _asc_int82int16
asc_float2int16_rna_sat_v2: _asc_abs
asc_float2int16_rd: _asc_int82int16
asc_float2int16_rd_v2: _asc_abs
asc_float2int16_rd_sat: _asc_int82int16
asc_float2int16_rd_sat_v2: _asc_abs
asc_float2int16_ru: _asc_int82int16
asc_float2int16_ru_v2: _asc_abs
asc_float2int16_ru_sat: _asc_int82int16
asc_float2int16_ru_sat_v2: _asc_abs
asc_float2int16_rz: _asc_int82int16
asc_float2int16_rz_v2: _asc_abs
asc_float2int16_rz_sat: _asc_int82int16
asc_float2int16_rz_sat_v2: _asc_abs
asc_float2int32_rn: _asc_abs
asc_float2int32_rn_sat: _asc_abs
asc_float2int32_rna: _asc_abs
asc_float2int32_rna_sat: _asc_abs
asc_float2int32_rd: _asc_abs
asc_float2int32_rd_sat: _asc_abs
asc_float2int32_ru: _asc_abs
asc_float2int32_ru_sat: _asc_abs
asc_float2int32_rz: _asc_abs
asc_float2int32_rz_sat: _asc_abs
asc_float2int64_rn: _asc_int82int16
asc_float2int64_rn_v2: _asc_abs
asc_float2int64_rn_sat: _asc_int82int16
asc_float2int64_rn_sat_v2: _asc_abs
asc_float2int64_rna: _asc_int82int16
asc_float2int64_rna_v2: _asc_abs
asc_float2int64_rna_sat: _asc_int82int16
asc_float2int64_rna_sat_v2: _asc_abs
asc_float2int64_rd: _asc_int82int16
asc_float2int64_rd_v2: _asc_abs
asc_float2int64_rd_sat: _asc_int82int16
asc_float2int64_rd_sat_v2: _asc_abs
asc_float2int64_ru: _asc_int82int16
asc_float2int64_ru_v2: _asc_abs
asc_float2int64_ru_sat: _asc_int82int16
asc_float2int64_ru_sat_v2: _asc_abs
asc_float2int64_rz: _asc_int82int16
asc_float2int64_rz_v2: _asc_abs
asc_float2int64_rz_sat: _asc_int82int16
asc_float2int64_rz_sat_v2: _asc_abs
asc_float2bfloat16_rn: _asc_int82int16
asc_float2bfloat16_rn_v2: _asc_abs
asc_float2bfloat16_rn_sat: _asc_int82int16
asc_float2bfloat16_rn_sat_v2: _asc_abs
asc_float2bfloat16_rna: _asc_int82int16
asc_float2bfloat16_rna_v2: _asc_abs
asc_float2bfloat16_rna_sat: _asc_int82int16
asc_float2bfloat16_rna_sat_v2: _asc_abs
asc_float2bfloat16_rd: _asc_int82int16
asc_float2bfloat16_rd_v2: _asc_abs
asc_float2bfloat16_rd_sat: _asc_int82int16
asc_float2bfloat16_rd_sat_v2: _asc_abs
asc_float2bfloat16_ru: _asc_int82int16
asc_float2bfloat16_ru_v2: _asc_abs
asc_float2bfloat16_ru_sat: _asc_int82int16
asc_float2bfloat16_ru_sat_v2: _asc_abs
asc_float2bfloat16_rz: _asc_int82int16
asc_float2bfloat16_rz_v2: _asc_abs
asc_float2bfloat16_rz_sat: _asc_int82int16
asc_float2bfloat16_rz_sat_v2: _asc_abs
asc_half2int16_rn: _asc_abs
asc_half2int16_rn_sat: _asc_abs
asc_half2int16_rna: _asc_abs
asc_half2int16_rna_sat: _asc_abs
asc_half2int16_rd: _asc_abs
asc_half2int16_rd_sat: _asc_abs
asc_half2int16_ru: _asc_abs
asc_half2int16_ru_sat: _asc_abs
asc_half2int16_rz: _asc_abs
asc_half2int16_rz_sat: _asc_abs
asc_bfloat162half_rn: _asc_abs
asc_bfloat162half_rn_sat: _asc_abs
asc_bfloat162half_rna: _asc_abs
asc_bfloat162half_rna_sat: _asc_abs
asc_bfloat162half_rd: _asc_abs
asc_bfloat162half_rd_sat: _asc_abs
asc_bfloat162half_ru: _asc_abs
asc_bfloat162half_ru_sat: _asc_abs
asc_bfloat162half_rz: _asc_abs
asc_bfloat162half_rz_sat: _asc_abs
asc_bfloat162int32_rn: _asc_int82int16
asc_bfloat162int32_rn_v2: _asc_abs
asc_bfloat162int32_rn_sat: _asc_int82int16
asc_bfloat162int32_rn_sat_v2: _asc_abs
asc_bfloat162int32_rna: _asc_int82int16
asc_bfloat162int32_rna_v2: _asc_abs
asc_bfloat162int32_rna_sat: _asc_int82int16
asc_bfloat162int32_rna_sat_v2: _asc_abs
asc_bfloat162int32_rd: _asc_int82int16
asc_bfloat162int32_rd_v2: _asc_abs
asc_bfloat162int32_rd_sat: _asc_int82int16
asc_bfloat162int32_rd_sat_v2: _asc_abs
asc_bfloat162int32_ru: _asc_int82int16
asc_bfloat162int32_ru_v2: _asc_abs
asc_bfloat162int32_ru_sat: _asc_int82int16
asc_bfloat162int32_ru_sat_v2: _asc_abs
asc_bfloat162int32_rz: _asc_int82int16
asc_bfloat162int32_rz_v2: _asc_abs
asc_bfloat162int32_rz_sat: _asc_int82int16
asc_bfloat162int32_rz_sat_v2: _asc_abs
asc_half2int8_rn: _asc_int82int16
asc_half2int8_rn_v2: _asc_abs
asc_half2int8_rn_sat: _asc_int82int16
asc_half2int8_rn_sat_v2: _asc_abs
asc_half2int8_rna: _asc_int82int16
asc_half2int8_rna_v2: _asc_abs
asc_half2int8_rna_sat: _asc_int82int16
asc_half2int8_rna_sat_v2: _asc_abs
asc_half2int8_rd: _asc_int82int16
asc_half2int8_rd_v2: _asc_abs
asc_half2int8_rd_sat: _asc_int82int16
asc_half2int8_rd_sat_v2: _asc_abs
asc_half2int8_ru: _asc_int82int16
asc_half2int8_ru_v2: _asc_abs
asc_half2int8_ru_sat: _asc_int82int16
asc_half2int8_ru_sat_v2: _asc_abs
asc_half2int8_rz: _asc_int82int16
asc_half2int8_rz_v2: _asc_abs
asc_half2int8_rz_sat: _asc_int82int16
asc_half2int8_rz_sat_v2: _asc_abs
asc_half2uint8_rn: _asc_int82int16
asc_half2uint8_rn_v2: _asc_abs
asc_half2uint8_rn_sat: _asc_int82int16
asc_half2uint8_rn_sat_v2: _asc_abs
asc_half2uint8_rna: _asc_int82int16
asc_half2uint8_rna_v2: _asc_abs
asc_half2uint8_rna_sat: _asc_int82int16
asc_half2uint8_rna_sat_v2: _asc_abs
asc_half2uint8_rd: _asc_int82int16
asc_half2uint8_rd_v2: _asc_abs
asc_half2uint8_rd_sat: _asc_int82int16
asc_half2uint8_rd_sat_v2: _asc_abs
asc_half2uint8_ru: _asc_int82int16
asc_half2uint8_ru_v2: _asc_abs
asc_half2uint8_ru_sat: _asc_int82int16
asc_half2uint8_ru_sat_v2: _asc_abs
asc_half2uint8_rz: _asc_int82int16
asc_half2uint8_rz_v2: _asc_abs
asc_half2uint8_rz_sat: _asc_int82int16
asc_half2uint8_rz_sat_v2: _asc_abs
asc_half2int4x2_rn: _asc_int82int16
asc_half2int4x2_rn_v2: _asc_abs
asc_half2int4x2_rn_v3: _asc_abs
asc_half2int4x2_rn_v4: _asc_abs
asc_half2int4x2_rn_sat: _asc_int82int16
asc_half2int4x2_rn_sat_v2: _asc_abs
asc_half2int4x2_rn_sat_v3: _asc_abs
asc_half2int4x2_rn_sat_v4: _asc_abs
asc_half2int4x2_rna: _asc_int82int16
asc_half2int4x2_rna_v2: _asc_abs
asc_half2int4x2_rna_v3: _asc_abs
asc_half2int4x2_rna_v4: _asc_abs
asc_half2int4x2_rna_sat: _asc_int82int16
asc_half2int4x2_rna_sat_v2: _asc_abs
asc_half2int4x2_rna_sat_v3: _asc_abs
asc_half2int4x2_rna_sat_v4: _asc_abs
asc_half2int4x2_rd: _asc_int82int16
asc_half2int4x2_rd_v2: _asc_abs
asc_half2int4x2_rd_v3: _asc_abs
asc_half2int4x2_rd_v4: _asc_abs
asc_half2int4x2_rd_sat: _asc_int82int16
asc_half2int4x2_rd_sat_v2: _asc_abs
asc_half2int4x2_rd_sat_v3: _asc_abs
asc_half2int4x2_rd_sat_v4: _asc_abs
asc_half2int4x2_ru: _asc_int82int16
asc_half2int4x2_ru_v2: _asc_abs
asc_half2int4x2_ru_v3: _asc_abs
asc_half2int4x2_ru_v4: _asc_abs
asc_half2int4x2_ru_sat: _asc_int82int16
asc_half2int4x2_ru_sat_v2: _asc_abs
asc_half2int4x2_ru_sat_v3: _asc_abs
asc_half2int4x2_ru_sat_v4: _asc_abs
asc_half2int4x2_rz: _asc_int82int16
asc_half2int4x2_rz_v2: _asc_abs
asc_half2int4x2_rz_v3: _asc_abs
asc_half2int4x2_rz_v4: _asc_abs
asc_half2int4x2_rz_sat: _asc_int82int16
asc_half2int4x2_rz_sat_v2: _asc_abs
asc_half2int4x2_rz_sat_v3: _asc_abs
asc_half2int4x2_rz_sat_v4: _asc_abs
asc_float2half_rn: _asc_int82int16
asc_float2half_rn_v2: _asc_abs
asc_float2half_rn_sat: _asc_int82int16
asc_float2half_rn_sat_v2: _asc_abs
asc_float2half_rna: _asc_int82int16
asc_float2half_rna_v2: _asc_abs
asc_float2half_rna_sat: _asc_int82int16
asc_float2half_rna_sat_v2: _asc_abs
asc_float2half_rd: _asc_int82int16
asc_float2half_rd_v2: _asc_abs
asc_float2half_rd_sat: _asc_int82int16
asc_float2half_rd_sat_v2: _asc_abs
asc_float2half_ru: _asc_int82int16
asc_float2half_ru_v2: _asc_abs
asc_float2half_ru_sat: _asc_int82int16
asc_float2half_ru_sat_v2: _asc_abs
asc_float2half_rz: _asc_int82int16
asc_float2half_rz_v2: _asc_abs
asc_float2half_rz_sat: _asc_int82int16
asc_float2half_rz_sat_v2: _asc_abs
asc_float2half_ro: _asc_int82int16
asc_float2half_ro_v2: _asc_abs
asc_float2half_ro_sat: _asc_int82int16
asc_float2half_ro_sat_v2: _asc_abs
asc_float2e4m3_rn: _asc_int82int16
asc_float2e4m3_rn_v2: _asc_abs
asc_float2e4m3_rn_v3: _asc_abs
asc_float2e4m3_rn_v4: _asc_abs
asc_float2e4m3_rn_sat: _asc_int82int16
asc_float2e4m3_rn_sat_v2: _asc_abs
asc_float2e4m3_rn_sat_v3: _asc_abs
asc_float2e4m3_rn_sat_v4: _asc_abs
asc_float2e5m2_rn: _asc_int82int16
asc_float2e5m2_rn_v2: _asc_abs
asc_float2e5m2_rn_v3: _asc_abs
asc_float2e5m2_rn_v4: _asc_abs
asc_float2e5m2_rn_sat: _asc_int82int16
asc_float2e5m2_rn_sat_v2: _asc_abs
asc_float2e5m2_rn_sat_v3: _asc_abs
asc_float2e5m2_rn_sat_v4: _asc_abs
asc_half2hif8_rna: _asc_int82int16
asc_half2hif8_rna_v2: _asc_abs
asc_half2hif8_rna_sat: _asc_int82int16
asc_half2hif8_rna_sat_v2: _asc_abs
asc_half2hif8_rh: _asc_int82int16
asc_half2hif8_rh_v2: _asc_abs
asc_half2hif8_rh_sat: _asc_int82int16
asc_half2hif8_rh_sat_v2: _asc_abs
asc_float2hif8_rna: _asc_int82int16
asc_float2hif8_rna_v2: _asc_abs
asc_float2hif8_rna_v3: _asc_abs
asc_float2hif8_rna_v4: _asc_abs
asc_float2hif8_rna_sat: _asc_int82int16
asc_float2hif8_rna_sat_v2: _asc_abs
asc_float2hif8_rna_sat_v3: _asc_abs
asc_float2hif8_rna_sat_v4: _asc_abs
asc_float2hif8_rh: _asc_int82int16
asc_float2hif8_rh_v2: _asc_abs
asc_float2hif8_rh_v3: _asc_abs
asc_float2hif8_rh_v4: _asc_abs
asc_float2hif8_rh_sat: _asc_int82int16
asc_float2hif8_rh_sat_v2: _asc_abs
asc_float2hif8_rh_sat_v3: _asc_abs
asc_float2hif8_rh_sat_v4: _asc_abs
