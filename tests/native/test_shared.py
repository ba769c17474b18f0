"""The object code that processes pass on to each other."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = """
import numpy as np
from examples.gather import gather
gather(out := np.zeros(2, np.float32), np.float32([5, 7]), np.uint32([1, 0]), 2)
print(*out)
"""


def run_with_cache_in(folder):
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=Path(__file__).parents[2], env=environment)
    assert output.split() == [b"7.0", b"5.0"]


def test_it_is_kept_and_reused_and_remade_if_damaged(tmp_path):
    run_with_cache_in(tmp_path)
    (stored,) = tmp_path.rglob("*.o")
    whole, written = stored.read_bytes(), stored.stat().st_mtime_ns
    run_with_cache_in(tmp_path)
    assert stored.stat().st_mtime_ns == written
    stored.write_bytes(whole[:200] + bytes(len(whole) - 200))
    run_with_cache_in(tmp_path)
    assert stored.read_bytes() == whole
    stored.unlink()
    stored.mkdir()  # which even root can neither read nor write
    run_with_cache_in(tmp_path)
