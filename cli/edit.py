"""Edit a sentence: insert and delete words, imitate another edit, or take random steps.

With no --insert, --delete or --analogy, the edit is drawn at random.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from paraform_cli.options import at_least


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sentence", metavar="SENTENCE")
    add("--insert", action="append", default=[], metavar="WORD", help="a word or a phrase; may be repeated")
    add("--delete", action="append", default=[], metavar="WORD", help="wherever it occurs; may be repeated")
    add("--analogy", nargs=2, metavar=("BEFORE", "AFTER"), help="make the edit that turns BEFORE into AFTER")
    add("--size", type=at_least(0, float, 1), help="of a random edit or an analogy, from 0 to 1")
    add("-n", type=at_least(1, int, 50), default=1, help="the most edits to print, best first (default: 1)")
    add("--seed", type=at_least(0, int), default=0, help="for random edits")
    add("--temperature", type=at_least(0, float, 10), default=0.0, help="for random edits (default: 0)")
    add("--model", default="neural-editor", help="a shipped name, a folder or a Hub id")
    add("--device")
    add("--json", action="store_true", help="print one object: source, and candidates with text, score, warnings")
    add = parser.add_argument_group("random walk").add_argument
    add("--steps", type=at_least(1, int, 100), metavar="N", help="edit N times over, and print each step")
    add("--keyword", metavar="WORD", help="steer the walk to a sentence with this word")
    add("--max-words", type=at_least(1, int, 200), metavar="N", help="steer it to a sentence of at most N words")


def run(args: Namespace) -> None:
    if args.steps and (args.insert or args.delete or args.analogy or args.n > 1):
        args.usage_error("--steps takes random steps, so it cannot go with --insert, --delete, --analogy or -n")
    if not args.steps and (args.keyword is not None or args.max_words):
        args.usage_error("--keyword and --max-words steer a walk: add --steps N")
    if (args.insert or args.delete) and (args.analogy or args.size is not None):
        args.usage_error("--insert and --delete say the whole edit, so they cannot go with --analogy or --size")
    if args.temperature and (args.insert or args.delete or args.analogy):
        args.usage_error("--temperature is for random edits: for more than one answer, pass -n")
    from paraform.pipelines.editor import Editor

    editor = Editor.from_pretrained(args.model, device=args.device)
    settings = {"size": args.size, "seed": args.seed, "temperature": args.temperature}
    if args.steps:
        edits = editor.walk(args.sentence, args.steps, keyword=args.keyword, max_words=args.max_words, **settings)
    else:
        edits = editor.edit(args.sentence, args.insert, args.delete, analogy=args.analogy, n=args.n, **settings)
    if args.json:
        print(json.dumps({"source": args.sentence, "candidates": list(map(asdict, edits))}, ensure_ascii=False))
        return
    for number, edit in enumerate(edits, 1):
        print(edit.text)
        for warning in edit.warnings:
            print(f"warning: {f'line {number}: ' if len(edits) > 1 else ''}{warning}", file=sys.stderr)
