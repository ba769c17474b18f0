import json
from xml.etree import ElementTree

import pytest

from vfcompile.cli import main

SOURCE = """\
from vfcompile import *

@simd_vf
def bump(data: UBuf[float32], repeats: uint16):
    for i in range(repeats):
        x = LoadAlign(data + i * 64)  # 加一
        StoreAlign(data + i * 64, x + 1, CreateMask[float32]())
"""


@pytest.fixture(
    params=[SOURCE, "\ufeff" + SOURCE.replace("\n", "\r\n").replace("    ", "\t")], ids=["clean", "windows"]
)
def command(request, tmp_path):
    (tmp_path / "kernels.py").write_bytes(request.param.encode())
    return ["schedule", f"{tmp_path / 'kernels.py'}:bump", "data=zeros:64", "repeats=1"]


def test_prints_the_report(command, capsys):
    assert main(command) == 0
    report = capsys.readouterr().out
    assert report.startswith("bump: 55 cycles") and "x = LoadAlign(data + i * 64)  # 加一\n" in report


def test_writes_json_a_picture_and_a_trace(command, tmp_path, capsys):
    svg, trace = tmp_path / "a.svg", tmp_path / "a.json"
    assert main([*command, "--json", "--svg", str(svg), "--trace", str(trace)]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["cycles"], report["bottleneck"]["kind"]) == (55, "start-up")
    assert ElementTree.parse(svg).getroot().tag.endswith("svg")
    assert "Adds" in [record["name"] for record in json.loads(trace.read_text())["traceEvents"]]


def test_a_window_outside_the_call_is_refused_and_no_file_changes(command, tmp_path, capsys):
    svg = tmp_path / "a.svg"
    svg.write_text("old")
    assert main([*command, "--svg", str(svg), "--start", "99"]) == 1
    assert "cannot draw" in capsys.readouterr().err and svg.read_text() == "old"


def test_one_file_cannot_take_both_the_picture_and_the_trace(command, tmp_path, capsys):
    assert main([*command, "--svg", str(tmp_path / "a"), "--trace", str(tmp_path / "a")]) == 1
    assert "both name" in capsys.readouterr().err and not (tmp_path / "a").exists()
