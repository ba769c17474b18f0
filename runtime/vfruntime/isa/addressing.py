"""What the memory instructions share: address checks, address registers and the ways to form an address."""

from collections.abc import Callable, Sequence
from inspect import getdoc
from typing import NamedTuple

from vfruntime.dtypes import ALL_DTYPES, int32, uint16, uint32
from vfruntime.enums import Choice, PostLiteral, RegTraitNumTwo
from vfruntime.isa.spec import (
    Access,
    Attrs,
    Context,
    Illegal,
    Instruction,
    Param,
    Semantics,
    Template,
    dtypes,
    option,
    scalar,
)
from vfruntime.lanes import I64, U32, Fault, Lanes, Pointer, const
from vfruntime.types import Kind

MISALIGNED = Fault(
    "misaligned",
    "byte {offset} of `{array}` is not a multiple of {value}, as this access needs",
    "each array starts on a 32-byte boundary; Load, Store and the unaligned streams need only an element's alignment",
)
BEFORE_START = Fault("out-of-bounds", "a load starts at byte {offset} of `{array}`, before its first byte")
PAST_END = Fault(
    "load-past-end",
    "a load starts at byte {offset} of `{array}`, which has only {size} bytes",
    "all its lanes are undefined: check the loop's count and stride",
)

ANY_DTYPE = dtypes(ALL_DTYPES)
UPDATE_ONLY = option("postMode", [PostLiteral.POST_MODE_UPDATE])
ADDRESS_REGISTER = Param("offset", Kind.ADDRESS)


def require_aligned(op: Context, at: Pointer, alignment: int, unless: Lanes | None = None) -> None:
    if alignment > 1:
        holds = (at.offset & alignment - 1).eq(0)
        op.require(holds if unless is None else holds | unless, MISALIGNED, at, const(alignment, I64))


def check_load_start(op: Context, at: Pointer, unless: Lanes | None = None) -> None:
    """A load may run past its array's end, as every tail does, but should start inside."""
    not_before, not_past = at.offset >= 0, at.offset < at.array_size
    op.require(not_before if unless is None else not_before | unless, BEFORE_START, at)
    op.expect(not_past if unless is None else not_past | unless, PAST_END, at)


def elements(op: Context, count: Lanes) -> Lanes:
    """The bytes in `count` elements of `T`."""
    return count.to(I64) * int(op["T"].size)


def check_wide_dist(*for_64_bits: Choice) -> Callable[[Attrs], None]:
    """A 64-bit type allows only these distributions, and a register pair only the first."""

    def check(attrs: Attrs) -> None:
        paired = attrs.get("trait") is RegTraitNumTwo
        legal = for_64_bits[:1] if paired else for_64_bits
        if (paired or attrs["T"].size == 8) and attrs["dist"] not in legal:
            message = f"{'a register pair' if paired else attrs['T']} does not allow {attrs['dist']!r}"
            raise Illegal(message, f"use {' or '.join(map(repr, legal))}", "dist")

    return check


class Addressing(NamedTuple):
    """One of the three ways in which an aligned load or store gets its address."""

    suffix: str
    templates: tuple[Template, ...]
    params: tuple[Param, ...]
    doc: str  # {pointer} is the pointer's name, and {unit} what a stride counts

    @property
    def access(self) -> Access:
        """Of the pointer."""
        return Access.INOUT if self is POST_UPDATE else Access.IN

    def locate(self, base: Pointer, operands: Sequence[Lanes], unit: int) -> tuple[Pointer, tuple[Pointer, ...]]:
        """From the operands for `params`: the address, and the pointer's next value if it is a result."""
        if self is POST_UPDATE:
            return base, (base.plus(operands[0].to(I64) * unit),)
        return base.plus(operands[0]) if operands else base, ()

    def document(self, semantics: Semantics, pointer: str, unit: str = "") -> str:
        """The docstring of the semantics, then how the address is formed."""
        return f"{getdoc(semantics)}\n\n{self.doc.format(pointer=pointer, unit=unit)}"

    def key(self, name: str, form: str = "") -> str:
        return ".".join(filter(None, (name, form, self.suffix)))


PLAIN = Addressing("", (), (), "With no `stride` or `offset`, the address is `{pointer}`.")
POST_UPDATE = Addressing(
    "post",
    (UPDATE_ONLY,),
    (scalar("stride", int32),),
    "With `stride`, the address is `{pointer}`, which then moves by that many {unit}: zero or negative too.",
)
INDEXED = Addressing(
    "addr", (), (ADDRESS_REGISTER,), "With an AddrReg, the address is `{pointer}` plus `offset` bytes."
)
ADDRESSINGS = (PLAIN, POST_UPDATE, INDEXED)


_LOOP = "for i in range(3):\n    offset = CreateAddrReg[float32](i, 8)\n    LoadAlign(x, src, offset)"


def _create_address(op: Context, *operands: Lanes) -> Lanes:
    """An AddrReg with the byte offset `sizeof(T) * (index0 * stride0 + index1 * stride1 + ...)`, modulo `2**32`.

    The device ignores the indices and uses the counters of the innermost loops, outermost first: pass those.
    """
    terms = [index.to(U32) * stride for index, stride in zip(operands[::2], operands[1::2], strict=True)]
    return sum(terms[1:], terms[0]) * int(op["T"].size)


def _address_register(depth: int) -> None:
    levels = range(depth)
    params = [param for k in levels for param in (scalar(f"index{k}", uint16), scalar(f"stride{k}", uint32))]
    Instruction(
        "CreateAddrReg" if depth == 1 else f"CreateAddrReg.{depth}",
        [ANY_DTYPE],
        [Param("result", Kind.ADDRESS, Access.RETURN), *params],
        _create_address,
        _create_address.__doc__ or "",
        example=_LOOP if depth == 1 else "",
    )


for _depth in range(1, 5):
    _address_register(_depth)
