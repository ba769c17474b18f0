"""The pieces of a `vf.printf` as those of the device's `printf`."""

from vfruntime.dtypes import FLOATS, float32, int32, int64, integer
from vfruntime.ir.graph import Op

from . import scalars
from .expressions import Expr, is_whole, typed
from .helpers import Helpers


def piece(op: Op, operands: list[Expr], helpers: Helpers) -> tuple[str, list[str]]:
    """A part of the format, and its argument if it has one. The device has `%d %u %x %f`, and no widths."""
    if op.instruction.key == "print":
        return op.attrs["text"].replace("%", "%%"), []
    if op.instruction.key != "print.scalar":
        return f"<{op.operands[0].type}>", []
    (value,), dtype = operands, op.attrs["T"]
    letter = op.attrs["format"][-1]
    if letter in "uoxX" or not (is_whole(dtype) or dtype in FLOATS):
        source, dtype = dtype, integer(dtype.size, signed=False)
        value, letter = scalars.bitcast(value, source, dtype, helpers), "u" if letter == "u" else "x"
    elif letter in "di" or (letter == "s" and is_whole(dtype)):
        dtype = int64 if dtype in FLOATS else dtype if dtype.size >= 4 else int32
        value, letter = scalars.convert(value, dtype, helpers), "d" if dtype.kind == "int" else "u"
    else:
        return "%f", [typed(value, float32).text]
    wide = integer(max(dtype.size, 4), signed=dtype.kind == "int")
    return "%" + "l" * (wide.size == 8) + letter, [typed(value, wide).text]
