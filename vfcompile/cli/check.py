"""`vfcompile check`: report what would go wrong on the device."""

import argparse
import json

from vfcompile.cli.target import add_kernel_arguments, load_call


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--strict", action="store_true", help="fail on warnings as well as on errors")


def run(options: argparse.Namespace) -> int:
    graph, args = load_call(options)
    report = graph.check(*args)
    print(json.dumps(report.to_dict(), indent=2) if options.json else report)
    warned = any(found.severity == "warning" for found in report.findings)
    return int(not report.ok or (options.strict and warned))
