"""Cast and Truncate."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

from vfruntime.dtypes import ALL_DTYPES, FLOATS, PACKED, DType, half, int16, int32, uint32
from vfruntime.enums import CastTrait, Ctrl, MaskMergeMode, RegTrait, RoundMode, SatMode
from vfruntime.isa.cast_pairs import FIVE_ROUNDINGS, cast_pairs, differ_in_signedness, route
from vfruntime.isa.family import SOURCE_MASK, UNARY, over, zeroed
from vfruntime.isa.spec import (
    DST,
    MAY_PAIR,
    ZEROING_ONLY,
    Attrs,
    Context,
    Illegal,
    Template,
    dtypes,
    instruction,
    option,
    reg,
)
from vfruntime.lanes import Lanes, dilate, interleave, select
from vfruntime.numerics import narrow, widen
from vfruntime.numerics.casts import Policy, convert, holds_integers, join_nibbles, split_nibbles
from vfruntime.numerics.rounding import to_whole

_SAT_MODES = (SatMode.NO_SAT, SatMode.SAT)
_ALWAYS_CLAMPED = ((int16, uint32), (half, int32))


def _no_such_pair(source: DType, target: DType) -> Illegal:
    targets = ", ".join(repr(to) for from_, to in cast_pairs() if from_ is source)
    hints = [f"{source} casts to {targets}" if targets else f"{source} has no casts"]
    if source is target:
        hints.append("Move copies a register, and Truncate rounds floats to whole numbers")
    elif chain := route(source, target):
        steps = (
            f"`.view({to})`" if differ_in_signedness(from_, to) else f"Cast to {to}" for from_, to in pairwise(chain)
        )
        hints.append(f"use {', then '.join(steps)}")
    return Illegal(f"the device has no Cast from {source} to {target}", "; ".join(hints), "T")


def _legal_fields(source: DType, target: DType, trait: RegTrait) -> dict[str, tuple[Any, ...]]:
    """The values that each field of the CastTrait may have. An empty tuple allows any."""
    options = cast_pairs()[source, target]
    nibbles = source in PACKED or target in PACKED
    return {
        "layoutMode": options.layouts if trait is RegTrait.RegTraitNumOne else (),
        "satMode": _SAT_MODES if options.has_saturation else (),
        "mrgMode": (MaskMergeMode.ZEROING,) if nibbles else (MaskMergeMode.ZEROING, MaskMergeMode.MERGING),
        "roundMode": options.roundings,
    }


def _check(attrs: Attrs) -> None:
    source, target, chosen = attrs["U"], attrs["T"], attrs["cast_trait"]
    if (source, target) not in cast_pairs():
        raise _no_such_pair(source, target)
    for (field, legal), value, unset in zip(
        _legal_fields(source, target, attrs["trait"]).items(), chosen, CastTrait(), strict=True
    ):
        if not isinstance(value, type(unset)) or (legal and value not in legal):
            hint = f"`{field}` may be {', '.join(map(repr, legal or type(unset)))}"
            raise Illegal(f"a Cast from {source} to {target} does not take {field}={value!r}", hint, "cast_trait")
    if chosen.mrgMode is MaskMergeMode.MERGING and chosen.layoutMode.value > 0:
        raise Illegal("a MERGING Cast needs RegLayout.ZERO", "use ZEROING, then Or or Select", "cast_trait")


def _choices() -> Iterator[Attrs]:
    for source, target in cast_pairs():
        for trait in RegTrait if source.can_pair or target.can_pair else [RegTrait.RegTraitNumOne]:
            fields = zip(_legal_fields(source, target, trait).values(), CastTrait(), strict=True)
            for values in product(*(legal or [unset] for legal, unset in fields)):
                yield {"T": target, "U": source, "cast_trait": CastTrait._make(values), "trait": trait}


def _policy(source: DType, target: DType, chosen: CastTrait, ctrl: Ctrl) -> Policy:
    options = cast_pairs()[source, target]
    rounds = options.roundings and chosen.roundMode is not RoundMode.CAST_NONE
    if not options.has_saturation:
        saturate = (source, target) in _ALWAYS_CLAMPED
    elif ctrl.bit60:
        saturate = not (ctrl.bit59 if holds_integers(target) else ctrl.bit48)
    else:
        saturate = chosen.satMode is SatMode.SAT
    return Policy(chosen.roundMode if rounds else RoundMode.CAST_RINT, saturate, keep_nan=ctrl.bit50)


@instruction(
    "Cast",
    [dtypes(ALL_DTYPES), dtypes(ALL_DTYPES, "U"), Template("cast_trait", CastTrait), MAY_PAIR],
    [DST, reg("a", "U"), SOURCE_MASK],
    check=_check,
    choices=_choices,
    example=(
        "trait = CastTrait(RegLayout.ZERO, SatMode.NO_SAT, MaskMergeMode.ZEROING, RoundMode.CAST_RINT)\n"
        "Cast[half, float32, trait](dst, a, mask)\n\n"
        "trait = CastTrait(RegLayout.ONE, mrgMode=MaskMergeMode.ZEROING)\n"
        "Cast[float32, half, trait](dst, a, mask)"
    ),
)
def cast(op: Context, a: Lanes, mask: Lanes) -> Lanes:
    """Convert lanes of type U to type T, rounding once by the trait's `roundMode`.

    With r the ratio of the two widths and k the layout, a widening cast is `dst[i] = a[r * i + k]` and a narrowing
    one is `dst[r * i + k] = a[i]`. Equal widths, and a 64-bit side with RegTraitNumTwo, give `dst[i] = a[i]`.
    For a 4-bit type, the low and high nibble of byte `4 * g + k` go with 16-bit lanes `2 * g` and `2 * g + 1`.

    The mask is read at the source lane; two nibbles obey the bit of the first. Whatever is not written becomes 0.
    MERGING then keeps `dst` in the lanes that the mask leaves inactive at the destination's width; it allows no
    4-bit type, and no layout but ZERO.

    Under the default CTRL, `satMode` is ignored: casts to integers clamp, with NaN giving 0, and casts to floats
    overflow to infinity. With `Ctrl(bit60=False)`, SAT clamps and turns NaN into 0, and NO_SAT keeps an integer's
    low bits. int16 to uint32 and half to int32 always clamp.
    """
    converted = _laid_out(op, a, op.active(mask))
    return converted if op.kept is None else select(op.active(mask, "dst"), converted, op.kept)


def _laid_out(op: Context, a: Lanes, active: Lanes) -> Lanes:
    source, target, chosen = op["U"], op["T"], op["cast_trait"]
    count, position = op.lanes_type("dst").lanes, chosen.layoutMode.value

    def converted(x: Lanes) -> Lanes:
        return convert(x, source, target, _policy(source, target, chosen, op.settings.ctrl))

    if source in PACKED:
        return zeroed(converted(split_nibbles(a[position::4])), interleave(active[position::4], active[position::4]))
    if target in PACKED:
        return dilate(zeroed(join_nibbles(converted(a)), active[::2]), 4, position)
    if a.count > count:
        a, active = (x[position :: a.count // count] for x in (a, active))
    return dilate(zeroed(converted(a), active), count // a.count, position)


@instruction(
    "Truncate",
    over(FLOATS, option("roundMode", (RoundMode.CAST_NONE, *FIVE_ROUNDINGS), RoundMode.CAST_NONE), ZEROING_ONLY),
    UNARY,
    example="Truncate[float32, RoundMode.CAST_FLOOR](dst, a, mask)",
)
def truncate(op: Context, a: Lanes) -> Lanes:
    """Round to a whole number of the same type: `dst[i] = round(a[i])` by `roundMode`.

    The default, CAST_NONE, rounds to nearest even; CAST_TRUNC rounds toward zero. Infinities and NaN pass, and zero
    keeps its sign. Inactive lanes become 0.
    """
    return narrow(to_whole(widen(a, op["T"]), op["roundMode"]), op["T"])
