"""Diversity against quality over temperatures, from files of editor_generations.py.

The paper had people rate quality. The stand-in here is perplexity under a pretrained language model.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import evaluate
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from paraform.metrics import metric_path
from paraform.pipelines.batching import map_by_length
from paraform.text.spacing import join_words
from paraform_cli.errors import run
from paraform_cli.options import at_least


def as_written(sentence: str) -> str:
    text = join_words([{"_num_": "5", "i": "I"}.get(word, word) for word in sentence.split()])
    return text[:1].upper() + text[1:]


@torch.no_grad()
def judged_likelihoods(judge: Any, tokenizer: Any, sentences: list[str]) -> list[float]:
    """Each sentence is read as a line of its own. Where it ends is not scored."""

    def work(rows: list[list[int]]) -> list[float]:
        ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=-100)
        logits = judge(ids[:, :-1].clamp(min=0)).logits.flatten(0, 1)
        losses = torch.nn.functional.cross_entropy(logits, ids[:, 1:].flatten(), reduction="none")
        return (-losses.view(len(rows), -1).sum(1)).tolist()

    distinct = sorted(set(sentences))
    rows = [[tokenizer.eos_token_id, *tokenizer(as_written(sentence)).input_ids] for sentence in distinct]
    scores = dict(zip(distinct, map_by_length(work, rows, len, 16), strict=True))
    return [scores[sentence] for sentence in sentences]


def plot(path: str, curves: dict[str, list[tuple[str, float, float]]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.plot([point[1] for point in points], [point[2] for point in points], "o-", label=name)
        for temperature, entropy, quality in points:
            axes.annotate(temperature, (entropy, quality), (3, 4), textcoords="offset points", fontsize=7)
    axes.set(xlabel="word entropy, bits (labels: temperature)", ylabel="judge's perplexity (lower is better)")
    axes.legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("files", nargs="+", type=Path)
    add("--judge", default="distilbert/distilgpt2", help="a causal language model: a Hub id or a folder")
    add("--judged", type=at_least(1, int), default=200, help="samples of each temperature that it reads")
    add("--plot", help="an image to write")
    args = arguments.parse_args()

    judge, tokenizer = AutoModelForCausalLM.from_pretrained(args.judge), AutoTokenizer.from_pretrained(args.judge)
    diversity, perplexity = (evaluate.load(metric_path(name)) for name in ("diversity", "perplexity"))
    curves: dict[str, list[tuple[str, float, float]]] = {}
    print("| model | temperature | entropy, bits | distinct, % | judge's perplexity |\n|---|---|---|---|---|")
    for path in args.files:
        name = path.name.partition(".")[0]
        for temperature, samples in json.loads(path.read_text(encoding="utf-8"))["samples"].items():
            varied, judged = diversity.compute(predictions=samples), samples[: args.judged]
            scores = judged_likelihoods(judge, tokenizer, judged)
            quality = perplexity.compute(predictions=scores, references=judged)["perplexity"]
            curves.setdefault(name, []).append((temperature, varied["entropy"], quality))
            print(f"| {name} | {temperature} | {varied['entropy']:.2f} | {varied['distinct']:.0f} | {quality:.0f} |")
    if args.plot:
        plot(args.plot, curves)


if __name__ == "__main__":
    run(main)
