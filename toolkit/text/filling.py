"""A bracketed template filled in from a sentence, which gives a form of the right length with its own small words."""

from collections import Counter
from typing import NamedTuple

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.text.rules_phrases import Token, tokens
from paraform.text.tags import BE, DO, HAVE, TAG_IDS
from paraform.text.trees import Tree

_BEAMS = 16
_MOST_HOLES = 20
_TYPICAL = dict(
    item.split("=")
    for item in """CC=and CD=two DT=the EX=there IN=in JJ=good JJR=better JJS=best MD=will NN=house NNS=things NNP=john
    NNPS=americans PDT=all POS='s PRP=it PRP$=your RB=really RBR=more RBS=most RP=up TO=to UH=oh VB=make VBD=made
    VBG=making VBN=taken VBP=know VBZ=makes WDT=which WP=what WP$=whose WRB=how ,=, :=: ``=" ''=" -LRB-=( -RRB-=)
    $=$ HYPH=-""".split()
)
_AUXILIARIES = {"VB": "be", "VBD": "was", "VBG": "being", "VBN": "been", "VBP": "are", "VBZ": "is"}
# What stands for a phrase that the sentence has none of.
_SHORTEST = {"NP": "NN", "VP": "VB", "PP": "IN NN", "ADJP": "JJ", "ADVP": "RB", "PRT": "RP", "S": "TO VB", "QP": "CD"}
_SHORTEST |= {"SBAR": "PRP VBZ", "WHNP": "WP", "WHADVP": "WRB", "INTJ": "UH", "SQ": "VBZ PRP"}


class _Filling(NamedTuple):
    cost: int
    taken: frozenset[Tree]  # the sentence's leaves that are used
    phrases: dict[Tree, list[Token]]


def _kinds(tags: list[str]) -> Counter[str]:
    return Counter(tag[:2] for tag in tags)


def _fill_phrases(holes: list[Tree], tags: list[str], source: Tree) -> _Filling:
    """Phrases of `source` that do not overlap, and that with `tags` come nearest to having the sentence's own tags."""
    wanted, beams = _kinds(source.tags()), [_Filling(0, frozenset(), {})]
    phrases = [node for node, entering in source.walk() if entering and node.children]
    for hole in holes:
        shortest = [(_TYPICAL[tag], tag) for tag in _SHORTEST.get(hole.label, "").split()]
        own = [(frozenset(node.leaves()), tokens(node)) for node in reversed(phrases) if node.label == hole.label]
        grown = []
        for beam in beams:
            for leaves, found in [*own, (frozenset(), shortest)]:
                if beam.taken.isdisjoint(leaves):
                    chosen = beam.phrases | {hole: found}
                    held = _kinds(tags + [tag for phrase in chosen.values() for _, tag in phrase])
                    cost = (held - wanted).total() + (wanted - held).total()
                    grown.append(_Filling(cost, beam.taken | leaves, chosen))
        beams = sorted(grown, key=lambda beam: beam.cost)[:_BEAMS]
    return beams[0]


def fill(template: Tree, source: Tree) -> list[Token] | None:
    """Folded words and their tags: a form to follow, and seldom a good sentence. None for a very large template."""
    nodes = [node for node, entering in template.walk() if entering]
    slots = [node for node in nodes if not node.children]
    holes = [slot for slot in slots if slot.label not in TAG_IDS]
    if len(holes) > _MOST_HOLES:
        return None
    _, taken, phrases = _fill_phrases(holes, [slot.label for slot in slots if slot.label in TAG_IDS], source)
    spare = [(leaf.word or "", leaf.label) for leaf in source.leaves() if leaf not in taken]
    helpers = {
        child
        for node in nodes
        if node.label in ("VP", "SQ", "SINV") and {"VP", "ADJP"} & {child.label for child in node.children}
        for child in node.children
        if child.label in _AUXILIARIES
    }
    asking = template.children[0].label in ("SQ", "SBARQ")
    filled: list[Token] = []
    for slot in slots:
        tag, helper = slot.label, slot in helpers
        own = [token for token in spare if token[1] == tag and (not helper or token[0] in BE | HAVE | DO)]
        if slot in phrases:
            filled += [token for token in phrases[slot] if token[1] != "."]
        elif tag == ".":
            filled.append(("?" if asking else own[-1][0] if own else ".", tag))
        elif own:
            spare.remove(own[0])
            filled.append(own[0])
        elif word := (_AUXILIARIES if helper else _TYPICAL).get(tag):
            filled.append((word, tag))
    return filled if 0 < len(filled) <= MAX_WORDS else None
