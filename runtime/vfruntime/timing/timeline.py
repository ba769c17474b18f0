"""A window of a schedule as an SVG picture: what each pipe starts, and when each source line executes."""

from collections.abc import Sequence
from html import escape
from itertools import count

from vfruntime.timing.events import Event, Gap
from vfruntime.timing.usage import LANES

_LABELS, _PLOT, _MARGIN, _ROW = 330, 800, 16, 16
_LABEL_CHARACTERS = 46
_MAX_LINES = 64
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6a51a3", "#8c8c3f")


def draw(title: str, events: Sequence[Event], gaps: Sequence[Gap], first: int, last: int) -> str:
    """The cycles from `first` up to `last`. Successive iterations take successive colours."""
    shown = [event for event in events if event.done > first and event.start < last]
    iterations = dict.fromkeys(event.iteration for event in shown)
    colours = {iteration: _COLOURS[n % len(_COLOURS)] for n, iteration in enumerate(iterations)}
    by_line: dict[tuple[str, int], list[Event]] = {}
    for event in shown:
        by_line.setdefault(event.op.span[:2], []).append(event)

    canvas = _Canvas(first, last, colours)
    canvas.heading(title)
    canvas.axis()
    canvas.heading("Pipes and ports: occupied")
    for name in LANES:
        canvas.row(name, [(event, event.start + event.interval) for event in shown if event.lane == name])
    more = f" (the first {_MAX_LINES} of {len(by_line)})" if len(by_line) > _MAX_LINES else ""
    canvas.heading(f"Source lines: from start to result{more}")
    for (_, line), runs in sorted(by_line.items())[:_MAX_LINES]:
        canvas.row(f"{line:>4} {runs[0].op.span.text.strip()}", [(event, event.done) for event in runs])
    return canvas.finish([gap for gap in gaps if gap.done > first and gap.start < last])


def _text(content: str) -> str:
    """XML has no way to write most control characters."""
    return escape("".join(char if char.isprintable() else " " for char in content))


class _Canvas:
    def __init__(self, first: int, last: int, colours: dict[tuple[int, ...], str]) -> None:
        self._first, self._last, self._colours = first, last, colours
        self._parts: list[str] = []
        self._y = self._top = _MARGIN // 2

    def heading(self, text: str) -> None:
        self._y += _ROW + 8
        self._parts.append(f'<text x="{_MARGIN}" y="{self._y - 6}" font-weight="bold">{_text(text)}</text>')

    def axis(self) -> None:
        self._y += _ROW
        self._top = self._y
        self._parts.append(f'<text x="{_MARGIN}" y="{self._y - 4}" fill="#555">cycle (one colour per iteration)</text>')
        for cycle in self._ticks():
            self._parts.append(
                f'<text x="{self._x(cycle):.1f}" y="{self._y - 4}" fill="#555" text-anchor="middle">{cycle}</text>'
            )

    def row(self, label: str, bars: Sequence[tuple[Event, int]]) -> None:
        """Bars that overlap in time are stacked."""
        bars = sorted((bar for bar in bars if bar[1] > self._first), key=lambda bar: bar[0].start)
        ends: list[int] = []
        levels = []
        for event, end in bars:
            level = next((n for n, busy in enumerate(ends) if busy <= event.start), len(ends))
            ends[level : level + 1] = [end]
            levels.append(level)
        band = min(max(_ROW - 3, 4 * len(ends)), 4 * _ROW)
        height = band / max(len(ends), 1)
        if len(label) > _LABEL_CHARACTERS:
            label = label[: _LABEL_CHARACTERS - 1] + "…"
        self._parts += [
            f'<text x="{_MARGIN}" y="{self._y + 11}" xml:space="preserve">{_text(label)}</text>',
            f'<rect x="{_LABELS}" y="{self._y}" width="{_PLOT}" height="{band}" fill="#f2f2f2"/>',
        ]
        for (event, end), level in zip(bars, levels, strict=True):
            tip = f"{event.name}, line {event.line}, iteration {list(event.iteration)}: {event.start} to {event.done}"
            self._parts.append(
                f'<rect {self._extent(event.start, end)} y="{self._y + level * height:.1f}" height="{height:.1f}" '
                f'fill="{self._colours[event.iteration]}"><title>{_text(tip)}</title></rect>'
            )
        self._y += band + 3

    def finish(self, gaps: Sequence[Gap]) -> str:
        for cycle in self._ticks():
            self._parts.append(f'<path d="M{self._x(cycle):.1f} {self._top}V{self._y}" stroke="#000" opacity=".1"/>')
        for gap in gaps:
            caption = f"the loop at line {gap.line} goes on as before: not simulated"
            self._parts.append(
                f'<svg {self._extent(gap.start, gap.done)} y="{self._top}" height="{self._y - self._top}">'
                f'<rect width="100%" height="100%" opacity=".15"/><text x="6" y="16">{caption}</text></svg>'
            )
        width, height = _LABELS + _PLOT + 2 * _MARGIN, self._y + _MARGIN
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            'style="max-width:100%" font-family="monospace" font-size="11" fill="#111">\n'
            f'<rect width="{width}" height="{height}" fill="#fff"/>\n' + "\n".join(self._parts) + "\n</svg>\n"
        )

    def _x(self, cycle: int) -> float:
        share = (cycle - self._first) / (self._last - self._first)
        return _LABELS + _PLOT * min(max(share, 0), 1)

    def _extent(self, start: int, end: int) -> str:
        width = self._x(end) - self._x(start)
        return f'x="{self._x(start):.1f}" width="{max(width - 0.6, width / 2):.2f}"'

    def _ticks(self) -> range:
        span = self._last - self._first
        step = next(s for power in count() for s in (10**power, 2 * 10**power, 5 * 10**power) if span <= 10 * s)
        return range(-(-self._first // step) * step, self._last + 1, step)
