"""How a build tells its caller what is going on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Reporter:
    """Says nothing. The command line overrides both methods."""

    def note(self, message: str) -> None:
        pass

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        """Gives a function to call with each amount done."""
        yield lambda amount: None
