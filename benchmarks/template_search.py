"""Looks for one choice of template arguments with which an imported kernel compiles and writes something."""

import heapq
import itertools
from enum import Enum
from typing import Any

import vfcompile as vf
from vfcompile.frontend.annotations import ConstPattern, signature_of
from vfruntime.machine import written_arrays

ATTEMPTS = 300
DTYPES = [
    vf.float32, vf.half, vf.uint32, vf.int32, vf.uint16, vf.int16, vf.uint8, vf.int8, vf.bfloat16, vf.uint64,
    vf.int64, vf.bool_, vf.fp8_e4m3fn, vf.hifloat8, vf.fp4x2_e2m1, vf.fp8_e8m0, vf.int4x2,
]  # fmt: skip
OPS = [vf.Add, vf.Reduce[vf.ReduceType.SUM], vf.And, vf.Not, vf.ReduceType.SUM]
TRAITS = [vf.CastTrait(vf.RegLayout.ZERO, vf.SatMode.SAT, vf.MaskMergeMode.ZEROING, vf.RoundMode.CAST_RINT)]


def choices(kind: Any) -> list[Any]:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [member for member in kind if member.name not in ("UNKNOWN", "CAST_NONE")]
    if kind is vf.CastTrait:
        return TRAITS
    if isinstance(kind, type) and issubclass(kind, tuple):
        fields = [choices(one)[:3] for one in kind.__annotations__.values()]
        varied = [options if isinstance(options[0], bool | Enum) else options[:1] for options in fields]
        return [kind(*values) for values in itertools.islice(itertools.product(*varied), 8)]
    return {object: OPS, bool: [False, True], vf.bool_: [False, True]}.get(kind, [1, 64, 2, 4, 0])


def unknowns(kernel: vf.Kernel) -> dict[str, list[Any]]:
    signature = signature_of(kernel.source)
    found = {variable.__name__: DTYPES for variable in signature.type_variables}
    for formal in signature.formals:
        if isinstance(formal.annotation, ConstPattern):
            found[formal.name] = choices(formal.annotation.accepts)
    return found


def attempt(kernel: vf.Kernel, arguments: dict[str, Any]) -> tuple[int, str]:
    """How many mistakes there are, and the first."""
    try:
        graph = kernel.specialize(**arguments)
    except vf.CompileError as error:
        first = error.diagnostics[0]
        return len(error.diagnostics), f"{first.message} | {first.span.text.strip()} | {arguments}"
    except vf.ArgumentError as error:
        return 1000, str(error)
    # Arguments that fold the whole body away would prove nothing.
    return (0, "") if written_arrays(graph) or "print" in str(graph) else (100, "it writes nothing")


def find_arguments(kernel: vf.Kernel) -> str:
    """The empty string if the search succeeds, or else the first mistake of its best attempt."""
    options = unknowns(kernel)
    results: dict[tuple[int, ...], tuple[int, str]] = {}
    pending = [(0, 0, (0,) * len(options))]
    # Most templates want the same type throughout.
    for number in range(1, len(DTYPES) if DTYPES in options.values() else 0):
        pending.append((0, number, tuple(number * (values is DTYPES) for values in options.values())))
    while pending and len(results) < ATTEMPTS:
        *_, state = heapq.heappop(pending)
        if state in results:
            continue
        arguments = {name: values[at] for (name, values), at in zip(options.items(), state, strict=True)}
        mistakes, _ = results[state] = attempt(kernel, arguments)
        if not mistakes:
            break
        for axis, values in enumerate(options.values()):
            for at in range(len(values)):
                neighbour = (*state[:axis], at, *state[axis + 1 :])
                heapq.heappush(pending, (mistakes, len(results) + at, neighbour))
    return min(results.values(), key=lambda result: result[0])[1]
