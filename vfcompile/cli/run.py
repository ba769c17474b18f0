"""`vfcompile run`: run a kernel, then compare or save its outputs."""

import argparse
import io
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vfcompile.cli.files import write_files
from vfcompile.cli.target import add_kernel_arguments, load_call, parse_assignments
from vfcompile.cli.values import parse_array
from vfcompile.compare import Comparison, compare
from vfruntime.analysis import warn_of_hazards
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import DType
from vfruntime.ir.graph import Graph
from vfruntime.machine import written_arrays
from vfruntime.types import Kind


class _Array(NamedTuple):
    data: NDArray[Any]
    dtype: DType


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("--engine", choices=("native", "interpreter"), default="native", help="default: native")
    parser.add_argument(
        "--expect", action="append", default=[], metavar="name=ARRAY", help="fail unless the array ends up like this"
    )
    parser.add_argument("--max-ulp", type=float, default=0, metavar="N", help="the distance that --expect allows")
    parser.add_argument("--rtol", type=float, default=0, help="the relative error that --expect allows")
    parser.add_argument("--atol", type=float, default=0, help="the absolute error that --expect allows")
    parser.add_argument(
        "--save", action="append", default=[], metavar="name=FILE", help="write the array to a .npy or raw .bin file"
    )


def run(options: argparse.Namespace) -> int:
    graph, args = load_call(options)
    arrays = _arrays(graph, args)
    expected = {
        name: parse_array(f"--expect {name}", text, arrays[name].dtype)
        for name, text in _by_array("--expect", options.expect, arrays).items()
    }
    paths = _output_paths(_by_array("--save", options.save, arrays))

    warn_of_hazards(graph)
    (graph if options.engine == "native" else graph.interpret)(*args)

    comparisons = {name: _compare(name, arrays[name], golden, options) for name, golden in expected.items()}
    for name, comparison in comparisons.items():
        print(f"{name}: {comparison}", file=sys.stdout if comparison else sys.stderr)
    if not all(comparisons.values()):
        return 1
    write_files({path: _serialize(arrays[name].data, path) for name, path in paths.items()})
    written = written_arrays(graph)
    for position, (name, array) in enumerate(arrays.items()):
        if name in paths:
            print(f"{name}: saved to {paths[name]}")
        elif position in written and name not in expected:
            print(f"{name}: {np.array2string(array.data, threshold=64, edgeitems=8, prefix=f'{name}: ')}")
    return 0


def _arrays(graph: Graph, args: tuple[Any, ...]) -> dict[str, _Array]:
    return {
        parameter.name: _Array(argument, value.type.element)
        for parameter, argument in zip(graph.parameters, args, strict=True)
        for value in parameter.values
        if value.type.kind is Kind.POINTER
    }


def _by_array(flag: str, items: list[str], arrays: dict[str, _Array]) -> dict[str, str]:
    texts = parse_assignments(items)
    for name in texts:
        if name not in arrays:
            raise ArgumentError(f"{flag}: `{name}` is not one of the kernel's arrays: {', '.join(arrays)}")
    return texts


def _output_paths(texts: dict[str, str]) -> dict[str, Path]:
    paths = {name: Path(text) for name, text in texts.items()}
    for name, path in paths.items():
        if path.suffix.lower() not in (".npy", ".bin"):
            raise ArgumentError(f"--save {name}: the file's name must end in .npy or .bin, unlike {path}")
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise ArgumentError("--save: two arrays cannot share one file")
    return paths


def _compare(name: str, array: _Array, golden: NDArray[Any], options: argparse.Namespace) -> Comparison:
    try:
        return compare(array.data, golden, options.max_ulp, rtol=options.rtol, atol=options.atol, dtype=array.dtype)
    except ArgumentError as error:
        raise ArgumentError(f"--expect {name}: {error}") from error


def _serialize(array: NDArray[Any], path: Path) -> bytes:
    if path.suffix.lower() == ".bin":
        return array.tobytes()
    buffer = io.BytesIO()
    # The format has no names for ml_dtypes' types; NumPy would write some under names that it cannot read back.
    np.save(buffer, array if array.dtype.type.__module__ == "numpy" else array.view(f"V{array.itemsize}"))
    return buffer.getvalue()
