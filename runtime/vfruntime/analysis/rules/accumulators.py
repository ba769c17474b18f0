"""A tail mask zeroes the inactive lanes of an accumulator, and with them what earlier iterations added."""

import numpy as np

from vfruntime.analysis.flow import Flow, named, of_kind, reach
from vfruntime.analysis.follower import Datum, Event, zeroes_inactive
from vfruntime.analysis.marks import bits_of, defined
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.enums import ReduceType
from vfruntime.ir.graph import Op, Value
from vfruntime.numpy_memory import Array
from vfruntime.types import Kind

_MERGING = ("Add", "Max", "Min")
_COMBINING = (*_MERGING, "Sub", "Mul", "And", "Or", "Xor", "MulAddDst", "MulDstAdd", "Axpy")
_SUMMING = ("Add", "MulAddDst", "Axpy")


class ZeroedAccumulator(Rule):
    """An accumulator is a register that a loop feeds back, or that one kind of op updates again and again.

    The op that takes in the tail may also come after the loop, and write another variable.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._fed_back = _fed_back(run.flow)

    def watches(self, op: Op) -> bool:
        return op in self._fed_back or op.instruction.name == "Duplicate" or op.instruction.key in _COMBINING

    def visit(self, event: Event) -> None:
        op, result = event.op, event.outputs[0]
        held = [event.inputs[index] for index in self._fed_back.get(op) or _updated_in_place(op)]
        running = [datum for datum in held if datum.accumulated]
        counted = zeroes_inactive(op) and event.input("mask").counter is not None
        if counted and not running:
            running = [datum for datum in event.inputs if self._is_from_loop(datum, op)]
        if zeroes_inactive(op):
            for datum in running:
                self._check(event, datum)
        if running or (held and counted) or op in self._fed_back or op.instruction.name == "Duplicate":
            result.accumulated = event.active if zeroes_inactive(op) else True, op

    def _is_from_loop(self, datum: Datum, reader: Op) -> bool:
        """Whether a loop gathered this, and the same kind of op now reads it once."""
        maker = datum.accumulated and datum.accumulated[1]
        if maker not in self._fed_back or not _alike(maker, reader):
            return False
        return set(self.run.flow.loops_around(reader)) < set(self.run.flow.loops_around(maker))

    def _check(self, event: Event, accumulator: Datum) -> None:
        assert accumulator.accumulated is not None
        op, (lanes, maker), active = event.op, accumulator.accumulated, event.active
        name = op.instruction.name
        continues = op in self._fed_back or _alike(maker, op) or _is_neutral(event, accumulator, maker)
        if not continues or 0 not in active.tobytes() or len(active) != len(accumulator.parts[0]):
            return
        lost = lanes & ~active & (bits_of(accumulator.parts[0]) != 0) & defined(accumulator)
        message = f"the mask zeroes lanes of {named(op.results[0], 'the accumulator')} that hold a running value"
        hint = f"keep them with `{name}[{op.attrs['T']}, MaskMergeMode.MERGING]`"
        if name not in _MERGING:
            hint = f"`{name}` has no MERGING mode: compute into another register, then `Move` it under the mask"
        self.run.suspect(Problem("zeroed-accumulator", message, hint), event, lost)


class ReducedUnderTail(Rule):
    """The mask of a loop's last iteration hides from a reduction the lanes that earlier iterations filled."""

    def watches(self, op: Op) -> bool:
        return op.instruction.key == "Reduce"

    def visit(self, event: Event) -> None:
        source, counter = event.of_kind(Kind.REG)[0], event.input("mask").counter
        if not (source.accumulated and counter and counter.loop_run not in (0, event.loop_run)):
            return
        follows_another = counter.inputs[0].counted == (counter.op, counter.loop_run)
        in_that_loop = self.run.flow.around[source.accumulated[1]] == self.run.flow.around[counter.op]
        if follows_another and in_that_loop and len(event.active) == len(source.parts[0]):
            hidden = np.flatnonzero(~event.active & (bits_of(source.parts[0]) != 0) & defined(source))
            if len(hidden):
                message = "the loop's last mask leaves out lanes that hold what its earlier iterations gathered"
                related = [(counter.op.span, "made here")]
                self.run.report(Problem("zeroed-accumulator", message, "reduce all lanes", related), event, hidden)


