"""The table compiles for every family of processor, and gives the interpreter's bits on those that can run here.

Each target has a process of its own, because LLVM aborts on what it cannot compile.
"""

import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engines import EMULATED_TARGETS, engine_for, observe
from tests.isa import selection
from tests.isa.harness import Harness, first_difference
from vfruntime.machine import bind
from vfruntime.native import jit, object_code
from vfruntime.native.shared import support_routines
from vfruntime.native.targets import TARGETS

CHUNK = 12  # variants in a graph
C_LIBRARY = {"memcpy", "memmove", "memset"}
SYMBOL_TABLE = 2


def undefined_symbols(elf):
    (headers,), (count,) = struct.unpack_from("<Q", elf, 0x28), struct.unpack_from("<H", elf, 0x3C)
    sections = [struct.unpack_from("<4xI16xQQI", elf, headers + 64 * k) for k in range(count)]
    _, start, size, link = next(section for section in sections if section[0] == SYMBOL_TABLE)
    names = elf[sections[link][1] :]
    symbols = struct.iter_unpack("<I2xH16x", elf[start : start + size])
    return {names[name : names.index(0, name)].decode() for name, section in symbols if name and not section}


def try_target(name):
    variants = sorted(selection.for_targets(), key=repr)
    for start in range(0, len(variants), CHUNK):
        print(*variants[start : start + CHUNK], flush=True)
        harness = Harness(variants[start : start + CHUNK])
        if not TARGETS[name].runs_here:
            missing = undefined_symbols(object_code(harness.graph, TARGETS[name])) - C_LIBRARY - set(support_routines())
            assert not missing, missing
            if not (selection.EXHAUSTIVE and name in EMULATED_TARGETS):
                continue
        engines = [engine_for(harness.graph, engine) for engine in (name, "interpreter")]
        for seed in range(2):
            arguments = bind(harness.graph, harness.arrays(seed))
            native, interpreted = (observe(engine, arguments.copy()) for engine in engines)
            assert not (problem := first_difference(harness, native.memory, interpreted.memory)), problem
            assert native.comparable() == interpreted.comparable()
    print("done")


@pytest.mark.parametrize("name", TARGETS)
def test_target(name):
    command = [sys.executable, "-c", f"from tests.isa.test_targets import try_target; try_target({name!r})"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    last = run.stdout.splitlines()[-1:]
    assert (run.returncode, last) == (0, ["done"]), f"while on {last}:\n{run.stderr}"


def test_a_call_to_a_missing_function_is_seen():
    text = "define float @f(float %x) {\n%y = frem float %x, 3.0\nret float %y\n}"
    target = next(target for target in TARGETS.values() if not target.runs_here and "linux" in target.triple)
    assert undefined_symbols(jit.emit(text, target)) == {"fmodf"}
