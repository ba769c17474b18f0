"""The oracle's own rounding, against NumPy and ml_dtypes and against values worked out by hand."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from tests.oracle.floats import BF16, E2M1, E4M3, E5M2, F16, F32, decode_hifloat8, fused


@pytest.mark.parametrize(
    ("form", "dtype"),
    [
        (F16, np.float16),
        (BF16, ml_dtypes.bfloat16),
        (E4M3, ml_dtypes.float8_e4m3fn),
        (E5M2, ml_dtypes.float8_e5m2),
        (E2M1, ml_dtypes.float4_e2m1fn),
    ],
)
def test_rounding_to_nearest(form, dtype):
    rng = np.random.default_rng(0)
    # Short significands, so that ties are common.
    values = np.ldexp(rng.integers(-4096, 4096, 3000), rng.integers(-38, 10, 3000)).astype(np.float32)
    with np.errstate(over="ignore"):
        expected = values.astype(dtype).astype(np.float64).tolist()
    assert [repr(form.round(value)) for value in values.tolist()] == list(map(repr, expected))


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("CAST_RINT", [2048, -2048, 2052, math.inf]),
        ("CAST_ROUND", [2050, -2050, 2052, math.inf]),
        ("CAST_FLOOR", [2048, -2050, 2050, 65504]),
        ("CAST_CEIL", [2050, -2048, 2052, math.inf]),
        ("CAST_TRUNC", [2048, -2048, 2050, 65504]),
        ("CAST_ODD", [2050, -2050, 2050, 65504]),
    ],
)
def test_rounding_modes(mode, expected):
    assert [F16.round(value, mode) for value in (2049, -2049, 2051, 70000)] == expected


def test_a_fused_sum_is_rounded_once():
    assert fused(1 + 2.0**-12, 1 + 2.0**-12, 2.0**-80) == 1 + Fraction(1, 2**11) + Fraction(1, 2**24) + Fraction(
        1, 2**80
    )
    assert F32.round(fused(1 + 2.0**-12, 1 + 2.0**-12, 2.0**-80)) == 1 + 2.0**-11 + 2.0**-23


def test_hifloat8_landmarks():
    assert [decode_hifloat8(code) for code in (0, 1, 0x08, 0x6E, 0x6F, 0xEF)] == [
        0,
        2**-22,
        1,
        32768,
        math.inf,
        -math.inf,
    ]
    assert len({decode_hifloat8(code) for code in range(128)}) == 128
