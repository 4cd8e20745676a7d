"""Time paraform's tree distance against zss on the same trees, and ST from sentences with the parsing included."""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence

import zss

from paraform.data.tables import Table
from paraform.metrics.syntax import Syntax, read_sentence, syntactic_distance, without_clauses
from paraform.metrics.tree_distance import tree_distance
from paraform.text.trees import Tree
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, file_options


def zss_distance(a: Tree, b: Tree) -> int:
    return int(zss.simple_distance(a, b, lambda node: node.children, lambda node: node.label, lambda x, y: int(x != y)))


def timed(distance: Callable[[Tree, Tree], int], pairs: list[tuple[Tree, Tree]]) -> tuple[list[int], float]:
    began = time.process_time()
    return [distance(a, b) for a, b in pairs], time.process_time() - began


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="a table of source and reference")
    add_file_options(parser)
    args = parser.parse_args(argv)
    table = Table(args.data, ["source", "reference"], options=file_options(args))

    began = time.process_time()
    texts = [read_sentence(row.cells[name], table.where(row)) for row in table.complete_rows() for name in table.wanted]
    if not texts:
        raise ValueError(f"{args.data} has no rows.")
    Syntax().add_trees(texts)
    distances = list(map(syntactic_distance, texts[::2], texts[1::2]))
    seconds = time.process_time() - began
    print(f"{len(distances):,} pairs, ST {sum(distances) / len(distances):.2f}")
    print(f"loading the parser, parsing and scoring: {seconds:.2f} CPU s")

    trees = [without_clauses(text.tree) for text in texts if text.tree]
    pairs = list(zip(trees[::2], trees[1::2], strict=True))
    (ours, our_seconds), (theirs, their_seconds) = timed(tree_distance, pairs), timed(zss_distance, pairs)
    if ours != theirs:
        raise RuntimeError("The distances differ from those of zss.")
    print(f"on given trees: zss {their_seconds:.2f} CPU s, paraform {our_seconds:.2f} CPU s, with equal distances")
    print(f"ratio: {their_seconds / our_seconds:.1f}")


if __name__ == "__main__":
    run(main)
