"""The Neural Editor, raw text in and out."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from paraform.data.tables import read_sentences
from paraform.data_collators.neural_editor import edit_sets
from paraform.loading import load_checkpoint
from paraform.pipelines.arguments import check_number, several
from paraform.pipelines.editor_analogy import analogous_wording
from paraform.pipelines.editor_grammar import completed
from paraform.pipelines.editor_placing import reword
from paraform.pipelines.editor_random import DRAWS, UNCHANGED, Walk, by_fluency, count_words, drawn_edits, new_sentences
from paraform.pipelines.editor_requests import (
    Edited,
    EditRequest,
    EditResult,
    analogy_of,
    check_settings,
    phrases_of,
)
from paraform.pipelines.editor_sampling import sample_corpus
from paraform.pipelines.editor_search import Edit, EditSearch
from paraform.pipelines.editor_wording import Outcome, Wording, places_of
from paraform.text.restore import Original
from paraform.text.tokenizer import Vocabulary
from paraform.text.words import check_sentence

__all__ = ["EditRequest", "EditResult", "Edited", "Editor"]

MAX_CANDIDATES, MAX_STEPS, MAX_SAMPLES = 50, 100, 1_000_000
SAMPLING_TEMPERATURE = 0.5


class Editor:
    """The same arguments give the same results, and no global random state is touched."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        if not getattr(model.config, "use_prototype", False):
            raise ValueError("This model cannot edit: it is not a Neural Editor that reads a prototype.")
        self.model, self.tokenizer = model.eval(), tokenizer
        self._search = EditSearch(model, Vocabulary(tokenizer))

    @classmethod
    def from_pretrained(cls, model: str | Path = "neural-editor", *, device: str | None = None) -> Self:
        """`model` is a shipped name, a folder or a Hub id."""
        return cls(*load_checkpoint(model, "neural-editor", device))

    def edit(
        self,
        text: str,
        insert: str | Sequence[str] = (),
        delete: str | Sequence[str] = (),
        *,
        analogy: Sequence[str] | None = None,
        size: float | None = None,
        n: int = 1,
        seed: int = 0,
        temperature: float = 0.0,
    ) -> list[Edited]:
        """Up to `n` edits of `text`, best first. See `EditRequest`. `seed` and `temperature` steer random ones."""
        [result] = self.run([EditRequest(text, insert, delete, analogy, size)], n=n, seed=seed, temperature=temperature)
        if result.error:
            raise ValueError(result.error)
        return result.candidates

    def run(
        self, requests: Iterable[EditRequest], *, n: int = 1, seed: int = 0, temperature: float = 0.0
    ) -> list[EditResult]:
        """What `edit` gives for each request. One that cannot be done keeps its place, with an `error`."""
        check_number("n", n, 1, MAX_CANDIDATES, int)
        check_settings(None, seed, temperature)
        planned: list[tuple[EditRequest, Original, Wording | Edit, EditResult]] = []
        results = []
        for request in requests:
            results.append(EditResult(request.source, []))
            try:
                original = Original(check_sentence(request.source))
                planned.append((request, original, self._plan(request, original), results[-1]))
            except ValueError as error:
                results[-1].error = str(error)
        worded = iter(reword(self._search, [plan for _, _, plan, _ in planned if isinstance(plan, Wording)], n))
        for request, original, plan, result in planned:
            found = next(worded) if isinstance(plan, Wording) else self._apply(plan, request.size, n, seed, temperature)
            also = [*several(request.insert), *several(request.analogy)[1:]]
            for words, score, warnings in found or [Outcome(plan.prototype, 0.0, [UNCHANGED])]:
                result.candidates.append(Edited(original.restore(list(words), also), score, warnings, request.source))
        return results

    def _plan(self, request: EditRequest, original: Original) -> Wording | Edit:
        check_settings(request.size, 0, 0)
        words = tuple(original.folded)
        inserted, deleted = phrases_of(request.insert, "text to insert"), phrases_of(request.delete, "text to delete")
        if inserted or deleted:
            if request.analogy is not None or request.size is not None:
                raise ValueError("Words to insert or delete say the whole edit: leave out the analogy and the size.")
            return completed(self._search, Wording(words, inserted, deleted))
        kept = tuple(map(tuple, original.protected))
        if request.analogy is None:
            return Edit(words, kept=kept)
        before, after = analogy_of(request.analogy)
        if request.size is None and (wording := analogous_wording(self._search, words, before, after)):
            return completed(self._search, wording)
        return Edit(
            words, self._search.resized(self._search.vector(*edit_sets(before, after)), request.size), kept=kept
        )

    def _apply(self, edit: Edit, size: float | None, n: int, seed: int, temperature: float) -> list[Outcome]:
        if edit.vector is not None:
            beams = self._search.decode([edit], n + 4)[0]
            warnings = [] if size is not None else ["The analogy has no counterpart here, so this is a guess."]
            return [Outcome(*beam, warnings.copy()) for beam in beams if beam.words != edit.prototype][:n]
        edits = drawn_edits(self._search, edit, DRAWS + 2 * (n - 1), size, random.Random(seed))
        return by_fluency(self._search, new_sentences(self._search, edits, temperature, [edit.prototype]))[:n]

    def walk(
        self,
        text: str,
        steps: int = 5,
        *,
        keyword: str | None = None,
        max_words: int | None = None,
        size: float | None = None,
        seed: int = 0,
        temperature: float = 0.0,
    ) -> list[Edited]:
        """`steps` sentences, each a random edit of the last, steered to end with `keyword` or in `max_words` words."""
        check_number("steps", steps, 1, MAX_STEPS, int)
        check_settings(size, seed, temperature)
        original = Original(check_sentence(text))
        [wanted] = phrases_of([keyword], "keyword") if keyword is not None else [()]  # type: ignore[list-item]
        if max_words is not None:
            check_number("max_words", max_words, max(1, count_words(wanted)), 200, int)
        walk, path = Walk(self._search, tuple(original.folded), size, seed, temperature), []
        for steps_left in range(steps, 0, -1):
            words, score, warnings = walk.step(wanted, max_words, steps_left)
            path.append(Edited(original.restore(list(words), several(keyword)), score, warnings, text))
            text = path[-1].text
        if wanted and not places_of(wanted, words):
            warnings.append(f"The walk did not reach {keyword!r}. Try more steps.")
        if max_words is not None and count_words(words) > max_words:
            warnings.append(f"The walk did not get down to {max_words} words. Try more steps.")
        return path

    def sample(
        self,
        corpus: str | Path | Iterable[str],
        n: int = 10,
        *,
        size: float | None = None,
        seed: int = 0,
        temperature: float = SAMPLING_TEMPERATURE,
    ) -> list[Edited]:
        """`n` different sentences that are not in `corpus` (a file, or sentences), or fewer if no more can be found."""
        check_number("n", n, 1, MAX_SAMPLES, int)
        check_settings(size, seed, temperature)
        lines = read_sentences(corpus) if isinstance(corpus, str | Path) else corpus
        return sample_corpus(self._search, lines, n, size, seed, temperature)
