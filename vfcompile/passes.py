"""Constant folding and dead-code removal.

The frontend folds as it lowers, because a folded condition decides what is type-checked. Folding runs an op's own
program, so a folded result cannot differ from a run-time one.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from vfruntime.enums import Settings
from vfruntime.ir.graph import For, Graph, If, Node, Op, Region, Value
from vfruntime.isa.spec import Variant
from vfruntime.lanes import Fault, Lanes, Program, in_order
from vfruntime.numpy_lanes import evaluate
from vfruntime.numpy_math import from_bits, to_bits


def fold(variant: Variant, operands: Sequence[int], settings: Settings) -> int:
    """The bits of a scalar op's result, from those of its operands. The op must not fault on them."""
    (result,) = _run(variant.program(settings), operands)
    return int(to_bits(result))


@lru_cache(maxsize=4096)
def certain_fault(variant: Variant, operands: tuple[int | None, ...], settings: Settings) -> tuple[Fault, int] | None:
    """A fault that the op's constant operands make certain, and the value that its message is about.

    `operands` has the bits of each constant scalar, and None for each other operand.
    """
    program = variant.program(settings)
    per_input = [bits for bits, type_ in zip(operands, variant.operand_types, strict=True) for _ in type_.parts]
    known = {lanes: bits for lanes, bits in zip(program.inputs, per_input, strict=True) if bits is not None}
    for effect in program.effects:
        if effect.prim == "require" and _follows_from(known, program, outputs := (effect.args[0], effect.args[-1])):
            holds, value = _run(Program(list(known), (), outputs), list(known.values()))
            if not holds:
                return effect.attr, int(value)
    return None


def _follows_from(known: dict[Lanes, int], program: Program, outputs: Sequence[Lanes]) -> bool:
    needed = in_order(outputs, set(known))
    return not any(step.prim in ("input", "size", "undefined") or step in program.effects for step in needed)


def _run(program: Program, bits: Sequence[int]) -> tuple[Any, ...]:
    return evaluate(program, *(from_bits(raw, lanes.elem) for raw, lanes in zip(bits, program.inputs, strict=True)))


def remove_dead_code(graph: Graph) -> None:
    """Keep the ops that have effects and what they need. A value that never changes is no longer carried."""
    aliases: dict[Value, Value] = {}
    _find_unchanged(graph.body, aliases)
    for node in graph.body.walk() if aliases else ():
        node.operands = [_resolved(value, aliases) for value in node.operands]
        for region in node.regions:
            region.yields = [_resolved(value, aliases) for value in region.yields]
    _sweep(graph.body, _Liveness(graph.body).live)


def _resolved(value: Value, aliases: dict[Value, Value]) -> Value:
    if value in aliases:
        aliases[value] = final = _last_alias(value, aliases)
        return final
    return value


def _last_alias(value: Value, aliases: dict[Value, Value]) -> Value:
    while value in aliases:
        value = aliases[value]
    return value


def _find_unchanged(region: Region, aliases: dict[Value, Value]) -> None:
    for node in region.nodes:
        for inner in node.regions:
            _find_unchanged(inner, aliases)
        if isinstance(node, For):
            for initial, carried, last, result in zip(
                node.initial, node.carried, node.body.yields, node.results, strict=True
            ):
                if _resolved(last, aliases) in (carried, _resolved(initial, aliases)):
                    aliases[carried] = aliases[result] = initial
        elif isinstance(node, If):
            for result, one, other in zip(node.results, *(inner.yields for inner in node.regions), strict=True):
                if _resolved(one, aliases) is _resolved(other, aliases):
                    aliases[result] = one


class _Liveness:
    """`live` has each node that must run and each value that one of them needs."""

    def __init__(self, body: Region) -> None:
        self.live: set[Node | Value] = set()
        self._needs: dict[Node | Value, Sequence[Node | Value]] = {}
        self._pending: list[Node | Value] = []
        self._constants: set[Value] = set()
        self._scan(body, [])
        while self._pending:
            item = self._pending.pop()
            if item not in self.live:
                self.live.add(item)
                self._pending += self._needs.get(item, ())

    def _scan(self, region: Region, parent: list[Node]) -> None:
        for node in region.nodes:
            if isinstance(node, Op):
                self._scan_op(node, parent)
                continue
            if isinstance(node, For):
                self._scan_loop(node, parent)
            else:
                self._needs[node] = [*node.operands, *parent]
                for index, result in enumerate(node.results):
                    self._needs[result] = [node, *(inner.yields[index] for inner in node.regions)]
            for inner in node.regions:
                self._scan(inner, [node])

    def _scan_op(self, op: Op, parent: list[Node]) -> None:
        self._needs[op] = [*op.operands, *parent]
        for result in op.results:
            self._needs[result] = (op,)
        if op.variant.effects:
            self._pending.append(op)
        elif op.instruction.key == "const" and op.attrs["bits"]:
            self._constants.add(op.results[0])

    def _scan_loop(self, loop: For, parent: list[Node]) -> None:
        self._needs[loop] = [*loop.bounds, *parent]
        for initial, carried, last, result in zip(
            loop.initial, loop.carried, loop.body.yields, loop.results, strict=True
        ):
            self._needs[result] = (carried,)
            self._needs[carried] = (loop, initial, last)
        if loop.bounds[2] not in self._constants:  # a step that may be zero faults
            self._pending.append(loop)


def _sweep(region: Region, live: set[Node | Value]) -> None:
    region.nodes = [node for node in region.nodes if node in live]
    for node in region.nodes:
        if isinstance(node, Op):
            continue
        kept = [k for k, value in enumerate(node.carried if isinstance(node, For) else node.results) if value in live]
        if isinstance(node, For):
            initial, carried = node.initial, node.carried
            node.operands[3:] = [initial[k] for k in kept]
            node.body.args[1:] = [carried[k] for k in kept]
        node.results = [node.results[k] for k in kept]
        for inner in node.regions:
            inner.yields = [inner.yields[k] for k in kept]
            _sweep(inner, live)
