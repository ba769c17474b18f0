"""Writes the text of one LLVM function. Text is many times faster to make than llvmlite's object model."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from vfruntime.lanes import F32, F64, Elem
from vfruntime.native.targets import Target

RARELY = '!prof !{!"branch_weights", i32 1, i32 2000}'
USUALLY = '!prof !{!"branch_weights", i32 2000, i32 1}'


class Val:
    """An LLVM value. In an f-string it reads as an operand with its type."""

    __slots__ = ("name", "lane", "count")

    def __init__(self, name: str, lane: str, count: int = 0) -> None:
        self.name, self.lane, self.count = name, lane, count

    def named(self, name: str) -> Val:
        """Another value of this type."""
        return Val(name, self.lane, self.count)

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def is_true(self) -> bool:
        return str(self) == "i1 1"

    @property
    def type(self) -> str:
        return vector_type(self.lane, self.count)


def vector_type(lane: str, count: int) -> str:
    return f"<{count} x {lane}>" if count else lane


def lane_type(elem: Elem) -> str:
    """Half is held as bits, since LLVM would call a library for much of what touches it."""
    return "float" if elem == F32 else "double" if elem == F64 else f"i{elem.bits}"


def _literal(bits: int, elem: Elem) -> str:
    if elem == F32:  # LLVM spells a float as the double with the same value or NaN payload
        special = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
        bits = special if bits >> 23 & 0xFF == 0xFF else struct.unpack("Q", struct.pack("d", F32.decode(bits)))[0]
    return f"0x{bits:016X}" if elem in (F32, F64) else str(bits)


def constant(bits: int, elem: Elem, count: int = 0) -> Val:
    lane, text = lane_type(elem), _literal(bits, elem)
    return Val(f"splat ({lane} {text})" if count else text, lane, count)


def constants(bits: Sequence[int], elem: Elem) -> Val:
    lane = lane_type(elem)
    return Val(f"<{', '.join([f'{lane} {_literal(each, elem)}' for each in bits])}>", lane, len(bits))


def like(value: Val, number: int) -> Val:
    """An integer constant of this value's type."""
    return value.named(f"splat ({value.lane} {number})" if value.count else str(number))


def i64(number: int) -> Val:
    return Val(str(number), "i64")


