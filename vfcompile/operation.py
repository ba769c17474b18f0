"""What a kernel calls: a name with overloads, each of which is an entry of the instruction table.

`AscendC::Reg` takes the entries as they are. Another spelling, such as the C API, describes how it differs.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property, reduce
from importlib import import_module
from operator import getitem
from types import MappingProxyType
from typing import Any, NamedTuple

from vfcompile.language import as_tuple, refuse_on_host
from vfruntime import host
from vfruntime.dtypes import DType
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Access, Attrs, Instruction, Param

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Passing(Enum):
    """What an argument of a call is to the instruction."""

    PLAIN = auto()  # the parameter itself
    COPY = auto()  # a reference parameter, given a copy: the update is lost
    ELEMENTS = auto()  # an integer added to a pointer parameter
    BYTES = auto()  # the same, counted in bytes
    TEMPLATE = auto()  # a compile-time value for a template


class Slot(NamedTuple):
    """One argument of a call, under the `name` that users see, for the parameter or template `target`.

    With a `default` it may be left out. A TEMPLATE slot with `choices` takes their keys, each of which stands for
    some attributes.
    """

    name: str
    target: str
    passing: Passing = Passing.PLAIN
    default: Any = None
    choices: Mapping[Any, Attrs] = _NOTHING


class LoopIndex(NamedTuple):
    """An implied argument: the index of an enclosing loop, counted outwards from 0."""

    outwards: int


class Overload:
    """One way to call an instruction. By default that is as the table has it.

    `slots` are the arguments in order; a string is the parameter of that name. `attrs` fixes templates, each to a
    value or to a mapping from the size in bytes of the first dtype template to a value. `implied` has a number or
    a LoopIndex for each scalar parameter that has no slot. A mask with no slot has all lanes active, and a
    destination with none is returned. If `dtypes` lists any, the first dtype template must be among them.
    """

    def __init__(
        self,
        instruction: Instruction,
        slots: Sequence[Slot | str] | None = None,
        *,
        attrs: Attrs = _NOTHING,
        implied: Mapping[str, float | LoopIndex] = _NOTHING,
        dtypes: Sequence[DType] = (),
    ) -> None:
        self.instruction = instruction
        self._slots = slots
        self.attrs = attrs
        self.implied = implied
        self.dtypes = tuple(dtypes)

    @cached_property
    def params(self) -> dict[str, Param]:
        return {param.name: param for param in self.instruction.params}

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """The arguments of the call as a statement."""
        written = (name for name, param in self.params.items() if param.access is not Access.RETURN)
        slots = [name for name in written if name not in self.implied] if self._slots is None else self._slots
        return tuple(Slot(slot, slot) if isinstance(slot, str) else slot for slot in slots)

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        """The parameters that the value form returns."""
        return tuple(name for name, param in self.params.items() if param.access in (Access.OUT, Access.RETURN))

    @cached_property
    def value_slots(self) -> tuple[Slot, ...]:
        """The arguments of the call when its value is used."""
        return tuple(slot for slot in self.slots if slot.target not in self.outputs)


class Operation:
    """A name that kernels call. `op[...]` adds template arguments. `host` runs it outside a kernel, if that can be."""

    __iter__ = None  # `__getitem__` does not make it a sequence

    def __init__(
        self,
        name: str,
        overloads: Sequence[Overload],
        host: Any = None,
        module: str = "vfcompile.ops",
        templates: tuple[Any, ...] = (),
    ) -> None:
        self.name = name
        self.overloads = tuple(overloads)
        self.host = host
        self.module = module
        self.templates = templates

    def __repr__(self) -> str:
        return self.name + (f"[{', '.join(map(repr, self.templates))}]" if self.templates else "")

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        docs = dict.fromkeys(overload.instruction.doc for overload in self.overloads)
        return "\n\n".join(docs) or self.host.__doc__ or ""

    def __getitem__(self, templates: Any) -> Operation:
        return Operation(self.name, self.overloads, self.host, self.module, self.templates + as_tuple(templates))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.host is None:
            refuse_on_host(self.name)
        return reduce(getitem, self.templates, self.host)(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _find, (self.module, self.name, self.templates)


def _find(module: str, name: str, templates: tuple[Any, ...]) -> Operation:
    operation: Operation = getattr(import_module(module), name)
    return operation[templates] if templates else operation


def _from_table() -> dict[str, Operation]:
    on_host = {name: getattr(host, name) for name in ("ClearSpr", "GetSpr", "SetVectorMask")}
    overloads: dict[str, list[Overload]] = {name: [] for name in on_host}
    for entry in TABLE.values():
        if entry.name[0].isupper():
            overloads.setdefault(entry.name, []).append(Overload(entry))
    return {name: Operation(name, found, on_host.get(name)) for name, found in overloads.items()}


OPERATIONS = _from_table()
