import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vfcompile as vf
from vfcompile import (
    Const,
    CreateMask,
    LoadAlign,
    MaskPattern,
    ReduceType,
    RegTensor,
    StoreAlign,
    UBuf,
    UpdateMask,
    int16,
    int32,
    simd_vf,
    uint32,
)


def ints(count, dtype=np.int32):
    return np.arange(count).astype(dtype)


@simd_vf
def largest(dst: UBuf[int16], src: UBuf[int16], count: uint32):
    x = LoadAlign(src)
    top = vf.Reduce[ReduceType.MAX](x, UpdateMask[int16](count))
    StoreAlign(dst, top, CreateMask[int16, MaskPattern.VL1]())


def test_a_tail_that_a_max_hides_is_found_at_its_use(only):
    found = only(largest.check(ints(1, np.int16), ints(100, np.int16), 128), "undefined-lanes", "error", "Reduce")
    assert found.lanes == tuple(range(100, 128))
    assert found.lines == (found.line, found.line - 1)
    assert "`src`, which has 200 bytes" in found.message
    assert not largest.check(ints(1, np.int16), ints(100, np.int16), 100).findings


@simd_vf
def permuted(dst: UBuf[int32], src: UBuf[int32], indices: UBuf[uint32], count: uint32):
    StoreAlign(dst, vf.Gather(LoadAlign(src), LoadAlign(indices)) + 1, UpdateMask[int32](count))


@given(st.integers(1, 64), st.integers(0, 64), st.permutations(range(64)))
def test_undefined_lanes_follow_a_permutation(size, count, order):
    report = permuted.check(ints(64), ints(size), np.array(order, np.uint32), count)
    expected = tuple(lane for lane in range(count) if order[lane] >= size)
    assert [found.lanes for found in report.findings] == [expected] * bool(expected)


@simd_vf
def partly_written(dst: UBuf[int32], src: UBuf[int32], stored: Const[MaskPattern]):
    y = RegTensor[int32]()
    vf.Move(y, LoadAlign(src), CreateMask[int32, MaskPattern.H]())
    StoreAlign(dst, y, CreateMask[int32, stored]())


def test_lanes_that_nothing_wrote(only):
    found = only(partly_written.check(ints(64), ints(64), MaskPattern.ALL), "undefined-lanes", "error", "StoreAlign")
    assert found.lanes == tuple(range(32, 64))
    assert "`y`" in found.message
    assert not partly_written.check(ints(64), ints(64), MaskPattern.H).findings


@simd_vf
def cleared_by_xor(dst: UBuf[int32], src: UBuf[int32]):
    x = LoadAlign(src)
    StoreAlign(dst, x ^ x, CreateMask[int32]())


def test_a_register_xor_itself_is_defined():
    assert not cleared_by_xor.check(ints(64), ints(8)).findings


@simd_vf
def compact(dst: UBuf[int32], src: UBuf[int32], count: uint32):
    stream = vf.UnalignRegForStore()
    vf.ClearSpr[vf.SpecialPurposeReg.AR]()
    x = LoadAlign(src)
    kept = vf.Compares[int32, vf.CMPMODE.GT](x, 3, UpdateMask[int32](count))
    vf.StoreUnAlign(dst, vf.Squeeze[int32, vf.GatherMaskMode.STORE_REG](x, kept), stream)
    vf.StoreUnAlignPost(dst, stream)


def test_an_undefined_mask_counts_even_where_it_is_off_here(only):
    only(compact.check(ints(64), ints(40), 64), "undefined-lanes", "error", "Squeeze")
    assert not compact.check(ints(64), ints(40), 40).findings


@simd_vf
def indexed(dst: UBuf[int32], src: UBuf[int32], indices: UBuf[uint32], count: uint32):
    mask = UpdateMask[int32](count)
    index = LoadAlign(indices) & 7
    x = vf.Gather(src, index, mask)
    StoreAlign(dst, x, CreateMask[int32, MaskPattern.VL8]())


def test_undefined_lanes_in_an_address(only):
    found = only(indexed.check(ints(8), ints(8), ints(8, np.uint32), 10), "undefined-lanes", "error", "Gather")
    assert (found.lanes, "addresses" in found.message) == ((8, 9), True)
    assert not indexed.check(ints(8), ints(8), ints(8, np.uint32), 8).findings


@simd_vf
def unrolled(dst: UBuf[int32], src: UBuf[int32], count: uint32):
    for i in vf.static_range(2):
        StoreAlign(dst + i * 64, LoadAlign(src + i * 64), UpdateMask[int32](count))


def test_an_unused_load_past_the_end_is_only_a_warning(only):
    only(unrolled.check(ints(50), ints(50), 50), "load-past-end", "warning", "LoadAlign")
    assert unrolled.verify(ints(50), ints(50), 50).report.ok
    assert not unrolled.check(ints(70), ints(70), 70).findings


def test_check_reports_what_a_plain_call_faults_on(run):
    with pytest.raises(vf.ExecutionError) as fault:
        run(unrolled, ints(128), ints(100), 128)
    (found,) = unrolled.check(ints(128), ints(100), 128).findings
    assert (found.code, found.line) == (fault.value.code, fault.value.line)


@simd_vf
def by_halves(wide: UBuf[vf.uint64], low: UBuf[uint32], both: Const[bool]):
    pair, every = RegTensor[vf.uint64, vf.RegTraitNumTwo](), CreateMask[uint32]()
    vf.Duplicate(pair.reg[0], 1)
    StoreAlign(low, pair.reg[0], every)
    if both:
        vf.Duplicate(pair.reg[1], 2)
    StoreAlign(wide, pair, every)


def test_a_pair_is_defined_half_by_half(only):
    arrays = ints(64, np.uint64), ints(64, np.uint32)
    only(by_halves.check(*arrays, False), "undefined-lanes", "error", "(wide, pair")
    assert not by_halves.check(*arrays, True).findings
