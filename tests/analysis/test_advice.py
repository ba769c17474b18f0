import runpy

import numpy as np
import pytest

import vfcompile as vf
from vfcompile import Const, CreateMask, LoadAlign, StoreAlign, UBuf, UpdateMask, int32, simd_vf, uint16, uint32
from vfruntime.analysis import follower
from vfruntime.analysis.pressure import peak_pressure
from vfruntime.types import Kind


def ints(count=64):
    return np.arange(count, dtype=np.int32)


def holding(tmp_path, count):
    """A kernel that loads `count` registers before a loop that uses them all."""
    lines = ["from vfcompile import *", "@simd_vf", "def kernel(dst: UBuf[int32], src: UBuf[int32], n: uint16):"]
    lines += [f"    x{k} = LoadAlign(src + {8 * k})" for k in range(count)]
    lines += ["    for i in range(n):", "        y = LoadAlign(dst + i * 64)"]
    lines += [f"        y = y + x{k}" for k in range(count)]
    lines += ["        StoreAlign(dst + i * 64, y, CreateMask[int32]())"]
    path = tmp_path / f"holding{count}.py"
    path.write_text("\n".join(lines) + "\n")
    return runpy.run_path(path)["kernel"]


def test_more_live_registers_than_the_device_has(tmp_path, only):
    fits = holding(tmp_path, 31)
    assert peak_pressure(fits.ir)[Kind.REG].registers == 32
    assert not fits.check(ints(), ints(600), 1).findings
    found = only(holding(tmp_path, 32).check(ints(), ints(600), 1), "register-spill", "note", "y = ")
    assert ("33 vector registers" in found.message, "stack" in found.message) == (True, False)
    assert "stack" in holding(tmp_path, 56).check(ints(), ints(600), 1).findings[0].message


@simd_vf
def branching(dst: UBuf[int32], n: uint32):
    x = LoadAlign(dst)
    for i in range(n):
        if i > 1:
            x = x + 1
    StoreAlign(dst, x, CreateMask[int32]())


@simd_vf
def repeated(dst: UBuf[int32], n: uint32):
    for _ in range(n):
        vf.ClearSpr[vf.SpecialPurposeReg.AR]()


@simd_vf
def stepped(dst: UBuf[int32], n: uint32):
    for i in range(0, n, 64):
        StoreAlign(dst + i, vf.Arange[int32](0), CreateMask[int32]())


@simd_vf
def five_deep(dst: UBuf[int32], n: uint16):
    for _a in range(n):
        for _b in range(n):
            for _c in range(n):
                for _d in range(n):
                    for e in range(n):
                        dst[e] = 1


def test_loops_that_are_no_hardware_loops(only):
    assert "branches" in only(branching.check(ints(), 4), "software-loop", "note", "for i").message
    assert "steps of 1" in only(stepped.check(ints(), 64), "software-loop", "note", "for i").message
    assert "4 deep" in only(five_deep.check(ints(), 1), "software-loop", "note", "for _a").message


def test_a_loop_of_more_trips_than_uint16_holds(monkeypatch):
    monkeypatch.setattr(follower, "MAX_EXECUTED", 10)
    assert [found.code for found in repeated.check(ints(), 65536).findings] == ["incomplete", "software-loop"]
    assert [found.code for found in repeated.check(ints(), 65535).findings] == ["incomplete"]


@simd_vf
def copy(dst: UBuf[int32], src: UBuf[int32]):
    StoreAlign(dst, LoadAlign(src), CreateMask[int32]())


def test_views_that_cannot_both_be_aligned(only):
    data = ints(200)
    assert "260 bytes" in only(copy.check(data[:64], data[65:]), "misaligned-view", "note", "def copy").message
    assert not copy.check(data[:64], data[72:]).findings
    assert not copy.check(ints(), data[1:]).findings


def test_arrays_that_do_not_fit_ub(only):
    data = ints(248 * 256)
    only(copy.check(ints(), data), "ub-overflow", "note", "def copy")
    assert not copy.check(data, data).findings


@simd_vf
def tiles(dst: UBuf[int32], swapped: Const[bool]):
    for row in range(2):
        for column in range(3):
            if swapped:
                at = vf.CreateAddrReg[int32](column, 64, row, 192)
            else:
                at = vf.CreateAddrReg[int32](row, 192, column, 64)
            StoreAlign(dst, vf.Arange[int32](0), at, CreateMask[int32]())


def test_an_address_register_takes_the_loop_counters_in_order(only):
    only(tiles.check(ints(384), True), "address-register", "error", "(column, 64")
    assert not tiles.check(ints(384), False).findings


@simd_vf
def second_half(dst: UBuf[int32], count: uint32, form: Const[int]):
    rest = count - 64
    if form == 1:
        rest = uint32(max(int32(rest), 0))
    if form == 2:
        rest = rest + 64
    if form == 3:
        StoreAlign(dst, vf.Duplicate[uint32](rest).view(int32), CreateMask[int32]())
    else:
        StoreAlign(dst, vf.Arange[int32](0), UpdateMask[int32](rest))


def test_a_scalar_that_wraps(only):
    found = only(second_half.check(ints(), 10, 0), "scalar-overflow", "warning", "count - 64")
    assert found.message == "-54 does not fit uint32, and wraps to 4294967242"
    only(second_half.check(ints(), 10, 3), "scalar-overflow", "note", "count - 64")


@pytest.mark.parametrize(("count", "form"), [(100, 0), (10, 1), (10, 2)])
def test_a_wrap_that_a_cast_or_a_sum_undoes_is_clean(count, form):
    assert not second_half.check(ints(), count, form).findings


@simd_vf
def constant_count(dst: UBuf[int32], count: Const[uint32]):
    rest = count - 64
    StoreAlign(dst, vf.Arange[int32](0), UpdateMask[int32](rest))


def test_a_wrap_among_constants(only):
    only(constant_count.check(ints(), 10), "scalar-overflow", "warning", "count - 64")
    assert not constant_count.check(ints(), 100).findings
