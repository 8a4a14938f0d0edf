"""Turns the failure of one log or one reader into a problem, so that the others go on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agentsite.errors import AgentsiteError
from agentsite.model import Problem


@contextmanager
def reported(
    source: str, problems: list[Problem], writing_to: Path | None = None
) -> Iterator[None]:
    """A failure to write in the folder `writing_to` is not the log's, and ends the command."""
    try:
        yield
    except OSError as error:
        # A failed write, unlike a failed open, names no file.
        named = error.filename and Path(os.fsdecode(error.filename))
        if writing_to and error.errno and (not named or named.parent == writing_to):
            raise
        # A log may be deleted between being listed and being read.
        if not isinstance(error, FileNotFoundError):
            problems.append(Problem(source, error.strerror or str(error)))
    except AgentsiteError as error:
        problems.append(Problem(source, str(error)))
    except Exception as error:
        problems.append(Problem(source, describe_fault(error)))


def describe_fault(error: Exception) -> str:
    if type(error).__module__ == "sqlite3":
        return f"the database cannot be read: {error}"
    import traceback

    # The error's text may quote the log, so only its place is given.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"skipped after a fault in agentsite ({type(error).__name__} at {place})"
