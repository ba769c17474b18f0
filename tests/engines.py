"""Runs a graph on an engine or on the oracle, and records all that a caller could see of the run."""

import warnings
from functools import partial
from typing import NamedTuple

from tests.oracle.base import Core, Stop
from tests.oracle.evaluate import evaluate
from tests.without_avx512 import emulated
from vfruntime import lanes, machine
from vfruntime.diagnostics import ExecutionError, HazardWarning
from vfruntime.interpreter import interpret
from vfruntime.native import Compiled
from vfruntime.native.targets import TARGETS, host

VECTOR_MASK = (0x0123456789ABCDEF, 0xF0E1D2C3B4A59687)
RUNNABLE_TARGETS = {"host": host()} | {name: target for name, target in TARGETS.items() if target.runs_here}
EMULATED_TARGETS = {
    name: target
    for name, target in TARGETS.items()
    if target.has_avx512 and not target.runs_here and TARGETS["avx2"].runs_here
}


class Outcome(NamedTuple):
    memory: list
    ar: int
    error: ExecutionError | None
    warnings: list

    def comparable(self):
        error = self.error
        details = error and (str(error), error.code, error.iteration, error.array, error.address)
        return self._replace(error=details)._asdict()


def engine_for(graph, name):
    """A function of bound arguments: the interpreter, or native code for the target of that name."""
    if name in EMULATED_TARGETS:
        return emulated(graph, EMULATED_TARGETS[name]).run
    return partial(interpret, graph) if name == "interpreter" else Compiled(graph, RUNNABLE_TARGETS[name]).run


def observe(engine, arguments):
    """Runs in place, on a core that is put back afterwards."""
    registers, error = machine.core.registers, None
    saved = registers.copy()
    registers[:] = 0, 0, *VECTOR_MASK
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", HazardWarning)
        try:
            engine(arguments)
        except ExecutionError as raised:
            error = raised
        finally:
            ar, registers[:] = int(registers[lanes.Core.AR]), saved
    return Outcome([array.tobytes() for array in arguments.arrays], ar, error, sorted(str(w.message) for w in caught))


class Prediction:
    """What the oracle makes of a run, on a copy of the arguments."""

    def __init__(self, graph, arguments):
        self.core, self.stop = Core(VECTOR_MASK[0] | VECTOR_MASK[1] << 64), None
        arguments = arguments.copy()
        try:
            evaluate(graph, arguments, self.core)
        except Stop as stop:
            self.stop = stop
        self.arrays = arguments.arrays

    def memory(self, outcome):
        """The expected bytes. Where a stored value is approximate, the outcome's own if it is close enough."""
        for place, size, near in self.core.stored_near:
            index = next(k for k, array in enumerate(self.arrays) if array is place.array.obj)
            actual = outcome.memory[index][place.offset : place.offset + size]
            if int.from_bytes(actual, "little") in near.allowed:
                place.write(actual)
        return [array.tobytes() for array in self.arrays]
