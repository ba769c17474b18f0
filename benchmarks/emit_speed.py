"""Time `to_ascendc` against the kernel's size: python -m benchmarks.emit_speed"""

import time

from benchmarks.compile_time import STATEMENTS
from benchmarks.generated import chain
from benchmarks.timing import describe_machine, markdown_table

LENGTHS = (20, 2000, 20_000)
ROUNDS = 3
SHAPES = {
    "straight line": STATEMENTS,
    "branches": ("if count > 3: x, y = y, x + y",),
    "inner loops": ("for j in range(i): y = y * x",),
}


def seconds(kernel) -> float:
    start = time.process_time()
    kernel.to_ascendc()
    return time.process_time() - start


def main() -> None:
    rows = []
    for shape, statements in SHAPES.items():
        kernels = [chain(statements, length) for length in LENGTHS]
        for kernel in kernels:
            kernel.specialize()
        rows.append((shape, *(f"{1e3 * min(seconds(kernel) for _ in range(ROUNDS)):,.1f}" for kernel in kernels)))
    header = ("body", *(f"{length:,} statements, ms" for length in LENGTHS))
    print(describe_machine(), markdown_table(header, rows), sep="\n\n")


if __name__ == "__main__":
    main()
