"""Time a kernel's first call in a fresh process, beside Numba's: python -m benchmarks.first_call

Imports at the top of the user's file are not counted. Ours counts the front end and loading LLVM.
The very first call after installing also compiles the code that all kernels share, and is timed apart.
"""

from benchmarks.timing import describe_machine, markdown_table, run_python
from vfruntime.native.shared import stored_path

PROCESSES = 5
PROGRAM = """
import time
import numpy as np
from {module} import {name}
dst, src = np.zeros((2, 256), np.float32)
shorts, counts, octets = np.zeros(256, np.int16), np.zeros(256, np.uint32), np.zeros(256, np.uint8)
start = time.perf_counter()
{name}({args})
print(time.perf_counter() - start)
"""
PAIRS = (
    (
        ("examples.shift_lefts", "shift_lefts", "shorts, shorts, 3, 256, 128, 2"),
        ("benchmarks.suite.elementwise", "shift_keep_sign_numba", "shorts, shorts, 3"),
    ),
    (
        ("examples.compaction", "compact", "dst, src, 0.0, 256"),
        ("benchmarks.suite.selection", "compact_numba", "dst, src, 0.0"),
    ),
    (
        ("examples.gelu", "gelu", "dst, src, 256"),
        ("benchmarks.suite.elementwise", "gelu_numba", "dst, src"),
    ),
    (
        ("examples.softmax", "softmax", "dst, src, 1, 256, 256"),
        ("benchmarks.suite.rows", "softmax_numba", "dst[None], src[None]"),
    ),
    (
        ("examples.histogram", "histogram", "counts, octets, 256"),
        ("benchmarks.suite.selection", "histogram_numba", "counts, octets"),
    ),
)


def first_call_seconds(module: str, name: str, args: str) -> float:
    return float(run_python("-c", PROGRAM.format(module=module, name=name, args=args)))


def main() -> None:
    rows = []
    for pair in PAIRS:
        samples = []
        for _ in range(PROCESSES):
            stored_path().unlink(missing_ok=True)
            samples.append([first_call_seconds(*call) for call in (pair[0], *pair)])
        once, ours, numba = map(min, zip(*samples, strict=True))
        rows.append((pair[0][1], *(f"{1e3 * seconds:.0f}" for seconds in (ours, once, numba)), f"{ours / numba:.2f}"))
    header = "kernel", "vfcompile, ms", "after installing, ms", "Numba, ms", "ratio"
    print(describe_machine(), markdown_table(header, rows), sep="\n\n")


if __name__ == "__main__":
    main()
