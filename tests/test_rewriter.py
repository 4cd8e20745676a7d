import json
import shutil
import sys
from random import Random

import pytest
import torch
from accelerate.state import AcceleratorState
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoModelForSeq2SeqLM, BartConfig, PreTrainedTokenizerFast, T5Config

from paraform import Paraphraser, Request
from paraform.data_collators.exemplars import ExemplarMaker, Sentence
from paraform.data_collators.rewriter import RewriterCollator, find_names
from paraform.modeling.generation import SearchOptions
from paraform.pipelines.adapters import load_adapter
from paraform.pipelines.int8 import Int8Linear
from paraform.pipelines.rewriter import search_texts
from paraform.pipelines.seq2seq import TrimmedHead
from paraform.text.prompts import prompt
from paraform.text.tags import tag_letters

TEXT = ["form: the noun tense . rewrite: The train left late.", "Priya paid the fee on Monday."]
SMALL = {"d_model": 16, "pad_token_id": 1, "eos_token_id": 2}
BASES = {
    "bart": (
        BartConfig,
        "<s> $A </s>",
        dict.fromkeys(("encoder_layers", "decoder_layers", "encoder_attention_heads", "decoder_attention_heads"), 2)
        | {"encoder_ffn_dim": 24, "decoder_ffn_dim": 24, "init_std": 0.3},
    ),
    "t5": (T5Config, "$A </s>", {"num_layers": 1, "num_heads": 2, "d_kv": 4, "d_ff": 24, "decoder_start_token_id": 1}),
}


def make_tokenizer(template):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    special, alphabet = ["<s>", "<pad>", "</s>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(TEXT, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(template, special_tokens=[("<s>", 0), ("</s>", 2)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>", pad_token="<pad>", eos_token="</s>")


@pytest.fixture(scope="module", params=BASES)
def adapter(request, tmp_path_factory, run_example):
    """A few steps of training on a tiny random base."""
    folder, (config, template, sizes) = tmp_path_factory.mktemp("rewriter"), BASES[request.param]
    tokenizer = make_tokenizer(template)
    torch.manual_seed(0)
    AutoModelForSeq2SeqLM.from_config(config(vocab_size=len(tokenizer), **SMALL, **sizes)).save_pretrained(
        folder / "base"
    )
    tokenizer.save_pretrained(folder / "base")
    AcceleratorState._reset_state(True)
    options = "--max-steps=3 --evaluations=1 --batch-size=4 --rank=2 --learning-rate=0.02 --mixed-precision=no".split()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("datasets.config.HF_DATASETS_CACHE", folder / "cache")
        run_example("train_rewriter", "--base-model", folder / "base", "--output-dir", folder / "run", *options)
    return folder / "run"


def test_the_adapter_is_a_peft_folder_that_transformers_loads(adapter):
    ours, tokenizer = load_adapter(adapter)
    inputs = {"input_ids": tokenizer(TEXT[0], return_tensors="pt").input_ids, "decoder_input_ids": torch.tensor([[2]])}
    tuned, base = (
        AutoModelForSeq2SeqLM.from_pretrained(path)(**inputs).logits for path in (adapter, adapter.parent / "base")
    )
    assert torch.allclose(ours(**inputs).logits, tuned, atol=1e-4)
    assert not torch.allclose(tuned, base, atol=1e-2)


def test_our_search_scores_are_the_models_own(adapter):
    model, tokenizer = load_adapter(adapter)
    model, words = model.merge_and_unload(), tokenizer(TEXT[1], add_special_tokens=False).input_ids
    options = SearchOptions(num_beams=3, num_return_sequences=3)
    others = [token for token in range(3, len(tokenizer)) if token not in words[1:4]]  # so that text maps back to ids
    found = search_texts(model, tokenizer, TEXT, [3, 6], options, banned=[others, others])
    skipped = len(tokenizer("").input_ids) - 1
    for source, drafts in zip(TEXT, found, strict=True):
        for text, score in drafts:
            labels = tokenizer(f" {text}", return_tensors="pt").input_ids
            logits = model(tokenizer(source, return_tensors="pt").input_ids, labels=labels).logits
            assert score == pytest.approx(
                logits.log_softmax(-1)[0, range(labels.shape[1]), labels[0]][skipped:].mean().item(), abs=1e-3
            )


