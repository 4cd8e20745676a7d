"""Splitting English into Penn-style words. Raw text and text that is already tokenised give the same words."""

import unicodedata

import regex

from paraform.configuration.configuration_base import MAX_WORDS

MAX_CHARACTERS = 4_000

_LETTER = r"[\p{L}\p{N}\p{M}_]"
_END = rf"(?!{_LETTER})"
_CLITIC = rf"(?:s|re|ve|ll|d|m){_END}"
_TITLES = "mr|mrs|ms|dr|prof|st|jr|sr|inc|corp|ltd|vs|etc|mt|gen|gov|lt|sgt|capt|approx|dept|ph\\.d"
# Both `regex` and the tokenizer's Oniguruma read this pattern, so it keeps to what they share.
WORD_PATTERN = "(?i)" + "|".join(
    [
        r"(?:https?://|www\.)\S*[^\s.,;:!?)\]\"'”’>]",
        r"[\p{L}\p{N}_][\p{L}\p{N}_.+-]{0,63}@[\p{L}\p{N}]+(?:[.-][\p{L}\p{N}]+)+",
        r"-[lr][rsc]b-",
        rf"(?:\p{{L}}\.){{2,}}{_END}",
        rf"(?:{_TITLES})\.{_END}",
        r"(?:jan|feb|aug|sept?|oct|nov|dec|no|fig|vol)\.(?= \p{N})",
        r"[a-hj-z]\.(?= \p{L})",
        rf"n['’]t{_END}",
        rf"['’]{_CLITIC}",
        rf"\p{{L}}{{1,8}}(?=n['’]t{_END})",
        rf"(?:can(?=not{_END})|gon(?=na{_END})|wan(?=na{_END})|got(?=ta{_END}))",
        rf"{_LETTER}+(?:(?:[-./&]|(?<=\p{{N}})[,:](?=\p{{N}})|['’](?!{_CLITIC})){_LETTER}+)*(?:\+\+|(?<=[cf])#)?",
        r"\.{2,}|-{2,}|``|''",
        r"(?!\s)\X",
    ]
)
# Applied in order, after lower-casing.
SPELLINGS = {
    "``": '"',
    "''": '"',
    "“": '"',
    "”": '"',
    "’": "'",
    "‘": "'",
    "`": "'",
    "…": "...",
    "—": "--",
    "-lrb-": "(",
    "-rrb-": ")",
    "-lsb-": "[",
    "-rsb-": "]",
    "-lcb-": "{",
    "-rcb-": "}",
}
_WORD = regex.compile(WORD_PATTERN)
_SPELLING = regex.compile("|".join(map(regex.escape, SPELLINGS)))


def fold(text: str) -> str:
    """Lower case, with one spelling for each quote, dash and bracket: text as the small models read it."""
    return _SPELLING.sub(lambda match: SPELLINGS[match[0]], unicodedata.normalize("NFC", text).lower())


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def split_words(text: str) -> list[str]:
    """The words as they are written."""
    return _WORD.findall(text)


def folded_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def spaceless_words(text: str) -> list[str]:
    """Folded words that can be stored between spaces. A rare grapheme holds a space, and is split there."""
    return " ".join(folded_words(text)).split()


def is_word(token: str) -> bool:
    """False for punctuation and symbols."""
    return any(character.isalnum() for character in token)


def check_sentence(text: object, role: str = "sentence") -> str:
    """`text`, if a model can take it."""
    if not isinstance(text, str):
        raise ValueError(f"The {role} must be text, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"The {role} has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    if regex.search(r"\p{Cs}", text):
        raise ValueError(f"The {role} holds bytes that are not valid text.")
    count = max(len(split_words(text)), len(folded_words(text)))
    if not count:
        raise ValueError(f"The {role} is empty.")
    if count > MAX_WORDS:
        raise ValueError(f"The {role} has {count} words and punctuation marks, and the limit is {MAX_WORDS}.")
    return text
