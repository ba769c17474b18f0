"""The text after `name=` on the command line, as an array, a scalar or a compile-time value."""

import ast
import cmath
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vfruntime import enums
from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import DType, as_dtype

ARRAY_FORMS = "FILE.npy, FILE.bin, zeros:N, ones:N, arange:N, random:N, or values such as 1,2,3"
MAX_MADE_ELEMENTS = 1 << 28


def _random(count: int, dtype: DType, name: str) -> NDArray[Any]:
    """Seeded by the parameter's name, so that runs repeat and two inputs differ."""
    generator = np.random.default_rng(zlib.crc32(name.encode()))
    if dtype.kind == "bool":
        return generator.integers(2, size=count)
    if dtype.kind == "complex":
        return generator.standard_normal(2 * count, np.float32).view(np.complex64)
    if dtype.dtype.kind in "iu":
        return np.frombuffer(generator.bytes(count * dtype.size), dtype.dtype)
    return generator.standard_normal(count, np.float32)


_MAKERS: dict[str, Callable[[int, DType, str], NDArray[Any]]] = {
    "zeros": lambda count, dtype, _: np.zeros(count, dtype.dtype),
    "ones": lambda count, dtype, _: np.ones(count, dtype.dtype),
    "arange": lambda count, *_: np.arange(count),
    "random": _random,
}


def parse_literal(text: str) -> object:
    """A number, a bool, a dtype, an enum member or a tuple, as it is written in Python; otherwise the text itself."""
    if dtype := as_dtype(text):
        return dtype
    enum, _, member = text.partition(".")
    if member in (members := getattr(vars(enums).get(enum), "__members__", {})):
        return members[member]
    for parse in (ast.literal_eval, float):  # only float() knows inf and nan
        try:
            return parse(text)
        except ValueError, TypeError, SyntaxError, RecursionError:
            continue
    return text


def names_its_dtype(text: str) -> bool:
    return text.lower().endswith(".npy") or _split_dtype(text)[1] is not None


def parse_array(name: str, text: str, dtype: DType | None = None) -> NDArray[Any]:
    """The array that `text` describes. `dtype` serves where neither the text nor the file has one."""
    source, named = _split_dtype(text)
    dtype = named or dtype
    try:
        if source.lower().endswith(".npy"):
            return _read_npy(Path(source), dtype)
        assert dtype is not None
        if source.lower().endswith(".bin"):
            return _read_raw(Path(source), dtype)
        with np.errstate(all="ignore"):
            return _make(name, source, dtype)
    except OSError as error:
        raise ArgumentError(f"{name}: cannot read {source}: {error.strerror}") from error
    except (ValueError, OverflowError, EOFError) as error:
        raise ArgumentError(f"{name}={text}: {error}") from error


def _split_dtype(text: str) -> tuple[str, DType | None]:
    source, _, suffix = text.rpartition(":")
    dtype = as_dtype(suffix)
    return (source, dtype) if source and dtype else (text, None)


def _read_npy(path: Path, dtype: DType | None) -> NDArray[Any]:
    with path.open("rb") as file:
        array: NDArray[Any] = np.lib.format.read_array(file, allow_pickle=False)
    if dtype is not None and array.dtype == np.dtype(("V", dtype.size)):
        array = array.view(dtype.dtype)  # the format has no names for ml_dtypes' types
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))


def _read_raw(path: Path, dtype: DType) -> NDArray[Any]:
    data = bytearray(path.read_bytes())
    if len(data) % dtype.size:
        raise ValueError(f"its {len(data)} bytes are no whole number of {dtype} elements")
    return np.frombuffer(data, dtype.dtype)


def _make(name: str, source: str, dtype: DType) -> NDArray[Any]:
    maker, _, count = source.partition(":")
    if maker in _MAKERS and count.isdecimal():
        if int(count) > MAX_MADE_ELEMENTS:
            raise ValueError(f"at most {MAX_MADE_ELEMENTS:,} elements can be made on the spot")
        return _MAKERS[maker](int(count), dtype, name).astype(dtype.dtype)
    return _listed(source, dtype)


def _listed(source: str, dtype: DType) -> NDArray[Any]:
    values: list[Any] = [parse_literal(item.strip()) for item in source.removesuffix(",").split(",")]
    if not all(isinstance(value, int | float | complex) for value in values):
        raise ValueError(f"an array is one of {ARRAY_FORMS}")
    allowed = int if dtype.dtype.kind in "iub" else int | float | complex if dtype.kind == "complex" else int | float
    if not all(isinstance(value, allowed) for value in values):
        raise ValueError(f"not all of these are {dtype} values")
    array = np.array(values, dtype.dtype)
    for value, held in zip(values, array.astype(np.complex128), strict=True):
        if (cmath.isfinite(value) and not cmath.isfinite(held)) or (dtype.kind == "bool" and value != held):
            raise ValueError(f"{value} does not fit in {dtype}")
    return array
