"""Raw text in, ranked paraphrases out, whichever model is behind it."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any, Self

import torch

from paraform.loading import ADAPTER_CONFIG, choose_device, find_checkpoint, load_checkpoint
from paraform.modeling.generation import MAX_BEAMS, SearchOptions
from paraform.pipelines.adapters import load_merged
from paraform.pipelines.arguments import check_number, several
from paraform.pipelines.batching import map_by_length
from paraform.pipelines.parsing import load_parser
from paraform.pipelines.planning import Sentence, Shape, add_template, exemplars_of, from_stock, like, read_request
from paraform.pipelines.pools import Pool
from paraform.pipelines.ranking import UNCHANGED, Judged, choose, is_usable, judge
from paraform.pipelines.requests import Candidate, Request, Result
from paraform.pipelines.rewriter import RewriterWriter
from paraform.pipelines.writers import Draft, Task, VGVAEWriter, Writer
from paraform.text.documents import Segment
from paraform.text.words import folded_words

MAX_CANDIDATES = 100
_DEFAULT_FORMS = 3

Texts = str | Iterable[str] | None


def _generator(seed: int, task: Task) -> torch.Generator:
    """From the task itself, so that its draws do not depend on its place in a batch or a file."""
    digest = hashlib.sha256(repr((seed, task.source.text, task.form_words)).encode()).digest()
    return torch.Generator().manual_seed(int.from_bytes(digest[:7]))


def _joined(segments: list[Segment], sentences: list[list[list[Candidate]]]) -> list[Candidate]:
    """For each wish, the k-th candidate of a text has each sentence's k-th or, failing that, its best."""
    if not sentences:
        return [Candidate("".join(segment.text for segment in segments), "", 0.0, [UNCHANGED])]
    joined = []
    for ranked in zip(*sentences, strict=True):
        for place in range(max(map(len, ranked))):
            picks = [own[place] if place < len(own) else own[0] for own in ranked]
            texts = (pick.text for pick in picks)
            text = "".join(next(texts) if segment.is_sentence else segment.text for segment in segments)
            warnings = [
                f"Sentence {number}: {warning}" if len(picks) > 1 else warning
                for number, pick in enumerate(picks, 1)
                for warning in pick.warnings
            ]
            exemplars = " ".join(pick.exemplar for pick in picks)
            joined.append(Candidate(text, exemplars, round(mean(pick.score for pick in picks), 3), warnings))
    return joined


