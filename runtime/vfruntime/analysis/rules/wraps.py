"""Integer scalar arithmetic that wraps although no cast asked it to."""

import operator
from collections.abc import Callable

from vfruntime.analysis.follower import Datum, Event
from vfruntime.analysis.rule import Problem, Rule
from vfruntime.diagnostics import Span
from vfruntime.ir.graph import Op
from vfruntime.types import Kind

_ARITHMETIC: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
    "abs": abs,
}
_DELIBERATE = ("and", "or", "xor", "shl", "invert", "bitcast")
_FARTHEST = 1 << 128  # keeps the exact value of a repeated product small


class ScalarOverflow(Rule):
    """A wrapped value counts when it is used, unless more arithmetic or a cast has brought it back."""

    def watches(self, op: Op) -> bool:
        return any(value.type.kind is Kind.SCALAR and value.type.element.is_integer for value in op.operands)

    def visit(self, event: Event) -> None:
        key = event.op.instruction.key
        if key in _ARITHMETIC:
            self._compute(event, _ARITHMETIC[key])
            return
        for datum in event.inputs:
            if datum.exact is None or key in _DELIBERATE:
                continue
            if key != "convert":
                self.used(datum, event.op.span, as_data=_takes_as_data(event.op))
            elif event.op.attrs["T"].size > event.op.attrs["U"].size:
                event.outputs[0].exact = datum.exact

    def _compute(self, event: Event, function: Callable[..., int]) -> None:
        exact = function(*[datum.exact[0] if datum.exact else int(datum.parts[0]) for datum in event.inputs])
        (result,) = event.outputs
        if exact != int(result.parts[0]):
            first = next((datum.exact[1] for datum in event.inputs if datum.exact), event)
            result.exact = min(max(exact, -_FARTHEST), _FARTHEST), first

    def used(self, datum: Datum, span: Span, *, as_data: bool = False) -> None:
        """Hashes and random numbers wrap on purpose, so a value that only becomes data gets a note."""
        if datum.exact is None:
            return
        event = datum.exact[1]
        exact = _ARITHMETIC[event.op.instruction.key](*(int(operand.parts[0]) for operand in event.inputs))
        message = f"{exact} does not fit {event.op.attrs['T']}, and wraps to {event.outputs[0].parts[0]}"
        hint = "compare before you subtract, or use a wider type; a cast such as `uint32(...)` says that it is meant"
        related = [(span, "used here")] * (span.line != event.op.span.line)
        self.run.report(Problem("scalar-overflow", message, hint, related, "note" if as_data else None), event)


def _takes_as_data(op: Op) -> bool:
    return any(param.name in ("scalar", "value") for param in op.variant.operands) or op.instruction.name in (
        "shr",
        "print",
    )
