"""Finding and loading a checkpoint by a shipped name, a folder or a Hub id."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

SHIPPED = ("vgvae", "vgvae-paper", "neural-editor", "parser", "rewriter")
ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"


def checkpoint_path(name: str) -> str:
    """The folder of a checkpoint that ships with paraform."""
    if name not in SHIPPED:
        raise ValueError(f"No checkpoint named {name!r} ships with paraform. These do: {', '.join(SHIPPED)}.")
    return str(Path(__file__).parent / "checkpoints" / name)


def find_checkpoint(name: str | Path) -> Path:
    """A local folder. A shipped name wins over a folder of that name, which `./name` reaches."""
    if isinstance(name, str) and name in SHIPPED:
        return Path(checkpoint_path(name))
    folder = Path(name)
    if not folder.exists() and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", str(name)) and not folder.parent.exists():
        try:
            folder = Path(snapshot_download(str(name), allow_patterns=["*.json", "*.safetensors", "*.md", "*.txt"]))
        except Exception as error:  # the client raises its own errors and those of its HTTP library
            reason = str(error).strip().splitlines()[0]
            raise OSError(
                f"The model {name} is not a folder, and could not be fetched from the Hub: {reason}"
            ) from error
    if not folder.is_dir():
        raise ValueError(f"There is no model {str(name)!r}. Give a folder, a Hub id, or one of: {', '.join(SHIPPED)}.")
    if not any((folder / file).exists() for file in ("config.json", ADAPTER_CONFIG)):
        raise ValueError(f"{name} is not a model: it has no config.json.")
    return folder


def choose_device(name: str | torch.device | None) -> torch.device:
    """By default, a CUDA device if there is one."""
    try:
        device = torch.device(name if name is not None else "cuda" if torch.cuda.is_available() else "cpu")
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ValueError(f"The device {str(name)!r} cannot be used: {str(error).splitlines()[0]}") from None
    return device


def cpu_has(instructions: str) -> bool:
    """False under a torch that is too old to say."""
    return hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get(instructions))


@contextmanager
def no_progress_bars() -> Iterator[None]:
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()


def load_checkpoint(
    name: str | Path, model_type: str, device: str | torch.device | None = "cpu", **changes: Any
) -> tuple[Any, Any]:
    """The model, in full precision and with `changes` to its config, and its tokenizer. No code in it is run."""
    folder = find_checkpoint(name)
    adapter = (folder / ADAPTER_CONFIG).exists()
    config = None if adapter else AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config is None or config.model_type != model_type:
        raise ValueError(f"{name} is a {config.model_type if config else 'rewriter'} model, not a {model_type} model.")
    if unknown := sorted(changes.keys() - config.__dataclass_fields__.keys()):
        raise ValueError(f"{type(config).__name__} has no field {unknown[0]!r}.")
    config = type(config)(**{**config.to_dict(), **changes})
    with no_progress_bars():
        model = AutoModel.from_pretrained(folder, config=config, dtype=torch.float32, trust_remote_code=False)
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # `tokenizers` raises a bare Exception for a damaged file
        raise OSError(f"The tokenizer in {name} is missing or damaged: {str(error).splitlines()[0]}") from error
    if len(tokenizer) != config.vocab_size:
        raise OSError(f"The tokenizer in {name} has {len(tokenizer)} ids, but the model has {config.vocab_size}.")
    return model.to(choose_device(device)), tokenizer
