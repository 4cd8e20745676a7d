"""VGVAE's config (Chen et al. 2019), with a preset for each row of the paper's tables."""

import math
from typing import Any, ClassVar

from .configuration_base import ParaformConfig

DECODERS = ("standard", "init", "concat", "swap", "pointer")
POSITION_LOSSES = ("none", "encoder", "decoder", "both", "hidden")

_PLAIN = {"num_codes": 0, "word_noise": 0.0, "position_loss": "none"}
_WPL = {**_PLAIN, "position_loss": "both"}
_POINTER = {
    "decoder_type": "pointer",
    "vocab_size": 12_000,
    "embedding_size": 128,
    "encoder_hidden_size": 64,
    "num_codes": 0,
    "word_noise": 0.7,
    "position_loss": "encoder",
    "position_loss_weight": 0.05,
    "mlp_size": 64,
}


class VGVAEConfig(ParaformConfig):
    """The defaults are the paper's best model, VGVAE + LC + WN + WPL.

    Args:
        encoder_hidden_size: Each direction of the syntactic encoder's LSTM.
        hidden_size: The decoder.
        semantic_size: The vMF variable y.
        syntactic_size: The Gaussian variable z.
        decoder_type: `standard`, `init`, `concat` and `swap` are the paper's (section 7.3). `pointer` is a transformer
            that also attends to the exemplar's form and copies from the source.
        num_codes: Latent codes (section 3.2), or 0 for plain embeddings.
        word_noise: The share of the syntactic encoder's words that the collator replaces (section 5.2).
        position_loss: Where the word position loss applies (Table 3): the `encoder`'s embeddings, the `decoder`'s,
            `both`, the decoder's `hidden` states, or `none`.
        paraphrase_loss: The paraphrase reconstruction loss (section 4.1).
        num_tags: For `pointer`: the POS tags that stand in for the exemplar's content words.
        form_word_ids: For `pointer`: the function words, which stay in an exemplar's form.
    """

    model_type = "vgvae"
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "plain": _PLAIN,
        "wpl": _WPL,
        "lc": {**_PLAIN, "num_codes": 10},
        "lc-wpl": {"word_noise": 0.0},
        "wn": {**_PLAIN, "word_noise": 0.8},
        "wn-wpl": {"num_codes": 0},
        "paper": {},
        "no-prl": {**_PLAIN, "paraphrase_loss": False},
        "wpl-hidden": {**_PLAIN, "position_loss": "hidden"},
        "wpl-encoder": {**_PLAIN, "position_loss": "encoder"},
        "wpl-decoder": {**_PLAIN, "position_loss": "decoder"},
        "single-lc": {"num_codes": 1, "num_code_classes": 50},
        "init": {**_WPL, "decoder_type": "init"},
        "concat": {**_WPL, "decoder_type": "concat"},
        "swap": {**_WPL, "decoder_type": "swap"},
        "pointer-small": {**_POINTER, "vocab_size": 8_000, "hidden_size": 128, "intermediate_size": 384},
        "pointer": {
            **_POINTER,
            "hidden_size": 256,
            "intermediate_size": 768,
            "num_encoder_layers": 4,
            "num_decoder_layers": 3,
            "dropout": 0.1,
        },
    }

    embedding_size: int = 100
    encoder_hidden_size: int = 100
    hidden_size: int = 100
    mlp_size: int = 100
    semantic_size: int = 50
    syntactic_size: int = 50
    decoder_type: str = "standard"
    num_codes: int = 10
    num_code_classes: int = 2
    word_noise: float = 0.8
    position_loss: str = "both"
    position_loss_weight: float = 1.0
    num_positions: int = 32
    paraphrase_loss: bool = True
    semantic_kl_weight: float = 1e-4
    syntactic_kl_weight: float = 1e-3

    num_encoder_layers: int = 2
    num_decoder_layers: int = 2
    num_attention_heads: int = 4
    intermediate_size: int = 400
    num_tags: int = 48
    form_word_ids: list[int] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self._require_choice("decoder_type", DECODERS)
        self._require_choice("position_loss", POSITION_LOSSES)
        self._require_choice("paraphrase_loss", (True, False))
        self._require_count("embedding_size", "encoder_hidden_size", "hidden_size", "mlp_size", "syntactic_size")
        self._require_count("num_encoder_layers", "num_decoder_layers", "num_attention_heads", "intermediate_size")
        self._require_count("semantic_size", "num_code_classes", "num_positions", "num_tags", least=2)
        self._require_count("num_codes", least=0)
        self._require_between(0, 1, "word_noise")
        self._require_between(0, math.inf, "semantic_kl_weight", "syntactic_kl_weight", "position_loss_weight")
        if self.num_codes and self.embedding_size % self.num_codes:
            raise ValueError(f"num_codes ({self.num_codes}) must divide embedding_size ({self.embedding_size}).")
        if self.decoder_type == "pointer" and self.hidden_size % (2 * self.num_attention_heads):
            raise ValueError(
                f"hidden_size ({self.hidden_size}) must be a multiple of twice num_attention_heads "
                f"({self.num_attention_heads})."
            )
        if self.decoder_type == "pointer" and not self.paraphrase_loss:
            raise ValueError("The pointer decoder needs paraphrase_loss: without it, it only learns to copy.")
