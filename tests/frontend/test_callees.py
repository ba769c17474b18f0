from typing import NamedTuple, TypeVar

import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import keys, marked, scalars_of
from vfcompile import Const, MaskReg, Ref, RegTensor, UBuf, float32, int32, simd_callee, simd_vf, uint16, uint32

T, U = TypeVar("T"), TypeVar("U")


class Tiling(NamedTuple):
    count: uint32
    repeats: uint16


@simd_callee
def next_tile(x: RegTensor[T], mask: MaskReg, src: Ref[UBuf[T]], left: Ref[uint32]):
    mask = vf.UpdateMask[T](left)  # noqa: F841
    vf.LoadAlign[vf.PostLiteral.POST_MODE_UPDATE](x, src, vf.lanes(T))


@simd_callee
def combine(x: RegTensor[T, trait], op: Const[object], trait: Const[vf.RegTrait] = vf.RegTraitNumOne):  # noqa: F821
    y = op(x, x)
    return y, y + trait.REG_NUM


@simd_callee
def tiles(dst: UBuf[T], src: UBuf[T], tiling: Tiling, op: Const[object]):
    x, mask, left = RegTensor[T](), MaskReg(), tiling.count
    for _ in range(tiling.repeats):
        next_tile(x, mask, src, left)
        _, y = combine(x, op)
        vf.StoreAlign[vf.PostLiteral.POST_MODE_UPDATE](dst, y, vf.lanes(T), mask)


@simd_vf
def apply(dst: UBuf[T], src: UBuf[T], tiling: Tiling, op: Const[object]):
    y = vf.Duplicate[T](0)  # noqa: F841
    tiles(dst, src, tiling, op)


@simd_callee
def fourth_power(a, b):
    return a * a * b * b


@pytest.mark.parametrize(
    ("op", "model"), [(vf.Add, np.add), (vf.Mul[T], np.multiply), (fourth_power, lambda a, b: a * a * b * b)]
)
def test_references_structs_and_ops_pass_through_callees(run, op, model):
    src, dst = np.arange(100, dtype=np.int32), np.zeros(100, np.int32)
    run(apply, dst, src, Tiling(100, 2), op)
    assert dst.tolist() == (model(src, src) + 1).tolist()


def test_an_inlined_op_has_its_callers_and_its_own_variable():
    graph = apply[float32, vf.Add].ir
    add = next(op for op in graph.body.ops() if op.instruction.key == "Add")
    assert [marked(add.span), marked(add.span.caller)] == ["op(x, x)", "combine(x, op)"]
    assert marked(add.span.caller.caller) == "tiles(dst, src, tiling, op)"
    names = [op.results[0].name for op in graph.body.ops() if op.instruction.key in ("Add", "Adds")]
    assert len({*names, "y"}) == 3 and all(name.startswith("y_") for name in names)


def test_type_variables_are_given_deduced_or_inherited():
    @simd_callee
    def widths(a: T, b: T):
        return 10 * vf.sizeof(T) + vf.sizeof(U)

    @simd_vf
    def kernel(out: UBuf[int32], marker: U):
        out[0] = widths(1, uint16(2))
        out[1] = widths[vf.int64, vf.int16](1, 2)

    out = np.zeros(2, np.int32)
    kernel.interpret(out, np.int8(0))
    assert out.tolist() == [21, 82]
    assert set(keys(kernel[np.int8].ir)) == {"const", "offset", "store"}


HELPERS = """
@simd_callee
def by_value(n: uint32, p: UBuf[int64]):
    n += 1
    p += 1
@simd_callee
def by_reference(n: Ref[uint32], step: uint8 = 1):
    n = n + step
@simd_callee
def assign(n: Ref[uint32]):
    n = 8
@simd_callee
def narrow(n: uint8) -> int8:
    return n + 100
@simd_callee
def order(a, b):
    if a < b:
        return a, b
    return b, a
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("by_value(n, out)\nout[0] = n", 300),
        ("by_reference(n, step=5)\nout[0] = n", 305),
        ("k = 1\nfor i in range(n): by_reference(k)\nout[0] = k", 301),
        ("if n > 1: by_reference(n)\nout[0] = n", 301),
        ("k: uint32\nassign(k)\nout[0] = k", 8),
        ("out[0] = narrow(n)", -112),
        ("low, high = order(n, 7)\nout[0] = 1000 * low + high", 7300),
    ],
)
def test_scalar_passing(body, expected):
    assert scalars_of(body, "n: uint32", 300, before=HELPERS) == [expected]


def test_a_const_parameter_hides_an_outer_name_in_annotations():
    element = float32

    @simd_vf
    def first(out: UBuf[element], spare: UBuf[type], element: Const[object], type: Const[object]):
        out[0] = vf.sizeof(element) + vf.sizeof(type)

    out = np.zeros(1, np.int16)
    first.interpret(out, np.zeros(1, np.int8), np.int16, np.int8)
    assert out[0] == 3


def test_a_generic_struct_takes_the_type_in_its_brackets():
    class Line[V](NamedTuple):
        slope: V
        offset: V

    @simd_vf
    def at_three[W](out: UBuf[W], line: Line[W]):
        out[0] = line.slope * 3 + line.offset

    out = np.zeros(1, np.float32)
    at_three.interpret(out, Line(0.5, 1))
    assert out[0] == 2.5
