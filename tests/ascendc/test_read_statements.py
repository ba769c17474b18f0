"""Imported control flow, scopes and aggregates behave as in C++."""

import pytest

from tests.ascendc.read_support import imported, scalars


@pytest.mark.parametrize(
    ("header", "indices"),
    [
        ("uint16_t i = 0; i < n; ++i", [0, 1, 2, 3, 4]),
        ("int i = 1; i <= n; i += 2", [1, 3, 5]),
        ("int i = n; i >= 0; i--", [5, 4, 3, 2, 1, 0]),
        ("uint32_t i = n; i > 1; i -= 3", [5, 2]),
        ("uint16_t i = 0; n != i; i++", [0, 1, 2, 3, 4]),
        ("uint16_t i = 0; i < n - 7; i++", []),
    ],
)
def test_loops(header, indices):
    body = f"int k = 0; for ({header}) {{ k++; out[k] = i; }} out[0] = k;"
    got = scalars(body, 5, parameters="uint16_t n")
    assert got[1 : got[0] + 1] == indices


def test_a_counter_keeps_its_declared_type():
    body = "for (uint32_t i = 0; i < 1; i++) out[0] = i - 1; for (uint16_t i = 0; i < n; i++) out[1] = i - 1;"
    assert scalars(body, 1, parameters="uint32_t n")[:2] == [0xFFFFFFFF, -1]


def test_an_inner_variable_leaves_the_outer_one_alone():
    body = """
        int x = 1;
        { float x = 2.5f; out[0] = x * 2; }
        for (int x = 0; x < 3; x++) { int N = x; out[1] += N; }
        out[2] = x; out[3] = N;
    """
    assert scalars(body, before="constexpr int N = 9;")[:4] == [5, 3, 1, 9]


@pytest.mark.parametrize(("n", "expected"), [(0, [1, 0, 0]), (1, [0, 0, 3]), (2, [0, 2, 0]), (3, [0, 2, 3])])
def test_early_return(n, expected):
    body = "if (!n) { out[0] = 1; return; } if (n > 1) { out[1] = 2; if (n == 2) return; } out[2] = 3;"
    assert scalars(body, n, parameters="int n")[:3] == expected


def test_continue():
    assert scalars("for (int i = 0; i < 4; i++) { if (i % 2) continue; out[i] = 7; }")[:4] == [7, 0, 7, 0]


def test_an_else_that_only_starts_with_an_if_is_no_elif():
    body = "if (n == 0) { out[0] = 1; } else if (n == 1) { out[0] = 2; } else { if (n == 9) out[0] = 3; out[1] = 4; }"
    assert [scalars(body, n, parameters="int n")[:2] for n in range(3)] == [[1, 0], [2, 0], [0, 4]]


def test_names_that_python_or_the_api_has_are_renamed():
    body = """
        int lambda = in, lambda_ = 2, range = 3, Add = 4;
        for (int i = 0; i < range; i++) out[i] = lambda + lambda_ + Add;
    """
    assert scalars(body, 1, parameters="int in")[:4] == [7, 7, 7, 0]


def test_references_and_pointers():
    body = """
        int n = 1; int& same = n; same += 4; out[0] = n;
        __ubuf__ int64_t* p = &out[1]; *p = 6; p++; p[0] = 7; *(1 + p) = 8;
        uint64_t address = (uint64_t)out + 4 * sizeof(int64_t); *(__ubuf__ int64_t*)address = 9;
    """
    assert scalars(body)[:5] == [5, 6, 7, 8, 9]


def test_structs_arrays_and_enums():
    before = """
        enum Axis { ROWS = 2, COLUMNS };
        enum class Mode : uint8_t { FAST, EXACT = 5 };
        struct Shape { int rows; int columns = 4; };
        struct Scale { constexpr Scale(int twice) : low(twice / 2) { high = twice; } int low; int high; };
        constexpr Shape DEFAULT{.rows = 3};
        constexpr Scale SCALE(10);
        constexpr int TABLE[] = {10, 20, 30};
    """
    body = """
        Shape shape = DEFAULT; shape.rows += n; out[0] = shape.rows * shape.columns;
        int pair[2] = {n}; pair[1] += 2; out[1] = pair[0] * 10 + pair[1];
        out[2] = TABLE[n] + TABLE[2]; out[3] = COLUMNS; out[4] = (int)Mode::EXACT; out[5] = SCALE.low + SCALE.high;
    """
    assert scalars(body, 1, parameters="int n", before=before)[:6] == [16, 12, 50, 3, 5, 15]