def test_even_a_random_model_keeps_names_and_numbers_whatever_the_batch(adapter):
    paraphraser = Paraphraser.from_pretrained(adapter)
    requests = [Request("We paid Priya 40.", ("He left.",)), Request("The train left late on Monday.", ("Did it go?",))]
    together = paraphraser.run(requests)
    best = together[0].candidates[0]
    assert "Priya" in best.text and "40" in best.text and best.text != requests[0].source
    assert paraphraser.run(requests[:1])[0].candidates[0].text == best.text


def test_what_is_missing_is_named(adapter, tmp_path, monkeypatch):
    copy = shutil.copytree(adapter, tmp_path / "copy")
    weights = load_file(copy / "adapter_model.safetensors")
    save_file(dict(list(weights.items())[1:]), copy / "adapter_model.safetensors")
    with pytest.raises(OSError, match="do not match"):
        Paraphraser.from_pretrained(copy)
    config = json.loads((copy / "adapter_config.json").read_text())
    (copy / "adapter_config.json").write_text(json.dumps(config | {"base_model_name_or_path": str(tmp_path / "gone")}))
    with pytest.raises(OSError, match="hf download .*gone"):
        Paraphraser.from_pretrained(copy)
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(ImportError, match="`pretrained` extra"):
        Paraphraser.from_pretrained(adapter)


def test_a_trimmed_head_keeps_the_common_tokens_and_each_rows_own():
    full, hidden = torch.nn.Linear(5, 11, bias=False), torch.randn(2, 3, 5)
    head = TrimmedHead(full, 4)
    head.own = torch.tensor([[9, 1, 9], [6, 7, 0]])
    logits, kept = head(hidden), [[0, 1, 2, 3, 9], [0, 1, 2, 3, 6, 7]]
    for row, tokens in enumerate(kept):
        assert logits[row, 0].isfinite().nonzero().flatten().tolist() == tokens
        assert torch.allclose(logits[row][:, tokens], full(hidden)[row][:, tokens], atol=1e-6)


def test_int8_is_close_and_a_row_does_not_depend_on_its_batch():
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(64, 24), torch.randn(3, 64) * torch.tensor([[1], [100], [1]])
    quick = Int8Linear(linear)
    assert torch.allclose(quick(rows)[0], linear(rows)[0], atol=0.03)
    assert torch.equal(quick(rows)[0], quick(rows[:1])[0])


def test_a_prompt_hides_the_exemplars_topic():
    made = prompt("We left.", "the dog was fed .".split(), "DT NN VBD VBN .".split())
    assert made == "form: the noun was passive . rewrite: We left."


def test_names_and_numbers_are_swapped_on_both_sides():
    tokenizer, tags = make_tokenizer("<s> $A </s>"), tag_letters("PRP VBD NNP CD .".split())
    row = {"source": "We paid Ana 25.", "target": "We gave Ana 25.", "source_tags": tags, "target_tags": tags}
    names = find_names(["We met Ana and Boris in the Park by the park."])
    collator = RewriterCollator(tokenizer, ExemplarMaker([Sentence("we saw al 3 .".split(), tags)], 0.7), names)
    batch = collator([row] * 60, Random(0))
    sources = tokenizer.batch_decode(batch["input_ids"], skip_special_tokens=True)
    targets = [
        text.strip(" .").split()
        for text in tokenizer.batch_decode(batch["labels"].clamp(min=1), skip_special_tokens=True)
    ]
    assert all(
        name.lower() in source.lower() and number in source
        for source, (_, _, name, number) in zip(sources, targets, strict=True)
    )
    assert {words[2] for words in targets} == {"Ana", "ana", "Boris"} and len({words[3] for words in targets}) > 10


@pytest.mark.download
def test_the_shipped_rewriter_on_its_real_base():
    paraphraser = Paraphraser.from_pretrained("rewriter")
    [passive] = paraphraser.paraphrase("Dr. Okafor signed the $40 contract.", form="passive")
    assert passive.text == "The $40 contract was signed by Dr. Okafor."
    [fronted] = paraphraser.paraphrase("We cancelled the trip because it snowed.", "Since you asked, I came.")
    assert fronted.text.index("snow") < fronted.text.index("trip") and not fronted.warnings
