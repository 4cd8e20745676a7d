"""The command's handling of files, with a stand-in for the model, so that every result is known."""

import csv
import datetime
import errno
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from paraform.data.tables import Table
from paraform.pipelines.paraphraser import Paraphraser
from paraform.pipelines.requests import Candidate, Result
from paraform_cli.main import main


def shout(request, n):
    if not request.source or "fail" in request.source:
        return Result(request.source, [], "It cannot be done.")
    forms = [*request.like, *request.forms, *filter(None, [request.template])] or [""]
    warnings = ["It is odd."] * ("odd" in request.source)
    texts = [" ".join(filter(None, [request.source.strip().upper(), form, *request.keep])) for form in forms]
    return Result(request.source, [Candidate(text + "!" * k, "x", -1.0, warnings) for text in texts for k in range(n)])


@pytest.fixture
def model(monkeypatch, tmp_path):
    def run(requests, n, **options):
        if len(model.seen) >= model.stop_after:
            raise KeyboardInterrupt
        model.seen += requests
        return [shout(request, n) for request in requests]

    model = SimpleNamespace(run=run, seen=[], stop_after=10**9)
    monkeypatch.setattr(Paraphraser, "from_pretrained", lambda *args, **kwargs: model)
    monkeypatch.chdir(tmp_path)
    return model


@pytest.fixture
def command(model, capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["paraphrase", *arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return call


def save(name, text):
    with open(name, "w", encoding="utf-8", newline="") as file:
        file.write(text)
    return name


def content(name):
    with open(name, "rb") as file:
        return file.read()


def rows(name):
    return [row.cells for row in Table(name, ["source"])]


def many(count=300):
    return save("in.csv", "source,id\n" + "".join(f"{'fail' if n == 5 else 'row'} {n},{n}\n" for n in range(count)))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet"])
def test_a_table_keeps_its_rows_and_columns(command, suffix):
    save("in.csv", 'id;Source;note\n007;"Zoë said ""no""\nto it";NA\n;;\n8;fail;a\tb\n9;odd;null\n')
    done = command("--input", "in.csv", "--output", f"out.{suffix}")
    assert (done.status, done.out) == (3, "") and "in.csv, line 5: It cannot be done." in done.err
    names = ("id", "source", "note", "paraphrase", "warnings", "error")
    assert [[row[name] or "" for name in names] for row in rows(f"out.{suffix}")] == [
        ["007", 'Zoë said "no"\nto it', "NA", 'ZOË SAID "NO"\nTO IT', "", ""],
        ["8", "fail", "a\tb", "", "", "It cannot be done."],
        ["9", "odd", "null", "ODD", "It is odd.", ""],
    ]
    assert sorted(os.listdir()) == ["in.csv", f"out.{suffix}"]


def test_a_rows_own_form_replaces_the_commands(command):
    save("in.tsv", "source\texemplar\tform\ttemplate\tkeep\na\tE\t\t\tx y; z\nb\t\tPassive\nc\t\t\t(S)\nd\n")
    done = command("--input", "in.tsv", "--like", "L", "--keep", "K")
    assert (done.status, done.out) == (0, "A E K x y z\nB passive K\nC (S) K\nD L K\n")


def test_plain_text_stays_aligned(command):
    save("in.txt", "One. Two.\r\n\r\nfail\r\n```\r\ncode here\r\n```\r\nodd")
    done = command("--input", "in.txt")
    assert (done.status, done.out) == (3, "ONE. TWO.\n\n\n```\ncode here\n```\nODD\n")
    assert "error: in.txt, line 3" in done.err and "warning: in.txt, line 7: It is odd." in done.err


def test_an_indent_or_a_tag_in_plain_text_is_not_code(command):
    assert command("--input", save("in.txt", "\tindented\n<div>\nnext\n")).out == "\tINDENTED\n<DIV>\nNEXT\n"


def test_markdown_goes_by_paragraph_and_keeps_one_that_fails(command, model):
    done = command("--input", save("in.md", "# Title\nfail\n\nwrapped\nline\n\n    code\n"))
    assert done.out == "# Title\nfail\n\nWRAPPED\nLINE\n\n    code\n" and "as they are: 2." in done.err
    assert [request.source for request in model.seen] == ["fail", "wrapped\nline"]


def test_several_candidates_stay_in_one_row(command):
    save("in.txt", "a\nb\n")
    assert command("--input", "in.txt", "--like", "X", "--like", "Y").out == "A X\tA Y\nB X\tB Y\n"
    command("--input", "in.txt", "-n", "2", "--output", "out.csv")
    assert content("out.csv") == b"source,paraphrase,warnings,paraphrase_2,warnings_2,error\na,A,,A!,,\nb,B,,B!,,\n"


def test_json_has_an_object_for_each_row(command):
    save("in.jsonl", '{"Sentence": "a", "tags": [1, NaN]}\nnot json\n')
    first, second = map(
        json.loads, command("--input", "in.jsonl", "--column", "source=Sentence", "--json").out.splitlines()
    )
    candidate = {"text": "A", "exemplar": "x", "score": -1.0, "warnings": []}
    assert first == {"source": "a", "tags": [1, None], "candidates": [candidate]}
    assert second["candidates"] == [] and "not a JSON object" in second["error"]


def test_parquet_columns_keep_their_types(command):
    extra = {
        "day": [datetime.date(2024, 1, 2)],
        "n": pa.array([None], pa.int8()),
        "kind": pa.array(["k"]).dictionary_encode(),
    }
    pq.write_table(pa.table({"source": [7], **extra}), "in.parquet")
    command("--input", "in.parquet", "--output", "out.parquet")
    assert pq.read_table("out.parquet").select(list(extra)) == pa.table(extra)
    assert json.loads(command("--input", "in.parquet", "--json").out)["day"] == "2024-01-02"


def test_csv_output_suits_the_spreadsheet_that_it_came_from(command):
    save("in.csv", "\ufeffsource;=note;error\n=1+1;-5,5;@x\n")
    command("--input", "in.csv", "--output", "out.csv")
    assert list(csv.reader(content("out.csv").decode().splitlines(), delimiter=";")) == [
        ["\ufeffsource", "'=note", "error (original)", "paraphrase", "warnings", "error"],
        ["'=1+1", "-5,5", "'@x", "'=1+1", "", ""],
    ]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "txt"])
