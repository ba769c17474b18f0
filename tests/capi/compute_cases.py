"""For each C function on registers: the element type, a call in value form, and what NumPy says that it gives."""

import operator

import numpy as np

from tests.capi.harness import padded, spread

f2, f4, i2, i4, u1, u2, u4 = map(np.dtype, ("f2", "f4", "i2", "i4", "u1", "u2", "u4"))
COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
ROUNDINGS = {
    "rint": np.rint,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
}
WIDTHS = {"b8": 1, "b16": 2, "b32": 4}


def carried(g, total):
    return g.mask(g.on & (total >> 32 != 0)), g.zeroed(total)


def wide(x):
    return x.astype(np.int64)


def extreme(g, pick, filler):
    lanes = np.where(g.on, g.a, filler)
    return padded(np.array([lanes[pick(lanes)], pick(lanes)], i4), 64)


def blocks(g, fold, filler):
    return padded(fold(np.where(g.on, g.a, filler).reshape(8, -1), axis=1).astype(g.dtype), g.n)


def zipped(x, y, group=1):
    return tuple(np.stack([x.reshape(-1, group), y.reshape(-1, group)], 1).reshape(2, -1))


def unzipped(x, y, group=1):
    groups = np.concatenate([x, y]).reshape(-1, group)
    return groups[::2].ravel(), groups[1::2].ravel()


def counts(g):
    return np.bincount(g.a[g.on], minlength=256)


def exp(x):
    return np.exp(x.astype(float)).astype(f4)


def exp_of_difference(g, first):
    return np.where(g.on, exp(g.a - g.b), 0)[first::2]


def halved(g, first):
    return spread(g.zeroed(g.a / 2).astype(f2), 2, first)


def packed_bits(g, part):
    return np.unpackbits(g.a.view(u1), bitorder="little").reshape(-1, g.n)[part].repeat(g.size) == 1


