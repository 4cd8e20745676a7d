"""Who does what to whom, and what leads to what, as far as tags can tell. Words are folded, and tags are Penn tags."""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations

from paraform.text.grammar import has_clause
from paraform.text.lexicon import TIMES, WEEKDAYS, is_number, stem
from paraform.text.tags import BE, DO, HAVE, SUBORDINATORS, is_content

PERSONS = {
    word: forms.split()[0]
    for forms in (
        "I i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "they them their theirs themselves",
    )
    for word in forms.lower().split()
}
# For each verb or link, the stems on its two sides: doer and done-to, cause and effect, earlier and later.
Sides = dict[str, tuple[set[str], set[str]]]

_AUXILIARIES = BE | HAVE | DO | {"get", "gets", "got"}
_NOUN_PHRASE = frozenset("DT PDT PRP PRP$ NN NNS NNP NNPS CD POS $ JJ JJR JJS HYPH FW RP".split())
_MUTUAL = frozenset(map(stem, "meet marry match resemble equal join".split()))
_TIMES = frozenset(map(stem, [*TIMES, *WEEKDAYS, "last", "next"]))
_GIVING = frozenset(map(stem, "give send show lend offer tell pay sell buy bring hand email write owe".split()))
_REWORDED = frozenset("by that as than so whether like over up down out off".split())  # other forms do without them
# Whether the clause that follows is the first side.
_LINKS = {"because": ("cause", True), "since": ("cause", True), "due": ("cause", True), "as": ("cause", True)}
_LINKS |= {"so": ("cause", False), "therefore": ("cause", False), "why": ("cause", False)}
_LINKS |= {"if": ("condition", True), "unless": ("condition", True), "when": ("condition", True)}
_LINKS |= {"after": ("order", True), "once": ("order", True), "before": ("order", False), "then": ("order", False)}
_LINKS |= {"until": ("wait", False), "than": ("comparison", False)}


def _stems(words: Iterable[str]) -> set[str]:
    return {PERSONS.get(word) or stem(word) for word in words if word in PERSONS or is_content(word)}


def _subject(words: Sequence[str], tags: Sequence[str], verb: int) -> tuple[set[str], bool]:
    """The stems before a verb, back to the start of its clause, and whether "be" or "get" goes with it."""
    found: list[str] = []
    be = False
    for index in range(verb - 1, -1, -1):
        word, tag = words[index], tags[index]
        if word in _AUXILIARIES or tag == "MD":
            if found and index and tags[index - 1][0] not in "W,":  # another clause's, unless this is a question
                break
            be = be or word in BE and not (found and tags[verb] == "VBD") or word in ("get", "gets", "got")
        elif tag in _NOUN_PHRASE:
            found.append(word)
        elif (
            tag in ("VB", "VBD", "VBP", "VBZ", "VBN", ",", ":", "CC", "WDT", "WP")
            and (found or tag[0] not in ",W")
            or word in SUBORDINATORS
            or word == "to" and not found
            or word == "that" and found
        ):  # fmt: skip
            break
        elif tag in ("IN", "TO") and word != "that" and any(tag[0] == "N" for tag in tags[max(0, index - 1) : index]):
            found.clear()  # "the price of oil" is about the price
    return _stems(found), be


def _phrase(words: Sequence[str], tags: Sequence[str], start: int, of_verb: bool = False) -> set[str]:
    """The stems of the noun phrase at `start`."""
    end = start
    while end < len(words) and tags[end] in _NOUN_PHRASE:
        if not of_verb and end > start and tags[end] in ("DT", "PRP") and tags[end - 1][0] in "NC":
            break
        end += 1
    clause = of_verb and end < len(words) and tags[end] in ("VBD", "VBZ", "VBP", "MD")  # "said Ana left"
    return set() if clause else _stems(words[start:end])


