import importlib
import json
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.stats import pearsonr

from paraform.data.exemplars import mine_exemplars
from paraform.data.tables import FileOptions, Table
from paraform.metrics.latents import Latents, read_scored_pairs
from paraform.metrics.neighbour_parsing import NeighbourTask
from paraform.text.trees import read_tree

EXAMPLES = Path(__file__).parents[1] / "examples"
TREES, PAIRS = (str(EXAMPLES / "samples" / name) for name in ("sample.trees", "pairs.tsv"))
TRIPLES = """source\texemplar\treference
How do I learn to swim?\tWhat is the best way to cook rice?\tWhat is the best way to learn swimming?
What are some good books on history?\tWhich phone should I buy?\tWhich history books should I read?
"""
STS = """sentence1\tsentence2\tscore
A man is cooking.\tA man cooks.\t4.8
Where is the train?\tThe soup was cold.\t0.2
She opened the window.\tShe closed the door.\t2
"""


@pytest.fixture
def script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path)
    Path("triples.tsv").write_text(TRIPLES)
    Path("sts.tsv").write_text(STS)

    def run(name, *arguments):
        importlib.import_module(name).main(list(arguments))
        return capsys.readouterr().out.splitlines()

    return run


def tagged(text):
    return tuple(zip(*(token.split("/") for token in text.split()), strict=True))


def test_mining_takes_the_nearest_unused_sentence_on_another_topic():
    reference = tagged("the/DT dog/NN barked/VBD")
    pool = ["go/VB home/RB", "a/DT dog/NN barked/VBD", "the/DT old/JJ bus/NN left/VBD", "the/DT dog/NN slept/VBD"]
    assert mine_exemplars([reference] * 4, list(map(tagged, pool))) == [3, 2, 0, 3]
    assert mine_exemplars([reference], [reference, tagged(pool[1])]) == [1]
    with pytest.raises(ValueError, match="empty"):
        mine_exemplars([reference], [])


def test_make_triples_matches_form_and_carries_columns(script):
    Path("pairs.csv").write_text('id,Source,Target\n007,"Tell me, is it open?",Is the shop open?\n')
    Path("pool.txt").write_text("The shop is open.\nWe ran home quickly.\nIs the soup cold?\nIs the shop open?\n")
    script("make_triples", "--pairs", "pairs.csv", "--pool", "pool.txt", "--output", "out.csv")
    [row] = Table("out.csv", ["source", "exemplar", "reference"])
    assert list(row.cells.values()) == ["Tell me, is it open?", "Is the soup cold?", "Is the shop open?", "007"]
    with pytest.raises(ValueError, match="overwrite"):
        script("make_triples", "--pairs", "pairs.csv", "--output", "pairs.csv")


def test_neighbours_have_the_querys_length():
    query, same, other, longer = map(
        read_tree,
        ["(S (NP (N a)) (VP (V b)))", "(S (NP (N c)) (VP (X d)))", "(NP (N e) (V f))", "(S (N g) (V h) (X i))"],
    )
    task = NeighbourTask([query], [same, other, longer])
    assert task.nearest(np.array([[1, 0], [1, 0.5], [9, 9], [1, 0]])) == {"f1": 100, "tag_accuracy": 50}
    assert task.best() == {"f1": 100, "tag_accuracy": 100}
    assert task.random() == {"f1": 60, "tag_accuracy": 75}


def test_similarity_is_the_pearson_correlation_of_cosines(script):
    latents, pairs = Latents("vgvae-paper", "cpu"), read_scored_pairs("sts.tsv", FileOptions())
    expected = []
    for encode in (latents.model.encode_semantics, latents.model.encode_syntax):
        cosines = [
            torch.cosine_similarity(*(encode(latents.vocabulary.batch([s])) for s in p[:2])).item() for p in pairs
        ]
        expected.append(100 * pearsonr(cosines, [4.8, 0.2, 2]).statistic)
    printed = script("analyse_similarity", "--data", "sts.tsv", "--model", "vgvae-paper")[1].split()[1:]
    assert list(map(float, printed)) == pytest.approx(expected, abs=0.1)
    Path("sts.tsv").write_text(STS.replace("0.2", "0,2"))
    with pytest.raises(ValueError, match="line 3: Its score, '0,2'"):
        script("analyse_similarity", "--data", "sts.tsv")


def test_clusters_divide_the_vocabulary(script):
    rows = [line.split("\t") for line in script("analyse_clusters", "--clusters", "1024", "--words", "99999")]
    words = [word for _, cluster in rows for word in cluster.split(" ")]
    assert len(rows) > 1 and sorted(words) == sorted(Latents("vgvae-paper", "cpu").vocabulary.ids)


def test_the_paper_model_depends_on_both_variables(script):
    lines = script("analyse_variables", "--data", "triples.tsv", "--model", "vgvae-paper")
    changed = {" ".join(line.split()[:2]): line.split()[2] for line in lines[1:]}
    assert (changed["as trained"], changed["y swapped"], changed["z swapped"]) == ("0%", "100%", "100%")


def test_the_treebank_scripts(script):
    lines = script("analyse_neighbours", "--trees", TREES, "--model", "vgvae-paper")
    random, best, y, z = (float(line.split()[-1]) for line in lines[1:])
    assert random < best and max(y, z) <= best
    f1, tags = map(float, script("analyse_parser", "--trees", TREES, "--all")[1].split()[-2:])
    assert f1 > 75 and tags > 85


def test_ablations_print_beside_the_paper_and_resume(script):
    arguments = ["--data", "triples.tsv", "--sts", "sts.tsv", "--trees", TREES, "--train-file", PAIRS]
    arguments += ["--max-steps", "2", "--batch-size", "4", "--num-beams", "1", "--output-dir", "runs", "--rows", "lc"]
    first = script("ablate_vgvae", *arguments)
    assert json.loads(Path("runs/lc_0/config.json").read_text())["num_codes"] == 10
    generation, variables = (line for line in first if line.startswith("| + LC | 1 |"))
    assert "(3.3)" in generation and "(67.2)" in variables
    Path("runs/lc_0/model.safetensors").unlink()
    assert script("ablate_vgvae", *arguments) == first
    with pytest.raises(ValueError, match="other settings"):
        script("ablate_vgvae", *arguments, "--max-steps", "3")


def test_the_tables_cover_every_preset_and_show_the_noise(script):
    from ablation_tables import GENERATION, PRESETS, format_tables

    from paraform import VGVAEConfig

    assert set(PRESETS) == {name for name in VGVAEConfig.presets if not name.startswith("pointer")}
    lines = format_tables({"wn": [dict.fromkeys(GENERATION, value) for value in (20.0, 23.0)]}).splitlines()
    assert lines[2].startswith("| + WN | 2 | 21.5 (13.0) |") and lines[3].startswith(
        "| widest gap between seeds |  | 3.0"
    )
