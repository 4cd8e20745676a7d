"""Find out whether a VGVAE uses y and z: zero each, or swap in another row's, and see what happens to the output."""

from argparse import ArgumentParser
from collections.abc import Sequence

from paraform.metrics.latents import Latents, score_outputs
from paraform.metrics.report import HEADINGS
from paraform.text.words import folded_words
from paraform.training.dev_sets import read_triples
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options
from paraform_cli.printing import format_table

SHOWN = ("bleu", "rouge1", "rouge2", "rougeL_paper", "self_bleu", "st_reference", "st_exemplar")


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="source, exemplar and reference")
    parser.add_argument("--model", default="vgvae", help="a shipped name, a folder or a Hub id")
    parser.add_argument("--rows", type=at_least(2, int), default=500, help="use only the first so many")
    parser.add_argument("--num-beams", type=at_least(1, int), default=1)
    parser.add_argument("--device")
    add_file_options(parser)
    args = parser.parse_args(argv)

    triples = read_triples(args.data, file_options(args), args.rows)
    latents = Latents(args.model, args.device)
    y = latents.encode("y", [folded_words(triple.source) for triple in triples])
    z = latents.encode("z", [folded_words(triple.exemplar) for triple in triples])
    changes = {
        "as trained": {},
        "y zeroed": {"y": 0 * y},
        "y swapped": {"y": y.roll(len(y) // 2, 0)},
        "z zeroed": {"z": 0 * z},
        "z swapped": {"z": z.roll(len(z) // 2, 0)},
        "both zeroed": {"y": 0 * y, "z": 0 * z},
    }
    outputs = [latents.rewrite(triples, args.num_beams, **variables) for variables in changes.values()]
    report = score_outputs(triples, outputs)

    rows = [[f"{len(triples):,} rows", "outputs changed", *map(HEADINGS.__getitem__, SHOWN), "p of BLEU's change"]]
    for index, name in enumerate(changes):
        changed = sum(ours != usual for ours, usual in zip(outputs[index], outputs[0], strict=True)) / len(triples)
        scores, p = report.scores(index), report.compare(index, 0)["bleu"]["p"]
        rows.append([name, f"{changed:.0%}", *(f"{scores[metric]:.1f}" for metric in SHOWN), f"{p:.3f}"])
    print(format_table(rows))


if __name__ == "__main__":
    run(main)
