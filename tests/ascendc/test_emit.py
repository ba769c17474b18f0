"""The text that emit writes, and the cases where variables are hard to give out."""

import copy
from typing import NamedTuple, TypeVar

import numpy as np
import pytest

import vfcompile as vf
from tests.ascendc.emit_support import gxx, kernel_from, outcome, reimported, stage_headers
from vfcompile import (
    CreateMask,
    LoadAlign,
    MaskMergeMode,
    PostLiteral,
    RegTensor,
    RegTraitNumTwo,
    StoreAlign,
    UBuf,
    UpdateMask,
    bfloat16,
    float32,
    half,
    int16,
    int32,
    int64,
    simd_callee,
    simd_vf,
    uint8,
    uint16,
    uint32,
)
from vfcompile.ascendc.emit import emit

T = TypeVar("T")
TRAIT = vf.CastTrait(vf.RegLayout.ZERO, vf.SatMode.SAT, MaskMergeMode.ZEROING, vf.RoundMode.CAST_RINT)


class Tiling(NamedTuple):
    rows: uint16
    count: uint32


@simd_vf
def shift(dst: UBuf[T], src: UBuf[T], bits: int16, count: uint32, step: uint32, repeats: uint16):
    x = RegTensor[T]()
    y = RegTensor[T]()
    for i in range(repeats):
        LoadAlign(x, src + i * step)
        mask = UpdateMask[T](count)  # counts down
        vf.ShiftLefts(y, x, bits, mask)
        StoreAlign(dst + i * step, y, mask)


@simd_vf(ctrl=vf.Ctrl(bit60=False))
def narrow(dst: UBuf[half], src: UBuf[float32], tiling: Tiling):
    for row in range(tiling.rows):
        left = tiling.count
        for i in range(vf.CeilDivision(left, 64)):
            mask = UpdateMask[float32](left)
            x = LoadAlign[PostLiteral.POST_MODE_UPDATE](src, 64) * 0.1
            StoreAlign[vf.StoreDist.DIST_PACK_B32](dst + row * 128 + i * 64, vf.Cast[half, TRAIT](x, mask), mask)


SHIFT = """\
#include "kernel_operator.h"

// Written by vfcompile from test_emit.py. Call it as:
//     asc_vf_call<shift>(dst, src, bits, count, step, repeats);
__simd_vf__ inline void shift(__ubuf__ uint16_t* dst, __ubuf__ uint16_t* src, int16_t bits, uint32_t count,
    uint32_t step, uint16_t repeats)
{
    AscendC::Reg::RegTensor<uint16_t> x;
    AscendC::Reg::RegTensor<uint16_t> y;

    for (uint16_t i = 0; i < repeats; ++i) {
        AscendC::Reg::LoadAlign(x, src + i * step);
        // counts down
        AscendC::Reg::MaskReg mask = AscendC::Reg::UpdateMask<uint16_t>(count);
        AscendC::Reg::ShiftLefts(y, x, bits, mask);
        AscendC::Reg::StoreAlign(dst + i * step, y, mask);
    }
}
"""


NARROW = """\
#include "kernel_operator.h"

struct Tiling {
    uint16_t rows;
    uint32_t count;
};

// Written by vfcompile from test_emit.py. Set CTRL first, and restore it afterwards:
//     AscendC::SetCtrlSpr<60, 60>(0);
//     asc_vf_call<narrow>(dst, src, tiling);
__simd_vf__ inline void narrow(__ubuf__ half* dst, __ubuf__ float* src, Tiling tiling)
{
    static constexpr AscendC::Reg::CastTrait cast_trait = {AscendC::Reg::RegLayout::ZERO, AscendC::Reg::SatMode::SAT,
        AscendC::Reg::MaskMergeMode::ZEROING, AscendC::RoundMode::CAST_RINT};
    AscendC::Reg::RegTensor<float> tmp;
    AscendC::Reg::RegTensor<float> x;
    AscendC::Reg::RegTensor<half> tmp_2;

    AscendC::Reg::MaskReg all_b32 = AscendC::Reg::CreateMask<uint32_t>();
    const uint16_t row_end = tiling.rows;
    for (uint16_t row = 0; row < row_end; ++row) {
        const uint32_t i_end = tiling.count / 64 + (tiling.count % 64 != 0);
        uint32_t left = tiling.count;
        // A hardware loop has at most 65535 trips, so this one is cut into runs.
        for (uint32_t i_base = 0; i_base < i_end; i_base += 65535) {
            const uint16_t i_run = static_cast<uint16_t>(i_end - i_base < 65535 ? i_end - i_base : 65535);
            for (uint16_t i_trip = 0; i_trip < i_run; ++i_trip) {
                const uint32_t i = i_base + i_trip;
                AscendC::Reg::MaskReg mask = AscendC::Reg::UpdateMask<float>(left);
                AscendC::Reg::LoadAlign<float, AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(tmp, src, 64);
                AscendC::Reg::Muls(x, tmp, 0.1f, all_b32);
                AscendC::Reg::Cast<half, float, cast_trait>(tmp_2, x, mask);
                AscendC::Reg::StoreAlign<half, AscendC::Reg::StoreDist::DIST_PACK_B32>(dst + row * 128 + i * 64, tmp_2,
                    mask);
            }
        }
    }
}
"""


