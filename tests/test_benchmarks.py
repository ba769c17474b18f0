"""The kernel suite measures what it says. Nothing here depends on a time."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

pytest.importorskip("numba")

from benchmarks import kernels  # noqa: E402
from benchmarks.chart import bar_chart  # noqa: E402
from benchmarks.suite import CASES  # noqa: E402
from benchmarks.timing import Call  # noqa: E402


@pytest.mark.parametrize("name", CASES)
def test_kernel_agrees_with_numpy_and_numba_and_passes_check(name):
    case = CASES[name](768)
    kernels.check_outputs(name, case)
    report = case.kernel.function.check(*case.kernel.args)
    assert {finding.severity for finding in report.findings} <= {"note"}, report


def test_philox_gives_the_published_answer():
    words = np.zeros(256, np.uint32)
    CASES["philox"](256).kernel.function(words, 0, 0, 256)
    assert words[:4].tolist() == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]  # Random123's zero key and counter


def test_a_rival_that_does_no_work_is_caught():
    with pytest.raises(SystemExit, match="gelu disagrees"):
        kernels.check_outputs("gelu", CASES["gelu"](256)._replace(numpy=[Call(int)]))


def test_runner_filters_and_writes_every_format(tmp_path, capsys):
    figures, chart = tmp_path / "times.json", tmp_path / "chart.svg"
    kernels.main(["shift", "--size=256", "--rounds=1", f"--json={figures}", f"--chart={chart}"])
    assert [row["kernel"] for row in json.loads(figures.read_text())["seconds"]] == ["shift_keep_sign", "shift_wrap"]
    assert "shift_wrap" in "".join(ElementTree.parse(chart).getroot().itertext())
    assert "| **geometric mean** |" in capsys.readouterr().out


def test_chart_keeps_text_as_text():
    assert "a<b&c" in "".join(ElementTree.fromstring(bar_chart("<", "&", {"a<b&c": 0.5, "d": 9})).itertext())