class Paraphraser:
    """Says a sentence in another form. One instance may be called from several threads."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        """From a VGVAE, or from a sequence-to-sequence model that has a rewriter's adapter."""
        kind = VGVAEWriter if model.config.model_type == "vgvae" else RewriterWriter
        self._writer: Writer = kind(model.eval(), tokenizer)
        self._parser = load_parser(device=str(model.device))

    @classmethod
    def from_pretrained(cls, model: str | Path = "vgvae", *, device: str | torch.device | None = None) -> Self:
        """`model` is a shipped name, a folder or a Hub id. By default it runs on a CUDA device if there is one."""
        if (find_checkpoint(model) / ADAPTER_CONFIG).exists():
            return cls(*load_merged(model, choose_device(device)))
        return cls(*load_checkpoint(model, "vgvae", device))

    def paraphrase(
        self,
        text: str,
        like: Texts = None,
        *,
        form: Texts = None,
        template: str | None = None,
        pool: Pool | str | Path | None = None,
        keep: Texts = None,
        n: int | None = None,
        seed: int = 0,
        num_beams: int | None = None,
        temperature: float = 0.0,
    ) -> list[Candidate]:
        """Candidates for each exemplar, the template and each named form, in that order, and best first for each.

        If no candidate differs from the source, the source takes their place, with a warning.

        Args:
            text: A sentence. Without `like` or `template` it may be a document, which is done a sentence at a time.
            like: Exemplars: sentences on any topic that have the form wanted.
            form: Named forms, such as "passive". With no exemplar, template or form, forms are chosen to suit.
            template: A bracketed parse. The nearest sentence of `pool` (a file; by default the stock) is its exemplar.
            keep: Terms that must stay wherever the text has them. Names and numbers always must.
            n: The most candidates for each exemplar or form (default 1), or in all if there is none (default 3).
            temperature: Above 0, drafts are sampled, the same for the same `seed`, and not found by beam search.
        """
        request = Request(text, several(like), several(form), template, several(keep))
        [result] = self.run([request], pool=pool, n=n, seed=seed, num_beams=num_beams, temperature=temperature)
        if result.error:
            raise ValueError(result.error)
        return result.candidates

    def run(
        self,
        requests: Iterable[Request],
        *,
        pool: Pool | str | Path | None = None,
        n: int | None = None,
        seed: int = 0,
        num_beams: int | None = None,
        temperature: float = 0.0,
        batch_size: int | None = None,
    ) -> list[Result]:
        """`paraphrase` for many requests, in batches. One that cannot be done gets an `error`, and the rest go on."""
        check_number("n", 1 if n is None else n, 1, MAX_CANDIDATES, int)
        check_number("num_beams", 1 if num_beams is None else num_beams, 1, MAX_BEAMS, int)
        check_number("batch_size", 1 if batch_size is None else batch_size, 1, 100_000, int)
        if not (isinstance(temperature, int | float) and 0 <= temperature < math.inf):
            raise ValueError(f"temperature must be a number of 0 or more, not {temperature!r}.")
        width = max(num_beams or max(self._writer.num_beams, 2 * (n or 1)), n or 1)
        search: dict[str, Any] = (
            {"do_sample": True, "temperature": temperature} if temperature else {"num_beams": width}
        )
        options = SearchOptions(num_return_sequences=width, **search)

        results, texts = [], []
        for request in requests:
            results.append(Result(request.source, []))
            try:
                texts.append((results[-1], *read_request(request)))
            except ValueError as error:
                results[-1].error = str(error)
        sentences = [sentence for _, _, own in texts for sentence in own]
        self._plan(sentences, Pool.from_file(pool) if isinstance(pool, str | Path) else pool, n)
        judged = iter(self._draft(sentences, options, seed, batch_size))
        for result, segments, own in texts:
            ranked = [
                [choose(sentence, wish, next(judged), self._writer, len(own) > 1) for wish in sentence.wishes]
                for sentence in own
            ]
            result.candidates = _joined(segments, ranked)
        return results

    def _tags(self, sentences: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], list[str]]:
        distinct = list(dict.fromkeys(sentences))
        return dict(zip(distinct, self._parser.tag(list(map(list, distinct))), strict=True))

    def _plan(self, sentences: Sequence[Sentence], pool: Pool | None, n: int | None) -> None:
        trees = self._parser.parse([sentence.original.folded for sentence in sentences])
        for sentence, tree in zip(sentences, trees, strict=True):
            sentence.tree = tree
        exemplars = [exemplars_of(sentence, pool) for sentence in sentences]
        words = {text: tuple(folded_words(text)) for texts in exemplars for text in texts}
        tags = self._tags(words.values())
        for sentence, texts in zip(sentences, exemplars, strict=True):
            shapes = [Shape(words[text], tags[words[text]], text, foreign=True) for text in texts]
            wishes = [like(sentence.tree, shape, n or 1) for shape in shapes]
            if wishes:
                add_template(sentence, wishes[-1])
            wishes += [from_stock(sentence, name, n or 1) for name in sentence.request.forms]
            sentence.wishes = wishes or [from_stock(sentence, None, n or _DEFAULT_FORMS)]

    def _draft(
        self, sentences: Sequence[Sentence], options: SearchOptions, seed: int, batch_size: int | None
    ) -> list[list[Judged]]:
        """For each wish of each sentence, its drafts with their features."""
        wishes = [(sentence, wish) for sentence in sentences for wish in sentence.wishes]
        places = [(place, shape) for place, (_, wish) in enumerate(wishes) for shape in wish.shapes]
        asked = [(place, shape) for place, shape in places if not shape.reworded]
        tasks = [wishes[place][0].task(shape) for place, shape in asked]

        def write(batch: list[Task]) -> list[list[Draft]]:
            generators = [_generator(seed, task) for task in batch] if options.do_sample else None
            return self._writer.write(batch, replace(options, generator=generators))

        size = batch_size or max(1, self._writer.batch_size * self._writer.num_beams // options.num_return_sequences)
        written = map_by_length(write, tasks, lambda task: max(len(task.source.folded), len(task.form_words)), size)
        drafts = [(place, shape, draft) for (place, shape), own in zip(asked, written, strict=True) for draft in own]
        ruled = self._writer.rule_log_probability
        drafts += [(place, shape, Draft(list(shape.words), ruled)) for place, shape in places if shape.by_rule]
        drafts = [item for item in drafts if is_usable(item[2], wishes[item[0]][0].original.folded)]
        judged: list[list[Judged]] = [[] for _ in wishes]
        tags = self._tags(tuple(draft.words) for _, _, draft in drafts)
        for place, shape, draft in drafts:
            judged[place].append(judge(*wishes[place], shape, draft, tags[tuple(draft.words)]))
        return judged
