"""`vfcompile ir` and `vfcompile run`, and the argument loading that all commands share."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from vfcompile.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]
KERNELS = """\
from typing import NamedTuple, TypeVar
import vfcompile as vf
from vfcompile import Const, MaskPattern, UBuf, simd_vf, uint32

T = TypeVar("T")

class Range(NamedTuple):
    start: vf.int32
    step: vf.int32

@simd_vf
def copy(dst: UBuf[T], src: UBuf[T], count: uint32):  # 复制
    vf.StoreAlign(dst, vf.LoadAlign(src), vf.UpdateMask[T](count))

@simd_vf
def fill(dst: UBuf[T], value: T, pattern: Const[MaskPattern] = MaskPattern.VL2, offset: uint32 = 0):
    vf.StoreAlign(dst + offset, vf.Duplicate[T](value), vf.CreateMask[T, pattern]())

@simd_vf
def ramp(dst: UBuf[vf.int32], span: Range):
    vf.StoreAlign(dst, vf.Arange[vf.int32](0) * span.step + span.start, vf.CreateMask[vf.int32, MaskPattern.VL3]())

@simd_vf
def broken(dst: UBuf[vf.float32]):
    vf.StoreAlign(dst, vf.LoadAlign(dst) << 1, vf.CreateMask[vf.float32]())

@simd_vf
def unflushed(dst: UBuf[vf.int8]):
    stream = vf.UnalignRegForStore()
    vf.StoreUnAlign(dst, vf.Duplicate[vf.int8](1), stream, 3)

if __name__ == "__main__":
    raise SystemExit("not for the command to run")
"""
COPY = "run k.py:copy T=int16 dst=zeros:3 src=1,2,3 count=3"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds k.py. Gives the exit status, the output and the errors."""
    (tmp_path / "k.py").write_text(KERNELS, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("k.py:copy T=int16 dst=zeros:4 src=arange:4 count=3", "[0 1 2 0]"),
        ("k.py:copy dst=ones:3 src=0.5,-inf:half count=2", "[ 0.5 -inf  1. ]"),
        ("k.py:fill dst=zeros:3:uint8 value=0xFF", "[255 255   0]"),
        ("k.py:fill T=float32 dst=zeros:3 value=-2 pattern=MaskPattern.VL1", "[-2.  0.  0.]"),
        ("k.py:ramp span.step=2 dst=zeros:3 span.start=5", "[5 7 9]"),
    ],
)
def test_run_prints_the_written_arrays(command, engine, arguments, printed):
    assert command(f"run --engine {engine} {arguments}") == (0, f"dst: {printed}\n", "")


@pytest.mark.parametrize("suffix", [".npy", ".bin"])
@pytest.mark.parametrize("dtype", ["int64", "half", "bfloat16", "fp8_e5m2", "hifloat8", "complex32", "complex64"])
def test_saved_arrays_read_back(command, dtype, suffix):
    copy = f"run k.py:copy T={dtype} dst=zeros:8 count=8"
    assert command(f"{copy} src=random:8 --save dst=out{suffix}") == (0, f"dst: saved to out{suffix}\n", "")
    assert command(f"{copy} src=random:8 --expect dst=out{suffix}")[0] == 0
    assert command(f"{copy} src=out{suffix} --expect dst=zeros:8")[0] == 1


def test_files_are_numpys_own(command):
    np.save("in.npy", np.asfortranarray(np.arange(6, dtype=">i2").reshape(2, 3)))
    assert command("run k.py:copy dst=zeros:6 --save dst=a.npy src=in.npy count=6 --save src=b.bin")[0] == 0
    assert np.load("a.npy").tolist() == np.fromfile("b.bin", "<i2").tolist() == [0, 1, 2, 3, 4, 5]
    np.save("brain.npy", np.array([1.5], ml_dtypes.bfloat16))
    assert command("run k.py:copy dst=zeros:1 src=brain.npy:bfloat16 count=1")[1] == "dst: [1.5]\n"


@pytest.mark.parametrize(("option", "status"), [("", 1), ("--max-ulp 1", 0), ("--atol 1", 0), ("--rtol 0.2", 1)])
def test_expect_takes_tolerances(command, option, status):
    assert command(f"{COPY} --expect dst=1,2,4 {option}")[0] == status


def test_a_hazard_is_shown_once_and_the_run_goes_on(command, engine):
    status, output, errors = command(f"run k.py:unflushed dst=zeros:3 --engine {engine}")
    assert (status, output) == (0, "dst: [0 0 0]\n")
    assert errors.count("k.py:30:") == 1 and "StoreUnAlignPost" in errors


def test_printed_ir_runs(command):
    status, text, _ = command("ir k.py:copy T=int16")
    assert status == 0 and "UBuf[int16]" in text
    Path("copy.ir").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert command("run copy.ir dst=zeros:2 src=7,8 count=2") == (0, "dst: [7 8]\n", "")
    assert "digraph" in command("ir copy.ir --dot")[1]
    assert "has no `T`" in command("ir copy.ir T=int8")[2]


def test_a_file_as_windows_saves_it_gives_the_same_graph(command):
    clean = command("ir k.py:ramp")
    Path("k.py").write_text(KERNELS, encoding="utf-8-sig", newline="\r\n")
    assert command("ir k.py:ramp") == clean


def test_suffixes_may_be_upper_case(command):
    Path("k.py").rename("K.PY")
    assert command("run K.PY:copy T=int16 dst=zeros:2 src=1,2 count=2 --save dst=A.BIN --save src=B.NPY")[0] == 0
    assert command("run K.PY:copy dst=A.BIN src=B.NPY count=0")[1] == "dst: [1 2]\n"


