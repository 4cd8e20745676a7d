"""Model cards, made from a checkpoint's config and its record of training."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from huggingface_hub import EvalResult, ModelCardData

from paraform.loading import ADAPTER_CONFIG

RECORD_FILE = "training_record.json"


@dataclass
class Data:
    name: str
    size: str
    terms: str


@dataclass
class Score:
    dataset: str
    metric: str
    value: float


@dataclass
class Record:
    command: str = ""
    compute: str = "Not recorded."
    data: list[Data] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    notes: str = ""  # Markdown, on the scores
    limits: str = ""  # Markdown

    @classmethod
    def read(cls, folder: Path) -> "Record":
        if not (folder / RECORD_FILE).exists():
            return cls()
        values = json.loads((folder / RECORD_FILE).read_text(encoding="utf-8"))
        tables = {"data": [Data(**row) for row in values["data"]], "scores": [Score(**row) for row in values["scores"]]}
        return cls(**{**values, **tables})


_LOAD = """from transformers import AutoModel, AutoTokenizer

model = AutoModel.from_pretrained({name}, trust_remote_code=True)
tokenizer = AutoTokenizer.from_pretrained({name}, trust_remote_code=True)
"""
# For each kind of model: what it is, its task on the Hub, and how to use it.
_KINDS = {
    "vgvae": (
        "A VGVAE (Chen et al. 2019), which paraphrases a sentence in the form of an exemplar sentence.",
        "text-generation",
        _LOAD
        + """source = tokenizer("How can I learn to swim?", return_tensors="pt").input_ids
form = tokenizer("What is the best way to cook rice?", return_tensors="pt").input_ids
output = model.generate(source, exemplar_input_ids=form, num_beams=5)
print(tokenizer.decode(output[0], skip_special_tokens=True))""",
    ),
    "neural-editor": (
        "A Neural Editor (Guu et al. 2018), which writes a sentence by editing a prototype.",
        "text-generation",
        _LOAD
        + """prototype = tokenizer("The soup was cold.", return_tensors="pt").input_ids
output = model.generate(prototype)  # the edit is drawn from the prior
print(tokenizer.decode(output[0], skip_special_tokens=True))""",
    ),
    "paraform-parser": (
        "A small POS tagger and constituency parser for English.",
        "token-classification",
        _LOAD
        + """[(tags, spans)] = model.parse(tokenizer("The train left late.", return_tensors="pt").input_ids)
print([model.config.tags[tag] for tag in tags])
print([(start, end, model.config.span_labels[label]) for start, end, label in spans])""",
    ),
    "rewriter": (
        "A LoRA adapter with which a pretrained model paraphrases a sentence in the form of an exemplar sentence.",
        "text-generation",
        """from paraform import Paraphraser  # it writes the prompt that the adapter was trained on

paraphraser = Paraphraser.from_pretrained({name})
for candidate in paraphraser.paraphrase("We left because it rained.", like="Since you asked, I came."):
    print(candidate.text)""",
    ),
}


def _cell(text: object) -> str:
    return re.sub(r"([\\|<>*\[\]`])", r"\\\1", " ".join(str(text).split()))


def _table(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_cell(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else "Not recorded."


def card_text(folder: Path, name: str) -> str:
    """The card of the checkpoint in `folder`, for users who will load it as `name`."""
    adapter = (folder / ADAPTER_CONFIG).exists()
    config = json.loads((folder / (ADAPTER_CONFIG if adapter else "config.json")).read_text(encoding="utf-8"))
    about, task, usage = _KINDS["rewriter" if adapter else config["model_type"]]
    record, title = Record.read(folder), name.rpartition("/")[2]
    results = [
        EvalResult(
            task, _slug(score.dataset), score.dataset, _slug(score.metric), score.value, metric_name=score.metric
        )
        for score in record.scores
    ]
    metadata = ModelCardData(
        language="en",
        library_name="peft" if adapter else "transformers",
        base_model=config["base_model_name_or_path"]
        if adapter and _on_hub(config["base_model_name_or_path"])
        else None,
        pipeline_tag=task,
        tags=["paraform"],
        model_name=title,
        eval_results=results or None,
    )
    command = "\n".join(f"    {line}" for line in record.command.splitlines())
    sections = [
        f"---\n{metadata.to_yaml()}\n---",
        f"# {_cell(title)}\n\n{about} It was made with paraform.",
        f"## Use\n\n```python\n{usage.format(name=json.dumps(name))}\n```",
        "## Scores\n\n" + _table(["data", "metric", "value"], [[s.dataset, s.metric, s.value] for s in record.scores]),
        record.notes,
        "## Training data\n\n" + _table(["data", "size", "terms"], [[d.name, d.size, d.terms] for d in record.data]),
        "The code is Apache-2.0. The terms of the training data may restrict what the weights can be used for.",
        f"## Compute\n\n{record.compute}",
        command,
        "## Limits\n\nEnglish only, one sentence at a time. It can be wrong, and it reflects its training data.",
        record.limits,
    ]
    return "\n\n".join(section for section in sections if section) + "\n"


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower()).strip("-")


def _on_hub(name: str) -> bool:
    return not Path(name).exists()


def write_card(folder: Path, name: str) -> None:
    (folder / "README.md").write_text(card_text(folder, name), encoding="utf-8")
