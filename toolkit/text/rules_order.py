"""Moving a clause, a phrase or the report of who spoke to the other end of the sentence."""

import re

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause, is_verb, read_clause, read_subordinate, whole
from paraform.text.rules_phrases import COMMA, SCOPED, Rewrites, labels, mentions, tokens, without_commas, words
from paraform.text.rules_verbs import lemma
from paraform.text.trees import Tree

_LINKS = frozenset(
    "because if when although though while since unless until once whenever after before whereas".split()
) | {"even though", "even if", "as soon as", "as long as", "now that"}
_ASKING = frozenset(
    """know wonder ask see check doubt tell remember decide say forget mind care like love hate be look
    appreciate""".split()
)
_SAYING = frozenset(
    """say add explain note argue claim insist warn report write admit suggest think believe announce show conclude
    confirm""".split()
)
_ADVERBS = frozenset(
    """yesterday today tomorrow tonight now recently unfortunately fortunately luckily apparently however suddenly
    eventually afterwards nowadays lately sometimes currently meanwhile""".split()
)
_SENTENCE_ADVERBS = frozenset("unfortunately fortunately luckily apparently however meanwhile".split())
_ALWAYS_FREE = frozenset("during despite after before throughout according because".split())
_PLACING = frozenset("in on at".split())
_STAYS_FIRST = frozenset("fact addition short other all least most course general particular contrast turn".split())
_PLACES = frozenset(
    """kitchen garden park office meeting conference station airport school library restaurant hotel hospital lab
    laboratory party city town village country study paper report interview statement market shop store beach class
    museum europe asia africa america china japan india france germany london paris boston tokyo""".split()
)
_PUTTING = frozenset("put place leave keep set lay drop include hide store throw invest have want need like".split())
_NEEDS_PHRASE = frozenset(
    "be last depend rely focus look bear date live spend put set schedule begin start end happen occur take".split()
)


def _moves(node: Tree) -> str | None:
    """ "clause" or "phrase", for what can stand at either end of a sentence and mean the same."""
    found = words(node)
    if node.label == "SBAR":
        link = read_subordinate(node)
        return "clause" if link and link[0] in _LINKS else None
    if phrases.has_clause(node) or len(found) > 10 or mentions(SCOPED - {"few"}, node) or "," in found:
        return None
    free = node.label == "PP" and found[0] in _ALWAYS_FREE if len(found) > 1 else found[0] in _ADVERBS
    return "phrase" if free or phrases.is_time_phrase(node) else None


def _is_setting(node: Tree) -> bool:
    """A place or the like that opens a sentence. At the end of one, the same words might belong to the verb."""
    found = words(node)
    short = node.label == "PP" and 1 < len(found) <= 8 and not phrases.has_clause(node)
    return short and found[0] in (*_PLACING, "under", "without", "within") and not mentions(_STAYS_FIRST, node)


def _is_place(node: Tree) -> bool:
    return _is_setting(node) and words(node)[0] in _PLACING and phrases.head(node.children[-1])[0] in _PLACES


def to_front(clause: Clause) -> Rewrites:
    if clause.front or not clause.rest or not clause.group:
        return
    *kept, last = clause.rest
    kind, base, first = _moves(last), clause.group.base, words(last)[0]
    paused = labels(kept[-1:]) == [","]
    kept = kept[:-1] if paused else kept
    before = [clause.subject, *clause.middle, *kept]
    if not kind and _is_place(last) and base not in _PUTTING and labels(kept) == ["NP"] and base != "be":
        kind = "phrase"
    if first == "since" and kind == "phrase" and clause.group.verbs[0][0] not in ("has", "have", "had"):
        return
    if (
        first in ("before", "after")
        and kept
        and (phrases.is_time(kept[-1]) or words(*kept)[-1] in phrases.TIME_NOUNS | {"one"})
    ):
        return  # "five days before it"
    if first == "now" and len(clause.group.verbs) > 1 or mentions({"--", ":", ";"}, *kept):
        return
    if kind == "phrase" and kept and phrases.is_time_phrase(kept[-1]):  # "at noon on Friday" is one phrase
        return
    if not kind or phrases.has_clause(*kept) or mentions({",", "only", "just", "even", "than"}, *kept):
        return
    if not kept and (
        base == "be" or kind == "phrase" and (base in _NEEDS_PHRASE or last.label == "NP" and base == "have")
    ):
        return
    if kept and (tokens(*kept)[-1][1] in ("IN", "TO") or words(*kept)[-1] in ("long", "shortly", "soon", "right")):
        return
    if first in ("if", "when") and base in _ASKING and (base != "be" or not kept or mentions({"sure", "clear"}, *kept)):
        return
    if (
        first in ("because", "until")
        and mentions(SCOPED, *before)
        and not paused
        and (first == "until" or kind == "phrase")
    ):
        return
    if mentions({"any", "anything", "anyone", "ever"}, last) and first != "if":
        return
    yield f"{kind}-first", [*tokens(last), COMMA, *tokens(*before)]