CASES = [
    (i2, "asc_add(a, b, m)", lambda g: g.zeroed(g.a + g.b)),
    (i2, "asc_sub(a, b, m)", lambda g: g.zeroed(g.a - g.b)),
    (i2, "asc_mul(a, b, m)", lambda g: g.zeroed(g.a * g.b)),
    (f4, "asc_div(a, b + 100, m)", lambda g: g.zeroed(g.a / (g.b + 100))),
    (f2, "asc_max(a, b, m)", lambda g: g.zeroed(np.maximum(g.a, g.b))),
    (f2, "asc_min(a, b, m)", lambda g: g.zeroed(np.minimum(g.a, g.b))),
    (u4, "asc_add(a, b, m)", lambda g: carried(g, wide(g.a) + g.b)),
    (u4, "asc_sub(a, b, m)", lambda g: carried(g, wide(g.a) + ~g.b + 1)),
    (u4, "asc_addc(a, b, p, m)", lambda g: carried(g, wide(g.a) + g.b + g.p[::4])),
    (u4, "asc_subc(a, b, p, m)", lambda g: carried(g, wide(g.a) + ~g.b + g.p[::4])),
    (i4, "asc_mull(a, b, m)", lambda g: (g.zeroed(g.a * g.b), g.zeroed(wide(g.a) * g.b >> 32))),
    (f4, "asc_add_scalar(a, 3, m)", lambda g: g.zeroed(g.a + 3)),
    (f4, "asc_mul_scalar(a, 3, m)", lambda g: g.zeroed(g.a * 3)),
    (f4, "asc_max_scalar(a, 3, m)", lambda g: g.zeroed(np.maximum(g.a, 3))),
    (f4, "asc_min_scalar(a, 3, m)", lambda g: g.zeroed(np.minimum(g.a, 3))),
    (i4, "asc_abs(a, m)", lambda g: g.zeroed(abs(g.a))),
    (i4, "asc_neg(a, m)", lambda g: g.zeroed(-g.a)),
    (i4, "asc_relu(a, m)", lambda g: g.zeroed(np.maximum(g.a, 0))),
    (f4, "asc_prelu(a, b, m)", lambda g: g.zeroed(np.where(g.a < 0, g.a * g.b, g.a))),
    (f4, "asc_leakyrelu(a, 0.5, m)", lambda g: g.zeroed(np.where(g.a < 0, g.a / 2, g.a))),
    (f4, "asc_abs_sub(a, b, m)", lambda g: g.zeroed(abs(g.a - g.b))),
    (f4, "asc_sqrt(a * a, m)", lambda g: g.zeroed(abs(g.a))),
    (f4, "asc_mul_scalar_float2half_rn(a, 0.5, m, ASC_POSITION_EVEN)", lambda g: halved(g, 0)),
    (f4, "asc_mul_scalar_float2half_rn(a, 0.5, m, ASC_POSITION_ODD)", lambda g: halved(g, 1)),
    (f4, "asc_muls(a, 0.5, m)", lambda g: halved(g, 0)),
    (f4, "asc_muls_v2(a, 0.5, m)", lambda g: halved(g, 1)),
    (i2, "asc_and(a, b, m)", lambda g: g.zeroed(g.a & g.b)),
    (i2, "asc_or(a, b, m)", lambda g: g.zeroed(g.a | g.b)),
    (i2, "asc_xor(a, b, m)", lambda g: g.zeroed(g.a ^ g.b)),
    (i2, "asc_not(a, m)", lambda g: g.zeroed(~g.a)),
    (i2, "asc_and(p, q, m)", lambda g: g.p & g.q & g.m),
    (i2, "asc_or(p, q, m)", lambda g: (g.p | g.q) & g.m),
    (i2, "asc_xor(p, q, m)", lambda g: (g.p ^ g.q) & g.m),
    (i2, "asc_not(p, m)", lambda g: ~g.p & g.m),
    (i4, "asc_shiftleft(a, b & 7, m)", lambda g: g.zeroed(g.a << (g.b & 7))),
    (i4, "asc_shiftright(a, b & 7, m)", lambda g: g.zeroed(g.a >> (g.b & 7))),
    (u2, "asc_shiftleft_scalar(a, 3, m)", lambda g: g.zeroed(g.a << 3)),
    (u2, "asc_shiftright_scalar(a, 3, m)", lambda g: g.zeroed(g.a >> 3)),
    (f2, "asc_select(a, b, m)", lambda g: np.where(g.on, g.a, g.b)),
    (f2, "asc_select(p, q, m)", lambda g: np.where(g.m, g.p, g.q)),
    (f2, "asc_copy(p, m)", lambda g: g.p & g.m),
    (f2, "asc_copy(p)", lambda g: g.p),
    (u2, "asc_copy(a, 3)", lambda g: packed_bits(g, 3)),
    (u4, "asc_extract_mask(a, 30)", lambda g: packed_bits(g, 30)),
    (f2, "asc_intlv(a, b)", lambda g: zipped(g.a, g.b)),
    (f2, "asc_deintlv(a, b)", lambda g: unzipped(g.a, g.b)),
    (u2, "asc_gather(a, b)", lambda g: g.a[g.b % 128]),
    (f4, "asc_squeeze(a, m)", lambda g: padded(g.a[g.on], 64)),
    (u4, "asc_pack_to_low(a)", lambda g: padded(g.a.astype(u2), 128)),
    (u2, "asc_pack_to_high(a)", lambda g: np.pad(g.a.astype(u1), (128, 0))),
    (u2, "asc_pack_to_low(p)", lambda g: padded(g.p[::2], 256)),
    (u2, "asc_pack_to_high(p)", lambda g: np.pad(g.p[::2], (128, 0))),
    (i2, "asc_unpack_lower(a)", lambda g: g.a[:64].astype(i4)),
    (u1, "asc_unpack_upper(a)", lambda g: g.a[128:].astype(u2)),
    (u1, "asc_unpack_lower(p)", lambda g: spread(g.p[:128], 2)),
    (u1, "asc_unpack_upper(p)", lambda g: spread(g.p[128:], 2)),
    (i2, "asc_reduce_sum(a, m)", lambda g: padded(g.a[g.on].sum(dtype=i4, keepdims=True), 64)),
    (i4, "asc_reduce_max(a, m)", lambda g: extreme(g, np.argmax, -99)),
    (i4, "asc_reduce_min(a, m)", lambda g: extreme(g, np.argmin, 99)),
    (f4, "asc_reduce_sum_datablock(a, m)", lambda g: blocks(g, np.sum, 0)),
    (f2, "asc_reduce_max_datablock(a, m)", lambda g: blocks(g, np.max, -np.inf)),
    (f2, "asc_reduce_min_datablock(a, m)", lambda g: blocks(g, np.min, np.inf)),
    (f4, "asc_pair_reduce_sum(a, m)", lambda g: padded(g.zeroed(g.a).reshape(-1, 2).sum(1), 64)),
    (f2, "asc_duplicate(a, m)", lambda g: g.zeroed(g.a[0])),
    (f2, "asc_duplicate_highest(a, m)", lambda g: g.zeroed(g.a[-1])),
    (f2, "asc_duplicate_scalar(half(3))", lambda g: np.full(128, 3, f2)),
    (f2, "asc_duplicate_scalar(half(3), m)", lambda g: g.zeroed(3)),
    (i2, "asc_arange(int16(10))", lambda g: np.arange(10, 138, dtype=i2)),
    (i2, "asc_arange_descend(int16(10))", lambda g: np.arange(137, 9, -1, dtype=i2)),
    *((f4, f"asc_{name}(a, m)", lambda g, f=f: g.zeroed(f(g.a))) for name, f in ROUNDINGS.items()),
    *(
        (u1, f"asc_{name}{call}", lambda g, f=f, right=right: g.on & f(g.a, right(g)))
        for name, f in COMPARISONS.items()
        for call, right in (("(a, b, m)", lambda g: g.b), ("_scalar(a, 7, m)", lambda g: 7))
    ),
    *((u1, f"asc_intlv_{name}(p, q)", lambda g, w=w: zipped(g.p, g.q, w)) for name, w in WIDTHS.items()),
    *((u1, f"asc_deintlv_{name}(p, q)", lambda g, w=w: unzipped(g.p, g.q, w)) for name, w in WIDTHS.items()),
]

