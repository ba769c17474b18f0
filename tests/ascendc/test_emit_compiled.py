"""Emitted code as g++ reads it, so that a mistake which emit and import share cannot hide."""

import math
import subprocess

import numpy as np
import pytest

from tests.ascendc import scalar_programs
from tests.ascendc.emit_support import gxx, gxx_errors, harness_for, kernel_from, stage_headers, stage_implementation
from tests.engines import Prediction
from tests.example_calls import EXAMPLES, recorded_calls
from tests.isa.harness import Harness
from tests.isa.selection import EXHAUSTIVE, KEYS, variants_of
from tests.random_kernels import random_kernel
from vfcompile import UBuf, bfloat16, float32, half, int64, simd_vf, uint32
from vfcompile.ascendc.emit import emit
from vfruntime.dtypes import FLOATS, INTEGERS, bool_
from vfruntime.ir.graph import Graph
from vfruntime.isa import TABLE
from vfruntime.machine import bind
from vfruntime.types import Kind

# Runs each function on arrays that it reads, and writes them back.
DRIVER = """
template <class... T> void run(void (*function)(T*...), size_t bytes, int times) {
    for (; times; --times) {
        char *memory = new char[bytes * sizeof...(T)], *next = memory;
        if (fread(memory, bytes, sizeof...(T), stdin) != sizeof...(T)) throw;
        char* arrays[] = {(next += bytes + 0 * sizeof(T)) - bytes...};
        [&]<size_t... k>(std::index_sequence<k...>) { function((T*)arrays[k]...); }(std::index_sequence_for<T...>{});
        fwrite(memory, bytes, sizeof...(T), stdout);
    }
}
"""


