"""Writing a command's output files so that a failure leaves the old ones whole."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from vfruntime.diagnostics import Error


def check_output(output: Path | None, source: Path, *, force: bool) -> None:
    """Refuse an output file that exists, unless forced, and the command's own input in any case."""
    if output and output.is_file():
        if source.exists() and output.samefile(source):
            raise Error(f"{output} is the input; give another output file")
        if not force:
            raise Error(f"{output} exists; pass --force to replace it")


def write_files(contents: Mapping[Path, bytes | str]) -> None:
    """Replace the files, but only once every one of them has been written in full beside its place."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            try:
                _stage(path, data, staged)
            except OSError as error:
                raise Error(f"cannot write {path}: {error.strerror}") from error
        for target, draft in staged.items():
            draft.replace(target)
    finally:
        for draft in staged.values():
            draft.unlink(missing_ok=True)


def _stage(path: Path, data: bytes, staged: dict[Path, Path]) -> None:
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device must not be replaced
        return
    target = path.resolve()
    draft = staged[target] = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    draft.write_bytes(data)
    if target.exists():
        shutil.copymode(target, draft)
