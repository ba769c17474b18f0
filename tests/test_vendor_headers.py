"""Our ops, enums and C functions against the vendor's headers. docs/ops/ explains each difference allowed here."""

import re
from enum import Enum

import pytest

import vfcompile as vf
from tests.capi.declared import c_type, variants
from vfcompile import capi
from vfcompile.capi.registry import FUNCTIONS
from vfcompile.operation import OPERATIONS
from vfruntime.dtypes import DType
from vfruntime.isa.spec import Access
from vfruntime.types import Kind

REG_HEADERS, C_HEADERS = "include/basic_api/reg_compute", "include/c_api/reg_compute"
C_BODIES = "impl/c_api/instr_impl/npu_arch_3510"
FUNCTION = r"__(?:simd_callee|aicore)__ inline (\w+) (\w+)\(([^)]*)\)"


def code_in(folder):
    """Every header under a folder as one line, without comments."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.h")))
    return " ".join(re.sub(r"//[^\n]*|/\*.*?\*/|__ubuf__", "", text, flags=re.DOTALL).split())


def items(listed):
    return [item.strip() for item in listed.split(",") if item.strip()]


def parameters(listed):
    """Each one's type and name."""
    return [re.fullmatch(r"(?:const )?(.*?) ?(\w+)", item).groups() for item in items(listed)]


def their_overload(templates, returned, name, listed):
    """Registers and scalars of any type are `reg` and `scalar`. The templates end at the first register type."""
    registers = {type_.rstrip("&") for type_, label in parameters(listed) if re.search(r"Reg\d?$|^index$", label)}
    arguments = []
    for type_, label in parameters(listed):
        if type_.rstrip("&") in registers:
            arguments.append("reg")
        elif label == "scalarValue" and len(type_) <= 2:
            arguments.append("scalar")
        else:
            arguments.append(re.sub(r"^\w+\*", "*", type_) if re.search(r"\*|_t", type_) else type_.rstrip("&"))
    written = []
    for template in items(templates):
        kind, label, default = re.fullmatch(r"(?:const )?(\w+)&? (\w+)(?: = (?:\w+::)?(\w+))?", template).groups()
        if label in registers:
            break
        written.append(("typename", None) if kind == "typename" else (kind, default))
    return name, returned, tuple(written), tuple(arguments)


def our_overload(entry):
    def argument(param):
        reference = "&" * (param.access is Access.INOUT)
        if param.kind is Kind.SCALAR:
            return "scalar" if param.name == "scalar" else param.dtype.cpp + reference
        return {Kind.REG: "reg", Kind.POINTER: f"*{reference}"}.get(param.kind, param.kind.value)

    def template(given):
        if isinstance(given.accepts, tuple):
            return "auto", given.default.name
        kind = {DType: "typename", int: "int16_t"}.get(given.accepts, given.accepts.__name__)
        return kind, given.default and given.default.name

    returned = [param.kind.value for param in entry.params if param.access is Access.RETURN] or ["void"]
    arguments = [argument(param) for param in entry.params if param.access is not Access.RETURN]
    return entry.name, *returned, tuple(template(t) for t in entry.templates if t.written), tuple(arguments)


@pytest.fixture(scope="module")
def reg_code(devkit_dir):
    return code_in(devkit_dir / REG_HEADERS)


def test_reg_overloads_are_the_same(reg_code):
    code = reg_code.replace("const CastTrait& trait = castTrait", "const CastTrait& trait")  # no pair takes it
    code = code.replace("T*& srcAddr, AddrReg& areg", "T* srcAddr, AddrReg& areg")  # these pointers never move
    code = re.sub(r"T\*& (dstAddr, [^)]*AddrReg& areg)", r"T* \1", code)
    found = re.findall(rf"(?:template <([^>]*)> )?{FUNCTION};", code)
    assert len(found) == len(re.findall(r"inline \w+ \w+\(", code)) > 100
    theirs = {their_overload(*declaration) for declaration in found}
    ours = {our_overload(o.instruction) for operation in OPERATIONS.values() for o in operation.overloads}
    assert theirs == ours


def test_enums_have_the_same_members(reg_code):
    absent = set()
    for name, listed in re.findall(r"enum class (\w+) \{(.*?)\}", reg_code):
        members = [item.partition(" ")[0] for item in items(listed)]
        ours = list(getattr(vf, name).__members__) if hasattr(vf, name) else []
        assert set(ours) <= set(members)
        absent |= {member for member in members if member not in ours} if ours else {name}
    unused = {"ReciprocalAlgo", "RsqrtAlgo", "StoreMode", "RoundControl"}
    assert absent == unused | {f"BIN{k}" for k in range(2, 8)}


