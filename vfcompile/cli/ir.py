"""`vfcompile ir`: print a kernel's op-graph."""

import argparse

from vfcompile.cli.target import add_kernel_arguments, load_graph


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_kernel_arguments(parser)
    parser.add_argument("--dot", action="store_true", help="print it as a Graphviz drawing")


def run(options: argparse.Namespace) -> int:
    graph = load_graph(options)
    print((graph.to_dot() if options.dot else str(graph)).rstrip("\n"))
    return 0
