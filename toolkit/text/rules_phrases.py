"""What the rewriting rules need to know of a phrase: its words, head, number and case."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from paraform.text.tags import NEGATIONS
from paraform.text.trees import Tree

Token = tuple[str, str]  # a folded word and its tag
Rewrites = Iterator[tuple[str, list[Token]]]  # a form's name, and the sentence in it without its last mark

COMMA: Token = (",", ",")
OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
SUBJECT_CASE = {accusative: nominative for nominative, accusative in OBJECT_CASE.items()}
THIRD_PERSON = frozenset("he him his she her it its they them their".split())
TIME_NOUNS = frozenset(
    """today tomorrow yesterday tonight morning afternoon evening night day week weekend month year season summer
    winter spring autumn time times days weeks months years hour hours minute minutes seconds decade decades century
    monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays
    sundays january february march april may june july august september october november december noon midnight
    o'clock a.m. p.m. am pm quarter breakfast lunch dinner""".split()
)
DAYS_FROM_NOW = ("yesterday", "today", "tomorrow", "tonight")
# Words whose meaning or grammar depends on what stands before them.
SCOPED = NEGATIONS | frozenset(
    "any anything anyone anybody anywhere ever either few only even yet rarely seldom".split()
)

_PLURALS = frozenset("we us they them you these those both many several people police".split())
_SINGULARS = frozenset("he him she her it this that everyone everybody everything someone somebody something".split())
_AMOUNTS = frozenset(
    """lot lots number couple majority percent cent % half rest bit kind sort plenty dozen pair part none most all some
    more much total variety range host handful third quarter bunch ton tons""".split()
)


def tokens(*nodes: Tree) -> list[Token]:
    found, stack = [], list(reversed(nodes))
    while stack:
        node = stack.pop()
        if node.word is not None:
            found.append((node.word, node.label))
        stack += reversed(node.children)
    return found


def words(*nodes: Tree) -> list[str]:
    return [word for word, _ in tokens(*nodes)]


def labels(nodes: Iterable[Tree]) -> list[str]:
    return [node.label for node in nodes]


def mentions(vocabulary: Iterable[str], *nodes: Tree) -> bool:
    return not set(words(*nodes)).isdisjoint(vocabulary)


def has_clause(*nodes: Tree) -> bool:
    return any(tag in ("VB", "VBD", "VBP", "VBZ", "MD") or tag[0] == "W" for _, tag in tokens(*nodes))


def without_commas(nodes: list[Tree]) -> list[Tree]:
    """Without the commas at either end."""
    kept = [index for index, node in enumerate(nodes) if node.label != ","]
    return nodes[kept[0] : kept[-1] + 1] if kept else []


def core(phrase: Tree) -> Tree:
    """A noun phrase without the phrases and clauses that follow its head."""
    while phrase.children and phrase.children[0].label == "NP" and tokens(phrase.children[0])[-1][1] != "POS":
        phrase = phrase.children[0]
    return phrase


def head(phrase: Tree) -> Token:
    return tokens(core(phrase))[-1]


def is_pronoun(phrase: Tree) -> bool:
    return [tag for _, tag in tokens(phrase)] == ["PRP"]


def is_time(phrase: Tree) -> bool:
    return head(phrase)[0] in TIME_NOUNS or words(phrase)[-1] == "ago"


def is_time_phrase(node: Tree) -> bool:
    """Such as "on Friday", "in 2019", "last week" or "two days ago"."""
    found = words(node)
    if len(found) < 2:
        return False
    if node.label == "PP":
        year = found[-1].isdigit() and len(found[-1]) == 4 and len(found) <= 5
        timed = year or is_time(node.children[-1]) and found[-1] not in ("time", "times", *DAYS_FROM_NOW)
        if found[0] == "for":  # not "asked for Friday"
            return timed and len(found) == 3 and found[-1].endswith("s") and tokens(node)[1][1] in ("CD", "JJ")
        return timed and found[0] in ("in", "on", "at", "since", "over", "during", "before", "after", "within")
    dated = found[0] in ("last", "next", "this", "every", "tomorrow", "yesterday") and len(found) == 2
    dated |= found[0] == "every" and len(found) == 3
    return node.label in ("NP", "ADVP") and (dated and is_time(node) or found[-1] == "ago" and found[0] != "long")


def is_simple(phrase: Tree) -> bool:
    """A noun phrase that is safe to move: no clause, apposition or stray punctuation, and a noun at its end."""
    found = tokens(phrase)
    return (
        phrase.label == "NP"
        and len(found) <= 12
        and not has_clause(phrase)
        and all(tag not in (",", ":", "EX", "``", "''", "-LRB-", "-RRB-") for _, tag in found)
        and (found[-1][1] in ("NN", "NNS", "NNP", "NNPS", "CD") or len(found) == 1 and found[0][1] in ("PRP", "DT"))
        and found[0][1] not in ("IN", "RB", "CC", "TO")
        and (len(found) == 1 or all(tag != "PRP" for _, tag in found))
        and labels(phrase.children[:2]).count("NP") < 2
        and not any(a == "NNS" and b in ("JJ", "DT", "CD", "PRP$") for (_, a), (_, b) in pairwise(found))
    )


def person(phrase: Tree) -> str | None:
    """How a verb agrees with the phrase: "i", "singular" or "plural". None when that cannot be told."""
    word, tag = head(phrase)
    joined = [child.word for child in (*phrase.children, *core(phrase).children) if child.label == "CC"]
    if joined:
        return "plural" if set(joined) == {"and"} else None
    if word in ("i", "me"):
        return "i"
    if word in _AMOUNTS:
        return None
    if word in _PLURALS or tag == "NNS":
        return "plural"
    if word in _SINGULARS or word == "one" or tag == "NN" or tag == "NNP" and not word.endswith("s"):
        return "singular"
    return None


def as_subject(phrase: Tree) -> list[Token]:
    return [(SUBJECT_CASE.get(word, word) if is_pronoun(phrase) else word, tag) for word, tag in tokens(phrase)]


def as_object(phrase: Tree) -> list[Token]:
    return [(OBJECT_CASE.get(word, word) if is_pronoun(phrase) else word, tag) for word, tag in tokens(phrase)]


def refers_back(later: Iterable[Tree], earlier: Iterable[Tree]) -> bool:
    """Whether a pronoun in `later` may stand for a noun in `earlier`, so that they cannot change places."""
    return mentions(THIRD_PERSON, *later) and any(tag.startswith("NN") for _, tag in tokens(*earlier))