@pytest.mark.parametrize("name", [name for name in vf.__all__ if name.endswith(("SpecificMode", "CastTrait"))])
def test_options_have_the_same_fields_and_defaults(reg_code, name):
    body = re.search(rf"struct {name} \{{(.*?)\}}", reg_code)[1]
    defaults = getattr(vf, name)._field_defaults.items()
    ours = [(field, value.name if isinstance(value, Enum) else str(value).lower()) for field, value in defaults]
    assert re.findall(r"(\w+) = (?:\w+::)?(\w+);", body) == ours


def comparable(name, types):
    """C's block strides have 16 bits, and its flushes take the unaligned register by value."""
    text = ", ".join(types).replace("int4b_t", "int4x2_t").replace("store_unalign&", "store_unalign")
    return f"{name}({text.replace('uint16_t, uint16_t, vector_bool', 'uint32_t, uint32_t, vector_bool')})"


@pytest.fixture(scope="module")
def c_declarations(devkit_dir):
    """Those that are not deprecated."""
    code = code_in(devkit_dir / C_HEADERS)
    found = re.findall(rf"(\]\] )?{FUNCTION};", code)
    assert len(found) == code.count(" inline ") > 2000
    return {comparable(name, [t for t, _ in parameters(listed)]) for old, _, name, listed in found if not old}


def our_c_declarations():
    return {
        comparable(name, [c_type(overload, variant, slot) for slot in overload.slots])
        for name, function in FUNCTIONS.items()
        for overload in function.overloads
        for variant in variants(overload)
    }


def test_every_c_declaration_is_ours(c_declarations):
    assert {text for text in c_declarations - our_c_declarations() if not text.startswith("asc_set_va_reg(")} == {
        "asc_loadalign_postupdate(vector_bool&, uint32_t*&)",
        "asc_storeunalign_postupdate(uint8_t*&, vector_store_unalign, vector_bool)",
    }


def test_we_accept_what_c_declares_and_little_more(c_declarations):
    names = {text.partition("(")[0] for text in c_declarations}
    extra = {text for text in our_c_declarations() - c_declarations if text.partition("(")[0] in names}
    with_position = {text for text in extra if text.replace(", int16_t)", ")") in c_declarations}
    assert extra - with_position == {
        "asc_duplicate(vector_fp8_e8m0_t&, vector_fp8_e8m0_t, vector_bool)",
        "asc_duplicate_scalar(vector_fp8_e8m0_t&, fp8_e8m0_t, vector_bool)",
        "asc_loadalign_postupdate(vector_bool&, uint32_t*&, int32_t)",
        "asc_store(half*, vector_half, uint32_t)",
        "asc_storeunalign_post(hifloat8_t*, vector_store_unalign)",
        "asc_storeunalign_postupdate(hifloat8_t*, vector_store_unalign, vector_hifloat8_t)",
    }


def test_c_macros_and_types_are_ours(devkit_dir):
    macros = re.findall(r"#define (asc_\w+)", code_in(devkit_dir / C_HEADERS))
    types = re.findall(r"using (\w+) = vector_", code_in(devkit_dir / C_BODIES / "utils_impl"))
    assert macros and types and {*macros, *types} <= set(capi.__all__)


def test_a_conversion_has_the_options_that_the_vendor_passes(devkit_dir):
    roundings = dict(zip("RAFCZOH", ("RINT", "ROUND", "FLOOR", "CEIL", "TRUNC", "ODD", "HYBRID"), strict=True))
    meanings = {
        **{f"ROUND_{letter}": vf.RoundMode[f"CAST_{name}"] for letter, name in roundings.items()},
        **{
            f"PART_{part}": vf.RegLayout(k)
            for k, part in (*enumerate(("EVEN", "ODD")), *((k, f"P{k}") for k in range(4)))
        },
        "RS_ENABLE": vf.SatMode.SAT,
        "RS_DISABLE": vf.SatMode.NO_SAT,
    }
    code = code_in(devkit_dir / C_BODIES / "vector_compute_impl" / "vconv")
    bodies = dict(re.findall(r"void (asc_\w+)_impl\([^)]*\) \{(.*?)\}", code))
    casts = {
        name: f.overloads[0].attrs["cast_trait"]
        for name, f in FUNCTIONS.items()
        if re.match(r"asc_[a-z0-9]+2[a-z]", name)
    }
    differing = set()
    for name, trait in casts.items():
        theirs = {meanings[word] for word in re.findall(r"\w+", bodies[name]) if word in meanings}
        if theirs != {value for value in trait if value.name not in ("UNKNOWN", "ZEROING")}:
            differing.add(name)
    assert len(casts) > 400
    assert differing == {"asc_bfloat162half_rn", "asc_bfloat162half_rn_sat"}  # they round up, against their page
