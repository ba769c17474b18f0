"""The device's element types."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
lazy import ml_dtypes  # which can take longer than all else that a first call does

from vfruntime.lanes import F16, F32, I8, I16, I32, I64, U8, U16, U32, U64, Elem

Kind = Literal["bool", "int", "uint", "float", "complex", "packed"]
DTYPES: dict[str, DType] = {}


class DType:
    """An element type. There is one object for each, and NumPy accepts it as a dtype.

    `elem` is how a lane holds it: raw unsigned bits where the primitives have no such number.
    `array_type` is NumPy's type for its arrays, uint8 where there is no equivalent, or a name in ml_dtypes.
    """

    def __init__(self, name: str, kind: Kind, elem: Elem, array_type: type | str, cpp: str = "") -> None:
        self.name = name
        self.kind = kind
        self.elem = elem
        self.array_type = array_type
        self.cpp = cpp or f"{name}_t"
        self.size = elem.size
        DTYPES[name] = self

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)

    def __call__(self, value: Any) -> Any:
        """A conversion as in C, so an integer wraps. On the host it gives a NumPy scalar."""
        if self.is_integer and isinstance(value, int):
            value = self.elem.decode(self.elem.encode(value))
        return self.dtype.type(value)

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        if not isinstance(self.array_type, str):
            return np.dtype(self.array_type)
        found: np.dtype[Any] = np.dtype(getattr(ml_dtypes, self.array_type))
        return found

    @property
    def finfo(self) -> np.finfo[Any]:
        """The limits of a float type."""
        if issubclass(self.dtype.type, np.floating):
            return np.finfo(self.dtype)
        return ml_dtypes.finfo(self.dtype)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def can_pair(self) -> bool:
        """Whether RegTraitNumTwo applies."""
        return self.size == 8 or self.kind == "complex"


bool_ = DType("bool", "bool", U8, np.bool_, "bool")
int8 = DType("int8", "int", I8, np.int8)
uint8 = DType("uint8", "uint", U8, np.uint8)
int16 = DType("int16", "int", I16, np.int16)
uint16 = DType("uint16", "uint", U16, np.uint16)
int32 = DType("int32", "int", I32, np.int32)
uint32 = DType("uint32", "uint", U32, np.uint32)
int64 = DType("int64", "int", I64, np.int64)
uint64 = DType("uint64", "uint", U64, np.uint64)
half = float16 = DType("half", "float", F16, np.float16, "half")
bfloat16 = DType("bfloat16", "float", U16, "bfloat16")
float32 = DType("float32", "float", F32, np.float32, "float")
hifloat8 = DType("hifloat8", "float", U8, np.uint8)
fp8_e4m3fn = DType("fp8_e4m3fn", "float", U8, "float8_e4m3fn")
fp8_e5m2 = DType("fp8_e5m2", "float", U8, "float8_e5m2")
fp8_e8m0 = DType("fp8_e8m0", "float", U8, "float8_e8m0fnu")
fp4x2_e2m1 = DType("fp4x2_e2m1", "packed", U8, np.uint8)
fp4x2_e1m2 = DType("fp4x2_e1m2", "packed", U8, np.uint8)
int4x2 = DType("int4x2", "packed", U8, np.uint8)
complex32 = DType("complex32", "complex", U32, "complex32", "complex32")
complex64 = DType("complex64", "complex", U64, np.complex64, "complex64")

ALL_DTYPES = tuple(DTYPES.values())
INTEGERS = (int8, uint8, int16, uint16, int32, uint32, int64, uint64)
FLOATS = (half, bfloat16, float32)
BYTE_FLOATS = (hifloat8, fp8_e4m3fn, fp8_e5m2, fp8_e8m0)
PACKED = (fp4x2_e2m1, fp4x2_e1m2, int4x2)
COMPLEX = (complex32, complex64)

# Reversed, so that NumPy's uint8 means uint8 rather than a type that travels in it.
_BY_NUMPY = {each.dtype: each for each in reversed(ALL_DTYPES) if not isinstance(each.array_type, str)}
_BY_ML_NAME: dict[object, DType] = {each.array_type: each for each in ALL_DTYPES if isinstance(each.array_type, str)}


def as_dtype(spelling: object) -> DType | None:
    """The element type meant by one of ours, its name, or a NumPy or ml_dtypes type; else None."""
    if isinstance(spelling, DType):
        return spelling
    if isinstance(spelling, str):
        return half if spelling == "float16" else DTYPES.get(spelling)
    if isinstance(spelling, np.dtype):
        is_ml = spelling.type.__module__ == "ml_dtypes" and spelling.isnative
        return _BY_ML_NAME.get(spelling.type.__name__) if is_ml else _BY_NUMPY.get(spelling)
    if isinstance(spelling, type) and issubclass(spelling, np.generic) and spelling in np.sctypeDict.values():
        return as_dtype(np.dtype(spelling))
    return bool_ if spelling is bool else None


def of_size(*sizes: int) -> tuple[DType, ...]:
    return tuple(dtype for dtype in ALL_DTYPES if dtype.size in sizes)


def integer(size: int, *, signed: bool) -> DType:
    return DTYPES[f"{'' if signed else 'u'}int{8 * size}"]
