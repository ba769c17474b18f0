"""A bar chart of speed-ups, as SVG."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 760, 150, 60, 64, 22
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #24292f }
.title { font-size: 16px; font-weight: 600 }
.note { font-size: 11px; fill: #57606a }
line { stroke: #d8dee4 }
"""


def bar_chart(title: str, subtitle: str, bars: dict[str, float]) -> str:
    """The scale is logarithmic and bars start at 1x, so a slower kernel points left."""
    lowest = min(0, math.floor(math.log2(min(bars.values()))))
    highest = max(1, math.ceil(math.log2(max(bars.values()))))
    bottom = TOP + ROW_HEIGHT * len(bars)

    def x(ratio: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * (math.log2(ratio) - lowest) / (highest - lowest), 1)

    shapes = [
        '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        f'<text class="title" x="16" y="28">{escape(title)}</text>',
        f'<text class="note" x="16" y="46">{escape(subtitle)}</text>',
    ]
    for tick in (2.0**power for power in range(lowest, highest + 1)):
        shapes.append(f'<line x1="{x(tick)}" x2="{x(tick)}" y1="{TOP}" y2="{bottom}"/>')
        shapes.append(f'<text class="note" x="{x(tick)}" y="{bottom + 16}" text-anchor="middle">{tick:g}x</text>')
    for row, (name, ratio) in enumerate(sorted(bars.items(), key=lambda bar: -bar[1])):
        y = TOP + ROW_HEIGHT * row
        start, end = sorted((x(1), x(ratio)))
        colour = "#2f6fde" if ratio >= 1 else "#cf5c36"
        shapes.append(f'<text x="{LEFT - 8}" y="{y + 15}" text-anchor="end">{escape(name)}</text>')
        shapes.append(f'<rect x="{start}" y="{y + 3}" width="{end - start:.1f}" height="16" fill="{colour}"/>')
        shapes.append(f'<text x="{end + 6:.1f}" y="{y + 15}">{ratio:.1f}x</text>')
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {bottom + 30}" role="img">'
    return "\n".join([opening, f"<title>{escape(title)}</title>", f"<style>{STYLE}</style>", *shapes, "</svg>\n"])
