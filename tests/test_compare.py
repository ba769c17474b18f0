import math
import struct

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vfcompile as vf
from vfruntime.dtypes import ALL_DTYPES, INTEGERS

NARROW_FLOATS = [
    np.float16,
    ml_dtypes.bfloat16,
    ml_dtypes.float8_e4m3fn,
    ml_dtypes.float8_e5m2,
    ml_dtypes.float8_e8m0fnu,
]


def singles(*bits):
    return np.uint32(bits).view(np.float32)


@pytest.mark.parametrize("dtype", ALL_DTYPES, ids=str)
def test_every_dtype_finds_one_changed_bit(dtype):
    actual = np.zeros(10, dtype.dtype)
    expected = actual.copy()
    assert vf.compare(actual, expected, dtype=dtype)
    expected.view(np.uint8)[7 * dtype.size] = 1
    report = vf.compare(actual, expected, dtype=dtype)
    assert (bool(report), report.count, report.worst.position, report.max_ulp) == (False, 1, 7, 1)
    assert "[7]: got" in str(report)
    assert vf.compare(actual, expected, max_ulp=1, dtype=dtype)


@pytest.mark.parametrize("dtype", NARROW_FLOATS)
def test_neighbouring_floats_are_one_ulp_apart(dtype):
    size = np.dtype(dtype).itemsize
    with np.errstate(invalid="ignore"):
        values = np.arange(1 << 8 * size, dtype=f"u{size}").view(dtype).astype(np.float64).tolist()
    ladder = np.array(sorted(set(filter(math.isfinite, values)))).astype(dtype)
    for steps in (1, 5):
        report = vf.compare(ladder[steps:], ladder[:-steps], max_ulp=steps - 1)
        assert (report.count, report.max_ulp) == (ladder.size - steps, steps)


@given(st.floats(width=32, allow_nan=False, allow_infinity=False), st.floats(-1, 1, width=32))
def test_float32_distance_counts_the_values_between(a, b):
    def steps_from_zero(value):
        return math.copysign(struct.unpack("I", struct.pack("f", abs(value)))[0], value)

    assert vf.compare(np.float32([a]), np.float32([b])).max_ulp == abs(steps_from_zero(a) - steps_from_zero(b))


@given(st.data(), st.sampled_from(INTEGERS))
def test_integer_distance_never_overflows(data, dtype):
    limits = np.iinfo(dtype.dtype)
    a, b = (data.draw(st.integers(limits.min, limits.max) | st.sampled_from([limits.min, limits.max])) for _ in "ab")
    assert vf.compare(np.array([a], dtype), np.array([b], dtype)).max_ulp == float(abs(a - b))


def test_nans_match_each_other_and_so_do_zeros():
    assert vf.compare(singles(0x7FFFFFFF, 0x80000000, 0x7F800000), singles(0xFFC00001, 0, 0x7F800000))


@pytest.mark.parametrize("pair", [(math.nan, 1), (math.inf, 3.4028235e38), (math.inf, -math.inf), (math.nan, math.inf)])
def test_no_tolerance_excuses_a_wrong_nan_or_infinity(pair):
    for a, b in (pair, pair[::-1]):
        report = vf.compare(np.float32([a]), np.float32([b]), max_ulp=math.inf, rtol=1, atol=math.inf)
        assert (bool(report), report.max_ulp) == (False, math.inf)


def test_an_element_may_meet_either_tolerance():
    actual, expected = np.float32([100.5, 0.001, 1e10]), np.float32([100, 0, 1e10 + 1024])
    assert vf.compare(actual, expected, rtol=0.005, atol=0.001001)
    assert vf.compare(actual, expected, max_ulp=1, atol=0.5)
    assert [mismatch.position for mismatch in vf.compare(actual, expected, rtol=0.004).first] == [0, 1]
    assert vf.compare(np.uint8([5]), np.uint8([7]), atol=2)
    assert not vf.compare(np.uint64([2**63 + 3]), np.uint64([2**63]), atol=2)


