"""The arguments that every training script takes."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from paraform_cli.options import add_file_options, at_least


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write FIELD=VALUE, not {text!r}")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value


def weighted_file(text: str) -> tuple[str, float]:
    """FILE or FILE:WEIGHT."""
    path, colon, weight = text.rpartition(":")
    if Path(text).exists() or not colon or not (Path(path).exists() or weight.replace(".", "").isdigit()):
        return text, 1.0
    try:
        return path, at_least(1e-9, float, 1_000)(weight)
    except (ValueError, ArgumentTypeError):
        raise ArgumentTypeError(f"the weight of {path} must be above 0 and at most 1000, not {weight!r}") from None


WEIGHTED_FILES: dict[str, Any] = {"type": weighted_file, "action": "append", "default": [], "metavar": "FILE[:WEIGHT]"}


def add_dataset_arguments(add: Callable[..., object], about: str) -> None:
    """`add` is the `add_argument` of a script's group for data."""
    add("--dataset", metavar="NAME", help=about)
    add("--dataset-config", metavar="NAME")
    add("--dataset-split", default="train", metavar="NAME")


def training_arguments(description: str | None, name: str, **defaults: Any) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    positive, count = at_least(1e-9, float), at_least(1, int)
    add = parser.add_argument_group("run").add_argument
    add("--output-dir", default=f"runs/{name}", help="the best model; the same command resumes a run that it holds")
    add("--overwrite", action="store_true", help="start again, and replace what the folder holds")
    add("--init-from", metavar="MODEL", help="start from this checkpoint: a shipped name, a folder or a Hub id")
    add("--seed", type=at_least(0, int), default=0)
    add("--report-to", action="append", default=[], metavar="TRACKER", help="such as tensorboard or wandb")
    add("--push-to-hub", metavar="REPO_ID", help="publish the best model at the end")
    add("--private", action="store_true", help="make that repository private")
    add("--data-terms", help="the licence or terms of the training data, for the model card")
    add = parser.add_argument_group("budget (whichever runs out first)").add_argument
    add("--max-steps", type=count)
    add("--epochs", type=positive)
    add("--minutes", type=positive)
    add = parser.add_argument_group("optimisation").add_argument
    add("--batch-size", type=count, default=64, help="rows for each process")
    add("--learning-rate", type=positive, default=2e-3)
    add("--schedule", choices=["linear", "constant"], default="linear", help="linear reaches 0 with the budget")
    add("--warmup-steps", type=count, default=200, help="never more than a tenth of the budget")
    add("--weight-decay", type=at_least(0, float), default=0.01)
    add("--max-grad-norm", type=at_least(0, float), default=1.0, help="0 turns clipping off")
    add("--mixed-precision", choices=["auto", "no", "bf16", "fp16"], default="auto")
    add("--workers", type=at_least(0, int), default=0, help="processes that make batches; a GPU wants several")
    add("--evaluations", type=count, default=5, help="times to score the dev set")
    add("--save-minutes", type=positive, default=5.0, help="how often to save the state that a run resumes from")
    add("--save-steps", type=count, help="also save it every so many steps")
    add_file_options(parser)
    parser.set_defaults(**{"default_epochs": 20, **defaults})
    return parser


def add_model_arguments(parser: ArgumentParser, presets: list[str], default: str) -> None:
    """For the models that are trained from nothing."""
    add = parser.add_argument_group("model").add_argument
    add("--preset", choices=presets, default=default)
    add("--set", type=_setting, action="append", default=[], metavar="FIELD=VALUE", help="change a config field")
    add("--glove", metavar="FILE", help="start the embeddings from these word vectors")


def add_pair_arguments(parser: ArgumentParser) -> None:
    """For the models that paraphrase."""
    add = parser.add_argument_group("data").add_argument
    add("--train-file", **WEIGHTED_FILES, help="columns `source` and `target`; an epoch takes each row WEIGHT times")
    add("--text-file", **WEIGHTED_FILES, help="plain sentences, which are jumbled to practise reordering")
    add_dataset_arguments(add, "pairs that `datasets.load_dataset` finds")
    add("--dev-file", action="append", default=[], help="`source`, `exemplar`, `reference` (default: held-out pairs)")
    add("--dev-rows", type=at_least(1, int), default=1_000, help="the first rows of each dev file that are scored")
    add("--max-words", type=at_least(1, int, 150), default=40, help="longer rows are left out, and counted")
    add("--max-bleu", type=at_least(0, float, 100), help="leave out pairs whose two sides are more alike than this")


def parse_pair_arguments(parser: ArgumentParser, argv: Sequence[str] | None, sample: Path) -> Namespace:
    args = parser.parse_args(argv)
    if not (args.train_file or args.text_file or args.dataset):
        args.train_file = [(str(sample), 1.0)]
    return args
