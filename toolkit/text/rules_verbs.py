"""Inflection, and the auxiliaries, negation and adverbs that go with a verb."""

from dataclasses import dataclass, replace
from functools import lru_cache

from paraform.text.rules_phrases import Token

FINITE = ("VBD", "VBP", "VBZ", "MD")

_LEMMAS = {
    form: base
    for base, forms in (("be", "be am is are was were been being"), ("have", "have has had having"))
    for form in forms.split()
} | {"do": "do", "does": "do", "did": "do", "found": "find", "saw": "see", "felt": "feel", "fell": "fall"}
# Where the dictionary's first choice is rare, or is not the one for the verb's common meaning.
_PREFERRED = {
    ("get", "VBN"): "got",
    ("wake", "VBN"): "woken",
    ("bear", "VBN"): "borne",
    ("prove", "VBN"): "proved",
    ("hang", "VBN"): "hung",
    ("hang", "VBD"): "hung",
    ("strike", "VBN"): "struck",
}
_CONTRACTED = {"can": "ca", "will": "wo"}
_TAKES_NT = frozenset("is are was were has have had do does did can could will would should must".split())


@lru_cache(maxsize=20_000)
def lemma(verb: str) -> str | None:
    """None for a word that the dictionary does not have as a verb."""
    if verb in _LEMMAS:
        return _LEMMAS[verb]
    from lemminflect import getAllLemmas

    return next(iter(getAllLemmas(verb, "VERB").get("VERB", ())), None)


@lru_cache(maxsize=20_000)
def _spellings(base: str, tag: str) -> tuple[str, ...]:
    from lemminflect import getAllInflections

    forms = getAllInflections(base, "VERB")
    return forms.get(tag) or (forms.get("VBD", ()) if tag == "VBN" else ())


def is_form(verb: str, tag: str) -> bool:
    """Whether the dictionary agrees with the tagger."""
    base = lemma(verb)
    if base is None or base == "be":
        return base is not None
    return verb == base if tag in ("VB", "VBP") else verb in _spellings(base, tag)


def inflect(base: str, tag: str, person: str = "singular") -> Token:
    """For a `base` from `lemma`. Either present tag asks for the present tense that agrees with `person`."""
    if tag in ("VBP", "VBZ"):
        tag = "VBZ" if person == "singular" else "VBP"
    if base == "be" and tag in FINITE:
        present = {"i": "am", "singular": "is", "plural": "are"}[person]
        return ("were" if person == "plural" else "was") if tag == "VBD" else present, tag
    if tag in ("VB", "VBP"):
        return base, tag
    return _PREFERRED.get((base, tag)) or next(iter(_spellings(base, tag)), base), tag


@dataclass(frozen=True)
class VerbGroup:
    """`verbs` are written in full, start with the finite one and leave out a supporting "do"."""

    verbs: tuple[Token, ...]
    negation: str = ""
    adverbs: tuple[Token, ...] = ()

    @property
    def base(self) -> str:
        return lemma(self.verbs[-1][0]) or ""

    @property
    def is_passive(self) -> bool:
        return len(self.verbs) > 1 and self.verbs[-1][1] == "VBN" and lemma(self.verbs[-2][0]) == "be"

    def agreeing(self, person: str) -> "VerbGroup":
        word, tag = self.verbs[0]
        first = (word, tag) if tag == "MD" else inflect(lemma(word) or word, tag, person)
        return replace(self, verbs=(first, *self.verbs[1:]))

    def split(self) -> tuple[list[Token], list[Token]]:
        """What goes before the subject of a question, and what goes after it."""
        first, *others = self.verbs
        if not others and self.base != "be":
            first, others = ({"VBD": "did", "VBZ": "does"}.get(first[1], "do"), first[1]), [(self.base, "VB")]
        manner = [token for token in self.adverbs if self.is_passive and token[0].endswith("ly")]
        after = [token for token in self.adverbs if token not in manner] + others[:-1] + manner + others[-1:]
        if self.negation == "n't" and first[0] in _TAKES_NT:
            return [(_CONTRACTED.get(first[0], first[0]), first[1]), ("n't", "RB")], after
        return [first], [("not", "RB")] * bool(self.negation) + after

    def stated(self) -> list[Token]:
        if len(self.verbs) == 1 and self.base != "be" and not self.negation:
            return [*self.adverbs, *self.verbs]
        before, after = self.split()
        return before + after


def read_group(found: list[Token]) -> VerbGroup | None:
    """From the verbs and adverbs between a subject and the main verb's complements. None if they do not add up."""
    verbs: list[Token] = []
    adverbs: list[Token] = []
    negation = ""
    for word, tag in found:
        if word in ("not", "n't"):
            if negation or adverbs or len(verbs) != 1:  # "really do not" is not "do not really"
                return None
            negation = word
        elif tag == "MD" or tag.startswith("VB"):
            verbs.append((word, tag))
        else:
            adverbs.append((word, tag))
    if not verbs or verbs[0][1] not in FINITE or len(adverbs) > 1:
        return None
    verbs[0] = _in_full(verbs[0], verbs[1:])
    for index in range(1, len(verbs)):
        before, (word, _) = verbs[index - 1], verbs[index]
        allowed = {"be": ("VBG", "VBN"), "have": ("VBN",), "do": ("VB",)}.get(_LEMMAS.get(before[0], ""), ())
        if word in ("be", "been", "being"):
            fitting = [{"be": "VB", "been": "VBN", "being": "VBG"}[word]]
        else:
            fitting = [tag for tag in ("VB", "VBG", "VBN") if is_form(word, tag)]
        tag = next((tag for tag in fitting if tag in (("VB",) if before[1] == "MD" else allowed)), "")
        if not tag:
            return None
        verbs[index] = word, tag
    word, tag = verbs[0]
    if word in ("'s", "'d", "ai") or (len(verbs) == 1 if tag == "MD" else not is_form(word, tag)):
        return None
    if len(verbs) > 1 and _LEMMAS.get(word) == "do":
        verbs = [inflect(verbs[1][0], tag, "singular" if tag == "VBZ" else "plural"), *verbs[2:]]
    return VerbGroup(tuple(verbs), negation, tuple(adverbs))


def _in_full(verb: Token, following: list[Token]) -> Token:
    word, tag = verb
    after, after_tag = following[0] if following else ("", "")
    if word == "'s":
        return ("has" if after in ("been", "got") else word if after_tag in ("VBN", "VBD") else "is"), "VBZ"
    if word == "'d" and after_tag == "VB":
        return "would", "MD"
    full = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'re": "are", "'m": "am", "'ve": "have"}
    return full.get(word, word), tag
