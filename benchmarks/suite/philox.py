"""The Philox4x32-10 random number generator of Salmon et al., on the counters 0, 1, 2, ..."""

import numpy as np

import vfcompile as vf
from benchmarks.suite.case import Case, constants, empty, exact_loop
from benchmarks.timing import Call
from vfcompile import RegTensor, StoreDist, UBuf, int32, simd_vf, uint32

ROUNDS = 10
MULTIPLIER_0, MULTIPLIER_1 = 0xD2511F53, 0xCD9E8D57
KEY_STEP_0, KEY_STEP_1 = 0x9E3779B9, 0xBB67AE85
KEY = 0x12345678, 0x9ABCDEF0
LANES = vf.lanes(uint32)


@simd_vf
def philox(dst: UBuf[uint32], key_0: uint32, key_1: uint32, count: uint32):
    """Four words for each counter; `count` is a multiple of four registers."""
    counter = RegTensor[uint32]()
    every_lane = vf.CreateMask[uint32]()
    multiplier_0 = vf.Duplicate[uint32](MULTIPLIER_0)
    multiplier_1 = vf.Duplicate[uint32](MULTIPLIER_1)
    zero = vf.Duplicate[uint32](0)
    for i in range(count // (4 * LANES)):
        vf.Arange(counter.view(int32), int32(i * LANES))
        a, b, c, d = counter, zero, zero, zero
        k0, k1 = key_0, key_1
        for _ in vf.static_range(ROUNDS):
            low_0, high_0 = vf.Mull(a, multiplier_0)
            low_1, high_1 = vf.Mull(c, multiplier_1)
            a = high_1 ^ b ^ vf.Duplicate[uint32](k0)
            c = high_0 ^ d ^ vf.Duplicate[uint32](k1)
            b, d = low_1, low_0
            k0 = uint32(k0 + KEY_STEP_0)
            k1 = uint32(k1 + KEY_STEP_1)
        even_low, even_high = vf.Interleave(a, c)
        odd_low, odd_high = vf.Interleave(b, d)
        vf.StoreAlign[uint32, StoreDist.DIST_INTLV_B32](dst + 4 * i * LANES, even_low, odd_low, every_lane)
        vf.StoreAlign[uint32, StoreDist.DIST_INTLV_B32](dst + (4 * i + 2) * LANES, even_high, odd_high, every_lane)


def philox_numpy(dst, counters, keys, multipliers, state, products, word_bits):
    """Both halves of a round share each call: `multiplied` is (a, c), and `mixed` is (b, d)."""
    multiplied, mixed = state
    state[...] = 0
    multiplied[0] = counters
    for key in keys:
        np.multiply(multiplied[::-1], multipliers, products)
        np.right_shift(products, word_bits, multiplied, casting="unsafe")
        np.bitwise_xor(multiplied, mixed, multiplied)
        np.bitwise_xor(multiplied, key, multiplied)
        mixed[...] = products
    dst[:, 0], dst[:, 2] = multiplied
    dst[:, 1], dst[:, 3] = mixed


@exact_loop
def philox_numba(dst, key_0, key_1):
    for i in range(dst.size // 4):
        a, b, c, d = np.uint32(i), np.uint32(0), np.uint32(0), np.uint32(0)
        k0, k1 = np.uint32(key_0), np.uint32(key_1)
        for _ in range(ROUNDS):
            product_0 = np.uint64(a) * np.uint64(MULTIPLIER_0)
            product_1 = np.uint64(c) * np.uint64(MULTIPLIER_1)
            a = np.uint32(np.uint32(product_1 >> np.uint64(32)) ^ b ^ k0)
            c = np.uint32(np.uint32(product_0 >> np.uint64(32)) ^ d ^ k1)
            b, d = np.uint32(product_1), np.uint32(product_0)
            k0, k1 = np.uint32(k0 + KEY_STEP_0), np.uint32(k1 + KEY_STEP_1)
        dst[4 * i], dst[4 * i + 1], dst[4 * i + 2], dst[4 * i + 3] = a, b, c, d


def philox_case(size):
    dst, blocks = empty(size, np.uint32), size // 4
    keys = (np.outer(np.arange(ROUNDS), (KEY_STEP_0, KEY_STEP_1)) + KEY).astype(np.uint32)
    inputs = np.arange(blocks, dtype=np.uint32), list(keys[..., None]), np.uint64([[MULTIPLIER_1], [MULTIPLIER_0]])
    scratch = empty((2, 2, blocks), np.uint32), empty((2, blocks), np.uint64)
    return Case(
        dst,
        Call(philox, (dst, *KEY, size)),
        [Call(philox_numpy, (dst.reshape(blocks, 4), *inputs, *scratch, *constants(32, dtype=np.uint64)))],
        [Call(philox_numba, (dst, *KEY))],
    )
