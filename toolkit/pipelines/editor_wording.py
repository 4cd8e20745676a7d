"""Inserting and deleting given words, so that the rest of the sentence stays as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.data.neighbours import Sentence
from paraform.data_collators.neural_editor import GLUE
from paraform.pipelines.editor_search import Edit, EditSearch, Hypothesis
from paraform.text.spacing import join_words
from paraform.text.tags import BE, DO, HAVE
from paraform.text.words import is_word

_BEAMS = 8
# In nats: the price of each function word that changes unasked, and the weight of fluency beside the edit's own score.
_CHANGE_COST, _FLUENCY_WEIGHT = 2.0, 0.5
_DOUBTFUL = -6.0
_AUXILIARIES = BE | DO | HAVE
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
    return ["" if word in _AUXILIARIES else word for word in words if word in _AUXILIARIES or word not in GLUE]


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


def _spliced(search: EditSearch, wording: Wording, count: int) -> list[Sentence]:
    """The rest of the prototype, untouched, with each phrase in the gaps that the model finds likeliest."""
    edit = wording.edit()
    best: list[tuple[Sentence, ...]] = [tuple((word,) for word in wording.rest())]
    for phrase in wording.inserted:
        options = [(*row[:gap], phrase, *row[gap:]) for row in best for gap in range(len(row) + 1)]
        scores = search.log_probs([(edit, sum(row, ())) for row in options])
        best = [row for _, row in sorted(zip(scores, options, strict=True), reverse=True)]
        best = best[: count if phrase == wording.inserted[-1] else 1]
    return [sum(row, ()) for row in best]


def reword(search: EditSearch, wordings: Sequence[Wording], count: int) -> list[list[Outcome]]:
    """The best `count` for each, of the decoder's own sentences that do as asked, and the plain splices."""
    edits = [wording.edit() for wording in wordings]
    results = []
    for wording, edit, beams in zip(wordings, edits, search.decode(edits, max(_BEAMS, count)), strict=True):
        results.append(_rank(search, wording, edit, beams, count))
    return results


def _rank(search: EditSearch, wording: Wording, edit: Edit, beams: list[Hypothesis], count: int) -> list[Outcome]:
    spliced = _spliced(search, wording, max(2, count))
    changes = {beam.words: changed for beam in beams if (changed := wording.changes(beam.words)) is not None}
    changes |= dict.fromkeys(spliced, 0)
    options = list(changes)
    ranked = []
    totals = search.log_probs([(edit, words) for words in options])
    for words, total, fluency in zip(options, totals, search.fluency(options), strict=True):
        warnings = wording.faults(words)
        if total < _DOUBTFUL:
            warnings.append("The model finds this edit unlikely, so it may not read well.")
        merit = total + _FLUENCY_WEIGHT * fluency - _CHANGE_COST * changes[words]
        ranked.append((merit, Outcome(words, total / (len(words) + 1), warnings)))
    return [outcome for _, outcome in sorted(ranked, reverse=True)[:count]]
