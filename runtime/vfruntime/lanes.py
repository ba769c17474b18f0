"""The lane primitives, in which every instruction's meaning is written.

Nothing is computed here. An instruction's semantics run once on symbolic `Lanes` and leave a `Program`,
which each engine translates. So only the primitives exist twice, and this module is their specification.
"""

import struct
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import Any, Literal, NamedTuple

SCALAR = 0  # the lane count of a value that is not a vector
BLOCK_BYTES = 32


class Elem(NamedTuple):
    """What a lane holds. F16 is storage: it converts to and from F32, but has no arithmetic."""

    kind: Literal["b", "i", "u", "f"]
    bits: int

    def __repr__(self) -> str:
        return f"{self.kind}{self.bits}"

    @property
    def size(self) -> int:
        return self.bits // 8

    @property
    def unsigned(self) -> Elem:
        return Elem("u", self.bits)

    @property
    def signed(self) -> Elem:
        return Elem("i", self.bits)

    @property
    def lowest(self) -> int:
        return -(1 << self.bits - 1) if self.kind == "i" else 0

    @property
    def highest(self) -> int:
        return self.lowest + (1 << self.bits) - 1

    def encode(self, number: float) -> int:
        """The bits of a number. Integers wrap; floats round to nearest."""
        if self.kind == "f":
            return int.from_bytes(struct.pack(_FLOAT_FORMATS[self.bits], number), "little")
        if not isinstance(number, int):
            raise TypeError(f"{number!r} is not a constant of {self}")
        return number & (1 << self.bits) - 1

    def decode(self, bits: int) -> Any:
        if self.kind == "f":
            return struct.unpack(_FLOAT_FORMATS[self.bits], bits.to_bytes(self.size, "little"))[0]
        return bits - (1 << self.bits) if bits > self.highest else bits


_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
BOOL = Elem("b", 1)
I8, I16, I32, I64 = (Elem("i", bits) for bits in (8, 16, 32, 64))
U8, U16, U32, U64 = (Elem("u", bits) for bits in (8, 16, 32, 64))
F16, F32, F64 = (Elem("f", bits) for bits in (16, 32, 64))

type Operand = "Lanes | int | float"


