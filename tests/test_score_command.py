import csv
import json
import tracemalloc
from pathlib import Path

import pytest

from paraform.data.tables import FileOptions
from paraform.metrics.predictions import Benchmark
from paraform.metrics.report import score_examples
from paraform.metrics.syntax import Syntax
from paraform.text.trees import read_tree
from paraform_cli.main import main

ROWS = [
    ("The storm closed the bridge.", "The cake was eaten by my aunt.", "The bridge was closed by the storm."),
    ("We left, because it rained.", "Since you asked, I came.", "Because it rained, we left."),
    ("Priya paid the fee.", "It was Tom who rang.", "It was Priya who paid the fee."),
]
OUTPUTS = ["The bridge was shut by the storm.", "", "- Priya, who paid the fee."]
SOURCES, _, REFERENCES = zip(*ROWS, strict=True)


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


@pytest.fixture
def paraform(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write("data.tsv", ["source\texemplar\treference", *map("\t".join, ROWS)])

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        return stop.value.code or 0, *capsys.readouterr()

    return command


@pytest.fixture
def score(paraform):
    def command(*files, data="data.tsv"):
        status, out, err = paraform("score", "--data", data, "--resamples", "100", "--json", "--predictions", *files)
        assert status == 0, err
        return json.loads(out)

    return command


def test_sources_as_outputs_match_the_baseline_row(score):
    found = score(write("out.txt", SOURCES))
    assert found["self_bleu"] == pytest.approx(100) and found["rows"] == 3
    assert found["baselines"]["source"].items() <= found.items()
    assert found["baselines"]["exemplar"]["st_exemplar"] == 0 < found["st_exemplar"]
    low, high = found["intervals"]["rougeL"]
    assert low < found["rougeL"] < high


def test_empty_outputs_score_zero(score):
    found = score(write("out.txt", ["", " ", ""]))
    assert [found[name] for name in ("bleu", "rouge1", "rougeL_paper", "meteor_nltk", "self_bleu")] == [0] * 5


def test_every_format_of_predictions_gives_the_same_scores(score):
    Path("windows.txt").write_text("\r\n".join(OUTPUTS), encoding="utf-8-sig", newline="")
    with open("out.csv", "w", newline="") as file:
        guarded = [f"'{text}" if text.startswith("-") else text for text in OUTPUTS]
        csv.writer(file).writerows([("Source", "Paraphrase"), *zip(SOURCES, guarded, strict=True)])
    objects = [
        {"source": source, "candidates": [{"text": text}, {"text": "Second best."}] if text else []}
        for source, text in zip(SOURCES, OUTPUTS, strict=True)
    ]
    found = score(write("out.txt", OUTPUTS), "windows.txt", "out.csv", write("out.jsonl", map(json.dumps, objects)))
    assert len(found["comparisons"]) == 3 and 0 < found["bleu"] < 100
    for comparison in found["comparisons"]:
        assert {(test["difference"], test["p"]) for test in comparison["metrics"].values()} == {(0, 1)}


def test_the_paired_test_sees_a_small_steady_gain_inside_wide_intervals(score):
    references = [f"{'very ' * (row % 20)}good soup today" for row in range(40)]
    worse = [f"{'very ' * (row % 20 * (row % 2))}good" for row in range(40)]
    data = write("references.tsv", ["reference", *references])
    found = score(write("a.txt", worse), write("b.txt", [f"{text} soup" for text in worse]), data=data)
    first, second = (system["intervals"]["rouge1"] for system in found["systems"])
    test = found["comparisons"][0]["metrics"]["rouge1"]
    assert second[0] < first[1] and test["difference"] > 0 and test["p"] < 0.02
    assert found["self_bleu"] is None and found["st_exemplar"] is None and not found["baselines"]


def test_the_table_has_baselines_intervals_and_a_signature(paraform):
    status, out, _ = paraform("score", "--data", "data.tsv", "--predictions", write("out.txt", REFERENCES))
    lines = out.splitlines()
    assert status == 0 and lines[1].split()[:2] == ["out.txt", "100.00"] and "95% interval" in lines[2]
    assert lines[3].startswith("return the source") and lines[5].startswith("return the exemplar")
    assert lines[-1].startswith("signature: paraform:")


def test_own_trees_need_no_parser_and_give_words_if_they_have_them(score):
    data = write("trees.tsv", ["reference", "(ROOT (S (NP (NNS Cats)) (VP (VBP nap))))"])
    found = score(write("a.txt", ["(S (NP (NN cats)) (VP (VBP nap)))"]), write("b.txt", ["(S (NP) (VP))"]), data=data)
    assert "trees:given|" in found["signature"]
    assert [(system["st_reference"], system["rouge1"]) for system in found["systems"]] == [(1, 100), (2, None)]


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("out.txt", OUTPUTS[:2], "out.txt has 2 predictions, but data.tsv has 3 rows"),
        ("out.txt", ["a", "(ROOT (S (NP", "c"], "out.txt, line 2: Malformed tree"),
        ("out.txt", ["a", "b", "c " * 600], "out.txt, line 3: The sentence has 600 words"),
        ("out.txt", ["a", "b\tc", "d"], "out.txt, line 2: It holds a tab"),
        ("out.tsv", ["source\toutput", "a\tb"], "no column 'paraphrase'"),
        ("out.tsv", ["source\tparaphrase", *(f"{text}\tb" for text in SOURCES[::-1])], "line 2 has another source"),
        ("out.jsonl", ['{"candidates": ["a"]}'], "out.jsonl, line 1: Its candidates"),
        ("data.tsv", ["source\texemplar", "a\tb"], "no column 'reference'"),
        ("data.tsv", ["source\treference"], "data.tsv has no rows"),
    ],
)
def test_bad_files_are_named(paraform, name, lines, message):
    status, out, err = paraform("score", "--data", "data.tsv", "--predictions", write(name, lines))
    assert (status, out) == (1, "") and message in err


