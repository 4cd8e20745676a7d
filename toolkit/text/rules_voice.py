"""Active and passive, and the order of a verb's objects."""

from collections.abc import Iterator
from dataclasses import replace

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause
from paraform.text.rules_phrases import (
    SCOPED,
    Rewrites,
    Token,
    head,
    is_pronoun,
    is_simple,
    labels,
    mentions,
    tokens,
    words,
)
from paraform.text.rules_verbs import VerbGroup, inflect
from paraform.text.trees import Tree

_Voiced = Iterator[tuple[str, list[Token], VerbGroup, list[Token]]]  # the name, subject, verbs and what follows

_NO_PASSIVE = frozenset(
    """be have get become seem appear remain stay look sound feel smell taste cost weigh last lack fit suit resemble
    mean equal total average number measure go come arrive fall rise die live sleep sit stand walk lie happen occur
    want wish like need hope think say let try mind matter care belong consist contain comprise include involve wait
    work talk speak agree turn grow gain slip climb jump drop fly swim travel step head marry meet date face miss
    bear prove escape flee quit enter join leave pass cross suffer tell ask call promise bet guess
    suppose know do dare prefer stop start begin boast feature act retire graduate shed sport rank score
    hate love adore fail tumble surge plunge trade end await concern
    deserve learn rock suck yield laugh smile cry""".split()
)
# These passivise with a full noun phrase, but not in their idioms: "take place", "make sense", "lose weight".
_LIGHT = frozenset(
    "take make give pay lose catch hold play run put set break change see find raise draw shake keep hit".split()
)
_IDIOMS = frozenset(
    """place part sense way care look lot bit home nap walk break bath shower fun sure living mind temper cold fever
    breath chance turn seat rest while trip point best same much more less all one nothing other another percent cent
    points miles feet meters metres inches pounds hands head eyes thing comment""".split()
)
_NO_AGENT = frozenset(
    """far chance accident mistake hand car bus train plane air sea mail email phone law default design
    contrast comparison way means end margin vote percent cent points half then now nature name
    force post courier death""".split()
)
_NO_ACTIVE = frozenset("bear go mean locate situate seat park stand sit suppose come marry finish do know get".split())
# What unnamed people in charge do, so that "they" can stand for the missing agent.
_OFFICIAL = frozenset(
    """cancel postpone move update process approve reject decline ship send deliver publish release build repair fix
    replace remove install sell announce arrest charge hire fire invite clean serve change test delete review
    reschedule refund renovate demolish evacuate rescue ban launch""".split()
)
_LINKING = frozenset("be look seem feel get go come".split())
_GIVING = frozenset("give send lend hand offer show sell teach award mail owe".split())
_QUANTIFIERS = SCOPED | {"each", "every", "everyone", "everybody", "own", "such", "what"}
_WILLING = frozenset("would shall".split())


def _movable(*nodes: Tree) -> bool:
    return all(map(is_simple, nodes)) and not any(
        word in _QUANTIFIERS or word.endswith(("self", "selves")) for word in words(*nodes)
    )


def _adjuncts(nodes: list[Tree]) -> bool:
    """Whether all of these can follow an agent or an object, whichever of the two is the subject."""
    for node in nodes:
        first, tag = tokens(node)[0]
        if node.label == "SBAR":
            fits = first in ("because", "when", "if", "after", "before", "although", "until") and phrases.has_clause(
                node
            )
        elif node.label == "NP":
            fits = phrases.is_time(node)
        else:
            fits = node.label in ("PP", "ADVP", ",") and first not in ("by", "of", "too", "very", "so", "as", "like")
            fits = fits and all(tag != "VBG" for _, tag in tokens(node))
        if not fits:
            return False
    return not any(word.endswith(("self", "selves")) or word in (";", ":", "--") for word in words(*nodes))


def _dangles(front: list[Tree]) -> bool:
    return any(tag in ("VBG", "VBN", "VB") for node in front if node.label != "SBAR" for _, tag in tokens(node))


