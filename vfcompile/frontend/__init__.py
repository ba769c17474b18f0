"""Python source to op-graph. `lower.compile_kernel` is the entry; only `source` is loaded before a first use."""
