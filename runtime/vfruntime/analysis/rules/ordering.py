"""Finds accesses to the same bytes that neither a register nor a barrier keeps in order.

Each access gets a bit, and each value and access knows the set of accesses that are over before it can start.
A load that races counts only if the lanes that hold the contested bytes come to matter.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vfruntime.analysis.barriers import (
    SCALARS,
    STORES,
    access_class,
    describe_race,
    ordered_pairs,
    share_register,
    verb,
)
from vfruntime.analysis.findings import describe_place
from vfruntime.analysis.follower import Event, changeable_arrays
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.enums import MemType
from vfruntime.ir.graph import Op
from vfruntime.numpy_memory import Array, Transfer
from vfruntime.types import Kind

_PAGE = 256
type Footprint = dict[int, int]  # for each page of host memory, a bit for each byte
_SAME_REGISTER = "; the vendor says that using one register orders them, but its compiler picks the registers"


class Access(NamedTuple):
    bit: int
    kind: MemType
    op: Op
    iteration: tuple[int, ...]
    number: int  # of its event
    buffer: int


type Races = dict[Access, Footprint]
type _Latest = dict[tuple[Op, int], tuple[Access, int]]  # with the bytes that no store has written since
type Overwrites = dict[int, list[tuple[Access, Array]]]


class Ordering(Rule):
    """`overwritten` lists, by event number, the later stores that race with a load, and for which offsets.

    They are found too late to follow the load's lanes, so a second run takes them as `foreseen`.
    """

    def __init__(self, run: Run, foreseen: Overwrites) -> None:
        super().__init__(run)
        self.foreseen = foreseen
        self.overwritten: Overwrites = defaultdict(list)
        changeable = changeable_arrays(run.flow.graph, run.arguments)
        self._bases = {buffer: run.arguments.arrays[buffer].ctypes.data for buffer in changeable}
        self._kinds = {op: kind for op in run.flow.ops if (kind := access_class(op))}
        self._pairs = {op: pairs for op in run.flow.ops if (pairs := ordered_pairs(op))}
        self._issued: dict[MemType, int] = defaultdict(int)  # the accesses of a class so far, and all before them
        self._awaited: dict[MemType, int] = defaultdict(int)  # what barriers make a class wait for
        self._bits = 0
        self._last_barrier: Event | None = None
        # By page, the latest accesses to its bytes. They are kept apart, so that a load never looks at other loads.
        self._loads: dict[int, _Latest] = defaultdict(dict)
        self._stores: dict[int, _Latest] = defaultdict(dict)

    def watches(self, op: Op) -> bool:
        return bool(op.operands) or op in self._pairs

    def visit(self, event: Event) -> None:
        after = 0
        for datum in event.inputs:
            if datum.after:
                after = after | datum.after if after else datum.after
        if kind := self._kinds.get(event.op):
            after = self._access(event, kind, after)
            for value, datum in zip(event.op.results, event.outputs, strict=True):
                if value.type.kind not in (Kind.POINTER, Kind.ADDRESS):  # these move on without waiting
                    datum.after = after
        elif after:
            for datum in event.outputs:
                datum.after = after
        for earlier, later in self._pairs.get(event.op, ()):
            self._awaited[later] |= self._issued[earlier]
            self._last_barrier = event

    def _access(self, event: Event, kind: MemType, after: int) -> int:
        after |= self._awaited[kind]
        if footprint := self._footprint(event):
            access = Access(self._bits, kind, event.op, event.iteration, event.number, event.transfers[0].buffer)
            self._bits += 1
            races = self._races(access, footprint, after)
            self._judge(event, access, races)
            self._remember(access, footprint)
            after |= 1 << access.bit
            # Going on as if the barrier were there avoids reporting one mistake twice.
            for earlier in {other.kind for other in races}.intersection(STORES):
                after |= self._issued[earlier]
        for same in SCALARS if kind in SCALARS else ():
            self._awaited[same] |= after
        self._issued[kind] |= after
        return after

    def _footprint(self, event: Event) -> Footprint:
        pages: Footprint = defaultdict(int)
        for transfer in event.transfers:
            if transfer.buffer in self._bases:
                for offset, length in _stretches(transfer):
                    page, skip = divmod(self._bases[transfer.buffer] + offset, _PAGE)
                    bits = (1 << length) - 1 << skip
                    while bits:
                        bits, inside = divmod(bits, 1 << _PAGE)
                        pages[page] |= inside
                        page += 1
        return pages

    def _races(self, access: Access, footprint: Footprint, after: int) -> Races:
        races: Races = defaultdict(lambda: defaultdict(int))
        for pages in (self._stores, self._loads) if access.kind in STORES else (self._stores,):
            for page, bits in footprint.items():
                for other, touched in pages[page].values():
                    if bits & touched and not after >> other.bit & 1:
                        races[other][page] |= bits & touched
        return races

    def _remember(self, access: Access, footprint: Footprint) -> None:
        writes = access.kind in STORES
        for page, bits in footprint.items():
            for pages in (self._stores, self._loads) if writes else ():
                pages[page] = {key: (other, left) for key, (other, old) in pages[page].items() if (left := old & ~bits)}
            (self._stores if writes else self._loads)[page][access.op, bits] = access, bits

    def _judge(self, event: Event, access: Access, races: Races) -> None:
        for other, contested in races.items():
            if access.kind not in STORES:
                self._doubt_load(event, access, other, self._offsets(access, contested))
            elif other.kind in STORES:
                self.run.report(self._problem(access, other), event)
            else:
                self.overwritten[other.number].append((access, self._offsets(other, contested)))
        for store, offsets in self.foreseen.get(event.number, ()):
            self._doubt_load(event, access, store, offsets)

    def _offsets(self, load: Access, contested: Footprint) -> Array:
        base = self._bases[load.buffer]
        return np.concatenate([_set_bits(bits) + (page * _PAGE - base) for page, bits in contested.items()])

    def _problem(self, access: Access, other: Access) -> Problem:
        array = self.run.array_name(access.buffer)
        earlier, later = sorted((access, other))
        message, hint = describe_race(earlier.kind, later.kind, array, at_earlier=access is earlier)
        label = ", ".join(filter(None, (f"that {verb(other.kind)}", describe_place(other.iteration))))
        related = [(other.op.span, label)]
        if self._last_barrier and earlier.number < self._last_barrier.number < later.number:
            related.append((self._last_barrier.op.span, "this barrier orders other kinds of access"))
        if share_register(access.op, other.op):
            return Problem("missing-barrier", message + _SAME_REGISTER, hint, related, "note")
        return Problem("missing-barrier", message, hint, related)

    def _doubt_load(self, event: Event, load: Access, store: Access, offsets: Array) -> None:
        """Load again with the contested bytes inverted: the lanes that change are those at risk."""
        problem = self._problem(load, store)
        if not self.run.findings.wants(problem.code, event.op.span, problem.severity):
            return
        if event.op.results[0].type.kind is Kind.SCALAR:
            self.run.report(problem, event)
            return
        array = self.run.arguments.arrays[load.buffer]
        array[offsets] ^= 0xFF
        changed = self.run.marks.rerun(event)
        array[offsets] ^= 0xFF
        vectors = (datum for datum in event.outputs if datum.is_vector)  # they come before any pointer
        for datum, lanes in zip(vectors, changed, strict=False):
            self.run.suspect(problem, event, lanes, datum)


def _stretches(transfer: Transfer) -> Iterator[tuple[int, int]]:
    """The offset and length of each run of bytes."""
    offsets, width = transfer.offsets, transfer.width
    ascending = transfer.prim not in ("gather", "scatter")
    if len(offsets) and ascending and offsets[-1] - offsets[0] == (len(offsets) - 1) * width:
        yield int(offsets[0]), len(offsets) * width
    else:
        yield from ((offset, width) for offset in offsets.tolist())


def _set_bits(bits: int) -> Array:
    return np.flatnonzero(
        np.unpackbits(np.frombuffer(bits.to_bytes(_PAGE // 8, "little"), np.uint8), bitorder="little")
    )
