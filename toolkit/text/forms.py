"""Whether a tagged sentence has a named form. This runs on every hypothesis of a search, so it needs no tree."""

import re
from collections.abc import Callable, Sequence

from paraform.text.rules_phrases import TIME_NOUNS
from paraform.text.tags import BE, DO, HAVE, SUBORDINATORS

_REPORTING = frozenset(
    """say says said add adds added explain explains explained note notes noted argue argues argued claim claims
    claimed insist insists insisted warn warns warned report reports reported write writes wrote admit admits admitted
    suggest suggests suggested think thinks thought believe believes believed tell tells told announce announces
    announced show shows showed conclude concludes concluded confirm confirms confirmed""".split()
)
_WORD_LETTERS = (
    dict.fromkeys(SUBORDINATORS | {"as", "whereas"}, "s")
    | dict.fromkeys(("so", "but", "and", "or", "yet"), "c")
    | dict.fromkeys(("be", "been", "being"), "b")
    | dict.fromkeys(("not", "n't", "now", "meanwhile"), "r")
    | {",": ",", "?": "?", "that": "t", "please": "r"}
)
_TAG_LETTERS = {"VBN": "e", "VBG": "g", "VB": "v", "VBD": "D", "VBP": "F", "VBZ": "F", "MD": "A", "IN": "p", "TO": "p"}


def _letter(word: str, tag: str) -> str:
    if word in _WORD_LETTERS:
        return _WORD_LETTERS[word]
    if tag.startswith("VB") and tag not in ("VBG", "VBN") and word in BE | HAVE | DO:
        return "B" if word in BE else "v" if tag == "VB" else "A"
    if tag.startswith(("W", "RB")):
        return tag[0].lower()
    return _TAG_LETTERS.get(tag) or ("n" if tag[0].isalpha() or tag == "$" else "")


def letters(words: Sequence[str], tags: Sequence[str]) -> str:
    """A letter for each word, and a capital for a finite verb.

    B is "be", A another auxiliary, D past and F present; b is "be", "been" or "being"; v, g and e are the infinitive
    and the participles; n is part of a noun phrase; p preposition, s subordinator, c coordinator, t "that", w wh-word,
    r adverb. Commas and question marks stay, and other marks are dropped.
    """
    return "".join(_letter(word, tag) for word, tag in zip(words, tags, strict=True))


_OPENING = re.compile(r"c?(?:(?:[rg]?[sp][^,]*|r),)?")
_PASSIVE = re.compile(r"[Bb]r*[eD]|^(?:w[nr]*)?Br*[nt][np]*r*e")
_ASKING = re.compile(r"(?:^c?|,)(?:p?w|s?[AB])")


def _main(shape: str) -> str:
    """Without an opening clause or phrase."""
    return _OPENING.sub("", shape, count=1)


def _active(shape: str, words: Sequence[str]) -> bool:
    clause = re.match(r"[^A-Z]*[A-Z][^A-Zstw,]*D?|v.*", _main(shape))
    return clause is not None and not _PASSIVE.search(re.split("pv", clause[0])[0])


def _question(shape: str, words: Sequence[str]) -> bool:
    return shape.endswith("?") and (words[0] in DO or bool(_ASKING.search(shape)))


def _indirect(shape: str, words: Sequence[str]) -> bool:
    return bool(re.match(r"\w+ you (please )?(tell me|know) (wh|how|if|the)", " ".join(words)))


def _clause_first(shape: str, words: Sequence[str]) -> bool:
    return bool(re.match(r"r?s(?:rs|ns)?[nt][^,]*[A-Z].*(?:,..|[A-Z])", shape)) and words[1] != "of"


def _phrase_first(shape: str, words: Sequence[str]) -> bool:
    if re.match(r"(?:[psr]|gp)[^A-Z]*[,n].*[A-Zv]", shape):
        return not _clause_first(shape, words) and words[0] != "please"
    dated = words[0] in ("last", "next", "this", "every") and words[1] in TIME_NOUNS and shape[2:3] in (",", "n")
    return dated or bool(re.match(r"n{1,3}r?,[nt]", shape)) and not TIME_NOUNS.isdisjoint(words[:3])


def _phrase_last(shape: str, words: Sequence[str]) -> bool:
    closing = re.search(r"[A-Zv].*(?:[ps][nt][nc]*|r)\??$", shape) or not TIME_NOUNS.isdisjoint(words[-2:])
    return bool(closing) and not _phrase_first(shape, words)


def _cleft(shape: str, words: Sequence[str]) -> bool:
    if words[0] == "it":
        return bool(re.match(r"nBr?(?:[nteg][npceg]*[tw]r?[A-Ze]|[ps].*t.*[A-Z])", shape))
    return words[0] == "what" and bool(re.match(r"w[^B].*B[^?]*$", shape))


def _speech_first(shape: str, words: Sequence[str]) -> bool:
    at = next((index for index, word in enumerate(words) if word in _REPORTING), 0)
    return at > 0 and bool(re.match(r"[^A-Z]*A?r?[DFe].*[A-Z]", shape)) and not _speech_last(shape, words)


def _speech_last(shape: str, words: Sequence[str]) -> bool:
    if "," not in words:
        return False
    closing = words[len(words) - list(words)[::-1].index(",") :]
    return bool(re.search(r"[A-Z].*,[^A-Z,]*[A-Z][^A-Z,]*$", shape)) and not _REPORTING.isdisjoint(closing)


def _matching(pattern: str) -> Callable[[str, Sequence[str]], bool]:
    compiled = re.compile(pattern)
    return lambda shape, words: bool(compiled.search(shape))


_CHECKS: dict[str, Callable[[str, Sequence[str]], bool]] = {
    "passive": lambda shape, words: bool(_PASSIVE.search(_main(shape).replace("sB", "wB", 1))),
    "active": _active,
    "question": _question,
    "statement": _matching(r"^(?![AB]r?n)[^?]*[A-Z][^?]*$"),
    "indirect": _indirect,
    "clause-first": _clause_first,
    "clause-last": _matching(r"^(?!r?s[^,]*[A-Z]).*[A-Zv].*s[nt][^,]*[A-Z]"),
    "compound": _matching(r"[A-Zv].*cr?[nt][^,]*[A-Z]"),
    "phrase-first": _phrase_first,
    "phrase-last": _phrase_last,
    "cleft": _cleft,
    "speech-first": _speech_first,
    "speech-last": _speech_last,
}
FORMS = tuple(_CHECKS)


def check_form(name: str) -> str:
    if name not in FORMS:
        raise ValueError(f"There is no form named {name!r}. The forms are {', '.join(FORMS)}.")
    return name


def has_form(name: str, words: Sequence[str], tags: Sequence[str]) -> bool:
    """For folded words."""
    check = _CHECKS[check_form(name)]
    return len(words) > 1 and check(letters(words, tags), words)
