# Written by `python -m tools.generate`.
# ruff: noqa
# fmt: off
from vfcompile.kernel_types import *
from vfcompile.compare import (Comparison, compare)
from vfcompile.kernel import (Kernel, simd_vf)
from vfcompile.language import (CeilDivision, bitcast, printf, simd_callee, sizeof, static_assert, static_range)
from vfcompile.ops import *
from vfcompile.sweep import (Sweep, sweep)
from vfruntime import (ArgumentError, CompileError, Error, ExecutionError, Graph, HazardWarning, parse_ir)
from vfruntime.codec import (decode, encode)
from vfruntime.dtypes import (DType)
from vfruntime.enums import (CMPMODE, CastTrait, Ctrl, DataCopyMode, DivAlgo, DivSpecificMode, ExpAlgo, ExpSpecificMode,
    GatherMaskMode, HighLowPart, HistogramsBinType, HistogramsType, IndexOrder, LnAlgo, LnSpecificMode, LoadDist,
    Log2Algo, Log2SpecificMode, Log10Algo, Log10SpecificMode, LogAlgo, LogSpecificMode, MaskDist, MaskMergeMode,
    MaskPattern, MemType, PairReduce, PostLiteral, ReduceType, RegLayout, RegTrait, RoundMode, SatMode,
    SpecialPurposeReg, SqrtAlgo, SqrtSpecificMode, StoreDist)

__all__ = ['AddrReg', 'ArgumentError', 'CMPMODE', 'CastTrait', 'CeilDivision', 'Comparison', 'CompileError', 'Const',
    'Ctrl', 'DType', 'DataCopyMode', 'DivAlgo', 'DivSpecificMode', 'Error', 'ExecutionError', 'ExpAlgo',
    'ExpSpecificMode', 'GatherMaskMode', 'Graph', 'HazardWarning', 'HighLowPart', 'HistogramsBinType', 'HistogramsType',
    'IndexOrder', 'Kernel', 'LnAlgo', 'LnSpecificMode', 'LoadDist', 'Log10Algo', 'Log10SpecificMode', 'Log2Algo',
    'Log2SpecificMode', 'LogAlgo', 'LogSpecificMode', 'MaskDist', 'MaskMergeMode', 'MaskPattern', 'MaskReg', 'MemType',
    'PairReduce', 'PostLiteral', 'ReduceType', 'Ref', 'RegLayout', 'RegTensor', 'RegTrait', 'RegTraitNumOne',
    'RegTraitNumTwo', 'RoundMode', 'SatMode', 'SpecialPurposeReg', 'SqrtAlgo', 'SqrtSpecificMode', 'StoreDist', 'Sweep',
    'UBuf', 'UnalignRegForLoad', 'UnalignRegForStore', 'bfloat16', 'bitcast', 'bool_', 'compare', 'complex32',
    'complex64', 'decode', 'encode', 'float16', 'float32', 'fp4x2_e1m2', 'fp4x2_e2m1', 'fp8_e4m3fn', 'fp8_e5m2',
    'fp8_e8m0', 'half', 'hifloat8', 'int16', 'int32', 'int4x2', 'int64', 'int8', 'lanes', 'parse_ir', 'printf',
    'simd_callee', 'simd_vf', 'sizeof', 'static_assert', 'static_range', 'sweep', 'uint16', 'uint32', 'uint64', 'uint8',
    'Abs', 'AbsSub', 'Add', 'AddC', 'Adds', 'And', 'Arange', 'Axpy', 'Cast', 'ClearSpr', 'Compare', 'Compares',
    'CreateAddrReg', 'CreateMask', 'DeInterleave', 'Div', 'Duplicate', 'Exp', 'ExpSub', 'Gather', 'GatherB', 'GetSpr',
    'Histograms', 'Interleave', 'LeakyRelu', 'Ln', 'Load', 'LoadAlign', 'LoadUnAlign', 'LoadUnAlignPre', 'LocalMemBar',
    'Log', 'Log10', 'Log2', 'MaskGenWithRegTensor', 'Max', 'Maxs', 'Min', 'Mins', 'Move', 'MoveMask', 'Mul',
    'MulAddDst', 'MulDstAdd', 'Mull', 'Muls', 'MulsCast', 'Neg', 'Not', 'Or', 'Pack', 'PairReduceElem', 'Prelu',
    'Reduce', 'ReduceDataBlock', 'Relu', 'Scatter', 'Select', 'SetVectorMask', 'ShiftLeft', 'ShiftLefts', 'ShiftRight',
    'ShiftRights', 'Sqrt', 'Squeeze', 'Store', 'StoreAlign', 'StoreUnAlign', 'StoreUnAlignPost', 'Sub', 'SubC',
    'Truncate', 'UnPack', 'Unsqueeze', 'UpdateMask', 'Xor']
