"""Numbers: reading C++ literals, converting constants as C++ does, and writing them exactly."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from .model import BOOL, DOUBLE, DTYPES, FLOAT32, INT32, INT64, UINT32, UINT64, Binding, Bounds, Scalar, Value
from .syntax import Untranslatable

_MAX_DIGITS = 1000
_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)")
_FLOAT = re.compile(r"(0x[0-9a-f.]+p[-+]?\d+|(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?)(f?)")


def fits(bounds: Bounds, type_: Scalar) -> bool:
    low, high = type_.bounds
    return low <= bounds[0] and bounds[1] <= high


def read_number(spelling: str) -> Value:
    """An unsigned C++ literal."""
    plain = spelling.lower().replace("'", "")
    if len(plain) > _MAX_DIGITS:
        raise Untranslatable(f"this literal has more than {_MAX_DIGITS} digits")
    if match := _INTEGER.fullmatch(plain):
        return _read_integer(match[1], match[2], spelling)
    if match := _FLOAT.fullmatch(plain):
        return _read_float(match[1], FLOAT32 if match[2] else DOUBLE)
    raise Untranslatable(f"the literal `{spelling}` has no Python form")


def _read_integer(digits: str, suffix: str, spelling: str) -> Value:
    if re.match(r"0\d", digits):
        digits = f"0o{digits[1:]}"
    number = int(digits, 0)
    for type_ in (INT64, UINT64) if "l" in suffix else (INT32, UINT32, INT64, UINT64):
        unsigned = type_.bounds[0] == 0
        allowed = unsigned if "u" in suffix else not (unsigned and digits.isdigit())
        if allowed and fits((number, number), type_):
            return Value(digits[:2] + digits[2:].upper(), type_, constant=number, static=True)
    raise Untranslatable(f"the literal `{spelling}` fits no integer type")


def _read_float(digits: str, type_: Scalar) -> Value:
    if digits.startswith("0x"):
        try:
            return literal(converted(float.fromhex(digits), type_), type_)
        except OverflowError, ValueError:
            raise Untranslatable(f"the literal `{digits}` is no float") from None
    number = converted(float(digits), type_)
    if type_ == FLOAT32 and 0 < number < math.inf:
        # Going through a double rounds twice, which can land on the wrong neighbour.
        with np.errstate(over="ignore"):
            near = [float(np.nextafter(np.float32(number), np.float32(side))) for side in (0, math.inf)]
        number = min(filter(math.isfinite, [number, *near]), key=lambda x: abs(Fraction(x) - Fraction(digits)))
    return literal(number, type_)


def _numpy_type(type_: Scalar) -> np.dtype[np.generic]:
    return np.dtype(np.float64) if type_ == DOUBLE else DTYPES[type_.text].dtype


def converted(number: int | float, type_: Scalar) -> int | float:
    """What `static_cast` makes of a constant."""
    if type_ == BOOL:
        return int(number != 0)
    if type_.is_float:
        with np.errstate(over="ignore"):
            return float(np.array(number).astype(_numpy_type(type_)))
    if isinstance(number, float):
        if not (math.isfinite(number) and fits((int(number), int(number)), type_)):
            raise Untranslatable(f"converting {number} to {type_.text} is undefined in C++")
        return int(number)
    low, high = type_.bounds
    return (number - low) % (high - low + 1) + low


def reinterpreted(number: int | float, source: Scalar, target: Scalar) -> int | float:
    bits = np.array(number, _numpy_type(source)).view(_numpy_type(target))
    return float(bits) if target.is_float else int(bits)


def literal(number: int | float, type_: Scalar) -> Value:
    """A constant of `type_`, which `number` must already fit."""
    if type_ == BOOL:
        return Value(str(bool(number)), BOOL, held=BOOL, constant=int(number), static=True)
    if not math.isfinite(number):
        stored = FLOAT32 if type_ == DOUBLE else type_
        word = Scalar(f"uint{stored.bits}")
        text = f"vf.bitcast({stored.text}, {word.text}(0x{reinterpreted(number, stored, word):X}))"
        return Value(text, type_, held=stored, constant=number, static=True)
    text = repr(number)
    if type_ == FLOAT32 and converted(short := float(str(np.float32(number))), FLOAT32) == number:
        text = repr(short)
    binding = Binding.UNARY if text.startswith("-") else Binding.ATOM
    return Value(text, type_, binding, constant=number, static=True)


def is_spelled_exactly(value: Value) -> bool:
    """Whether a float literal's digits are its value, and not just the shortest that round to it."""
    return value.constant is not None and float(literal(value.constant, scalar_type(value)).text) == value.constant


def scalar_type(value: Value) -> Scalar:
    if not isinstance(value.type, Scalar):
        raise Untranslatable(f"`{value.text}` is a {value.type.text}, where a number is needed")
    return value.type


def renamed(value: Value, name: str) -> Value:
    return replace(value, text=name, binding=Binding.ATOM)
