"""Results that are rounded once, on inputs where rounding twice goes wrong."""

import numpy as np
import pytest

from tests.numerics.harness import apply, apply_to_lanes, bits_of
from tests.oracle.floats import F16, FORMATS, fused
from vfruntime.dtypes import FLOATS, float32, half
from vfruntime.isa import TABLE


def random_floats(dtype, random, kept_bits):
    """Any sign and exponent, with few fraction bits, so that many products are ties."""
    codes = random.integers(0, 1 << 8 * dtype.size, 8192, f"u{dtype.size}")
    cleared = FORMATS[dtype.name].fraction - kept_bits
    return (codes >> cleared << cleared).view(dtype.dtype)


@pytest.mark.parametrize("dtype", FLOATS, ids=repr)
def test_an_addend_of_any_size_breaks_a_tie_of_the_product(dtype):
    form, random = FORMATS[dtype.name], np.random.default_rng(0)
    a, b = (random_floats(dtype, random, form.fraction // 2 + 1) for _ in range(2))
    addend = random_floats(dtype, random, form.fraction)
    triples = zip(*(map(form.decode, bits_of(x).tolist()) for x in (a, b, addend)), strict=True)
    actual = apply_to_lanes(TABLE["MulAddDst"].variant(T=dtype), addend, a, b)
    assert bits_of(actual).tolist() == [form.encode(fused(*triple)) for triple in triples]


def test_mulscast_rounds_the_exact_product_with_ties_away():
    random = np.random.default_rng(0)
    ties = (random.integers(1024, 2048, (32, 64)) + 0.5) * 2.0 ** random.integers(-26, 7, (32, 64))
    factors = np.float32([1, -1, *random.uniform(-3, 3, 30)])[:, None]
    a = np.float32(ties / factors)
    actual = apply(TABLE["MulsCast"].variant(T=half, U=float32), a, factors)[0]
    products = (np.float64(a) * factors).ravel().tolist()
    assert bits_of(actual)[:, ::2].ravel().tolist() == [F16.encode(product, "CAST_ROUND") for product in products]