def body_of(kernel):
    """Its lines, less indentation and namespaces."""
    code = kernel.to_ascendc().replace("AscendC::Reg::", "")
    return [line.strip() for line in code[code.rindex("\n{\n") :].splitlines()[2:-1] if line]


def test_the_statement_form_comes_out_line_for_line():
    assert shift[uint16].to_ascendc() == SHIFT


def test_structs_traits_ctrl_and_a_bound_that_the_loop_changes():
    assert narrow.to_ascendc() == NARROW


def test_a_generic_kernel_says_how_to_give_its_type():
    with pytest.raises(vf.ArgumentError, match=r"write `shift\[vf.float32\]`"):
        shift.to_ascendc()


def test_the_graph_is_left_as_it_was():
    before = str(shift[int16].ir)
    assert emit(vf.parse_ir(before)) == shift[int16].to_ascendc()
    assert str(shift[int16].ir) == before


def test_scalars_have_casts_and_helpers_only_where_c_would_differ():
    @simd_vf
    def kernel(out: UBuf[int32], a: int32, b: int32, small: uint8, n: uint32, scale: float32):
        out[0] = small * 3 + small // 2
        out[1] = a * b + 1
        out[2] = a // b
        out[3] = a % 8
        out[4] = n // 3 if a > 0 and b > 0 else min(n, 5)
        out[5] = int32(scale * scale + 1.0)

    assert body_of(kernel) == [
        "out[0] = small * 3 + small / 2;",
        "out[1] = static_cast<int32_t>(static_cast<uint32_t>(a) * b + 1);",
        "out[2] = vfc_floordiv_int32(a, b);",
        "out[3] = a & 7;",
        "out[4] = a > 0 && b > 0 ? n / 3 : n < 5 ? n : 5;",
        "float value = scale * scale;",
        "out[5] = vfc_truncate_int32(value + 1.0f);",
    ]


def test_any_short_range_is_a_hardware_loop_and_an_outer_counter_is_copied():
    @simd_vf
    def kernel(out: UBuf[int32], n: uint16):
        for i in range(n):
            for j in range(i):
                out[j] = i
        for k in range(9, 0, -2):
            out[k] = 0

    assert body_of(kernel) == [
        "for (uint16_t i = 0; i < n; ++i) {",
        "const uint16_t j_end = i;",
        "for (uint16_t j = 0; j < j_end; ++j) {",
        "out[j] = i;",
        "}",
        "}",
        "for (uint16_t k_trip = 0; k_trip < 5; ++k_trip) {",
        "const uint16_t k = static_cast<uint16_t>(9 - k_trip * 2);",
        "out[k] = 0;",
        "}",
    ]


def test_branches_chain_and_a_parameter_may_share_the_kernels_name():
    @simd_vf
    def level(out: UBuf[int32], level: int32):
        if level > 0:
            out[0] = 1
        elif level < 0:
            level, out[0] = out[0], 2
        out[1] = level

    assert body_of(level) == [
        "if (level > 0) {",
        "out[0] = 1;",
        "} else if (level < 0) {",
        "level = out[0];",
        "out[0] = 2;",
        "}",
        "out[1] = level;",
    ]
    assert outcome(reimported(level.ir), (np.int32([7, 0]), -1))[0] == [np.int32([2, 7]).tobytes()]


