"""Unaligned streams that are stale or left unflushed, and AR that is inherited or left pending."""

import numpy as np

from vfruntime.analysis.flow import named, of_kind
from vfruntime.analysis.follower import Datum, Event
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.analysis.static import FLUSH_HINT, PRIME_HINT
from vfruntime.enums import GatherMaskMode
from vfruntime.ir.graph import Op
from vfruntime.lanes import BLOCK_BYTES
from vfruntime.types import Kind, StoreStream


class UnflushedStore(Rule):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._holding: dict[Datum, Event] = {}

    def watches(self, op: Op) -> bool:
        return bool(of_kind(op.operands, Kind.STORE_STREAM))

    def visit(self, event: Event) -> None:
        self._holding.pop(event.input("ureg"), None)
        (stream,) = (datum for datum in event.outputs if len(datum.parts) == len(StoreStream._fields))
        _, _, begin, end = stream.parts
        if begin < end:
            self._holding[stream] = event

    def finish(self) -> None:
        for stream, event in self._holding.items():
            _, buffer, begin, end = stream.parts
            holder = named(event.op.operand("ureg"), "its unaligned register")
            message = f"bytes {begin} to {end - 1} of `{self.run.array_name(buffer)}` stay in {holder}, unwritten"
            self.run.report(Problem("unflushed-store", message, FLUSH_HINT), event)


class StaleLoad(Rule):
    """The first bytes of an unaligned load come from its register, which may hold another block or an old copy."""

    def watches(self, op: Op) -> bool:
        return op.instruction.name == "LoadUnAlign"

    def visit(self, event: Event) -> None:
        stream, (buffer, address) = event.input("ureg"), event.address()
        skew = address % BLOCK_BYTES
        fresh = self.run.arguments.arrays[buffer][address : address + BLOCK_BYTES - skew]
        used = slice(skew, skew + len(fresh))
        stale = np.flatnonzero(stream.parts[0][used] != fresh)
        if len(stale):
            lanes = np.zeros(event.op.results[0].type.lanes, np.bool_)
            lanes[stale // event.op.attrs["T"].size] = True
            holder = named(event.op.operand("ureg"), "the unaligned register")
            message = f"{holder} is not primed with what lies at byte {address} of `{self.run.array_name(buffer)}`"
            self.run.suspect(Problem("unprimed-load", message, PRIME_HINT), event, lanes)


class SqueezeState(Rule):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._cleared = False
        self._pending: Event | None = None

    def watches(self, op: Op) -> bool:
        return (
            op.instruction.key in ("ClearSpr", "StoreUnAlign.ar") or op.attrs.get("store") is GatherMaskMode.STORE_REG
        )

    def visit(self, event: Event) -> None:
        key = event.op.instruction.key
        if key == "ClearSpr":
            self._cleared = True
        elif key == "Squeeze":
            self._pending = event
        else:
            self._pending = None
            if not self._cleared:
                message = "this store starts wherever an earlier call left AR"
                hint = "call `ClearSpr[SpecialPurposeReg.AR]()` first, or silence this if the caller does"
                self.run.report(Problem("ar-not-cleared", message, hint), event)
                self._cleared = True

    def finish(self) -> None:
        if self._pending:
            message = "no store takes this Squeeze's byte count, and the device may stall on it or leave AR as it was"
            hint = "follow it with `StoreUnAlign(dst, y, ureg)`, or use GatherMaskMode.NO_STORE_REG"
            self.run.report(Problem("unstored-squeeze", message, hint), self._pending)
