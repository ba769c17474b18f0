"""A loop's unchecked copy must stop exactly where a check would fail, however its addresses move or wrap."""

import math
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import settings

import vfcompile as vf
from tests.engines import EMULATED_TARGETS, RUNNABLE_TARGETS, Prediction, engine_for, observe
from tests.guarded import guarded
from vfcompile import Const, PostLiteral, RoundMode, UBuf, float32, half, int8, int32, int64, simd_vf, uint8, uint32
from vfruntime.machine import bind

CASES = 4 * settings().max_examples
engine_once = cache(engine_for)


def hold_to_the_oracle(graph, sizes, dtype, *scalars):
    """Returns the code of the error, if any."""

    def arguments():
        rng = random.Random(1)
        return bind(graph, [*(guarded(rng.randbytes(size), "end").view(dtype) for size in sizes), *scalars])

    interpreted, prediction = observe(engine_once(graph, "interpreter"), arguments()), Prediction(graph, arguments())
    if not (interpreted.error and interpreted.error.code == "undefined-lanes"):
        assert bool(interpreted.error) == bool(prediction.stop), (sizes, scalars)
        assert interpreted.memory == prediction.memory(interpreted), (sizes, scalars)
    for target in RUNNABLE_TARGETS.keys() & {"host", "avx2", "avx512"} | EMULATED_TARGETS.keys():
        native = observe(engine_once(graph, target), arguments())
        assert native.comparable() == interpreted.comparable(), (target, sizes, scalars)
    return interpreted.error and interpreted.error.code


@simd_vf
def walk(
    dst: UBuf[int32], src: UBuf[int32], origin: int64, stride: int32, count: uint32, trips: int32, index: Const[type]
):
    x = vf.RegTensor[int32]()
    place = index(origin)
    for i in range(trips, 0, -1):
        vf.LoadAlign(x, src + index(origin + (trips - i) * stride))
        vf.StoreAlign[int32, PostLiteral.POST_MODE_UPDATE](dst, x, 64, vf.UpdateMask[int32](count))
        vf.Store(dst + place, x, 3)
        place = index(place - stride)


@pytest.mark.parametrize("index", [uint8, int8, uint32, int64], ids=repr)
def test_addresses_that_move_and_wrap(index):
    rng, graph, errors = random.Random(0), walk.specialize(index=index), []
    for _ in range(CASES):
        sizes = [rng.choice([8192, 8192, 4 * rng.randrange(900)]) for _ in range(2)]
        origin = rng.choice([0, 8, 96, 120, 248, 640, -8, 2**32 - 8, 2**32 + 64])
        stride = rng.choice([0, 8, 8, 24, 64, -8, -64, 4, 2**31 - 8, -(2**31)])
        count = rng.choice([rng.randrange(700), 2**32 - 1])
        errors.append(hold_to_the_oracle(graph, sizes, np.int32, origin, stride, count, rng.randrange(-1, 11)))
    assert CASES / 10 < errors.count(None) < CASES * 0.9


@simd_vf
def stream(dst: UBuf[uint8], src: UBuf[uint8], skip: uint32, take: uint32, trips: uint32, lane: Const[type]):
    """Appends runs of changing length, then squeezed lanes. An odd `trips` leaves the second stream unflushed."""
    out, rest = dst.view(lane) + skip, dst.view(lane) + vf.lanes(lane) * trips + skip
    first, second = vf.UnalignRegForStore(), vf.UnalignRegForStore()
    for i in range(trips):
        vf.StoreUnAlign(out, vf.LoadAlign(src + i * 256).view(lane), first, take * (i + 1) % (vf.lanes(lane) + 1))
    vf.StoreUnAlignPost(out, first, 0)
    vf.ClearSpr[vf.SpecialPurposeReg.AR]()
    for i in range(trips):
        x = vf.LoadAlign(src + i * 256)
        vf.StoreUnAlign(rest, vf.Squeeze[lane, vf.GatherMaskMode.STORE_REG](x.view(lane), x < uint8(take)), second)
    if trips % 2 == 0:
        vf.StoreUnAlignPost(rest, second)


