"""Holds `kernel.schedule` to cycle counts that others measured.

    python benchmarks/cycle_accuracy.py FOLDER [--no-fit]

FOLDER, by default $VFCOMPILE_DATA, holds cycle-measurements.json. Each case there is a list of ops in loops,
which this script writes out as a `@simd_vf` kernel.
"""

import argparse
import json
import os
import runpy
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from vfruntime.timing import ASCEND_950, Device, schedule

Json = dict[str, Any]

BUFFERS = ("m0", "m1", "m2", "m3")
LANES = 64
LONG_LOOP = 60_000
# The last two stand in for each other in long chains, so they are searched together.
SEARCHES = (
    {"barrier": range(9)},
    {"loop_entry": range(3, 10)},
    {"register_release": range(2, 14), "unit_crossing": range(3)},
)
# VfSimulator's settings. Its inner loops re-enter every 7 cycles: an entry and the outer back edge.
UNFITTED = Device(register_release=4, unit_crossing=0, barrier=0, loop_entry=6)
ENUM_OF = {
    "CreateMask": "float32, MaskPattern.{}",
    "LocalMemBar": "MemType.{}, MemType.{}",
    "Reduce": "ReduceType.{}",
    "StoreAlign": "float32, StoreDist.{}",
}


class Case(NamedTuple):
    name: str
    family: str
    measured: int
    peer: int
    kernel: Any


def kernel_source(case: Json, value_form: bool = False) -> str:
    """The statement form names every register and mask, as C++ does; the value form leaves out what it can."""
    ops = list(_ops(case["program"]))
    registers = sorted({name for op in ops for name in op["dst"]} - set(BUFFERS))
    lines = [
        "from vfcompile import *",
        "@simd_vf",
        f"def {case['name']}({', '.join(f'{name}: UBuf[float32]' for name in BUFFERS)}, total: uint32):",
        "    every = CreateMask[float32, MaskPattern.ALL]()",
        "    count = total",
        *(f"    {name} = {'MaskReg' if name[0] == 'p' else 'RegTensor[float32]'}()" for name in registers),
        *_block(case["program"], 1, "0", value_form),
    ]
    return "\n".join(lines) + "\n"


def _ops(nodes: list[Json]) -> Iterator[Json]:
    for node in nodes:
        yield from _ops(node["body"]) if "body" in node else [node]


def _block(nodes: list[Json], depth: int, index: str, value_form: bool) -> Iterator[str]:
    indent = "    " * depth
    for number, node in enumerate(nodes):
        if "loop" in node:
            yield f"{indent}for i{depth} in range({node['loop']}):"
            yield from _block(node["body"], depth + 1, f"i{depth}", value_form)
        elif "repeat" in node:
            yield f"{indent}for _ in static_range({node['repeat']}):"
            yield from _block(node["body"], depth + 1, index, value_form)
        else:
            yield indent + _statement(node, f"{index} * {LANES}", 1 + number / 1024, value_form)


def _statement(node: Json, offset: str, scalar: float, value_form: bool) -> str:
    op, options = node["op"], node.get("args", [])
    merging = options == ["MERGING"]
    callee = f"{op}[{ENUM_OF.get(op, 'float32, MaskMergeMode.{}').format(*options)}]" if options else op
    operands = [f"{name} + {offset}" if name in BUFFERS else name for name in node["dst"] + node["src"]]
    masks = [operands.pop()] if node["src"] and node["src"][-1][0] == "p" else []
    if op == "LocalMemBar":
        return f"{callee}()"
    if op in ("CreateMask", "UpdateMask"):
        return f"{operands[0]} = {callee}()" if options else f"{operands[0]} = {op}[float32](count)"
    if op in ("Adds", "Muls", "Maxs", "Mins") or (op == "Duplicate" and not node["src"]):
        operands.append(f"float32({scalar})")
    if value_form and op != "StoreAlign" and not merging:
        return f"{operands[0]} = {callee}({', '.join(operands[1:] + masks)})"
    return f"{callee}({', '.join(operands + (masks or ['every']) * (op != 'LoadAlign'))})"


