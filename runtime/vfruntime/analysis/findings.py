"""What `check` can report, and the report itself."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from vfruntime.diagnostics import Diagnostic, Span

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

# Every code but those of faults, which are errors, with its usual severity.
CODES: dict[str, Severity] = {
    "missing-barrier": "error",
    "undefined-lanes": "error",
    "unflushed-store": "error",
    "unprimed-load": "error",
    "repeated-index": "error",
    "address-register": "error",
    "incomplete": "error",
    "ar-not-cleared": "warning",
    "unstored-squeeze": "warning",
    "signed-shift": "warning",
    "negative-shift": "warning",
    "zero-divisor": "warning",
    "mask-pattern": "warning",
    "header-mismatch": "warning",
    "load-past-end": "warning",
    "mask-width": "warning",
    "zeroed-accumulator": "warning",
    "saturation-overridden": "warning",
    "cast-layout": "warning",
    "empty-mask": "warning",
    "count-left-over": "warning",
    "histogram-overflow": "warning",
    "scalar-overflow": "warning",
    "ignored-option": "warning",
    "lost-update": "note",
    "register-spill": "note",
    "software-loop": "note",
    "misaligned-view": "note",
    "unaligned-base": "note",
    "ub-overflow": "note",
}
# The device does here as the engines do, but that is seldom what was meant. A right result refutes these.
DOUBTS = frozenset(
    {"mask-width", "zeroed-accumulator", "saturation-overridden", "cast-layout", "empty-mask", "count-left-over"}
    | {"histogram-overflow", "scalar-overflow", "ignored-option"}
)
_MAX_RUNS = 6


class Finding(NamedTuple):
    """One hazard, where it first showed. `iteration` has the index of each enclosing loop, outermost first."""

    code: str
    severity: Severity
    diagnostic: Diagnostic
    iteration: tuple[int, ...] = ()
    lanes: tuple[int, ...] = ()

    @property
    def line(self) -> int:
        return self.diagnostic.span.line

    @property
    def lines(self) -> tuple[int, ...]:
        """Every line involved, `line` first."""
        return tuple(span.line for span, _ in self._places())

    @property
    def message(self) -> str:
        return self.diagnostic.message

    @property
    def hint(self) -> str:
        return self.diagnostic.hint

    @property
    def silenced(self) -> bool:
        return any(span.silences(self.code) for span, _ in self._places())

    def _places(self) -> list[tuple[Span, str]]:
        return [(self.diagnostic.span, self.diagnostic.label), *self.diagnostic.related]

    def __str__(self) -> str:
        return self.diagnostic.draw(f"{self.severity}[{self.code}]")

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `vfcompile check --json` prints it."""
        primary, *related = (
            {"file": span.file, "line": span.line, "column": span.column, "label": label}
            for span, label in self._places()
        )
        texts = {"code": self.code, "severity": self.severity, "message": self.message, "hint": self.hint}
        return {**texts, **primary, "iteration": list(self.iteration), "lanes": list(self.lanes), "related": related}


def finding(
    code: str,
    message: str,
    span: Span,
    hint: str,
    *,
    iteration: Sequence[int] = (),
    lanes: Iterable[int] = (),
    related: Sequence[tuple[Span, str]] = (),
    severity: Severity | None = None,
) -> Finding:
    numbers = tuple(map(int, lanes))
    diagnostic = Diagnostic(message, span, hint, describe_place(iteration, numbers), tuple(related))
    return Finding(code, severity or CODES[code], diagnostic, tuple(iteration), numbers)


def describe_place(iteration: Sequence[int], lanes: Sequence[int] = ()) -> str:
    """As in "iteration 2, lanes 44-63"."""
    parts = []
    if iteration:
        parts.append(f"iteration {iteration[0] if len(iteration) == 1 else tuple(iteration)}")
    if lanes:
        parts.append(f"lane{'s' * (len(lanes) > 1)} {_runs(lanes)}")
    return ", ".join(parts)


def _runs(numbers: Sequence[int]) -> str:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    texts = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(texts if len(texts) <= _MAX_RUNS else [*texts[: _MAX_RUNS - 3], "...", texts[-1]])


class Findings:
    """Collects the first and gravest finding of each code on each line, less those that a comment silences."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str, int], Finding] = {}

    def add(self, new: Finding, *, may_silence: bool = True) -> None:
        key = (new.code, new.diagnostic.span.file, new.line)
        old = self._found.get(key)
        graver = old is None or SEVERITIES.index(new.severity) < SEVERITIES.index(old.severity)
        if graver and not (may_silence and new.silenced):
            self._found[key] = new

    def wants(self, code: str, span: Span, severity: Severity | None = None) -> bool:
        """Whether such a finding would be news, and so is worth looking for."""
        old = self._found.get((code, span.file, span.line))
        if old is None:
            return not span.silences(code)
        return SEVERITIES.index(severity or CODES[code]) < SEVERITIES.index(old.severity)

    def sorted(self) -> tuple[Finding, ...]:
        return tuple(sorted(self._found.values(), key=lambda found: (SEVERITIES.index(found.severity), found.line)))


class Report:
    """What would go wrong on the device: errors first, then by line. True when it has no errors."""

    def __init__(self, kernel: str, findings: Sequence[Finding], ops: int, *, complete: bool) -> None:
        self.kernel = kernel
        self.findings = tuple(findings)
        self.ops = ops
        self.complete = complete  # False if a fault or the limit on ops stopped the run

    @property
    def ok(self) -> bool:
        return all(found.severity != "error" for found in self.findings)

    def __bool__(self) -> bool:
        return self.ok

    @property
    def summary(self) -> str:
        counts = {level: sum(found.severity == level for found in self.findings) for level in SEVERITIES}
        listed = ", ".join(f"{count} {level}{'s' * (count > 1)}" for level, count in counts.items() if count)
        stopped = "" if self.complete else "; the run stopped early"
        return f"{self.kernel}: {listed or 'no findings'} in {self.ops:,} executed ops{stopped}"

    def __repr__(self) -> str:
        return "\n\n".join([*map(str, self.findings), self.summary])

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `vfcompile check --json` prints it."""
        totals = {"kernel": self.kernel, "ok": self.ok, "complete": self.complete, "ops": self.ops}
        return {**totals, "findings": [found.to_dict() for found in self.findings]}
