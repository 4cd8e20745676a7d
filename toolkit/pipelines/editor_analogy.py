"""Carrying the change between two sentences over to a third, where it can be put into words."""

from difflib import SequenceMatcher

from lemminflect import getAllInflections, getAllLemmas

from paraform.data.neighbours import Sentence
from paraform.pipelines.editor_search import EditSearch
from paraform.pipelines.editor_wording import Wording, places_of

# A sentence's subject chooses between these, so an analogy does not.
_SAME_FORM = {"VBZ": "present", "VBP": "present"}
_ARTICLES = {("a",), ("an",)}


def _forms(word: str) -> list[tuple[str, str, str, str]]:
    """Every reading of `word` and each inflection of it: the lemma, the word's form, the other's, and the other."""
    found = []
    for kind, lemmas in getAllLemmas(word).items():
        table = getAllInflections(lemmas[0], kind).items()
        forms = [(_SAME_FORM.get(tag, tag), spelling) for tag, spellings in table for spelling in spellings]
        own = [form for form, spelling in forms if spelling == word]
        found += [(lemmas[0], form, *other) for form in own for other in forms if other[1] != word]
    return found


def _inflected(search: EditSearch, prototype: Sentence, old: str, new: str) -> tuple[str, str] | None:
    """If `new` is an inflection of `old`: the same change to the word of the prototype where it reads best."""
    changes = {(start, end) for _, start, end, other in _forms(old) if other == new}
    swaps = sorted({(word, other) for word in prototype for _, *change, other in _forms(word) if (*change,) in changes})
    scores = search.fluency(
        [tuple(other if word == swapped else word for word in prototype) for swapped, other in swaps]
    )
    return max(zip(scores, swaps, strict=True))[1] if swaps else None


def analogous_wording(search: EditSearch, prototype: Sentence, before: Sentence, after: Sentence) -> Wording | None:
    """The same words in and out, or the same inflection of another word. None if a change has no counterpart."""
    inserted: list[Sentence] = []
    deleted: list[Sentence] = []
    for kind, *ends in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old, new = before[ends[0] : ends[1]], after[ends[2] : ends[3]]
        if kind == "equal":
            continue
        if old[:1] in _ARTICLES and new[:1] in _ARTICLES:
            old, new = old[1:], new[1:]
        if len(old) == len(new) == 1 and (swap := _inflected(search, prototype, *old, *new)):
            old, new = (swap[:1], swap[1:]) if old[0] not in prototype else (old, new)
        if old and not places_of(old, prototype):
            return None
        inserted += [new] * bool(new)
        deleted += [old] * bool(old)
    if set(inserted) & set(deleted):  # words moved, which is no insertion or deletion
        return None
    return Wording(prototype, tuple(inserted), tuple(deleted))