def build(case: Json, value_form: bool = False) -> Case:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{case['name']}.py")
        path.write_text(kernel_source(case, value_form))
        kernel = runpy.run_path(str(path))[case["name"]]
        kernel.ir  # noqa: B018  compiled now, while its source exists
    return Case(case["name"], case["family"], case["cycles"], case["peer_cycles"], kernel)


def read_cases(folder: Path) -> list[Json]:
    return list(json.loads((folder / "cycle-measurements.json").read_text(encoding="utf-8"))["cases"])


def arguments(trips: int = 256) -> tuple[Any, ...]:
    return (*(np.ones(trips * LANES, np.float32) for _ in BUFFERS), 1 << 31)


def error(predicted: int, case: Case) -> float:
    return 100 * (predicted / case.measured - 1)


def summary(errors: Sequence[float]) -> str:
    return f"mean {mean(map(abs, errors)):.1f}%, worst {max(map(abs, errors)):.1f}%"


def fit(cases: Sequence[Case], predict: Callable[[Case, Device], int]) -> Device:
    """Least squares, one search at a time. A parameter that the cases say nothing about does not move."""

    def loss(device: Device) -> float:
        return sum(error(predict(case, device), case) ** 2 for case in cases)

    best, previous = UNFITTED, None
    while best != previous:
        previous = best
        for search in SEARCHES:
            trials = (best._replace(**dict(zip(search, values, strict=True))) for values in product(*search.values()))
            best = min([best, *trials], key=loss)
    return best


def cross_validate(cases: Sequence[Case]) -> None:
    args = arguments()

    @cache
    def predict(case: Case, device: Device) -> int:
        return schedule(case.kernel.ir, args, device=device).cycles

    def fitted(device: Device) -> str:
        return ", ".join(f"{name} {getattr(device, name)}" for search in SEARCHES for name in search)

    print(f"\nshipped:           {fitted(ASCEND_950)}\nfitted to all:     {fitted(fit(cases, predict))}")
    errors = []
    for family in dict.fromkeys(case.family for case in cases):
        device = fit([case for case in cases if case.family != family], predict)
        held_out = [error(predict(case, device), case) for case in cases if case.family == family]
        print(f"without {family + ':':<14} {fitted(device)}; on that family {summary(held_out)}")
        errors += held_out
    print(f"leave one family out: {summary(errors)}")


def time_long_loops(records: Sequence[Json]) -> None:
    args, seconds = arguments(LONG_LOOP), {}
    for record in records:
        if len(record["program"]) == 1:
            kernel = build({**record, "program": [{**record["program"][0], "loop": LONG_LOOP}]}).kernel
            began = time.process_time()
            kernel.schedule(*args)
            seconds[record["name"]] = time.process_time() - began
    slowest = max(seconds, key=seconds.__getitem__)
    print(f"with {LONG_LOOP:,} iterations: mean {mean(seconds.values()):.2f} s, {slowest} {seconds[slowest]:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    folder = os.environ.get("VFCOMPILE_DATA")
    parser.add_argument("folder", type=Path, nargs="?" if folder else None, default=folder)
    parser.add_argument("--no-fit", action="store_true", help="leave out the cross-validation, which takes minutes")
    options = parser.parse_args()
    records, args = read_cases(options.folder), arguments()

    began = time.process_time()
    cases = [build(record) for record in records]
    compiled = time.process_time()
    predicted = [case.kernel.schedule(*args).cycles for case in cases]
    scheduled = time.process_time()

    print(f"{'kernel':<30}{'measured':>9}{'predicted':>10}{'error':>8}{'VfSimulator':>13}")
    for case, cycles in zip(cases, predicted, strict=True):
        errors = f"{error(cycles, case):>+7.1f}%{error(case.peer, case):>+12.1f}%"
        print(f"{case.name:<30}{case.measured:>9}{cycles:>10}{errors}")
    print(f"\nvfcompile:   {summary(list(map(error, predicted, cases, strict=True)))}")
    print(f"VfSimulator: {summary([error(case.peer, case) for case in cases])}")
    print(f"all {len(cases)}: compiled in {compiled - began:.2f} s, scheduled in {scheduled - compiled:.2f} s")
    time_long_loops(records)
    if not options.no_fit:
        cross_validate(cases)


if __name__ == "__main__":
    main()
