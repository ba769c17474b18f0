"""Time the kernel suite beside NumPy and Numba, one thread each, after comparing their outputs.

python -m benchmarks.kernels [NAME ...] [--size 16384] [--json FILE] [--chart FILE.svg]
"""

import argparse
import json
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

import vfcompile as vf
from benchmarks.chart import bar_chart
from benchmarks.suite import CASES
from benchmarks.suite.case import ROW, Case, empty, integers
from benchmarks.timing import Call, best_seconds, describe_machine, markdown_table

SIZES = (256, 1 << 14, 1 << 22)
HEADLINE_SIZE = 1 << 14


class Result(NamedTuple):
    """Seconds for one call. NumPy's and Numba's are those of their fastest form."""

    kernel: str
    size: int
    vfcompile: float
    numpy: float
    numba: float
    copy: float  # of as many bytes as the kernel reads and writes, less the call: about the least that it could take

    @property
    def speedups(self) -> tuple[float, float, float]:
        """Over NumPy, over Numba, and over the faster of them."""
        return self.numpy / self.vfcompile, self.numba / self.vfcompile, min(self.numpy, self.numba) / self.vfcompile


def output_of(call: Call, case: Case) -> np.ndarray:
    case.output.view(np.uint8).fill(0xA5)
    call()
    return case.output.copy()


def check_outputs(name: str, case: Case) -> None:
    ours = output_of(case.kernel, case)
    for rival in (*case.numpy, *case.numba):
        report = vf.compare(ours, output_of(rival, case), **case.tolerance._asdict())
        if not report:
            raise SystemExit(f"{name} disagrees with {rival.function.__name__}: {report}")


def copy_of(size: int) -> Call:
    return Call(empty(size, np.uint8).__setitem__, (..., integers(size, np.uint8, 256)))


def measure(name: str, size: int, rounds: int) -> Result:
    case = CASES[name](size)
    check_outputs(name, case)
    inputs = (x for x in case.kernel.args[1:] if isinstance(x, np.ndarray))
    copies = copy_of((case.output.nbytes + sum(x.nbytes for x in inputs)) // 2), copy_of(0)
    ours, copy, idle, *rivals = best_seconds([case.kernel, *copies, *case.numpy, *case.numba], rounds)
    return Result(name, size, ours, min(rivals[: len(case.numpy)]), min(rivals[len(case.numpy) :]), max(copy - idle, 0))


def mean_speedups(results: list[Result]) -> list[float]:
    return [geometric_mean(column) for column in zip(*(result.speedups for result in results), strict=True)]


def table(results: list[Result]) -> str:
    times = (f"{name}, µs" for name in ("vfcompile", "NumPy", "Numba", "a copy"))
    header = ("kernel", *times, "over NumPy", "over Numba", "over the faster")
    rows = [
        (result.kernel, *(f"{1e6 * time:,.2f}" for time in result[2:]), *(f"{ratio:.2f}x" for ratio in result.speedups))
        for result in results
    ]
    rows.append(("**geometric mean**", *[""] * 4, *(f"**{ratio:.2f}x**" for ratio in mean_speedups(results))))
    return markdown_table(header, rows)


def as_json(by_size: dict[int, list[Result]], machine: str) -> str:
    means = {
        size: dict(zip(("numpy", "numba", "faster"), mean_speedups(results), strict=True))
        for size, results in by_size.items()
    }
    seconds = [result._asdict() for results in by_size.values() for result in results]
    return json.dumps({"machine": machine, "seconds": seconds, "mean_speedup_over": means}, indent=2) + "\n"


def as_chart(by_size: dict[int, list[Result]], machine: str) -> str:
    size = HEADLINE_SIZE if HEADLINE_SIZE in by_size else max(by_size)
    bars = {result.kernel: result.speedups[-1] for result in by_size[size]}
    title = f"Speed-up over the faster of NumPy and Numba at {size:,} elements"
    return bar_chart(title, f"Geometric mean {geometric_mean(bars.values()):.1f}x. {machine}", bars)


def main(argv=None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"part of a name: {', '.join(CASES)}")
    parser.add_argument("--size", type=int, action="append", help=f"elements, a multiple of {ROW}; may be repeated")
    parser.add_argument("--rounds", type=int, default=25, help="the least of this many batches counts")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the times here")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the speed-ups here")
    options = parser.parse_args(argv)
    names = [name for name in CASES if any(part in name for part in options.names or [""])]
    if not names:
        parser.error(f"no such kernel; there are {', '.join(CASES)}")
    if any(size <= 0 or size % ROW for size in options.size or ()):
        parser.error(f"a size must be a positive multiple of {ROW}")

    machine = describe_machine()
    print(machine)
    by_size = {}
    for size in options.size or SIZES:
        by_size[size] = [measure(name, size, options.rounds) for name in names]
        print(f"\n### {size:,} elements\n\n{table(by_size[size])}", flush=True)
    for path, render in ((options.json, as_json), (options.chart, as_chart)):
        if path:
            path.write_text(render(by_size, machine), encoding="utf-8")


if __name__ == "__main__":
    main()
