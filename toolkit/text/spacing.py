"""Where English puts spaces between Penn-style words."""

from collections.abc import Sequence

import regex

from paraform.text.words import fold, is_word

CLITICS = frozenset("n't 's 're 've 'll 'd 'm".split())
HALVES = frozenset([("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta")])

_WRITTEN = {"``": '"', "''": '"', "`": "'"} | {
    f"-{name}-": fold(f"-{name}-") for name in "lrb rrb lsb rsb lcb rcb".split()
}
_TRAILING = regex.compile(r"[.,;:!?%‰°)\]}»™®/-]|\.{2,}")
_LEADING = regex.compile(r"[(\[{«¿¡#@~/-]")
_CURRENCY = regex.compile(r"\p{Sc}")


def opening_quotes(words: Sequence[str]) -> dict[int, bool]:
    """For the position of each quotation mark or lone apostrophe, whether it opens."""
    marks: dict[int, bool] = {}
    inside = {'"': False, "'": False}
    folded = [fold(word) for word in words]
    for index, mark in enumerate(folded):
        if mark not in inside:
            continue
        before, after = folded[index - 1] if index else "", folded[index + 1 :]
        if words[index] in ("``", "`", "“", "‘", "”", "’"):
            opens = words[index] in ("``", "`", "“", "‘")
        elif inside[mark] or not any(map(is_word, after)):
            opens = False
        else:  # "the players ' bus" and "singin ' along" have an apostrophe with no partner
            opens = mark == '"' or mark in after or not before.endswith(("s", "in"))
        marks[index] = inside[mark] = opens
    return marks


def spaces_before(words: Sequence[str]) -> list[bool]:
    folded, quotes = ["", *map(fold, words), ""], opening_quotes(words)
    spaces = []
    for index in range(len(words)):
        before, word, after = folded[index : index + 3]
        tight = (
            not index
            or word in CLITICS
            or (before, word) in HALVES and (before, after) != ("can", "only")
            or quotes.get(index) is False
            or quotes.get(index - 1)
            or _TRAILING.fullmatch(word)
            or _LEADING.fullmatch(before)
            or _CURRENCY.fullmatch(before) and word[:1].isdigit()
            or before == "°" and word in ("c", "f")
        )  # fmt: skip
        # A lone hyphen is a dash, unless it makes a range or a sign.
        if word == "-" and index:
            tight = before[-1:].isdigit() and after[:1].isdigit() or quotes.get(index - 1) or _LEADING.fullmatch(before)
        elif before == "-":
            tight = word[:1].isdigit()
        spaces.append(not tight)
    return spaces


def join_words(words: Sequence[str]) -> str:
    """Penn tokens as running text. Case is left alone; `-LRB-` and the like become the marks that they stand for."""
    spaces = spaces_before(words)
    return "".join(" " * space + _WRITTEN.get(word.lower(), word) for word, space in zip(words, spaces, strict=True))
