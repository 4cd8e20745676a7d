"""A pretrained sequence-to-sequence model with a LoRA adapter. This needs the `pretrained` extra."""

from pathlib import Path
from types import ModuleType
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from paraform.loading import ADAPTER_CONFIG, ADAPTER_WEIGHTS, find_checkpoint, no_progress_bars
from paraform.pipelines.int8 import has_fast_int8, quantise
from paraform.pipelines.seq2seq import TrimmedHead

_COMMON_TOKENS = 20_000
_DROPOUTS = ("dropout", "attention_dropout", "activation_dropout", "dropout_rate")


def _peft() -> ModuleType:
    try:
        import peft
    except ImportError:
        raise ImportError(
            "The rewriter needs peft, which is in paraform's `pretrained` extra: pip install peft"
        ) from None
    return peft


def _load_base(name: str, dtype: torch.dtype) -> tuple[Any, Any]:
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        # An adapter is too small to overfit soon, and on a CPU, dropout takes a large share of each step.
        config.update({field: 0.0 for field in _DROPOUTS if hasattr(config, field)})
        with no_progress_bars():
            model = AutoModelForSeq2SeqLM.from_pretrained(
                name,
                config=config,
                dtype=dtype,
                attn_implementation="eager",  # for sentences this short, the fused kernel is slower on a CPU
                use_safetensors=True,
                trust_remote_code=False,
            )
        return model, AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # the Hub's client raises its own errors and those of its HTTP library
        raise OSError(
            f"The base model {name} could not be loaded. With a network, fetch it once: hf download {name} "
            f"--include '*.json' --include '*.safetensors'. The model vgvae needs no download. "
            f"The cause: {str(error).strip().splitlines()[0]}"
        ) from error


def new_adapter(base: str, rank: int, dtype: torch.dtype) -> tuple[Any, Any]:
    peft = _peft()
    model, tokenizer = _load_base(base, dtype)
    linear = (name for name, module in model.named_modules() if isinstance(module, torch.nn.Linear))
    layers = sorted({name.rpartition(".")[2] for name in linear if "." in name})
    config = peft.LoraConfig(task_type="SEQ_2_SEQ_LM", r=rank, lora_alpha=2 * rank, target_modules=layers)
    return peft.get_peft_model(model, config), tokenizer


def load_adapter(name: str | Path, dtype: torch.dtype = torch.float32, trainable: bool = False) -> tuple[Any, Any]:
    """The PEFT model and its base's tokenizer. An adapter with weights missing is refused."""
    peft, folder = _peft(), find_checkpoint(name)
    if not (folder / ADAPTER_CONFIG).exists() or not (folder / ADAPTER_WEIGHTS).exists():
        raise ValueError(f"{name} is not a rewriter: it lacks {ADAPTER_CONFIG} or {ADAPTER_WEIGHTS}.")
    try:
        with safe_open(folder / ADAPTER_WEIGHTS, "pt") as file:
            weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (not a dict)
    except SafetensorError as error:
        raise OSError(f"The weights in {name} are damaged or cut short: {error}") from error
    config = peft.PeftConfig.from_pretrained(str(folder))
    config.inference_mode = not trainable
    base, tokenizer = _load_base(config.base_model_name_or_path, dtype)
    with torch.random.fork_rng(devices=[]):
        model = peft.get_peft_model(base, config)
    wanted = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    if {key: value.shape for key, value in wanted.items()} != {key: value.shape for key, value in weights.items()}:
        raise OSError(f"The weights in {name} do not match its config and its base, {config.base_model_name_or_path}.")
    peft.set_peft_model_state_dict(model, weights)
    return model.eval(), tokenizer


def load_merged(name: str | Path, device: torch.device) -> tuple[Any, Any]:
    """The base with the adapter folded into its weights, ready to run, and its tokenizer."""
    model, tokenizer = load_adapter(name)
    model = model.merge_and_unload().to(device)
    head = model.get_output_embeddings()
    if head.bias is None and head.out_features > _COMMON_TOKENS:
        model.set_output_embeddings(TrimmedHead(head, _COMMON_TOKENS))
    if device.type == "cpu" and has_fast_int8():
        quantise(model)
    return model, tokenizer
