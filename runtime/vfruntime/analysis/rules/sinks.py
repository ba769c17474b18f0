"""Reports the undefined and suspect lanes that reach memory or an address."""

import numpy as np

from vfruntime.analysis.findings import describe_place
from vfruntime.analysis.flow import named, of_kind
from vfruntime.analysis.follower import Event
from vfruntime.analysis.marks import UNDEFINED, Undefined
from vfruntime.analysis.rule import Problem, Run
from vfruntime.definedness import BEYOND_SOURCE, Sink
from vfruntime.numpy_memory import Array
from vfruntime.types import Kind

_USES = {"data": "are stored", "address": "are used as addresses", "mixed": "enter this {op}"}


def report_sink(run: Run, event: Event, sink: Sink, marks: Array) -> None:
    use = _USES[sink.use].format(op=event.op.instruction.name)
    for label in set(marks.tolist()) - {0}:
        if label >= UNDEFINED:
            origin = run.marks.undefined[label - UNDEFINED]
            # As in a plain call, a short source must not even be mixed. Other lanes may yet be dropped.
            if sink.use != "mixed" or origin.buffer is not None:
                run.report(_undefined(run, origin, use), event, _register_lanes(event, sink, marks == label))
                _forget(event, label)
        elif sink.use != "mixed":
            for finding in run.marks.findings(label):
                if event.op.span.line != finding.line:
                    related = (*finding.diagnostic.related, (event.op.span, f"the affected lanes {use}"))
                    finding = finding._replace(diagnostic=finding.diagnostic._replace(related=related))
                run.findings.add(finding)


def _forget(event: Event, label: int) -> None:
    """One mistake is reported at its first use, and not again at each later one."""
    for result in event.outputs:
        if result.marks is not None:
            result.marks = np.where(result.marks == label, np.uint32(0), result.marks)


def _register_lanes(event: Event, sink: Sink, offending: Array) -> Array:
    lanes, registers = np.flatnonzero(offending), of_kind(event.op.operands, Kind.REG)
    in_bytes = sink.effect.prim == "append" and registers
    return np.unique(lanes // registers[0].type.element.size) if in_bytes else lanes


def _undefined(run: Run, origin: Undefined, use: str) -> Problem:
    span = origin.op.span
    if origin.buffer is not None:
        array, size = run.array_name(origin.buffer), run.arguments.arrays[origin.buffer].size
        message = f"lanes from beyond the end of `{array}`, which has {size} bytes, {use}"
        loaded = ", ".join(filter(None, ("loaded here", describe_place(origin.iteration))))
        return Problem("undefined-lanes", message, BEYOND_SOURCE.hint, [(span, loaded)])
    (variable,) = origin.op.results
    name = named(variable, "a register")
    hint = "write every lane first, as with `Duplicate`, or narrow the mask"
    return Problem(
        "undefined-lanes", f"lanes of {name} that nothing has written {use}", hint, [(span, "declared here")]
    )
