"""The tables and cautions of a schedule."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from os.path import basename
from typing import NamedTuple

from vfruntime.diagnostics import Span
from vfruntime.ir.graph import Graph
from vfruntime.timing.device import Basis
from vfruntime.timing.program import Loop, MachineOp, kernel_line, walk
from vfruntime.timing.usage import Profile, scarcest
from vfruntime.types import Kind


class LineCost(NamedTuple):
    """A source line. Its cycles, with those of the other lines, start-up and drain, add up to the call's."""

    file: str
    line: int
    text: str
    instructions: int  # executed in all
    cycles: float


class LoopCost(NamedTuple):
    """A loop, its inner loops included. `bound` is what its scarcest port, `resource`, allows."""

    line: int
    iterations: int  # over all its entries
    cycles: float
    bound: float
    resource: str


def line_costs(graph: Graph, profile: Profile) -> list[LineCost]:
    """The kernel's own lines, then those of callees in other files."""
    spans: dict[tuple[str, int], Span] = {}
    for span in (graph.span, *(node.span for node in graph.body.walk())):
        for place in span.outwards():
            spans.setdefault(place[:2], place)
    nodes = defaultdict(list)
    for node in profile.flights:
        nodes[node.origin.span[:2]].append(node)
    return [
        LineCost(
            *place,
            spans[place].text,
            sum(profile.tally.runs[node] for node in nodes[place]),
            sum(profile.cycles[node] for node in nodes[place]),
        )
        for place in sorted(spans, key=lambda place: (place[0] != graph.span.file, place))
        if place[1] or nodes[place]
    ]


def loop_costs(profile: Profile) -> Iterator[LoopCost]:
    for loop in walk(profile.block):
        if isinstance(loop, Loop) and (iterations := profile.tally.iterations[loop]):
            bound, resource, ops = scarcest(walk(loop.body), profile.tally, profile.device)
            if ops:
                yield LoopCost(kernel_line(loop), iterations, profile.loop_cycles(loop), bound, resource)


def cautions(profile: Profile, live: Counter[Kind]) -> Iterator[str]:
    """Where the prediction rests on an assumption, or leaves a cost out."""
    device, ran = profile.device, profile.tally.runs
    for file, kind, limit in (
        (Kind.REG, "vector", device.vector_registers),
        (Kind.MASK, "mask", device.mask_registers),
    ):
        if live[file] > limit:
            yield (
                f"{live[file]} {kind} registers are live at once and the device has {limit}: "
                "the compiler will spill, and the spills are not counted"
            )
    assumed = (node for node in ran if isinstance(node, MachineOp) and node.cost.basis is Basis.ASSUMED)
    if names := sorted({node.origin.instruction.name for node in assumed}):
        yield f"the costs of {', '.join(names)} are assumed: nobody has published their latency on these types"
    if profile.simulation.branches:
        yield f"each branch, and each iteration of a software loop, is assumed to take {device.branch} cycles"
    for node, obstacle in profile.simulation.branches.items():
        if obstacle:
            yield f"the loop at line {kernel_line(node)} is no hardware loop, because {obstacle.reason}"
    if not profile.simulation.exact:
        yield "a long loop did not settle into an exact cycle, so its later iterations take its mean pace"


def annotated(lines: Sequence[LineCost], total: int, marked: Sequence[int]) -> Iterator[str]:
    """The source with its costs. A `*` marks the lines of the bottleneck."""
    yield f"{'cycles':>11} {'share':>6} {'ops':>10}  {'line':>5}"
    for previous, cost in zip([*lines[:1], *lines], lines, strict=False):
        if cost.file != previous.file:
            yield f"{'':>31}in {basename(cost.file)}"
        figures = f"{cost.cycles:>11,.0f} {cost.cycles / total:>6.1%} {cost.instructions:>10,}"
        mark = "*" if cost.line in marked and cost.file == lines[0].file else " "
        yield f"{figures if cost.instructions else '':>29} {mark}{cost.line:>5}  {cost.text.expandtabs(4)}"


def loop_table(loops: Sequence[LoopCost]) -> Iterator[str]:
    yield f"{'loop at line':>12} {'iterations':>11} {'cycles each':>12} {'ports allow':>12}"
    for line, iterations, cycles, bound, resource in loops:
        yield f"{line:>12} {iterations:>11,} {cycles / iterations:>12,.1f} {bound / iterations:>12,.1f}  ({resource})"
