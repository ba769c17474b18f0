"""The kernel suite. Each entry makes a `Case` of a given number of elements."""

from functools import partial

import numpy as np

from benchmarks.suite import conversions, elementwise, philox, rows, selection, statements

CASES = {
    "shift_keep_sign": elementwise.shift_keep_sign_case,
    "shift_wrap": elementwise.shift_wrap_case,
    "gelu": elementwise.gelu_case,
    "compact_float32": partial(selection.compact_case, np.float32),
    "compact_int8": partial(selection.compact_case, np.int8),
    "histogram": selection.histogram_case,
    "gather": selection.gather_case,
    "softmax": rows.softmax_case,
    "rms_norm": rows.rms_norm_case,
    "rope": rows.rope_case,
    "unaligned_rows": rows.unaligned_rows_case,
    "float32_to_half": conversions.to_half_case,
    "float32_to_bfloat16": conversions.to_bfloat16_case,
    "float32_to_fp8": conversions.to_fp8_case,
    "half_to_int8": conversions.half_to_int8_case,
    "bfloat16_to_int8": conversions.bfloat16_to_int8_case,
    "philox": philox.philox_case,
    "int8_to_float32": conversions.int8_to_float32_case,
    "complex_product": elementwise.complex_product_case,
    "layer_norm": statements.layer_norm_case,
    "row_sums": statements.row_sums_case,
    "places_above": statements.places_above_case,
}
