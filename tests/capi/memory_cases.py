"""For each C function that reaches memory: what NumPy says that it loads or stores."""

import numpy as np

from tests.capi.compute_cases import WIDTHS, f2, f4, i2, i4, u1, u2, u4, zipped
from tests.capi.harness import spread


def bits(memory):
    return np.unpackbits(memory.view(u1), bitorder="little") == 1


def packed(mask):
    return np.packbits(mask, bitorder="little")


# What follows `asc_loadalign`, the types to try, and the register that comes of the memory `x`.
LOADS = [
    ("", [u1, np.uint64], lambda x, n: x[:n]),
    ("_brc", [u1, u2, u4], lambda x, n: x[:1].repeat(n)),
    ("_brc_elem", [u1, u2, u4], lambda x, n: x[:1].repeat(n)),
    ("_brc_datablock", [u2], lambda x, n: np.tile(x[: n // 8], 8)),
    ("_brc_elem2datablock", [u2, u4], lambda x, n: x[:8].repeat(n // 8)),
    ("_upsample", [u1, u2], lambda x, n: x[: n // 2].repeat(2)),
    ("_downsample", [u1, u2], lambda x, n: x[: 2 * n : 2]),
    ("_unpack", [u1, i2, u4], lambda x, n: spread(x[: n // 2], 2)),
    ("_unpack4", [u1], lambda x, n: spread(x[:64], 4)),
    ("_deintlv", [u1, u2, u4], lambda x, n: (x[: 2 * n : 2], x[1 : 2 * n : 2])),
]
MASK_LOADS = {"": lambda x: x[:256], "_upsample": lambda x: x[:128].repeat(2), "_downsample": lambda x: x[:512:2]}

# What follows `asc_storealign`, the types, the call with `{}` for an offset, and the elements with which are written.
STORES = [
    ("", [u1, u4], "a{}, m", lambda g: (g.a, g.on)),
    ("_1st", [u1, u2, u4], "a{}", lambda g: (g.a[:1], True)),
    ("_pack", [u2, u4, np.uint64], "a{}, m", lambda g: (g.a.astype(f"u{g.size // 2}"), g.on)),
    ("_pack_quarter", [u4], "a{}, m", lambda g: (g.a.astype(u1), g.on)),
    ("_intlv", [u1, u2, u4], "a, b{}", lambda g: (np.concatenate(zipped(g.a, g.b)), True)),
    ("", [u4], "p{}", lambda g: (packed(g.p), True)),
    ("_pack", [u2], "p{}", lambda g: (packed(g.p[::2]), True)),
]


def block_lanes(first, stride):
    """The elements, of four bytes, in eight blocks."""
    return (8 * (first + stride * np.arange(8))[:, None] + np.arange(8)).ravel()


ALL = "asc_create_mask_b8(PAT_ALL)"
PRIMED = "u = vector_load_unalign(); src += 3; asc_loadunalign_pre(u, src)"

# A body, and what it leaves in `y` and `z`.
LOADING = [
    (i4, f"y = asc_loadalign(src, 2, 3, {ALL}); z = asc_load(src)", lambda g: (g.src[block_lanes(3, 2)], g.src[:64])),
    (i4, f"y = asc_loadalign_datablock_strided(src, 2, 3, {ALL})", lambda g: g.src[block_lanes(3, 2)]),
    (
        i4,
        f"y = asc_loadalign_postupdate(src, 2, 3, {ALL}); z = asc_load(src + 1)",
        lambda g: (g.src[block_lanes(0, 2)], g.src[25:89]),
    ),
    (
        np.int64,
        f"y = asc_loadalign_postupdate(src, 2, 3, {ALL}); z = asc_loadalign(src, 1, 4, {ALL})",
        lambda g: (g.src.view(i4)[block_lanes(0, 2)], g.src.view(i4)[block_lanes(7, 1)]),
    ),
    (i4, f"{PRIMED}; y = asc_loadunalign(u, src); z = asc_load(src)", lambda g: (g.src[3:67], g.src[3:67])),
    (
        i4,
        f"{PRIMED}; y = asc_loadunalign_postupdate(u, src, 9); z = asc_loadunalign_postupdate(u, src, 9)",
        lambda g: (g.src[3:67], g.src[12:76]),
    ),
    (
        i4,
        "y = z = a\nfor i in range(2):\n    at = asc_update_addr_reg_b32(5); u = asc_loadunalign_pre(src, at)\n"
        "    y = asc_loadunalign_postupdate(u, src, at, 9); z = asc_loadunalign_postupdate(u, src, at, 9)",
        lambda g: (g.src[5:69], g.src[14:78]),
    ),
    (u4, "y = asc_gather(src, a & 63, m)", lambda g: g.zeroed(g.src[g.a & 63])),
    (u2, "y = asc_gather(src.view(int8), a & 63, m)", lambda g: g.zeroed(g.src.view(u1)[g.a & 63])),
    (u4, "y = asc_gather(src.view(uint16), a & 63, m)", lambda g: g.zeroed(g.src.view(u2)[g.a & 63])),
    (u2, "y = asc_gather(src.view(hifloat8), a & 63, m)", lambda g: g.zeroed(g.src.view(u1)[g.a & 63])),
    (u4, "y = asc_gather_datablock(src, (a & 7) * 32)", lambda g: g.src.reshape(-1, 8)[g.a[:8] & 7].ravel()),
    (
        u4,
        "y = asc_gather_datablock(src, (a & 7) * 32, m)",
        lambda g: g.src.reshape(-1, 8)[g.a[:8] & 7].ravel() * g.on[:8].repeat(8),
    ),
    *((u4, f"y = asc_loadalign_mask{s}(src)", lambda g, f=f: f(bits(g.src))) for s, f in MASK_LOADS.items()),
    *(
        (
            u1,
            "y = a\nfor i in range(2):\n  for j in range(3):\n    for k in range(4):\n"
            f"      asc_loadalign(y, src, asc_update_addr_reg_{name}(128, 64, 32))",
            lambda g, w=w: g.src[w * (128 + 2 * 64 + 3 * 32) :][:256],
        )
        for name, w in WIDTHS.items()
    ),
]

STREAM = "u = vector_store_unalign(); dst += 3"
SQUEEZED = "asc_clear_ar_spr(); asc_squeeze_with_status(b, a, m); asc_storeunalign_postupdate(dst, u, b)"


def run_of(first, *parts):
    values = np.concatenate(parts)
    return first + np.arange(len(values)), values


# A body, the indices of the elements of `dst` that it writes, and their values.
STORING = [
    (f4, "asc_storealign(dst, a, 2, 3, m)", lambda g: (block_lanes(3, 2)[g.on], g.a[g.on])),
    (
        f4,
        "asc_storealign_postupdate(dst, a, 2, 3, m); asc_store(dst, b, 1)",
        lambda g: ([*block_lanes(0, 2)[g.on], 24], [*g.a[g.on], g.b[0]]),
    ),
    (
        f4,
        "asc_scatter(dst, a, asc_arange_descend(int32(5)).view(uint32), m)",
        lambda g: (np.arange(68, 4, -1)[g.on], g.a[g.on]),
    ),
    (f2, "asc_store(dst + 3, a)", lambda g: run_of(3, g.a)),
    (f2, "asc_store(dst + 3, a, 7)", lambda g: run_of(3, g.a[:7])),
    (
        f4,
        f"{STREAM}; asc_storeunalign(dst, u, a, 7); asc_storeunalign(dst + 7, u, b, 9)\n"
        "asc_storeunalign_post(dst, u, 16)",
        lambda g: run_of(3, g.a[:7], g.b[:9]),
    ),
    (
        f4,
        f"{STREAM}; asc_storeunalign_postupdate(dst, u, a, 7); asc_storeunalign_post_postupdate(dst, u, 2)\n"
        "asc_store(dst, b, 1)",
        lambda g: ([*range(3, 10), 12], [*g.a[:7], g.b[0]]),
    ),
    (
        f4,
        f"{STREAM}\nfor i in range(2):\n    at = asc_update_addr_reg_b32(64)\n"
        "    asc_storeunalign_postupdate(dst, u, a, at); asc_storeunalign_post(dst, u, at)",
        lambda g: run_of(3, g.a, g.a),
    ),
    (
        u4,
        "u = vector_store_unalign(); asc_storeunalign_postupdate(dst, u, m); asc_storeunalign_post(dst, u, 0)",
        lambda g: run_of(0, packed(g.on).view(u4)),
    ),
    (f4, f"{STREAM}; {SQUEEZED}; asc_storeunalign_post(dst, u)", lambda g: run_of(3, g.a[g.on])),
    (
        f4,
        f"{STREAM}; asc_squeeze_and_storeunalign_init(); asc_squeeze_and_storeunalign(dst, c, u, a, m)\n"
        "asc_squeeze_and_storeunalign(dst, c, u, b, p); asc_squeeze_and_storeunalign_finalize(dst, u)",
        lambda g: run_of(3, g.a[g.on], g.b[g.p[::4]]),
    ),
    (
        u4,
        f"at = dst; {STREAM}; {SQUEEZED}; asc_storeunalign_post(dst, u); asc_mem_bar(VST_VST)\n"
        "asc_storealign_squeeze_status_postupdate(at, 4); asc_storealign_squeeze_status(at)\n"
        "asc_storealign_squeeze_status(at, 4)",
        lambda g: run_of(0, [4 * g.on.sum()] * 3, g.a[g.on]),
    ),
]
