"""What is asked of the editor and what it answers, and the checks on a request."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from paraform.data.neighbours import Sentence
from paraform.pipelines.arguments import check_number, several
from paraform.text.words import check_sentence, folded_words

MAX_EDIT_WORDS = 20


@dataclass(frozen=True)
class EditRequest:
    """Words or phrases to insert and delete, or else a (before, after) pair to imitate, or else a random edit.

    `size`, from 0 to 1, is the length of the edit vector, as a share of the greatest that the prior draws.
    """

    source: str
    insert: str | Sequence[str] = ()
    delete: str | Sequence[str] = ()
    analogy: Sequence[str] | None = None
    size: float | None = None


@dataclass
class Edited:
    """`score` is a log-probability for each word. `prototype` is the sentence that was edited."""

    text: str
    score: float
    warnings: list[str] = field(default_factory=list)
    prototype: str = ""


@dataclass
class EditResult:
    source: str
    candidates: list[Edited]
    error: str | None = None


def check_settings(size: float | None, seed: int, temperature: float) -> None:
    check_number("size", 0 if size is None else size, 0, 1)
    check_number("seed", seed, 0, 2**63 - 1, int)
    check_number("temperature", temperature, 0, 10)


def phrases_of(given: str | Sequence[str] | None, role: str) -> tuple[Sentence, ...]:
    phrases = tuple(dict.fromkeys(tuple(folded_words(check_sentence(text, role))) for text in several(given)))
    if (count := sum(map(len, phrases))) > MAX_EDIT_WORDS:
        raise ValueError(f"The {role} has {count} words, and the limit is {MAX_EDIT_WORDS}.")
    return phrases


def analogy_of(given: Sequence[str]) -> tuple[Sentence, Sentence]:
    if len(texts := several(given)) != 2:
        raise ValueError("An analogy is two sentences: before and after.")
    before, after = (tuple(folded_words(check_sentence(text, "analogy's sentence"))) for text in texts)
    if set(before) == set(after):
        raise ValueError("The analogy's two sentences have the same words, so they show no edit.")
    return before, after
