"""Integer arithmetic. Bounds show where C++'s own operator is exact; elsewhere it is done unsigned, which wraps."""

import operator

from vfcompile.frontend.scalars import SYMBOLS, promoted
from vfruntime.dtypes import DType, bool_, integer

from .expressions import Bounds, Expr, Level, fits, is_whole, number, scalar, typed

_LEVELS = {"add": Level.SUM, "sub": Level.SUM} | dict.fromkeys(("mul", "div", "floordiv", "mod"), Level.PRODUCT)
_MONOTONIC = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "shl": operator.lshift, "shr": operator.rshift,
}  # fmt: skip


def joined(key: str, a: Expr, b: Expr, dtype: DType, bounds: Bounds | None = None) -> Expr:
    symbol = "/" if key == "floordiv" else SYMBOLS[key]
    if key in _LEVELS:
        level = _LEVELS[key]
        return scalar(f"{a.within(level)} {symbol} {b.within(Level(level - 1))}", dtype, level, bounds)
    level, inner = (Level.COMPARISON, Level.SUM) if dtype is bool_ else (Level.BITS, Level.UNARY)
    return scalar(f"{a.within(inner)} {symbol} {b.within(inner)}", dtype, level, bounds)


def _common(*operands: Expr) -> DType:
    """C++'s usual conversions."""
    return max((promoted(one.dtype) for one in operands), key=lambda dtype: (dtype.size, dtype.kind == "uint"))


def _balanced(a: Expr, b: Expr, dtype: DType) -> tuple[Expr, Expr]:
    """The operands, cast as little as will make C++ compute in `dtype`."""
    choices = [(a, b), (typed(a, dtype), b), (a, typed(b, dtype))]
    return next((pair for pair in choices if _common(*pair) is dtype), (typed(a, dtype), typed(b, dtype)))


def _comparable(a: Expr, b: Expr, dtype: DType) -> tuple[Expr, Expr]:
    """The operands, such that C++ converts neither to a type that cannot hold it."""
    natural = _common(a, b)
    return (a, b) if fits(a.bounds, natural) and fits(b.bounds, natural) else _balanced(a, b, promoted(dtype))


def convert(value: Expr, dtype: DType) -> Expr:
    if dtype is bool_:
        return value if value.dtype is bool_ else compare("ne", value.dtype, value, number(0))
    if value.is_literal:
        return number(int(dtype(value.bounds[0])))
    return value if fits(value.bounds, dtype) and value.dtype.size <= dtype.size else typed(value, dtype)


def compare(key: str, dtype: DType, a: Expr, b: Expr) -> Expr:
    return joined(key, *_comparable(a, b, dtype), bool_)


def binary(key: str, dtype: DType, a: Expr, b: Expr) -> Expr:
    """`floordiv` and `mod` need operands that are not negative."""
    wide, shifts = promoted(dtype), key in ("shl", "shr")
    most = min(b.bounds[1], 8 * dtype.size - 1)
    exact = _exact(key, a.bounds, (min(max(b.bounds[0], 0), most), most) if shifts and most >= 0 else b.bounds)
    if fits(exact, dtype) and not (key == "shl" and a.bounds[0] < 0):
        natural = _common(a) if shifts else _common(a, b)
        if fits(exact, natural) and (most < 8 * natural.size if shifts else (a, b) == _comparable(a, b, dtype)):
            return joined(key, a, b, natural, exact)
        return joined(key, *((typed(a, wide), b) if shifts else _balanced(a, b, wide)), wide, exact)
    if key in ("add", "sub", "mul") and _common(a, b) is wide and fits(exact, wide):
        return typed(joined(key, a, b, wide, exact), dtype)
    unsigned = integer(wide.size, signed=False)
    a, b = (one.parts[0] if one.parts and one.parts[0].dtype is unsigned else one for one in (a, b))
    return typed(joined(key, *((typed(a, unsigned), b) if shifts else _balanced(a, b, unsigned)), unsigned), dtype)


def _exact(key: str, a: Bounds, b: Bounds) -> Bounds:
    """The bounds of the result if nothing wrapped."""
    if key in _MONOTONIC:
        corners = [_MONOTONIC[key](x, abs(y) % 64 if key in ("shl", "shr") else y) for x in a for y in b]
        return min(corners), max(corners)
    if key == "floordiv":
        return a[0] // max(b[1], 1), a[1] // max(b[0], 1)
    if key == "mod":
        return 0, min(a[1], max(b[1] - 1, 0))
    if key == "and" and max(a[0], b[0]) >= 0:
        return 0, min(high for low, high in (a, b) if low >= 0)
    span = 1 << max(max(end, ~end) for end in (*a, *b)).bit_length()
    return -span if min(a[0], b[0]) < 0 else 0, span - 1


def negated(dtype: DType, a: Expr) -> Expr:
    exact = -a.bounds[1], -a.bounds[0]
    if dtype.kind == "uint" or not fits(exact, dtype):
        return binary("sub", dtype, number(0), a)
    a = a if _common(a).kind == "int" and fits(exact, _common(a)) else typed(a, dtype)
    return scalar(f"-{a.within(Level.ATOM)}", _common(a), Level.UNARY, exact)


def inverted(dtype: DType, a: Expr) -> Expr:
    a = a if _common(a) is promoted(dtype) else typed(a, dtype)
    return typed(scalar(f"~{a.within(Level.ATOM)}", promoted(dtype), Level.UNARY), dtype)


def choice(test: Expr, yes: Expr, no: Expr, dtype: DType) -> Expr:
    """`test ? yes : no`, for scalars of any dtype or for pointers to it."""
    if yes.type == no.type == test.type and (yes.text == "true" or no.text == "false"):
        symbol, other = ("||", no) if yes.text == "true" else ("&&", yes)
        return scalar(f"{test.within(Level.COMPARISON)} {symbol} {other.within(Level.COMPARISON)}", bool_, Level.LOGIC)
    type_ = yes.type
    if yes.type != no.type and is_whole(dtype):
        yes, no = _comparable(yes, no, dtype)
        type_ = type_._replace(dtype=_common(yes, no))
    text = f"{test.within(Level.LOGIC)} ? {yes.within(Level.LOGIC)} : {no.text}"
    return Expr(text, type_, Level.CHOICE, (min(yes.bounds[0], no.bounds[0]), max(yes.bounds[1], no.bounds[1])))
