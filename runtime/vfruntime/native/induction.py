"""Works out, before a loop starts, for how many iterations its conditions on counters and addresses will hold."""

from collections.abc import Iterable
from functools import cache, reduce

from vfruntime import lanes as L
from vfruntime.lanes import BLOCK_BYTES, U64, Lanes
from vfruntime.native.builder import Builder
from vfruntime.native.plan import Join, Node


class Induction:
    """A scalar's step is what it gains in each iteration, modulo its width. Only some scalars have one."""

    def __init__(self, builder: Builder, counter: Node, joins: Iterable[Join]) -> None:
        self.walks_an_array = False  # so the loop cannot run for long
        self._add, self._counter = builder.add, counter
        self._joins = {join.node: join for join in joins}
        self._at_start: list[Lanes] = []
        self._lasts: list[Lanes] = []  # for each limit, the last iteration that is within it
        self._first, self._step = cache(self._find_first), cache(self._find_step)

    def iterations(self, trips: Node) -> Lanes:
        """How many of the first `trips` meet all that was settled."""
        possible = reduce(Lanes.__and__, dict.fromkeys(self._at_start), trips.ne(0))
        return L.select(possible, reduce(L.minimum, self._lasts, trips - 1) + 1, 0)

    def settle(self, condition: Node) -> bool:
        """Make `iterations` count only those in which a condition holds, if that can be known beforehand."""
        if not (self._is_fixed(condition) or self._limit(condition)):
            return False
        self._at_start.append(self._first(condition))
        return True

    def _is_fixed(self, node: Node) -> bool:
        return node.depth < self._counter.depth

    def _find_first(self, node: Node) -> Node:
        if self._is_fixed(node):
            return node
        if node.prim == "joined":
            return self._add(L.const(0, node.elem)) if node is self._counter else self._joins[node].first
        return self._add(Lanes(node.prim, tuple(map(self._first, node.args)), node.elem, node.count, node.attr))

    def _limit(self, condition: Node) -> bool:
        """Note when a condition stops holding, given that it holds at first."""
        if condition.prim not in ("eq", "lt", "le") or not any(map(self._is_fixed, condition.args)):
            return False
        a, b = condition.args
        if condition.prim == "eq":
            return self._is_fixed(b) and a.prim == "and" and self._keeps_low_bits(*a.args)
        moving, strict = b if self._is_fixed(a) else a, int(condition.prim == "lt")
        if (step := self._step(moving)) is None:
            return False
        if moving is a:
            self._stay_within(a, step, high=b - strict)
            self.walks_an_array |= a.elem == U64 and step.prim == "const" and BLOCK_BYTES <= step.attr < 1 << 32
        else:
            self._stay_within(b, step, low=a + strict)
        return True

    def _keeps_low_bits(self, x: Node, mask: Node) -> bool:
        if mask.prim != "const" or mask.attr & mask.attr + 1 or (step := self._step(x)) is None:
            return False
        self._at_start.append((step & mask).eq(0))
        return True

    def _stay_within(self, x: Node, step: Node, low: Lanes | None = None, high: Lanes | None = None) -> None:
        """The bounds default to those at which it would wrap."""
        first, elem, signed = self._first(x), x.elem, step.view(x.elem.signed)
        room = L.select(
            signed < 0,
            first - (elem.lowest if low is None else low),
            (elem.highest if high is None else high) - first,
        )
        self._lasts.append(room.view(elem.unsigned).to(U64) / abs(signed).view(elem.unsigned).to(U64))

    def _find_step(self, node: Node) -> Node | None:
        if node.count or node.elem.kind not in "iu":
            return None
        if self._is_fixed(node) or node is self._counter:
            return self._add(L.const(int(node is self._counter), node.elem))
        if node.prim == "joined":
            return self._gain(self._joins[node].second, node)
        if node.prim not in ("add", "sub", "mul", "shl", "view", "convert"):
            return None
        steps = [step for arg in node.args if (step := self._step(arg)) is not None]
        if len(steps) < len(node.args):
            return None
        if node.prim in ("mul", "shl"):
            scale = int(self._is_fixed(node.args[1]))
            if not scale and (node.prim == "shl" or not self._is_fixed(node.args[0])):
                return None
            steps[scale] = node.args[scale]
        elif node.prim == "convert" and node.elem.bits > steps[0].elem.bits:
            self._stay_within(node.args[0], steps[0])
            return self._add(steps[0].view(steps[0].elem.signed).to(node.elem))
        return self._add(Lanes(node.prim, tuple(steps), node.elem, node.count))

    def _gain(self, following: Node, carried: Node) -> Node | None:
        """The difference between the two, if it is made of fixed terms."""
        if following is carried:
            return self._add(L.const(0, carried.elem))
        if following.prim not in ("add", "sub") or not self._is_fixed(following.args[1]):
            return None
        rest = self._gain(following.args[0], carried)
        return None if rest is None else self._add(Lanes(following.prim, (rest, following.args[1]), rest.elem, 0))
