"""Builds a plan's blocks, simplifying, sharing and hoisting each primitive as it is added."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from vfruntime.lanes import Elem, Lanes
from vfruntime.native import algebra, layouts, marks, substitutes
from vfruntime.native.plan import Block, Node, Statement
from vfruntime.native.targets import Target


class _Scope(NamedTuple):
    block: Block
    keys: list[tuple[Any, ...]]
    floor: int  # the depth to which a value may rise


class Builder:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.body: Block = []
        self._scopes = [_Scope(self.body, [], 0)]
        self._known: dict[tuple[Any, ...], Node] = {}

    @contextmanager
    def block(self, *, hoisting: bool) -> Iterator[Block]:
        """With `hoisting`, what depends on nothing inside is placed before it."""
        scope = _Scope([], [], self._scopes[-1].floor if hoisting else len(self._scopes))
        self._scopes.append(scope)
        yield scope.block
        for key in self._scopes.pop().keys:
            self._known.pop(key, None)

    def append(self, statement: Statement) -> None:
        self._scopes[-1].block.append(statement)

    def unique(self, prim: str, args: tuple[Node, ...], elem: Elem, count: int, attr: Any = None) -> Node:
        """A node of the current block that is never shared or moved. It is not appended."""
        node = Node(prim, args, elem, count, attr)
        node.depth = len(self._scopes) - 1
        return node

    def joined(self, like: Lanes) -> Node:
        return self.unique("joined", (), like.elem, like.count)

    def add(self, expression: Lanes, done: dict[Lanes, Node] | None = None) -> Node:
        """The node for a pure expression. `done` has nodes that stand for parts of it, and gains the rest."""
        if isinstance(expression, Node):
            return expression
        done = {} if done is None else done
        if expression not in done:
            args = tuple([self.add(arg, done) for arg in expression.args])
            done[expression] = self._pure(expression.prim, args, expression.elem, expression.count, expression.attr)
        return done[expression]

    def _pure(self, prim: str, args: tuple[Node, ...], elem: Elem, count: int, attr: Any) -> Node:
        key = (prim, args, elem, count, attr)
        node = self._known.get(key)
        if node is None:
            node = Node(prim, args, elem, count, attr)
            better = self._rewritten(node)
            if better is None:
                node.depth = max([self._scopes[-1].floor, *(arg.depth for arg in args)]) if args else 0
                self._scopes[node.depth].block.append(node)
            else:
                node = self.add(better)
            self._known[key] = node
            self._scopes[max([node.depth, *(arg.depth for arg in args)])].keys.append(key)
        return node

    def _rewritten(self, node: Node) -> Lanes | None:
        for rules in (algebra.rewrite, layouts.rewrite, marks.rewrite):
            better = rules(node)
            if better is not None:
                return better
        return substitutes.rewrite(node, self.target)
