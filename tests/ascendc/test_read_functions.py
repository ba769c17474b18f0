"""Templates, callees and `__VEC_SCOPE__` blocks."""

import numpy as np
import pytest

import vfcompile as vf
from tests.ascendc.read_support import imported, load, scalars
from vfcompile.ascendc.read import translate

RAMP = np.arange(64, dtype=np.float32)


def test_type_and_value_templates():
    module = imported("""
        template <typename T, bool twice = false, uint16_t step = 1>
        __simd_vf__ void f(__ubuf__ T* out) {
            static_assert(SupportType<T, float, int16_t, half>(), "no such type");
            constexpr uint32_t lanes = AscendC::GetVecLen() / sizeof(T);
            if constexpr (std::is_same_v<T, float> && !twice) { out[0] = 1; }
            else if constexpr (IsSameType<T, half>::value || lanes == 64) { out[0] = (T)lanes; }
            else { out[0] = static_cast<T>(-1) * step; }
        }""")
    for dtype, constants, expected in [("f4", (), 1), ("f4", (True,), 64), ("f2", (), 128), ("i2", (False, 3), -3)]:
        out = np.zeros(1, dtype)
        module.f.interpret(out, *constants)
        assert out[0] == expected
    with pytest.raises(vf.CompileError, match="no such type"):
        module.f.interpret(np.zeros(1, np.int8))


@pytest.mark.parametrize(
    ("dtype", "expected"), [(np.int8, [255, 2, 0]), (np.int16, [65535, 4, 1]), (np.int32, [255, 4, 0])]
)
def test_traits_with_specialisations(dtype, expected):
    module = imported("""
        template <size_t bytes> struct Unsigned { using type = uint8_t; };
        template <> struct Unsigned<2> { using type = uint16_t; };
        template <typename A, typename B> struct Alike : std::false_type {};
        template <typename A> struct Alike<A, A> : std::true_type {};
        template <typename T> constexpr bool IsNarrow() { if (sizeof(T) > 1) { return false; } return true; }
        template <typename T> __simd_vf__ void f(__ubuf__ int* out, __ubuf__ T* in) {
            using U = typename Unsigned<sizeof(T)>::type;
            out[0] = (U)in[0];
            out[1] = sizeof(typename std::conditional<IsNarrow<T>(), half, float>::type);
            out[2] = Alike<T, int16_t>::value;
        }""")
    out = np.zeros(3, np.int32)
    module.f.interpret(out, np.array([-1], dtype))
    assert out.tolist() == expected


def test_callees_take_arguments_as_declared():
    before = """
        namespace util {
        __simd_callee__ void Bump(uint32_t& by_reference, uint32_t by_value, uint8_t narrow = 300 - 1) {
            by_value += 1; by_reference += by_value + narrow;
        }
        __simd_callee__ void Skip(__ubuf__ int64_t*& p) { p += 2; }
        __simd_callee__ int Sign(int x) { if (x < 0) return -1; return x > 0; }
        __simd_callee__ int Sign(float x) { return 9; }
        template <typename U, int bias> __simd_callee__ int Narrow(int x) { return (U)x + bias; }
        }
        namespace u = util;
    """
    body = """
        using util::Skip;
        uint32_t a = 1, b = 2; u::Bump(a, b); out[0] = a; out[1] = b;
        Skip(out); out[0] = util::Sign(n); out[1] = util::Sign(1.0f); out[2] = util::Narrow<uint8_t, 1000>(n);
    """
    assert scalars(body, -4, parameters="int n", before=before)[:5] == [47, 2, -1, 9, 1252]


def test_a_register_passed_by_value_is_a_copy(run):
    module = imported("""
        using namespace AscendC::Reg;
        __simd_callee__ void AddSquare(RegTensor<float>& sum, RegTensor<float> x, MaskReg& m) {
            Mul(sum, x, x, m);
            Add(x, sum, x, m);
            sum = x;
        }
        __simd_vf__ void f(__ubuf__ float* p) {
            RegTensor<float> x; MaskReg m = CreateMask<float>();
            LoadAlign(x, p); AddSquare(x, x, m); StoreAlign(p, x, m);
        }""")
    data = RAMP.copy()
    run(module.f, data)
    assert data.tolist() == [x * x + x for x in range(64)]


