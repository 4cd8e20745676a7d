"""From a request to the sentences that must be rewritten, and the forms to try for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from paraform.pipelines.pools import Pool, read_template, stock_pool
from paraform.pipelines.requests import Request
from paraform.pipelines.stock import choose_exemplars, is_stilted
from paraform.pipelines.writers import Task
from paraform.text.documents import Segment, split_document
from paraform.text.filling import fill
from paraform.text.forms import check_form
from paraform.text.restore import Original
from paraform.text.rewording import reworded
from paraform.text.rules import rewrites
from paraform.text.tags import ANY_FORM, outline
from paraform.text.trees import Tree
from paraform.text.words import check_sentence, folded_words

MAX_TEXT = 1_000_000
MAX_EXEMPLARS = 100
_PLACE_COST = 0.2  # the stock's choices come in order of how natural they are
_FARTHEST_RULE = 0.6
_AWKWARD_COST = 0.6


class Shape(NamedTuple):
    """A form for a model to follow."""

    words: Sequence[str]
    tags: Sequence[str]
    exemplar: str  # to show
    wanted: "Shape | None" = None  # the user's exemplar, where this is the source's own words in that form
    by_rule: bool = False
    fit: float = 1.0  # how well a rule's outline matches that of `wanted`
    cost: float = 0.0  # taken from its drafts' scores
    foreign: bool = False  # the user's exemplar or template, which owes nothing to the source
    reworded: bool = False  # the source in the table's words: a finished text, which no model is asked about


class Wish(NamedTuple):
    """Shapes whose drafts are ranked together. `name` is a named form that they should have."""

    shapes: list[Shape]
    most: int  # candidates
    name: str | None = None
    chosen_by_user: bool = True


@dataclass
class Sentence:
    original: Original
    request: Request
    template: Tree | None
    tree: Tree = field(init=False)
    wishes: list[Wish] = field(default_factory=list)

    def __post_init__(self) -> None:
        line = f" {' '.join(self.original.folded)} "
        self.terms = [term for term in self.request.keep if f" {' '.join(folded_words(term))} " in line]

    def task(self, shape: Shape) -> Task:
        keep = dict.fromkeys(map(tuple, [*self.original.protected, *map(folded_words, self.terms)]))
        return Task(self.original, shape.words, shape.tags, list(keep), shape.foreign)


def read_request(request: Request) -> tuple[list[Segment], list[Sentence]]:
    """The text's segments, and a `Sentence` for each that is one. Raises at anything that cannot be done."""
    text = request.source
    for role, values in (("exemplar", request.like), ("form", request.forms), ("term to keep", request.keep)):
        if isinstance(values, str):
            raise ValueError(f"Give each {role} of a Request in a tuple, not as one string.")
        for value in values:
            check_sentence(value, role)
    if len(request.like) + len(request.forms) > MAX_EXEMPLARS:
        raise ValueError(f"There are more than {MAX_EXEMPLARS} exemplars and forms, which is the limit.")
    for name in request.forms:
        check_form(name)
    template = None if request.template is None else read_template(request.template)
    if request.like or template or not isinstance(text, str) or not text.strip():
        segments = [Segment(check_sentence(text).strip(), True)]
    elif len(text) > MAX_TEXT:
        raise ValueError(f"The text has {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    else:
        segments = split_document(text if "\n" in text.strip() else text.strip())
    sentences = [check_sentence(segment.text) for segment in segments if segment.is_sentence]
    return segments, [Sentence(Original(sentence), request, template) for sentence in sentences]


def _with_number_of(source_tags: Sequence[str], exemplar: Shape) -> Shape:
    """Number is meaning, not form: for a source with no plural, an exemplar's plurals become singular."""
    if "NNS" in source_tags:
        return exemplar
    words = ["person" if tag == "NNS" else word for word, tag in zip(exemplar.words, exemplar.tags, strict=True)]
    return exemplar._replace(words=words, tags=["NN" if tag == "NNS" else tag for tag in exemplar.tags])


def like(tree: Tree, exemplar: Shape, count: int) -> Wish:
    """The exemplar, and the source rearranged by rule if that brings it near the exemplar's outline.

    An exemplar's length and phrases are seldom the source's, and a model that follows it drops or invents words.
    """
    goal, exemplar = outline(exemplar.words, exemplar.tags), _with_number_of(tree.tags(), exemplar)

    def distance(words: Sequence[str], tags: Sequence[str]) -> float:
        return Levenshtein.normalized_distance(outline(words, tags), goal)

    options = [(distance(words, tags), words, tags) for _, words, tags in rewrites(tree)]
    nearest = min(options, key=lambda option: option[0], default=None)
    if nearest is None or nearest[0] >= min(_FARTHEST_RULE, distance(tree.words(), tree.tags())):
        return Wish([exemplar], count)
    fit = 1 - nearest[0] / _FARTHEST_RULE
    return Wish([exemplar, Shape(nearest[1], nearest[2], exemplar.exemplar, exemplar, True, fit)], count)


def add_template(sentence: Sentence, wish: Wish) -> None:
    """To the wish for a template's nearest exemplar, the template itself, which that exemplar only resembles."""
    if sentence.template is not None and (filled := fill(sentence.template, sentence.tree)):
        words, tags = zip(*filled, strict=True)
        wish.shapes.append(Shape(words, tags, wish.shapes[0].exemplar, foreign=True))


def _in_other_words(sentence: Sentence, ruled: list[Shape]) -> list[Shape]:
    """The source reworded, and each of the `ruled` forms reworded."""
    own = Shape(sentence.original.folded, sentence.tree.tags(), exemplar="", by_rule=True)
    return [
        shape._replace(words=words, cost=shape.cost + _PLACE_COST, reworded=True)
        for shape in (own, *ruled)
        if (words := reworded(shape.words, shape.tags, sentence.task(shape).keep))
    ]


def from_stock(sentence: Sentence, name: str | None, count: int) -> Wish:
    """Forms that a rule reaches come first. With no `name`, the model's own choice comes before the rest."""
    chosen = choose_exemplars(sentence.tree, name, count + 1)
    shapes = []
    for place, stock in enumerate(chosen):
        awkward = not stock.by_rule or is_stilted(stock.form, stock.words)
        cost = _PLACE_COST * place + _AWKWARD_COST * (awkward and name is None)
        shapes.append(Shape(stock.words, stock.tags, stock.text, by_rule=stock.by_rule, cost=cost))
    ruled = [shape for shape in shapes if shape.by_rule][:count]
    free = Shape(*ANY_FORM, exemplar="", cost=_PLACE_COST * len(ruled))
    if name is not None:
        return Wish(ruled if len(ruled) == count else shapes or [free], count, name)
    worded = _in_other_words(sentence, [shape for shape in ruled if shape.cost < _AWKWARD_COST][:1])
    unfitted = [shape for shape in shapes if not shape.by_rule][: max(0, count - len(ruled) - len(worded) - 1)]
    return Wish([*ruled, *worded, free, *unfitted], count, chosen_by_user=False)


def exemplars_of(sentence: Sentence, pool: Pool | None) -> list[str]:
    if sentence.template is None:
        return list(sentence.request.like)
    return [*sentence.request.like, (pool or stock_pool()).nearest(sentence.template, sentence.tree.tags())]
