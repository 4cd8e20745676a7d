"""Tune a pretrained sequence-to-sequence model, with a LoRA adapter, to paraphrase in an exemplar's form.

The base model knows text as people write it, so the pairs should be too: prepare_data.py can restore them.
"""

from collections.abc import Sequence
from pathlib import Path

import torch

from paraform.data_collators.exemplars import ExemplarMaker, Sentence
from paraform.data_collators.rewriter import RewriterCollator, find_names
from paraform.pipelines.adapters import load_adapter, new_adapter
from paraform.pipelines.rewriter import rewrite_greedily
from paraform.text.words import spaceless_words
from paraform.training.batches import sample_rows
from paraform.training.dev_sets import load_dev_sets, mean_bleu
from paraform.training.loop import Job, start, train
from paraform.training.pairs import load_parts
from paraform_cli.errors import run
from paraform_cli.options import at_least
from paraform_cli.training import add_pair_arguments, parse_pair_arguments, training_arguments

SAMPLE = Path(__file__).parent / "samples" / "pairs.tsv"
POOL = 300_000
WORD_NOISE = 0.7


def main(argv: Sequence[str] | None = None) -> None:
    arguments = training_arguments(__doc__, "rewriter", batch_size=16, learning_rate=1e-3, default_epochs=2)
    add_pair_arguments(arguments)
    add = arguments.add_argument_group("model").add_argument
    add("--base-model", default="facebook/bart-base", help="a Hub id or a folder")
    add("--rank", type=at_least(1, int), default=16, help="of the adapter on each linear layer")
    args = parse_pair_arguments(arguments, argv, SAMPLE)
    accelerator = start(args, large=True)

    parts = load_parts(args, str(accelerator.device), raw=True)
    dev_sets = load_dev_sets(args, parts)
    # Frozen weights that are already in the working precision need no cast at each step.
    dtype = torch.bfloat16 if accelerator.mixed_precision == "bf16" else torch.float32
    if args.init_from:
        model, tokenizer = load_adapter(args.init_from, dtype, trainable=True)
    else:
        model, tokenizer = new_adapter(args.base_model, args.rank, dtype)

    rows = sample_rows(parts, POOL, ["target", "target_tags"])
    sentences = (Sentence(spaceless_words(row["target"]), row["target_tags"]) for row in rows)
    names = find_names(row["target"] for row in rows)
    collator = RewriterCollator(tokenizer, ExemplarMaker(sentences, WORD_NOISE), names)

    def score() -> float:
        with accelerator.autocast():
            return mean_bleu(dev_sets, lambda triples: rewrite_greedily(model.get_base_model(), tokenizer, triples))

    train(args, Job(model, None, parts, collator, score, "BLEU"), accelerator)


if __name__ == "__main__":
    run(main)
