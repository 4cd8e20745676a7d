"""Where a long job writes: a stream, or a file that a stopped job can go on with."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from paraform.data.writers import arrow_to_parquet


def digest(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


class Stream:
    """Standard output, a pipe or a device. `rows` are written so far, of which `failed` have an error."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.rows = self.failed = 0

    def write(self, data: bytes, rows: int, failed: int) -> None:
        self.file.write(data)
        self.file.flush()
        self.rows, self.failed = self.rows + rows, self.failed + failed


class _Resumable(Stream):
    """After each chunk is on disk, a record notes the file's length. Going on cuts off whatever came after that."""

    def __init__(self, path: Path, record: Path, settings: dict[str, Any]) -> None:
        self.path, self.record, self.settings = path, record, json.loads(json.dumps(settings))
        self.rows = self.failed = self.size = 0
        self.hash = hashlib.sha256()
        if record.exists() and path.exists():
            self._resume()

    def _resume(self) -> None:
        advice = f"To start again, delete {self.record}."
        try:
            saved = json.loads(self.record.read_bytes())
            self.rows, self.failed, self.size, expected = (saved[key] for key in ("rows", "failed", "size", "sha256"))
            changed = [name for name, value in self.settings.items() if saved["settings"].get(name) != value]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{self.record} is damaged. {advice}") from None
        if changed:
            raise ValueError(f"{self.path} holds an unfinished job that differs in: {', '.join(changed)}. {advice}")
        with self.path.open("rb") as file:
            while block := file.read(min(2**20, self.size - file.tell())):
                self.hash.update(block)
        if self.hash.hexdigest() != expected:
            raise ValueError(f"{self.path} was changed after its job stopped, so the job cannot go on. {advice}")

    def write(self, data: bytes, rows: int, failed: int) -> None:
        with self.path.open("ab") as file:
            file.truncate(self.size)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self.hash.update(data)
        self.rows, self.failed, self.size = self.rows + rows, self.failed + failed, self.size + len(data)
        state = {"rows": self.rows, "failed": self.failed, "size": self.size, "sha256": self.hash.hexdigest()}
        with _beside(self.record, ".new").open("w") as note:
            json.dump({**state, "settings": self.settings}, note)
            note.flush()
            os.fsync(note.fileno())
        os.replace(note.name, self.record)


def refuse_to_overwrite(output: str | Path | None, inputs: Iterable[str | Path]) -> None:
    """With no `output`, this checks the file that standard output was sent to."""
    written = []
    with suppress(OSError):  # not there yet, or not a real file
        written.append(os.stat(output or sys.stdout.fileno()))
    for suffix in (".progress", ".progress.new", ".partial", ".lock") if output else ():
        with suppress(OSError):
            written.append(os.stat(f"{output}{suffix}"))
    for path in inputs:
        if any(os.path.samestat(os.stat(path), found) for found in written):
            raise ValueError(f"The output would overwrite {path}, which is an input. Choose another --output.")


@contextmanager
def open_output(output: str | Path | None, settings: dict[str, Any], parquet: bool = False) -> Iterator[Stream]:
    """A file is replaced at the first write, unless a job with the same `settings` stopped part-way through it."""
    if output is None:
        sys.stdout.flush()
        yield Stream(sys.stdout.buffer)
        return
    path = Path(output)
    if not path.parent.is_dir():
        raise ValueError(f"{path} cannot be written: there is no folder {path.parent}.")
    with ExitStack() as stack:
        if path.exists() and (not path.is_file() or path.absolute().parent in (Path("/dev"), Path("/dev/fd"))):
            yield Stream(stack.enter_context(path.open("wb")))
            return
        try:
            stack.enter_context(FileLock(lock := _beside(path, ".lock"), timeout=0))
        except Timeout:
            raise ValueError(f"Another job is writing {path}.") from None
        stack.callback(lock.unlink, missing_ok=True)
        file = _Resumable(_beside(path, ".partial") if parquet else path, _beside(path, ".progress"), settings)
        yield file
        file.write(b"", 0, 0)  # an empty input still replaces an earlier output
        if parquet:
            arrow_to_parquet(file.path, path)
        file.record.unlink()
        if parquet:
            file.path.unlink()
