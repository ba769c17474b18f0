"""Works out, from the effects backwards, what each value is needed for, and removes what nobody can see.

Zeroing is dropped where only active lanes are used, and `canonical` where a NaN's bits are not.
"""

from collections.abc import Iterator
from typing import NamedTuple

from vfruntime.lanes import BOOL
from vfruntime.native.algebra import is_lanewise
from vfruntime.native.plan import EFFECTS, Block, Branch, Heat, Join, Loop, Node, Plan, Statement, chain_length, walk

_LAZY = frozenset({"const", "table", "unneeded", "splat", "prefix", "shuffle", "zip", "view"})
_LONGEST_LAZY_CHAIN = 12
_LONGEST_COLD_CHAIN = 64
_KEEPS_NAN_BITS = frozenset(
    {"select", "neg", "abs", "flush", "splat", "extract", "shuffle", "zip", "permute", "compress"}
)


type _Facts = frozenset[tuple[Node, bool]]  # conditions, each with its value


class _Need(NamedTuple):
    where: _Facts  # only lanes in which all of these hold matter
    nan_bits: bool
    heat: Heat


_EVERYWHERE: _Facts = frozenset()


def settle(plan: Plan) -> None:
    """Prune the plan in place, and fill in how each node is used."""
    analysis = _Analysis()
    while analysis.stale:
        analysis.stale = False
        analysis.block(plan.body, Heat.HOT)
    analysis.prune(plan.body, Heat.HOT)
    _mark_lazy(plan.body)
    _warm_long_chains(plan.body)
    _Numbering().block(plan.body)


class _Analysis:
    """Needs only grow, so it runs again until no loop's carried value has grown since its loop was passed."""

    def __init__(self) -> None:
        self.needs: dict[Node, _Need] = {}
        self.operands: dict[Node, tuple[Node, ...]] = {}
        self.stale = True

    def _use(self, node: Node, heat: Heat, where: _Facts = _EVERYWHERE, nan_bits: bool = True) -> Node:
        """Note a use, and give the node that can serve it."""
        while True:
            if node.prim == "select" and (node.args[0], True) in where:
                node = node.args[1]
            elif node.prim == "odd" or (node.prim == "canonical" and not nan_bits):
                node = node.args[0]
            else:
                break
        old = self.needs.get(node)
        if old is not None:
            where, nan_bits, heat = where & old.where, nan_bits or old.nan_bits, max(heat, old.heat)
        self.needs[node] = _Need(where, nan_bits, heat)
        return node

    def block(self, block: Block, heat: Heat) -> None:
        for statement in reversed(block):
            if isinstance(statement, Loop):
                self._loop(statement, heat)
            elif isinstance(statement, Branch):
                self._branch(statement, heat)
            elif statement.prim in EFFECTS:
                self._effect(statement, heat)
            elif statement in self.needs:
                self._pure(statement, self.needs[statement])

    def _joins(self, joins: list[Join], heats: tuple[Heat, Heat]) -> None:
        for node, *sources in joins:
            if node in self.needs:
                nan_bits = self.needs[node].nan_bits
                pairs = zip(sources, heats, strict=True)
                self.operands[node] = tuple(self._use(source, heat, nan_bits=nan_bits) for source, heat in pairs)

    def _loop(self, loop: Loop, heat: Heat) -> None:
        def carried() -> list[bool | None]:
            return [self.needs[join.node].nan_bits if join.node in self.needs else None for join in loop.joins]

        before = carried()
        inside = min(heat, loop.heat)
        self._joins(loop.joins, (heat, inside))
        for node in (loop.first, loop.trips):
            self._use(node, heat)
        if loop.index is not None:
            self._use(loop.index, inside)
        self.block(loop.body, inside)
        self.stale |= carried() != before

    def _branch(self, branch: Branch, heat: Heat) -> None:
        self._joins(branch.joins, branch.heats(heat))
        for arm, inside in zip(branch.arms, branch.heats(heat), strict=True):
            self.block(arm, inside)
        if self._matters(branch):
            self._use(branch.condition, heat)

    def _matters(self, branch: Branch) -> bool:
        acts = any(not isinstance(s, Node) or s.prim in EFFECTS for arm in branch.arms for s in arm)
        return acts or any(join.node in self.needs for join in branch.joins)

    def _effect(self, node: Node, heat: Heat) -> None:
        is_check = node.prim in ("require", "expect")
        data = {"store": 2, "scatter": 3}.get(node.prim)
        where = _implied(node.args[data + 1]) if data else _EVERYWHERE
        self.operands[node] = tuple(
            self._use(arg, Heat.RARE if is_check and k else heat, where if k == data else _EVERYWHERE)
            for k, arg in enumerate(node.args)
        )

    def _pure(self, node: Node, need: _Need) -> None:
        if not node.args:
            return
        outer = need.where if is_lanewise(node) else _EVERYWHERE
        wheres = [outer] * len(node.args)
        if node.prim == "select":
            wheres[1:] = outer | _implied(node.args[0]), outer | {(node.args[0], False)}
        elif node.prim == "and" and node.elem == BOOL:
            wheres[0] = outer | _implied(node.args[1])
        elif node.prim in ("compress", "histogram"):
            wheres[0] = _implied(node.args[1])
        nan_bits = need.nan_bits and node.prim in _KEEPS_NAN_BITS
        if node.prim == "view":
            nan_bits = not _rule_out_nan(outer, node.args[0])
        self.operands[node] = tuple(
            [self._use(arg, need.heat, where, nan_bits) for arg, where in zip(node.args, wheres, strict=True)]
        )

    def prune(self, block: Block, heat: Heat) -> None:
        block[:] = [statement for statement in block if self._kept(statement, heat)]

    def _kept(self, statement: Statement, heat: Heat) -> bool:
        if isinstance(statement, Node):
            statement.args = self.operands.get(statement, statement.args)
            statement.hot = statement in self.needs and self.needs[statement].heat >= heat
            return statement in self.needs or statement.prim in EFFECTS
        matters = isinstance(statement, Loop) or self._matters(statement)
        statement.joins = [Join(j.node, *self.operands[j.node]) for j in statement.joins if j.node in self.needs]
        if isinstance(statement, Loop):
            self.prune(statement.body, min(heat, statement.heat))
        else:
            for arm, inside in zip(statement.arms, statement.heats(heat), strict=True):
                self.prune(arm, inside)
        return matters


