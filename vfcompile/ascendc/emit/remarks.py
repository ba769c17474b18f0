"""The author's docstring and comments. A graph keeps only single lines, so the rest is taken from Python's copy."""

import ast
import inspect
import itertools
import linecache
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from vfruntime.diagnostics import Span

_COMMENT = re.compile(r"""(?:[^#"']|"[^"]*"|'[^']*')*#+ ?(?! *(?:vf: |noqa|type: |fmt: ))(.*)""")
_LEADS_ON = re.compile(r"\s*(?:#|(?:for|if|elif|else)\b[^#]*:\s*(?:#|$)|[^#]*\($)")
_LAYOUT = (tokenize.INDENT, tokenize.COMMENT, tokenize.NL)


class Remarks:
    def __init__(self) -> None:
        self._seen: set[tuple[tuple[str, int], ...]] = set()

    def before(self, span: Span) -> list[str]:
        """What stands above this line and at its end, after that of the calls that inlined it. Each is given once."""
        chain = list(span.outwards())[::-1]
        found = []
        for depth, one in enumerate(chain):
            calls, unseen = [step[:2] for step in chain[:depth]], list[str]()
            for number, text in _upwards(one):
                if (key := (*calls, (one.file, number))) in self._seen:
                    break
                self._seen.add(key)
                unseen.append(text)
            found += [match[1] for text in reversed(unseen) if "#" in text and (match := _COMMENT.match(text))]
        return found


def docstring(definition: Span) -> list[str]:
    lines = itertools.islice(_lines(definition), max(definition.line - 1, 0), None)
    tokens = (one for one in tokenize.generate_tokens(lambda: next(lines, "")) if one.type not in _LAYOUT)
    body = itertools.dropwhile(lambda one: one.type != tokenize.NEWLINE, tokens)
    with suppress(SyntaxError, tokenize.TokenError):  # the text after a one-line function need not make sense alone
        opening = list(itertools.islice(body, 1, 3))
        if [one.type for one in opening] == [tokenize.STRING, tokenize.NEWLINE]:
            return inspect.cleandoc(str(ast.literal_eval(opening[0].string))).splitlines()
    return []


def _upwards(span: Span) -> Iterator[tuple[int, str]]:
    """This line, and those that lead to it: comments, and the heads of blocks, which may have left no op."""
    yield span.line, span.text
    lines = _lines(span)
    for number in range(span.line - 1 if lines else 0, 0, -1):
        if not _LEADS_ON.match(lines[number - 1]):
            return
        yield number, lines[number - 1]


def _lines(span: Span) -> list[str]:
    """Empty unless Python has read the file, and the line is still there. Parsed IR may name any file."""
    lines = linecache.getlines(span.file) if span.file in linecache.cache else []
    return lines if 0 < span.line <= len(lines) and lines[span.line - 1].strip() == span.text.strip() else []