@pytest.mark.parametrize("lane", [uint8, vf.uint16, uint32], ids=repr)
def test_streams_write_whole_blocks_and_nothing_else(lane):
    rng, graph, errors = random.Random(0), stream.specialize(lane=lane), []
    for _ in range(CASES // 2):
        trips = rng.randrange(7)
        sizes = rng.choice([4096, 256 * trips + rng.randrange(300)]), 256 * trips
        take = rng.choice([1, 3, 16, 255, rng.randrange(256)])
        errors.append(hold_to_the_oracle(graph, sizes, np.uint8, rng.choice([0, rng.randrange(40)]), take, trips))
    assert CASES / 10 < errors.count(None) < CASES // 2


@simd_vf
def one_by_one(dst: UBuf[uint8], src: UBuf[uint8], skip: uint32, trips: uint32, lane: Const[type]):
    out, writer = dst.view(lane) + skip, vf.UnalignRegForStore()
    for i in range(trips):
        vf.StoreUnAlign(out, vf.LoadAlign(src + i * 32).view(lane), writer, 1)
    if trips % 2 == 0:
        vf.StoreUnAlignPost(out, writer, 0)


@pytest.mark.parametrize("lane", [uint8, half, uint32, int64], ids=repr)
def test_a_stream_of_single_lanes(lane):
    rng, graph, errors = random.Random(0), one_by_one.specialize(lane=lane), []
    for _ in range(CASES // 4):
        skip, trips = rng.choice([0, rng.randrange(40)]), rng.randrange(70)
        size = max(vf.sizeof(lane) * (skip + trips) + rng.choice([0, 0, 500, -1, -40]), 0)
        errors.append(hold_to_the_oracle(graph, (size, 4096), np.uint8, skip, trips))
    assert 0 < errors.count(None) < len(errors)


@simd_vf
def through_half(dst: UBuf[int8], src: UBuf[float32], trips: uint32, first: Const[RoundMode]):
    trait = vf.CastTrait(vf.RegLayout.ZERO, vf.SatMode.SAT, vf.MaskMergeMode.ZEROING, RoundMode.CAST_RINT)
    for i in range(trips):
        halves = vf.Cast[half, float32, vf.CastTrait(trait[0], trait[1], trait[2], first)](vf.LoadAlign(src + i * 64))
        codes = vf.Cast[int8, half, trait](halves)
        vf.StoreAlign[int8, vf.StoreDist.DIST_PACK4_B32](dst + i * 64, codes, vf.CreateMask[float32]())


def test_rounding_to_odd_and_then_to_an_integer_rounds_once(run):
    ties = np.arange(-131, 131, dtype=np.float32) + 0.5
    special = np.float32([np.nan, np.inf, -np.inf, 1e30, -1e30, 1e-40, 65520])
    src = np.resize(np.concatenate([ties, np.nextafter(ties, 999), np.nextafter(ties, -999), special]), 13 * 64)
    once = [0 if math.isnan(x) else round(min(max(x, -128), 127)) for x in src.tolist()]
    dst = np.zeros(src.size, np.int8)
    run(through_half, dst, src, 13, RoundMode.CAST_ODD)
    assert dst.tolist() == once
    run(through_half, dst, src, 13, RoundMode.CAST_RINT)
    assert dst[0] == -128 and dst[262 + 131] == 0 != once[262 + 131]  # just over a half, which half makes a tie


@simd_vf
def long_scalar_chain(dst: UBuf[int32], src: UBuf[int32], stride: int32, length: Const[int]):
    for i in range(3):
        at = src + i * 64
        for _ in vf.static_range(length):
            at = at + stride
        vf.StoreAlign(dst + i * 64, vf.LoadAlign(at - length * stride), vf.CreateMask[int32]())


@pytest.mark.parametrize("length", [10, 1000])
def test_a_short_vector_body_may_have_any_number_of_scalar_ops(length):
    dst, src = np.zeros(192, np.int32), np.arange(192, dtype=np.int32)
    long_scalar_chain(dst, src, 8, length)
    assert dst.tolist() == list(range(192))


@simd_vf
def long_chains_for_the_tail(dst: UBuf[int32], src: UBuf[int32], count: uint32, seed: int32):
    filler = vf.LoadAlign(src)
    for _ in vf.static_range(600):
        filler, seed = filler * 3 + 1, seed * 5 + 1
    for i in range(2):
        x = vf.Select(vf.LoadAlign(src + i * 64), filler + seed, vf.UpdateMask[int32](count))
        vf.StoreAlign(dst + i * 64, x, vf.CreateMask[int32]())


def test_a_value_that_only_the_tail_needs_may_take_any_number_of_ops():
    dst, src = np.zeros(128, np.int32), np.arange(128, dtype=np.int32)
    long_chains_for_the_tail(dst, src, 100, 7)
    fillers = [(lane * 3**600 + 3**600 // 2 + 7 * 5**600 + 5**600 // 4) % 2**32 for lane in range(36, 64)]
    assert dst.view(np.uint32).tolist() == [*range(100), *fillers]


@simd_vf
def shuffled_at_two_widths(data: UBuf[uint8]):
    x = vf.LoadAlign(data)
    for _ in vf.static_range(40):
        low, high = vf.Interleave(x.view(vf.uint16), x.view(vf.uint16) + 1)
        even, odd = vf.DeInterleave(low.view(uint32), high.view(uint32))
        x, _ = vf.Interleave(even.view(uint8), odd.view(uint8))
    vf.StoreAlign(data, x, vf.CreateMask[uint8]())


def test_a_long_chain_of_shuffles_and_views():
    assert hold_to_the_oracle(shuffled_at_two_widths.ir, [256], np.uint8) is None
