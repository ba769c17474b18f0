"""Every number of the timing model, each marked with where it comes from.

Documented figures are from the performance tables and tuning guide of Huawei's cann/asc-devkit.
Measured ones were taken by the VfSimulator project on Huawei's cycle-accurate model, for float32 and half.
"""

from enum import StrEnum
from typing import Annotated, NamedTuple


class Basis(StrEnum):
    """Where a number comes from."""

    DOCUMENTED = "documented"
    MEASURED = "measured by others"
    FITTED = "assumed, and fitted to measured kernels"
    ASSUMED = "assumed"


class Device(NamedTuple):
    """The vector unit of one core. Times are cycles; the defaults describe the Ascend 950."""

    clock_mhz: Annotated[int, Basis.DOCUMENTED] = 1650
    vector_registers: Annotated[int, Basis.DOCUMENTED] = 32
    mask_registers: Annotated[int, Basis.DOCUMENTED] = 8
    # From the call to the first load, and from the last result to the return.
    start_up: Annotated[int, Basis.MEASURED] = 23
    drain: Annotated[int, Basis.MEASURED] = 12
    physical_registers: Annotated[int, Basis.ASSUMED] = 68
    # Compute ops and stores wait here for their operands.
    queue_slots: Annotated[int, Basis.ASSUMED] = 58
    dispatch_width: Annotated[int, Basis.ASSUMED] = 5
    dispatch_to_memory: Annotated[int, Basis.ASSUMED] = 2
    dispatch_to_compute: Annotated[int, Basis.ASSUMED] = 3
    # Dispatch pauses this long at an `if`, and at each iteration of a software loop.
    branch: Annotated[int, Basis.ASSUMED] = 8
    # From the start of a value's last reader until its physical register is free.
    register_release: Annotated[int, Basis.FITTED] = 10
    # Added when an ALU result is read on the other execution unit.
    unit_crossing: Annotated[int, Basis.FITTED] = 1
    # From the end of the last access before a barrier to the first access after it.
    barrier: Annotated[int, Basis.FITTED] = 4
    # The least time between two loop entries.
    loop_entry: Annotated[int, Basis.FITTED] = 6


ASCEND_950 = Device()


class Pipe(StrEnum):
    """What executes an instruction. Each of the two execution units has an ALU pipe and an SFU pipe."""

    ALU = "ALU"
    SFU = "SFU"
    LOAD = "load"
    STORE = "store"


class Forwarding(NamedTuple):
    """The least distance from an instruction's start to that of a consumer, by kind of consumer."""

    usual: int
    early: int
    select: int
    store: int


USUAL, EARLY, SELECT, STORE = range(len(Forwarding._fields))


class Cost(NamedTuple):
    """The timing of one machine instruction."""

    pipe: Pipe
    latency: int
    forwarding: Forwarding
    basis: Basis  # of the latency; the vendor documents the two fields below
    interval: int = 1  # cycles for which it occupies its pipe
    dual_issue: bool = True  # if not, it needs execution unit 0, or memory port 0
    consumes: int = USUAL  # which field of its producers' forwarding applies

    def assumed(self) -> Cost:
        """The same figures, borrowed for an instruction that nobody has measured."""
        return self._replace(basis=Basis.ASSUMED)

    def every(self, interval: int) -> Cost:
        return self._replace(interval=interval)

    def single_issue(self) -> Cost:
        return self._replace(dual_issue=False)


def _alu(latency: int, consumes: int = USUAL) -> Cost:
    forwarding = Forwarding(max(latency - 4, 2), max(latency - 3, 2), latency - 2, latency - 2)
    return Cost(Pipe.ALU, latency, forwarding, Basis.MEASURED, consumes=consumes)


def _sfu(latency: int, consumes: int = USUAL) -> Cost:
    forwarding = Forwarding(latency - 3, latency - 3, latency - 1, latency - 2)
    return Cost(Pipe.SFU, latency, forwarding, Basis.MEASURED, consumes=consumes)


class ByWidth(NamedTuple):
    """The costs of an instruction whose timing depends on the width of its lanes."""

    b32: Cost
    b16: Cost


LOAD = Cost(Pipe.LOAD, 9, Forwarding(6, 6, 8, 7), Basis.MEASURED)
VECTOR_STORE = Cost(Pipe.STORE, 9, Forwarding(1, 1, 1, 1), Basis.MEASURED, consumes=STORE)
ABS = _alu(5, EARLY)
LOGIC = _alu(6)
CHOOSE = _alu(6, SELECT)
COMPARE = LOGIC._replace(forwarding=Forwarding(4, 4, 2, 6))
BROADCAST = _alu(6, EARLY)._replace(forwarding=Forwarding(8, 8, 8, 4)).single_issue()
ADD = _alu(7)
MULTIPLY = _alu(8)
EXP = ByWidth(_sfu(16, EARLY).every(4), _sfu(21, EARLY).every(8))
DIVIDE = ByWidth(_sfu(17, EARLY).every(4), _sfu(22, EARLY).every(8))
REDUCE_BLOCK = ByWidth(_sfu(13).single_issue(), _sfu(14).single_issue())
REDUCE_EXTREME = ByWidth(_sfu(16).single_issue(), _sfu(17).single_issue())
REDUCE_SUM = ByWidth(_sfu(22).single_issue(), _sfu(24).single_issue())
# No latency is known for anything that moves data between lanes.
PERMUTE = _sfu(11).single_issue().assumed()
MOVE = LOGIC.assumed()

# Assumed lengths of the sequences by which the vendor's headers emulate an op, beyond its main instruction.
SEQUENCE_64_BIT = 3
SEQUENCE_64_BIT_PRODUCT = 8
SEQUENCE_64_BIT_REDUCE = 12
SEQUENCE_64_BIT_DIVIDE = 100
SEQUENCE_INTEGER_DIVIDE = 20
SEQUENCE_SUBNORMAL = 6
SEQUENCE_SUBNORMAL_DIVIDE = 90
SEQUENCE_EXACT_ROUNDING = 25
SEQUENCE_E8M0_CAST = 4