def test_ops_on_types_that_only_the_c_api_takes_use_unsigned_lanes():
    @simd_vf
    def kernel(data: UBuf[bfloat16]):
        x, mask = LoadAlign(data), CreateMask[bfloat16]()
        y = vf.Squeeze(x, mask)
        StoreAlign(data, y, mask)

    assert "Squeeze((RegTensor<uint16_t>&)y, (RegTensor<uint16_t>&)x, mask);" in body_of(kernel)


def test_printf_has_the_devices_conversions():
    @simd_vf
    def kernel(data: UBuf[int32], n: int64, h: half):
        for i in range(2):
            vf.printf('%3d%% "%s" ??/ %X\t%.2e %s\n', i, n, n, h, LoadAlign(data))

    assert '#include "utils/debug/asc_printf.h"' in kernel.to_ascendc()
    assert body_of(kernel)[-3:-1] == [
        '__ubuf__ const char* format = "%d%% \\"%ld\\" ?\\077/ %lx\\t%f <RegTensor[int32]>\\n";',
        "printf(format, static_cast<int32_t>(i), n, static_cast<uint64_t>(n), static_cast<float>(h));",
    ]


@simd_callee
def take(src: UBuf[int32], left: uint32):
    return LoadAlign[PostLiteral.POST_MODE_UPDATE](src, 64), UpdateMask[int32](left)


@simd_vf
def rotates(dst: UBuf[int32], src: UBuf[int32], n: uint32):
    a, b, c = LoadAlign(src), LoadAlign(src + 64), LoadAlign(src + 128)
    first, behind = a, b
    for i in range(n):
        behind = a
        a, b, c = b, c, a + 1
        if i == 1:
            a, c = c, a
        elif i == 2:
            b = b + behind
    for k, x in enumerate((a, b, c, first, behind)):
        StoreAlign(dst + k * 64, x, CreateMask[int32]())


@simd_vf
def keeps_old_values(dst: UBuf[int32], src: UBuf[int32], n: uint32):
    start, total, x = src, n, LoadAlign(src)
    for i in range(n):
        old, seen = x, n
        tile, mask = take(src, n)
        vf.Add[MaskMergeMode.MERGING](x, tile, old, UpdateMask[int32](total))
        LoadAlign[PostLiteral.POST_MODE_UPDATE](tile, src, 8)
        n = n + 7
        i = i + 1
        StoreAlign(dst + i * 64, x - old + tile + int32(seen), mask)
    StoreAlign(dst, LoadAlign(start), UpdateMask[int32](n))


@simd_vf
def writes_through_views(dst: UBuf[int32], src: UBuf[int32], n: uint32):
    index, mask = RegTensor[uint32](), CreateMask[uint8]()
    vf.Arange(index.view(int32), 0)
    before = index.view(int16)
    vf.Add[MaskMergeMode.MERGING](index.view(uint8), index.view(uint8), index.view(uint8), UpdateMask[uint8](n))
    x = RegTensor[uint8]()
    LoadAlign[PostLiteral.POST_MODE_UPDATE](x, src.view(uint8), 32)
    pair = LoadAlign[int64, RegTraitNumTwo](src.view(int64))
    low = pair.reg[0]
    vf.Mull(pair.reg[1], pair.reg[0], pair.reg[0], index.view(int32), mask)
    vf.Add[MaskMergeMode.MERGING](pair.reg[1], low, x.view(int32), CreateMask[int32, vf.MaskPattern.M3]())
    StoreAlign(dst.view(int64), pair, mask)
    StoreAlign(dst.view(int16) + 256, before, mask)


@simd_vf
def streams_anew(dst: UBuf[int32], src: UBuf[int32], n: uint32):
    for i in range(uint16(n)):
        held, out = vf.UnalignRegForStore(), dst + i * 100
        vf.StoreUnAlign(out, LoadAlign(src, vf.CreateAddrReg[int32](i, 8)), held, 11)
        held, out = vf.UnalignRegForStore(), out + 21
        vf.StoreUnAlign(out, LoadAlign(src), held, 13)
        vf.StoreUnAlignPost(out, held, 0)