class Code:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.lines: list[str] = []
        self.allocas: list[str] = []
        self.globals: dict[str, str] = {}
        self.label = "entry"
        self._names = 0

    def fresh(self, prefix: str = "%v") -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def do(self, instruction: str) -> None:
        self.lines.append(instruction)

    def let(self, instruction: str, lane: str, count: int = 0) -> Val:
        name = self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return Val(name, lane, count)

    def binary(self, opcode: str, a: Val, b: Val | int) -> Val:
        if opcode == "and" and a.is_true and isinstance(b, Val):
            return b
        other = like(a, b) if isinstance(b, int) else b
        return self.let(f"{opcode} {a}, {other.name}", "i1" if "cmp" in opcode else a.lane, a.count)

    def select(self, condition: Val, a: Val, b: Val) -> Val:
        return a if condition.is_true else self.let(f"select {condition}, {a}, {b}", a.lane, a.count)

    def cast(self, opcode: str, x: Val, lane: str, count: int | None = None) -> Val:
        count = x.count if count is None else count
        return (
            x
            if (lane, count) == (x.lane, x.count)
            else self.let(f"{opcode} {x} to {vector_type(lane, count)}", lane, count)
        )

    def resize(self, x: Val, lane: str) -> Val:
        """Unsigned integers at another width."""
        return self.cast("zext" if int(lane[1:]) > int(x.lane[1:]) else "trunc", x, lane)

    def call(self, function: str, *args: Val, returns: Val | None = None) -> Val:
        """The result has the type of `returns`, by default that of the first argument."""
        shape = returns or args[0]
        return self.let(f"call {shape.type} @{function}({', '.join(map(str, args))})", shape.lane, shape.count)

    def splat(self, x: Val, count: int) -> Val:
        one = self.let(f"insertelement <1 x {x.lane}> poison, {x}, i64 0", x.lane, 1)
        return self.let(f"shufflevector {one}, {one.type} poison, <{count} x i32> zeroinitializer", x.lane, count)

    def shuffle(self, a: Val, b: Val | None, indices: Iterable[int | str]) -> Val:
        picks = [f"i32 {index}" for index in indices]
        other = b or f"{a.type} poison"
        return self.let(f"shufflevector {a}, {other}, <{len(picks)} x i32> <{', '.join(picks)}>", a.lane, len(picks))

    def at(self, pointer: Val, index: Val | int, lane: str = "i8") -> Val:
        """The address `index` elements on."""
        if isinstance(index, int):
            return self.at(pointer, i64(index), lane) if index else pointer
        return self.let(f"getelementptr {lane}, {pointer}, {index}", "ptr", index.count)

    def load(self, pointer: Val, lane: str, count: int = 0) -> Val:
        return self.let(f"load {vector_type(lane, count)}, {pointer}, align 1", lane, count)

    def store(self, value: Val, pointer: Val) -> None:
        self.do(f"store {value}, {pointer}, align 1")

    def masked_store(self, value: Val, pointer: Val, mask: Val) -> None:
        self.do(f"call void @llvm.masked.store({value}, ptr align 1 {pointer.name}, {mask})")

    def alloca(self, size: int) -> Val:
        name = self.fresh("%slot")
        self.allocas.append(f"{name} = alloca [{size} x i8], align 64")
        return Val(name, "ptr")

    def data(self, content: bytes) -> Val:
        """The address of constant bytes."""
        text = f'private constant [{len(content)} x i8] c"\\{content.hex(chr(92))}", align 64'
        return Val(self.globals.setdefault(text, f"@data{len(self.globals)}"), "ptr")

    def start(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.label = label

    def branch(self, condition: Val, then: str, otherwise: str, weights: str = "") -> None:
        self.do(f"br {condition}, label %{then}, label %{otherwise}{', ' if weights else ''}{weights}")

    def leave_unless(self, usual: Val, label: str) -> None:
        after = self.fresh("after")
        self.branch(usual, after, label, USUALLY)
        self.start(after)

    def jump(self, label: str) -> str:
        """Gives the block that it ends."""
        self.do(f"br label %{label}")
        return self.label

    def phi(self, *incoming: tuple[Val, str]) -> Val:
        first = incoming[0][0]
        sources = ", ".join(f"[{value.name}, %{label}]" for value, label in incoming)
        return self.let(f"phi {first.type} {sources}", first.lane, first.count)

    @contextmanager
    def unless(self, usual: Val) -> Iterator[None]:
        """Code off the hot path, after which the run goes on."""
        if usual.is_true:
            written = len(self.lines), self.label
            yield
            del self.lines[written[0] :]
            self.label = written[1]
            return
        rare, after = self.fresh("rare"), self.fresh("after")
        self.branch(usual, after, rare, USUALLY)
        self.start(rare)
        yield
        self.jump(after)
        self.start(after)

    @contextmanager
    def either(self, usual: Val) -> Iterator[Callable[[], None]]:
        """The usual code, then a call of the function given, then the rare code."""
        first, rare, after = self.fresh("usual"), self.fresh("rare"), self.fresh("after")
        self.branch(usual, first, rare, USUALLY)
        self.start(first)

        def otherwise() -> None:
            self.jump(after)
            self.start(rare)

        yield otherwise
        self.jump(after)
        self.start(after)

    @contextmanager
    def repeat(self, stop: int, step: int) -> Iterator[Val]:
        """A loop from 0 to `stop`, a positive multiple of `step`."""
        if step == stop:
            yield i64(0)
            return
        head, after, index = self.fresh("strip"), self.fresh("after"), Val(self.fresh(), "i64")
        before = self.jump(head)
        self.start(head)
        place = len(self.lines)
        self.do("")
        yield index
        following = self.binary("add nuw nsw", index, step)
        self.lines[place] = f"{index.name} = phi i64 [0, %{before}], [{following.name}, %{self.label}]"
        self.branch(self.binary("icmp eq", following, stop), after, head)
        self.start(after)
