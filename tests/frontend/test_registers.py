"""Both call forms, operators, views and templates."""

import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import OPENING, kernel_of, keys

A = np.arange(-32, 32, dtype=np.int32) * 3
B = np.arange(64, dtype=np.int32) % 5 + 1


def result_of(body, dtype=np.int32, run=lambda kernel, *args: kernel.interpret(*args)):
    """The register `y`, where `a` and `b` hold A and B and the scalar `s` is 2."""
    body = f"a, b, every = LoadAlign(pa), LoadAlign(pb), CreateMask[T]()\n{body}\nStoreAlign(out, y, every)"
    out = np.zeros(64, dtype)
    run(kernel_of(body, "out: UBuf[T], pa: UBuf[T], pb: UBuf[T], s: uint16"), out, A.astype(dtype), B.astype(dtype), 2)
    return out


@pytest.mark.parametrize(
    "expression",
    [
        *(f"a {symbol} b" for symbol in ("+", "-", "*", "&", "|", "^", ">>")),
        *(f"a {symbol} s" for symbol in ("+", "-", "*", "&", "|", "^", ">>")),
        *(f"7 {symbol} b" for symbol in ("+", "-", "*", "&", "<<", ">>")),
        *("b << b", "b << s", "s << b", "-a", "+a", "~a", "abs(a)"),
    ],
)
def test_integer_operator(expression):
    assert result_of(f"y = {expression}").tolist() == eval(expression, {"a": A, "b": B, "s": 2}).tolist()


@pytest.mark.parametrize("expression", ["a / b", "a / 3", "1 / b", "0.1 * a - 0.5", "s - a"])
def test_float_operator(expression):
    expected = eval(expression, {"a": A.astype(np.float32), "b": B.astype(np.float32), "s": 2})
    assert result_of(f"y = {expression}", np.float32).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "condition",
    [
        *(text.format(symbol) for symbol in ("<", "<=", ">", ">=", "==", "!=") for text in ("a {} b", "3 {} a")),
        *("(a > 0) & (b > s)", "(a > 0) | ~(b > 2)", "(a > 0) ^ (b > 2)"),
    ],
)
def test_mask_operator(condition):
    expected = np.where(eval(condition, {"a": A, "b": B, "s": 2}), A, B)
    assert result_of(f"y = Select(a, b, {condition})").tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("y = min(max(a, -5), b)", np.minimum(np.maximum(A, -5), B)),
        ("y = a\ny += b\ny *= 2", (A + B) * 2),
        ("y = Add(a, b, CreateMask[T, MaskPattern.H]())", np.where(A < 0, A + B, 0)),
        ("y = vf.Sub(b=a, a=b)", B - A),
        ("plus = Add[T]\ny: RegTensor[T]\nplus(y, a, b, mask=every)", A + B),
        ("y = Adds[T, float32, MaskMergeMode.ZEROING, RegTensor[T]](a, float32(2.5))", A + 2),
        ("low, y = Interleave(a, b)", np.stack([A, B], 1).ravel()[64:]),
        ("carry, z = Add(a, b)\ny = Select(a, b, carry)", np.where((A < 0) & (A + B >= 0), A, B)),
        ("y = Duplicate(Reduce[ReduceType.SUM](b))", np.full(64, B.sum())),
        ("y = UnPack(Pack(b)).view(T)", B),
        ("y = Gather(pa, b.view(uint32))", A[B]),
        ("y = a\nAdd(a, a, b, every)", A),
        ("y = a\nz = y.view(uint32)\nNot(z, z, every)", A),
        ("y = RegTensor[T]()\nArange(y.view(float32), 0)", np.arange(64, dtype=np.float32).view(np.int32)),
        (
            "p = pa\nLoadAlign[PostLiteral.POST_MODE_UPDATE](a.view(int8), p.view(int8), 8)\ny = Duplicate(p[0])",
            A[[2] * 64],
        ),
        (
            "w = RegTensor[int64, RegTraitNumTwo]()\nMull(w.reg[0], w.reg[1], a, b, every)\ny = (w >> 1).reg[0]",
            A * B >> 1,
        ),
        ("y = Duplicate((pa + 9 - s)[1] + (1 + pb)[0])", np.full(64, A[8] + B[1])),
        (
            "w = Duplicate[int64, RegTraitNumTwo](-1)\nMove(w.reg[1], b)\nw.reg[0] = a\ny = (w + w).reg[1]",
            2 * B + (A < 0),
        ),
    ],
)
def test_call(body, expected):
    assert result_of(body).tolist() == expected.tolist()


def test_an_op_without_a_scalar_form_spreads_the_scalar():
    body = "StoreAlign(p, LoadAlign(p) * 3, CreateMask[T]())"
    data = np.arange(128).astype(vf.bfloat16)
    expected = data * vf.bfloat16(3)
    kernel_of(body, "p: UBuf[T]").interpret(data)
    assert data.tolist() == expected.tolist()


def test_division_is_never_a_reciprocal():
    assert {"Div", "Muls"} & set(keys(kernel_of("StoreAlign(dst, x / 3, m)", opening=OPENING).ir)) == {"Div"}


def test_a_register_that_is_written_later_may_be_read_first():
    body = "y = RegTensor[float32]()\nfor i in range(n):\n    StoreAlign(dst, y, m)\n    LoadAlign(y, src)"
    assert "undefined.reg" in keys(kernel_of(body, opening=OPENING).ir)


def test_scalars_are_read_and_written_through_a_pointer(run):
    data = np.array([1, 2, 3], np.int8)
    run(kernel_of("p[0] = p[2]\np += 1\np[1] *= 50\np[-1] += 1", "p: UBuf[int8]"), data)
    assert data.tolist() == [4, 2, -106]


def test_printf(capsys):
    body = r"""
        printf("%s of %u: %5.2f%% %s %lld\n", "lane", n, src[1], float32, 7)
        printf("%g\n%s\n", LoadAlign(src), CreateMask[float32, MaskPattern.VL2]())
    """
    kernel_of(body, "src: UBuf[float32], n: uint16")(np.arange(64, dtype=np.float32), 3)
    text, register, mask = capsys.readouterr().out.splitlines()
    assert text == "lane of 3:  1.00% float32 7"
    assert register == f"[{' '.join(map(str, range(64)))}]"
    assert mask.replace(" ", "") == "10001" + "0" * 251
