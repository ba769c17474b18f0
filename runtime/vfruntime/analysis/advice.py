"""What `check` says of a graph and its arguments as a whole, without running them."""

from collections.abc import Iterator
from itertools import combinations, starmap

import numpy as np
from numpy.lib.array_utils import byte_bounds

from vfruntime.analysis.findings import Finding, finding
from vfruntime.analysis.flow import Flow, named, reach
from vfruntime.analysis.loops import Obstacle, software_loops
from vfruntime.analysis.pressure import peak_pressure
from vfruntime.dtypes import fp8_e8m0
from vfruntime.enums import DivAlgo, MaskPattern, SqrtAlgo
from vfruntime.ir.graph import For, Graph, Op, Value
from vfruntime.isa.spec import Access
from vfruntime.lanes import BLOCK_BYTES
from vfruntime.machine import Arguments
from vfruntime.types import REGISTER_BYTES, Kind

UB_BYTES = 248 * 1024
_STACK_BYTES = 6 * 1024
_REGISTER_FILES = {Kind.REG: ("vector", 32, REGISTER_BYTES), Kind.MASK: ("mask", 8, BLOCK_BYTES)}


def advise(flow: Flow, arguments: Arguments) -> Iterator[Finding]:
    yield from _spills(flow.graph)
    yield from _placement(flow.graph, arguments)
    yield from starmap(software_loop, software_loops(flow).items())
    for op in flow.ops:
        for rule in (_lost_update, _address_register, _ignored_option, _short_pattern, _clobbered_source):
            yield from rule(flow, op)


def _spills(graph: Graph) -> Iterator[Finding]:
    for kind, (live, span) in peak_pressure(graph).items():
        name, available, size = _REGISTER_FILES.get(kind, ("", live, 0))
        if live > available:
            message = f"{live} {name} registers are live here, but the device has {available}, so some spill to UB"
            if (live - available) * size > _STACK_BYTES:
                message += "; they overflow the 6 KiB stack, so the build is likely to fail"
            yield finding(
                "register-spill", message, span, "split the loop, unroll less, or make values nearer their use"
            )


def _placement(graph: Graph, arguments: Arguments) -> Iterator[Finding]:
    arrays = zip(graph.arrays, arguments.arrays, strict=True)
    for (first, a), (second, b) in combinations(arrays, 2):
        distance = abs(a.ctypes.data - b.ctypes.data)
        if distance % BLOCK_BYTES and _owner(a) is _owner(b):
            message = f"`{first.name}` and `{second.name}` are views of one array, {distance} bytes apart"
            hint = "each counts as 32-byte aligned here, but both cannot be on the device: pass the offset as a scalar"
            yield finding("misaligned-view", message, graph.span, hint)
    total = reached = 0
    for start, end in sorted(byte_bounds(array) for array in arguments.arrays):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    if total > UB_BYTES:
        message = f"the arrays take {total:,} bytes, but UB has {UB_BYTES:,}"
        yield finding("ub-overflow", message, graph.span, "on the device, call the kernel on one tile at a time")


def _owner(array: object) -> object:
    while isinstance(array, np.ndarray) and array.base is not None:
        array = array.base
    return array


def software_loop(loop: For, obstacle: Obstacle) -> Finding:
    return finding("software-loop", f"this is no hardware loop, because {obstacle.reason}", loop.span, obstacle.hint)


def _lost_update(flow: Flow, op: Op) -> Iterator[Finding]:
    """A callee that takes a count or pointer by value updates only its own copy."""
    loops = flow.loops_around(op)
    if op.span.caller is None or not loops:
        return
    for param, result in zip(op.variant.results, op.results, strict=True):
        if param.access is Access.INOUT and param.kind in (Kind.SCALAR, Kind.POINTER) and not flow.readers(result):
            given = op.operand(param.name)
            source = flow.source(given)
            own = source is not None and source.instruction.key != "const" and source.span.caller == op.span.caller
            if not own and not flow.varies_in(given, loops[-1]):
                message = (
                    f"this update of {named(result, 'a copy')} is lost, so every iteration starts from the same value"
                )
                yield finding("lost-update", message, op.span, f"declare the callee's parameter `Ref[{given.type}]`")


def _address_register(flow: Flow, op: Op) -> Iterator[Finding]:
    if op.instruction.name != "CreateAddrReg":
        return

    def unconverted(value: Value) -> list[Value]:
        source = flow.source(value)
        return source.operands if source and source.instruction.key == "convert" else []

    indices, strides = op.operands[::2], op.operands[1::2]
    loops = [None] * len(indices) + flow.loops_around(op)
    for index, stride, loop in zip(indices, strides, loops[-len(indices) :], strict=True):
        agrees = flow.constant(index) == 0 if loop is None else loop.index in reach([index], unconverted)
        if not agrees and flow.constant(stride) != 0:
            message = f"the device ignores {named(index, 'this index')}, and uses the counters of the innermost loops"
            yield finding(
                "address-register", message, op.span, "pass those counters, outermost first, or add to the pointer"
            )


def _ignored_option(flow: Flow, op: Op) -> Iterator[Finding]:
    mode = op.attrs.get("mode")
    algo = getattr(mode, "algo", None)
    if algo in (SqrtAlgo.FAST_INVERSE, DivAlgo.DIFF_COMPENSATION) and not getattr(mode, "precisionMode", False):
        message = f"the vendor's header ignores {algo!r}, and runs the plain instruction"
        yield finding("ignored-option", message, op.span, "set `precisionMode=True`, or choose a PRECISION algorithm")


def _short_pattern(flow: Flow, op: Op) -> Iterator[Finding]:
    if MaskPattern.VL128 in op.attrs.values() and op.variant.results[0].lanes_type(op.attrs).lanes < 128:
        message = f"{op.attrs['T']} has fewer than 128 lanes, and the manual does not say what VL128 then gives"
        yield finding("mask-pattern", message, op.span, "use MaskPattern.ALL")


def _clobbered_source(flow: Flow, op: Op) -> Iterator[Finding]:
    if op.instruction.key != "Cast" or fp8_e8m0 not in (op.attrs["T"], op.attrs["U"]):
        return
    source = op.operand("a")
    later = [reader for reader in flow.users[source] if flow.ops.index(reader) > flow.ops.index(op)]
    if later:
        message = f"unlike its manual, the vendor's header overwrites {named(source, 'the source')} in an fp8_e8m0 cast"
        yield finding("header-mismatch", message, op.span, "cast a copy", related=[(later[0].span, "read again here")])
