"""From LLVM IR text to code that can be called."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm

from vfruntime.native.targets import Target, host

# A target machine serves one compilation at a time, and a child must not inherit one in the middle of it.
LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)

LLVM_VERSION = llvm.llvm_version_info
# Each is the opposite of LLVM's default.
_SWITCHES = {
    "x86-cmov-converter": False,  # it makes branches of conditional moves, which the lengths of a squeeze defeat
    "disable-lsr": True,  # reducing strength gains little here, and takes seconds over a long sum of scalars
}
_library_numbers = count()


@cache
def _machine(target: Target) -> Any:
    if target == host():
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        features = llvm.get_host_cpu_features().flatten()  # which also turns off what a hypervisor hides
    else:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        features = ",".join(f"+{name}" for name in sorted(target.features))
    backend = llvm.Target.from_triple(target.triple)
    return backend.create_target_machine(target.cpu, features, opt=2, reloc="pic", codemodel="small", jit=True)


def emit(text: str, target: Target, *, assembly: bool = False) -> Any:
    """Object code, or assembly to read. The plan is already optimised, so LLVM only selects and allocates."""
    with LOCK:
        machine = _machine(target)
        with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
            module.triple, module.data_layout = target.triple, str(machine.target_data)
            with _switched():
                return machine.emit_assembly(module) if assembly else machine.emit_object(module)


@contextmanager
def _switched() -> Iterator[None]:
    """The switches are the whole process's, so they are put back for other users of LLVM."""
    for name, ours in _SWITCHES.items():
        llvm.set_option("", f"-{name}={ours:d}")
    try:
        yield
    finally:
        for name, ours in _SWITCHES.items():
            llvm.set_option("", f"-{name}={not ours:d}")


@cache
def _linker() -> Any:
    _machine(host())
    return llvm.create_lljit_compiler(use_jit_link=os.name != "nt", suppress_errors=True)


def link(code: bytes, exports: Iterable[str], imports: Mapping[str, int]) -> Any:
    """A mapping from each export to its address. Dropping it unmaps the code."""
    library = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    for name in exports:
        library.export_symbol(name)
    for name, address in imports.items():
        library.import_symbol(name, address)
    with LOCK:
        return library.link(_linker(), f"vfcompile{next(_library_numbers)}")
