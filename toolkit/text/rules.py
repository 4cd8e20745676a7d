"""A sentence in other forms, made by rule from its tree. Trees may be wrong, so an unsure rule gives nothing."""

from dataclasses import replace

from paraform.text import (
    rules_focus,
    rules_links,
    rules_mood,
    rules_order,
    rules_predicates,
    rules_voice,
    rules_wording,
)
from paraform.text.rules_clauses import Clause, read_clause
from paraform.text.rules_phrases import THIRD_PERSON, Rewrites, labels, mentions, tokens, without_commas, words
from paraform.text.rules_verbs import is_form
from paraform.text.trees import Tree
from paraform.text.words import fold

_NOUN_TAGS = frozenset("DT PRP PRP$ JJ NN NNS NNP".split())
_CLAUSE_RULES = (
    rules_order.to_front,
    rules_order.to_back,
    rules_order.purpose,
    rules_voice.voice,
    rules_links.compound,
    rules_order.speech_last,
    rules_voice.objects,
    rules_focus.gerund_subject,
    rules_focus.existential,
    rules_focus.possessive,
    rules_predicates.raised,
    rules_predicates.tough,
    rules_predicates.reversed_identity,
    rules_predicates.contents,
    rules_predicates.two_qualities,
    rules_wording.adverb,
    rules_wording.modal,
    rules_wording.idiom,
    rules_focus.cleft,
    rules_mood.question,
)
_SENTENCE_RULES = (
    rules_order.speech_first,
    rules_order.imperative,
    rules_links.subordinate,
    rules_focus.extraposed,
    rules_wording.please,
    rules_wording.thanks,
    rules_mood.request,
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
    """A copy, without the parser's commonest slips."""
    copies: dict[Tree, Tree] = {}
    for node, entering in tree.walk():
        if not entering:
            children = _mended(node.label, [copies[child] for child in node.children])
            copies[node] = Tree(node.label, children, node.word and fold(node.word))
    return copies[tree]


def _mended(label: str, children: list[Tree]) -> list[Tree]:
    names = labels(children)
    if label == "VP":  # two phrases in a row, taken for one
        return [part for child in children for part in (child.children if _is_pair(child) else [child])]
    if label == "S" and names[-1:] == ["VP"] and len(names) > 1 and _NOUN_TAGS.issuperset(names[:-1]):
        return [Tree("NP", children[:-1]), children[-1]]
    if label == "S" and "VP" in names[1:] and names[names.index("VP") - 1] == "NP":
        verb = children[names.index("VP")].leaves()[0]
        if verb.label == "VBP" and not is_form(verb.word or "", "VBP") and is_form(verb.word or "", "VBD"):
            verb.label = "VBD"
    return children


def _is_pair(node: Tree) -> bool:
    return node.label == "PP" and labels(node.children) == ["PP", "PP"] and words(node)[0] != "from"


def _apply(label: str, nodes: list[Tree], asking: bool) -> Rewrites:
    if asking:
        if label == "SQ":
            yield from rules_mood.yes_no(nodes)
        elif label == "SBARQ":
            yield from rules_mood.wh_question(nodes)
    elif label in ("S", "SINV"):
        for sentence_rule in _SENTENCE_RULES:
            yield from sentence_rule(nodes)
        _mend_past(nodes)
        if clause := read_clause(nodes):
            for rule in _CLAUSE_RULES:
                yield from rule(clause)
            yield from _two_changes(clause)
        yield from _inner_voice(nodes)


def _two_changes(clause: Clause) -> Rewrites:
    """A closing clause or phrase moved to the front, with the verb changed as well."""
    if any(rules_order.to_front(clause)):
        *kept, last = clause.rest
        moved = replace(clause, front=[last, Tree(",", word=",")], rest=without_commas(kept))
        yield from rules_voice.voice(moved)
        yield from rules_wording.modal(moved)


def _mend_past(nodes: list[Tree]) -> None:
    """A sentence's only verb is a past tense, not a participle, unless it is a headline: "Man bitten by dog"."""
    if labels(nodes) == ["NP", "VP"] and (verb := nodes[1].leaves()[0]).label == "VBN":
        following = tokens(nodes[1])[1:3]
        counted = [tag for _, tag in following] == ["IN", "CD"]
        if following and (counted or following[0][1] in ("DT", "PRP$", "PRP")) and is_form(verb.word or "", "VBD"):
            verb.label = "VBD"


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
