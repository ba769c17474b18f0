"""Checking, tracing and explaining a run. Each name is imported on first use, since first calls come here too."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vfruntime.analysis.checker import check
    from vfruntime.analysis.findings import Finding, Report
    from vfruntime.analysis.static import static_hazards, warn_of_hazards
    from vfruntime.analysis.tracer import Trace, trace

__all__ = ["Finding", "Report", "Trace", "check", "static_hazards", "trace", "warn_of_hazards"]
_MODULES = {
    "checker": ("check",),
    "findings": ("Finding", "Report"),
    "static": ("static_hazards", "warn_of_hazards"),
    "tracer": ("Trace", "trace"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
