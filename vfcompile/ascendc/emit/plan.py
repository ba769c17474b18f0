"""Which values are written inside the expression that uses them, and how long each of the others needs its variable.

Places are numbered in program order. A node has one, and so has the end of each region, where its yields are read.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from vfruntime.dtypes import float32
from vfruntime.ir.graph import For, If, Node, Op, Region, Value
from vfruntime.isa.spec import Access, Effect
from vfruntime.types import Kind

_MAX_HEIGHT = 16
_VIEWS = ("view.reg", "view.pointer", "plane")
_ORDERING = Effect.STORE | Effect.SCALAR_STORE | Effect.BARRIER


class _Place(NamedTuple):
    region: Region
    loops: tuple[For, ...]
    stores: int  # how many come before it


def is_expression(op: Op) -> bool:
    key = op.instruction.key
    returns = bool(op.results) and op.variant.results[0].access is Access.RETURN
    return returns and key[0].islower() and key != "plane.set" and not key.startswith("undefined")


class Plan:
    """`inlined` has the values that need no variable, and `choices` the branches that can be written with `?:`.

    `written_through` leads from a call's result to the variable that it fills by way of a view.
    """

    def __init__(self, body: Region) -> None:
        self.place: dict[Node | Region, int] = {}
        self.inlined: set[Value] = set()
        self.choices: set[If] = set()
        self.written_through: dict[Value, Value] = {}
        self.source: dict[Value, Node] = {}
        self._places: list[_Place] = []
        self._stores = 0
        self._born: dict[Value, int] = {}
        self._users: dict[Value, list[Node | Region]] = defaultdict(list)
        self._heights: dict[Value, int] = {}
        self._loading: set[Value] = set()
        self._reads: dict[Value, list[int]] = defaultdict(list)
        self._number(body, ())
        self._inline(body)
        self._find_reads(body, [self.place[body]])
        for places in self._reads.values():
            places.sort()

    def is_live(self, value: Value, place: int, skipped: Sequence[If]) -> bool:
        """Whether it is read after `place`, which is on the first side of each of `skipped`, outermost first."""
        reads = self._reads.get(value, ())
        for branch in reversed(skipped):
            first_end, second_end = (self.place[region] for region in branch.regions)
            if bisect_right(reads, place) < bisect_right(reads, first_end):
                return True
            place = second_end
        return bisect_right(reads, place) < len(reads)

    def is_used(self, value: Value) -> bool:
        return bool(self._users[value])

    def _number(self, region: Region, loops: tuple[For, ...]) -> None:
        self._born |= dict.fromkeys(region.args, len(self._places))
        for node in region.nodes:
            self._visit(node, node.operands, _Place(region, loops, self._stores))
            self._stores += isinstance(node, Op) and bool(node.variant.effects & _ORDERING)
            for inner in node.regions:
                self._number(inner, (*loops, node) if isinstance(node, For) else loops)
            for result in node.results:
                self.source[result], self._born[result] = node, len(self._places) - 1
        self._visit(region, region.yields, _Place(region, loops, self._stores))

    def _visit(self, user: Node | Region, values: list[Value], place: _Place) -> None:
        self.place[user] = len(self._places)
        self._places.append(place)
        for value in values:
            self._users[value].append(user)

    def _inline(self, region: Region) -> None:
        for node in region.nodes:
            for inner in node.regions:
                self._inline(inner)
            if isinstance(node, If) and self._is_choice(node):
                self.choices.add(node)
                self._consider(node, [node.condition, *(side.yields[0] for side in node.regions)])
            elif isinstance(node, Op) and is_expression(node):
                self._consider(node, node.operands)
                if node.instruction.key == "view.reg" and node.results[0].name and self._is_fresh(node):
                    self.written_through[node.operands[0]] = node.results[0]

    def _is_choice(self, branch: If) -> bool:
        inner = (node for side in branch.regions for node in side.nodes)
        simple = [result.type.kind in (Kind.SCALAR, Kind.POINTER) for result in branch.results] == [True]
        return simple and all(len(node.results) == 1 and node.results[0] in self.inlined for node in inner)

    def _is_fresh(self, view: Op) -> bool:
        """Whether it views a nameless result of a call that nothing else reads."""
        (viewed,) = view.operands
        call = self.source.get(viewed)
        is_call = isinstance(call, Op) and any(param.access is not Access.RETURN for param in call.variant.results)
        return is_call and not viewed.name and self._sole_user(viewed) is view

    def _sole_user(self, value: Value) -> Node | Region | None:
        users = self._users[value]
        region = self._places[self.place[self.source[value]]].region
        return users[0] if len(users) == 1 and self._places[self.place[users[0]]].region is region else None

    def _consider(self, node: Node, operands: list[Value]) -> None:
        (value,) = node.results
        key = node.instruction.key if isinstance(node, Op) else ""
        height = 1 + max((self._heights.get(operand, 0) for operand in operands), default=0)
        loads = key == "load" or not self._loading.isdisjoint(operands)
        user = self._sole_user(value)
        if user is None:
            fits = key in _VIEWS and not loads and all(self._heights.get(one, 0) <= 1 for one in operands)
        else:
            fits = not loads or self._places[self.place[user]].stores == self._places[self.place[node]].stores
        apart = any(_must_stand_apart(key, value, one) for one in self._users[value] if isinstance(one, Op))
        if key == "const" or (fits and not apart and not value.name and height <= _MAX_HEIGHT):
            self.inlined.add(value)
            self._heights[value] = height
            self._loading |= {value} if loads else set()

    def _find_reads(self, region: Region, end: list[int]) -> None:
        """Backwards, as an inlined value reads its operands wherever it is itself read."""
        self._read(region.yields, end)
        for node in reversed(region.nodes):
            inlined = node.results and node.results[0] in self.inlined
            places = self._reads[node.results[0]] if inlined else [self.place[node]]
            self._read(node.operands, places)
            for inner in node.regions:
                self._find_reads(inner, places if node in self.choices else [self.place[inner]])

    def _read(self, values: list[Value], places: list[int]) -> None:
        """A value from outside a loop is needed until that loop ends."""
        for value in values:
            born = self._born.get(value, -1)
            for place in places:
                loop = next((one for one in self._places[place].loops if self.place[one] > born), None)
                self._reads[value].append(place if loop is None else self.place[loop.body])


def _must_stand_apart(key: str, value: Value, user: Op) -> bool:
    """A compiler may fuse a product and a sum in one expression. Streams with an AddrReg take a pointer variable."""
    if key == "mul" and value.type.dtype is float32:
        return user.instruction.key in ("add", "sub", "neg")
    kinds = {param.kind for param in user.variant.operands}
    streams = not kinds.isdisjoint((Kind.LOAD_STREAM, Kind.STORE_STREAM))
    return value.type.kind is Kind.POINTER and Kind.ADDRESS in kinds and streams
