"""Carrying the change between two sentences over to a third, where it can be put into words."""

from difflib import SequenceMatcher

from lemminflect import getAllInflections, getAllLemmas

from paraform.data.neighbours import Sentence
from paraform.pipelines.editor_search import EditSearch
from paraform.pipelines.editor_wording import Wording, places_of
from paraform.text.tags import DO, is_content

# A sentence's subject chooses between these, so an analogy does not.
_SAME_FORM = {"VBZ": "present", "VBP": "present"}
_ALIKE = 0.25
_NOT = {"not", "n't"}
_ARTICLES = {"a", "an"}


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


def _replaced(search: EditSearch, prototype: Sentence, old: str, new: str) -> tuple[str, str] | None:
    """`new` takes the place of the word that is most like `old`, if any is like it."""
    likeness = {word: search.likeness(word, old) for word in prototype if word != new and is_content(word)}
    nearest = max(likeness, key=likeness.__getitem__, default=None)
    return (nearest, new) if nearest and likeness[nearest] > _ALIKE else None


def _changes(before: Sentence, after: Sentence) -> list[tuple[Sentence, Sentence]]:
    changes: list[tuple[Sentence, Sentence]] = []
    for kind, *ends in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old, new = before[ends[0] : ends[1]], after[ends[2] : ends[3]]
        if kind == "equal":
            continue
        if bool(_NOT & {*old}) != bool(_NOT & {*new}) and not DO.isdisjoint(old + new) and len(old + new) <= 4:
            # In "liked" to "did not like", all but the negation is grammar.
            old, new = (("not",), ()) if _NOT & {*old} else ((), ("not",))
        new = ("not",) if new == ("n't",) else new
        if len(old) == len(new) > 1:
            changes += [((a,), (b,)) for a, b in zip(old, new, strict=True) if not {a, b} <= _ARTICLES]
        else:
            changes.append((old, new))
    return changes


def analogous_wording(search: EditSearch, prototype: Sentence, before: Sentence, after: Sentence) -> Wording | None:
    """The same words in and out, or the same change to a like word. None if a change has no counterpart."""
    inserted: list[Sentence] = []
    deleted: list[Sentence] = []
    for old, new in _changes(before, after):
        if len(old) == len(new) == 1 and old[0] not in prototype:
            swap = _inflected(search, prototype, *old, *new) or _replaced(search, prototype, *old, *new)
            old, new = (swap[:1], swap[1:]) if swap else (old, new)
        if old and not places_of(old, prototype):
            return None
        inserted += [new] * bool(new)
        deleted += [old] * bool(old)
    if set(inserted) & set(deleted):  # words moved, which is no insertion or deletion
        return None
    return Wording(prototype, tuple(inserted), tuple(deleted))
