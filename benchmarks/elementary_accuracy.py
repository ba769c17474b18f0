"""The worst error of Exp and Ln over every input with a normal operand and result.

python -m benchmarks.elementary_accuracy takes a minute or two.
"""

import math
from typing import Any

import numpy as np

import vfcompile as vf
from benchmarks.timing import markdown_table


def kernel_of(op: Any, dtype: Any) -> Any:
    @vf.simd_vf
    def kernel(dst: vf.UBuf[dtype], src: vf.UBuf[dtype], count: vf.uint32):
        n = vf.lanes(dtype)
        for i in range(vf.CeilDivision(count, n)):
            vf.StoreAlign(dst + i * n, op(vf.LoadAlign(src + i * n)), vf.UpdateMask[dtype](count))

    return kernel


def main() -> None:
    rows = []
    for dtype in vf.half, vf.float32:
        low, high = float(np.finfo(dtype.dtype).tiny), float(np.finfo(dtype.dtype).max)
        for name, reference, within in ("Exp", np.exp, (math.log(low), math.log(high))), ("Ln", np.log, (low, high)):
            result = vf.sweep(kernel_of(getattr(vf, name), dtype), reference, dtype, within=within)
            rows.append((name, dtype, f"{result.total:,}", f"{result.max_ulp:.3f}"))
    print(markdown_table(("op", "type", "inputs", "worst ULP"), rows))


if __name__ == "__main__":
    main()
