"""Train the Neural Editor on plain sentences, whose neighbours it mines, and on any pairs that you have."""

import math
import random
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset, load_dataset

from paraform.configuration.configuration_neural_editor import NeuralEditorConfig
from paraform.data.neighbours import MAX_DISTANCE, Sentence
from paraform.data.neighbours_corpus import LONGEST, EditCorpus, corpus_of, read_corpus, read_pairs
from paraform.data_collators.neural_editor import NeuralEditorCollator
from paraform.loading import find_checkpoint
from paraform.text.profanity import PROFANITY
from paraform.text.tags import FUNCTION_WORDS
from paraform.text.tokenizer import Vocabulary
from paraform.training.batches import Part
from paraform.training.building import build_model
from paraform.training.loop import Job, start, train
from paraform_cli.errors import run
from paraform_cli.options import at_least, file_options
from paraform_cli.training import WEIGHTED_FILES, add_dataset_arguments, add_model_arguments, training_arguments

SAMPLE = Path(__file__).parent / "samples" / "sentences.txt"
DEV_ROWS = 2_000
UNWANTED = PROFANITY | {"_num_"}


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    arguments = training_arguments(__doc__, "neural-editor", batch_size=128, learning_rate=3e-3)
    add = arguments.add_argument_group("data").add_argument
    add("--train-file", **WEIGHTED_FILES, help="a sentence a line, or a `text` column; may be repeated")
    add("--pair-file", **WEIGHTED_FILES, help="columns `source` and `target`; may be repeated")
    add_dataset_arguments(add, "sentences in the `text` column of what `datasets.load_dataset` finds")
    add("--dev-file", help="sentences to choose the best model on (default: some are held out)")
    add("--max-words", type=at_least(1, int, 150), default=LONGEST, help="longer rows are left out, and counted")
    add("--max-distance", type=at_least(0.01, float, 0.99), default=MAX_DISTANCE, help="Jaccard, for neighbours")
    add("--closeness", type=at_least(0, float, 50), default=0.0, help="draw neighbours by exp(-this * distance)")
    add("--clean", action="store_true", help="leave out rows with profanity or the placeholder _num_")
    add_model_arguments(arguments, list(NeuralEditorConfig.presets), "copy")
    args = arguments.parse_args(argv)
    if not (args.train_file or args.pair_file or args.dataset):
        args.train_file = [(str(SAMPLE), 1.0)]
    return args


def read_dataset(args: Namespace) -> list[Sentence]:
    dataset = load_dataset(args.dataset, args.dataset_config, split=args.dataset_split)
    column = dict(args.column).get("text", "text")
    if getattr(dataset.features.get(column), "dtype", None) not in ("string", "large_string"):
        raise ValueError(
            f"{args.dataset} has no column of text named {column!r}. Its columns are: "
            f"{', '.join(dataset.column_names)}. Choose one with --column text=NAME."
        )
    return corpus_of(args.dataset, (text for text in dataset[column] if text and text.strip()), args.max_words)


def read_data(args: Namespace, mining: bool) -> tuple[EditCorpus, dict[str, list[int]], list[int]]:
    """The corpus, and the places in it of each training file's rows and of the dev file's."""
    corpus, options = EditCorpus(), file_options(args)
    texts = {path: read_corpus(path, options, args.max_words) for path, _ in args.train_file}
    texts |= {args.dataset: read_dataset(args)} if args.dataset else {}
    fits = UNWANTED.isdisjoint if args.clean else bool
    files = [list(filter(fits, sentences)) for sentences in texts.values()]
    dev = read_corpus(args.dev_file, options, args.max_words)[:DEV_ROWS] if args.dev_file else []
    rows = {}
    for path, _ in args.pair_file:
        pairs = [pair for pair in read_pairs(path, options, args.max_words) if all(map(fits, pair))]
        rows[path] = corpus.add_pairs(pairs, args.max_distance)
    if files and mining:
        places = corpus.add_neighbours(files, dev, args.max_distance, args.closeness, args.seed)
    else:
        places = [corpus.add(sentences) for sentences in [*files, dev]]
    return corpus, rows | dict(zip(texts, places[:-1], strict=True)), places[-1]


def log_likelihood(model: Any, batches: list[dict[str, torch.Tensor]]) -> float:
    """For each sentence, given its prototype and a draw of its edit vector."""
    generator, losses = torch.Generator().manual_seed(0), []
    for batch in batches:
        batch = {name: tensor.to(model.device) for name, tensor in batch.items()}
        if model.config.use_prototype:
            edit = batch["insert_ids"], batch["delete_ids"]
            batch["edit_vector"] = model.encode_edit(*edit, sample=True, generator=generator)
        losses.append(model(**batch, output_logits=False).nll)
    return -float(torch.cat(losses).mean())


def main(argv: Sequence[str] | None = None) -> None:
    args = parse_arguments(argv)
    accelerator = start(args)
    planned = NeuralEditorConfig.from_preset(args.preset, **dict(args.set))
    if args.init_from:
        planned = NeuralEditorConfig.from_pretrained(find_checkpoint(args.init_from))
    corpus, rows, dev = read_data(args, mining=planned.use_prototype)

    def fields(vocabulary: Vocabulary) -> dict[str, Any]:
        stop_words = [] if planned.copy else sorted(FUNCTION_WORDS & vocabulary.ids.keys())
        return {"stop_word_ids": [vocabulary.ids[word] for word in stop_words]}

    every_row = [place for places in rows.values() for place in places]
    model, vocabulary = build_model(args, NeuralEditorConfig, lambda: corpus.count_words(every_row), fields)
    if model.config.use_prototype and not model.config.synthetic_rate:
        rows = {name: [place for place in places if corpus.prototypes[place]] for name, places in rows.items()}
        dev = [place for place in dev if corpus.prototypes[place]]
    if not args.dev_file:
        stride = max(20, math.ceil(sum(map(len, rows.values())) / DEV_ROWS))
        for places in rows.values():
            dev += places[1::stride]
            del places[1::stride]
    if not dev or not any(rows.values()):
        raise ValueError(f"Too few of the {'training' if dev else 'dev'} sentences have neighbours.")

    def table(places: list[int]) -> Dataset:
        return Dataset.from_dict({"sentence": places, "length": [len(corpus.sentences[place]) for place in places]})

    weights = dict(args.train_file + args.pair_file)
    parts = [Part(name, table(places), weights.get(name, 1.0)) for name, places in rows.items() if places]
    collator = NeuralEditorCollator(model.config, vocabulary, corpus)
    dev_rows, rng = [{"sentence": place} for place in dev], random.Random(0)
    batches = [collator(dev_rows[first : first + 256], rng) for first in range(0, len(dev), 256)]
    job = Job(model, vocabulary.tokenizer, parts, collator, lambda: log_likelihood(model, batches), "log-likelihood")
    train(args, job, accelerator)


if __name__ == "__main__":
    run(main)
