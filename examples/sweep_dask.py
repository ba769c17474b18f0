"""Measure Exp on float32 inputs with a local Dask cluster. Needs `pip install "dask[distributed]"`.

By default this sweeps every float32 from 1 to 2. With `--all` it sweeps all 2**32.
"""

import sys

import numpy as np
from distributed import Client, LocalCluster

import vfcompile as vf
from vfcompile import UBuf, float32, simd_vf, uint32


@simd_vf
def exp(dst: UBuf[float32], src: UBuf[float32], count: uint32):
    n = vf.lanes(float32)
    for i in range(vf.CeilDivision(count, n)):
        vf.StoreAlign(dst + i * n, vf.Exp(vf.LoadAlign(src + i * n)), vf.UpdateMask[float32](count))


def flushed_exp(x):
    """The device gives 0 for a subnormal result."""
    y = np.exp(x)
    return np.where(y < np.finfo(np.float32).smallest_normal, 0.0, y)


def main(within=(1.0, 2.0)):
    with (
        LocalCluster(host="127.0.0.1", dashboard_address=None, threads_per_worker=1) as cluster,
        Client(cluster) as client,
    ):
        result = vf.sweep(exp, flushed_exp, float32, within=within, executor=client.get_executor())
    print(result)
    assert result.max_ulp <= 1


if __name__ == "__main__":
    main(None) if "--all" in sys.argv else main()
