"""Turning bad input into a message and an exit status."""

import errno
import os
import sys
from collections.abc import Callable
from typing import NoReturn

FAILED, SOME_ROWS_FAILED, INTERRUPTED = 1, 3, 130


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The disk is full. What was written is kept: free some space and run the command again to go on."
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def run(main: Callable[[], int | None]) -> NoReturn:
    """Exit with `main`'s status. Set PARAFORM_TRACEBACK=1 to see where an error came from."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        status = 0
    except (ValueError, OSError, ImportError) as error:
        if os.environ.get("PARAFORM_TRACEBACK"):
            raise
        print(f"error: {_explain(error)}", file=sys.stderr)
        status = FAILED
    except (MemoryError, RuntimeError) as error:
        if type(error).__name__ not in ("MemoryError", "OutOfMemoryError"):  # torch's, which is not imported here
            raise
        print("error: Out of memory. Try a smaller --batch-size, fewer beams or another --device.", file=sys.stderr)
        status = FAILED
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        status = INTERRUPTED
    try:
        sys.stdout.flush()
    except OSError:  # or Python would fail at it again on the way out, with a status of its own
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
