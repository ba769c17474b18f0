"""Encoding and decoding, on the host, the formats that NumPy lacks. It runs the lane programs of Cast."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vfruntime.diagnostics import ArgumentError
from vfruntime.dtypes import PACKED, DType, as_dtype, float32, fp8_e4m3fn, fp8_e5m2, half, hifloat8, int4x2, int8
from vfruntime.enums import RoundMode
from vfruntime.isa.cast_pairs import cast_pairs
from vfruntime.lanes import F32, F64, U8, Elem, Program, argument
from vfruntime.numerics.casts import Policy, convert, join_nibbles, split_nibbles
from vfruntime.numerics.rounding import reround
from vfruntime.numpy_lanes import evaluate
from vfruntime.numpy_math import numpy_type

_FORMATS = (hifloat8, fp8_e4m3fn, fp8_e5m2, *PACKED)
_CHUNK = 16384  # lanes in one run of a program


def encode(
    values: ArrayLike, dtype: object, round_mode: RoundMode | None = None, *, saturate: bool = False
) -> NDArray[Any]:
    """Round real numbers once, as Cast does, to hifloat8, fp8_e4m3fn, fp8_e5m2 or a packed 4-bit type.

    A packed type holds two neighbours of the last axis in each byte, the first in the low nibble, and always clamps.
    The default rounding is to nearest: ties go away from zero for hifloat8, and to even otherwise.
    """
    target, numbers = _format(dtype), np.asarray(values)
    if not np.can_cast(numbers.dtype, np.float64):
        raise ArgumentError(f"encode takes real numbers, not {numbers.dtype}")
    if target in PACKED and (numbers.ndim == 0 or numbers.shape[-1] % 2):
        raise ArgumentError(f"{target} holds pairs, so the last axis must be even, but the shape is {numbers.shape}")
    legal = next(options.roundings for (_, to), options in cast_pairs().items() if to is target and options.roundings)
    if round_mode is not None and round_mode not in legal:
        raise ArgumentError(f"{target} is rounded by {', '.join(map(repr, legal))}, not by {round_mode!r}")
    policy = Policy(round_mode or legal[0], saturate or target in PACKED)
    held = F32 if np.can_cast(numbers.dtype, np.float32) else F64
    codes = _run(_encoder(held, half if numbers.dtype == np.float16 else float32, target, policy), numbers.ravel())
    shape = (*numbers.shape[:-1], numbers.shape[-1] // 2) if target in PACKED else numbers.shape
    return codes.view(target.dtype).reshape(shape)


def decode(data: ArrayLike, dtype: object) -> NDArray[Any]:
    """The exact values of encoded bytes: float32, or int8 for int4x2. A packed type doubles the last axis."""
    source, codes = _format(dtype), np.asarray(data)
    if codes.dtype not in (np.uint8, source.dtype):
        raise ArgumentError(f"{source} data is an array of {source.dtype}, not of {codes.dtype}")
    values: NDArray[Any] = _byte_values(source).take(codes.view(np.uint8), axis=0)
    return values.reshape(*codes.shape[:-1], -1 if codes.size else 2 * codes.shape[-1]) if source in PACKED else values


def _format(spelling: object) -> DType:
    dtype = as_dtype(spelling)
    if dtype is None or dtype not in _FORMATS:
        raise ArgumentError(f"the format must be one of {', '.join(map(repr, _FORMATS))}, not {spelling!r}")
    return dtype


@cache
def _encoder(held: Elem, source: DType, target: DType, policy: Policy) -> Program:
    given = argument(held, _CHUNK)
    x = given.to(F32)
    if held == F64:
        x = reround(x, given - x.to(F64), RoundMode.CAST_ODD)
    codes = convert(x.to(source.elem), source, target, policy)
    return Program([given], (), [join_nibbles(codes) if target in PACKED else codes])


def _run(program: Program, numbers: NDArray[Any]) -> NDArray[Any]:
    per_code = _CHUNK // program.outputs[0].count
    codes = np.empty(len(numbers) // per_code, np.uint8)
    chunk = np.zeros(_CHUNK, numpy_type(program.inputs[0].elem))
    for start in range(0, len(numbers), _CHUNK):
        count = min(len(numbers) - start, _CHUNK)
        chunk[:count] = numbers[start : start + count]
        codes[start // per_code : (start + count) // per_code] = evaluate(program, chunk)[0][: count // per_code]
    return codes


@cache
def _byte_values(source: DType) -> NDArray[Any]:
    """Item b is the value of byte b, or its two values."""
    every = argument(U8, 256)
    elements = split_nibbles(every) if source in PACKED else every
    program = Program([every], (), [convert(elements, source, int8 if source is int4x2 else float32, Policy())])
    values: NDArray[Any] = evaluate(program, np.arange(256, dtype=np.uint8))[0]
    return values.reshape(256, 2) if source in PACKED else values
