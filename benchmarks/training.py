"""A training step of the paper's VGVAE at 50,000 words: the plain baseline, paraform, and the matrix products alone.

A step is word noise, the forward and backward passes, and Adam, on 30 pairs.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import torch
from baseline import PlainVGVAE, noised, padded
from timing import arguments, print_table, stopwatch
from torch import Tensor

from paraform.configuration.configuration_base import PAD, UNKNOWN
from paraform.configuration.configuration_vgvae import VGVAEConfig
from paraform.data.tables import Table
from paraform.data_collators.exemplars import Sentence
from paraform.data_collators.vgvae import PaperCollator, WordNoise
from paraform.modeling.modeling_vgvae import VGVAEModel
from paraform.text.tags import letter_ids, tag_letters
from paraform.text.tokenizer import Vocabulary, train_tokenizer
from paraform.text.words import folded_words

PAIRS, SIDES = 30, ("target", "source")
Rows = list[dict[str, Any]]


def read_pairs(path: str, count: int) -> Rows:
    """Every word gets the same tag: which one it is has no bearing on the time."""
    rows = [row.cells for row in Table(path, SIDES).complete_rows()]
    pairs = []
    for row in Random(0).choices(rows, k=count):
        words = {side: folded_words(row[side]) for side in SIDES}
        pairs.append({side: " ".join(words[side]) for side in SIDES})
        pairs[-1] |= {f"{side}_tags": tag_letters(["NN"] * len(words[side])) for side in SIDES}
    return pairs


def plain_batch(rows: Rows, ids: dict[str, int], groups: list[list[int]], rate: float) -> dict[str, Tensor]:
    rng = Random(0)
    sentences = [[ids.get(word, UNKNOWN) for word in row[side].split()] for side in SIDES for row in rows]
    tags = [letter_ids(row[f"{side}_tags"]) for side in SIDES for row in rows]
    exemplars = [noised(*pair, groups, rate, rng) for pair in zip(sentences, tags, strict=True)]
    labels = padded(sentences)
    return {"input_ids": labels.roll(len(rows), 0), "exemplar_input_ids": padded(exemplars), "labels": labels}


def products(config: VGVAEConfig, device: str) -> Callable[[Rows], None]:
    """The output layer's three products for each real token and each y, in blocks that stay in the cache."""
    block = 2000 if device == "cpu" else config.vocab_size
    tables = [
        torch.randn(config.vocab_size, size, device=device) for size in (config.hidden_size, config.semantic_size)
    ]

    def run(rows: Rows) -> None:
        tokens = sum(len(row[side].split()) + 1 for side in SIDES for row in rows)
        for count, table in zip((tokens, 4 * len(rows)), tables, strict=True):
            inputs, logits = table[:count].clone(), table.new_empty(count, block)
            d_inputs, d_part = torch.empty_like(inputs), torch.empty_like(table[:block])
            for part in table.split(block):
                torch.mm(inputs, part.T, out=logits)
                torch.mm(logits, part, out=d_inputs)
                torch.mm(logits.T, inputs, out=d_part)

    return run


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("pairs", help="a file with source and target columns")
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--only-paraform", action="store_true", help="leave out the baseline, for tuning")
    args = parser.parse_args()
    seconds = stopwatch(args)
    torch.manual_seed(0)

    rows = read_pairs(args.pairs, 50 * PAIRS)
    sentences = [Sentence(row[side].split(), row[f"{side}_tags"]) for side in SIDES for row in rows]
    config = VGVAEConfig()
    counts = Counter(word for sentence in sentences for word in sentence.words)
    vocabulary = Vocabulary(train_tokenizer(counts, config.vocab_size)[0])
    noise = WordNoise(vocabulary, sentences, config.word_noise)
    groups = [[word for word in group if word != PAD] for group in noise.groups.tolist()]
    model = VGVAEModel(config).to(args.device).train()
    plain = PlainVGVAE(model)
    collate = partial(PaperCollator(vocabulary, noise), rng=Random(0))
    collate_plainly = partial(plain_batch, ids=vocabulary.ids, groups=groups, rate=config.word_noise)

    def backward(module: Any, batch: dict[str, Tensor]) -> float:
        torch.manual_seed(0)
        module.zero_grad()
        found = module(**{name: tensor.to(args.device) for name, tensor in batch.items()})
        loss = found if module is plain else found.loss
        loss.backward()
        return loss.item()

    def stepper(module: Any, collator: Callable[[Rows], dict[str, Tensor]], **adam: Any) -> Callable[[Rows], Any]:
        optimizer = torch.optim.Adam(module.parameters(), **adam)
        return lambda batch: (backward(module, collator(batch)), optimizer.step())

    ways = {"paraform": stepper(model, collate, fused=True), "matrix products alone": products(config, args.device)}
    if not args.only_paraform:
        batch = collate(rows[-PAIRS:])
        losses = backward(plain, batch), backward(model, batch)
        print(f"Loss: {losses[0]:.5f} and {losses[1]:.5f}. Gradients differ by {plain.gradient_error(model):.0e}.")
        ways = {"plain baseline": stepper(plain, collate_plainly), **ways}
    batches = [rows[start : start + PAIRS] for start in range(0, (args.steps + 1) * PAIRS, PAIRS)]
    # The ways take turns, so that a change in the machine's load falls on all. The first step is a warm-up.
    times = torch.tensor([[seconds(partial(way, batch)) for way in ways.values()] for batch in batches])[1:].mean(0)
    words = sum(len(sentence.words) for sentence in sentences) / len(sentences)
    print(f"{args.device}, {args.threads} threads, {args.steps} steps, {words:.1f} words a sentence.")
    print_table(
        ["training step", "ms", "pairs/s", "speed-up"],
        [
            [name, f"{1000 * time:.0f}", f"{PAIRS / time:.1f}", f"{times[0] / time:.1f}"]
            for name, time in zip(ways, times, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
