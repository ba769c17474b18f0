"""Whether the vendor's examples, imported, reproduce the golden data of their own gen_data.py.

    python benchmarks/import_golden.py PATH/TO/asc-devkit [--only TEXT]

Each runs on both engines and under `check`, whose errors and warnings are printed.
This runs the checkout's gen_data.py scripts, in a temporary folder.
"""

import argparse
import functools
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from import_golden_cases import CASES, Case
from import_rates import load

import vfcompile as vf
from vfcompile.ascendc.read import translate_file
from vfruntime.diagnostics import Error

SEEDED = (
    "import numpy, runpy, sys; numpy.random.seed(0); sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
)


class Data:
    """An example's input files, and its outputs with their golden values."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.outputs: list[tuple[Callable[[], np.ndarray], np.ndarray]] = []
        self.x, self.y, self.mask = (functools.partial(self.read, f"input_{name}") for name in ("x", "y", "mask"))

    def read(self, name: str, dtype: Any = np.float32) -> np.ndarray:
        return np.fromfile(self.folder / "input" / f"{name}.bin", dtype)

    def out(self, dtype: Any = np.float32, name: str = "golden", length: int = 0, pick: Any = None) -> np.ndarray:
        """A zeroed output. `pick` takes from it the elements that the example's host code compares."""
        golden = np.fromfile(self.folder / "output" / f"{name}.bin", dtype)
        array = np.zeros(length or golden.size, dtype)
        pick = pick or (lambda whole: whole[: golden.size])
        self.outputs.append((lambda: pick(array), golden[: pick(array).size]))
        return array


def generate(example: Path, scenario: int | None, scratch: Path) -> None:
    script = example / "scripts/gen_data.py"
    options = ["-scenarioNum", str(scenario)] if scenario and "-scenarioNum" in script.read_text("utf-8") else []
    subprocess.run([sys.executable, "-c", SEEDED, script, *options], cwd=scratch, check=True, capture_output=True)


def import_kernels(example: Path, scenario: int | None, scratch: Path) -> dict[str, Any]:
    sources = sorted(example.glob("*.asc"))
    source = sources[scenario - 1 if scenario and len(sources) > 1 else 0]
    translation = translate_file(source, defines={"SCENARIO_NUM": str(scenario or 1)})
    module = load(translation, scratch / f"{source.stem}.py")
    return {kernel.name: module[kernel.name] for kernel in translation.kernels}


def run_case(case: Case, kernels: dict[str, Any], scratch: Path) -> tuple[list[str], list[str]]:
    """The disagreements with the golden data, and the errors and warnings of `check`."""
    failures, findings = [], []

    def checked(kernel: Any, *args: Any) -> None:
        findings.extend(str(one) for one in kernel.check(*args).findings if one.severity != "note")
        kernel.interpret(*args)

    for engine, call in {"native": lambda kernel, *args: kernel(*args), "interpreter": checked}.items():
        data = Data(scratch)
        case.host(SimpleNamespace(**{name: functools.partial(call, one) for name, one in kernels.items()}), data)
        comparisons = [vf.compare(result(), golden, rtol=case.rtol) for result, golden in data.outputs]
        failures += [f"{engine}: {comparison}" for comparison in comparisons if not comparison]
    return failures, list(dict.fromkeys(findings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devkit", type=Path)
    parser.add_argument("--only", default="", help="only examples whose path matches this")
    options = parser.parse_args()
    warnings.simplefilter("ignore", vf.HazardWarning)
    cases = [case for case in CASES if re.search(options.only, case.folder)]
    failed, flagged = list[Case](), 0
    for case in cases:
        example = options.devkit.resolve() / "examples" / case.folder
        with tempfile.TemporaryDirectory() as temporary:
            scratch = Path(temporary)
            generate(example, case.scenario, scratch)
            try:
                failures, findings = run_case(case, import_kernels(example, case.scenario, scratch), scratch)
            except Error as error:
                failures, findings = [str(error)], []
        failed += [case] * bool(failures)
        flagged += bool(findings)
        if failures or findings:
            print(f"== {case.folder} {case.scenario or ''} {case.mismatch}", *failures, *findings, sep="\n", flush=True)
    folders = {case.folder for case in cases}
    agreeing = folders - {case.folder for case in failed}
    print(f"{len(agreeing)} of {len(folders)} examples agree, in {len(cases) - len(failed)} of {len(cases)} scenarios")
    print(f"{sum(not case.rtol for case in cases)} scenarios are compared exactly; `check` flags {flagged}")
    sys.exit(failed != [case for case in cases if case.mismatch])


if __name__ == "__main__":
    main()
