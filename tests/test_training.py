import json
import os
import socket
import subprocess
import sys
import weakref
from pathlib import Path

import psutil
import pytest
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from datasets import Dataset
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

from paraform.hub.cards import Record
from paraform.training import loop
from paraform.training.batches import Batches, Part
from paraform.training.state import STATE_FILE, read_progress, replace_files

SCRIPT = Path(__file__).parents[1] / "examples" / "train_vgvae.py"
TINY = [f"--set={name}=16" for name in ("embedding_size", "encoder_hidden_size", "hidden_size", "intermediate_size")]
QUICK = ["--batch-size=8", "--evaluations=1", "--mixed-precision=no"]
PAIRS = [(f"The {noun} was late.", f"The {noun} did not come on time.") for noun in "bus train boat tram van".split()]


@pytest.fixture
def train(run_example, tmp_path):
    def run(*arguments, folder="run"):
        AcceleratorState._reset_state(True)
        run_example("train_vgvae", *QUICK, "--output-dir", tmp_path / folder, *arguments)
        return tmp_path / folder

    return run


def write_pairs(path, pairs=PAIRS, header="source,target"):
    path.write_text("\n".join([header, *map(",".join, pairs)]))
    return path


@pytest.mark.parametrize("preset", ["pointer-small", "wn-wpl"])
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(preset, train, monkeypatch):
    arguments = [*TINY, "--preset", preset, "--set=dropout=0.1", "--max-steps=9", "--save-steps=4"]
    whole = train(*arguments, folder="whole")
    take_step = loop._Run.take_step

    def dying(self, batch):
        if self.progress.step == 6:
            raise KeyboardInterrupt
        return take_step(self, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop._Run, "take_step", dying)
        train(*arguments)
    assert read_progress(whole.with_name("run")).step == 4
    resumed, expected = (load_file(folder / "model.safetensors") for folder in (train(*arguments), whole))
    assert all(torch.equal(resumed[name], expected[name]) for name in expected)


def test_memory_stays_flat_over_2000_steps(train, monkeypatch):
    take_step, held = loop._Run.take_step, {}

    def watched(self, batch):
        if self.progress.step in (200, 1_999):
            held[self.progress.step] = psutil.Process().memory_info().rss
        return take_step(self, batch)

    monkeypatch.setattr(loop._Run, "take_step", watched)
    train(*TINY, "--preset=plain", "--set=mlp_size=8", "--batch-size=2", "--max-steps=2000")
    assert held[1_999] - held[200] < 30 * 2**20


def test_two_processes_train_together(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port}".split()
    options = [*TINY, *QUICK, "--max-steps=4", f"--output-dir={tmp_path}"]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, *launch, "--main_process_ip", "127.0.0.1", SCRIPT, *options]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert read_progress(tmp_path).identity["processes"] == 2
    assert "4 steps of 16 rows" in Record.read(tmp_path).compute


def test_the_models_wrapper_is_freed_before_the_process_group(train, monkeypatch):
    wrappers, alive = [], []

    def wrap(accelerator, model, **_):
        wrapper = torch.nn.DataParallel(model, device_ids=[0])
        accelerator._models.append(wrapper)
        wrappers.append(weakref.ref(wrapper))
        return wrapper

    monkeypatch.setattr(Accelerator, "prepare_model", wrap)
    monkeypatch.setattr(Accelerator, "end_training", lambda _: alive.extend(bool(ref()) for ref in wrappers))
    train(*TINY, "--max-steps=1")
    assert alive == [False]


def test_own_files_give_a_model_that_loads_without_them(train, tmp_path):
    pairs, text, glove = write_pairs(tmp_path / "pairs.csv"), tmp_path / "text.txt", tmp_path / "glove.txt"
    text.write_text("A quokka sat on the mat.\n\nIt rained all day.\n")
    glove.write_text("bus 9 9\ntrain 9 9\nlate -9 -9\n")
    files = ["--train-file", f"{pairs}:3", "--text-file", text, "--glove", glove]
    folder = train(*TINY, *files, "--max-steps=2", "--learning-rate=1e-9")
    pairs.unlink()
    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    assert len(tokenizer("quokka").input_ids) == 1
    bus, other, late = model.word_tables()[0][tokenizer("bus train late").input_ids, :2]
    assert torch.allclose(bus, other, atol=1e-4) and not torch.allclose(bus, late, atol=0.1)
    assert [data.size for data in Record.read(folder).data] == ["4 rows, weight 3", "2 rows, weight 1"]


def test_a_run_starts_from_a_checkpoint_and_a_dataset(train, tmp_path):
    first = train(*TINY, "--max-steps=2", folder="first")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "train.jsonl").write_text("\n".join(json.dumps({"a": a, "b": b}) for a, b in PAIRS))
    data = ["--dataset", tmp_path / "data", "--column=source=a", "--column=target=b"]
    second = train("--init-from", first, *data, "--max-steps=1", "--learning-rate=1e-4")
    before, after = (load_file(folder / "model.safetensors") for folder in (first, second))
    assert 0 < max((before[name] - after[name]).abs().max() for name in before) < 1e-3


def test_pairs_that_are_too_alike_are_dropped_and_counted(train, tmp_path, capsys):
    pairs = write_pairs(tmp_path / "pairs.csv", [*PAIRS, ("We all went home early.", "We all went home early!")])
    train(*TINY, "--train-file", pairs, "--max-bleu=50", "--max-steps=1")
    assert "left out 1 of 6 rows" in capsys.readouterr().err


def test_bad_input_names_its_cause(train, tmp_path):
    with pytest.raises(ValueError, match="no column 'target'"):
        train("--train-file", write_pairs(tmp_path / "pairs.csv", header="source,other"))
    with pytest.raises(ValueError, match="line 3: Its target is empty"):
        train("--train-file", write_pairs(tmp_path / "pairs.csv", [PAIRS[0], ("Hello.", "")]))
    with pytest.raises(FileNotFoundError, match="absent.tsv"):
        train("--train-file", tmp_path / "absent.tsv")
    with pytest.raises(ValueError, match="hidden_size"):
        train("--set=hidden_size=-1")


def test_a_folder_with_another_run_is_left_alone(train):
    state = (train(*TINY, "--max-steps=1") / STATE_FILE).read_bytes
    before = state()
    with pytest.raises(ValueError, match=r"other settings \(seed\)"):
        train(*TINY, "--max-steps=1", "--seed=1")
    assert state() == before


def test_a_crash_while_saving_keeps_the_last_checkpoint(tmp_path):
    (tmp_path / "model.safetensors").write_text("good")

    def crash(scratch):
        (scratch / "model.safetensors").write_text("half")
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="space"):
        replace_files(tmp_path, crash)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.safetensors": "good"}


def test_an_epoch_takes_each_row_by_its_weight():
    def part(name, weight):
        return Part(name, Dataset.from_dict({"id": [f"{name}{n}" for n in range(10)], "length": range(10)}), weight)

    batches = Batches([part("a", 3), part("b", 0.5)], lambda rows, _: [row["id"] for row in rows], 4, seed=0)
    epoch = [row for number in range(batches.per_epoch) for row in batches[number]]
    assert sorted(row for row in epoch if row[0] == "a") == sorted([f"a{n}" for n in range(10)] * 3)
    assert len({row for row in epoch if row[0] == "b"}) == 5 == len(epoch) - 30
