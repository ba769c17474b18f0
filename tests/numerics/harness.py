"""Runs one instruction over many registers, on both engines."""

import numpy as np

from vfruntime.dtypes import PACKED, int64, uint8
from vfruntime.enums import CastTrait, Ctrl, MaskMergeMode, RegLayout, Settings
from vfruntime.ir.graph import For, Graph, Op, Parameter, Region, Value
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Role
from vfruntime.runnable import Runnable
from vfruntime.types import MASK_BITS, Kind, pointer_type, scalar_type

DEFAULT_CTRL = Ctrl()


def apply(variant, *operands, ctrl=DEFAULT_CTRL):
    """The results, with all lanes active. Each operand and result is an array with a row for each repetition.

    A register's row has its lanes, a scalar's has one element, and a mask's has 32 bytes.
    """
    repeats = len(operands[0])
    graph = _graph(variant, repeats, Settings(ctrl=ctrl))
    sources = [np.ascontiguousarray(operand) for operand in operands]
    native, interpreted = ([_empty(type_, repeats) for type_ in variant.result_types] for _ in range(2))
    graph(*sources, *native)
    graph.interpret(*sources, *interpreted)
    for ours, theirs in zip(native, interpreted, strict=True):
        assert ours.tobytes() == theirs.tobytes(), f"the engines differ on {variant}"
    return native


def apply_to_lanes(variant, *operands, ctrl=DEFAULT_CTRL):
    """The result of a lane-wise instruction on flat arrays of any length."""
    lanes, count = variant.result_types[0].lanes, len(operands[0])
    rows = [np.resize(operand, (-(-count // lanes), lanes)) for operand in operands]
    return apply(variant, *rows, ctrl=ctrl)[0].ravel()[:count]


def bits_of(array):
    return array.view(f"u{array.itemsize}")


def _row(type_):
    """The dtype and length of a value in memory."""
    if type_.kind is Kind.MASK:
        return uint8, MASK_BITS // 8
    return type_.dtype, type_.lanes if type_.kind is Kind.REG else 1


def _empty(type_, repeats):
    dtype, length = _row(type_)
    return np.zeros((repeats, length), dtype.dtype)


def _emit(region, key, *operands, **attrs):
    variant = TABLE[key].variant(**attrs)
    region.nodes.append(Op(variant, operands, [Value(type_) for type_ in variant.result_types]))
    return next(iter(region.nodes[-1].results), None)


def _graph(variant, repeats, settings):
    top, body, parameters = Region(), Region([Value(scalar_type(int64), "i")]), []
    everything = _emit(top, "CreateMask", T=uint8)

    def next_row(type_):
        dtype, length = _row(type_)
        array = Value(pointer_type(dtype), f"array{len(parameters)}")
        parameters.append(Parameter(array.name, (array,)))
        start = _emit(body, "mul", body.args[0], _emit(body, "const", T=int64, bits=length), T=int64)
        return _emit(body, "offset", array, start, T=dtype)

    def load(type_):
        key = {Kind.REG: "LoadAlign", Kind.MASK: "LoadAlign.mask", Kind.SCALAR: "load"}[type_.kind]
        return _emit(body, key, next_row(type_), T=_row(type_)[0])

    pairs = zip(variant.operands, variant.operand_types, strict=True)
    operands = [load(type_) if param.role is Role.DATA else everything for param, type_ in pairs]
    results = [Value(type_) for type_ in variant.result_types]
    body.nodes.append(Op(variant, operands, results))
    for result in results:
        key, masks = ("StoreAlign.mask", []) if result.type.kind is Kind.MASK else ("StoreAlign", [everything])
        _emit(body, key, next_row(result.type), result, *masks, T=_row(result.type)[0])
    top.nodes.append(For([_emit(top, "const", T=int64, bits=n) for n in (0, repeats, 1)], [], body, []))
    return Runnable(Graph(variant.instruction.name, parameters, top, settings))


def cast_elements(source, target, codes, mode, sat):
    """Cast each element, given and returned as bits, with CTRL set to obey `sat`. A 4-bit element is a nibble."""
    trait = CastTrait(RegLayout.ZERO, sat, MaskMergeMode.ZEROING, mode)
    variant = TABLE["Cast"].variant(T=target, U=source, cast_trait=trait)
    lanes = min(type_.lanes for type_ in (variant.operand_types[0], variant.result_types[0]))
    dense = np.resize(codes, (-(-len(codes) // lanes), lanes)).astype(f"u{source.size}")
    if source in PACKED:
        dense = dense[:, 0::2] | dense[:, 1::2] << 4
    spread = np.zeros((len(dense), variant.operand_types[0].lanes), dense.dtype)
    spread[:, :: spread.shape[1] // dense.shape[1]] = dense
    result = bits_of(apply(variant, spread.view(source.dtype), ctrl=Ctrl(bit60=False))[0])
    if target in PACKED:
        result = np.stack([result[:, ::4] & 15, result[:, ::4] >> 4], axis=-1).reshape(len(dense), lanes)
    return result[:, :: result.shape[1] // lanes].ravel()[: len(codes)]
