"""Importing C++ text in a test."""

import atexit
import itertools
import runpy
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from vfcompile.ascendc.read import translate

_FOLDER = tempfile.TemporaryDirectory()
atexit.register(_FOLDER.cleanup)
_NUMBERS = itertools.count()


def imported(code, **options):
    """The module that `code` translates to, with its text as `.python`."""
    translation = translate(code, **options)
    assert not translation.problems, "\n".join(map(str, translation.problems))
    return load(translation)


def load(translation):
    path = Path(_FOLDER.name) / f"imported_{next(_NUMBERS)}.py"
    path.write_text(translation.python, encoding="utf-8")
    return SimpleNamespace(**runpy.run_path(str(path)), python=translation.python)


def scalars(body, *arguments, parameters="", before="", cpp="int64_t", dtype=np.int64, count=8):
    """What statements leave in the array `out`."""
    listed = ", ".join(filter(None, [f"__ubuf__ {cpp}* out", parameters]))
    out = np.zeros(count, dtype)
    imported(f"{before}\n__simd_vf__ void f({listed}) {{\n{body}\n}}").f.interpret(out, *arguments)
    return out.tolist()
