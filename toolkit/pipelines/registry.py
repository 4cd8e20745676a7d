"""The tasks that `transformers.pipeline` learns when paraform is imported."""

from transformers import AutoModel, AutoModelForSeq2SeqLM
from transformers.pipelines import PIPELINE_REGISTRY

from paraform.loading import checkpoint_path
from paraform.pipelines.transformers_tasks import ParaphrasePipeline, SentenceEditPipeline


def register_pipelines() -> None:
    # The loaders are tried in turn. The first takes a rewriter, which is an adapter for a stock model.
    for task, pipeline, loaders, default in (
        ("paraphrase", ParaphrasePipeline, (AutoModelForSeq2SeqLM, AutoModel), "vgvae"),
        ("sentence-edit", SentenceEditPipeline, (AutoModel,), "neural-editor"),
    ):
        # `register_pipeline` would also make `save_pretrained` write `custom_pipelines` into config.json,
        # after which the checkpoint needs trust_remote_code even with paraform imported.
        PIPELINE_REGISTRY.supported_tasks[task] = {
            "impl": pipeline,
            "pt": loaders,
            "default": {"model": (checkpoint_path(default), "main")},
            "type": "text",
        }
