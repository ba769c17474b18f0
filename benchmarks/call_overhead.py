"""Time a warm call that has no work to do: python -m benchmarks.call_overhead"""

import ml_dtypes
import numba
import numpy as np

from benchmarks.timing import Call, best_seconds, describe_machine, markdown_table
from examples.compaction import compact
from examples.gelu import gelu
from examples.rms_norm import Shape, rms_norm
from examples.shift_lefts import shift_lefts


@numba.njit
def nothing(dst, src, count):
    pass


def main() -> None:
    floats = np.zeros(256, np.float32), np.zeros(256, np.float32)
    shorts = np.zeros(256, np.int16), np.zeros(256, np.int16)
    brains = [np.zeros(256, ml_dtypes.bfloat16) for _ in range(3)]
    calls = {
        "two arrays, a count, two globals": Call(gelu, (*floats, 0)),
        "generic, four scalars": Call(shift_lefts, (*shorts, 3, 0, 128, 0)),
        "the same, specialised beforehand": Call(shift_lefts[np.int16], (*shorts, 3, 0, 128, 0)),
        "generic, uses AR": Call(compact, (*floats, 0.5, 0)),
        "NumPy scalars": Call(compact, (*floats, np.float32(0.5), np.uint32(0))),
        "bfloat16, a struct, a callee": Call(rms_norm, (*brains, Shape(0, 256, 256), 1e-6)),
        "by keyword": Call(lambda dst, src: gelu(dst, src, count=0), floats),
        "Numba: an empty function": Call(nothing, (*floats, 0)),
    }
    seconds = best_seconds(list(calls.values()), rounds=100)
    rows = [(name, f"{1e9 * time:,.0f}") for name, time in zip(calls, seconds, strict=True)]
    print(describe_machine(), markdown_table(("call", "ns"), rows), sep="\n\n")


if __name__ == "__main__":
    main()
