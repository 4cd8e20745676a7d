"""What a pretrained rewriter reads: the exemplar's skeleton, then the source. Trained adapters depend on this text."""

from collections.abc import Sequence

from paraform.text.tags import FUNCTION_WORDS

# Each is a single token of common vocabularies, and none is likely in a user's sentence.
_STAND_INS = {
    "NN": "noun",
    "NNS": "plural",
    "NNP": "Name",
    "NNPS": "Name",
    "CD": "digit",
    "JJ": "adjective",
    "JJR": "comparative",
    "JJS": "utmost",
    "RB": "manner",
    "RBR": "comparative",
    "RBS": "utmost",
    "VB": "verb",
    "VBP": "present",
    "VBZ": "verbs",
    "VBD": "tense",
    "VBG": "ing",
    "VBN": "passive",
    "IN": "prep",
    "RP": "particle",
    "UH": "uh",
}


def prompt(source: str, exemplar_words: Sequence[str], exemplar_tags: Sequence[str]) -> str:
    """In the skeleton, a stand-in for its tag replaces each content word, so that the topic cannot leak."""
    skeleton = (
        word if word in FUNCTION_WORDS else _STAND_INS.get(tag, "etc")
        for word, tag in zip(exemplar_words, exemplar_tags, strict=True)
    )
    return f"form: {' '.join(skeleton)} rewrite: {source}"
