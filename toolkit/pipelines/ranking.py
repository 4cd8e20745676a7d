"""Ranking drafts by fluency, faithfulness to the source and match to the exemplar."""

import math
from collections.abc import Sequence
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.pipelines.planning import Sentence, Shape, Wish
from paraform.pipelines.requests import Candidate
from paraform.pipelines.writers import Draft, Weights, Writer
from paraform.text.checks import review
from paraform.text.forms import has_form
from paraform.text.lexicon import stem
from paraform.text.profanity import is_profane
from paraform.text.tags import outline
from paraform.text.words import folded_words, is_word

UNCHANGED = "No paraphrase that differs from the source was found, so this is the source."
_UNSURE = "The model is unsure of this wording."
_LEFT = "The model is unsure of every other wording, so this is the source."
# With no exemplar to match, there is no reason to risk the meaning for a bigger change.
_CAUTIOUS = Weights(kept=1.0, added=0.3, form=0.5, overlap=0.5, warning=0.6, rule=0.4)
_FAR_OUTLINE = 0.55
_SAME_FORM = 0.15  # without an exemplar, candidates whose tags are nearer than this do not count as different
_SPELT_OUT = {"n't": "not", "ca": "can", "wo": "will", "'re": "are", "'m": "am", "'ll": "will", "'ve": "have"}
_SPELT_OUT |= {"an": "a"}  # restoring would mend the article, and leave the source
_ARTICLES = frozenset("a the this that".split())


class Judged(NamedTuple):
    draft: Draft
    tags: list[str]
    shape: Shape
    warnings: list[str]
    features: Weights  # each signed so that more is better

    def score(self, weights: Weights) -> float:
        return self.draft.log_probability - self.shape.cost + sum(map(mul, weights, self.features))


def _essence(words: Sequence[str]) -> tuple[str, ...]:
    """Equal for sentences that differ only in contractions and in marks other than a question's."""
    return tuple(_SPELT_OUT.get(word, word) for word in words if is_word(word) or word == "?")


def _bare(words: Sequence[str]) -> list[str]:
    return [stem(word) for word in _essence(words) if word not in _ARTICLES]


def _numberless(tags: Sequence[str]) -> list[str]:
    return ["NN" if tag == "NNS" else tag for tag in tags]


def _asks(words: Sequence[str]) -> bool:
    return "?" in words[-2:]


def is_usable(draft: Draft, source: Sequence[str]) -> bool:
    if draft.log_probability == -math.inf or len(draft.words) > MAX_WORDS:
        return False
    essence = _essence(draft.words)
    rude = any(map(is_profane, set(draft.words).difference(source)))
    return any(map(is_word, essence)) and essence != _essence(source) and not rude


def _form_warnings(words: Sequence[str], tags: Sequence[str], wanted: Shape, wish: Wish) -> list[str]:
    if wish.name is not None:
        return [] if has_form(wish.name, words, tags) else [f"It may not have the form {wish.name}."]
    if not wish.chosen_by_user:
        return []
    distance = Levenshtein.normalized_distance(outline(words, tags), outline(wanted.words, wanted.tags))
    followed = distance <= _FAR_OUTLINE and _asks(words) == _asks(wanted.words)
    return [] if followed else ["It does not follow the exemplar's form."]


def judge(sentence: Sentence, wish: Wish, shape: Shape, draft: Draft, tags: list[str]) -> Judged:
    source, words, wanted = sentence.original.folded, draft.words, shape.wanted or shape
    pairs = set(pairwise(["", *source]))
    overlap = -sum(pair in pairs for pair in pairwise(["", *words])) / len(words)
    if shape.reworded:  # the checks know no synonyms, so they would take each for a loss
        return Judged(draft, tags, shape, [], Weights(0.0, 0.0, 0.0, overlap, 0.0, 1.0))
    found = review(sentence.original, sentence.tree.tags(), words, tags, sentence.terms)
    warnings = [*found.warnings, *_form_warnings(words, tags, wanted, wish)]
    features = Weights(
        kept=found.kept_content - 1,
        added=-found.added_content,
        form=-Levenshtein.normalized_distance(tags, wanted.tags, processor=_numberless) if shape.exemplar else 0.0,
        overlap=overlap,
        warning=-len(warnings),
        rule=shape.fit if shape.by_rule and list(shape.words) == words else 0.0,
    )
    return Judged(draft, tags, shape, warnings, features)


def _doubted(item: Judged, wish: Wish, writer: Writer) -> Judged:
    """With a warning if the model is unsure. With no form given, that also lowers its rank."""
    guided = wish.chosen_by_user and not item.features.added
    floor = writer.unsure_below if guided else writer.unsure_below_unguided
    if item.draft.log_probability >= floor or item.features.rule:
        return item
    features = item.features._replace(warning=item.features.warning - (not wish.chosen_by_user))
    return item._replace(warnings=[*item.warnings, _UNSURE], features=features)


def choose(sentence: Sentence, wish: Wish, judged: list[Judged], writer: Writer, in_document: bool) -> list[Candidate]:
    """The best that differ from each other, or else the source with a warning."""
    weights = writer.weights if wish.chosen_by_user and not wish.name else _CAUTIOUS
    judged, why_unchanged = [_doubted(item, wish, writer) for item in judged], UNCHANGED
    if not wish.chosen_by_user:
        source = sentence.original.folded
        judged = [item for item in judged if _asks(item.draft.words) == _asks(source)]
        # Another article, tense or number is no paraphrase, and mostly a mistake.
        judged = [item for item in judged if _bare(item.draft.words) != _bare(source)]
        if in_document and judged:  # a broken sentence is easily missed among many
            judged, why_unchanged = [item for item in judged if _UNSURE not in item.warnings], _LEFT
    distinct: dict[tuple[str, ...], Judged] = {}
    for item in sorted(judged, key=lambda item: -item.score(weights)):
        distinct.setdefault(_essence(item.draft.words), item)
    ranked = list(distinct.values())
    if not wish.chosen_by_user:  # a new form comes before a variant of one already shown, unless it has a warning
        fresh: list[Judged] = []
        for item in ranked:
            new = all(Levenshtein.normalized_distance(item.tags, other.tags) > _SAME_FORM for other in fresh)
            if new and not (fresh and item.warnings):
                fresh.append(item)
        ranked = sorted(ranked, key=lambda item: item not in fresh)
    original, candidates = sentence.original, []
    for item in sorted(ranked[: wish.most], key=lambda item: -item.score(weights)):
        text = original.restore(item.draft.words, item.draft.written)
        if _essence(folded_words(text)) != _essence(original.folded):
            candidates.append(Candidate(text, item.shape.exemplar, round(item.score(weights), 3), item.warnings))
    return candidates or [Candidate(original.text, wish.shapes[0].exemplar, 0.0, [why_unchanged])]
