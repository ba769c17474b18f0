"""Each C function does what the vendor's page says, with its arguments in C's order."""

import re

import numpy as np
import pytest

import vfcompile as vf
from tests.capi.compute_cases import BODIES, CASES, ROUNDED_CASES
from tests.capi.harness import C_NAMES, UNWRITTEN, Given, names_in
from tests.capi.memory_cases import LOADING, LOADS, MASK_LOADS, STORES, STORING, bits
from tests.frontend.harness import error_of, kernel_of, keys
from vfcompile import capi
from vfruntime.host import core_preserved

pytestmark = pytest.mark.usefixtures("own_core")


@pytest.fixture
def own_core():
    with core_preserved():
        yield


def each(cases):
    return pytest.mark.parametrize(("dtype", "code", "expect"), cases, ids=[" ".join(c[1].split()) for c in cases])


def both_forms(call, expected):
    parts = expected if isinstance(expected, tuple) else (expected,)
    results = ", ".join("yz"[: len(parts)])
    types = ("vector_bool" if part.dtype == bool else f"RegTensor[np.{part.dtype}]" for part in parts)
    declared = "".join(f"{name} = {type_}(); " for name, type_ in zip("yz", types, strict=False))
    return f"{results} = {call}", declared + call.replace("(", f"({results}, ", 1)


@each(CASES)
def test_both_forms(dtype, code, expect):
    given = Given(dtype)
    for body in both_forms(code, expect(given)):
        given.assert_leaves(body, expect(given))


@each(ROUNDED_CASES)
def test_both_forms_within_an_ulp(dtype, code, expect):
    given = Given(dtype)
    for body in both_forms(code, expect(given)):
        out = given.output(f"{body}\nStoreAlign(out.view(float32), y, CreateMask[float32]())")
        np.testing.assert_array_max_ulp(out.view(np.float32)[:64], expect(given), 1)


@each(BODIES + LOADING)
def test_results(dtype, code, expect):
    given = Given(dtype)
    given.assert_leaves(code, expect(given))


@each(STORING)
def test_memory_afterwards(dtype, code, expect, run):
    given = Given(dtype)
    expected = np.full(2048, UNWRITTEN, np.uint8).view(dtype)
    indices, values = expect(given)
    expected[indices] = values
    assert given.output(code, run).tobytes() == expected.tobytes()


def addressings(name, call, unit):
    """Bodies, each with the bytes at which it makes its accesses. `call` has a `{}` for an offset."""
    yield f"{name}({call.format('')})", [0]
    yield f"{name}({call.format(f', {512 // unit}')})", [512]
    yield f"for i in range(2): {name}({call.format(', asc_update_addr_reg_b16(256)')})", [0, 512]
    if name != "asc_storealign_intlv":
        yield f"for i in range(2): {name}_postupdate({call.format(f', {512 // unit}')})", [0, 512]


