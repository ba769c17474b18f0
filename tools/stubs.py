"""The `.pyi` files from which editors complete the ops and show their signatures."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

import vfcompile
from tools.describe import explained, first_sentence, legal, sections
from tools.forms import Form, forms
from tools.prose import WIDTH, filled
from vfcompile.capi.registry import CALLEES, CONSTANTS, FUNCTIONS, TYPES
from vfcompile.operation import OPERATIONS, Operation, Overload, Passing, Slot
from vfruntime.types import Kind

PACKAGE = Path(vfcompile.__file__).parent
HEADER = """# Written by `python -m tools.generate`.
# ruff: noqa
# fmt: off
"""
PRELUDE = """# The compiler tells overloads apart by whether a call's value is used, which a type checker cannot.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"
# pyright: reportOverlappingOverload=false
from typing import Any, TypeAlias, overload
from vfcompile.kernel_types import *
from vfcompile.kernel_types import Op
{imports}
_Reg: TypeAlias = RegTensor[Any, Any]"""
CAPI_IMPORTS = """from vfcompile.capi.constants import MEM_TYPE as MEM_TYPE, Position
from vfcompile.language import Callee
from vfruntime.enums import MaskPattern
"""
_ANNOTATIONS = {Kind.REG: "_Reg", Kind.POINTER: "UBuf[Any]", Kind.SCALAR: "Any"}


class Signature(NamedTuple):
    parameters: str  # each after a comma
    result: str
    rule: str = ""


_HALVES = Signature(", high: int, low: int", "None")
_ON_HOST = {
    "GetSpr": [Signature("", "int")],
    "SetVectorMask": [_HALVES, Signature(", count: int, /", "None")],
    "asc_get_squeeze_status": [Signature("", "int")],
    "asc_set_vector_mask": [_HALVES],
}


def stubs() -> dict[str, str]:
    texts = {"__init__.pyi": _package(), "ops.pyi": _ops(), "capi/__init__.pyi": _capi()}
    return {name: HEADER + "\n".join(lines) + "\n" for name, lines in texts.items()}


def _package() -> Iterator[str]:
    """The imports of `__init__.py`, but with the language's names as a kernel sees them."""
    for_kernels = ast.literal_eval(_assigned(_parsed("kernel_types.pyi"), "__all__"))
    yield "from vfcompile.kernel_types import *"
    for node in _parsed("__init__.py").body:
        if isinstance(node, ast.ImportFrom):
            public = [alias.name for alias in node.names if alias.name in {*vfcompile.__all__, "*"} - {*for_kernels}]
            if public:
                yield _wrapped(f"from {node.module} import {'*' if '*' in public else f'({_listed(public)})'}")
    yield _all(vfcompile.__all__)


def _parsed(name: str) -> ast.Module:
    return ast.parse((PACKAGE / name).read_text(encoding="utf-8"))


def _assigned(module: ast.Module, name: str) -> ast.expr:
    assignments = (node for node in module.body if isinstance(node, ast.Assign))
    return next(node.value for node in assignments if ast.unparse(node.targets[0]) == name)


def _ops() -> Iterator[str]:
    yield PRELUDE.format(imports="")
    yield from _declarations(OPERATIONS, _whole_doc, with_rules=True)
    yield _all(OPERATIONS)


def _capi() -> Iterator[str]:
    yield PRELUDE.format(imports=CAPI_IMPORTS)
    for name, type_ in TYPES.items():
        if name != "MEM_TYPE":
            arguments = "".join(f"[{dtype}]" for dtype in getattr(type_, "__args__", ()))
            yield f"{name}: TypeAlias = {type_.__name__}{arguments}"
    yield from (f"{name}: {type(value).__name__}" for name, value in CONSTANTS.items())
    for name, callee in CALLEES.items():
        yield f'{name}: Callee\n"""{inspect.getdoc(callee)}"""'
    yield from _declarations(FUNCTIONS, _c_doc, with_rules=False)


def _whole_doc(operation: Operation) -> str:
    """The op's entry in the reference, less the examples."""
    parts = (part for one in sections(operation) for part in (*explained(one), legal([o.instruction for o in one])))
    return "\n\n".join(filter(None, parts))


def _c_doc(function: Operation) -> str:
    """A conversion's name says all that there is to say, and there are hundreds."""
    entries = (overload.instruction for overload in function.overloads if overload.instruction.name != "Cast")
    rules = (first_sentence(entry.doc) + f" See `{entry.name}`." * (entry.name in OPERATIONS) for entry in entries)
    return "\n\n".join(map(filled, dict.fromkeys(rules)))


def _declarations(
    operations: Mapping[str, Operation], document: Callable[[Operation], str], *, with_rules: bool
) -> Iterator[str]:
    """Operations with the same methods share a class, named after the first of them."""
    classes: dict[str, str] = {}
    for name, operation in operations.items():
        body = _methods(_ON_HOST.get(name) or _signatures(operation), with_rules=with_rules)
        if body not in classes:
            classes[body] = f"_{name}"
            yield f"\nclass _{name}(Op):\n{body}\n"
        yield f"{name}: {classes[body]}"
        if doc := document(operation) if operation.overloads else inspect.cleandoc(operation.__doc__):
            yield f'"""\n{doc}\n"""' if "\n" in doc else f'"""{doc}"""'


def _signatures(operation: Operation) -> list[Signature]:
    """Value forms come first, so that a call that fits both kinds has a value."""
    listed = [(overload, form) for overload in operation.overloads for form in forms(overload)]
    found: dict[str, Signature] = {}
    returned: dict[tuple[str, ...], set[str]] = {}
    for overload, form in listed:
        if form.results:
            returned.setdefault(_required(overload, form), set()).add(_result(overload, form))
    for overload, form in sorted(listed, key=lambda pair: not pair[1].results):
        is_ambiguous = form.results and len(returned[_required(overload, form)]) > 1
        parameters = "".join(
            f", {slot.name}: {_annotation(overload, slot)}{' = ...' * (slot is form.optional)}" for slot in form.slots
        )
        result = "Any" if is_ambiguous else _result(overload, form)
        found.setdefault(parameters, Signature(parameters, result, first_sentence(overload.instruction.doc)))
    return list(found.values())


def _required(overload: Overload, form: Form) -> tuple[str, ...]:
    return tuple(_annotation(overload, slot) for slot in form.slots if slot is not form.optional)


def _result(overload: Overload, form: Form) -> str:
    types = [_annotation(overload, Slot(name, name)) for name in form.results] or ["None"]
    return types[0] if len(types) == 1 else f"tuple[{_listed(types)}]"


def _annotation(overload: Overload, slot: Slot) -> str:
    if slot.passing not in (Passing.PLAIN, Passing.COPY):
        return "Any" if slot.passing is Passing.TEMPLATE else "int"
    kind = overload.params[slot.target].kind
    return _ANNOTATIONS.get(kind, kind.value)


def _methods(signatures: Sequence[Signature], *, with_rules: bool) -> str:
    """An editor shows a method's docstring while its arguments are typed."""
    lines = []
    for parameters, result, rule in signatures:
        body = f'\n        """{rule}"""' if rule and with_rules else " ..."
        lines += ["    @overload"] * (len(signatures) > 1) + [f"    def __call__(self{parameters}) -> {result}:{body}"]
    return "\n".join(lines)


def _all(names: Iterable[str]) -> str:
    return "\n" + _wrapped(f"__all__ = [{_listed(map(repr, names))}]")


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items)


def _wrapped(line: str) -> str:
    return fill(line, WIDTH, subsequent_indent="    ")
