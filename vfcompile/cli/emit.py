"""`vfcompile emit`: write a kernel as Ascend C."""

import argparse
import sys
from pathlib import Path

from vfcompile.ascendc.emit import emit
from vfcompile.cli.files import check_output, write_files
from vfcompile.cli.target import add_kernel_arguments, load_graph, split_target


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.asc", help="write here, not to standard output")
    parser.add_argument("-f", "--force", action="store_true", help="replace the output file if it exists")


def run(options: argparse.Namespace) -> int:
    output = options.output
    source, _ = split_target(options.target)
    check_output(output, Path(source), force=options.force)
    code = emit(load_graph(options))
    if output:
        write_files({output: code})
        print(f"wrote {output}")
    else:
        sys.stdout.buffer.write(code.encode())  # as in a file, whatever the locale
    return 0
