"""`pipeline("paraphrase")` and `pipeline("sentence-edit")`. `import paraform` imports this, so engines load late."""

from typing import Any

from paraform.pipelines.arguments import several
from paraform.pipelines.transformers_base import TextPipeline


class ParaphrasePipeline(TextPipeline):
    """`Paraphraser.paraphrase`, with its options, for one text or many."""

    row_options = ("like", "form", "template", "keep")
    call_options = ("pool", "n", "seed", "num_beams", "temperature")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from paraform.pipelines.paraphraser import Paraphraser

        super().__init__(*args, **kwargs)
        kind = self.model.config.model_type
        if kind != "vgvae" and not hasattr(self.model, "peft_config"):
            raise ValueError(f"A {kind} model cannot paraphrase. Give a VGVAE, or a rewriter's adapter (needs peft).")
        self.engine = Paraphraser(self.model, self.tokenizer)

    def preprocess(self, input_: Any, **options: Any) -> Any:
        from paraform.pipelines.requests import Request

        like, forms, keep = (several(options.get(name)) for name in ("like", "form", "keep"))
        return Request(input_, like, forms, options.get("template"), keep)


class SentenceEditPipeline(TextPipeline):
    """`Editor.edit`, with its options, for one sentence or many."""

    row_options = ("insert", "delete", "analogy", "size")
    call_options = ("n", "seed", "temperature")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from paraform.pipelines.editor import Editor

        super().__init__(*args, **kwargs)
        self.engine = Editor(self.model, self.tokenizer)

    def preprocess(self, input_: Any, **options: Any) -> Any:
        from paraform.pipelines.editor import EditRequest

        return EditRequest(input_, **options)

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        size = options.pop("batch_size", len(input_tensors))
        batches = (input_tensors[start : start + size] for start in range(0, len(input_tensors), size))
        return [result for batch in batches for result in self.engine.run(batch, **options)]
