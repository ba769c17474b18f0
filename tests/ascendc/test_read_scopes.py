"""`__VEC_SCOPE__` blocks, in the manner of production kernels."""

import inspect

import numpy as np
import pytest

from tests.ascendc.read_support import imported

SCOPES = """
struct Tiling { float gain; };
template <typename T, int unused>
class Op {
public:
    __aicore__ inline void Compute(LocalTensor<T> tensor, uint32_t count, int ignored);
    __aicore__ inline void Finish(MicroAPI::RegTensor<T>& x, MicroAPI::MaskReg& m) { MicroAPI::Adds(x, x, OFFSET, m); }
private:
    static constexpr int OFFSET = 2;
    TQue<QuePosition::VECIN, 1> queue;
    Tiling tiling;
};

template <typename T, int unused>
__aicore__ inline void Op<T, unused>::Compute(LocalTensor<T> tensor, uint32_t count, int ignored)
{
    auto data = (__local_mem__ T*)tensor.GetPhyAddr();
    constexpr uint32_t lanes = GetVecLen() / sizeof(T);
    uint16_t repeats = Host(count);
    MicroAPI::RegTensor<T> x;
    __VEC_SCOPE__
    {
        for (uint16_t i = 0; i < repeats; i++) {
            MicroAPI::MaskReg m = MicroAPI::UpdateMask<T>(count);
            MicroAPI::DataCopy(x, data + i * lanes);
            MicroAPI::Muls(x, x, this->tiling.gain, m);
            Finish(x, m);
            MicroAPI::DataCopy(data + i * lanes, x, m);
        }
    }
    for (int row = 0; row < 2; row++) {
        auto last = ignored + 1;
        __VEC_SCOPE__ { { int count = 5; data[row] = count; } data[last] = count; }
    }
}
"""


def test_the_free_variables_of_a_vector_scope_become_parameters(run):
    module = imported(SCOPES)
    assert list(inspect.signature(module.Compute).parameters) == ["tiling", "count", "data", "repeats"]
    data = np.ones(100, np.float32)
    run(module.Compute, module.Tiling(3.0), 70, data, 2)
    assert data.tolist() == [5] * 70 + [1] * 30


def test_each_vector_scope_is_a_kernel():
    data = np.zeros(3, np.int32)
    imported(SCOPES).Compute_2.interpret(8, data, 1, 2)
    assert data.tolist() == [0, 5, 8]


def test_members_of_a_base_and_fields_behind_a_pointer_become_parameters():
    module = imported("""
        struct Tiling { int64_t unused; uint32_t sizes[2]; int32_t gain; };
        template <typename T> class Base { protected: const Tiling* tiling_; T offset_; };
        template <typename T> class Op : public Base<T>, public NotAtHand<T> {
            __aicore__ void Compute(__ubuf__ T* p) {
                __VEC_SCOPE__ {
                    for (uint16_t i = 0; i < this->tiling_->sizes[1]; i++)
                        p[i] = i * this->tiling_->gain + this->offset_;
                }
            }
        };""")
    assert list(inspect.signature(module.Compute).parameters) == ["tiling_sizes_1", "tiling_gain", "offset_", "p"]
    data = np.zeros(4, np.int32)
    module.Compute.interpret(3, 10, 1, data)
    assert data.tolist() == [1, 11, 21, 0]


def test_a_local_tensor_is_its_address():
    module = imported("""__aicore__ void f(LocalTensor<int32_t>& out, const AscendC::LocalTensor<int16_t> in) {
        auto last = (__ubuf__ int32_t*)out.GetPhyAddr() + 4;
        __VEC_SCOPE__ {
            __ubuf__ int32_t* p = (__ubuf__ int32_t*)out.GetPhyAddr();
            p[0] = in.GetValue(1) + in(2);
            p[1] = *(__ubuf__ int16_t*)in[3].GetPhyAddr(1);
            p[2] = *(__ubuf__ int16_t*)(in.GetPhyAddr() + 2);  // an address counts bytes
            p[3] = in.template ReinterpretCast<int32_t>().GetValue(1);
            *last = 9;
        }
    }""")
    out = np.zeros(5, np.int32)
    module.f.interpret(out, np.array([10, 20, 30, 1, 50, 60], np.int16), out[4:])
    assert out.tolist() == [50, 50, 20, 65536 + 30, 9]


def test_a_helper_takes_a_void_pointer_and_a_macro_wraps_its_body(run):
    module = imported("""
        using namespace AscendC::MicroAPI;
        #define DOUBLE(x, m) do { if (off) break; Add(x, x, x, m); } while (0)
        template <typename T> __aicore__ void Fetch(const __local_mem__ void* from, RegTensor<T>& x, uint32_t at) {
            DataCopy(x, (__local_mem__ T*)(from) + at);
        }
        __aicore__ void f(__local_mem__ float* p, uint32_t count, bool off) {
            __VEC_SCOPE__ {
                RegTensor<float> x; MaskReg m = plt_b32(count, POST_UPDATE);
                Fetch<float>(p, x, 8); DOUBLE(x, m); mem_bar(VLD_VST); DataCopy(p, x, m);
            }
        }""")
    for off, expected in [(False, [16, 18, 2]), (True, [8, 9, 2])]:
        data = np.arange(72, dtype=np.float32)
        run(module.f, data, 2, off)
        assert data[:3].tolist() == expected


@pytest.mark.parametrize("head", ["__simd_vf__ void f(%s) {", "__aicore__ void f(%s) { __VEC_SCOPE__"])
def test_a_field_of_a_struct_parameter_can_be_the_count_of_a_mask(head):
    module = imported(f"""
        struct Tile {{ uint32_t count; }};
        {head % "__ubuf__ float* out, Tile tile"} {{
            RegTensor<float> ones;
            Duplicate(ones, 1.0f);
            for (uint16_t i = 0; i < 2; i++) {{ StoreAlign(out + i * 64, ones, UpdateMask<float>(tile.count)); }}
        }} }}""")
    out = np.zeros(128, np.float32)
    module.f.interpret(out, module.Tile(70) if "simd" in head else 70)
    assert out.tolist() == [1] * 70 + [0] * 58
