"""A sentence in other words, from the table in wordings.txt.

An entry is `[before] old words [after] [after that] > new words`. In the words, `buy/V` is any form of a verb and
`shop/N` a noun of either number, and the new word with that mark takes the same form; `big/J` must be an adjective.
Brackets are optional, and list what may stand there: words, Penn tags or the classes below. `[!a|b]` is anything else.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lemminflect import getInflection

from paraform.text.lexicon import lemmas
from paraform.text.rules_phrases import Token
from paraform.text.rules_verbs import inflect, is_form, lemma
from paraform.text.tags import BE, HAVE, is_content

MOST_CHANGES = 3

_EDGE: Token = ("", "")
_THING = frozenset("DT PRP$ NN NNS NNP NNPS CD JJ".split())
_CLASSES = {"BE": BE, "HAVE": HAVE, "THING": _THING, "OBJECT": _THING | {"PRP"}, "START": {""}, "END": {"", "."}}
_PARTICLES = frozenset("up down out off back over away".split())
_QUOTES = frozenset(['"', "``", "''"])
_BE_FORMS = {"'m": "am", "'re": "are"}


class _Context(NamedTuple):
    items: frozenset[str]
    negated: bool

    def allows(self, token: Token) -> bool:
        return self.items.isdisjoint(token) == self.negated


class _Entry(NamedTuple):
    before: list[_Context]
    old: list[Token]  # a word and its mark
    after: list[_Context]
    new: list[Token]


class _Change(NamedTuple):
    start: int
    end: int
    words: list[str]


def _context(text: str) -> _Context:
    items = text.strip("[!]").split("|")
    return _Context(frozenset(member for item in items for member in _CLASSES.get(item, [item])), text[1] == "!")


def _marked(items: Iterable[str]) -> list[Token]:
    return [(word, mark) for word, _, mark in (item.partition("/") for item in items)]


@cache
def _entries() -> dict[str, list[_Entry]]:
    """By their first word."""
    entries = defaultdict(list)
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            pattern, new = map(str.split, line.split(" > "))
            places = [place for place, item in enumerate(pattern) if item[0] != "["]
            first, last = places[0], places[-1]
            before, after = ([*map(_context, side)] for side in (pattern[:first], pattern[last + 1 :]))
            old = _marked(pattern[first : last + 1])
            entries[old[0][0]].append(_Entry(before, old, after, _marked(new)))
    return dict(entries)


def _base(token: Token) -> str:
    word, tag = token
    if tag.startswith("VB"):
        return lemma(_BE_FORMS.get(word, word)) or word
    return lemmas(word).get("NOUN", [word])[0] if tag == "NNS" else word


def _matches(wanted: Token, before: Token, token: Token, after: Token) -> bool:
    (word, mark), tag = wanted, token[1]
    if mark == "V":
        return tag.startswith("VB") and _base(token) == word and is_form(_BE_FORMS.get(token[0], token[0]), tag)
    if mark == "N":  # a compound, such as "film festival", is a word of its own
        return tag in ("NN", "NNS") and _base(token) == word and "NN" not in (before[1][:2], after[1][:2])
    return token[0] == word and (not mark or tag == "JJ")


def _verb(base: str, old: Token, earlier: Sequence[Token]) -> str:
    """Empty where the tagger may have taken a past tense for a participle, or the reverse, and it would show."""
    tag, recent = old[1], [word for word, _ in earlier[-3:]]
    doubtful = tag in ("VBD", "VBN") and (tag == "VBN") == (BE | HAVE).isdisjoint(recent)
    if doubtful and inflect(base, "VBD")[0] != inflect(base, "VBN")[0]:
        return ""
    return inflect(base, tag, "i" if recent[-1:] == ["i"] else "singular" if tag == "VBZ" else "plural")[0]


def _change(entry: _Entry, tokens: Sequence[Token], start: int) -> _Change | None:
    def at(place: int) -> Token:
        return tokens[place] if 0 <= place < len(tokens) else _EDGE

    end = start + len(entry.old)
    if not (
        all(_matches(wanted, at(n - 1), at(n), at(n + 1)) for n, wanted in enumerate(entry.old, start))
        and all(context.allows(at(n)) for n, context in enumerate(entry.before, start - len(entry.before)))
        and all(context.allows(at(n)) for n, context in enumerate(entry.after, end))
        and "-" not in (at(start - 1)[0], at(end)[0])
    ):
        return None
    marked = {mark: place for place, (_, mark) in enumerate(entry.old, start)}
    if "V" in marked and at(end)[0] in _PARTICLES:
        return None
    place, new = marked.get("V", marked.get("N", start)), []
    for word, mark in entry.new:
        if mark == "V":
            new.append(_verb(word, tokens[place], tokens[:place]))
        else:
            new.append(getInflection(word, "NNS")[0] if mark == "N" and tokens[place][1] == "NNS" else word)
    return _Change(start, end, new) if all(new) else None


def _changes(tokens: Sequence[Token], fixed: set[str]) -> Iterator[_Change]:
    """From left to right, the longest at each place, with no two side by side, and none inside quotation marks."""
    free_from, quoted, held = 0, False, {_base(token) for token in tokens}
    for start, token in enumerate(tokens):
        quoted ^= token[0] in _QUOTES
        if start < free_from or quoted:
            continue
        entries = [entry for key in dict.fromkeys((token[0], _base(token))) for entry in _entries().get(key, ())]
        for entry in sorted(entries, key=lambda entry: -len(entry.old)):
            # A new word that the sentence already has may be there as a contrast: "a film, not a movie".
            fresh = held.isdisjoint(word for word, _ in entry.new if word not in dict(entry.old) and is_content(word))
            change = _change(entry, tokens, start) if fresh else None
            if change and fixed.isdisjoint(word for word, _ in tokens[start : change.end]):
                free_from = change.end + 1
                held |= {word for word, _ in entry.new}
                yield change
                break


def reworded(words: Sequence[str], tags: Sequence[str], kept: Iterable[Sequence[str]] = ()) -> list[str] | None:
    """For folded words. No word of a `kept` phrase changes. None if the table has nothing for the sentence."""
    changes = list(_changes(list(zip(words, tags, strict=True)), {word for phrase in kept for word in phrase}))
    result = list(words)
    for start, end, new in reversed(changes[:MOST_CHANGES]):
        result[start:end] = new
    return result if changes else None
