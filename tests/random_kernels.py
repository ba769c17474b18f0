"""Random kernels, as source and arguments, for tests that hold two ways of running a kernel to the same result.

    @given(random_kernels())
    def test(case):
        kernel = case.load(folder)
        kernel(*case.arguments())

Every variable is set at the top of the kernel, so any statement below can be deleted to make a failure smaller.
"""

import hashlib
import random
import runpy
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from tests.guarded import guarded
from tests.isa.operands import elements
from tests.oracle.base import to_bytes
from tests.random_statements import AUX_BYTES, Statements, spelled
from vfruntime import dtypes as D
from vfruntime.types import register_type

SETTINGS = ["", "", "", '(signed_shift="wrap")', "(ctrl=Ctrl(bit60=False))", "(ctrl=Ctrl(False, True, True, True))"]
COMMON = [D.float32] * 4 + [D.half] * 3 + [D.bfloat16, D.int32, D.int16, D.int8, D.uint8]
WHOLE_BYTES = 4096  # enough for any access that a general kernel makes


class RandomKernel(NamedTuple):
    """The source defines `kernel(dst, src, aux, count, repeats, k, scale)`. `dst` and `src` share one buffer if
    `overlap`, their distance in bytes, is not None."""

    source: str
    dtypes: tuple
    sizes: tuple
    overlap: int | None
    scalars: tuple
    seed: int

    def __repr__(self):
        return f"{self.source}\n# {tuple(self)[1:]}"

    def load(self, folder):
        path = folder / f"kernel_{hashlib.sha1(self.source.encode()).hexdigest()[:12]}.py"
        path.write_text(self.source)
        return runpy.run_path(str(path))["kernel"]

    def arguments(self):
        """New arrays each time, with the same contents, beside guard pages."""
        rng = random.Random(self.seed)

        def filled(dtype, size):
            data = to_bytes(elements(rng, dtype, 509), dtype.size)
            return (data * (size // len(data) + 1))[:size]

        (dst_size, src_size), side = self.sizes, rng.choice(["start", "end", "end"])
        if self.overlap is None:
            dst, src = (guarded(filled(*pair), side) for pair in zip(self.dtypes, self.sizes, strict=True))
        else:
            dst_at, src_at = max(self.overlap, 0), max(-self.overlap, 0)
            both = guarded(filled(self.dtypes[1], max(dst_at + dst_size, src_at + src_size)), side)
            dst, src = both[dst_at:][:dst_size], both[src_at:][:src_size]
        aux = b"".join(filled(rng.choice([self.dtypes[1], *COMMON]), 512) for _ in range(AUX_BYTES // 512))
        return (
            dst.view(self.dtypes[0]),
            src.view(self.dtypes[1]),
            np.frombuffer(bytearray(aux), np.uint8),
            *self.scalars,
        )


def random_kernels():
    return st.integers(0, 2**32).map(random_kernel)


def random_kernel(seed):
    rng = random.Random(seed)
    source_dtype = rng.choice(COMMON if rng.random() < 0.7 else D.ALL_DTYPES[1:])
    body = Statements(rng, source_dtype)
    count = rng.choice([rng.randrange(70), rng.randrange(1100), rng.randrange(1100), 512])
    dtypes, sizes, repeats = (pipeline if rng.random() < 0.5 else general)(body, count)
    source = "\n".join(
        [
            "from vfcompile import *\n\n",
            f"@simd_vf{rng.choice(SETTINGS)}",
            f"def kernel(dst: UBuf[{spelled(dtypes[0])}], src: UBuf[{spelled(dtypes[1])}], aux: UBuf[uint8], "
            "count: uint32, repeats: uint16, k: int32, scale: float32):",
            *body.declarations,
            *body.lines,
            "",
        ]
    )
    overlap = rng.choice([0, 0, 32, -32, 256, -256, 8]) if rng.random() < 0.2 else None
    scalars = count, repeats, rng.randrange(-3, 9), rng.choice([0.0, -0.0, 1.0, -2.5, 1e-40, 3e38, float("nan")])
    return RandomKernel(source, dtypes, sizes, overlap, scalars, seed)


def pipeline(body, count):
    """One loop over arrays of just `count` elements, with narrow types unpacked to one width and packed again."""
    rng, source = body.rng, body.source_dtype
    width = rng.choice(
        [size for size in (1, 2, 4, 4, 8) if size // source.size in (1, 2, 4) and size - source.size < 6]
    )
    lanes, body.widths = 256 // width, [size for size in (width // 4, width // 2, width) if 0 < size > width - 6]
    body.tail = body.declare("tail", "CreateMask[uint8]()")
    with body.loop("repeats") as i:
        body.line(f"tail = UpdateMask[uint{8 * width}](count)")
        dist = {1: "NORM", 2: f"UNPACK_B{8 * source.size}", 4: "UNPACK4_B8"}[width // source.size]
        loaded = body.destination(register_type(source))
        body.line(f"LoadAlign[{spelled(source)}, LoadDist.DIST_{dist}]({loaded}, src + {i} * {lanes})")
        for _ in range(rng.choice([0, 1, 2, 3, 4, 6, 8, 25])):
            body.compute()
        type_, result = body.latest
        target = type_.dtype
        dist = {1: "NORM", 2: f"PACK_B{8 * width}", 4: "PACK4_B32"}[width // target.size]
        body.line(f"StoreAlign[{spelled(target)}, StoreDist.DIST_{dist}](dst + {i} * {lanes}, {result}, tail)")
    body.show_some(0.1)
    lengths = [max(count + rng.choice([0] * 12 + [-1, -lanes, 300]), 0) for _ in range(2)]
    repeats = -(-count // lanes) + (rng.random() < 0.1)
    return (target, source), (lengths[0] * target.size, lengths[1] * source.size), repeats


def general(body, count):
    """Any statements, in nested loops and branches, on arrays that are seldom too short."""
    rng = body.rng
    body.block(rng.randint(2, 7))
    body.show_some(rng.choice([0.2, 1]))
    sizes = [WHOLE_BYTES if rng.random() < 0.9 else 8 * rng.randrange(200) for _ in range(2)]
    return (D.uint8, body.source_dtype), tuple(sizes), rng.randrange(4)
