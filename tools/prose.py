"""Markdown, as the reference and the stubs' docstrings are written in."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from textwrap import fill

WIDTH = 120
_GLUE = "\0"


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def block(lines: Iterable[str]) -> str:
    """A fragment of a kernel. The docs' test runs only blocks that say `python`."""
    return "\n".join(["```py", *lines, "```"])


def bullets(items: Iterable[str]) -> str:
    return "\n".join(filled(f"- {item}", "  ") for item in items)


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def either(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} or {last}" if others else last


def filled(text: str, indent: str = "") -> str:
    """Lines never break inside code, where a `+` or `-` could come to start a list."""
    glued = re.sub(r"`[^`]*`", lambda span: re.sub(r"\s", _GLUE, span[0]), text)
    return fill(glued, WIDTH, subsequent_indent=indent, break_on_hyphens=False).replace(_GLUE, " ")
