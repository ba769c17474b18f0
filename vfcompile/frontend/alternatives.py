"""What to write in a kernel in place of a habit from Python or NumPy."""

from typing import Any

from vfcompile.operation import OPERATIONS
from vfruntime.types import Kind

LOAD_FIRST = "a UBuf is a pointer: `x = LoadAlign(src + offset)` reads a register from it, and StoreAlign writes one"
PASS_THE_COUNT = "a UBuf is a pointer, with no length: pass the count as a parameter"
LANE_COUNT = "`vf.lanes(T)` is the length of a register"

_ON_HOST = "call it outside the kernel and keep the result in a global"
_BY_NAME = {
    name: hint
    for names, hint in {
        "print": 'use `vf.printf("%s\\n", x)`',
        "range static_range": "it can only be what a `for` loop runs over",
        "sum mean": "use `Reduce[ReduceType.SUM]`, or a loop",
        "max argmax": "use `Reduce[ReduceType.MAX]`",
        "min argmin": "use `Reduce[ReduceType.MIN]`",
        "maximum minimum clip": "use `max(a, b)` and `min(a, b)`",
        "where": "use `Select(a, b, mask)`",
        "zeros ones full zeros_like ones_like full_like": "use `Duplicate[T](value)`",
        "round rint floor ceil trunc": "use `Truncate` on a register",
        "astype": "Cast converts the values, and `.view(U)` reinterprets the bits",
        "copy": "assignment copies a register",
    }.items()
    for name in names.split()
}


def on_a_register(function_name: str) -> str:
    """The op that does what a function of NumPy, `math` or the built-ins does, or nothing."""
    op = function_name.capitalize()
    return _BY_NAME.get(function_name) or (f"on a register, use `{op}`" if op in OPERATIONS else "")


def for_function(function: Any) -> str:
    package = (getattr(function, "__module__", None) or "").partition(".")[0]
    if package not in ("numpy", "math", "builtins", "vfcompile"):
        return f"decorate it with @simd_callee, or {_ON_HOST}"
    hint = on_a_register(getattr(function, "__name__", ""))
    return f"{hint}; for a constant, {_ON_HOST}" if hint and package == "numpy" else hint or _ON_HOST


def for_attribute(kind: Kind, name: str) -> str:
    if name in ("size", "shape"):
        return PASS_THE_COUNT if kind is Kind.POINTER else LANE_COUNT
    known = "registers and pointers have `.dtype` and `.view(U)`, and a pair of registers has `.reg[0]`"
    return (kind is Kind.REG and on_a_register(name)) or known
