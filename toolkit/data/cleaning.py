"""Telling which pairs and sentences of a noisy corpus are fit to train on. Words are folded."""

import re
from collections.abc import Sequence

from paraform.text.profanity import is_profane
from paraform.text.tags import NEGATIONS, is_content

_MOSES = [(r"n 't\b", "n't"), (r'\\ "', '"'), (r"(?<=\d) : (?=\d\d\b)", ":"), (r" @-@ ", "-")]
_LENGTH_RATIO, _LENGTH_SLACK = 1.5, 2
_STEM = 4


def mend_tokens(text: str) -> str:
    """Undo the splits that Moses makes and Penn does not."""
    for pattern, joined in _MOSES:
        text = re.sub(pattern, joined, text)
    return text


def is_clean(words: Sequence[str]) -> bool:
    return len(words) > 1 and "_num_" not in words and not any(map(is_profane, words))


def _numbers(words: Sequence[str]) -> set[str]:
    return {number for word in words for number in re.findall(r"\d+", word.replace(",", ""))}


def is_faithful(source: Sequence[str], target: Sequence[str], overlap: float) -> bool:
    """Different sentences of like length, with the same numbers and polarity, that share `overlap` of their content."""
    shorter, longer = sorted((len(source), len(target)))
    stems = [{word[:_STEM] for word in words if is_content(word)} for words in (source, target)]
    return (
        list(source) != list(target)
        and longer <= _LENGTH_RATIO * shorter + _LENGTH_SLACK
        and _numbers(source) == _numbers(target)
        and NEGATIONS.isdisjoint(source) == NEGATIONS.isdisjoint(target)
        and len(stems[0] & stems[1]) >= overlap * (max(map(len, stems)) - 1)
    )


def share_names(*sides: tuple[Sequence[str], Sequence[str]]) -> bool:
    """False if each of two tagged sentences has a name that the other lacks, which would teach swapping names."""
    stems = [{word[:_STEM] for word in words} for words, _ in sides]
    return not all(
        any(tag == "NNP" and word[:_STEM] not in other for word, tag in zip(*side, strict=True))
        for side, other in zip(sides, reversed(stems), strict=True)
    )
