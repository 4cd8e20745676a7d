"""Parse and tag by the nearest neighbour in a VGVAE's y and in its z (Chen et al. 2019, Table 5)."""

from argparse import ArgumentParser
from collections.abc import Sequence

from paraform.metrics.latents import Latents, read_neighbour_task
from paraform_cli.errors import run
from paraform_cli.printing import format_table


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--trees", nargs="+", required=True, help="files of bracketed trees")
    parser.add_argument("--model", nargs="+", default=["vgvae"], help="shipped names, folders or Hub ids")
    parser.add_argument("--device")
    parser.add_argument("--encoding", default="utf-8")
    args = parser.parse_args(argv)

    task = read_neighbour_task(args.trees, args.encoding)
    scores = {"random": task.random(), "best": task.best()}
    for name in args.model:
        scores |= {f"{name}, {key}": value for key, value in Latents(name, args.device).neighbours(task).items()}
    rows = [[name, f"{score['f1']:.1f}", f"{score['tag_accuracy']:.1f}"] for name, score in scores.items()]
    print(format_table([[f"{len(task.queries):,} sentences", "labelled F1", "tag accuracy"], *rows]))


if __name__ == "__main__":
    run(main)
