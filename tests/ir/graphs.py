"""Small graphs, written as IR text so that the machine is tested without the compiler."""

from vfruntime import parse_ir


def text_of(parameters, body):
    """Statement n of the body claims to come from line n of k.py."""
    lines = ["vfcompile-ir 1", f"kernel k({parameters}) {{"]
    for number, line in enumerate(map(str.strip, body.strip().splitlines()), 1):
        if not line.startswith(("}", "yield")):
            lines.append(f'@{number} "statement" in "k.py"')
            line = f"{line[:-1]} @1:10 {{" if line.endswith("{") else f"{line} @1:10"
        lines.append(line)
    return "\n".join([*lines, "}"])


def graph_of(parameters, body=""):
    return parse_ir(text_of(parameters, body))


COPY = graph_of(
    "%dst: UBuf[int32], %src: UBuf[int32], %count: uint32, %repeats: uint16",
    """
    %zero: uint16 = const[T=uint16, bits=0]()
    %one: uint16 = const[T=uint16, bits=1]()
    %step: int32 = const[T=int32, bits=64]()
    %a: UBuf[int32], %b: UBuf[int32], %c: uint32 = for %i: uint16 in range(%zero, %repeats, %one) with {carried} {{
      %x: RegTensor[int32], %p'1: UBuf[int32] = LoadAlign.post[T=int32, {update}](%p, %step)
      %m: MaskReg, %n'1: uint32 = UpdateMask[T=int32](%n)
      %q'1: UBuf[int32] = StoreAlign.post[T=int32, {update}](%q, %x, %step, %m)
      yield %p'1, %q'1, %n'1
    }}
    """.format(carried="%p = %src, %q = %dst, %n = %count", update="postMode=PostLiteral.POST_MODE_UPDATE"),
)
