"""Small classes of words whose loss, gain or exchange changes what a sentence says."""

import regex

from paraform.text.lexicon import stem


def _classes(**groups: str) -> dict[str, frozenset[str]]:
    """For each word, the classes that it can stand for."""
    members = {name: words.split() for name, words in groups.items()}
    every = {word for words in members.values() for word in words}
    return {word: frozenset(name for name in members if word in members[name]) for word in every}


# They deny without being a negation: "failed to pay" may stand for "did not pay".
DENIALS = frozenset(
    """fail fails failed lack lacks lacked lacking refuse refuses refused unless impossible unavailable unaware unknown
    unlikely unclear forbidden prohibited banned absent missing forgot forgotten avoid instead rather""".split()
)
# They come and go with the form of a sentence.
LIGHT = frozenset(
    """actually really quite thing things one ones get gets got getting going fact case reason happen happens
    happened true order however therefore thus due despite spite result well own still now
    able need needs ought maybe perhaps possible possibly someone something yes whom upon whilst till""".split()
)
FORCES = _classes(
    possibility="can ca could may might maybe perhaps possibly possible able unable allowed probably likely chance",
    obligation="must need needs needed required necessary mandatory",
    advice="should ought supposed advisable",
    future="will wo 'll shall sha would 'd gon likely expected",
)
LINKS = _classes(
    cause="because since as so therefore thus due why reason result hence thanks caused for given",
    condition="if unless when whenever provided whether once otherwise case",
    time="before after until till when once then first later earlier prior following by",
    contrast="but although though yet however despite spite while whereas still",
)
# Those of the above that always mean it.
PLAIN_LINKS = frozenset(
    "because therefore if unless but although though however despite whereas before after until".split()
)
# What makes a question indirect, in folded words joined by spaces.
ASKING = regex.compile(
    r"(?:(?:can|could|would) you (?:please )?(?:tell me|explain)|do you know|i wonder"
    r"|i (?:(?:would|'d) like|want) to know) (?:(?:if|whether) |(?=(?:wh(?:o|at|y|en|ere|ich|ose)|how) ))"
)
QUESTION_WORDS = frozenset("who why when where how".split())

_OPPOSITES = """
    before/after above/below over/under more/less more/fewer most/least with/without up/down on/off inside/outside
    always/sometimes all/some many/few first/last next/last early/late good/bad high/low big/small large/small
    long/short fast/slow quick/slow hot/cold warm/cold old/new old/young easy/hard easy/difficult cheap/expensive
    strong/weak rich/poor full/empty wet/dry clean/dirty safe/dangerous true/false right/wrong same/different
    happy/sad heavy/light loud/quiet positive/negative public/private maximum/minimum north/south east/west
    yesterday/tomorrow today/tomorrow today/yesterday morning/evening day/night man/woman
    rise/fall rise/drop increase/decrease increase/reduce raise/lower raise/cut grow/shrink gain/lose win/lose
    find/lose buy/sell lend/borrow give/take send/receive open/close open/shut start/stop start/end begin/end
    start/finish arrive/leave accept/reject approve/reject allow/forbid add/remove love/hate like/hate pass/fail
    succeed/fail remember/forget hire/fire push/pull import/export include/exclude enable/disable upload/download
    support/oppose profit/loss live/die if/unless
"""
OPPOSITES = frozenset(
    pair for entry in _OPPOSITES.split() for a, b in [map(stem, entry.split("/"))] for pair in ((a, b), (b, a))
)
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "non-")
