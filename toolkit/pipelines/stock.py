"""Exemplars for a sentence that comes without one, from stock sentences that a model wrote for this project."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from paraform.data.tables import Table
from paraform.text.forms import check_form, has_form, letters
from paraform.text.rules import rewrites
from paraform.text.tags import FUNCTION_WORDS, NEGATIONS, TAGS, is_content
from paraform.text.trees import Tree
from paraform.text.words import fold, folded_words

_SYMBOLS = {symbol: chr(256 + index) for index, symbol in enumerate([*sorted(FUNCTION_WORDS), *TAGS])}
_SYMBOLS |= dict.fromkeys(("NNS", "NNP", "NNPS"), _SYMBOLS["NN"]) | {"n't": _SYMBOLS["not"], "an": _SYMBOLS["a"]}
# A model writes these wherever an exemplar has them, so each group that the source lacks has a cost.
_GROUPS = [
    *("i me my", "we us our", "you your", "he him his", "she her", "they them their", "a an", "the"),
    *"of in on at for with from about to and or but because if when very".split(),
]
_GROUP_BITS = {word: 1 << bit for bit, group in enumerate(_GROUPS) for word in group.split()}
# What it costs for a stock sentence to differ in mood, negation, tense, clauses and question word. A skeleton with
# nothing in common costs 1.
_TRAIT_COSTS = np.array([4.0, 2.0, 0.3, 0.3, 1.0])
_GROUP_COST = 0.3
_CONTENT_COST = 0.1  # for each content word more or fewer, which a model would invent or drop
_MIN_DIFFERENCE = 0.2


@dataclass(frozen=True)
class Exemplar:
    """`text` is a stock sentence, to show. A model follows `words` and `tags`.

    Where a rule reaches the form (`by_rule`), they are the source's own words in that form, which fit it better.
    """

    text: str
    words: list[str]
    tags: list[str]
    form: str
    by_rule: bool = False


def _skeleton(words: Sequence[str], tags: Sequence[str]) -> str:
    return "".join(_SYMBOLS.get(word) or _SYMBOLS.get(tag, "?") for word, tag in zip(words, tags, strict=True))


def _traits(words: Sequence[str], tags: Sequence[str]) -> list[int]:
    shape = letters(words, tags)
    finite = [(word, tag) for word, tag in zip(words, tags, strict=True) if tag in ("VBD", "VBP", "VBZ", "MD")]
    asking = "?" in words[-2:]
    ordering = re.match(r"(?:[sp][^,]*,)?r*,?v", shape) or words[:2] in (["do", "n't"], ["do", "not"])
    asked = words[0] if asking and shape[:1] in ("w", "s") else ""
    return [
        2 if asking else 1 if ordering else 0,
        not NEGATIONS.isdisjoint(words),
        {"VBD": 1, "MD": 2}.get(finite[0][1], 0) if finite else 0,
        min(len(finite), 3),
        ord(_SYMBOLS.get(asked, "\0")),
    ]


def _groups(words: Sequence[str]) -> int:
    return sum({_GROUP_BITS.get(word, 0) for word in words})


class _Stock:
    def __init__(self) -> None:
        rows = [row.cells for row in Table(Path(__file__).with_name("stock.tsv"), ["form", "text", "tags"])]
        self.exemplars = [Exemplar(r["text"], folded_words(r["text"]), r["tags"].split(), r["form"]) for r in rows]
        self.forms = np.array([exemplar.form for exemplar in self.exemplars])
        self.skeletons = [_skeleton(exemplar.words, exemplar.tags) for exemplar in self.exemplars]
        self.traits = np.array([_traits(exemplar.words, exemplar.tags) for exemplar in self.exemplars])
        self.groups = np.array([_groups(exemplar.words) for exemplar in self.exemplars])
        self.content = np.array([sum(map(is_content, exemplar.words)) for exemplar in self.exemplars])

    def nearest(self, words: list[str], tags: list[str], form: str | None) -> list[int]:
        """The sentences of `form`, best fit first. For None, those of any form with the same mood and negation."""
        traits = np.array(_traits(words, tags))
        differs = self.traits != traits
        costs = process.cdist([_skeleton(words, tags)], self.skeletons, scorer=Indel.normalized_distance)[0]
        costs = costs + differs @ _TRAIT_COSTS + _GROUP_COST * np.bitwise_count(self.groups & ~_groups(words))
        costs += _CONTENT_COST * abs(self.content - sum(map(is_content, words)))
        allowed = np.flatnonzero(self.forms == form if form else ~differs[:, :2].any(axis=1))
        return allowed[np.argsort(costs[allowed], kind="stable")].tolist()


_stock = cache(_Stock)


def stock_sentences() -> list[str]:
    return [exemplar.text for exemplar in _stock().exemplars]


def is_stilted(name: str, words: list[str]) -> bool:
    """Grammatical, but nobody would choose it unasked: "It was she who left", "The door was opened by me"."""
    if name == "cleft":
        return words[0] == "it"
    if name == "active":
        return words[0] == "they"
    return name == "passive" and bool(re.search(r"\bby (me|you|us|him|her|them)\b", " ".join(words)))


def choose_exemplars(tree: Tree, form: str | None, count: int) -> list[Exemplar]:
    """Up to `count` exemplars that suit the sentence and differ from it and from each other, the best first.

    Without a `form`, they keep the sentence's mood and negation.
    """
    stock, words, tags = _stock(), [fold(word) for word in tree.words()], tree.tags()
    if form is not None:
        check_form(form)
    if not words:
        return []
    shapes = rewrites(tree)
    ruled = [shape for shape in shapes if shape[0] == form]
    if form is None or not ruled and has_form(form, words, tags):
        ruled = [shape for shape in shapes if shape[0] not in ("question", "statement")]
        ruled = [shape for shape in ruled if form is None or has_form(form, *shape[1:])]
        ruled.sort(key=lambda shape: is_stilted(*shape[:2]))
    chosen = [
        Exemplar(stock.exemplars[stock.nearest(new, new_tags, name)[0]].text, new, new_tags, form or name, True)
        for name, new, new_tags in ruled[:count]
    ]
    taken = [_skeleton(words, tags), *(_skeleton(exemplar.words, exemplar.tags) for exemplar in chosen)]
    target = (chosen[0].words, chosen[0].tags) if form and chosen else (words, tags)
    for index in stock.nearest(*target, form) if len(chosen) < count else ():
        skeleton, exemplar = stock.skeletons[index], stock.exemplars[index]
        repeated = any(exemplar.text == other.text for other in chosen)
        if not repeated and all(Indel.normalized_distance(skeleton, other) >= _MIN_DIFFERENCE for other in taken):
            chosen.append(exemplar)
            taken.append(skeleton)
            if len(chosen) == count:
                break
    return chosen
