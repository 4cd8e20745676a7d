from collections import Counter

import pytest
import torch
from transformers import AutoModel, GenerationConfig

from paraform import VGVAEConfig
from paraform.configuration.configuration_base import EOS, PAD, UNKNOWN
from paraform.modeling.word_groups import copy_ids
from paraform.text.tokenizer import train_tokenizer
from paraform.text.words import folded_words

SOURCES = ["Go home.", "The old ferry left the harbour late because Zoë lost the key.", "They could fire us."]
EXEMPLARS = ["Why did she leave?", "He may get hurt.", "Since you asked, I came to the harbour in the old ferry."]
TINY = {"embedding_size": 10, "encoder_hidden_size": 7, "hidden_size": 16, "mlp_size": 9, "intermediate_size": 13}
TINY |= {"semantic_size": 5, "syntactic_size": 6, "num_positions": 8}
DECODERS = ["paper", "init", "concat", "swap", "pointer"]


@pytest.fixture(scope="module")
def tokenizer():
    counts = Counter(word for text in SOURCES + EXEMPLARS for word in folded_words(text) if word != "zoë")
    tokenizer, tokenizer.num_words = train_tokenizer(counts, 1_000)
    return tokenizer


def build(preset, tokenizer, **changes):
    torch.manual_seed(0)
    sizes = {"vocab_size": len(tokenizer), "num_words": tokenizer.num_words, "form_word_ids": [4, 5, 6]}
    return AutoModel.from_config(VGVAEConfig.from_preset(preset, **TINY | sizes | changes)).eval()


def ids(tokenizer, texts, **options):
    return tokenizer(texts, padding=True, return_tensors="pt", **options).input_ids


def rows(tensor):
    return [[token for token in row if token != PAD] for row in tensor.tolist()]


@pytest.mark.parametrize("preset", VGVAEConfig.presets)
def test_every_preset_learns_a_batch(preset, tokenizer):
    model = build(preset, tokenizer).train()
    sources = ids(tokenizer, SOURCES)
    batch = {"input_ids": sources, "labels": ids(tokenizer, EXEMPLARS)}
    batch["tag_ids"] = model._words(sources).ids % 40
    optimizer, losses = torch.optim.Adam(model.parameters(), 0.005), []
    for _ in range(12):
        optimizer.zero_grad()
        loss = model(**batch).loss
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] < losses[0] - 0.3
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


def test_the_loss_is_the_weighted_sum_of_its_terms(tokenizer):
    model = build("paper", tokenizer, semantic_kl_weight=0.3, syntactic_kl_weight=0.07, position_loss_weight=2.0)
    out = model(ids(tokenizer, SOURCES), labels=ids(tokenizer, EXEMPLARS))
    terms = out.reconstruction_loss + 0.3 * out.semantic_kl + 0.07 * out.syntactic_kl + 2 * out.position_loss
    assert out.loss.item() == pytest.approx(terms.item())
    assert min(out.semantic_kl, out.syntactic_kl, out.position_loss) > 0


def test_without_the_paraphrase_loss_the_partner_is_not_used(tokenizer):
    labels = ids(tokenizer, EXEMPLARS)
    for preset, differs in (("no-prl", False), ("plain", True)):
        model = build(preset, tokenizer)
        first, second = (model(ids(tokenizer, texts), labels=labels).loss for texts in (SOURCES, SOURCES[::-1]))
        assert (first != second) == differs


@pytest.mark.parametrize("preset", DECODERS)
def test_search_scores_equal_teacher_forcing(preset, tokenizer):
    model, sources, exemplars = build(preset, tokenizer), ids(tokenizer, SOURCES), ids(tokenizer, EXEMPLARS)
    keep = [[], [tokenizer("Zoë").input_ids], []]
    found = model.generate(
        sources, exemplar_input_ids=exemplars, num_beams=3, keep_ids=keep, return_dict_in_generate=True
    )
    log_probs = model(sources, exemplar_input_ids=exemplars, labels=found.sequences).logits.log_softmax(-1)
    words = copy_ids(model._words(found.sequences), model._words(sources), model.config.num_words)
    for row, target in enumerate(rows(words)):
        forced = log_probs[row, range(len(target) + 1), [*target, EOS]].mean()
        assert found.sequences_scores[row].item() == pytest.approx(forced.item(), abs=1e-4)
    texts = tokenizer.batch_decode(found.sequences, skip_special_tokens=True)
    assert ("zoë" in texts[1]) == (preset == "pointer")
    assert preset == "pointer" or UNKNOWN not in found.sequences


