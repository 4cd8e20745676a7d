"""From text as people write it to the words that the models read, and back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from paraform.text.lexicon import is_common, is_proper
from paraform.text.mending import article_for, mend_contractions, mend_punctuation
from paraform.text.protected import EMOJI, find_names, is_shouted, literal_spans, protected_spans, sentence_starts
from paraform.text.spacing import CLITICS, join_words, opening_quotes, spaces_before
from paraform.text.tags import FUNCTION_WORDS
from paraform.text.words import fold, is_word, word_spans

__all__ = ["Original", "join_words"]

_QUOTED_LINE = regex.compile(r"(?<=[\r\n])[ \t]*>[ \t>]*")  # a sentence may wrap inside a Markdown quote
_CLOSING = CLITICS | {".", ",", "?", "!"}
_CURLY = {('"', True): "“", ('"', False): "”", ("'", True): "‘", ("'", False): "’"}


@dataclass(frozen=True, eq=False)
class _Piece:
    """A word, or a literal of several."""

    key: str  # folded; a literal's words are joined by spaces
    written: str
    inward: str  # as written inside a sentence
    gap: str = " "  # before it
    fixed: bool = False  # a name or a literal, whose case never changes
    previous: "_Piece | None" = None


class Original:
    """A sentence as its writer gave it, which can write other words in the same manner.

    `words` are as written and `folded` as the models read them, one for one. `protected` holds the folded phrases that
    a rewrite must keep: names, numbers with their units, addresses and code. `names` holds positions in `words`.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        text = _QUOTED_LINE.sub("", text)
        spans = word_spans(text)
        self.words = [text[start:end] for start, end in spans]
        self.folded = [fold(word) for word in self.words]
        literals = literal_spans(text, spans, self.folded)
        self.names = find_names(self.words)
        self._spans = protected_spans(self.words, literals, self.names)
        self.protected = [list(phrase) for phrase in dict.fromkeys(tuple(self.folded[a:b]) for a, b in self._spans)]
        self._shouted, self._lower = is_shouted(self.words), text.islower()
        self._pieces = self._read(text, spans, dict(literals))
        gaps = [piece.gap for piece in self._pieces[1:] if piece.key in _CLOSING]
        self._tokenised = bool(gaps) and all(gaps)

    def _read(self, text: str, spans: list[tuple[int, int]], literals: dict[int, int]) -> list[_Piece]:
        starts = set(sentence_starts(self.folded))
        pieces: list[_Piece] = []
        index = 0
        while index < len(spans):
            end = literals.get(index, index + 1)
            key = " ".join(self.folded[index:end])
            written = regex.sub(r"[ \t]*[\r\n]\s*", " ", text[spans[index][0] : spans[end - 1][1]])
            if regex.fullmatch(r"(?i)``|''|-[lr][rsc]b-", written):
                written = key
            gap = text[spans[index - 1][1] : spans[index][0]] if index else " "
            gap = gap if gap in ("", "\xa0", "\u2009", "\u202f") else " "
            fixed = index in literals or index in self.names
            by_place = (
                index in starts and not (fixed or self._shouted or key == "i") and written[1:] == written[1:].lower()
            )
            inward = written.lower() if by_place else written
            pieces.append(_Piece(key, written, inward, gap, fixed, pieces[-1] if pieces else None))
            index = end
        return pieces

    def written(self, phrase: Sequence[str]) -> str:
        """A folded phrase of this sentence as it would stand inside another, for messages."""
        keys = _gather(phrase, self._pieces)
        pieces = _align(keys, [self._pieces])
        return self._join(keys, pieces, [p.inward if p else key for key, p in zip(keys, pieces, strict=True)])

    def restore(self, folded_words: Sequence[str], also: Sequence[str] = ()) -> str:
        """`folded_words` as running text, with the case, spacing and quotes of this sentence and of the texts `also`.

        A sentence all in lower case or all in capitals gives another such. Tokenised spacing is never copied.
        """
        sources = [self._pieces, *(Original(text)._as_typed() for text in also)]
        known = [piece for source in sources for piece in source]
        own = [piece.key for piece in self._pieces]
        keys = mend_punctuation(mend_contractions(_gather(folded_words, known), own), own)
        if not keys:
            return ""
        keys += self._lost_emoji(keys)
        pieces = _align(keys, sources)
        words = [piece.inward if piece else self._new_word(key) for key, piece in zip(keys, pieces, strict=True)]
        self._capitalise(keys, pieces, words)
        self._mend_articles(keys, pieces, words)
        self._curl(keys, pieces, words)
        return self._join(keys, pieces, words)

    def _as_typed(self) -> list[_Piece]:
        pieces: list[_Piece] = []
        for p in self._pieces:
            pieces.append(_Piece(p.key, p.written, p.written, p.gap, p.fixed, pieces[-1] if pieces else None))
        return pieces

    def _lost_emoji(self, keys: list[str]) -> list[str]:
        """Those that end the source, which the models seldom copy."""
        last = len(self.folded)
        while last and EMOJI.match(self.folded[last - 1]):
            last -= 1
        return [emoji for emoji in self.folded[last:] if not any(emoji in key for key in keys)]

    def _new_word(self, key: str) -> str:
        if self._shouted or not self._lower and regex.fullmatch(r"i|u\.[skn]\.(?:a\.)?", key):
            return key.upper()
        return key.capitalize() if not self._lower and is_proper(key) and not is_common(key) else key

    def _mend_articles(self, keys: list[str], pieces: list[_Piece | None], words: list[str]) -> None:
        usage = {after.key: piece.key for piece, after in pairwise(self._pieces) if piece.key in ("a", "an")}
        for index, (key, piece) in enumerate(zip(keys[:-1], pieces, strict=False)):
            if key not in ("a", "an") or piece and piece.fixed or _follows(pieces, index + 1):
                continue
            head = index + 1 + (keys[index + 1] in ('"', "'") and index + 2 < len(keys))
            if is_word(keys[head]):
                article = usage.get(keys[head]) or article_for(regex.sub(r"^[*_`\[$£€]+", "", words[head]))
                words[index] = article.upper() if self._shouted else words[index][0] + article[1:]

    def _capitalise(self, keys: list[str], pieces: list[_Piece | None], words: list[str]) -> None:
        quotes = opening_quotes(keys)
        leader = next((piece for piece in self._pieces if is_word(piece.key)), None)
        first = opening = True
        for index, (key, piece) in enumerate(zip(keys, pieces, strict=True)):
            if not is_word(key):
                opening = opening or key in (".", "?", "!")
                if quotes.get(index) is False and keys[index - 1] in "?!" and not first:  # "Why?" she asked
                    opening = False
                continue
            if piece and (piece is leader if first else _follows(pieces, index)):
                words[index] = piece.written
            elif opening and not self._lower and not (piece and piece.fixed):
                words[index] = words[index][0].title() + words[index][1:]
            first = opening = False

    def _curl(self, keys: list[str], pieces: list[_Piece | None], words: list[str]) -> None:
        """New quotes and apostrophes are curly if the source's are."""
        single = bool(regex.search("[‘’]" if regex.search("['‘’]", self.text) else "[“”]", self.text))
        double = bool(regex.search("[“”]" if regex.search('["“”]', self.text) else "[‘’]", self.text))
        quotes = opening_quotes(keys)
        for index, key in enumerate(keys):
            if pieces[index]:
                continue
            if index in quotes:
                words[index] = _CURLY[key, quotes[index]] if (double if key == '"' else single) else key
            elif single:
                words[index] = words[index].replace("'", "’")

    def _join(self, keys: list[str], pieces: list[_Piece | None], words: list[str]) -> str:
        gaps = [" " * space for space in spaces_before(keys)]
        for index, piece in enumerate(pieces):
            if not index or self._tokenised:
                continue
            dash = next((p for p in (piece, pieces[index - 1]) if p and p.key == "--"), None)
            if piece and _follows(pieces, index):
                gaps[index] = piece.gap
            elif dash and gaps[index]:
                gaps[index] = dash.gap
        return "".join(gap + word for gap, word in zip(gaps, words, strict=True))


