"""Constituency trees and their bracketed form. Nothing here recurses, so depth costs no stack."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

MAX_NODES = 5_000

_TOKEN = re.compile(r"[()]|[^\s()]+")
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


@dataclass(eq=False, repr=False)
class Tree:
    """A POS node has a `word` and no children. In a template, a node may have neither."""

    label: str
    children: list["Tree"] = field(default_factory=list)
    word: str | None = None

    def walk(self) -> Iterator[tuple["Tree", bool]]:
        """Each node twice: with True on the way down, and with False on the way up."""
        stack = [(self, True)]
        while stack:
            node, entering = stack.pop()
            yield node, entering
            if entering:
                stack.append((node, False))
                stack += [(child, True) for child in reversed(node.children)]

    def leaves(self) -> list["Tree"]:
        return [node for node, entering in self.walk() if entering and not node.children]

    def words(self) -> list[str]:
        return [leaf.word for leaf in self.leaves() if leaf.word is not None]

    def tags(self) -> list[str]:
        return [leaf.label for leaf in self.leaves()]

    def spans(self) -> list[tuple[int, int, str]]:
        """(start, end, label) of each constituent, children first, without the root and the POS nodes."""
        spans, starts, position = [], [], 0
        for node, entering in self.walk():
            if not node.children:
                position += entering
            elif entering:
                starts.append(position)
            elif node is not self:
                spans.append((starts.pop(), position, node.label))
        return spans

    def __str__(self) -> str:
        parts = []
        for node, entering in self.walk():
            word = "" if node.word is None else " " + node.word.translate(_ESCAPES)
            parts.append(f" ({node.label}{word}" if entering else ")")
        return "".join(parts)[1:]

    __repr__ = __str__


def read_tree(text: str) -> Tree:
    """One bracketed tree, with or without words. It is put under a ROOT, unless it has one (or TOP, or no label)."""
    holder = Tree("")
    stack, previous, nodes = [holder], "", 0
    for match in _TOKEN.finditer(text):
        token, top = match[0], stack[-1]
        problem = None
        if top is holder and (token != "(" or holder.children):
            problem = f"{token[:20]!r} stands outside the brackets"
        elif token == "(":
            nodes += 1
            top.children.append(Tree(""))
            stack.append(top.children[-1])
            if nodes > MAX_NODES:
                raise ValueError(f"The tree has more than {MAX_NODES:,} nodes, which is the limit.")
            if top.word is not None:
                problem = f"{top.label} holds both a word and brackets"
        elif token == ")":
            stack.pop()
            if not top.label and not top.children:
                problem = "a bracket is empty"
            elif not top.label and len(stack) > 1:  # a bracket without a label only groups
                stack[-1].children[-1:] = top.children
        elif previous == "(":
            top.label = token
        elif top.word is not None or top.children:
            problem = f"the word {token[:20]!r} has no bracket of its own"
        else:
            top.word = token
        if problem:
            raise ValueError(f"Malformed tree: {problem}, at character {match.start() + 1}.")
        previous = token
    if len(stack) > 1 or not holder.children:
        raise ValueError(f"Malformed tree: {'a bracket is never closed' if holder.children else 'it is empty'}.")
    tree = holder.children[0]
    return Tree("ROOT", tree.children if tree.label in ("", "ROOT", "TOP") else [tree])


def tree_from_spans(words: list[str], tags: list[str], spans: list[tuple[int, int, str]]) -> Tree:
    """`spans` come in preorder, and `S+VP` is a unary chain."""
    root = Tree("ROOT")
    stack, upcoming = [(root, len(words))], spans[::-1]
    for position, (word, tag) in enumerate(zip(words, tags, strict=True)):
        while stack[-1][1] <= position:
            stack.pop()
        while upcoming and upcoming[-1][0] == position:
            _, end, chain = upcoming.pop()
            for label in chain.split("+"):
                stack[-1][0].children.append(Tree(label))
                stack.append((stack[-1][0].children[-1], end))
        stack[-1][0].children.append(Tree(tag, word=word))
    return root
