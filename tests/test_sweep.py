import math
import multiprocessing
from concurrent.futures import InterpreterPoolExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vfcompile as vf
from examples.gelu import gelu
from examples.quantize import quantize_int8

T = TypeVar("T")


@vf.simd_vf
def square(dst: vf.UBuf[T], src: vf.UBuf[T], count: vf.uint32):
    n = vf.lanes(T)
    for i in range(vf.CeilDivision(count, n)):
        x = vf.LoadAlign(src + i * n)
        vf.StoreAlign(dst + i * n, x * x, vf.UpdateMask[T](count))


def copy(dst, src, count):
    dst[:count] = src


def identity(values):
    return values


@pytest.mark.parametrize("dtype", [vf.half, vf.bfloat16], ids=str)
def test_a_correctly_rounded_kernel_is_within_half_an_ulp(dtype):
    result = vf.sweep(square, np.square, dtype)
    assert (result.total, result.max_ulp, result.special_errors) == (65536, 0.5, 0)
    assert result.histogram[0] + result.histogram[0.5] == 65536


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e8m0fnu])
def test_every_input_is_tried_once(dtype):
    batches = []

    def record(dst, src, count):
        batches.append(src.view(f"u{src.itemsize}").tolist())
        copy(dst, src, count)

    assert vf.sweep(record, identity, dtype).max_ulp == 0
    assert batches[-1] == list(range(1 << 8 * np.dtype(dtype).itemsize))


def test_planted_errors_are_found_and_binned():
    def faulty(dst, src, count):
        copy(dst, src, count)
        dst.view(np.uint16)[src == 1.5] += 3
        dst.view(np.uint16)[src == 2**-24] += 1
        dst[src == -2] = np.nan
        dst[src == np.inf] = 65504

    result = vf.sweep(faulty, identity, vf.half)
    assert result.worst == (1.5, 1.5 + 3 * 2**-10, 1.5, 3)
    assert {edge: count for edge, count in result.histogram.items() if count} == {0: 65532, 1: 1, 4: 1}
    assert (result.special_errors, result.max_ulp) == (2, math.inf)
    assert [point.input for point in result.first_special_errors] == [math.inf, -2]
    for line in ("worst: f(1.5 (0x3E00)) = 1.503, expected 1.5, 3 ULP", "f(-0.0 (0x8000)) = -0.0", "f(nan (0x7E00))"):
        assert line in str(result)


def test_a_kernel_that_stores_nothing_fails():
    result = vf.sweep(lambda *_: None, np.zeros_like, vf.half)
    assert (result.special_errors, result.worst, result.max_ulp) == (65536, None, math.inf)


@given(
    st.sampled_from([np.float16, np.int16, np.uint8, ml_dtypes.float8_e4m3fn]), st.floats(-300, 0), st.floats(0, 300)
)
def test_within_keeps_exactly_the_range(dtype, low, high):
    size = np.dtype(dtype).itemsize
    with np.errstate(invalid="ignore"):
        values = np.arange(1 << 8 * size, dtype=f"u{size}").view(dtype).astype(np.float64)
    assert vf.sweep(copy, identity, dtype, within=(low, high)).total == np.sum((low <= values) & (values <= high))


def test_the_result_type_may_differ():
    def kernel(dst, src, count):
        quantize_int8(dst, src, 1.0, count)

    result = vf.sweep(kernel, identity, vf.half, out_dtype=vf.int8, within=(-128, 130))
    assert result.worst == (130, 127, 130, 3)


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))]
)
def test_any_executor_gives_the_same_report(pool):
    measure = partial(vf.sweep, gelu, np.positive, vf.float32, within=(4, 6.5))
    with pool(2) as executor:
        result = measure(executor=executor)
    assert result == measure()
    assert result.total == 5 * 2**20 + 1
    assert result.worst.input == pytest.approx(4, abs=0.01)  # GELU nears x as x grows


def test_a_workers_failure_reaches_the_caller():
    def reference(values):
        if values.size > 100:
            raise ZeroDivisionError
        return values

    with pytest.raises(ZeroDivisionError):
        vf.sweep(copy, reference, vf.float32)


def test_progress_shows_only_on_request_or_a_terminal(capsys):
    vf.sweep(copy, identity, vf.half)
    assert capsys.readouterr().err == ""
    vf.sweep(copy, identity, vf.half, progress=True)
    assert "65.5k" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reference", "dtype", "options", "message"),
    [
        (identity, vf.int64, {}, "at most 32 bits"),
        (identity, vf.hifloat8, {}, "NumPy or ml_dtypes"),
        (identity, vf.half, {"out_dtype": np.float64}, "out_dtype"),
        (identity, vf.half, {"within": (2, 1)}, "no half lies within"),
        (identity, vf.int8, {"within": (0.25, 0.75)}, "no int8 lies within"),
        (identity, vf.half, {"within": 3}, "two numbers"),
        (identity, vf.half, {"executor": 4}, "concurrent.futures"),
        (identity, vf.half, {"executor": InterpreterPoolExecutor()}, "NumPy cannot load"),
        (np.sum, vf.half, {}, "elementwise"),
    ],
)
def test_bad_arguments_are_refused(reference, dtype, options, message):
    with pytest.raises(vf.ArgumentError, match=message):
        vf.sweep(copy, reference, dtype, **options)
