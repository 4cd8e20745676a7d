"""Changes that English demands along with an edit. The decoder alone seldom makes them, since it prefers to copy."""

from lemminflect import getLemma

from paraform.data.neighbours import Sentence
from paraform.data_collators.neural_editor import MODALS
from paraform.pipelines.editor_search import EditSearch
from paraform.pipelines.editor_wording import Wording, places_of
from paraform.text.lexicon import verb_readings
from paraform.text.tags import BE, DO, HAVE
from paraform.text.words import is_word

_DO_FOR = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do", "this": "these", "that": "those"}
_SINGULAR = {plural: singular for singular, plural in _PLURAL.items()}
_ASIDES: set[Sentence] = {
    (word,) for word in "however therefore moreover though too meanwhile nevertheless indeed".split()
}
_ASIDES |= {("of", "course"), ("for", "example"), ("in", "fact")}
_POINTERS = ("this", "that", "these", "those")


def _swap(wording: Wording, old: Sentence, new: Sentence, replaced: tuple[Sentence, ...]) -> Wording:
    inserted, deleted = ([row for row in rows if row not in replaced] for rows in (wording.inserted, wording.deleted))
    return Wording(wording.prototype, (*inserted, new), (*deleted, old))


def _with_do(search: EditSearch, wording: Wording) -> Wording:
    """To insert "not" in "she likes it" is to write "she does not like it"."""
    words = wording.prototype
    if ("not",) not in wording.inserted or wording.deleted or not (BE | DO | HAVE | MODALS).isdisjoint(words):
        return wording
    options = [
        (place, (_DO_FOR[tag], "not", lemma))
        for place, word in enumerate(words)
        for tag, lemma in verb_readings(word).items()
        if tag in _DO_FOR and words.count(word) == 1
    ]
    scores = search.fluency([(*words[:place], *new, *words[place + 1 :]) for place, new in options])
    if not any(scores):
        return wording
    place, new = max(zip(scores, options, strict=True))[1]
    return _swap(wording, words[place : place + 1], new, (("not",),))


def _in_agreement(wording: Wording, old: str, new: str) -> Wording:
    """Where a noun changes its number, so do a "this" just before it and an "is" just after it."""
    [lemma, *_], [new_lemma, *_] = (getLemma(word, "NOUN") or [word] for word in (old, new))
    places = places_of((old,), wording.prototype)
    if len(places) != 1 or lemma != new_lemma:
        return wording
    table, [place] = _SINGULAR if new == lemma else _PLURAL, places
    left, right = wording.prototype[max(0, place - 1) : place], wording.prototype[place + 1 : place + 2]
    left = left if left and left[0] in _POINTERS and left[0] in table else ()
    # Only a noun near the start is surely the subject.
    right = right if right and right[0] not in _POINTERS and right[0] in table and place < 3 else ()
    changed = (*map(table.__getitem__, left), new, *map(table.__getitem__, right))
    return _swap(wording, (*left, old, *right), changed, ((old,), (new,)))


def _with_commas(wording: Wording, item: Sentence) -> Wording:
    """B or C of "A, B and C" takes the comma with it, and an aside such as ", however," takes both."""
    words = wording.prototype
    count = len(places_of(item, words))
    if count == len(places_of((",", *item, "and"), words) + places_of((",", *item, "or"), words)):
        return Wording(words, (), ((",", *item),))
    for at in places_of(("and", *item), words) if count == 1 else ():
        rest = words[at + 1 :]
        if at > 2 and words[at - 2] == "," and not any(map(is_word, rest[len(item) :][:1])):
            return Wording((*words[: at - 2], "and", words[at - 1], ",", *rest), (), ((",", *item),))
    if count == len(places_of((",", *item, ","), words)) and item in _ASIDES:
        return Wording(words, (), ((",", *item, ","),))
    return wording


def completed(search: EditSearch, wording: Wording) -> Wording:
    if [*map(len, wording.inserted)] == [*map(len, wording.deleted)] == [1]:
        return _in_agreement(wording, *wording.deleted[0], *wording.inserted[0])
    if len(wording.deleted) == 1 and not wording.inserted:
        return _with_commas(wording, *wording.deleted)
    return _with_do(search, wording)
