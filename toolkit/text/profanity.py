"""Profanity and slurs, which a model may repeat from its source but never bring in.

Words with a common innocent sense (hell, cock, prick, chink, tit, dyke, hoe, Dick) are left out, since the list also
filters training rows.
"""

from functools import lru_cache

import regex

from paraform.text.words import fold

_NOUNS = """
    arse arsehole ass asshat asshole asswipe badass bastard bellend blowjob cocksucker cumshot cunt dickhead dildo
    dipshit douche douchebag dumbass dumbfuck fucker fuckface fuckhead fuckup fuckwit handjob jackass jerkoff knobhead
    motherfucker mothafucka shitbag shitface shithead shithole shitload shitshow shitstorm skank slut smartass tosser
    turd twat wanker whore clusterfuck
    beaner chinaman coon coolie dago darkie fag faggot gook honkie jap kaffir kike lesbo libtard nigga niggah nigger
    paki poofter raghead redskin retard sambo shemale spic spaz squaw towelhead wetback wog wop zipperhead
"""
_VERBS = "bitch bugger bullshit crap fuck piss shit wank"
_OTHERS = """
    apeshit batshit bitchy bollocks chickenshit chinamen crappier crappiest crappy dammit damn damned damnit darky
    dogshit effing faggy fck fcking frigging fuckin fuk fukin gaddamn goddam goddammit goddamn goddamned goddamnit
    half-assed honky horseshit jizz kickass motherfuckin motherfucking pussies pussy retarded shat shite shittier
    shittiest shitty slutty sonofabitch stfu tits titties titty trannies tranny whoring wtf
"""


def _plural(word: str) -> str:
    return word + ("es" if word.endswith(("s", "ch", "z")) else "s")


def _inflections(verb: str) -> list[str]:
    stem = verb + verb[-1] if verb.endswith(("it", "ap")) else verb
    return [verb, _plural(verb), stem + "ed", stem + "ing"]


PROFANITY = frozenset(
    [
        *(form for noun in _NOUNS.split() for form in (noun, _plural(noun))),
        *(form for verb in _VERBS.split() for form in _inflections(verb)),
        *_OTHERS.split(),
    ]
)
_INNOCENT = frozenset(["honky-tonk", "spic-and-span"])


@lru_cache(50_000)
def is_profane(word: str) -> bool:
    """In any case, and also as a part of a compound such as "big-ass"."""
    word = word.lower() if word.isalpha() else fold(word)
    if word in PROFANITY or "fuck" in word:
        return True
    return not word.isalpha() and word not in _INNOCENT and not PROFANITY.isdisjoint(regex.split(r"[-/.']", word))
