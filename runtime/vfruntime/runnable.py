"""A graph with all that can be done to it. Each tool is imported on first use."""

from functools import cached_property
from typing import Any

from vfruntime.diagnostics import ArgumentError
from vfruntime.ir.graph import Graph
from vfruntime.isa.spec import Effect
from vfruntime.machine import bind, in_order
from vfruntime.shortcuts import Shortcuts
lazy from vfruntime.analysis import Report, Trace, check, trace
lazy from vfruntime.interpreter import interpret
lazy from vfruntime.ir.dot import to_dot
lazy from vfruntime.ir.parser import parse
lazy from vfruntime.ir.printer import to_text
lazy from vfruntime.native import Call, Compiled
lazy from vfruntime.timing import Schedule, schedule


class Runnable(Graph, Shortcuts):
    """The op-graph of one specialisation of a kernel. Call it with the kernel's run-time arguments."""

    def __init__(self, graph: Graph) -> None:
        Graph.__init__(self, graph.name, graph.parameters, graph.body, graph.settings, graph.span)
        Shortcuts.__init__(self)

    def __str__(self) -> str:
        """The text that `parse_ir` reads."""
        return to_text(self)

    __repr__ = __str__

    def __reduce__(self) -> tuple[Any, ...]:
        return parse_ir, (str(self),)

    def to_dot(self) -> str:
        """A Graphviz drawing."""
        return to_dot(self)

    @cached_property
    def prints(self) -> bool:
        """Only the interpreter can."""
        return Effect.PRINT in self.effects

    @cached_property
    def compiled(self) -> Compiled:
        return Compiled(self)

    def _call_checked(self, /, *args: Any, **kwargs: Any) -> None:
        """Run as native vector code, in place."""
        if self.prints:
            self.interpret(*args, **kwargs)
            return
        arguments = bind(self, args, kwargs)
        names = [parameter.name for parameter in self.parameters]
        self._run_and_remember(self.compiled, Call(names, args, kwargs, arguments))

    def interpret(self, /, *args: Any, **kwargs: Any) -> None:
        """Run on the NumPy interpreter, in place."""
        interpret(self, bind(self, args, kwargs))

    def check(self, /, *args: Any, **kwargs: Any) -> Report:
        """What would go wrong on the device. The arrays and AR stay as they are."""
        return check(self, in_order(self, args, kwargs))

    def trace(self, /, *args: Any, **kwargs: Any) -> Trace:
        """Each executed op with its values, or only those of some `line`, `iteration` or `lane`."""
        pending = [parameter.name for parameter in self.parameters[len(args) :]]
        filters = {name: kwargs.pop(name, None) for name in ("line", "iteration", "lane") if name not in pending}
        return trace(self, in_order(self, args, kwargs), **filters)

    def schedule(self, /, *args: Any, **kwargs: Any) -> Schedule:
        """The predicted cycles on the device, and what limits them."""
        return schedule(self, in_order(self, args, kwargs))


def parse_ir(text: str, file: str = "<ir>") -> Runnable:
    """Read back `str(kernel.ir)`. A mistake is a CompileError, at a line and column of `file`."""
    if not isinstance(text, str):
        raise ArgumentError(f"IR text must be a str, not {type(text).__name__}")
    return Runnable(parse(text, file))
