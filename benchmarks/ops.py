"""Time every op as native code, and list the slowest to run and to compile: python -m benchmarks.ops [KEY ...]

Each op stands alone in a loop that loads its operands and stores its results, and the times include those:
`Move.all` shows what they cost. An op on an unaligned stream runs with the few others that the stream needs.
Masks that govern or filter are full, and other operands mix random and boundary values.
"""

import argparse
import statistics
import time
from typing import NamedTuple

from benchmarks.timing import Call, best_seconds, describe_machine, markdown_table
from tests.isa import selection
from tests.isa.harness import Harness
from vfruntime.dtypes import uint8
from vfruntime.isa.spec import Role, Variant
from vfruntime.machine import bind
from vfruntime.native import Compiled
from vfruntime.types import register_type

ROUNDS = 32  # few enough that the operands stay in cache


class Timing(NamedTuple):
    variant: Variant
    nanoseconds: float
    compile_milliseconds: float


class UsualOperands(Harness):
    def _operand(self, step, param, type_):
        if param.name == "block_stride":  # a store with a stride of 0 would spend its time warning
            return self._constant(2, type_.dtype)
        if param.role is Role.DATA:
            return super()._operand(step, param, type_)
        lanes = param.lanes_type(step.attrs) if param.dtype else register_type(uint8)
        return self._op("CreateMask", T=lanes.dtype, trait=lanes.trait)


def measure(variant: Variant) -> Timing:
    harness = UsualOperands([variant], looped=True)
    start = time.process_time()
    compiled = Compiled(harness.graph)
    compile_seconds = time.process_time() - start
    arrays = harness.arrays(seed=0, rounds=ROUNDS)
    calls = [Call(compiled.run, (bind(harness.graph, [*arrays, rounds]),)) for rounds in (ROUNDS, 0)]
    busy, idle = best_seconds(calls, rounds=5)
    return Timing(variant, 1e9 * (busy - idle) / ROUNDS, 1e3 * compile_seconds)


def print_table(title: str, timings: list[Timing]) -> None:
    rows = [(f"`{variant}`", f"{run:.1f}", f"{compiling:.0f}") for variant, run, compiling in timings]
    print(f"\n{title}\n\n{markdown_table(['op', 'ns a register', 'ms to compile'], rows)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("keys", nargs="*", metavar="KEY", help="entries of the table, such as Add or LoadAlign.post")
    parser.add_argument("--top", type=int, default=20, help="how many of the slowest to list")
    options = parser.parse_args()
    if unknown := set(options.keys) - set(selection.KEYS):
        parser.error(f"the table has no {', '.join(sorted(unknown))}")
    keys = options.keys or [key for key in selection.KEYS if key[0].isupper()]
    measure(selection.for_host("Move.all")[0])  # LLVM starts up once
    timings = [measure(variant) for key in keys for variant in selection.for_host(key)]
    print(describe_machine())
    print(
        f"{len(timings)} variants; medians {statistics.median(t.nanoseconds for t in timings):.1f} ns a register "
        f"and {statistics.median(t.compile_milliseconds for t in timings):.0f} ms to compile"
    )
    print_table("Slowest to run", sorted(timings, key=lambda t: -t.nanoseconds)[: options.top])
    print_table("Slowest to compile", sorted(timings, key=lambda t: -t.compile_milliseconds)[: options.top])


if __name__ == "__main__":
    main()
