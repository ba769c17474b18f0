"""The 32-bit instructions from which wider arithmetic is built."""

from vfruntime.dtypes import int32, uint32
from vfruntime.isa.family import BINARY
from vfruntime.isa.spec import DST, GOVERNING, Access, Context, dtypes, instruction, mask, reg
from vfruntime.lanes import U32, Elem, Lanes

_WORDS = [dtypes([int32, uint32])]
_CARRY = mask("carry", access=Access.OUT)
_WITH_CARRY_IN = [_CARRY, DST, reg("a"), reg("b"), mask("carry_in"), GOVERNING]


def _add_with_carry(a: Lanes, b: Lanes, carry: Lanes) -> tuple[Lanes, Lanes]:
    total = a + b + carry.to(a.elem)
    return (total.view(U32) < a.view(U32)) | carry & total.eq(a), total


@instruction("Add.carry", _WORDS, [_CARRY, *BINARY], example="Add(carry, dst, a, b, mask)")
def add(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Add, and report the carry: `dst[i] = a[i] + b[i]`, wrapped.

    `carry` is set where the sum of the lanes, read as unsigned, reaches `2**32`. Inactive lanes become 0 in both.
    """
    total = a + b
    return total.view(U32) < a.view(U32), total


@instruction("Sub.carry", _WORDS, [_CARRY, *BINARY], example="Sub(carry, dst, a, b, mask)")
def subtract(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """Subtract, and report the carry: `dst[i] = a[i] - b[i]`, wrapped.

    `carry` is set where there is no borrow: where `a[i] >= b[i]` as unsigned. Inactive lanes become 0 in both.
    """
    return a.view(U32) >= b.view(U32), a - b


@instruction("AddC", _WORDS, _WITH_CARRY_IN, example="AddC(carry, dst, a, b, carry_in, mask)")
def add_with_carry(op: Context, a: Lanes, b: Lanes, carry_in: Lanes) -> tuple[Lanes, Lanes]:
    """Add with a carry in and out: `dst[i] = a[i] + b[i] + carry_in[i]`, wrapped.

    `carry` is set where that sum, read as unsigned, reaches `2**32`. Inactive lanes become 0 in both.
    """
    return _add_with_carry(a, b, op.active(carry_in, "carry_in"))


@instruction("SubC", _WORDS, _WITH_CARRY_IN, example="SubC(carry, dst, a, b, carry_in, mask)")
def subtract_with_carry(op: Context, a: Lanes, b: Lanes, carry_in: Lanes) -> tuple[Lanes, Lanes]:
    """Subtract with a carry in and out: `dst[i] = a[i] + ~b[i] + carry_in[i]`, wrapped.

    A set carry, in or out, means no borrow. Inactive lanes become 0 in both results.
    """
    return _add_with_carry(a, ~b, op.active(carry_in, "carry_in"))


@instruction(
    "Mull",
    _WORDS,
    [reg("low", access=Access.OUT), reg("high", access=Access.OUT), *BINARY[1:]],
    example="Mull(low, high, a, b, mask)",
)
def multiply_long(op: Context, a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    """The full product: `low[i]` and `high[i]` are the two words of the 64-bit `a[i] * b[i]`.

    It is signed for int32. Inactive lanes become 0 in both.
    """
    wide = Elem(a.elem.kind, 64)
    return a * b, (a.to(wide) * b.to(wide) >> 32).to(a.elem)
