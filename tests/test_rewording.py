import pytest

from paraform.text import rewording
from paraform.text.filling import fill
from paraform.text.rewording import reworded
from paraform.text.rules_verbs import lemma
from paraform.text.trees import read_tree


def changed(tagged, kept=()):
    words, tags = zip(*(item.split("/") for item in tagged.split()), strict=True)
    return " ".join(reworded(words, tags, kept) or [])


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("she/PRP bought/VBD a/DT car/NN", "she purchased a car"),
        ("it/PRP has/VBZ started/VBN ./.", "it has begun ."),
        ("it/PRP started/VBD ./.", "it began ."),
        ("he/PRP is/VBZ looking/VBG for/IN keys/NNS", "he is searching for keys"),
        ("the/DT kids/NNS slept/VBD", "the children slept"),
        ("i/PRP 'm/VBP sorry/JJ for/IN the/DT delay/NN", "i apologize for the delay"),
        ("we/PRP have/VBP a/DT lot/NN of/IN cats/NNS", "we have many cats"),
        ("we/PRP have/VBP a/DT lot/NN of/IN milk/NN", "we have lots of milk"),
    ],
)
def test_a_new_word_takes_the_form_of_the_old(tagged, expected):
    assert changed(tagged) == expected


@pytest.mark.parametrize(
    "tagged",
    [
        "the/DT film/NN festival/NN",  # a compound
        "they/PRP film/VBP birds/NNS",  # another part of speech
        "it/PRP started/VBN ./.",  # began or begun
        "we/PRP begin/VBP over/RP ./.",  # a particle
        "he/PRP said/VBD \"/`` almost/RB there/RB \"/''",
        "a/DT film/NN ,/, not/RB a/DT movie/NN",
    ],
)
def test_a_doubtful_change_is_not_made(tagged):
    assert not changed(tagged)


def test_kept_words_stay():
    tagged = "the/DT kids/NNS saw/VBD a/DT movie/NN"
    assert changed(tagged, [["kids"]]) == "the kids saw a film"


def test_every_entry_changes_something_and_can_be_inflected():
    for entry in (entry for entries in rewording._entries().values() for entry in entries):
        assert entry.old != entry.new, entry
        old_marks, new_marks = ({mark for _, mark in side if mark in ("V", "N")} for side in (entry.old, entry.new))
        assert old_marks == new_marks, entry
        assert all(lemma(word) == word for word, mark in entry.old + entry.new if mark == "V"), entry


SOURCE = read_tree("(S (NP (PRP$ my) (NN dog)) (VP (VBD slept) (PP (IN at) (NP (NN noon)))) (. !))")


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("(S (PP) (,) (NP) (VP (VBD)) (.))", "at noon , my dog slept !"),
        ("(SQ (VBD) (NP (PRP$) (NN)) (VP (VB) (PP)) (.))", "was my dog make at noon ?"),
        ("(S (NP) (VP) (ADVP))", "my dog slept at noon really"),
    ],
)
def test_a_template_is_filled_from_the_sentence(template, expected):
    assert " ".join(word for word, _ in fill(read_tree(template), SOURCE)) == expected


def test_a_template_of_very_many_phrases_is_not_filled():
    assert fill(read_tree(f"(S {'(NP)' * 21})"), SOURCE) is None
