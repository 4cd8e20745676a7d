"""The model, its collator, and the bound on its likelihood."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest
import torch
from transformers import AutoModel

from paraform.configuration.configuration_neural_editor import NeuralEditorConfig
from paraform.data.neighbours import NeighbourIndex
from paraform.data.neighbours_corpus import EditCorpus
from paraform.data_collators.neural_editor import NeuralEditorCollator, edit_sets
from paraform.pipelines.editor_likelihood import bound_terms, editor_likelihoods, language_model_likelihoods
from paraform.text.tokenizer import Vocabulary, train_tokenizer

SIZES = {"embedding_size": 7, "hidden_size": 10, "attention_size": 5, "agenda_size": 9, "edit_size": 6, "num_layers": 2}


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(train_tokenizer(Counter(["a", "b", "c"]), 1000)[0])


def tiny(vocabulary, **changes):
    torch.manual_seed(0)
    sizes = {"vocab_size": len(vocabulary.tokenizer), "num_words": max(vocabulary.words) + 1}
    return AutoModel.from_config(NeuralEditorConfig(**SIZES | sizes | changes)).eval().requires_grad_(False)


@pytest.mark.parametrize("copy", [False, True])
def test_search_scores_equal_teacher_forcing_alone_or_in_a_batch(vocabulary, copy):
    model = tiny(vocabulary, copy=copy)
    sentences = [["a", "zebra"], ["b", "c", "a", "b", "yak"]]
    vectors = model.sample_edits(2)
    options = {"num_beams": 3, "min_new_tokens": 3, "max_new_tokens": 6, "length_penalty": 0.0}
    found = model.generate(vocabulary.batch(sentences), edit_vector=vectors, return_dict_in_generate=True, **options)
    for row, words in enumerate(sentences):
        forced = model(vocabulary.batch([words]), labels=found.sequences[row, None], edit_vector=vectors[row, None])
        assert -forced.nll.item() == pytest.approx(found.sequences_scores[row].item(), abs=1e-3)


def test_unseen_words_are_copied_from_the_prototype_and_the_insertion(vocabulary):
    ids = tiny(vocabulary, copy=True).generate(
        vocabulary.batch([["a", "zebra"]]),
        insert_ids=vocabulary.batch([["café"]]),
        keep_ids=[[vocabulary.encode(["zebra"]), vocabulary.encode(["café"])]],
    )
    assert {"zebra", "café"} <= set(vocabulary.tokenizer.decode(ids[0], skip_special_tokens=True).split())


def test_a_saved_model_loads_through_auto_model(vocabulary, tmp_path):
    model, ids = tiny(vocabulary, copy=True), vocabulary.batch([["a", "b"]])
    model.save_pretrained(tmp_path)
    assert torch.allclose(AutoModel.from_pretrained(tmp_path)(ids, labels=ids).logits, model(ids, labels=ids).logits)


def test_the_prior_is_uniform_in_norm_and_direction(vocabulary):
    drawn = tiny(vocabulary).sample_edits(20_000)
    quartiles = drawn.norm(dim=1).quantile(torch.tensor([0.25, 0.5, 0.75, 1]))
    assert quartiles.tolist() == pytest.approx([2.5, 5, 7.5, 10], abs=0.15)
    assert drawn.mean(0).abs().max() < 0.08


@pytest.mark.parametrize("kappa", [0.0, 3.0, 100.0])
def test_the_constant_kl_is_the_mean_log_ratio_of_the_posteriors_draws(vocabulary, kappa):
    model = tiny(vocabulary, kappa=kappa)
    inserted, deleted = vocabulary.batch([["a"]] * 20_000), vocabulary.batch([["b", "c"]] * 20_000)
    drawn = model.encode_edit(inserted, deleted, sample=True)
    assert model.edit_log_ratio(inserted, deleted, drawn).mean().item() == pytest.approx(model.edit_kl(), abs=0.05)
    assert drawn.norm(dim=1).max() - drawn.norm(dim=1).min() == pytest.approx(model.config.norm_noise, abs=0.01)


def test_the_language_model_sums_to_one_over_sentences(vocabulary):
    model = tiny(vocabulary, use_prototype=False)
    model.decoder.output.bias[:] = torch.tensor([-30, -30, 5, 0, 0, 0, 0])  # it ends soon, so short sentences suffice
    sentences = [row for length in range(5) for row in itertools.product(["a", "b", "c", "zebra"], repeat=length)]
    assert np.exp(language_model_likelihoods(model, vocabulary, sentences)).sum() == pytest.approx(1, abs=1e-3)


def exact_likelihood(model, vocabulary, corpus, sentence):
    """Every prototype, and a grid over an edit vector of two dimensions."""
    norms, angles = (torch.arange(20) + 0.5) / 20 * model.config.norm_max, torch.arange(36) * math.tau / 36
    grid = torch.view_as_real(torch.polar(*torch.cartesian_prod(norms, angles).T))
    labels = vocabulary.batch([sentence] * len(grid))
    rows = [model(vocabulary.batch([words] * len(grid)), labels=labels, edit_vector=grid).nll for words in corpus]
    return torch.cat(rows).neg().exp().mean().log().item()


@pytest.mark.parametrize("copy", [False, True])
@pytest.mark.parametrize("tight", [False, True])
def test_the_bound_is_below_the_enumerated_likelihood(vocabulary, copy, tight):
    """It is tight when the posterior covers the prior and every prototype is a neighbour."""
    model = tiny(vocabulary, copy=copy, edit_size=2, kappa=1.0, norm_max=3.0, norm_noise=3.0 if tight else 1.0)
    model.agenda.weight *= 3
    corpus = [("a", "b"), ("a", "b"), ("b", "a", "c"), ("a", "c"), *([] if tight else [("c",)])]
    sentence, index = ("a", "b", "c"), NeighbourIndex(corpus)
    rng = np.random.default_rng(0)
    terms = [bound_terms(index, sentence, 2, rng) for _ in range(1000)]  # so some neighbours are sampled
    bounds = editor_likelihoods(model, vocabulary, index.sentences, [sentence] * 1000, terms)
    exact, unbiased = exact_likelihood(model, vocabulary, corpus, sentence), np.log(np.exp(bounds).mean())
    assert bounds.mean() < exact
    assert unbiased == pytest.approx(exact, abs=0.08) if tight else unbiased < exact - 0.3


def test_a_sentence_with_no_neighbour_gets_no_probability(vocabulary):
    index = NeighbourIndex([("a", "b")])
    terms = [bound_terms(index, ("c",), 10, np.random.default_rng(0))]
    assert editor_likelihoods(tiny(vocabulary), vocabulary, index.sentences, [("c",)], terms).tolist() == [-math.inf]


def test_edit_sets_are_set_differences_less_stop_words():
    assert edit_sets(["the", "tea", "was", "good"], ["tea", "is", "so", "so", "good"], {"is"}) == (
        ["so"],
        ["the", "was"],
    )


def test_the_collator_pairs_a_target_with_its_neighbour(vocabulary):
    corpus = EditCorpus()
    corpus.add_neighbours([[("a", "b"), ("a", "b", "c")]], [], 0.5)
    collate = NeuralEditorCollator(NeuralEditorConfig(identity_rate=0.1), vocabulary, corpus)
    batch = collate([{"sentence": 1}] * 1000, random.Random(0))
    columns = [batch[name].tolist() for name in ("input_ids", "labels", "insert_ids", "delete_ids")]
    rows = Counter(tuple("".join(vocabulary.decode(ids)) for ids in row) for row in zip(*columns, strict=True))
    assert rows.keys() == {("ab", "abc", "c", ""), ("abc", "abc", "", "")}
    assert 70 < rows["abc", "abc", "", ""] < 130


@pytest.mark.parametrize("changes", [{"edit_size": 5}, {"norm_noise": 11.0}, {"copy": True, "use_prototype": False}])
def test_impossible_configs_are_refused(changes):
    with pytest.raises(ValueError, match=next(iter(changes))):
        NeuralEditorConfig(**changes)
