"""Time compilation against the kernel's size: python -m benchmarks.compile_time"""

import time

import numpy as np

from benchmarks.generated import chain
from benchmarks.timing import describe_machine, markdown_table

LENGTHS = (20, 125, 250, 500, 1000, 2000, 4000)
ROUNDS = 3
STATEMENTS = (
    "y = y * x",
    "vf.Add(y, y, x, mask)",
    "y = y * 0.5",
    "vf.Max(y, y, x, mask)",
    "y = y - x",
    "vf.Abs(y, y, mask)",
)


def compile_seconds(length: int) -> tuple[float, float]:
    """CPU time from source to op-graph, and from there to the end of the first call."""
    kernel = chain(STATEMENTS, length)
    dst, src = np.zeros((2, 64), np.float32)
    start = time.process_time()
    kernel.specialize()
    lowered = time.process_time()
    kernel(dst, src, 64)
    return lowered - start, time.process_time() - lowered


def main() -> None:
    compile_seconds(1)  # loads the compiler
    rows = []
    for length in LENGTHS:
        front, back = min((compile_seconds(length) for _ in range(ROUNDS)), key=sum)
        milliseconds = (f"{1e3 * seconds:,.0f}" for seconds in (front, back, front + back))
        rows.append((length, *milliseconds, f"{1e6 * (front + back) / length:,.0f}"))
    header = ("vector ops", "front end, ms", "native code, ms", "total, ms", "µs per op")
    print(describe_machine(), markdown_table(header, rows), sep="\n\n")


if __name__ == "__main__":
    main()
