"""Repairs to what a model leaves when it moves words: split contractions, stray punctuation, "a" for "an".

Two words that stand together in the source are never touched, so a writer's own usage stays.
"""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex

from paraform.text.spacing import CLITICS, opening_quotes
from paraform.text.tags import FUNCTION_WORDS
from paraform.text.words import is_word

_NEGATED = frozenset("do does did is are was were has have had ca wo sha ai could would should must need".split())
_BEFORE_NT = {"can": "ca", "will": "wo"}
_HALVES = {"ca": ("n't", "can"), "wo": ("n't", "will"), "sha": ("n't", "shall")}
_HALVES |= {"gon": ("na", "going"), "wan": ("na", "want")}
_BE = {"i": "am", "you": "are", "we": "are", "they": "are"}
_SUBJECTS = frozenset("i you he she it we they that there here who what where when why how".split())
_HOSTS = {
    "'m": frozenset(["i"]),
    "'re": frozenset("you we they".split()),
    "'ve": frozenset("i you we they who could would should might must".split()),
    "'ll": frozenset("i you he she it we they that there who".split()),
    "'d": frozenset("i you he she we they who".split()),
}
_IN_FULL = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_PAUSES = frozenset(", ; : --".split())
_STOPS = frozenset(". ? !".split())
_BRACKETS = {")": "(", "]": "[", "}": "{"}

_SOUNDS_VOWEL = regex.compile(r"[aeiou]|h(?:our|onest|ono|eir)|8|1[18](?:,?\d{3})*(?!\d)|1[18]\d\d(?!\d)|[fhlmnrsx]-")
_SOUNDS_CONSONANT = regex.compile(r"e[uw]|on(?:ce|e(?!r))|u(?:[bcfhjkqrstv][aeiou]|ni(?![mnd])|nani|kr|-)")


def _clitic(word: str, before: str, after: str, possessive: bool) -> str:
    """A clitic, its full form where it has nothing to lean on, or "" for a possessive that has lost its owner."""
    if word == "'s":
        if before in _BE:
            return _BE[before]
        if before == "let" or before in (")", '"') or is_word(before) and before not in FUNCTION_WORDS:
            return word
        if possessive and before and before not in _SUBJECTS:
            return ""
    if before in _HOSTS.get(word, _SUBJECTS) and (is_word(after) or after == '"'):
        return word
    if after in ("been", "got", "better") and word in ("'s", "'d"):
        return "has" if word == "'s" else "had"
    return _IN_FULL[word]


def mend_contractions(words: Sequence[str], source: Sequence[str]) -> list[str]:
    """For folded words."""
    pairs = set(pairwise(["", *source, ""]))
    halves = {*_HALVES, "ai"}
    whole = {word for word, after in pairs if word in halves and after not in ("n't", "na")}  # AI, CA, a wan smile
    possessive = any(word == "'s" and before not in _SUBJECTS for before, word in pairs)
    mended: list[str] = []
    for word, after in pairwise([*words, ""]):
        before = mended[-1] if mended else ""
        if word in halves and word not in whole:
            partner, full = _HALVES.get(word) or ("n't", _BE.get(before) or _BE.get(after, "is"))
            word = word if after == partner or word == "ai" and after != "not" and word not in source else full
        elif (before, word) in pairs and (word not in _IN_FULL or before not in _SUBJECTS or (word, after) in pairs):
            pass
        elif word == "n't":
            if before in _BEFORE_NT or (before, after) == ("am", "i"):
                mended[-1] = _BEFORE_NT.get(before, "are")
            elif before not in _NEGATED:
                word = "not"
        elif word in CLITICS:
            word = _clitic(word, before, after, possessive)
        elif word in ("na", "ta") and before not in ("gon", "wan", "got"):
            word = "to" if any((first, word) in pairs for first in ("gon", "wan", "got")) else word
        if word:
            mended.append(word)
    return mended


def _unpartnered(words: Sequence[str]) -> set[int]:
    """Positions of brackets and quotation marks that never close or never opened."""
    quotes = opening_quotes(words)
    waiting: dict[str, list[int]] = {mark: [] for mark in "([{\"'"}
    alone = set()
    for index, word in enumerate(words):
        if quotes.get(index, word in waiting):
            waiting[word].append(index)
        elif word in _BRACKETS or index in quotes:
            if opened := waiting[_BRACKETS.get(word, word)]:
                if opened.pop() == index - 1:
                    alone |= {index - 1, index}
            elif word != "'" or not index or not words[index - 1].endswith(("s", "in")):
                alone.add(index)
    return alone.union(*waiting.values())


def mend_punctuation(words: Sequence[str], source: Sequence[str]) -> list[str]:
    """For folded words."""
    pairs = set(pairwise(["", *source, ""]))
    excused = {source[index] for index in _unpartnered(source)}
    alone = {index for index in _unpartnered(words) if words[index] not in excused}
    mended: list[str] = []
    for word in [*(word for index, word in enumerate(words) if index not in alone), ""]:
        while mended and mended[-1] in _PAUSES and word in (*_PAUSES, *_STOPS, ")", ""):
            if (mended[-1], word) in pairs:
                break
            mended.pop()
        before = mended[-1] if mended else ""
        doubled = word == "." and before.endswith(".") and " " not in before  # "in the U.K. ."
        stray = word in _PAUSES | _STOPS and (before in ("", "(") or before in _STOPS)
        if word and ((before, word) in pairs or not (doubled or stray)):
            mended.append(word)
    return mended


def article_for(word: str) -> str:
    """The indefinite article before a word as it is written."""
    letters = regex.match(r"\p{Lu}{2,}(?!\p{Ll}{2})|\p{L}(?!\p{Ll})", word)
    if letters and (len(letters[0]) < 4 or not regex.search("[AEIOU].", letters[0][1:])):  # spelt out, unlike NASA
        return "an" if word[0].lower() in "aefhilmnorsx" else "a"
    plain = regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word.lower()))
    return "an" if _SOUNDS_VOWEL.match(plain) and not _SOUNDS_CONSONANT.match(plain) else "a"