@pytest.mark.parametrize(("suffix", "dtypes", "expect"), LOADS, ids=[load[0] for load in LOADS])
def test_aligned_load(suffix, dtypes, expect):
    for given in map(Given, dtypes):
        call = "y, z, src{}" if suffix == "_deintlv" else "y, src{}"
        for body, offsets in addressings(f"asc_loadalign{suffix}", call, given.size):
            given.assert_leaves(f"y = z = a\n{body}", expect(given.src[offsets[-1] // given.size :], given.n))


@pytest.mark.parametrize("suffix", MASK_LOADS)
def test_a_mask_load_counts_bytes(suffix):
    given = Given(np.uint32)
    for body, offsets in addressings(f"asc_loadalign{suffix}", "y, src{}", 1):
        given.assert_leaves(f"y = m\n{body}", MASK_LOADS[suffix](bits(given.src[offsets[-1] // 4 :])))


@pytest.mark.parametrize(("suffix", "dtypes", "call", "expect"), STORES, ids=[store[0] for store in STORES])
def test_aligned_store(suffix, dtypes, call, expect):
    for given in map(Given, dtypes):
        values, written = expect(given)
        for body, offsets in addressings(f"asc_storealign{suffix}", f"dst, {call}", 1 if "p" in call else given.size):
            expected = np.full(2048, UNWRITTEN, np.uint8)
            for offset in offsets:
                np.copyto(expected[offset:].view(values.dtype)[: len(values)], values, where=written)
            assert given.output(body).tolist() == expected.tolist(), body


@pytest.mark.parametrize(("name", "size"), [("asc_get_mask_spr_b16", 2), ("asc_get_mask_spr_b32", 4)])
def test_the_host_sets_the_vector_mask(name, size):
    capi.asc_set_vector_mask(1, 0b101)
    lanes = np.isin(np.arange(256 // size), [0, 2, 64])
    Given(np.uint8).assert_leaves(f"y = {name}()", lanes.repeat(size))


def test_the_host_reads_and_clears_ar():
    given = Given(np.float16)
    given.output("asc_clear_ar_spr(); asc_squeeze_with_status(b, a, m)")
    assert capi.asc_get_squeeze_status() == 2 * given.on.sum()
    capi.asc_clear_ar_spr()
    assert capi.asc_get_squeeze_status() == 0


@pytest.mark.parametrize("kind", capi.MEM_TYPE)
def test_a_barrier_orders_what_its_name_says(kind):
    classes = {"VST": "VEC_STORE", "VLD": "VEC_LOAD", "ST": "SCALAR_STORE", "LD": "SCALAR_LOAD"}
    classes |= {"V": "VEC_ALL", "S": "SCALAR_ALL"}
    parts = kind.name[:2] if kind.name.endswith("_ALL") else kind.name.split("_")
    (op,) = kernel_of(f"asc_mem_bar({kind.name})", "", **C_NAMES).ir.body.ops()
    assert [value.name for value in op.variant.attrs.values()] == [classes[part] for part in parts]


def test_every_function_has_a_case():
    """Conversions are in test_conversions.py."""
    tested = names_in(code for _, code, _ in (*CASES, *ROUNDED_CASES, *BODIES, *LOADING, *STORING))
    for stem, cases in (("asc_loadalign", LOADS), ("asc_storealign", STORES)):
        tested |= names_in(body for case in cases for body, _ in addressings(stem + case[0], "", 1))
    on_host = {"asc_get_mask_spr_b16", "asc_get_mask_spr_b32", "asc_set_vector_mask", "asc_get_squeeze_status"}
    assert {name for name in C_NAMES if re.match(r"asc_(?![a-z0-9]+2[a-z])", name)} - tested == on_host


def test_the_two_spellings_make_one_graph():
    parameters = "dst: UBuf[half], count: uint32"
    in_c = "asc_storealign(dst, asc_exp(asc_loadalign(dst)), asc_update_mask_b16(count))"
    in_reg = "StoreAlign(dst, Exp(LoadAlign(dst)), UpdateMask[half](count))"
    assert keys(kernel_of(in_c, parameters, **C_NAMES).ir) == keys(kernel_of(in_reg, parameters).ir)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("y = asc_exp(k, m)", "asc_exp does not take int32|it takes half, float32"),
        ("y = asc_add(k.view(int64), k.view(int64), m)", "asc_add does not take int64|it takes int8, uint8"),
        ("y = asc_fma(k, k, k, m)", "asc_fma takes half, bfloat16 or float32"),
        ("y = asc_half2float(x, m)", "`src` of asc_half2float must be RegTensor[half]"),
        ("y = asc_float2half_rn(x, m, ASC_DISPERSE_THIRD_QUARTER)", "it may be ASC_POSITION_EVEN, ASC_POSITION_ODD"),
        ("asc_mem_bar(PAT_ALL)", "it may be VST_VLD, VST_VST"),
        ("y = asc_create_mask_b8(3)", "MaskPattern.ALL, MaskPattern.VL1"),
        ("asc_storeunalign(dst, x, vector_store_unalign(), 3)", "must be an UnalignRegForStore"),
        ("y = asc_loadalign_postupdate(src + 8, 8)", "must be a variable"),
        ("y = asc_get_squeeze_status()", "works only on the host"),
    ],
)
def test_a_refusal_is_in_the_words_of_c(body, words):
    opening = "x = LoadAlign(src); k = LoadAlign(ints); m = CreateMask[int32]()"
    message = str(error_of(kernel_of(body, opening=opening, **C_NAMES)))
    assert all(part in message for part in words.split("|")), message


def test_a_function_refuses_to_run_on_the_host():
    with pytest.raises(vf.Error, match="asc_add.* works only inside"):
        capi.asc_add(1, 2)
