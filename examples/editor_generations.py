"""Write a model's samples at several temperatures and its random walks, for editor_diversity.py and editor_walks.py.

The model is a Neural Editor (both), a language model (samples) or a sentence VAE (walks).
"""

import json
import random
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from editor_sentence_vae import SentenceVAE
from transformers import PreTrainedTokenizerFast

from paraform.data.neighbours import Sentence
from paraform.data.neighbours_corpus import read_corpus
from paraform.loading import choose_device, load_checkpoint
from paraform.pipelines.editor_search import Edit, EditSearch
from paraform.text.tokenizer import Vocabulary
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options

TEMPERATURES = (0.0, 0.3, 0.5, 0.7, 0.85, 1.0)
SIZES = (0.1, 0.3, 0.6, None)  # None draws the norm from the prior too
NOISES = (0.0, 0.3, 0.6, 1.0)
STEPS = 5


def edit_all(
    search: EditSearch,
    sentences: list[Sentence],
    size: float | None,
    temperature: float,
    width: int,
    rng: random.Random,
) -> list[Sentence]:
    """One draw from the prior for each, decoded as it falls: nothing is filtered or reranked."""
    vectors = search.draw(len(sentences), size, torch.Generator().manual_seed(rng.getrandbits(32)))
    edits = [Edit(words, vector, seed=rng.getrandbits(32)) for words, vector in zip(sentences, vectors, strict=True)]
    return [found[0].words for found in search.decode(edits, width, temperature)]


def walk(step: Callable[[list[Sentence]], list[Sentence]], starts: list[Sentence]) -> list[list[str]]:
    places = [starts]
    for _ in range(STEPS):
        places.append(step(places[-1]))
    return [list(map(" ".join, path)) for path in zip(*places, strict=True)]


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("--model", required=True)
    add("--vae", action="store_true", help="the model is from editor_sentence_vae.py")
    add("--corpus", required=True, help="the prototypes of samples")
    add("--starts", required=True, help="the first sentences of walks")
    add("--output", required=True, help="a JSON file")
    add("--samples", type=at_least(1, int), default=1000)
    add("--walks", type=at_least(1, int), default=100)
    add("--device")
    add_file_options(arguments)
    args = arguments.parse_args()

    rng = random.Random(0)
    starts = rng.choices(read_corpus(args.starts, file_options(args)), k=args.walks)
    samples, walks = {}, {}
    if args.vae:
        vae = SentenceVAE.from_pretrained(args.model).to(choose_device(args.device))
        vocabulary = Vocabulary(PreTrainedTokenizerFast.from_pretrained(args.model))
        generator = torch.Generator().manual_seed(0)

        def step(sentences: list[Sentence], noise: float) -> list[Sentence]:
            found = vae.generate(vocabulary.batch(sentences).to(vae.device), noise, generator)
            return [tuple(vocabulary.decode(ids)) for ids in found.tolist()]

        walks = {f"noise {noise}": walk(partial(step, noise=noise), starts) for noise in NOISES}
    else:
        model, tokenizer = load_checkpoint(args.model, "neural-editor", args.device)
        search = EditSearch(model, Vocabulary(tokenizer))
        search.unprompted = []  # the models are compared as they are, so they may write _num_
        prototypes = rng.choices(read_corpus(args.corpus, file_options(args)), k=args.samples)
        for temperature in TEMPERATURES:
            if model.config.use_prototype:
                found = edit_all(search, prototypes, None, temperature, 1, rng)
            else:
                blanks = [Edit(("_",) * 15, seed=rng.getrandbits(32)) for _ in prototypes]  # only the length is read
                found = [row[0].words for row in search.decode(blanks, 1, temperature)]
            samples[temperature] = list(map(" ".join, found))
        for size in SIZES if model.config.use_prototype else ():
            edit = partial(edit_all, search, size=size, temperature=0, width=5, rng=rng)
            walks[f"size {size}" if size else "prior"] = walk(edit, starts)
    report = {"format_version": 1, "samples": samples, "walks": walks}
    Path(args.output).write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    run(main)
