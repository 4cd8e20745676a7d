import random

import pytest

from paraform.text.mending import article_for
from paraform.text.restore import Original, join_words
from paraform.text.words import folded_words

WRITTEN = [
    "Dr. Okafor didn't sign it.",
    "Priya did not pay the $40 fee.",
    "Update to 3.11.4 (today).",
    "The U.K. won't tax McVitie's.",
    "Zoë’s café isn’t open",
    "Zoe\u0308 ate a naïve crêpe.",
    "Titrate the buffer to pH 7.",
    "iPhone sales fell 3.5% in Q3—again.",
    "“Don’t,” she said, “it’s ‘mine’.”",
    'He asked, "Why?" and left. Then I did.',
    "Mail ana.b+x@example.org or see https://example.org/A_b?x=1&y=Z.",
    "Run `git reset --hard HEAD~1` with --force, then call os.getcwd().",
    "See [the Guide](docs/Guide.md) for **all** of it…",
    "It's −5 °C, or 23°F, from 9:30–10:15 a.m. in the U.S.",
    "Great job 👍🏽! Ship it 🚀🚀",
    "I can not say, and I cannot guess; we're gonna see.",
    "The players' bus cost €1,200.50 and 10\xa0kg of rice.",
    "DO NOT OPEN A DOOR.",
    "Do NOT tell IT that it is down.",
    "i think priya's right",
    "npm failed on Friday.",
    "Note: The file C:\\Temp\\a.txt is a historic one?!",
    "İzmir and Straße and 東京 are fine.",
]


@pytest.mark.parametrize("text", WRITTEN)
def test_a_sentence_comes_back_as_written(text):
    original = Original(text)
    assert original.restore(original.folded) == text


def test_round_trip_of_random_sentences():
    chance = random.Random(0)
    chunks = [chunk for text in WRITTEN for chunk in text.split(" ")]
    for _ in range(500):
        text = " ".join(chance.choices(chunks, k=chance.randint(1, 12)))
        original = Original(text)
        assert original.restore(original.folded) == text


def test_shuffled_words_keep_every_protected_phrase_as_written():
    chance = random.Random(1)
    kept = ["McVitie", "pH 7", "$40", "3.11.4", "`a.B( x )`", "Zoë", "https://example.org/A_b", "12%", "@Sam_1"]
    for _ in range(200):
        phrases = chance.sample(kept, 4)
        original = Original("We saw " + " and ".join(phrases) + ".")
        blocks = [*original.protected, ["we"], ["saw"], ["and"], [","], ["n't"], ["'s"], ["("]]
        chance.shuffle(blocks)
        text = original.restore([word for block in blocks for word in block])
        assert all(phrase in text for phrase in phrases), text


