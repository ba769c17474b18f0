"""Checking, tracing and explaining a run. Each name is imported on first use, since first calls come here too."""

lazy from vfruntime.analysis.checker import check
lazy from vfruntime.analysis.findings import Finding, Report
lazy from vfruntime.analysis.static import static_hazards, warn_of_hazards
lazy from vfruntime.analysis.tracer import Trace, trace

__all__ = ["Finding", "Report", "Trace", "check", "static_hazards", "trace", "warn_of_hazards"]
