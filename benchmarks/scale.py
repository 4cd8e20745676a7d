"""Time and peak memory as a file grows, for paraphrasing and for training. Each job runs in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from timing import print_table

from paraform.data.tables import Table
from paraform.data.writers import delimited_bytes
from paraform.pipelines.parsing import load_parser
from paraform.text.words import folded_words

TRAIN = Path(__file__).parents[1] / "examples" / "train_vgvae.py"
SIDES = ("source", "target")


def measure(arguments: Sequence[object], args: Namespace, folder: Path) -> list[str]:
    environment = os.environ | {"OMP_NUM_THREADS": str(args.threads), "HF_DATASETS_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        job = subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, stderr=log)
        _, status, usage = os.wait4(job.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read()[-2000:])
    figures = time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    return [f"{figure:,.0f}" for figure in figures]


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with path.open("wb") as file:
        file.write(delimited_bytes([header], "\t"))
        file.writelines(delimited_bytes([row], "\t") for row in rows)
    return path


def paraphrasing(args: Namespace, rows: int, folder: Path) -> list[str]:
    columns = ("source", "exemplar")
    seeds = [[row.cells[name] for name in columns] for row in Table(args.file, columns).complete_rows()]
    # Pairings differ from one round to the next, so that no request comes twice.
    mixed = ([seeds[n % len(seeds)][0], seeds[(n + n // len(seeds)) % len(seeds)][1]] for n in range(rows))
    path = write_rows(folder / "in.tsv", columns, mixed)
    command = ["-m", "paraform_cli", "paraphrase", "--input", path, "--output", folder / "out.csv"]
    return measure([*command, "--model", args.model], args, folder)


def tagged_pairs(path: str) -> Iterator[list[str]]:
    """5,000 real pairs, over and over. Every tenth row gets a new word, so that the vocabulary grows."""
    rows = islice(Table(path, SIDES).complete_rows(), 5000)
    words = [folded_words(row.cells[side]) for row in rows for side in SIDES]
    texts, tags = ([" ".join(items) for items in part] for part in (words, load_parser().tag(words)))
    pairs = zip(texts[::2], texts[1::2], tags[::2], tags[1::2], strict=True)
    for number, (source, target, source_tags, target_tags) in enumerate(cycle(pairs)):
        word, tag = (f"w{number} ", "NN ") if number % 10 == 0 else ("", "")
        yield [word + source, word + target, tag + source_tags, tag + target_tags]


def training(args: Namespace, rows: int, folder: Path) -> list[str]:
    header = [*SIDES, *(f"{side}_tags" for side in SIDES)]
    path = write_rows(folder / "pairs.tsv", header, islice(tagged_pairs(args.file), rows))
    command = [TRAIN, "--train-file", path, "--output-dir", folder / "model", "--max-steps", args.steps]
    return measure([*command, "--evaluations", 1], args, folder)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["paraphrase", "train"])
    parser.add_argument("file", help="rows to repeat: source and exemplar to paraphrase, source and target to train")
    parser.add_argument("--rows", type=int, nargs="+", help="default: 500 5000 to paraphrase, 100000 to train")
    parser.add_argument("--model", default="vgvae", help="to paraphrase with")
    parser.add_argument("--steps", type=int, default=20, help="to train for")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    job, sizes = (paraphrasing, [500, 5000]) if args.job == "paraphrase" else (training, [100_000])
    table = []
    for rows in args.rows or sizes:
        with tempfile.TemporaryDirectory() as folder:
            table.append([f"{rows:,}", *job(args, rows, Path(folder))])
    print_table(["rows", "seconds", "CPU seconds", "peak memory, MB"], table)


if __name__ == "__main__":
    main()
