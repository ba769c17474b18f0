"""What a schedule reports and draws."""

import json
import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vfcompile as vf
from tests.frontend.harness import kernel_of
from tests.timing.programs import ADDS, BARRIER, EXP, LOAD, STORE, loop, op, random_programs, repeat, timed
from vfcompile import CreateMask, LoadAlign, StoreAlign, UBuf, float32, simd_vf

SUM = op("Add", "v1", "v1 v0")


@vf.simd_callee
def twice_exp(x: vf.RegTensor[float32]):
    return vf.Exp(vf.Exp(x))


def blamed(result):
    texts = [line.text for line in result.lines if line.line in result.bottleneck.lines]
    return {re.match(r" *(\w+)", text)[1] for text in texts}


@pytest.mark.parametrize(
    ("program", "kind", "words", "culprits"),
    [
        ([LOAD, ADDS, STORE], "start-up", "35 cycles", set()),
        ([loop(200, LOAD, ADDS, EXP, STORE)], "port", "SFU", {"Exp"}),
        ([loop(200, LOAD, repeat(4, ADDS), STORE)], "port", "execution units", {"Adds"}),
        ([loop(200, LOAD, repeat(3, STORE))], "port", "store port", {"StoreAlign"}),
        ([loop(20, LOAD, repeat(99, ADDS), STORE)], "chain", "101 instructions", {"LoadAlign", "Adds", "StoreAlign"}),
        ([op("Duplicate", "v1"), loop(200, LOAD, SUM), op("StoreAlign", "m1", "v1")], "chain", "to the next", {"Add"}),
        (
            [op("Duplicate", "v1"), loop(90, LOAD, repeat(60, ADDS), SUM), op("StoreAlign", "m1", "v1")],
            "chain",
            "62 instructions",
            {"LoadAlign", "Adds", "Add"},
        ),
        ([loop(200, LOAD, STORE, BARRIER)], "barrier", "200 of them", {"LocalMemBar"}),
        ([loop(200, loop(2, LOAD, STORE))], "loop-entry", "200 entries", {"for"}),
    ],
)
def test_the_bottleneck_is_named_with_its_lines(program, kind, words, culprits):
    result = timed(*program)
    assert (result.bottleneck.kind, blamed(result)) == (kind, culprits)
    assert words in result.bottleneck.message


def test_the_promised_gain_of_unrolling_is_what_unrolling_gives():
    plain = timed(loop(96, LOAD, repeat(40, ADDS), STORE))
    ways, gain = map(int, re.fullmatch(r"unroll by (\d).* about (\d+)% less time", plain.bottleneck.advice).groups())
    names = [f"v{way}" for way in range(ways)]
    body = [
        *(op("LoadAlign", name, "m0") for name in names),
        repeat(40, *(op("Adds", name, name) for name in names)),
        *(op("StoreAlign", "m1", name) for name in names),
    ]
    assert timed(loop(96 // ways, *body)).cycles / plain.cycles == pytest.approx(1 - gain / 100, abs=0.01)


def test_a_running_value_that_is_stored_cannot_be_split_into_accumulators():
    total, prefixes = (
        timed(op("Duplicate", "v1"), loop(200, LOAD, SUM, *inside), op("StoreAlign", "m1", "v1")).bottleneck.advice
        for inside in ([], [op("StoreAlign", "m2", "v1")])
    )
    assert "own accumulators" in total and "independent rows" in prefixes


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ("y = (y + x / y) * 0.5", "independent rows"),
        ("y = y * 0.9 + x", "independent rows"),
        ("y = y + Exp(x) * x", "own accumulators"),
        ("y = Select(x, y, x > y)", "own accumulators"),
        ("p[i] = p[i + 1] * 2.0", "whole registers"),
    ],
)
def test_only_what_can_be_regrouped_is_told_to_use_accumulators(step, advice):
    body = f"x = LoadAlign(p)\ny = x\nfor i in range(200):\n    {step}\nStoreAlign(p, y, CreateMask[float32]())"
    assert advice in kernel_of(body, "p: UBuf[float32]").schedule(np.ones(256, np.float32)).bottleneck.advice


def test_a_callee_from_another_file_is_blamed_at_its_call():
    body = "for i in range(200):\n    StoreAlign(p, twice_exp(LoadAlign(p)), CreateMask[float32]())"
    result = kernel_of(body, "p: UBuf[float32]", twice_exp=twice_exp).schedule(np.ones(64, np.float32))
    assert blamed(result) == {"StoreAlign"}
    assert len(re.findall(r" \* +\d+  ", str(result))) == 1


