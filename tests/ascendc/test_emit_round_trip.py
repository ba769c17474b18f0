"""A kernel that is emitted and imported again gives the same bits."""

import copy

import numpy as np
import pytest
from hypothesis import given

import vfcompile as vf
from tests.ascendc import scalar_programs
from tests.ascendc.emit_support import harness_for, kernel_from, outcome, reimported
from tests.example_calls import EXAMPLES, recorded_calls
from tests.isa.selection import EXHAUSTIVE, KEYS
from tests.random_kernels import random_kernels
from vfcompile import LoadAlign, StoreAlign, UBuf, int8, int16, int64, simd_vf

READINGS = ("wrap", "keep_sign")


def assert_survives(graph, arguments, readings=READINGS[:1]):
    """`arguments` makes them anew for each run."""
    before = outcome(graph, arguments())
    for reading in readings:
        assert outcome(reimported(graph, reading), arguments()) == before


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    calls = recorded_calls(name, engine="interpreter")
    assert calls
    for kernel, args in calls:
        chosen, arguments = kernel.select(args, {})
        assert_survives(chosen.graph, lambda arguments=arguments: copy.deepcopy(arguments))


@given(case=random_kernels())
def test_random_kernels(tmp_path_factory, case):
    graph = case.load(tmp_path_factory.getbasetemp()).ir
    assert_survives(graph, case.arguments, READINGS[: 1 + ("Shift" in str(graph))])


@pytest.mark.parametrize("seed", range(300 if EXHAUSTIVE else 6))
def test_random_scalar_programs(seed):
    assert_survives(kernel_from(scalar_programs.Program(seed).source).ir, lambda: scalar_programs.arguments(seed))


@pytest.mark.parametrize("key", [key for key in KEYS if not key.startswith("undefined")])
def test_every_entry_of_the_table(key):
    harness = harness_for(key)
    assert_survives(harness.graph, lambda: harness.arrays(0))


def shifted(value, count, width, keeps_sign):
    if count < 0:
        return value >> -count
    bits = (value << min(count, width)) % 2**width
    if keeps_sign and count < width:
        bits = bits % 2 ** (width - 1) + (value < 0) * 2 ** (width - 1)
    return bits - (bits >> width - 1 << width)


@pytest.mark.parametrize("dtype", [int8, int16, int64])
@pytest.mark.parametrize("chosen", [None, *READINGS])
def test_a_signed_left_shift_is_the_kernels_under_either_reading(dtype, chosen):
    lanes, width = vf.lanes(dtype), 8 * dtype.size

    @simd_vf(signed_shift=chosen)
    def shifts(out: UBuf[dtype], src: UBuf[dtype], counts: UBuf[dtype], count: int16):
        x, by = LoadAlign(src), LoadAlign(counts)
        for k, y in enumerate((x << 1, x << count, x << by, x >> -by)):
            StoreAlign(out + k * lanes, y, vf.CreateMask[dtype]())

    src = np.random.default_rng(0).integers(-(2**63), 2**63, lanes).astype(dtype)
    counts = np.resize([0, 1, 3, width - 1, width, width + 1, -1, -width], lanes).astype(dtype)
    for reading in READINGS:
        graph = reimported(shifts.ir, reading)
        for count in (0, 3, width - 1, width):
            out = np.zeros((4, lanes), dtype)
            graph.interpret(out, src, counts, count)
            rows = [[1] * lanes, [count] * lanes, counts.tolist(), counts.tolist()]
            pairs = [zip(src.tolist(), row, strict=True) for row in rows]
            assert out.tolist() == [[shifted(*pair, width, chosen != "wrap") for pair in row] for row in pairs]
