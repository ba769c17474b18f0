"""Runs the code that we write for AVX-512 on a host that has only AVX2.

Each AVX-512 intrinsic becomes a loop over its lanes, after Intel's description, and LLVM splits the wide vectors.
That tests our own choices for these targets, though not the instructions that LLVM would select.
"""

import re
from unittest import mock

from vfruntime.native import Compiled, jit
from vfruntime.native.targets import host

_CALL = re.compile(r"call <(\d+) x (\w+)> @llvm\.x86\.avx512\.([a-z0-9.]+)\((.*)\)$", re.MULTILINE)
_TYPE = re.compile(r"(?:^|, )(<\d+ x \w+>|i\d+) (?:<[^>]*>|splat \([^)]*\)|[^,]*)")

# Each makes %next from %so.far, for lane %k. The operands are %a0, %a1 and so on, and %x is lane %k of the first.
_PLACE = "\n%next = insertelement {vector} %so.far, {lane} %y, i32 %k"
_STEPS = {
    "fpclass": """%size = call float @llvm.fabs(float %x)
        %small = fcmp olt float %size, 0x3810000000000000
        %some = fcmp one float %x, 0.0
        %subnormal = and i1 %small, %some
        %asked = icmp eq i32 %a1, 32
        %y = and i1 %subnormal, %asked"""
    + _PLACE,
    "mask.fixupimm": """%source = extractelement {vector} %a1, i32 %k
        %answers = extractelement <16 x i32> %a2, i32 %k
        %nan = fcmp uno float %source, %source
        %digits = select i1 %nan, i32 u0xFF, i32 u0xFFFFFF00
        %answer = and i32 %answers, %digits
        %keeps = icmp eq i32 %answer, 0
        %both = select i1 %keeps, {vector} %a0, {vector} %a1
        %y = extractelement {vector} %both, i32 %k"""
    + _PLACE,
    "mask.cvtps2dq": """%one = insertelement <4 x float> poison, float %x, i32 0
        %y = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %one)"""
    + _PLACE,
    "permvar": """%index = extractelement {vector} %a1, i32 %k
        %low = urem {lane} %index, {count}
        %y = extractelement {vector} %a0, {lane} %low"""
    + _PLACE,
    "pshuf": """%index = extractelement {vector} %a1, i32 %k
        %low = and i8 %index, 15
        %within = zext i8 %low to i32
        %quarter = and i32 %k, 48
        %place = or i32 %quarter, %within
        %found = extractelement {vector} %a0, i32 %place
        %zeroes = icmp slt i8 %index, 0
        %y = select i1 %zeroes, i8 0, i8 %found"""
    + _PLACE,
    "mask.compress": """%active = extractelement <{count} x i1> %a2, i32 %k
        %before = icmp ult <{count} x i32> %lanes, %ks
        %earlier = and <{count} x i1> %before, %a2
        %bits = bitcast <{count} x i1> %earlier to i{count}
        %place = call i{count} @llvm.ctpop(i{count} %bits)
        %placed = insertelement {vector} %so.far, {lane} %x, i{count} %place
        %next = select i1 %active, {vector} %placed, {vector} %so.far""",
}

_LOOP = """
define private {vector} @{name}({parameters}) {{
entry:
  %lanes = call <{count} x i32> @llvm.stepvector()
  br label %each
each:
  %k = phi i32 [0, %entry], [%following, %each]
  %ks = phi <{count} x i32> [zeroinitializer, %entry], [%all.following, %each]
  %so.far = phi {vector} [zeroinitializer, %entry], [%next, %each]
  %x = extractelement {first} %a0, i32 %k
  {step}
  %following = add i32 %k, 1
  %all.following = add <{count} x i32> %ks, splat (i32 1)
  %more = icmp ult i32 %following, {count}
  br i1 %more, label %each, label %done
done:
  ret {vector} %next
}}"""


def _with_loops(text):
    definitions = {}

    def replaced(call):
        count, lane, intrinsic, operands = call.groups()
        name, types = f"{intrinsic}.{lane}", _TYPE.findall(operands)
        shape = {"vector": f"<{count} x {lane}>", "lane": lane, "count": count}
        (step,) = (step.format(**shape) for prefix, step in _STEPS.items() if intrinsic.startswith(prefix))
        parameters = ", ".join(f"{type_} %a{k}" for k, type_ in enumerate(types))
        definitions[name] = _LOOP.format(name=name, parameters=parameters, first=types[0], step=step, **shape)
        return f"call {shape['vector']} @{name}({operands})"

    return _CALL.sub(replaced, text) + "".join(definitions.values())


def emulated(graph, target):
    emit = jit.emit
    with mock.patch.object(jit, "emit", lambda text, _: emit(_with_loops(text), host())):
        return Compiled(graph, target)
