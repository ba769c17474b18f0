"""Bounds, constraints and defaults of type parameters, and generic structs."""

import cloudpickle
import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import error_of, kernel_of, run_cell

CANDIDATES = (vf.int8, vf.uint16, vf.half, vf.bfloat16, vf.float32)


def generic(parameters, before="", arguments="out: UBuf[int32]", body="out[0] = sizeof(T)"):
    return run_cell(f"{before}\n@simd_vf\ndef kernel[{parameters}]({arguments}):\n    {body}")["kernel"]


def stored_by(kernel, *args):
    out = np.zeros(1, np.int32)
    kernel.interpret(out, *args)
    return out[0]


@pytest.mark.parametrize(
    ("bound", "legal"),
    [
        ("(half, np.float32)", "half float32"),
        ("half", "half"),
        ("'half'", "half"),
        ("np.float16 | np.int8", "int8 half"),
        ("Narrow", "int8 half"),
        ("np.floating", "half bfloat16 float32"),
        ("float", "half bfloat16 float32"),
        ("np.integer", "int8 uint16"),
        ("np.unsignedinteger | float", "uint16 half bfloat16 float32"),
        ("DType", "int8 uint16 half bfloat16 float32"),
    ],
)
def test_a_bound_or_constraints_choose_the_types(bound, legal):
    kernel = generic(f"T: {bound}", "type Narrow = np.int8 | np.float16")
    for dtype in CANDIDATES:
        if dtype.name in legal.split():
            assert stored_by(kernel[dtype]) == dtype.size
        else:
            with pytest.raises(vf.ArgumentError, match=f"`T` may be .*, but not {dtype}"):
                stored_by(kernel[dtype])


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ("T: (hlaf, int32)", "name 'hlaf' is not defined"),
        ("T: half | int32", "write `T: \\(half, float32\\)`"),
        ("T, U = hlaf", "the default of `U` cannot be evaluated"),
        ("T, U = str", "the default of `U` must be an element type"),
    ],
)
def test_a_mistake_in_a_declaration(parameters, words):
    with pytest.raises(vf.ArgumentError, match=words):
        stored_by(generic(parameters, arguments="out: UBuf[T]"))


def test_a_default_serves_where_nothing_gives_the_type():
    kernel = generic("T = half")
    assert [stored_by(kernel), stored_by(kernel[vf.int8])] == [2, 1]
    assert stored_by(cloudpickle.loads(cloudpickle.dumps(generic("T = half")))) == 2
    assert stored_by(generic("T = half", arguments="out: UBuf[T]")) == 4
    follower = generic("U, T = U", arguments="out: UBuf[U], value: T")
    assert [stored_by(follower, 1), stored_by(follower, np.int8(1))] == [4, 1]


def test_a_callee_has_defaults_and_bounds():
    callee = "@simd_callee\ndef size[V: np.floating = half]():\n    return sizeof(V)"
    assert stored_by(kernel_of("out[0] = size() * 10 + size[float32]()", "out: UBuf[int32]", callee)) == 24
    assert "`V` may be floating, but not int8" in str(error_of(kernel_of("y = size[int8]()", before=callee)))


def test_the_hint_for_an_undecided_type_lists_those_before_it():
    with pytest.raises(vf.ArgumentError, match=r"`kernel\[vf.int32, vf.float32\]`"):
        stored_by(generic("U, T", arguments="out: UBuf[U], value: T"), 1)


@pytest.mark.parametrize("header", ["", "from __future__ import annotations"])
def test_a_generic_struct(header):
    before = f"{header}\nclass Pair[V](NamedTuple):\n    low: V\n    high: V"
    kernel = generic("T", before, "out: UBuf[T], pair: Pair[T]", "out[0] = pair.high - pair.low")
    assert stored_by(kernel, (2, 9)) == 7
    assert [value.type.dtype for value in kernel[vf.half].ir.parameters[1].values] == [vf.half] * 2


def test_a_const_may_be_a_union():
    kernel = kernel_of("out[0] = -1 if limit is None else limit", "out: UBuf[int32], limit: Const[int | None] = None")
    assert [stored_by(kernel), stored_by(kernel, 5)] == [-1, 5]
    with pytest.raises(vf.ArgumentError, match=r"must be a constant int \| None"):
        stored_by(kernel, 0.5)
