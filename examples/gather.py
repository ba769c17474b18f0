"""Table lookup: dst[i] = table[indices[i]]."""

import numpy as np

import vfcompile as vf
from vfcompile import UBuf, float32, simd_vf, uint32


@simd_vf
def gather(dst: UBuf[float32], table: UBuf[float32], indices: UBuf[uint32], count: uint32):
    n = vf.lanes(float32)
    for i in range(vf.CeilDivision(count, n)):
        mask = vf.UpdateMask[float32](count)  # Gather needs it too: the tail's indices are undefined
        vf.StoreAlign(dst + i * n, vf.Gather(table, vf.LoadAlign(indices + i * n), mask), mask)


def main(count=1000):
    random = np.random.default_rng(0)
    table = random.standard_normal(500, np.float32)
    indices = random.integers(table.size, size=count, dtype=np.uint32)
    dst = np.zeros(count, np.float32)
    gather(dst, table, indices, count)

    report = vf.compare(dst, table[indices])
    print(report)
    assert report


if __name__ == "__main__":
    main()
