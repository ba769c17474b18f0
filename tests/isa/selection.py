"""Which of the table's thousands of variants a test runs: the fewest that have every feature of some kind.

Native code takes tens of milliseconds a variant, so it gets the smaller choices. With VFCOMPILE_EXHAUSTIVE set, the
interpreter runs every variant, and every target compiles every dtype and option of every entry.
"""

import os
import random
from functools import cache

from vfruntime.dtypes import DType
from vfruntime.enums import RegTrait, Settings
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Effect
from vfruntime.types import Kind

DEFAULT = Settings()
EXHAUSTIVE = bool(os.environ.get("VFCOMPILE_EXHAUSTIVE"))
# Printing is the interpreter's alone, and has tests of its own.
KEYS = [key for key, entry in TABLE.items() if entry.effects is not Effect.PRINT]
# These only relabel bits, so their pairs of dtypes are not cases of their own.
RELABELLING = ("view.pointer", "view.reg", "bitcast")


def variants_of(key):
    if key == "const":
        return [TABLE[key].variant(T=dtype, bits=1) for dtype in TABLE[key].attributes[0].legal]
    return TABLE[key].variants()


def cover(variants, features):
    unseen = {variant: features(variant) for variant in random.Random(0).sample(variants, len(variants))}
    chosen = []
    while unseen:
        chosen.append(max(unseen, key=lambda variant: len(unseen[variant])))
        seen = unseen[chosen[-1]]
        unseen = {variant: rest - seen for variant, rest in unseen.items() if not rest <= seen}
    return chosen


def options(variant):
    values = [value for value in variant.attrs.values() if not isinstance(value, DType | RegTrait)]
    return {part for value in values for part in (value if isinstance(value, tuple) else [value])}


def dtypes_and_options(variant):
    types = [value for value in variant.attrs.values() if isinstance(value, DType | RegTrait)]
    return {*(enumerate(types) if variant.instruction.key in RELABELLING else [tuple(types)]), *options(variant)}


def steps(variant, settings=DEFAULT):
    return tuple((step.prim, step.elem, step.count, step.attr) for step in variant.program(settings).steps)


def primitives(variant, settings=DEFAULT):
    """Each primitive that it uses, with the types of its lanes."""
    used = (step for step in variant.program(settings).steps if step.args)
    return {(step.prim, step.elem, step.count, *(arg.elem for arg in step.args)) for step in used}


@cache
def every_dtype_and_option(key):
    return cover(variants_of(key), dtypes_and_options)


def for_interpreter(key):
    return variants_of(key) if EXHAUSTIVE or key == "Cast" else every_dtype_and_option(key)


def lanes_and_options(variant):
    """As `dtypes_and_options`, but dtypes are one where the op does the same to them, as a load does to all."""
    if variant.effects & (Effect.LOAD | Effect.STORE | Effect.CORE) and variant.instruction.key != "Squeeze":
        types = (*variant.operand_types, *variant.result_types)
        return {tuple((type_.dtype.size, type_.trait) for type_ in types if type_.dtype), *options(variant)}
    if variant.instruction.key in RELABELLING:
        return dtypes_and_options(variant)
    return {steps(variant)}


def for_host(key):
    variants = every_dtype_and_option(key)
    return variants if EXHAUSTIVE else cover(variants, lanes_and_options)


@cache
def for_targets():
    """Every entry, and every primitive on every type that some entry uses it on."""
    variants = [variant for key in KEYS for variant in every_dtype_and_option(key)]
    return variants if EXHAUSTIVE else cover(variants, lambda variant: {variant.instruction, *primitives(variant)})


@cache
def for_settings():
    """Each dtype of the ops that take a register and a mask, and each pair of Cast with each SatMode."""
    keys = [key for key in KEYS if TABLE[key].effects in (Effect.NONE, Effect.FAULT)]
    keys = [key for key in keys if {Kind.REG, Kind.MASK} <= {param.kind for param in TABLE[key].params}]

    def features(variant):
        saturation = getattr(variant.attrs.get("cast_trait"), "satMode", None)
        return {(variant.attrs.get("T"), variant.attrs.get("U"), saturation), *options(variant)}

    return [variant for key in [*keys, "Arange"] for variant in cover(variants_of(key), features)]
