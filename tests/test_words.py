import pytest

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.text.profanity import PROFANITY, is_profane
from paraform.text.words import check_sentence, fold, folded_words, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dr. Okafor didn't sign it.", "dr. okafor did n't sign it ."),
        ("The U.K. won't tax McVitie's.", "the u.k. wo n't tax mcvitie 's ."),
        ("Zoë’s café isn’t open", "zoë 's café is n't open"),
        ("Update to 3.11.4 (today).", "update to 3.11.4 ( today ) ."),
        ("“Pay $1,200.50”—at 9:30…", '" pay $ 1,200.50 " -- at 9:30 ...'),
        ("See https://example.org/a?b=1, or a.b@example.org.", "see https://example.org/a?b=1 , or a.b@example.org ."),
        ("O'Neill cannot use C++ 👍🏽", "o'neill can not use c++ 👍🏽"),
        ("two  gaps\there ", "two gaps here"),
    ],
)
def test_raw_and_tokenised_text_give_the_same_words(text, words):
    assert folded_words(text) == folded_words(words) == words.split()
    assert [fold(word) for word in split_words(text)] == words.split()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), (" \t", "empty"), (None, "must be text"), ("a\ud800", "not valid"), ("a " * 600, "600 words")],
)
def test_a_sentence_that_no_model_can_take_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        check_sentence(text)


def test_a_sentence_at_the_limit_is_taken():
    assert check_sentence("a " * MAX_WORDS) == "a " * MAX_WORDS


def test_profanity_is_found_in_any_case_and_inflection():
    assert all(map(is_profane, ["Shit", "shitting", "bitches", "FUCKED", "big-ass", "crappy"]))
    assert all(folded_words(word) == [word] for word in PROFANITY)


def test_innocent_words_are_not_profane():
    assert not any(map(is_profane, "class assess Scunthorpe shiitake cocktail hello Niger spice honky-tonk .".split()))
