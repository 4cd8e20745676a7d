"""Statements as yes/no questions and back, and questions asked another way."""

from paraform.text import rules_phrases as phrases
from paraform.text import rules_voice
from paraform.text.rules_clauses import Clause, is_verb, split_predicate
from paraform.text.rules_phrases import COMMA, SCOPED, Rewrites, Token, labels, mentions, tokens, words
from paraform.text.rules_verbs import VerbGroup, read_group
from paraform.text.trees import Tree

# A statement with one of these makes a strange question.
_ASSERTING = frozenset(
    "but however definitely certainly probably perhaps maybe highly absolutely indeed may might ; : --".split()
)
_ABILITIES = frozenset("be believe imagine see hear speak swim ski drive say understand remember feel".split())
_CAN_YOU_TELL_ME = [("can", "MD"), ("you", "PRP"), ("tell", "VB"), ("me", "PRP")]
_I_WOULD_LIKE_TO_KNOW = [("i", "PRP"), ("would", "MD"), ("like", "VB"), ("to", "TO"), ("know", "VB")]
_DO_YOU_KNOW = [("do", "VBP"), ("you", "PRP"), ("know", "VB")]


def _inverted(subject: list[Token], group: VerbGroup, rest: list[Token]) -> list[Token]:
    before, after = group.split()
    return [*before, *subject, *after, *rest]


def question(clause: Clause) -> Rewrites:
    if not clause.group or mentions(_ASSERTING, *clause.front, *clause.body) or mentions(SCOPED, clause.subject):
        return
    if labels(clause.front) in ([], ["PP", ","], ["SBAR", ","]) and not mentions({","}, *clause.body):
        yield "question", clause.opening() + _inverted(tokens(clause.subject), clause.group, tokens(*clause.rest))


def request(nodes: list[Tree]) -> Rewrites:
    """ "Please wait" becomes "Could you please wait?"."""
    found = tokens(*nodes)
    if len(found) > 2 and found[0][0] == "please" and found[1][1] == "VB" and not mentions({"do", "feel", ","}, *nodes):
        yield "question", [("could", "MD"), ("you", "PRP"), *found]


def _read_question(nodes: list[Tree]) -> Clause | None:
    """From the children of an SQ."""
    at = 2 if len(nodes) > 1 and nodes[1].word == "n't" else 1
    if len(nodes) <= at or not is_verb(nodes[0]) or nodes[at].label != "NP":
        return None
    middle, rest = split_predicate(nodes[at + 1 :])
    group = read_group(tokens(*nodes[:at], *middle))
    if not group or {"VP", "CC"} & set(labels(rest)) or phrases.has_clause(nodes[at]):
        return None
    return Clause([], nodes[at], nodes[:at] + middle, rest, group) if middle or group.base == "be" else None


def _other_voice(clause: Clause) -> Rewrites:
    for name, subject, group, rest in rules_voice.other_voice(clause):
        yield name, _inverted(subject, group, rest)


def yes_no(nodes: list[Tree]) -> Rewrites:
    clause = _read_question(nodes)
    if not clause or not clause.group or not clause.rest and clause.group.base == "be":
        return
    group, subject, rest = clause.group, tokens(clause.subject), tokens(*clause.rest)
    if mentions({"please", ","}, *nodes):
        return
    if group.verbs[0][0] in ("can", "could", "would", "will") and words(clause.subject) == ["you"]:
        asks = group.verbs[0][0] in ("can", "could") and group.base not in _ABILITIES
        if asks and not group.negation:
            yield "please", [*tokens(*nodes), COMMA, ("please", "UH")]
        return
    yield from _other_voice(clause)
    if not mentions({"you", "your", "i", "we"}, *nodes) and not group.negation:
        yield "indirect", [*_DO_YOU_KNOW, ("if", "IN"), *subject, *group.stated(), *rest]
    if not mentions(SCOPED - {"not", "n't"} | {"or", "much"}, *nodes):
        yield "statement", [*subject, *group.stated(), *rest]


def wh_question(nodes: list[Tree]) -> Rewrites:
    """ "Where is the station?" becomes "Can you tell me where the station is?"."""
    if len(nodes) != 2 or not nodes[0].label.startswith("WH") or nodes[1].label not in ("SQ", "S", "VP"):
        return
    asked, inner = tokens(nodes[0]), nodes[1].children
    if mentions({",", "and", "know", "tell", "n't", "not"}, *nodes) or asked[0][1][0] != "W":
        return
    if words(*nodes)[:3] in (["how", "are", "you"], ["how", "do", "you"]) and len(words(*nodes)) <= 4:  # a greeting
        return
    if words(*nodes)[:3] in (["what", "is", "the"], ["what", "'s", "the"]) and "way" in words(*nodes)[3:6]:
        for opening in (_CAN_YOU_TELL_ME, _DO_YOU_KNOW):
            yield "indirect", opening + tokens(*nodes)[2:]
        return
    middle, rest = split_predicate(inner)
    group = read_group(tokens(*middle))
    if (clause := _read_question(inner)) and clause.group:
        if nodes[0].label == "WHADVP":
            yield from ((name, asked + found) for name, found in _other_voice(clause))
        if clause.group.base == "be" and len(clause.group.verbs) == 1 and len(words(*clause.body)) > 6:
            return  # a long wait for the verb
        stated = tokens(clause.subject) + clause.group.stated() + tokens(*clause.rest)
        if words(nodes[0], *clause.middle[:1], clause.subject) in (["how", "do", "i"], ["how", "can", "i"]):
            action = tokens(*clause.middle[1:], *clause.rest)
            stated = [("to", "TO"), *action] if len(action) > 1 else stated
    elif group and group.base not in ("be", "do", "have") and nodes[0].label == "WHNP" and "VP" not in labels(rest):
        stated = tokens(nodes[1])
        if words(nodes[0]) == ["who"]:
            someone = Clause([], Tree("NP", [Tree("NN", word="who")]), middle, rest, group)
            for name, subject, turned, after in rules_voice.other_voice(someone):
                if name == "passive" and after == [("by", "IN"), ("who", "NN")]:
                    yield name, asked + _inverted(subject, turned, after[:1])
    else:
        return
    yield "indirect", [*_CAN_YOU_TELL_ME, *asked, *stated]
    yield "statement", [*_I_WOULD_LIKE_TO_KNOW, *asked, *stated]
    if not mentions({"you", "your"}, *nodes):
        yield "indirect", [*_DO_YOU_KNOW, *asked, *stated]