def test_the_pointers_loss_is_that_of_its_logits(tokenizer):
    model, sources = build("pointer", tokenizer), ids(tokenizer, SOURCES[1:2])
    labels = ids(tokenizer, ["Zoë lost the ferry."])
    out = model(sources, labels=labels)
    target = [*copy_ids(model._words(labels), model._words(sources), model.config.num_words)[0].tolist(), EOS]
    assert out.reconstruction_loss.item() == pytest.approx(-out.logits[0, range(6), target].mean().item(), abs=1e-4)


@pytest.mark.parametrize("preset", DECODERS)
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_batch_gives_the_rows_of_single_calls(preset, side, tokenizer):
    model, options = build(preset, tokenizer), {"num_beams": 3, "num_return_sequences": 2}
    sources, exemplars = (ids(tokenizer, texts, padding_side=side) for texts in (SOURCES, EXEMPLARS))
    single = [
        row
        for source, exemplar in zip(SOURCES, EXEMPLARS, strict=True)
        for row in rows(model.generate(ids(tokenizer, source), exemplar_input_ids=ids(tokenizer, exemplar), **options))
    ]
    assert rows(model.generate(sources, exemplar_input_ids=exemplars, **options)) == single


def test_generate_takes_y_and_z(tokenizer):
    model, sources, exemplars = build("paper", tokenizer), ids(tokenizer, SOURCES), ids(tokenizer, EXEMPLARS)
    y, z = model.encode_semantics(sources), model.encode_syntax(exemplars)
    assert torch.allclose(y.norm(dim=1), torch.ones(3)) and z.shape == (3, 6)
    options = {"max_new_tokens": 6, "return_dict_in_generate": True}
    from_ids = model.generate(sources, exemplar_input_ids=exemplars, **options).sequences_scores
    assert torch.equal(model.generate(y=y, z=z, **options).sequences_scores, from_ids)
    assert not torch.equal(model.generate(y=-y, z=z, **options).sequences_scores, from_ids)


def test_sampling_follows_its_generator_and_leaves_the_global_state(tokenizer):
    model, sources = build("pointer", tokenizer), ids(tokenizer, SOURCES)
    config, state = GenerationConfig(do_sample=True, temperature=3.0, top_p=0.95), torch.get_rng_state()

    def draw(seed):
        generator = torch.Generator().manual_seed(seed)
        return rows(model.generate(sources, exemplar_input_ids=sources, generation_config=config, generator=generator))

    assert draw(3) == draw(3) != draw(4)
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"repetition_penalty": 1.2}, "repetition_penalty"),
        ({"generation_config": GenerationConfig(num_beams=4, num_beam_groups=2)}, "num_beam_groups"),
        ({"num_beems": 3}, "num_beems"),
        ({"copy_penalty": [1.0] * 9}, "copy_penalty"),
        ({"temperature": 0.5}, "do_sample"),
        ({"num_beams": 2, "num_return_sequences": 3}, "num_return_sequences"),
        ({"num_beams": 10**6}, "num_beams"),
        ({"exemplar_input_ids": None}, "exemplar_input_ids or z"),
    ],
)
def test_generate_refuses_what_it_cannot_do(options, cause, tokenizer):
    sources = ids(tokenizer, SOURCES)
    with pytest.raises(ValueError, match=cause):
        build("paper", tokenizer).generate(sources, **{"exemplar_input_ids": sources, **options})


@pytest.mark.parametrize(
    "changes",
    [{"decoder_type": "gru"}, {"num_codes": 7}, {"word_noise": 1.5}, {"hidden_size": 0}, {"hiden_size": 3}],
)
def test_an_impossible_config_names_its_field(changes):
    with pytest.raises(ValueError, match=next(iter(changes))):
        VGVAEConfig.from_preset("paper", **changes)


def test_the_tokenizer_spells_any_word(tokenizer):
    text = "Titrate Zoë's 緩衝液 to pH 7.5 <pad>"
    assert tokenizer.decode(tokenizer(text).input_ids, skip_special_tokens=True) == " ".join(folded_words(text))
