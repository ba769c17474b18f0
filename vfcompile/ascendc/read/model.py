"""C++ types and values, each carrying its Python spelling."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from vfruntime.dtypes import ALL_DTYPES

type Bounds = tuple[int, int]

DTYPES = {"bool_" if dtype.kind == "bool" else dtype.name: dtype for dtype in ALL_DTYPES}
# A double exists only in constants.
DTYPE_BITS = {name: 8 * dtype.size for name, dtype in DTYPES.items()} | {"double": 64}
_INTEGERS = {name for name, dtype in DTYPES.items() if dtype.kind in ("bool", "int", "uint")}
_FLOATS = ("half", "bfloat16", "float32", "double")


@dataclass(frozen=True)
class Scalar:
    """A dtype, or a Python expression that gives one once the template arguments are known."""

    text: str

    @property
    def known(self) -> bool:
        return self.text in DTYPE_BITS

    @property
    def is_integer(self) -> bool:
        return self.text in _INTEGERS

    @property
    def is_float(self) -> bool:
        return self.text in _FLOATS

    @property
    def bits(self) -> int:
        return DTYPE_BITS[self.text]

    @property
    def bounds(self) -> Bounds:
        if self == BOOL:
            return 0, 1
        half = 1 << (self.bits - 1)
        return (-half, half - 1) if self.text.startswith("int") else (0, 2 * half - 1)


BOOL, UINT8, INT32, UINT32, INT64, UINT64 = map(Scalar, ("bool_", "uint8", "int32", "uint32", "int64", "uint64"))
FLOAT32, DOUBLE = Scalar("float32"), Scalar("double")
# The type of arithmetic on a template parameter's type: the kernel's compiler works it out.
DEDUCED = Scalar("<deduced>")


@dataclass(frozen=True)
class Register:
    element: Scalar
    trait: str = "RegTraitNumOne"
    spelling: str = field(default="", compare=False)

    @property
    def text(self) -> str:
        trait = "" if self.trait == "RegTraitNumOne" else f", {self.trait}"
        return f"RegTensor[{self.element.text}{trait}]"


@dataclass(frozen=True)
class Opaque:
    """A type with no parts."""

    text: str
    spelling: str = field(default="", compare=False)


MASK, ADDRESS, UNALIGN = Opaque("MaskReg"), Opaque("AddrReg"), Opaque("UnalignReg")
VOID, AUTO, STRING = Opaque("void"), Opaque("object"), Opaque("str")


@dataclass(frozen=True)
class Pointer:
    element: Scalar
    # Whether C++ holds it in a 64-bit integer, which moves by bytes.
    is_integer: bool = False
    # Whether it is `void*`, which any pointer converts to. Python sees bytes.
    is_void: bool = False

    @property
    def text(self) -> str:
        return f"UBuf[{self.element.text}]"


@dataclass(frozen=True)
class Tensor:
    """A LocalTensor, which Python knows by its address alone."""

    element: Scalar

    @property
    def text(self) -> str:
        return Pointer(self.element).text


@dataclass(frozen=True)
class Array:
    element: Type
    length: int | None

    @property
    def text(self) -> str:
        return f"tuple[{self.element.text}, ...]"


@dataclass(frozen=True)
class Enumeration:
    text: str
    members: Mapping[str, int] = field(compare=False)


@dataclass(frozen=True)
class Record:
    """A struct or a union. Its fields are read on demand, since most structs are only traits."""

    text: str
    fields: Callable[[], Mapping[str, Type]] = field(compare=False)
    construct: Callable[[list[Value], dict[str, Value]], Value] = field(compare=False)
    member: Callable[[Name], Entity | None] = field(compare=False)
    is_union: bool = False


Type = Scalar | Register | Opaque | Pointer | Tensor | Array | Enumeration | Record


def is_register(type_: Type) -> bool:
    """Whether a callee takes it by reference whatever its annotation says."""
    return isinstance(type_, Register) or type_ in (MASK, ADDRESS, UNALIGN)


class Binding(IntEnum):
    """How tightly a Python expression holds together."""

    CONDITIONAL, OR, AND, NOT, COMPARISON, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, UNARY, ATOM = range(13)


@dataclass(eq=False)
class Variable:
    name: str
    writes: int = 0
    # Which of the two Python types an unalign register needs; C++ has one for both.
    roles: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Value:
    """A Python expression whose value is that of a C++ expression of `type`.

    The Python type may differ, which spares most casts: `held` is that type, or None for a literal.
    """

    text: str
    type: Type
    binding: Binding = Binding.ATOM
    held: Scalar | None = None
    constant: int | float | None = None
    static: bool = False
    limits: Bounds | None = None
    parts: Mapping[str, Value] | None = None
    variable: Variable | None = None
    # What a cast was applied to.
    operand: Value | None = None
    # Where an element of memory is.
    address: Value | None = None

    @property
    def bounds(self) -> Bounds:
        """The least and the greatest value of an integer."""
        assert isinstance(self.type, Scalar)
        if self.constant is not None:
            return int(self.constant), int(self.constant)
        return self.limits or self.type.bounds

    def within(self, binding: int) -> str:
        """The text, in brackets if it binds less tightly than `binding`."""
        return self.text if self.binding >= binding else f"({self.text})"

    def leaves(self) -> Iterator[Value]:
        if self.parts is None:
            yield self
        else:
            for part in self.parts.values():
                yield from part.leaves()


def typed(text: str, type_: Type, *, static: bool = False, variable: Variable | None = None) -> Value:
    """A name or a call that has the same type in both languages."""
    held = type_ if isinstance(type_, Scalar) else None
    return Value(text, type_, held=held, static=static, variable=variable)


@dataclass(frozen=True)
class Callables:
    """The functions that a name can mean, with its template arguments."""

    call: Callable[[list[Value]], Value]
    as_value: Callable[[], Value]


type Entity = Value | Type | Callables


class Name(NamedTuple):
    """An unqualified name, with its template arguments evaluated."""

    text: str
    arguments: list[Entity] | None = None
