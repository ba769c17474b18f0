"""Pointer arithmetic, views, the planes of a register pair, and variables that nothing has written."""

from vfruntime import lanes as L
from vfruntime.dtypes import ALL_DTYPES, DType, complex32, complex64, float32, half, int32, int64, uint32, uint64
from vfruntime.enums import RegTraitNumTwo
from vfruntime.isa.spec import (
    MAY_PAIR,
    Access,
    Attrs,
    Context,
    Illegal,
    Instruction,
    Param,
    Template,
    dtypes,
    instruction,
    option,
    pointer,
    reg,
    scalar,
)
from vfruntime.lanes import BLOCK_BYTES, I64, U8, U32, Elem, Lanes, Pointer
from vfruntime.types import Kind, StoreStream

_T, _U = dtypes(ALL_DTYPES), dtypes(ALL_DTYPES, "U")
_POINTER = pointer("result", access=Access.RETURN)
_REGISTER = reg("result", access=Access.RETURN)


@instruction("offset", [_T], [_POINTER, pointer("base"), scalar("count", int64)])
def _offset(op: Context, base: Pointer, count: Lanes) -> Pointer:
    """`base + count`, in elements. A pointer may leave its array as long as nothing is accessed there."""
    return base.plus(count * op["T"].size)


@instruction("view.pointer", [_T, _U], [_POINTER, pointer("src", "U")])
def _view_pointer(op: Context, src: Pointer) -> Pointer:
    """The same address, as a pointer to `T`."""
    return src


def _check_same_trait(attrs: Attrs) -> None:
    if attrs["trait"] is not attrs["source_trait"]:
        raise Illegal("a view cannot change the number of registers", "view `.reg[0]` or `.reg[1]` of a pair")


def _half_width(x: Lanes) -> Lanes:
    return x.view(Elem("u", x.elem.bits // 2))


@instruction(
    "view.reg",
    [_T, _U, MAY_PAIR, MAY_PAIR._replace(name="source_trait")],
    [_REGISTER, reg("src", "U")._replace(trait="source_trait")],
    check=_check_same_trait,
)
def _view_register(op: Context, src: Lanes) -> Lanes:
    """The same bytes, as lanes of `T`. A pair is reinterpreted plane by plane."""
    if op["trait"] is RegTraitNumTwo and op["T"].size != op["U"].size:
        planes = (_half_width(src)[index::2].view(Elem("u", 4 * op["T"].size)) for index in (0, 1))
        src = L.interleave(*planes)
    return src.view(op["T"].elem)


_PLANE_DTYPES = {int64: int32, uint64: uint32, complex32: half, complex64: float32}
_PLANE_TEMPLATES = [
    dtypes(_PLANE_DTYPES),
    option("index", range(2)),
    MAY_PAIR._replace(legal=(RegTraitNumTwo,), default=RegTraitNumTwo),
]


def _plane_dtype(attrs: Attrs) -> DType:
    return _PLANE_DTYPES[attrs["T"]]


@instruction("plane", _PLANE_TEMPLATES, [reg("result", _plane_dtype, Access.RETURN), reg("pair")])
def _plane(op: Context, pair: Lanes) -> Lanes:
    """`pair.reg[index]`: the low halves or real parts for 0, the high halves or imaginary parts for 1."""
    return pair.view(op.lanes_type("result").element.elem)[op["index"] :: 2]


@instruction("plane.set", _PLANE_TEMPLATES, [_REGISTER, reg("pair"), reg("plane", _plane_dtype)])
def _set_plane(op: Context, pair: Lanes, plane: Lanes) -> Lanes:
    """The pair with `.reg[index]` replaced."""
    planes = [plane if index == op["index"] else pair.view(plane.elem)[index::2] for index in (0, 1)]
    return L.interleave(*planes).view(pair.elem)


def _unwritten(op: Context) -> Lanes | StoreStream:
    (type_,) = op.variant.result_types
    if type_.kind is Kind.STORE_STREAM:
        return StoreStream(L.undefined(U8, BLOCK_BYTES), L.const(0, U32), L.const(0, I64), L.const(0, I64))
    return L.undefined(*type_.parts[0])


def _declaration(key: str, kind: Kind, *templates: Template) -> None:
    result = Param("result", kind, Access.RETURN, "T" if templates else None)
    Instruction(key, templates, [result], _unwritten, f"A new `{kind.value}`, which nothing has written.")


_declaration("undefined.reg", Kind.REG, _T, MAY_PAIR)
_declaration("undefined.mask", Kind.MASK)
_declaration("undefined.address", Kind.ADDRESS)
_declaration("undefined.load_stream", Kind.LOAD_STREAM)
_declaration("undefined.store_stream", Kind.STORE_STREAM)
