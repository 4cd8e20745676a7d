"""Correlate the cosines of a VGVAE's y and z with people's scores of similarity (Chen et al. 2019, Table 4)."""

from argparse import ArgumentParser
from collections.abc import Sequence

from paraform.metrics.latents import Latents, read_scored_pairs
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, file_options
from paraform_cli.printing import format_table


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="sentence1, sentence2 and score, as in the STS Benchmark")
    parser.add_argument("--model", nargs="+", default=["vgvae"], help="shipped names, folders or Hub ids")
    parser.add_argument("--device")
    add_file_options(parser)
    args = parser.parse_args(argv)

    pairs = read_scored_pairs(args.data, file_options(args))
    rows = [[f"Pearson x 100, {len(pairs):,} pairs", "y", "z"]]
    for name in args.model:
        rows.append([name, *(f"{value:.1f}" for value in Latents(name, args.device).similarity(pairs).values())])
    print(format_table(rows))


if __name__ == "__main__":
    run(main)