def test_memory_does_not_grow_with_the_rows(paraform, monkeypatch):
    monkeypatch.setattr("paraform.metrics.report._CHUNK", 20)

    def peak(rows):
        trees = [f"(S (NP (NN {'x' * 200}{row % 50})))" for row in range(rows)]
        data, predictions = write("big.tsv", ["reference", *trees]), write("big.txt", trees)
        del trees
        tracemalloc.start()
        try:
            assert score_examples(Benchmark(data, [predictions], FileOptions()), Syntax(), 100).rows == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(50)  # fills the caches
    assert peak(100) * 1.5 > peak(500)


def test_parse_keeps_the_words_as_written(paraform):
    status, out, _ = paraform("parse", "Dr. Okafor didn't sign (yet).")
    assert status == 0
    assert read_tree(out).words() == ["Dr.", "Okafor", "did", "n't", "sign", "-LRB-", "yet", "-RRB-", "."]
    assert paraform("parse", "--depth", "2", "She opened the window.")[1] == "(ROOT (S (NP) (VP) (.)))\n"


def test_parse_keeps_lines_aligned_and_reports_a_bad_one(paraform):
    status, out, err = paraform("parse", "--json", "--input", write("in.txt", ["Go home.", "", "a " * 600, "Stop."]))
    rows = [json.loads(line) for line in out.splitlines()]
    assert [row["words"] for row in rows] == [["Go", "home", "."], [], [], ["Stop", "."]]
    assert status == 3 and "in.txt, line 3" in err and ["error" in row for row in rows] == [False, False, True, False]


@pytest.mark.parametrize(("arguments", "status", "message"), [([], 2, "SENTENCE"), ([" "], 1, "is empty")])
def test_parse_needs_a_sentence(paraform, arguments, status, message):
    found, _, err = paraform("parse", *arguments)
    assert found == status and message in err
