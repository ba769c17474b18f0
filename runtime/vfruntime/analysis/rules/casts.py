"""Casts that saturate otherwise than asked, leave gaps in memory, or drop lanes."""

import numpy as np

from vfruntime.analysis.flow import Flow, of_kind
from vfruntime.analysis.follower import Event, has_plain_layout, mask_step
from vfruntime.analysis.marks import bits_of, defined
from vfruntime.analysis.rule import Problem, Rule, Run
from vfruntime.enums import LoadDist, SatMode, StoreDist
from vfruntime.ir.graph import Op, Value
from vfruntime.isa.spec import Effect
from vfruntime.types import Kind

_CONVERSIONS = ("Cast", "MulsCast", "ExpSub")
_LAYOUT_ZERO = "cast with RegLayout.ZERO"


class SaturationOverridden(Rule):
    def watches(self, op: Op) -> bool:
        asks = op.instruction.key == "Cast" and op.attrs["cast_trait"].satMode is not SatMode.UNKNOWN
        return asks and self.run.flow.graph.settings.ctrl.bit60

    def visit(self, event: Event) -> None:
        if self.run.wants("saturation-overridden", event):
            settings = self.run.flow.graph.settings
            obeying = settings._replace(ctrl=settings.ctrl._replace(bit60=False))
            (changed,) = self.run.marks.rerun(event, settings=obeying)
            message = f"CTRL bit 60 is set, so this Cast ignores its {event.op.attrs['cast_trait'].satMode!r}"
            hint = "`@simd_vf(ctrl=vf.Ctrl(bit60=False))` obeys the trait; on the device, clear the bit before the call"
            self.run.suspect(Problem("saturation-overridden", message, hint), event, changed)


def _lanes(op: Op) -> tuple[int, int]:
    """Of a conversion's source and of its result."""
    return op.operand("a").type.lanes, op.results[0].type.lanes


def _layout(op: Op) -> int:
    return int((op.attrs["layout"] if "layout" in op.attrs else op.attrs["cast_trait"].layoutMode).value)


def _keeps_layout(op: Op) -> bool:
    """Whether the op works lane by lane on registers of one shape."""
    shapes = {value.type.lanes for value in of_kind(op.operands + op.results, Kind.REG)}
    made = [value.type.kind for value in op.results] == [Kind.REG]
    return made and len(shapes) == 1 and not op.instruction.moves_lanes and Effect.LOAD not in op.variant.effects


