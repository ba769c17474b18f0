"""How many `__VEC_SCOPE__` blocks of the vendor's production operators import and type-check.

    python benchmarks/import_scopes.py PATH/TO/ops-nn

A template counts as in import_rates.py: if it compiles for one choice of arguments.
"""

import argparse
import re
import shutil
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from import_rates import load
from template_search import find_arguments

from vfcompile.ascendc.read import translate_file
from vfcompile.ascendc.read.syntax import COMMENT

# Stands in for two headers that come with the toolkit, not with the repository.
TOOLKIT_HEADER = """#pragma once
namespace Ops::Base {
constexpr uint32_t GetUbBlockSize() { return 32; }
constexpr uint32_t GetVRegSize() { return 256; }
template <typename T> T CeilDiv(T a, T b) { return (a + b - 1) / b; }
template <typename T> T CeilAlign(T a, T b) { return CeilDiv(a, b) * b; }
}"""


def installed_layout(repository: Path, scratch: Path) -> list[Path]:
    """The build copies every operator into one folder, and the `#include` lines rely on that."""
    shutil.copytree(repository / "common/inc/op_kernel", scratch / "inc")
    for folder in sorted(repository.glob("*/*/op_kernel")):
        shutil.copytree(folder, scratch / folder.parent.name, dirs_exist_ok=True)
    (scratch / "inc/below").mkdir()
    (scratch / "op_kernel").mkdir(exist_ok=True)
    (scratch / "op_kernel/platform_util.h").write_text(TOOLKIT_HEADER)
    (scratch / "op_kernel/math_util.h").write_text('#include "platform_util.h"')
    (scratch / "op_kernel/load_store_utils.h").write_text('#include "../inc/load_store_utils.h"')
    return [scratch, scratch / "inc", scratch / "inc/below"]


def measure(header: Path, folders: list[Path], scratch: Path) -> Counter[str]:
    code = re.sub(COMMENT, "", header.read_text("utf-8", "replace"))
    lines = header.read_text("utf-8", "replace").split("\n")
    includers = [one for one in sorted(header.parents[1].glob("*.cpp")) if header.name.encode() in one.read_bytes()]
    translation = translate_file(header, [*folders, header.parent, *includers[:1]])
    module = load(translation, Path(tempfile.mkdtemp(dir=scratch)) / "kernels.py")
    kernels = [module[one.name] for one in translation.kernels if "__VEC_SCOPE__" in lines[one.line - 1]]
    checked = sum(not find_arguments(kernel) for kernel in kernels)
    return Counter({"blocks": code.count("__VEC_SCOPE__"), "import": len(kernels), "type-check": checked})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    repository = parser.parse_args().repository.resolve()
    warnings.simplefilter("ignore")
    headers = [one for one in sorted(repository.glob("**/op_kernel/**/*.h")) if b"__VEC_SCOPE__" in one.read_bytes()]
    with tempfile.TemporaryDirectory() as temporary:
        folders = installed_layout(repository, Path(temporary))
        totals = sum((measure(header, folders, Path(temporary)) for header in headers), Counter[str]())
    print(f"{len(headers)} headers:", ", ".join(f"{count} {stage}" for stage, count in totals.items()))


if __name__ == "__main__":
    main()