def test_template_parameters_that_are_registers_and_ops():
    module = imported("""
        struct Pair { Reg::RegTensor<float> left, right; };
        template <auto op, typename R, typename M> __simd_callee__ void Apply(R& d, Pair& pair, M& m) {
            using T = typename R::ActualT;
            op(d, pair.left, pair.right, m);
            Reg::Adds(d, d, (T)0.5, m);
        }
        template <typename R> __simd_vf__ void f(__ubuf__ float* p) {
            R d; Pair pair; auto m = Reg::CreateMask<float>();
            Reg::LoadAlign(pair.left, p); Reg::Duplicate(pair.right, 10); Reg::Duplicate(d, 0);
            Apply<Reg::Max<float, Reg::MaskMergeMode::ZEROING, Reg::RegTensor<float>>>(d, pair, m);
            Reg::StoreAlign(p, d, m);
        }""")
    data = RAMP.copy()
    module.f[vf.float32].interpret(data, vf.RegTraitNumOne)
    assert data.tolist() == [max(x, 10) + 0.5 for x in range(64)]


@pytest.mark.parametrize(("dtype", "expected"), [(np.int16, 1), (np.int32, 2)])
def test_an_overload_that_depends_on_a_template_argument(dtype, expected):
    module = imported("""
        __simd_callee__ void Mark(__ubuf__ int16_t* p) { p[0] = 1; }
        __simd_callee__ void Mark(__ubuf__ int32_t* p) { p[0] = 2; }
        template <typename T> __simd_vf__ void f(__ubuf__ T* p) { Mark(p); }""")
    out = np.zeros(1, dtype)
    module.f.interpret(out)
    assert out[0] == expected


def test_struct_parameters():
    module = imported("""
        enum class Mode { SUM, PRODUCT };
        struct Config { Mode mode; uint16_t bias; };
        struct Tiling { uint32_t rows; uint16_t columns = 3; };
        struct Key { uint32_t words[2]; };
        constexpr Config PLAIN = {Mode::SUM, 0};
        __simd_callee__ uint32_t Area(const Tiling& t) { return t.rows * t.columns; }
        template <const Config& config = PLAIN>
        __simd_vf__ void f(__ubuf__ int64_t* out, const Tiling tiling, Key key) {
            if constexpr (config.mode == Mode::SUM) { out[0] = tiling.rows + tiling.columns; }
            else { out[0] = Area(tiling); }
            out[1] = key.words[1] + config.bias;
            out[2] = tiling.rows - 6;
        }""")
    out = np.zeros(3, np.int64)
    module.f.interpret(out, module.Tiling(5), 7, 8)
    assert out.tolist() == [8, 8, 0xFFFFFFFF]
    module.f.interpret(out, module.Tiling(5), 7, 8, module.Config(module.Mode.PRODUCT, 100))
    assert out.tolist() == [15, 108, 0xFFFFFFFF]


def test_a_branch_that_does_not_translate_refuses_only_its_own_types():
    translation = translate("""template <typename T> __simd_vf__ void f(__ubuf__ T* p) {
        if constexpr (sizeof(T) == 4) { p[0] = 1; }
        else { Mystery(p); } }""")
    [problem] = translation.problems
    assert (problem.line, problem.function) == (3, "a branch of f")
    kernel, out = load(translation).f, np.zeros(1, np.int32)
    kernel.interpret(out)
    assert out[0] == 1
    with pytest.raises(vf.CompileError, match="not translated: `Mystery`"):
        kernel.interpret(np.zeros(1, np.int8))


def test_a_recursive_template_ends_at_its_specialisation():
    before = """template <int n> struct Log2 { static constexpr int value = 1 + Log2<n / 2>::value; };
        template <> struct Log2<1> { static constexpr int value = 0; };"""
    assert scalars("out[0] = Log2<64>::value;", before=before)[0] == 6


