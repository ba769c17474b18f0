"""Each mistake gives one diagnostic, which marks the right text and says what to do."""

import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import error_of, kernel_of, marked, mistakes_in, only_mistake, run_cell

CALLEES = """
@simd_callee
def take(left: Ref[uint32]):
    return UpdateMask[float32](left)
@simd_callee
def double(x: RegTensor[half]):
    Add(x, x, x, CreateMask[half]())
@simd_callee
def again(n: uint32):
    if n > 0:
        again(n - 1)
@simd_callee
def sometimes(n: uint32):
    if n > 0:
        return 1
def plain(x):
    return x
TABLE, ARRAY, FROZEN = [1, 2], np.zeros(3), frozendict()
"""

# The body, the text that is marked, and words of the message or the hint.
CASES = [
    # call forms
    ("Add(x, x, m)", "Add(x, x, m)", "`dst = Add(a, b, mask)`, or as a statement `Add(dst, a, b, mask)`"),
    ("And(m, m, m)", "And(m, m, m)", "this value is discarded"),
    ("Add(x, x, x)", "Add(x, x, x)", "missing `mask`"),
    ("y = Add(x, x, x, m)", "Add(x, x, x, m)", "takes no destination"),
    ("y = MulAddDst(x, x, m)", "MulAddDst(x, x, m)", "reads its destination `dst`"),
    ("y = MulAddDst(x, x, x, m)", "MulAddDst(x, x, x, m)", "reads its destination `dst`"),
    ("y = Add[MaskMergeMode.MERGING](x, x, m)", "Add[MaskMergeMode.MERGING](x, x, m)", "reads its destination `dst`"),
    ("y = Move(x, m)", "Move(x, m)", "no value form"),
    ("y = Select(x, x)", "Select(x, x)", "missing `mask`"),
    ("y = Squeeze(x)", "Squeeze(x)", "missing `mask`"),
    ("y = StoreAlign(dst, x, m)", "StoreAlign(dst, x, m)", "gives no value"),
    ("CreateMask[half]()", "CreateMask[half]()", "discarded"),
    ("x + x", "x + x", "discarded"),
    ("x.view(int32)", "x.view(int32)", "discarded"),
    ("min(count, 1)", "min(count, 1)", "discarded"),
    ("take(count)", "take(count)", "discarded"),
    ("a, b, c = Interleave(x, x)", "a, b, c = Interleave(x, x)", "into 3 variables"),
    ("n = GetSpr[SpecialPurposeReg.AR]()", "GetSpr[SpecialPurposeReg.AR]()", "only on the host"),
    ("y = Add(x, 1)", "1", "Adds takes a scalar"),
    ("LoadAlign(x, src, m)", None, "write `LoadAlign(dst, src)` or"),
    ("StoreAlign(dst, x)", None, "missing `mask` write `StoreAlign(dst, src, mask)`"),
    ("m = CreateMask(half)", "half", "write `CreateMask[half](...)`"),
    ("m = Compare(x, x, CMPMODE.GT)", "CMPMODE.GT", "write `Compare[CMPMODE.GT](...)`"),
    ("y = Reduce(x, type=ReduceType.MAX)", "ReduceType.MAX", "in square brackets"),
    ("p = CreateMask[half]; StoreAlign(dst, x, p)", "p", "(call it with `()`)"),
    ("y = Select(x, 0, m)", "0", "`Duplicate[T](value)` makes a register"),
    ("y = Exp(src)", "src", "`x = LoadAlign(src + offset)`"),
    ("y = Cast[half](x)", None, "`CastTrait(layoutMode, satMode, mrgMode, roundMode)`"),
    # types and templates
    ("y = RegTensor[half]; LoadAlign(y, src)", "y", "declared with `()`"),
    ("Add(x, x, k, m)", "k", "must be RegTensor[float32], not RegTensor[int32]"),
    ("Add(x, x, 1.0, m)", "1.0", "must be a RegTensor, not the number 1.0"),
    ("StoreAlign(ints, x, m)", "ints", "must be UBuf[float32], not UBuf[int32]"),
    ("ShiftLefts(x, x, 1, m)", "ShiftLefts(x, x, 1, m)", "may be int8, uint8"),
    ("ShiftLefts[MaskMergeMode.MERGING](k, k, 1, m)", None, "does not take MaskMergeMode.MERGING"),
    ("ShiftLefts(k, k, -1, m)", "ShiftLefts(k, k, -1, m)", "-1"),
    ("y = k >> -2", "k >> -2", "-2"),
    ("y = CreateMask()", "CreateMask()", "needs `T` in square brackets"),
    ("y = Duplicate(1)", "Duplicate(1)", "needs `T` in square brackets write `dst = Duplicate[T](scalar)`"),
    ("LoadAlign(x, src, 64)", "LoadAlign(x, src, 64)", "POST_MODE_UPDATE"),
    ("y = Add[CMPMODE.LT](x, x)", "Add[CMPMODE.LT](x, x)", "no place for CMPMODE.LT"),
    ("y = Add[n](x, x)", "Add[n]", "known at compile time"),
    ("t = CastTrait(SatMode.SAT)", "CastTrait(SatMode.SAT)", "`layoutMode` of CastTrait must be a RegLayout"),
    ("y = RegTensor()", "RegTensor()", "needs its element type"),
    ("y = RegTensor[np.float64]()", "RegTensor[np.float64]()", "not a type of the device"),
    ("y = RegTensor[U]()", "U", "nothing says what type `U` is"),
    ("y = x.reg[1]", "x.reg[1]", "has no `.reg[1]`"),
    ("y = x[0]", "x[0]", "cannot be indexed"),
    ("dst[0] = x", "dst[0] = x", "StoreAlign"),
    ("y = x % x", "x % x", "no remainder"),
    ("y = m + m", "m + m", "masks combine with"),
    ("y = bitcast(half, count)", "bitcast(half, count)", "widths differ"),
    # references
    ("m = UpdateMask[half](300)", "300", "must be a variable, not a constant"),
    ("m = UpdateMask[half](count - 1)", "count - 1", "must be a variable, not an expression"),
    ("m = UpdateMask[half](n)", "n", "must be a uint32 variable"),
    ("LoadAlign[PostLiteral.POST_MODE_UPDATE](x, src + 1, 64)", "src + 1", "must be a variable"),
    ("m = take(count + 1)", "count + 1", "`left` is a Ref"),
    ("Interleave(x, x, x, x)", "Interleave(x, x, x, x)", "different registers"),
    ("DeInterleave(x, x.view(float32), x, x)", None, "different registers"),
    ("MulsCast(x.view(half), x, 2.0, m)", "x", "cannot be its source"),
    # literals
    ("y = k * 0.5", "k * 0.5", "does not fit int32"),
    ("y = k.view(int8) + 300", "k.view(int8) + 300", "holds -128 to 127"),
    ("y = x.view(half) + 1e-12", "x.view(half) + 1e-12", "rounds to 0 in half"),
    ("Adds(x, x, 1e39, m)", "1e39", "does not fit float32"),
    ("y = k * float32(0.5)", "k * float32(0.5)", "would truncate"),
    ("count = float32(count)", "count = float32(count)", "cannot take a scalar float32"),
    ("y = count > -1", "count > -1", "does not fit uint32"),
    ("y = count / 2", "count / 2", "use `//`"),
    ("y = 1 // 0", "1 // 0", "division by zero"),
    ("y = count % 0", "count % 0", "divided by zero"),
    ("y = count << 32", "count << 32", "shifted by 32"),
    ("y = 10 ** 10 ** 10", "10 ** 10 ** 10", "at most 4096 bits"),
    # names
    ("y = cuont", "cuont", "did you mean `count`?"),
    ("y = vf.Addd(x, x)", "vf.Addd", "did you mean `Add`?"),
    ("y = MaskPattern.VL5", "MaskPattern.VL5", "has no attribute `VL5`"),
    ("LoadAlign(y, src)", "y", "`RegTensor[T]()`"),
    ("y = z; z = 1", "z", "used before it is assigned"),
    ("y = Reduce[MAX](x)", "MAX", "write `ReduceType.MAX`"),
    ("y = asc_add(x, x)", "asc_add", "`from vfcompile.capi import asc_add`"),
    ("y = vf.asc_add(x, x)", "vf.asc_add", "`from vfcompile.capi import asc_add`"),
    ("y = FROZEN[0]", "FROZEN", "a frozendict, which cannot be a compile-time constant"),
    ("y = TABLE[0]", "TABLE", "could change"),
    ("y = ARRAY[0]", "ARRAY", "pass it as a UBuf"),
    ("y = RegTensor[float32](); StoreAlign(dst, y, m)", "y", "nothing ever writes it"),
    ("p: MaskReg; StoreAlign(dst, x, p)", "p", "nothing ever writes it"),
    # control flow
    ("if x > 0: pass", "x > 0", "Select"),
    ("y = m and m", "m and m", "combine masks with `&`"),
    ("y = 0 < x < 1", "0 < x < 1", "must be a scalar"),
    ("y = x if n else k", "x if n else k", "one branch gives RegTensor[float32] and the other RegTensor[int32]"),
    ("while count: count -= 1", "while count: count -= 1", "use `for"),
    ("for i in range(n): break", "break", "under an `if`"),
    ("for i in range(n): return", "return", "cannot leave a loop"),
    ("for i in range(0, n, 0): pass", "range(0, n, 0)", "zero"),
    ("for i in range(1.5): pass", "1.5", "takes integers"),
    ("for i in static_range(n): pass", None, "known at compile time"),
    ("for i in x: pass", "x", "`range`"),
    ("return count", "return count", "cannot return a value"),
    ("y = [x, x]", "[x, x]", "use a tuple"),
    ("y = src[0:4]", "src[0:4]", "only a tuple has slices"),
    ("assert count", "assert count", "static_assert"),
    ("static_assert(sizeof(half) == 4, 'too narrow')", None, "static assertion failed: too narrow"),
    ("static_assert(count > 0)", None, "known at compile time"),
    # calls
    ("y = plain(x)", "plain(x)", "@simd_callee"),
    ("y = math.sqrt(n)", None, "known at compile time"),
    ("y = math.sqrt(-1)", None, "`math.sqrt` failed"),
    ("y = np.exp(x)", None, "use `Exp`"),
    ("print(x)", "print(x)", "vf.printf"),
    ("kernel(dst, src, ints, count, n)", None, "cannot call the kernel"),
    ("again(3)", "again(n - 1)", "recursion"),
    ("double(x)", "x", "must be RegTensor[half], not RegTensor[float32]"),
    ("double()", "double()", "missing `x`"),
    ("y = sometimes(count)", "sometimes(count)", "on every path"),
    ("printf('%d %d', n)", None, "takes 2 values"),
    ("printf('%q', n)", None, "no format '%q'"),
    ("printf(f'{n:>4}')", None, "no format '>4'"),
    ("printf(f'{n:{count}}')", None, "no format '{count}'"),
    ("printf(t'{cuont}')", "cuont", "did you mean `count`?"),
    ("printf(f'{n} %d', n)", "f'{n} %d'", "an f-string can only be the one argument of `vf.printf`"),
    ("static_assert(True, t'{n}')", "t'{n}'", "a t-string can only be"),
    # habits from NumPy
    ("dst = x + x", "dst", "stores nothing write `StoreAlign(dst, x, mask)`"),
    ("dst = LoadAlign(dst) * 2", "dst", "stores nothing"),
    ("y = src * 2", None, "a UBuf is a pointer"),
    ("y = src + x", None, "a UBuf is a pointer"),
    ("dst[0:64] = x", "dst[0:64] = x", "StoreAlign writes one"),
    ("for v in src: pass", "src", "a UBuf is a pointer"),
    ("y = src.size", None, "pass the count as a parameter"),
    ("y = len(x)", None, "`vf.lanes(T)`"),
    ("y = x.sum()", "x.sum", "`Reduce[ReduceType.SUM]`"),
    ("y = x.astype(half)", "x.astype", "Cast converts"),
    ("y = max(x)", None, "`Reduce[ReduceType.MAX]`"),
    ("y = np.max(x)", None, "`Reduce[ReduceType.MAX]`"),
    ("y = np.maximum(x, 0)", None, "use `max(a, b)`"),
    ("y = np.where(m, x, x)", None, "use `Select(a, b, mask)`"),
    ("y = np.finfo(half)", None, "cannot call call it outside the kernel"),
    ("y = math.exp(x)", None, "use `Exp`"),
    ("y = 1.0 / count", None, "`1.0 / float32(n)`"),
    ("total = 0.0\nfor i in range(n): total += x", "total", "`total = Duplicate[float32](0)`"),
    # newer syntax
    ("type Reg = RegTensor[half]", None, "define the alias outside"),
    ("y = [*t for t in ((1,), (2,))]", None, "a comprehension"),
    ("match n:\n    case 1: pass", "match n:", "use `if` and `elif`"),
]


