import numpy as np
import pytest

import vfcompile as vf
from vfcompile import (
    Const,
    CreateMask,
    Duplicate,
    LoadAlign,
    MaskMergeMode,
    MaskPattern,
    ReduceType,
    Ref,
    StoreAlign,
    UBuf,
    UpdateMask,
    float32,
    half,
    simd_callee,
    simd_vf,
    uint16,
    uint32,
)

NARROW = vf.CastTrait(vf.RegLayout.ZERO, vf.SatMode.NO_SAT, MaskMergeMode.ZEROING, vf.RoundMode.CAST_RINT)
ODD = vf.CastTrait(vf.RegLayout.ONE, vf.SatMode.UNKNOWN, MaskMergeMode.ZEROING, vf.RoundMode.UNKNOWN)


def ones(count, dtype=np.float32):
    return np.ones(count, dtype)


@simd_vf
def increment(dst: UBuf[half], src: UBuf[half], computed: Const[type], stored: Const[type]):
    y = vf.Adds(LoadAlign(src), 1.0, CreateMask[computed]() & CreateMask[computed, MaskPattern.H]())
    StoreAlign(dst, y, CreateMask[stored]())


def test_a_wide_mask_on_a_narrow_op(only):
    halves = ones(128, np.float16), ones(128, np.float16)
    assert only(increment.check(*halves, float32, half), "mask-width", "warning", "Adds").lanes == (*range(1, 64, 2),)
    assert only(increment.check(*halves, half, float32), "mask-width", "warning", "Store").lanes == (*range(1, 128, 2),)
    assert not increment.check(*halves, half, half).findings
    assert not increment.check(*halves, vf.uint8, vf.uint8).findings


@simd_vf
def narrow_then_add(dst: UBuf[half], src: UBuf[float32], count: uint32):
    mask = UpdateMask[float32](count)
    y = vf.Adds(vf.Cast[half, float32, NARROW](LoadAlign(src), mask), 1.0, mask)
    StoreAlign[half, vf.StoreDist.DIST_PACK_B32](dst, y, mask)


def test_a_wide_mask_suits_the_lanes_of_a_narrowing_cast():
    assert not narrow_then_add.check(ones(50, np.float16), ones(50), 50).findings


@simd_vf
def widen_odd(dst: UBuf[float32], src: UBuf[half], width: Const[type]):
    y = vf.Cast[float32, half, ODD](LoadAlign(src), CreateMask[width]())
    StoreAlign(dst, y, CreateMask[float32]())


def test_the_destinations_mask_blanks_a_cast_of_odd_lanes(only):
    only(widen_odd.check(ones(64), ones(128, np.float16), float32), "mask-width", "warning", "Cast")
    assert not widen_odd.check(ones(64), ones(128, np.float16), half).findings


@simd_vf
def total(dst: UBuf[float32], src: UBuf[float32], count: uint32, mode: Const[MaskMergeMode]):
    acc = Duplicate[float32](0.0)
    for i in range(vf.CeilDivision(count, 64)):
        vf.Add[float32, mode](acc, acc, LoadAlign(src + i * 64), UpdateMask[float32](count))
    StoreAlign(dst, vf.Reduce[ReduceType.SUM](acc), CreateMask[float32, MaskPattern.VL1]())


def test_a_tail_mask_zeroes_an_accumulator(only):
    found = only(total.check(ones(1), ones(300), 300, MaskMergeMode.ZEROING), "zeroed-accumulator", "warning", "Add")
    assert (found.iteration, found.lanes) == ((4,), tuple(range(44, 64)))
    assert "MERGING" in found.hint
    assert not total.check(ones(1), ones(300), 300, MaskMergeMode.MERGING).findings


@pytest.mark.parametrize("count", [40, 256])
def test_an_accumulator_that_loses_nothing_is_clean(count):
    assert not total.check(ones(1), ones(count), count, MaskMergeMode.ZEROING).findings


@simd_vf
def sum_of_squares(dst: UBuf[float32], src: UBuf[float32], count: uint32, mended: Const[bool]):
    acc = Duplicate[float32](0.0)
    for i in vf.static_range(2):
        x, mask = LoadAlign(src + i * 64), UpdateMask[float32](count)
        if mended:
            vf.Move(acc, vf.Add(acc, x * x, mask), mask)
        else:
            vf.MulAddDst(acc, x, x, mask)
    StoreAlign(dst, acc, CreateMask[float32]())


def test_an_unrolled_accumulator_with_no_merging_mode(only):
    found = only(sum_of_squares.check(ones(64), ones(100), 100, False), "zeroed-accumulator", "warning", "MulAddDst")
    assert "Move" in found.hint
    assert not sum_of_squares.check(ones(64), ones(100), 100, True).findings


