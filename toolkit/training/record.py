"""What a finished run records about itself, for its model card."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import torch
from accelerate import Accelerator

from paraform.hub.cards import Data, Record, Score, write_card
from paraform.hub.publishing import publish
from paraform.training.batches import Part
from paraform.training.state import Progress


def _without_folders(argument: str) -> str:
    """A card is made to be published, and the layout of the user's disk is not."""
    return Path(argument).name if Path(argument).is_absolute() else argument


def describe_run(
    args: Namespace, parts: Sequence[Part], score_name: str, progress: Progress, accelerator: Accelerator
) -> Record:
    cuda = accelerator.device.type == "cuda"
    hardware = (
        torch.cuda.get_device_name() if cuda else f"{accelerator.device.type} ({torch.get_num_threads()} threads)"
    )
    terms = args.data_terms or "not stated"
    return Record(
        command="accelerate launch " + shlex.join(map(_without_folders, sys.argv)),
        compute=f"{progress.step:,} steps of {args.batch_size * accelerator.num_processes} rows in "
        f"{progress.seconds / 60:.1f} minutes on {accelerator.num_processes} x {hardware}. "
        f"The weights are from step {progress.best_step:,}.",
        data=[Data(Path(part.name).name, f"{len(part.rows):,} rows, weight {part.weight:g}", terms) for part in parts],
        scores=[Score("dev set", score_name, round(progress.best_score or 0.0, 2))],
    )


def finish_run(args: Namespace, record: Record) -> None:
    folder = Path(args.output_dir)
    record.write(folder)
    write_card(folder, folder.resolve().name)
    if args.push_to_hub:
        print(publish(str(folder), args.push_to_hub, private=args.private))