class WinningTail(Rule):
    """The zeros that a tail mask leaves beat real data in a running Max or Min, or in such a reduction."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._contests = {op for op in run.flow.ops if _picks_extreme(op)}
        makers = (run.flow.source(value) for op in self._contests for value in of_kind(op.operands, Kind.REG))
        self._makers = {op for op in makers if op and zeroes_inactive(op) and not op.instruction.moves_lanes}

    def watches(self, op: Op) -> bool:
        return op in self._contests or op in self._makers

    def visit(self, event: Event) -> None:
        for source in event.inputs if event.op in self._contests else ():
            if source.tail and not source.accumulated:
                self._check(event, source, *source.tail)
        if event.op in self._makers and event.input("mask").counter:
            result, active = event.outputs[0], event.active
            if 0 in active.tobytes() and len(active) == len(result.parts[0]):
                result.tail = ~active, event

    def _check(self, event: Event, source: Datum, tail: Array, maker: Event) -> None:
        won = event.outputs[0].parts[0] == 0
        if event.op.instruction.key == "Reduce":
            data = source.parts[0][event.active & ~tail]
            if not (won[0] and len(data) and data.all() and (event.active & tail).any()):
                return
            won[1:] = False
        else:
            rival = next((datum for datum in event.inputs if datum.accumulated), None)
            if not (rival and rival.accumulated and _alike(rival.accumulated[1], event.op)):
                return
            won &= tail & event.active & (rival.parts[0] != 0)
        message = f"the zeros that a tail mask left in {named(maker.op.results[0], 'an operand')} beat real values here"
        hint = "give this op that mask too, with `MaskMergeMode.MERGING` if it accumulates"
        self.run.suspect(Problem("zeroed-accumulator", message, hint, [(maker.op.span, "zeroed here")]), event, won)


def _picks_extreme(op: Op) -> bool:
    reduces = op.instruction.key == "Reduce" and ReduceType.SUM not in op.attrs.values()
    return reduces or op.instruction.key in ("Max", "Min")


def _is_neutral(event: Event, seed: Datum, maker: Op) -> bool:
    """Whether a Max or Min starts from a constant that never wins, unlike the limit of a clamp."""
    if maker.instruction.name != "Duplicate" or event.op.instruction.name not in ("Max", "Min"):
        return False
    return not (event.outputs[0].parts[0] == seed.parts[0])[event.active].any()


def _alike(first: Op, second: Op) -> bool:
    names = {first.instruction.name, second.instruction.name}
    return len(names) == 1 or names.issubset(_SUMMING)


def _updated_in_place(op: Op) -> list[int]:
    """The positions of the operands that are the variable to which the op assigns."""
    if op.instruction.key not in _COMBINING or not op.results[0].name:
        return []
    return [index for index, value in enumerate(op.operands) if value.name == op.results[0].name]


def _fed_back(flow: Flow) -> dict[Op, list[int]]:
    """The lane-wise ops between a loop's carried register and its next value, and which operands lie on that path."""

    def lanewise(op: Op) -> bool:
        kinds = [value.type.kind for value in op.results]
        return kinds == [Kind.REG] and not op.instruction.moves_lanes and op.instruction.name != "view"

    def later(value: Value) -> list[Value]:
        return flow.copies[value] + [op.results[0] for op in flow.users[value] if lanewise(op)]

    def earlier(value: Value) -> list[Value]:
        op = flow.source(value)
        return flow.originals[value] if op is None else of_kind(op.operands, Kind.REG) if lanewise(op) else []

    found: dict[Op, list[int]] = {}
    for loop in flow.loops:
        for carried in of_kind(loop.carried, Kind.REG):
            path = reach([carried], later).keys() & reach([carried], earlier).keys()
            for op in filter(None, map(flow.source, path)):
                found[op] = [index for index, value in enumerate(op.operands) if value in path]
    return found
