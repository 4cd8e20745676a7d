import pytest

from paraform.pipelines.stock import _stock, choose_exemplars, stock_sentences
from paraform.text.forms import FORMS, has_form
from paraform.text.tags import NEGATIONS, TAGS
from paraform.text.trees import Tree, read_tree

HUNTED = read_tree(
    "(S (NP (DT The) (NN owl)) (VP (VBD caught) (NP (DT a) (NN vole)) (PP (IN on) (NP (NNP Friday)))) (. .))"
)
REFUSED = read_tree("(S (NP (DT The) (NN owl)) (VP (VBD did) (RB n't) (VP (VB hoot))) (. .))")
ASKED = read_tree("(SBARQ (WHADVP (WRB Why)) (SQ (VBP do) (NP (NNS owls)) (VP (VB hoot))) (. ?))")


def test_stock_sentences_are_distinct_tagged_and_have_their_form():
    assert len(set(stock_sentences())) == len(stock_sentences()) > 500
    for exemplar in _stock().exemplars:
        assert len(exemplar.words) == len(exemplar.tags) and set(exemplar.tags) <= set(TAGS), exemplar.text
        assert exemplar.form not in FORMS or has_form(exemplar.form, exemplar.words, exemplar.tags), exemplar.text


def test_a_rule_gives_the_shape_and_the_stock_gives_the_text():
    (exemplar,) = choose_exemplars(HUNTED, "passive", 1)
    assert " ".join(exemplar.words) == "a vole was caught by the owl on friday ."
    assert exemplar.by_rule and exemplar.text in stock_sentences() and " was " in exemplar.text


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("tree", [HUNTED, REFUSED, ASKED])
def test_every_named_form_has_exemplars_in_that_form(tree, form):
    exemplars = choose_exemplars(tree, form, 2)
    assert len(exemplars) == 2
    assert all(exemplar.form == form and has_form(form, exemplar.words, exemplar.tags) for exemplar in exemplars)


@pytest.mark.parametrize("tree", [HUNTED, REFUSED, ASKED])
def test_unasked_forms_differ_and_keep_mood_and_negation(tree):
    exemplars = choose_exemplars(tree, None, 5)
    assert len({tuple(exemplar.words) for exemplar in exemplars}) == 5
    for exemplar in exemplars:
        assert exemplar.words != [word.lower() for word in tree.words()]
        assert (exemplar.words[-1] == "?") == (tree is ASKED)
        assert NEGATIONS.isdisjoint(exemplar.words) == (tree is not REFUSED)
    assert choose_exemplars(tree, None, 2) == exemplars[:2]


def test_no_words_and_unknown_forms():
    assert choose_exemplars(Tree("ROOT"), None, 3) == []
    with pytest.raises(ValueError, match="no form named 'poem'"):
        choose_exemplars(HUNTED, "poem", 1)