def verb_sides(words: Sequence[str], tags: Sequence[str]) -> Sides:
    """For verbs that are passive or have an object."""
    sides: Sides = {}
    for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if not tag.startswith("VB") or word in _AUXILIARIES or stem(word) in _MUTUAL:
            continue
        subject, be = _subject(words, tags, index)
        subject, target = subject - _TIMES, _phrase(words, tags, index + 1, of_verb=True) - _TIMES
        by = next((i for i in range(index + 1, len(words)) if words[i] == "by" or tags[i].startswith("VB")), 0)
        by = by if words[by] == "by" else 0
        if tag in ("VBN", "VBD") and be or tag == "VBN" and by == index + 1:
            sides[stem(word)] = _phrase(words, tags, by + 1) if by else set(), subject
        elif target:
            sides[stem(word)] = subject, target
    return sides


def link_sides(words: Sequence[str], tags: Sequence[str]) -> Sides:
    sides: Sides = {}
    for index, word in enumerate(words):
        if word not in _LINKS or word in ("why", "when") and words[-1] == "?" and not index:
            continue
        if word in ("so", "as", "due", "once") and not _joins(words, tags, index):
            continue
        kind, leads = _LINKS[word]
        cleft = index > 1 and words[index - 1] in BE and words[index - 2] == "it"  # "It is because ... that ..."
        ends = (i for i in range(index + 2, len(words)) if words[i] == "," or cleft and words[i] == "that")
        end = next(ends, len(words))
        inside, outside = _stems(words[index + 1 : end]), _stems([*words[:index], *words[end:]])
        if inside and outside:
            sides.setdefault(kind, (inside, outside) if leads else (outside, inside))
    return sides


def _joins(words: Sequence[str], tags: Sequence[str], index: int) -> bool:
    """Whether a word of many uses links two events here."""
    if words[index] == "due":
        return list(words[index + 1 : index + 2]) == ["to"]
    if words[index] == "as" and "as" not in words[index + 1 :] and has_clause(tags[index:]):
        return True
    opens = not index or words[index - 1] in (",", "and") or words[index] == "once"
    return opens and index + 1 < len(words) and tags[index + 1] in _NOUN_PHRASE | {"EX", "UH", "VB"}


def swapped(source: Sides, output: Sides, both: bool = False) -> str | None:
    """A verb or link whose sides have changed places. With `both`, each must have crossed over."""
    for key in sorted(source.keys() & output.keys()):
        (first, second), (new_first, new_second) = source[key], output[key]
        crossed = len((first - second) & (new_second - new_first)), len((second - first) & (new_first - new_second))
        stayed = len((first - second) & new_first) + len((second - first) & new_second)
        if sum(crossed) > stayed and (all(crossed) or not both):
            return key
    return None


def attachments(words: Sequence[str], tags: Sequence[str]) -> dict[str, set[str]]:
    """What each preposition governs, and what each number counts."""
    found: dict[str, set[str]] = {}
    for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag in ("IN", "TO") and words[index - 1] != "according" or is_number(word):
            found.setdefault(word, set()).update(_phrase(words, tags, index + 1))
    return found


def exchanged(source: dict[str, set[str]], output: dict[str, set[str]]) -> tuple[str, str] | None:
    """Two words that have traded what they govern, as when "from Oslo to Rome" becomes "from Rome to Oslo"."""
    moved = [key for key in source if key in output and source[key] != output[key]]
    for one, other in combinations(moved, 2):
        if (source[one] - source[other]) & output[other] and (source[other] - source[one]) & output[one]:
            return one, other
    return None


def detached(source: dict[str, set[str]], output: dict[str, set[str]], stems: Set[str]) -> str | None:
    """A preposition whose object is still among the output's `stems`, but is now governed by nothing."""
    governed = set().union(*output.values())
    for word, own in source.items():
        if word in _REWORDED or word in SUBORDINATORS or is_number(word) or not own or not own <= stems:
            continue
        if word != "to" and output.get(word) == set():  # the tags failed, or the slip is one of grammar
            continue
        if not own & governed and (word in output or not (word == "of" or word in ("to", "for") and stems & _GIVING)):
            return word
    return None
