"""Source positions, the errors that users see, and how both are drawn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
lazy from unicodedata import east_asian_width


class Span(NamedTuple):
    """Part of one source line. Lines and columns count characters from 1; `end` is exclusive."""

    file: str
    line: int
    column: int
    end: int
    text: str
    caller: Span | None = None  # the call through which a callee's line was inlined

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def outwards(self) -> Iterator[Span]:
        """This span, then each call that inlined it, ending in the kernel itself."""
        span: Span | None = self
        while span is not None:
            yield span
            span = span.caller

    def silences(self, code: str) -> bool:
        """Whether this line, or a call that inlined it, ends in a comment such as `# vf: ignore[code, other]`."""
        listed = self.text.partition("# vf: ignore[")[2].partition("]")[0]
        return code in listed.replace(",", " ").split() or (self.caller is not None and self.caller.silences(code))

    def draw(self, label: str = "", gutter: int = 0) -> str:
        """The position, the line, and carets under the span."""
        margin = " " * max(gutter, len(str(self.line)))
        position = f"{margin}--> {self}"
        if not self.text:
            return f"{position} {label}".rstrip()
        before = _width(self.text[: self.column - 1])
        carets = "^" * max(_width(self.text[: self.end - 1]) - before, 1)
        return (
            f"{position}\n{margin} |\n{self.line:>{len(margin)}} | {self.text.expandtabs(4)}\n"
            f"{margin} | {' ' * before}{carets} {label}".rstrip()
        )


NO_SPAN = Span("<unknown>", 0, 0, 0, "")


def _width(text: str) -> int:
    """Terminal cells, so that carets line up after tabs and Chinese text."""
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text.expandtabs(4))


class Diagnostic(NamedTuple):
    """One message about a place, with other places that explain it."""

    message: str
    span: Span = NO_SPAN
    hint: str = ""
    label: str = ""  # shown beside the carets
    related: tuple[tuple[Span, str], ...] = ()

    def draw(self, heading: str = "error") -> str:
        places = [] if self.span == NO_SPAN else [(self.span, self.label)]
        _, *callers = self.span.outwards()
        places += [(caller, "called from here") for caller in callers]
        places += self.related
        gutter = max((len(str(span.line)) for span, _ in places), default=1)
        parts = [f"{heading}: {self.message}", *(span.draw(label, gutter) for span, label in places)]
        if self.hint:
            parts.append(f"{' ' * gutter} = hint: {self.hint}")
        return "\n".join(parts)


class Error(Exception):
    """The base of every error that vfcompile raises."""


class CompileError(Error):
    """The mistakes in a kernel's source or in IR text. `file`, `line` and `column` locate the first."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics
        self.file, self.line, self.column = diagnostics[0].span[:3]
        self.hint = diagnostics[0].hint

    def __str__(self) -> str:
        return "\n\n".join(diagnostic.draw() for diagnostic in self.diagnostics)


class ArgumentError(Error, TypeError, ValueError):
    """An argument does not fit its parameter. Nothing has been written."""


class ExecutionError(Error):
    """A running kernel faulted. Earlier stores remain, as on the device.

    `iteration` has the index of each enclosing loop, outermost first. `address` is a byte offset into the
    array parameter named `array`; both are None for a fault that is not about memory.
    """

    def __init__(
        self,
        diagnostic: Diagnostic,
        code: str,
        iteration: Sequence[int] = (),
        array: str | None = None,
        address: int | None = None,
    ) -> None:
        super().__init__(diagnostic, code, iteration, array, address)
        self.diagnostic = diagnostic
        self.code = code
        self.line = diagnostic.span.line
        self.iteration = tuple(iteration)
        self.array = array
        self.address = address

    def __str__(self) -> str:
        return self.diagnostic.draw()


class HazardWarning(UserWarning):
    """The kernel runs here, but may misbehave on the device."""
