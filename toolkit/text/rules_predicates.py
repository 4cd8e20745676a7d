"""Other ways to say what something is, has or seems to do."""

from paraform.text import rules_phrases as phrases
from paraform.text.rules_clauses import Clause
from paraform.text.rules_focus import VAGUE
from paraform.text.rules_phrases import COMMA, SCOPED, Rewrites, Token, head, is_simple, labels, mentions, tokens, words
from paraform.text.rules_verbs import inflect, lemma

_IT: Token = ("it", "PRP")
_THAT: Token = ("that", "IN")
_EFFORTS = frozenset("easy hard difficult impossible simple tough easier harder".split())
_TAKES_THINGS = frozenset(
    """read use find understand clean install follow fix make open learn see reach assemble carry cook explain remember
    replace build measure detect predict control remove maintain navigate""".split()
)
_SEVERAL = frozenset("many several lot lots plenty".split())
_CONTAINERS = frozenset(
    """city town village room house flat apartment building hotel park garden kitchen office library museum box report
    draft document file book code class team list""".split()
)


def _is_plain(clause: Clause, *bases: str) -> bool:
    """A statement with one of these verbs, about a definite subject, and with nothing that word order would upset."""
    group = clause.group
    if not group or group.base not in bases or group.negation or group.adverbs or clause.front or not clause.rest:
        return False
    simple = is_simple(clause.subject) and not mentions(VAGUE, clause.subject)
    return simple and not mentions(SCOPED | {",", ":", ";", "--"}, *clause.rest)


def raised(clause: Clause) -> Rewrites:
    """ "The plan seems to work" and "It seems that the plan works"; likewise "is expected to" and "is likely to"."""
    person, rest = phrases.person(clause.subject), tokens(*clause.rest)
    if not person or not _is_plain(clause, "seem", "appear", "expect", "be"):
        return
    verbs, subject = words(*clause.middle), tokens(clause.subject)
    if verbs in (["is"], ["are"]) and rest[0][0] in ("likely", "unlikely"):
        verbs, rest = [*verbs, rest[0][0]], rest[1:]
    if len(rest) < 2 or rest[0][0] != "to" or rest[1][1] != "VB" or mentions({"and", "but", "or"}, *clause.rest):
        return
    if verbs in (["seem"], ["seems"], ["appear"], ["appears"]) and lemma(rest[1][0]) == rest[1][0]:
        seems = inflect(verbs[0].removesuffix("s"), "VBZ")
        yield "extraposed", [_IT, seems, _THAT, *subject, inflect(rest[1][0], "VBZ", person), *rest[2:]]
        return
    # "Guests are expected to attend" is a duty, and no forecast.
    forecast = verbs == ["is", "expected"] and not phrases.is_pronoun(clause.subject)
    if forecast or verbs[1:] in (["likely"], ["unlikely"]):
        yield "extraposed", [_IT, ("is", "VBZ"), (verbs[1], "JJ"), _THAT, *subject, ("will", "MD"), *rest[1:]]


def tough(clause: Clause) -> Rewrites:
    """ "This book is easy to read" becomes "It is easy to read this book"."""
    found = words(*clause.rest)
    if not _is_plain(clause, "be") or len(found) not in (3, 4) or found[:-3] not in ([], ["very"], ["really"]):
        return
    if clause.group and found[-3] in _EFFORTS and found[-2] == "to" and found[-1] in _TAKES_THINGS:
        be = clause.group.agreeing("singular").stated()
        yield "extraposed", [_IT, *be, *tokens(*clause.rest), *phrases.as_object(clause.subject)]


def reversed_identity(clause: Clause) -> Rewrites:
    """ "Oslo is the capital of Norway" becomes "The capital of Norway is Oslo"."""
    if not _is_plain(clause, "be") or labels(clause.rest) != ["NP"] or head(clause.subject)[1] != "NNP":
        return
    [other] = clause.rest
    definite = words(other)[0] in ("the", "my", "our", "your") and not mentions(phrases.THIRD_PERSON, other)
    if definite and is_simple(other) and head(other)[1] == "NN" and phrases.person(clause.subject) == "singular":
        yield "plain", tokens(other, *clause.middle, clause.subject)


def contents(clause: Clause) -> Rewrites:
    """ "The town has two parks" becomes "There are two parks in the town"."""
    if not _is_plain(clause, "have") or labels(clause.rest) != ["NP"] or head(clause.subject)[0] not in _CONTAINERS:
        return
    found = tokens(*clause.rest)
    counted = found[0][1] == "CD" or not _SEVERAL.isdisjoint(words(*clause.rest)[:2])
    things = found[-1][1] == "NNS" and found[-1][0] not in phrases.TIME_NOUNS and is_simple(clause.rest[0])
    if counted and things and len(found) <= 5 and len(clause.middle) == 1:
        be = inflect("be", clause.middle[0].label, "plural")
        yield "there", [("there", "EX"), be, *found, ("in", "IN"), *tokens(clause.subject)]


def two_qualities(clause: Clause) -> Rewrites:
    """ "It is long and dull" gains a "both", and "It is slow but safe" becomes "Though slow, it is safe"."""
    found = tokens(*clause.rest)
    if not _is_plain(clause, "be") or [tag for _, tag in found] != ["JJ", "CC", "JJ"]:
        return
    first, (link, _), second = found
    start = tokens(clause.subject, *clause.middle)
    if link == "but":
        yield "plain", [("though", "IN"), first, COMMA, *start, second]
    elif link == "and" and first[0] not in ("nice", "good", "black", "safe", "sick", "alive", "short", "loud"):
        yield "plain", [*start, ("both", "DT"), *found]
