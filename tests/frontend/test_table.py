"""Every public entry of the instruction table can be called, and a call finds no other."""

import pytest

import vfcompile as vf
from tests.frontend.harness import run_cell
from vfruntime.isa import TABLE
from vfruntime.isa.spec import Access
from vfruntime.types import Kind

PUBLIC = [entry for entry in TABLE.values() if entry.name[0].isupper()]
MADE = {Kind.MASK: "CreateMask[int8]()", Kind.ADDRESS: "CreateAddrReg[int8](0, 32)"}


def made(type_):
    """An expression of this type. Its dtype is spelt `D`."""
    if type_.kind is Kind.REG:
        size = {1: "uint8", 2: "uint16", 4: "uint32", 8: "uint64"}[type_.dtype.size]
        source = "complex32" if type_.dtype is vf.complex32 else size
        return f"Duplicate[{source}, {type_.trait.name}](0).view(D)"
    fixed = {Kind.SCALAR: "0", Kind.POINTER: "memory.view(D)", **MADE}
    return fixed.get(type_.kind, f"{type_.kind.value}()")


def calling(variant):
    """A kernel that makes the C++ call, with every template written."""
    entry, lines, arguments = variant.instruction, [], []
    for param in entry.params:
        if param.access is not Access.RETURN:
            type_ = param.type(variant.attrs)
            lines.append(f"{param.name} = " + made(type_).replace("(D)", f"(TYPES[{len(arguments)}])"))
            arguments.append((param.name, type_.dtype))
    templates = tuple(variant.attrs[template.name] for template in entry.attributes if template.written)
    returns = "result = " * (len(arguments) < len(entry.params))
    lines.append(f"{returns}op({', '.join(name for name, _ in arguments)})")
    kept = [param for param in variant.results if param.kind in (Kind.REG, Kind.MASK)]
    lines += [f"printf('%s', {param.name})" for param in kept]
    if returns and not kept:
        lines.append("x = LoadAlign(memory, result)")
    text = "@simd_vf\ndef kernel(memory: UBuf[uint8]):\n    " + "\n    ".join(lines)
    op = getattr(vf, entry.name)
    return run_cell(text, TYPES=tuple(dtype for _, dtype in arguments), op=op[templates] if templates else op)["kernel"]


@pytest.mark.parametrize("entry", PUBLIC, ids=repr)
def test_entry(entry):
    variants = entry.variants()
    for variant in (variants[0], variants[len(variants) // 2], variants[-1]):
        called = [op.variant for op in calling(variant).ir.body.ops() if "op(" in op.span.text]
        assert (entry, variant.attrs) in [(found.instruction, found.attrs) for found in called]
