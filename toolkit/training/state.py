"""A run's progress on disk. Every file is written beside its place and then renamed, so a crash loses nothing."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

STATE_FORMAT_VERSION = 1
STATE_FILE = Path("training_state") / "state.safetensors"


@dataclass
class Progress:
    identity: dict[str, Any]  # the settings that a resumed run must share
    step: int = 0
    seconds: float = 0.0
    evaluations: int = 0
    best_score: float | None = None
    best_step: int = 0
    scaler: dict[str, Any] = field(default_factory=dict)
    format_version: int = STATE_FORMAT_VERSION


def replace_files(folder: Path, write: Callable[[Path], object]) -> None:
    """Have `write` fill a scratch folder, and move its files into `folder` once they are all on disk."""
    scratch = folder / ".saving"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        write(scratch)
        files = sorted(scratch.iterdir())
        for path in files:
            with open(path, "rb+") as file:
                os.fsync(file.fileno())
        for path in files:
            path.replace(folder / path.name)
    except SafetensorError as error:
        raise OSError(f"Could not save to {folder}: {error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _trained(model: torch.nn.Module) -> dict[str, torch.nn.Parameter]:
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def save_state(folder: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer, progress: Progress) -> None:
    tensors = {}
    for name, parameter in _trained(model).items():
        for kind, tensor in {"weights": parameter, **optimizer.state.get(parameter, {})}.items():
            tensors[f"{name}:{kind}"] = tensor.detach().to("cpu", copy=True).contiguous()
    metadata = {"progress": json.dumps(asdict(progress))}
    replace_files(folder / STATE_FILE.parent, lambda scratch: save_file(tensors, scratch / STATE_FILE.name, metadata))


def read_progress(folder: Path) -> Progress | None:
    if not (folder / STATE_FILE).exists():
        return None
    try:
        with safe_open(folder / STATE_FILE, "pt") as file:
            values = json.loads(file.metadata()["progress"])
    except SafetensorError as error:
        raise OSError(f"{folder / STATE_FILE} is damaged ({error}). Pass --overwrite to start again.") from error
    if values["format_version"] > STATE_FORMAT_VERSION:
        raise ValueError(f"{folder / STATE_FILE} was written by a newer paraform. Upgrade to resume it.")
    return Progress(**values)


@torch.no_grad()
def load_state(folder: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> None:
    parameters = _trained(model)
    with safe_open(folder / STATE_FILE, "pt") as file:
        for key in file.keys():  # noqa: SIM118 (not a dict)
            name, kind = key.split(":")
            if kind == "weights":
                parameters[name].copy_(file.get_tensor(key))
            else:
                optimizer.state[parameters[name]][kind] = file.get_tensor(key).to(parameters[name].device, copy=True)
