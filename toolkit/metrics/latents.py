"""What a VGVAE's semantic variable y and syntactic variable z hold (Chen et al. 2019, section 7.2)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from paraform.data.tables import FileOptions, Table
from paraform.data.treebank import split_treebank
from paraform.loading import load_checkpoint
from paraform.metrics.neighbour_parsing import NeighbourTask
from paraform.metrics.report import Example, Report, score_examples
from paraform.metrics.syntax import Sentence, Syntax, read_sentence
from paraform.pipelines.batching import map_by_length
from paraform.text.tokenizer import Vocabulary
from paraform.text.words import fold, folded_words

Words = list[str]  # folded
ScoredPair = tuple[Words, Words, float]
Triple = tuple[str, str, str]  # source, exemplar, reference


def score_outputs(triples: Sequence[Triple], systems: Sequence[Sequence[Words]], device: str = "cpu") -> Report:
    def example(row: int) -> Example:
        source, exemplar, reference = (Sentence(f"row {row + 1}", folded_words(text)) for text in triples[row])
        outputs = [Sentence(source.where, written[row]) for written in systems]
        return Example(outputs, reference, source, exemplar)

    return score_examples(map(example, range(len(triples))), Syntax(device=device))


def read_scored_pairs(path: str | Path, options: FileOptions) -> list[ScoredPair]:
    table, pairs = Table(path, ["sentence1", "sentence2", "score"], options=options), []
    for row in table.complete_rows():
        try:
            score = float(row.cells["score"])
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise ValueError(f"{table.where(row)}: Its score, {row.cells['score']!r}, is not a number such as 2.5.")
        first, second = (read_sentence(row.cells[name], table.where(row), False) for name in table.wanted[:2])
        pairs.append((first.words, second.words, score))
    if len({score for _, _, score in pairs}) < 2:
        raise ValueError(f"{path} needs rows with at least two different scores.")
    return pairs


def read_neighbour_task(paths: Sequence[str | Path], encoding: str = "utf-8") -> NeighbourTask:
    """A tenth of the trees are the queries."""
    split = split_treebank(paths, encoding)
    return NeighbourTask(split["dev"] + split["test"], split["train"])


class Latents:
    """A VGVAE checkpoint, with y and z laid open."""

    def __init__(self, name: str | Path, device: str | None = None) -> None:
        self.model, tokenizer = load_checkpoint(name, "vgvae", device)
        self.vocabulary = Vocabulary(tokenizer)
        self._batch_size = 64 if self.model.device.type == "cpu" else 512

    def _ids(self, sentences: Sequence[Words]) -> Tensor:
        return self.vocabulary.batch(sentences).to(self.model.device)

    @torch.no_grad()
    def encode(self, variable: str, sentences: Sequence[Words]) -> Tensor:
        """The mean of `y` or of `z` for each sentence."""
        encode = {"y": self.model.encode_semantics, "z": self.model.encode_syntax}[variable]
        return torch.stack(map_by_length(lambda batch: encode(self._ids(batch)), sentences, len, self._batch_size))

    def rewrite(self, triples: Sequence[Triple], num_beams: int, **variables: Tensor) -> list[Words]:
        """Each source in its exemplar's form. `y` and `z`, with a row for each triple, replace the encoders' own."""

        def work(rows: list[int]) -> list[Words]:
            sources, exemplars = ([folded_words(triples[row][column]) for row in rows] for column in (0, 1))
            given = {name: vectors[rows] for name, vectors in variables.items()}
            outputs = self.model.generate(
                self._ids(sources), exemplar_input_ids=self._ids(exemplars), num_beams=num_beams, **given
            )
            return list(map(self.vocabulary.decode, outputs.tolist(), sources))

        return map_by_length(work, range(len(triples)), lambda row: len(triples[row][1].split()), self._batch_size)

    def similarity(self, pairs: Sequence[ScoredPair]) -> dict[str, float]:
        """For y and z, 100 times the Pearson correlation of a pair's cosine with its score (Table 4)."""
        first, second, scores = zip(*pairs, strict=True)
        cosines = {name: F.cosine_similarity(self.encode(name, first), self.encode(name, second)) for name in "yz"}
        return {name: 100 * float(np.corrcoef(values.tolist(), scores)[0, 1]) for name, values in cosines.items()}

    def neighbours(self, task: NeighbourTask) -> dict[str, dict[str, float]]:
        """The task's scores for y and z (Table 5)."""
        sentences = [list(map(fold, words)) for words in task.sentences]
        return {name: task.nearest(self.encode(name, sentences).cpu().numpy()) for name in "yz"}

    @torch.no_grad()
    def clusters(self) -> list[Words]:
        """The words that share the likeliest class of every latent code (Table 6), the most frequent first."""
        config = self.model.config
        if not config.num_codes:
            raise ValueError("This model has no latent codes (its num_codes is 0), so it has no word clusters.")
        ids = sorted(self.vocabulary.words)
        form = self.model.network.form
        classes = form.codes.probabilities(form.table.weight[ids]).argmax(-1).tolist()
        groups: dict[tuple[int, ...], Words] = defaultdict(list)
        for index, key in zip(ids, classes, strict=True):
            groups[tuple(key)].append(self.vocabulary.words[index])
        return list(groups.values())
