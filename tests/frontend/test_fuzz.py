"""Mutated kernels either compile to a graph that reads back, or raise one of our own errors."""

import ast
import copy
import warnings

from hypothesis import given, settings
from hypothesis import strategies as st

import vfcompile as vf
from tests.frontend.harness import run_cell

SEED = """
class Shape(NamedTuple):
    rows: uint16
    scale: float32

WIDEN = CastTrait(RegLayout.ZERO, SatMode.UNKNOWN, MaskMergeMode.ZEROING, RoundMode.UNKNOWN)
WEIGHTS = (0.5, float32(2))

@simd_callee
def tile(x: RegTensor[U], src: Ref[UBuf[U]], left: Ref[uint32], step: Const[int] = 64) -> MaskReg:
    LoadAlign[U, PostLiteral.POST_MODE_UPDATE](x, src, step)
    if left > step:
        return CreateMask[U, MaskPattern.ALL]()
    return UpdateMask[U](left)

@simd_vf
def kernel(dst: UBuf[T], src: UBuf[T], count: uint32, shape: Shape, op: Const[object] = Max):
    x = RegTensor[T]()
    total: RegTensor[T] = Duplicate[T](0)
    left, u = 300, UnalignRegForStore()
    wide = RegTensor[int64, RegTraitNumTwo]()
    for i in range(vf.CeilDivision(count, lanes(T)), 0, -1):
        m = tile(x, src, left, step=32)
        for weight in WEIGHTS:
            total += x * weight if i % 2 == 0 and T in (half, float32) else -x
        low, high = Interleave(total, op(x, total, m & ~(x < shape.scale)))
        Arange(wide.reg[0].view(int32), min(i, 7) << 1)
        for k in static_range(2):
            dst[k] += bitcast(T, uint32(i) ^ 0xFF)
        StoreUnAlign(dst, Cast[float32, half, WIDEN](low.view(half), m), u, shape.rows)
    static_assert(0 < sizeof(T) <= 4, "too wide")
    StoreUnAlignPost(dst, u, 0)
    printf("%d %s", count, wide + 1)
"""
SPARE_EXPRESSIONS = """
    0; -1; 2**70; 1e400; 1j; None; ...; 'é%'; b''; (); (x, count); True; T; U; Add; tile; kernel; Shape; UBuf; vf; np.pi
    int; bool; range; hifloat8; complex64; bool_; RegTraitNumTwo; Const[int]; MaskReg(); AddrReg(); dst[0]; x.dtype
    [0]; f''; lambda: 0; (y := 1); x[::2]; count ** 2; not x; count is None; Add(*x); Add(**x); vf.Ctrl(); np.int8
    abs(x); len(WEIGHTS); float(count); complex64(1); fp8_e5m2(1); half(count); Shape(1, 2); RoundMode.CAST_ODD.value
"""
SPARE_STATEMENTS = "return; return x; del x; x: half; dst: UBuf[half]; x.y = 1; *x, u = x; import x; count -= 1; () = x"


def functions(tree):
    return [node for node in tree.body if isinstance(node, ast.FunctionDef)]


def slots(tree, kind):
    """Each list or node in a function's body that holds a node of this kind, and the index or field."""
    for node in (node for function in functions(tree) for part in function.body for node in ast.walk(part)):
        for field, value in ast.iter_fields(node):
            if isinstance(value, kind):
                yield vars(node), field
            elif isinstance(value, list):
                yield from ((value, index) for index, item in enumerate(value) if isinstance(item, kind))
    if kind is ast.stmt:
        yield from ((function.body, index) for function in functions(tree) for index in range(len(function.body)))


SPARES = {
    ast.expr: [node.value for line in SPARE_EXPRESSIONS.strip().splitlines() for node in ast.parse(line.strip()).body],
    ast.stmt: ast.parse(SPARE_STATEMENTS).body,
    ast.operator: [kind() for kind in ast.operator.__subclasses__()],
    ast.cmpop: [kind() for kind in ast.cmpop.__subclasses__()],
}
PARTS = {kind: [holder[key] for holder, key in slots(ast.parse(SEED), kind)] for kind in SPARES}


def mutant(random):
    tree = ast.parse(SEED)
    for _ in range(random.randint(1, 3)):
        kind = random.choices(list(SPARES), weights=[12, 4, 1, 1])[0]
        holder, key = random.choice(list(slots(tree, kind)))
        holder[key] = copy.deepcopy(random.choice(random.choice([SPARES, PARTS])[kind]))
    return ast.unparse(tree)


def try_to_compile(text):
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            kernel = run_cell(text)["kernel"]
    except SyntaxError:
        return
    try:
        graph = kernel[vf.float32].ir
    except vf.CompileError as error:
        assert all(mistake.span.text in text.splitlines() for mistake in error.diagnostics), str(error)
    else:
        assert str(vf.parse_ir(str(graph))) == str(graph)


def test_the_seed_compiles():
    assert "Interleave" in str(run_cell(SEED)["kernel"][vf.float32].ir)


@settings(max_examples=4 * settings().max_examples)
@given(st.randoms(use_true_random=True).map(mutant))
def test_mutant(text):
    try_to_compile(text)