AWKWARD_NAMES = """
from typing import NamedTuple
from vfcompile import *
import vfcompile as vf

class struct(NamedTuple):
    int: uint32
    int_: uint32

@simd_vf
def switch(new: UBuf[int32], 源: UBuf[int32], NULL: struct):
    new_, __x, _X, uint16_t, Add, tmp, café, cafe = (
        NULL.int + 1, NULL.int_ + 2, NULL.int + 3, NULL.int + 4, NULL.int + 5, NULL.int + 6, NULL.int + 7, NULL.int + 8)
    for _ in range(new_):  # */ 注释 \\
        AscendC = LoadAlign(源) + int32(__x + _X * uint16_t + Add * tmp + café * cafe)  # ??/
        vfc_floordiv_int32 = int32(tmp) // -3  # a\x0cb\u2028c
        StoreAlign(new, (AscendC + 1) * vfc_floordiv_int32, CreateMask[int32]())
"""
HARD = [rotates, keeps_old_values, writes_through_views, streams_anew]


@pytest.mark.parametrize("kernel", HARD, ids=repr)
def test_values_outlive_their_variables(kernel):
    graph = reimported(kernel.ir)
    for n in (0, 1, 4):
        arguments = np.zeros(512, np.int32), np.arange(512, dtype=np.int32) ** 3, n
        before = outcome(kernel.ir, copy.deepcopy(arguments))
        assert before[2] is None and outcome(graph, arguments) == before


def test_awkward_names_are_changed_and_comments_stay_comments():
    kernel = kernel_from(AWKWARD_NAMES)
    code = kernel.to_ascendc()
    assert "void switch_(__ubuf__ int32_t* new_2, __ubuf__ int32_t* u6e90, struct_ NULL_)" in code
    assert "uint32_t new_ = NULL_.int_2 + 1;" in code and "uint32_t cafe = " in code and "uint32_t tmp = " in code
    assert [line for line in body_of(kernel) if line.startswith("//")] == [
        "// * / 注释 \\.",
        "// A hardware loop has at most 65535 trips, so this one is cut into runs.",
        "// ?? /",
        "// a b c",
    ]
    arguments = np.zeros(64, np.int32), np.arange(64, dtype=np.int32), (2, 3)
    assert outcome(reimported(kernel.ir), copy.deepcopy(arguments)) == outcome(kernel.ir, arguments)


def test_the_vendors_interface_accepts_these_kernels_without_a_warning(tmp_path, devkit_dir):
    stage_headers(devkit_dir, tmp_path)
    code = "".join(kernel.to_ascendc() for kernel in (*HARD, shift[int16], narrow, kernel_from(AWKWARD_NAMES)))
    gxx(tmp_path, code, "-fsyntax-only", "-D__NPU_ARCH__=3510", "-Werror=all", "-Werror=shadow")


def test_the_docstring_and_the_comments_go_with_their_code():
    @vf.simd_callee
    def put(out, value):
        # inside the helper
        out[0] = value

    @simd_vf
    def told(out: UBuf[int32], n: int32):
        """Fills `out`.

        Written by vfcompile? Then SetCtrlSpr<60, 60>(0); is only text. \\
        """
        # first,
        # and second
        for k in vf.static_range(2):
            put(out + k, n)  # at the call
        # the end
        out[5] = 1  # vf: ignore[scalar-overflow]

    code = told.to_ascendc()
    assert "// Fills `out`.\n//\n// Written by vfcompile? Then SetCtrlSpr<60, 60>(0); is only text. \\.\n//\n" in code
    assert [line for line in body_of(told) if line.startswith("//")] == [
        "// first,",
        "// and second",
        "// at the call",
        "// inside the helper",
        "// the end",
    ]
    assert reimported(told.ir).settings.ctrl == vf.Ctrl()


def test_a_narrow_sum_needs_only_the_cast_that_wraps_it():
    @simd_vf
    def step(out: UBuf[int32], offset: uint16):
        offset += 256
        out[0] = offset

    assert body_of(step)[0] == "offset = static_cast<uint16_t>(offset + 256);"
