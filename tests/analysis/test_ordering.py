import warnings

import numpy as np
import pytest

import vfcompile as vf
from vfcompile import (
    Const,
    CreateMask,
    Duplicate,
    LoadAlign,
    LocalMemBar,
    MaskPattern,
    MemType,
    RegTensor,
    StoreAlign,
    UBuf,
    UpdateMask,
    float32,
    int32,
    simd_vf,
    uint16,
    uint32,
)
from vfruntime.analysis import static_hazards

STORE, LOAD = MemType.VEC_STORE, MemType.VEC_LOAD


def floats(count=64):
    return np.arange(1, count + 1, dtype=np.float32)


@simd_vf
def two_passes(dst: UBuf[float32], tmp: UBuf[float32], src: UBuf[float32], n: uint16, barrier: Const[tuple]):
    every = CreateMask[float32]()
    for i in range(n):
        StoreAlign(tmp + i * 64, LoadAlign(src + i * 64) * 2.0, every)
    if barrier != ():
        LocalMemBar[barrier[0], barrier[1]]()
    for j in range(n):
        StoreAlign(dst + j * 64, LoadAlign(tmp + j * 64) + 1.0, every)


@pytest.mark.parametrize("barrier", [(), (LOAD, STORE), (STORE, STORE), (STORE, MemType.SCALAR_LOAD)])
def test_a_reload_needs_the_barrier_that_covers_it(only, barrier):
    report = two_passes.check(floats(128), floats(128), floats(128), 2, barrier)
    found = only(report, "missing-barrier", "error", "LoadAlign(tmp")
    assert "LocalMemBar[MemType.VEC_STORE, MemType.VEC_LOAD]()" in found.hint
    assert found.lines == (found.line, found.line - 4, *[found.line - 2] * bool(barrier))
    assert (found.iteration, found.lanes) == ((0,), tuple(range(64)))


@pytest.mark.parametrize("barrier", [(STORE, LOAD), (MemType.VEC_ALL, MemType.VEC_ALL)])
def test_the_right_barrier_mends_it(barrier):
    arguments = floats(128), floats(128), floats(128), 2, barrier
    assert not two_passes.check(*arguments).findings
    with warnings.catch_warnings(action="error"):
        two_passes(*arguments)


def test_a_plain_call_warns_once_of_a_provable_reload():
    arguments = floats(), floats(), floats(), 1, (LOAD, MemType.SCALAR_STORE)
    with pytest.warns(vf.HazardWarning, match="missing-barrier") as caught:
        two_passes(*arguments)
        two_passes(*arguments)
    assert [(warning.filename, "LoadAlign(tmp" in str(warning.message)) for warning in caught] == [(__file__, True)]


@simd_vf
def double(dst: UBuf[float32], src: UBuf[float32], count: uint32, step: uint32, n: uint16):
    for i in range(n):
        width = count
        StoreAlign(dst + i * step, LoadAlign(src + i * step) * 2.0, UpdateMask[float32](width))


def test_an_update_in_place_is_ordered_by_its_register():
    data = floats(256)
    assert not double.check(data, data, 64, 64, 4).findings


def test_overlapping_arguments_race(only):
    data = floats(320)
    found = only(double.check(data[64:], data, 64, 64, 4), "missing-barrier", "error", "LoadAlign")
    assert found.iteration == (1,)
    assert not static_hazards(double.ir)


def test_bytes_that_a_load_reads_but_never_uses_do_not_race(only):
    rows = floats(256)
    assert not double.check(rows, rows, 16, 16, 8).findings
    assert not double.check(rows, rows, 24, 16, 8).ok


@simd_vf
def take_and_clear(dst: UBuf[float32], src: UBuf[float32], mended: Const[bool]):
    every = CreateMask[float32]()
    x = LoadAlign(src)
    StoreAlign(dst, x, every)
    if mended:
        LocalMemBar[LOAD, STORE]()
    StoreAlign(src, Duplicate[float32](0.0), every)


def test_a_store_may_overtake_a_load(only):
    found = only(take_and_clear.check(floats(), floats(), False), "missing-barrier", "error", "x = LoadAlign")
    assert "[MemType.VEC_LOAD, MemType.VEC_STORE]" in found.hint
    assert not take_and_clear.check(floats(), floats(), True).findings


