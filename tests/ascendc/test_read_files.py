"""The preprocessor, what is refused, and the `import` command."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ascendc.read_support import imported, load, scalars
from vfcompile.ascendc.read import translate, translate_file
from vfcompile.cli import main

GOOD = "// 注释\n__simd_vf__ void good(__ubuf__ int* p)\n{\n\tp[0] = 1;\n}\n"


def stored(module):
    out = np.zeros(1, np.int32)
    module.f.interpret(out)
    return out[0]


def test_macros():
    before = """
        #define SUM 1 + 2
        #define TWICE(x) (2 * \\
            (x))
        #define PICK(name, ...) name##_OF(__VA_ARGS__)
        #define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
        #define CALL TWICE
        #define N 1
        /*
        #define N 5
        */
    """
    body = """
        out[0] = SUM * 3; out[1] = TWICE(SUM); out[2] = PICK(MAX, 4, TWICE(1)); out[3] = CALL(4); out[4] = N;
        #undef N
        #define N 2
        out[5] = N; out[6] = GONE;
        #undef GONE
        out[7] = GONE;
    """
    before += "constexpr int GONE = 4;\n#define GONE 3"
    assert scalars(body, before=before) == [7, 6, 4, 8, 1, 2, 3, 4]


def test_a_name_means_the_nearest_declaration_before_it():
    code = """constexpr int N = 1, M = 1;
        namespace inner {
        constexpr int M = 20;
        __simd_vf__ void f(__ubuf__ int* p) { p[0] = N + M + ::M; }
        constexpr int N = 300;
        }"""
    assert stored(imported(code)) == 22


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("namespace lib { const int N = 1; } namespace op { using namespace lib; const int N = 2; @ }", 2),
        ("namespace a { const int N = 3; } namespace b { using namespace a; } using namespace b; @", 3),
        ("namespace a { const int K = 4; } namespace b { using namespace a; } const int N = b::K; @", 4),
        ("const int N = 1; namespace op { namespace in { const int N = 5; } using namespace in; @ }", 5),
        ("#if __has_include(<absent.h>)\n#define N 1\n#else\n#define N 6\n#endif\n@", 6),
    ],
)
def test_what_a_name_means(code, expected):
    assert stored(imported(code.replace("@", "__simd_vf__ void f(__ubuf__ int* p) { p[0] = N; }"))) == expected


@pytest.mark.parametrize(("defines", "expected"), [({}, 3), ({"CASE": "1"}, 1), ({"CASE": "7", "FAST": "1"}, 2)])
def test_conditions(defines, expected):
    code = """__simd_vf__ void f(__ubuf__ int* p) {
        #if CASE == 1 && __NPU_ARCH__ == 3510
            p[0] = 1;
        #elif defined(FAST) && 14 / CASE == 2  // and so on
            p[0] = 2;
        #else
            #pragma unroll
            p[0] = 3;
        #endif
    }"""
    assert stored(imported(code, defines=defines)) == expected


def test_headers_beside_the_file_in_a_folder_and_named(tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "near.h").write_bytes("#pragma once\n// 常量\nconstexpr int NEAR = 1;".encode("gbk"))
    (tmp_path / "inc/far.h").write_text('#include "../near.h"\nnamespace far { const int FAR = NEAR + 9; }')
    (tmp_path / "extra.h").write_text("constexpr int Extra(int n) { return 100 * n; }")
    code = """#include "kernel_operator.h"
        #include "near.h"
        #include <far.h>
        __simd_vf__ void f(__ubuf__ int* p) { constexpr int n = Extra(NEAR); p[0] = n + far::FAR; }"""
    assert stored(imported(code, path=tmp_path / "k.asc", includes=[tmp_path / "inc", tmp_path / "extra.h"])) == 110


def test_a_header_is_read_where_its_includer_puts_it(tmp_path):
    (tmp_path / "main.asc").write_text('#define N 4\n#include "vf.h"\n#undef N\n')
    (tmp_path / "vf.h").write_text("#ifndef VF\n#define VF\n__simd_vf__ void f(__ubuf__ int* p) { p[0] = N; }\n#endif")
    assert stored(load(translate_file(tmp_path / "vf.h", [tmp_path / "main.asc"]))) == 4


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("while (n) { n--; }", "no statement like `while"),
        ("for (int i = 0; i < n; i++) { break; }", "no `break`"),
        ("for (int i = 0; i < n; i++) { if (i) return; }", "no `return` out of a loop"),
        ("for (int i = 0; i < n; i++) { auto m = UpdateMask<int>(n); }", "changes `n`"),
        ("for (int i = 0; i < 4; i++) { i += 1; }", "changes `i`"),
        ("for (int i = 0; i < p[0]; i++) {}", "read from memory"),
        ("for (int i = 0; i < *p; i++) {}", "read from memory"),
        ("for (int i = 0; i < (n) * 2; i++) { n = 1; }", "changes `n`"),
        ("struct S { int a; }; S s{1}; const S* q = s; q->a = 2;", "through a pointer to a struct"),
        ("int cube[4096][4096][4096];", "4096 parts"),
        ("p[0] = 0x1p99999f;", "is no float"),
        ("for (uint32_t i = n; i >= 0; i--) {}", "wraps around"),
        ("for (int i = 1; i < n; i *= 2) {}", "constant step"),
        ("p[n++] = 1;", "inside an expression"),
        ("p[0] = UNKNOWN;", "`UNKNOWN` is not declared"),
        ("p[0] = n * 0.1;", "no double"),
        ("p[0] = 1 / 0;", "division by zero"),
        ("p[0] = (int)1e20f;", "undefined in C++"),
        ("static int calls = 0;", "no static variables"),
        ("p[0] = counter;", "variable outside the function"),
        ("UnalignReg u; RegTensor<int> x; LoadUnAlignPre(u, p); StoreUnAlign(p, x, u, 1);", "both loads and stores"),
        ("p[0] = 1;\u00a0", "<U+00A0>"),
        ("p[0] = 1 +;", "syntax error"),
        ("bad(p, n);", "cannot recurse"),
        ("for (uint8_t i = 0; i < 255; i += 2) {}", "wraps around"),
        ("uint32_t m = 1; const uint32_t& r = p[0] ? m : n;", "must be to a variable"),
        ("p[0] = std::is_same_v<const int, int>;", "must be a plain type"),
        ("struct In { int a, b; }; struct Out { In in; int c; }; Out s{1, 2};", "braces around the values for `in`"),
        ("struct S { int a; S(int k) : a(k) {} S(const S& o) : a(0) {} }; S s{1};", "own way to be copied"),
    ],
)
def test_what_has_no_exact_form_is_reported_and_the_rest_comes_through(statement, reason):
    code = f"int counter;\n__simd_vf__ void bad(__ubuf__ int* p, uint32_t n) {{ {statement} }}\n{GOOD}"
    translation = translate(code, "k.asc")
    [problem] = translation.problems
    assert (problem.file, problem.line, problem.function) == ("k.asc", 2, "bad")
    assert reason in problem.reason
    assert [kernel.name for kernel in translation.kernels] == ["good"]
    assert "bad" not in translation.python


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("for (int i = 0; i < 9 - Next(n); i++) {}", "changes `n`"),
        ("n > 0 && Next(n);", "drops the value"),
        ("p[Next(n)] /= -2;", "would be made twice"),
        ("Next(p[0]);", "pass its address"),
        ("Both(n, n, p);", "pass a copy"),
        ("Both(p[0], n, p);", "pass a copy"),
        ("p[0] = WIDE<float>;", "has specialisations"),
    ],
)
def test_a_call_or_a_constant_that_python_would_take_otherwise_is_reported(statement, reason):
    [problem] = translate(f"""
        template <typename T> constexpr int WIDE = 0;
        template <> constexpr int WIDE<float> = 1;
        __simd_callee__ int Next(int& v) {{ v += 1; return v; }}
        __simd_callee__ void Both(const int& seen, int& set, __ubuf__ int* p) {{ set = 3; p[0] = 4; p[1] = seen; }}
        __simd_vf__ void bad(__ubuf__ int* p, int n) {{ {statement} }}""").problems
    assert reason in problem.reason


@pytest.mark.parametrize(
    ("code", "line", "reason"),
    [
        ("\n#if 1\n", 2, "has no #endif"),
        ("#endif\n", 1, "has no #if"),
        ("#if 1 +\n#endif", 1, "cannot parse"),
        ("#ifndef N\n#error set N\n#endif\n", 2, "set N"),
        ("\n\n__simd_vf__ void f(__gm__ int* p) {}", 3, "global memory"),
        ("".join(f"#define M{n} M{n + 1} M{n + 1}\n" for n in range(40)) + "M0", 0, "macros expand more than"),
        ("#define D(x) x x\n" + "D(" * 40 + "1" + ")" * 40, 0, "macros expand more than"),
        ("".join(f"#define M{n} M{n + 1}\n" for n in range(2000)) + "M0", 0, "nest too deeply"),
        (" " * 2_000_001, 0, "more than 2,000,000 characters"),
        ("\n" + "/* " * 100_000, 2, "does not end"),
        (
            "constexpr bool F(int n) { if (n < 2) return true; const bool a = F(n - 1); return F(n - 2); }"
            "__simd_vf__ void f(int n) { constexpr bool x = F(40); }",
            1,
            "too many steps",
        ),
        (f"__simd_vf__ void f(int n) {{ n = {'(' * 2000}1{')' * 2000}; }}", 1, "nests too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_of_a_file(code, line, reason):
    [problem] = translate(code).problems
    assert problem.line == line and reason in problem.reason


def test_headers_that_include_each_other_twice_over(tmp_path):
    for number in range(40):
        (tmp_path / f"{number}.h").write_text(f'#include "{number + 1}.h"\n' * 2)
    [problem] = translate_file(tmp_path / "0.h").problems
    assert "number over 10,000" in problem.reason


SAMPLE = (
    """struct S { int a = 1; }; enum class E { A }; constexpr S K{2};
