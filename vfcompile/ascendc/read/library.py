"""What C++ and the Ascend C toolkit provide without a declaration: types, traits and small helpers."""

import functools
import math
import re
import typing
from collections.abc import Callable, Mapping
from dataclasses import replace

from vfruntime import enums

from . import api, arithmetic, calls, constants, names, records, templates
from .literals import literal, scalar_type
from .model import (
    ADDRESS,
    BOOL,
    DOUBLE,
    DTYPES,
    FLOAT32,
    INT32,
    INT64,
    MASK,
    STRING,
    UINT32,
    UINT64,
    UNALIGN,
    VOID,
    Binding,
    Entity,
    Enumeration,
    Name,
    Opaque,
    Record,
    Register,
    Scalar,
    Tensor,
    Type,
    Value,
    typed,
)
from .module import C_NAMES
from .scope import Scope
from .syntax import Untranslatable

REGISTER_BYTES = "VECTOR_REG_WIDTH"
# Helpers that the toolkit writes in C++ are given in C++ too, so that they keep its integer types.
PRELUDE = """namespace __toolkit {
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
}"""

_ENUMS = {
    name: Enumeration(name, {key: member.value for key, member in choice.__members__.items()})
    for name, choice in vars(enums).items()
    if isinstance(choice, type) and issubclass(choice, enums.Choice)
}
REG_TRAIT = _ENUMS["RegTrait"]
_OPTIONS = {name: one for name, one in vars(enums).items() if name == "CastTrait" or name.endswith("SpecificMode")}

_SCALARS = {dtype.cpp: Scalar(name) for name, dtype in DTYPES.items()}
_C_REGISTERS: dict[str, Register | Opaque] = {f"vector_{name}": Register(one) for name, one in _SCALARS.items()} | {
    "vector_bool": MASK, "addr_reg": ADDRESS, "vector_load_unalign": UNALIGN, "vector_store_unalign": UNALIGN,
}  # fmt: skip
_SHORT_NAMES = {"f16": "half", "bf16": "bfloat16", "f32": "float32"} | {
    f"{letter}{bits}": f"{name}{bits}" for letter, name in (("s", "int"), ("u", "uint")) for bits in (8, 16, 32, 64)
}
TYPES: dict[str, Type] = {
    **_SCALARS,
    **{name: replace(one, spelling=name) for name, one in _C_REGISTERS.items() if name in C_NAMES},
    **{f"vector_{short}": Register(Scalar(name)) for short, name in _SHORT_NAMES.items()},
    **{name: replace(UNALIGN, spelling=name) for name in ("UnalignRegForLoad", "UnalignRegForStore")},
    **dict.fromkeys(("UnalignReg", "vector_align"), UNALIGN),
    **dict.fromkeys(("AddrReg", "iter_reg", "vector_address"), ADDRESS),
    "MaskReg": MASK, "void": VOID, "char": STRING, "int": INT32, "size_t": UINT64, "uintptr_t": UINT64,
    "ptrdiff_t": INT64, "double": DOUBLE, "float16_t": _SCALARS["half"], "float32_t": FLOAT32,
    "int4b_t": Scalar("int4x2"),
}  # fmt: skip


def find(name: Name, scope: Scope) -> Entity | None:
    text, arguments = name.text, name.arguments or []
    if text in TYPES or text in _ENUMS:
        return TYPES.get(text) or _ENUMS[text]
    if text in _OPTIONS:
        return _options(text)
    if text in REG_TRAIT.members:
        return _trait(text)
    if text in _TEMPLATES:
        try:
            return _TEMPLATES[text](*arguments)
        except TypeError:
            raise Untranslatable(f"`{text}` has the wrong number of template arguments") from None
    if text in ("min", "max"):
        return api.function(text, 2, functools.partial(_extreme, text, arguments))
    return _helper(text, scope) or api.find(name)


def sized_integer(words: list[str]) -> Scalar:
    if "double" in words or words == ["char"]:
        raise Untranslatable(f"a kernel has no `{' '.join(words)}`")
    bits = 8 if "char" in words else 16 if "short" in words else 64 if "long" in words else 32
    return Scalar(f"{'u' * ('unsigned' in words)}int{bits}")


