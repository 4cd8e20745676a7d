"""Reading a treebank into the parser's conventions."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from paraform.data.lines import read_lines
from paraform.text.tags import TAG_IDS
from paraform.text.trees import Tree, read_tree

_DROPPED = {"-NONE-", "SU", "EDITED"}  # traces, and the marks and false starts of transcribed speech
_SPLICED = {"NML", "NX"}  # older parsers, whose trees the field's scores come from, leave noun phrases flat
_RENAMED = {"-LSB-": "-LRB-", "-RSB-": "-RRB-", "NFP": ":", "AFX": "JJ"}


def read_trees(path: str | Path, encoding: str = "utf-8") -> Iterator[Tree]:
    """Trees on one line each, or indented over several."""
    lines: list[str] = []
    depth = first = 0
    for number, line in enumerate([*read_lines(path, encoding), None], 1):
        if line is not None and line.strip():
            first = first if lines else number
            lines.append(line)
            depth += line.count("(") - line.count(")")
        if lines and (depth <= 0 or line is None):
            try:
                yield read_tree(" ".join(lines))
            except ValueError as error:
                raise ValueError(f"{path}, line {first}: {error}") from None
            lines = []


def simplify(tree: Tree) -> Tree:
    """In place: no traces, function tags or NML nodes, and no node that repeats its only child."""
    for node, entering in tree.walk():
        if entering:
            node.label = node.label if node.label.startswith("-") else re.split("[-=]", node.label)[0]
            if node.word is not None and node.label not in _DROPPED:
                node.label = _RENAMED.get(node.label, node.label if node.label in TAG_IDS else "X")
            continue
        kept = [child for child in node.children if child.label not in _DROPPED and (child.children or child.word)]
        node.children = [part for child in kept for part in (child.children if child.label in _SPLICED else [child])]
        if len(node.children) == 1 and node.children[0].label == node.label and node.children[0].children:
            node.children = node.children[0].children
    return tree


def split_treebank(paths: Iterable[str | Path], encoding: str = "utf-8") -> dict[str, list[Tree]]:
    """`train`, `dev` and `test`, about 90:5:5 by a hash of the words, so that a repeated sentence stays in one."""
    parts: dict[str, list[Tree]] = {"train": [], "dev": [], "test": []}
    for path in paths:
        for tree in map(simplify, read_trees(path, encoding)):
            if tree.children:
                bucket = zlib.crc32(" ".join(tree.words()).lower().encode()) % 20
                parts[{0: "dev", 1: "test"}.get(bucket, "train")].append(tree)
    return parts
