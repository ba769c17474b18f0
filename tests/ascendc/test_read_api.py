"""The register API in each of its spellings."""

import numpy as np
import pytest

from tests.ascendc.read_support import imported

RAMP = np.arange(64, dtype=np.float32)


def kernel(body, element="float"):
    return imported(f"""
        using namespace AscendC; using namespace AscendC::MicroAPI;
        __simd_vf__ void f(__local_mem__ {element}* p) {{
            RegTensor<{element}> x, y; MaskReg m = CreateMask<{element}>(), k;
            DataCopy(x, p);
            {body}
            DataCopy(p, y, m);
        }}""")


@pytest.mark.parametrize(
    ("body", "current", "expected"),
    [
        ("ReduceSum(y, x, m);", "Reduce[ReduceType.SUM]", [2016, 0]),
        ("ReduceMax<float, MaskMergeMode::ZEROING>(y, x, m);", "Reduce[ReduceType.MAX, float32, float32,", [63]),
        ("ReduceMinWithDataBlock(y, x, m);", "ReduceDataBlock[ReduceType.MIN]", [0, 8, 16]),
        ("PairReduceSum(y, x, m);", "PairReduceElem[PairReduce.SUM]", [1, 5]),
        ("CompareScalar<float, CMPMODE::GT>(k, x, 61, m); GatherMask(y, x, k);", "Squeeze(", [62, 63, 0]),
        ("k = CreateMask<float, MaskPattern::VL2>(); MaskNot(k, k, m); Adds(y, x, 1, k);", "Not(k", [0, 0, 3]),
        ("Copy(y, x); FusedMulDstAdd(y, x, x, m);", "MulDstAdd(", [0, 2, 6]),
        ("UnalignReg u; DataCopyUnAlignPre(u, p + 1); DataCopyUnAlign(y, u, p + 1);"
         "m = CreateMask<float, MaskPattern::H>();",
         "u = UnalignRegForLoad()", [1, 2]),
        ("UnalignRegForLoad u; auto q = p + 1; DataCopyUnAlign(q, x, u, 2); DataCopyUnAlignPost(q, u, 0);"
         "DataCopy(y, p);",
         "u = UnalignRegForStore()", [0, 0, 1, 3]),
    ],
)  # fmt: skip
def test_older_names_come_out_as_the_current_ones(body, current, expected):
    module, data = kernel(body), RAMP.copy()
    module.f.interpret(data)
    assert current in module.python and "DataCopy" not in module.python
    assert data[: len(expected)].tolist() == expected


def test_a_signed_left_shift_drops_the_sign(run):
    data = np.full(128, 0xAAAA, np.uint16).view(np.int16)
    run(kernel("ShiftLefts(y, x, (int16_t)1, m);", "int16_t").f, data)
    assert set(data.tolist()) == {0x5554}


def test_a_scalar_operand_converts_to_the_registers_type():
    data = np.zeros(128, np.uint16)
    kernel("Duplicate(y, -1); Adds(y, y, 65538, m);", "uint16_t").f.interpret(data)
    assert set(data.tolist()) == {1}


def test_casts_of_registers_and_pointers_and_their_options(run):
    body = """
        static constexpr CastTrait down = {
            RegLayout::UNKNOWN, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};
        static constexpr DivSpecificMode exact = {.precisionMode = true};
        Duplicate(y, 2.0f);
        Div<float, &exact>(x, x, y, m);
        Cast<int32_t, float, down>((RegTensor<int32_t>&)y, x, m);
        StoreAlign(reinterpret_cast<__ubuf__ int32_t*>(p) + 64, (RegTensor<int32_t>&)y, m);
    """
    data = np.tile(RAMP, 2)
    run(kernel(body).f, data)
    assert data.view(np.int32)[64:].tolist() == [n // 2 for n in range(64)]


def test_register_pairs():
    module = imported("""
        template <typename T, const Reg::RegTrait& trait = Reg::RegTraitNumTwo>
        __simd_vf__ void f(__ubuf__ uint32_t* high, __ubuf__ T* p) {
            Reg::RegTensor<T, trait> x; Reg::MaskReg m = Reg::CreateMask<uint32_t>();
            Reg::LoadAlign(x, p);
            if constexpr (trait.REG_NUM == 2) Reg::StoreAlign(high, (Reg::RegTensor<uint32_t>&)x.reg[1], m);
        }""")
    high = np.zeros(64, np.uint32)
    module.f.interpret(high, np.arange(64, dtype=np.uint64) << np.uint64(33))
    assert high.tolist() == list(range(0, 128, 2))


def test_the_c_api(run):
    module = imported("""
        __simd_vf__ inline void keep(__ubuf__ float* dst, __ubuf__ float* src, uint32_t count) {
            vector_float x, y; vector_store_unalign u; vector_bool big;
            vector_bool all = asc_create_mask_b32(PAT_ALL), live = asc_update_mask_b32(count);
            asc_clear_ar_spr();
            asc_loadalign(x, src);
            asc_gt_scalar(big, x, 9.5f, live);
            asc_squeeze_v2(y, x, big);
            asc_storeunalign_postupdate(dst, u, y);
            asc_storeunalign_post(dst, u);
        }""")
    dst = np.zeros(4, np.float32)
    run(module.keep, dst, RAMP, 13)
    assert "asc_squeeze_with_status(y, x, big)" in module.python
    assert dst.tolist() == [10, 11, 12, 0]


def test_a_function_of_the_file_may_share_an_ops_name():
    module = imported("""
        __simd_callee__ void Abs(Reg::RegTensor<float>& x) { auto m = CreateMask<float>(); Abs(x, x, m); }
        __simd_vf__ void f(__ubuf__ float* p) { RegTensor<float> x; Reg::Load(x, p); Abs(x); Reg::Store(p, x); }""")
    data = -RAMP
    module.f.interpret(data)
    assert data.tolist() == RAMP.tolist()


def test_printf(capsys):
    code = r'__simd_vf__ void f(uint32_t n) { const char* form = "n=%u \"%s\"\n"; printf(form, n, "a" "b"); }'
    imported(code).f.interpret(7)
    assert capsys.readouterr().out == 'n=7 "ab"\n'
