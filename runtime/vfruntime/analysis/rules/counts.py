"""The count of an UpdateMask runs out too early, or not at all."""

from typing import NamedTuple

import numpy as np

from vfruntime.analysis.flow import named
from vfruntime.analysis.follower import Datum, Event, has_plain_layout, mask_step
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.ir.graph import Op
from vfruntime.isa.spec import Effect
from vfruntime.types import REGISTER_BYTES, Kind


class Counts(Rule):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._remaining: dict[Datum, Event] = {}  # counts that no op has read, by the UpdateMask that left them
        self._latest_with: dict[int, int] = {}  # the number of the last UpdateMask that started from each count
        self._followers: dict[Datum, list[tuple[int, int]]] = {}  # for their masks, the place after each store
        self._starts: set[tuple[int, int]] = set()  # of every store
        self._counters = {op for op in run.flow.ops if op.instruction.key == "UpdateMask"}
        self._readers = {reader for op in self._counters for reader in run.flow.readers(op.results[1])}

    def watches(self, op: Op) -> bool:
        stores = bool(op.variant.effects & (Effect.STORE | Effect.SCALAR_STORE))
        return op in self._counters or op in self._readers or (stores and bool(self._counters))

    def visit(self, event: Event) -> None:
        for datum in event.inputs:
            if earlier := self._remaining.pop(datum, None):
                del self._followers[earlier.outputs[0]]
        if event.op in self._counters:
            self._update(event)
        elif event.transfers and len(offsets := event.transfers[0].offsets):
            buffer, width = event.transfers[0].buffer, event.transfers[0].width
            self._starts.add((buffer, int(offsets[0])))
            for mask in event.of_kind(Kind.MASK):
                if mask in self._followers:
                    self._followers[mask].append((buffer, int(offsets[-1]) + width))

    def _update(self, event: Event) -> None:
        (count,), (mask, left) = event.inputs, event.outputs
        self._latest_with[int(count.parts[0])] = event.number
        if not count.parts[0] and count.counted and event.loop_run > count.counted[1]:
            message = f"{named(event.op.operands[0], 'the count')} was used up before this loop, so every mask is empty"
            related = [(count.counted[0].span, "used up here")] * (count.counted[0] is not event.op)
            self.run.report(Problem("empty-mask", message, "give each pass its own copy of the count", related), event)
        left.counted, mask.counter = (event.op, event.loop_run), event
        if left.parts[0] and event.loop_run and self.run.flow.copies[event.op.results[1]]:
            self._remaining[left] = event
            self._followers[mask] = []

    def finish(self) -> None:
        for left, event in self._remaining.items():
            count = int(left.parts[0])
            if self._latest_with.get(count, 0) < event.number and self._leaves_room(self._followers[event.outputs[0]]):
                name = named(event.op.results[1], "the count")
                message = f"the loop ends with {count} of {name} left over, so as many elements are not processed"
                hint = "repeat `vf.CeilDivision(count, vf.lanes(T))` times"
                self.run.report(Problem("count-left-over", message, hint), event)

    def _leaves_room(self, ends: list[tuple[int, int]]) -> bool:
        """False if each store under the last mask filled its array, or another store went on from there."""
        arrays = self.run.arguments.arrays
        return not ends or any(end < arrays[buffer].size and (buffer, end) not in self._starts for buffer, end in ends)


class _Start(NamedTuple):
    """A store's first run in a loop, and the byte up to which the count that it had then would take it."""

    loop_run: int
    buffer: int
    offset: int
    written_to: int
    due_to: int


class SpentTwice(Rule):
    """A store's mask is empty before the store has covered its count: each iteration takes too much from it.

    Or it is empty at an address that is no whole number of registers on: a row's count was not set again for the next.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._starts: dict[Op, _Start] = {}

    def watches(self, op: Op) -> bool:
        return op.instruction.name == "StoreAlign" and mask_step(op) is not None and "dataMode" not in op.attrs

    def visit(self, event: Event) -> None:
        counter, start = event.input("mask").counter, self._starts.get(event.op)
        if counter is None or not event.loop_run or counter.loop_run != event.loop_run:
            return
        count = int(counter.inputs[0].parts[0])
        if start is None or start.loop_run != event.loop_run:
            self._start(event, counter, count)
        elif not count:
            self._check(event, counter, start)

    def _check(self, event: Event, counter: Event, start: _Start) -> None:
        (buffer, offset), name = event.address(), named(counter.op.operands[0], "the count")
        if buffer != start.buffer or start.written_to == start.offset:
            return
        if start.written_to <= offset < start.due_to:
            message = f"{name} runs out early, so this store's mask is empty before it has covered that many"
            hint = "each `UpdateMask` takes a register's worth from its count: call it once, and reuse the mask"
        elif has_plain_layout(event.op) and (offset - start.offset) % REGISTER_BYTES and counter.inputs[0].counted:
            message = f"an earlier row used up {name}, so this store's mask is empty"
            hint = "make the mask once, before the loop, or copy the count for each row"
        else:
            return
        self.run.report(Problem("empty-mask", message, hint, [(counter.op.span, "made here")]), event)

    def _start(self, event: Event, counter: Event, count: int) -> None:
        lanes, (buffer, offset) = len(event.active), event.address()
        written = sum(len(transfer.offsets) * transfer.width for transfer in event.transfers)
        in_step = lanes == counter.op.variant.results[0].lanes_type(counter.op.attrs).lanes
        due = count * written // lanes if in_step and np.all(event.active) else 0
        self._starts[event.op] = _Start(event.loop_run, buffer, offset, offset + written, offset + due)
