"""Train and score each VGVAE row of the paper's Tables 1 to 5, 7 and 9 for the same number of steps.

Arguments that are not listed here, such as --train-file and --batch-size, go to train_vgvae.py. Each row is scored at
its last step. Finished rows are kept in the output folder, so the same command goes on where it stopped, and the
tables show all that the folder holds.
"""

import json
import multiprocessing
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import train_vgvae
from ablation_tables import GENERATION, PRESETS, Results, format_tables

from paraform.data.tables import FileOptions
from paraform.metrics.latents import Latents, read_neighbour_task, read_scored_pairs, score_outputs
from paraform.text.words import folded_words
from paraform.training.dev_sets import read_triples
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options

OURS = ("--preset", "--seed", "--minutes", "--epochs", "--evaluations", "--init-from")

neighbour_task = cache(read_neighbour_task)  # a process scores several rows


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--data", required=True, help="source, exemplar and reference, to score on")
    add("--max-steps", type=at_least(1, int), required=True, help="the budget of each row")
    add("--sts", help="sentence1, sentence2 and score, for Table 4")
    add("--trees", nargs="+", default=[], help="files of bracketed trees, for Table 5")
    add("--rows", nargs="+", choices=PRESETS, default=PRESETS, metavar="PRESET", help=f"of: {' '.join(PRESETS)}")
    add("--seeds", nargs="+", type=at_least(0, int), default=[0], help="two or more show the noise")
    add("--num-beams", type=at_least(1, int), default=10)
    add("--jobs", type=at_least(1, int), default=1, help="rows to train at once")
    add("--output-dir", type=Path, default=Path("runs/ablations"))
    add_file_options(parser)
    args, training = parser.parse_known_args(argv)
    args.training = training
    if clash := [word for word in args.training if word.partition("=")[0] in OURS]:
        parser.error(f"{clash[0]} cannot be given: the rows come from --rows and --seeds, and run for --max-steps")
    return args


def settings(args: Namespace) -> list[str]:
    """What must be equal for rows to stand in one table. Files go by name, so that a run can change machines."""
    words = [args.max_steps, args.num_beams, args.data, args.sts, *args.trees, *args.column, *args.training]
    return [os.path.basename(str(word)) for word in words]


def save(args: Namespace, name: str, results: Results) -> None:
    unfinished = args.output_dir / f"{name}.part"
    unfinished.write_text(json.dumps({"settings": settings(args), "results": results}), encoding="utf-8")
    unfinished.replace(unfinished.with_suffix(".scores.json"))


def load(args: Namespace) -> Results:
    results: Results = {}
    for path in sorted(args.output_dir.glob("*.scores.json")):
        saved = json.loads(path.read_text(encoding="utf-8"))
        if saved["settings"] != settings(args):
            raise ValueError(f"{path} comes from a run with other settings. Choose another --output-dir.")
        for row, seeds in saved["results"].items():
            results.setdefault(row, []).extend(seeds)
    return results


def score_baselines(args: Namespace, options: FileOptions) -> None:
    triples = read_triples(args.data, options)
    report = score_outputs(triples, [[folded_words(triple[column]) for triple in triples] for column in (0, 1)])
    results = {
        name: [{metric: report.scores(index)[metric] for metric in GENERATION}]
        for index, name in enumerate(("source", "exemplar"))
    }
    if args.trees:
        task = neighbour_task(tuple(args.trees), args.encoding)
        for name, scores in (("random", task.random()), ("best", task.best())):
            results[name] = [{f"{variable}_{key}": value for variable in "yz" for key, value in scores.items()}]
    save(args, "baselines", results)


def train_and_score(args: Namespace, options: FileOptions, name: str) -> None:
    preset, seed = name.split("_")
    folder = args.output_dir / name
    shared = ["--encoding", args.encoding, *(f"--column={role}={column}" for role, column in args.column)]
    row = ["--preset", preset, "--seed", seed, "--max-steps", str(args.max_steps), "--output-dir", str(folder)]
    train_vgvae.main([*args.training, *shared, *row, "--dev-file", args.data, "--evaluations", "1"])

    latents, triples = Latents(folder), read_triples(args.data, options)
    found = score_outputs(triples, [latents.rewrite(triples, args.num_beams)], str(latents.model.device)).scores(0)
    scores = {metric: found[metric] for metric in GENERATION}
    if args.sts:
        similarity = latents.similarity(read_scored_pairs(args.sts, options))
        scores |= {f"{variable}_sts": value for variable, value in similarity.items()}
    if args.trees:
        for variable, values in latents.neighbours(neighbour_task(tuple(args.trees), args.encoding)).items():
            scores |= {f"{variable}_{key}": value for key, value in values.items()}
    save(args, name, {preset: [scores]})
    print(f"{preset}, seed {seed}: BLEU {scores['bleu']:.1f}", file=sys.stderr)


def do(args: Namespace, name: str) -> None:
    if name == "baselines":
        score_baselines(args, file_options(args))
    else:
        train_and_score(args, file_options(args), name)


def main(argv: Sequence[str] | None = None) -> None:
    args = parse_arguments(argv)
    load(args)  # these three fail now, if they will, rather than after training
    read_triples(args.data, file_options(args))
    if args.sts:
        read_scored_pairs(args.sts, file_options(args))
    args.output_dir.mkdir(parents=True, exist_ok=True)
    names = dict.fromkeys(["baselines", *(f"{preset}_{seed}" for seed in args.seeds for preset in args.rows)])
    waiting = [name for name in names if not (args.output_dir / f"{name}.scores.json").exists()]
    if args.jobs == 1:
        for name in waiting:
            do(args, name)
    else:
        with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn")) as pool:
            list(pool.map(partial(do, args), waiting))
    print(format_tables(load(args)))


if __name__ == "__main__":
    run(main)
