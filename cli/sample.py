"""Write new sentences by editing random sentences of a corpus."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from paraform_cli.options import add_file_options, at_least, file_options


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--corpus", required=True, metavar="FILE", help="a sentence a line, or a table with a text column")
    add("-n", type=at_least(1, int, 1_000_000), default=10, help="all different, and none in the corpus (default: 10)")
    add("--size", type=at_least(0, float, 1), help="of each edit, from 0 to 1 (default: drawn at random)")
    add("--temperature", type=at_least(0, float, 10), default=0.5, help="higher is more varied (default: 0.5)")
    add("--seed", type=at_least(0, int), default=0)
    add("--model", default="neural-editor", help="a shipped name, a folder or a Hub id")
    add("--device")
    add("--json", action="store_true", help="print an object a sentence: text, score, warnings, prototype")
    add_file_options(parser)


def run(args: Namespace) -> None:
    from paraform.data.tables import read_sentences
    from paraform.pipelines.editor import Editor

    corpus = list(read_sentences(args.corpus, file_options(args)))
    if not corpus:
        raise ValueError(f"The corpus {args.corpus} is empty.")
    editor = Editor.from_pretrained(args.model, device=args.device)
    samples = editor.sample(corpus, args.n, size=args.size, seed=args.seed, temperature=args.temperature)
    for sample in samples:
        print(json.dumps(asdict(sample), ensure_ascii=False) if args.json else sample.text)
    if len(samples) < args.n:
        advice = "Try a larger corpus, --size or --temperature."
        print(f"warning: only {len(samples):,} new sentences were found. {advice}", file=sys.stderr)
