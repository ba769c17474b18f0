"""The pieces of `vf.printf`. None adds a newline."""

import math
import re
from functools import partial
from typing import Any

from vfruntime.dtypes import ALL_DTYPES, DType
from vfruntime.isa.spec import (
    MAY_PAIR,
    Attrs,
    Context,
    Effect,
    Illegal,
    Template,
    dtypes,
    instruction,
    mask,
    reg,
    scalar,
)
from vfruntime.lanes import Lanes

CONVERSION = re.compile(r"(?P<layout>%[-+ #0]*[0-9]{0,3}(?:\.[0-9]{0,3})?)(?:hh?|ll?|z)?(?P<letter>[diuoxXeEfFgGs])")
_FORMATTED = [dtypes(ALL_DTYPES), Template("format", str, default="%s")]


def _check_format(attrs: Attrs) -> None:
    if not CONVERSION.fullmatch(attrs["format"]):
        hint = "use %d, %u, %x, %o, %f, %e, %g or %s, with a width and a precision of up to three digits"
        raise Illegal(f"{attrs['format']!r} is not a conversion of printf", hint, "format")


def _format(conversion: str, dtype: DType, lane: Any) -> str:
    """`%x`, `%o` and `%u` show the bits; the others show the value."""
    layout, letter = CONVERSION.findall(conversion)[0]
    value = lane.view(dtype.dtype)
    if letter in "uoxX":
        return str((layout + letter) % int(lane.view(f"u{dtype.size}")))
    if letter == "s" or dtype.kind == "complex" or not math.isfinite(value):
        return str(f"{layout.partition('.')[0]}s" % value)
    return str((layout + letter) % value.item())


@instruction("print", [Template("text", str)], [], effects=Effect.PRINT)
def _print_text(op: Context) -> None:
    """Print `text`."""
    op.show(lambda: op["text"])


@instruction("print.scalar", _FORMATTED, [scalar("value")], effects=Effect.PRINT, check=_check_format)
def _print_scalar(op: Context, value: Lanes) -> None:
    """Print a scalar with one conversion of C's printf, such as `%5.2f`."""
    op.show(partial(_format, op["format"], op["T"]), value)


@instruction("print.reg", [*_FORMATTED, MAY_PAIR], [reg("value")], effects=Effect.PRINT, check=_check_format)
def _print_register(op: Context, value: Lanes) -> None:
    """Print every lane with the same conversion, in square brackets."""
    op.show(lambda lanes: f"[{' '.join(_format(op['format'], op['T'], lane) for lane in lanes)}]", value)


@instruction("print.mask", [], [mask("value", None)], effects=Effect.PRINT)
def _print_mask(op: Context, value: Lanes) -> None:
    """Print the 256 bits from bit 0, in groups of 32."""
    op.show(lambda bits: " ".join("".join(map(str, row)) for row in bits.reshape(-1, 32).astype(int)), value)
