"""Paraphrasing a file of any size, a chunk at a time, in one process or several."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object, parse_flag_from_env
from tqdm import tqdm

from paraform.data.outputs import Stream, digest, open_output
from paraform.pipelines.bulk_input import Entries, Entry
from paraform.pipelines.bulk_output import Layout
from paraform.pipelines.requests import Request, Result

Runner = Callable[[list[Request]], list[Result]]

FIRST_CHUNK, CHUNK = 64, 512
_CHUNK_CHARACTERS = 200_000


class _Finished(NamedTuple):
    data: bytes
    rows: int
    failed: int
    messages: list[str]


def processes() -> PartialState:
    """Those of `accelerate launch`, or else this one. Unlike `Accelerator`, the state does not read this flag."""
    return PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU"))


def _chunks(entries: Iterable[Entry], start: int, most: int) -> Iterator[list[Entry]]:
    """Small at first, to show results soon; then large, to batch by length. A resumed job cuts at the same rows."""
    chunk: list[Entry] = []
    characters = 0
    for entry in islice(entries, start, None):
        chunk.append(entry)
        characters += len(entry.cells.get("source", ""))
        if len(chunk) >= min(max(FIRST_CHUNK, start), most) or characters >= _CHUNK_CHARACTERS * most // CHUNK:
            yield chunk
            start, chunk, characters = start + len(chunk), [], 0
    if chunk:
        yield chunk


def _finish(chunk: list[Entry], run: Runner, layout: Layout) -> _Finished:
    requests = [entry.request for entry in chunk if entry.request]
    results = iter(run(requests) if requests else ())
    done = [(entry, next(results) if entry.request else Result("", [], entry.error)) for entry in chunk]
    return _Finished(layout.encode(done), len(done), sum(bool(r.error) for _, r in done), layout.messages(done))


def paraphrase_file(
    entries: Entries,
    load: Callable[[], Runner],
    output: str | Path | None,
    *,
    format: str,
    n: int,
    settings: dict[str, Any],
    batch_size: int | None = None,
) -> int:
    """Returns the number of rows that failed. Processes take chunks in turn, and the first writes them all.

    Args:
        load: Loads the model. It is called once the input and the output are known to be good.
        n: Candidates for each form that a row asks for.
        settings: All else that decides the results. A stopped job goes on only if they are the same.
    """
    state = processes()
    total, forms, skipped = entries.survey()
    layout = Layout(entries, format, n * forms)
    settings = {"input": digest(entries.path), "format": format, "n": n, **settings}
    main = state.is_main_process
    with open_output(output, settings, format == "parquet") if main else nullcontext(Stream(io.BytesIO())) as out:
        [start] = broadcast_object_list([out.rows])
        if main and state.num_processes > 1:
            print(f"Sharing {total:,} rows among {state.num_processes} processes.", file=sys.stderr)
        if main and start:
            print(f"Going on after row {start:,} of {total:,}.", file=sys.stderr)
        run, header = load(), b"" if start else layout.header()
        chunks = _chunks(entries, start, max(CHUNK, 4 * (batch_size or 0)))
        pause = 0.5 if sys.stderr.isatty() else 30
        with tqdm(total=total, initial=start, unit=" rows", disable=not main, delay=1, mininterval=pause) as bar:
            while turn := list(islice(chunks, state.num_processes)):
                own = [_finish(chunk, run, layout) for chunk in turn[state.process_index :][:1]]
                finished = gather_object(own)
                for data, rows, failed, messages in finished if main else ():
                    out.write(header + data, rows, failed)
                    header = b""
                    if messages:
                        bar.write("\n".join(messages), sys.stderr)
                    bar.update(rows)
        if not total:
            out.write(header, 0, 0)
    if skipped and main:
        print(f"Lines of code, headings and other markup, left as they are: {skipped:,}.", file=sys.stderr)
    if out.failed:
        print(f"{out.failed:,} of {total:,} rows could not be done.", file=sys.stderr)
    return out.failed