@pytest.mark.parametrize(
    ("source", "words", "expected"),
    [
        ("Dr. Okafor didn't sign it.", "why did n't dr. okafor sign it ?", "Why didn't Dr. Okafor sign it?"),
        ("The dog bit Priya.", "priya was bitten by the dog .", "Priya was bitten by the dog."),
        ("Priya paid the $40 fee.", "the $ 40 fee was paid by priya .", "The $40 fee was paid by Priya."),
        ("Mark called.", "it was mark who called .", "It was Mark who called."),
        ("Mark the box.", "please mark the box .", "Please mark the box."),
        ("Titrate it to pH 7.", "ph 7 is what i titrate it to .", "pH 7 is what I titrate it to."),
        ("We sell the iPhone.", "iphone is what we sell .", "iPhone is what we sell."),
        ("We left in May.", "we may have left in may .", "We may have left in May."),
        ("Tell IT now.", "it is time to tell it now .", "It is time to tell IT now."),
        ("We left.", "we left on monday . then we ate .", "We left on Monday. Then we ate."),
        ("Zoë’s café is shut", "zoë 's café is n't open", "Zoë’s café isn’t open"),
        ("“Stop,” he said.", 'he said , " stop . "', "He said, “Stop.”"),
        ('He said, "Go home."', '" go home , " he said .', '"Go home," he said.'),
        ("She asked why.", '" why ? " she asked .', '"Why?" she asked.'),
        ("The U.K. won't tax it.", "it wo n't be taxed by the u.k. .", "It won't be taxed by the U.K."),
        ("We ran—it was late.", "it was late -- we ran .", "It was late—we ran."),
        ("Use `ls -A` here.", "here , use ' ls - a ' .", "Here, use `ls -A`."),
        ("Ask ana@example.org now.", "ana@example.org can be asked .", "ana@example.org can be asked."),
        ("We won today! 🎉", "today we won !", "Today we won! 🎉"),
        ("the soup was cold .", "the soup was very cold .", "the soup was very cold."),
        ("He said `` no '' -LRB- twice -RRB- .", 'he said " no " ( twice ) .', 'He said "no" (twice).'),
        ("A DOG BIT ME.", "i was bitten by a dog .", "I WAS BITTEN BY A DOG."),
        ("two  gaps\there ", "here two gaps", "here two gaps"),
        ("It was\n> very late.", "it was very late .", "It was very late."),
        # Contractions
        ("I can't go.", "i ca not go .", "I cannot go."),
        ("I can't go.", "ca i go ?", "Can I go?"),
        ("I won't go.", "i will n't go .", "I won't go."),
        ("I won't go.", "wo i n't go ?", "Will I not go?"),
        ("It isn't me.", "i am n't it .", "I am not it."),
        ("It isn't me.", "am n't i it ?", "Aren't I it?"),
        ("It's late.", "'s it late ?", "Is it late?"),
        ("He's there.", "there he 's .", "There he is."),
        ("They're late.", "the trains 're late .", "The trains are late."),
        ("It's been fixed.", "what , then , 's been fixed ?", "What, then, has been fixed?"),
        ("Ana's car left.", "the 's car of ana left .", "The car of Ana left."),
        ("AI can't help.", "we ca n't be helped by ai .", "We can't be helped by AI."),
        ("I'm gonna go.", "i 'm gon to go .", "I'm going to go."),
        # Articles and stray marks
        ("It was a storm.", "it was a awful storm .", "It was an awful storm."),
        ("An old car left.", "an car left .", "A car left."),
        ("Plan A failed.", "plan a is over .", "Plan A is over."),
        ("We left (late).", ", we left ) late , .", "We left late."),
        ('It was "fine".', '" it was fine .', "It was fine."),
        ("We left.", "", ""),
    ],
)
def test_moved_words_are_written_properly(source, words, expected):
    assert Original(source).restore(words.split()) == expected


def test_inserted_words_are_written_as_typed():
    words = folded_words("the soup at mcdonald's was $5 .")
    assert Original("The soup was cold.").restore(words, ["McDonald's", "$5"]) == "The soup at McDonald's was $5."


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("Priya did not pay the $40 fee.", "priya|$ 40"),
        ("Dr. Okafor didn't sign it.", "dr. okafor"),
        ("The U.K. won't tax McVitie's.", "u.k.|mcvitie"),
        ("Titrate the buffer to pH 7.", "ph 7"),
        ("Customers want refunds, and I do NOT.", ""),
        ("Call Priya on Monday.", "priya|monday"),
        ("Yesterday Tom met Tom.", "tom"),
        ("New York raised $4.2 million on 3 March.", "new york|$ 4.2 million|3 march"),
        ("In 2020 Ana left the Bank of England.", "2020|ana|bank of england"),
        ("Bill paid two of them 5 mg.", "bill|two|5 mg"),
        ("Will you come?", ""),
        ("Figure 2 shows it.", "figure 2"),
        ("University of Oslo staff left.", "university of oslo"),
        ("Apple sued Microsoft.", "apple|microsoft"),
        ("Photosynthesis needs light.", ""),
        ("Pass --dry-run to `Make all` in setup.cfg.", "-- dry-run|' make all '|setup.cfg"),
        ("it costs $ 40 , or 5 % .", "$ 40|5 %"),
        ("WE MET PRIYA TODAY.", "priya"),
    ],
)
def test_protected_phrases(text, phrases):
    assert "|".join(map(" ".join, Original(text).protected)) == phrases


def test_articles_go_by_sound():
    for word in "hour egg FBI MRI 8 11 18,000 80% X-ray umbrella unimportant éclair mRNA iPhone".split():
        assert article_for(word) == "an", word
    for word in "house user European one-off NASA UK 110 5 unit U.S. year pH".split():
        assert article_for(word) == "a", word


def test_join_words():
    words = "`` I ca n't , '' said the players ' coach -LRB- $ 5 , 10 % -RRB- ."
    assert join_words(words.split()) == "\"I can't,\" said the players' coach ($5, 10%)."