def run_compiled(folder, cases):
    """For each graph that takes only arrays, and each of its sets of arguments: the arrays' bytes afterwards.

    Undefined behaviour stops the program.
    """
    sizes = [max(8, *(-(-array.nbytes // 8) * 8 for array in calls[0])) for _, calls in cases]
    runs = "".join(
        f"run({graph.name}, {size}, {len(calls)});" for (graph, calls), size in zip(cases, sizes, strict=True)
    )
    (folder / "kernel_operator.h").write_text("#include <utility>\n")
    code = "".join(emit(graph) for graph, _ in cases) + f"{DRIVER}int main() {{ {runs} }}"
    gxx(folder, code, "-std=c++20", "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all")
    slots = [(array, size) for (_, calls), size in zip(cases, sizes, strict=True) for call in calls for array in call]
    given = b"".join(array.tobytes().ljust(size, b"\0") for array, size in slots)
    done = subprocess.run([folder / "a.out"], input=given, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    starts = np.cumsum([0, *(size for _, size in slots)])
    pieces = (done.stdout[start:][: array.nbytes] for start, (array, _) in zip(starts, slots, strict=False))
    return [[[next(pieces) for _ in call] for call in calls] for _, calls in cases]


def predicted(graph, arguments):
    prediction = Prediction(graph, bind(graph, arguments))
    return None if prediction.stop else [array.tobytes() for array in prediction.arrays]


def test_random_scalar_programs_give_the_oracles_numbers(tmp_path):
    programs = [scalar_programs.Program(seed) for seed in range(600 if EXHAUSTIVE else 24)]
    cases = [(kernel_from(one.source).ir, list(map(scalar_programs.arguments, range(6)))) for one in programs]
    for (graph, calls), results in zip(cases, run_compiled(tmp_path, cases), strict=True):
        assert results == [predicted(graph, arguments) for arguments in calls], emit(graph)


def test_every_scalar_op_gives_the_oracles_bits(tmp_path):
    keys = [key for key in KEYS if key.islower() and {param.kind for param in TABLE[key].params} == {Kind.SCALAR}]
    harnesses = []
    for key in keys:
        numbers = [
            v for v in variants_of(key) if {v.attrs["T"], v.attrs.get("U", bool_)} <= {*FLOATS, *INTEGERS, bool_}
        ]
        harnesses.append(Harness(numbers))
        harnesses[-1].graph.name = f"op_{key}"
    cases = [(one.graph, [one.arrays(seed) for seed in range(200 if EXHAUSTIVE else 8)]) for one in harnesses]
    for harness, (graph, calls), results in zip(harnesses, cases, run_compiled(tmp_path, cases), strict=True):
        for arguments, (_, got, _) in zip(calls, results, strict=True):
            _, expected, _ = predicted(graph, arguments)
            for slot in harness.slots["outputs"]:
                (dtype,) = (type_.dtype for type_ in slot.variant.result_types)
                pair = [np.frombuffer(slot.read(one), dtype.dtype)[0] for one in (got, expected)]
                both_nan = dtype in FLOATS and all(map(math.isnan, pair))  # the host's NaN has other bits
                assert both_nan or slot.read(got) == slot.read(expected), (slot.variant, pair)


@pytest.mark.parametrize(
    ("dtype", "patterns"),
    [
        (float32, [0, 1, 0x80000000, 0x7FFFFF, 0x3DCCCCCD, 0x15AE43FD, 0x4B800001, 0x7F7FFFFF, 0xFF800000, 0xFFC12345]),
        (half, [1, 0x8000, 0x03FF, 0x2E66, 0x7BFF, 0x7C00, 0xFE12]),
        (bfloat16, [1, 0x8000, 0x3DCD, 0x7F7F, 0xFF80, 0x7FC1]),
    ],
)
def test_float_literals_keep_every_bit(tmp_path, dtype, patterns):
    word = np.dtype(f"u{dtype.size}")
    numbers = tuple(np.array(patterns, word).view(dtype.dtype))

    @simd_vf
    def literals(out: UBuf[dtype]):
        for k, number in enumerate(numbers):
            out[k] = number

    [[[got]]] = run_compiled(tmp_path, [(literals.ir, [[np.zeros(len(patterns), word)]])])
    assert np.frombuffer(got, word).tolist() == patterns


def test_loops_past_a_hardware_loops_limit_run_in_full(tmp_path):
    @simd_vf
    def sums(data: UBuf[int64]):
        n, inner, outer = uint32(data[0]), int64(0), int64(0)
        for i in range(n):
            inner += i
        for i in range(int64(n), -5, -3):
            for _ in range(2):
                outer += i
        data[0], data[1] = inner, outer

    lengths = [0, 65535, 65536, 2 * 65535, 200_000]
    [results] = run_compiled(tmp_path, [(sums.ir, [[np.array([n, 0])] for n in lengths])])
    expected = [[sum(range(n)), 2 * sum(range(n, -5, -3))] for n in lengths]
    assert [np.frombuffer(data, np.int64).tolist() for (data,) in results] == expected


SYNTAX_ONLY = ("-fsyntax-only", "-D__NPU_ARCH__=3510", "-w")


@pytest.fixture(scope="module")
def emitted(tmp_path_factory, devkit_dir):
    """Every op, the examples and random kernels, as one file."""
    folder = tmp_path_factory.mktemp("random")
    graphs = [harness_for(key).graph for key in KEYS]
    graphs += [
        kernel.select(args, {})[0].graph
        for name in EXAMPLES
        for kernel, args in recorded_calls(name, engine="interpreter")
    ]
    graphs += [random_kernel(seed).load(folder).ir for seed in range(300 if EXHAUSTIVE else 10)]
    # This one is in the manual, but is newer than the headers.
    newer = "void asc_storealign_squeeze_status(uint32_t*);\n"
    renamed = (Graph(f"unit{k}", one.parameters, one.body, one.settings) for k, one in enumerate(graphs))
    return newer + "".join(map(emit, renamed))


def test_the_vendors_interface_accepts_them(tmp_path, devkit_dir, emitted):
    stage_headers(devkit_dir, tmp_path)
    gxx(tmp_path, emitted, *SYNTAX_ONLY)


def test_they_break_no_static_assert_of_the_vendors_implementation(tmp_path, devkit_dir, emitted):
    """g++ lacks the built-ins that the implementation calls, so other errors abound. A planted fault must show."""
    stage_headers(devkit_dir, tmp_path)
    planted = "void planted(AscendC::Reg::RegTensor<int32_t> x, AscendC::Reg::MaskReg m) { Exp(x, x, m); }"
    code = stage_implementation(devkit_dir, tmp_path) + emitted + planted
    errors = gxx_errors(tmp_path, code, *SYNTAX_ONLY, "-fpermissive", "-fno-diagnostics-show-caret")
    [failure] = [error for error in errors if "static assertion failed" in error]
    assert "vec_unary" in failure
