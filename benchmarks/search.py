"""Beam search with the paper's VGVAE at 50,000 words: the plain baseline, paraform, and the matrix products alone.

A trained model is widened to that size with words that it finds unlikely, so that its outputs have real lengths.
"""

from functools import partial
from itertools import islice
from typing import Any

import torch
from baseline import PlainVGVAE, padded
from timing import arguments, print_table, stopwatch

from paraform.configuration.configuration_base import PAD, UNKNOWN
from paraform.configuration.configuration_vgvae import VGVAEConfig
from paraform.data.tables import Table
from paraform.loading import load_checkpoint
from paraform.modeling.modeling_vgvae import VGVAEModel
from paraform.text.tokenizer import Vocabulary
from paraform.text.words import folded_words

WORDS, BEAMS, BATCH = 50_000, 10, 16


def widened(model: VGVAEModel) -> Any:
    wide = VGVAEModel(VGVAEConfig(**{**model.config.to_dict(), "vocab_size": WORDS, "num_words": WORDS}))
    weights = wide.state_dict()
    weights["network.output.bias"].fill_(-15)
    for name, trained in model.state_dict().items():
        weights[name][: len(trained)] = trained
    return wide.eval()


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("triples", help="a file with source and exemplar columns")
    parser.add_argument("--model", default="vgvae-paper")
    parser.add_argument("--sentences", type=int, default=48)
    args = parser.parse_args()
    seconds = stopwatch(args)
    torch.manual_seed(0)

    trained, tokenizer = load_checkpoint(args.model, "vgvae")
    ids, model = Vocabulary(tokenizer).ids, widened(trained).to(args.device)
    plain = PlainVGVAE(model).eval()
    rows = [
        [[ids.get(word, UNKNOWN) for word in folded_words(row.cells[name])] for name in ("source", "exemplar")]
        for row in islice(Table(args.triples, ["source", "exemplar"]).complete_rows(), args.sentences)
    ]
    steps: list[int] = []  # the hypotheses that the baseline extends
    plain.network.output.register_forward_hook(lambda *_: steps.append(1))
    expected: list[list[int]] = []
    found: list[list[int]] = []

    def run_plain(batch: list) -> None:
        expected.extend(plain.beam_search(source, exemplar, BEAMS) for source, exemplar in batch)

    def run_ours(batch: list) -> None:
        sources, exemplars = (padded(column).to(args.device) for column in zip(*batch, strict=True))
        outputs = model.generate(sources, exemplar_input_ids=exemplars, num_beams=BEAMS, length_penalty=1.0)
        found.extend([word for word in output if word != PAD] for output in outputs.tolist())

    def run_products(batch: list) -> None:
        weight = model.network.output.weight.detach()
        hidden = weight[: len(steps)]
        block = 500 if args.device == "cpu" else WORDS
        logits = weight.new_empty(len(hidden), block)
        for part in weight.split(block):
            torch.mm(hidden, part.T, out=logits)
        steps.clear()

    ways = {"plain baseline": run_plain, "paraform": run_ours, "matrix products alone": run_products}
    batches = [rows[:1], *(rows[start : start + BATCH] for start in range(0, len(rows), BATCH))]
    # The ways take turns, so that a change in the machine's load falls on all. The first batch is a warm-up.
    times = torch.tensor([[seconds(partial(way, batch)) for way in ways.values()] for batch in batches])[1:].sum(0)
    same = sum(one == other for one, other in zip(expected[1:], found[1:], strict=True))
    words = sum(len(output) - 1 for output in found[1:]) / len(rows)
    print(f"{args.device}, {args.threads} threads. {same} of {len(rows)} outputs are the same, of {words:.1f} words.")
    print_table(
        [f"beam {BEAMS}", "ms a sentence", "sentences/s", "speed-up"],
        [
            [name, f"{1000 * time / len(rows):.1f}", f"{len(rows) / time:.1f}", f"{times[0] / time:.1f}"]
            for name, time in zip(ways, times, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
