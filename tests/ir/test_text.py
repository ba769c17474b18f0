"""Printing, parsing and drawing."""

import codecs
import pickle
import random
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ir.graphs import text_of
from vfruntime import CompileError, Error, parse_ir
from vfruntime.diagnostics import Span
from vfruntime.dtypes import int8
from vfruntime.enums import Settings
from vfruntime.ir.graph import Graph, Op, Parameter, Region, Value
from vfruntime.ir.parser import MAX_TEXT_BYTES
from vfruntime.isa import TABLE
from vfruntime.runnable import Runnable
from vfruntime.types import Kind, scalar_type

# Users keep IR files, so this one must open for ever. Never edit it.
SAMPLE = (Path(__file__).parent / "version_1.vfir").read_text(encoding="utf-8")


def test_the_stored_sample_runs(run):
    dst = np.zeros(100, np.float16)
    run(parse_ir(SAMPLE), dst, np.arange(100, dtype=np.float32), (100, True))
    assert dst.tolist() == [k / 2 for k in range(100)]


def test_the_stored_sample_prints_and_pickles_as_itself():
    graph = parse_ir(SAMPLE)
    assert str(graph) == str(pickle.loads(pickle.dumps(graph))) == SAMPLE
    span = next(op.span for op in graph.body.ops() if op.instruction.key == "Muls")
    assert (str(span), str(span.caller)) == ("helpers.py:3:12", "缩放.py:12:17")


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n"),
        codecs.BOM_UTF8.decode() + SAMPLE,
        re.sub(r"(?m)^ +", "\t", SAMPLE).rstrip(),
        "# 注释\n" + SAMPLE.replace("\n", "  # 注释\n\n"),
    ],
    ids=["crlf", "bom", "tabs", "comments"],
)
def test_the_way_a_file_was_saved_does_not_matter(saved):
    assert str(parse_ir(saved)) == SAMPLE


def holding(variant):
    """A graph whose last op is the variant."""
    operands, parameters, nodes = list(map(Value, variant.operand_types)), [], []
    for value in operands:
        kind, dtype, trait = value.type
        if kind in (Kind.SCALAR, Kind.POINTER):
            parameters.append(Parameter(f"p{len(parameters)}", (value,)))
        else:
            nodes.append(Op(TABLE[f"undefined.{kind.name.lower()}"].variant(T=dtype, trait=trait), [], [value]))
    nodes.append(Op(variant, operands, list(map(Value, variant.result_types))))
    return Runnable(Graph("k", parameters, Region(nodes=nodes), Settings()))


