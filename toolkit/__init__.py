"""Say a sentence another way. Importing this registers the Auto classes and the pipelines."""

from importlib import import_module
from typing import TYPE_CHECKING

from transformers import AutoConfig, AutoModel

from paraform.configuration.configuration_neural_editor import NeuralEditorConfig
from paraform.configuration.configuration_parser import ParserConfig
from paraform.configuration.configuration_vgvae import VGVAEConfig
from paraform.loading import checkpoint_path
from paraform.metrics import metric_path
from paraform.modeling.modeling_neural_editor import NeuralEditorModel
from paraform.modeling.modeling_parser import ParserModel
from paraform.modeling.modeling_vgvae import VGVAEModel
from paraform.pipelines.registry import register_pipelines

# These bring the text libraries with them, so they are imported when first used.
_LAZY = {
    "Candidate": "requests",
    "Request": "requests",
    "Result": "requests",
    "Paraphraser": "paraphraser",
    "Edited": "editor",
    "EditRequest": "editor",
    "EditResult": "editor",
    "Editor": "editor",
}

if TYPE_CHECKING:
    from paraform.pipelines.editor import Edited, Editor, EditRequest, EditResult
    from paraform.pipelines.paraphraser import Paraphraser
    from paraform.pipelines.requests import Candidate, Request, Result
else:

    def __getattr__(name: str) -> type:
        if name not in _LAZY:
            raise AttributeError(f"module 'paraform' has no attribute {name!r}")
        return getattr(import_module(f"paraform.pipelines.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})


for _config, _model in (
    (VGVAEConfig, VGVAEModel),
    (NeuralEditorConfig, NeuralEditorModel),
    (ParserConfig, ParserModel),
):
    AutoConfig.register(_config.model_type, _config)
    AutoModel.register(_config, _model)
register_pipelines()

__all__ = [
    "Candidate",
    "EditRequest",
    "EditResult",
    "Edited",
    "Editor",
    "NeuralEditorConfig",
    "NeuralEditorModel",
    "Paraphraser",
    "ParserConfig",
    "ParserModel",
    "Request",
    "Result",
    "VGVAEConfig",
    "VGVAEModel",
    "checkpoint_path",
    "metric_path",
]
