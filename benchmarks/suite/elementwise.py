"""Shifts, GELU and a complex product."""

import numpy as np

import vfcompile as vf
from benchmarks.suite.case import Case, constants, empty, exact_loop, fast_loop, integers, normal
from benchmarks.timing import Call
from examples.gelu import CUBIC, LINEAR, gelu
from examples.shift_lefts import shift_lefts
from vfcompile import UBuf, float32, int16, simd_vf, uint32
from vfcompile.compare import Tolerance

BITS = 3


def shift_forms(src):
    """NumPy vectorises a multiplication on more hosts than it does a shift."""
    return zip((np.left_shift, np.multiply), constants(BITS, 1 << BITS, dtype=src.dtype), strict=True)


def shift_keep_sign_numpy(dst, src, shift, amount, scratch, magnitude, sign):
    shift(src, amount, dst)
    np.bitwise_and(dst, magnitude, dst)
    np.bitwise_and(src, sign, scratch)
    np.bitwise_or(dst, scratch, dst)


@exact_loop
def shift_keep_sign_numba(dst, src, bits):
    for i in range(src.size):
        dst[i] = np.int16(src[i] << (bits & 15)) & 0x7FFF | src[i] & -0x8000


def shift_keep_sign_case(size):
    src, dst = integers(size, np.int16, 1 << 16), empty(size, np.int16)
    rest = empty(size, np.int16), *constants(0x7FFF, -0x8000, dtype=np.int16)
    step = vf.lanes(int16)
    return Case(
        dst,
        Call(shift_lefts, (dst, src, BITS, size, step, size // step)),
        [Call(shift_keep_sign_numpy, (dst, src, *form, *rest)) for form in shift_forms(src)],
        [Call(shift_keep_sign_numba, (dst, src, BITS))],
    )


@simd_vf(signed_shift="wrap")
def shift_wrap(dst: UBuf[int16], src: UBuf[int16], bits: int16, count: uint32):
    n = vf.lanes(int16)
    for i in range(vf.CeilDivision(count, n)):
        vf.StoreAlign(dst + i * n, vf.LoadAlign(src + i * n) << bits, vf.UpdateMask[int16](count))


@exact_loop
def shift_wrap_numba(dst, src, bits):
    for i in range(src.size):
        dst[i] = src[i] << (bits & 15)  # the bound lets LLVM keep to 16-bit lanes


def shift_wrap_case(size):
    src, dst = integers(size, np.int16, 1 << 16), empty(size, np.int16)
    return Case(
        dst,
        Call(shift_wrap, (dst, src, BITS, size)),
        [Call(shift, (src, amount, dst)) for shift, amount in shift_forms(src)],
        [Call(shift_wrap_numba, (dst, src, BITS))],
    )


def gelu_numpy_exp(dst, src, cubic, linear, one):
    np.square(src, dst)
    np.multiply(dst, cubic, dst)
    np.add(dst, linear, dst)
    np.multiply(dst, src, dst)
    np.exp(dst, dst)
    np.add(dst, one, dst)
    np.divide(src, dst, dst)


def gelu_numpy_tanh(dst, src, cubic, linear, one, half):
    np.square(src, dst)
    np.multiply(dst, cubic, dst)
    np.add(dst, linear, dst)
    np.multiply(dst, src, dst)
    np.tanh(dst, dst)
    np.add(dst, one, dst)
    np.multiply(dst, src, dst)
    np.multiply(dst, half, dst)


@fast_loop
def gelu_numba(dst, src):
    for i in range(src.size):
        x = src[i]
        dst[i] = x / (np.exp(x * (x * x * np.float32(CUBIC) + np.float32(LINEAR))) + np.float32(1))


def gelu_case(size):
    src, dst = normal(size), empty(size)
    return Case(
        dst,
        Call(gelu, (dst, src, size)),
        [
            Call(gelu_numpy_exp, (dst, src, *constants(CUBIC, LINEAR, 1))),
            Call(gelu_numpy_tanh, (dst, src, *constants(CUBIC / -2, LINEAR / -2, 1, 0.5))),
        ],
        [Call(gelu_numba, (dst, src))],
        Tolerance(rtol=1e-5, atol=1e-6),
    )


@simd_vf
def complex_product(dst: UBuf[float32], a: UBuf[float32], b: UBuf[float32], count: uint32):
    step, every_lane = 2 * vf.lanes(float32), vf.CreateMask[float32]()
    for i in range(count // step):
        a_real, a_imag = vf.LoadAlign[float32, vf.LoadDist.DIST_DINTLV_B32](a + i * step)
        b_real, b_imag = vf.LoadAlign[float32, vf.LoadDist.DIST_DINTLV_B32](b + i * step)
        real, imag = a_real * b_real - a_imag * b_imag, a_real * b_imag + a_imag * b_real
        vf.StoreAlign[float32, vf.StoreDist.DIST_INTLV_B32](dst + i * step, real, imag, every_lane)


@fast_loop
def complex_product_numba(dst, a, b):
    for i in range(a.size):
        dst[i] = a[i] * b[i]


def complex_product_case(size):
    arrays = empty(size), normal(size), normal(size, seed=1)
    dst, a, b = (array.view(np.complex64) for array in arrays)
    return Case(
        arrays[0],
        Call(complex_product, (*arrays, size)),
        [Call(np.multiply, (a, b, dst))],
        [Call(complex_product_numba, (dst, a, b))],
        Tolerance(atol=1e-5),
    )