@pytest.mark.parametrize(("body", "text", "words"), CASES, ids=[case[0] for case in CASES])
def test_mistake(body, text, words):
    mistake = only_mistake(body, before=CALLEES)
    assert words in f"{mistake.message} {mistake.hint}"
    assert marked(mistake.span) == (text or body.removeprefix("y = "))


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ("a", "needs a type"),
        ("a: int", "has no width"),
        ("a: UBuf", "needs its element type"),
        ("a: UBuf[np.float64]", "not a type of the device"),
        ("a: np.ndarray", "UBuf[T]"),
        ("a: 'UBuff[half]'", "did you mean `UBuf`?"),
        ("a: RegTensor[half]", "only a @simd_callee takes registers"),
        ("a: Ref[uint32]", "cannot be a Ref"),
        ("*a: uint32", "variable number of arguments"),
        ("a: NamedTuple('Pair', [('x', str)])", "the field `x`"),
    ],
)
def test_bad_parameter(parameters, words):
    assert words in only_mistake("b = a", parameters).draw()


@pytest.mark.parametrize(
    ("body", "words", "lines"),
    [
        ("for i in range(n):\n    pass\nints[0] = i", "index of a loop that has ended", (6, 4)),
        ("i = 0\nfor i in range(n):\n    pass\nints[0] = i", "index of a loop that has ended", (7, 5)),
        ("i = 0\nfor j in range(n):\n    ints[0] = i\n    for i in range(n): pass", "index of a loop", (6, 7)),
        ("if n:\n    y = x\nStoreAlign(dst, y, m)", "set in only one branch", (6, 5)),
        ("for i in range(n):\n    y = x\nStoreAlign(dst, y, m)", "set only inside a loop", (6, 5)),
        ("y = x\nfor i in range(n):\n    y = k", "changes its type inside a loop", (6, 4)),
        ("y = n\nfor i in range(n):\n    y = y + 1", "changes its type inside a loop", (6, 4)),
        ("V = half\nfor i in range(n):\n    V = int8", "changes a compile-time value", (6, 4)),
        ("y = x\nif n:\n    y = k\nz = y", "different type in each branch", (7, 6, 4)),
    ],
)
def test_flow_mistake_shows_every_line(body, words, lines):
    mistake = only_mistake(body)
    assert words in mistake.message
    assert (mistake.span.line, *(span.line for span, _ in mistake.related)) == lines


