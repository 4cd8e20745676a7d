"""Write each dev and test sentence's log-likelihood under a language model, or its bound under a Neural Editor."""

import json
import math
from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from paraform.data.neighbours import MAX_DISTANCE, NeighbourIndex
from paraform.data.neighbours_corpus import LONGEST, read_corpus
from paraform.loading import load_checkpoint
from paraform.pipelines.editor_likelihood import bound_terms, editor_likelihoods, language_model_likelihoods
from paraform.text.tokenizer import Vocabulary
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("--model", required=True)
    add("--train-file", action="append", default=[], help="an editor's prototypes; may be repeated")
    add("--dev-file", required=True)
    add("--test-file", required=True)
    add("--output", required=True, help="a JSON file, for editor_perplexity.py")
    add("--max-words", type=at_least(1, int), default=LONGEST)
    add("--max-distance", type=float, default=MAX_DISTANCE)
    add("--neighbours", type=at_least(2, int), default=200, help="the most that are scored for one sentence")
    add("--batch-size", type=at_least(1, int), default=256)
    add("--device")
    add_file_options(arguments)
    args = arguments.parse_args()

    options = file_options(args)
    splits = {name: read_corpus(vars(args)[f"{name}_file"], options, args.max_words) for name in ("dev", "test")}
    sentences = sorted({*splits["dev"], *splits["test"]}, key=lambda sentence: (len(sentence), sentence))
    if args.train_file:
        lines = (sentence for path in args.train_file for sentence in read_corpus(path, options))
        index, rng = NeighbourIndex(lines, args.max_distance), np.random.default_rng(0)
        terms = [bound_terms(index, sentence, args.neighbours, rng) for sentence in sentences]

    model, tokenizer = load_checkpoint(args.model, "neural-editor", args.device)
    vocabulary = Vocabulary(tokenizer)
    if not model.config.use_prototype:
        values = language_model_likelihoods(model, vocabulary, sentences, args.batch_size)
    elif args.train_file:
        values = editor_likelihoods(model, vocabulary, index.sentences, sentences, terms, args.batch_size)
    else:
        raise ValueError("An editor needs its prototypes: pass --train-file.")
    found = {key: value if value > -math.inf else None for key, value in zip(sentences, values.tolist(), strict=True)}
    report: dict[str, object] = {name: [found[sentence] for sentence in split] for name, split in splits.items()}
    report |= {"format_version": 1, "vocabulary": sorted(vocabulary.ids)}
    Path(args.output).write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    run(main)
