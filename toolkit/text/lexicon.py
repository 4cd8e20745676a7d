"""What the dictionary (lemminflect's) and English endings tell about a folded word."""

from functools import lru_cache

import regex
from lemminflect import getAllInflections, getAllLemmas

from paraform.text.tags import FUNCTION_WORDS, NEGATIONS

MONTHS = frozenset(
    """january february march april may june july august september october november december
    jan. feb. aug. sep. sept. oct. nov. dec. jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
TIMES = frozenset("today tomorrow tonight yesterday day week month year morning afternoon evening night".split())
NUMBER_WORDS = {
    word: str(value)
    for value, word in [
        *enumerate("zero one two three four five six seven eight nine ten eleven twelve".split()),
        *enumerate("thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(), 13),
        *zip(range(20, 100, 10), "twenty thirty forty fifty sixty seventy eighty ninety".split(), strict=True),
        *zip((10**2, 10**3, 10**6, 10**9, 10**12), "hundred thousand million billion trillion".split(), strict=True),
    ]
}
# The dictionary has only nouns, verbs, adjectives and adverbs, and few recent ones.
CLOSED_CLASS = (FUNCTION_WORDS | NEGATIONS) | frozenset(
    """aboard above according across ahead albeit along alongside amid amidst among amongst another anybody anyone
    anything around atop behind below beneath beside besides beyond despite either else everybody everyone everything
    except few fewer hence however inside least less lest many much near onto other others outside per plus several
    somebody someone something throughout thus till toward towards underneath unlike upon versus via whatever whereas
    whereby wherever whichever whilst whoever within ought sha wan got e.g. i.e. etc. approx. vs. no. ah aha alas bye
    dear hey hi hmm huh nah oh ok okay oops sorry thanks ugh uh um wow yeah yep yes nope""".split()
)
_RECENT = frozenset(
    """admin app backend bot changelog chatbot checkout config dataset frontend login logout malware metadata online
    offline onboarding plugin podcast ransomware repo roadmap signup smartphone startup sync username webinar website
    wifi workflow""".split()
)
_ENDING = regex.compile(
    r"\p{L}{3,}(?:[ts]ions?|ments?|ness|it(?:y|ies)|isms?|ists?|olog(?:y|ies)|graphy|metry|[eoy]sis|itis|[ai]ble|ful"
    r"|less|ous|ical|ically|ously|ively|edly|ingly|i[sz]e[ds]?|i[sz]ing|at(?:ed|es|ing)|cytes?|plasts?|somes|ases?)"
)
_PREFIX = regex.compile(r"(?:anti|auto|bio|co|de|dis|micro|mis|multi|nano|non|over|post|pre|re|sub|un|under)(.{5,})")


@lru_cache(50_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """By part of speech: NOUN, VERB, AUX, ADJ or ADV. Empty for a word that the dictionary lacks."""
    return getAllLemmas(word)


@lru_cache(50_000)
def verb_readings(word: str) -> dict[str, str]:
    """The Penn tags that the word can have as a verb, each with its lemma."""
    readings: dict[str, str] = {}
    for lemma in lemmas(word).get("VERB", ()):
        table = getAllInflections(lemma, "VERB")
        forms = {"VBN": table.get("VBD", ())} | table  # a regular verb's participle is not listed
        readings |= {tag: lemma for tag, spellings in forms.items() if word in spellings}
    return readings


@lru_cache(50_000)
def is_proper(word: str) -> bool:
    """Whether the dictionary has the word with a capital, as it has both "Paris" and "China"."""
    return bool(getAllLemmas(word, "PROPN"))


def is_number(word: str) -> bool:
    """A word with a digit, or a number spelt out. "One" is more often a pronoun, so it does not count."""
    if word.isalpha():
        return word in NUMBER_WORDS and word != "one"
    return any(map(str.isnumeric, word)) or word.partition("-")[0] in NUMBER_WORDS.keys() - {"one"}


def is_common(word: str) -> bool:
    """Whether the word is written in lower case in some sense of it."""
    if word in CLOSED_CLASS or word in NUMBER_WORDS or word.removesuffix("s") in _RECENT or lemmas(word):
        return True
    if is_proper(word):
        return False
    if "-" in word or "/" in word:
        first = regex.split("[-/]", word)[0]
        return len(first) < 3 or first in ("non", "pre", "anti", "mid", "multi") or is_common(first)
    prefixed = _PREFIX.fullmatch(word)
    return bool(_ENDING.fullmatch(word) or prefixed and lemmas(prefixed[1]) or word[-1:] == "s" and lemmas(word[:-1]))


@lru_cache(50_000)
def stem(word: str) -> str:
    """One string for a word's inflections and its nearest derivations: "paid", "pays" and "payment"."""
    if word in NUMBER_WORDS or not word.isalpha():
        return NUMBER_WORDS.get(word) or word.replace(",", "")
    found = lemmas(word)
    base = next((found[part][0] for part in ("VERB", "NOUN", "ADJ") if part in found), word)
    base = "say" if base in ("tell", "accord", "according") else base
    base = regex.sub(r"(?<=.{3})(?:ation|ment|ion|ness|ally|ly|ing|ed|al|(?<!s)s)$", "", base.replace("iz", "is"))
    return regex.sub(r"(?<=..)(?:ate?|[eiy]|(?<=(\w))\1)$", "", base)
