"""Warnings about a rewrite that may not mean what its source does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from paraform.text import roles
from paraform.text.checks_structure import structure_warnings
from paraform.text.lexicon import is_common, is_number, is_proper, stem
from paraform.text.reading import Reading
from paraform.text.restore import Original
from paraform.text.senses import (
    DENIALS,
    LINKS,
    NEGATIVE_PREFIXES,
    OPPOSITES,
    PLAIN_LINKS,
    QUESTION_WORDS,
)
from paraform.text.words import folded_words

_SWAPS = {
    "cause": "Cause and effect may be swapped.",
    "condition": "The condition and its result may be swapped.",
    "comparison": "The things compared may be swapped.",
}


@dataclass(frozen=True)
class Review:
    warnings: list[str]
    kept_content: float  # the share of the source's content words that the rewrite has
    added_content: float  # the share of the rewrite's content words that the source lacks


@lru_cache(256)
def _read_source(words: tuple[str, ...], tags: tuple[str, ...]) -> Reading:
    return Reading(words, tags)


@lru_cache(256)
def _term(text: str) -> str:
    return f" {' '.join(folded_words(text))} "


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)


def _prefixed(word: str, other: str) -> bool:
    return len(other) > 3 and word.endswith(other) and word.removesuffix(other) in NEGATIVE_PREFIXES


def _polarity(old: Reading, new: Reading) -> Iterator[str]:
    gone = [word for key, word in old.stems.items() if key not in new.stems]
    come = [word for key, word in new.stems.items() if key not in old.stems]
    flips = [
        (a, b) for a in gone for b in come if (stem(a), stem(b)) in OPPOSITES or _prefixed(a, b) or _prefixed(b, a)
    ]
    if "order" in old.links and "order" in new.links:  # "A before B" is "B after A", and `_swaps` tells which
        flips = [pair for pair in flips if "before" not in pair]
    change = new.negations - old.negations
    if not change:
        yield from (f'"{a}" became "{b}", which may mean the opposite.' for a, b in flips[:1])
        if old.negated and new.negated and not old.negated & new.negated and new.negated & old.counts.keys():
            yield "The negation moved to another part of the sentence."
    # "not safe" may become "unsafe" or "dangerous", and "did not pay" may become "failed to pay".
    elif abs(change) > 1 or not (flips or DENIALS.intersection(gone if change > 0 else come)):
        yield "A negation was added." if change > 0 else "A negation was lost."


def _stance(old: Reading, new: Reading) -> Iterator[str]:
    """Who speaks, how surely, and how the clauses hang together."""
    request = old.orders and (new.asks or "you" in new.persons) or new.orders and (old.asks or "you" in old.persons)
    free = {"you"} if request else set()
    if any(not doers for doers, _ in old.verbs.values()):  # "It was cancelled" may become "They cancelled it"
        free.add("they")
    gone = [word for person, word in old.persons.items() if person not in {*new.persons, *free, "they"}]
    come = [word for person, word in new.persons.items() if person not in {*old.persons, *free}]
    if come or gone:
        shown = _quoted("I" if word == "i" else word for word in come or gone)
        yield f"The people may differ: {shown} was {'added' if come else 'lost'}."
    if not request and (changed := sorted(old.forces.keys() ^ new.forces.keys())):
        word = old.forces.get(changed[0]) or new.forces[changed[0]]
        word = {"ca": "can", "wo": "will", "'ll": "will", "sha": "shall", "'d": "would", "gon": "gonna"}.get(word, word)
        yield f'The certainty, duty or time may differ: "{word}" was {"lost" if changed[0] in old.forces else "added"}.'
    for one, other, verb in ((old, new, "lost"), (new, old, "added")):
        senses = {sense for word in other.words for sense in LINKS.get(word, ())}
        if links := [word for word in one.words if word in PLAIN_LINKS and not LINKS[word] & senses]:
            yield f'The link between the clauses may differ: "{links[0]}" was {verb}.'
            break
    if (
        old.asks
        and new.asks
        and new.words
        and old.words[0] in QUESTION_WORDS
        and new.words[0] in QUESTION_WORDS - {*old.words}
    ):
        yield f'The question changed from "{old.words[0]}" to "{new.words[0]}".'


def _swaps(old: Reading, new: Reading) -> Iterator[str]:
    if verb := roles.swapped(old.verbs, new.verbs):
        yield f'Who does what may be swapped around "{new.stems[verb]}".'
    if link := roles.swapped(old.links, new.links, both=True):
        yield _SWAPS.get(link, "The order of events may be swapped.")
    if pair := roles.exchanged(old.attachments, new.attachments):
        yield f'What follows "{pair[0]}" and what follows "{pair[1]}" may be swapped.'


def _is_name(word: str, tag: str) -> bool:
    return not is_common(word) and (is_proper(word) or tag.startswith("NNP") or "@" in word or "://" in word)


def _plurals(old: Sequence[str], old_tags: Sequence[str], new: Sequence[str], new_tags: Sequence[str]) -> Iterator[str]:
    nouns = {
        stem(word): word for word, tag in zip(old, old_tags, strict=True) if tag in ("NN", "NNS") and word not in new
    }
    for word, tag in zip(new, new_tags, strict=True):
        was = nouns.get(stem(word)) if tag in ("NN", "NNS") and word not in old else None
        if was and was.endswith("s") != word.endswith("s"):
            yield f'Singular and plural may differ: "{was}" became "{word}".'


def review(
    source: Original, source_tags: Sequence[str], words: Sequence[str], tags: Sequence[str], keep: Sequence[str] = ()
) -> Review:
    """Compare folded `words` with their source. Tags are Penn tags, and `keep` holds terms as the user wrote them."""
    old, new = _read_source(tuple(source.folded), tuple(source_tags)), Reading(words, tags)
    warnings = []
    missing = [
        phrase
        for phrase in source.protected
        if f" {' '.join(phrase)} " not in new.line
        and not (len(phrase) == 1 and is_number(phrase[0]) and stem(phrase[0]) in new.stems)  # "two" may become "2"
    ]
    if missing:
        warnings.append(f"A name or number is missing: {_quoted(map(source.written, missing))}.")
    if unkept := [term for term in keep if _term(term) not in new.line]:
        warnings.append(f"A term to keep is missing: {_quoted(unkept)}.")
    wanted = {stem(word) for term in keep for word in _term(term).split()}
    lost = [key for key in old.counts if key not in new.stems]
    added = [key for key in new.counts if key not in old.stems and key not in wanted]
    tag_of = dict(zip(words, tags, strict=True))
    invented = [word for word in map(new.stems.__getitem__, added) if is_number(word) or _is_name(word, tag_of[word])]
    if invented:
        warnings.append(f"A name or number is not in the source: {_quoted(invented)}.")
    warnings += _polarity(old, new)
    warnings += _swaps(old, new)

    reported = {stem(word) for phrase in [*missing, invented] for word in phrase} | wanted
    gone = [source.written([old.stems[key]]) for key in lost if key not in reported]
    come = [new.stems[key] for key in added if key not in reported]
    if len(gone) > len(come):
        warnings.append(f"Content may be missing: {_quoted(gone)}.")
    elif len(come) > len(gone):
        warnings.append(f"Content may have been added: {_quoted(come)}.")
    elif len(gone) > 1:
        warnings.append(f"Check the new wording: {_quoted(gone)} became {_quoted(come)}.")
    warnings += _stance(old, new)
    warnings += _plurals(source.folded, source_tags, words, tags)
    warnings += structure_warnings(old, new, source)
    if repeated := [new.stems[key] for key, count in new.counts.items() if count > max(1, old.counts[key])]:
        warnings.append(f"A word is repeated: {_quoted(source.written([word]) for word in repeated)}.")
    return Review(warnings, 1 - len(lost) / max(1, len(old.counts)), len(added) / max(1, len(new.counts)))
