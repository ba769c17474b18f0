"""What the device lacks is a CompileError that lists what it has."""

import re
from itertools import pairwise

import pytest

import vfcompile as vf
from tests.frontend.harness import mistakes_in, only_mistake
from vfruntime.dtypes import ALL_DTYPES, DTYPES
from vfruntime.isa import TABLE
from vfruntime.isa.cast_pairs import cast_pairs
from vfruntime.isa.spec import Illegal

PUBLIC = [entry for entry in TABLE.values() if entry.name[0].isupper()]
TRAIT = "CastTrait(RegLayout.ZERO, SatMode.SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)"


def others(value):
    """What could be written in a template argument's place."""
    if isinstance(value, vf.DType):
        return ALL_DTYPES
    return [] if isinstance(value, tuple) else range(-1, 40) if isinstance(value, int) else type(value)


@pytest.mark.parametrize("entry", [entry for entry in PUBLIC if entry.name != "Cast"], ids=repr)
def test_every_refusal_has_a_hint(entry):
    variants = entry.variants()
    for variant in (variants[0], variants[-1]):
        for template in entry.attributes:
            for other in others(variant.attrs[template.name]):
                try:
                    entry.variant(**{**variant.attrs, template.name: other})
                except Illegal as illegal:
                    assert illegal.hint, illegal.message
                else:
                    assert other in template.legal


@pytest.mark.parametrize(
    ("body", "legal"),
    [
        ("y = Exp(k)", "half, float32"),
        ("y = Mul(k.view(int8), k.view(int8))", "int16, uint16, int32"),
        ("y = Muls(x.view(bfloat16), 2)", "half, float32"),
        ("y = x << 1", "int8, uint8, int16"),
        ("Sub[float32, MaskMergeMode.MERGING](x, x, x, m)", "may be MaskMergeMode.ZEROING"),
        ("Move[float32, MaskMergeMode.ZEROING](x, x, m)", "may be MaskMergeMode.MERGING"),
        ("LoadAlign[float32, LoadDist.DIST_BDINTLV](x, src)", "LoadDist.DIST_NORM, LoadDist.DIST_BRC_B8"),
        ("y = LoadAlign[int64, LoadDist.DIST_BRC_B32](ints.view(int64))", "use LoadDist.DIST_NORM"),
        ("StoreAlign[float32, StoreDist.DIST_MRG4CHN_B8](dst, x, m)", "StoreDist.DIST_PACK_B16"),
        ("LocalMemBar[MemType.VEC_LOAD, MemType.VEC_LOAD]()", "MemType.VEC_STORE, MemType.SCALAR_STORE"),
        ("y = Sqrt[half, SqrtSpecificMode(precisionMode=True)](x.view(half))", "exists for float32"),
        ("a, b = Interleave(k.view(int64), k.view(int64))", "RegTraitNumTwo"),
        ("y = Gather(src, k, m)", "uint32"),
        ("y = ShiftLeft(k, k.view(uint32))", "int32"),
        (f"y = Cast[fp8_e4m3fn, float32, {TRAIT.replace('RINT', 'FLOOR')}](x)", "may be RoundMode.CAST_RINT"),
        (f"y = Cast[half, float32, {TRAIT.replace('Layout.ZERO', 'Layout.TWO')}](x)", "RegLayout.ZERO, RegLayout.ONE"),
        (f"y = Cast[half, int32, {TRAIT}](k)", "use Cast to float32, then Cast to half"),
    ],
)
def test_a_refusal_lists_what_is_legal(body, legal):
    assert legal in only_mistake(body).hint


@pytest.mark.parametrize("source", [vf.int8, vf.uint32, vf.bfloat16, vf.fp8_e4m3fn], ids=repr)
def test_a_missing_cast_names_a_route_that_exists(source):
    castable = {dtype for pair in cast_pairs() for dtype in pair}
    targets = [t for t in ALL_DTYPES if t in castable and t is not source and (source, t) not in cast_pairs()]
    body = "\n".join(f"y{k} = Cast[{to}, {source}, {TRAIT}](x.view({source}))" for k, to in enumerate(targets))
    for target, mistake in zip(targets, mistakes_in(body), strict=True):
        steps = re.findall(r"(Cast to |view\()(\w+)", mistake.hint.partition("; use ")[2])
        stops = [source, *(DTYPES[name] for _, name in steps)]
        assert stops[-1] is target, mistake.hint
        for (how, _), (before, after) in zip(steps, pairwise(stops), strict=True):
            same_bits = before.is_integer and after.is_integer and before.size == after.size
            assert (before, after) in cast_pairs() if how == "Cast to " else same_bits, mistake.hint
