"""The machine: element types, the instruction table, the op-graph and the engines that run it."""
