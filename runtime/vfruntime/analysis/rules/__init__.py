"""The rules that `check` applies to a run, one family of hazards to a module."""
