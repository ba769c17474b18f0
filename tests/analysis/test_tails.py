"""Slips with counts, tails and layouts. Each case is a kernel, the text that breaks it, and the text that mends it."""

import numpy as np
import pytest

from tests.frontend.harness import kernel_of

BEFORE = """
FIRST, SUM = MaskPattern.VL1, ReduceType.SUM
ZERO, ONE = RegLayout.ZERO, RegLayout.ONE
"""
PARAMETERS = "dst: UBuf[float32], src: UBuf[float32], halves: UBuf[half], count: uint32"
EACH = "for i in range(CeilDivision(count, 64)):\n    "
TRAIT = "CastTrait({}, SatMode.UNKNOWN, MaskMergeMode.ZEROING, RoundMode.UNKNOWN)"
NARROWING = "Cast[half, float32, CastTrait({}, SatMode.NO_SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)]"
PACK = "StoreAlign[half, StoreDist.DIST_PACK_B32](halves + i * 64"
TOTAL = "\nStoreAlign(dst, Reduce[SUM](total), CreateMask[float32, FIRST]())"
MASK = "m = UpdateMask[float32](count)\n    "
CASES = {
    "a mask for each of two outputs": (
        f"{EACH}{MASK}x = LoadAlign(src + i * 64)\n    StoreAlign(dst + i * 64, x, m)\n    "
        "StoreAlign(src + i * 64, x * 2.0, {})",
        ("UpdateMask[float32](count)", "m"),
        "empty-mask",
    ),
    "a mask for the op and another for its store": (
        f"{EACH}{MASK}StoreAlign(dst + i * 64, Exp(LoadAlign(src + i * 64), m), {{}})",
        ("UpdateMask[float32](count)", "m"),
        "empty-mask",
    ),
    "a count of halves that runs out in whole registers": (
        f"count = 256\n{EACH}StoreAlign(dst + i * 64, LoadAlign(src + i * 64), UpdateMask[{{}}](count))",
        ("half", "float32"),
        "mask-width",
    ),
    "a packing store counted in its narrow type": (
        f"{EACH}{PACK}, {NARROWING.format('ZERO')}(LoadAlign(src + i * 64)), UpdateMask[{{}}](count))",
        ("half", "float32"),
        "mask-width",
    ),
    "a packing store of the odd layout": (
        f"{EACH}{PACK}, {NARROWING}(LoadAlign(src + i * 64)), UpdateMask[float32](count))",
        ("ONE", "ZERO"),
        "cast-layout",
    ),
    "a plain store of a narrowing cast under its source's mask": (
        f"count %= 64\n{EACH}{MASK}y = {NARROWING.format('ZERO')}(LoadAlign(src), m)\n    "
        "StoreAlign[half, StoreDist.{}](halves, y, m)",
        ("DIST_NORM", "DIST_PACK_B32"),
        "cast-layout",
    ),
    "the odd layout of an unpacking load": (
        f"{EACH}x = LoadAlign[half, LoadDist.DIST_UNPACK_B16](halves + i * 64)\n    "
        f"StoreAlign(dst + i * 64, Cast[float32, half, {TRAIT}](x), UpdateMask[float32](count))",
        ("ONE", "ZERO"),
        "cast-layout",
    ),
    "a tail that is added after the loop": (
        "acc = Duplicate[float32](0.0)\nfor i in range(4):\n    acc = acc + LoadAlign(src + i * 64)\n"
        f"left = count % 64\nm = UpdateMask[float32](left)\nx = LoadAlign(src + 256)\ntotal = {{}}{TOTAL}",
        ("Add(acc, x, m)", "acc + Abs(x, m)"),
        "zeroed-accumulator",
    ),
    "a tail that is added after a loop of fused ops": (
        "total = Duplicate[float32](0.0)\nfor i in range(4):\n    x = LoadAlign(src + i * 64)\n"
        "    MulAddDst(total, x, x, CreateMask[float32]())\nleft = count % 64\n"
        f"Add[float32, MaskMergeMode.{{}}](total, total, LoadAlign(src + 256), UpdateMask[float32](left)){TOTAL}",
        ("ZEROING", "MERGING"),
        "zeroed-accumulator",
    ),
    "an unrolled sum that starts from a load": (
        "total = LoadAlign(src)\ncount -= 64\nfor i in static_range(1, 5):\n    "
        f"{MASK}Add[float32, MaskMergeMode.{{}}](total, total, LoadAlign(src + i * 64), m){TOTAL}",
        ("ZEROING", "MERGING"),
        "zeroed-accumulator",
    ),
    "one Max from its neutral value": (
        "top = Duplicate[float32](-1e30)\ncount %= 64\n"
        "Max[float32, MaskMergeMode.{}](top, top, -LoadAlign(src), UpdateMask[float32](count))\n"
        "StoreAlign(dst, Reduce[ReduceType.MAX](top), CreateMask[float32, FIRST]())",
        ("ZEROING", "MERGING"),
        "zeroed-accumulator",
    ),
    "a running Max of a zeroed tail": (
        f"top = Duplicate[float32](-1e30)\n{EACH}{MASK}x = Muls(LoadAlign(src + i * 64), -2.0, m)\n    {{}}\n"
        "StoreAlign(dst, Reduce[ReduceType.MAX](top), CreateMask[float32, FIRST]())",
        ("top = Max(top, x)", "Max[float32, MaskMergeMode.MERGING](top, top, x, m)"),
        "zeroed-accumulator",
    ),
    "the least of a zeroed tail": (
        "count %= 64\nm = UpdateMask[float32](count)\n"
        "StoreAlign(dst, Reduce[ReduceType.MIN](Abs(LoadAlign(src), m), {}), CreateMask[float32, FIRST]())",
        ("CreateMask[float32]()", "m"),
        "zeroed-accumulator",
    ),
    "one count for every short row": (
        "count %= 64\nfor row in range(4):\n    left = count\n    "
        "StoreAlign(dst + row * 48, LoadAlign(src + row * 48), UpdateMask[float32]({}))",
        ("count", "left"),
        "empty-mask",
    ),
    "a reduction under the loop's last mask": (
        f"acc = Duplicate[float32](0.0)\nm = CreateMask[float32]()\n{EACH}{MASK}"
        "Add[float32, MaskMergeMode.MERGING](acc, acc, LoadAlign(src + i * 64), m)\n"
        "StoreAlign(dst, Reduce[SUM](acc, {}), CreateMask[float32, FIRST]())",
        ("m", "CreateMask[float32]()"),
        "zeroed-accumulator",
    ),
}


