"""Batches of edits to the model and back, as folded words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from paraform.data.neighbours import Sentence
from paraform.data_collators.neural_editor import BLANK, stop_words_of
from paraform.modeling.modeling_neural_editor import NeuralEditorModel
from paraform.pipelines.batching import map_by_length
from paraform.text.profanity import PROFANITY
from paraform.text.tokenizer import Vocabulary

# The public Yelp corpus has this in place of every number.
_UNPROMPTED = PROFANITY | {"_num_"}
_BATCH_BEAMS = 256


@dataclass(frozen=True)
class Edit:
    """Either an edit vector, or the words to insert and delete."""

    prototype: Sentence
    vector: Tensor | None = None
    inserted: tuple[Sentence, ...] = ()  # phrases
    deleted: Sentence = ()
    kept: tuple[Sentence, ...] = ()  # phrases that the result must hold
    banned: Sentence = ()
    seed: int = 0  # for decoding at a temperature

    @property
    def new_words(self) -> Sentence:
        return tuple(word for phrase in self.inserted for word in phrase)


class Hypothesis(NamedTuple):
    words: Sentence
    score: float  # log-probability per word, the end included


class EditSearch:
    """The edits of one call must all have a vector, or all have none."""

    def __init__(self, model: NeuralEditorModel, vocabulary: Vocabulary) -> None:
        self.model, self.vocabulary, self.config = model, vocabulary, model.config
        self.stop_words = stop_words_of(model.config, vocabulary)
        self.unprompted = sorted(_UNPROMPTED & vocabulary.ids.keys())

    def _ids(self, sentences: Iterable[Iterable[str]]) -> Tensor:
        return self.vocabulary.batch(sentences).to(self.model.device)

    def _sets(self, sets: Iterable[Iterable[str]]) -> Tensor:
        return self._ids([word for word in dict.fromkeys(words) if word not in self.stop_words] for words in sets)

    def _conditions(self, edits: Sequence[Edit]) -> dict[str, Any]:
        prototypes = self._ids(edit.prototype for edit in edits)
        if vectors := [edit.vector for edit in edits if edit.vector is not None]:
            return {"input_ids": prototypes, "edit_vector": torch.stack(vectors)}
        inserted, deleted = self._sets(edit.new_words for edit in edits), self._sets(edit.deleted for edit in edits)
        return {"input_ids": prototypes, "insert_ids": inserted, "delete_ids": deleted}

    @torch.no_grad()
    def vector(self, inserted: Iterable[str], deleted: Iterable[str]) -> Tensor:
        """The centre of the inverse editor's posterior."""
        return self.model.encode_edit(self._sets([inserted]), self._sets([deleted]))[0]

    def likeness(self, first: str, second: str) -> float:
        """The cosine of two words' embeddings; 0 if either is unknown."""
        ids = self.vocabulary.ids
        if first not in ids or second not in ids:
            return 0.0
        table = self.model.embedding.words.weight.detach()
        return float(torch.cosine_similarity(table[ids[first]], table[ids[second]], 0))

    def resized(self, vectors: Tensor, size: float | None) -> Tensor:
        """`size` is a share of the prior's greatest norm."""
        return vectors if size is None else torch.nn.functional.normalize(vectors, dim=-1) * size * self.config.norm_max

    def draw(self, count: int, size: float | None, generator: torch.Generator) -> Tensor:
        """Edit vectors from the prior."""
        return self.resized(self.model.sample_edits(count, generator), size)

    def decode(self, edits: Sequence[Edit], width: int = 1, temperature: float = 0.0) -> list[list[Hypothesis]]:
        """For each edit, its `width` beams, best first, or as many samples at a temperature above 0."""

        def work(batch: list[Edit]) -> list[list[Hypothesis]]:
            encode, known = self.vocabulary.encode, [{*edit.prototype, *edit.new_words} for edit in batch]
            options: dict[str, Any] = {"num_beams": width, "length_penalty": 1.0}
            if temperature:
                generators = [torch.Generator().manual_seed(edit.seed) for edit in batch]
                options |= {"num_beams": 1, "do_sample": True, "temperature": temperature, "generator": generators}
            found: Any = self.model.generate(
                **self._conditions(batch),
                keep_ids=[[encode(phrase) for phrase in edit.kept] for edit in batch],
                ban_ids=[
                    encode([*edit.banned, *(word for word in self.unprompted if word not in own)])
                    for edit, own in zip(batch, known, strict=True)
                ],
                num_return_sequences=width,
                return_dict_in_generate=True,
                **options,
            )
            results: list[list[Hypothesis]] = [[] for _ in batch]
            for row, (ids, score) in enumerate(zip(*(part.tolist() for part in found.values()), strict=True)):
                if score > -math.inf:
                    results[row // width].append(
                        Hypothesis(tuple(self.vocabulary.decode(ids, known[row // width])), score)
                    )
            return results

        return map_by_length(work, edits, lambda edit: len(edit.prototype), max(1, _BATCH_BEAMS // width))

    @torch.no_grad()
    def log_probs(self, pairs: Sequence[tuple[Edit, Sentence]]) -> list[float]:
        """The total log-probability of each sentence, given its edit."""

        def work(batch: list[tuple[Edit, Sentence]]) -> list[float]:
            inputs, labels = self._conditions([edit for edit, _ in batch]), self._ids(words for _, words in batch)
            shown = torch.ones(len(batch), dtype=torch.bool, device=labels.device) if "insert_ids" in inputs else None
            return (-self.model(**inputs, labels=labels, show_edit=shown, output_logits=False).nll).tolist()

        return map_by_length(work, pairs, lambda pair: len(pair[1]), 64)

    def fluency(self, sentences: Sequence[Sentence]) -> list[float]:
        """Each one's log-probability with no prototype; 0 from a model that was not trained to give one."""
        if not self.config.no_prototype_rate:
            return [0.0] * len(sentences)
        return self.log_probs([(Edit(BLANK), words) for words in sentences])