def to_back(clause: Clause) -> Rewrites:
    front = without_commas(clause.front)
    if len(front) != 1 or mentions({",", ":", ";", "--", "then", "but"}, *clause.body):
        return
    kind = _moves(front[0]) or ("phrase" if _is_setting(front[0]) else None)
    first = words(front[0])[0]
    if not kind or any(node.label == "SBAR" and entering for part in clause.rest for node, entering in part.walk()):
        return
    if mentions(phrases.THIRD_PERSON, clause.subject) and _may_be_named(clause.subject, front[0]):
        return
    if first in ("if", "when") and words(*clause.body)[-1] in _ASKING or first == "while" and mentions({"may"}, *front):
        return
    pause = first in _SENTENCE_ADVERBS | {"although", "though", "whereas", "according", "even"}
    if kind == "clause":
        pause |= first in ("while", "since") or first == "because" and mentions(SCOPED, *clause.body)
    yield f"{kind}-last", [*tokens(*clause.body), *[COMMA] * pause, *tokens(*front)]


def _may_be_named(pronoun: Tree, earlier: Tree) -> bool:
    """ "When Ann came, she sat down" is not "She sat down when Ann came"."""
    link = read_subordinate(earlier)
    if link and words(link[1].subject) == words(pronoun):
        return False
    return phrases.refers_back([pronoun], [link[1].subject]) if link else any(t == "POS" for _, t in tokens(earlier))


def purpose(clause: Clause) -> Rewrites:
    """ "Plants need light to grow" and "To grow, plants need light"."""
    front, body = tokens(*without_commas(clause.front)), tokens(*clause.body)
    if not clause.group or mentions(SCOPED | {",", "and", "or", ":", ";", "--"}, *clause.body):
        return
    if [tag for _, tag in front[:2]] == ["TO", "VB"]:
        if (
            len(front) > 2
            and front[1][0] not in ("be", "say", "tell", "put", "make", "top", "sum", "begin", "start")
            and COMMA not in front
        ):
            yield "phrase-last", body + front
        return
    rest = tokens(*clause.rest)
    at = next((index for index, (_, tag) in enumerate(rest) if tag == "VB"), 0) - 1
    if front or at < 1 or rest[at][0] != "to" or any(tag[0] in "VWM" for _, tag in rest[:at] + rest[at + 2 :]):
        return
    if [word for word, _ in rest[at - 2 : at]] == ["in", "order"]:
        at -= 2
    elif clause.group.base not in ("need", "use") or rest[at - 1][1] not in ("NN", "NNS") or rest[at + 1][0] == "be":
        return
    if not mentions(phrases.THIRD_PERSON | {"place", "way", "someone", "something", "chance"}, *clause.rest):
        yield "phrase-first", [*rest[at:], COMMA, *tokens(clause.subject, *clause.middle), *rest[:at]]


def is_report(clause: Clause) -> bool:
    return clause.group is not None and clause.group.base in _SAYING and labels(clause.rest) == ["SBAR"]


def speech_last(clause: Clause) -> Rewrites:
    group = clause.group
    if clause.front or not group or not is_report(clause) or group.negation or len(group.verbs) > 1:
        return
    if mentions(SCOPED | {"you", "dont", "didnt"}, clause.subject, *clause.middle):
        return
    *link, said = clause.rest[0].children
    inner = read_clause(said.children) if said.label == "S" and words(*link) in ([], ["that"]) else None
    if inner and not phrases.refers_back([inner.subject], [clause.subject]) and not mentions({'"'}, said):
        yield "speech-last", [*tokens(said), COMMA, *tokens(clause.subject, *clause.middle)]


def speech_first(nodes: list[Tree]) -> Rewrites:
    if labels(nodes) not in (["S", ",", "NP", "VP"], ["S", ",", "VP", "NP"]):
        return
    speaker, verb = sorted(nodes[2:], key=lambda node: node.label)
    said = read_clause(nodes[0].children)
    if not said or len(verb.children) != 1 or not is_verb(verb.children[0]) or lemma(words(verb)[0]) not in _SAYING:
        return
    if words(nodes[0])[0] not in ("but", "and", "so") and not mentions({",", '"'}, speaker):
        that = [("that", "IN")] * bool(said.front or len(words(nodes[0])) % 2)  # both are common
        yield "speech-first", [*tokens(speaker, verb), *that, *whole(said)]


def imperative(nodes: list[Tree]) -> Rewrites:
    """ "If it rains, stay in" and "Stay in if it rains"."""
    if not nodes or nodes[-1].label != "VP" or tokens(nodes[-1])[0][1] != "VB":
        return
    if labels(nodes) == ["S", ",", "VP"] and words(nodes[0])[0] == "to" and not mentions({",", "to"}, nodes[-1]):
        yield "plain", tokens(nodes[-1], nodes[0])
    elif labels(nodes[:2]) == ["SBAR", ","] and words(*nodes[2:-1]) in ([], ["please"]):
        if _moves(nodes[0]) and not mentions({","}, nodes[-1]):
            yield "clause-last", tokens(*nodes[2:], nodes[0])
    elif words(*nodes[:-1]) in ([], ["please"]):
        found = tokens(*nodes)
        if re.match(r"(please )?let (me|us) know if (you|there) [^,]*$", " ".join(words(*nodes))):
            at = words(*nodes).index("if")
            yield "clause-first", [*found[at:], COMMA, *found[:at]]
        *kept, last = nodes[-1].children
        if (
            kept
            and _moves(last) == "clause"
            and words(kept[0])[0] not in _ASKING | {"let"}
            and not phrases.has_clause(*kept[1:])
        ):
            yield "clause-first", [*tokens(last), COMMA, *tokens(*nodes[:-1], *without_commas(kept))]
