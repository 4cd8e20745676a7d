"""The search, on a toy decoder whose every sentence can be scored by hand."""

import itertools
import math
from collections import Counter

import pytest
import torch

from paraform.modeling.constraints import Constraints, pad_phrases
from paraform.modeling.search import beam_search, sample, top_k
from paraform.modeling.stepping import Stepper

PAD, BOS, EOS, WORDS = 0, 1, 2, (3, 4, 5)


def tables(seed, batch=3):
    """Log-probabilities of a token, given the two before it."""
    return (1.5 * torch.randn(batch, 6, 6, 6, generator=torch.Generator().manual_seed(seed))).log_softmax(-1)


def stepper(table):
    def advance(tokens, context, cache):
        before, cache["last"] = cache.get("last", tokens), tokens
        return context[torch.arange(len(tokens))[:, None], before, tokens]

    return Stepper(advance, table)


def rules(lengths, **more):
    return Constraints(EOS, torch.tensor(lengths), suppressed=torch.tensor([PAD, BOS]), **more)


def log_probability(table, words):
    path = [BOS, BOS, *words, EOS]
    return sum(float(table[step]) for step in zip(path, path[1:], path[2:], strict=False))


def words_of(tokens):
    return tuple(tokens.tolist()[: tokens.tolist().index(EOS)])


def search(table, constraints, beams, returned, **more):
    return beam_search(stepper(table), constraints, bos=BOS, pad=PAD, num_beams=beams, num_returned=returned, **more)


def test_a_copy_penalty_is_paid_for_each_pair_of_the_source():
    table, sources, penalties = tables(4, 2), [(BOS, 3, 4, 5), (BOS, 5, 3, PAD)], [1.5, 0.5]
    constraints = rules([3, 3], source=torch.tensor(sources), copy_penalties=torch.tensor(penalties))
    found = search(table, constraints, 64, 10, length_penalty=0.0)
    for row, (source, penalty) in enumerate(zip(sources, penalties, strict=True)):
        for tokens, score in zip(found.tokens[row], found.scores[row], strict=True):
            words = words_of(tokens)
            copied = sum(pair in itertools.pairwise(source) for pair in itertools.pairwise((BOS, *words)))
            assert float(score) == pytest.approx(log_probability(table[row], words) - penalty * copied, abs=1e-4)


@pytest.mark.parametrize(("size", "k"), [(3, 5), (100, 7), (5000, 4), (64 * 90, 20), (50_001, 20)])
def test_top_k_is_torchs(size, k):
    values = torch.randn(3, size, generator=torch.Generator().manual_seed(size))
    values[0, -1], values[1, : min(k, size)] = 9, torch.arange(min(k, size)) + 9.0
    best, places = top_k(values, k)
    expected = values.topk(min(k, size))
    assert torch.equal(best[:, :size], expected.values) and torch.equal(places[:, :size], expected.indices)
    assert (best[:, size:] == -math.inf).all()


@pytest.mark.parametrize("penalty", [0.0, 1.0])
@pytest.mark.parametrize(
    ("more", "allowed"),
    [
        ({}, lambda words: True),
        ({"min_length": 2}, lambda words: len(words) >= 2),
        ({"banned": torch.full((3, 1), 4)}, lambda words: 4 not in words),
        ({"no_repeat_ngram_size": 2}, lambda words: len(set(itertools.pairwise(words))) >= len(words) - 1),
    ],
)
def test_a_wide_beam_finds_the_best_allowed_sentences(more, allowed, penalty):
    table, lengths = tables(0), [4, 3, 4]
    found = search(table, rules(lengths, **more), 128, 3, length_penalty=penalty)
    for own, limit, tokens, scores in zip(table, lengths, *found, strict=True):
        every = (words for length in range(limit + 1) for words in itertools.product(WORDS, repeat=length))
        scored = {words: log_probability(own, words) / (len(words) + 1) ** penalty for words in filter(allowed, every)}
        best = sorted(scored, key=scored.get, reverse=True)[:3]
        assert [words_of(row) for row in tokens] == best
        assert scores.tolist() == pytest.approx([scored[words] for words in best], abs=1e-4)


@pytest.mark.parametrize("beams", [1, 3])
def test_a_kept_phrase_is_in_every_result_and_not_in_its_score(beams):
    table = tables(1)
    found = search(table, rules([2, 4, 9], kept=pad_phrases([[[5, 3]]] * 3, "cpu")), beams, 1, length_penalty=0.0)
    for own, [tokens], [score] in zip(table, *found, strict=True):
        assert (5, 3) in itertools.pairwise(words_of(tokens))
        assert score.item() == pytest.approx(log_probability(own, words_of(tokens)), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_a_sentence_has_the_same_results_alone_and_in_a_batch(seed):
    table, lengths, beams = tables(seed, 5), [9, 2, 6, 12, 4], 1 + seed % 4
    uniforms = torch.rand(5, beams, 13, generator=torch.Generator().manual_seed(seed))

    def results(rows):
        drawn = sample(stepper(table[rows]), rules(lengths[rows]), uniforms[rows], bos=BOS, pad=PAD)
        searched = search(table[rows], rules(lengths[rows]), beams, beams)
        return [
            [*map(words_of, one), *map(words_of, other)]
            for one, other in zip(searched.tokens, drawn.tokens, strict=True)
        ]

    assert results(slice(None)) == [results(slice(row, row + 1))[0] for row in range(5)]


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({}, [0.5, 0.3, 0.2]),
        ({"temperature": 0.5}, [0.25, 0.09, 0.04]),
        ({"top_k": 2}, [0.5, 0.3, 0]),
        ({"top_p": 0.6}, [0.5, 0.3, 0]),
        ({"top_p": 0.4}, [1, 0, 0]),
    ],
)
def test_samples_follow_the_distribution(options, weights):
    table = (torch.tensor([1, 1, 1, 0.5, 0.3, 0.2]) / 4).log().expand(1, 6, 6, 6)
    uniforms = torch.rand(1, 4000, 2, generator=torch.Generator().manual_seed(0))
    found = sample(stepper(table), rules([1], min_length=1), uniforms, bos=BOS, pad=PAD, **options)
    counts = Counter(map(words_of, found.tokens[0]))
    assert [counts[(word,)] / 4000 for word in WORDS] == pytest.approx([w / sum(weights) for w in weights], abs=0.025)
