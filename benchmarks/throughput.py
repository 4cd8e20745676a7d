"""`paraform paraphrase` as users run it: a file's rows a second, one sentence's delay, and the time to start."""

import cProfile
import pstats
import resource
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

from timing import arguments, print_table, stopwatch

from paraform.data.tables import Table
from paraform.data.writers import delimited_bytes
from paraform.pipelines.paraphraser import Paraphraser
from paraform_cli.main import main as paraform


def command_seconds(args: Namespace, *words: str) -> float:
    def clock() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) if args.threads == 1 else time.perf_counter()

    start = clock()
    subprocess.run([sys.executable, "-m", "paraform_cli", *words], capture_output=True)
    return clock() - start


def run_file(paraphraser: Paraphraser, header: list[str], rows: list[list[str]]) -> None:
    """The whole command, but for loading the model."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(Paraphraser, "from_pretrained", return_value=paraphraser),
    ):
        path = Path(folder, "in.tsv")
        path.write_bytes(delimited_bytes([header, *(row[: len(header)] for row in rows)], "\t"))
        with suppress(SystemExit):
            paraform(["paraphrase", "--input", str(path), "--output", f"{folder}/out.csv"])
        if sum(1 for _ in Table(f"{folder}/out.csv", ["paraphrase"]).complete_rows()) != len(rows):
            sys.exit("Some rows were not done.")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("triples", help="a file with source and exemplar columns")
    parser.add_argument("--model", default="vgvae")
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--profile", action="store_true", help="show where the time goes for the files, and stop")
    args = parser.parse_args()
    seconds = stopwatch(args)

    columns = ["source", "exemplar"]
    table = islice(Table(args.triples, columns).complete_rows(), args.rows)
    rows = [[row.cells[name] for name in columns] for row in table]
    paraphraser = Paraphraser.from_pretrained(args.model, device=args.device)
    run_file(paraphraser, columns[:1], [["The first call loads the stock of exemplars."]])
    results = []
    for name, header in (("with an exemplar", columns), ("with no form given", columns[:1])):
        work = partial(run_file, paraphraser, header, rows)
        if args.profile:
            profile = cProfile.Profile()
            profile.runcall(work)
            pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(60)
            continue
        results.append([f"a file, {name}", f"{len(rows) / seconds(work):.0f} rows/s"])
        delays = [seconds(partial(paraphraser.paraphrase, *row[: len(header)])) for row in rows[:40]]
        results.append([f"one sentence, {name} (median)", f"{1000 * median(delays):.0f} ms"])
    if args.profile:
        return
    start = command_seconds(args, "paraphrase", rows[0][0], "--model", args.model, "--device", args.device)
    results.append(["one sentence from the shell, with imports and loading", f"{start:.1f} s"])
    for name, words in (("`paraform --help`", ["--help"]), ("an error in the arguments", ["paraphrase", "-n", "0"])):
        results.append([name, f"{median(command_seconds(args, *words) for _ in range(5)):.2f} s"])
    words_a_row = sum(len(row[0].split()) for row in rows) / len(rows)
    print(f"{args.model}, {args.device}, {args.threads} threads, {len(rows)} rows of {words_a_row:.1f} words.")
    print_table(["job", "speed"], results)


if __name__ == "__main__":
    main()
