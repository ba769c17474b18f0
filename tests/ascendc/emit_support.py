"""Ways to judge emitted C++: import it again, or hand it to g++."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.ascendc.read_support import imported, load
from tests.engines import engine_for, observe
from tests.isa.harness import Harness, script_for
from tests.isa.selection import EXHAUSTIVE, variants_of
from vfcompile import capi
from vfcompile.ascendc.emit import emit
from vfcompile.kernel import Kernel
from vfruntime.machine import bind

BUILT_INS = Path(__file__).with_name("builtins.h")
# The interface needs the types and enums in these. The rest of impl/ calls into the vendor's compiler.
_DEFINITIONS = (
    "common_types.h kernel_reg_compute_datatype_impl.h kernel_utils_ceil_oom_que.h kernel_utils_mode.h utils_type.h"
)
_INTERFACES = {
    "kernel_operator.h": [
        "impl/utils/common_types.h",
        "impl/basic_api/utils/kernel_utils_ceil_oom_que.h",
        "include/basic_api/reg_compute/kernel_reg_compute_intf.h",
    ],
    "c_api/asc_simd.h": ["include/c_api/reg_compute/reg_load.h", "include/c_api/reg_compute/reg_vector.h"],
    "utils/debug/asc_printf.h": [],
}
_IMPLEMENTATION_NEEDS = """#include <type_traits>
#define ASCENDC_ASSERT(...)
namespace AscendC { namespace Std { using namespace std; } constexpr int VECTOR_REG_WIDTH = 256, ONE_BLOCK_SIZE = 32; }
constexpr int POST_UPDATE = 0, PAT_ALL = 0, LOWER = 0, HIGHER = 0, PART_EVEN = 0, PART_ODD = 0, MODE_ZEROING = 0;
"""


def _only_kernel(module):
    (kernel,) = (one for one in vars(module).values() if isinstance(one, Kernel))
    return kernel


def kernel_from(python):
    return _only_kernel(load(SimpleNamespace(python=python)))


def reimported(graph, signed_shift="wrap"):
    """The graph of its C++, on a device that reads a signed left shift in this way."""
    kernel = _only_kernel(imported(emit(graph)))
    return Kernel(kernel.source, kernel.settings._replace(signed_shift=signed_shift)).ir


def _can_be_called(variant):
    """The table has more types for an op of the C API than its name takes."""
    overloads = getattr(capi, variant.instruction.name).overloads if variant.instruction.key.startswith("asc_") else ()
    return all(
        variant.attrs["T"] in one.dtypes for one in overloads if one.instruction is variant.instruction and one.dtypes
    )


def harness_for(key):
    """Variants of one entry: all of them with VFCOMPILE_EXHAUSTIVE set, and otherwise the first and the last."""
    variants = [variant for variant in variants_of(key) if all(map(_can_be_called, script_for(variant)))]
    return Harness(variants if EXHAUSTIVE else [variants[0], variants[-1]])


def outcome(graph, arguments):
    """The arrays and AR afterwards, and the code of any error."""
    seen = observe(engine_for(graph, "interpreter"), bind(graph, arguments))
    return seen.memory, seen.ar, seen.error and seen.error.code


def gxx_errors(folder, code, *options):
    if not shutil.which("g++"):
        pytest.skip("there is no g++")
    (folder / "unit.cpp").write_text(code, encoding="utf-8")
    command = ["g++", "-std=c++17", "-include", BUILT_INS, "-I.", "unit.cpp", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})
    return [line for line in done.stderr.splitlines() if "error" in line] or [done.stderr] * bool(done.returncode)


def gxx(folder, code, *options):
    assert gxx_errors(folder, code, *options) == []


def stage_headers(devkit, folder):
    """Copy the vendor's interface headers, with an empty file for each header of its implementation."""
    pending = [Path(path) for paths in _INTERFACES.values() for path in paths]
    for path in pending:
        if not (folder / path).exists():
            is_kept = (
                path.parent.name == "reg_compute" and path.parts[0] == "include" or path.name in _DEFINITIONS.split()
            )
            text = (devkit / path).read_text(encoding="utf-8") if is_kept else ""
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
            for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
                places = (devkit / base / name for base in (path.parent, ".", "include"))
                pending += [place.resolve().relative_to(devkit.resolve()) for place in places if place.exists()]
    for name, paths in _INTERFACES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("#pragma once\n" + "".join(f'#include "{path}"\n' for path in paths))


def stage_implementation(devkit, folder):
    """Add the implementation, and return enough declarations for g++ to reach its `static_assert`s."""
    place = Path("impl/basic_api/reg_compute")
    shutil.copytree(devkit / place, folder / place, dirs_exist_ok=True)
    for name in ("include/utils/std/type_traits.h", "include/basic_api/kernel_operator_sys_var_intf.h"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    text = "".join(path.read_text(encoding="utf-8") for path in (devkit / place / "dav_3510").glob("*.h"))
    enums = {}
    for enum, member in re.findall(r"(?<![\w>])::([A-Z]\w*)(?:::(\w+))?", text):
        enums.setdefault(enum, set()).update([member] * bool(member))
    return _IMPLEMENTATION_NEEDS + "".join(f"enum class {e} {{ {', '.join(names)} }};\n" for e, names in enums.items())
