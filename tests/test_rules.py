import random

import pytest

from paraform.text.forms import FORMS, has_form
from paraform.text.rules import rewrites
from paraform.text.tags import TAGS
from paraform.text.trees import Tree, read_tree

DOG, CATS = "(NP (DT The) (NN dog))", "(NP (DT the) (NNS cats))"
SHE, WE, IT = "(NP (PRP she))", "(NP (PRP we))", "(NP (PRP it))"
FRIDAY = "(PP (IN on) (NP (NNP Friday)))"
SNOWED, LEFT = f"(S {IT} (VP (VBD snowed)))", f"{WE} (VP (VBD left))"


def said(body):
    return f"(S {body} (. .))"


def made(tree, form):
    return [" ".join(words) for name, words, _ in rewrites(read_tree(tree)) if name == form]


@pytest.mark.parametrize(
    "verbs, passive, question",
    [
        ("(VP (VBD bit) {})", "were bitten", "did the dog bite"),
        ("(VP (VBZ chases) {})", "are chased", "does the dog chase"),
        ("(VP (MD wo) (RB n't) (VP (VB chase) {}))", "wo n't be chased", "wo n't the dog chase"),
        ("(VP (VBZ has) (VP (VBN eaten) {}))", "have been eaten", "has the dog eaten"),
        ("(VP (VBZ 's) (VP (VBG chasing) {}))", "are being chased", "is the dog chasing"),
        ("(VP (VBD did) (RB not) (VP (VB see) {}))", "were not seen", "did the dog not see"),
        ("(ADVP (RB often)) (VP (VBZ chases) {})", "are often chased", "does the dog often chase"),
    ],
)
def test_tense_negation_and_agreement_carry_over(verbs, passive, question):
    tree = said(f"{DOG} {verbs.format(CATS)}")
    assert made(tree, "passive") == [f"the cats {passive} by the dog ."]
    assert made(tree, "question") == [f"{question} the cats ?"]


CASES = [
    ("passive", said(f"{SHE} (VP (VBZ helps) (NP (PRP me)))"), "i am helped by her ."),
    (
        "active",
        said(f"{WE} (VP (VBP are) (RB n't) (VP (VBN paid) (PP (IN by) (NP (PRP him)))))"),
        "he does n't pay us .",
    ),
    (
        "active",
        said(f"{IT} (VP (VBD was) (VP (VBN picked) (PRT (RP up)) (PP (IN by) (NP {DOG} {FRIDAY}))))"),
        "the dog picked it up on friday .",
    ),
    ("active", said(f"{IT} (VP (VBD was) (VP (VBN postponed)))"), "they postponed it ."),
    ("clause-first", said(f"{WE} (VP (VBD left) (SBAR (IN because) {SNOWED}))"), "because it snowed , we left ."),
    ("compound", said(f"{WE} (VP (VBD left) (SBAR (IN because) {SNOWED}))"), "it snowed , so we left ."),
    ("clause-last", said(f"(SBAR (IN when) {SNOWED}) (, ,) {LEFT}"), "we left when it snowed ."),
    ("clause-first", said(f"{SNOWED} (, ,) (CC but) (S {LEFT})"), "although it snowed , we left ."),
    ("clause-last", said(f"(SBAR (IN if) {SNOWED}) (, ,) (VP (VB wait))"), "wait if it snowed ."),
    ("phrase-first", said(f"{WE} (VP (VBD fed) (NP {CATS} {FRIDAY}))"), "on friday , we fed the cats ."),
    ("phrase-last", said(f"{FRIDAY} (, ,) {LEFT}"), "we left on friday ."),
    (
        "phrase-first",
        said(f"{CATS} (VP (VBP need) (NP (NN food)) (S (VP (TO to) (VP (VB grow)))))"),
        "to grow , the cats need food .",
    ),
    ("speech-last", said(f"{SHE} (VP (VBD said) (SBAR (IN that) (S {LEFT})))"), "we left , she said ."),
    ("speech-first", said(f"(S {LEFT}) (, ,) {SHE} (VP (VBD said))"), "she said we left ."),
    ("cleft", said(f"{DOG} (VP (VBD bit) {CATS})"), "it was the dog that bit the cats ."),
    ("cleft", said(f"{WE} (VP (VBP need) (NP (DT a) (NN van)))"), "what we need is a van ."),
    ("statement", f"(SQ (VBZ Does) {SHE} (VP (VB carry) {IT}) (. ?))", "she carries it ."),
    ("passive", f"(SQ (VBD Did) {DOG} (VP (VB bite) {CATS}) (. ?))", "were the cats bitten by the dog ?"),
    (
        "indirect",
        f"(SBARQ (WHADVP (WRB Why)) (SQ (VBD did) {SHE} (VP (VB go))) (. ?))",
        "can you tell me why she went ?",
    ),
    ("modal", said(f"{SHE} (VP (MD must) (VP (VB go)))"), "she has to go ."),
    ("modal", said(f"{SHE} (VP (VBZ wants) (S (VP (TO to) (VP (VB go)))))"), "she would like to go ."),
    ("question", said(f"(INTJ (UH Please)) (VP (VB feed) {CATS})"), "could you please feed the cats ?"),
    (
        "statement",
        f"(SBARQ (WHADVP (WRB How)) (SQ (VBP do) (NP (PRP I)) (VP (VB feed) {CATS})) (. ?))",
        "i would like to know how to feed the cats .",
    ),
    ("exclamation", said(f"(VP (VBP Thank) (NP (PRP you)) (PP (IN for) {CATS}))"), "thanks for the cats ."),
    (
        "indirect",
        "(SBARQ (WHNP (WP What)) (SQ (VBZ is) (NP (DT the) (JJS best) (NN way) (RB home))) (. ?))",
        "can you tell me the best way home ?",
    ),
    ("objects", said(f"{WE} (VP (VBD sent) (NP (PRP her)) {CATS})"), "we sent the cats to her ."),
    ("adverb", said(f"{WE} (ADVP (RB quickly)) (VP (VBD fed) {CATS})"), "we fed the cats quickly ."),
    (
        "plain",
        said(f"(S (VP (TO To) (VP (VB help)))) (, ,) (VP (VB feed) {CATS})"),
        "feed the cats to help .",
    ),
    ("please", said(f"(INTJ (UH Please)) (VP (VB feed) {CATS})"), "feed the cats , please ."),
    ("there", said(f"(NP (DT A) (NN fly)) (VP (VBZ is) (PP (IN on) {IT}))"), "there is a fly on it ."),
    (
        "extraposed",
        said(f"(S (VP (VBG Feeding) {CATS})) (VP (VBZ is) (ADJP (JJ easy)))"),
        "it is easy to feed the cats .",
    ),
    ("passive", said(f"{DOG} (VP (VBP ate) {CATS})"), "the cats were eaten by the dog ."),  # a wrong tag
]