def element(entity: Entity) -> Scalar:
    if not isinstance(entity, Scalar):
        raise Untranslatable("a number type is needed here")
    return entity


def size_of(type_: Type) -> Value:
    dtype = element(type_)
    if dtype == DOUBLE:
        return literal(8, UINT64)
    constant = dtype.bits // 8 if dtype.known else None
    return Value(f"vf.sizeof({dtype.text})", UINT64, constant=constant, static=True, limits=(1, 8))


def _trait(text: str) -> Value:
    return Value(text, REG_TRAIT, constant=REG_TRAIT.members.get(text), static=True)


def trait_of(register: Register) -> Value:
    return _trait(register.trait)


def register_count(trait: Value) -> Value:
    pair = templates.same(trait, _trait("RegTraitNumTwo"))
    return arithmetic.choose(pair, literal(2, INT32), literal(1, INT32))


def register(dtype: Entity, trait: Entity | None = None) -> Register:
    if dtype == DOUBLE:
        raise Untranslatable("the vector unit has no double")
    if isinstance(trait, Value):
        return Register(element(dtype), trait.within(Binding.ATOM))
    return Register(element(dtype))


@functools.cache
def _options(name: str) -> Record:
    hints = typing.get_type_hints(_OPTIONS[name])
    fields: dict[str, Type] = {key: _ENUMS.get(hint.__name__, BOOL) for key, hint in hints.items()}
    defaults = {
        key: literal(one, BOOL)
        if isinstance(one, bool)
        else Value(repr(one), fields[key], constant=one.value, static=True)
        for key, one in _OPTIONS[name]._field_defaults.items()
    }

    def construct(values: list[Value], by_name: dict[str, Value]) -> Value:
        return records.aggregate(record, values, by_name, defaults.__getitem__)

    record = Record(name, lambda: fields, construct, lambda _: None)
    return record


def _namespace(text: str, members: Mapping[str, Entity]) -> Record:
    """A trait: a struct that only holds members."""

    def construct(*_: object) -> Value:
        raise Untranslatable(f"`{text}` makes no value")

    return Record(text, dict, construct, lambda name: members.get(name.text))


def _is_one_of(subject: Entity, *choices: Entity) -> Value:
    choices = tuple(choice for choice in choices if choice != DOUBLE)
    tests = [templates.same(subject, choice) for choice in choices]
    either = functools.reduce(functools.partial(arithmetic.binary, "||"), tests or [literal(0, BOOL)])
    if len(choices) < 2 or not isinstance(subject, Scalar):
        return either
    listed = ", ".join(element(choice).text for choice in choices)
    return replace(either, text=f"{subject.text} in ({listed})", binding=Binding.COMPARISON)


def _has_size(subject: Entity, *sizes: Entity) -> Value:
    return _is_one_of(size_of(element(subject)), *sizes)


def _conditional(test: Entity, yes: Entity, no: Entity) -> Entity:
    if not isinstance(test, Value):
        raise Untranslatable("the first argument of `conditional` is not a value")
    return templates.choose(arithmetic.condition(test), yes, no)


def _negation(trait: Entity) -> Value:
    value = names.member(trait, "value")
    assert isinstance(value, Value)
    return arithmetic.unary("!", value)


def _limits(dtype: Entity) -> Record:
    type_ = element(dtype)
    numbers: dict[str, float] = {}
    if type_.is_integer:
        numbers = {"min": type_.bounds[0], "lowest": type_.bounds[0], "max": type_.bounds[1]}
    elif type_.is_float and type_ != DOUBLE:
        info = DTYPES[type_.text].finfo
        fields = {"min": "tiny", "lowest": "min", "max": "max", "epsilon": "eps"}
        numbers = {key: float(getattr(info, one)) for key, one in fields.items()} | {"infinity": math.inf}
    return _namespace(f"numeric_limits<{type_.text}>", {key: literal(n, type_) for key, n in numbers.items()})


