from typing import TypeVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vfcompile as vf
from vfcompile import (
    Cast,
    CastTrait,
    Const,
    CreateMask,
    LoadAlign,
    LoadDist,
    MaskMergeMode,
    MaskPattern,
    RegLayout,
    RoundMode,
    SatMode,
    StoreAlign,
    StoreDist,
    UBuf,
    UpdateMask,
    float32,
    half,
    int16,
    int32,
    int64,
    simd_vf,
    uint8,
    uint16,
    uint32,
)

T = TypeVar("T")
EVEN = CastTrait(RegLayout.ZERO, SatMode.NO_SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)
ODD = EVEN._replace(layoutMode=RegLayout.ONE)
CLAMP = EVEN._replace(satMode=SatMode.SAT)


def shift(dst: UBuf[T], src: UBuf[T], bits: int16, count: uint32):
    StoreAlign(dst, LoadAlign(src) << bits, UpdateMask[T](count))


undecided_shift = simd_vf(shift)


@given(st.lists(st.integers(-(2**15), 2**15 - 1), min_size=1, max_size=128), st.integers(0, 15))
def test_a_signed_shift_is_reported_where_the_sign_would_change(values, bits):
    src = np.array(values, np.int16)
    differing = tuple(lane for lane, value in enumerate(values) if (value << bits >> 15 & 1) != (value < 0))
    found = [(f.code, f.lanes) for f in undecided_shift.check(src.copy(), src, bits, len(src)).findings]
    assert found == [("signed-shift", differing)] * bool(differing)


def test_a_shift_is_clean_if_chosen_unsigned_or_never_stored():
    src = np.array([1, 0xAAAA], np.uint16)
    signed = src.view(np.int16)
    assert not undecided_shift.check(src.copy(), src, 1, 2).findings
    assert not undecided_shift.check(signed.copy(), signed, 1, 1).findings
    for choice in ("wrap", "keep_sign"):
        assert not simd_vf(signed_shift=choice)(shift).check(signed.copy(), signed, 1, 2).findings


def narrow(dst: UBuf[half], src: UBuf[float32], trait: Const[CastTrait], dist: Const[StoreDist]):
    y = Cast[half, float32, trait](LoadAlign(src), CreateMask[float32]())
    StoreAlign[half, dist](dst, -y, CreateMask[half]())


def test_ctrl_overrides_the_saturation_of_a_trait(only):
    dst, src = np.zeros(64, np.float16), np.ones(64, np.float32)
    assert not simd_vf(narrow).check(dst, src, CLAMP, StoreDist.DIST_PACK_B32).findings
    src[3] = 1e9
    found = only(
        simd_vf(narrow).check(dst, src, CLAMP, StoreDist.DIST_PACK_B32), "saturation-overridden", "warning", "Cast"
    )
    assert found.lanes == (6,)
    assert "ctrl=vf.Ctrl(bit60=False)" in found.hint
    assert not simd_vf(ctrl=vf.Ctrl(bit60=False))(narrow).check(dst, src, CLAMP, StoreDist.DIST_PACK_B32).findings
    assert not simd_vf(narrow).check(dst, src, EVEN, StoreDist.DIST_PACK_B32).findings


def test_a_plain_store_of_a_narrowing_cast(only):
    report = simd_vf(narrow).check(np.zeros(128, np.float16), np.ones(64, np.float32), EVEN, StoreDist.DIST_NORM)
    assert "StoreDist.DIST_PACK_B32" in only(report, "cast-layout", "warning", "StoreAlign").hint


@simd_vf
def round_trip(dst: UBuf[half], src: UBuf[half]):
    x, every = LoadAlign(src), CreateMask[half]()
    even = Cast[half, float32, EVEN](Cast[float32, half, EVEN](x, every), every)
    odd = Cast[half, float32, ODD](Cast[float32, half, ODD](x, every), every)
    StoreAlign(dst, even + odd, every)


def test_casts_of_both_layouts_are_clean():
    assert not round_trip.check(np.zeros(128, np.float16), np.ones(128, np.float16)).findings


@simd_vf
def widen(dst: UBuf[float32], src: UBuf[half], dist: Const[LoadDist]):
    every = CreateMask[float32]()
    StoreAlign(dst, Cast[float32, half, EVEN](LoadAlign[half, dist](src), every), every)


def test_widening_only_the_even_lanes(only):
    arrays = np.zeros(64, np.float32), np.ones(128, np.float16)
    assert "DIST_UNPACK_B16" in only(widen.check(*arrays, LoadDist.DIST_NORM), "cast-layout", "warning", "Cast").hint
    assert not widen.check(*arrays, LoadDist.DIST_UNPACK_B16).findings


@simd_vf
def binary(dst: UBuf[int32], a: UBuf[int32], b: UBuf[int32], count: uint32, op: Const[object]):
    StoreAlign(dst, op(LoadAlign(a), LoadAlign(b)), UpdateMask[int32](count))


@pytest.mark.parametrize(("op", "value", "code"), [(vf.ShiftRight, -1, "negative-shift"), (vf.Div, 0, "zero-divisor")])
def test_operands_that_the_device_leaves_open(only, op, value, code):
    a, b = np.ones(64, np.int32), np.ones(64, np.int32)
    b[9] = value
    assert only(binary.check(a.copy(), a, b, 10, op), code, "warning", "op(").lanes == (9,)
    assert not binary.check(a.copy(), a, b, 9, op).findings


