"""The C conversions, whose names spell their options: `asc_<source>2<target>[_<rounding>][_sat][_v2]`."""

from collections.abc import Iterator
from itertools import product

from vfcompile.capi.constants import HALVES, QUARTERS
from vfcompile.capi.spelling import Spellings, constant, spelt
from vfcompile.operation import Overload
from vfruntime.dtypes import (
    DType,
    float32,
    fp4x2_e1m2,
    fp4x2_e2m1,
    fp8_e4m3fn,
    fp8_e5m2,
    fp8_e8m0,
    hifloat8,
    int4x2,
    int16,
)
from vfruntime.enums import CastTrait, MaskMergeMode, RegLayout, RoundMode, SatMode
from vfruntime.isa.cast_pairs import Options, cast_pairs

ROUNDINGS = {
    RoundMode.CAST_RINT: "_rn",
    RoundMode.CAST_ROUND: "_rna",
    RoundMode.CAST_FLOOR: "_rd",
    RoundMode.CAST_CEIL: "_ru",
    RoundMode.CAST_TRUNC: "_rz",
    RoundMode.CAST_ODD: "_ro",
    RoundMode.CAST_HYBRID: "_rh",
}
_SHORT_NAMES = {
    float32: "float",
    hifloat8: "hif8",
    fp8_e4m3fn: "e4m3",
    fp8_e5m2: "e5m2",
    fp4x2_e2m1: "e2m1x2",
    fp4x2_e1m2: "e1m2x2",
}
_SATURATIONS = {SatMode.NO_SAT: "", SatMode.SAT: "_sat"}
_PLAIN = spelt("Cast", ("dst", "src", "mask"))


def stem(source: DType, target: DType) -> str:
    """What the names of a pair start with, or nothing if C lacks the pair."""
    if fp8_e8m0 in (source, target) or (source, target) == (int16, int4x2):
        return ""
    return f"{_SHORT_NAMES.get(source, source.name)}2{_SHORT_NAMES.get(target, target.name)}"


def spellings() -> Spellings:
    for (source, target), options in cast_pairs().items():
        if name := stem(source, target):
            yield from ((name + suffix, overload) for suffix, overload in _of_pair(source, target, options))


def _of_pair(source: DType, target: DType, options: Options) -> Spellings:
    pair = {"T": target, "U": source}
    for suffix, saturation, rounding in _suffixes(options):
        traits = [
            CastTrait(layout, saturation, MaskMergeMode.ZEROING, rounding)
            for layout in options.layouts or [RegLayout.UNKNOWN]
        ]
        for version, trait in zip(("", "_v2", "_v3", "_v4"), traits, strict=False):
            yield suffix + version, Overload(_PLAIN.instruction, _PLAIN.slots, attrs={**pair, "cast_trait": trait})
        if options.layouts:
            positions = dict(zip(HALVES if len(traits) == 2 else QUARTERS, traits, strict=True))
            slots = (*_PLAIN.slots, constant("pos", "cast_trait", positions))
            yield suffix, Overload(_PLAIN.instruction, slots, attrs=pair)


def _suffixes(options: Options) -> Iterator[tuple[str, SatMode, RoundMode]]:
    roundings = {mode: ROUNDINGS[mode] for mode in options.roundings if mode in ROUNDINGS} or {RoundMode.UNKNOWN: ""}
    saturations = _SATURATIONS if options.has_saturation else {SatMode.UNKNOWN: ""}
    for rounding, saturation in product(roundings, saturations):
        yield roundings[rounding] + saturations[saturation], saturation, rounding