# These may be 1 ULP off.
ROUNDED_CASES = [
    (f4, "asc_exp(a, m)", lambda g: g.zeroed(exp(g.a))),
    (f4, "asc_ln(a + 30, m)", lambda g: g.zeroed(np.log(g.a.astype(float) + 30))),
    (f4, "asc_log(a + 30, m)", lambda g: g.zeroed(np.log(g.a.astype(float) + 30))),
    (f4, "asc_exp_sub(a, b, m)", lambda g: g.zeroed(exp(g.a - g.b))),
    (f2, "asc_exp_sub(a, b, m)", lambda g: exp_of_difference(g, 0)),
    (f2, "asc_exp_sub_v2(a, b, m)", lambda g: exp_of_difference(g, 1)),
    (f2, "asc_exp_sub_half2float(a, b, m, ASC_POSITION_EVEN)", lambda g: exp_of_difference(g, 0)),
    (f2, "asc_exp_sub_half2float(a, b, m, ASC_POSITION_ODD)", lambda g: exp_of_difference(g, 1)),
]

# These have only the form that is written.
BODIES = [
    (f4, "y = c; asc_axpy(y, a, 3, m)", lambda g: g.zeroed(g.a * 3 + g.c)),
    (f4, "y = c; asc_madd(y, a, b, m)", lambda g: g.zeroed(g.c * g.a + g.b)),
    (i4, "y = c; asc_mula(y, a, b, m)", lambda g: g.zeroed(g.a * g.b + g.c)),
    (f4, "y = asc_fma(a, b, c, m); z = c", lambda g: (g.zeroed(g.a * g.b + g.c), g.c)),
    (f4, "y = c; asc_copy(y, a, m)", lambda g: np.where(g.on, g.a, g.c)),
    (f4, "y = asc_select(asc_mask(a, m), b, m)", lambda g: np.where(g.on, g.a, g.b)),
    (f4, "y = asc_mask(p, m); z = asc_mask(p)", lambda g: (g.p & g.m, g.p)),
    (i2, "y = vector_int16_t(); asc_unsqueeze(y, m)", lambda g: (g.on.cumsum() - g.on).astype(i2)),
    (f2, "y = c; asc_duplicate_merge(y, a, m)", lambda g: np.where(g.on, g.a[0], g.c)),
    (f2, "y = c; asc_duplicate_highest_merge(y, a, m)", lambda g: np.where(g.on, g.a[-1], g.c)),
    (f2, "y = c; asc_duplicate_scalar_merge(y, 3, m)", lambda g: np.where(g.on, 3, g.c)),
    *(
        (
            u1,
            f"y = c.view(uint16); asc_{name}_histogram_bin{k}(y, a, m)",
            lambda g, k=k, f=f: g.c.view(u2) + f(counts(g)).reshape(2, -1)[k].astype(u2),
        )
        for name, f in (("frequency", np.asarray), ("cumulative", np.cumsum))
        for k in range(2)
    ),
    *(
        (u1, f"y = asc_create_mask_{name}(PAT_M3)", lambda g, w=w: g.mask(np.arange(256 // w) % 3 == 0))
        for name, w in WIDTHS.items()
    ),
    *(
        (
            u1,
            f"n: uint32 = {256 // w + 5}; y = asc_update_mask_{name}(n); z = asc_update_mask_{name}(n)",
            lambda g, w=w: (g.mask([True] * (256 // w)), g.mask(np.arange(256 // w) < 5)),
        )
        for name, w in WIDTHS.items()
    ),
]
