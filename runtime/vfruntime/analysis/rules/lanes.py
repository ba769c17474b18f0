"""Single ops whose result the device leaves open, or gives otherwise, for some lane values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vfruntime.analysis.follower import Event
from vfruntime.analysis.marks import bits_of, defined
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.dtypes import float32, int64
from vfruntime.enums import IndexOrder, ReduceType, RegTraitNumOne
from vfruntime.ir.graph import Op
from vfruntime.lanes import BLOCK_BYTES
from vfruntime.numpy_memory import Array


class _Case(NamedTuple):
    """For an op that `applies`, the `lanes` of its result that have the problem."""

    applies: Callable[[Op], bool]
    lanes: Callable[[Event], Array]
    problem: Problem


def _source(event: Event, param: str) -> Array:
    lanes: Array = event.input(param).parts[0]
    return lanes


def _is_largest_subnormal(event: Event) -> Array:
    largest = 0x7FFFFF if event.op.attrs["T"] is float32 else 0x3FF
    return np.where(event.active, bits_of(_source(event, "a")) == largest, False)


def _sum_without_lane_0(event: Event) -> Array:
    lanes: Array = np.where(event.active[0], False, event.outputs[0].parts[0] != 0)
    return lanes


def _rescales(op: Op) -> bool:
    algo = getattr(op.attrs.get("mode"), "algo", None)
    return algo is not None and algo.name == "PRECISION_1ULP_FTZ_FALSE" and op.instruction.key not in ("Exp", "Div")


def _header(behaviour: str, hint: str) -> Problem:
    return Problem("header-mismatch", f"unlike its manual, the vendor's header {behaviour}", hint)


_CASES = (
    _Case(
        lambda op: op.instruction.key in ("ShiftLeft", "ShiftRight"),
        lambda event: event.active & (_source(event, "b") < 0),
        Problem("negative-shift", "the result of a negative shift count is undefined", "clamp the counts with `Maxs`"),
    ),
    _Case(
        lambda op: op.instruction.key == "Div" and op.attrs["T"].is_integer,
        lambda event: event.active & (_source(event, "b") == 0),
        Problem("zero-divisor", "the result of an integer Div by zero is undocumented", "mask those lanes off"),
    ),
    _Case(
        lambda op: op.instruction.key == "Histograms",
        lambda event: event.outputs[0].parts[0] < _source(event, "dst"),
        Problem("histogram-overflow", "a bin passes 65,535 and wraps", "add the bins to 32-bit totals more often"),
    ),
    _Case(
        lambda op: op.instruction.key == "Abs" and op.attrs["T"] is int64,
        lambda event: ~event.active & (_source(event, "a") != 0),
        _header("leaves the source in the inactive lanes of an int64 Abs", "do not rely on those lanes being zero"),
    ),
    _Case(
        lambda op: (
            op.attrs.get("order") is IndexOrder.DECREASE_ORDER
            and op.attrs["T"] is int64
            and op.attrs["trait"] is RegTraitNumOne
        ),
        lambda event: np.ones(event.op.results[0].type.lanes, np.bool_),
        _header("ignores DECREASE_ORDER for one int64 register", "use RegTraitNumTwo, or subtract a rising Arange"),
    ),
    _Case(
        lambda op: op.instruction.key == "Reduce" and op.attrs["type"] is ReduceType.SUM and op.attrs["T"].size == 8,
        _sum_without_lane_0,
        _header("gives 0 for a 64-bit sum whose lane 0 is inactive", "zero the unwanted lanes, then sum them all"),
    ),
    _Case(
        _rescales,
        _is_largest_subnormal,
        _header("flushes the largest subnormal even with FTZ_FALSE", "scale the input up yourself"),
    ),
)


class LaneValues(Rule):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._cases = {op: [case for case in _CASES if case.applies(op)] for op in run.flow.ops}

    def watches(self, op: Op) -> bool:
        return bool(self._cases[op])

    def visit(self, event: Event) -> None:
        for _, lanes, problem in self._cases[event.op]:
            if self.run.wants(problem.code, event):
                self.run.suspect(problem, event, lanes(event))


class SignedShift(Rule):
    def watches(self, op: Op) -> bool:
        undecided = self.run.flow.graph.settings.signed_shift is None
        return undecided and op.instruction.key in ("ShiftLeft", "ShiftLefts") and op.attrs["T"].kind == "int"

    def visit(self, event: Event) -> None:
        if self.run.wants("signed-shift", event):
            wrapping = self.run.flow.graph.settings._replace(signed_shift="wrap")
            (changed,) = self.run.marks.rerun(event, settings=wrapping)
            message = "this shift overflows, and the vendor's sources disagree on whether the sign bit stays"
            hint = 'choose `@simd_vf(signed_shift="wrap")` or `"keep_sign"`, or shift an unsigned view'
            self.run.suspect(Problem("signed-shift", message, hint), event, changed)


class ScatterConflict(Rule):
    """Lanes that write the same value to one place do no harm."""

    def watches(self, op: Op) -> bool:
        return op.instruction.key == "Scatter"

    def visit(self, event: Event) -> None:
        (transfer,) = event.transfers
        if not self.run.wants("repeated-index", event) or len(set(transfer.offsets.tolist())) == len(transfer.offsets):
            return
        source = event.input("src")
        data_lanes = transfer.lanes * (len(source.parts[0]) // len(event.active))
        stored = self.run.arguments.arrays[transfer.buffer][transfer.bytes]
        wanted = source.parts[0][data_lanes].view(np.uint8).reshape(stored.shape)
        lost = (stored != wanted).any(axis=1) & defined(event.input("index"))[transfer.lanes]
        if lost.any():
            message = f"several lanes write different values to one element of `{self.run.array_name(transfer.buffer)}`"
            problem = Problem("repeated-index", message, "the device lets any of them win: mask off all but one")
            self.run.report(problem, event, transfer.lanes[np.isin(transfer.offsets, transfer.offsets[lost])])


class UnalignedBase(Rule):
    def watches(self, op: Op) -> bool:
        return op.instruction.key in ("Gather", "asc_gather", "Scatter")

    def visit(self, event: Event) -> None:
        buffer, offset = event.address()
        if offset % BLOCK_BYTES:
            array = self.run.array_name(buffer)
            message = f"the base is byte {offset} of `{array}`, but the manual asks for a multiple of 32"
            hint = "the vendor's own library does the same; to be safe, add the offset to the indices"
            self.run.report(Problem("unaligned-base", message, hint), event)
