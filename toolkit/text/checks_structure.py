"""Warnings about a rewrite whose words were moved or dropped without regard to grammar."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from paraform.text import grammar, roles
from paraform.text.lexicon import TIMES, stem
from paraform.text.reading import Reading
from paraform.text.restore import Original


def _slips(old: Reading, new: Reading) -> Iterator[Sequence[str]]:
    """Words that may be ungrammatical. Whatever the source does too is let be."""
    for words in grammar.slips(new.words, new.tags, old.verb_stems):
        if f" {' '.join(words)} " not in old.line:
            yield words
    if new.words[0] in ("but", "so", "and", "or") and new.words[0] != old.words[0] and "," in new.words:
        yield new.words[:2]
    emptied = grammar.clause_openers(old.words, old.tags) - grammar.clause_openers(new.words, new.tags)
    fronted = "that" in new.words or any(tag[0] == "W" for tag in new.tags)  # then an object may come first
    for index, (word, after) in enumerate(pairwise(new.words)):
        if word in emptied and after != "of":
            yield word, after
        elif after in (".", ",", "?") and not fronted and stem(word) in old.verbs.keys() - new.verbs.keys():
            doers, _ = old.verbs[stem(word)]
            if index and stem(new.words[index - 1]) in doers or new.words[index - 1] in ("we", "i", "he", "she"):
                yield new.words[max(0, index - 1) : index + 1]


def structure_warnings(old: Reading, new: Reading, source: Original) -> Iterator[str]:
    if not old.words or not new.words:
        return
    if slip := next(_slips(old, new), None):
        yield f'The grammar may be wrong at "{source.written(slip)}".'
    if grammar.has_clause(old.tags) and not grammar.has_clause(new.tags) and not old.verb_stems & new.counts.keys():
        yield "It may not be a whole sentence."
    heads = zip(old.words, old.tags, [*old.tags[1:], "."], strict=True)
    nouns = {word for word, tag, after in heads if tag == "NN" and after[0] != "N" and word in new.words} - TIMES
    if bare := grammar.determined(old.words, old.tags, nouns) - grammar.determined(new.words, new.tags, nouns):
        yield f'A word such as "the" may be missing before "{source.written([min(bare)])}".'
    if word := roles.detached(old.attachments, new.attachments, new.stems.keys()):
        yield f'"{word}" may have lost the words that it went with.'