def _passive(clause: Clause) -> _Voiced:
    group, rest = clause.group, clause.rest
    if not group or group.is_passive or group.base in _NO_PASSIVE or len(group.verbs) > 2:
        return
    particle = [node for node in rest[:2] if node.label == "PRT"]
    rest = [node for node in rest if node not in particle]
    gift = rest[1:2] if group.base in _GIVING and len(rest) > 1 and _movable(rest[1]) else []
    if not rest or not _movable(clause.subject, rest[0]) or not _adjuncts(rest[1 + len(gift) :]):
        return
    agent, patient, after = clause.subject, rest[0], rest[1:]
    person, tag = phrases.person(patient), tokens(patient)[0][1]
    if not person or phrases.is_time(patient) or head(patient)[0] in _IDIOMS or words(agent) in (["it"], ["that"]):
        return
    if group.base in _LIGHT and (tag == "PRP$" or head(patient)[1] == "NN" and tag != "DT" or words(patient) == ["it"]):
        return
    owners = {"i": {"my"}, "we": {"our"}, "you": {"your"}}.get(words(agent)[0], {"his", "her", "its", "their"})
    if not is_pronoun(patient) and mentions(owners, patient) or group.verbs[0][0] in _WILLING:
        return
    if {"S", "NP"} & set(labels(clause.front)) and not phrases.is_time(clause.front[0]) or _dangles(clause.front):
        return  # "Smiling, she opened the door" must keep its subject
    verbs = (*group.verbs[:-1], inflect("be", group.verbs[-1][1]), inflect(group.base, "VBN"))
    # A goal stays with its verb: "was sent to the office by Ann".
    near = after[:1] if after and words(after[0])[0] in ("to", "into", "onto", "from", "out", "off", "away") else []
    near = gift or [node for node in near if not phrases.has_clause(node) and len(words(node)) <= 6]
    by = [] if words(agent) in (["someone"], ["somebody"]) else [("by", "IN"), *phrases.as_object(agent)]
    following = [*tokens(*particle, *near), *by, *tokens(*after[len(near) :])]
    yield "passive", phrases.as_subject(patient), replace(group, verbs=verbs).agreeing(person), following


def _agent(node: Tree) -> tuple[Tree, list[Tree]] | None:
    """The noun phrase after "by", and a time or place that the parser hung on it."""
    if node.label != "PP" or labels(node.children)[1:] != ["NP"] or node.children[0].word != "by":
        return None
    agent = node.children[1]
    if labels(agent.children) == ["NP", "PP"] and words(agent.children[1])[0] in ("in", "on", "at", "during", "after"):
        return agent.children[0], agent.children[1:]
    return agent, []


def _active(clause: Clause) -> _Voiced:
    group, rest = clause.group, clause.rest
    if not group or not group.is_passive or group.base in _NO_ACTIVE:
        return
    found = [(node, parts) for node in rest if (parts := _agent(node))]
    if len(found) > 1 or any(node.label == "S" for node in clause.front):
        return
    if found:
        by, (agent, loose) = found[0]
        others = [part for node in rest for part in (loose if node is by else [node])]
    elif group.base in _OFFICIAL and group.verbs[0][0] not in ("is", "are", "am") and group.verbs[0][1] != "MD":
        agent, others = Tree("NP", [Tree("PRP", word="they")]), rest
        if mentions({"they", "them", "their", "by"}, *clause.front, *clause.body):
            return
    else:
        return
    particle = [node for node in others[:1] if node.label == "PRT"]
    others = others[len(particle) :]
    person = phrases.person(agent)
    if not person or not _movable(clause.subject, agent) or not _adjuncts(others):
        return
    if phrases.is_time(agent) or head(agent)[0] in _NO_AGENT or head(agent)[1] == "CD":
        return
    if not is_pronoun(agent) and phrases.refers_back([agent], [clause.subject]):
        return
    tag = group.verbs[-2][1]
    verbs = (*group.verbs[:-2], inflect(group.base, tag))
    if any(len(node.children) == 1 and node.label == "PP" for node in others):
        return
    patient = phrases.as_object(clause.subject)
    following = patient + tokens(*particle) if is_pronoun(clause.subject) else tokens(*particle) + patient
    yield "active", phrases.as_subject(agent), replace(group, verbs=verbs).agreeing(person), following + tokens(*others)


def other_voice(clause: Clause) -> _Voiced:
    yield from _active(clause)
    yield from _passive(clause)


def voice(clause: Clause) -> Rewrites:
    for name, subject, group, rest in other_voice(clause):
        yield name, [*clause.opening(), *subject, *group.stated(), *rest]


def objects(clause: Clause) -> Rewrites:
    """ "Gave Ann the key" and "gave the key to Ann"; "turned off the light" and "turned the light off"."""
    group, rest = clause.group, clause.rest
    if not group or group.is_passive or len(rest) < 2 or not _adjuncts(rest[2:]):
        return
    start, end = tokens(*clause.front, clause.subject, *clause.middle), tokens(*rest[2:])
    first, second = rest[:2]
    if end and end[0][0] in ("to", "from", "of"):
        return
    if group.base in _GIVING and _movable(first, second):
        event = group.base == "give" and words(second)[0] in ("a", "an")  # "gave it a try"
        if not (event or phrases.is_time(second) or is_pronoun(second) or head(second)[1] == "CD"):
            yield "objects", [*start, *tokens(second), ("to", "IN"), *tokens(first), *end]
    elif group.base in _GIVING and labels(second.children)[1:] == ["NP"] and words(second)[0] == "to":
        receiver = second.children[1]
        personal = is_pronoun(receiver) or head(receiver)[1] == "NNP" and group.base not in ("send", "mail")
        if personal and _movable(first, receiver) and len(words(first)) > 1:
            yield "objects", [*start, *tokens(receiver, first), *end]
    elif labels(rest[:2]) == ["NP", "PRT"] and _movable(first) and len(words(first)) > 1 and group.base not in _LINKING:
        yield "objects", [*start, *tokens(second, first), *end]
