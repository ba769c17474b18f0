"""`FILE.py:KERNEL name=value ...`, as every command that takes a kernel reads it."""

import argparse
import sys
from collections import namedtuple
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any
lazy import traceback

import numpy as np

from vfcompile.cli.values import ARRAY_FORMS, names_its_dtype, parse_array, parse_literal
from vfcompile.frontend.annotations import Pattern
from vfcompile.kernel import Kernel
from vfruntime.diagnostics import ArgumentError, Error
from vfruntime.ir.graph import Parameter, Value
from vfruntime.runnable import Runnable, parse_ir
from vfruntime.types import Kind

_HELP = f"""values:
  T=int16           a type parameter; not needed when an array has a dtype
  count=300         a scalar or a Const
  tiling.rows=8     a field of a struct
  src=ARRAY[:DTYPE] {ARRAY_FORMS}"""


def add_kernel_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the positional arguments that `load_graph` and `load_call` read."""
    parser.add_argument("target", metavar="FILE.py:KERNEL", help="a kernel, or FILE.ir for a saved op-graph")
    parser.add_argument("values", nargs="*", default=[], metavar="name=value", help="the kernel's arguments")
    parser.epilog = _HELP


def load_graph(options: argparse.Namespace) -> Runnable:
    """The chosen specialisation of the kernel. Run-time arguments may be left out."""
    return _specialize(_load_target(options.target), parse_assignments(options.values))


def load_call(options: argparse.Namespace) -> tuple[Runnable, tuple[Any, ...]]:
    """The chosen specialisation, and one argument for each of its `parameters`."""
    target, texts = _load_target(options.target), parse_assignments(options.values)
    graph = _specialize(target, texts)
    defaults = target.interface.defaults if isinstance(target, Kernel) else {}
    wanted = [
        name
        for parameter in graph.parameters
        if parameter.name not in defaults or _is_given(parameter, texts)
        for name in _names(parameter)
    ]
    _require(graph.name, wanted, texts)
    return graph, tuple(
        _argument(parameter, texts) if _is_given(parameter, texts) else defaults[parameter.name]
        for parameter in graph.parameters
    )


def parse_assignments(items: list[str]) -> dict[str, str]:
    """`name=value` words as a mapping."""
    texts: dict[str, str] = {}
    for item in items:
        name, _, text = item.partition("=")
        if not name or not text:
            raise ArgumentError(f"expected name=value, not `{item}`")
        if name in texts:
            raise ArgumentError(f"`{name}` is given twice")
        texts[name] = text
    return texts


def split_target(target: str) -> tuple[str, str]:
    """The file, and the kernel's name if one is given."""
    file, _, name = (target, "", "") if target.lower().endswith((".py", ".ir")) else target.rpartition(":")
    return file, name


def _load_target(target: str) -> Kernel | Runnable:
    if target.lower().endswith(".ir"):
        return parse_ir(Path(target).read_text(encoding="utf-8-sig", errors="replace"), target)
    file, name = split_target(target)
    if not file.lower().endswith(".py"):
        raise ArgumentError(f"expected FILE.py:KERNEL or FILE.ir, not `{target}`")
    kernels = {key: value for key, value in _execute(Path(file)).items() if isinstance(value, Kernel)}
    if not kernels:
        raise ArgumentError(f"{file} has no module-level function that is decorated with @simd_vf")
    if not name and len(kernels) == 1:
        (name,) = kernels
    if name not in kernels:
        problem = f"{file} has no kernel `{name}`" if name else f"name a kernel, as in {file}:KERNEL"
        raise ArgumentError(f"{problem}; its kernels are: {', '.join(kernels)}")
    return kernels[name]


def _execute(path: Path) -> dict[str, Any]:
    """The file's globals. It can import its neighbours, as a script can, but is not `__main__`."""
    if not path.is_file():
        raise ArgumentError(f"there is no file {path}")
    loader = SourceFileLoader("__kernels__", str(path))
    spec = ModuleSpec(loader.name, loader, origin=loader.path)
    spec.has_location = True
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        loader.exec_module(module)
    except Error:
        raise
    except (Exception, SystemExit) as error:
        raise Error(_describe_failure(loader.path, error)) from error
    return vars(module)


def _describe_failure(path: str, error: BaseException) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    place = f"{path}:{lines[-1]}" if lines else path
    return f"{place} failed to load:\n{''.join(traceback.format_exception_only(error)).rstrip()}"


def _specialize(target: Kernel | Runnable, texts: dict[str, str]) -> Runnable:
    graph = target.specialize(**_hints(target, texts)) if isinstance(target, Kernel) else target
    known = [name for parameter in graph.parameters for name in _names(parameter)]
    structs = [parameter.name for parameter in graph.parameters if parameter.struct]
    for name in texts:
        # A kernel has already refused the other names that it does not know.
        if name not in known and ("." in name or name in structs or graph is target):
            raise ArgumentError(f"`{graph.name}` has no `{name}`; it takes {', '.join(known)}")
    return graph


def _hints(kernel: Kernel, texts: dict[str, str]) -> dict[str, object]:
    """What can be read before the parameters' types are known: literals, and arrays that have a dtype."""
    interface = kernel.interface
    arrays = {
        formal.name
        for formal in interface.signature.formals
        if isinstance(formal.annotation, Pattern) and formal.annotation.kind is Kind.POINTER
    }
    literals = {name: parse_literal(text) for name, text in texts.items() if name not in arrays and "." not in name}
    typed = {name: parse_array(name, text) for name, text in texts.items() if name in arrays and names_its_dtype(text)}
    typed = {name: array for name, array in typed.items() if array.dtype.type is not np.void}
    needed = [interface.names[position] for position in interface.constant]
    if not typed:
        undecided = (variable for variable in interface.signature.type_variables if variable not in interface.given)
        needed += [variable.__name__ for variable in undecided if not variable.has_default()]
    _require(interface.name, [name for name in needed if name not in interface.defaults], texts)
    return {**literals, **typed}


def _require(kernel: str, names: list[str], texts: dict[str, str]) -> None:
    if missing := [name for name in names if name not in texts]:
        raise ArgumentError(f"`{kernel}` also needs {' '.join(f'{name}=...' for name in missing)}")


def _names(parameter: Parameter) -> list[str]:
    return [f"{parameter.name}.{field}" for field in parameter.fields] if parameter.struct else [parameter.name]


def _is_given(parameter: Parameter, texts: dict[str, str]) -> bool:
    return not parameter.values or any(name in texts for name in _names(parameter))


def _argument(parameter: Parameter, texts: dict[str, str]) -> object:
    parts = [_part(name, texts[name], value) for name, value in zip(_names(parameter), parameter.values, strict=True)]
    if not parameter.struct:
        return parts[0]
    struct: Any = namedtuple(parameter.struct, parameter.fields)  # type: ignore[misc]
    return struct(*parts)


def _part(name: str, text: str, value: Value) -> object:
    return parse_array(name, text, value.type.element) if value.type.kind is Kind.POINTER else parse_literal(text)
