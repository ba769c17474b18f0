"""C++ expressions and types, and the expressions that are no arithmetic: literals, views and addresses."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from vfruntime.dtypes import DType, bool_, int32, int64, uint32, uint64
from vfruntime.enums import RegTraitNumTwo
from vfruntime.types import Kind, Type, scalar_type

REG = "AscendC::Reg::"
Bounds = tuple[int, int]
_INTEGER_LITERAL = re.compile(r"-?(\d+|0x[\dA-F]+)U?L?|\(-(2147483647|9223372036854775807L) - 1\)")


class Level(IntEnum):
    """How loosely an expression binds. Shifts and bitwise operators share a level, so they always get brackets."""

    ATOM = auto()
    UNARY = auto()
    PRODUCT = auto()
    SUM = auto()
    BITS = auto()
    COMPARISON = auto()
    LOGIC = auto()
    CHOICE = auto()


class Expr(NamedTuple):
    """`type` is the one that C++ gives the text. An integer may have another than in the graph, but never another
    value, and that lies within `bounds`. `parts` has the operand of a cast that keeps the bits, or those of `p + n`.
    """

    text: str
    type: Type
    level: Level = Level.ATOM
    bounds: Bounds = (0, 0)
    parts: tuple[Expr, ...] = ()

    @property
    def dtype(self) -> DType:
        return self.type.element

    @property
    def is_literal(self) -> bool:
        return _INTEGER_LITERAL.fullmatch(self.text) is not None

    def within(self, level: Level) -> str:
        return self.text if self.level <= level else f"({self.text})"


def is_whole(dtype: DType) -> bool:
    return dtype.is_integer or dtype is bool_


def limits(dtype: DType) -> Bounds:
    return (dtype.elem.lowest, dtype.elem.highest) if dtype.is_integer else (0, 1)


def fits(bounds: Bounds, dtype: DType) -> bool:
    low, high = limits(dtype)
    return low <= bounds[0] and bounds[1] <= high


def scalar(text: str, dtype: DType, level: Level = Level.ATOM, bounds: Bounds | None = None) -> Expr:
    return Expr(text, scalar_type(dtype), level, bounds or limits(dtype))


def number(value: int, dtype: DType | None = None) -> Expr:
    """An integer literal, of the first type that holds it unless one of 32 or 64 bits is given."""
    suffixes = {int32: "", uint32: "U", int64: "L", uint64: "UL"}
    dtype = dtype or next(one for one in suffixes if fits((value, value), one))
    if value < 0 and value == dtype.elem.lowest:  # its magnitude is no literal of this type
        return scalar(f"({value + 1}{suffixes[dtype]} - 1)", dtype, Level.ATOM, (value, value))
    is_pattern = value > 0xFFFF and (dtype.kind == "uint" or value & (value + 1) == 0)
    digits = f"0x{value:X}" if is_pattern else str(value)
    return scalar(digits + suffixes[dtype], dtype, Level.UNARY if value < 0 else Level.ATOM, (value, value))


def typed(value: Expr, dtype: DType) -> Expr:
    """The scalar with exactly this C++ type."""
    if value.dtype is dtype:
        return value
    kept = is_whole(dtype) and is_whole(value.dtype) and fits(value.bounds, dtype)
    if kept and value.is_literal and dtype.size >= 4:
        return number(value.bounds[0], dtype)
    cast = scalar(f"static_cast<{dtype.cpp}>({value.text})", dtype, Level.ATOM, value.bounds if kept else None)
    return cast._replace(parts=(value,)) if dtype.is_integer and value.dtype.size == dtype.size else cast


def spelled(type_: Type) -> str:
    if type_.kind is Kind.SCALAR:
        return type_.element.cpp
    if type_.kind is Kind.POINTER:
        return f"__ubuf__ {type_.element.cpp}*"
    pair = f", {REG}RegTraitNumTwo" if type_.trait is RegTraitNumTwo else ""
    return f"{REG}{type_.kind.value}" + (f"<{type_.element.cpp}{pair}>" if type_.dtype else "")


def view(value: Expr, type_: Type) -> Expr:
    """A register or a pointer as another type. Nothing else needs a cast to go in a variable of `type_`."""
    if type_.kind not in (Kind.REG, Kind.POINTER):
        return value
    root = value.parts[0] if len(value.parts) == 1 else value
    if root.type == type_:
        return root
    reference = "&" if type_.kind is Kind.REG else ""
    return Expr(f"({spelled(type_)}{reference}){root.within(Level.UNARY)}", type_, Level.UNARY, parts=(root,))


def plane(pair: Expr, index: int, type_: Type) -> Expr:
    return view(Expr(f"{pair.within(Level.ATOM)}.reg[{index}]", pair.type), type_)


def offset(base: Expr, count: Expr) -> Expr:
    backwards = count.level is Level.UNARY and count.text.startswith("-")
    step = f"- {count.text[1:]}" if backwards else f"+ {count.within(Level.PRODUCT)}"
    return Expr(f"{base.within(Level.SUM)} {step}", base.type, Level.SUM, parts=(base, count))


def element(pointer: Expr) -> Expr:
    base, index = pointer.parts if len(pointer.parts) == 2 else (pointer, number(0))
    return scalar(f"{base.within(Level.ATOM)}[{index.text}]", pointer.dtype)
