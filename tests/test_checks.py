import random

import pytest

from paraform.text.checks import review
from paraform.text.restore import Original
from paraform.text.words import fold

# Tags are given here, so that these tests do not depend on the parser's weights. Any other word is a noun.
LEXICON = {
    "DT": "the a no",
    "PRP": "i me we us you he him she it they",
    "IN": "by because if from in after before than although that of",
    "TO": "to",
    "MD": "may might must can ca could will wo should",
    "RB": "not n't never so very perhaps",
    "VB": "pay go be send chase",
    "VBD": "was were did chased bit left snowed cancelled flew failed met rose fell bought said closed ate stayed",
    "VBN": "bitten paid sent",
    "VBZ": "is has",
    "VBP": "have",
    "JJ": "safe unsafe late red",
    "JJR": "taller",
    "WP": "who",
    "WRB": "why when",
    "CC": "and but",
    "CD": "two 2 3 40 50",
    "UH": "please",
    ",": ",",
    ".": ". ?",
}
TAGS = {word: tag for tag, words in LEXICON.items() for word in words.split()}


def check(source, output, keep=()):
    old, new = Original(source), Original(output)
    tags = [[TAGS.get(fold(word), "NN") for word in sentence.words] for sentence in (old, new)]
    return review(old, tags[0], new.folded, tags[1], keep)


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("Priya did not pay the $40 fee.", "The $40 fee wasn't paid by Priya."),
        ("Priya did not pay.", "Priya never paid."),
        ("The dog bit me.", "I was bitten by the dog."),
        ("The dog chased the cat.", "Was the cat chased by the dog?"),
        ("The dog chased the cat.", "Did the dog chase the cat?"),
        ("The dog chased the cat.", "It was the dog that chased the cat."),
        ("The dog chased the cat.", "It was the cat that the dog chased."),
        ("The storm closed the bridge.", "The bridge closed in the storm."),
        ("Ana bought a cat yesterday.", "Yesterday Ana bought a cat."),
        ("The dog bit the cat in Oslo.", "The cat in Oslo was bitten by the dog."),
        ("Ana said that it snowed.", "According to Ana, it snowed."),
        ("Ana met Tom.", "Tom met Ana."),
        ("We cancelled because it snowed.", "Because it snowed, we cancelled."),
        ("We cancelled because it snowed.", "It snowed, so we cancelled."),
        ("We ate before Ana left.", "Ana left after we ate."),
        ("It is not safe.", "It is unsafe."),
        ("Ana bought two cats.", "Ana bought 2 cats."),
        ("Why did Ana go?", "Can you tell me why Ana did go?"),
        ("Is it safe?", "Do you know if it is safe?"),
        ("The fee was paid.", "They paid the fee."),
        ("We must go.", "We have to go."),
        ("Please send the file.", "Could you send the file?"),
        ("Although it snowed, we left.", "It snowed, but we left."),
    ],
)
def test_a_faithful_rewrite_has_no_warning(source, output):
    assert check(source, output).warnings == []


