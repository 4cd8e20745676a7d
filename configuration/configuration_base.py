"""What every config shares: the layout of the vocabulary, the format version and field checks."""

from collections.abc import Collection
from typing import Any, ClassVar, Self

from transformers import PreTrainedConfig

FORMAT_VERSION = 1

# Ids below `num_words` start a word. Any other word is UNKNOWN followed by the pieces that spell it.
PAD, BOS, EOS, UNKNOWN = range(4)

MAX_WORDS = 200


class ParaformConfig(PreTrainedConfig):
    """
    Args:
        vocab_size: All of the tokenizer's ids: whole words, then spelling pieces.
        num_words: The ids that are whole words or special tokens. The model's softmax is this wide.
    """

    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    format_version: int = FORMAT_VERSION
    vocab_size: int = 50_000
    num_words: int | None = None
    dropout: float = 0.0
    pad_token_id: int = PAD
    bos_token_id: int = BOS
    eos_token_id: int = EOS

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this paraform reads up to "
                f"{FORMAT_VERSION}. Upgrade paraform."
            )
        if self.num_words is None:
            self.num_words = self.vocab_size
        self._require_count("vocab_size", "num_words", least=UNKNOWN + 2)
        if self.num_words > self.vocab_size:
            raise ValueError(f"num_words ({self.num_words}) is more than vocab_size ({self.vocab_size}).")
        self._require_between(0, 1, "dropout")
        super().__post_init__(**kwargs)

    @classmethod
    def from_preset(cls, name: str, **changes: Any) -> Self:
        """The named entry of `presets`, with `changes`. Unlike the constructor, this refuses a misspelt field."""
        if name not in cls.presets:
            raise ValueError(f"There is no preset {name!r}. Choose from: {', '.join(cls.presets)}.")
        if unknown := sorted(changes.keys() - cls.__dataclass_fields__.keys()):
            raise ValueError(f"{cls.__name__} has no field {unknown[0]!r}.")
        return cls(**{**cls.presets[name], **changes})

    def _require_count(self, *names: str, least: int = 1) -> None:
        for name in names:
            value = getattr(self, name)
            if not isinstance(value, int) or value < least:
                raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")

    def _require_between(self, low: float, high: float, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if not isinstance(value, int | float) or not low <= value <= high:
                raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}.")

    def _require_choice(self, name: str, choices: Collection[object]) -> None:
        if getattr(self, name) not in choices:
            raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {getattr(self, name)!r}.")
