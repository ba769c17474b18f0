"""What an expression can be worth, and how a mistake in one is raised.

A run-time value is the graph's `Value`. A typed compile-time scalar is a `Constant`. Anything else is the Python
object itself: an untyped number (a literal), a dtype, an enum member, an op, or a tuple of any of these.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, TypeGuard, get_origin
lazy from difflib import get_close_matches

import numpy as np

from vfcompile.language import Callee, KernelType
from vfcompile.operation import Operation
from vfruntime.diagnostics import NO_SPAN, Diagnostic, Span
from vfruntime.dtypes import DType, as_dtype
from vfruntime.ir.graph import Value
from vfruntime.types import Kind, Type, scalar_type


class Mistake(Exception):
    """Ends the statement that has it. With no span, it is about the expression being lowered."""

    def __init__(
        self,
        message: str,
        hint: str = "",
        span: Span = NO_SPAN,
        label: str = "",
        related: tuple[tuple[Span, str], ...] = (),
    ) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(message, span, hint, label, related)

    def at(self, span: Span) -> Mistake:
        """The same mistake, placed here unless it has a place."""
        if self.diagnostic.span is NO_SPAN:
            self.diagnostic = self.diagnostic._replace(span=span)
        return self


class Echo(Exception):
    """Ends a statement in silence, because it depends on a mistake that is already reported."""


@contextmanager
def evaluating(what: str, hint: str = "") -> Iterator[None]:
    """Python evaluates an alias, a bound or a lazy import at its first use, which may be the compiler's."""
    try:
        yield
    except Mistake:
        raise
    except Exception as error:
        raise Mistake(f"{what} cannot be evaluated: {error}", hint) from None


class Constant:
    """A typed scalar that is known at compile time. `wrapped` is the op that overflowed to give it, if one did."""

    __slots__ = ("dtype", "bits", "wrapped")

    def __init__(self, dtype: DType, bits: int, wrapped: Value | None = None) -> None:
        self.dtype = dtype
        self.bits = bits
        self.wrapped = wrapped

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and (self.dtype, self.bits) == (other.dtype, other.bits)

    def __hash__(self) -> int:
        return hash((self.dtype, self.bits))

    def __repr__(self) -> str:
        return f"{self.dtype}({self.number})"

    @classmethod
    def of(cls, dtype: DType, scalar: Any) -> Constant:
        return cls(dtype, int.from_bytes(scalar.tobytes(), "little"))

    @property
    def type(self) -> Type:
        return scalar_type(self.dtype)

    @property
    def number(self) -> Any:
        if self.dtype.is_integer:
            return self.dtype.elem.decode(self.bits)
        return np.frombuffer(self.bits.to_bytes(self.dtype.size, "little"), self.dtype.dtype).item()


def is_literal(value: object) -> TypeGuard[Any]:
    return isinstance(value, int | float | complex)


def type_of(value: object) -> Type | None:
    return value.type if isinstance(value, Value | Constant) else None


def kind_of(value: object) -> Kind | None:
    """None for a compile-time value that is no number."""
    if isinstance(value, Value):
        return value.type.kind
    return Kind.SCALAR if isinstance(value, Constant | int | float | complex) else None


def is_integer(value: object) -> bool:
    if isinstance(value, Value | Constant):
        return value.type.kind is Kind.SCALAR and value.type.element.kind in ("int", "uint", "bool")
    return isinstance(value, int)


def is_kernel_type(value: object) -> bool:
    origin = get_origin(value) or value
    return isinstance(origin, type) and issubclass(origin, KernelType)


def rebuilt(original: tuple[Any, ...], items: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple of the same class."""
    return tuple.__new__(type(original), items)


def plain(value: Any, purpose: str) -> Any:
    """The Python object for a value that `purpose` needs at compile time."""
    if isinstance(value, Value):
        raise Mistake(
            f"{purpose} must be known at compile time, but this {value.type} is a run-time value",
            "use a literal, a global, a `Const[...]` parameter or the index of a `static_range`",
        )
    if isinstance(value, tuple):
        return rebuilt(value, (plain(item, purpose) for item in value))
    return value.number if isinstance(value, Constant) else value


def plain_integer(value: object, purpose: str) -> int:
    if not is_integer(value):
        raise Mistake(f"{purpose} must be an integer, not {describe(value)}")
    return int(plain(value, purpose))


def dtype_from(value: object) -> DType:
    dtype = None if isinstance(value, str) else as_dtype(value)
    if dtype is None:
        raise Mistake(f"expected an element type, found {describe(value)}", "use one such as int16, half or float32")
    return dtype


def describe(value: Any) -> str:
    """A value, for a message."""
    if isinstance(value, Value | Constant):
        return f"a scalar {value.type}" if value.type.kind is Kind.SCALAR else repr(value.type)
    if isinstance(value, DType):
        return f"the type {value}"
    if is_kernel_type(value):
        return f"the type {(get_origin(value) or value).__name__} (a register is declared with `()`)"
    if isinstance(value, slice):
        return "a slice"
    if type(value) is tuple:
        return f"a tuple of {len(value)}"
    if isinstance(value, tuple):
        return f"a {type(value).__name__}"
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a number of {value.bit_length()} bits"
    if isinstance(value, Operation):
        return f"the op `{value}` (call it with `()`)"
    if isinstance(value, Callee | ModuleType | type) or callable(value):
        return f"`{getattr(value, '__name__', value)}`"
    return f"the number {value}" if is_literal(value) else repr(value)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    by_lower_case = {candidate.lower(): candidate for candidate in known if not candidate.startswith("_")}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
    return f"did you mean `{by_lower_case[close[0]]}`?" if close else ""