template <typename T, int n = 2> __simd_callee__ T g(T x, S s) { return x * n + s.a; }
__simd_vf__ void f(__ubuf__ float* p, uint32_t c) { Reg::RegTensor<float> x; auto m = Reg::UpdateMask<float>(c);
for (uint16_t i = 0; i < c / 2; ++i) { if (i > 1) { Reg::Adds(x, x, (float)g<int>(i, K), m); } else p[i] = -1.5f; } }
""".replace("(", " ( ")
    .replace(")", " ) ")
    .replace(";", " ; ")
    .split()
)


@given(st.lists(st.tuples(st.integers(0, len(SAMPLE) - 1), st.sampled_from(["", *SAMPLE])), min_size=1, max_size=3))
def test_damaged_code_gives_python_or_a_problem(edits):
    words = [dict(edits).get(position, word) for position, word in enumerate(SAMPLE)]
    translation = translate(" ".join(words))
    compile(translation.python, "imported", "exec")
    assert translation.kernels or translation.problems or "__simd_vf__" not in words


@pytest.mark.parametrize("content", [GOOD.replace("\n", "\r\n").encode(), GOOD.encode("utf-8-sig")])
def test_files_as_windows_saves_them(tmp_path, content):
    (tmp_path / "kernel.asc").write_bytes(content)
    assert translate_file(tmp_path / "kernel.asc").python == translate(GOOD).python


def test_a_file_name_that_is_not_utf8():
    assert translate(GOOD, "\udcd6.asc").python.encode().startswith(b'"""The vector functions of ?.asc')


