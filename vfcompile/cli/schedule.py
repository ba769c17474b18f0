"""`vfcompile schedule`: predict a kernel's cycles on the device."""

import argparse
import json
from pathlib import Path

from vfcompile.cli.files import write_files
from vfcompile.cli.target import add_kernel_arguments, load_call
from vfruntime.diagnostics import Error
from vfruntime.timing import Schedule, schedule
from vfruntime.timing.steady import TIMELINE_CYCLES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="draw a timeline")
    parser.add_argument("--start", type=int, metavar="CYCLE", help="where it starts; default: the costliest loop")
    parser.add_argument("--cycles", type=int, default=TIMELINE_CYCLES, metavar="N", help="how much it shows")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="write a Chrome trace, for Perfetto")
    parser.add_argument(
        "--every-iteration", action="store_true", help="simulate loops to their end, though they have settled"
    )


def run(options: argparse.Namespace) -> int:
    if options.svg and options.trace and options.svg.resolve() == options.trace.resolve():
        raise Error(f"--svg and --trace both name {options.svg}")
    result = schedule(*load_call(options), every_iteration=options.every_iteration)
    files = {}
    if options.svg:
        files[options.svg] = result.to_svg(options.start, options.cycles)
    if options.trace:
        files[options.trace] = result.to_chrome_trace()
    write_files(files)
    print(_as_json(result) if options.json else result)
    return 0


def _as_json(result: Schedule) -> str:
    plain = "cycles microseconds lower_bound instructions ops_per_cycle units peak_registers peak_masks notes"
    report = {name: getattr(result, name) for name in plain.split()}
    report["bottleneck"] = result.bottleneck._asdict()
    report["loops"] = [loop._asdict() for loop in result.loops]
    report["lines"] = [line._asdict() for line in result.lines]
    return json.dumps(report, indent=2)
