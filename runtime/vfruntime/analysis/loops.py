"""Which loops the device runs as hardware loops, by the rules of the vendor's manual."""

from typing import NamedTuple

from vfruntime.analysis.flow import Flow
from vfruntime.ir.graph import For, If

HARDWARE_LEVELS = 4
HARDWARE_TRIPS = 65535


class Obstacle(NamedTuple):
    """Why a loop needs a compare and a branch for each iteration."""

    reason: str
    hint: str


TOO_MANY_TRIPS = Obstacle(f"it makes more than {HARDWARE_TRIPS:,} trips", "split it into two nested loops")


def software_loops(flow: Flow) -> dict[For, Obstacle]:
    """Those that the graph alone shows. The innermost levels get the hardware's counters."""
    found: dict[For, Obstacle] = {}
    levels: dict[For, int] = {}
    for loop in reversed(flow.loops):  # inner ones first
        inner = [node for node in loop.body.nodes if isinstance(node, For)]
        levels[loop] = 1 + max((levels[node] for node in inner), default=0)
        start, _, step = map(flow.constant, loop.bounds)
        if branch := next((node for node in loop.body.nodes if isinstance(node, If)), None):
            reason = f"it branches at run time on line {branch.span.line}"
            found[loop] = Obstacle(reason, "move the test out of the loop, or use a mask")
        elif (start, step) != (0, 1):
            reason = "it does not count from 0 in steps of 1"
            found[loop] = Obstacle(reason, "count the trips from 0, and compute the index from them")
        elif slow := next(filter(found.__contains__, inner), None):
            found[loop] = Obstacle(f"the software loop on line {slow.span.line} branches in it", found[slow].hint)
        elif levels[loop] > HARDWARE_LEVELS:
            reason = f"loops nest more than {HARDWARE_LEVELS} deep from here"
            found[loop] = Obstacle(reason, "merge two loops, or use `vf.static_range`")
    return found
