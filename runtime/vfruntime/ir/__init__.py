"""The op-graph: its data, its rules and its text."""
