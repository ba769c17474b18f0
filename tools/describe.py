"""An op in words: its calls, its rule and what its templates may be. Pages and docstrings both have these."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from types import MappingProxyType

from tools.forms import Form, forms, paragraphs
from tools.prose import WIDTH, block, bullets, code, either, filled, grouped
from vfcompile.frontend.overloads import needed_templates
from vfcompile.operation import Operation, Overload
from vfruntime.dtypes import ALL_DTYPES, INTEGERS, DType, of_size
from vfruntime.enums import RegTraitNumTwo
from vfruntime.isa.spec import ZEROING_ONLY, Access, Instruction, Template
from vfruntime.types import Kind

_TYPE_GROUPS = MappingProxyType({"all eight integer types": INTEGERS})
_MOST_PAIRS_LISTED = 12


def sections(operation: Operation) -> list[list[Overload]]:
    """The plain overload comes first. Those that differ only in how they form an address go together."""
    in_order = sorted(operation.overloads, key=lambda overload: overload.instruction.key != operation.name)
    return grouped(in_order, lambda overload: paragraphs(overload)[0])


def summary(operation: Operation) -> str:
    return first_sentence(sections(operation)[0][0].instruction.doc if operation.overloads else operation.__doc__)


def first_sentence(text: str) -> str:
    return re.split(r"(?<=\.)\s", text)[0].replace("\n", " ")


def explained(overloads: Sequence[Overload]) -> Iterator[str]:
    """The paragraphs of one section."""
    yield block(_signature(overload, form) for overload in overloads for form in forms(overload))
    shared = [text for text in paragraphs(overloads[0]) if all(text in paragraphs(other) for other in overloads)]
    yield from (text if text.startswith("- ") else filled(text) for text in shared)
    if own := [text for overload in overloads for text in paragraphs(overload) if text not in shared]:
        yield filled(" ".join(own))


def _signature(overload: Overload, form: Form) -> str:
    entry = overload.instruction
    written = [template.name for template in entry.attributes if template.written]
    templates = f"[{', '.join(written)}]" if written else ""
    arguments = ", ".join(slot.name + "=all" * (slot is form.optional) for slot in form.slots)
    call = f"{', '.join(form.results)}{' = ' * bool(form.results)}{entry.name}{templates}({arguments})"
    updated = [p.name for p in overload.params.values() if p.access is Access.INOUT and p.kind is not Kind.REG]
    needed = [t.name for t in needed_templates(overload, form.slots) if not _follows_from_the_rest(entry, t)]
    notes = [f"{verb} {', '.join(names)}" for verb, names in (("give", needed), ("updates", updated)) if names]
    comment = f"# {'; '.join(notes)}" * bool(notes)
    beside = f"{call}  {comment}".rstrip()
    return beside if len(beside) <= WIDTH else f"{comment}\n{call}"


def _follows_from_the_rest(entry: Instruction, template: Template) -> bool:
    """The compiler deduces a dtype if only one is legal."""
    if template.accepts is not DType or entry.name == "Cast":
        return False
    others = [tuple(value for name, value in v.attrs.items() if name != template.name) for v in entry.variants()]
    return len(set(others)) == len(others)


def legal(entries: Sequence[Instruction], *more: str) -> str:
    """A list of what each template may be."""
    return bullets([*_facts(entries), *more])


def _facts(entries: Sequence[Instruction]) -> Iterator[str]:
    variants = [variant for entry in entries for variant in entry.variants()]
    templates = {t.name: t for entry in entries for t in entry.attributes if t.written and t is not ZEROING_ONLY}
    typed = [name for name, template in templates.items() if template.accepts is DType]
    combinations = list(dict.fromkeys(tuple(variant.attrs[name] for name in typed) for variant in variants))
    if entries[0].name == "Cast":
        yield "`cast_trait`: a `CastTrait(layoutMode, satMode, mrgMode, roundMode)`. `mrgMode` must be given"
    elif len(typed) > 1 and len(combinations) <= _MOST_PAIRS_LISTED:
        yield f"{code(typed)}: {either(map(repr, combinations))}"
    else:
        yield from (f"`{name}`: {types({variant.attrs[name] for variant in variants})}" for name in typed)
    for name, template in templates.items():
        if name not in typed and template.legal:
            yield f"`{name}`: {_options(template)}"
    if "trait" not in templates and any(variant.attrs.get("trait") is RegTraitNumTwo for variant in variants):
        yield "Takes register pairs too"


def types(dtypes: Iterable[DType], groups: Mapping[str, Sequence[DType]] = _TYPE_GROUPS) -> str:
    chosen = set(dtypes)
    listed = tuple(dtype for dtype in ALL_DTYPES if dtype in chosen)
    sizes = sorted({dtype.size for dtype in listed})
    if listed == of_size(*sizes):
        return "any type" if listed == ALL_DTYPES else f"any type of {either(map(str, sizes))} bytes"
    names = {dtype: name for name, members in groups.items() if set(members) <= chosen for dtype in members}
    return ", ".join(dict.fromkeys(names.get(dtype, repr(dtype)) for dtype in listed))


def _options(template: Template) -> str:
    if template.accepts is int:
        return f"{template.legal[0]} to {template.legal[-1]}"
    described = []
    for values in grouped(template.legal, type):
        if isinstance(values[0], Enum):
            marked = (
                f"`{value.name if k else repr(value)}`{' (default)' * (value is template.default)}"
                for k, value in enumerate(values)
            )
            described.append(either(marked))
        else:
            first, *others = dict.fromkeys(value.algo for value in values)
            algorithms = either([f"`{first!r}`", *(f"`{algo.name}`" for algo in others)])
            described.append(f"`{type(values[0]).__name__}(algo=...)` with {algorithms}")
    return "; or ".join(described)
