"""Say a sentence, or each row of a file, in another form.

The form comes from an exemplar (--like), a name (--form) or a parse (--template). With none, forms are chosen.
"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from paraform_cli.errors import SOME_ROWS_FAILED
from paraform_cli.form_names import FORM_NAMES
from paraform_cli.options import add_file_options, at_least, file_options

if TYPE_CHECKING:
    from paraform.pipelines.paraphraser import Paraphraser

_MAX_CANDIDATES, _MAX_BEAMS, _MAX_BATCH = 100, 256, 4096
_DECIDE_RESULTS = ("like", "form", "template", "keep", "model", "seed", "beams", "temperature", "encoding", "column")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("text", nargs="?", metavar="SENTENCE")
    add("--input", metavar="FILE", help="plain text, Markdown, or a table with a source column")
    add("--list-forms", action="store_true", help="print the names that --form takes")
    add = parser.add_argument_group("form and meaning").add_argument
    add("--like", action="append", default=[], metavar="EXEMPLAR", help="a sentence whose form to follow")
    add("--form", action="append", default=[], type=str.lower, metavar="NAME", help="such as passive or question")
    add("--template", metavar="PARSE", help='a bracketed parse, such as "(S (NP) (VP) (.))"')
    add("--pool", metavar="FILE", help="sentences among which to find the exemplar nearest to a template")
    add("--keep", action="append", default=[], metavar="TERM", help="a word or phrase that must stay")
    add = parser.add_argument_group("model and search").add_argument
    add("--model", default="vgvae", help="a shipped name, a folder or a Hub id (default: vgvae)")
    add(
        "-n",
        type=at_least(1, int, _MAX_CANDIDATES),
        help="candidates for each form (default: 1; 3 for a lone sentence)",
    )
    add("--beams", type=at_least(1, int, _MAX_BEAMS), help="the width of the search")
    add("--temperature", type=at_least(0, float), default=0.0, help="above 0, sample rather than search")
    add("--seed", type=at_least(0, int, 2**32 - 1), default=0)
    add("--device", help="such as cpu or cuda:1 (default: CUDA if there is one)")
    add("--batch-size", type=at_least(1, int, _MAX_BATCH), help="sentences that are decoded together")
    add = parser.add_argument_group("results").add_argument
    add("--output", metavar="FILE", help=".csv, .tsv, .jsonl, .parquet or text; the same command resumes a stopped job")
    add("--json", action="store_true", help="an object for each row, with its candidates, scores and warnings")
    add_file_options(parser)


def _check(args: Namespace) -> None:
    if unknown := [name for name in args.form if name not in FORM_NAMES]:
        args.usage_error(f"there is no form {unknown[0]!r}. Choose from: {', '.join(FORM_NAMES)}")
    texts = {"SENTENCE": [args.text], "--like": args.like, "--keep": args.keep}
    texts |= {f"--{name}": [getattr(args, name)] for name in ("template", "input", "output", "pool")}
    for name, values in texts.items():
        if any(value is not None and not value.strip() for value in values):
            args.usage_error(f"{name} is empty")
    for name in ("SENTENCE", "--like", "--keep", "--template"):
        if any("\ud800" <= character <= "\udfff" for value in texts[name] for character in value or ""):
            args.usage_error(f"{name} has bytes that are not UTF-8")
    if args.output and not args.input:
        args.usage_error("--output goes with --input")


def _load(args: Namespace, device: Any) -> tuple["Paraphraser", dict[str, Any]]:
    """The model, and the arguments that one sentence and a file share."""
    from paraform.pipelines.paraphraser import Paraphraser
    from paraform.pipelines.pools import Pool

    paraphraser = Paraphraser.from_pretrained(args.model, device=device)
    pool = Pool.from_file(args.pool, file_options(args)) if args.pool else None
    return paraphraser, {"pool": pool, "seed": args.seed, "num_beams": args.beams, "temperature": args.temperature}


def _sentence(args: Namespace) -> None:
    from paraform.data.writers import as_json

    paraphraser, search = _load(args, args.device)
    asked = {"form": args.form or None, "template": args.template, "keep": args.keep, "n": args.n}
    candidates = paraphraser.paraphrase(args.text, args.like or None, **asked, **search)
    if args.json:
        print(as_json({"source": args.text, "candidates": [asdict(candidate) for candidate in candidates]}))
        return
    for number, candidate in enumerate(candidates, 1):
        print(candidate.text, flush=True)
        for warning in candidate.warnings:
            print(f"warning{f' on result {number}' * (len(candidates) > 1)}: {warning}", file=sys.stderr)


def _file(args: Namespace) -> int | None:
    from paraform.data.outputs import digest, refuse_to_overwrite
    from paraform.pipelines.bulk import Runner, paraphrase_file, processes
    from paraform.pipelines.bulk_input import Entries
    from paraform.pipelines.bulk_output import choose_format
    from paraform.pipelines.requests import Request

    n, format, state = args.n or 1, choose_format(args.output, args.json), processes()

    def load() -> Runner:
        with state.local_main_process_first():  # so that a model is fetched, and a pool parsed, only once
            paraphraser, search = _load(args, args.device or (state.device if state.num_processes > 1 else None))
        return partial(paraphraser.run, n=n, batch_size=args.batch_size, **search)

    refuse_to_overwrite(args.output, filter(None, [args.input, args.pool]))
    asked = Request("", tuple(args.like), tuple(args.form), args.template, tuple(args.keep))
    entries = Entries(args.input, file_options(args), asked)
    settings = {name: getattr(args, name) for name in _DECIDE_RESULTS} | {"pool": args.pool and digest(args.pool)}
    failed = paraphrase_file(
        entries, load, args.output, format=format, n=n, settings=settings, batch_size=args.batch_size
    )
    state.destroy_process_group()
    return SOME_ROWS_FAILED if failed else None


def run(args: Namespace) -> int | None:
    _check(args)
    if args.input:
        return _file(args)
    if args.list_forms:
        width = max(map(len, FORM_NAMES))
        print("\n".join(f"{name:{width}}  {about}" for name, about in FORM_NAMES.items()))
    else:
        _sentence(args)
    return None
