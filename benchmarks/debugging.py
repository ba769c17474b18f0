"""Time each tool from small to large inputs, and measure its memory: python -m benchmarks.debugging"""

import time
import timeit
import tracemalloc
from functools import partial

import numpy as np

import vfcompile as vf
from benchmarks.generated import chain
from benchmarks.timing import describe_machine, markdown_table
from examples.gelu import gelu
from vfruntime.analysis import static_hazards

SIZES = (256, 1 << 14, 10 << 14)
LONG_BODY = 2000
PAST_THE_LIMIT = 1 << 22


def cpu_milliseconds(call) -> str:
    return f"{1e3 * min(timeit.repeat(call, timer=time.process_time, number=1, repeat=5)):,.1f}"


def peak_megabytes(call) -> str:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f}"


def fail_verification(kernel, dst, src, count):
    try:
        kernel.verify(dst, src, count, expect={"dst": dst})
    except AssertionError as failure:
        return failure
    raise SystemExit("a wrong expectation passed")


def sweep(kernel, dst, src, count):
    """As many consecutive inputs, against a reference that costs nothing."""
    return vf.sweep(kernel, np.asarray, vf.float32, within=(1, 1 + (count - 1) * 2.0**-23))


TOOLS = {
    "`interpret`": lambda kernel, *args: kernel.interpret(*args),
    "`check`": lambda kernel, *args: kernel.check(*args),
    "`verify`, passing": lambda kernel, *args: kernel.verify(*args),
    "`verify`, explaining": fail_verification,
    "`trace`": lambda kernel, *args: kernel.trace(*args),
    "`schedule`, with its report": lambda kernel, *args: str(kernel.schedule(*args)),
    "`sweep`": sweep,
}


def call_of(tool, kernel, size):
    src = np.linspace(-6, 6, size, dtype=np.float32)
    return partial(tool, kernel, np.zeros_like(src), src, size)


def main() -> None:
    long_kernel, rows = chain(["y = y * x", "y = y + 1.5", "y = vf.Min(y, x)"], LONG_BODY), []
    for name, tool in TOOLS.items():
        calls = [call_of(tool, gelu, size) for size in SIZES]
        times = [cpu_milliseconds(call) for call in (*calls, call_of(tool, long_kernel, SIZES[0]))]
        rows.append([name, *times, *map(peak_megabytes, calls[1:])])
    header = ["", *(f"{size:,}: ms" for size in SIZES), f"{LONG_BODY:,} ops: ms", *(f"{n:,}: MB" for n in SIZES[1:])]
    refusal = cpu_milliseconds(call_of(fail_verification, gelu, PAST_THE_LIMIT))
    print(describe_machine(), markdown_table(header, rows), sep="\n\n", end="\n\n")
    print(f"verify refuses {PAST_THE_LIMIT:,} elements: {refusal} ms")
    print(f"static hazards: {cpu_milliseconds(partial(static_hazards, gelu.ir))} ms")


if __name__ == "__main__":
    main()
