"""The CPU time of `import`: for the whole command, and for functions and files of growing size."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from vfcompile.ascendc.read import translate


def source(functions: int, steps: int) -> str:
    """Each step is four lines."""
    step = """    Reg::RegTensor<T> x{n};
    Reg::LoadAlign(x{n}, src + (i * {n} + 1) * LANES);  // step {n}
    Reg::Muls(x{n}, x{n}, static_cast<T>({n}.5f), mask);
    Reg::StoreAlign(dst + {n} * LANES, x{n}, mask);
"""
    body = "".join(step.format(n=n) for n in range(steps))
    head = "template <typename T> __simd_vf__ void f{}(__ubuf__ T* dst, __ubuf__ T* src, uint16_t i)"
    return "constexpr uint32_t LANES = 64;\n" + "".join(
        f"{head.format(n)} {{\n    Reg::MaskReg mask = Reg::CreateMask<T>();\n{body}}}\n" for n in range(functions)
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "small.asc").write_text(source(1, 5))
        command = [sys.executable, "-m", "vfcompile", "import", f"{folder}/small.asc"]
        subprocess.run(command, check=True, capture_output=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"the whole command, 24 lines: {usage.ru_utime + usage.ru_stime:.2f} s")
    for functions, steps in [(1, 5), (1, 250), (1, 2500), (100, 25)]:
        code, start = source(functions, steps), time.process_time()
        assert len(translate(code).kernels) == functions
        print(f"{functions} functions, {len(code.splitlines())} lines: {time.process_time() - start:.3f} s")


if __name__ == "__main__":
    main()
