"""Every example checks itself against NumPy; here each does so on both engines, and at awkward lengths."""

import subprocess
import sys

import pytest

from tests.example_calls import EXAMPLES, FOLDER, recorded_calls

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_is_right_for_any_length(name, engine):
    for length in ((), (1,), (63,), (64,), (65,), (256,), (777,)):
        assert recorded_calls(name, *length, engine=engine)


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_has_no_errors_or_warnings(name):
    for length in (1, 300):
        for kernel, args in recorded_calls(name, length):
            report = kernel.check(*args)
            assert {finding.severity for finding in report.findings} <= {"note"}, report


def run_script(name):
    done = subprocess.run([sys.executable, FOLDER / name], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_shift_gives_the_values_on_the_vendors_page():
    printed = run_script("shift_lefts.py")
    assert "uint16: 0xAAAA << 1 = 0x5554" in printed
    assert "int16: 0xAAAA << 1 = 0xD554" in printed


def test_sweep_runs_on_a_dask_cluster():
    pytest.importorskip("distributed")
    assert f"{2**23 + 1:,} inputs" in run_script("sweep_dask.py")
