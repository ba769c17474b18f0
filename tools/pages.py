"""The op reference: a page for each family, an index, and a page for the C API."""

from collections.abc import Iterator, Sequence
from inspect import cleandoc

from tools.describe import explained, legal, sections, summary, types
from tools.prose import block, bullets, code, filled, grouped, table
from tools.worked import Row, examples
from vfcompile.capi import casts
from vfcompile.capi.registry import CALLEES, FUNCTIONS
from vfcompile.capi.spelling import B8, B16, B32
from vfcompile.operation import OPERATIONS, Operation, Overload, Slot
from vfruntime.dtypes import ALL_DTYPES, DType
from vfruntime.isa import TABLE
from vfruntime.isa.cast_pairs import cast_pairs
from vfruntime.isa.spec import Access, Instruction
from vfruntime.types import Kind

# Each page's title, and the modules of `vfruntime.isa` whose ops it has.
FAMILIES = {
    "arithmetic.md": ("Arithmetic", ("arith", "carry", "fused")),
    "math.md": ("Division, roots, exponentials and logarithms", ("elementary",)),
    "logic.md": ("Logic, shifts and comparisons", ("bitwise", "compare")),
    "convert.md": ("Conversions", ("convert",)),
    "lanes.md": ("Filling and rearranging lanes", ("fill", "permute")),
    "reduce.md": ("Reductions", ("reduce",)),
    "masks.md": ("Masks", ("mask",)),
    "aligned.md": ("Aligned loads and stores", ("memory_load", "memory_store", "addressing")),
    "indexed.md": ("Gathers and scatters", ("memory_indexed", "memory_blocks")),
    "unaligned.md": ("Unaligned loads and stores", ("unaligned_load", "unaligned_store")),
    "sync.md": ("Barriers and core registers", ("sync", "host")),
}
_C_TYPE_GROUPS = {"b8": B8, "b16": B16, "b32": B32}


def pages() -> dict[str, str]:
    blocks = {"README.md": _index(), "c-api.md": _c_api()} | {page: _family(page) for page in FAMILIES}
    return {name: "\n\n".join(filter(None, parts)) for name, parts in blocks.items()}


def _module_of(operation: Operation) -> str:
    function = sections(operation)[0][0].instruction.semantics if operation.overloads else operation.host
    return str(function.__module__).rpartition(".")[2]


def _on(page: str) -> list[Operation]:
    return [op for module in FAMILIES[page][1] for op in OPERATIONS.values() if _module_of(op) == module]


def _link(name: str) -> str:
    module = _module_of(OPERATIONS[name]) if name in OPERATIONS else ""
    page = next((page for page, (_, modules) in FAMILIES.items() if module in modules), "")
    return f"[{name}]({page}#{name.lower()})"


def _index() -> Iterator[str]:
    for page, (title, _) in FAMILIES.items():
        yield f"### [{title}]({page})"
        yield table(("Op", "Does"), ((_link(operation.name), summary(operation)) for operation in _on(page)))


def _family(page: str) -> Iterator[str]:
    for operation in _on(page):
        yield f"## {operation.name}"
        if not operation.overloads:
            yield cleandoc(operation.__doc__)
            yield bullets([_c_names([name for name, f in FUNCTIONS.items() if f.host is operation.host])])
        headings: list[str] = []
        for overloads in sections(operation):
            entries = [overload.instruction for overload in overloads]
            heading = f"### {operation.name}({', '.join(s.name for s in overloads[0].slots)}){_on_masks(entries[0])}"
            if len(sections(operation)) > 1:
                yield heading + " with two types" * (heading in headings)
            headings.append(heading)
            yield from _section(overloads, entries)


def _section(overloads: Sequence[Overload], entries: Sequence[Instruction]) -> Iterator[str]:
    yield from explained(overloads)
    is_cast = entries[0].name == "Cast"
    names = [name for name, f in FUNCTIONS.items() if any(o.instruction in entries for o in f.overloads)]
    yield legal(entries, *([_c_names(names)] if names and not is_cast else []))
    yield _examples(entries)
    if is_cast:
        yield "### The pairs"
        yield "An empty cell means that the pair ignores that field. `SatMode` is `SAT` or `NO_SAT` where it is needed."
        yield _cast_table()


def _c_names(names: Sequence[str]) -> str:
    plain = [name for name in names if name.replace("_postupdate", "") not in {*names} - {name}]
    return f"[C API](c-api.md): {code(plain)}{', and `_postupdate` forms' * (len(plain) < len(names))}"


