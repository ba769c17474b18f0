"""GELU in its tanh form, written with operators on registers."""

import math

import numpy as np

import vfcompile as vf
from vfcompile import UBuf, float32, simd_vf, uint32

# x * (1 + tanh(u)) / 2 is x / (1 + exp(-2u)), where u = sqrt(2 / pi) * (x + 0.044715 * x**3).
LINEAR = -2 * math.sqrt(2 / math.pi)
CUBIC = LINEAR * 0.044715


@simd_vf
def gelu(dst: UBuf[float32], src: UBuf[float32], count: uint32):
    n = vf.lanes(float32)
    for i in range(vf.CeilDivision(count, n)):
        x = vf.LoadAlign(src + i * n)
        y = x / (vf.Exp(x * (x * x * CUBIC + LINEAR)) + 1.0)
        vf.StoreAlign(dst + i * n, y, vf.UpdateMask[float32](count))


def main(count=1000):
    src = np.linspace(-6, 6, count, dtype=np.float32)
    dst = np.zeros_like(src)
    gelu(dst, src, count)

    x = src.astype(np.float64)
    report = vf.compare(dst, x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))), rtol=1e-5)
    print(report)
    assert report


if __name__ == "__main__":
    main()