def _implied(condition: Node, effort: int = 3) -> _Facts:
    """The conditions that hold wherever this one does."""
    found = frozenset([(condition, True)])
    if condition.prim == "and" and effort:
        return found.union(*(_implied(arg, effort - 1) for arg in condition.args))
    return found


def _rule_out_nan(facts: _Facts, x: Node) -> bool:
    return any(
        x in fact.args and (fact.prim in ("eq", "lt", "le") if holds else fact.prim == "ne") for fact, holds in facts
    )


def _mark_lazy(body: Block) -> None:
    chains: dict[Node, int] = {}
    for node in walk(body):
        if isinstance(node, Node) and node.prim in _LAZY:
            chain = chain_length(node, chains)
            if chain <= _LONGEST_LAZY_CHAIN:
                node.lazy, chains[node] = True, chain


def _warm_long_chains(body: Block) -> None:
    """A value that is not hot is made by recursion where it is needed, so a deep one is made in its place instead."""
    chains: dict[Node, int] = {}
    for node in walk(body):
        if isinstance(node, Node) and not node.hot and node.prim not in EFFECTS:
            chains[node] = chain_length(node, chains)
            node.hot = chains[node] > _LONGEST_COLD_CHAIN


class _Numbering:
    """Counts positions down from the end, so that a node's users are met before it."""

    def __init__(self) -> None:
        self.position = 1 << 60

    def _reach(self, nodes: Iterator[Node] | tuple[Node, ...], until: int) -> None:
        for node in nodes:
            node.uses += 1
            node.until = max(node.until, until)

    def _next(self) -> int:
        self.position -= 1
        return self.position

    def block(self, block: Block) -> None:
        for statement in reversed(block):
            if isinstance(statement, Node):
                self._node(statement)
                continue
            statement.end = self._next()
            self._reach((source for join in statement.joins for source in join[1:]), statement.end)
            for inner in [statement.body] if isinstance(statement, Loop) else reversed(statement.arms):
                self.block(inner)
            self._reach(statement.operands, statement.end)
            statement.position = self._next()

    def _node(self, node: Node) -> None:
        node.position = self._next()
        made_at_use = node.prim not in EFFECTS and (node.lazy or not node.hot)
        self._reach(node.args, node.until if made_at_use else node.position)
