import pytest

from vfcompile.cli import main

SOURCE = """\
from typing import TypeVar
from vfcompile import *

T = TypeVar("T")

@simd_vf
def bump(data: UBuf[T], by: Const[int] = 1):
    x = LoadAlign(data) + by  # 加一
    StoreAlign(data, x, CreateMask[T]())
"""


@pytest.fixture(
    params=[SOURCE, "\ufeff" + SOURCE.replace("\n", "\r\n").replace("    ", "\t")], ids=["clean", "windows"]
)
def command(request, tmp_path):
    (tmp_path / "kernels.py").write_bytes(request.param.encode())
    return ["emit", f"{tmp_path / 'kernels.py'}:bump"]


def test_prints_the_function_for_these_types_and_constants(command, capsys):
    assert main([*command, "T=int32", "by=5"]) == 0
    code = capsys.readouterr().out
    assert "\n__simd_vf__ inline void bump(__ubuf__ int32_t* data)\n" in code
    assert "\n    // 加一\n" in code and "AscendC::Reg::Adds(x, tmp, 5, all_b32);\n" in code


def test_a_missing_type_is_asked_for_and_nothing_is_written(command, tmp_path, capsys):
    assert main([*command, "-o", str(tmp_path / "bump.asc")]) == 1
    assert capsys.readouterr().err == "error: `bump` also needs T=...\n"
    assert not (tmp_path / "bump.asc").exists()


def test_a_file_is_replaced_only_when_told_to(command, tmp_path, capsys):
    output = tmp_path / "bump.asc"
    assert main([*command, "T=half", "-o", str(output)]) == 0
    assert main([*command, "T=int32", "-o", str(output)]) == 1
    assert "--force" in capsys.readouterr().err and "half* data" in output.read_text(encoding="utf-8")
    assert main([*command, "T=int32", "-o", str(output), "--force"]) == 0
    assert "int32_t* data" in output.read_text(encoding="utf-8")


def test_the_kernels_own_file_is_never_the_output(command, tmp_path, capsys):
    before = (tmp_path / "kernels.py").read_bytes()
    assert main([*command, "T=half", "-o", str(tmp_path / "kernels.py"), "--force"]) == 1
    assert "is the input" in capsys.readouterr().err and (tmp_path / "kernels.py").read_bytes() == before