def _holding(member: str, compute: Callable[..., Entity]) -> Callable[..., Entity]:
    return lambda *arguments: _namespace("this trait", {member: compute(*arguments)})


def _among(*dtypes: str) -> Callable[[Entity], Value]:
    return lambda subject: _is_one_of(subject, *map(Scalar, dtypes))


_INTEGERS = [name for name in DTYPES if Scalar(name).is_integer]
_PREDICATES: dict[str, Callable[..., Entity]] = {
    "is_same": lambda left, right: templates.same(left, right),
    "is_integral": _among(*_INTEGERS),
    "is_unsigned": _among(*(name for name in _INTEGERS if not name.startswith("int"))),
}
_TEMPLATES: dict[str, Callable[..., Entity]] = {
    **{name: _holding("value", test) for name, test in _PREDICATES.items()},
    **{f"{name}_v": test for name, test in _PREDICATES.items()},
    "IsSameType": _holding("value", _PREDICATES["is_same"]),
    "conditional": _holding("type", _conditional),
    "Conditional": _holding("type", _conditional),
    "conditional_t": _conditional,
    "negation": _holding("value", _negation),
    "true_type": _holding("value", lambda: literal(1, BOOL)),
    "false_type": _holding("value", lambda: literal(0, BOOL)),
    "numeric_limits": _limits,
    "SupportType": _is_one_of,
    "SupportBytes": _has_size,
    "RegTensor": register,
    "LocalTensor": lambda dtype: Tensor(element(dtype)),
}


# The macros of <cmath>, <cfloat> and <cstdint>.
_STANDARD_CONSTANTS = {
    name: literal(number, FLOAT32)
    for name, number in {
        "INFINITY": math.inf, "NAN": math.nan, "FLT_MAX": 2.0**128 - 2.0**104, "FLT_MIN": 2.0**-126,
        "FLT_EPSILON": 2.0**-23,
    }.items()
} | {
    f"{name.upper()}_{end}": literal(bound, arithmetic.promoted(Scalar(name)))
    for name in _INTEGERS
    for end, bound in zip(("MIN", "MAX"), Scalar(name).bounds, strict=True)
    if bound and name != "bool_"
}  # fmt: skip


def _helper(name: str, scope: Scope) -> Entity | None:
    widths = {REGISTER_BYTES: Scalar("uint16"), "GetVecLen": UINT32, "asc_get_vf_len": INT64}
    if name in widths:
        return replace(constants.built_in(REGISTER_BYTES, 256, scope), type=widths[name])
    if name in ("ONE_BLK_SIZE", "GetDataBlockSizeInBytes"):
        return constants.built_in("ONE_BLK_SIZE", 32, scope)
    if name in re.findall(r"_t (\w+)\(", PRELUDE):
        found = [one for place, one in scope.reader.index.named(name) if place == ("__toolkit",)]
        return calls.overloads(found, Name(name), scope.reader.scope_at(found[0].node), scope)
    if name in _STANDARD_CONSTANTS:
        return _STANDARD_CONSTANTS[name]
    if name in ("likely", "unlikely"):
        return api.function(name, 1, arithmetic.condition)
    if name == "__builtin_expect":
        return api.function(name, 2, lambda value, _: value)
    if name == "__builtin_inff":
        return api.function(name, 0, lambda: _STANDARD_CONSTANTS["INFINITY"])
    if name == "ToFloat":
        return api.function(name, 1, lambda value: arithmetic.cast(value, FLOAT32))
    return None


def _extreme(name: str, given: list[Entity], left: Value, right: Value) -> Value:
    if given:
        left, right = (arithmetic.cast(one, element(given[0])) for one in (left, right))
    type_ = scalar_type(left) if left.type == right.type else arithmetic.common_type(*map(scalar_type, (left, right)))
    if not type_.is_integer or left.static and right.static:
        return arithmetic.choose(arithmetic.binary("<" if name == "min" else ">", right, left), right, left)
    return typed(f"{name}({arithmetic.cast(left, type_).text}, {arithmetic.cast(right, type_).text})", type_)