def _on_masks(entry: Instruction) -> str:
    kinds = {param.kind for param in entry.params if param.access is not Access.RETURN}
    return " on masks" if Kind.MASK in kinds and Kind.REG not in kinds else ""


def _examples(entries: Sequence[Instruction]) -> str:
    """A case shows only the inputs that differ from those above it."""
    cases = [(example.code, *example.rows()) for entry in entries for example in examples(entry)]
    rows = [row for _, read, written in cases for row in (*read, *written)]
    width = max((len(cell) for row in rows for cell in _cells(row)), default=0)
    label = max((len(row.label) for row in rows), default=0)

    def comment(row: Row) -> str:
        return f"# {row.label:{label}} = {'  '.join(cell.rjust(width) for cell in _cells(row))}"

    lines: list[str] = []
    above: dict[str, Row] = {}
    for text, read, written in cases:
        lines += ["", *(comment(row) for row in read if above.get(row.label) != row), text, *map(comment, written)]
        above |= {row.label: row for row in (*read, *written)}
    return block(lines[1:])


def _cells(row: Row) -> list[str]:
    return [format(value, ".4g" if isinstance(value, float | complex) else "") for value in row.values]


def _cast_table() -> str:
    rows = []
    for (source, target), options in sorted(cast_pairs().items(), key=lambda item: [*map(ALL_DTYPES.index, item[0])]):
        roundings = " ".join(mode.name.removeprefix("CAST_") for mode in options.roundings)
        stem = casts.stem(source, target)
        layouts, saturates = " ".join(layout.name for layout in options.layouts), "needed" * options.has_saturation
        rows.append((repr(source), repr(target), layouts, saturates, roundings, stem and f"`asc_{stem}`"))
    return table(("From `U`", "To `T`", "`RegLayout`", "`SatMode`", "`RoundMode.CAST_`", "C name starts"), rows)


def _c_api() -> Iterator[str]:
    yield "## Functions"
    rows = []
    for name, function in sorted(FUNCTIONS.items()):
        for overloads in grouped(function.overloads, lambda overload: (_meaning(overload), _c_types(overload))):
            if overloads[0].instruction.name != "Cast":
                calls = "`, `".join(dict.fromkeys(map(_c_arguments, overloads)))
                rows.append((f"`{name}{calls}`", _meaning(overloads[0]), _c_types(overloads[0])))
    merged = [(*same[0][:2], "; ".join(row[2] for row in same)) for same in grouped(rows, lambda row: row[:2])]
    yield table(("Call", "Is", "Types"), merged)
    yield "## Functions that Reg lacks"
    for entry in TABLE.values():
        if entry.name in FUNCTIONS:
            yield from (f"### {entry.name}", *map(filled, entry.doc.split("\n\n")))
            yield _examples([entry]) if entry.example else ""
    for name, callee in CALLEES.items():
        parameters = callee.source.function.__code__
        yield f"### {name}({', '.join(parameters.co_varnames[: parameters.co_argcount])})"
        yield filled(callee.__doc__ or "")


def _c_arguments(overload: Overload) -> str:
    def shown(slot: Slot) -> str:
        param = overload.params.get(slot.target)
        return "addr_reg" if param and param.kind is Kind.ADDRESS else slot.name

    return f"({', '.join(map(shown, overload.slots))})"


def _meaning(overload: Overload) -> str:
    """The Reg op, and the options that the name chooses."""
    entry, names = overload.instruction, []
    for template in entry.attributes:
        value = overload.attrs.get(template.name, template.default)
        if isinstance(value, dict):
            names.append(next(iter(value.values())).name.rpartition("_B")[0] + "_B*")
        elif template.accepts is not DType and value != template.default:
            names.append(getattr(value, "name", ""))
    return f"{_link(entry.name)}{_on_masks(entry)} {code(names)}".strip()


def _c_types(overload: Overload) -> str:
    written_first = sorted(overload.params.values(), key=lambda param: param.access is Access.IN)
    names = [p.dtype for p in written_first if isinstance(p.dtype, str) and p.kind in (Kind.REG, Kind.POINTER)]
    fixed = dict.fromkeys(repr(overload.attrs[name]) for name in names if name in overload.attrs)
    return types(overload.dtypes, _C_TYPE_GROUPS) if overload.dtypes else " from ".join(fixed)
