"""The editor's training script, the paper's experiments and their measures."""

import json
import math
import runpy
import sys
from pathlib import Path

import evaluate
import numpy as np
import pytest

from paraform.metrics import metric_path
from paraform.pipelines.editor import Editor

EXAMPLES = Path(__file__).parents[1] / "examples"
SAMPLE = str(EXAMPLES / "samples" / "sentences.txt")
SIZES = {"embedding_size": 8, "hidden_size": 12, "attention_size": 6, "agenda_size": 5, "edit_size": 4, "num_layers": 2}
TINY = [f"--set={name}={value}" for name, value in SIZES.items()] + ["--max-steps=3", "--evaluations=1"]


@pytest.fixture(autouse=True)
def scratch(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.chdir(tmp_path)


def script(name, *arguments):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stopped:
        patch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    return stopped.value.code or 0


def measure(name, **inputs):
    return evaluate.load(metric_path(name)).compute(**inputs)


def test_the_measures_on_cases_worked_out_on_paper():
    scores = measure("perplexity", predictions=[3 * math.log(1 / 8), 2 * math.log(1 / 8)], references=["a b", "c"])
    assert scores == pytest.approx({"perplexity": 8, "tokens": 5})
    with pytest.raises(ValueError, match="at most 0"):
        measure("perplexity", predictions=[2.0], references=["a"])
    scores = measure("diversity", predictions=["a", "A", "b", "c"], corpus=["B"])
    assert scores == {"entropy": 1.5, "distinct": 75, "novel": 50}
    scores = measure("analogy_hits", predictions=[["Yes."], ["no", "yes ."], [], ["no"]], references=["yes ."] * 4)
    assert scores == {"top1": 25, "top10": 50}


def test_kneser_ney_sums_to_one_after_any_context():
    from editor_kneser_ney import END, START, KneserNey

    sentences = [line.lower().split() for line in Path(SAMPLE).read_text(encoding="utf-8").splitlines()]
    words = {word for sentence in sentences for word in sentence} | {END, "unseen"}
    model = KneserNey(sentences, len(words))
    for context in [(START,), (START, "the", "soup"), ("the", "soup", "was", "very"), ("unseen", "was")]:
        assert sum(model.probability((*context, word)) for word in words) == pytest.approx(1)
    assert model.log_likelihood(sentences[0]) > model.log_likelihood(sentences[0][::-1]) + 5


def test_kneser_ney_backs_off_to_words_that_follow_many_others():
    from editor_kneser_ney import KneserNey

    model = KneserNey([["san", "francisco"]] * 9 + [[word, "glasses"] for word in "abc"], 9)
    assert model.probability(("my", "glasses")) > model.probability(("my", "francisco"))


def test_mixture_weights_are_fitted_on_dev_alone():
    from editor_perplexity import mix

    first = {"dev": np.array([0, 0, 0, -np.inf]), "test": np.array([-np.inf])}
    scores, weights = mix(first, {"dev": np.array([-np.inf] * 3 + [0]), "test": np.array([0.0])})
    assert weights.tolist() == pytest.approx([0.75, 0.25]) and scores["test"][0] == pytest.approx(math.log(0.25))


def test_analogy_questions_differ_by_just_the_swap():
    from editor_analogies import mine_questions

    corpus = [tuple(line.split()) for line in ["good tea", "the tea is better", "big room", "bigger room", "big car"]]
    [question] = mine_questions(corpus, {"comparative": [("good", "better", "big", "bigger")]}, 5)["comparative"]
    assert (*question.example, *question.asked) == tuple(corpus[:4])
    analogies = {"comparative": [("good", "better", "big", "bigger")]}
    with pytest.raises(ValueError, match="No two sentences"):
        mine_questions(corpus, analogies, 5, exact=True)
    [question] = mine_questions([*corpus, ("better", "tea")], analogies, 5, exact=True)["comparative"]
    assert question.example == (("good", "tea"), ("better", "tea"))


def test_training_with_no_data_arguments_resumes_and_gives_an_editor(capsys):
    assert script("train_neural_editor", *TINY) == 0
    assert script("train_neural_editor", *TINY, "--max-steps=5") == 0
    assert "Resuming from step 3" in capsys.readouterr().err
    [edited] = Editor.from_pretrained("runs/neural-editor").edit("The soup was cold.", insert="very")
    assert "very" in edited.text.lower()


def test_training_takes_weights_pairs_and_a_dataset():
    Path("data").mkdir()
    Path("data/train.jsonl").write_text('{"line": "The tea was good."}\n{"line": "It cost _num_."}\n')
    sources = [f"--train-file={SAMPLE}:2", f"--pair-file={EXAMPLES}/samples/pairs.tsv:0.5", "--dataset=data"]
    assert script("train_neural_editor", *TINY, *sources, "--column=text=line", "--clean") == 0
    record = json.loads(Path("runs/neural-editor/training_record.json").read_text())
    sizes = {row["name"]: row["size"] for row in record["data"]}
    assert sizes["sentences.txt"].endswith("weight 2") and sizes["pairs.tsv"].endswith("weight 0.5")
    assert sizes["data"].startswith("1 row")


@pytest.mark.parametrize(("text", "message"), [("", "is empty"), ("Park outside.\nThe tea was good.", "no neighbours")])
def test_training_names_a_corpus_that_cannot_be_used(text, message, capsys):
    Path("corpus.txt").write_text(text)
    assert script("train_neural_editor", "--train-file=corpus.txt") == 1
    assert message in capsys.readouterr().err


def test_the_experiments_run_from_training_to_tables(capsys):
    Path("held.txt").write_text("The soup was not cold.\nThe soup was cold.\nZebras gallop.\n")
    files = [f"--train-file={SAMPLE}", "--dev-file=held.txt"]
    drawing = [f"--corpus={SAMPLE}", "--starts=held.txt", "--samples=3", "--walks=2"]
    for name in ("paper", "language-model"):
        assert script("train_neural_editor", *TINY, *files, f"--preset={name}", f"--output-dir={name}") == 0
        assert not script(
            "editor_likelihoods", *files, "--test-file=held.txt", f"--model={name}", f"--output={name}.json"
        )
        assert script("editor_generations", *drawing, f"--model={name}", f"--output={name}.drawn") == 0
    assert script("editor_sentence_vae", *TINY, *files, "--output-dir=vae") == 0
    assert script("editor_generations", *drawing, "--model=vae", "--vae", "--output=vae.drawn") == 0
    capsys.readouterr()
    models = ["--language-model=language-model.json", "--editor=paper.json"]
    assert script("editor_perplexity", *files, "--test-file=held.txt", *models, "--plot=likelihoods.png") == 0
    assert "3 test sentences, 17 tokens" in (table := capsys.readouterr().out)
    assert "66.7% have a neighbour; 33.3% are in train" in table
    assert script("editor_walks", "paper.drawn", "vae.drawn", "--plot=walks.png") == 0
    assert "| vae, noise 0.3 |" in capsys.readouterr().out
    assert Path("walks.png").read_bytes().startswith(b"\x89PNG")
