"""`verify`: run both engines and `check`, compare the outputs, and explain the first mismatch."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from numpy.typing import ArrayLike, NDArray

from vfcompile.compare import Comparison, compare
from vfruntime.analysis import Report, check
from vfruntime.analysis.findings import DOUBTS, Finding
from vfruntime.analysis.provenance import explain
from vfruntime.arrays import as_array
from vfruntime.diagnostics import ArgumentError, Error, ExecutionError
from vfruntime.interpreter import interpret
from vfruntime.ir.graph import Op
from vfruntime.isa.spec import Effect
from vfruntime.machine import Arguments, GetSpr, bind, rehearsal
from vfruntime.runnable import Runnable, parse_ir


class VerificationError(Error, AssertionError):
    """A kernel fails `verify`."""


class Verification(NamedTuple):
    """What a passing `verify` established. `outputs` has every array as the kernel left its copy."""

    report: Report
    comparisons: dict[str, Comparison]
    outputs: dict[str, NDArray[Any]]

    def __repr__(self) -> str:
        compared = [f"{name}: {comparison}" for name, comparison in self.comparisons.items()]
        lines = compared or ["no `expect` was given, so only the engines were compared"]
        return "\n".join([*lines, "both engines give the same bits", repr(self.report)])


def verify(
    graph: Runnable,
    args: Sequence[Any],
    *,
    expect: Mapping[str, ArrayLike] | None = None,
    max_ulp: float = 0,
    rtol: float = 0,
    atol: float = 0,
) -> Verification:
    """Raise AssertionError unless the engines agree, `expect` holds, and `check` finds nothing that matters."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    arguments, buffers = bind(graph, args), {array.name: buffer for buffer, array in enumerate(graph.arrays)}
    expected = _expectations(list(buffers), expect)
    report = check(graph, args)
    if any(found.code == "incomplete" for found in report.findings):  # the interpreter might take hours
        hint = "to test a call of this size, run it and use `vf.compare`"
        raise VerificationError("\n\n".join([f"{graph.name} is too long to verify", *map(str, report.findings), hint]))
    interpreted, native = _Outcome.of(graph, arguments, native=False), _Outcome.of(graph, arguments, native=True)
    outputs = _shaped_as_given(graph, args, interpreted.arguments)
    comparisons = {}
    for name, golden in expected.items():
        dtype = graph.arrays[buffers[name]].type.element
        try:
            comparisons[name] = compare(outputs[name], golden, max_ulp, rtol=rtol, atol=atol, dtype=dtype)
        except ArgumentError as error:
            raise ArgumentError(f"expect[{name!r}]: {error}") from None

    problems = _disagreements(graph, arguments, interpreted, native)
    problems += [
        f"{name}: {comparison}\n\n{explain(graph, arguments, buffers[name], comparison.first[0].position)}"
        for name, comparison in comparisons.items()
        if not comparison and not interpreted.fault
    ]
    confirmed = bool(comparisons) and all(comparisons.values())
    problems += [str(found) for found in report.findings if _can_change_result(found, confirmed=confirmed)]
    if interpreted.fault and report.ok:  # a comment silenced its finding
        problems.append(interpreted.fault)
    if problems:
        raise VerificationError("\n\n".join([f"{graph.name} fails verification", *problems]))
    return Verification(report, comparisons, outputs)


def _expectations(names: list[str], expect: Mapping[str, ArrayLike] | None) -> Mapping[str, ArrayLike]:
    if not isinstance(expect, Mapping | None):
        raise ArgumentError('`expect` must map names to arrays, as in expect={"dst": golden}')
    for name in expect or ():
        if name not in names:
            raise ArgumentError(f"`expect` names {name!r}, but the kernel's arrays are {', '.join(map(repr, names))}")
    return expect or {}


def _shaped_as_given(graph: Runnable, args: Sequence[Any], copies: Arguments) -> dict[str, NDArray[Any]]:
    given = {parameter.name: argument for parameter, argument in zip(graph.parameters, args, strict=True)}
    likes = {array.name: as_array(array.name, given[array.name]) for array in graph.arrays}
    pairs = zip(likes.items(), copies.arrays, strict=True)
    return {name: raw.view(like.dtype).reshape(like.shape) for (name, like), raw in pairs}


def _can_change_result(found: Finding, *, confirmed: bool) -> bool:
    """A load past the end matters only through its lanes, which have a code of their own."""
    return found.severity != "note" and found.code != "load-past-end" and not (confirmed and found.code in DOUBTS)


class _Outcome(NamedTuple):
    arguments: Arguments
    ar: int
    fault: str

    @classmethod
    def of(cls, graph: Runnable, arguments: Arguments, *, native: bool) -> _Outcome:
        copy, fault = arguments.copy(), ""
        with rehearsal():
            try:
                if native:
                    _without_printing(graph).compiled.run(copy)
                else:
                    interpret(graph, copy)
            except ExecutionError as error:
                fault = str(error)
            return cls(copy, GetSpr(), fault)


def _without_printing(graph: Runnable) -> Runnable:
    """Native code cannot print."""
    if not graph.prints:
        return graph
    silent = parse_ir(str(graph))
    for region in (silent.body, *(region for node in silent.body.walk() for region in node.regions)):
        region.nodes = [
            node for node in region.nodes if not (isinstance(node, Op) and Effect.PRINT in node.variant.effects)
        ]
    return Runnable(silent)


def _disagreements(graph: Runnable, arguments: Arguments, interpreted: _Outcome, native: _Outcome) -> list[str]:
    problems = []
    for buffer, array in enumerate(graph.arrays):
        bits = f"u{array.type.element.size}"
        comparison = compare(
            native.arguments.arrays[buffer].view(bits), interpreted.arguments.arrays[buffer].view(bits)
        )
        if not comparison:
            origin = explain(graph, arguments, buffer, comparison.first[0].position)
            problems.append(f"{array.name}, as bits: {comparison}\n\n{origin}")
    if native.ar != interpreted.ar:
        problems.append(f"AR: got {native.ar}, expected {interpreted.ar}")
    if native.fault != interpreted.fault:
        problems.append(f"got {native.fault or 'no fault'}\n\nexpected {interpreted.fault or 'no fault'}")
    return problems and ["native code differs from the interpreter, which is a bug in vfcompile", *problems]
