"""The operands and results of an executed op, as people read them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vfruntime.analysis.findings import describe_place
from vfruntime.analysis.follower import Datum, Event
from vfruntime.analysis.marks import defined
from vfruntime.codec import decode
from vfruntime.dtypes import PACKED, DType, hifloat8
from vfruntime.ir.graph import Graph, Value
from vfruntime.isa.spec import Effect, Param
from vfruntime.numpy_memory import Array, Transfer
from vfruntime.types import Kind, Type

_FIRST_LANES = 4
_LAST_LANES = 2


class Reading(NamedTuple):
    """One operand or result. A temporary has the name of its parameter, in angle brackets.

    `value` is an array for a register, one bool for each lane for a mask, a NumPy scalar for a scalar, and a
    description for the rest. `undefined` lists the lanes that could hold anything on the device.
    """

    name: str
    type: Type
    value: Any
    undefined: tuple[int, ...] = ()

    @property
    def has_lanes(self) -> bool:
        return self.type.kind in (Kind.REG, Kind.MASK)

    @property
    def text(self) -> str:
        """A value that has no lanes."""
        return self.value if isinstance(self.value, str) else show_lanes(self.value.reshape(1), self.type.dtype)[0]

    def texts(self, lanes: Sequence[int] | None = None) -> list[str]:
        """The chosen lanes, by default all."""
        chosen = self.value if lanes is None else self.value[list(lanes)]
        return show_lanes(chosen, self.type.dtype)

    def show(self, lanes: Sequence[int] | None = None) -> str:
        """One line with the chosen lanes, by default the first and last few."""
        if not self.has_lanes:
            return f"{self.name} = {self.text}"
        count = len(self.value)
        if lanes is None and self.type.kind is Kind.MASK:
            active = describe_place((), np.flatnonzero(self.value).tolist()) or "no lanes"
            return f"{self.name} = {'?' if self.undefined else active} of {count}"
        ends = [*range(_FIRST_LANES), *range(count - _LAST_LANES, count)]
        chosen = ends if lanes is None else [lane for lane in lanes if lane < count]
        texts = ["?" if lane in self.undefined else text for lane, text in zip(chosen, self.texts(chosen), strict=True)]
        if lanes is None:
            texts.insert(_FIRST_LANES, "...")
        return f"{self.name} = [{' '.join(texts)}]"


class Step:
    """One execution of an op. `iteration` has the index of each enclosing loop, outermost first."""

    __slots__ = ("graph", "event")

    def __init__(self, graph: Graph, event: Event) -> None:
        self.graph = graph
        self.event = event

    @property
    def op(self) -> str:
        return self.event.op.instruction.name

    @property
    def line(self) -> int:
        return self.event.op.span.line

    @property
    def iteration(self) -> tuple[int, ...]:
        return self.event.iteration

    @property
    def reads(self) -> list[Reading]:
        return readings(self.graph, self.event, written=False)

    @property
    def writes(self) -> list[Reading]:
        return readings(self.graph, self.event, written=True)

    @property
    def values(self) -> dict[str, Any]:
        """By name, what the op read and wrote. A variable that it did both to has its new value."""
        return {reading.name: reading.value for reading in self.reads + self.writes}

    @property
    def memory(self) -> str:
        """The elements that it read or wrote, in words."""
        return describe_transfers(self.graph, self.event.transfers)

    def show(self, lanes: Sequence[int] | None = None) -> str:
        shown = self.writes
        if Effect.STORE in self.event.op.variant.effects:
            shown = [
                reading for reading in self.reads if reading.type.kind is Kind.REG or (lanes and reading.has_lanes)
            ] + shown
        return "; ".join(filter(None, [*(reading.show(lanes) for reading in shown), self.memory]))

    def __repr__(self) -> str:
        return f"<{self.op} at line {self.line}, iteration {self.iteration}: {self.show()}>"


def show_lanes(lanes: Array, dtype: DType | None) -> list[str]:
    """Masks and bools show as 0 and 1, and a packed pair as both its values."""
    if lanes.dtype == np.bool_ or dtype is None:
        return list(map(str, lanes.view(np.uint8).tolist()))
    if dtype is hifloat8 or dtype in PACKED:
        return [",".join(map(str, values)) for values in decode(lanes[:, None], dtype)]
    return list(map(str, lanes.tolist() if dtype.is_integer else lanes.view(dtype.dtype)))


def readings(graph: Graph, event: Event, *, written: bool) -> list[Reading]:
    op = event.op
    sides = (
        (op.variant.results, op.results, event.outputs) if written else (op.variant.operands, op.operands, event.inputs)
    )
    return [_read(graph, event, *item) for item in zip(*sides, strict=True)]


def _read(graph: Graph, event: Event, param: Param, value: Value, datum: Datum) -> Reading:
    name, type_, first = value.name or f"<{param.name}>", value.type, datum.parts[0]
    if type_.kind in (Kind.REG, Kind.MASK):
        step = param.lanes_type(event.op.attrs).mask_step if type_.kind is Kind.MASK and param.dtype else 1
        undefined = () if datum.marks is None else tuple(np.flatnonzero(~defined(datum)[::step]).tolist())
        return Reading(
            name, type_, np.array(first[::step]).view(type_.dtype and type_.dtype.dtype or np.bool_), undefined
        )
    if type_.kind is Kind.SCALAR:
        return Reading(name, type_, first.view(type_.element.dtype))
    return Reading(name, type_, _describe(graph, type_.kind, datum.parts))


def _describe(graph: Graph, kind: Kind, parts: Sequence[Any]) -> str:
    if kind is Kind.POINTER:
        array = graph.arrays[parts[0]]
        elements, odd = divmod(int(parts[1]), array.type.element.size)
        return f"{array.name} + {parts[1]} bytes" if odd else f"{array.name} + {elements}"
    if kind is Kind.STORE_STREAM:
        return f"{parts[3] - parts[2]} bytes waiting"
    return f"{parts[0]} bytes" if kind is Kind.ADDRESS else "a block of 32 bytes"


def describe_transfers(graph: Graph, transfers: Sequence[Transfer]) -> str:
    """As in "wrote dst[64:108]". Where lanes are scattered or masked off, the range encloses them."""
    if not transfers:
        return ""
    array, verb = graph.arrays[transfers[0].buffer], "wrote" if transfers[0].writes else "read"
    touched = np.concatenate([transfer.bytes.ravel() for transfer in transfers]) // array.type.element.size
    if not len(touched):
        return f"{verb} nothing"
    start, stop, count = touched.min(), touched.max() + 1, len(np.unique(touched))
    return f"{verb} {f'{count} of ' if count < stop - start else ''}{array.name}[{start}:{stop}]"


def table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in (heading, *rows))


def show_iteration(iteration: Sequence[int]) -> str:
    return ",".join(map(str, iteration))