@pytest.fixture
def source(tmp_path):
    (tmp_path / "k.asc").write_text(GOOD, encoding="utf-8")
    return tmp_path / "k.asc"


def test_the_command_overwrites_only_when_told(source, capsys):
    output = source.with_suffix(".py")
    output.write_text("mine")
    assert main(["import", str(source), "-o", str(output)]) == 1
    assert "--force" in capsys.readouterr().err and output.read_text() == "mine"
    assert main(["import", str(source), "-o", str(source), "--force"]) == 1
    assert source.read_text(encoding="utf-8") == GOOD
    assert main(["import", str(source), "-o", str(output), "--force"]) == 0
    assert main(["ir", f"{output}:good"]) == 0


def test_the_command_writes_what_it_can_and_says_what_it_cannot(source, capsys):
    source.write_text(f"{GOOD}#ifdef MORE\n__simd_vf__ void more(__ubuf__ int* p) {{ p[0] = N; }}\n#endif\n", "utf-8")
    assert main(["import", str(source)]) == 0
    assert f"note: {source}:7: an #if leaves" in capsys.readouterr().err
    assert main(["import", str(source), "-D", "MORE"]) == 1
    out, err = capsys.readouterr()
    assert "def good(" in out and err.startswith(f"error: {source}:7: more: `N` is not declared")
    assert main(["import", str(source), "-DMORE", "-D", "N=2+3"]) == 0
    assert "p[0] = 2 + 3" in capsys.readouterr().out


def test_the_command_names_missing_headers_and_ctrl_settings(source, capsys):
    source.write_text('#include "gone.h"\nvoid g() { SetCtrlSpr<60, 60>(0); }\n__simd_vf__ void f(Gone x) {}')
    assert main(["import", str(source)]) == 1
    err = capsys.readouterr().err
    assert "not found: gone.h" in err and f"{source}:2: this sets CTRL" in err
    assert main(["import", str(source), "-D", "=1"]) == 1
    assert "not the name of a macro" in capsys.readouterr().err


def test_the_parser_and_the_narrow_floats_load_only_when_needed(source):
    script = f"""
import sys, vfcompile.cli
assert "tree_sitter" not in sys.modules
sys.stdout.reconfigure(encoding="ascii")
assert vfcompile.cli.main(["import", {str(source)!r}]) == 0
assert "ml_dtypes" not in sys.modules and "llvmlite" not in sys.modules
"""
    assert (
        "# 注释" in subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, check=True).stdout.decode()
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD.encode("gbk"), "k.asc:1: the file is not UTF-8"),
        (b"int main() {}", "has no __simd_vf__"),
        (None, "cannot read"),
    ],
)
def test_the_command_writes_nothing_from_bad_input(tmp_path, capsys, content, message):
    if content:
        (tmp_path / "k.asc").write_bytes(content)
    assert main(["import", str(tmp_path / "k.asc"), "-o", str(tmp_path / "k.py")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "k.py").exists()


def test_a_header_belongs_to_the_namespace_around_its_include(tmp_path):
    (tmp_path / "part.h").write_text('constexpr int TWICE = 2 * BASE;\n#include "more.h"')
    (tmp_path / "more.h").write_text("constexpr int MORE = TWICE + 1;")
    code = """
        constexpr int BASE = 100;
        namespace a::b { constexpr int BASE = 1;
        #include "part.h"
        }
        namespace c { constexpr int BASE = 10;
        #include "part.h"
        }
        __simd_vf__ void f(__ubuf__ int* out) { out[0] = a::b::MORE; out[1] = c::MORE; }"""
    translation = translate(code, tmp_path / "main.asc")
    out = np.zeros(2, np.int32)
    load(translation).f.interpret(out)
    assert out.tolist() == [3, 21]
