"""The command with the shipped model, in one process and in two."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from paraform.data.tables import Table
from paraform.pipelines.paraphraser import Paraphraser
from paraform_cli.main import main

PAIRS = Path(__file__).parents[1] / "examples" / "samples" / "pairs.tsv"
SOURCE, EXEMPLAR = "Priya signed the lease because it was cheap.", "Since you asked, I came."


def status_of(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["paraphrase", *map(str, arguments)])
    return stop.value.code or 0


def test_a_sentence_and_a_row_get_what_the_library_gives(tmp_path, capsys):
    expected = [found.text for found in Paraphraser.from_pretrained().paraphrase(SOURCE, EXEMPLAR, keep="lease", n=2)]
    options = ("--like", EXEMPLAR, "--keep", "lease", "-n", 2)
    assert status_of(SOURCE, *options) == 0
    assert capsys.readouterr().out.splitlines() == expected
    assert status_of(SOURCE, *options, "--json") == 0
    alone = json.loads(capsys.readouterr().out)
    assert alone["source"] == SOURCE and [found["text"] for found in alone["candidates"]] == expected

    (tmp_path / "in.txt").write_text(f"{'word ' * 600}\n{SOURCE}\n")
    assert status_of("--input", tmp_path / "in.txt", *options) == 3
    out, err = capsys.readouterr()
    assert out.splitlines() == ["", "\t".join(expected)] and "line 1" in err and "limit" in err


def test_a_template_finds_its_exemplar_in_the_pool(tmp_path, capsys):
    (tmp_path / "pool.csv").write_text("id,Line\n1,The dog slept.\n2,Did the dog sleep?\n")
    pool = ("--pool", tmp_path / "pool.csv", "--column", "text=Line")
    assert status_of("The shop closed.", "--template", "(SQ (VBD) (NP) (VP) (.))", *pool, "--json") == 0
    assert json.loads(capsys.readouterr().out)["candidates"][0]["exemplar"] == "Did the dog sleep?"


def test_two_processes_write_what_one_does(tmp_path):
    rows = list(Table(PAIRS, ["source", "target"]))[:140]  # three chunks, so the second process misses a turn
    lines = [f"{row.cells['source']}\t{EXEMPLAR}\t{row.number}\n" for row in rows]
    (tmp_path / "in.tsv").write_text("source\texemplar\tid\n" + "".join(lines))
    arguments = ["--input", str(tmp_path / "in.tsv"), "--beams", "1", "--device", "cpu", "--output"]
    assert status_of(*arguments, tmp_path / "one.csv") == 0

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = "accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1"
    launch += f" --main_process_port {port}"
    done = subprocess.run(
        [sys.executable, "-m", *launch.split(), "-m", "paraform_cli", "paraphrase", *arguments, tmp_path / "two.csv"],
        env=os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0 and "among 2 processes" in done.stderr, done.stderr
    assert (tmp_path / "two.csv").read_bytes() == (tmp_path / "one.csv").read_bytes()
    assert len(list(Table(tmp_path / "two.csv", ["paraphrase"]).complete_rows())) == 140
