"""Runs a few lines of C API calls on known registers and memory."""

import re

import numpy as np

import vfcompile as vf
from tests.frontend.harness import kernel_of
from vfcompile import capi

C_NAMES = {name: getattr(capi, name) for name in capi.__all__}
PARAMETERS = "out: UBuf[uint8], src: UBuf[T], given: UBuf[T], bits: UBuf[uint8]"
OPENING = "; ".join(
    [
        *(f"{name} = LoadAlign(given + {k} * lanes(T))" for k, name in enumerate("abc")),
        *(f"{name} = LoadAlign[uint8, MaskDist.DIST_NORM](bits + {32 * k})" for k, name in enumerate("mpq")),
        "dst = out.view(T)",
    ]
)
UNWRITTEN = 0xEE


class Given:
    """What a body sees: registers `a`, `b` and `c`, masks `m`, `p` and `q`, and the array `src`.

    The masks are 256 bits. `on` is `m` by lane.
    """

    def __init__(self, dtype):
        random = np.random.default_rng(1)
        self.dtype, self.size = np.dtype(dtype), np.dtype(dtype).itemsize
        self.n = 256 // self.size
        halves = random.integers(-40, 40, (3, self.n)) / (2 if self.dtype.kind == "f" else 1)
        self.a, self.b, self.c = self.registers = halves.astype(int if self.dtype.kind == "u" else float).astype(dtype)
        self.m, self.p, self.q = self.masks = random.random((3, 256)) < 0.6
        self.on = self.m[:: self.size]
        self.src = random.integers(0, 256, 2048, np.uint8).view(dtype)

    def zeroed(self, lanes):
        return np.where(self.on, lanes, 0).astype(self.dtype)

    def mask(self, lanes):
        """The bits of a mask with these lanes."""
        return spread(np.asarray(lanes, bool), 256 // len(lanes))

    def output(self, body, run=vf.Kernel.interpret):
        """The bytes of `dst` after the body."""
        out = np.full(2048, UNWRITTEN, np.uint8)
        kernel = kernel_of(body, PARAMETERS, opening=OPENING, **C_NAMES)
        run(kernel, out, self.src, self.registers.ravel(), np.packbits(self.masks, bitorder="little"))
        return out

    def assert_leaves(self, body, expected):
        """The body leaves these lanes or mask bits in `y`; or if they are a tuple, in `y` and `z`."""
        parts = expected if isinstance(expected, tuple) else (expected,)
        for k, (name, part) in enumerate(zip("yz", parts, strict=False)):
            data = name if part.dtype == bool else f"{name}.view(uint8), CreateMask[uint8]()"
            body += f"\nStoreAlign(out + {256 * k}, {data})"
        out = self.output(body)
        for k, part in enumerate(parts):
            stored = out[256 * k :][:256]
            if part.dtype == bool:
                np.testing.assert_array_equal(np.unpackbits(stored[:32], bitorder="little"), part)
            else:
                np.testing.assert_array_equal(stored.view(part.dtype), part)


def spread(lanes, step, first=0):
    """The lanes `step` apart, with zeros between."""
    result = np.zeros(len(lanes) * step, lanes.dtype)
    result[first::step] = lanes
    return result


def padded(lanes, count):
    return np.pad(lanes, (0, count - len(lanes)))


def names_in(bodies):
    return {name for body in bodies for name in re.findall(r"asc_\w+", body)}
