"""What the benchmarks share: their arguments, the clock and the table that they print."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

import torch


def arguments(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument(
        "--threads", type=int, default=2, help="with 1, CPU time is measured, which others disturb less"
    )
    parser.add_argument("--device", default="cpu")
    return parser


def stopwatch(args: Namespace) -> Callable[[Callable[[], Any]], float]:
    """Sets the threads, and returns a function from a piece of work to its seconds."""
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    on_cpu = args.device == "cpu"
    clock = time.process_time if args.threads == 1 and on_cpu else time.perf_counter

    def seconds(work: Callable[[], Any]) -> float:
        start = clock()
        work()
        if not on_cpu:
            torch.accelerator.synchronize()
        return clock() - start

    return seconds


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
