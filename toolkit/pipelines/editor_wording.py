"""Words to insert and delete, and whether a sentence does just that."""

from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.data.neighbours import Sentence
from paraform.data_collators.neural_editor import GLUE
from paraform.pipelines.editor_search import Edit
from paraform.text.spacing import join_words
from paraform.text.tags import BE, DO, HAVE
from paraform.text.words import is_word

_AUXILIARIES = BE | DO | HAVE
_FREE = GLUE - _AUXILIARIES - {"like", "let"}  # these two are verbs as well
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}  # of can't, won't and shan't


class Outcome(NamedTuple):
    words: Sentence
    score: float
    warnings: list[str]


def _plain(words: Sentence) -> Sentence:
    """So that deleting "not" finds the one in "can't"."""
    after = (*words[1:], "")
    return tuple(
        "not" if word == "n't" else _STEMS.get(word, word) if next_word == "n't" else word
        for word, next_word in zip(words, after, strict=False)
    )


def _substance(words: Sentence) -> list[str]:
    """An auxiliary may change to agree, but it carries the tense, so it may not come or go."""
    return ["" if word in _AUXILIARIES else word for word in words if word not in _FREE]


def places_of(phrase: Sentence, words: Sentence) -> list[int]:
    phrase, words = _plain(phrase), _plain(words)
    return [start for start in range(len(words)) if words[start : start + len(phrase)] == phrase]


@dataclass(frozen=True)
class Wording:
    prototype: Sentence
    inserted: tuple[Sentence, ...]
    deleted: tuple[Sentence, ...]

    def __post_init__(self) -> None:
        for phrase in self.deleted:
            if not places_of(phrase, self.prototype):
                raise ValueError(f"Cannot delete {join_words(phrase)!r}: it is not in the sentence.")
            if phrase in self.inserted:
                raise ValueError(f"Cannot both insert and delete {join_words(phrase)!r}.")
        if self.deleted and not self.inserted and not any(map(is_word, self.rest())):
            raise ValueError("Deleting that would leave no words.")
        if (count := len(self.prototype) + sum(map(len, self.inserted))) > MAX_WORDS:
            raise ValueError(f"The edited sentence would have {count} words, and the limit is {MAX_WORDS}.")

    def rest(self) -> Sentence:
        """The prototype less every occurrence of each deleted phrase."""
        words, plain = self.prototype, _plain(self.prototype)
        gone = {start + n for phrase in self.deleted for start in places_of(phrase, words) for n in range(len(phrase))}
        return tuple((plain if n + 1 in gone else words)[n] for n in range(len(words)) if n not in gone)

    def edit(self) -> Edit:
        rest, new = self.rest(), {word for phrase in self.inserted for word in phrase}
        # Where "can't" loses its "n't", the model is shown "can", which it can copy.
        words = tuple(word if word in rest else _STEMS.get(word, word) for word in self.prototype)
        words = words if {*words} - {*self.prototype} <= {*rest} else self.prototype
        gone = tuple(word for word in dict.fromkeys(words) if word not in rest and word not in new)
        return Edit(words, None, self.inserted, gone, kept=self.inserted, banned=gone)

    def faults(self, words: Sentence) -> list[str]:
        rest = self.rest()
        missing = [new for new in self.inserted if len(places_of(new, words)) <= len(places_of(new, rest))]
        left = [
            old
            for old in self.deleted
            if len(places_of(old, words)) > sum(len(places_of(old, new)) for new in self.inserted)
        ]
        faults = [f"{join_words(phrase)!r} was not inserted." for phrase in missing]
        return faults + [f"{join_words(phrase)!r} was not deleted." for phrase in left]

    def changes(self, words: Sentence) -> int | None:
        """How many function words differ unasked. None if anything else does, or if the edit was not carried out."""
        if self.faults(words):
            return None
        if not self.inserted and all(phrase[0] == "," for phrase in self.deleted):
            return 0 if words == self.rest() else None  # it goes with its comma, so there is nothing to mend
        options = {words}
        for phrase in sorted(self.inserted, key=len, reverse=True):
            options = {row[:n] + row[n + len(phrase) :] for row in sorted(options)[:20] for n in places_of(phrase, row)}
        rest = _plain(self.rest())
        faithful = [row for row in map(_plain, options) if _substance(row) == _substance(rest)]
        return min((Levenshtein.distance(row, rest) for row in faithful), default=None)
