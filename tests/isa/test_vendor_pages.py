"""The values and samples printed on the vendor's MaskReg, ShiftLefts and asc_squeeze_with_status pages."""

from typing import TypeVar

import numpy as np
import pytest

import vfcompile as vf
from vfcompile import (
    Adds,
    Const,
    CreateMask,
    LoadAlign,
    MaskMergeMode,
    MaskPattern,
    MaskReg,
    PostLiteral,
    RegTensor,
    ShiftLefts,
    StoreAlign,
    UBuf,
    UpdateMask,
    capi,
    int8,
    int16,
    simd_vf,
    uint8,
    uint16,
    uint32,
)

T = TypeVar("T")
INTEGERS = [f"{u}int{bits}" for bits in (8, 16, 32, 64) for u in ("", "u")]
SQUEEZABLE = [*INTEGERS[:6], "hifloat8", "fp8_e5m2", "fp8_e4m3fn", "fp8_e8m0", "half", "bfloat16", "float32"]
ONE, TWO = vf.RegTraitNumOne, vf.RegTraitNumTwo
# A dtype and trait, and the number of mask bits that each of its lanes owns.
WIDTHS = [
    (vf.uint8, ONE, 1),
    (vf.half, ONE, 2),
    (vf.uint32, ONE, 4),
    (vf.uint32, TWO, 4),
    (vf.int64, ONE, 8),
    (vf.int64, TWO, 4),
    (vf.complex32, ONE, 4),
    (vf.complex32, TWO, 2),
]
PATTERNS = tuple(MaskPattern)


def set_bits(stored_mask):
    return np.flatnonzero(np.unpackbits(stored_mask, bitorder="little")).tolist()


@simd_vf
def every_pattern(dst: UBuf[uint8], U: Const[type], trait: Const[vf.RegTrait]):
    for k in vf.static_range(15):
        mask = CreateMask[U, PATTERNS[k], trait]()
        StoreAlign(dst + 32 * k, mask)


