"""ST, the syntactic tree-edit distance of Chen et al. (2019), from sentences or from bracketed trees."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paraform.loading import find_checkpoint
from paraform.metrics.tree_distance import tree_distance
from paraform.pipelines.parsing import load_parser
from paraform.text.trees import Tree, read_tree
from paraform.text.words import check_sentence, folded_words

# A clause label before a bracket, anywhere, so that a damaged tree is not parsed as prose; or any two nested labels.
_TREE = re.compile(r"\((?:ROOT|TOP|S|SBARQ?|SINV|SQ|FRAG|NP|VP)\s*\(|^\(ROOT\b|^\( ?[A-Z-]* ?\([A-Z]+[ ()].*\)$", re.S)


@dataclass
class Sentence:
    """A text to score. `tree` is the user's own, until `Syntax.add_trees` has run."""

    where: str
    words: list[str]
    tree: Tree | None = None

    @property
    def lacks_words(self) -> bool:
        """True of a tree that was given without them, but not of an empty output."""
        return not self.words and bool(self.tree and self.tree.children)


def read_sentence(text: str, where: str, trees: bool | None = None) -> Sentence:
    """`text` is a tree if `trees` says so or, by default, if it is written like one. Errors begin with `where`."""
    text = text.strip()
    try:
        if not text:
            return Sentence(where, [])
        if trees or (trees is None and _TREE.search(text)):
            tree = read_tree(text)
            return Sentence(where, folded_words(" ".join(tree.words())), tree)
        return Sentence(where, folded_words(check_sentence(text)))
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None


def without_clauses(tree: Tree) -> Tree:
    """A copy with every S node spliced out, as in the authors' code. The root that it adds changes no distance."""
    copy = Tree(tree.label)
    waiting = [(child, copy) for child in reversed(tree.children)]
    while waiting:
        node, parent = waiting.pop()
        if node.label != "S":
            parent.children.append(Tree(node.label))
            parent = parent.children[-1]
        waiting += [(child, parent) for child in reversed(node.children)]
    return copy


def syntactic_distance(a: Sentence, b: Sentence) -> int:
    """An empty sentence is a bare root, so its distance is the size of the other tree."""
    try:
        return tree_distance(*(without_clauses(side.tree or Tree("ROOT")) for side in (a, b)))
    except ValueError as error:
        raise ValueError(f"{a.where}: {error}") from None


class Syntax:
    """Parses the sentences that came without trees, and remembers for the signature where the trees came from."""

    def __init__(self, parser: str | Path = "parser", device: str = "cpu") -> None:
        self.parser, self.device = parser, device
        self._given = self._parsed = False

    def add_trees(self, sentences: Sequence[Sentence]) -> None:
        self._given |= any(sentence.tree for sentence in sentences)
        bare = [sentence for sentence in sentences if sentence.words and not sentence.tree]
        if not bare:
            return
        self._parsed = True
        distinct = list(dict.fromkeys(tuple(sentence.words) for sentence in bare))
        parsed = load_parser(self.parser, self.device).parse([list(words) for words in distinct])
        trees = dict(zip(distinct, parsed, strict=True))
        for sentence in bare:
            sentence.tree = trees[tuple(sentence.words)]

    @property
    def signature(self) -> str:
        origins = ["given"] * self._given
        if self._parsed:
            files = sorted(find_checkpoint(self.parser).glob("*.safetensors"))
            origins.append("parser-" + hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8])
        return f"st:zhang-shasha|splice:S|trees:{'+'.join(origins) or 'none'}"
