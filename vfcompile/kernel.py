"""`@simd_vf`, and the kernel that it makes: one graph for each choice of types and constants."""

import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial, reduce, update_wrapper, wraps
from typing import Any, Literal, overload

from vfcompile.frontend.interface import Interface
from vfcompile.frontend.lower import compile_kernel
from vfcompile.frontend.source import Source
from vfcompile.guards import Guards, constant_key
from vfcompile.language import as_tuple, capture
from vfruntime.diagnostics import ArgumentError, Error
from vfruntime.enums import Ctrl, Settings
from vfruntime.machine import bind
from vfruntime.runnable import Runnable
from vfruntime.shortcuts import Shortcuts
lazy from vfcompile.ascendc.emit import emit
lazy from vfcompile.verify import verify
lazy from vfruntime.analysis import Report, Trace, warn_of_hazards
lazy from vfruntime.native import Call
lazy from vfruntime.timing import Schedule


class Specialisation:
    """A graph, which is right for as long as its guards hold."""

    __slots__ = ("graph", "guards", "has_warned")

    def __init__(self, graph: Runnable, guards: Guards) -> None:
        self.graph = graph
        self.guards = guards
        self.has_warned = False

    def warn_once(self) -> None:
        """Warn of the hazards that the graph alone proves."""
        if not self.has_warned:
            self.has_warned = True
            warn_of_hazards(self.graph)


