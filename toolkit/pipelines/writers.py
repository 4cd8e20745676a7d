"""The interface between `Paraphraser` and a model, and VGVAE's side of it."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from paraform.modeling.generation import SearchOptions
from paraform.text.profanity import PROFANITY
from paraform.text.restore import Original
from paraform.text.tags import ANY_FORM
from paraform.text.tokenizer import Vocabulary


class Task(NamedTuple):
    """One sentence to be said in one form. Words are folded."""

    source: Original
    form_words: Sequence[str]
    form_tags: Sequence[str]
    keep: Sequence[Sequence[str]] = ()
    foreign: bool = False  # the form is the user's, and not the source rearranged


class Draft(NamedTuple):
    words: list[str]  # folded
    log_probability: float  # for each word or token, on average
    written: Sequence[str] = ()  # words whose capitals the model chose


class Weights(NamedTuple):
    """How drafts are ranked, beside a weight of 1 for the log-probability."""

    kept: float  # for the share of the source's content that is kept
    added: float  # against the share that is new
    form: float  # against the edit distance from the exemplar's tags, for each word
    overlap: float  # against the share of the source's word pairs that are repeated
    warning: float  # against each warning
    rule: float  # for a draft that a rule also gives, as far as it has the exemplar's outline


class Writer(Protocol):
    num_beams: int
    batch_size: int
    weights: Weights
    unsure_below: float  # a draft with a lower log-probability gets a warning
    unsure_below_unguided: float  # the same, for a draft with no form given or with a content word of its own
    rule_log_probability: float  # what a rule's own rewrite counts as, when it competes with the model's drafts

    def write(self, tasks: Sequence[Task], options: SearchOptions) -> list[list[Draft]]:
        """For each task, the drafts that the search finds, with its `keep` phrases and without new profanity."""


class VGVAEWriter:
    num_beams = 4
    copy_penalty = 0.7  # left alone, it follows an exemplar only as far as it can by copying
    unsure_below = -0.4
    unsure_below_unguided = -0.1  # left to choose, it moves phrases and picks words almost at random
    weights = Weights(kept=1.0, added=0.3, form=2.6, overlap=1.2, warning=0.3, rule=0.8)

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.vocabulary = model, Vocabulary(tokenizer)
        self.batch_size = 48 if model.device.type == "cpu" else 512
        # The paper's decoders are there to be studied, so no rule's text stands in for theirs.
        self.rule_log_probability = -0.3 if model.network.copies else -math.inf
        self.rude = sorted(PROFANITY & self.vocabulary.ids.keys())

    def write(self, tasks: Sequence[Task], options: SearchOptions) -> list[list[Draft]]:
        vocabulary, device, width = self.vocabulary, self.model.device, options.num_return_sequences
        sources = [task.source.folded for task in tasks]
        forms = [task.form_words for task in tasks]
        if not self.model.network.copies:  # the paper's decoders are always trained with a form
            forms = [words if form == ANY_FORM[0] else form for words, form in zip(sources, forms, strict=True)]
        penalties = [self.copy_penalty * (task.foreign and self.model.network.copies) for task in tasks]
        output = self.model.generate(
            vocabulary.batch(sources).to(device),
            exemplar_input_ids=vocabulary.batch(forms).to(device),
            keep_ids=[[vocabulary.encode(phrase) for phrase in task.keep] for task in tasks],
            ban_ids=[vocabulary.encode(word for word in self.rude if word not in words) for words in sources],
            copy_penalty=penalties,
            **{**vars(options), "return_dict_in_generate": True},
        )
        rows, scores = output.sequences.tolist(), output.sequences_scores.tolist()
        return [
            [
                _refunded(Draft(vocabulary.decode(rows[row], words), scores[row]), words, penalty)
                for row in range(first, first + width)
            ]
            for first, words, penalty in zip(range(0, len(rows), width), sources, penalties, strict=True)
        ]


def _refunded(draft: Draft, source: Sequence[str], penalty: float) -> Draft:
    """Without the copy penalty, which steers the search but says nothing of how sure the model is."""
    pairs = Counter(pairwise(["", *source]))
    paid = penalty * sum(pairs[pair] for pair in pairwise(["", *draft.words]))
    return draft._replace(log_probability=draft.log_probability + paid / (len(draft.words) + 1))
