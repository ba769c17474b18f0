"""Finding a kernel's text, wherever and however it was written."""

from __future__ import annotations

import importlib.util
import os
import time

import cloudpickle
import numpy as np
import pytest

import vfcompile as vf
from tests.frontend.harness import error_of, marked, run_cell

MODULE = '''\
import vfcompile as vf


def make():
    @vf.simd_vf(
        signed_shift="wrap",
    )
    def inner(
        out: vf.UBuf[vf.int32],
    ):
        """A docstring
at column 0."""
# 第零列的注释
        out[0] = (
    1 + 2
        )
        unused: vf.MaskReg
    return inner


@vf.simd_vf
def outer(out: vf.UBuf[vf.int32]): out[0] = 1 + 2
'''


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def edit(path, text):
    path.write_text(text, encoding="utf-8")
    os.utime(path, (time.time() + 5,) * 2)


def stored_by(kernel, dtype=np.int32):
    out = np.zeros(1, dtype)
    kernel.interpret(out)
    return out[0]


@pytest.mark.parametrize(
    "saved",
    [
        MODULE.encode(),
        MODULE.replace("\n", "\r\n").encode(),
        MODULE.replace("    ", "\t").encode(),
        MODULE.rstrip().encode("utf-8-sig"),
        f"# coding: gbk\n\f\n{MODULE}".encode("gbk"),
    ],
    ids=["plain", "crlf", "tabs", "bom", "gbk"],
)
def test_a_file_as_users_save_it(tmp_path, saved):
    (path := tmp_path / "kernels.py").write_bytes(saved)
    module = load(path)
    assert stored_by(module.outer) == stored_by(module.make()) == 3
    assert marked(module.outer.ir.body.nodes[-1].span) == "out[0]"


def test_an_edit_after_import_changes_nothing_until_a_reload(tmp_path):
    (path := tmp_path / "kernels.py").write_text(MODULE, encoding="utf-8")
    module = load(path)
    edit(path, MODULE.replace("1 + 2", "1 - 20"))
    assert stored_by(module.outer) == stored_by(module.make()) == 3
    reloaded = load(path)
    assert stored_by(reloaded.outer) == stored_by(reloaded.make()) == -19


def test_a_factory_never_compiles_text_that_python_did_not(tmp_path):
    only_factory = MODULE.partition("@vf.simd_vf\n")[0]
    (path := tmp_path / "kernels.py").write_text(only_factory, encoding="utf-8")
    module = load(path)
    edit(path, only_factory.replace("1 + 2", "1 - 2"))
    assert "reload" in error_of(module.make()).hint


def test_no_source_is_an_error_on_first_use():
    names = {}
    exec(MODULE, names)
    assert ".py file" in error_of(names["outer"]).hint


@pytest.mark.parametrize(
    ("text", "words"), [("kernel = simd_vf(lambda: 0)", "lambda"), ("@simd_vf\nasync def kernel(): pass", "async")]
)
def test_only_a_plain_def(text, words):
    assert words in str(error_of(run_cell(text)["kernel"]))


def test_ipython_cells(tmp_path):
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path), user_module=type(os)("notebook"))
    try:
        shell.run_cell(MODULE).raise_error()
        first = shell.user_ns["outer"]
        shell.run_cell(MODULE.replace("1 + 2", "4")).raise_error()
        assert [stored_by(kernel) for kernel in (first, shell.user_ns["outer"], shell.user_ns["make"]())] == [3, 4, 4]
    finally:
        shell.cleanup()


def test_a_factorys_dtype_may_appear_only_in_postponed_annotations():
    def make(element, accumulator):
        @vf.simd_vf
        def kernel(out: vf.UBuf[element]):
            total: accumulator = 100
            total += 200
            out[0] = total

        return kernel

    assert stored_by(make(np.int16, vf.uint8), np.int16) == 44
    assert stored_by(make(vf.half, vf.int32), np.float16) == 300


def test_type_parameters_keep_their_declared_order_through_cloudpickle():
    kernel = run_cell("@simd_vf\ndef kernel[A, B](out: UBuf[B]):\n    out[0] = sizeof(A)")["kernel"]
    assert stored_by(kernel[vf.half]) == stored_by(cloudpickle.loads(cloudpickle.dumps(kernel))[vf.half]) == 2


def test_the_body_is_never_run():
    names = run_cell("calls = []\ndef spy(): calls.append(1)\n@simd_vf\ndef kernel(): spy()")
    error_of(names["kernel"])
    assert names["calls"] == []


@pytest.mark.parametrize("header", ["", "from __future__ import annotations"])
def test_annotations_mean_what_their_names_meant_at_the_def(header):
    kernels = run_cell(f"""
        {header}
        kernels = []
        for element in (int8, half):
            @simd_vf
            def kernel(out: UBuf[element]):
                out[0] = 1
            kernels.append(kernel)
    """)["kernels"]
    assert [kernel.ir.arrays[0].type.dtype for kernel in kernels] == [vf.int8, vf.half]


@pytest.mark.parametrize("annotation", ["UBuf[int33]", "vf.UBuf[vf.int33]", "Shape"])
def test_a_misspelt_annotation_is_a_compile_error(annotation):
    names = run_cell(f"""
        from typing import NamedTuple
        class Shape(NamedTuple):
            rows: int33
        @simd_vf
        def kernel(out: {annotation}): pass
    """)
    assert "int33" in str(error_of(names["kernel"]))


def test_an_annotation_may_name_a_later_parameter():
    kernel = run_cell("@simd_vf\ndef kernel(out: UBuf[element], element: Const[type]): out[0] = 7")["kernel"]
    assert stored_by(cloudpickle.loads(cloudpickle.dumps(kernel)).specialize(element=vf.int8), np.int8) == 7


@pytest.mark.parametrize("header", ["", "from __future__ import annotations"])
def test_type_aliases_and_lazy_imports(header):
    kernel = run_cell(f"""
        {header}
        lazy from math import tau
        lazy from vfcompile import sizeof as size_of, int32 as whole
        type Word = int32
        type Array[T] = UBuf[T]
        @simd_vf
        def kernel(out: Array[Word]):
            local: whole = size_of(Word)
            out[0] = local + Word(tau)
    """)["kernel"]
    assert stored_by(kernel) == 4 + 6


@pytest.mark.parametrize(
    ("before", "parameter", "body", "words"),
    [
        ("type Array = UBuf[int33]", "Array", "pass", "the alias `Array` cannot be evaluated: name 'int33'"),
        ("type Array[T] = UBuf[T]", "Array[half, half]", "pass", "the alias `Array` cannot be evaluated"),
        ("type Array = Array", "Array", "pass", "the alias `Array` cannot be evaluated"),
        ("type Word = int33", "UBuf[int32]", "out[0] = Word(1)", "the alias `Word` cannot be evaluated"),
        ("lazy import no_such_module", "UBuf[int32]", "out[0] = no_such_module.N", "No module named 'no_such_module'"),
    ],
)
def test_what_python_evaluates_late_fails_as_a_compile_error(before, parameter, body, words):
    assert words in str(error_of(run_cell(f"{before}\n@simd_vf\ndef kernel(out: {parameter}): {body}")["kernel"]))


def test_annotated_metadata_is_ignored():
    assert stored_by(run_cell("@simd_vf\ndef kernel(out: Annotated[UBuf[int32], 'a note']): out[0] = 5")["kernel"]) == 5


def test_a_body_may_be_only_a_docstring():
    assert stored_by(run_cell('@simd_vf\ndef kernel(out: UBuf[int32]):\n    "To be written."')["kernel"]) == 0