@pytest.mark.parametrize(
    ("source", "output", "warning"),
    [
        ("Priya did not pay.", "Priya paid.", "A negation was lost."),
        ("Unless it rains, we play.", "We play if it rains.", '"unless" became "if"'),
        ("Priya paid.", "Priya didn't pay.", "A negation was added."),
        ("Ana did not go because Tom left.", "Ana did go because Tom never left.", "The negation moved"),
        ("Priya paid the $40 fee.", "The fee was paid.", 'missing: "Priya", "$40".'),
        ("Priya paid $40.", "Priya paid $50.", 'not in the source: "50"'),
        ("We flew home.", "We flew to Paris.", 'not in the source: "paris"'),
        ("The red train left the station.", "The train left.", 'Content may be missing: "red", "station".'),
        ("The train left.", "The red train left.", 'added: "red"'),
        ("Prices rose.", "Prices fell.", '"rose" became "fell"'),
        ("It is safe.", "It is unsafe.", "opposite"),
        ("We left.", "You left.", '"you" was added'),
        ("We may go.", "We must go.", '"must" was added'),
        ("We won't go.", "We did not go.", '"will" was lost'),
        ("We stayed because it snowed.", "We stayed if it snowed.", '"because" was lost'),
        ("We ate before Ana left.", "We ate. Ana left.", '"before" was lost'),
        ("According to Ana, we left.", "According Ana, we left.", 'wrong at "according Ana"'),
        ("Why did Ana go?", "When did Ana go?", 'from "why" to "when"'),
        ("Ana did not pay the fee.", "Ana was not pay the fee.", 'wrong at "was not pay"'),
        ("Ana bought the cat.", "Did Ana bought the cat?", 'wrong at "did Ana bought"'),
        ("They have paid.", "They has paid.", 'wrong at "they has"'),
        ("We left because it snowed.", "It snowed, we left because.", 'wrong at "left because."'),
        ("It snowed, but we left.", "But it snowed, we left.", 'wrong at "but it"'),
        ("We ate before Ana left.", "Ana left, we ate before Ana.", 'wrong at "before Ana"'),
        ("We bought the cat.", "The cat we bought.", 'wrong at "we bought"'),
        ("The dog bit the cat.", "The dog bit cat.", 'missing before "cat"'),
        ("We flew from Oslo.", "We flew Oslo.", '"from" may have lost'),
        ("Ana said that it snowed.", "Ana, it snowed.", 'missing: "said"'),
        ("The train left.", "The train left the train.", 'repeated: "train"'),
    ],
)
def test_a_change_of_meaning_is_named(source, output, warning):
    result = check(source, output)
    assert any(warning in text for text in result.warnings), result.warnings
    assert not any("swapped" in text for text in result.warnings)


@pytest.mark.parametrize(
    ("source", "output", "warning"),
    [
        ("The dog chased the cat.", "The cat chased the dog.", "Who does what"),
        ("The dog bit me.", "The dog was bitten by me.", "Who does what"),
        ("The dog bit me.", "The dog was bitten.", "Who does what"),
        ("Tom was bitten by the dog.", "It was Tom who bit the dog.", "Who does what"),
        ("We cancelled because it snowed.", "Because we cancelled, it snowed.", "Cause and effect"),
        ("We cancelled because it snowed.", "We cancelled, so it snowed.", "Cause and effect"),
        ("If Ana left, Tom stayed.", "Ana left if Tom stayed.", "The condition"),
        ("We ate before Ana left.", "We ate after Ana left.", "The order of events"),
        ("Ana is taller than Tom.", "Tom is taller than Ana.", "compared"),
        ("We flew from Oslo to Rome.", "We flew from Rome to Oslo.", '"from" and what follows "to"'),
        ("Ana bought 2 cats and 3 dogs.", "Ana bought 3 cats and 2 dogs.", '"2" and what follows "3"'),
    ],
)
def test_swapped_roles_are_told(source, output, warning):
    result = check(source, output)
    assert any(warning in text for text in result.warnings), result.warnings


def test_a_term_to_keep_must_be_there_whole():
    source = "We paid the Late Fee."
    assert check(source, "The late fee was paid by us.", ["Late Fee"]).warnings == []
    assert 'A term to keep is missing: "Late Fee".' in check(source, "We paid the fee late.", ["Late Fee"]).warnings


def test_shares_of_content_go_by_stem():
    result = check("The dogs bit the red cats.", "A cat was bitten by a dog in the garden of the school.")
    assert (result.kept_content, result.added_content) == (3 / 4, 2 / 5)


def test_any_words_and_tags_can_be_reviewed():
    chance = random.Random(0)
    words, tags = [*TAGS, "as", "due", "cat", "Ana", "'s", "only"], [*LEXICON, "NN", "NNS", "POS", "VBG"]
    for _ in range(1000):
        source = Original(" ".join(chance.choices(words, k=chance.randint(1, 8))))
        output = [word.lower() for word in chance.choices(words, k=chance.randint(0, 8))]
        source_tags = chance.choices(tags, k=len(source.folded))
        result = review(source, source_tags, output, chance.choices(tags, k=len(output)))
        assert 0 <= result.kept_content <= 1 and 0 <= result.added_content <= 1
        assert review(source, source_tags, source.folded, source_tags).warnings == [], source.text


def test_an_empty_rewrite_keeps_nothing():
    assert check("Why did the train go?", "").kept_content == 0
