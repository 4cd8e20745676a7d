"""Say a sentence another way: paraphrase it in the form of an exemplar, or edit it."""

import atexit
import gc
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from paraform_cli.errors import run

NAMES = ("paraphrase", "edit", "sample", "parse", "score", "publish", "demo")


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="paraform", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in NAMES:
        module = import_module(f"paraform_cli.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        module.add_arguments(command)
        command.set_defaults(run=module.run, usage_error=command.error)
    return parser


def main(argv: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit with its status."""
    if argv is None:  # the process is ours, and would spend seconds looking for garbage among torch's imports
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    args = build_parser().parse_args(argv)
    run(lambda: args.run(args))
