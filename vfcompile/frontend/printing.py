"""`vf.printf`: a format of C's, an f-string or a t-string becomes a run of print ops."""

import ast
import re
from typing import Any

from vfcompile.frontend import scalars
from vfcompile.frontend.builder import Builder, variant_of
from vfcompile.frontend.frame import Frame
from vfcompile.frontend.values import Constant, Mistake, describe, is_literal
from vfruntime.ir.graph import Value
from vfruntime.isa.printing import CONVERSION
from vfruntime.types import Kind

_DIRECTIVE = re.compile(f"%%|{CONVERSION.pattern}|%.?")
_SPEC_THAT_C_SHARES = re.compile(r"[+ ]?#?0?[0-9]{0,3}(?:[doxX]|(?:\.[0-9]{1,3})?[eEfFgG])")


def printf(builder: Builder, template: Any, values: list[Any]) -> None:
    if not isinstance(template, str):
        raise Mistake(f"printf takes a format string first, not {describe(template)}", 'write `printf("%s\\n", x)`')
    conversions = [match for match in _DIRECTIVE.finditer(template) if match[0] != "%%"]
    for match in conversions:
        if not match["letter"]:
            raise Mistake(f"printf has no format {match[0]!r}", "use %d, %u, %x, %o, %f, %e, %g, %s or %%")
    if len(conversions) != len(values):
        raise Mistake(f"this format takes {len(conversions)} values, but printf is given {len(values)}")
    position = 0
    for match, value in zip(conversions, values, strict=True):
        _print_text(builder, template[position : match.start()].replace("%%", "%"))
        _print_value(builder, match["layout"] + match["letter"], value)
        position = match.end()
    _print_text(builder, template[position:].replace("%%", "%"))


def print_interpolated(frame: Frame, text: ast.JoinedStr | ast.TemplateStr) -> None:
    """`{x}` prints as `%s` does, and `{x:.2f}` as `%.2f`."""
    for part in text.values:
        if isinstance(part, ast.FormattedValue | ast.Interpolation):
            value, format = frame.evaluate(part.value), _format_of(part.format_spec)
            _print_value(frame.at(text), format, value)
        else:
            _print_text(frame.at(text), frame.evaluate(part))


def _format_of(spec: ast.expr | None) -> str:
    match spec:
        case None:
            return "%s"
        case ast.JoinedStr([ast.Constant(str(written))]) if _SPEC_THAT_C_SHARES.fullmatch(written):
            return f"%{written}"
    hint = "write one that C has too, such as `{x:4d}`, `{x:#06x}` or `{x:.2f}`"
    raise Mistake(f"printf has no format {ast.unparse(spec).removeprefix('f')}", hint)


def _print_text(builder: Builder, text: str) -> None:
    if text:
        builder.emit(variant_of("print", text=text))


def _print_value(builder: Builder, format: str, value: Any) -> None:
    if is_literal(value):
        value = scalars.literal(value, scalars.dtype_of(value))
    if not isinstance(value, Value | Constant):
        if not format.endswith("s") or isinstance(value, tuple):
            raise Mistake(f"{format} cannot print {describe(value)}", "%s prints a string, a dtype or an enum member")
        _print_text(builder, format % (value if isinstance(value, str) else repr(value)))
        return
    kind, dtype, trait = value.type
    if kind is Kind.MASK:
        builder.emit(variant_of("print.mask"), value)
    elif kind not in (Kind.SCALAR, Kind.REG):
        raise Mistake(f"printf cannot print {value.type}", "it prints scalars, registers and masks; `p[i]` is a scalar")
    elif kind is Kind.REG:
        builder.emit(variant_of("print.reg", T=dtype, trait=trait, format=format), value)
    else:
        builder.emit(variant_of("print.scalar", T=dtype, format=format), value)
