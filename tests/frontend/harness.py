"""Kernels from text, for mistakes and for tables of cases. The text is registered as a notebook's cell is."""

import linecache
from itertools import count
from textwrap import dedent, indent

import numpy as np
import pytest

import vfcompile as vf

PRELUDE = {name: getattr(vf, name) for name in vf.__all__}
exec("import math, numpy as np, vfcompile as vf\nfrom typing import *\nT, U = TypeVar('T'), TypeVar('U')", PRELUDE)
PARAMETERS = "dst: UBuf[float32], src: UBuf[float32], ints: UBuf[int32], count: uint32, n: uint16"
OPENING = "x = LoadAlign(src); k = LoadAlign(ints); m = UpdateMask[float32](count)"
_cells = count()


def run_cell(text, **names):
    """The names that the text defines."""
    text, file = dedent(text).lstrip("\n"), f"<cell {next(_cells)}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    namespace = {**PRELUDE, "__name__": "cell", **names}
    exec(compile(text, file, "exec", dont_inherit=True), namespace)
    return namespace


def kernel_of(body, parameters=PARAMETERS, before="", opening="pass", **names):
    """The body starts on line 4, if nothing comes before."""
    body = indent(dedent(body).strip("\n"), "    ")
    return run_cell(f"{dedent(before)}\n@simd_vf\ndef kernel({parameters}):\n    {opening}\n{body}\n", **names)[
        "kernel"
    ]


def error_of(kernel):
    with pytest.raises(vf.CompileError) as caught:
        kernel.specialize()
    return caught.value


def mistakes_in(body, parameters=PARAMETERS, before=""):
    """The diagnostics for a body that may use the registers `x` and `k` and the mask `m`."""
    opening = OPENING if parameters == PARAMETERS else "pass"
    return error_of(kernel_of(body, parameters, before, opening)).diagnostics


def only_mistake(body, parameters=PARAMETERS, before=""):
    found = mistakes_in(body, parameters, before)
    assert len(found) == 1, "\n".join(mistake.draw() for mistake in found)
    return found[0]


def marked(span):
    """The text over the carets."""
    return span.text[span.column - 1 : span.end - 1]


def scalars_of(body, parameters="", *args, before="", size=1, dtype="int64"):
    """What a body leaves in `out`."""
    out = np.zeros(size, getattr(vf, dtype))
    kernel_of(body, f"out: UBuf[{dtype}], {parameters}", before).interpret(out, *args)
    return out.tolist()


def keys(graph):
    return [op.instruction.key for op in graph.body.ops()]
