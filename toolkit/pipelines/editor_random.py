"""Edits by a vector: drawn from the prior, taken step by step in a walk, or applied to a corpus."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from paraform.data.neighbours import Sentence
from paraform.pipelines.editor_placing import reword
from paraform.pipelines.editor_search import Edit, EditSearch, Hypothesis
from paraform.pipelines.editor_wording import Outcome, Wording, places_of
from paraform.text.tags import is_content
from paraform.text.words import is_word

DRAWS = 24  # edit vectors that are tried for each result
_SPANS = 48
UNCHANGED = "The model found no edit to make. Try a larger size or another seed."


def drawn_edits(search: EditSearch, edit: Edit, count: int, size: float | None, rng: random.Random) -> list[Edit]:
    vectors = search.draw(count, size, torch.Generator().manual_seed(rng.getrandbits(63)))
    return [replace(edit, vector=vector, seed=rng.getrandbits(63)) for vector in vectors]


def by_fluency(search: EditSearch, found: Sequence[Hypothesis]) -> list[Outcome]:
    """The different sentences, best first. Scores are for each word, or else the shortest would always win."""
    scores = dict(sorted(found, key=lambda hypothesis: hypothesis.score))
    fluency = dict(zip(scores, search.fluency(list(scores)), strict=True))
    order = sorted(scores, key=lambda words: -scores[words] - fluency[words] / (len(words) + 1))
    return [Outcome(words, scores[words], []) for words in order]


def stammers(words: Sentence, prototype: Sentence) -> bool:
    """Whether an edit says a content word once too often, as in "clean and clean"."""
    return any(count > max(1, prototype.count(word)) and is_content(word) for word, count in Counter(words).items())


def new_sentences(
    search: EditSearch, edits: Sequence[Edit], temperature: float, seen: Sequence[Sentence]
) -> list[Hypothesis]:
    """The edits' sentences, less those among `seen`. The runner-up to an unchanged sentence is mostly nonsense."""
    decoded = zip(edits, search.decode(edits, 1, temperature), strict=True)
    found = (row for edit, rows in decoded for row in rows if not stammers(row.words, edit.prototype))
    return [row for row in found if row.words not in seen and any(map(is_word, row.words))]


class Walk:
    """Each step is the most fluent of several random edits. It never goes back to a sentence."""

    def __init__(self, search: EditSearch, start: Sentence, size: float | None, seed: int, temperature: float) -> None:
        self.search, self.path, self.size, self.temperature = search, [start], size, temperature
        self.rng = random.Random(seed)

    def step(self, keyword: Sentence, max_words: int | None, steps_left: int) -> Outcome:
        here = self.path[-1]
        reached = not keyword or bool(places_of(keyword, here))
        edit = Edit(here, kept=(keyword,) if keyword and reached else ())
        edits = drawn_edits(self.search, edit, DRAWS, self.size, self.rng)
        if not reached:
            toward = self.search.vector(keyword, ())
            edits = [replace(edit, vector=_leaning(edit.vector, toward, 1 / steps_left)) for edit in edits]
        found = new_sentences(self.search, edits, self.temperature, self.path)
        if not reached and steps_left == (1 if max_words is None else min(steps_left, 2)):
            worded = reword(self.search, [Wording(here, (keyword,), ())], 1)[0]
            found = [row for row in found if places_of(keyword, row.words)] + [Hypothesis(*worded[0][:2])]
        if max_words is not None:
            length = count_words(here)
            limit = (
                min(max_words, length + 2)
                if length <= max_words
                else length - math.ceil((length - max_words) / steps_left)
            )
            if length > limit:
                found += self._cuts(edit, length - limit)
            found = [row for row in found if count_words(row.words) <= limit] or found
        best = by_fluency(self.search, found)[0] if found else Outcome(here, 0.0, [UNCHANGED])
        self.path.append(best.words)
        return best

    def _cuts(self, edit: Edit, excess: int) -> list[Hypothesis]:
        """The model's own ways to do without a run of `excess` words, or a few more."""
        words = edit.prototype
        spans = [(start, start + size) for size in range(excess, excess + 4) for start in range(len(words) - size + 1)]
        rests = [words[:start] + words[end:] for start, end in self.rng.sample(spans, min(len(spans), _SPANS))]
        rests = [rest for rest in rests if count_words(rest) and all(places_of(kept, rest) for kept in edit.kept)]
        cuts = [replace(edit, deleted=tuple(word for word in words if word not in rest)) for rest in rests]
        totals = self.search.log_probs(list(zip(cuts, rests, strict=True)))
        return [Hypothesis(rest, total / (len(rest) + 1)) for rest, total in zip(rests, totals, strict=True)]


def count_words(words: Sentence) -> int:
    """As a reader counts: no punctuation, and "didn't" once."""
    return sum(is_word(word) and word != "n't" and not word.startswith("'") for word in words)


def _leaning(vector: Tensor | None, toward: Tensor, share: float) -> Tensor:
    assert vector is not None
    return (1 - share) * vector + share * toward
