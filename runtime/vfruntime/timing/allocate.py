"""Register allocation by live range.

A name holds a physical register until it is overwritten, so timing depends on how soon names are reused.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from vfruntime.timing.program import AR, VECTOR, Barrier, Block, Branch, Loop, MachineOp, Node, Rename, walk


def allocate(block: Block) -> tuple[Block, int]:
    """Gives each value the lowest free name of its file. Also returns how many vector registers that takes."""
    ranges = _LiveRanges()
    ranges.scan(block)
    names: dict[str, str] = {}
    files: dict[str, list[int]] = defaultdict(list)  # for each name, one bit per position at which it is taken
    ranges.spans.pop(AR, None)  # there is only one
    for value, spans in ranges.spans.items():
        live = sum((2 << last) - (1 << first) for first, last in spans)
        file = files[value[0]]
        number = next((n for n, taken in enumerate(file) if not taken & live), len(file))
        if number == len(file):
            file.append(0)
        file[number] |= live
        names[value] = f"{value[0]}{number}"
    return rename(block, names), len(files[VECTOR])


def rename(block: Block, names: dict[str, str]) -> Block:
    """A copy of the block with other register names."""

    def renamed(node: Node) -> Node:
        if isinstance(node, Loop):
            return replace(node, body=rename(node.body, names))
        if isinstance(node, Branch):
            return replace(node, arms=(rename(node.arms[0], names), rename(node.arms[1], names)))
        if isinstance(node, Barrier):
            return node
        writes, reads = (tuple(names.get(r, r) for r in group) for group in (node.writes, node.reads))
        return replace(node, writes=writes, reads=reads)

    return tuple(map(renamed, block))


class _LiveRanges:
    """The positions from each write of a value to its last read. Only loops and branches write one twice."""

    def __init__(self) -> None:
        self.spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._positions = count()

    def scan(self, block: Block) -> None:
        for node in block:
            if isinstance(node, MachineOp | Rename):
                self._read(node.reads)
                position = next(self._positions)
                for value in node.writes:
                    self.spans[value].append((position, position))
            elif isinstance(node, Branch):
                self.scan(node.arms[0] + node.arms[1])
            elif isinstance(node, Loop):
                self.scan(node.body)
                # The next iteration needs what came from outside.
                inside = [inner for inner in walk(node.body) if isinstance(inner, MachineOp | Rename)]
                written = {value for inner in inside for value in inner.writes}
                self._read(value for inner in inside for value in inner.reads if value not in written)

    def _read(self, values: Iterable[str]) -> None:
        position = next(self._positions)
        for value in filter(None, values):
            spans = self.spans[value]
            spans.append((spans.pop()[0] if spans else 0, position))
