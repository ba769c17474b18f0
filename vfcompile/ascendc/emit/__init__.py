"""Writes an op-graph as an Ascend C vector function."""

from pathlib import PurePath

from vfruntime.enums import Ctrl
from vfruntime.ir.graph import Graph, Parameter
from vfruntime.isa.spec import Effect

from .calls import is_c_only
from .expressions import spelled
from .plan import Plan
from .prepare import Prepared
from .remarks import docstring
from .statements import Statements
from .text import INDENT, Names, comment, wrapped
from .variables import Variable, Variables

__all__ = ["emit"]


def emit(graph: Graph) -> str:
    """A C++ file that defines the function, and the structs and helpers that it needs."""
    prepared = Prepared(graph)
    plan = Plan(prepared.body)
    inner = (value for region in plan.place for value in getattr(region, "args", ()))
    own = [value.name for value in (*plan.source, *inner)]
    names = Names([*own, *(name for one in graph.parameters for name in (one.name, one.struct))])
    name = Names([]).claim(graph.name)
    variables = Variables(plan, names)
    structs: dict[tuple[str, ...], str] = {}
    parameters = [_parameter(parameter, variables, structs) for parameter in graph.parameters]
    statements = Statements(variables, prepared.notes)
    statements.region(prepared.body)

    includes = {
        "c_api/asc_simd.h": any(is_c_only(op.instruction) for op in graph.body.ops()),
        "kernel_operator.h": True,
        "utils/debug/asc_printf.h": Effect.PRINT in graph.effects,
    }
    declarations = [line for one in statements.calls.options + variables.registers for line in wrapped(one, 1)]
    function = [
        *_heading(graph, f"asc_vf_call<{name}>({', '.join(argument for _, argument in parameters)});"),
        *wrapped(f"__simd_vf__ inline void {name}({', '.join(map(' '.join, parameters))})", 0),
        "{",
        *declarations,
        *[""] * bool(declarations),
        *variables.lines,
        "}",
    ]
    sections = [
        "\n".join(f'#include "{header}"' for header, is_needed in includes.items() if is_needed),
        *("\n".join([f"struct {struct} {{", *fields, "};"]) for (_, *fields), struct in structs.items()),
        *statements.helpers.definitions.values(),
        "\n".join(function),
    ]
    return "\n\n".join(sections) + "\n"


def _parameter(parameter: Parameter, variables: Variables, structs: dict[tuple[str, ...], str]) -> tuple[str, str]:
    """Its type and name. `structs` leads from a struct's name in Python and its fields to its name in C++."""
    if not parameter.struct:
        (value,) = parameter.values
        variable = variables.find(parameter.name, value.type, lambda _: False, own=True)
        variable.declared = True
        variables.bind(value, variable)
        return spelled(value.type), variable.name
    name, members, fields = variables.names.claim(parameter.name, own=True), Names(parameter.fields), []
    for field, value in zip(parameter.fields, parameter.values, strict=True):
        member = members.claim(field, own=True)
        fields.append(f"{INDENT}{spelled(value.type)} {member};")
        variable = Variable(f"{name}.{member}", value.type)
        variable.is_fixed = True
        variables.bind(value, variable)
    key = parameter.struct, *fields
    if key not in structs:
        structs[key] = variables.names.claim(parameter.struct, own=True)
    return structs[key], name


def _heading(graph: Graph, call: str) -> list[str]:
    """The importer finds CTRL settings by the first words."""
    origin = f" from {PurePath(graph.span.file).name}" if graph.span.line else ""
    settings = [
        f"AscendC::SetCtrlSpr<{field[3:]}, {field[3:]}>({int(bit)});"
        for field, bit, usual in zip(Ctrl._fields, graph.settings.ctrl, Ctrl(), strict=True)
        if bit != usual
    ]
    usage = "Set CTRL first, and restore it afterwards:" if settings else "Call it as:"
    about = docstring(graph.span)
    ours = [f"Written by vfcompile{origin}. {usage}", *(INDENT + line for line in (*settings, call))]
    return [comment(line) for line in (*about, *[""] * bool(about), *ours)]