def test_a_lambda_chooses_a_constant_and_a_variable_hides_no_type():
    module = imported("""template <int RoundMode> __simd_vf__ void f(__ubuf__ int* dst, __ubuf__ float* src) {
        static constexpr Reg::CastTrait trait = []() {
            if constexpr (RoundMode == 0) {
                return Reg::CastTrait{RegLayout::UNKNOWN, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};
            } else if constexpr (std::negation<std::is_same<int, float>>::value && RoundMode == 1) {
                return Reg::CastTrait{RegLayout::UNKNOWN, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_CEIL};
            }
        }();
        Reg::RegTensor<float> x; Reg::RegTensor<int> y; Reg::MaskReg m = pset_b32(PAT_VL1);
        Reg::LoadAlign(x, src); Reg::Cast<int, float, trait>(y, x, m); Reg::StoreAlign(dst, y, m);
    }""")
    out = np.zeros(1, np.int32)
    for mode, expected in [(0, 2), (1, 3)]:
        module.f.interpret(out, np.full(64, 2.5, np.float32), mode)
        assert out[0] == expected


def test_a_parameter_whose_type_the_template_arguments_choose():
    module = imported("""template <typename T> using Wide = std::conditional_t<sizeof(T) == 1, int16_t, int64_t>;
        template <typename T> __simd_callee__ void put(__ubuf__ Wide<T>* p, Wide<T> x) { p[0] = x / 2; }
        template <typename T> __simd_vf__ void f(__ubuf__ Wide<T>* dst, __ubuf__ T* in) { put<T>(dst, 65536 + in[0]); }
    """)
    for narrow, wide, expected in [(np.int8, np.int16, 4), (np.int32, np.int64, 32772)]:
        out = np.zeros(1, wide)
        module.f.interpret(out, np.array([8], narrow))
        assert out[0] == expected
    with pytest.raises(vf.CompileError, match="`dst` has the wrong type"):
        module.f.interpret(np.zeros(1, np.int32), np.zeros(1, np.int8))


def test_template_arguments_may_choose_between_one_register_and_two():
    module = imported("""template <typename T> __simd_vf__ void f(__ubuf__ T* p, uint32_t count) {
        using R = std::conditional_t<sizeof(T) == 8, Reg::RegTensor<T, Reg::RegTraitNumTwo>, Reg::RegTensor<T>>;
        R x; Reg::MaskReg m = Reg::UpdateMask<T, R::trait>(count);
        Reg::LoadAlign(x, p); Reg::Adds(x, x, 1, m); Reg::StoreAlign(p, x, m);
    }""")
    for dtype in (np.int32, np.int64):
        data = np.zeros(100, dtype)
        module.f.interpret(data, 100)
        assert data.tolist() == [1] * 64 + [0] * 36


def test_only_the_comment_of_an_emitted_kernel_sets_ctrl():
    kernel = "//     AscendC::SetCtrlSpr<53, 53>(1);\n__simd_vf__ void f() {}"
    assert imported(f"// Written by vfcompile.\n{kernel}").f.ir.settings.ctrl == vf.Ctrl(bit53=True)
    assert imported(kernel).f.ir.settings.ctrl == vf.Ctrl()


def test_square_brackets_take_types_in_the_order_of_the_template():
    module = imported("""
        template <typename Spare, typename In, typename Out>
        __simd_vf__ void f(__ubuf__ Out* out) { out[0] = sizeof(In); }""")
    assert "def f[Spare, In, Out](out: UBuf[Out]):" in module.python
    out = np.zeros(1, np.int64)
    module.f[np.int8, np.int16, np.int64].interpret(out)
    assert out[0] == 2


def test_a_struct_template_passes_between_functions_that_name_its_type_differently():
    module = imported("""
        template <typename T> struct Line { T slope; T offset; };
        template <typename T> __simd_callee__ T At(Line<T> line, T x) { return line.slope * x + line.offset; }
        template <typename V> __simd_vf__ void f(__ubuf__ V* out, Line<V> open, Line<float> fixed) {
            out[0] = At<V>(open, 3);
            out[1] = At<float>(fixed, 3.0f);
        }""")
    out = np.zeros(2, np.int32)
    module.f.interpret(out, 2, 1, module.Line_float32(1.5, 0.5))
    assert out.tolist() == [7, 5]


def test_conditional_may_choose_between_references_to_registers():
    module = imported("""
        template <bool wide> __simd_callee__ void Fill(std::conditional_t<wide, RegTensor<int>&, RegTensor<half>&> r) {
            Duplicate(r, 4);
        }
        __simd_vf__ void f(__ubuf__ int* out) {
            RegTensor<int> x; Fill<true>(x); StoreAlign(out, x, CreateMask<int>());
        }
    """)
    out = np.zeros(64, np.int32)
    module.f.interpret(out)
    assert out.tolist() == [4] * 64