class StoredGaps(Rule):
    """A narrowing cast fills every second or fourth lane, and a plain store writes the empty ones too."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        casts = (op for op in run.flow.ops if op.instruction.key in _CONVERSIONS and not op.variant.merging)
        self._narrowing = {op for op in casts if _lanes(op)[0] < _lanes(op)[1]}

    def watches(self, op: Op) -> bool:
        stores = _stores_every_lane(op) or packed_lanes(op) > 0
        return bool(self._narrowing) and (op in self._narrowing or _keeps_layout(op) or stores)

    def visit(self, event: Event) -> None:
        casts = [datum.gaps for datum in event.of_kind(Kind.REG)]
        if event.op in self._narrowing:
            event.outputs[0].gaps = event.op
        elif Effect.STORE in event.op.variant.effects:
            if casts[0] and event.transfers and self.run.wants("cast-layout", event):
                (self._check_packing if packed_lanes(event.op) else self._check_store)(event, casts[0])
        elif casts and all(cast and casts[0] and _layout(cast) == _layout(casts[0]) for cast in casts):
            event.outputs[0].gaps = casts[0]

    def _check_packing(self, event: Event, cast: Op) -> None:
        if _layout(cast) % max(packed_lanes(event.op) // cast.results[0].type.element.size, 1):
            message = "this store keeps the low end of each lane, which the narrowing cast left empty"
            self.run.report(Problem("cast-layout", message, _LAYOUT_ZERO, [(cast.span, "cast here")]), event)

    def _check_store(self, event: Event, cast: Op) -> None:
        sources, lanes = _lanes(cast)
        size, ratio = cast.results[0].type.element.size, lanes // sources
        written = np.unique(event.transfers[0].lanes * event.transfers[0].width // size)
        gaps = written[written % ratio != _layout(cast)]
        width = event.input("mask").mask_width if mask_step(event.op) else None
        skips_gaps = len(written) > 1 and width is not None and width[0] == size * ratio  # under the source's mask
        if (len(gaps) or skips_gaps) and event.transfers[0].width <= size:
            dist = f"DIST_PACK{'4' if ratio == 4 else ''}_B{8 * size * ratio}"
            does = "stores the empty lanes" if len(gaps) else "leaves gaps in memory for the empty lanes"
            message = f"this {does} of a narrowing cast, which fills one lane in {ratio}"
            hint = f"cast to RegLayout.ZERO and store with `StoreDist.{dist}`, or merge a cast of each layout with `Or`"
            self.run.report(Problem("cast-layout", message, hint, [(cast.span, "cast here")]), event, gaps)


def packed_lanes(op: Op) -> int:
    """For a store that keeps only the low end of each lane, the bytes in a lane. For any other op, 0."""
    dist = op.attrs.get("dist")
    return int(dist.name.rpartition("_B")[2]) // 8 if isinstance(dist, StoreDist) and "PACK" in dist.name else 0


def _stores_every_lane(op: Op) -> bool:
    plain = has_plain_layout(op)
    contiguous = op.instruction.name in ("StoreAlign", "Store", "StoreUnAlign") and "dataMode" not in op.attrs
    return contiguous and plain and bool(of_kind(op.operands, Kind.REG))


class DroppedLanes(Rule):
    """A widening cast reads every second or fourth lane, and nothing reads the others of a plainly loaded register."""

    def watches(self, op: Op) -> bool:
        if op.instruction.key != "Cast" or _lanes(op)[0] <= _lanes(op)[1]:
            return False
        source, flow = op.operand("a"), self.run.flow
        readers = flow.readers(source)
        alone = all(reader.instruction.key == "Cast" and _lanes(reader) == _lanes(op) for reader in readers)
        return alone and {_layout(reader) for reader in readers} == {0} and _loaded_whole(flow, source)

    def visit(self, event: Event) -> None:
        if not self.run.wants("cast-layout", event):
            return
        sources, lanes = _lanes(event.op)
        source, ratio = event.input("a"), sources // lanes
        held = ((bits_of(source.parts[0]) != 0) & defined(source)).reshape(lanes, ratio)
        if (dropped := held[:, 1:].any(axis=1) & event.active[::ratio]).any():
            dist = f"DIST_UNPACK{'4' if ratio == 4 else ''}_B{8 * event.op.attrs['U'].size}"
            message = f"this cast reads one lane in {ratio} of what was loaded, and nothing reads the others"
            hint = f"load with `LoadDist.{dist}`, or cast once for each RegLayout"
            self.run.suspect(Problem("cast-layout", message, hint), event, dropped)


class ReadGaps(Rule):
    """An unpacking load fills only the low end of each wide lane, and a widening cast reads another part."""

    def watches(self, op: Op) -> bool:
        if op.instruction.key != "Cast" or _lanes(op)[0] <= _lanes(op)[1]:
            return False
        load = self.run.flow.source(op.operand("a"))
        dist = load and load.attrs.get("dist")
        if not isinstance(dist, LoadDist):
            return False
        bits = 8 * op.attrs["U"].size
        return _layout(op) % {f"DIST_UNPACK_B{bits}": 2, f"DIST_UNPACK4_B{bits}": 4}.get(dist.name, 1) > 0

    def visit(self, event: Event) -> None:
        message = "this cast reads the lanes that its unpacking load filled with zeros"
        self.run.report(Problem("cast-layout", message, _LAYOUT_ZERO), event)


def _loaded_whole(flow: Flow, register: Value) -> bool:
    op = flow.source(register)
    while op and _keeps_layout(op) and (sources := of_kind(op.operands, Kind.REG)) and len(flow.users[sources[0]]) == 1:
        op = flow.source(sources[0])
    return op is not None and op.instruction.name == "LoadAlign" and op.attrs.get("dist") is LoadDist.DIST_NORM
