"""Slips of grammar that a model makes when it moves words. Words are folded, and tags are Penn tags."""

from collections.abc import Iterator, Sequence

from paraform.text.lexicon import stem, verb_readings
from paraform.text.tags import BE, DO, HAVE, SUBORDINATORS
from paraform.text.words import is_word

_MODALS = frozenset("can ca could may might must shall should will wo would 'll".split())
_NEEDS_MORE = (SUBORDINATORS - {"once", "before"}) | frozenset(
    "a an the my your our their and or but than according".split()
)
_OPENERS = SUBORDINATORS | {"that"}
_PREPOSITIONS = frozenset("of to in on at by for with from into during without within before".split())
_SINGULAR, _PLURAL = frozenset("is was has does".split()), frozenset("are were have do".split())
_MODIFIERS = frozenset("JJ JJR JJS NN NNP CD HYPH".split())
_DETERMINERS = frozenset("DT PRP$ POS WDT WP$".split())
_FINITE = frozenset("VBD VBP VBZ MD".split())


def _chains(words: Sequence[str], tags: Sequence[str], verbs: set[str]) -> Iterator[tuple[int, int]]:
    """Each auxiliary with the verb that it governs, which in a question comes after the subject."""
    for first, word in enumerate(words):
        if word not in BE and word not in HAVE and word not in DO and word not in _MODALS or tags[first] == "POS":
            continue
        inverted = words[-1] == "?" and (not first or words[first - 1] == "," or tags[first - 1][0] == "W")
        for index in range(first + 1, len(words)):
            tag = tags[index]
            if stem(words[index]) in verbs and tags[index - 1] not in _DETERMINERS or words[index] in ("be", "been"):
                if not (inverted and tag in ("JJ", "VBN") and "VB" in tags[index:]):  # "Does a frozen pipe burst?"
                    yield first, index
                break
            if tag != "RB" and not (inverted and tag[0] not in "VWT,." and words[index] not in _OPENERS):
                break


def _verb_slips(words: Sequence[str], tags: Sequence[str], verbs: set[str]) -> Iterator[tuple[int, int]]:
    for first, index in _chains(words, tags, verbs):
        helper, forms = words[first], verb_readings(words[index]).keys()
        if helper in BE:  # "What we do is wait" is right
            fits = forms & {"VBN", "VBG"} or tags[index] == "JJ" or "what" in words
        elif helper in HAVE:
            fits = "VBN" in forms and "by" not in words[index + 1 : index + 2]
        else:
            fits = "VB" in forms
        if forms and not fits:
            yield first, index


def _agreement_slips(words: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Only where the subject is a plain phrase that opens its clause."""
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        if before in _PREPOSITIONS - {"before"} and word in ("i", "we", "he", "she", "they"):
            yield index - 1, index
        start = index - 1
        while start and (tags[start - 1] in _MODIFIERS or tags[start - 1] in _DETERMINERS):
            start -= 1
        if tags[index] not in _FINITE or start and words[start - 1] != "," and words[start - 1] not in SUBORDINATORS:
            continue
        plural = before in ("we", "you", "they") or tags[index - 1] == "NNS" and before != "data"
        single = before in ("he", "she", "it") or tags[index - 1] == "NN"
        counted = "CD" in tags[start:index]
        wrong = plural and word in _SINGULAR and not counted or single and word in _PLURAL and "if" not in words
        if wrong or before in ("me", "us", "him", "them") or before == "i" and word in ("is", "are", "has", "does"):
            yield index - 1, index


def _dangling(words: Sequence[str], tags: Sequence[str]) -> Iterator[tuple[int, int]]:
    may_strand = any(tag[0] == "W" for tag in tags) or "that" in words
    for index, word in enumerate(words):
        after, following = (words[index + 1], tags[index + 1]) if index + 1 < len(words) else (".", ".")
        if after in (".", ",", "?", "!", ";") and index:
            stranded = word in _PREPOSITIONS and not may_strand and tags[index - 1][0] != "V"
            if stranded or word in _NEEDS_MORE and (word, words[index - 1]) != ("though", ","):
                yield index - 1, min(index + 1, len(words) - 1)
        elif word == "according" and after != "to":
            yield index, min(index + 1, len(words) - 1)
        elif word == after and is_word(word) or word in ("a", "an", "the") and following in ("DT", "PRP", "IN"):
            yield index, index + 1


def slips(words: Sequence[str], tags: Sequence[str], verbs: set[str]) -> list[Sequence[str]]:
    """The words of each slip. `verbs` are the stems that the source uses as verbs."""
    spans = [*_verb_slips(words, tags, verbs), *_agreement_slips(words, tags), *_dangling(words, tags)]
    return [words[first : last + 1] for first, last in spans]


def has_clause(tags: Sequence[str]) -> bool:
    return any(tag in _FINITE or tag == "VB" for tag in tags)


def clause_openers(words: Sequence[str], tags: Sequence[str]) -> set[str]:
    """Words such as "unless" that are followed by a clause of their own."""
    found: set[str] = set()
    opened: list[str] = []
    for word, tag in zip(words, tags, strict=True):
        if tag in _FINITE or tag in ("VBG", "VBN") or word in ("i", "you", "he", "she", "we", "they"):
            found.update(opened)
        opened = [] if word == "," else [*opened, word] if word in SUBORDINATORS else opened
    return found


def determined(words: Sequence[str], tags: Sequence[str], nouns: set[str]) -> set[str]:
    """Those of `nouns` that have an article or the like."""
    found, inside = set(), False
    for word, tag in zip(words, tags, strict=True):
        if inside and word in nouns:
            found.add(word)
        inside = (
            tag in _DETERMINERS or inside and (tag in _MODIFIERS or tag in ("VBN", "VBG", "RB", "$") or word in nouns)
        )
    return found
