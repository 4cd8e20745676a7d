"""Model cards, made from a checkpoint's config and its record of training."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from huggingface_hub import EvalResult, ModelCardData

from paraform.loading import ADAPTER_CONFIG, SHIPPED, checkpoint_path

RECORD_FILE = "training_record.json"
RECORD_FORMAT_VERSION = 1
GENERATED = f"<!-- Publishing writes this card afresh from {RECORD_FILE}. To keep edits of it, remove this line. -->"

_ROOT = r"(?:~?/|[A-Za-z]:[\\/])"
# The folders of an absolute path: in a quoted argument, where they may hold spaces, or else anywhere.
_QUOTED_FOLDERS = re.compile(rf"((?:^|\s)'(?:[\w-]+=)?){_ROOT}[^'\n]*[\\/](?=[^'\n])")
_FOLDERS = re.compile(rf"((?:^|[\s=(])[\"`]?){_ROOT}\S*[\\/](?=[^\s\\/])")


def _without_folders(text: str) -> str:
    return _FOLDERS.sub(r"\1", _QUOTED_FOLDERS.sub(r"\1", text))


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
    format_version: int = RECORD_FORMAT_VERSION

    @classmethod
    def read(cls, folder: Path) -> "Record":
        """Paths lose their folders: a record is read to be published, and the layout of the user's disk is not."""
        path = folder / RECORD_FILE
        if not path.exists():
            return cls()

        def public(values: dict[str, object]) -> dict[str, object]:
            return {key: _without_folders(value) if isinstance(value, str) else value for key, value in values.items()}

        try:
            values = json.loads(path.read_text(encoding="utf-8"), object_hook=public)
            if values.get("format_version", 1) > RECORD_FORMAT_VERSION:
                raise ValueError("a newer paraform wrote it, so upgrade")
            values["data"] = [Data(**row) for row in values.get("data", [])]
            values["scores"] = [Score(**row) for row in values.get("scores", [])]
            return cls(**values)
        except (ValueError, TypeError, AttributeError) as error:
            raise ValueError(f"{path} cannot be read: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / RECORD_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")


_LOAD = """from transformers import AutoModel, AutoTokenizer

model = AutoModel.from_pretrained({name}, trust_remote_code=True)
tokenizer = AutoTokenizer.from_pretrained({name}, trust_remote_code=True)
"""
_LOAD_SHIPPED = """import paraform
from transformers import AutoModel, AutoTokenizer

path = paraform.checkpoint_path({name})
model, tokenizer = AutoModel.from_pretrained(path), AutoTokenizer.from_pretrained(path)
"""
# For each kind of model: what it is, its task on the Hub, and how to use it.
_KINDS = {
    "vgvae": (
        "A VGVAE (Chen et al. 2019), which paraphrases a sentence in the form of an exemplar sentence.",
        "text-generation",
        """source = tokenizer("How can I learn to swim?", return_tensors="pt").input_ids
form = tokenizer("What is the best way to cook rice?", return_tensors="pt").input_ids
output = model.generate(source, exemplar_input_ids=form, num_beams=5)
print(tokenizer.decode(output[0], skip_special_tokens=True))""",
    ),
    "neural-editor": (
        "A Neural Editor (Guu et al. 2018), which writes a sentence by editing a prototype.",
        "text-generation",
        """prototype = tokenizer("The soup was cold.", return_tensors="pt").input_ids
output = model.generate(prototype)  # the edit is drawn from the prior
print(tokenizer.decode(output[0], skip_special_tokens=True))""",
    ),
    "paraform-parser": (
        "A small POS tagger and constituency parser for English.",
        "token-classification",
        """[(tags, spans)] = model.parse(tokenizer("The train left late.", return_tensors="pt").input_ids)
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


def _snippet(folder: Path, name: str, usage: str, adapter: bool) -> str:
    shipped = name in SHIPPED and folder.resolve() == Path(checkpoint_path(name)).resolve()
    if name in SHIPPED and not shipped:
        name = f"./{name}"  # or else paraform would load its own checkpoint of that name
    load = "" if adapter else _LOAD_SHIPPED if shipped else _LOAD
    return (load + usage).format(name=json.dumps(name))


def card_text(folder: Path, name: str) -> str:
    """The card of the checkpoint in `folder`, for users who will load it as `name`."""
    adapter = (folder / ADAPTER_CONFIG).exists()
    config = json.loads((folder / (ADAPTER_CONFIG if adapter else "config.json")).read_text(encoding="utf-8"))
    about, task, usage = _KINDS["rewriter" if adapter else config["model_type"]]
    base = config["base_model_name_or_path"] if adapter else None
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
        base_model=base if base and is_hub_id(base) else None,
        pipeline_tag=task,
        tags=["paraform"],
        model_name=title,
        eval_results=results or None,
    )
    command = "\n".join(f"    {line}" for line in record.command.splitlines())
    sections = [
        f"---\n{metadata.to_yaml()}\n---",
        GENERATED,
        f"# {_cell(title)}\n\n{about} It was made with paraform.",
        f"## Use\n\n```python\n{_snippet(folder, name, usage, adapter)}\n```",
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


def is_hub_id(name: str) -> bool:
    return bool(re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name)) and not Path(name).exists()


def write_card(folder: Path, name: str) -> None:
    (folder / "README.md").write_text(card_text(folder, name), encoding="utf-8")
