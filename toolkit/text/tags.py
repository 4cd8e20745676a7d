"""The Penn tag set, function words, and the outline of a tagged sentence."""

from collections.abc import Sequence

TAGS = [
    *"CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH".split(),
    *"VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' -LRB- -RRB- $ HYPH X".split(),
]
TAG_IDS = {tag: index for index, tag in enumerate(TAGS)}

# The words and tags of an exemplar that leaves the form to the model. Trained models depend on it.
ANY_FORM = ("...",), (":",)

BE = frozenset("be am is are was were been being 's 're 'm ai".split())
HAVE = frozenset("have has had having 've".split())
DO = frozenset("do does did".split())
SUBORDINATORS = frozenset("because if when although though while since unless until once whenever after before".split())
NEGATIONS = frozenset(
    "not n't no never none nobody nothing nowhere neither nor without hardly scarcely barely unable".split()
)
PRONOUNS = frozenset(
    """i me my mine myself you your yours yourself he him his himself she her hers herself it its itself we us our
    ours ourselves they them their theirs themselves""".split()
)
FUNCTION_WORDS = (BE | HAVE | DO | SUBORDINATORS | PRONOUNS) | frozenset(
    """a an the this that these those some any all each every no both such there here
    can ca could may might must shall should will wo would 'll 'd let gon na to not n't never
    and or but so nor yet as than whether then also just too very more most only even please
    of in on at by for with from about into over under through between during without against like up down out off
    what which who whom whose why how where . , ? ! : ; -- - ... " ' ( )""".split()
)

_FIRST_LETTER = ord("A")
_NOMINAL = frozenset("DT PDT PRP PRP$ NN NNS NNP NNPS CD POS $ FW JJ JJR JJS HYPH SYM".split())
_AUXILIARIES = {word: name for name, words in (("be", BE), ("have", HAVE), ("do", DO)) for word in words}


def tag_letters(tags: Sequence[str]) -> str:
    """Tags as a letter each, which is compact to store and quick to compare."""
    return "".join([chr(_FIRST_LETTER + TAG_IDS[tag]) for tag in tags])


def letter_ids(letters: str) -> list[int]:
    return [code - _FIRST_LETTER for code in letters.encode()]


def letter_tags(letters: str) -> list[str]:
    return [TAGS[code - _FIRST_LETTER] for code in letters.encode()]


def is_content(word: str) -> bool:
    """For a folded word."""
    return word not in FUNCTION_WORDS and any(character.isalnum() for character in word)


def outline(words: Sequence[str], tags: Sequence[str]) -> tuple[str, ...]:
    """A sentence's clauses, their order, voice and mood, without objects, modifiers or the insides of phrases.

    "If it rains on Friday, the big match will be moved by them." gives (sub, NP, V, ",", NP, MD, be, VBN, by, ".").
    """
    symbols: list[str] = []
    for word, tag in zip(words, tags, strict=True):
        last = symbols[-1] if symbols else ""
        opening = last in ("", ",", "CC", "sub")
        if word in SUBORDINATORS and (tag != "WRB" or words[-1] != "?" or symbols):
            symbol = "sub"
        elif word in ("that", "so") and (tag in ("IN", "WDT") or last == ","):
            symbol = word
        elif tag in _NOMINAL:
            asking = last in ("be", "have", "do", "MD") and (len(symbols) == 1 or symbols[-2] in ("wh", ","))
            symbol = "NP" if opening or asking or last in ("that", "so", "wh") else ""
        elif tag.startswith("VB"):
            symbol = _AUXILIARIES.get(word) or (tag if tag in ("VBN", "VBG") else "V")
        elif tag in ("IN", "TO"):
            symbol = "PP" if opening else "by" if word == "by" and "VBN" in symbols else ""
        elif tag.startswith("W"):
            symbol = "wh"
        elif tag in ("MD", "CC", "EX", ","):
            symbol = tag
        else:
            symbol = word if tag == "." else "" if symbols else tag
        if symbol and symbol != last:
            symbols.append(symbol)
    return tuple(symbols)