@simd_vf
def count_up(dst: UBuf[float32], count: uint32):
    index = vf.Arange[float32](0.0)
    for i in range(vf.CeilDivision(count, 64)):
        mask = UpdateMask[float32](count)
        StoreAlign(dst + i * 64, index, mask)
        vf.Adds(index, index, 64.0, mask)


def test_zeroed_lanes_that_nothing_uses_are_clean():
    assert not count_up.check(ones(300), 300).findings


@simd_vf
def fill_both(a: UBuf[float32], b: UBuf[float32], count: uint32, repeats: uint16, mended: Const[bool]):
    left = count
    for i in range(repeats):
        StoreAlign(a + i * 64, Duplicate[float32](1.0), UpdateMask[float32](left))
    if mended:
        left = count
    for i in range(repeats):
        StoreAlign(b + i * 64, Duplicate[float32](2.0), UpdateMask[float32](left))


def test_a_count_that_an_earlier_loop_used_up(only):
    only(fill_both.check(ones(100), ones(100), 100, 2, False), "empty-mask", "warning", "b + i")
    assert not fill_both.check(ones(100), ones(100), 100, 2, True).findings
    assert not fill_both.check(ones(100), ones(100), 100, 3, True).findings


def test_too_few_repeats_matter_only_where_there_is_room_for_more(only):
    found = only(fill_both.check(ones(100), ones(64), 100, 1, True), "count-left-over", "warning", "a + i")
    assert "36" in found.message


@simd_callee
def by_value(dst: UBuf[float32], count: uint32):
    StoreAlign(dst, Duplicate[float32](1.0), UpdateMask[float32](count))


@simd_callee
def by_reference(dst: UBuf[float32], count: Ref[uint32]):
    StoreAlign(dst, Duplicate[float32](1.0), UpdateMask[float32](count))


@simd_vf
def fill(dst: UBuf[float32], count: uint32, mended: Const[bool]):
    for i in range(2):
        if mended:
            by_reference(dst + i * 64, count)
        else:
            by_value(dst + i * 64, count)


def test_a_callee_updates_its_own_copy(only):
    assert "Ref[uint32]" in only(fill.check(ones(128), 100, False), "lost-update", "note", "UpdateMask").hint
    assert not fill.check(ones(128), 100, True).findings


@simd_vf
def fill_pattern(dst: UBuf[float32], pattern: Const[MaskPattern]):
    StoreAlign(dst, Duplicate[float32](1.0), CreateMask[float32, pattern]())


def test_a_pattern_longer_than_the_register(only):
    only(fill_pattern.check(ones(64), MaskPattern.VL128), "mask-pattern", "warning", "CreateMask")
    assert not fill_pattern.check(ones(64), MaskPattern.VL64).findings


@simd_vf
def rows_with_tails(dst: UBuf[float32], width: uint32):
    for row in range(2):
        left = width
        for i in range(width // 64):
            StoreAlign(dst + row * 128 + i * 64, Duplicate[float32](1.0), UpdateMask[float32](left))
        StoreAlign(dst + row * 128 + width // 64 * 64, Duplicate[float32](1.0), UpdateMask[float32](left))


@pytest.mark.parametrize("width", [64, 100])
def test_a_tail_after_its_loop_may_be_empty(width):
    assert not rows_with_tails.check(ones(256), width).findings


@simd_callee
def fill_tail(dst: UBuf[float32], width: uint32):
    tail = width % 64
    StoreAlign(dst, Duplicate[float32](1.0), UpdateMask[float32](tail))


@simd_vf
def fill_tails(dst: UBuf[float32], width: uint32):
    for i in range(2):
        fill_tail(dst + i * 64, width)


def test_a_count_that_the_callee_computes_is_its_own():
    assert not fill_tails.check(ones(128), 100).findings


def test_a_wide_mask_shows_even_on_zeros(only):
    zeros = np.zeros(128, np.float16)
    only(increment.check(zeros.copy(), zeros, float32, half), "mask-width", "warning", "Adds")


@simd_vf
def fill_counted(dst: UBuf[float32], count: uint32, width: Const[type], doubled: Const[bool]):
    left = count * 2 if doubled else count
    StoreAlign(dst, Duplicate[float32](1.0), UpdateMask[width](left))


def test_a_count_of_narrow_lanes_cuts_a_wide_store_short(only):
    assert only(fill_counted.check(ones(40), 40, half, False), "mask-width", "warning", "StoreAlign").lanes[0] == 20
    assert not fill_counted.check(ones(40), 40, half, True).findings
    assert not fill_counted.check(ones(40), 40, float32, False).findings
