"""The config of the tagger and constituency parser."""

from typing import Any, ClassVar

from .configuration_base import ParaformConfig


class ParserConfig(ParaformConfig):
    """
    Args:
        tags: The POS tags.
        span_labels: The constituent labels. The first is the empty one, and `S+VP` is a unary chain.
        vector_size: Fixed word vectors, such as GloVe's, which cover words that the treebank lacks.
        num_learned_words: The most frequent words, which also get an embedding that is trained.
        hidden_size: Each direction of the LSTM.
    """

    model_type = "paraform-parser"
    presets: ClassVar[dict[str, dict[str, Any]]] = {"default": {}}

    vocab_size: int = 20_000
    tags: list[str] | None = None
    span_labels: list[str] | None = None
    vector_size: int = 50
    num_learned_words: int = 2_500
    embedding_size: int = 48
    hidden_size: int = 176
    num_layers: int = 2
    span_size: int = 160
    dropout: float = 0.33
    word_dropout: float = 0.1

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.tags = self.tags or ["X"]
        self.span_labels = self.span_labels or ["", "X"]
        self._require_count("vector_size", "embedding_size", "hidden_size", "num_layers", "span_size")
        self._require_count("num_learned_words", least=5)
        self._require_between(0, 1, "word_dropout")
