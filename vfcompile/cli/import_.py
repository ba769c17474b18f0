"""`vfcompile import`: translate the vector functions of an Ascend C file to Python."""

import argparse
import sys
from pathlib import Path

from vfcompile.ascendc.read import translate_file
from vfcompile.cli.files import check_output, write_files
from vfruntime.diagnostics import Error


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.asc", help="a C++ source file or header")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.py", help="write here, not to standard output")
    parser.add_argument("-f", "--force", action="store_true", help="replace the output file if it exists")
    parser.add_argument(
        "-I",
        dest="includes",
        action="append",
        default=[],
        metavar="PATH",
        help="a folder to search for headers, or a file of helpers and constants to read first",
    )
    parser.add_argument(
        "-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help="define a macro"
    )


def run(options: argparse.Namespace) -> int:
    output = options.output
    check_output(output, options.file, force=options.force)
    defines = dict((define if "=" in define else f"{define}=1").split("=", 1) for define in options.defines)
    translation = translate_file(options.file, options.includes, defines)
    for problem in translation.problems:
        print(f"error: {problem}", file=sys.stderr)
    if translation.missing and any("with -I" in problem.reason for problem in translation.problems):
        print(f"note: these headers were not found: {', '.join(translation.missing)}", file=sys.stderr)
    for line in translation.inactive:
        print(f"note: {options.file}:{line}: an #if leaves this vector function out; see -D", file=sys.stderr)
    for line in translation.ctrl[:1]:
        hint = "give the kernels that run after it `@simd_vf(ctrl=vf.Ctrl(...))`"
        print(f"note: {options.file}:{line}: this sets CTRL, which is not translated; {hint}", file=sys.stderr)
    if not translation.python:
        if not translation.problems:
            raise Error(f"{options.file} has no __simd_vf__ function, __simd_callee__ function or __VEC_SCOPE__")
    elif output:
        write_files({output: translation.python})
        print(f"wrote {output}: {', '.join(kernel.name for kernel in translation.kernels) or 'only callees'}")
    else:
        sys.stdout.buffer.write(translation.python.encode())  # Python source is UTF-8 in every locale
    return int(bool(translation.problems))
