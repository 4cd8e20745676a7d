"""What the demo's buttons do: text in, HTML out."""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from importlib.util import find_spec
from typing import ParamSpec

from paraform import Edited, Editor, Paraphraser
from paraform.pipelines.parsing import load_parser
from paraform.space import drawing
from paraform.text.words import check_sentence, split_words

# Lower than the library's limits, since users of a Space wait for each other.
MAX_CHARACTERS, MAX_WORDS, MAX_FORMS, MAX_STEPS = 400, 60, 6, 10

MODELS = {
    "vgvae": "vgvae: small and quick",
    "vgvae-paper": "vgvae-paper: the paper's design; often loses the meaning",
}
if find_spec("peft"):
    MODELS["rewriter"] = "rewriter: slower; downloads BART on first use"

paraphraser = cache(Paraphraser.from_pretrained)
editor = cache(Editor.from_pretrained)
Arguments = ParamSpec("Arguments")


def explained(answer: Callable[Arguments, str]) -> Callable[Arguments, str]:
    """Bad input gets its message in place of the results. Gradio's own error box would read the message as HTML."""

    @wraps(answer)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> str:
        try:
            return answer(*args, **kwargs)
        except (ValueError, OSError) as error:
            return drawing.problem(str(error))

    return guarded


def _short(text: str | None, role: str) -> str:
    text = (text or "").strip()
    if len(text) > MAX_CHARACTERS or len(split_words(text)) > MAX_WORDS:
        raise ValueError(f"The {role} is too long: the demo takes {MAX_WORDS} words and {MAX_CHARACTERS} characters.")
    return text


def sentence(text: str | None, role: str = "sentence") -> str:
    return check_sentence(_short(text, role), role)


def tree_figure(text: str, role: str) -> str:
    [tree] = load_parser().parse([split_words(text)])
    return drawing.tree_figure(tree, role)


@explained
def paraphrase(text: str, exemplars: str, forms: list[str], model: str) -> str:
    text, forms = sentence(text), forms or []
    like = [line for line in (exemplars or "").splitlines() if line.strip()]
    if len(like) + len(forms) > MAX_FORMS:
        raise ValueError(f"The demo takes {MAX_FORMS} exemplars and forms at a time.")
    if model not in MODELS:
        raise ValueError("Choose a model.")
    like = [sentence(line, "exemplar") for line in like]
    count = 3 if len(like) + len(forms) <= 1 else 1
    cards = []
    for rank, found in enumerate(paraphraser(model).paraphrase(text, like or None, form=forms or None, n=count)):
        shaped_by = (found.exemplar, "Exemplar") if found.exemplar else (text, "Source")
        trees = drawing.side_by_side([tree_figure(*shaped_by), tree_figure(found.text, "Output")], shown=rank == 0)
        about = f"score {found.score:.2f}" + (f" · like: {found.exemplar}" if found.exemplar else "")
        cards.append(drawing.card(found.text, text, about, found.warnings, trees))
    return drawing.ranked(cards)


def _edits(edits: Sequence[Edited]) -> str:
    cards = []
    for found in edits:
        before = drawing.earlier(found.prototype, found.text)
        cards.append(drawing.card(found.text, found.prototype, f"score {found.score:.2f}", found.warnings, before))
    return drawing.ranked(cards)


def _phrases(text: str, role: str) -> list[str]:
    """Only a comma before a space separates, so that $1,200 stays whole."""
    return [phrase for part in f"{_short(text, role)} ".split(", ") if (phrase := part.strip())]


@explained
def edit(text: str, insert: str, delete: str) -> str:
    text, inserted, deleted = sentence(text), _phrases(insert, "text to insert"), _phrases(delete, "text to delete")
    if not inserted and not deleted:
        raise ValueError("Give a word to insert or delete.")
    return _edits(editor().edit(text, inserted, deleted, n=3))


@explained
def analogy(text: str, before: str, after: str) -> str:
    text, pair = sentence(text), (sentence(before, "sentence before"), sentence(after, "sentence after"))
    return _edits(editor().edit(text, analogy=pair, n=3))


@explained
def walk(text: str, steps: int, seed: int) -> str:
    if steps not in range(1, MAX_STEPS + 1):
        raise ValueError(f"The demo takes from 1 to {MAX_STEPS} steps.")
    return _edits(editor().walk(sentence(text), steps, seed=seed or 0))
