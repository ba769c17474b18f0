"""How many of the vendor's vector functions import and type-check.

    python benchmarks/import_rates.py PATH/TO/asc-devkit [--only TEXT] [--keep FOLDER]

A template counts if it compiles for one choice of arguments, which a bounded search looks for.
"""

import argparse
import itertools
import re
import runpy
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from template_search import find_arguments

from vfcompile.ascendc.read import Translation, translate_file

DEFINITION = re.compile(r"^[^/\n]*\b__simd_vf__\b[^;{]*\{", re.M)
# Each is tried only while some function of the file has not come through.
SCENARIOS = [{"SCENARIO_NUM": str(number)} for number in (1, 2, 0, 3, 4, 5)]
# The library has versions for another chip too. Those that no header includes stand beside the basic API alone.
CHIPS = [{}, {"__NPU_ARCH__": "3003"}, {"LIB_KERNEL_API_H": "1"}]


def library_includes(devkit: Path, scratch: Path) -> list[Path]:
    """The library's headers make sense only within its whole API, part of which its build generates."""
    generator = devkit / "impl/adv_api/cmake/scripts/gen_kernel_tiling_data_def.py"
    tiling = scratch / "kernel_tiling/kernel_tiling.h"
    subprocess.run([sys.executable, generator, devkit / "include/adv_api", tiling], check=True, capture_output=True)
    folders = [devkit, devkit / "include", devkit / "include/basic_api", devkit / "impl/basic_api"]
    return [scratch, *folders, devkit / "include/kernel_operator.h", devkit / "include/adv_api/kernel_api.h"]


def load(translation: Translation, path: Path) -> dict[str, Any]:
    path.write_text(translation.python, encoding="utf-8")
    return runpy.run_path(str(path))


def definitions(file: Path) -> list[int]:
    code = file.read_text(encoding="utf-8")
    return [code.count("\n", 0, match.start()) + 1 for match in DEFINITION.finditer(code)]


def outcomes(
    file: Path, includes: list[Path], variants: list[dict[str, str]], scratch: Path
) -> Iterator[tuple[int, int, str]]:
    """For each vector function: its line, how many of the two stages it passed, and what stopped it."""
    best = dict.fromkeys(definitions(file), (0, ""))
    includers = [one for one in file.parent.glob("*.asc") if f'#include "{file.name}"' in one.read_text("utf-8")]
    includes = includes + includers[:1]
    for number, defines in enumerate(variants):
        translation = translate_file(file, includes, defines)
        module = load(translation, scratch / f"{file.parent.name}_{file.stem}_{number}.py")
        kernels = {kernel.line: kernel.name for kernel in translation.kernels}
        for line in (line for line, (stage, _) in best.items() if stage < 2 and line not in translation.inactive):
            if line in kernels:
                failure = find_arguments(module[kernels[line]])
                best[line] = (1, f"{kernels[line]}: {failure}") if failure else (2, "")
            elif best[line] == (0, ""):
                head = "".join(file.read_text(encoding="utf-8").splitlines()[line - 1 : line + 1])
                own = (str(one) for one in translation.problems if f"{one.function}(" in head)
                best[line] = 0, next(own, "not translated")
        if all(stage == 2 for stage, _ in best.values()):
            break
    return ((line, stage, why or "left out by an #if") for line, (stage, why) in best.items())


def measure(folder: Path, includes: list[Path], variants: list[dict[str, str]], only: str, scratch: Path) -> None:
    files = sorted(itertools.chain(folder.rglob("*.asc"), folder.rglob("*.h")))
    stages, start = [], time.process_time()
    for file in (file for file in files if re.search(only, str(file)) and b"__simd_vf__" in file.read_bytes()):
        for line, stage, why in outcomes(file, includes, variants, scratch):
            stages.append(stage)
            if stage < 2:
                print(f"  {file.relative_to(folder)}:{line}: {('import', 'type-check')[stage]}: {why}", flush=True)
    imported, checked = sum(stage > 0 for stage in stages), stages.count(2)
    print(
        f"{folder.name}: {len(stages)} vector functions, {imported} import, {checked} type-check "
        f"({checked / max(len(stages), 1):.1%}), {time.process_time() - start:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("devkit", type=Path)
    parser.add_argument("--only", default="", help="only files whose path matches this")
    parser.add_argument("--keep", type=Path, help="leave the translations in this folder")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as temporary:
        devkit, scratch = options.devkit.resolve(), options.keep or Path(temporary)
        scratch.mkdir(exist_ok=True)
        measure(devkit / "examples", [], SCENARIOS, options.only, scratch)
        measure(devkit / "impl/adv_api", library_includes(devkit, scratch), CHIPS, options.only, scratch)


if __name__ == "__main__":
    main()