def test_all_mistakes_come_at_once_without_echoes():
    found = mistakes_in("""
        a = x + k
        b = a * 2
        StoreAlign(dst, b, m)
        for i in range(cuont):
            c = Exp(k)
            if c > 0:
                Add(one, two, x, m)
        while True:
            d = 1
        ints[0] = d + cuont
    """)
    assert [(mistake.span.line, marked(mistake.span)) for mistake in found] == [
        (4, "x + k"),
        (7, "cuont"),
        (8, "Exp(k)"),
        (10, "one"),
        (10, "two"),
        (11, "while True:"),
    ]


@pytest.mark.parametrize("body", ["size = 1", "size += 1", "size: int8", "m = UpdateMask[half](size)"])
def test_a_const_parameter_is_no_variable(body):
    only_mistake(body, "size: Const[int] = 64")


def test_a_pointers_name_may_be_reused_for_what_it_loads():
    out = np.ones(64, np.float32)
    body = "src = LoadAlign(src)\nStoreAlign(dst, src + 1, CreateMask[float32]())"
    kernel_of(body, "dst: UBuf[float32], src: UBuf[float32]").interpret(out, out)
    assert out.tolist() == [2] * 64


def test_a_failed_write_is_not_also_reported_as_no_write():
    only_mistake("y = RegTensor[float32]()\nAdd(y, x, k, m)\nStoreAlign(dst, y, m)")


