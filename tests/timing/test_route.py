"""Trip counts and branches come from the real arguments."""

import numpy as np
import pytest

import vfcompile as vf
from vfcompile import (
    CreateMask,
    Duplicate,
    LoadAlign,
    LocalMemBar,
    MemType,
    PostLiteral,
    RegTensor,
    StoreAlign,
    UBuf,
    UpdateMask,
    float32,
    int32,
    simd_vf,
    uint16,
    uint32,
)  # fmt: skip
from vfruntime.diagnostics import Error
from vfruntime.timing import route


def data(size=4096):
    return np.ones(size, np.int32)


def stores(result):
    """Each line that stores here runs two instructions: one makes the value."""
    return sum(line.instructions for line in result.lines if "StoreAlign" in line.text) / 2


@simd_vf
def strided(dst: UBuf[int32], start: int32, stop: int32, step: int32):
    for _ in range(start, stop, step):
        StoreAlign(dst, Duplicate(int32(1)), CreateMask[int32]())


@pytest.mark.parametrize("bounds", [(0, 0, 1), (0, 7, 1), (5, 2, 1), (3, 20, 4), (9, -3, -5), (0, 2**31 - 1, 1)])
def test_a_loop_runs_as_often_as_its_range(bounds):
    assert stores(strided.schedule(data(), *bounds)) == len(range(*bounds))


def test_a_fault_in_the_control_flow_is_raised():
    with pytest.raises(vf.ExecutionError, match="step"):
        strided.schedule(data(), 0, 5, 0)


def test_a_bad_argument_is_refused():
    with pytest.raises(vf.ArgumentError, match="dst"):
        strided.schedule(np.ones(64), 0, 5, 1)


@simd_vf
def every_third(dst: UBuf[int32], trips: uint32):
    for i in range(trips):
        if i % 3 == 0:
            StoreAlign(dst, Duplicate(int32(1)), CreateMask[int32]())


@pytest.mark.parametrize("trips", [10, 60_000])
def test_a_branch_follows_the_index(trips):
    result = every_third.schedule(data(), trips)
    assert stores(result) == len(range(0, trips, 3))
    assert result.bottleneck.kind == "branch"
    assert any("assumed to take" in note for note in result.notes)


def test_a_route_too_long_to_record_is_refused(monkeypatch):
    monkeypatch.setattr(route, "LOG_ENTRIES", 100)
    with pytest.raises(Error, match="schedule a smaller call"):
        every_third.schedule(data(), 2**32 - 1)


def test_inner_trip_counts_can_come_from_an_array():
    @simd_vf
    def ragged(dst: UBuf[int32], lengths: UBuf[int32], rows: uint16):
        for row in range(rows):
            for j in range(lengths[row]):
                StoreAlign(dst + j * 64, Duplicate(int32(1)), CreateMask[int32]())

    assert stores(ragged.schedule(data(), np.array([3, 0, 5, 5, 1], np.int32), 5)) == 14


def test_a_count_that_a_loop_uses_up_decides_a_later_branch():
    @simd_vf
    def with_tail(dst: UBuf[int32], count: uint32):
        for i in range(4):
            StoreAlign(dst + i * 64, Duplicate(int32(1)), UpdateMask[int32](count))
        if count > 0:
            StoreAlign(dst + 256, Duplicate(int32(2)), UpdateMask[int32](count))

    assert [stores(with_tail.schedule(data(), count)) for count in (256, 257)] == [4, 5]


@simd_vf
def bound_by_own_store(dst: UBuf[int32], scratch: UBuf[int32], reread: UBuf[int32]):
    ones = LoadAlign(dst)
    StoreAlign(scratch, ones + 5, CreateMask[int32]())
    LocalMemBar[MemType.VEC_STORE, MemType.SCALAR_LOAD]()
    for i in range(reread[0]):
        StoreAlign(dst + i * 64, Duplicate(int32(9)), CreateMask[int32]())


def test_a_bound_that_the_kernel_stores_is_computed_on_copies():
    dst, scratch = data(), data()
    assert stores(bound_by_own_store.schedule(dst, scratch, scratch)) == 1 + 6
    assert stores(bound_by_own_store.schedule(dst, scratch, data())) == 1 + 1
    assert (dst == 1).all() and (scratch == 1).all()


def test_ar_is_left_alone_when_a_bound_depends_on_it():
    @simd_vf
    def compact(dst: UBuf[int32], src: UBuf[int32]):
        stream, x = vf.UnalignRegForStore(), LoadAlign(src)
        kept = vf.Squeeze[int32, vf.GatherMaskMode.STORE_REG](x, x > 0)
        vf.StoreUnAlign[int32, PostLiteral.POST_MODE_UPDATE](dst, kept, stream)
        vf.StoreUnAlignPost(dst, stream)
        LocalMemBar[MemType.VEC_STORE, MemType.SCALAR_LOAD]()
        for i in range(dst[0]):
            StoreAlign(src + i * 64, -x, CreateMask[int32]())

    vf.ClearSpr[vf.SpecialPurposeReg.AR]()
    assert stores(compact.schedule(data(), 3 * data())) == 3
    assert vf.GetSpr[vf.SpecialPurposeReg.AR]() == 0


def test_addressing_masks_and_scalar_choices_do_not_change_the_time():
    @simd_vf
    def indexed(dst: UBuf[float32], src: UBuf[float32], count: uint32):
        stride = 64 if count > 0 else 0
        for i in range(50):
            offset = i * stride
            StoreAlign(dst + offset, vf.Exp(LoadAlign(src + offset) * 2), UpdateMask[float32](count))

    @simd_vf
    def post_update(dst: UBuf[float32], src: UBuf[float32], count: uint32):
        x, every = RegTensor[float32](), CreateMask[float32]()
        for _ in range(50):
            LoadAlign[float32, PostLiteral.POST_MODE_UPDATE](x, src, 64)
            vf.Muls(x, x, 2, every)
            vf.Exp(x, x, every)
            StoreAlign[float32, PostLiteral.POST_MODE_UPDATE](dst, x, 64, every)

    @simd_vf
    def address_register(dst: UBuf[float32], src: UBuf[float32], count: uint32):
        for i in range(50):
            at = vf.CreateAddrReg[float32](i, 64)
            StoreAlign(dst, vf.Exp(LoadAlign(src, at) * 2), at, CreateMask[float32]())

    args = (np.zeros(3200, np.float32), np.zeros(3200, np.float32), 3200)
    assert len({kernel.schedule(*args).cycles for kernel in (indexed, post_update, address_register)}) == 1
