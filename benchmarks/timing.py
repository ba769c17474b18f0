"""How the benchmarks measure: interleaved minima, fresh processes, and a description of the machine."""

import os
import platform
import subprocess
import sys
import timeit
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from llvmlite import binding

ROOT = Path(__file__).parent.parent
BATCH_SECONDS = 0.001


class Call(NamedTuple):
    function: Callable
    args: tuple = ()

    def __call__(self):
        return self.function(*self.args)

    def timer(self) -> timeit.Timer:
        """Times `function(a0, a1, ...)` on local names, so that no wrapper is counted."""
        names = "".join(f"a{index}, " for index in range(len(self.args)))
        return timeit.Timer(f"function({names})", f"function, ({names}) = call", globals={"call": self})


def best_seconds(calls: Sequence[Call], rounds: int = 15) -> list[float]:
    """Each call's least time. The calls take turns, so that a busy moment hurts all alike."""
    timers = [call.timer() for call in calls]
    batches = [max(1, int(BATCH_SECONDS / min(timer.repeat(3, 1)))) for timer in timers]
    turns = list(zip(timers, batches, strict=True))
    samples = [[timer.timeit(batch) / batch for timer, batch in turns] for _ in range(rounds)]
    return [min(column) for column in zip(*samples, strict=True)]


def run_python(*args: str) -> str:
    """What a fresh interpreter prints, run from the project's root."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # an installed package has its bytecode
    return subprocess.check_output([sys.executable, *args], cwd=ROOT, env=environment, text=True)


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, rule, *rows))


def describe_machine() -> str:
    features = binding.get_host_cpu_features()
    vectors = next((name for name in ("avx512f", "avx2", "neon") if features.get(name)), "baseline")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "llvmlite"))
    return (
        f"{binding.get_host_cpu_name()} ({platform.machine()}, {vectors}), {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, {libraries}"
    )
