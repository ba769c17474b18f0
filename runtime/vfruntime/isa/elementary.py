"""Division, square root, exponential and logarithms, with their algorithm variants."""

import math
from collections.abc import Callable
from typing import Any

from vfruntime import enums
from vfruntime.dtypes import COMPLEX, INTEGERS, DType, complex64, float32, half
from vfruntime.enums import DivAlgo, MaskMergeMode, SqrtAlgo
from vfruntime.isa.family import BINARY, UNARY, in_type, lanewise, precision
from vfruntime.isa.spec import Attrs, Context, Illegal, Semantics, Template
from vfruntime.lanes import F32, Lanes, const, select, sqrt
from vfruntime.numerics.arithmetic import Complex, divide, divide_gradually
from vfruntime.numerics.elementary import exp, ln

_REAL = (half, float32)


def _mode(*specific_modes: Any) -> Template:
    """The template that takes ZEROING, or one of these structs with any algorithm."""
    legal = [MaskMergeMode.ZEROING]
    for struct in specific_modes:
        modes = [struct(algo=algo) for algo in struct().algo.__class__]
        legal += modes + [mode._replace(precisionMode=True) for mode in modes if "precisionMode" in mode._fields]
    return Template("mode", (MaskMergeMode, *specific_modes), tuple(legal), MaskMergeMode.ZEROING)


def _keeps_subnormals(op: Context) -> bool:
    return not isinstance(op["mode"], MaskMergeMode) and op["mode"].algo.name.endswith("FTZ_FALSE")


def _limits(name: str, legal: dict[Any, tuple[DType, ...]]) -> Callable[[Attrs], None]:
    """The check of the dtypes that each algorithm, and precisionMode, exists for."""

    def check(attrs: Attrs) -> None:
        mode = attrs["mode"]
        if isinstance(mode, MaskMergeMode):
            return
        for choice in [mode.algo, *(["precisionMode"] if mode.precisionMode else [])]:
            if choice in legal and attrs["T"] not in legal[choice]:
                hint = f"it exists for {', '.join(map(repr, legal[choice]))}"
                raise Illegal(f"{name} has no {choice} for {attrs['T']}", hint, "mode")

    return check


_DIV_LIMITS = {
    "precisionMode": (float32, complex64),
    DivAlgo.PRECISION_0ULP_FTZ_TRUE: (float32, complex64),
    DivAlgo.PRECISION_0ULP_FTZ_FALSE: (float32,),
    DivAlgo.PRECISION_1ULP_FTZ_FALSE: _REAL,
}


@lanewise(
    "Div",
    (*INTEGERS[2:], *_REAL, *COMPLEX),
    BINARY,
    _mode(enums.DivSpecificMode),
    check=_limits("Div", _DIV_LIMITS),
    example="Div(dst, a, b, mask)",
)
def quotient(op: Context, a: Lanes, b: Lanes) -> Lanes:
    """Divide: `dst[i] = a[i] / b[i]`.

    Floats are correctly rounded here, and within 1 ULP of that on the device. Subnormal operands and results count
    as zero, unless a `DivSpecificMode` names an FTZ_FALSE algorithm. Integers round toward zero, and `x / 0` has
    all bits set. Complex numbers use Smith's method, rounded at every step. Inactive lanes become 0.
    """
    if op["T"].is_integer:
        return a / b
    if op["T"] in COMPLEX:
        return Complex.of(a, op["T"], op.settings.ctrl).over(Complex.of(b, op["T"], op.settings.ctrl))
    method = divide_gradually if _keeps_subnormals(op) else divide
    return in_type(op, lambda x, y: method(x, y, precision(op)), a, b)


