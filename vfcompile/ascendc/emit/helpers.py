"""The C++ functions that stand for scalar operations which no C++ operator does as a kernel does."""

from vfruntime.dtypes import DType, float32, integer

from .expressions import Expr, number, scalar
from .text import HELPER_PREFIX, INDENT

# Each has what it does, and its statements. The parameters are `a` and `b`.
_ON_INTEGERS = {
    "floordiv": (
        "Rounds down. The lowest value over -1 wraps, where `/` is undefined.",
        "if (b == -1) {{",
        "    return static_cast<{T}>(0 - static_cast<{unsigned}>(a));",
        "}}",
        "return a / b - (a % b != 0 && (a ^ b) < 0);",
    ),
    "mod": (
        "The remainder with the sign of b.",
        "const {T} rest = b == -1 ? 0 : a % b;",
        "return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;",
    ),
    "min": ("The smaller.", "return a < b ? a : b;"),
    "max": ("The larger.", "return a > b ? a : b;"),
    "abs": ("The lowest value stays.", "return a < 0 ? static_cast<{T}>(0 - static_cast<{unsigned}>(a)) : a;"),
    "truncate": (
        "Gives the nearest limit for what does not fit, and 0 for NaN, where a cast is undefined.",
        "if (a != a) {{",
        "    return 0;",
        "}}",
        "return a <= {low}.0f ? {lowest} : a >= {beyond}.0f ? {highest} : static_cast<{T}>(a);",
    ),
}
_ON_FLOATS = {
    "min": (
        "A NaN wins, and -0 is below +0.",
        "return a < b || (a == b && a != 0.0f) ? a : b < a ? b : a == b ? -(-a - b) : a + b;",
    ),
    "max": ("A NaN wins, and -0 is below +0.", "return a > b || (a == b && a != 0.0f) ? a : b > a ? b : a + b;"),
    "abs": ("Gives +0 for either zero.", "return a > 0.0f ? a : 0.0f - a;"),
}
_SAME_BITS = ("The same bits as another type.", "union {{ {U} from; {T} to; }} bits = {{a}};", "return bits.to;")


class Helpers:
    """`definitions` has the text of each helper that has been called."""

    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}

    def call(self, key: str, result: DType, source: DType, *arguments: Expr) -> Expr:
        name = HELPER_PREFIX + (f"{source}_as_{result}" if key == "bitcast" else f"{key}_{result}")
        if name not in self.definitions:
            self.definitions[name] = _definition(name, key, result, source, len(arguments))
        return scalar(f"{name}({', '.join(argument.text for argument in arguments)})", result)


def _definition(name: str, key: str, result: DType, source: DType, arity: int) -> str:
    """Guarded, so that several kernels can go in one file."""
    purpose, *statements = _SAME_BITS if key == "bitcast" else (_ON_FLOATS if result is float32 else _ON_INTEGERS)[key]
    words: dict[str, object] = {"T": result.cpp, "U": source.cpp}
    if result.is_integer:
        low, high = result.elem.lowest, result.elem.highest
        words |= {"low": low, "beyond": high + 1, "lowest": number(low).text, "highest": number(high).text}
        words["unsigned"] = integer(result.size, signed=False).cpp
    parameters = ", ".join(f"{source.cpp} {parameter}" for parameter in "ab"[:arity])
    return "\n".join(
        [
            f"#ifndef {name.upper()}",
            f"#define {name.upper()}",
            f"// {purpose}",
            f"__simd_callee__ inline {result.cpp} {name}({parameters})",
            "{",
            *(INDENT + statement.format(**words) for statement in statements),
            "}",
            "#endif",
        ]
    )
