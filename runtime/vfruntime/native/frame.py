"""The 64-bit words through which compiled code gets its arguments and reports what happened."""

from vfruntime.ir.graph import MAX_NESTING

MOST_EVENTS = 32  # later warnings are dropped, but a fault always has room
EVENT_WORDS = 4 + MAX_NESTING  # site, buffer, offset, value, then each loop's index

EVENT_COUNT = 0
BUDGET = 1  # work left before the next look for Ctrl-C
CORE = 2  # the address of the thread's core registers
THREAD = 3  # Python's thread state while the GIL is released, and otherwise 0
INDICES = 4
EVENTS = INDICES + MAX_NESTING
INPUTS = EVENTS + MOST_EVENTS * EVENT_WORDS  # each array's address and size in bytes, then the scalars

FULL_BUDGET = 1 << 23  # primitives: some tens of milliseconds

# What a kernel returns.
FINISHED, STOPPED = 0, 1
