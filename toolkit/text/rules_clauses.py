"""A clause taken apart for the rewriting rules."""

from dataclasses import dataclass

from paraform.text.rules_phrases import (
    DAYS_FROM_NOW,
    SUBJECT_CASE,
    Token,
    is_pronoun,
    is_time,
    is_time_phrase,
    labels,
    tokens,
    words,
)
from paraform.text.rules_verbs import FINITE, VerbGroup, read_group
from paraform.text.trees import Tree

_OPENERS = ("PP", "ADVP", "SBAR", "NP", "S", "CC", "RB", "INTJ", ",")


@dataclass(frozen=True)
class Clause:
    """`front + [subject] + middle + rest` are its words in order. `group` is None when `middle` cannot be reworded."""

    front: list[Tree]
    subject: Tree
    middle: list[Tree]
    rest: list[Tree]
    group: VerbGroup | None

    @property
    def body(self) -> list[Tree]:
        return [self.subject, *self.middle, *self.rest]

    def opening(self) -> list[Token]:
        return tokens(*self.front)


def is_verb(node: Tree) -> bool:
    return node.label == "MD" or node.label.startswith("VB")


def _is_adverb(node: Tree) -> bool:
    return node.label in ("RB", "ADVP") and len(tokens(node)) == 1


def split_predicate(nodes: list[Tree]) -> tuple[list[Tree], list[Tree]]:
    """The verbs with the adverbs among them, and what follows. Joined verb phrases stay whole, in the second."""
    middle: list[Tree] = []
    rest = list(nodes)
    while True:
        skip = next((index for index, node in enumerate(rest) if not _is_adverb(node)), len(rest))
        node = rest[skip] if skip < len(rest) else None
        if node and node.label == "VP" and not {"CC", "CONJP"} & set(labels(node.children)):
            rest[skip : skip + 1] = node.children
        elif node and is_verb(node):
            middle, rest = middle + rest[: skip + 1], rest[skip + 1 :]
        elif rest and words(rest[0]) in (["not"], ["n't"]):
            return middle + rest[:1], rest[1:]
        else:
            return middle, rest


def _detach_time(node: Tree) -> list[Tree]:
    """Parsers often hang a closing "on Friday" or "last week" on the noun before it."""
    if node.label == "PP" and labels(node.children)[1:] == ["NP"]:
        first, *time = _detach_time(node.children[1])
        return [Tree("PP", [node.children[0], first]), *time]
    if node.label != "NP" or len(node.children) < 2:
        return [node]
    *kept, last = node.children
    if " ".join(words(last)) in DAYS_FROM_NOW and tokens(*kept)[-1][1] in ("NN", "NNS", "NNP"):
        return [kept[0] if labels(kept) == ["NP"] else Tree("NP", kept), Tree("NP", last.leaves())]
    if labels(kept) == ["NP"] and not is_time(kept[0]) and tokens(*kept)[-1][1] != "POS" and is_time_phrase(last):
        return [kept[0], last]
    return [node]


def read_clause(nodes: list[Tree]) -> Clause | None:
    """From the children of a statement's S, without its last mark."""
    names = labels(nodes)
    if "VP" not in names:
        return None
    at = names.index("VP") - 1
    while at >= 0 and _is_adverb(nodes[at]):
        at -= 1
    if at < 0 or names[at] != "NP" or any(name not in _OPENERS for name in names[:at]):
        return None
    front, subject = nodes[:at], nodes[at]
    if any(node.label == "S" and read_clause(node.children) for node in front):
        return None
    if is_pronoun(subject) and words(subject)[0] in SUBJECT_CASE:
        return None
    if next((tag for _, tag in tokens(*nodes[at + 1 :]) if tag != "RB"), "") not in FINITE:
        return None
    middle, rest = split_predicate(nodes[at + 1 :])
    rest = rest[:-1] + _detach_time(rest[-1]) if rest else rest
    joined = {"VP", "CC"} & set(labels(rest))
    return Clause(front, subject, middle, rest, None if joined else read_group(tokens(*middle)))


def read_subordinate(node: Tree) -> tuple[str, Clause] | None:
    """The words that open a subordinate clause, such as "even though", and the clause."""
    if node.label != "SBAR" or len(node.children) < 2 or node.children[-1].label != "S":
        return None
    clause = read_clause(node.children[-1].children)
    return (" ".join(words(*node.children[:-1])), clause) if clause else None


def whole(clause: Clause) -> list[Token]:
    return tokens(*clause.front, *clause.body)