@pytest.mark.parametrize(("dtype", "trait", "step"), WIDTHS, ids=repr)
def test_create_mask_patterns(run, dtype, trait, step):
    lanes = range(256 // step)
    expected = {f"VL{n}": lanes[:n] for n in (1, 2, 3, 4, 8, 16, 32, 64, 128)}
    expected |= {"ALL": lanes, "ALLF": [], "M3": lanes[::3], "M4": lanes[::4]}
    expected |= {"H": lanes[: len(lanes) // 2], "Q": lanes[: len(lanes) // 4]}
    masks = np.zeros((15, 32), np.uint8)
    run(every_pattern, masks, dtype, trait)
    assert {pattern.name: set_bits(mask) for pattern, mask in zip(PATTERNS, masks, strict=True)} == {
        name: [lane * step for lane in chosen] for name, chosen in expected.items()
    }


def test_pattern_numbers():
    assert [pattern.value for pattern in MaskPattern] == [*range(14), 15]


@simd_vf
def update_once(dst: UBuf[uint8], left: UBuf[uint32], count: uint32, U: Const[type], trait: Const[vf.RegTrait]):
    mask = UpdateMask[U, trait](count)
    StoreAlign(dst, mask)
    left[0] = count


@pytest.mark.parametrize(("dtype", "trait", "step"), WIDTHS, ids=repr)
def test_update_mask_takes_a_register_from_the_count(run, dtype, trait, step):
    lanes = 256 // step
    for count in (0, 1, lanes - 1, lanes, lanes + 1, 2**31, 2**32 - 1):
        mask, left = np.zeros(32, np.uint8), np.zeros(1, np.uint32)
        run(update_once, mask, left, count, dtype, trait)
        assert set_bits(mask) == [lane * step for lane in range(min(count, lanes))]
        assert left[0] == (0 if count < lanes else count - lanes)


@simd_vf
def mask_sample(dst0Addr: UBuf[uint32], dst1Addr: UBuf[uint32], srcAddr: UBuf[uint32], stride: vf.int32):
    srcReg = RegTensor[uint32]()
    mask0 = CreateMask[uint32, MaskPattern.ALL]()
    mask1 = MaskReg()
    scalarValue: uint32 = 127
    for _ in range(2):
        mask1 = UpdateMask[uint32](scalarValue)
        LoadAlign[uint32, PostLiteral.POST_MODE_UPDATE](srcReg, srcAddr, stride)
        Adds(srcReg, srcReg, 1, mask0)
        StoreAlign[uint32, PostLiteral.POST_MODE_UPDATE](dst0Addr, srcReg, stride, mask0)
        StoreAlign[uint32, PostLiteral.POST_MODE_UPDATE](dst1Addr, srcReg, stride, mask1)


@pytest.mark.parametrize(("stride", "whole", "masked"), [(0, 64, 64), (64, 128, 127)])
def test_mask_sample(run, stride, whole, masked):
    """The page's stride is 0, so both of its passes use the first register."""
    dst0, dst1 = np.zeros(128, np.uint32), np.zeros(128, np.uint32)
    run(mask_sample, dst0, dst1, np.arange(128, dtype=np.uint32), stride)
    assert dst0.tolist() == [*range(1, whole + 1)] + [0] * (128 - whole)
    assert dst1.tolist() == [*range(1, masked + 1)] + [0] * (128 - masked)


def shift_sample(dst: UBuf[T], src: UBuf[T], bits: int16, count: uint32, step: uint32, repeats: uint16):
    srcReg = RegTensor[T]()
    dstReg = RegTensor[T]()
    mask = MaskReg()
    for i in range(repeats):
        LoadAlign(srcReg, src + i * step)
        mask = UpdateMask[T](count)
        ShiftLefts(dstReg, srcReg, bits, mask)
        StoreAlign(dst + i * step, dstReg, mask)


keeping, wrapping = simd_vf(shift_sample), simd_vf(signed_shift="wrap")(shift_sample)


def shifted(run, kernel, src, bits):
    dst, lanes = np.ones_like(src), 256 // src.itemsize
    run(kernel, dst, src, bits, src.size, lanes, -(-src.size // lanes))
    return dst


@pytest.mark.parametrize(
    ("kernel", "dtype", "bits", "expected"),
    [
        (keeping, np.uint16, 1, 0b0101010101010100),
        (keeping, np.int16, 1, 0b1101010101010100),
        (keeping, np.int16, 3, 0b1101010101010000),
        (wrapping, np.int16, 1, 0x5554),
        (wrapping, np.int16, 3, 0x5550),
    ],
)
def test_shift_examples(run, kernel, dtype, bits, expected):
    src = np.full(300, 0b1010101010101010, np.uint16).view(dtype)
    assert shifted(run, kernel, src, bits).view(np.uint16).tolist() == [expected] * 300


@pytest.mark.parametrize("dtype", INTEGERS)
def test_shift_by_the_width_or_more_gives_zero(run, dtype):
    src = np.arange(-150, 150).astype(dtype)
    for bits in (8 * src.itemsize, 8 * src.itemsize + 1, 256, 32767):
        assert shifted(run, keeping, src, bits).tolist() == [0] * 300


def test_shift_zeroes_inactive_lanes(run):
    @simd_vf
    def kernel(x: UBuf[int16]):
        reg = LoadAlign(x)
        ShiftLefts(reg, reg, 2, CreateMask[int16, MaskPattern.M4]())
        StoreAlign(x, reg, CreateMask[int16]())

    x = np.full(128, 3, np.int16)
    run(kernel, x)
    assert x.tolist() == [12, 0, 0, 0] * 32


def test_negative_shift_is_refused(run):
    with pytest.raises(vf.ExecutionError, match="negative"):
        shifted(run, keeping, np.ones(128, np.int16), -1)


@pytest.mark.parametrize("dtype", [vf.half, vf.bfloat16, vf.float32])
def test_shift_takes_no_floats(dtype):
    with pytest.raises(vf.CompileError, match=dtype.name):
        _ = keeping[dtype].ir


def test_shift_cannot_merge():
    @simd_vf
    def kernel(x: UBuf[int16]):
        reg, mask = LoadAlign(x), CreateMask[int16]()
        ShiftLefts[int16, int16, MaskMergeMode.MERGING](reg, reg, 1, mask)
        StoreAlign(x, reg, mask)

    with pytest.raises(vf.CompileError, match="MERGING"):
        _ = kernel.ir


@simd_vf
def squeeze_sample(dst_addr: UBuf[int8], src_addr: UBuf[int8]):
    capi.asc_clear_ar_spr()
    src = capi.vector_int8_t()
    mask = capi.asc_create_mask_b8(capi.PAT_ALL)
    capi.asc_loadalign(src, src_addr)
    dst = capi.vector_int8_t()
    capi.asc_squeeze_with_status(dst, src, mask)
    capi.asc_storealign(dst_addr, dst, mask)


@pytest.mark.filterwarnings("ignore::vfcompile.HazardWarning")
def test_squeeze_sample(run):
    dst = np.zeros(256, np.int8)
    run(squeeze_sample, dst, np.arange(-128, 128, dtype=np.int8))
    assert dst.tolist() == [*range(-128, 128)]
    assert capi.asc_get_squeeze_status() == 256


@simd_vf
def squeeze_twice(register: UBuf[T], stream: UBuf[T], src: UBuf[T]):
    capi.asc_clear_ar_spr()
    x, y, tail = RegTensor[T](), RegTensor[T](), vf.UnalignRegForStore()
    capi.asc_loadalign(x, src)
    for _ in range(2):
        capi.asc_squeeze_with_status(y, x, CreateMask[T, MaskPattern.M3]())
        capi.asc_storeunalign_postupdate(stream, tail, y)
    capi.asc_storeunalign_post(stream, tail)
    capi.asc_storealign(register, y, CreateMask[T]())


@pytest.mark.parametrize("name", SQUEEZABLE)
def test_squeeze_moves_bits_and_zeroes_the_rest(run, name):
    dtype = getattr(vf, name)
    src = np.arange(255, -1, -1, dtype=np.uint8)
    register, stream = np.full(256, 7, np.uint8), np.full(256, 7, np.uint8)
    run(squeeze_twice[dtype], register.view(dtype), stream.view(dtype), src.view(dtype))
    kept = [255 - k for k in range(256) if k // dtype.size % 3 == 0]
    assert register.tolist() == kept + [0] * (256 - len(kept))
    assert stream.tolist() == 2 * kept + [7] * (256 - 2 * len(kept))
    assert capi.asc_get_squeeze_status() == 2 * len(kept)
