"""Print the constituency tree of a sentence, in Penn brackets."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from paraform_cli.errors import SOME_ROWS_FAILED
from paraform_cli.options import add_file_options, at_least, file_options

if TYPE_CHECKING:
    from paraform.text.trees import Tree

_CHUNK = 500

Line = tuple[str, str, str | None]  # where it is, its text, and why it cannot be parsed


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sentences", nargs="*", metavar="SENTENCE")
    add("--input", metavar="FILE", help="a sentence a line, or a table with a source column")
    add("--depth", type=at_least(1, int), help="keep so many levels and no words; 2 gives a --template for paraphrase")
    add("--model", default="parser", help="a shipped name, a folder or a Hub id")
    add("--device", default="cpu", help="(default: cpu)")
    add("--json", action="store_true", help="print an object a sentence: source, tree, words, tags")
    add_file_options(parser)


def _read(args: Namespace) -> Iterator[Line]:
    from paraform.data.lines import read_lines
    from paraform.data.tables import Table, is_table

    options = file_options(args)
    if is_table(args.input, "source", options):
        table = Table(args.input, ["source"], options=options)
        for row in table:
            text = row.cells["source"]
            yield table.where(row), text, row.error or (None if text else "Its source is empty.")
    else:
        for number, line in enumerate(read_lines(args.input, options.encoding), 1):
            yield f"{args.input}, line {number}", line.strip(), None


def _checked(line: Line) -> Line:
    from paraform.text.words import check_sentence

    where, text, error = line
    try:
        if text and not error:
            check_sentence(text)
    except ValueError as problem:
        error = str(problem)
    return where, text, error


def _show(text: str, tree: "Tree", error: str | None, args: Namespace) -> str:
    words = tree.words()
    tags = tree.tags() if words else []
    if args.depth:
        level = [tree]
        for _ in range(min(args.depth, sum(1 for _ in tree.walk()))):
            level = [child for node in level for child in node.children]
        for node in level:
            node.children = []
        for leaf in tree.leaves():
            leaf.word = None
    brackets = str(tree) if words else ""
    if not args.json:
        return brackets
    found = {"source": text, "tree": brackets, "words": words, "tags": tags}
    return json.dumps(found | ({"error": error} if error else {}), ensure_ascii=False)


def run(args: Namespace) -> int | None:
    if bool(args.sentences) == bool(args.input):
        args.usage_error("give either a SENTENCE or --input FILE")
    from paraform.pipelines.parsing import load_parser
    from paraform.text.words import check_sentence, split_words

    given: list[Line] = [("", check_sentence(text), None) for text in args.sentences]
    lines = map(_checked, _read(args)) if args.input else iter(given)
    parser, status = load_parser(args.model, args.device), None
    while chunk := list(islice(lines, _CHUNK)):
        trees = parser.parse([[] if error else split_words(text) for _, text, error in chunk])
        for (where, text, error), tree in zip(chunk, trees, strict=True):
            if error:
                print(f"{where}: {error}", file=sys.stderr)
                status = SOME_ROWS_FAILED
            print(_show(text, tree, error, args))
    return status
