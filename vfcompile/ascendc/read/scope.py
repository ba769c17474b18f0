"""The state of a translation: the whole file, one function, and one block."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, cast

from tree_sitter import Node

from .index import Index, Namespace, namespace_of
from .model import VOID, Entity, Name, Type, Value, Variable
from .module import Module, spellings
from .syntax import Untranslatable

_MAX_STEPS = 2000


@dataclass
class Reader:
    index: Index
    module: Module = field(default_factory=Module)
    # Compile-time branches that were left out of functions that came through otherwise.
    gaps: list[tuple[str, Untranslatable]] = field(default_factory=list)
    # The Python names that each C++ function was given, by the id of its node.
    translated: dict[int, list[str]] = field(default_factory=dict)
    # How many declarations the current statement has led to.
    steps: int = 0
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def once[Result](self, key: Hashable, make: Callable[[], Result]) -> Result:
        """What `make` returned or raised the first time."""
        if key not in self._results:
            self._results[key] = Untranslatable("this depends on itself, and a kernel cannot recurse")
            try:
                self._results[key] = make()
            except Untranslatable as failure:
                self._results[key] = failure
        if isinstance(self._results[key], Untranslatable):
            raise self._results[key].with_traceback(None)
        return cast(Result, self._results[key])

    def count_step(self) -> None:
        """Stop a recursion that branches, and so runs long without running deep."""
        self.steps += 1
        if self.steps > _MAX_STEPS:
            raise RecursionError

    def scope_at(self, node: Node) -> Scope:
        """The namespace around `node`."""
        return Scope(self, namespace_of(node))

    @contextmanager
    def function(self, name: str) -> Iterator[Frame]:
        frame = Frame(name)
        self.module.locals_in_use.append(frame.locals)
        try:
            yield frame
            self.gaps += [(name, gap) for gap in frame.gaps]
        finally:
            self.module.locals_in_use.pop()


@dataclass
class Frame:
    """One Python function. Its locals share a single scope, unlike those of C++."""

    name: str
    result: Type = VOID
    is_kernel: bool = True
    locals: dict[str, Hashable] = field(default_factory=dict)
    # The latest variable to have each Python name.
    variables: dict[str, Value] = field(default_factory=dict)
    # Compile-time branches that are left out.
    gaps: list[Untranslatable] = field(default_factory=list)
    # How often the code after an early exit has been written out.
    copies: int = 0
    # Unalign registers, each with the type to give it if no op uses it.
    unaligned: list[tuple[Variable, str]] = field(default_factory=list)


@dataclass
class Scope:
    reader: Reader
    namespace: Namespace
    parent: Scope | None = None
    frame: Frame | None = None
    # Whether C++ requires a constant here, so that calls must be worked out in place.
    folding: bool = False
    is_class: bool = False
    names: dict[str, Entity] = field(default_factory=dict)
    finders: list[Callable[[Name], Entity | None]] = field(default_factory=list)
    usings: list[Namespace] = field(default_factory=list)
    live: set[str] = field(default_factory=set)

    def child(self, *, folding: bool = False) -> Scope:
        return Scope(self.reader, self.namespace, self, self.frame, self.folding or folding)

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def find(self, name: Name) -> Entity | None:
        """Look in the blocks, templates and classes around, but not in namespaces."""
        for scope in self.chain():
            if name.text in scope.names:
                return scope.names[name.text]
            for finder in reversed(scope.finders):
                if (found := finder(name)) is not None:
                    return found
        return None

    @property
    def function(self) -> Frame:
        if self.frame is None:
            raise Untranslatable("this is not a constant")
        return self.frame

    def local_name(self, name: str, kind: Hashable) -> str:
        """`name` if it is free, or if its last holder was of the same `kind` and has gone out of scope."""
        taken = self.function.locals
        live = [self.reader.module.names, *(scope.live for scope in self.chain())]
        free = (one for one in spellings(name) if not any(one in names for names in live))
        chosen = next(one for one in free if taken.get(one, kind) == kind)
        taken[chosen] = kind
        self.live.add(chosen)
        return chosen
