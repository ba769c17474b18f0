import html
import json
import re
from typing import TypeVar

import numpy as np
import pytest

import vfcompile as vf
from vfcompile import LoadAlign, StoreAlign, UBuf, UpdateMask, float32, simd_callee, simd_vf, uint16, uint32
from vfruntime.analysis import tracer

T = TypeVar("T")


@simd_callee
def doubled(x: vf.RegTensor[float32]):
    return x + x


@simd_vf
def scale(dst: UBuf[float32], src: UBuf[float32], count: uint32):
    for i in range(vf.CeilDivision(count, 64)):
        x = LoadAlign(src + i * 64)  # </script><b>不</b>
        mask = UpdateMask[float32](count)
        y = doubled(x)
        StoreAlign(dst + i * 64, y, mask)


SRC = np.arange(100, dtype=np.float32)
DST = np.zeros(100, np.float32)


def page_data(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


def test_steps_have_their_line_iteration_and_values():
    trace = scale.trace(DST, SRC, 100)
    assert [(step.op, step.iteration) for step in trace] == [
        (op, (i,)) for i in range(2) for op in ("LoadAlign", "UpdateMask", "Add", "StoreAlign")
    ]
    store = trace[-1]
    assert store.values["y"][:36].tolist() == (SRC[64:] * 2).tolist()
    assert store.values["mask"].tolist() == [True] * 36 + [False] * 28
    assert store.memory == "wrote dst[64:100]"
    assert (trace.complete, trace.error) == (True, None)


def test_the_table_marks_undefined_lanes():
    table = re.sub(" +", " ", str(scale.trace(DST, SRC, 100)))
    assert "1 LoadAlign x = [64.0 65.0 66.0 67.0 ... ? ?]; read src[64:100]" in table
    assert "1 UpdateMask mask = lanes 0-35 of 64; count = 0" in table


def test_filters_give_the_same_before_and_after_the_run():
    whole = scale.trace(DST, SRC, 100)
    call = whole[-1].line - 1
    chosen = whole.filter(line=call, iteration=1, lane=[35, 36])
    assert "Add" in [step.op for step in chosen]
    assert "y = [198.0 ?]" in str(chosen)
    assert str(scale.trace(DST, SRC, 100, line=call, iteration=1, lane=[35, 36])) == str(chosen)


@simd_vf
def nested(dst: UBuf[float32], n: uint16):
    for row in range(n):
        for column in range(n):
            dst[row * n + column] = 1.0


def test_a_tuple_chooses_nested_iterations():
    trace = nested.trace(DST, 3)
    assert [step.iteration for step in trace.filter(iteration=(2, 1))] == [(2, 1)]
    assert [step.iteration[0] for step in trace.filter(iteration=range(1, 3))] == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("options", [{"lane": 256}, {"lane": -1}, {"line": "3"}, {"iteration": 1.5}])
def test_a_bad_filter_is_refused(options):
    with pytest.raises(vf.ArgumentError):
        scale.trace(DST, SRC, 100, **options)


def test_a_fault_ends_the_trace():
    trace = nested.trace(DST[:4], 3)
    assert (len(trace), trace.complete, trace.error.code) == (4, False, "out-of-bounds")
    assert "incomplete" in str(trace)


def test_the_limit_counts_kept_steps(monkeypatch):
    monkeypatch.setattr(tracer, "MAX_STEPS", 5)
    assert (len(nested.trace(DST, 3)), nested.trace(DST, 3).complete) == (5, False)
    assert nested.trace(DST, 3, iteration=2).complete


def test_a_long_table_keeps_both_ends():
    trace = nested.trace(np.zeros(144, np.float32), 12)
    assert "44 more steps" in str(trace)
    assert str(trace).endswith("wrote dst[143:144]")
    assert len(trace.table().splitlines()) == 145


def test_the_page_stands_alone_and_keeps_source_as_text(tmp_path):
    trace = scale.trace(DST, SRC, 100)
    page = trace.to_html(tmp_path / "trace.html")
    assert (tmp_path / "trace.html").read_text(encoding="utf-8") == page
    assert not re.search(r"<b>|https?:|src=|href=", page)
    data = page_data(page)
    assert any(text.endswith("# </script><b>不</b>") for _, text in data["files"][0]["lines"])
    stored = data["values"][dict(data["steps"][-1]["reads"])["y"]]
    assert (stored["lanes"].split()[35], stored["undefined"]) == ("198.0", list(range(36, 64)))


def test_a_notebook_gets_the_page_in_a_frame():
    trace = scale.trace(DST, SRC, 100)
    assert html.unescape(re.search('srcdoc="([^"]*)"', trace._repr_html_())[1]) == trace.to_html()


@simd_vf
def copy(dst: UBuf[T], src: UBuf[T]):
    x = LoadAlign(src)
    StoreAlign(dst, x, vf.CreateMask[T]())


@pytest.mark.parametrize(
    ("dtype", "pattern", "text"),
    [(vf.bfloat16, b"\xc0\x3f", "1.5"), (vf.hifloat8, b"\x08", "1.0"), (vf.int4x2, b"\xf2", "2,-1")]
    + [(vf.bool_, b"\x01", "1"), (vf.complex64, b"\0\0\x80\x3f", "(1+1j)"), (vf.int64, b"\xff", "-1")],
)
def test_lanes_show_as_values_of_their_type(dtype, pattern, text):
    src = np.frombuffer(pattern * (256 // len(pattern)), dtype)
    assert f"x = [{text}]" in str(copy[dtype].trace(src.copy(), src, lane=0))