def codes_and_outputs(body, count=300):
    arrays = np.zeros(512, np.float32), np.ones(512, np.float32), np.full(512, 3, np.float16)
    kernel = kernel_of(body, PARAMETERS, BEFORE)
    codes = {found.code for found in kernel.check(*arrays, count).findings}
    kernel.interpret(*arrays, count)
    return codes, [array.tolist() for array in arrays]


@pytest.mark.parametrize("name", CASES)
def test_a_slip_changes_the_result_and_is_found_and_its_mended_twin_is_clean(name):
    body, texts, code = CASES[name]
    (broken_codes, broken), (mended_codes, mended) = (codes_and_outputs(body.format(text)) for text in texts)
    assert (broken_codes, mended_codes) == ({code}, set())
    assert broken != mended


COPY = "StoreAlign(dst + {0}, LoadAlign(src + {0}), UpdateMask[float32](count))"


@pytest.mark.parametrize("count", [0, 1, 64, 100, 128, 300])
@pytest.mark.parametrize(
    "body",
    [
        f"for i in range(8):\n    {COPY.format('i * 64')}",
        f"for i in range(4):\n    {COPY.format('i * 128')}\n    {COPY.format('i * 128 + 64')}",
        f"for i in range(8):\n    {COPY.format('(7 - i) * 64')}",
        f"acc = Duplicate[float32](-9.0)\nm = CreateMask[float32]()\ncount = min(count, 64)\n{EACH}{MASK}"
        "Max[float32, MaskMergeMode.MERGING](acc, acc, LoadAlign(src), m)\n"
        "StoreAlign(dst, Reduce[ReduceType.MAX](acc, m), CreateMask[float32, FIRST]())",
        "mean = Duplicate[float32](0.0)\nfor i in range(4):\n    mean = mean + LoadAlign(src + i * 64)\n"
        f"total = Duplicate[float32](0.0)\n{EACH}{MASK}total = total + Add(LoadAlign(src + i * 64), mean, m){TOTAL}",
        f"total = Duplicate[float32](0.0)\n{EACH}{MASK}y = Duplicate[float32](0.5)\n    "
        f"Min(y, y, LoadAlign(src + i * 64), m)\n    total = total + y{TOTAL}",
        "for i in range(4):\n    StoreAlign(halves.view(float32) + i * 64, LoadAlign(src), UpdateMask[half](count))",
        f"top = Duplicate[float32](-1e30)\n{EACH}{MASK}top = Max(top, Abs(LoadAlign(src + i * 64), m))\n"
        "StoreAlign(dst, Reduce[ReduceType.MAX](top), CreateMask[float32, FIRST]())",
    ],
    ids=["spare trips", "unrolled", "backwards", "one trip", "a shift", "a clamp", "a wider view", "magnitudes"],
)
def test_spare_trips_and_lanes_are_no_slip(body, count):
    assert not codes_and_outputs(body, count)[0]
