"""Loops and branches, against Python running the same text."""

from textwrap import dedent, indent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.frontend.harness import OPENING, kernel_of, keys, scalars_of
from vfcompile import ExecutionError
from vfruntime.ir.graph import For

VARIABLES = "abc"
PROGRAMS = [
    "for i in range(n):\n    a, b = b, a + 1",
    "for i in range(n):\n    if a > 0:\n        b = 5\n    c += b\n    a += 1",
    "for i in range(n):\n    n -= 1\n    a += 1",
    "for i in range(n):\n    if i:\n        b = 12 // a\n    a = i + 1",
    "for i in range(n, -2, -1):\n    a += i",
    "for i in range(n):\n    for j in range(i, n, 2):\n        a += j\n    b = a",
    "for i in range(n):\n    a += i\n    i = 7\n    b += i",
    "for k in static_range(3):\n    for i in range(n):\n        a += k\nb = k",
    "for p, q in ((1, n), (3, 4)):\n    a += p * q",
    "for k, (p, q) in enumerate(zip((1, n, 5)[1:], reversed((3, 4)))):\n    a += k + p * q",
    "a = -1\nfor i in range(3):\n    if i == n:\n        a = i",
    "out[0] = 9\nif n == 0:\n    return\na = 1\nif n == 1:\n    out[1] = 8\n    return\nb = 2",
    "if n > 1:\n    t = 4\nelif n:\n    t = n\nelse:\n    t = 6\na = t",
]


def agrees_with_python(body, n):
    body = f"a, b, c = 0, 1, 2\n{body}\nout[0], out[1], out[2] = a, b, c"
    names, expected = {"static_range": range}, [0, 0, 0]
    exec(f"def model(out, n):\n{indent(body, ' ')}", names)
    names["model"](expected, n)
    assert scalars_of(body, "n: int32", n, size=3) == expected


@pytest.mark.parametrize("n", [0, 1, 4])
@pytest.mark.parametrize("body", PROGRAMS)
def test_program(body, n):
    agrees_with_python(body, n)


atoms = st.sampled_from([*VARIABLES, "n", "0", "1", "3"])
expressions = atoms | st.builds("({} {} {}) % 17".format, atoms, st.sampled_from("+-*^"), atoms)
conditions = st.builds("{} {} {}".format, atoms, st.sampled_from(["<", "==", "and", "or"]), expressions)
assignments = st.builds("{} = {}".format, st.sampled_from(VARIABLES), expressions) | st.builds(
    "{} = {} if {} else {}".format, st.sampled_from(VARIABLES), atoms, conditions, atoms
)


def compound(statements):
    blocks = st.lists(statements, min_size=1, max_size=3).map(lambda lines: indent("\n".join(lines), " "))
    return (
        st.builds("for i in range({} % 3):\n{}".format, atoms, blocks)
        | st.builds("for i in static_range(2):\n{}".format, blocks)
        | st.builds("if {}:\n{}".format, conditions, blocks)
        | st.builds("if {}:\n{}\nelse:\n{}".format, conditions, blocks, blocks)
    )


@settings(max_examples=150)
@given(st.lists(st.recursive(assignments, compound, max_leaves=8), min_size=1, max_size=4), st.integers(0, 5))
def test_random_program(statements, n):
    agrees_with_python("\n".join(statements), n)


@pytest.mark.parametrize(
    ("bounds", "dtype"),
    [
        ("n", "uint16"),
        ("65536", "uint16"),
        ("65537", "int32"),
        ("n, -1, -1", "uint16"),
        ("-1, n", "int32"),
        ("count", "uint32"),
        ("int32(n), count", "int64"),
    ],
)
def test_the_type_of_an_index(bounds, dtype):
    graph = kernel_of(f"for i in range({bounds}): ints[0] = i").ir
    assert [repr(node.index.type) for node in graph.body.walk() if isinstance(node, For)] == [dtype]


def test_a_literal_takes_its_type_from_what_the_loop_later_adds_to_it():
    body = "total, term = 0, 1\nfor i in range(3):\n    total += term\n    term *= ratio\nout[0] = total"
    assert scalars_of(body, "ratio: float32", 0.5, dtype="float32") == [1.75]


def test_only_the_taken_branch_is_checked():
    body = """
        wide = sizeof(T) == 4
        V = int32 if wide else int16
        if T in (half, np.float32) and src.dtype is T:
            y = Exp(LoadAlign(src)).view(V)
        else:
            y = LoadAlign(src) << 1
        StoreAlign(src.view(V), y, CreateMask[V]())
    """
    kernel = kernel_of(body, "src: UBuf[T]")
    assert "Exp" in keys(kernel[np.float16].ir) and "ShiftLefts" in keys(kernel[np.int32].ir)


def test_a_constant_stays_one_in_a_loop_that_does_not_change_it():
    body = "width = 2\nfor i in range(n):\n    Adds(x, x, width, m)\n    for j in static_range(width): dst[j] = 1"
    assert keys(kernel_of(body, opening=OPENING).ir).count("store") == 2


def test_registers_pointers_and_counts_are_carried(run):
    body = """
        total = Duplicate[float32](0)
        left = 150
        for i in range(2):
            for j in range(2):
                m = UpdateMask[float32](left)
                x = LoadAlign[PostLiteral.POST_MODE_UPDATE](src, 64)
                if j == 0:
                    Add[MaskMergeMode.MERGING](total, total, x, m)
                else:
                    total = Select(total - x, total, m)
        StoreAlign(dst, total, CreateMask[float32]())
    """
    src, dst = np.arange(256, dtype=np.float32), np.zeros(64, np.float32)
    run(kernel_of(dedent(body), "dst: UBuf[float32], src: UBuf[float32]"), dst, src)
    assert dst.tolist() == [-64 + (128 + lane) * (lane < 22) for lane in range(64)]


@pytest.mark.parametrize(("bounds", "trips"), [("n - 1", 4), ("n - 1, 9", 5), ("0, 9, n - 1", 3), ("9, n - 1, -2", 3)])
def test_a_uint64_bound_is_never_read_as_negative(run, bounds, trips):
    kernel = kernel_of(f"for i in range({bounds}): out[0] += 1", "out: UBuf[int32], n: uint64")
    out = np.zeros(1, np.int32)
    run(kernel, out, 5)
    with pytest.raises(ExecutionError) as caught:
        run(kernel, out, 0)
    assert (caught.value.code, caught.value.line, out[0]) == ("range-bound", 4, trips)
    assert [finding.code for finding in kernel.check(out, 0).findings if finding.severity == "error"] == ["range-bound"]
