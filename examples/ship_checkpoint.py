"""Copy a trained model as paraform ships it: half-precision weights that load in full precision, and no code."""

import json
import shutil
from argparse import ArgumentParser
from pathlib import Path

from safetensors.torch import load_file, save_file

from paraform.hub.cards import write_card
from paraform.loading import find_checkpoint
from paraform.training.state import replace_files
from paraform_cli.errors import run


def copy_in_half(source: Path, destination: Path) -> None:
    for path in source.glob("*.safetensors"):
        weights = {
            name: value.half() if value.is_floating_point() else value for name, value in load_file(path).items()
        }
        if not all(value.isfinite().all() for value in weights.values()):
            raise ValueError(f"{path} has weights that half precision cannot hold.")
        save_file(weights, destination / path.name, {"format": "pt"})
    for path in source.glob("*.json"):
        shutil.copyfile(path, destination / path.name)
    if (source / "config.json").exists():
        config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        config.pop("auto_map", None)
        (destination / "config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
    if (source / "tokenizer.json").exists():
        tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
        (destination / "tokenizer.json").write_text(json.dumps(tokenizer, separators=(",", ":")), encoding="utf-8")


def main() -> None:
    arguments = ArgumentParser(description=__doc__)
    arguments.add_argument("model", type=Path, help="a training run's folder")
    arguments.add_argument("destination", type=Path)
    args = arguments.parse_args()
    source = find_checkpoint(args.model)
    replace_files(args.destination, lambda scratch: copy_in_half(source, scratch))
    write_card(args.destination, args.destination.resolve().name)


if __name__ == "__main__":
    run(main)