def test_comments_names_and_blank_lines_are_kept():
    python = imported("""
// The size of a tile.
#define TILE 64
constexpr float GAIN = 1.5f;  // 增益

/**
 * Scales a tile.
 */
__simd_vf__ inline void Scale(__ubuf__ float* data, uint16_t tiles)
{
    Reg::RegTensor<float> x;
    Reg::MaskReg all = Reg::CreateMask<float>();

    // One tile at a time.
    for (uint16_t t = 0; t < tiles; ++t) {
        Reg::LoadAlign(x, data + t * TILE);  // in
        Reg::Muls(x, x, /* by */ GAIN, all);
        Reg::StoreAlign(data + t * TILE, x, all);
    }
}""").python
    assert python.endswith("""
TILE = 64
# 增益
GAIN = 1.5


# Scales a tile.
@simd_vf(signed_shift="wrap")
def Scale(data: UBuf[float32], tiles: uint16):
    x = RegTensor[float32]()
    all = CreateMask[float32]()

    # One tile at a time.
    for t in range(tiles):
        LoadAlign(x, data + t * TILE)  # in
        # by
        Muls(x, x, GAIN, all)
        StoreAlign(data + t * TILE, x, all)
""")


HELPERS = """
    constexpr int left = 99;
    enum Wide { TOP = 0x80000000u };
    struct Pair { int a; int b; };
    template <typename T> struct Kind { static constexpr int value = 1; };
    template <typename T> struct Kind<const T> { static constexpr int value = 2; };
    __simd_callee__ int Next(int& v) { v += 1; return v; }
    __simd_callee__ Pair Take(int& v) { v += 1; return {v, 2 * v}; }
    __simd_callee__ int Spend(Pair p) { p.a -= 2; return p.a + p.b; }
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("int i = 0; int64_t& r = out[i]; i = 2; r = 7; out[1] = r + 1;", [7, 8, 0]),
        ("int left(n); out[0] = left;", [5, 0, 0]),
        ("Pair p{1, 2}; p = Pair{p.b, p.a}; out[0] = p.a; out[1] = p.b;", [2, 1, 0]),
        ("Pair p = Take(n); p = Take(n); out[0] = p.a; out[1] = p.b; out[2] = n;", [7, 14, 7]),
        ("Pair p{n, 1}; out[0] = Spend(p); out[1] = p.a;", [4, 5, 0]),
        ("int _ = 1; Next(n); (void)Next(n); (void)_; out[0] = n; out[1] = _;", [7, 1, 0]),
        ("out[0] = TOP > n; out[1] = std::min<uint16_t>(-n, 100); out[2] = Kind<int>::value;", [1, 100, 1]),
    ],
)
def test_values_are_read_and_calls_are_made_as_in_cpp(body, expected):
    assert scalars(body, 5, parameters="int n", before=HELPERS)[:3] == expected


def test_comments_on_parameters_and_between_branches_stay_in_their_place():
    module = imported("""
        __simd_vf__ void f(__ubuf__ int* out,  // the result
                           // how many
                           int n) {
            if (n > 1) { out[0] = 2; }
            // just one
            else if (n > 0) { out[0] = 1; }
            // none
            else { out[0] = 0; }  // end of the choice
        }""")
    lines = [line.strip() for line in module.python.splitlines()[-13:] if not line.startswith(("@", "def"))]
    assert lines == [
        *("# out: the result", "# n: how many", "if n > 1:", "out[0] = 2", "# just one", "elif n > 0:"),
        *("out[0] = 1", "# none", "else:", "out[0] = 0", "# end of the choice"),
    ]
