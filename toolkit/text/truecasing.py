"""Case for lower-cased training text, learned from text that has it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from paraform.text.words import fold, is_word

_OPENS_SENTENCE = (".", "?", "!")


class Truecaser:
    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)
        for words in sentences:
            if sum(word[0].isupper() for word in words) < 0.6 * len(words):  # a headline says nothing about case
                for before, word in zip(words, words[1:], strict=False):
                    if word[0].isalpha() and (is_word(before) or before == ","):
                        self.forms[fold(word)][word] += 1

    def _word(self, word: str, tag: str) -> str:
        """A word that the tagger takes for a name needs less evidence for its capital."""
        named = tag.startswith("NNP")
        forms = self.forms.get(word)
        if not forms:
            return word.title() if named and word.replace("-", "").isalpha() else word
        capital = max(forms, key=lambda form: (form != word, forms[form]))
        return capital if forms[capital] > (0.25 if named else 0.75) * forms.total() else word

    def __call__(self, words: Sequence[str], tags: Sequence[str]) -> list[str]:
        cased, opening = [], True
        for word, tag in zip(words, tags, strict=True):
            word = self._word(word, tag)
            cased.append(word[0].upper() + word[1:] if opening and word.islower() else word)
            opening = word in _OPENS_SENTENCE or (opening and not is_word(word))
        return cased
