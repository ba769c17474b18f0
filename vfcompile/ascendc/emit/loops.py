"""The head of a loop. A hardware loop counts a `uint16_t` up from 0, to a bound that its body leaves alone."""

from collections.abc import Sequence
from contextlib import ExitStack

from vfruntime.dtypes import DType, int64, uint16, uint32, uint64
from vfruntime.ir.graph import For, Op
from vfruntime.types import scalar_type

from . import integers
from .expressions import Expr, fits, number, typed
from .variables import Operand, Variable, Variables

# It divides the highest uint32 and uint64, so counting in such steps never wraps.
_MOST_TRIPS = uint16.elem.highest


class Loop:
    """Reads the bounds at once. `carried` has the variables that the body changes.

    If it may run too often for a hardware loop, an innermost one is cut into runs that are, and another is left wide.
    """

    def __init__(self, loop: For, variables: Variables, carried: Sequence[Variable]) -> None:
        self._loop, self._variables, self._carried = loop, variables, set(carried)
        self._name = loop.index.name if loop.index.name.strip("_") else "i"
        self._reads = {variable.name: variable for one in loop.bounds for variable in variables.operands[one].reads}
        self._open = ExitStack()
        start, stop, step = (integers.convert(variables.operands[one].expr, int64) for one in loop.bounds)
        self._start, self._step = self._fixed(start, "start"), self._fixed(step, "step")
        self._is_plain = (start.text, step.text) == ("0", "1")
        if not self._is_plain or stop.bounds[0] < 0:
            stop = self._fixed(stop, "stop")
        low, high = self._reach = min(start.bounds[0], stop.bounds[0]), max(start.bounds[1], stop.bounds[1])
        trips = _trips(self._start, stop, self._step)
        self._counter = next(dtype for dtype in (uint16, uint32, uint64) if fits(trips.bounds, dtype))
        self._in_runs = self._counter is not uint16 and self._is_innermost()
        last = low + min(step.bounds[0] + 1, 0), high + max(step.bounds[1] - 1, 0)
        steps_safely = step.is_literal and step.text != "0" and fits(last, loop.index.type.element)
        self._counts_trips = self._counter is uint16 or self._in_runs or not steps_safely
        if self._counts_trips and not trips.is_literal:
            trips = typed(trips, self._counter)
        self._end = self._fixed(trips if self._counts_trips else stop, "end")

    def _is_innermost(self) -> bool:
        """An AddrReg with several strides follows the loops around it, so none may come between."""
        nodes, choices = self._loop.body.nodes, self._variables.plan.choices
        return all(
            not n.instruction.key.startswith("CreateAddrReg.") if isinstance(n, Op) else n in choices for n in nodes
        )

    def _fixed(self, bound: Expr, role: str) -> Expr:
        """A bound needs no copy if it is a variable that nothing else will write, and no outer loop's counter."""
        variable = self._reads.get(bound.text)
        if bound.is_literal or (variable is None and bound.text.isidentifier()):
            return bound
        if variable is None or variable in self._carried or variable.is_fixed:
            return self._variables.constant(f"{self._name}_{role}", bound)
        self._open.enter_context(variable.locked())
        return bound

    def body(self) -> ExitStack:
        """Write the head. Leaving the context closes the loop."""
        variables, index, dtype = self._variables, self._loop.index, self._loop.index.type.element
        if self._counter is not uint16:
            fate = "so this one is cut into runs" if self._in_runs else "so this is a software loop"
            variables.line(f"// A hardware loop has at most {_MOST_TRIPS} trips, {fate}.")
        if not self._counts_trips:
            value = self._for(self._name, dtype, self._start, self._end, self._step.bounds[0])
        elif self._in_runs:
            value = self._index(self._runs())
        else:
            name = self._name if self._is_plain else f"{self._name}_trip"
            value = self._index(self._for(name, self._counter, number(0), self._end))
        value = integers.convert(value, dtype)
        if not value.text.isidentifier() and variables.plan.is_used(index):
            value = variables.constant(self._name, typed(value, dtype), own=self._name == index.name)
            variables.operands[index] = Operand(value)
        else:
            variables.operands[index] = Operand(value, frozenset([self._variable]))
        return self._open

    def _for(self, name: str, dtype: DType, start: Expr, stop: Expr, step: int = 1) -> Expr:
        def head() -> str:
            own = name == self._loop.index.name
            counter = self._variable = self._variables.fixed(name, scalar_type(dtype), own=own)
            test = integers.compare(
                "lt" if step > 0 else "gt", dtype if self._counts_trips else int64, counter.expr, stop
            )
            unit = {1: f"++{counter.name}", -1: f"--{counter.name}"}.get(step)
            update = unit or f"{counter.name} {'+' if step > 0 else '-'}= {number(abs(step)).text}"
            return f"for ({dtype.cpp} {counter.name} = {start.text}; {test.text}; {update})"

        self._open.enter_context(self._variables.block(head))
        low, high = (start.bounds[0], stop.bounds[1] - 1) if step > 0 else (stop.bounds[0] + 1, start.bounds[1])
        return self._variable.expr._replace(bounds=(min(low, high), high) if step < 0 else (low, max(low, high)))

    def _runs(self) -> Expr:
        """Two loops, and the number of the trip."""
        wide, most = self._counter, number(_MOST_TRIPS)
        base = self._for(f"{self._name}_base", wide, number(0), self._end, _MOST_TRIPS)
        left = integers.binary("sub", wide, self._end, base)
        length = integers.choice(integers.compare("lt", wide, left, most), left, most, wide)
        length = self._variables.constant(f"{self._name}_run", typed(length, uint16))
        trip = self._for(f"{self._name}_trip", uint16, number(0), length)
        return integers.binary("add", wide, base, trip)._replace(bounds=base.bounds)

    def _index(self, trip: Expr) -> Expr:
        if self._is_plain:
            return trip
        backwards = self._step.is_literal and self._step.bounds[0] < 0
        size = integers.convert(number(-self._step.bounds[0]), int64) if backwards else self._step
        value = integers.convert(trip, int64)
        value = value if size.text == "1" else integers.binary("mul", int64, value, size)
        if self._start.text != "0" or backwards:
            value = integers.binary("sub" if backwards else "add", int64, self._start, value)
        return value._replace(bounds=(max(value.bounds[0], self._reach[0]), min(value.bounds[1], self._reach[1])))


