"""Print the word clusters of a VGVAE's latent codes: each one's size, then its words (Chen et al. 2019, Table 6)."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from paraform.metrics.latents import Latents
from paraform_cli.errors import run
from paraform_cli.options import at_least


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="vgvae-paper", help="a shipped name, a folder or a Hub id")
    parser.add_argument("--clusters", type=at_least(1, int), default=20, help="how many of the largest to show")
    parser.add_argument("--words", type=at_least(1, int), default=12, help="how many of the most frequent to show")
    args = parser.parse_args(argv)

    clusters = sorted(Latents(args.model, "cpu").clusters(), key=len, reverse=True)
    print(f"{sum(map(len, clusters)):,} words fall into {len(clusters):,} clusters.", file=sys.stderr)
    for words in clusters[: args.clusters]:
        print(f"{len(words)}\t{' '.join(words[: args.words])}")


if __name__ == "__main__":
    run(main)
