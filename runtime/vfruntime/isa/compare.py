"""Comparing lanes, and choosing between them."""

from vfruntime.dtypes import ALL_DTYPES, FLOATS, INTEGERS
from vfruntime.enums import CMPMODE
from vfruntime.isa.family import BINARY, WITH_SCALAR, over
from vfruntime.isa.spec import DST, Access, Context, Instruction, instruction, mask, option, reg
from vfruntime.lanes import Lanes, select
from vfruntime.numerics import widen

_RELATIONS = {
    CMPMODE.LT: Lanes.__lt__,
    CMPMODE.GT: Lanes.__gt__,
    CMPMODE.EQ: Lanes.eq,
    CMPMODE.LE: Lanes.__le__,
    CMPMODE.GE: Lanes.__ge__,
    CMPMODE.NE: Lanes.ne,
}
_TEMPLATES = over((*INTEGERS, *FLOATS), option("mode", CMPMODE, CMPMODE.EQ))
_VERDICT = mask("dst", access=Access.OUT)


@instruction("Compare", _TEMPLATES, [_VERDICT, *BINARY[1:]], example="Compare[float32, CMPMODE.LT](dst, a, b, mask)")
def compare(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Compare two registers: lane i of the mask `dst` is active if `a[i] <mode> b[i]`.

    -0 equals +0, and only NE holds of a NaN. Inactive lanes, and all but the lowest bit of each lane, become 0.
    """
    if op["T"] in FLOATS:
        a, b = widen(a, op["T"]), widen(b, op["T"])
    return _RELATIONS[op["mode"]](a, b)


Instruction(
    "Compares",
    _TEMPLATES,
    [_VERDICT, *WITH_SCALAR[1:]],
    compare,
    """Compare with a scalar: lane i of the mask `dst` is active if `a[i] <mode> scalar`.

    -0 equals +0, and only NE holds of a NaN. Inactive lanes, and all but the lowest bit of each lane, become 0.
    """,
    example="Compares[float32, CMPMODE.GT](dst, a, 0, mask)",
)


@instruction("Select", over(ALL_DTYPES), [DST, reg("a"), reg("b"), mask()], example="Select(dst, a, b, mask)")
def choose(op: Context, a: Lanes, b: Lanes, chooser: Lanes) -> Lanes:
    """Choose by a mask: `dst[i] = a[i]` where lane i is active, else `b[i]`. Bits move unchanged."""
    return select(op.active(chooser), a, b)