def _public[**Arguments, Result](method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Our errors show their own place in the kernel, so the compiler's frames would only bury the message."""

    @wraps(method)
    def public(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return method(*args, **kwargs)
        except Error as error:
            error.__traceback__ = None
            raise

    return public


class Kernel(Shortcuts):
    """A vector function. It is compiled on first use, once for each choice of its types and `Const` arguments.

    Threads may share it: two that compile at once only repeat the work.
    """

    __name__: str
    __qualname__: str
    __iter__ = None  # `__getitem__` does not make it a sequence

    def __init__(
        self,
        source: Source,
        settings: Settings,
        templates: tuple[Any, ...] = (),
        compiled: dict[Hashable, Specialisation] | None = None,
    ) -> None:
        super().__init__()
        update_wrapper(self, source.function)
        vars(source.function)["source"] = source  # for `_unpickled`
        self.source = source
        self.settings = settings
        self.templates = templates
        self._compiled = {} if compiled is None else compiled  # by bindings, and shared with each `kernel[...]`
        self._by_call: dict[Hashable, Specialisation] = {}
        self._subscripted: dict[Hashable, Kernel] = {}

    def __repr__(self) -> str:
        chosen = ", ".join(getattr(item, "__name__", None) or repr(item) for item in self.templates)
        return f"<simd_vf {self.__name__}{f'[{chosen}]' if chosen else ''}>"

    @_public
    def __getitem__(self, templates: Any) -> Kernel:
        """The kernel with its type variables given, in order, and then perhaps its `Const` parameters."""
        key = constant_key(as_tuple(templates))
        if key not in self._subscripted:
            chosen = Kernel(self.source, self.settings, self.templates + as_tuple(templates), self._compiled)
            chosen.interface  # noqa: B018 (it refuses what does not fit)
            self._subscripted[key] = chosen
        return self._subscripted[key]

    @_public
    def _call_checked(self, /, *args: Any, **kwargs: Any) -> None:
        """Run as native vector code, in place."""
        chosen, run_time = self.select(args, kwargs)
        graph, guards = chosen.graph, chosen.guards
        chosen.warn_once()
        if graph.prints:
            graph.interpret(*run_time)
            return
        arguments = bind(graph, run_time)
        call = Call(self.interface.names, args, kwargs, arguments, constant_key, guards.items, guards.attributes)
        self._run_and_remember(graph.compiled, call)

    @_public
    def interpret(self, /, *args: Any, **kwargs: Any) -> None:
        """Run on the NumPy interpreter, in place."""
        chosen, arguments = self.select(args, kwargs)
        chosen.warn_once()
        chosen.graph.interpret(*arguments)

    @_public
    def verify(self, /, *args: Any, **kwargs: Any) -> Any:
        """Run both engines and `check` on copies, and raise AssertionError if anything is wrong.

        `expect={"dst": golden}` has what the arrays should hold afterwards, to within `max_ulp`, or `rtol` and `atol`.
        """
        graph, arguments, options = self._with_options(args, kwargs, "expect", "max_ulp", "rtol", "atol")
        return verify(graph, arguments, **options)

    @_public
    def check(self, /, *args: Any, **kwargs: Any) -> Report:
        """What would go wrong on the device. The arrays and AR stay as they are."""
        chosen, arguments = self.select(args, kwargs)
        return chosen.graph.check(*arguments)

    @_public
    def trace(self, /, *args: Any, **kwargs: Any) -> Trace:
        """Each executed op with its values, or only those of some `line`, `iteration` or `lane`."""
        graph, arguments, options = self._with_options(args, kwargs, "line", "iteration", "lane")
        return graph.trace(*arguments, **options)

    @_public
    def schedule(self, /, *args: Any, **kwargs: Any) -> Schedule:
        """The predicted cycles on the device, and what limits them."""
        chosen, arguments = self.select(args, kwargs)
        return chosen.graph.schedule(*arguments)

    @_public
    def to_ascendc(self) -> str:
        """The kernel as Ascend C source."""
        return emit(self.ir)

    @property
    @_public
    def ir(self) -> Runnable:
        """The op-graph. A generic kernel needs its types first: `kernel[T].ir`."""
        return self.specialize()

    @_public
    def specialize(self, /, **named: Any) -> Runnable:
        """The op-graph for these type variables and `Const` parameters, by name. An array gives its type too."""
        return self._specialisation(named).graph

    @cached_property
    def interface(self) -> Interface:
        return Interface(self.source, self.templates)

    def select(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Specialisation, Sequence[Any]]:
        """The specialisation for a call, and the arguments that its graph takes."""
        interface = self.interface
        args = interface.in_order(args, kwargs)
        key = interface.key(args)
        chosen = self._by_call.get(key)
        if chosen is None or not chosen.guards.hold():
            chosen = self._by_call[key] = self._specialisation(dict(zip(interface.names, args, strict=True)))
        return chosen, [args[position] for position in interface.run_time] if interface.constant else args

    def _specialisation(self, named: Mapping[str, Any]) -> Specialisation:
        bindings = self.interface.bindings(named)
        key = frozenset((unknown, constant_key(value)) for unknown, value in bindings.items())
        chosen = self._compiled.get(key)
        if chosen is None or not chosen.guards.hold():
            graph, guards = compile_kernel(self.source, self.settings, bindings)
            chosen = self._compiled[key] = Specialisation(Runnable(graph), guards)
        return chosen

    def _with_options(
        self, args: Sequence[Any], kwargs: dict[str, Any], *names: str
    ) -> tuple[Runnable, Sequence[Any], dict[str, Any]]:
        """A keyword is an option unless a parameter of that name still needs its argument."""
        pending = self.interface.names[len(args) :]
        options = {name: kwargs.pop(name) for name in names if name in kwargs and name not in pending}
        chosen, arguments = self.select(args, kwargs)
        return chosen.graph, arguments, options

    def __reduce__(self) -> str | tuple[Any, ...]:
        """By name if the kernel has one. Otherwise by its function, which takes cloudpickle if that has none either."""
        function, path = self.source.function, self.__qualname__.split(".")
        named = reduce(lambda owner, name: getattr(owner, name, None), path, sys.modules.get(self.__module__))
        if isinstance(named, Kernel) and named.source is self.source:
            if self.__module__ != "__main__":
                return self.__qualname__ if named is self else (Kernel.__getitem__, (named, self.templates))
            # Another process may have another `__main__`: pickle finds the function here, and cloudpickle copies it.
            function.__qualname__ = f"{self.__qualname__}.source.function"
        return _unpickled, (function, self.settings, self.templates)


def _unpickled(function: Any, settings: Settings, templates: tuple[Any, ...]) -> Kernel:
    """The source travels on its function, since plain pickle refuses the modules and type parameters in it."""
    return Kernel(function.source, settings, templates)


@overload
def simd_vf(function: Callable[..., Any], /) -> Kernel: ...
@overload
def simd_vf(
    *, signed_shift: Literal["keep_sign", "wrap"] | None = None, ctrl: Ctrl = ...
) -> Callable[[Callable[..., Any]], Kernel]: ...
def simd_vf(
    function: Callable[..., Any] | None = None,
    /,
    *,
    signed_shift: Literal["keep_sign", "wrap"] | None = None,
    ctrl: Ctrl = Ctrl(),  # noqa: B008 (it is immutable)
) -> Any:
    """Make a function a kernel. Its body is compiled, and never run by Python.

    `signed_shift` says whether a signed left shift keeps the sign bit, and `ctrl` sets the core's saturation bits.
    """
    if signed_shift not in (None, "keep_sign", "wrap"):
        raise ArgumentError(f'`signed_shift` must be "keep_sign" or "wrap", not {signed_shift!r}')
    if not isinstance(ctrl, Ctrl) or any(bit not in (0, 1) for bit in ctrl):
        raise ArgumentError(f"`ctrl` must be a vf.Ctrl of True and False, not {ctrl!r}")
    if function is None:
        return partial(simd_vf, signed_shift=signed_shift, ctrl=ctrl)
    return Kernel(capture(function, "simd_vf"), Settings(signed_shift, Ctrl(*map(bool, ctrl))))
