"""Pointers and LocalTensors: moving them, and seeing them as other types."""

from dataclasses import replace

from . import api, expressions, library
from .model import UINT8, Binding, Callables, Name, Pointer, Scalar, Tensor, Value
from .syntax import Untranslatable

ADDRESS_BITS = Pointer(UINT8, is_integer=True)


def moved(symbol: str, pointer: Value, distance: Value) -> Value:
    if symbol not in ("+", "-") or not isinstance(distance.type, Scalar):
        raise Untranslatable("a pointer can only be moved by an integer")
    if isinstance(pointer.type, Pointer) and pointer.type.is_void:
        raise Untranslatable("cast this `void*` before moving it")
    text = f"{pointer.within(Binding.SUM)} {symbol} {distance.within(Binding.PRODUCT)}"
    return Value(text, pointer.type, Binding.SUM)


def viewed(value: Value, type_: Pointer | Tensor) -> Value:
    """The same address as a `type_`. One view replaces another."""
    value = value.operand or value
    assert isinstance(value.type, Pointer | Tensor)
    if value.type.element == type_.element:
        return replace(value, type=type_)
    text = f"{value.within(Binding.ATOM)}.view({type_.element.text})"
    return Value(text, type_, variable=value.variable, operand=value)


def tensor_method(tensor: Value, name: Name) -> Callables:
    def address(values: list[Value]) -> Value:
        """On the device this is an integer, so what is added to it counts bytes."""
        return viewed(moved("+", tensor, values[0]) if values else replace(tensor, variable=None), ADDRESS_BITS)

    assert isinstance(tensor.type, Tensor)
    pointer = Pointer(tensor.type.element)
    if name.text == "GetPhyAddr":
        return Callables(address, lambda: api.no_value(name.text))
    if name.text == "GetValue":
        return api.function(name.text, 1, lambda index: expressions.element(viewed(tensor, pointer), index))
    if name.text == "ReinterpretCast" and name.arguments:
        type_ = Tensor(library.element(name.arguments[0]))
        return api.function(name.text, 0, lambda: viewed(tensor, type_))
    raise Untranslatable(f"a kernel cannot call a LocalTensor's `{name.text}`")
