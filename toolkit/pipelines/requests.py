"""What a `Paraphraser` is asked, and what it answers."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Request:
    """A text, with any exemplars (`like`), named `forms` and bracketed `template`, and the terms to `keep`."""

    source: str
    like: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()
    template: str | None = None
    keep: tuple[str, ...] = ()


@dataclass
class Candidate:
    """A higher `score` is better, among one model's candidates for one source."""

    text: str
    exemplar: str
    score: float
    warnings: list[str] = field(default_factory=list)


@dataclass
class Result:
    """There are candidates, or else an `error`."""

    source: str
    candidates: list[Candidate]
    error: str | None = None
