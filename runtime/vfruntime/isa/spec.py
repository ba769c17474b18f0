"""What an entry of the instruction table is.

An entry is one C++ overload. Its op in a graph is that call in SSA form: the parameters that it reads are the
operands, those that it writes are the results, and its template arguments are the attributes.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, Flag, auto
from functools import cached_property, lru_cache
from inspect import cleandoc
from itertools import product
from typing import Any, NamedTuple, TypeVar

from vfruntime.dtypes import DType
from vfruntime.enums import MaskMergeMode, RegTrait, Settings
from vfruntime.lanes import Effects, Lanes, Pointer, Program, argument, const_bits, dilate, select
from vfruntime.types import Kind, StoreStream, Type, register_type

type Attrs = Mapping[str, Any]
type Semantics = Callable[..., Any]
_F = TypeVar("_F", bound=Semantics)

TABLE: dict[str, Instruction] = {}


class Illegal(Exception):
    """The device has no such variant of an instruction. `template` names the argument at fault, if one is."""

    def __init__(self, message: str, hint: str = "", template: str = "") -> None:
        super().__init__(message)
        self.message, self.hint, self.template = message, hint, template


class Effect(Flag):
    """What an op does besides making results. One with none may be folded, moved or removed."""

    NONE = 0
    LOAD = auto()
    STORE = auto()
    SCALAR_LOAD = auto()
    SCALAR_STORE = auto()
    BARRIER = auto()
    CORE = auto()  # reads or writes AR, the squeezed count or MASK0 and MASK1
    FAULT = auto()  # implied by any access to memory
    PRINT = auto()


class Access(Enum):
    IN = auto()
    OUT = auto()  # a destination: the value form drops it and returns it. Under MERGING it is read too.
    INOUT = auto()  # a reference, such as an accumulator, a count or a post-update pointer
    RETURN = auto()  # no argument in C++, but the call's value


class Role(Enum):
    """What a mask that an op reads is for. The value form may leave out any but DATA."""

    DATA = auto()
    GOVERNS = auto()  # the semantics never see it: `Variant.program` zeroes or merges the inactive lanes
    FILTERS = auto()  # the semantics apply it themselves


class Param(NamedTuple):
    """A parameter. `dtype` is fixed, the name of a template, or a function of the attributes.

    A mask's dtype, if it has one, is the lane width at which the op reads or writes it.
    `trait` names the template that says whether a register is a pair; with no such template it is not.
    """

    name: str
    kind: Kind
    access: Access = Access.IN
    dtype: DType | str | Callable[[Attrs], DType] | None = None
    role: Role = Role.DATA
    trait: str = "trait"

    def lanes_type(self, attrs: Attrs) -> Type:
        """The register type with this parameter's dtype and trait."""
        dtype = attrs[self.dtype] if isinstance(self.dtype, str) else self.dtype
        assert dtype is not None, self
        dtype = dtype if isinstance(dtype, DType) else dtype(attrs)
        return register_type(dtype, attrs.get(self.trait, RegTrait.RegTraitNumOne))

    def type(self, attrs: Attrs) -> Type:
        if self.kind is Kind.REG:
            return self.lanes_type(attrs)
        return Type(self.kind, self.lanes_type(attrs).dtype if self.kind in (Kind.SCALAR, Kind.POINTER) else None)


def reg(name: str, dtype: Any = "T", access: Access = Access.IN) -> Param:
    return Param(name, Kind.REG, access, dtype)


def scalar(name: str, dtype: Any = "T", access: Access = Access.IN) -> Param:
    """The frontend converts an argument to this dtype."""
    return Param(name, Kind.SCALAR, access, dtype)


def pointer(name: str, dtype: Any = "T", access: Access = Access.IN) -> Param:
    return Param(name, Kind.POINTER, access, dtype)


def mask(name: str = "mask", dtype: Any = "T", access: Access = Access.IN, role: Role = Role.DATA) -> Param:
    return Param(name, Kind.MASK, access, dtype, role)


DST = reg("dst", access=Access.OUT)
GOVERNING = mask(role=Role.GOVERNS)
FILTERING = mask(role=Role.FILTERS)


class Template(NamedTuple):
    """A template parameter, which takes instances of `accepts` and, if `legal` lists any, only those.

    With no default it must be given, or deduced from a parameter whose dtype or trait names it.
    """

    name: str
    accepts: type | tuple[type, ...]
    legal: tuple[Any, ...] = ()
    default: Any = None
    written: bool = True  # False if C++ has no such template argument, as for the registers' trait
    scalar: str = ""  # if set, this is only the C++ type of that scalar parameter, and no attribute


