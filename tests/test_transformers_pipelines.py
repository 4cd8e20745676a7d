import json
import re
import runpy
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from datasets import Dataset
from transformers import AutoModel, pipeline
from transformers.pipelines.pt_utils import KeyDataset

import paraform

TEXTS = ["The soup was cold.", "We cancelled the trip because it snowed all through the night.", "Go home."]
LIKE = "Since you asked, I came."


@pytest.fixture(scope="module")
def paraphrase():
    return pipeline("paraphrase", device="cpu")


@pytest.fixture(scope="module")
def edit():
    return pipeline("sentence-edit", device="cpu")


@pytest.fixture(params=[("paraphrase", {"like": LIKE}), ("edit", {"insert": "very"})], ids=["paraphrase", "edit"])
def task(request):
    return request.getfixturevalue(request.param[0]), request.param[1]


def texts(rows):
    return [[candidate["text"] for candidate in row] for row in rows]


def test_the_pipelines_give_what_the_classes_give(paraphrase, edit):
    found = paraform.Paraphraser.from_pretrained(device="cpu").paraphrase(TEXTS[1], LIKE, form="question", n=2)
    assert paraphrase(TEXTS[1], like=LIKE, form="question", n=2) == [asdict(candidate) for candidate in found]
    edits = paraform.Editor.from_pretrained(device="cpu").edit(TEXTS[0], ["hot"], ["cold"], n=2)
    assert edit(TEXTS[0], insert="hot", delete="cold", n=2) == [asdict(edited) for edited in edits]


def test_every_kind_of_input_gives_the_rows_of_single_calls(task):
    pipe, options = task
    expected, data = texts(pipe(text, **options) for text in TEXTS), Dataset.from_dict({"text": TEXTS})
    for inputs in (TEXTS, data["text"], KeyDataset(data, "text"), iter(TEXTS)):
        assert texts(pipe(inputs, batch_size=2, **options)) == expected
    assert texts(pipe([{"source": text, **options} for text in TEXTS])) == expected
    assert pipe([]) == []


def test_a_bad_row_keeps_its_place_and_a_bad_single_input_raises(task):
    pipe, options = task
    with pytest.warns(UserWarning) as caught:
        rows = pipe([" ", TEXTS[0], None], **options)
    assert [bool(row) for row in rows] == [False, True, False]
    assert [str(warning.message)[:5] for warning in caught] == ["Row 0", "Row 2"]
    with pytest.raises(ValueError, match="empty"):
        pipe("", **options)


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        (TEXTS, {"max_length": 5}, "no option 'max_length'"),
        (TEXTS, {"batch_size": 0}, "batch_size must be"),
        ([{"text": TEXTS[0], "label": 1}], {}, "pass one column"),
    ],
)
def test_misuse_is_named(task, inputs, options, message):
    with pytest.raises(ValueError, match=message):
        task[0](inputs, **options)


def test_a_saved_pipeline_loads_with_no_trust_flag(task, tmp_path):
    pipe, options = task
    pipe.save_pretrained(tmp_path)
    assert "custom_pipelines" not in json.loads((tmp_path / "config.json").read_text())
    assert type(AutoModel.from_pretrained(tmp_path)) is type(pipe.model)
    assert pipeline(pipe.task, model=tmp_path, device="cpu", **options)(TEXTS[0]) == pipe(TEXTS[0], **options)


@pytest.mark.parametrize(("name", "model"), [("paraphrase", "parser"), ("sentence-edit", "vgvae")])
def test_the_wrong_kind_of_model_is_refused(name, model):
    with pytest.raises(ValueError, match="cannot (paraphrase|edit)"):
        pipeline(name, model=paraform.checkpoint_path(model))


@pytest.mark.download
def test_the_pipeline_takes_the_rewriter():
    found = paraform.Paraphraser.from_pretrained("rewriter", device="cpu").paraphrase(TEXTS[1], LIKE)
    pipe = pipeline("paraphrase", model=paraform.checkpoint_path("rewriter"), device="cpu")
    assert texts([pipe(TEXTS[1], like=LIKE)]) == [[candidate.text for candidate in found]]


def test_augmenting_keeps_each_rows_label():
    augment = runpy.run_path(str(Path(__file__).parents[1] / "examples/augment_dataset.py"))["augment"]
    topics = {"waiter": "The waiter forgot the order.", "train": "The train left because it was late."}
    data = Dataset.from_dict({"text": list(topics.values()), "label": list(topics)}).class_encode_column("label")
    more = augment(data)
    assert len(set(more["text"])) == len(more) > len(data) and more[:2] == data[:] and more.features == data.features
    assert all(data.features["label"].int2str(row["label"]) in row["text"].lower() for row in more)


def test_importing_paraform_leaves_the_heavy_libraries_alone():
    code = "import paraform, sys; print(*sys.modules); [getattr(paraform, name) for name in paraform.__all__]"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "paraform.pipelines.registry" in modules
    assert not {"datasets", "evaluate", "peft", "gradio", "nltk", "lemminflect"} & set(modules)


def test_the_snippets_in_the_docs_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[1] / "docs/hub.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, {})
    assert capsys.readouterr().out.count("'text'") >= 4 and (tmp_path / "my-vgvae/modeling_vgvae.py").exists()
