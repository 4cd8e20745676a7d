"""Score paraphrases against references: BLEU, ROUGE, METEOR, self-BLEU and the tree-edit distance ST.

The table also has rows for returning the source and the exemplar. Further files of predictions are compared with the
first by a paired bootstrap test.
"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from paraform_cli.options import add_file_options, at_least, file_options
from paraform_cli.printing import format_table

MAX_RESAMPLES = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", required=True, metavar="FILE", help="a table of reference and, if you have them, source, exemplar")
    add(
        "--predictions",
        required=True,
        action="extend",
        nargs="+",
        metavar="FILE",
        help="a line for each row, or what `paraform paraphrase --output` wrote",
    )
    add("--trees", action="store_true", default=None, help="insist that every text is a bracketed tree")
    add("--no-trees", action="store_false", dest="trees", help="parse even a text that is written like a tree")
    add("--model", default="parser", help="the parser for ST: a shipped name, a folder or a Hub id")
    add("--device", default="cpu", help="for the parser (default: cpu)")
    add("--resamples", type=at_least(100, int, MAX_RESAMPLES), default=1000, help="for the bootstrap (default: 1000)")
    add("--seed", type=at_least(0, int), default=0, help="for the bootstrap")
    add("--json", action="store_true", help="print one JSON object")
    add_file_options(parser)


def _table(result: dict[str, Any], headings: dict[str, str]) -> str:
    files = [system["name"] for system in result["systems"]]
    short = [Path(file).name for file in files]
    titles = short if len(set(short)) == len(set(files)) else files
    systems = list(zip(titles, result["systems"], strict=True))
    systems += [(f"return the {name}", scores) for name, scores in result["baselines"].items()]
    names = [name for name in headings if any(scores[name] is not None for _, scores in systems)]
    rows = [["", *(headings[name] for name in names)]]

    def add_row(title: str, cells: dict[str, str]) -> None:
        rows.append([title, *(cells.get(name, "-") for name in names)])

    for title, scores in systems:
        add_row(title, {name: f"{scores[name]:.2f}" for name in scores["intervals"]})
        add_row("  95% interval", {name: f"{low:.1f}-{high:.1f}" for name, (low, high) in scores["intervals"].items()})
    for title, comparison in zip(titles[1:], result["comparisons"], strict=True):
        tests = comparison["metrics"].items()
        add_row(f"{title} - first", {name: f"{test['difference']:+.2f}" for name, test in tests})
        add_row("  p, paired", {name: f"{test['p']:.4f}" for name, test in tests})
    return f"{format_table(rows)}\n\nrows: {result['rows']:,}\nsignature: {result['signature']}"


def run(args: Namespace) -> None:
    from tqdm import tqdm

    from paraform.metrics.predictions import Benchmark
    from paraform.metrics.report import HEADINGS, score_examples
    from paraform.metrics.syntax import Syntax

    files = args.predictions
    benchmark = Benchmark(args.data, files, file_options(args), args.trees)
    with tqdm(benchmark, total=benchmark.rows, unit=" rows", leave=False, disable=None) as examples:
        report = score_examples(examples, Syntax(args.model, args.device), args.resamples, args.seed)
    result = {
        **report.scores(0),
        "rows": report.rows,
        "signature": report.signature,
        "systems": [{"name": file, **report.scores(index)} for index, file in enumerate(files)],
        "baselines": {name: report.scores(index) for index, name in enumerate(benchmark.baselines, len(files))},
        "comparisons": [
            {"name": file, "against": files[0], "metrics": report.compare(index, 0)}
            for index, file in enumerate(files[1:], 1)
        ],
    }
    print(json.dumps(result) if args.json else _table(result, HEADINGS))
