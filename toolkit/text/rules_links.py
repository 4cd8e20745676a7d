"""Joining two clauses another way: "because" and "so", "although" and "but"."""

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause, read_clause, read_subordinate, whole
from paraform.text.rules_phrases import COMMA, SCOPED, Rewrites, labels, mentions, tokens, without_commas, words
from paraform.text.trees import Tree

_COORDINATORS = {
    "because": ("so", "RB"),
    "although": ("but", "CC"),
    "though": ("but", "CC"),
    "even though": ("but", "CC"),
}


def _can_swap(first: Clause, second: Clause) -> bool:
    """False when the second clause's pronouns may need the first clause before them."""
    if words(first.subject) == words(second.subject):
        return not phrases.refers_back(second.rest, first.rest)
    return not phrases.refers_back(second.body, first.body)


def _is_past(*clauses: Clause) -> bool:
    return all(clause.group and clause.group.verbs[-1][1] == "VBD" and not clause.group.negation for clause in clauses)


def compound(clause: Clause) -> Rewrites:
    front = without_commas(clause.front)
    if len(front) == 1 and (link := read_subordinate(front[0])) and link[0] in _COORDINATORS:
        yield "compound", [*whole(link[1]), COMMA, _COORDINATORS[link[0]], *tokens(*clause.body)]
    elif len(front) == 1 and link and link[0] == "after" and _is_past(link[1], clause):
        yield "compound", [*whole(link[1]), COMMA, ("and", "CC"), ("then", "RB"), *tokens(*clause.body)]
    if front or not clause.group or not clause.rest or not (link := read_subordinate(clause.rest[-1])):
        return
    kept = without_commas(clause.rest[:-1])
    main = Clause([], clause.subject, clause.middle, kept, clause.group)
    if link[0] not in _COORDINATORS or phrases.has_clause(*kept) or mentions({",", "just", "partly"}, *main.body):
        return
    if not kept and clause.group.base == "be" or mentions(SCOPED - {"not", "n't"}, *main.body):
        return
    if _can_swap(main, link[1]):
        yield "compound", [*whole(link[1]), COMMA, _COORDINATORS[link[0]], *whole(main)]


def subordinate(nodes: list[Tree]) -> Rewrites:
    parts = [node for node in nodes if node.label != ","]
    if len(parts) == 2 and parts[1].children and words(parts[1].children[0]) == ["so"]:
        parts = [parts[0], parts[1].children[0], Tree("S", parts[1].children[1:])]
    if len(parts) != 3 or labels(parts[::2]) != ["S", "S"] or words(parts[1]) not in (["so"], ["but"]):
        return
    first, second = read_clause(parts[0].children), read_clause(parts[2].children)
    if not first or not second or first.front or mentions({","}, parts[0], parts[2]):
        return
    link = ("because" if words(parts[1]) == ["so"] else "although", "IN")
    if link[0] == "although" and mentions({"sorry", "only", "also"}, parts[0], parts[2]):
        return
    yield "clause-first", [link, *whole(first), COMMA, *whole(second)]
    if _can_swap(first, second) and not second.front:
        pause = link[0] == "although" or mentions(SCOPED, parts[2])
        yield "clause-last", [*whole(second), *[COMMA] * pause, link, *whole(first)]
