"""What the families of compute instructions share: common signatures, and register layouts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vfruntime.dtypes import DType
from vfruntime.enums import RegLayout
from vfruntime.isa.spec import (
    DST,
    GOVERNING,
    MAY_PAIR,
    TABLE,
    ZEROING_ONLY,
    Attrs,
    Context,
    Illegal,
    Instruction,
    Param,
    Role,
    Semantics,
    Template,
    dtypes,
    instruction,
    mask,
    reg,
    scalar,
    scalar_template,
)
from vfruntime.lanes import Lanes, concat, const_bits, select
from vfruntime.numerics.floats import Precision

UNARY = (DST, reg("a"), GOVERNING)
BINARY = (DST, reg("a"), reg("b"), GOVERNING)
WITH_SCALAR = (DST, reg("a"), scalar("scalar"), GOVERNING)
SCALAR_TYPE = scalar_template("scalar")
SOURCE_MASK = mask(dtype="U", role=Role.FILTERS)
TWO_LAYOUTS = (RegLayout.ZERO, RegLayout.ONE)


def over(legal: Sequence[DType], *options: Template) -> tuple[Template, ...]:
    """The templates `T, options...`, and the registers' trait if some legal type can be paired."""
    pairing = [MAY_PAIR] if any(dtype.can_pair for dtype in legal) else []
    return (dtypes(legal), *options, *pairing)


def lanewise(
    key: str, legal: Sequence[DType], params: Sequence[Param], mode: Template = ZEROING_ONLY, **more: Any
) -> Callable[[Semantics], Semantics]:
    """Enter an instruction whose templates are `T, mode`."""
    return instruction(key, over(legal, mode), params, **more)


def derive_scalar_form(key: str, base: str, doc: str, example: str, without: Iterable[DType] = ()) -> None:
    """Enter the instruction that is `base` with a scalar in place of `b`. None of these can merge."""
    legal = [dtype for dtype in TABLE[base].templates[0].legal if dtype not in without]
    Instruction(key, over(legal, SCALAR_TYPE, ZEROING_ONLY), WITH_SCALAR, TABLE[base].semantics, doc, example=example)


def requires(name: str, partner: Mapping[DType, DType], given: str = "U", wanted: str = "T") -> Callable[[Attrs], None]:
    """The check for an instruction in which one dtype decides another."""

    def check(attrs: Attrs) -> None:
        if attrs[wanted] is not partner[attrs[given]]:
            raise Illegal(
                f"{name} does not take {attrs[wanted]} with {attrs[given]}",
                f"`{wanted}` must be {partner[attrs[given]]} when `{given}` is {attrs[given]}",
                wanted,
            )

    return check


def precision(op: Context) -> Precision:
    return Precision.of(op["T"], op.settings.ctrl)


def in_type(op: Context, formula: Callable[..., Lanes], *operands: Lanes) -> Lanes:
    """Apply a formula to integers as they are, or to floats as F32 with one rounding at the end."""
    if op["T"].is_integer:
        return formula(*operands)
    floats = precision(op)
    return floats.result(formula(*map(floats.widen, operands)))


def zeroed(x: Lanes, active: Lanes) -> Lanes:
    return select(active, x, const_bits(0, x.elem, x.count))


def padded(x: Lanes, count: int) -> Lanes:
    """The lanes of x, then zeros up to `count`."""
    return x if x.count == count else concat(x, const_bits(0, x.elem, count - x.count))