def _follows(pieces: Sequence[_Piece | None], index: int) -> bool:
    """Whether the piece has the neighbour on its left that it had in the source."""
    piece = pieces[index]
    return index > 0 and piece is not None and piece.previous is not None and piece.previous is pieces[index - 1]


def _gather(words: Sequence[str], pieces: Sequence[_Piece]) -> list[str]:
    """`words`, with each literal among them made one item."""
    literals = sorted({piece.key for piece in pieces if " " in piece.key}, key=lambda key: (-len(key), key))
    keys, index = [], 0
    while index < len(words):
        matches = (key for key in literals if " ".join(words[index : index + key.count(" ") + 1]) == key)
        literal = next(matches, None)
        keys.append(literal or words[index])
        index += literal.count(" ") + 1 if literal else 1
    return [key for key in keys if key]


def _directed(keys: Sequence[str]) -> list[tuple[str, bool | None]]:
    quotes = opening_quotes(keys)
    return [(key, quotes.get(index)) for index, key in enumerate(keys)]


def _align(keys: Sequence[str], sources: Sequence[Sequence[_Piece]]) -> list[_Piece | None]:
    """The piece that each key came from. The longest shared runs are matched first, wherever they have moved."""
    places: dict[tuple[str, bool | None], list[_Piece]] = defaultdict(list)
    for source in sources:
        for key, piece in zip(_directed([piece.key for piece in source]), source, strict=True):
            places[key].append(piece)
    options = [places[key] for key in _directed(keys)]
    lengths: dict[tuple[int, _Piece | None], int] = {}
    for index, pieces in enumerate(options):
        for piece in pieces:
            lengths[index, piece] = 1 + lengths.get((index - 1, piece.previous), 0)
    aligned: list[_Piece | None] = [None] * len(keys)
    used = set()
    for (end, last), length in sorted(lengths.items(), key=lambda item: -item[1]):
        for index in range(end, end - length, -1):
            if last is None or aligned[index] or last in used:
                break
            aligned[index] = last
            used.add(last)
            last = last.previous
    # A word said more often than in the source is written as there, unless it may be another word: "IT" and "it".
    for index, pieces in enumerate(options):
        if pieces and not aligned[index] and not (pieces[0].fixed and keys[index] in FUNCTION_WORDS):
            aligned[index] = pieces[0]
    return aligned
