"""Statements as yes/no questions, and back."""

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause, is_verb, split_predicate
from paraform.text.rules_phrases import SCOPED, Rewrites, labels, mentions, tokens, words
from paraform.text.rules_verbs import read_group
from paraform.text.trees import Tree

# A statement with one of these makes a strange question.
_ASSERTING = frozenset(
    "but however definitely certainly probably perhaps maybe highly absolutely just may might ; : -- ,".split()
)


def question(clause: Clause) -> Rewrites:
    group = clause.group
    if not group or mentions(_ASSERTING, *clause.body) or mentions(SCOPED, clause.subject):
        return
    if clause.front and (
        labels(clause.front) not in (["PP", ","], ["SBAR", ","]) or mentions(_ASSERTING - {","}, *clause.front)
    ):
        return
    before, after = group.split()
    yield "question", [*clause.opening(), *before, *tokens(clause.subject), *after, *tokens(*clause.rest)]


def statement(nodes: list[Tree]) -> Rewrites:
    """`nodes` are the children of an SQ."""
    at = 2 if len(nodes) > 1 and nodes[1].word == "n't" else 1
    if len(nodes) < at + 2 or not is_verb(nodes[0]) or nodes[at].label != "NP":
        return
    subject = nodes[at]
    if mentions(SCOPED - {"not", "n't"} | {"or", "please", ",", "much"}, *nodes):
        return
    if nodes[0].label == "MD" and words(subject) in (["you"], ["i"]):  # a request
        return
    middle, rest = split_predicate(nodes[at + 1 :])
    group = read_group(tokens(*nodes[:at], *middle))
    if not group or "VP" in labels(rest) or not middle and (group.base != "be" or phrases.has_clause(subject)):
        return
    yield "statement", [*tokens(subject), *group.stated(), *tokens(*rest)]
