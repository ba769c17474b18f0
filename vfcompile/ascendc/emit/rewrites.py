"""Ops that `AscendC::Reg` would refuse or might misread, as sequences that it cannot."""

from typing import Any

from vfruntime.dtypes import BYTE_FLOATS, FLOATS, DType, bfloat16, bool_, int16, integer
from vfruntime.enums import CMPMODE
from vfruntime.ir.graph import Op, Value
from vfruntime.isa import TABLE
from vfruntime.types import Kind

_SHIFTS = ("ShiftLefts", "ShiftLeft", "ShiftRight")  # a negative count in a register shifts the other way
# Only the C API takes these types. The ops just move bits, so unsigned lanes do as well.
_REFUSED = {"And": (*FLOATS, *BYTE_FLOATS), "Or": FLOATS, "Squeeze": (bfloat16, *BYTE_FLOATS)}


def rewritten(op: Op, constants: dict[Value, int], *, shifts_wrap: bool) -> tuple[list[Op], str]:
    """The ops to write in its place, and a comment if they need one. `constants` has bits."""
    key, dtype = op.instruction.key, op.attrs.get("T", bool_)
    if dtype in _REFUSED.get(key, ()):
        sequence = _Sequence(op)
        sequence.unsigned(key, *op.operands, **op.attrs)
        return sequence.finished(), ""
    if key not in _SHIFTS or dtype.kind != "int":
        return [op], ""
    count = constants.get(op.operands[1])
    if count is not None and not 0 < count < dtype.elem.bits:
        return [op], ""
    shift = _Shift(op)
    if shifts_wrap:
        shift.wrap()
    else:
        shift.keep_sign(is_short=count is not None)
    fate = "Drop" if shifts_wrap else "Keep"
    return shift.finished(), f"{fate} the sign bit, whether or not the device's signed left shift does."


class _Sequence:
    """Ops with the dtype and trait of `op`, unless given others. The last one takes over its result."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.dtype: DType = op.attrs["T"]
        self._ops: list[Op] = []

    def finished(self) -> list[Op]:
        self._ops[-1].results = self.op.results
        return self._ops

    def add(self, key: str, *operands: Value, **attrs: Any) -> Value:
        trait = self.op.results[0].type.trait
        variant = TABLE[key].variant(
            **{"T": self.dtype, "U": self.dtype, "trait": trait, "source_trait": trait} | attrs
        )
        result = Value(variant.result_types[0])
        self._ops.append(Op(variant, operands, [result], self.op.span))
        return result

    def constant(self, value: int, dtype: DType) -> Value:
        return self.add("const", T=dtype, bits=dtype.elem.encode(value))

    def unsigned(self, key: str, *operands: Value, **attrs: Any) -> Value:
        """The op on the same bits as unsigned lanes."""
        bits = integer(self.dtype.size, signed=False)
        viewed = [
            self.add("view.reg", value, T=bits) if (param.kind, param.dtype) == (Kind.REG, "T") else value
            for param, value in zip(TABLE[key].params[1:], operands, strict=True)
        ]
        return self.add("view.reg", self.add(key, *viewed, **attrs | {"T": bits}), U=bits)


class _Shift(_Sequence):
    """The vendor's two readings of a signed left shift differ in the sign bit alone.

    So one that drops it is done on unsigned lanes, and one that keeps it takes that bit from its source afterwards.
    """

    def __init__(self, op: Op) -> None:
        super().__init__(op)
        self.key = op.instruction.key
        self.source, self.count, self.mask = op.operands

    def wrap(self) -> None:
        wrapped = self.unsigned(self.key, *self.op.operands)
        if self.key != "ShiftLefts":
            self.add("Select", self.add(self.key, *self.op.operands), wrapped, self._going_left_by_less_than(0))

    def keep_sign(self, *, is_short: bool) -> None:
        """A count of the width or more gives 0, and `is_short` says that there is none."""
        width, lowest = self.dtype.elem.bits, self.constant(self.dtype.elem.lowest, self.dtype)
        if self.key == "ShiftLefts" and not is_short:
            within = self.add("lt", self.count, self.constant(width, int16), T=int16)
            lowest = self.add("mul", self.add("convert", within, U=bool_), lowest)  # `?:` would end a hardware loop
        sign, shifted = self.add("Duplicate", lowest), self.add(self.key, *self.op.operands)
        sign.name, shifted.name = "sign_bit", "shifted"
        kept = self.mask if self.key == "ShiftLefts" else self._going_left_by_less_than(width)
        flipped = self.add("And", self.add("Xor", shifted, self.source, kept), sign, self.mask)
        self.add("Xor", shifted, flipped, self.mask)

    def _going_left_by_less_than(self, limit: int) -> Value:
        counts = self.count
        if self.dtype.size == 8:  # only the low halves count
            counts, limit = self.unsigned("ShiftLefts", counts, self.constant(32, int16), self.mask), limit << 32
        bound, mode = (limit, CMPMODE.LT) if self.key == "ShiftLeft" else (-limit, CMPMODE.GT)
        return self.add("Compares", counts, self.constant(bound, self.dtype), self.mask, mode=mode)
