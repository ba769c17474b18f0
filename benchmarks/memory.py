"""Show that calls copy no array and leak nothing: python -m benchmarks.memory"""

import tracemalloc

import numpy as np
import psutil

from benchmarks.timing import Call, describe_machine, markdown_table
from examples.compaction import compact
from examples.gelu import gelu

CALLS = 1_000_000
LARGE = 1 << 22


def growth(call: Call) -> int:
    """Bytes of resident memory gained over many calls."""
    timer, process = call.timer(), psutil.Process()
    timer.timeit(1000)
    before = process.memory_info().rss
    timer.timeit(CALLS)
    return process.memory_info().rss - before


def peak_allocation(call: Call) -> int:
    """The most bytes that Python and NumPy hold for one call."""
    call()
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main() -> None:
    dst, src = np.ones((2, LARGE), np.float32)
    rows = []
    for kernel, scalars in ((gelu, ()), (compact, (0.5,))):
        small, large = (Call(kernel, (dst, src, *scalars, count)) for count in (256, LARGE))
        rows.append((kernel.__name__, f"{growth(small):,}", f"{peak_allocation(large):,}"))
    header = ("kernel", f"growth over {CALLS:,} calls, bytes", f"allocated for {src.nbytes >> 20} MiB arrays, bytes")
    print(describe_machine(), markdown_table(header, rows), sep="\n\n")


if __name__ == "__main__":
    main()