@simd_vf
def scatter(dst: UBuf[int32], src: UBuf[int32], indices: UBuf[uint32], at: uint32):
    vf.Scatter(dst + at, LoadAlign(src), LoadAlign(indices), CreateMask[int32]())


def test_a_repeated_scatter_index(only):
    dst, src, indices = np.zeros(72, np.int32), np.arange(64, dtype=np.int32), np.arange(64, dtype=np.uint32)
    assert not scatter.check(dst, src, indices, 8).findings
    only(scatter.check(dst, src, indices, 1), "unaligned-base", "note", "Scatter")
    indices[40] = 2
    assert only(scatter.check(dst, src, indices, 0), "repeated-index", "error", "Scatter").lanes == (2, 40)
    src[40] = 2
    assert not scatter.check(dst, src, indices, 0).findings


@simd_vf
def count_bytes(bins: UBuf[uint16], src: UBuf[uint8]):
    counts = LoadAlign(bins)
    vf.Histograms[uint8, uint16, vf.HistogramsBinType.BIN0, vf.HistogramsType.FREQUENCY](
        counts, LoadAlign(src), CreateMask[uint8]()
    )
    StoreAlign(bins, counts, CreateMask[uint16]())


def test_a_bin_that_wraps(only):
    sevens = np.full(256, 7, np.uint8)
    found = only(
        count_bytes.check(np.full(128, 65280, np.uint16), sevens), "histogram-overflow", "warning", "Histograms"
    )
    assert found.lanes == (7,)
    assert not count_bytes.check(np.full(128, 65279, np.uint16), sevens).findings


@simd_vf
def unary(dst: UBuf[T], src: UBuf[T], op: Const[object], pattern: Const[MaskPattern]):
    StoreAlign(dst, op(LoadAlign(src), CreateMask[T, pattern]()), CreateMask[T]())


def test_int64_abs_keeps_inactive_lanes_in_the_header(only):
    arrays = np.zeros(32, np.int64), np.ones(32, np.int64)
    only(unary.check(*arrays, vf.Abs, MaskPattern.H), "header-mismatch", "warning", "op(")
    assert not unary.check(*arrays, vf.Abs, MaskPattern.ALL).findings


def test_the_header_flushes_the_largest_subnormal(only):
    sqrt = vf.Sqrt[float32, vf.SqrtSpecificMode(algo=vf.SqrtAlgo.PRECISION_1ULP_FTZ_FALSE)]
    src = (0x7FFFFF - np.arange(65, dtype=np.uint32)).view(np.float32)
    assert only(unary.check(src.copy(), src, sqrt, MaskPattern.ALL), "header-mismatch", "warning", "op(").lanes == (0,)
    assert not unary.check(src.copy(), src[1:], sqrt, MaskPattern.ALL).findings


def test_an_algorithm_that_the_header_ignores(only):
    arrays = np.zeros(64, np.float32), np.ones(64, np.float32)
    mode = vf.SqrtSpecificMode(algo=vf.SqrtAlgo.FAST_INVERSE)
    only(unary.check(*arrays, vf.Sqrt[float32, mode], MaskPattern.ALL), "ignored-option", "warning", "op(")
    assert not unary.check(*arrays, vf.Sqrt[float32, mode._replace(precisionMode=True)], MaskPattern.ALL).findings


@simd_vf
def sum_above(dst: UBuf[int64], limit: int64, order: Const[vf.IndexOrder]):
    x = vf.Arange[int64, order](0)
    StoreAlign(dst, vf.Reduce[vf.ReduceType.SUM](x, x > limit), CreateMask[int64, MaskPattern.VL1]())


def test_int64_sums_and_falling_ranges_in_the_header(only):
    dst = np.zeros(1, np.int64)
    assert not sum_above.check(dst, -1, vf.IndexOrder.INCREASE_ORDER).findings
    only(sum_above.check(dst, 0, vf.IndexOrder.INCREASE_ORDER), "header-mismatch", "warning", "Reduce")
    only(sum_above.check(dst, -1, vf.IndexOrder.DECREASE_ORDER), "header-mismatch", "warning", "Arange")


@simd_vf
def exponents(dst: UBuf[vf.fp8_e8m0], copy: UBuf[vf.bfloat16], mended: Const[bool]):
    x, every = vf.Duplicate[vf.bfloat16](2.0), CreateMask[half]()
    if mended:
        StoreAlign(copy, x, every)
    StoreAlign[vf.fp8_e8m0, StoreDist.DIST_PACK_B16](dst, Cast[vf.fp8_e8m0, vf.bfloat16, EVEN](x, every), every)
    if not mended:
        StoreAlign(copy, x, every)


def test_an_e8m0_cast_overwrites_its_source_in_the_header(only):
    arrays = np.zeros(128, vf.fp8_e8m0), np.zeros(128, vf.bfloat16)
    only(exponents.check(*arrays, False), "header-mismatch", "warning", "Cast")
    assert not exponents.check(*arrays, True).findings
