"""Exp, Ln, Sqrt and Div against float64: on every half, and on a large sample of float32."""

import numpy as np
import pytest

from tests.numerics.harness import apply_to_lanes, bits_of
from vfruntime import enums
from vfruntime.dtypes import float32, half
from vfruntime.enums import DivAlgo, DivSpecificMode, MaskMergeMode, SqrtAlgo, SqrtSpecificMode
from vfruntime.isa import TABLE

FUNCTIONS = {"Exp": np.exp, "Ln": np.log, "Sqrt": np.sqrt, "Div": np.divide, "Log2": np.log2, "Log10": np.log10}
SAMPLE = 1 << 17

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def inputs(dtype, seed=0):
    random = np.random.default_rng(seed)
    if dtype is half:
        return random.permutation(1 << 16).astype(np.uint16).view(np.float16)
    info = np.finfo(np.float32)
    edges = np.float32([0, 1, np.inf, info.max, info.tiny, np.log(info.max), np.log(info.tiny), 0.5**0.5, 2**0.5])
    near_edges = (bits_of(np.r_[edges, -edges])[:, None] + np.arange(-64, 64).astype(np.uint32)).view(np.float32)
    anywhere = random.integers(0, 2**32, SAMPLE, np.uint32).view(np.float32)
    ordinary = np.r_[random.uniform(-104, 89, SAMPLE), random.uniform(-2, 2, SAMPLE)].astype(np.float32)
    return random.permutation(np.r_[near_edges.ravel(), anywhere, ordinary])


def flushed(x):
    return np.where(abs(x) < np.finfo(x.dtype).tiny, np.copysign(0, x), x).astype(x.dtype)


def worst_distance(actual, expected):
    """In ULP. Zeros must agree in sign, and infinities and NaNs in place."""
    numbers = ~np.isnan(expected)
    assert np.array_equal(np.isnan(actual), ~numbers)
    assert np.array_equal(np.isinf(actual), np.isinf(expected))
    return abs(bits_of(actual).astype(np.int64) - bits_of(expected))[numbers].max()


def rounded(name, operands):
    return FUNCTIONS[name](*(x.astype(np.float64) for x in operands)).astype(operands[0].dtype)


def operands_of(name, dtype):
    return [inputs(dtype, seed) for seed in range(FUNCTIONS[name].nin)]


@pytest.mark.parametrize("dtype", [half, float32], ids=repr)
@pytest.mark.parametrize(("name", "allowed"), [("Exp", 1), ("Ln", 1), ("Sqrt", 0), ("Div", 0)])
def test_the_plain_instruction_flushes_and_is_within_1_ulp(name, allowed, dtype):
    operands = operands_of(name, dtype)
    actual = apply_to_lanes(TABLE[name].variant(T=dtype), *operands)
    assert worst_distance(actual, flushed(rounded(name, [flushed(x) for x in operands]))) <= allowed


def test_exp_is_within_1_ulp_of_the_exact_value_where_its_series_is_weakest():
    x = np.resize(np.float32([-59.95576095581055, 16.293149948120117, 5.2001142501831055, 5.199014186859131]), 64)
    actual = apply_to_lanes(TABLE["Exp"].variant(T=float32), x)
    assert (abs(actual - np.exp(x.astype(np.float64))) < np.spacing(actual)).all()


@pytest.mark.parametrize("dtype", [half, float32], ids=repr)
@pytest.mark.parametrize("name", ["Exp", "Ln", "Sqrt", "Div"])
def test_ftz_false_keeps_subnormals_and_is_within_1_ulp(name, dtype):
    mode = getattr(enums, f"{name}SpecificMode")(algo=getattr(enums, f"{name}Algo").PRECISION_1ULP_FTZ_FALSE)
    operands = operands_of(name, dtype)
    actual = apply_to_lanes(TABLE[name].variant(T=dtype, mode=mode), *operands)
    assert worst_distance(actual, rounded(name, operands)) <= 1


@pytest.mark.parametrize(("dtype", "allowed"), [(half, 1), (float32, 2)], ids=repr)
@pytest.mark.parametrize("name", ["Log2", "Log10"])
def test_other_bases_cost_one_more_rounding(name, dtype, allowed):
    x = inputs(dtype)
    expected = rounded(name, [x if dtype is half else flushed(x)])
    assert worst_distance(apply_to_lanes(TABLE[name].variant(T=dtype), x), expected) <= allowed


@pytest.mark.parametrize(
    ("name", "mode", "operands", "expected"),
    [
        ("Div", MaskMergeMode.ZEROING, (0x3F800000, 0x8036A794), 0xFF800000),
        ("Div", MaskMergeMode.ZEROING, (0x0014440B, 0x0053E3CF), 0x7FFFFFFF),
        ("Div", DivSpecificMode(algo=DivAlgo.PRECISION_0ULP_FTZ_FALSE), (0x3F800000, 0x8036A794), 0xFF15E301),
        ("Div", DivSpecificMode(algo=DivAlgo.PRECISION_0ULP_FTZ_FALSE), (0x0014440B, 0x0053E3CF), 0x3E775FBC),
        ("Sqrt", SqrtSpecificMode(algo=SqrtAlgo.PRECISION_0ULP_FTZ_FALSE), (0x00776672,), 0x1FF7402B),
    ],
)
def test_the_figures_in_the_vendors_manual(name, mode, operands, expected):
    arrays = [np.uint32([bits]).view(np.float32) for bits in operands]
    assert bits_of(apply_to_lanes(TABLE[name].variant(T=float32, mode=mode), *arrays))[0] == expected
