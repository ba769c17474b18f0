"""Scalar arithmetic against a plain-Python model of C, both folded and at run time."""

import operator

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vfcompile as vf
from tests.frontend.harness import kernel_of, keys, scalars_of

INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
    ">=": operator.ge,
    "==": operator.eq,
}


def wrap(number, dtype):
    limits = np.iinfo(dtype)
    return (number - limits.min) % 2**limits.bits + limits.min


def as_c_would(symbol, left, right):
    """None if it faults."""
    ranks = ["int32", "uint32", "int64", "uint64"]
    types = [dtype if dtype in ranks else "int32" for dtype, _ in (left, right)]
    if symbol in ("<<", ">>"):
        dtype, a, b = types[0], left[1], right[1]
        if not 0 <= b < np.iinfo(dtype).bits:
            return None
    else:
        dtype = max(types, key=ranks.index)
        a, b = wrap(left[1], dtype), wrap(right[1], dtype)
    return None if symbol in ("//", "%") and not b else wrap(wrap(OPERATORS[symbol](a, b), dtype), "int64")


@st.composite
def typed_integers(draw):
    dtype = draw(st.sampled_from(INTEGERS))
    limits = np.iinfo(dtype)
    edges = st.sampled_from([limits.min, limits.max, 2**32 + 1, -1]).map(lambda number: wrap(number, dtype))
    return dtype, draw(st.integers(0, 40) | edges | st.integers(limits.min, limits.max))


@settings(max_examples=250)
@given(st.sampled_from(list(OPERATORS)), typed_integers(), typed_integers())
def test_integer_arithmetic_is_that_of_c(symbol, left, right):
    expected = as_c_would(symbol, left, right)
    at_run_time = f"out[0] = a {symbol} b", f"a: {left[0]}, b: {right[0]}", left[1], right[1]
    folded = f"out[0] = {left[0]}({left[1]}) {symbol} {right[0]}({right[1]})"
    if expected is None:
        pytest.raises(vf.ExecutionError, scalars_of, *at_run_time)
        pytest.raises(vf.CompileError, scalars_of, folded)
    else:
        assert scalars_of(*at_run_time) == scalars_of(folded) == [expected]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("count - 128 > 0", 1),
        ("count - 128", 2**32 - 28),
        ("short * 1000", 60_000_000),
        ("-short // 7", -8572),
        ("uint8(short)", 96),
        ("uint16(70000)", 4464),
        ("uint32(-1)", 2**32 - 1),
        ("int32(-2.7)", -2),
        ("int32(float32(count) * 0.255)", 25),
        ("2**40 // 2**38 + 7 // -2", 0),
        ("min(count, 64, short) + max(short, 70000)", 70064),
        ("abs(-short)", 60000),
        ("~count", 2**32 - 101),
        ("(count > 1) + (short > 1) + (not count)", 2),
        ("count and 7", 7),
        ("count - 100 or 9", 9),
        ("count != 100 and 1 // (count - 100)", 0),
        ("1 < count <= 100 < short + 1 < 60002", 1),
        ("count in (1, 100)", 1),
        ("count not in (1, 100)", 0),
        ("-1 if count > 5 else short", -1),
        ("lanes(half) + lanes(int64, RegTraitNumTwo) + sizeof(np.float32)", 196),
        ("bitcast(uint32, float32(1))", 0x3F800000),
        ("bitcast(int32, float32(count))", 0x42C80000),
        ("int32(bitcast(half, 0x4200))", 3),
        ("CeilDivision(count, 64) + CeilDivision(128, 64)", 4),
        ("CeilDivision(uint32(-1) - count + 100, 2)", 2**31),
        ("CeilDivision(short, count + 1)", 595),
        ("CeilDivision(short, count - 100)", 0),
        ("math.floor(math.log2(1000)) + len((1, 2, 3)[1:])", 11),
        ("len((1, 2)) + (5, 6)[-1] + int(2.5) + (float('inf') > 1e300)", 11),
    ],
)
def test_expression(expression, expected):
    assert scalars_of(f"out[0] = {expression}", "count: uint32, short: uint16", 100, 60000) == [expected]
    assert scalars_of(f"count, short = uint32(100), uint16(60000)\nout[0] = {expression}") == [expected]


@pytest.mark.parametrize("dtype", ["half", "bfloat16", "float32"])
def test_floats_round_at_each_step_whether_folded_or_not(dtype):
    a, b = (getattr(vf, dtype)(number) for number in (0.1, 3.0))
    expected = [float((a + b) / b * a)]
    body = "out[0] = (a + b) / b * a"
    assert scalars_of(body, f"a: {dtype}, b: {dtype}", 0.1, 3.0, dtype=dtype) == expected
    assert scalars_of(f"a, b = {dtype}(0.1), {dtype}(3)\n{body}", dtype=dtype) == expected


def test_a_declared_variable_keeps_its_type():
    body = """
        small: uint8 = 250
        small = small + 10
        other = uint8(250)
        other += 10
        free = uint8(250)
        free = free + 10
        n = n + 1
        out[0], out[1], out[2], out[3] = small, other, free, n
    """
    assert scalars_of(body, "n: uint16", 65535, size=4) == [4, 4, 260, 0]


def test_constants_fold_but_a_wrap_stays_for_check_to_see():
    assert "add" not in keys(kernel_of("ints[0] = int32(1) + 2").ir)
    assert "add" in keys(kernel_of("ints[0] = int32(2**31 - 1) + 2").ir)


@pytest.mark.parametrize("body", ["y = 1 // n", "y = 1 % n", "y = count >> n + 32", "for i in range(0, 1, n): pass"])
def test_a_fault_survives_though_nothing_uses_its_result(run, body):
    with pytest.raises(vf.ExecutionError) as caught:
        run(kernel_of(body, "count: uint32, n: uint16"), 1, 0)
    assert caught.value.line == 4


@pytest.mark.parametrize("prefix", "ft")
def test_printf_takes_an_interpolated_string(prefix, capsys):
    text = '"{n=} {n + 1:#06x} {a:+.2f} {half} {lanes(half):4d}% {{}}\\n"'
    scalars_of(f"printf({prefix}{text})", "n: uint16, a: float32", 26, 0.126)
    assert capsys.readouterr().out == "n=26 0x001b +0.13 half  128% {}\n"


@pytest.mark.parametrize(("start", "wraps"), [(65279, False), (65280, True)])
def test_check_sees_a_narrow_variable_wrap(start, wraps):
    kernel = kernel_of("offset += 256\nout[offset] = 1", "out: UBuf[int8], offset: uint16")
    out = np.zeros(1 << 16, np.int8)
    assert [finding.code for finding in kernel.check(out, start).findings] == ["scalar-overflow"] * wraps
    kernel(out, start)
    assert np.flatnonzero(out).tolist() == [(start + 256) % 65536]