def test_a_stopped_job_goes_on_without_losing_or_repeating_a_row(command, model, suffix):
    arguments = ("--input", many(), "--output", f"out.{suffix}")
    command("--input", "in.csv", "--output", f"whole.{suffix}")
    model.seen, model.stop_after = [], 100
    assert command(*arguments).status == 130
    with open("out.parquet.partial" if suffix == "parquet" else f"out.{suffix}", "ab") as file:
        file.write(b"half a row, from a kill")
    model.stop_after = 10**9
    assert "differs in: seed" in command(*arguments, "--seed", "1").err
    assert command(*arguments).status == 3  # for a row before the stop
    assert len(model.seen) == 300 and content(f"out.{suffix}") == content(f"whole.{suffix}")


@pytest.mark.parametrize(
    ("name", "message"), [("in.csv", "differs in: input"), ("out.csv", "was changed"), ("out.csv.progress", "damaged")]
)
def test_a_job_does_not_go_on_over_changed_files(command, model, name, message):
    model.stop_after = 1
    command("--input", many(), "--output", "out.csv")
    save(name, content(name).decode().replace("row", "wor"))
    before = content("out.csv")
    done = command("--input", "in.csv", "--output", "out.csv")
    assert done.status == 1 and message in done.err and content("out.csv") == before


def test_a_full_disk_loses_nothing(command, monkeypatch):
    calls = iter(range(100))

    def sync(file):
        if next(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    done = command("--input", many(), "--output", "out.csv")
    assert done.status == 1 and "disk is full" in done.err
    assert "Going on after row 64" in command("--input", "in.csv", "--output", "out.csv").err
    assert [row["id"] for row in rows("out.csv")] == list(map(str, range(300)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--output", "in.csv"], "is an input"),
        (["--output", "link.csv"], "is an input"),
        (["--output", "old.csv", "--pool", "old.csv"], "is an input"),
        (["--output", "nowhere/out.csv"], "no folder nowhere"),
        (["--output", "busy.csv"], "Another job"),
        (["--output", "out.xlsx"], "cannot be written"),
        (["--output", "old.csv", "--json"], "--json cannot"),
        (["--output", "old.csv", "--column", "sauce=id"], "names no role"),
        (["--output", "old.csv", "--encoding", "ascii"], "--encoding"),
    ],
)
def test_a_refused_job_changes_no_file(command, model, arguments, message):
    text = content(many(3000)).decode() + "café,1\n"
    os.symlink(save("in.csv", text), "link.csv")
    save("old.csv", "precious")
    with FileLock("busy.csv.lock"):
        done = command("--input", "in.csv", *arguments)
    assert done.status == 1 and message in done.err and not model.seen
    assert (content("in.csv").decode(), content("old.csv")) == (text, b"precious")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_table_with_no_rows_gives_one_with_no_rows(command, suffix):
    assert command("--input", many(0), "--output", save(f"out.{suffix}", "old")).status == 0
    assert "paraphrase" in Table(f"out.{suffix}", ["source"]).columns and not rows(f"out.{suffix}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "is required"),
        ([" "], "SENTENCE is empty"),
        (["a", "--input", "b"], "not allowed"),
        (["a", "--form", "pasive"], "passive"),
        (["a", "-n", "0"], "1 or more"),
        (["a", "--beams", "9999"], "at most"),
        (["a", "--temperature", "nan"], "0 or more"),
        (["caf\udce9"], "not UTF-8"),
    ],
)
def test_bad_arguments(command, arguments, message):
    done = command(*arguments)
    assert done.status == 2 and message in done.err


def test_help_and_the_list_of_forms_do_not_import_torch():
    arguments = [sys.executable, "-X", "importtime", "-m", "paraform_cli", "paraphrase", "--list-forms"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "passive" in done.stdout and "argparse" in done.stderr and "torch" not in done.stderr