@lanewise(
    "Sqrt",
    _REAL,
    UNARY,
    _mode(enums.SqrtSpecificMode),
    check=_limits("Sqrt", {"precisionMode": (float32,), SqrtAlgo.PRECISION_0ULP_FTZ_FALSE: (float32,)}),
    example="Sqrt(dst, a, mask)",
)
def square_root(op: Context, a: Lanes) -> Lanes:
    """The square root: `dst[i] = sqrt(a[i])`.

    It is correctly rounded here, and within 1 ULP of that on the device. -0 gives -0, and other negatives NaN.
    A subnormal counts as zero, unless a `SqrtSpecificMode` has `precisionMode` or an FTZ_FALSE algorithm.
    Inactive lanes become 0.
    """
    if _keeps_subnormals(op) or getattr(op["mode"], "precisionMode", False):
        return in_type(op, sqrt, a)
    return in_type(op, lambda x: sqrt(precision(op).flush(x)), a)


@lanewise("Exp", _REAL, UNARY, _mode(enums.ExpSpecificMode), example="Exp(dst, a, mask)")
def exponential(op: Context, a: Lanes) -> Lanes:
    """The exponential: `dst[i] = e ** a[i]`, within 1 ULP.

    A subnormal result becomes 0. With PRECISION_1ULP_FTZ_FALSE in an `ExpSpecificMode` it is the square of
    `Exp(a[i] / 2)` instead. Inactive lanes become 0.
    """
    floats = precision(op)
    x = floats.widen(a)
    if not _keeps_subnormals(op):
        return floats.result(exp(x, floats.smallest_normal))
    subnormal = x <= math.log(floats.smallest_normal)
    y = floats.round(exp(select(subnormal, x * 0.5, x)))
    return floats.result(select(subnormal, y * y, y))


def _logarithm(op: Context, a: Lanes, base: float) -> Lanes:
    floats = precision(op)
    x = floats.widen(a)

    def log(y: Lanes) -> Lanes:
        # Log2 and Log10 widen half first, so only Ln flushes it.
        return ln(y, floats.smallest_normal) if base == math.e else ln(y) * (1 / math.log(base))

    if not _keeps_subnormals(op):
        return floats.result(log(x))
    scale = 2.0**10 if op["T"] is half else 2.0**23
    subnormal = x < floats.smallest_normal
    y = floats.round(log(select(subnormal, x * scale, x)))
    return floats.result(select(subnormal, y - floats.round(const(math.log(scale, base), F32)), y))


def _log_entry(key: str, *specific_modes: Any) -> Callable[[Semantics], Semantics]:
    return lanewise(key, _REAL, UNARY, _mode(*specific_modes), example=f"{key}(dst, a, mask)")


@_log_entry("Log", enums.LogSpecificMode, enums.LnSpecificMode)
@_log_entry("Ln", enums.LnSpecificMode, enums.LogSpecificMode)
def natural_logarithm(op: Context, a: Lanes) -> Lanes:
    """The natural logarithm: `dst[i] = ln(a[i])`, within 1 ULP. Ln and Log are one instruction.

    Zero gives -inf, and a negative number NaN. A subnormal counts as zero, unless the mode names
    PRECISION_1ULP_FTZ_FALSE. Inactive lanes become 0.
    """
    return _logarithm(op, a, math.e)


@_log_entry("Log2", enums.Log2SpecificMode)
def binary_logarithm(op: Context, a: Lanes) -> Lanes:
    """The logarithm to base 2: `dst[i] = Ln(a[i]) * (1 / ln 2)`, both steps in float32.

    A float32 subnormal counts as zero, unless the mode names PRECISION_1ULP_FTZ_FALSE. Inactive lanes become 0.
    """
    return _logarithm(op, a, 2)


@_log_entry("Log10", enums.Log10SpecificMode)
def decimal_logarithm(op: Context, a: Lanes) -> Lanes:
    """The logarithm to base 10: `dst[i] = Ln(a[i]) * (1 / ln 10)`, both steps in float32.

    A float32 subnormal counts as zero, unless the mode names PRECISION_1ULP_FTZ_FALSE. Inactive lanes become 0.
    """
    return _logarithm(op, a, 10)