def test_a_scalar_load_does_not_wait_for_vector_stores():
    @simd_vf
    def scale_rows(dst: UBuf[float32], factors: UBuf[float32]):
        for i in range(200):
            StoreAlign(dst + i * 64, LoadAlign(dst + i * 64) * factors[i], CreateMask[float32]())

    result = scale_rows.schedule(np.ones(12800, np.float32), np.ones(200, np.float32))
    assert result.cycles < 1.5 * result.lower_bound


def test_the_figures_of_a_loop_that_saturates_the_sfu():
    result = timed(loop(1000, LOAD, EXP, STORE))
    assert result.lower_bound == 23 + 1000 * 4 // 2 + 12
    assert result.microseconds == result.cycles / 1650
    assert result.ops_per_cycle == 1000 / result.cycles
    assert result.units["unit 0 SFU"] == pytest.approx(1, abs=0.05) and result.units["unit 0 ALU"] == 0
    assert (result.peak_registers, result.notes) == (1, [])
    assert re.search(r"1,000 \* +\d+ +Exp\(v0", str(result))


@given(random_programs(st.integers(0, 200)))
def test_the_lines_add_up_to_the_call(program):
    result = timed(*program)
    assert sum(line.cycles for line in result.lines) + 23 + 12 == pytest.approx(result.cycles, rel=0.01)
    assert result.bottleneck.advice.split()[0] in str(result)


@pytest.mark.parametrize("live", [32, 33, 100])
def test_spills_are_owned_up_to(live):
    names = [f"v{number}" for number in range(live)]
    result = timed(*(op("LoadAlign", name, "m0") for name in names), *(op("StoreAlign", "m1", name) for name in names))
    assert result.peak_registers == live
    assert any("spills are not counted" in note for note in result.notes) == (live > 32)


@simd_vf
def root(dst: UBuf[float32]):
    StoreAlign(dst, vf.Sqrt(LoadAlign(dst)), CreateMask[float32]())


def test_assumed_costs_are_owned_up_to():
    (note,) = root.schedule(np.ones(64, np.float32)).notes
    assert "Sqrt" in note and "assumed" in note


def test_a_kernel_with_no_vector_work_takes_start_up_and_drain():
    @simd_vf
    def idle(count: vf.uint32):
        for _ in range(count):
            pass

    result = idle.schedule(5)
    assert result.cycles == result.lower_bound == 35
    assert "start-up" in result._repr_html_()


def test_source_text_stays_text_in_the_picture():
    @simd_vf
    def copy(d: UBuf[float32]):
        x = LoadAlign(d)  # <b>&"中文"
        StoreAlign(d, x, CreateMask[float32]())

    result = copy.schedule(np.ones(64, np.float32))
    assert 'x = LoadAlign(d)  # <b>&"中文"' in "".join(ElementTree.fromstring(result.to_svg()).itertext())
    assert "<b>" not in result._repr_html_()


def test_the_picture_shows_the_window_asked_for():
    result = timed(loop(5000, LOAD, EXP, STORE))
    assert "Exp, line" in result.to_svg() and "not simulated" not in result.to_svg()
    assert "not simulated" in result.to_svg(5000, 50) and "Exp, line" not in result.to_svg(5000, 50)
    assert f"to {result.cycles - 12}<" in result.to_svg(result.cycles - 50)
    with pytest.raises(vf.ArgumentError, match="cannot draw"):
        result.to_svg(result.cycles)


def test_the_chrome_trace_has_each_event_once_and_no_overlap_on_a_track():
    result = timed(loop(5000, LOAD, EXP, STORE, BARRIER, BARRIER))
    slices = [record for record in json.loads(result.to_chrome_trace())["traceEvents"] if record["ph"] == "X"]
    assert sum("line" in record["args"] for record in slices) == len(result.events)
    ordered = sorted((record["tid"], record["ts"], record["dur"]) for record in slices)
    assert all(a[0] != b[0] or a[1:] == b[1:] or a[1] + a[2] <= b[1] + 1e-9 for a, b in pairwise(ordered))
    assert min(duration for _, _, duration in ordered) == 0.001  # Perfetto keeps whole nanoseconds
    assert max(start for _, start, _ in ordered) == pytest.approx(result.cycles / 1000, rel=0.001)