@pytest.mark.parametrize("form, tree, expected", CASES)
def test_rewrite(form, tree, expected):
    assert made(tree, form)[0] == expected
    for name, words, tags in rewrites(read_tree(tree)):
        assert len(words) == len(tags) and set(tags) <= set(TAGS)
        assert name not in FORMS or has_form(name, words, tags), (name, words)


@pytest.mark.parametrize(
    "form, tree",
    [
        ("passive", said(f"{DOG} (VP (VBZ resembles) {CATS})")),
        ("passive", said(f"{DOG} (VP (VBD washed) (NP (PRP itself)))")),
        ("passive", said(f"{DOG} (VP (VBD chased) (NP (PRP$ its) (NN tail)))")),
        ("passive", said(f"(NP (NN Nobody)) (VP (VBD fed) {CATS})")),
        ("passive", said("(NP (DT The) (NN race)) (VP (VBD took) (NP (NN place)))")),
        ("active", said(f"{IT} (VP (VBD was) (VP (VBN sent) (PP (IN by) (NP (NNP Friday)))))")),
        ("clause-first", said(f"{WE} (VP (VBD asked) (SBAR (IN if) {SNOWED}))")),
        ("clause-last", said(f"(SBAR (IN when) (S (NP (NNP Ann)) (VP (VBD came)))) (, ,) {SHE} (VP (VBD sat))")),
        ("speech-last", said(f"{SHE} (VP (VBD did) (RB n't) (VP (VB say) (SBAR {SNOWED})))")),
        ("phrase-first", said(f"{IT} (VP (VBZ is) {FRIDAY})")),
    ],
)
def test_no_rewrite_where_it_would_be_wrong(form, tree):
    assert made(tree, form) == []


def test_a_move_and_a_change_of_voice_combine():
    assert made(said(f"{DOG} (VP (VBD bit) {CATS} {FRIDAY})"), "passive") == [
        "the cats were bitten by the dog on friday .",
        "on friday , the cats were bitten by the dog .",
    ]


def test_damaged_trees_never_raise_and_are_left_as_they_were():
    chance, rewritten = random.Random(0), 0
    for _ in range(4000):
        tree = read_tree(chance.choice(CASES)[1])
        nodes = [node for node, entering in tree.walk() if entering and node.children]
        node, donor = chance.choice(nodes), read_tree(chance.choice(CASES)[1])
        at = chance.randrange(len(node.children))
        graft = chance.choice([part for part, entering in donor.walk() if entering][1:])
        siblings = node.children[at].children or [graft]
        node.children[at : at + 1] = chance.choice([[graft], siblings, [graft, node.children[at]], siblings[:1]])
        before = str(tree)
        rewritten += bool(rewrites(tree))
        assert str(tree) == before
    assert rewritten > 500
    assert rewrites(Tree("ROOT")) == rewrites(read_tree("(S (NP) (VP))")) == []


def wanting(verbs, rest="(VP (VB bark))"):
    return said(f"{DOG} {verbs.format(f'(S (VP (TO to) {rest}))')}")


@pytest.mark.parametrize(
    "form, tree, expected",
    [
        ("extraposed", wanting("(VP (VBZ seems) {})"), ["it seems that the dog barks ."]),
        ("extraposed", wanting("(VP (VBZ is) (ADJP (JJ likely) {}))"), ["it is likely that the dog will bark ."]),
        (
            "extraposed",
            wanting("(VP (VBZ is) (ADJP (JJ easy) {}))", "(VP (VB find))"),
            ["it is easy to find the dog ."],
        ),
        ("extraposed", wanting("(VP (VBZ is) (ADJP (JJ eager) {}))", "(VP (VB find))"), []),
        (
            "plain",
            said("(NP (NNP Rex)) (VP (VBZ is) (NP (PRP$ my) (NN dog)))"),
            ["my dog is rex ."],
        ),
        ("plain", said("(NP (NNP Rex)) (VP (VBZ is) (NP (DT a) (NN dog)))"), []),
        (
            "there",
            said("(NP (DT The) (NN town)) (VP (VBD had) (NP (CD two) (NNS parks)))"),
            ["there were two parks in the town ."],
        ),
        ("there", said(f"{DOG} (VP (VBD had) (NP (CD two) (NNS ears)))"), []),
        (
            "plain",
            said(f"{DOG} (VP (VBZ is) (ADJP (JJ old) (CC but) (JJ quick)))"),
            ["though old , the dog is quick ."],
        ),
    ],
)
def test_what_something_is_has_or_seems_to_do(form, tree, expected):
    assert made(tree, form) == expected
