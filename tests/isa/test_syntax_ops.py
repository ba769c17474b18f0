"""Scalar arithmetic, conversions, views, planes and printing, against plain Python."""

import math
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ir.graphs import graph_of
from vfruntime.dtypes import INTEGERS, bfloat16, bool_, complex32, float32, half, int8, int32, int64, uint8, uint64
from vfruntime.enums import RegTraitNumTwo, Settings
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Illegal
from vfruntime.numpy_lanes import evaluate
from vfruntime.numpy_math import from_bits, to_bits
from vfruntime.numpy_memory import Trap
from vfruntime.scalars import as_scalar


def apply(key, *operands, **attrs):
    return evaluate(TABLE[key].variant(**attrs).program(Settings()), *operands)[0]


@pytest.mark.parametrize("dtype", INTEGERS, ids=repr)
@given(data=st.data())
def test_integer_arithmetic_is_pythons_wrapped(dtype, data):
    elem = dtype.elem
    numbers = st.integers(elem.lowest, elem.highest) | st.sampled_from([elem.lowest, elem.decode(elem.encode(-1))])
    a, b = data.draw(numbers), data.draw(numbers.filter(bool))
    for key in ["add", "sub", "mul", "floordiv", "mod", "xor", "eq", "ne", "lt", "le", "gt", "ge"]:
        assert to_bits(apply(key, dtype(a), dtype(b), T=dtype)) == elem.encode(getattr(operator, key)(a, b)), key
    for key, oracle in [("shl", operator.lshift), ("shr", operator.rshift)]:
        assert to_bits(apply(key, dtype(a), dtype(b % elem.bits), T=dtype)) == elem.encode(oracle(a, b % elem.bits))
    for key in ["neg", "abs", "invert"]:
        assert to_bits(apply(key, dtype(a), T=dtype)) == elem.encode(getattr(operator, key)(a))


@pytest.mark.parametrize(
    ("key", "b", "code"),
    [
        ("floordiv", 0, "division-by-zero"),
        ("mod", 0, "division-by-zero"),
        ("shl", 32, "shift-count"),
        ("shr", -1, "shift-count"),
    ],
)
def test_undefined_arithmetic_faults(key, b, code):
    with pytest.raises(Trap) as trap:
        apply(key, int32(1), int32(b), T=int32)
    assert trap.value.failure.fault.code == code


@pytest.mark.parametrize("dtype", INTEGERS, ids=repr)
@given(st.floats(width=32) | st.sampled_from([math.nan, math.inf, -0.9, 2.0**31, 2.0**63, 2.0**64, 255.5]))
def test_floats_convert_to_integers_by_truncating_and_clamping(dtype, x):
    expected = 0 if math.isnan(x) else int(min(max(x, dtype.elem.lowest), dtype.elem.highest))
    assert int(apply("convert", float32(x), T=dtype, U=float32)) == expected


@pytest.mark.parametrize(
    ("key", "dtype", "a", "b", "bits"),
    [
        ("add", half, 2048, 1, 0x6800),
        ("add", bfloat16, 256, 3, 0x4382),
        ("mul", half, 300, 300, 0x7C00),
        ("div", float32, 0, 0, 0x7FFFFFFF),
        ("min", bfloat16, 0.0, -0.0, 0x8000),
        ("lt", bfloat16, -2, -1, 1),
        ("ne", half, math.nan, math.nan, 1),
    ],
)
def test_float_arithmetic_rounds_to_its_own_type(key, dtype, a, b, bits):
    assert to_bits(apply(key, as_scalar("a", a, dtype), as_scalar("b", b, dtype), T=dtype)) == bits


def test_bools_hold_zero_or_one():
    assert apply("convert", int32(256), T=bool_, U=int32) == apply("not", uint8(0), T=bool_) == 1
    assert apply("convert", float32(-0.0), T=bool_, U=float32) == apply("not", uint8(1), T=bool_) == 0


@pytest.mark.parametrize(
    ("key", "attrs"),
    [
        ("const", {"T": bool_, "bits": 2}),
        ("const", {"T": int8, "bits": 256}),
        ("bitcast", {"T": half, "U": int32}),
        ("view.reg", {"T": int32, "U": int64, "source_trait": RegTraitNumTwo}),
        ("print.scalar", {"T": int8, "format": "%9999999d"}),
        ("print.scalar", {"T": int8, "format": "%n"}),
    ],
)
def test_illegal_variants_are_refused(key, attrs):
    with pytest.raises(Illegal):
        TABLE[key].variant(**attrs)


def test_planes_are_the_low_and_high_halves():
    pair = from_bits([(100 + i << 32) + i for i in range(64)], uint64.elem)
    assert apply("plane", pair, T=uint64, index=1).tolist() == list(range(100, 164))
    replaced = apply("plane.set", pair, np.full(64, 7, np.uint32), T=uint64, index=0)
    assert replaced.tolist() == [(100 + i << 32) + 7 for i in range(64)]
    viewed = apply("view.reg", pair, T=complex32, U=uint64, trait=RegTraitNumTwo, source_trait=RegTraitNumTwo)
    assert to_bits(apply("plane", viewed, T=complex32, index=1))[:4].tolist() == [100, 0, 101, 0]


def test_printing(capsys):
    graph = graph_of(
        "%p: UBuf[int64], %x: bfloat16, %n: int8, %inf: half",
        """
        print[text="100% {x}"]()
        print.scalar[T=bfloat16, format="%6.2f"](%x)
        print.scalar[T=int8, format="%#5hhx"](%n)
        print.scalar[T=half, format="%4d"](%inf)
        %r: RegTensor[int64] = LoadAlign[T=int64](%p)
        print.reg[T=int64](%r)
        %m: MaskReg = CreateMask[T=half, pattern=MaskPattern.VL2]()
        print.mask(%m)
        """,
    )
    graph(np.arange(32), 1.5, -1, math.inf)
    lanes, bits = " ".join(map(str, range(32))), " ".join(["101".ljust(32, "0"), *["0" * 32] * 7])
    assert capsys.readouterr().out == f"100% {{x}}  1.50 0xff inf[{lanes}]{bits}"