def _trips(start: Expr, stop: Expr, step: Expr) -> Expr:
    """`len(range(start, stop, step))`. A step of 0 gives 0."""
    zero = trips = number(0)
    if step.is_literal and (size := step.bounds[0]):
        if start.is_literal and stop.is_literal:
            return number(max(-((start.bounds[0] - stop.bounds[0]) // size), 0))
        return _strides(start, stop, number(size)) if size > 0 else _strides(stop, start, number(-size))
    if step.bounds[0] < 0:
        down = _strides(stop, start, _distance(step, zero))
        trips = integers.choice(integers.compare("lt", int64, step, zero), down, zero, uint64)
    up = _strides(start, stop, step._replace(bounds=(0, max(step.bounds[1], 1))))
    return integers.choice(integers.compare("gt", int64, step, zero), up, trips, uint64)


def _distance(low: Expr, high: Expr) -> Expr:
    """`high - low`, given that it is not negative."""
    most = max(high.bounds[1] - low.bounds[0], 0)
    dtype = int64 if fits((high.bounds[0] - low.bounds[1], most), int64) else uint64
    if low.text != "0":
        high = integers.binary("sub", dtype, integers.convert(high, dtype), integers.convert(low, dtype))
    return high._replace(bounds=(0, most))


def _strides(low: Expr, high: Expr, size: Expr) -> Expr:
    """How many steps of this size it takes to reach or pass `high`."""
    count = distance = _distance(low, high)
    if size.text != "1":
        quotient, rest = (integers.binary(key, uint64, distance, size) for key in ("floordiv", "mod"))
        count = integers.binary("add", uint64, quotient, integers.compare("ne", uint64, rest, number(0)))
        count = count._replace(bounds=(0, -(-distance.bounds[1] // max(size.bounds[0], 1))))
    if high.bounds[0] >= low.bounds[1]:
        return count
    return integers.choice(integers.compare("gt", int64, high, low), count, number(0), uint64)
