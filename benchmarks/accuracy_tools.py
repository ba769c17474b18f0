"""Time `vf.compare` and `vf.sweep`: python -m benchmarks.accuracy_tools [--all]

With `--all` it also sweeps all 2**32 float32 inputs.
"""

import resource
import sys
import time

import numpy as np

import vfcompile as vf
from benchmarks.timing import Call, best_seconds, describe_machine, markdown_table


@vf.simd_vf
def square_root(dst: vf.UBuf[vf.float32], src: vf.UBuf[vf.float32], count: vf.uint32):
    for i in range(vf.CeilDivision(count, 64)):
        vf.StoreAlign(dst + i * 64, vf.Sqrt(vf.LoadAlign(src + i * 64)), vf.UpdateMask[vf.float32](count))


def comparison_row(size: int) -> tuple[object, ...]:
    values = np.random.default_rng(0).standard_normal(size, np.float32)
    nudged = np.nextafter(values, np.inf)
    calls = [
        Call(vf.compare, (values, values.copy())),
        Call(vf.compare, (values, nudged, 1)),
        Call(np.testing.assert_array_max_ulp, (values, nudged, 1)),
    ]
    return f"{size:,}", *(f"{1e6 * seconds:,.0f}" for seconds in best_seconds(calls, rounds=5))


def sweep_row(within: tuple[float, float] | None) -> tuple[object, ...]:
    start, cpu_start = time.perf_counter(), time.process_time()
    result = vf.sweep(square_root, np.sqrt, vf.float32, within=within)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{result.total:,}", f"{seconds:.2f}", f"{cpu_seconds:.2f}", f"{peak:.0f}"


def main() -> None:
    ranges = [(1.0, 2.0), (1.0, 65536.0), *([None] if "--all" in sys.argv else [])]
    sweeps = markdown_table(("inputs swept", "s", "CPU s", "peak MB"), [sweep_row(span) for span in ranges])
    header = ("float32 elements", "equal, µs", "1 ULP apart, µs", "`assert_array_max_ulp`, µs")
    comparisons = markdown_table(header, [comparison_row(size) for size in (256, 1 << 14, 1 << 22)])
    print(describe_machine(), sweeps, comparisons, sep="\n\n")


if __name__ == "__main__":
    main()
