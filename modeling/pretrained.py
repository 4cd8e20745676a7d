"""Loading and saving, for every model: never random weights, never a pickle, and a checkpoint that carries its code."""

import inspect
import os
import re
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import PreTrainedModel

from .word_groups import Words, group_words

_RELATIVE_IMPORT = re.compile(r"^from (?:\.\.(\w+))?\.(\w+) import ", re.MULTILINE)
_UPLOAD_OPTIONS = ("repo_id", "private", "token", "revision", "commit_message", "commit_description", "create_pr")


def _flat_sources(entry: Path) -> dict[str, str]:
    """A module and all that it imports from this package, by file name, rewritten to import each other as siblings."""
    sources: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        path = waiting.pop()
        if path.name not in sources:
            code = path.read_text(encoding="utf-8")
            sources[path.name] = _RELATIVE_IMPORT.sub(r"from .\2 import ", code)
            for package, module in _RELATIVE_IMPORT.findall(code):
                waiting.append((path.parents[1] / package if package else path.parent) / f"{module}.py")
    return sources


class ParaformModel(PreTrainedModel):
    base_model_prefix = "paraform"

    def _init_weights(self, module: nn.Module) -> None:
        # transformers' default, a standard deviation of 0.02, starves an LSTM of signal.
        if isinstance(module, nn.Embedding):
            nn.init.normal_(module.weight, std=0.3)
            if module.padding_idx is not None and not getattr(module.weight, "_is_hf_initialized", False):
                module.weight.data[module.padding_idx] = 0
        elif isinstance(module, nn.Linear | nn.LSTM | nn.LayerNorm):
            module.reset_parameters()

    def _words(self, token_ids: Tensor, attention_mask: Tensor | None = None) -> Words:
        return group_words(token_ids, attention_mask, self.config.num_words)

    def _sentences(self, token_ids: Tensor, attention_mask: Tensor | None, name: str) -> Words:
        words = self._words(token_ids, attention_mask)
        if not words.mask[:, 0].all():
            raise ValueError(f"{name} holds an empty sentence.")
        return words

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Self:
        name = pretrained_model_name_or_path
        wants_report = kwargs.pop("output_loading_info", False)
        may_resize = kwargs.pop("ignore_mismatched_sizes", False)
        kwargs |= {"use_safetensors": True, "output_loading_info": True, "ignore_mismatched_sizes": True}
        if (kwargs.get("dtype") or kwargs.get("torch_dtype") or "auto") == "auto":
            kwargs["dtype"] = torch.float32  # weights are stored in half precision, in which most CPUs crawl
        try:
            loaded: Any = super().from_pretrained(name, *args, **kwargs)
        except SafetensorError as error:
            raise OSError(f"The weights in {name} are damaged or cut short: {error}") from error
        model, report = loaded
        wrong = [*report["missing_keys"], *report["unexpected_keys"], *(key[0] for key in report["mismatched_keys"])]
        if wrong and not may_resize:
            raise OSError(f"The weights in {name} do not match its config: {len(wrong)} differ, such as {min(wrong)}.")
        return loaded if wants_report else model

    @classmethod
    def _portable_class(cls) -> type["ParaformModel"]:
        """A user's subclass is saved as our class, since its own code may import anything."""
        return next(base for base in cls.__mro__ if ParaformModel in base.__bases__)

    @classmethod
    def _auto_map(cls) -> dict[str, str]:
        model = cls._portable_class()
        classes: dict[str, Any] = {"AutoConfig": model.config_class, "AutoModel": model}
        return {auto: f"{own.__module__.rpartition('.')[2]}.{own.__name__}" for auto, own in classes.items()}

    @classmethod
    def _save_code(cls, folder: Path) -> None:
        for name, code in _flat_sources(Path(inspect.getfile(cls._portable_class()))).items():
            (folder / name).write_text(code, encoding="utf-8")

    def save_pretrained(
        self, save_directory: str | os.PathLike, is_main_process: bool = True, *args: Any, **kwargs: Any
    ) -> None:
        folder = Path(save_directory)
        push = kwargs.pop("push_to_hub", False)  # transformers would upload before the code is written
        upload = {key: kwargs.pop(key) for key in _UPLOAD_OPTIONS if key in kwargs}
        folder.mkdir(parents=True, exist_ok=True)  # where this fails, transformers would only log it
        self.config.auto_map = self._auto_map()
        super().save_pretrained(folder, is_main_process, *args, **kwargs)
        if is_main_process:
            self._save_code(folder)
            if push:
                self.push_to_hub(upload.pop("repo_id", folder.resolve().name), **upload)
