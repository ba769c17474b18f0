import json
import subprocess
import sys
import warnings

import numpy as np
import pytest

import vfcompile as vf
from vfcompile import CreateMask, LoadAlign, StoreAlign, UBuf, int16, simd_vf, uint32
from vfcompile.cli import main
from vfruntime.analysis import follower
from vfruntime.analysis.findings import CODES, describe_place


def shorts(count=128):
    return np.full(count, 0x4000, np.int16)


@simd_vf
def loud(dst: UBuf[int16], src: UBuf[int16], rows: uint32, step: uint32):
    for i in range(rows):
        StoreAlign(dst + i * step, LoadAlign(src + i * 128) << 1, CreateMask[int16]())


@simd_vf
def quiet(dst: UBuf[int16], tmp: UBuf[int16], at: uint32):
    StoreAlign(tmp, LoadAlign(dst) << 1, CreateMask[int16]())  # vf: ignore[mask-width, signed-shift]
    x = LoadAlign(tmp) << 1  # vf: ignore[missing-barrier]
    StoreAlign(dst + at, x, CreateMask[int16]())  # vf: ignore[misaligned]


def test_a_line_has_one_finding_for_each_code(only):
    found = only(loud.check(shorts(512), shorts(512), 4, 128), "signed-shift", "warning", "<< 1")
    assert "^ iteration 0, lanes 0-127" in str(found)


def test_a_comment_silences_one_code_on_one_line(only):
    assert not quiet.check(shorts(), shorts(), 0).findings
    only(quiet.check(shorts() >> 1, shorts(), 0), "signed-shift", "warning", "x = ")
    with warnings.catch_warnings(action="error"):
        quiet(shorts(), shorts(), 0)


def test_a_fault_is_a_finding_that_cannot_be_silenced(only):
    report = quiet.check(shorts(256), shorts(), 1)
    only(report, "misaligned", "error", "dst + at")
    assert (report.complete, bool(report)) == (False, False)


def test_findings_before_a_fault_are_kept():
    report = loud.check(shorts(128), shorts(256), 2, 128)
    assert [(found.code, found.iteration) for found in report.findings] == [
        ("out-of-bounds", (1,)),
        ("signed-shift", (0,)),
    ]


def test_a_run_past_the_limit_is_never_clean(monkeypatch, only):
    monkeypatch.setattr(follower, "MAX_EXECUTED", 20)
    report = loud.check(shorts(1280), shorts(1280) * 0, 10, 128)
    only(report, "incomplete", "error", "def loud")
    assert (report.complete, report.ops) == (False, 20)


def test_bad_arguments_still_raise():
    with pytest.raises(vf.ArgumentError):
        loud.check(shorts(), shorts(), -1, 0)


def test_parsed_ir_gives_the_same_findings():
    arguments = shorts(), shorts(100), 1, 0
    assert vf.parse_ir(str(loud.ir)).check(*arguments).to_dict() == loud.check(*arguments).to_dict()


@pytest.mark.parametrize(
    ("iteration", "lanes", "text"),
    [((), [], ""), ((3,), [5], "iteration 3, lane 5"), ((1, 0), [0, 1, 2, 7], "iteration (1, 0), lanes 0-2, 7")]
    + [((), range(1, 128, 2), "lanes 1, 3, 5, ..., 127")],
)
def test_places_are_short(iteration, lanes, text):
    assert describe_place(iteration, lanes) == text


def test_every_code_has_an_entry_in_the_guide(pytestconfig):
    guide = (pytestconfig.rootpath / "docs" / "debugging.md").read_text(encoding="utf-8")
    assert [code for code, severity in CODES.items() if f"| `{code}` | {severity} |" not in guide] == []


def command(tmp_path, size, *flags):
    np.save(tmp_path / "src.npy", shorts(size))
    np.save(tmp_path / "dst.npy", shorts())
    arrays = [f"{name}={tmp_path / name}.npy" for name in ("dst", "src")]
    return main(["check", f"{__file__}:loud", *arrays, "rows=1", "step=0", *flags])


def test_the_command_fails_on_errors_and_if_strict_on_warnings(tmp_path, capsys):
    assert command(tmp_path, 128) == 0
    assert "loud: 1 warning in" in capsys.readouterr().out
    assert command(tmp_path, 128, "--strict") == 1
    assert command(tmp_path, 100) == 1
    assert "error[undefined-lanes]" in capsys.readouterr().out


def test_the_command_prints_json(tmp_path, capsys):
    assert command(tmp_path, 126, "--json") == 1
    report = json.loads(capsys.readouterr().out)
    first = report["findings"][0]
    assert (report["ok"], report["complete"]) == (False, True)
    assert (first["code"], first["lanes"], first["iteration"]) == ("undefined-lanes", [126, 127], [0])
    assert first["related"][0]["line"] == first["line"]


def test_static_hazards_do_not_import_the_rest_of_the_checker():
    script = "import sys; from vfruntime.analysis import warn_of_hazards; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "vfruntime.analysis.static" in modules
    assert "vfruntime.analysis.follower" not in modules
