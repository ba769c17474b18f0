"""Encoding and decoding the narrow formats on the host."""

import math

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.oracle import casts as oracle
from tests.oracle.floats import FORMATS
from vfruntime.codec import decode, encode
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import PACKED, float32, fp4x2_e2m1, fp8_e4m3fn, fp8_e5m2, hifloat8, int4x2
from vfruntime.enums import RoundMode

BYTES = np.arange(256, dtype=np.uint8)
ALL_FORMATS = pytest.mark.parametrize("dtype", [hifloat8, fp8_e4m3fn, fp8_e5m2, *PACKED], ids=repr)


@ALL_FORMATS
def test_every_byte_decodes_to_its_value(dtype):
    elements = [part for byte in range(256) for part in ((byte % 16, byte // 16) if dtype in PACKED else (byte,))]
    assert list(map(repr, decode(BYTES, dtype).tolist())) == [repr(oracle.decode(dtype.name, e)) for e in elements]


@ALL_FORMATS
def test_encoding_undoes_decoding_on_a_long_array(dtype):
    codes = BYTES if dtype in PACKED else BYTES[~np.isnan(decode(BYTES, dtype))]
    codes = np.resize(codes, (3, 12345))
    assert np.array_equal(encode(decode(codes, dtype), dtype).view(np.uint8), codes)


@ALL_FORMATS
def test_an_empty_array_keeps_its_shape(dtype):
    assert decode(encode(np.zeros((0, 4)), dtype), dtype).shape == (0, 4)


@given(st.lists(st.floats(width=16), min_size=1), st.sampled_from(["CAST_ROUND", "CAST_HYBRID"]), st.booleans())
def test_halves_become_hifloat8_as_in_a_cast(numbers, mode, saturate):
    halves = np.float16(numbers)
    expected = [oracle.cast("half", "hifloat8", code, mode, saturate) for code in halves.view(np.uint16).tolist()]
    assert encode(halves, hifloat8, RoundMode[mode], saturate=saturate).tolist() == expected


def test_a_float64_is_rounded_once():
    numbers = [math.nextafter(1.0625, 0), 1.0625, math.nextafter(1.0625, 2), 1e300, -1e-300]
    assert encode(numbers, ml_dtypes.float8_e4m3fn).view(np.uint8).tolist() == [
        FORMATS["fp8_e4m3fn"].encode(number) for number in numbers
    ]


def test_packed_types_clamp_and_put_the_first_value_low():
    assert encode([[1, -2], [100, -100]], int4x2).tolist() == [[0xE1], [0x87]]
    assert encode([2.9, -2.1], fp4x2_e2m1, RoundMode.CAST_FLOOR).tolist() == [0xD4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: encode([1.0], float32), "must be one of hifloat8"),
        (lambda: encode([1j], hifloat8), "real numbers"),
        (lambda: encode([1.0, 2.0, 3.0], int4x2), "last axis must be even"),
        (lambda: encode([1.0], hifloat8, RoundMode.CAST_RINT), "CAST_ROUND, RoundMode.CAST_HYBRID"),
        (lambda: decode(np.zeros(4, np.float32), hifloat8), "array of uint8"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ArgumentError, match=message):
        call()
