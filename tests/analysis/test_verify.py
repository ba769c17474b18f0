import re

import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import kernel_of
from vfcompile import (
    Const,
    CreateMask,
    LoadAlign,
    MaskPattern,
    MemType,
    StoreAlign,
    UBuf,
    UpdateMask,
    float32,
    half,
    int32,
    simd_vf,
    uint32,
)
from vfcompile.verify import verify
from vfruntime.analysis import follower


def failure(kernel, *args, **options):
    """The message, with runs of spaces closed up."""
    with pytest.raises(AssertionError) as caught:
        kernel.verify(*args, **options)
    return re.sub(" +", " ", str(caught.value))


@simd_vf
def affine(dst: UBuf[float32], src: UBuf[float32], count: uint32):
    for i in range(vf.CeilDivision(count, 64)):
        x = LoadAlign(src + i * 64)
        y = x * 2.0
        StoreAlign(dst + i * 64, y + x, UpdateMask[float32](count))


SRC = np.arange(100, dtype=np.float32)
DST = np.zeros(100, np.float32)


def test_a_pass_says_what_was_compared():
    passed = affine.verify(DST, SRC, 100, expect={"dst": SRC * 3})
    assert "dst: 100 of 100 elements match" in str(passed)
    assert passed.outputs["dst"].tolist() == (SRC * 3).tolist()
    assert "only the engines were compared" in str(affine.verify(DST, SRC, 100))
    assert not DST.any()


def test_a_mismatch_is_traced_back_to_its_load():
    golden = SRC * 3
    golden[70] = np.nextafter(golden[70], np.float32(0))
    text = failure(affine, DST, SRC, 100, expect={"dst": golden})
    assert "[70]: got 210.0 (0x43520000), expected 209.99998 (0x4351FFFF), 1 ULP" in text
    assert "^ iteration 1, lane 6" in text
    assert [row.split(" ", 2)[2] for row in text.splitlines()[-4:]] == [
        "dst[70] = StoreAlign(%1[6])",
        "%1[6] = Add(y[6], x[6]) 210.0",
        "y[6] = Muls(x[6], 2.0) 140.0",
        "x[6] = LoadAlign 70.0, from src[70]",
    ]
    for tolerance in ({"max_ulp": 1}, {"rtol": 1e-6}, {"atol": 1e-4}):
        assert affine.verify(DST, SRC, 100, expect={"dst": golden}, **tolerance).comparisons["dst"].max_ulp == 1


def test_an_element_that_nothing_stored():
    assert "nothing stored dst[90]" in failure(affine, DST, SRC, 90, expect={"dst": SRC * 3})


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"expect": {"out": SRC}}, "'dst', 'src'"),
        ({"expect": {"dst": SRC[:99]}}, "shapes differ"),
        ({"expect": SRC}, "must map names"),
        ({"expect": {"dst": SRC}, "max_ulp": -1}, "at least 0"),
    ],
)
def test_a_bad_expectation_is_an_argument_error(options, text):
    with pytest.raises(vf.ArgumentError, match=text):
        affine.verify(DST, SRC, 100, **options)


def test_a_fault_fails_with_its_finding():
    assert "error[out-of-bounds]" in failure(affine, DST[:70], SRC, 100)
    assert "error[undefined-lanes]" in failure(affine, DST, SRC[:70], 100, expect={"dst": SRC * 3})


@simd_vf
def staged(dst: UBuf[int32], tmp: UBuf[int32], src: UBuf[int32], barrier: Const[bool]):
    lower = CreateMask[int32, MaskPattern.H]()
    even, odd = vf.DeInterleave(LoadAlign(src), LoadAlign(src + 64))
    StoreAlign(tmp, vf.Adds(odd, 1, lower), CreateMask[int32]())
    if barrier:
        vf.LocalMemBar[MemType.VEC_STORE, MemType.VEC_LOAD]()
    StoreAlign(dst, LoadAlign(tmp), CreateMask[int32]())


INTS = np.arange(128, dtype=np.int32)
STAGED = np.where(np.arange(64) < 32, INTS[1::2] + 1, 0)


def test_a_right_result_still_fails_if_the_device_could_differ():
    arrays = INTS[:64].copy(), INTS[:64].copy(), INTS
    assert "error[missing-barrier]" in failure(staged, *arrays, False, expect={"dst": STAGED})
    assert staged.verify(*arrays, True, expect={"dst": STAGED}).report.ok


def test_the_history_goes_through_memory_permutations_and_masks():
    arrays = INTS[:64].copy(), INTS[:64].copy(), INTS
    text = failure(staged, *arrays, True, expect={"dst": np.where(np.arange(64) == 20, 0, STAGED)})
    for part in ("42, from tmp[20]", "tmp[20] = StoreAlign", "odd[20] = DeInterleave(%", "from src[41]"):
        assert part in text
    assert "0, as lane 32 of lower is inactive" in failure(staged, *arrays, True, expect={"dst": INTS[1::2] + 1})


@simd_vf
def rows(dst: UBuf[int32], src: UBuf[int32], width: uint32):
    stream = vf.UnalignRegForStore()
    for i in range(3):
        vf.StoreUnAlign(dst, LoadAlign(src + i * 16), stream, width)
    vf.StoreUnAlignPost(dst, stream, 0)


@pytest.mark.parametrize("element", [0, 4, 5, 7, 8, 10, 14])
def test_bytes_that_waited_in_a_stream_belong_to_the_store_that_gave_them(element):
    golden = INTS[:48].reshape(3, 16)[:, :5].flatten()
    source = golden[element]
    golden[element] = -1
    text = failure(rows, INTS[:15].copy(), INTS, 5, expect={"dst": golden})
    assert f"iteration {element // 5}, lane {element % 5}" in text
    assert f"from src[{source}]" in text


@simd_vf
def every_other(dst: UBuf[half]):
    StoreAlign(dst, vf.Duplicate[half](1.0), CreateMask[float32]())
    vf.printf("done\n")


def test_a_right_result_refutes_a_doubt_about_intent(capsys):
    halves = np.zeros(128, np.float16)
    assert "warning[mask-width]" in failure(every_other, halves)
    assert every_other.verify(halves, expect={"dst": np.arange(1, 129) % 2}).report.findings
    assert capsys.readouterr().out == "done\n" * 2


def test_engines_that_disagree(monkeypatch):
    graph = vf.parse_ir(str(affine.ir))
    run = graph.compiled.run

    class Faulty:
        def run(self, arguments):
            run(arguments)
            arguments.arrays[0][8] ^= 1

    monkeypatch.setattr(graph, "compiled", Faulty())
    with pytest.raises(AssertionError, match=r"(?s)native code differs.*dst\[2\] = StoreAlign"):
        verify(graph, (DST, SRC, 100))


def test_a_call_far_past_the_limit_is_refused_after_a_glimpse(monkeypatch):
    monkeypatch.setattr(follower, "_GLIMPSE", 100)
    kernel = kernel_of("for i in range(n):\n    out[0] = int32(i)", "out: UBuf[int32], n: int64")
    out = np.zeros(1, np.int32)
    assert kernel.check(out, 200).complete
    report = kernel.check(out, 1 << 60)
    assert not report.ok and 100 <= report.ops < 110
    with pytest.raises(AssertionError, match="too long to verify"):
        kernel.verify(out, 1 << 60)
