"""Time `check`, `verify` and `trace` on GELU, and measure their memory: python -m benchmarks.debugging"""

import time
import timeit
import tracemalloc
from functools import partial

import numpy as np

from benchmarks.timing import describe_machine, markdown_table
from examples.gelu import gelu
from vfruntime.analysis import static_hazards

SIZES = (256, 1 << 14, 10 << 14)


def cpu_seconds(call) -> float:
    return min(timeit.repeat(call, timer=time.process_time, number=1, repeat=3))


def peak_megabytes(call) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def explain_mismatch(dst, src, count):
    try:
        gelu.verify(dst, src, count, expect={"dst": dst})
    except AssertionError as failure:
        return failure
    raise SystemExit("a wrong expectation passed")


def row(name, tool) -> list[str]:
    sources = [np.linspace(-6, 6, size, dtype=np.float32) for size in SIZES]
    calls = [partial(tool, np.zeros_like(src), src, len(src)) for src in sources]
    times = [f"{1e3 * cpu_seconds(call):,.1f}" for call in calls]
    return [name, *times, *(f"{peak_megabytes(call):.1f}" for call in calls[1:])]


def main() -> None:
    tools = {
        "`interpret`": gelu.interpret,
        "`check`": gelu.check,
        "`verify`, passing": gelu.verify,
        "`verify`, explaining": explain_mismatch,
        "`trace`": gelu.trace,
    }
    header = ["", *(f"{size:,}: ms" for size in SIZES), *(f"{size:,}: MB" for size in SIZES[1:])]
    table = markdown_table(header, [row(name, tool) for name, tool in tools.items()])
    static = f"static hazards: {1e3 * cpu_seconds(partial(static_hazards, gelu.ir)):.2f} ms"
    print(describe_machine(), table, static, sep="\n\n")


if __name__ == "__main__":
    main()