def dtypes(legal: Iterable[DType], name: str = "T") -> Template:
    return Template(name, DType, tuple(legal))


def option(name: str, legal: Iterable[Any], default: Any = None) -> Template:
    """A template that takes an enum's members, or a range of integers."""
    choices = tuple(legal)
    return Template(name, type(choices[0]), choices, default)


def scalar_template(param: str) -> Template:
    return Template("S", DType, scalar=param)


ZEROING_ONLY = option("mode", [MaskMergeMode.ZEROING], MaskMergeMode.ZEROING)
MAY_MERGE = option("mode", [MaskMergeMode.ZEROING, MaskMergeMode.MERGING], MaskMergeMode.ZEROING)
MAY_PAIR = Template("trait", RegTrait, tuple(RegTrait), RegTrait.RegTraitNumOne, written=False)


class Instruction:
    """One entry of the table.

    `key` is unique and is what IR text stores: the `AscendC::Reg` name, and after a dot what tells overloads
    apart (`LoadAlign.post`). Ops that are syntax rather than calls, such as scalar arithmetic, are lower case.
    `templates` and `params` are in C++ order. `check` raises Illegal for a combination that `legal` lets through.
    `choices` lists the legal attributes where the templates' product would be endless or mostly illegal.
    `moves_lanes` is set if a result lane can come from another position of a register operand.
    `example` is kernel code that the reference runs and shows. Blank lines separate independent cases.
    """

    def __init__(
        self,
        key: str,
        templates: Sequence[Template],
        params: Sequence[Param],
        semantics: Semantics,
        doc: str,
        *,
        effects: Effect | Callable[[Attrs], Effect] = Effect.NONE,
        check: Callable[[Attrs], None] | None = None,
        choices: Callable[[], Iterable[Attrs]] | None = None,
        moves_lanes: bool = False,
        example: str = "",
    ) -> None:
        assert key not in TABLE, key
        self.key = key
        self.name = key.partition(".")[0]
        self.templates = tuple(templates)
        self.attributes = tuple(template for template in templates if not template.scalar)
        self.params = tuple(params)
        self.semantics = semantics
        self._doc = doc
        self.effects = effects
        self.check = check
        self.choices = choices
        self.moves_lanes = moves_lanes
        self.example = example
        TABLE[key] = self

    def __repr__(self) -> str:
        return self.key

    @property
    def doc(self) -> str:
        return cleandoc(self._doc)

    def variant(self, **attrs: Any) -> Variant:
        """This instruction with its template arguments, defaults filled in. Raises Illegal."""
        return _variant(self, *(attrs.get(template.name, template.default) for template in self.attributes))

    def variants(self) -> list[Variant]:
        """Every legal variant; none if some template is open-ended and there are no `choices`."""
        names = [template.name for template in self.attributes]
        combinations = product(*(template.legal for template in self.attributes))
        found: dict[Variant, None] = {}
        for attrs in self.choices() if self.choices else (dict(zip(names, c, strict=True)) for c in combinations):
            with suppress(Illegal):
                found[self.variant(**attrs)] = None
        return list(found)


def instruction(key: str, templates: Sequence[Template], params: Sequence[Param], **more: Any) -> Callable[[_F], _F]:
    """Enter a function in the table as an instruction's semantics, and its docstring as the documentation.

    It is called with a `Context` and then the operands, less a GOVERNS mask and a destination read only for
    MERGING. Each is `Lanes`, a `Pointer` or a `StoreStream`, and so are the results that it returns: one, or a
    plain tuple of several. Under a GOVERNS mask, a mask result is returned as one BOOL for each lane.
    """

    def enter(semantics: _F) -> _F:
        Instruction(key, templates, params, semantics, semantics.__doc__ or "", **more)
        return semantics

    return enter


@lru_cache(maxsize=8192, typed=True)
def _variant(entry: Instruction, *values: Any) -> Variant:
    for template, value in zip(entry.attributes, values, strict=True):
        if not isinstance(value, template.accepts) or (template.legal and value not in template.legal):
            problem = f"needs its `{template.name}`" if value is None else f"does not take {value!r}"
            legal = ", ".join(map(repr, template.legal))
            raise Illegal(f"{entry.name} {problem}", legal and f"`{template.name}` may be {legal}", template.name)
    attrs = {template.name: value for template, value in zip(entry.attributes, values, strict=True)}
    for name, value in attrs.items():
        governed = (param.lanes_type(attrs) for param in entry.params if param.trait == name and param.dtype)
        if value is RegTrait.RegTraitNumTwo and not any(type_.trait is value for type_ in governed):
            # The device ignores a trait that does not apply.
            return entry.variant(**{**attrs, name: RegTrait.RegTraitNumOne})
    if entry.check:
        entry.check(attrs)
    return Variant(entry, attrs)