def test_a_file_with_no_kernel_says_so(command):
    Path("empty.py").touch()
    assert "empty.py has no module-level function that is decorated with @simd_vf" in command("ir empty.py")[2]


def test_a_type_with_a_default_may_be_left_out(command):
    Path("one.py").write_text("from vfcompile import *\n@simd_vf\ndef one[T = half](dst: UBuf[T]): dst[0] = 1\n")
    assert command("run one.py dst=zeros:2")[1] == "dst: [1. 0.]\n"


def test_a_file_can_import_its_neighbours(command):
    Path("folder").mkdir()
    Path("k.py").rename("folder/neighbour_of_one.py")
    Path("folder/one.py").write_text("from neighbour_of_one import ramp\n")
    assert "ramp" in command("ir folder/one.py")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ir k.py:broken", "k.py:25:"),
        ("ir k.py:copy", "also needs T=..."),
        ("ir k.py:copy T=int17", "int17"),
        ("ir k.py", "its kernels are: copy, fill, ramp, broken"),
        ("ir k.py:cpy", "no kernel `cpy`"),
        ("ir k", "expected FILE.py:KERNEL"),
        ("ir absent.py:copy", "there is no file absent.py"),
        ("ir absent.ir", "absent.ir"),
        ("run k.py:copy T=int16 dst=zeros:3", "also needs src=... count=..."),
        ("run k.py:ramp dst=zeros:3 span.start=1", "also needs span.step=..."),
        ("run k.py:ramp dst=zeros:3 span.start=1 span.step=1 span.stop=1", "has no `span.stop`"),
        ("run k.py:ramp dst=zeros:3 span.start=1 span.step=1 span=1", "has no `span`"),
        (f"{COPY} cuont=3", "cuont"),
        (f"{COPY} count=4", "`count` is given twice"),
        (f"{COPY} 5", "expected name=value"),
        (COPY.replace("count=3", "count=-1"), "count"),
        (COPY.replace("count=3", "count=many"), "count"),
        (COPY.replace("1,2,3", "1,2.5"), "not all of these are int16 values"),
        (COPY.replace("1,2,3", "1,70000"), "70000"),
        ("run k.py:copy T=half dst=zeros:1 src=1e9 count=1", "does not fit in half"),
        ("run k.py:copy T=fp8_e4m3fn dst=zeros:1 src=500 count=1", "500 does not fit in fp8_e4m3fn"),
        (COPY.replace("1,2,3", "range:3"), "an array is one of"),
        (COPY.replace("1,2,3", "zeros:99999999999"), "at most"),
        (COPY.replace("1,2,3", "absent.npy"), "cannot read absent.npy"),
        (COPY.replace("1,2,3", "old.bin"), "3 bytes are no whole number of int16"),
        (COPY.replace("1,2,3", "text.npy"), "text.npy"),
        (COPY.replace("1,2,3", "objects.npy"), "objects.npy"),
        (COPY.replace("1,2,3", "doubles.npy"), "float64"),
        (f"{COPY} --expect dts=1,2,3", "`dts` is not one of the kernel's arrays: dst, src"),
        (f"{COPY} --expect dst=1,2", "--expect dst: the shapes differ"),
        (f"{COPY} --save dst=out.txt", "must end in .npy or .bin"),
        (f"{COPY} --save dst=old.bin --save src=./old.bin", "cannot share one file"),
        (f"{COPY} --save dst=old.bin --save src=absent/new.bin", "cannot write absent/new.bin"),
        (f"{COPY} --save dst=old.bin --expect dst=1,2,4", "got 3 (0x0003), expected 4"),
        (COPY.replace("zeros:3", "zeros:2") + " --save dst=old.bin", "k.py:13:"),
    ],
)
def test_a_failure_says_why_and_changes_no_file(command, line, message):
    Path("old.bin").write_bytes(b"old")
    Path("text.npy").write_text("1, 2, 3, 4, 5")
    np.save("objects.npy", np.array([None]))
    np.save("doubles.npy", np.zeros(3))
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    status, output, errors = command(line)
    assert (status, output) == (1, "")
    assert message in errors
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"x = 1\nimport absent\n", "k.py:2 failed to load:\nModuleNotFoundError"),
        (b"def f(:\n", "SyntaxError"),
        (b"raise SystemExit(0)\n", "k.py:1 failed to load:\nSystemExit"),
        ("name = '复制'\n".encode("gbk"), "UTF-8"),
    ],
)
def test_a_file_that_cannot_be_imported_is_explained(command, source, message):
    Path("k.py").write_bytes(source)
    status, _, errors = command("ir k.py:copy")
    assert status == 1 and message in errors


def test_saving_keeps_a_link_and_the_files_mode(command):
    Path("real.bin").touch(0o600)
    Path("link.bin").symlink_to("real.bin")
    command(f"{COPY} --save dst=link.bin")
    assert Path("link.bin").is_symlink()
    assert (Path("real.bin").read_bytes(), Path("real.bin").stat().st_mode & 0o777) == (b"\1\0\2\0\3\0", 0o600)


@pytest.mark.parametrize("line", ["--help", "--version", *(f"{name} --help" for name in COMMANDS)])
def test_help_and_version(line, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(line.split())
    assert "vfcompile" in capsys.readouterr().out


def test_a_closed_pipe_is_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-m", "vfcompile", "ir", "examples/gelu.py"]
    done = subprocess.run(line, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize(
    ("line", "shown"), re.findall(r"^\$ vfcompile (.*)\n([^$]*?)(?=^\$|^```)", (ROOT / "docs/cli.md").read_text(), re.M)
)
def test_the_manual_shows_real_output(command, line, shown):
    shutil.copytree(ROOT / "examples", "examples")
    _, output, errors = command(line)
    assert output + errors == shown
