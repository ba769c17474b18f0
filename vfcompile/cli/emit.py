"""`vfcompile emit`: write a kernel as Ascend C."""

import argparse
from pathlib import Path

from vfcompile.ascendc.emit import emit
from vfcompile.cli.files import write_files
from vfcompile.cli.target import add_kernel_arguments, load_graph
from vfruntime.diagnostics import Error


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.asc", help="write here, not to standard output")
    parser.add_argument("-f", "--force", action="store_true", help="replace the output file if it exists")


def run(options: argparse.Namespace) -> int:
    output = options.output
    if output and output.is_file() and not options.force:
        raise Error(f"{output} exists; pass --force to replace it")
    code = emit(load_graph(options))
    if output:
        write_files({output: code})
        print(f"wrote {output}")
    else:
        print(code, end="")
    return 0