def test_the_variants_of_every_op_round_trip():
    for entry in TABLE.values():
        variants = entry.variants()
        for variant in variants[:: len(variants) // 4 + 1]:
            assert repr(parse_ir(str(holding(variant))).body.nodes[-1].variant) == repr(variant)


@given(st.text(), st.text(), st.text(min_size=1))
def test_any_name_or_source_line_stays_text(name, line, file):
    value, span = Value(scalar_type(int8), name), Span(file, 1, 2, 3, line)
    ops = [
        Op(TABLE["print"].variant(text=line), [], [], span),
        Op(TABLE["neg"].variant(T=int8), [value], [Value(value.type, name)]),
    ]
    graph = Runnable(Graph(file, [Parameter(line, (value,))], Region(nodes=ops), Settings()))
    parsed = parse_ir(str(graph))
    assert (parsed.name, parsed.parameters[0].name, parsed.inputs[0].name) == (file, line, name)
    assert (parsed.body.nodes[0].span, parsed.body.nodes[0].attrs["text"]) == (span, line)
    assert not set('"\\') & set(re.sub(r'"(?:[^"\\]|\\.)*"', "", graph.to_dot()))


def test_the_drawing_has_ops_frames_and_back_edges():
    dot = parse_ir(SAMPLE).to_dot()
    assert 'label="LoadAlign[T=float32]\\nline 9"' in dot
    assert (dot.count("subgraph cluster_"), dot.count("style=dashed"), dot.count("{")) == (3, 1, dot.count("}"))
    assert set(re.findall(r"(n\d+) ->", dot)) <= set(re.findall(r"(?m)^  (n\d+) \[label", dot))


@pytest.mark.parametrize(
    ("old", "new", "line", "column", "message"),
    [
        ("vfcompile-ir 1", "import os", 1, 1, "starts with `vfcompile-ir 1`"),
        ("vfcompile-ir 1", "vfcompile-ir 2", 1, 14, "format 2"),
        ("bit60=False", "bit60=7", 3, 47, "`bit60` must be a bool"),
        ('"wrap"', '"spin"', 5, 1, "`signed_shift` must be"),
        ("= mul[", "= mull[", 14, 17, "expected an op, found `mull`"),
        ("mul[T=int64]", "mul[T=bool]", 14, 17, "does not take bool"),
        ("mul[T=int64]", "mul[Z=int64]", 14, 21, "expected `T`"),
        ("(%3, %4)", "(%3, %44)", 14, 34, "already defined"),
        ("(%3, %4)", "(%3, %i)", 14, 5, r"operands of mul must be \(int64, int64\), not \(int64, uint16\)"),
        ("%5: int64", "%4: int64", 14, 5, "defined twice"),
        ("%5: int64", "%5: int32", 14, 5, "results of mul"),
        ("yield %x\n", "yield %x'2\n", 20, 5, "outside its region"),
        ("yield %x\n", "yield %m\n", 20, 5, "yields must be"),
        ("if %tile.halve", "if %i", 20, 5, "condition must be"),
        ("range(%0, %1, %2)", "range(%0, %1, %src)", 10, 3, "integer scalars"),
        ("%count: uint32 = for", "for", 10, 3, "loop's results"),
        ("%dst: UBuf[half], %src", "%dst: MaskReg, %src", 5, 1, "must be a pointer"),
        ("  }\n}\n", "  }\n", 34, 1, "expected `}`"),
    ],
)
def test_a_mistake_is_located(old, new, line, column, message):
    with pytest.raises(CompileError, match=message) as error:
        parse_ir(SAMPLE.replace(old, new, 1), "saved.vfir")
    assert (error.value.file, error.value.line, error.value.column) == ("saved.vfir", line, column)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: "中" * (MAX_TEXT_BYTES // 2), "8 MiB"),
        (lambda: text_of("%c: bool", "if %c {\n" * 5000), "16 deep"),
        (lambda: text_of(", ".join(f"%p{k}: UBuf[int8]" for k in range(256)), ""), "255 arrays"),
        (lambda: "vfcompile-ir 1\nSettings(" + "ctrl=Settings(" * 5000, "must be a Ctrl"),
        (lambda: "vfcompile-ir 1\n" + '@1 "" from ' + '@1 "" @1:1 from ' * 5000, "64 callers"),
        (lambda: "vfcompile-ir " + "9" * 5000, "at most 9 digits"),
        (lambda: "vfcompile-ir 1\nkernel " + '"\\' * 100_000, "expected"),
    ],
)
def test_limits(text, message):
    with pytest.raises(CompileError, match=message):
        parse_ir(text())


def test_mutated_text_raises_only_our_errors_and_stays_in_its_arrays():
    rng, pieces = random.Random(1), re.findall(r"%[\w.']+|[\w.]+|\s+|.", SAMPLE)
    extras = ["", "\n", "\0", "\ud800", "²", '"', "%", '%"', "{", "255", "65535", "9223372036854775807", "uint8"]
    ran = 0
    for _ in range(800):
        mutated = list(pieces)
        for place in rng.sample(range(len(pieces)), rng.randint(1, 2)):
            alike = [piece for piece in pieces if piece[0] == pieces[place][0]]
            mutated[place] = rng.choice(rng.choice([alike, alike, pieces, extras]))
        fenced = np.zeros(300, np.float16)
        try:
            graph = parse_ir("".join(mutated))
            assert str(parse_ir(str(graph))) == str(graph)
            with warnings.catch_warnings(action="ignore"):
                graph.interpret(fenced[100:200], np.ones(100, np.float32), (100, True))
            ran += 1
        except Error as error:
            assert str(error)
        assert not fenced[:100].any() and not fenced[200:].any()
    assert 50 < ran < 750
