"""Finding what must survive a rewrite: names, numbers, and literals such as code, links and addresses."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import regex

from paraform.text.lexicon import CLOSED_CLASS, MONTHS, WEEKDAYS, is_common, is_number, is_proper, lemmas
from paraform.text.spacing import CLITICS
from paraform.text.tags import BE, DO, FUNCTION_WORDS, HAVE, NEGATIONS
from paraform.text.words import fold, is_word

Span = tuple[int, int]  # of words

CODE = r"``(?:(?!'')[^`]){1,300}``|(?<!`)`[^`\s][^`]{0,300}`(?!`)"
MARKUP = regex.compile(
    rf"{CODE}|!?\[[^\[\]]{{0,300}}\](?:\((?:[^()\s]|\([^()\s]{{0,99}}\)){{0,2000}}\)|\[[^\[\]]{{0,99}}\])"
    r"|(?<![\w*])(\*{1,3}|~~|_{1,2})[^\s*_](?:[^*_~]{0,60}[^\s*_])?\1(?![\w*])"
    r"|<[\w/][^<>]{0,300}>|\$?\{\{?[^{}]{1,60}\}\}?|\[\^?\d[\d, –-]{0,20}\]|[\w.]{1,60}\([^()\s]{0,60}\)"
)
_PROSE = frozenset(". , ; : ! ? ... -- \" ' ( ) [ ] « » ¿ ¡".split()) | CLITICS
_ADDRESS = regex.compile(r"[@_]|://|\w\w\.\w\w|/.*[/.]")
EMOJI = regex.compile(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_UNITS = frozenset(
    """% percent a.m. p.m. am pm mg g kg ml l mm cm m km nm ms kb mb gb tb hz khz mhz ghz kw mw gw kwh mph lb lbs oz ft
    °c °f bn usd eur gbp""".split()
)
_TITLES = frozenset("mr mrs ms dr prof st mt gen gov lt sgt capt".split())
# Common words that are taken for names at the start of a sentence, if a subject could stand there.
_ALSO_NAMES = frozenset(
    """amber apple april august bill bob carol chase china chuck cliff daisy dawn dean don drew earl faith ford frank
    gene google grace grant harry hazel heather holly iris ivy jack jade japan jay jean jenny jimmy joy ken lily march
    mark martin matt max may meta mike nick olive oracle pat patty pearl penny peter ray rex rick rob robin rose ruby
    sally sandy shell slack smith sue ted terry tom tony turkey victor violet wade warren will zoom
    arsenal congress god lee parliament twitter""".split()
)
_LABELS = frozenset("appendix article chapter figure flight gate line listing room route section table".split())
_BODIES = frozenset("bank church department institute minister ministry museum university".split())
_OBJECT_OPENERS = frozenset("a an the this these those my your his her its our their me him us them it".split())
_AFTER_SUBJECT = BE | HAVE | DO | frozenset("and or , 'll 'd can ca could may might must should will wo would".split())


def literal_spans(text: str, spans: Sequence[Span], folded: Sequence[str]) -> list[Span]:
    """Words that are copied as one, character for character: Markdown, addresses, `--flags`, `a=b`, `$40`, `20°C`."""
    starts = [start for start, _ in spans]
    found = []
    for match in MARKUP.finditer(text):
        first, last = bisect_left(starts, match.start()), bisect_left(starts, match.end())
        if first < last:
            found.append((first, last))
    for chunk in regex.finditer(r"(?:(?!(?<=\w)--)[^\s—…])+", text):
        first, last = bisect_left(starts, chunk.start()), bisect_left(starts, chunk.end())
        flag = regex.match(r"--\w|\.{1,2}/|\.\w", chunk[0]) is not None
        while not flag and first < last and folded[first] in _PROSE:
            first += 1
        while first < last and (folded[last - 1] in _PROSE or EMOJI.match(folded[last - 1])):
            last -= 1
        words = folded[first:last]
        symbols = flag or any(not is_word(word) and word not in _PROSE and not EMOJI.match(word) for word in words)
        if any(map(is_word, words)) and (symbols or any(map(_ADDRESS.search, words))):
            found.append((first, last))
    merged: list[Span] = []
    for first, last in sorted(found):
        if merged and first < merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged


def sentence_starts(folded: Sequence[str]) -> Iterator[int]:
    """The words whose capital may be due only to their place: after a stop, a colon or an opening quote."""
    opening = True
    for index, word in enumerate(folded):
        if is_word(word):
            if opening:
                yield index
            opening = False
        elif word in (".", "!", "?", ":", "...") or word in "\"'" and index and folded[index - 1] in (",", "said"):
            opening = True


def _opens_with_name(words: Sequence[str], index: int) -> bool:
    word, following = fold(words[index]), words[index + 1] if index + 1 < len(words) else ""
    after = fold(following)
    if word.rstrip(".") in _TITLES or regex.fullmatch(r"\p{L}\.", word):
        return True
    before_name = following[:1].isupper() and after not in FUNCTION_WORDS
    if word in _ALSO_NAMES:
        verbs = lemmas(after).get("VERB", ())
        return (
            after in _AFTER_SUBJECT
            or (bool(verbs) and after not in verbs and (word not in ("will", "may") or not after.endswith("ing")))
            or (word in MONTHS and after[:1].isdigit())
            or (before_name and word not in ("will", "may"))
        )
    if not is_common(word):
        return is_proper(word) or after not in _OBJECT_OPENERS  # "Titrate the buffer" is an order
    if word in CLOSED_CLASS or is_number(word):
        return False
    if word in _LABELS and after[:1].isdigit() or words[index] in words[index + 1 :] and before_name:
        return True
    if word in _BODIES and after == "of":
        return "".join(words[index + 2 : index + 3]).istitle()
    # "New York", "General Motors", but not "Call Priya", "Yesterday Priya" or "Last Monday".
    parts = lemmas(word).keys()
    modifier = word in ("new", "north", "south", "east", "west", "united") or not parts & {"VERB", "ADV"}
    return before_name and modifier and after not in MONTHS | WEEKDAYS


def find_names(words: Sequence[str]) -> set[int]:
    """Positions of the words, as written, that have a capital wherever they stand."""
    folded = [fold(word) for word in words]
    if is_shouted(words):
        return {i for i, word in enumerate(folded) if word.isalpha() and not is_common(word)}
    starts = set(sentence_starts(folded))
    inner = {word for index, word in enumerate(words) if index not in starts}
    names = set()
    for index, word in enumerate(words):
        if word == word.lower() or word == "I" or not is_word(folded[index]) or folded[index] in CLITICS:
            continue
        if word[1:] != word[1:].lower():
            named = folded[index] not in NEGATIONS and folded[index] != "ok"
        elif index not in starts:
            named = True
        else:
            named = word in inner and folded[index] not in CLOSED_CLASS
            named = named or word.lower() not in inner and _opens_with_name(words, index)
        if named:
            names.add(index)
    return names


def is_shouted(words: Sequence[str]) -> bool:
    """Whether a sentence is all in capitals, and not just a few acronyms."""
    return "".join(words).isupper() and sum(word.isalpha() and is_common(word.lower()) for word in words) > 1


def _continues(folded: Sequence[str], words: Sequence[str], index: int, names: set[int]) -> bool:
    """Whether a name or number belongs with the one before it, as in "Ada King" but not "In 2020 Ada"."""
    before, word = folded[index - 1], folded[index]
    dates = MONTHS | WEEKDAYS
    if index in names:
        return before not in dates and word not in dates if index - 1 in names else word in MONTHS
    if index - 1 in names:  # "March 3", "Room 4", "pH 7", "Python 3.11"
        label = is_common(before) and before not in _ALSO_NAMES or words[index - 1][0].islower()
        return word[0].isdigit() and (before in MONTHS or label or word.count(".") > 1)
    return word.isalpha()  # "4.2 million"


def protected_spans(words: Sequence[str], literals: Sequence[Span], names: set[int]) -> list[Span]:
    """Literals, whole names, and numbers with their units, in order and without overlap."""
    folded = [fold(word) for word in words]
    ends = dict(literals)
    spans: list[Span] = []
    index = 0
    while index < len(words):
        word, end = folded[index], ends.get(index, index + 1)
        adjacent = bool(spans) and spans[-1][1] == index
        after_number = adjacent and is_number(folded[index - 1]) and index - 1 not in names
        if after_number and "".join(folded[index:end]) in _UNITS:
            spans[-1] = spans[-1][0], end
        elif index in ends:
            spans.append((index, end))
        elif index in names or is_number(word):
            if _continues(folded, words, index, names) if adjacent else _links(folded, index, names):
                spans[-1] = spans[-1][0], end
            else:
                priced = index and not adjacent and regex.fullmatch(r"\p{Sc}", folded[index - 1])
                spans.append((index - 1 if priced else index, end))
        index = end
    return spans


def _links(folded: Sequence[str], index: int, names: set[int]) -> bool:
    """As in "Bank of England" and "Marks & Spencer"."""
    if not {index - 2, index} <= names:
        return False
    first, link = folded[index - 2 : index]
    return link == "&" or link == "of" and is_common(first) and first not in _ALSO_NAMES
