"""Prints JSON, warnings and progress. Log text never reaches the terminal as a control."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentsite.build.reporter import Reporter

if TYPE_CHECKING:
    from agentsite.analysis.summary import Summary
    from agentsite.model import Problem

SHOWN_PROBLEMS = 20
_LIST_WIDTH = 78
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Work under this many bytes is over before a bar could be read.
_WORTH_A_BAR = 2**21


class TerminalReporter(Reporter):
    def note(self, message: str) -> None:
        click.echo(message, err=True)

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        hidden = total < _WORTH_A_BAR or not sys.stderr.isatty()
        with click.progressbar(
            length=total, label=f"{label:9}", file=sys.stderr, hidden=hidden
        ) as bar:
            yield bar.update


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def short_path(path: str | Path) -> str:
    path, home = Path(path), Path.home()
    return plain(str("~" / path.relative_to(home) if path.is_relative_to(home) else path))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def counted_sessions(summaries: Sequence["Summary"], noun: str = "session") -> str:
    """As the site counts: a subagent is no session, even where its parent's log is missing."""
    subagents = sum(bool(summary.parent) for summary in summaries)
    sessions = counted(len(summaries) - subagents, noun)
    return f"{sessions} and {counted(subagents, 'subagent')}" if subagents else sessions


def listed(names: Iterable[str]) -> str:
    """An indented list that wraps between names only."""
    lines = [" "]
    for name in names:
        if len(lines[-1]) + len(name) > _LIST_WIDTH and lines[-1] != " ":
            lines.append(" ")
        lines[-1] += f" {name},"
    return "\n".join(lines).removesuffix(",")


def warn(message: str) -> None:
    click.echo(f"Warning: {plain(message)}", err=True)


def print_problems(problems: Sequence["Problem"], total: int) -> None:
    if not total:
        return
    warn(f"{counted(total, 'problem')} in reading:")
    # One bad file must not crowd out the others.
    first_of_file = {problem.file: problem for problem in reversed(problems)}
    ranked = sorted(problems, key=lambda problem: first_of_file[problem.file] is not problem)
    shown = ranked[: max(SHOWN_PROBLEMS, len(first_of_file))]
    for problem in sorted(shown, key=lambda problem: (problem.file, problem.line or 0)):
        line = f":{problem.line}" if problem.line else ""
        click.echo(f"  {short_path(problem.file)}{line}: {plain(problem.message)}", err=True)
    if total > len(shown):
        click.echo(f"  and {total - len(shown):,} more", err=True)


def print_json(value: Any) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value)))
