"""`vfcompile emit`: write a kernel as Ascend C."""

import argparse
import re
import sys
from pathlib import Path

from vfcompile.ascendc.emit import emit
from vfcompile.cli.files import check_output, write_files
from vfcompile.cli.target import add_kernel_arguments, load_graph


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.asc", help="write here, not to standard output")
    parser.add_argument("-f", "--force", action="store_true", help="replace the output file if it exists")


def run(options: argparse.Namespace) -> int:
    output = options.output
    check_output(output, Path(re.sub(r":\w*$", "", options.target)), force=options.force)
    code = emit(load_graph(options))
    if output:
        write_files({output: code})
        print(f"wrote {output}")
    else:
        sys.stdout.buffer.write(code.encode())  # as in a file, whatever the locale
    return 0
