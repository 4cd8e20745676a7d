"""Small changes of form, for the many sentences that have no clause or object to move."""

from dataclasses import replace

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause
from paraform.text.rules_phrases import COMMA, SCOPED, Rewrites, Token, labels, mentions, tokens, words
from paraform.text.rules_verbs import inflect
from paraform.text.trees import Tree

_TO: Token = ("to", "TO")
_PLEASE: Token = ("please", "UH")
_MANNER = frozenset(
    """quickly slowly carefully quietly gently easily immediately gradually politely calmly rapidly silently
    automatically successfully accidentally deliberately repeatedly regularly frequently briefly steadily promptly
    thoroughly patiently eagerly secretly""".split()
)
_LEADING = frozenset(
    "sometimes usually suddenly finally eventually recently apparently normally occasionally currently".split()
)


def modal(clause: Clause) -> Rewrites:
    """ "Will" and "be going to", "must" and "have to", "can" and "be able to", "should" and "ought to"."""
    group, person = clause.group, phrases.person(clause.subject)
    if not group or not person or group.adverbs:
        return
    start, rest = tokens(*clause.front, clause.subject), tokens(*clause.rest)
    (first, tag), *others = group.verbs
    if tag == "MD" and others[0][0] != "have" or first == "will":
        be = replace(group, verbs=(inflect("be", "VBZ", person),)).stated()
        animate = words(clause.subject)[0] in ("i", "he", "she", "we", "they")
        if first == "will" and group.base != "go":
            yield "modal", [*start, *be, ("going", "VBG"), _TO, *others, *rest]
        elif first == "can" and animate and others[0][0] != "be" and group.base not in ("wait", "believe", "help"):
            yield "modal", [*start, *be, ("able", "JJ"), _TO, *others, *rest]
        elif first == "must" and not group.negation and (group.base != "be" or group.is_passive):
            yield "modal", [*start, inflect("have", "VBZ", person), _TO, *others, *rest]
        elif first == "should" and not group.negation:
            yield "modal", [*start, ("ought", "MD"), _TO, *others, *rest]
    elif not group.negation and len(rest) > 1 and rest[0][0] == "to" and rest[1][1] == "VB" and tag != "VBD":
        if not others and group.base == "have":
            yield "modal", [*start, ("must", "MD"), *rest[1:]]
        elif [word for word, _ in others] == ["going"] and first in ("am", "is", "are"):
            yield "modal", [*start, ("will", "MD"), *rest[1:]]


def idiom(clause: Clause) -> Rewrites:
    """ "Would like to" and "want to"; "has not come yet" and "still has not come"."""
    group, person = clause.group, phrases.person(clause.subject)
    if not group or not person or group.adverbs or not clause.rest:
        return
    start, rest = tokens(*clause.front, clause.subject), tokens(*clause.rest)
    verbs = [word for word, _ in group.verbs]
    if group.negation:
        if rest[-1][0] == "yet" and verbs[0] in ("has", "have") and not mentions({"just", "as", ","}, *clause.rest):
            yield "adverb", [*start, ("still", "RB"), *group.stated(), *rest[:-1]]
    elif rest[0] == _TO and verbs == ["would", "like"]:
        yield "modal", [*start, inflect("want", "VBZ", person), *rest]
    elif rest[0] == _TO and verbs in (["want"], ["wants"]):
        yield "modal", [*start, ("would", "MD"), ("like", "VB"), *rest]


def adverb(clause: Clause) -> Rewrites:
    group, rest = clause.group, clause.rest
    if not group or group.negation or mentions(SCOPED, *clause.body):
        return
    plain = not phrases.has_clause(*rest) and not mentions({",", "and", ":", ";", "--"}, *rest)
    word = group.adverbs[0][0] if group.adverbs else ""
    subject, bare = tokens(clause.subject), replace(group, adverbs=())
    if word in _LEADING and not clause.front:
        yield "phrase-first", [*group.adverbs, COMMA, *subject, *bare.stated(), *tokens(*rest)]
    elif word in _MANNER and plain and len(words(*rest)) <= 6:
        yield "adverb", [*clause.opening(), *subject, *bare.stated(), *tokens(*rest), *group.adverbs]
    elif (
        not word
        and plain
        and len(rest) + group.is_passive > 1
        and rest
        and len(words(rest[-1])) == 1
        and words(rest[-1])[0] in _MANNER
    ):
        moved = replace(group, adverbs=tuple(tokens(rest[-1])))
        if tokens(*clause.middle, *rest[:-1])[-1][1] != "RB":
            yield "adverb", [*clause.opening(), *subject, *moved.stated(), *tokens(*rest[:-1])]


def thanks(nodes: list[Tree]) -> Rewrites:
    if words(*nodes)[:3] == ["thank", "you", "for"]:
        yield "exclamation", [("thanks", "NNS"), *tokens(*nodes)[2:]]


def please(nodes: list[Tree]) -> Rewrites:
    found = tokens(*nodes)
    if len(found) < 3 or labels(nodes).count("VP") != 1:
        return
    if found[0][0] == "please" and found[1][1] == "VB" and COMMA not in found and len(found) <= 14:
        yield "please", [*found[1:], COMMA, _PLEASE]
    elif found[0][1] == "VB" and words(*nodes)[-2:] == [",", "please"]:
        yield "please", [_PLEASE, *found[:-2]]
