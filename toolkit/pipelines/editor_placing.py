"""Finding the best sentence for a `Wording`, among the decoder's own and plain splices."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, permutations

from paraform.data.neighbours import Sentence
from paraform.pipelines.editor_search import Edit, EditSearch, Hypothesis
from paraform.pipelines.editor_wording import Outcome, Wording, places_of
from paraform.text.lexicon import lemmas
from paraform.text.mending import article_for
from paraform.text.tags import is_content

_BEAMS = 8
# In nats: the price of each function word that changes unasked, and the weight of fluency beside the edit's own score.
_CHANGE_COST, _FLUENCY_WEIGHT = 2.0, 0.5
_IN_PLACE_BONUS, _JAM_COST = 3.0, 8.0
_DOUBTFUL, _CLOSE = -6.0, 0.75


def _with_articles(words: Sentence) -> Sentence:
    return tuple(
        article_for(after) if word in ("a", "an") and after else word for word, after in pairwise([*words, ""])
    )


def _in_place(wording: Wording) -> list[Sentence]:
    """With as many phrases going in as out, each way of putting the new ones where the old ones stood."""
    places = [places_of(old, wording.prototype) for old in wording.deleted]
    if len(wording.inserted) != len(places) or any(len(found) != 1 for found in places):
        return []
    spans = sorted((start, start + len(old)) for [start], old in zip(places, wording.deleted, strict=True))
    if any(end > start for (_, end), (start, _) in pairwise(spans)):
        return []
    results = []
    for order in islice(permutations(wording.inserted), 6):
        words = wording.prototype
        for (start, end), new in reversed(list(zip(spans, order, strict=True))):
            words = words[:start] + new + words[end:]
        results.append(_with_articles(words))
    return [words for words in results if wording.changes(words) is not None]


def _is_plural(word: str) -> bool:
    kinds = lemmas(word)
    return is_content(word) and "NOUN" in kinds and word not in kinds["NOUN"] and "VERB" not in kinds


def _jams(words: Sentence, prototype: Sentence) -> int:
    """How often an edit has set two plurals side by side, as in "apples oranges". The model hardly minds that."""
    return sum(all(map(_is_plural, pair)) for pair in set(pairwise(words)) - set(pairwise(prototype)))


def _joined(search: EditSearch, wording: Wording) -> Iterator[Sentence]:
    """One new word as a second item, after the word that is most like it: "apples and oranges"."""
    if wording.deleted or [*map(len, wording.inserted)] != [1]:
        return
    [(new,)], words = wording.inserted, wording.prototype
    ends = [end for end, (word, after) in enumerate(pairwise([*words, ""]), 1) if is_content(word) > is_content(after)]
    if ends and is_content(new):
        end = max(ends, key=lambda end: search.likeness(words[end - 1], new))
        yield (*words[:end], "and", new, *words[end:])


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
    in_place = _in_place(wording)
    changes |= dict.fromkeys(_joined(search, wording), 1) | dict.fromkeys(in_place, 0)
    options = list(changes)
    ranked = []
    totals = search.log_probs([(edit, words) for words in options])
    for words, total, fluency in zip(options, totals, search.fluency(options), strict=True):
        warnings = wording.faults(words)
        if total < _DOUBTFUL:
            warnings.append("The model finds this edit unlikely, so it may not read well.")
        merit = total + _FLUENCY_WEIGHT * fluency - _CHANGE_COST * changes[words]
        merit += _IN_PLACE_BONUS * (words in in_place) - _JAM_COST * _jams(words, wording.prototype)
        ranked.append((merit, Outcome(words, total / (len(words) + 1), warnings)))
    ranked.sort(reverse=True)
    if wording.inserted and not in_place and len(ranked) > 1 and ranked[0][0] - ranked[1][0] < _CLOSE:
        ranked[0][1].warnings.append("Another placing of the new words is almost as likely. Ask for more results.")
    return [outcome for _, outcome in ranked[:count]]
