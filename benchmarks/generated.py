"""Kernels of any chosen length, for the benchmarks that measure cost per op."""

import runpy
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

TEMPLATE = """
import vfcompile as vf

@vf.simd_vf
def kernel(dst: vf.UBuf[vf.float32], src: vf.UBuf[vf.float32], count: vf.uint32):
    for i in range(vf.CeilDivision(count, 64)):
        mask = vf.UpdateMask[vf.float32](count)
        x = vf.LoadAlign(src + i * 64)
        y = x
{body}
        vf.StoreAlign(dst + i * 64, y, mask)
"""


def chain(statements: Sequence[str], length: int):
    """A new `kernel(dst, src, count)` whose loop cycles through the statements, which take `y` and `x` to `y`."""
    body = "\n".join(f"        {statement}" for statement in islice(cycle(statements), length))
    with TemporaryDirectory() as folder:
        path = Path(folder, "chain.py")
        path.write_text(TEMPLATE.format(body=body))
        return runpy.run_path(str(path))["kernel"]
