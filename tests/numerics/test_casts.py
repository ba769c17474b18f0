"""Every cast against the exact oracle: on all inputs up to 16 bits, and on boundary and random ones beyond."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from tests.numerics.harness import bits_of, cast_elements
from tests.oracle import casts as oracle
from vfruntime import dtypes
from vfruntime.dtypes import float32, half, int8, int16, int32, uint8, uint16
from vfruntime.enums import CastTrait, MaskMergeMode, RegLayout, RoundMode, SatMode
from vfruntime.isa import TABLE
from vfruntime.isa.cast_pairs import cast_pairs, differ_in_signedness, element_bits, route
from vfruntime.isa.spec import Illegal

TRAIT = CastTrait(RegLayout.ZERO, SatMode.SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)


def float32_boundaries(random):
    """At each exponent that a narrower type reaches, a tie at every position and its two neighbours."""
    exponents = np.r_[0, 1, 100:195, 254, 255].astype(np.uint32) << 23
    places = np.uint32(1) << np.arange(23, dtype=np.uint32)
    ties = random.integers(0, 2**23, (len(exponents), 23), np.uint32) & -places | places | exponents[:, None]
    limits = bits_of(np.float32([464, 61440, 65520, 40960, 32767.5, 2**31, 2**63, 2**128 - 2**119]))
    middles = np.r_[ties.ravel(), exponents, limits]
    magnitudes = np.r_[middles - 1, middles, middles + 1]
    return np.r_[magnitudes, magnitudes ^ 0x80000000]


def integer_boundaries(bits, random):
    """Around each power of two, and each tie of a float32."""
    ties = [(int(top) << 1 | 1) << shift for shift in range(bits - 25) for top in random.integers(2**23, 2**24, 8)]
    middles = [0, *(1 << shift for shift in range(bits)), *ties]
    numbers = [sign * (middle + step) % 2**bits for middle in middles for step in (-1, 0, 1) for sign in (1, -1)]
    return np.array(numbers, f"u{bits // 8}")


@cache
def inputs(source):
    bits, random = element_bits(source), np.random.default_rng(0)
    if bits <= 16:
        return np.arange(2**bits, dtype=f"u{source.size}")
    boundaries = float32_boundaries(random) if source is float32 else integer_boundaries(bits, random)
    return np.r_[boundaries, random.integers(0, 2**bits, 2048, boundaries.dtype)]


def test_the_device_has_56_pairs():
    assert len(cast_pairs()) == 56


@pytest.mark.parametrize("pair", cast_pairs(), ids=lambda pair: f"{pair[0]}-{pair[1]}")
def test_cast_matches_the_oracle(pair):
    (source, target), options = pair, cast_pairs()[pair]
    codes = inputs(source)
    for mode in [mode for mode in options.roundings if mode is not RoundMode.CAST_NONE] or [RoundMode.CAST_RINT]:
        for sat in [SatMode.NO_SAT, SatMode.SAT] if options.has_saturation else [SatMode.UNKNOWN]:
            names, choices = (source.name, target.name), (mode.name, sat is SatMode.SAT)
            expected = [oracle.cast(*names, code, *choices) for code in codes.tolist()]
            actual = cast_elements(source, target, codes, mode, sat)
            wrong = np.flatnonzero(actual != np.array(expected, actual.dtype))[:5]
            assert [(mode, sat, hex(codes[i]), hex(actual[i]), hex(expected[i])) for i in wrong] == []


def refusal(source, target, trait=TRAIT):
    with pytest.raises(Illegal) as caught:
        TABLE["Cast"].variant(T=target, U=source, cast_trait=trait)
    return f"{caught.value.message}: {caught.value.hint}"


@pytest.mark.parametrize(
    ("source", "target", "advice"),
    [
        (float32, int8, "use Cast to half, then Cast to int8"),
        (int32, half, "use Cast to float32, then Cast to half"),
        (int32, int8, "use Cast to float32, then Cast to half, then Cast to int8"),
        (int16, int8, "int16 casts to int32, uint32, float32, uint8, int4x2, half"),
        (uint16, float32, "use Cast to uint32, then `.view(int32)`, then Cast to float32"),
        (float32, dtypes.uint32, "use Cast to int32, then `.view(uint32)`"),
        (half, dtypes.fp8_e5m2, "use Cast to float32, then Cast to fp8_e5m2"),
        (int8, uint8, "`.view(uint8)`"),
        (half, half, "Truncate"),
        (dtypes.complex64, float32, "complex64 has no casts"),
    ],
)
def test_a_missing_pair_is_refused_with_a_way_round(source, target, advice):
    assert advice in refusal(source, target)


def test_every_route_is_made_of_casts_that_exist():
    chains = [
        route(source, target) for source in dtypes.ALL_DTYPES for target in dtypes.ALL_DTYPES if target is not source
    ]
    steps = {step for chain in chains for step in pairwise(chain) if not differ_in_signedness(*step)}
    assert set() < steps <= set(cast_pairs())


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"layoutMode": RegLayout.TWO}, "RegLayout.ZERO, RegLayout.ONE"),
        ({"satMode": SatMode.UNKNOWN}, "SatMode.NO_SAT, SatMode.SAT"),
        ({"mrgMode": MaskMergeMode.UNKNOWN}, "MaskMergeMode.ZEROING"),
        ({"roundMode": RoundMode.CAST_HYBRID}, "RoundMode.CAST_ODD"),
        ({"mrgMode": MaskMergeMode.MERGING, "layoutMode": RegLayout.ONE}, "needs RegLayout.ZERO"),
    ],
)
def test_an_illegal_trait_is_refused_with_the_legal_values(change, advice):
    assert advice in refusal(float32, half, TRAIT._replace(**change))
