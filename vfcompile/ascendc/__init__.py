"""Ascend C in and out. Each direction is imported on first use."""
