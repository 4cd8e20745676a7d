"""New sentences from a corpus: a prototype drawn from it, and an edit drawn from the prior."""

import random
from collections.abc import Iterable

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.pipelines.editor_random import drawn_edits, stammers
from paraform.pipelines.editor_requests import Edited
from paraform.pipelines.editor_search import Edit, EditSearch
from paraform.text.restore import Original
from paraform.text.words import check_sentence, fold, folded_words, is_word

_BATCH = 128
_PATIENCE = 5  # batches in a row that bring nothing new


def _key(text: str) -> str:
    """The same for a sentence however it is spaced, and far quicker than splitting it into words."""
    return "".join(fold(text).split())


def _checked(corpus: Iterable[str]) -> list[str]:
    lines = []
    for number, line in enumerate(corpus, 1):
        if not isinstance(line, str) or len(line) > MAX_WORDS or not line.isprintable() and line.strip():
            check_sentence(line, f"corpus's sentence {number}")
        if line.strip():
            lines.append(line.strip())
    if not lines:
        raise ValueError("The corpus is empty.")
    return lines


def sample_corpus(
    search: EditSearch, corpus: Iterable[str], count: int, size: float | None, seed: int, temperature: float
) -> list[Edited]:
    """Draws that repeat a word, an earlier draw or a line of the corpus are discarded. More extend fewer."""
    lines, rng = _checked(corpus), random.Random(seed)
    seen, fruitless = set(map(_key, lines)), 0
    samples: list[Edited] = []
    while len(samples) < count and fruitless < _PATIENCE:
        prototypes = rng.choices(lines, k=_BATCH)
        edits = [drawn_edits(search, Edit(tuple(folded_words(line))), 1, size, rng)[0] for line in prototypes]
        fruitless += 1
        for prototype, edit, found in zip(prototypes, edits, search.decode(edits, 1, temperature), strict=True):
            if not found or not any(map(is_word, found[0].words)) or _key(" ".join(found[0].words)) in seen:
                continue
            if stammers(found[0].words, edit.prototype):
                continue
            text = Original(prototype).restore(found[0].words)
            if _key(text) not in seen:  # restoring may mend it into a known sentence
                seen.add(_key(text))
                samples.append(Edited(text, found[0].score, [], prototype))
                fruitless = 0
    return samples[:count]
