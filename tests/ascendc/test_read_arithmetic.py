"""Imported scalar arithmetic has C's results."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.ascendc.read_support import imported, scalars

TYPES = {f"{sign}int{bits}_t": (bits, not sign) for sign in ("", "u") for bits in (8, 16, 32, 64)}
INT = TYPES["int32_t"]
VARIABLES = {"a": "int8_t", "b": "uint16_t", "c": "int32_t", "d": "uint32_t", "e": "int64_t", "g": "uint64_t"}
LITERALS = {
    "0": (0, INT), "3": (3, INT), "7u": (7, (32, False)), "70000": (70000, INT), "(-5)": (-5, INT),
    "0x80000000": (1 << 31, (32, False)), "3000000000": (3000000000, (64, True)), "2ULL": (2, (64, False)),
    "WIDE": (64, (32, False)), "sizeof(half)": (2, (64, False)),
}  # fmt: skip
OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", ">=", "==", "&&", "||"]


def wrap(number, type_):
    bits, signed = type_
    number %= 1 << bits
    return number - (1 << bits) if signed and number >> (bits - 1) else number


def promote(type_):
    return INT if type_[0] < 32 else type_


def common(left, right):
    return max(promote(left), promote(right), key=lambda type_: (type_[0], not type_[1]))


def defined(number, type_):
    assume(not type_[1] or wrap(number, type_) == number)
    return wrap(number, type_), type_


def apply(symbol, left, right):
    """One operator by the rules of C, on (number, type) pairs."""
    if symbol in ("&&", "||"):
        return int((all if symbol == "&&" else any)([left[0], right[0]])), INT
    if symbol in ("<<", ">>"):
        type_ = promote(left[1])
        assume(0 <= right[0] < type_[0])
        return defined(left[0] << right[0] if symbol == "<<" else left[0] >> right[0], type_)
    type_ = common(left[1], right[1])
    x, y = wrap(left[0], type_), wrap(right[0], type_)
    if symbol in ("/", "%"):
        assume(y)
        quotient, _ = defined(abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1), type_)
        return (quotient if symbol == "/" else x - quotient * y), type_
    result = eval(f"x {symbol} y")
    return (int(result), INT) if isinstance(result, bool) else defined(result, type_)


def meaning(tree, values):
    """The C++ text of a tree, with its number and its type."""
    if isinstance(tree, str):
        return tree, LITERALS.get(tree) or (values[tree], TYPES[VARIABLES[tree]])
    head, *rest = tree
    texts, results = zip(*(meaning(one, values) for one in rest), strict=True)
    if head in TYPES:
        return f"(({head}){texts[0]})", (wrap(results[0][0], TYPES[head]), TYPES[head])
    if head == "?":
        type_ = common(results[1][1], results[2][1])
        return "({} ? {} : {})".format(*texts), (wrap(results[1 if results[0][0] else 2][0], type_), type_)
    if len(rest) == 1:
        number, type_ = results[0]
        result = (int(not number), INT) if head == "!" else defined(-number - (head == "~"), promote(type_))
        return f"({head}{texts[0]})", result
    return f"({texts[0]} {head} {texts[1]})", apply(head, *results)


TREES = st.recursive(
    st.sampled_from([*VARIABLES, *LITERALS]),
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(OPERATORS), inner, inner),
        st.tuples(st.sampled_from(OPERATORS[:5]), inner, inner),
        st.tuples(st.sampled_from([*TYPES, "-", "~", "!"]), inner),
        st.tuples(st.just("?"), inner, inner, inner),
    ),
    max_leaves=6,
)
NUMBERS = st.sampled_from([0, 1, 2, 7, -1, -7, 100, -100, 65535, 1 << 31, (1 << 32) - 2, -(1 << 40)])


@settings(max_examples=6 * settings.default.max_examples)
@given(TREES, st.fixed_dictionaries(dict.fromkeys(VARIABLES, NUMBERS)))
def test_integer_expressions_agree_with_the_rules_of_c(tree, numbers):
    values = {name: wrap(numbers[name], TYPES[type_]) for name, type_ in VARIABLES.items()}
    text, (expected, _) = meaning(tree, values)
    parameters = ", ".join(f"{type_} {name}" for name, type_ in VARIABLES.items())
    got = scalars(f"out[0] = {text};", *values.values(), parameters=parameters, before="constexpr uint32_t WIDE = 64;")
    assert got[0] == wrap(expected, TYPES["int64_t"]), text


@pytest.mark.parametrize(
    ("a", "b", "quotient", "remainder"), [(7, 2, 3, 1), (-7, 2, -3, -1), (7, -2, -3, 1), (-8, 2, -4, 0)]
)
def test_division_truncates(a, b, quotient, remainder):
    assert scalars("out[0] = a / b; out[1] = a % b;", a, b, parameters="int a, int b")[:2] == [quotient, remainder]


def test_division_stays_plain_where_nothing_can_be_negative():
    module = imported("__simd_vf__ void f(__ubuf__ int* p, uint16_t i, uint16_t n) { p[0] = i * n / 2 % 5; }")
    assert "p[0] = i * n // 2 % 5\n" in module.python


def test_assignment_converts_to_the_declared_type():
    body = """
        uint8_t small = n; small += 250; out[0] = small;
        uint32_t none = -1; out[1] = none;
        int16_t cut = 2.9f; out[2] = cut;
        bool flag = n; out[3] = flag + flag;
        uint16_t down = 0; down--; out[4] = down;
        int third = -n; third /= 7; out[5] = third;
        third *= 0.25f; out[6] = third;
    """
    assert scalars(body, 300, parameters="int n")[:7] == [38, 0xFFFFFFFF, 2, 2, 65535, -42, -10]


def test_brackets_are_a_cast_only_around_a_type():
    body = "using U = uint8_t; out[0] = (U)-1; out[1] = (n) - 1; out[2] = 2 * (U)-n + 1; out[3] = (U)(n * 100);"
    assert scalars(body, 5, parameters="int n")[:4] == [255, 4, 503, 244]


def test_a_name_in_brackets_is_no_cast():
    body = """
        out[0] = (uint8_t)(n) + 250; out[1] = -(n) + 1; out[2] = (n) && (two); out[3] = ~(n) & (two) * 4;
        out[4] = (uint8_t)(int)(n) - 7; out[5] = *((__ubuf__ int32_t*)(out) + 2);
    """
    assert scalars(body, 261, 2, parameters="int n, int two")[:6] == [255, -260, 1, 8, -2, -260]


def test_a_template_parameters_type_takes_part_in_the_usual_conversions():
    module = imported("""template <typename T> __simd_vf__ void f(__ubuf__ float* out, T x, uint32_t u) {
        out[0] = x / 2; out[1] = (true ? x : u) > 0; }""")
    for x, expected in [(np.int16(-7), [-3, 1]), (np.float32(-7), [-3.5, 0])]:
        out = np.zeros(2, np.float32)
        module.f.interpret(out, x, 1)
        assert out.tolist() == expected


def test_the_standard_macros():
    body = "out[0] = -INFINITY; out[1] = FLT_MAX; out[2] = INT16_MIN; out[3] = UINT8_MAX + 1; out[4] = unlikely(7);"
    got = scalars(body, cpp="float", dtype=np.float32)
    assert got[:5] == [-np.inf, np.finfo(np.float32).max, -32768, 256, 1]


def test_precedence_is_that_of_c():
    body = "out[0] = n & 4 == 4; out[1] = 3 > 2 > 1; out[2] = !n + 1; out[3] = n - (n - 1); out[4] = 010 + 1'000;"
    assert scalars(body, 6, parameters="int n")[:5] == [0, 0, 1, 1, 1008]


def test_float_literals_are_rounded_once_from_their_digits():
    # The first lies just above the midpoint of two floats, and a double would put it on the midpoint.
    body = "out[0] = 1.00000005960464477539062500000001f; out[1] = 1.0f / 3; out[2] = 1.0 / 3; out[3] = x * K;"
    got = scalars(body, 3.0, parameters="float x", before="constexpr float K = 0.1;", cpp="float", dtype=np.float32)
    third = float(np.float32(1 / 3))
    assert got[:4] == [1 + 2**-23, third, third, float(np.float32(3) * np.float32(0.1))]


def test_a_float_reaches_half_through_its_own_rounding():
    # 1 + 2**-11 + 2**-30: as a float it is the tie 1 + 2**-11, which goes to even.
    body = "out[0] = 1.0004882821813226f; out[1] = 1.0004882821813226;"
    assert scalars(body, cpp="half", dtype=np.float16)[:2] == [1.0, 1 + 2**-10]


def test_bits_pass_through_unions_references_and_pointers():
    before = """
        union Word { constexpr Word(uint32_t bits) : u(bits) {} float f; uint32_t u; };
        constexpr uint32_t INF = 0x7F800000;
        constexpr Word infinity(INF);
        union Plain { float f; uint32_t u; };
    """
    body = """
        out[0] = infinity.f;
        Plain word; word.f = 1.0f; word.u += bits; out[1] = word.f;
        out[2] = (float&)bits; out[3] = *reinterpret_cast<float*>(&bits); out[4] = (const float&)bits;
    """
    got = scalars(body, 1 << 23, parameters="uint32_t bits", before=before, cpp="float", dtype=np.float32)
    assert got[:5] == [np.inf, 2.0, 2.0**-126, 2.0**-126, 2.0**23]


def test_the_toolkits_helpers_keep_their_integer_types():
    body = """
        out[0] = AscendC::CeilDivision(n, 4); out[1] = AscendC::CeilDivision(-n, 4); out[2] = CeilDivision(n, 0);
        out[3] = AscendC::AlignUp(n, 32); out[4] = AscendC::GetVecLen() - 257; out[5] = asc_get_vf_len() - 257;
        out[6] = std::min(n, 4); out[7] = std::numeric_limits<int16_t>::lowest();
    """
    assert scalars(body, 9, parameters="int n") == [3, -1, 0, 32, 0xFFFFFFFF, -1, 4, -32768]


def test_a_product_or_a_call_in_brackets_is_no_cast_to_a_function_type():
    body = """
        out[0] = (n * (a * n)) + 1;
        out[1] = (Twice(n * a)) - (n * (a)) * a;
        out[2] = (uint8_t)(static_cast<int>(n * a)) * n;
        out[3] = (n * (n * (a * a))) - (decltype(n))-1;
    """
    before = "__simd_callee__ int Twice(int v) { return 2 * v; }"
    assert scalars(body, 100, 3, parameters="int a, int n", before=before)[:4] == [901, -29400, 132, 90001]
