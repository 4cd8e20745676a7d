"""Test perplexity of Neural Editors, a language model and a 5-gram, in mixtures whose weights are fitted on dev."""

import json
import math
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

import evaluate
import numpy as np
from editor_kneser_ney import KneserNey

from paraform.data.neighbours_corpus import LONGEST, read_corpus
from paraform.metrics import metric_path
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options

SPLITS = ("dev", "test")
Scores = dict[str, np.ndarray]  # for each split, each sentence's log-likelihood


def mix(*models: Scores) -> tuple[Scores, np.ndarray]:
    """The mixture whose weights, found by EM, make the dev sentences likeliest."""
    stacked = {split: np.stack([model[split] for model in models], 1) for split in SPLITS}
    ratios = np.exp(stacked["dev"] - stacked["dev"].max(1, keepdims=True))
    weights = np.full(len(models), 1 / len(models))
    for _ in range(200):
        weights = weights * (ratios / (ratios @ weights)[:, None]).mean(0)
    with np.errstate(divide="ignore"):
        return {split: np.logaddexp.reduce(stacked[split] + np.log(weights), 1) for split in SPLITS}, weights


def plot(path: str, base: np.ndarray, others: dict[str, np.ndarray]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((4 * len(others), 4), layout="constrained")
    for axes, (name, values) in zip(figure.subplots(1, len(others)), others.items(), strict=True):
        axes.scatter(base, values, s=3, alpha=0.3, linewidths=0)
        axes.axline((0, 0), slope=1, color="grey", linewidth=0.8)
        axes.set(xlabel="log-likelihood: language model", ylabel=name, xlim=(-90, 0), ylim=(-90, 0))
    figure.savefig(path, dpi=80)


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("--train-file", action="append", required=True)
    add("--dev-file", required=True)
    add("--test-file", required=True)
    add("--language-model", required=True, help="a file from editor_likelihoods.py")
    add("--editor", action="append", required=True, help="the same; may be repeated")
    add("--max-words", type=at_least(1, int), default=LONGEST)
    add("--plot", help="an image of the test sentences' likelihoods, with the editor that is best on dev")
    add_file_options(arguments)
    args = arguments.parse_args()

    reports = {path: json.loads(Path(path).read_text(encoding="utf-8")) for path in [args.language_model, *args.editor]}
    known = set(reports[args.language_model]["vocabulary"])

    def read(path: str, longest: int = LONGEST) -> list[tuple[str, ...]]:
        sentences = read_corpus(path, file_options(args), longest)
        return [tuple(word if word in known else "<unk>" for word in sentence) for sentence in sentences]

    splits = {split: read(vars(args)[f"{split}_file"], args.max_words) for split in SPLITS}
    neural = {}
    for path, report in reports.items():
        if set(report["vocabulary"]) != known or any(len(report[split]) != len(splits[split]) for split in SPLITS):
            raise ValueError(f"{path} was made with another vocabulary or other sentences, so it cannot be compared.")
        neural[path] = {split: np.array([-math.inf if x is None else x for x in report[split]]) for split in SPLITS}
    train = [sentence for path in args.train_file for sentence in read(path)]
    counts, five_gram = Counter(train), KneserNey(train, len(known) + 2)
    grams = {split: np.array([five_gram.log_likelihood(row) for row in splits[split]]) for split in SPLITS}
    with np.errstate(divide="ignore"):
        memory = {split: np.log([counts[row] / len(train) for row in splits[split]]) for split in SPLITS}

    model = neural.pop(args.language_model)
    rows = {"5-gram": mix(grams), "5-gram + memorisation": mix(grams, memory)}
    rows |= {"language model": mix(model), "language model + memorisation": mix(model, memory)}
    for path, editor in neural.items():
        rows[f"language model + {Path(path).stem}"] = mix(model, editor)
        rows[f"language model + {Path(path).stem} + memorisation"] = mix(model, editor, memory)
    metric = evaluate.load(metric_path("perplexity"))
    print("| model | dev | test | weights |\n|---|---|---|---|")
    for name, (scores, weights) in rows.items():
        dev, test = (metric.compute(predictions=scores[s], references=list(map(" ".join, splits[s]))) for s in SPLITS)
        shares = ", ".join(f"{weight:.2f}" for weight in weights)
        print(f"| {name} | {dev['perplexity']:.2f} | {test['perplexity']:.2f} | {shares} |")
    best = max(neural.values(), key=lambda editor: mix(model, editor)[0]["dev"].sum())
    print(
        f"\n{len(splits['test']):,} test sentences, {test['tokens']:,} tokens, {len(known):,} words. "
        f"{np.isfinite(best['test']).mean():.1%} have a neighbour; "
        f"{np.isfinite(memory['test']).mean():.1%} are in train."
    )
    if args.plot:
        others = {"5-gram": grams, "editor alone (a bound)": best, "editor + language model": mix(model, best)[0]}
        plot(args.plot, model["test"], {name: scores["test"] for name, scores in others.items()})


if __name__ == "__main__":
    run(main)
