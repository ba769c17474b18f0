"""Time the interpreter per op, on one float32 register: python -m benchmarks.interpreter_ops

Each figure is the difference between a loop with many copies of the op and a loop with few.
"""

import numpy as np

from benchmarks.generated import chain
from benchmarks.timing import Call, best_seconds, describe_machine, markdown_table

FEW, MANY = 2, 22
REGISTERS = 64
STATEMENTS = (
    "y = y + x",
    "vf.Add(y, y, x, mask)",
    "y = y * 0.999",
    "vf.Max(y, y, x, mask)",
    "y = vf.Select(y, x, mask)",
    "vf.StoreAlign(dst, y, mask)",
    "y = vf.Squeeze(y, mask)",
    "y = y / x",
    "y = vf.Reduce[vf.ReduceType.SUM](y)",
    "vf.MulAddDst(y, x, x, mask)",
    "y = vf.Exp(-y)",  # negated, so that the chain stays finite
)


def seconds_per_op(statement: str) -> float:
    src = np.random.default_rng(0).uniform(0.5, 1.5, 64 * REGISTERS).astype(np.float32)
    args = np.zeros_like(src), src, src.size
    few, many = best_seconds([Call(chain([statement], length).interpret, args) for length in (FEW, MANY)])
    return (many - few) / (MANY - FEW) / REGISTERS


def main() -> None:
    rows = [(f"`{statement}`", f"{1e6 * seconds_per_op(statement):.2f}") for statement in STATEMENTS]
    print(describe_machine(), markdown_table(("op", "µs"), rows), sep="\n\n")


if __name__ == "__main__":
    main()
