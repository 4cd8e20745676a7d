from collections import Counter
from random import Random

import pytest
import torch

from paraform.configuration.configuration_base import PAD, UNKNOWN
from paraform.data.cleaning import is_faithful, share_names
from paraform.data_collators.exemplars import ExemplarMaker, Sentence
from paraform.data_collators.pointer import PointerCollator
from paraform.data_collators.reordering import jumble
from paraform.data_collators.vgvae import PaperCollator, WordNoise
from paraform.modeling.word_groups import group_words
from paraform.text.tags import tag_letters
from paraform.text.tokenizer import Vocabulary, train_tokenizer
from paraform.text.truecasing import Truecaser

TAGGED = {
    "the cat chased a mouse .": "DT NN VBD DT NN .",
    "a mouse was chased by the cat .": "DT NN VBD VBN IN DT NN .",
    "the baker sold a loaf .": "DT NN VBD DT NN .",
    "why did they go ?": "WRB VBD PRP VB .",
}
SENTENCES = [Sentence(text.split(), tag_letters(tags.split())) for text, tags in TAGGED.items()]
ROW = {"source": "the cat chased a mouse .", "target": "a mouse was chased by the cat ."}
ROW |= {"source_tags": SENTENCES[0].tags, "target_tags": SENTENCES[1].tags}


@pytest.fixture(scope="module")
def vocabulary():
    fillers = Counter({f"w{number}": 9 for number in range(400)})  # so that the nouns count as rare words
    return Vocabulary(train_tokenizer(fillers + Counter(" ".join(TAGGED).split()), 2_000)[0])


@pytest.mark.parametrize("rate", [0.0, 0.4, 1.0])
def test_word_noise_swaps_within_a_tag_at_its_rate(rate, vocabulary):
    batch = PaperCollator(vocabulary, WordNoise(vocabulary, SENTENCES, rate))([ROW] * 500, Random(0))
    assert vocabulary.decode(batch["labels"][0].tolist()) == ROW["target"].split()
    assert torch.equal(batch["input_ids"][500], batch["labels"][0])
    assert torch.equal(batch["exemplar_input_ids"] == PAD, batch["labels"] == PAD)
    nouns = Counter(vocabulary.words[word] for word in batch["exemplar_input_ids"][:500, 1].tolist())
    assert nouns.keys() <= {"cat", "mouse", "baker", "loaf"}
    assert 1 - nouns["mouse"] / 500 == pytest.approx(0.75 * rate, abs=0.06)


def test_a_mined_exemplar_has_the_form_and_another_topic():
    [found] = ExemplarMaker(SENTENCES, 0.7).mined(SENTENCES[:1], Random(0))
    assert found.words == "the baker sold a loaf .".split()


def test_pointer_batches_line_up_and_spell_only_what_can_be_copied(vocabulary):
    batch = PointerCollator(vocabulary, ExemplarMaker(SENTENCES, 0.7))([ROW] * 200, Random(0))
    num_words = max(vocabulary.words) + 1
    source, target = (group_words(batch[name], None, num_words) for name in ("input_ids", "labels"))
    assert source.ids.shape == batch["tag_ids"].shape
    assert batch["exemplar_input_ids"].shape == batch["exemplar_tag_ids"].shape
    spelt = target.ids == UNKNOWN
    assert spelt.any() and target.same(source).any(-1)[spelt].all()
    assert set(target.mask.sum(1).tolist()) == {6, 8}


def test_jumbling_keeps_content_and_the_last_mark():
    words = "the old ferry left port late because Ana lost her key .".split()
    jumbled = [jumble(words, Random(seed)) for seed in range(30)]
    assert all(set(words) - set(new) <= {"the"} and new[-1] == "." for new in jumbled)
    assert len(set(map(tuple, jumbled))) > 15


@pytest.mark.parametrize(
    ("target", "faithful"),
    [
        ("she sent 3 parcels yesterday .", True),
        ("she sent 4 parcels yesterday .", False),
        ("she never sent 3 parcels yesterday .", False),
        ("we bought 3 apples there .", False),
        ("yesterday she posted 3 parcels .", False),
    ],
)
def test_cleaning_keeps_only_faithful_pairs(target, faithful):
    assert is_faithful("yesterday she posted 3 parcels .".split(), target.split(), 0.5) == faithful


def test_a_pair_with_swapped_names_is_not_kept():
    tags = ["NNP", "VBD"]
    assert share_names((["ana", "left"], tags), (["ana", "went"], tags))
    assert not share_names((["ana", "left"], tags), (["boris", "left"], tags))


def test_truecasing_learns_from_inside_sentences():
    truecase = Truecaser(text.split() for text in ["The plan that NATO made in Oslo was the plan I liked ."])
    words, tags = "`` the nato plan suits okafor and i".split(), "`` DT NNP NN VBZ NNP CC PRP".split()
    assert " ".join(truecase(words, tags)) == "`` The NATO plan suits Okafor and I"
