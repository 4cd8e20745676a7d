"""NeuralEditor's config (Guu et al. 2018)."""

from typing import Any, ClassVar

from .configuration_base import ParaformConfig

_EDITING = {"kappa": 100.0, "norm_noise": 0.1, "norm_max": 14.0}
_SMALL = {"embedding_size": 128, "num_layers": 2, "dropout": 0.1, "vocab_size": 12_000}
_NOISE = {
    "identity_rate": 0.02,
    "synthetic_rate": 0.6,
    "show_edit_rate": 0.3,
    "glue_rate": 0.7,
    "spelling_rate": 0.2,
    "no_prototype_rate": 0.2,
}


class NeuralEditorConfig(ParaformConfig):
    """The defaults are the paper's sizes, with its posterior for likelihood.

    Args:
        edit_size: The edit vector z.
        agenda_size: The map of [final encoder state; z] that feeds each decoder layer.
        kappa: The concentration of the posterior's direction.
        norm_noise: The width (epsilon) of the posterior's uniform noise on the norm.
        norm_max: The prior's norm is uniform from 0 to this.
        copy: Let the decoder copy words of the prototype, and inserted words when it is shown them.
        use_prototype: False leaves only the decoder: the paper's language model baseline.
        identity_rate: The share of training pairs that the collator replaces by (prototype, prototype).
        show_edit_rate: With `copy`: the share in which the decoder sees the inserted and deleted words themselves.
        synthetic_rate: The share of those whose prototype is made up from the target. Above 0, this is also done
            for every sentence that has no neighbour, which is otherwise left out.
        glue_rate: The share of shown edits in which function words are left out of the two sets.
        spelling_rate: With `copy`: the share in which a known word is spelt out, as if it were unseen.
        no_prototype_rate: The share with a blank prototype, from which the editor learns to judge fluency.
        stop_word_ids: Words that the collator leaves out of the inserted and deleted sets.
    """

    model_type = "neural-editor"
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {},
        "paper-editing": _EDITING,
        "language-model": {"use_prototype": False},
        "copy": {**_SMALL, **_NOISE, "copy": True, "kappa": 30.0, "norm_noise": 0.1, "norm_max": 8.0},
    }

    vocab_size: int = 10_000
    embedding_size: int = 300
    hidden_size: int = 256
    attention_size: int = 128
    agenda_size: int = 128
    edit_size: int = 128
    num_layers: int = 3
    kappa: float = 15.0
    norm_noise: float = 1.0
    norm_max: float = 10.0
    copy: bool = False
    use_prototype: bool = True
    identity_rate: float = 0.1
    synthetic_rate: float = 0.0
    show_edit_rate: float = 0.0
    glue_rate: float = 0.0
    spelling_rate: float = 0.0
    no_prototype_rate: float = 0.0
    stop_word_ids: list[int] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self._require_count("embedding_size", "attention_size", "agenda_size", "num_layers")
        self._require_count("hidden_size", "edit_size", least=2)
        self._require_between(0, 10_000, "kappa")
        self._require_between(1e-6, 1e6, "norm_max")
        self._require_between(1e-6, self.norm_max, "norm_noise")
        self._require_between(0, 1, *_NOISE)
        for name in ("hidden_size", "edit_size"):
            if getattr(self, name) % 2:
                raise ValueError(f"{name} must be even, not {getattr(self, name)}.")
        if self.copy and not self.use_prototype:
            raise ValueError("copy needs use_prototype: a language model has nothing to copy from.")
