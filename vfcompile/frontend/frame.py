"""The state of lowering one function: the kernel, or one inlined call of a callee."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple

from vfcompile.frontend.annotations import Bindings, Signature, signature_of
from vfcompile.frontend.builder import Builder
from vfcompile.frontend.source import Source
from vfcompile.frontend.syntax import Located, definition_of
from vfcompile.frontend.values import Echo, Mistake
from vfcompile.frontend.variables import Place, Variables
from vfcompile.guards import Guards
from vfruntime.diagnostics import Diagnostic, Span
from vfruntime.enums import Settings


class Compilation:
    """What the frames of one specialisation share."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.builder = Builder(settings)
        self.variables = Variables(self.builder, definition_of(source).local_names)
        self.guards = Guards()
        self.mistakes: list[Diagnostic] = []
        self.loop_entries: dict[Hashable, dict[Hashable, Any]] = {}  # what earlier attempts at each loop have learnt
        self.choices: dict[Hashable, Any] = {}  # the overload that each kind of call has had
        self.signatures: dict[Source, Signature] = {}

    def signature(self, source: Source) -> Signature:
        if source not in self.signatures:
            self.signatures[source] = signature_of(source)
        return self.signatures[source]


class Argument(NamedTuple):
    """An evaluated argument of a call. It has a place if it is a variable or a view of one."""

    value: Any
    span: Span
    place: Place | None = None


class Flow(Enum):
    """Whether the next statement is reached."""

    RUNNING = auto()
    RETURNED = auto()
    MAY_HAVE_RETURNED = auto()


class Frame(ABC):
    def __init__(
        self, compilation: Compilation, source: Source, bindings: Bindings, parent: Frame | None, call: Span | None
    ) -> None:
        self.compilation = compilation
        self.builder = compilation.builder
        self.variables = compilation.variables
        self.source = source
        self.definition = definition_of(source)
        self.bindings = bindings
        self.callers: list[Source] = [*parent.callers, parent.source] if parent else []
        self.call = call
        self.copies = 1  # at least this many inlined copies of the function will be made
        self.first_block = len(self.builder.blocks)
        self.flow = Flow.RUNNING
        self.result = self.variables.new("", own=False)  # a returned value is named by the variable that takes it
        self.places: dict[str, Place] = {}
        self.references: set[str] = set()  # the parameters that are the caller's variables
        self.undefined: dict[str, Mistake] = {}
        signature = compilation.signature(source)
        self.constants, self.returns = signature.constants, signature.returns
        compilation.mistakes += [
            mistake._replace(span=mistake.span._replace(caller=call))
            for mistake in (*self.definition.mistakes, *signature.mistakes)
        ]

    @abstractmethod
    def evaluate(self, node: ast.expr, wanted: int = 1) -> Any:
        """The value of an expression. `wanted` is how many results its use takes: 0 for a statement."""

    @abstractmethod
    def place(self, node: ast.expr) -> Place | None:
        """The place that an expression names, if it names one."""

    @abstractmethod
    def resolve(self, name: str) -> Any:
        """The value of a name."""

    @abstractmethod
    def specialised(self, value: Any) -> Any:
        """A value from outside, with this frame's types in place of its type variables."""

    @abstractmethod
    def execute(self, body: list[ast.stmt]) -> None:
        """Lower statements, and report their mistakes."""

    def span(self, node: Located) -> Span:
        return self.definition.span(node, self.call)

    def at(self, node: Located) -> Builder:
        """The builder, set to emit ops for this node."""
        self.builder.span = self.span(node)
        return self.builder

    def local(self, name: str) -> Place:
        if name not in self.places:
            self.places[name] = Place(self.variables.new(name, own=self.call is None))
        return self.places[name]

    def argument(self, node: ast.expr) -> Argument:
        span = self.span(node)
        try:
            place = self.place(node)
            if place is None:
                return Argument(self.evaluate(node), span)
            self.builder.span = span
            return Argument(self.variables.peek(place), span, place)
        except Mistake as mistake:
            raise mistake.at(span) from None

    def use(self, argument: Argument) -> Any:
        """The value of an argument that is read."""
        if argument.place:
            self.variables.note_read(argument.place, argument.span)
        return argument.value

    def report(self, mistake: Mistake) -> None:
        self.compilation.mistakes.append(mistake.at(self.builder.span).diagnostic)

    def attempt[Result](self, action: Callable[[], Result], fallback: Result) -> Result:
        """Carry on after a mistake."""
        try:
            return action()
        except Mistake as mistake:
            self.report(mistake)
        except Echo:
            pass
        return fallback

    def each[Item, Result](self, action: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Map over independent parts of a statement, so that a mistake in one does not hide those in the others."""
        results, failed = [], False
        for item in items:
            try:
                results.append(action(item))
            except Mistake as mistake:
                self.report(mistake)
                failed = True
            except Echo:
                failed = True
        if failed:
            raise Echo
        return results
