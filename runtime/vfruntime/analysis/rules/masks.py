"""Masks that are used at another lane width than they were made for."""

import numpy as np

from vfruntime.analysis.flow import Flow, named, of_kind, reach
from vfruntime.analysis.follower import Event, has_plain_layout, mask_step
from vfruntime.analysis.marks import bits_of
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.analysis.rules.casts import packed_lanes
from vfruntime.ir.graph import Op, Value
from vfruntime.isa.spec import Effect
from vfruntime.numpy_memory import Array
from vfruntime.types import MASK_BITS, Kind

_LOGIC = ("And", "Or", "Xor", "Not", "Move", "Select")
_MAKERS = ("CreateMask", "UpdateMask", "Compare", "Compares")


class MaskWidth(Rule):
    """A mask made for wide lanes enables only some of the narrow lanes of an op."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._made = {op: _made_step(op) for op in run.flow.ops if op.instruction.name in _MAKERS}
        widest = max(self._made.values(), default=0)
        self._steps = {op: step for op in run.flow.ops if (step := mask_step(op)) and step < widest and _obeys_mask(op)}

    def watches(self, op: Op) -> bool:
        return bool(self._steps) and (op in self._steps or op in self._made or _is_logic(op))

    def visit(self, event: Event) -> None:
        op = event.op
        if op in self._steps:
            self._check(event, self._steps[op])
        if op in self._made:
            event.outputs[0].mask_width = self._made[op], op
        elif _is_logic(op):
            widths = [datum.mask_width for datum in event.inputs[: max(len(event.inputs) - 1, 1)]]
            if known := [width for width in widths if width]:
                event.outputs[0].mask_width = (max if op.instruction.name == "And" else min)(known, key=lambda w: w[0])

    def _check(self, event: Event, step: int) -> None:
        mask = event.input("mask")
        if mask.mask_width is None or mask.mask_width[0] <= step or not self.run.wants("mask-width", event):
            return
        if Effect.STORE in event.op.variant.effects and any(datum.gaps for datum in event.inputs):
            return  # the mask suits the narrowing cast, and `cast-layout` names the store that would
        made, maker = mask.mask_width
        bits = mask.parts[0]
        skipped = (np.repeat(bits[::made], made) & ~bits)[::step]
        if not skipped.any() or (Effect.STORE not in event.op.variant.effects and _are_gaps(event, skipped)):
            return
        name = named(event.op.operand("mask"), "the mask")
        message = f"{name} is for {8 * made}-bit lanes, so it skips some of these {8 * step}-bit lanes"
        hint = f"make a mask for a {8 * step}-bit type, or `Pack` this one"
        problem = Problem("mask-width", message, hint, [(maker.span, "made here")])
        if event.op.variant.effects & (Effect.LOAD | Effect.STORE):
            self.run.report(problem, event, np.flatnonzero(skipped))
        else:
            self.run.suspect(problem, event, self._changed(event, bits | np.repeat(skipped, step)))

    def _changed(self, event: Event, wider: Array) -> Array:
        mask = event.input("mask")
        operands = [part for datum in event.inputs for part in ([wider] if datum is mask else datum.parts)]
        return self.run.marks.rerun(event, operands)[0]


class NarrowCount(Rule):
    """The other way round: an UpdateMask for narrow lanes turns its count into too few wide ones."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._has_stored: set[Op] = set()

    def watches(self, op: Op) -> bool:
        flow, step = self.run.flow, mask_step(op)
        if step is None or Effect.STORE not in op.variant.effects or not (_obeys_mask(op) or packed_lanes(op)):
            return False
        maker = flow.source(op.operand("mask"))
        if maker is None or maker.instruction.key != "UpdateMask" or not _made_step(maker) < step < 8:
            return False
        fits = any(mask_step(reader) == _made_step(maker) for reader in flow.readers(maker.results[0]))
        return not fits and not _is_scaled(flow, maker.operands[0])

    def visit(self, event: Event) -> None:
        maker = self.run.flow.source(event.op.operand("mask"))
        if event.active.any():
            self._has_stored.add(event.op)
        if maker and event.op in self._has_stored and not event.active.all():
            made, used = 8 * _made_step(maker), 8 * MASK_BITS // len(event.active)
            element = self.run.flow.graph.arrays[event.address()[0]].type.element
            if 8 * element.size == made and not packed_lanes(event.op):
                return  # it counts the array's own elements, which the store moves through a wider view
            message = f"the mask counts {made}-bit lanes, so it enables too few of these {used}-bit lanes"
            problem = Problem(
                "mask-width", message, f"use a {used}-bit type in `UpdateMask`", [(maker.span, "made here")]
            )
            self.run.report(problem, event, np.flatnonzero(~event.active))


def _is_scaled(flow: Flow, count: Value) -> bool:
    """Whether a count is a product, and so may already allow for the width."""

    def earlier(value: Value) -> list[Value]:
        return op.operands if (op := flow.source(value)) else flow.originals[value]

    return any(op.instruction.key in ("mul", "shl") for value in reach([count], earlier) if (op := flow.source(value)))


def _are_gaps(event: Event, skipped: Array) -> bool:
    """Whether the sources hold data, but none in these lanes, as after an unpacking load or a narrowing cast."""
    sources = [bits_of(datum.parts[0]) for datum in event.of_kind(Kind.REG) if len(datum.parts[0]) == len(skipped)]
    return any(source.any() for source in sources) and not any(source[skipped].any() for source in sources)


def _obeys_mask(op: Op) -> bool:
    """Squeeze under a wide mask is a way to pack, and these stores ignore their mask or drop the skipped lanes."""
    return has_plain_layout(op) and op.instruction.name not in ("Squeeze", "Unsqueeze", "GatherB")


def _made_step(op: Op) -> int:
    return next(param for param in op.variant.results if param.kind is Kind.MASK).lanes_type(op.attrs).mask_step


def _is_logic(op: Op) -> bool:
    return op.instruction.name in _LOGIC and bool(of_kind(op.results, Kind.MASK)) and not of_kind(op.results, Kind.REG)
