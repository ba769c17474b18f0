"""`FILE.py:KERNEL name=value ...`, as every command that takes a kernel reads it."""

from __future__ import annotations

import argparse
import inspect
import sys
from collections import namedtuple
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np

from vfcompile.cli.values import ARRAY_FORMS, names_its_dtype, parse_array, parse_literal
from vfcompile.kernel import Kernel
from vfruntime.diagnostics import ArgumentError, Error
from vfruntime.ir.graph import Parameter, Value
from vfruntime.runnable import Runnable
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
    defaults = _defaults(target)
    wanted = [
        name
        for parameter in graph.parameters
        if parameter.name not in defaults or _is_given(parameter, texts)
        for name in _names(parameter)
    ]
    if missing := [name for name in wanted if name not in texts]:
        raise ArgumentError(f"`{graph.name}` also needs {' '.join(f'{name}=...' for name in missing)}")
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


def _load_target(target: str) -> Kernel | Runnable:
    if target.endswith(".ir"):
        from vfcompile import parse_ir

        return parse_ir(Path(target).read_text(encoding="utf-8-sig", errors="replace"))
    file, _, name = (target, "", "") if target.endswith(".py") else target.rpartition(":")
    if not file.endswith(".py"):
        raise ArgumentError(f"expected FILE.py:KERNEL or FILE.ir, not `{target}`")
    kernels = {key: value for key, value in _execute(Path(file)).items() if isinstance(value, Kernel)}
    if not name and len(kernels) == 1:
        (name,) = kernels
    if name not in kernels:
        problem = f"{file} has no kernel `{name}`" if name else f"name a kernel, as in {file}:KERNEL"
        raise ArgumentError(f"{problem}; its kernels are: {', '.join(kernels) or 'none'}")
    return kernels[name]


def _execute(path: Path) -> dict[str, Any]:
    """The file's globals. It can import its neighbours, as a script can, but is not `__main__`."""
    if not path.is_file():
        raise ArgumentError(f"there is no file {path}")
    spec = spec_from_file_location("__kernels__", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        spec.loader.exec_module(module)
    except Error:
        raise
    except Exception as error:
        raise Error(_describe_failure(path, str(spec.origin), error)) from error
    return vars(module)


def _describe_failure(path: Path, origin: str, error: Exception) -> str:
    import traceback

    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == origin]
    place = f"{path}:{lines[-1]}" if lines else path
    return f"{place} failed to load:\n{''.join(traceback.format_exception_only(error)).rstrip()}"


def _specialize(target: Kernel | Runnable, texts: dict[str, str]) -> Runnable:
    graph = target.specialize(**_hints(texts)) if isinstance(target, Kernel) else target
    known = [name for parameter in graph.parameters for name in _names(parameter)]
    for name in texts:
        if name not in known and ("." in name or graph is target):
            raise ArgumentError(f"`{graph.name}` has no `{name}`; it takes {', '.join(known)}")
    return graph


def _hints(texts: dict[str, str]) -> dict[str, object]:
    """What can be read before the parameters' types are known: literals, and arrays that have a dtype."""
    hints: dict[str, object] = {}
    for name, text in texts.items():
        if names_its_dtype(text):
            if (array := parse_array(name, text)).dtype.type is not np.void:
                hints[name] = array
        elif "." not in name:
            hints[name] = parse_literal(text)
    return hints


def _defaults(target: Kernel | Runnable) -> dict[str, object]:
    parameters = inspect.signature(target).parameters.values() if isinstance(target, Kernel) else ()
    return {parameter.name: parameter.default for parameter in parameters if parameter.default is not parameter.empty}


def _names(parameter: Parameter) -> list[str]:
    return [f"{parameter.name}.{field}" for field in parameter.fields] if parameter.struct else [parameter.name]


def _is_given(parameter: Parameter, texts: dict[str, str]) -> bool:
    return not parameter.values or any(name in texts for name in _names(parameter))


def _argument(parameter: Parameter, texts: dict[str, str]) -> object:
    parts = [_part(name, texts[name], value) for name, value in zip(_names(parameter), parameter.values, strict=True)]
    return namedtuple(parameter.struct, parameter.fields)(*parts) if parameter.struct else parts[0]


def _part(name: str, text: str, value: Value) -> object:
    return parse_array(name, text, value.type.element) if value.type.kind is Kind.POINTER else parse_literal(text)
