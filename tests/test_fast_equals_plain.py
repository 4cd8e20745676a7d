import runpy
from pathlib import Path

import pytest
import torch
from torch.nn import functional as F

from paraform.configuration.configuration_base import EOS, PAD
from paraform.configuration.configuration_vgvae import VGVAEConfig
from paraform.modeling import partition, shared_softmax
from paraform.modeling.modeling_vgvae import VGVAEModel
from paraform.modeling.transformer_layers import DecoderLayer

baseline = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "baseline.py"))
PlainVGVAE, padded = baseline["PlainVGVAE"], baseline["padded"]
SIZES = {"embedding_size": 10, "hidden_size": 13, "encoder_hidden_size": 7, "semantic_size": 5, "syntactic_size": 3}


def tiny(words, **changes):
    torch.manual_seed(0)
    return VGVAEModel(VGVAEConfig(vocab_size=words, mlp_size=17, num_codes=2, **SIZES, **changes))


def sentences(lengths, words):
    return [torch.randint(4, words, (length,)).tolist() for length in lengths]


@pytest.mark.parametrize("sizes", [(10**6, 10**6), (37 * 11, 37 * 6), (1, 1)])
@pytest.mark.parametrize(("terms", "scale"), [(1, 1), (2, 1), (2, 5)])
def test_the_shared_softmax_is_cross_entropy(monkeypatch, sizes, terms, scale):
    monkeypatch.setattr(shared_softmax, "_CPU_SIZES", sizes)
    torch.manual_seed(0)
    hidden, weight, rows = inputs = [
        (size * torch.randn(shape)).requires_grad_()
        for size, shape in ((scale, (6, 7, 5)), (1, (37, 5)), (scale, (6, terms, 37)))
    ]
    targets = torch.randint(37, (6, 7))
    shares = (torch.arange(7) < torch.tensor([3, 3, 3, 7, 1, 4])[:, None]) * (0.1 + torch.rand(6, 7))
    logits = (hidden @ weight.T)[:, :, None] + rows[:, None]
    losses = F.cross_entropy(logits.movedim(-1, 1), targets[..., None].expand(-1, -1, terms), reduction="none")
    plain, fast = (losses.sum(-1) * shares).sum(), shared_softmax.shared_softmax_loss(*inputs, targets, shares)
    torch.testing.assert_close(fast, plain)
    gradients = (torch.autograd.grad(3 * loss, inputs) for loss in (fast, plain))
    torch.testing.assert_close(*gradients, atol=2e-4, rtol=1e-4)


def test_training_has_the_loss_and_gradients_of_the_baseline():
    model, lengths = tiny(41).train(), [4, 9, 1, 6, 6, 2]
    plain, labels = PlainVGVAE(model), padded(sentences(lengths, 41))
    batch = {"input_ids": labels.roll(3, 0), "exemplar_input_ids": padded(sentences(lengths, 41)), "labels": labels}
    torch.manual_seed(1)
    expected = plain(**batch)
    torch.manual_seed(1)
    loss = model(**batch).loss
    (expected + loss).backward()
    torch.testing.assert_close(loss, expected)
    assert plain.gradient_error(model) < 1e-3


@pytest.mark.parametrize(("words", "beams"), [(23, 1), (23, 4), (9001, 1), (9001, 3), (9001, 10)])
def test_beam_search_has_the_outputs_of_the_baseline(words, beams):
    model = tiny(words).eval()
    with torch.no_grad():  # peaked, with an end that is likely at some steps
        for parameter in model.network.parameters():
            parameter *= 6
        model.network.output.weight[EOS] *= 2
    sources, exemplars = sentences([3, 8, 1, 5, 2, 7], words), sentences([6, 2, 1, 5, 9, 3], words)
    found = model.generate(padded(sources), exemplar_input_ids=padded(exemplars), num_beams=beams)
    plain = PlainVGVAE(model).eval()
    expected = [plain.beam_search(*pair, beams) for pair in zip(sources, exemplars, strict=True)]
    assert [[word for word in row if word != PAD] for row in found.tolist()] == expected
    assert len(set(map(len, expected))) > 1


@pytest.mark.parametrize("chunk", [1, 70, 10_000])
@pytest.mark.parametrize("scale", [1, 30])
def test_the_chunked_partition_is_logsumexp(monkeypatch, chunk, scale):
    monkeypatch.setattr(partition, "_CHUNK", chunk)
    torch.manual_seed(0)
    inputs = [(scale * torch.randn(*shape, dtype=torch.float64)).requires_grad_() for shape in [(7, 4), (23, 4), (23,)]]
    plain, fast, shares = F.linear(*inputs).logsumexp(1), partition.log_partition(*inputs), torch.rand(7).double()
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(torch.autograd.grad(fast, inputs, shares), torch.autograd.grad(plain, inputs, shares))


def test_attention_is_the_same_with_and_without_gradients():
    torch.manual_seed(0)
    layer, hidden, source = DecoderLayer(8, 2, 16, 0.0), torch.randn(2, 5, 8), torch.randn(2, 3, 8)
    mask = torch.tensor([[True, True, False], [True, True, True]])
    trained = layer.decode(hidden, layer.cross_attention.memory(source), mask, None)
    with torch.no_grad():
        torch.testing.assert_close(layer.decode(hidden, layer.cross_attention.memory(source), mask, None), trained)
