"""Time `import vfcompile` and whole `vfcompile` commands: python -m benchmarks.startup"""

from benchmarks.timing import Call, best_seconds, describe_machine, markdown_table, run_python

PROCESSES = 10
IMPORT = "import numpy, time; start = time.perf_counter(); import vfcompile; print(time.perf_counter() - start)"
COMMANDS = {
    "`python -c 'import numpy'`": "-c __import__('numpy')",
    "`vfcompile ir`": "-m vfcompile ir examples/gelu.py:gelu",
    "`vfcompile run`": "-m vfcompile run examples/gelu.py:gelu dst=zeros:256 src=ones:256 count=256",
}


def main() -> None:
    seconds = {"`import vfcompile`, beyond NumPy": min(float(run_python("-c", IMPORT)) for _ in range(PROCESSES))}
    calls = [Call(run_python, tuple(command.split())) for command in COMMANDS.values()]
    seconds.update(zip(COMMANDS, best_seconds(calls, PROCESSES), strict=True))
    rows = [(name, f"{1e3 * time:.0f}") for name, time in seconds.items()]
    print(describe_machine(), markdown_table(("in a fresh process", "ms"), rows), sep="\n\n")


if __name__ == "__main__":
    main()
