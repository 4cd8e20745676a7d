"""Say a sentence another way. Importing this registers the Auto classes and the pipelines."""

from transformers import AutoConfig, AutoModel

from paraform.configuration.configuration_neural_editor import NeuralEditorConfig
from paraform.configuration.configuration_parser import ParserConfig
from paraform.configuration.configuration_vgvae import VGVAEConfig
from paraform.loading import checkpoint_path
from paraform.modeling.modeling_neural_editor import NeuralEditorModel
from paraform.modeling.modeling_parser import ParserModel
from paraform.modeling.modeling_vgvae import VGVAEModel

for _config, _model in (
    (VGVAEConfig, VGVAEModel),
    (NeuralEditorConfig, NeuralEditorModel),
    (ParserConfig, ParserModel),
):
    AutoConfig.register(_config.model_type, _config)
    AutoModel.register(_config, _model)

__all__ = ["checkpoint_path"]
