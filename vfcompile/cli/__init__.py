"""The `vfcompile` command. Each subcommand is a module with `add_arguments` and `run`, imported only when chosen."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword
lazy from importlib.metadata import version

from vfruntime.diagnostics import CompileError, Error, ExecutionError, HazardWarning

COMMANDS = {
    "ir": "print a kernel's op-graph",
    "run": "run a kernel, then compare or save its outputs",
    "check": "report what would go wrong on the device",
    "schedule": "predict a kernel's cycles on the device",
    "emit": "write a kernel as Ascend C",
    "import": "translate Ascend C vector functions to Python",
}
FAILED = 1
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A failure is a message on stderr, never a traceback."""
    chosen = _command_parser().parse_args(argv)
    module = import_module(f"{__name__}.{chosen.command}{'_' if iskeyword(chosen.command) else ''}")
    parser = argparse.ArgumentParser(
        prog=f"vfcompile {chosen.command}",
        description=COMMANDS[chosen.command],
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = int(module.run(parser.parse_intermixed_args(chosen.rest)))
        sys.stdout.flush()  # a closed pipe must show here, not at exit
        return status
    except (CompileError, ExecutionError) as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        sys.stdout = None  # or Python would fail again, flushing at exit
    except (Error, OSError, MemoryError) as error:
        print(f"error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    return FAILED


def _show_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, *_: object, **__: object
) -> None:
    """A hazard draws its own place in the source."""
    text = f"{message}\n" if category is HazardWarning else warnings.formatwarning(message, category, filename, lineno)
    sys.stderr.write(text)


def _command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="vfcompile",
        description="Run, debug and time Ascend 950 vector functions that are written in Python.",
        epilog="commands:\n" + "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of the commands below")
    rest = parser.add_argument("rest", nargs=argparse.REMAINDER, metavar="...", help="see `vfcompile COMMAND --help`")
    rest.required = False
    return parser


class _ShowVersion(argparse.Action):
    """argparse's own action would read the package's metadata at every start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print("vfcompile", version("vfcompile"))
        parser.exit()
