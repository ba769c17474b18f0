import numpy as np
import pytest

import vfcompile as vf
from vfcompile import (
    Const,
    CreateMask,
    LoadAlign,
    LoadUnAlign,
    LoadUnAlignPre,
    MaskPattern,
    RegTensor,
    SpecialPurposeReg,
    StoreAlign,
    StoreUnAlign,
    StoreUnAlignPost,
    UBuf,
    UnalignRegForLoad,
    UnalignRegForStore,
    int32,
    simd_vf,
    uint16,
    uint32,
)
from vfruntime.analysis import static_hazards


def ints(count):
    return np.arange(count, dtype=np.int32)


@simd_vf
def copy_rows(data: UBuf[int32], src: UBuf[int32], width: uint32, primed: Const[bool], flushed: Const[bool]):
    x, reader, writer = RegTensor[int32](), UnalignRegForLoad(), UnalignRegForStore()
    if primed:
        LoadUnAlignPre(reader, src)
    for _ in range(4):
        LoadUnAlign(x, reader, src, width)
        StoreUnAlign(data, x, writer, width)
    if flushed:
        StoreUnAlignPost(data, writer, 0)


def test_whole_streams_are_clean_even_in_place():
    data = ints(20)
    assert not copy_rows.check(ints(20), data, 5, True, True).findings
    assert not copy_rows.check(data, data, 5, True, True).findings


def test_a_stream_with_no_flush(only):
    found = only(copy_rows.check(ints(20), ints(20), 5, True, False), "unflushed-store", "error", "StoreUnAlign(")
    assert "bytes 64 to 79 of `data`" in found.message
    only(copy_rows.check(ints(24), ints(24), 6, True, False), "unflushed-store", "warning", "StoreUnAlign(")
    with pytest.warns(vf.HazardWarning, match="StoreUnAlignPost"):
        copy_rows(ints(20), ints(20), 5, True, False)


def test_a_stream_with_no_priming(only):
    found = only(copy_rows.check(ints(20), ints(20), 5, False, True), "unprimed-load", "error", "LoadUnAlign(")
    assert (found.iteration, found.lanes) == ((0,), tuple(range(8)))
    with pytest.warns(vf.HazardWarning, match="LoadUnAlignPre"):
        copy_rows.interpret(ints(20), ints(20), 5, False, True)


@simd_vf
def strided(dst: UBuf[int32], src: UBuf[int32], stride: uint32):
    x, reader = RegTensor[int32](), UnalignRegForLoad()
    LoadUnAlignPre(reader, src + 1)
    for i in range(2):
        LoadUnAlign(x, reader, src + 1 + i * stride)
        StoreAlign(dst + i * 64, x, CreateMask[int32]())


def test_a_stream_that_jumps_without_priming_again(only):
    assert only(strided.check(ints(128), ints(200), 100), "unprimed-load", "error", "LoadUnAlign(").lanes == (0, 1, 2)
    assert not strided.check(ints(128), ints(200), 64).findings
    assert not static_hazards(strided.ir)


@simd_vf
def keep_some(dst: UBuf[int32], src: UBuf[int32], cleared: Const[bool], stores: uint16):
    y, stream = RegTensor[int32](), UnalignRegForStore()
    if cleared:
        vf.ClearSpr[SpecialPurposeReg.AR]()
    vf.Squeeze[int32, vf.GatherMaskMode.STORE_REG](y, LoadAlign(src), CreateMask[int32, MaskPattern.M3]())
    for _ in range(stores):
        StoreUnAlign(dst, y, stream)
    StoreUnAlignPost(dst, stream)


def test_a_store_through_an_inherited_ar(only):
    vf.ClearSpr[SpecialPurposeReg.AR]()
    only(keep_some.check(ints(64), ints(64), False, 1), "ar-not-cleared", "warning", "StoreUnAlign(")
    assert not keep_some.check(ints(64), ints(64), True, 1).findings


def test_a_squeeze_needs_exactly_one_store(only):
    only(keep_some.check(ints(64), ints(64), True, 0), "unstored-squeeze", "warning", "Squeeze")
    only(keep_some.check(ints(64), ints(64), True, 2), "unpaired-squeeze", "error", "StoreUnAlign(")


@pytest.mark.parametrize("tool", ["check", "verify", "trace"])
def test_arrays_and_ar_stay_as_they_were(tool):
    keep_some.interpret(ints(64), ints(64), True, 1)
    dst = ints(64)
    vf.ClearSpr[SpecialPurposeReg.AR]()
    getattr(keep_some, tool)(dst, ints(64), True, 1)
    assert vf.GetSpr[SpecialPurposeReg.AR]() == 0
    assert dst.tolist() == list(range(64))