@simd_vf
def pad_then_fill(dst: UBuf[float32], src: UBuf[float32], at: uint32, mended: Const[bool]):
    StoreAlign(dst, Duplicate[float32](0.0), CreateMask[float32, MaskPattern.H]())
    if mended:
        LocalMemBar[STORE, STORE]()
    StoreAlign(dst + at, LoadAlign(src), CreateMask[float32, MaskPattern.VL8]())


def test_two_stores_race_only_where_active_bytes_overlap(only):
    found = only(pad_then_fill.check(floats(), floats(), 24, False), "missing-barrier", "error", "dst + at")
    assert "[MemType.VEC_STORE, MemType.VEC_STORE]" in found.hint
    assert not pad_then_fill.check(floats(), floats(), 24, True).findings
    assert not pad_then_fill.check(floats(), floats(), 32, False).findings


@simd_vf
def ping_pong(a: UBuf[float32], b: UBuf[float32], n: uint16):
    every = CreateMask[float32]()
    for _ in range(n):
        StoreAlign(b, LoadAlign(a) + 1.0, every)
        LocalMemBar[STORE, LOAD]()
        StoreAlign(a, LoadAlign(b) * 2.0, every)
        LocalMemBar[STORE, LOAD]()


def test_order_is_transitive_through_barriers_and_registers():
    assert not ping_pong.check(floats(), floats(), 3).findings


@simd_vf
def total_in_memory(total: UBuf[float32], src: UBuf[float32], n: uint16, one_register: Const[bool]):
    every = CreateMask[float32]()
    x = RegTensor[float32]()
    for i in range(n):
        LoadAlign(x, total)
        if one_register:
            vf.Add(x, x, LoadAlign(src + i * 64), every)
            StoreAlign(total, x, every)
        else:
            StoreAlign(total, x + LoadAlign(src + i * 64), every)


def test_a_reload_in_the_next_iteration(only):
    found = only(total_in_memory.check(floats(), floats(128), 2, False), "missing-barrier", "error", "(x, total)")
    assert found.iteration == (1,)
    assert "that store, iteration 0" in str(found)
    assert [found.code for found in static_hazards(total_in_memory.specialize(one_register=False))] == [found.code]


def test_using_one_register_gets_only_a_note(only):
    only(total_in_memory.check(floats(), floats(128), 2, True), "missing-barrier", "note", "(x, total)")


@simd_vf
def through_scalars(dst: UBuf[int32], tmp: UBuf[int32], mended: Const[bool]):
    StoreAlign(tmp, vf.Arange[int32](0), CreateMask[int32]())
    if mended:
        LocalMemBar[STORE, MemType.SCALAR_LOAD]()
    dst[0] = tmp[3]
    dst[0] = dst[0] + 1


def test_scalars_need_barriers_with_vectors_but_not_with_each_other(only):
    ints = np.zeros(64, np.int32)
    found = only(through_scalars.check(ints, ints.copy(), False), "missing-barrier", "error", "tmp[3]")
    assert "[MemType.VEC_STORE, MemType.SCALAR_LOAD]" in found.hint
    assert not through_scalars.check(ints, ints.copy(), True).findings


@simd_vf
def look_up(dst: UBuf[float32], table: UBuf[float32], indices: UBuf[uint32]):
    every = CreateMask[float32]()
    StoreAlign(table, Duplicate[float32](1.0), every)
    StoreAlign(dst, vf.Gather(table, LoadAlign(indices), every), every)


def test_a_gather_covers_only_its_indexed_bytes(only):
    indices = np.arange(64, 128, dtype=np.uint32)
    assert not look_up.check(floats(), floats(128), indices).findings
    indices[5] = 63
    assert only(look_up.check(floats(), floats(128), indices), "missing-barrier", "error", "Gather").lanes == (5,)


@simd_vf
def optional_tail(data: UBuf[float32], has_tail: uint16):
    for _ in range(has_tail):
        StoreAlign(data, LoadAlign(data) + 1.0, CreateMask[float32]())


def test_a_loop_that_stands_for_an_if_proves_no_race():
    assert not optional_tail.check(floats(), 1).findings
    assert not optional_tail.check(floats(), 2).ok
