"""What the checks compare, for one sentence: its content, people, roles, negations and modality."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from paraform.text import roles
from paraform.text.lexicon import stem
from paraform.text.senses import ASKING, FORCES, LIGHT
from paraform.text.tags import HAVE, NEGATIONS, SUBORDINATORS, is_content

_BREAKS = SUBORDINATORS | {",", ";", "but", "so"}


class Reading:
    """Words are folded, and tags are Penn tags."""

    def __init__(self, words: Sequence[str], tags: Sequence[str]) -> None:
        self.line = f" {' '.join(words)} "
        if frame := ASKING.match(self.line, 1):
            words, tags = words[frame[0].count(" ") :], tags[frame[0].count(" ") :]
        self.words, self.tags = words, tags
        self.stems = {stem(word): word for word in words}
        content = [word for word in words if _carries_content(word)]
        self.counts = Counter(map(stem, content))
        self.persons = {roles.PERSONS[word]: word for word in reversed(words) if word in roles.PERSONS}
        self.verbs, self.links = roles.verb_sides(words, tags), roles.link_sides(words, tags)
        self.attachments = roles.attachments(words, tags)
        self.negations, self.negated = self._negations()
        self.forces = {force: word for word in words for force in FORCES.get(word, ())}
        for index in range(len(words) - 1):
            if words[index + 1] == "to" and words[index] in HAVE | {"got", "going"}:
                self.forces["future" if words[index] == "going" else "obligation"] = f"{words[index]} to"
        self.verb_stems = {stem(word) for word, tag in zip(words, tags, strict=True) if tag.startswith("VB")}
        self.asks = "?" in words or bool(frame)
        self.orders = "please" in words or bool(tags) and tags[0] == "VB" and not self.asks

    def _negations(self) -> tuple[int, set[str]]:
        """How many there are, and the content of the clauses that hold them."""
        count, negated, start, found = 0, set(), 0, False
        for index, word in enumerate([*self.words, ","]):
            if word in _BREAKS:
                negated |= set(map(stem, self.words[start:index])) & self.counts.keys() if found else set()
                start, found = index, False
            elif word in NEGATIONS and word != "nor" and "only" not in self.words[index + 1 : index + 2]:
                count, found = count + 1, True
        return count, negated


@lru_cache(50_000)
def _carries_content(word: str) -> bool:
    return is_content(word) and word not in LIGHT and word not in NEGATIONS
