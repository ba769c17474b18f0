"""The types of op-graph values, and the lanes that each is made of."""

from enum import Enum
from typing import NamedTuple

from vfruntime.dtypes import DType
from vfruntime.enums import RegTrait
from vfruntime.lanes import BLOCK_BYTES, BOOL, I64, SCALAR, U8, U32, Elem, Lanes

REGISTER_BYTES = 256
MASK_BITS = 256


class Kind(Enum):
    """A type less its dtype, by its name in a kernel."""

    SCALAR = "scalar"
    REG = "RegTensor"
    MASK = "MaskReg"
    POINTER = "UBuf"
    ADDRESS = "AddrReg"
    LOAD_STREAM = "UnalignRegForLoad"
    STORE_STREAM = "UnalignRegForStore"


class StoreStream(NamedTuple):
    """An UnalignRegForStore: the unwritten bytes from `begin` to `end` of an array, at `held[offset % 32]`."""

    held: Lanes
    buffer: Lanes
    begin: Lanes
    end: Lanes


class Type(NamedTuple):
    """Scalars, registers and pointers have a dtype. Only a register can have RegTraitNumTwo."""

    kind: Kind
    dtype: DType | None = None
    trait: RegTrait = RegTrait.RegTraitNumOne

    def __repr__(self) -> str:
        if self.kind is Kind.SCALAR:
            return repr(self.dtype)
        pair = ", RegTraitNumTwo" if self.trait is RegTrait.RegTraitNumTwo else ""
        return self.kind.value if self.dtype is None else f"{self.kind.value}[{self.dtype}{pair}]"

    @property
    def element(self) -> DType:
        """The dtype of a type that must have one."""
        assert self.dtype is not None, self
        return self.dtype

    @property
    def lanes(self) -> int:
        """Elements in a register. A pair holds them in order; its planes exist only as `.reg[0]` and `.reg[1]`."""
        return REGISTER_BYTES * self.trait.value // self.element.size

    @property
    def mask_step(self) -> int:
        """Lane i of a register obeys mask bit `i * mask_step`."""
        return MASK_BITS // self.lanes

    @property
    def parts(self) -> tuple[tuple[Elem, int], ...]:
        """The element type and lane count of each piece of a value. A bool scalar is a U8 that holds 0 or 1."""
        if self.kind is Kind.SCALAR:
            return ((self.element.elem, SCALAR),)
        if self.kind is Kind.REG:
            return ((self.element.elem, self.lanes),)
        return _PARTS[self.kind]


_PARTS: dict[Kind, tuple[tuple[Elem, int], ...]] = {
    Kind.MASK: ((BOOL, MASK_BITS),),
    Kind.POINTER: ((U32, SCALAR), (I64, SCALAR)),
    Kind.ADDRESS: ((U32, SCALAR),),
    Kind.LOAD_STREAM: ((U8, BLOCK_BYTES),),
    Kind.STORE_STREAM: ((U8, BLOCK_BYTES), (U32, SCALAR), (I64, SCALAR), (I64, SCALAR)),
}

MASK = Type(Kind.MASK)
ADDRESS = Type(Kind.ADDRESS)
LOAD_STREAM = Type(Kind.LOAD_STREAM)
STORE_STREAM = Type(Kind.STORE_STREAM)


def scalar_type(dtype: DType) -> Type:
    return Type(Kind.SCALAR, dtype)


def pointer_type(dtype: DType) -> Type:
    return Type(Kind.POINTER, dtype)


def register_type(dtype: DType, trait: RegTrait = RegTrait.RegTraitNumOne) -> Type:
    """The trait counts only for a dtype that can be paired."""
    return Type(Kind.REG, dtype, trait if dtype.can_pair else RegTrait.RegTraitNumOne)
