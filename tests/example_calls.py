"""Runs the programs in examples/, and records the kernel calls that they make."""

import copy
from importlib import import_module
from pathlib import Path
from unittest import mock

import vfcompile as vf

FOLDER = Path(__file__).parent.parent / "examples"
EXAMPLES = sorted(path.stem for path in FOLDER.glob("*.py") if path.stem != "sweep_dask")


def recorded_calls(name, *length, engine="native"):
    """Run the example's self-checking `main`. Gives each kernel called, with its arguments as they were before."""
    module = import_module(f"examples.{name}")
    calls = []

    def recorder(kernel):
        def call(*args):
            calls.append((kernel, copy.deepcopy(args)))
            (kernel if engine == "native" else kernel.interpret)(*args)

        return call

    recorders = {key: recorder(value) for key, value in vars(module).items() if isinstance(value, vf.Kernel)}
    with mock.patch.multiple(module, **recorders):
        module.main(*length)
    return calls
