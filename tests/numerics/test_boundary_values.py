"""The vendor's table of boundary values, on both engines."""

import json
import math
from collections import defaultdict

import numpy as np
import pytest

from tests.numerics.harness import apply, cast_elements
from tests.oracle import casts as oracle
from tests.oracle.floats import FORMATS
from vfruntime.dtypes import as_dtype
from vfruntime.enums import CMPMODE, Ctrl, PairReduce, ReduceType, RoundMode, SatMode
from vfruntime.isa import TABLE
from vfruntime.isa.cast_pairs import element_bits
from vfruntime.types import Kind

NAMES = {
    "int4": "int4x2",
    "float4_e2m1fn": "fp4x2_e2m1",
    "float4_e1m2": "fp4x2_e1m2",
    "float8_e4m3fn": "fp8_e4m3fn",
    "float8_e5m2": "fp8_e5m2",
    "float8_e8m0fnu": "fp8_e8m0",
}
CTRL = {"expected": Ctrl(), "expected_saturating": Ctrl(bit48=False, bit53=True)}
SAT = {"expected": SatMode.NO_SAT, "expected_saturating": SatMode.SAT}
INSTRUCTIONS = """
    Abs AbsSub Add AddC Adds Arange Axpy Cast Compare Compares Div Exp ExpSub LeakyRelu Ln Log Log10 Log2 Max Maxs Min
    Mins Mul MulAddDst MulDstAdd Mull Muls MulsCast Neg PairReduceElem Prelu Reduce ReduceDataBlock Relu Sqrt Sub SubC
    Truncate
""".split()  # noqa: SIM905

# The table has 256, which is 1 ULP above the correctly rounded root.
CORRECTED = {("Sqrt", "float16", "65504.0"): "255.875"}


@pytest.fixture(scope="module")
def rows(data_dir):
    return json.loads((data_dir / "boundary-values.json").read_text(encoding="utf-8"))


def dtype_named(name):
    return as_dtype(NAMES.get(name, name))


def number(text):
    return int(text) if text.lstrip("-").isdigit() else float(text)


def cast_results(source, target, options, batch, column):
    def encode(value):
        if source.name == "fp8_e8m0":
            return 0xFF if math.isnan(value) else int(math.log2(value)) + 127
        return FORMATS[source.name].encode(value) if source.name in FORMATS else value % 2 ** element_bits(source)

    codes = np.array([encode(number(row["inputs"][0])) for row in batch], np.uint64)
    results = cast_elements(source, target, codes, RoundMode[options.get("round", "CAST_RINT")], SAT[column])
    if target.name == "fp8_e8m0":
        return results.view(target.dtype).astype(float).tolist()
    return [oracle.decode(target.name, code) for code in results.tolist()]


def operand(type_, values):
    if type_.kind is Kind.MASK:
        return np.uint8([[0xFF * value] * 32 for value in values])
    return np.array(values, type_.dtype.dtype)[:, None].repeat(type_.lanes if type_.kind is Kind.REG else 1, axis=1)


def instruction_results(name, source, target, options, batch, column):
    attrs = {"T": target, "U": source}
    if "mode" in options:
        attrs["mode"] = CMPMODE[options["mode"]]
    if "type" in options:
        attrs["type"] = (PairReduce if name == "PairReduceElem" else ReduceType)[options["type"]]
    variant = TABLE[name].variant(**attrs)
    columns = list(zip(*(map(number, row["inputs"]) for row in batch), strict=True))
    if "carry_in" in options:
        columns.append([int(options["carry_in"])] * len(batch))
    results = apply(variant, *map(operand, variant.operand_types, columns, strict=False), ctrl=CTRL[column])
    if name.startswith("Compare"):
        return (results[0][:, 0] & 1).tolist()
    if name == "Mull":
        return np.stack(results, axis=-1)[:, 0].tolist()
    return (results[-1] if name == "Arange" else results[-1][:, 0]).tolist()


def holds(actual, row, column):
    expected = CORRECTED.get((row["op"], row["dtype"], *row["inputs"]), row[column])
    if isinstance(expected, list):
        return list(map(repr, actual)) == [repr(number(text)) for text in expected]
    if "rtol" in row:
        return math.isclose(actual, number(expected), rel_tol=float(row["rtol"]))
    return repr(actual) == repr(number(expected))


def test_the_rows_are_those_that_the_manual_counts(rows):
    assert (len(rows), sum("suspect" in row for row in rows)) == (4199, 86)
    assert {row["op"] for row in rows} == set(INSTRUCTIONS)


@pytest.mark.parametrize("name", INSTRUCTIONS)
def test_every_row_that_is_no_misprint_holds(rows, name):
    batches = defaultdict(list)
    for row in rows:
        for column in CTRL:
            if row["op"] == name and "suspect" not in row and row.get(column) is not None:
                types = dtype_named(row["dtype"]), dtype_named(row.get("to", row["dtype"]))
                batches[*types, tuple(row.get("options", {}).items()), column].append(row)
    failures = []
    for (source, target, options, column), batch in batches.items():
        case = source, target, dict(options), batch, column
        results = cast_results(*case) if name == "Cast" else instruction_results(name, *case)
        failures += [(got, column, row) for got, row in zip(results, batch, strict=True) if not holds(got, row, column)]
    assert batches
    assert failures == []
