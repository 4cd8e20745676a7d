"""The files of a model's repository: its weights as they are, its tokenizer, its code and a card."""

import json
import shutil
from pathlib import Path

from safetensors import SafetensorError, safe_open

from paraform.hub.cards import GENERATED, RECORD_FILE, Record, card_text, is_hub_id
from paraform.loading import ADAPTER_CONFIG, ADAPTER_WEIGHTS, find_checkpoint, load_checkpoint

_MODEL_TYPES = ("vgvae", "neural-editor", "paraform-parser")
# Only these are uploaded: a run's folder may also hold its optimiser's state, logs and the user's data.
_COPIED = (
    "config.json",
    "generation_config.json",
    "model*.safetensors",
    "model.safetensors.index.json",
    ADAPTER_CONFIG,
    ADAPTER_WEIGHTS,
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
    "spiece.model",
    "LICENSE",
)


def _read_config(path: Path) -> dict:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is not a valid config: {error}") from error


def _check_adapter(folder: Path) -> None:
    base = str(_read_config(folder / ADAPTER_CONFIG).get("base_model_name_or_path") or "")
    if not is_hub_id(base):
        raise ValueError(
            f"Nobody else could load this adapter: its base model, {base!r}, is not a Hub id. Publish the base, "
            f"and put its id in base_model_name_or_path in {folder / ADAPTER_CONFIG}."
        )
    try:
        with safe_open(folder / ADAPTER_WEIGHTS, "pt"):
            pass
    except SafetensorError as error:
        raise OSError(f"The weights in {folder} are damaged or cut short: {error}") from error


def _add_code(folder: Path, stage: Path) -> None:
    """The code is the installed paraform's, never the folder's. Loading first proves that it fits the weights."""
    config = _read_config(folder / "config.json")
    if config.get("model_type") not in _MODEL_TYPES:
        raise ValueError(f"{folder} is not a paraform model: its model_type is {config.get('model_type')!r}.")
    model, _ = load_checkpoint(folder, config["model_type"])
    model._save_code(stage)
    config.pop("_name_or_path", None)
    config["auto_map"] = model._auto_map()
    (stage / "config.json").write_text(json.dumps(config, indent=2, sort_keys=True) + "\n", encoding="utf-8")


def stage_checkpoint(model: str | Path, repo_id: str, stage: Path) -> None:
    folder = find_checkpoint(model)
    for pattern in _COPIED:
        for path in folder.glob(pattern):
            shutil.copyfile(path, stage / path.name)
    if (folder / ADAPTER_CONFIG).exists():
        _check_adapter(folder)
    else:
        _add_code(folder, stage)
    if (folder / RECORD_FILE).exists():
        Record.read(folder).write(stage)
    card = (folder / "README.md").read_text(encoding="utf-8") if (folder / "README.md").exists() else GENERATED
    (stage / "README.md").write_text(card_text(folder, repo_id) if GENERATED in card else card, encoding="utf-8")