class Variant:
    """An instruction with legal attributes, which fix the types of its operands and results."""

    def __init__(self, entry: Instruction, attrs: Attrs) -> None:
        self.instruction = entry
        self.attrs = attrs
        modes = (getattr(value, "mrgMode", value) for value in attrs.values())
        self.merging = any(mode is MaskMergeMode.MERGING for mode in modes)
        self.operands = tuple(param for param in entry.params if self._reads(param))
        self.results = tuple(param for param in entry.params if param.access is not Access.IN)
        self.effects = entry.effects if isinstance(entry.effects, Effect) else entry.effects(attrs)
        self._programs: dict[Settings, Program] = {}

    def __repr__(self) -> str:
        return f"{self.instruction.key}[{', '.join(map(repr, self.attrs.values()))}]"

    def _reads(self, param: Param) -> bool:
        return param.access in (Access.IN, Access.INOUT) or (self.merging and param.access is Access.OUT)

    @cached_property
    def operand_types(self) -> tuple[Type, ...]:
        return tuple(param.type(self.attrs) for param in self.operands)

    @cached_property
    def result_types(self) -> tuple[Type, ...]:
        return tuple(param.type(self.attrs) for param in self.results)

    def program(self, settings: Settings) -> Program:
        """The meaning, from the `parts` of every operand to the `parts` of every result."""
        if settings not in self._programs:
            self._programs[settings] = self._trace(Context(self, settings))
        return self._programs[settings]

    def _trace(self, context: Context) -> Program:
        inputs = [[argument(*part) for part in type_.parts] for type_ in self.operand_types]
        given = {p: _BUNDLES.get(p.kind, _only)(*parts) for p, parts in zip(self.operands, inputs, strict=True)}
        seen = [value for p, value in given.items() if p.role is not Role.GOVERNS and p.access is not Access.OUT]
        context.kept = next((value for p, value in given.items() if p.access is Access.OUT), None)
        returned = self.instruction.semantics(context, *seen)
        results = list(returned) if type(returned) is tuple else [] if returned is None else [returned]
        for param in self.operands:
            if param.role is Role.GOVERNS:
                active = context.active(given[param], param.name)
                results = [self._govern(*pair, active, given) for pair in zip(self.results, results, strict=True)]
        outputs = [part for result in results for part in (result if isinstance(result, tuple) else [result])]
        declared = [part for type_ in self.result_types for part in type_.parts]
        assert [(part.elem, part.count) for part in outputs] == declared, (self, outputs)
        return Program([part for parts in inputs for part in parts], context.recorded, outputs)

    def _govern(self, param: Param, result: Lanes, active: Lanes, given: Mapping[Param, Any]) -> Lanes:
        """The one place that decides the fate of inactive lanes."""
        if param.kind is Kind.MASK:
            return dilate(result & active, param.lanes_type(self.attrs).mask_step)
        kept = given[param] if self.merging else const_bits(0, result.elem, result.count)
        return select(active, result, kept)


def _only(part: Lanes) -> Lanes:
    return part


_BUNDLES: dict[Kind, Callable[..., Any]] = {Kind.POINTER: Pointer, Kind.STORE_STREAM: StoreStream}


class Context(Effects):
    """What semantics may ask and do: `op["T"]` is an attribute, and the rest is `Effects`."""

    def __init__(self, variant: Variant, settings: Settings) -> None:
        super().__init__()
        self.variant = variant
        self.settings = settings
        self.kept: Lanes | None = None  # the destination's old value, under MERGING

    def __getitem__(self, template: str) -> Any:
        return self.variant.attrs[template]

    def lanes_type(self, name: str) -> Type:
        """The register type of a parameter, or the one at whose width a mask is read."""
        param = next(param for param in self.variant.instruction.params if param.name == name)
        return param.lanes_type(self.variant.attrs)

    def active(self, bits: Lanes, name: str = "mask") -> Lanes:
        """One BOOL for each lane, from the 256 bits of the mask parameter `name`."""
        return bits[:: self.lanes_type(name).mask_step]
