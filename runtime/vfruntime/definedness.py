"""Which lanes are undefined, derived from an op's primitives so that no op needs a rule of its own.

A vector's shadow has one unsigned mark for each lane: zero if the lane is defined, else where its garbage came
from. Marks start at lanes loaded from outside an array, and follow the data through the program.
"""

from functools import lru_cache, reduce
from typing import Literal, NamedTuple

from vfruntime import lanes as L
from vfruntime.lanes import BOOL, LANEWISE, U8, U32, Fault, Lanes, Pointer, Program

BEYOND_SOURCE = Fault(
    "undefined-lanes",
    "an active lane was loaded from beyond the end of `{array}`, which has {size} bytes",
    "pass a longer array, or mask the tail with UpdateMask",
)

# The marks of a value are the lane-wise maximum of these terms. As a set, they stay small through long formulas.
Terms = dict[Lanes, None]


class Sink(NamedTuple):
    """Lanes that must be defined, because they reach memory, form an address, or are reduced or squeezed."""

    use: Literal["data", "address", "mixed"]
    effect: Lanes


class Shadow(NamedTuple):
    """A program that writes nothing, to run beside an op's own.

    Its inputs are the op's, then the shadow of each that is a vector, then (if `labelled`) the mark to give.
    Its outputs are the shadow of each vector output of the op, then the offending marks of each of `sinks`.
    """

    program: Program
    sinks: tuple[Sink, ...]


@lru_cache(maxsize=4096)
def shadow(program: Program, *, labelled: bool) -> Shadow:
    """With `labelled`, marks are U32 labels of the caller's, and unwritten registers are marked too.

    Without it, as in a plain call, a mark is a U8: one more than the number of the array that was too short.
    """
    tracer = _Tracer(L.argument(U32) if labelled else None)
    shadows = {x: L.argument(tracer.elem, x.count) for x in program.inputs if x.count}
    tracer.terms.update({x: {marks: None} for x, marks in shadows.items()})
    for step in program.steps:
        tracer.visit(step)
    outputs = [tracer.marks(x) for x in program.outputs if x.count] + [marks for _, marks in tracer.sinks]
    inputs = [*program.inputs, *shadows.values(), *([] if tracer.label is None else [tracer.label])]
    return Shadow(Program(inputs, (), outputs), tuple(sink for sink, _ in tracer.sinks))


def _lanes_inside(at: Pointer, like: Lanes) -> Lanes:
    room = L.minimum(L.maximum(at.array_size - at.offset, 0), like.size)
    return L.prefix(room.to(U32) >> like.elem.size.bit_length() - 1, like.count)


class _Tracer:
    def __init__(self, label: Lanes | None) -> None:
        self.label = label
        self.elem = U8 if label is None else U32
        self.terms: dict[Lanes, Terms] = {}
        self.sinks: list[tuple[Sink, Lanes]] = []

    def marks(self, node: Lanes) -> Lanes:
        terms = self.terms.get(node)
        return reduce(L.maximum, terms) if terms else L.const(0, self.elem, node.count)

    def visit(self, node: Lanes) -> None:
        if node.prim == "load":
            self.terms[node] = self._loaded(node, Pointer(*node.args[:2]), *node.args[2:])
        elif node.prim == "undefined" and self.label is not None:
            self.terms[node] = {L.splat(self.label, node.count): None}
        elif any(self.terms.get(arg) for arg in node.args):
            self._note_sinks(node)
            self.terms[node] = self._lanewise(node) if node.prim in LANEWISE else self._moved(node)

    def _loaded(self, node: Lanes, at: Pointer, held: Lanes | None = None) -> Terms:
        mark = (at.buffer + 1).to(U8) if self.label is None else self.label
        terms: Terms = {L.select(_lanes_inside(at, node), 0, mark): None}
        if held is not None and self.label is not None:  # a plain call cares only where the array ends
            places = L.table(range(0, node.size, node.elem.size), U32) + (at.offset & held.count - 1).to(U32)
            terms[L.select(places < held.count, L.permute(self.marks(held), places), 0)] = None
        return terms

    def _lanewise(self, node: Lanes) -> Terms:
        every = {term: None for arg in node.args for term in self.terms.get(arg, ())}
        if node.prim == "select":
            condition, a, b = node.args
            chooser = self.terms.get(condition, {})
            if len(chooser) < len(every) and self.terms.get(a) != self.terms.get(b):
                return {**chooser, L.select(condition, self.marks(a), self.marks(b)): None}
        elif (
            node.elem == BOOL
            and node.prim in ("and", "or")
            and self.terms.get(node.args[0]) != self.terms.get(node.args[1])
        ):
            # A defined operand that settles the result hides the other.
            a, b = node.args
            shown = (
                L.select((other if node.prim == "and" else ~other) | self.marks(other).ne(0), self.marks(x), 0)
                for x, other in ((a, b), (b, a))
                if self.terms.get(x)
            )
            return dict.fromkeys(shown)
        return every

    def _moved(self, node: Lanes) -> Terms:
        """The marks after a primitive that is not lane-wise."""
        args = node.args
        match node.prim:
            case "view" if node.count == args[0].count:
                return self.terms[args[0]]
            case "view" | "pack_bits" | "unpack_bits":
                marks = _regrouped(self.marks(args[0]), node.count)
            case "shuffle":
                marks = L.shuffle([self.marks(arg) for arg in args], node.attr)
            case "extract":
                marks = self.marks(args[0])[node.attr]
            case "splat" | "prefix":
                marks = L.splat(self.marks(args[0]), node.count)
            case "permute":
                marks = L.maximum(L.permute(self.marks(args[0]), args[1]), self.marks(args[1]))
            case "compress":
                marks = L.maximum(L.compress(self.marks(args[0]), args[1]), L.largest(self.marks(args[1])))
            case "population" | "largest":
                marks = L.largest(self.marks(args[0]))
            case "histogram":
                marks = L.splat(L.largest(self._where_active(*args)), node.count)
            case _:
                return {}
        return {marks: None}

    def _where_active(self, values: Lanes, active: Lanes) -> Lanes:
        """A lane also counts if it is not defined whether it is active."""
        return L.maximum(L.select(active, self.marks(values), 0), self.marks(active))

    def _note_sinks(self, node: Lanes) -> None:
        args = node.args
        match node.prim:
            case "store":
                # A lane outside the destination is left for the store itself to report.
                inside = _lanes_inside(Pointer(*args[:2]), args[2])
                self.sinks.append((Sink("data", node), L.select(inside, self._where_active(*args[2:]), 0)))
            case "append":
                self.sinks.append((Sink("data", node), self._where_active(args[2], L.prefix(args[3], args[2].count))))
            case "gather" | "scatter":
                self.sinks.append((Sink("address", node), self._where_active(args[2], args[-1])))
                if node.prim == "scatter":
                    self.sinks.append((Sink("data", node), self._where_active(*args[3:])))
            case "consume":
                self.sinks.append((Sink("mixed", node), self._where_active(*args)))


def _regrouped(marks: Lanes, count: int) -> Lanes:
    """The marks of the same bits cut into `count` lanes."""
    if count > marks.count:
        return L.shuffle([marks], (i * marks.count // count for i in range(count)))
    return marks if count == marks.count else _regrouped(L.maximum(marks[0::2], marks[1::2]), count)
