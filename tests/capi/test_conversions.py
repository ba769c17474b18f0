"""A conversion's name spells its types, rounding, saturation and layout."""

import re

import numpy as np
import pytest

import vfcompile as vf
from tests.capi.harness import C_NAMES, spread
from tests.frontend.harness import run_cell

SHORT = {"float": "float32", "hif8": "hifloat8", "e4m3": "fp8_e4m3fn", "e5m2": "fp8_e5m2"}
SHORT |= {"e2m1x2": "fp4x2_e2m1", "e1m2x2": "fp4x2_e1m2"}
TYPE = "|".join([*SHORT, "half", "bfloat16", "int4x2", "u?int(?:8|16|32|64)"])
NAME = re.compile(rf"asc_({TYPE})2({TYPE})(?:_(r[a-z]+))?(_sat)?(?:_v(\d))?")
ROUNDINGS = {"rn": "RINT", "rna": "ROUND", "rd": "FLOOR", "ru": "CEIL", "rz": "TRUNC", "ro": "ODD", "rh": "HYBRID"}
KERNEL = """
@simd_vf(ctrl=Ctrl(bit60=False))
def kernel(dst: UBuf[T], src: UBuf[U]):
    m = CreateMask[uint8]()
    x = LoadAlign(src)
    y = RegTensor[T]()
    {}
    StoreAlign(dst, y, m)
"""


def kernel_with(*calls):
    return run_cell(KERNEL.format("\n    ".join(calls)), **C_NAMES)["kernel"]


def test_every_name_is_the_cast_that_it_spells():
    by_pair = {}
    for match in filter(None, map(NAME.fullmatch, C_NAMES)):
        source, target = (getattr(vf, SHORT.get(name, name)) for name in match.group(1, 2))
        by_pair.setdefault((target, source), []).append(match)
    assert len(by_pair) == 56 - 3  # C lacks the two of fp8_e8m0, and int16 to int4x2
    for pair, matches in by_pair.items():
        graph = kernel_with(*(f"{match[0]}(y, x, m); StoreAlign(dst, y, m)" for match in matches))[pair].ir
        traits = [op.variant.attrs["cast_trait"] for op in graph.body.ops() if op.instruction.key == "Cast"]
        for match, trait in zip(matches, traits, strict=True):
            assert trait.roundMode.name == (f"CAST_{ROUNDINGS[match[3]]}" if match[3] else "UNKNOWN"), match[0]
            assert (trait.satMode is vf.SatMode.SAT) == bool(match[4]), match[0]
            assert max(trait.layoutMode.value, 0) == int(match[5] or 1) - 1, match[0]


@pytest.mark.parametrize(
    ("call", "first", "expected"),
    [
        ("asc_half2int8_rn(y, x, m)", 0, [2, -2, 0, 44]),
        ("asc_half2int8_rna_sat(y, x, m)", 0, [3, -2, 0, 127]),
        ("asc_half2int8_rd_v2(y, x, m)", 1, [2, -2, 0, 44]),
        ("y = asc_half2int8_ru_sat(x, m, ASC_POSITION_ODD)", 1, [3, -1, 1, 127]),
        ("asc_half2int8_rz(y, x, m, ASC_POSITION_EVEN)", 0, [2, -1, 0, 44]),
    ],
)
def test_narrowing(call, first, expected, run):
    dst = np.zeros(256, np.int8)
    run(kernel_with(call), dst, np.tile(np.float16([2.5, -1.5, 0.25, 300]), 32))
    assert dst.tolist() == spread(np.tile(expected, 32), 2, first).tolist()


@pytest.mark.parametrize(("first", "quarter"), [(0, "FIRST"), (1, "SECOND"), (2, "THIRD"), (3, "FOURTH")])
def test_widening_takes_a_quarter(first, quarter):
    dst, src = np.zeros(64, np.uint32), np.arange(256, dtype=np.uint8)
    kernel_with(f"y = asc_uint82uint32(x, m, ASC_DISPERSE_{quarter}_QUARTER)").interpret(dst, src)
    assert dst.tolist() == src[first::4].tolist()