def test_an_unrolled_mistake_is_reported_once():
    only_mistake("for i in static_range(300, 310):\n    y = k.view(int8) + i")


def test_the_drawing():
    error = error_of(kernel_of("note = '中文'; y = LoadAlign(src) + cuont  # 注释", "src: UBuf[half], count: uint32"))
    assert (error.line, error.column, error.hint) == (4, 39, "did you mean `count`?")
    assert str(error).splitlines() == [
        "error: `cuont` is not defined",
        f" --> {error.file}:4:39",
        "  |",
        "4 |     note = '中文'; y = LoadAlign(src) + cuont  # 注释",
        "  |                                         ^^^^^",
        "  = hint: did you mean `count`?",
    ]


def test_a_mistake_in_a_callee_shows_the_call():
    mistake = only_mistake("y = root(k)", before="@simd_callee\ndef root(x):\n    return Sqrt(x)")
    assert (marked(mistake.span), marked(mistake.span.caller)) == ("Sqrt(x)", "root(k)")


def test_a_missing_import_is_named():
    names = run_cell("@simd_vf\ndef kernel(src: UBuf[half]):\n    x = LoadAlign(src)")
    del names["LoadAlign"]
    assert error_of(names["kernel"]).hint == "write `from vfcompile import LoadAlign`"


def test_the_language_does_not_run_on_the_host():
    for use in (vf.Add, vf.RegTensor[vf.half], vf.MaskReg, vf.simd_callee(test_the_drawing)):
        with pytest.raises(vf.Error, match="only inside a function decorated"):
            use()
