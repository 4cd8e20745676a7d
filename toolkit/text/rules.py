"""A sentence in other forms, made by rule from its tree. Trees may be wrong, so an unsure rule gives nothing."""

from paraform.text import rules_focus, rules_links, rules_mood, rules_order, rules_voice, rules_wording
from paraform.text.rules_clauses import read_clause
from paraform.text.rules_phrases import THIRD_PERSON, Rewrites, mentions, tokens
from paraform.text.trees import Tree
from paraform.text.words import fold

_CLAUSE_RULES = (
    rules_order.to_front,
    rules_order.to_back,
    rules_voice.voice,
    rules_links.compound,
    rules_order.speech_last,
    rules_voice.objects,
    rules_focus.gerund_subject,
    rules_focus.existential,
    rules_focus.possessive,
    rules_wording.adverb,
    rules_wording.modal,
    rules_focus.cleft,
    rules_mood.question,
)
_SENTENCE_RULES = (
    rules_order.speech_first,
    rules_order.imperative,
    rules_links.subordinate,
    rules_focus.extraposed,
    rules_wording.please,
)


def rewrites(tree: Tree) -> list[tuple[str, list[str], list[str]]]:
    """(form name, folded words, tags) for each other form that the sentence can take, the most natural first.

    "question" and "statement" change the mood; every other form keeps the meaning as it is.
    """
    if len(tree.children) != 1 or any(leaf.word is None for leaf in tree.leaves()):
        return []
    top = _folded(tree.children[0])
    nodes, source = top.children, tokens(top)
    ending = [source[-1]] if nodes and nodes[-1].word in (".", "!", "?") else []
    nodes = nodes[: len(nodes) - len(ending)]
    if any(
        tag == "." or word == "'" and tag != "POS" or word in ('"', "(", ")", "...") or tag in ("``", "''")
        for word, tag in tokens(*nodes)
    ):
        return []
    found = []
    for name, body in _apply(top.label, nodes, asking=source[-1][0] == "?"):
        result = body + {"question": [("?", ".")], "statement": [(".", ".")]}.get(name, ending)
        if result != source:
            found.append((name, [word for word, _ in result], [tag for _, tag in result]))
    return found


def _folded(tree: Tree) -> Tree:
    """A copy."""
    copies: dict[Tree, Tree] = {}
    for node, entering in tree.walk():
        if not entering:
            copies[node] = Tree(node.label, [copies[child] for child in node.children], node.word and fold(node.word))
    return copies[tree]


def _apply(label: str, nodes: list[Tree], asking: bool) -> Rewrites:
    if asking:
        if label == "SQ":
            yield from rules_mood.yes_no(nodes)
        elif label == "SBARQ":
            yield from rules_mood.wh_question(nodes)
    elif label in ("S", "SINV"):
        for sentence_rule in _SENTENCE_RULES:
            yield from sentence_rule(nodes)
        if clause := read_clause(nodes):
            for rule in _CLAUSE_RULES:
                yield from rule(clause)
        yield from _inner_voice(nodes)


def _inner_voice(nodes: list[Tree]) -> Rewrites:
    """The voice of the first of two joined clauses, or of a reported one."""
    if nodes and nodes[0].label == "S":
        before, inner, after = [], nodes[0], nodes[1:]
        if mentions(THIRD_PERSON, *after):  # they would seem to stand for the new subject
            return
    elif (outer := read_clause(nodes)) and rules_order.is_report(outer):
        *link, inner = outer.rest[0].children
        before, after = [*outer.front, outer.subject, *outer.middle, *link], []
    else:
        return
    if clause := read_clause(inner.children):
        for name, found in rules_voice.voice(clause):
            yield name, [*tokens(*before), *found, *tokens(*after)]
