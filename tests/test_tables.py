import csv
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from paraform.data.lines import MAX_LINE, read_lines
from paraform.data.tables import FileOptions, Table, is_table, read_sentences

CLEAN = [{"source": "We left, as it snowed.", "exemplar": "NA"}, {"source": "Zoë is out.", "exemplar": "007"}]
PIECES = ["cat", "Zoë", "NA", "null", "007", "3.10", ",", ";", '"', "'", " ", " ", "=", "\\", "\u2028", "雪"]


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def read(path, **options):
    return list(Table(path, ["source"], ["exemplar"], FileOptions(**options)))


def cells(path, **options):
    rows = read(path, **options)
    assert [row.error for row in rows] == [None] * len(rows)
    return [row.cells for row in rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'source,exemplar\n"We left, as it snowed.",NA\nZoë is out.,007\n'),
        ("a.csv", "\ufeffSource;EXEMPLAR\r\nWe left, as it snowed.;NA\r\nZoë is out.;007"),
        ("a.csv", 'exemplar, source\rNA, "We left, as it snowed."\r007, Zoë is out.\r'),
        ("a.csv", 'Our list,,\n,,\nsource,exemplar,\n"We left, as it snowed.",NA,\n,,\n\nZoë is out.,007,\n'),
        ("a.csv", "sep=;\nsource;exemplar\nWe left, as it snowed.;NA\nsource;exemplar\nZoë is out.;007\n"),
        ("a.tsv", "source\texemplar\nWe left, as it snowed.\tNA\nZoë is out.\t007\n"),
        ("a.txt", 'Source\n\nsource\texemplar\n"We left, as it snowed."\tNA\nZoë is out.\t007\n'),
        ("a.jsonl", "\n\n".join(map(json.dumps, CLEAN))),
        ("no_suffix", "\n".join(map(json.dumps, CLEAN))),
    ],
)
def test_files_as_people_save_them(save, name, content):
    assert cells(save(name, content)) == CLEAN


def test_parquet_keeps_the_types_of_extra_columns(tmp_path):
    pq.write_table(pa.table({"Source": ["a", None, "b"], "n": [1, None, 3]}), tmp_path / "a.parquet")
    assert cells(tmp_path / "a.parquet") == [{"source": "a", "n": 1}, {"source": "b", "n": 3}]


def test_stray_quotes_in_a_tsv_are_text(save):
    rows = [['"Go, he said.', "x"], ['It is 6" long.', '"y"'], ['Done."', "z"]]
    path = save("a.tsv", "source\texemplar\n" + "".join("\t".join(row) + "\n" for row in rows))
    assert [list(row.values()) for row in cells(path)] == rows


def test_a_column_under_another_name(save):
    path = save("a.csv", "Sentence,source\nIt rains.,BBC\n")
    assert cells(path, columns={"source": "sentence"}) == [{"source": "It rains.", "source (original)": "BBC"}]


def test_a_json_number_stays_as_written(save):
    assert cells(save("a.jsonl", '{"source": 3.10, "n": 2.5}')) == [{"source": "3.10", "n": 2.5}]


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.csv", "source,exemplar\na,b\nWell, no,c\nd,e\n", "3 cells"),
        ("a.csv", 'source,exemplar\na,b\n"Open,c\nd,e\n', "does not close"),
        ("a.jsonl", '\n{"source": "a"}\n{"source": \n{"source": "d"}', "not a JSON object"),
        ("a.jsonl", '\n{"source": "a"}\n{"source": ["x"]}\n{"source": "d"}', "not text"),
        ("a.jsonl", '\n{"source": "a"}\n{"source": "\\ud83d"}\n{"source": "d"}', "surrogate"),
    ],
)
def test_a_bad_row_costs_only_itself(save, name, content, error):
    first, bad, last = read(save(name, content))
    assert (first.cells["source"], first.error, last.cells["source"], last.error) == ("a", None, "d", None)
    assert bad.number == 3 and error in bad.error
    with pytest.raises(ValueError, match="line 3"):
        list(Table(save(name, content), ["source"]).complete_rows())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "source\ncafé\n".encode("cp1252"), r"a\.csv.*--encoding"),
        ("a.tsv", "source\ncafe\n".encode("utf-16-le"), r"a\.tsv.*--encoding"),
        ("a.csv", "sentence,id\nx,1\n", "no column 'source'.*sentence, id.*--column"),
        ("a.csv", "", "is empty"),
        ("a.csv", "source,Source\nx,y\n", "two columns"),
        ("a.json", '[{"source": "x"}]', "JSON Lines"),
        ("a.parquet", "source\nx\n", "not a Parquet file"),
        ("a.xlsx", b"PK\x03\x04", "Save it as CSV"),
        pytest.param("a.csv", "source\n" + "x" * (MAX_LINE + 1), "line 2.*limit", id="long line"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(save, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(save(name, content))


def test_another_encoding(save):
    assert cells(save("a.csv", "source\ncafé\n".encode("utf-16")), encoding="utf-16") == [{"source": "café"}]


def test_prose_is_not_a_table(save):
    path = save("a.txt", "Source, they said, is all.\n\nText\nIt rains.\n")
    assert not is_table(path, "source", FileOptions())
    assert list(read_sentences(path)) == ["Source, they said, is all.", "Text", "It rains."]
    assert len(list(read_lines(path))) == 4


@pytest.mark.parametrize("seed", range(10))
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path, seed):
    rng = random.Random(seed)
    for _ in range(30):
        delimiter, path = rng.choice(",;\t"), tmp_path / "a.csv"
        pieces = PIECES if delimiter == "\t" else [*PIECES, "\n", "\t"]
        names = rng.sample(["source", "exemplar", "note"], 3)
        rows = [{name: f"a{''.join(rng.choices(pieces, k=rng.randrange(5)))}z" for name in names} for _ in range(4)]
        with path.open("w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig"])) as file:
            quoting, end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
            writer = csv.DictWriter(file, names, delimiter=delimiter, quoting=quoting, lineterminator=end)
            writer.writeheader()
            writer.writerows(rows)
        assert cells(path) == rows
