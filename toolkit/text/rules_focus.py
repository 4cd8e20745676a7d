"""Forms that change what a sentence leads with: clefts, "there is", "it is hard to" and possessives."""

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause
from paraform.text.rules_phrases import SCOPED, Rewrites, Token, head, is_simple, labels, mentions, tokens, words
from paraform.text.rules_verbs import inflect, lemma
from paraform.text.trees import Tree

_IT: Token = ("it", "PRP")
_WANTING = frozenset("want need like love hate enjoy prefer require lack remember notice buy order fear".split())
VAGUE = SCOPED | frozenset(
    "it there some someone something somebody everyone everything everybody all each every most many both one".split()
)
JUDGING = frozenset(
    """easy hard difficult important impossible dangerous necessary useful fun nice good wrong rude safe expensive
    cheap essential vital useless pointless illegal tough interesting unusual common normal easier harder""".split()
)


def _be(clause: Clause) -> Token:
    return inflect("be", "VBD" if tokens(*clause.middle)[0][1] == "VBD" else "VBZ")


def cleft(clause: Clause) -> Rewrites:
    group, subject, rest = clause.group, clause.subject, clause.rest
    if clause.front or not group or group.negation or group.adverbs or mentions({",", ":", ";", "--"}, *rest):
        return
    if not is_simple(subject) or mentions(VAGUE, subject) or group.base in ("be", "have", "say", "think", "seem"):
        return
    wanted = len(rest) == 1 and is_simple(rest[0]) and len(words(rest[0])) > 1 and not mentions(SCOPED, rest[0])
    if group.base in _WANTING and wanted and not group.is_passive and head(rest[0])[1] in ("NN", "NNS"):
        yield "cleft", [("what", "WP"), *tokens(subject, *clause.middle), _be(clause), *tokens(*rest)]
    elif rest and not phrases.has_clause(*rest) and not group.is_passive and words(subject)[0] not in ("this", "that"):
        pronoun = phrases.is_pronoun(subject)
        if not pronoun or group.verbs[0][1] == "VBD" and words(subject) not in (["i"], ["we"]):
            link = ("who", "WP") if pronoun else ("that", "WDT")
            yield "cleft", [_IT, _be(clause), *tokens(subject), link, *group.stated(), *tokens(*rest)]


def existential(clause: Clause) -> Rewrites:
    """ "A cat is in the garden" and "There is a cat in the garden"."""
    group, subject, rest = clause.group, clause.subject, clause.rest
    if clause.front or not group or group.base != "be" or group.negation:
        return
    if len(rest) == 1 and labels(rest[0].children) == ["NP", "PP"] and words(subject) == ["there"]:
        rest = rest[0].children
    if not rest or rest[-1].label != "PP" or words(rest[-1])[0] not in ("in", "on", "at", "under", "near", "behind"):
        return
    if words(subject) == ["there"] and len(rest) == 2:
        thing = rest[0]
    elif len(rest) == 1:
        thing = subject
    else:
        return
    first, tag = tokens(thing)[0]
    if not is_simple(thing) or not (first in ("a", "an", "several", "some", "many") or tag == "CD"):
        return
    if thing is subject:
        yield "there", [("there", "EX"), *group.stated(), *tokens(thing, *rest)]
    elif group.adverbs:
        return
    elif words(rest[-1])[0] in ("under", "near", "behind"):  # "a rise is in prices" is not English
        yield "plain", [*tokens(thing), *group.stated(), *tokens(rest[-1])]


def gerund_subject(clause: Clause) -> Rewrites:
    """ "It is hard to find a room" becomes "Finding a room is hard"."""
    group, rest = clause.group, clause.rest
    if clause.front or not group or group.base != "be" or words(clause.subject) != ["it"]:
        return
    found = tokens(*rest)
    at = next((index for index, (word, _) in enumerate(found) if word == "to"), 0)
    if not 0 < at < 3 or found[at - 1][0] not in JUDGING or mentions({"too", "so", "as", ",", "than"}, *rest):
        return
    action = found[at + 2 :]
    if not 0 < len(action) < 9 or found[at + 1][1] != "VB" or action[-1][1] not in ("NN", "NNS", "NNP"):
        return
    if action[0][1] not in ("IN", "TO") and not any(tag.startswith(("V", "W", "M")) for _, tag in action):
        yield "plain", [inflect(found[at + 1][0], "VBG"), *action, *group.stated(), *found[:at]]


def extraposed(nodes: list[Tree]) -> Rewrites:
    """ "Finding a room is hard" becomes "It is hard to find a room"."""
    if labels(nodes) != ["S", "VP"] or words(nodes[1])[0] not in ("is", "was") or len(words(nodes[1])) > 4:
        return
    (verb, tag), *action = tokens(nodes[0])
    base = lemma(verb) if tag == "VBG" else None
    if words(nodes[1])[-1] in JUDGING and (base or verb == "to"):
        yield "extraposed", [_IT, *tokens(nodes[1]), ("to", "TO"), *([(base, "VB")] if base else []), *action]


def possessive(clause: Clause) -> Rewrites:
    """ "The city's mayor" becomes "the mayor of the city", in the subject."""
    owner, *owned = phrases.core(clause.subject).children or [clause.subject]
    found = tokens(owner)
    if clause.subject is not phrases.core(clause.subject) or not owned or found[-1][1] != "POS":
        return
    short = len(found) <= 5 and len(owned) <= 2 and set(labels(owned)) <= {"JJ", "NN", "NNS"}
    if short and found[0][0] == "the" and found[-2][0] not in phrases.TIME_NOUNS:
        subject = [("the", "DT"), *tokens(*owned), ("of", "IN"), *found[:-1]]
        yield "possessive", [*clause.opening(), *subject, *tokens(*clause.middle, *clause.rest)]
