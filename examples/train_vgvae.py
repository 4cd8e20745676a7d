"""Train VGVAE on pairs of paraphrases. They need no tags or parses."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paraform.configuration.configuration_vgvae import VGVAEConfig
from paraform.data_collators.exemplars import ExemplarMaker, Sentence
from paraform.data_collators.pointer import PointerCollator
from paraform.data_collators.vgvae import PaperCollator, WordNoise
from paraform.pipelines.batching import map_by_length
from paraform.text.tags import FUNCTION_WORDS
from paraform.text.tokenizer import Vocabulary
from paraform.text.words import folded_words
from paraform.training.batches import Collator, sample_rows
from paraform.training.building import build_model, count_words
from paraform.training.dev_sets import Triple, load_dev_sets, mean_bleu
from paraform.training.loop import Job, start, train
from paraform.training.pairs import SIDES, load_parts
from paraform_cli.errors import run
from paraform_cli.training import add_model_arguments, add_pair_arguments, parse_pair_arguments, training_arguments

SAMPLE = Path(__file__).parent / "samples" / "pairs.tsv"
POOL = 300_000


def form_fields(vocabulary: Vocabulary) -> dict[str, Any]:
    return {"form_word_ids": sorted(vocabulary.ids[word] for word in FUNCTION_WORDS & vocabulary.ids.keys())}


def paraphrase_greedily(model: Any, vocabulary: Vocabulary, triples: list[Triple]) -> list[str]:
    def work(batch: list[Triple]) -> list[str]:
        sources = vocabulary.batch(folded_words(triple.source) for triple in batch).to(model.device)
        exemplars = vocabulary.batch(folded_words(triple.exemplar) for triple in batch).to(model.device)
        output = model.generate(sources, exemplar_input_ids=exemplars, num_beams=1)
        return vocabulary.tokenizer.batch_decode(output, skip_special_tokens=True)

    return map_by_length(work, triples, lambda triple: len(triple.source.split()), 500)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = training_arguments(__doc__, "vgvae")
    add_pair_arguments(arguments)
    add_model_arguments(arguments, list(VGVAEConfig.presets), "pointer-small")
    args = parse_pair_arguments(arguments, argv, SAMPLE)
    accelerator = start(args)
    VGVAEConfig.from_preset(args.preset, **dict(args.set))  # an impossible config fails before the data is read

    parts = load_parts(args, str(accelerator.device))
    dev_sets = load_dev_sets(args, parts)
    model, vocabulary = build_model(args, VGVAEConfig, lambda: count_words(parts, SIDES), form_fields)

    rows = sample_rows(parts, POOL, ["target", "target_tags"])
    sentences = (Sentence(row["target"].split(" "), row["target_tags"]) for row in rows)
    collator: Collator
    if model.config.decoder_type == "pointer":
        collator = PointerCollator(vocabulary, ExemplarMaker(sentences, model.config.word_noise))
    elif args.text_file:
        raise ValueError("--text-file needs the pointer decoder: the paper's decoders train on pairs alone.")
    else:
        collator = PaperCollator(vocabulary, WordNoise(vocabulary, sentences, model.config.word_noise))
    del rows

    def score() -> float:
        return mean_bleu(dev_sets, lambda triples: paraphrase_greedily(model, vocabulary, triples))

    train(args, Job(model, vocabulary.tokenizer, parts, collator, score, "BLEU"), accelerator)


if __name__ == "__main__":
    run(main)