def test_a_wider_expectation_is_rounded_once():
    just_over_a_tie = 1 + 2**-8 + 2**-40
    assert vf.compare(np.array([1 + 2**-7], ml_dtypes.bfloat16), [just_over_a_tie])
    assert vf.compare(np.float16([0.1, math.inf]), [0.1, 1e9])


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (np.uint8([44]), [300]),
        (np.uint8([255]), np.int8([-1])),
        (np.int32([2]), [2.5]),
        (np.int32([0]), [math.nan]),
        (np.int64([2**53 + 1]), [2.0**53]),
        (np.int64([-1]), np.uint64([2**64 - 1])),
        (np.array([True]), [2]),
    ],
)
def test_an_integer_expectation_is_never_wrapped_or_rounded(actual, expected):
    assert not vf.compare(actual, expected)


def test_both_parts_of_a_complex_number_count():
    report = vf.compare(np.complex64([1 + 2j, 3]), [1 + (2 + 2**-21) * 1j, 3])
    assert (report.count, report.total, report.max_ulp) == (1, 2, 2)
    assert vf.compare(np.complex64([3]), [3.0])


def test_coded_bytes_are_compared_as_their_values():
    one, next_above, nan = 0x08, 0x09, 0x80
    assert "got 1.125 (0x09), expected 1.0 (0x08), 1 ULP" in str(
        vf.compare(np.uint8([next_above]), np.uint8([one]), dtype=vf.hifloat8)
    )
    assert vf.compare(np.uint8([nan]), np.uint8([nan + 1]), dtype=vf.hifloat8).max_ulp == math.inf
    assert vf.compare(np.uint8([0xF0]), np.uint8([0x10]), dtype=vf.int4x2).max_ulp == 2
    assert vf.compare(np.uint8([0x88]), np.uint8([0x00]), dtype=vf.fp4x2_e2m1)


def test_report_has_the_count_the_first_few_and_the_worst():
    expected = np.ones((1000, 100), np.float16)
    actual = expected.copy()
    actual[0, :6] = 1.001
    actual[900, 7] = 2
    assert str(vf.compare(actual, expected)).splitlines() == [
        "7 of 100000 elements differ (exact)",
        *(f"  [0, {i}]: got 1.001 (0x3C01), expected 1.0 (0x3C00), 1 ULP" for i in range(5)),
        "  ... and 2 more",
        "  worst [900, 7]: got 2.0 (0x4000), expected 1.0 (0x3C00), 1024 ULP",
    ]


def test_layout_does_not_matter():
    matrix = np.arange(12, dtype=np.float32).reshape(3, 4)
    assert vf.compare(matrix.T, matrix.T.copy().astype(">f4"))
    assert vf.compare(matrix, range(12))
    assert vf.compare(matrix[0, ::2], [0, 2])
    assert vf.compare([], [])
    assert "[0]: got 1.0" in str(vf.compare(np.float32(1), np.float32(2)))


@pytest.mark.parametrize(
    ("actual", "expected", "options", "message"),
    [
        ([1, 2], [1], {}, "shapes differ"),
        (np.zeros((2, 3)), np.zeros((3, 2)), {}, "shapes differ"),
        (["a"], ["a"], {}, "must hold numbers"),
        ([1], None, {}, "must hold numbers"),
        ([[1], [1, 2]], [1], {}, "not an array"),
        ([1.0], [1j], {}, "complex"),
        ([1], [1], {"max_ulp": -1}, "at least 0"),
        ([1], [1], {"rtol": math.nan}, "at least 0"),
        ([1], [1], {"dtype": vf.hifloat8}, "does not describe"),
        (np.uint8([1]), [1.0], {"dtype": vf.hifloat8}, "encoded as uint8"),
    ],
)
def test_bad_arguments_are_refused(actual, expected, options, message):
    with pytest.raises(vf.ArgumentError, match=message):
        vf.compare(actual, expected, **options)