class Lanes:
    """A symbolic scalar or vector: the primitive `prim` applied to `args`, with a compile-time `attr`.

    The operands of a lane-wise primitive have one element type and lane count; Python numbers and scalars
    are spread to fit. Integers wrap. Float arithmetic is IEEE 754, to nearest even, with subnormals; but the
    bits of a NaN that it makes are unspecified, so pass a result through `canonical` before they can be seen.
    """

    __slots__ = ("prim", "args", "attr", "elem", "count")

    def __init__(self, prim: str, args: tuple[Lanes, ...], elem: Elem, count: int, attr: Any = None) -> None:
        self.prim = prim
        self.args = args
        self.elem = elem
        self.count = count
        self.attr = attr

    def __repr__(self) -> str:
        return f"<{self.prim} {self.count or ''}{'x' if self.count else ''}{self.elem}>"

    def __bool__(self) -> bool:
        raise TypeError("lanes have no value yet: use select")

    @property
    def size(self) -> int:
        """Bytes in all lanes."""
        return self.elem.size * (self.count or 1)

    def __add__(self, other: Operand) -> Lanes:
        return _lanewise("add", self, other)

    def __radd__(self, other: Operand) -> Lanes:
        return _lanewise("add", other, self)

    def __sub__(self, other: Operand) -> Lanes:
        return _lanewise("sub", self, other)

    def __rsub__(self, other: Operand) -> Lanes:
        return _lanewise("sub", other, self)

    def __mul__(self, other: Operand) -> Lanes:
        return _lanewise("mul", self, other)

    def __rmul__(self, other: Operand) -> Lanes:
        return _lanewise("mul", other, self)

    def __truediv__(self, other: Operand) -> Lanes:
        """Integers round toward zero; x / 0 has all bits set, and lowest / -1 is lowest."""
        return _lanewise("div", self, other)

    def __rtruediv__(self, other: Operand) -> Lanes:
        return _lanewise("div", other, self)

    def __and__(self, other: Operand) -> Lanes:
        return _lanewise("and", self, other)

    def __or__(self, other: Operand) -> Lanes:
        return _lanewise("or", self, other)

    def __xor__(self, other: Operand) -> Lanes:
        return _lanewise("xor", self, other)

    def __invert__(self) -> Lanes:
        return self ^ -1

    def __lshift__(self, other: Operand) -> Lanes:
        """Both shifts take their count modulo the width."""
        return _lanewise("shl", self, other)

    def __rshift__(self, other: Operand) -> Lanes:
        """Arithmetic for signed lanes, logical for unsigned."""
        return _lanewise("shr", self, other)

    def __neg__(self) -> Lanes:
        """On floats (F16 too) this and `abs` touch the sign bit alone."""
        return _lanewise("neg", self)

    def __abs__(self) -> Lanes:
        return _lanewise("abs", self)

    def eq(self, other: Operand) -> Lanes:
        return _lanewise("eq", self, other, result=BOOL)

    def ne(self, other: Operand) -> Lanes:
        """The only comparison that is true of a NaN."""
        return _lanewise("ne", self, other, result=BOOL)

    def __lt__(self, other: Operand) -> Lanes:
        return _lanewise("lt", self, other, result=BOOL)

    def __le__(self, other: Operand) -> Lanes:
        return _lanewise("le", self, other, result=BOOL)

    def __gt__(self, other: Operand) -> Lanes:
        return _lanewise("lt", other, self, result=BOOL)

    def __ge__(self, other: Operand) -> Lanes:
        return _lanewise("le", other, self, result=BOOL)

    def to(self, elem: Elem) -> Lanes:
        """Convert each value. Integers extend or wrap, BOOL gives 0 or 1, and floats round to nearest even.

        A float becomes an integer by truncation, and gives an unspecified one unless it fits.
        """
        if elem == BOOL or (F16 in (elem, self.elem) and {elem, self.elem} - {F16, F32}):
            raise TypeError(f"no conversion from {self.elem} to {elem}")
        return self if elem == self.elem else Lanes("convert", (self,), elem, self.count)

    def view(self, elem: Elem) -> Lanes:
        """The same bytes, little-endian, as lanes of another type."""
        if BOOL in (elem, self.elem) or self.size % elem.size or not (self.count or elem.size == self.size):
            raise TypeError(f"cannot view {self} as {elem}")
        return self if elem == self.elem else Lanes("view", (self,), elem, self.count and self.size // elem.size)

    def __getitem__(self, index: int | slice) -> Lanes:
        """One lane as a scalar, or a slice of lanes as a vector."""
        if isinstance(index, slice):
            return shuffle([self], range(self.count)[index])
        return Lanes("extract", (self,), self.elem, SCALAR, range(self.count)[index])


# Each result lane of these depends on the same lane of each operand, and on nothing else.
LANEWISE = frozenset(
    {"add", "sub", "mul", "div", "sqrt", "fma", "min", "max", "neg", "abs", "round", "flush", "canonical"}
    | {"and", "or", "xor", "shl", "shr", "eq", "ne", "lt", "le", "select", "convert", "nearest_integer", "odd"}
)


def _spread(operands: Sequence[Operand], count: int = SCALAR) -> tuple[Lanes, ...]:
    values = [operand for operand in operands if isinstance(operand, Lanes)]
    elem = values[0].elem
    count = max(count, *(value.count for value in values))
    if any(value.elem != elem or value.count not in (SCALAR, count) for value in values):
        raise TypeError(f"operands do not match: {operands}")
    return tuple(splat(x, count) if isinstance(x, Lanes) else const(x, elem, count) for x in operands)


def _lanewise(prim: str, *operands: Operand, result: Elem | None = None, attr: Any = None) -> Lanes:
    args = _spread(operands)
    if args[0].elem == F16 and prim not in ("neg", "abs", "canonical"):
        raise TypeError(f"{prim} needs F32 lanes, not F16")
    return Lanes(prim, args, result or args[0].elem, args[0].count, attr)


def const(number: float, elem: Elem, count: int = SCALAR) -> Lanes:
    """The same number in every lane. `attr` has its bits."""
    return Lanes("const", (), elem, count, elem.encode(number))


def const_bits(bits: int, elem: Elem, count: int = SCALAR) -> Lanes:
    return Lanes("const", (), elem, count, bits & (1 << elem.bits) - 1)


def table(numbers: Iterable[float], elem: Elem) -> Lanes:
    """A number for each lane. `attr` has their bits."""
    bits = tuple(map(elem.encode, numbers))
    return Lanes("table", (), elem, len(bits), bits)


def undefined(elem: Elem, count: int) -> Lanes:
    """All bits set here, but anything on the device."""
    return Lanes("undefined", (), elem, count)


def splat(scalar: Lanes, count: int) -> Lanes:
    return scalar if scalar.count == count else Lanes("splat", (scalar,), scalar.elem, count)


def select(condition: Lanes, if_true: Operand, if_false: Operand) -> Lanes:
    """Keeps the chosen operand's bits."""
    a, b = _spread((if_true, if_false), condition.count)
    if condition.elem != BOOL or condition.count not in (SCALAR, a.count):
        raise TypeError(f"{condition} cannot choose among {a}")
    return Lanes("select", (splat(condition, a.count), a, b), a.elem, a.count)


def minimum(a: Operand, b: Operand) -> Lanes:
    """On floats this and `maximum` give a NaN if either operand is one, and put -0 below +0."""
    return _lanewise("min", a, b)


def maximum(a: Operand, b: Operand) -> Lanes:
    return _lanewise("max", a, b)


def sqrt(x: Lanes) -> Lanes:
    return _lanewise("sqrt", x)


def fma(a: Operand, b: Operand, c: Operand) -> Lanes:
    """a * b + c on F32, rounded once. It is slow in the interpreter."""
    return _lanewise("fma", a, b, c)


def integral(x: Lanes, mode: Literal["rint", "floor", "ceil", "trunc"]) -> Lanes:
    """Round a float to a whole number of the same type, keeping the sign of zero."""
    return _lanewise("round", x, attr=mode)


def nearest_integer(x: Lanes, within: Elem) -> Lanes:
    """F32 lanes rounded to even and clamped to the range of an integer type, as I32. A NaN gives 0."""
    return _lanewise("nearest_integer", x, result=I32, attr=within)


def rounded_to_odd(rounded: Lanes, exact: Lanes) -> Lanes:
    """Gives `rounded`, and declares that these F16 lanes are the F32 lanes `exact`, rounded to odd."""
    return Lanes("odd", (rounded, exact), F16, rounded.count)


def flush(x: Lanes) -> Lanes:
    """An F32 subnormal becomes the zero of its sign."""
    return _lanewise("flush", x)


def canonical(x: Lanes) -> Lanes:
    """Every NaN becomes the one with all bits but the sign set."""
    return _lanewise("canonical", x)


def shuffle(sources: Sequence[Lanes], indices: Iterable[int]) -> Lanes:
    """Lane i is lane `indices[i]` of the source vectors laid end to end."""
    picks = tuple(indices)
    total = sum(source.count for source in sources)
    if any(s.elem != sources[0].elem or not s.count for s in sources) or not 0 <= min(picks) <= max(picks) < total:
        raise TypeError(f"cannot shuffle {sources}")
    return Lanes("shuffle", tuple(sources), sources[0].elem, len(picks), picks)


def concat(*vectors: Lanes) -> Lanes:
    return shuffle(vectors, range(sum(vector.count for vector in vectors)))


def interleave(*vectors: Lanes) -> Lanes:
    """a0 b0 a1 b1 and so on."""
    count = vectors[0].count
    return shuffle(vectors, (k * count + i for i in range(count) for k in range(len(vectors))))


def dilate(x: Lanes, factor: int, position: int = 0) -> Lanes:
    """Lane i moves to lane `i * factor + position`, and the other lanes are zero."""
    zeros = const_bits(0, x.elem, x.count)
    return x if factor == 1 else interleave(*(x if k == position else zeros for k in range(factor)))


def permute(source: Lanes, indices: Lanes) -> Lanes:
    """Lane i is `source[indices[i] % source.count]`. Indices are unsigned, and that count a power of two."""
    return Lanes("permute", (source, indices), source.elem, indices.count)


def compress(x: Lanes, active: Lanes) -> Lanes:
    """The active lanes in order, then zeros."""
    return Lanes("compress", (x, active), x.elem, x.count)


def prefix(length: Lanes, count: int) -> Lanes:
    """`count` BOOL lanes, of which those below the U32 scalar `length` are true."""
    if length.elem != U32 or length.count:
        raise TypeError(f"a length is a U32 scalar, not {length}")
    return Lanes("prefix", (length,), BOOL, count)


def population(active: Lanes) -> Lanes:
    """How many lanes are true, as a U32 scalar."""
    return Lanes("population", (active,), U32, SCALAR)


def largest(x: Lanes) -> Lanes:
    """The largest of unsigned lanes, as a scalar."""
    return Lanes("largest", (x,), x.elem, SCALAR)


def pack_bits(bits: Lanes) -> Lanes:
    """BOOL lane k becomes bit k % 8 of U8 lane k // 8."""
    return Lanes("pack_bits", (bits,), U8, bits.count // 8)


def unpack_bits(packed: Lanes) -> Lanes:
    return Lanes("unpack_bits", (packed.view(U8),), BOOL, packed.size * 8)


def histogram(values: Lanes, active: Lanes) -> Lanes:
    """256 U16 lanes: lane v counts the active U8 lanes that hold v."""
    return Lanes("histogram", (values, active), U16, 256)


class Pointer(NamedTuple):
    """A place in memory: which array (U32, its position among the pointer parameters) and a byte offset (I64)."""

    buffer: Lanes
    offset: Lanes

    def plus(self, count: Lanes | int) -> Pointer:
        """The place `count` bytes on."""
        return Pointer(self.buffer, self.offset + (count.to(I64) if isinstance(count, Lanes) else count))

    @property
    def array_size(self) -> Lanes:
        """The bytes in the whole array, as I64."""
        return Lanes("size", (self.buffer,), I64, SCALAR)


class Core(IntEnum):
    """The U64 registers that belong to a core, and so to a thread, rather than to a call."""

    AR = 0
    SQUEEZED = 1  # one more than the byte count that a squeeze left for its store; 0 if there is none
    MASK0 = 2
    MASK1 = 3


class Fault(NamedTuple):
    """Something that stops a run, or that it warns of. The texts may use {array}, {offset}, {size}, {value}."""

    code: str
    message: str
    hint: str = ""


WRITE_OUTSIDE = Fault(
    "out-of-bounds",
    "an active lane writes at byte {offset} of `{array}`, which has {size} bytes",
    "mask the tail with UpdateMask, or pass a larger array",
)
READ_OUTSIDE = Fault(
    "out-of-bounds",
    "an active lane reads at byte {offset} of `{array}`, which has {size} bytes",
    "check the indices, and mask the lanes that hold none",
)


class Effects:
    """Records the primitives that must happen in order.

    No primitive touches a byte outside its array. One that would writes nothing, and faults with
    WRITE_OUTSIDE or READ_OUTSIDE at the byte offset of its lowest such active lane.
    """

    def __init__(self) -> None:
        self.recorded: list[Lanes] = []

    def _record(
        self, prim: str, args: Sequence[Lanes], elem: Elem = BOOL, count: int = SCALAR, attr: Any = None
    ) -> Lanes:
        self.recorded.append(Lanes(prim, tuple(args), elem, count, attr))
        return self.recorded[-1]

    def load(self, at: Pointer, elem: Elem, count: int, held: Lanes | None = None) -> Lanes:
        """A vector from memory. This never faults: bytes outside the array read as 0xFF.

        `held` stands in for the aligned 32 bytes in which `at` lies. The vector is then at least that long.
        """
        return self._record("load", at if held is None else (*at, held), elem, count)

    def store(self, at: Pointer, values: Lanes, active: Lanes | None = None) -> None:
        """Write the active lanes of a vector, by default all."""
        self._record("store", (*at, values, const(1, BOOL, values.count) if active is None else active))

    def gather(self, at: Pointer, indices: Lanes, active: Lanes, elem: Elem) -> Lanes:
        """An active lane is the element `indices[i]` (U32) elements on; the others are zero."""
        return self._record("gather", (*at, indices, active), elem, indices.count)

    def scatter(self, at: Pointer, indices: Lanes, values: Lanes, active: Lanes) -> None:
        """The inverse of `gather`. Among equal indices the highest lane wins."""
        self._record("scatter", (*at, indices, values, active))

    def append(self, at: Pointer, data: Lanes, length: Lanes, held: Lanes, begin: Lanes) -> Lanes:
        """Continue a stream that reaches memory only up to a 32-byte boundary.

        The stream's unwritten bytes start at offset `begin`, in the same block as `at` and not after it.
        Those before `at` are `held[offset % 32]`; then come the first `length` (U32, capped) bytes of `data`.
        All below the last boundary are written. The result holds the rest as `held` did, and its other lanes
        are unspecified. It faults, at the first such byte, if any of the `length` bytes lies outside.
        `at` must be a multiple of the size of a lane of `data`, which is the `attr`.
        """
        return self._record("append", (*at, data.view(U8), length, held, begin), U8, BLOCK_BYTES, data.elem.size)

    def read(self, register: Core) -> Lanes:
        return self._record("read", (), U64, SCALAR, register)

    def write(self, register: Core, value: Lanes) -> None:
        self._record("write", (value.to(U64),), attr=register)

    def require(self, holds: Lanes, fault: Fault, at: Pointer | None = None, value: Lanes | None = None) -> None:
        """Stop the run unless the BOOL scalar holds."""
        self._record("require", (holds, *_details(at, value)), attr=fault)

    def expect(self, holds: Lanes, fault: Fault, at: Pointer | None = None, value: Lanes | None = None) -> None:
        """As `require`, but the run goes on, and warns afterwards of the first failure here."""
        self._record("expect", (holds, *_details(at, value)), attr=fault)

    def consume(self, values: Lanes, active: Lanes) -> None:
        """Does nothing, but declares that the active lanes are mixed with others and so must be defined."""
        self._record("consume", (values, active))

    def show(self, render: Callable[..., str], *values: Lanes) -> None:
        """Print what `render` makes of the values as NumPy data. Only the interpreter has this primitive."""
        self._record("show", values, attr=render)


def _details(at: Pointer | None, value: Lanes | None) -> tuple[Lanes, Lanes, Lanes]:
    """The buffer, offset and I64 value for a fault's message. The buffer is NO_BUFFER where there is none."""
    buffer, offset = at or (const(NO_BUFFER, U32), const(0, I64))
    return buffer, offset, const(0, I64) if value is None else value.to(I64)


NO_BUFFER = U32.highest


class Program:
    """Straight-line primitives. `steps` has all but the inputs, each after its operands, effects in order."""

    __slots__ = ("inputs", "effects", "outputs", "steps")

    def __init__(self, inputs: Sequence[Lanes], effects: Sequence[Lanes], outputs: Sequence[Lanes]) -> None:
        self.inputs = tuple(inputs)
        self.effects = tuple(effects)
        self.outputs = tuple(outputs)
        self.steps = in_order([*effects, *outputs], set(inputs))


def argument(elem: Elem, count: int = SCALAR) -> Lanes:
    """An input of a program."""
    return Lanes("input", (), elem, count)


def in_order(roots: Sequence[Lanes], seen: set[Lanes]) -> list[Lanes]:
    """All that the roots need and that is not yet `seen`, operands first. Adds it to `seen`."""
    order = []
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, ready = stack.pop()
        if ready:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack += [(arg, False) for arg in reversed(node.args) if arg not in seen]
    return order
