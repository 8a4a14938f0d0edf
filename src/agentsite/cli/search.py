"""`agentsite search`"""

import shutil
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from agentsite.cli.options import json_option, paths_argument, with_scope
from agentsite.cli.terminal import TerminalReporter, counted, plain, print_json, print_problems

if TYPE_CHECKING:
    from agentsite.analysis.summary import Summary
    from agentsite.build.library import Scope
    from agentsite.recall.history import History
    from agentsite.recall.hits import Snippet
    from agentsite.recall.query import Query
    from agentsite.search.full_text import Row

SESSIONS, STEPS = 20, 3
_SNIPPET_WIDTH = 160
_LABEL_WIDTH = 16
# Counting every step of a session for a common word would take longer than the search.
_MOST_COUNTED = 1000


class _Match(NamedTuple):
    row: "Row"
    location: str
    snippet: "Snippet"


class _Found(NamedTuple):
    summary: "Summary"
    in_title: bool
    matches: list[_Match]
    # Matching steps that are not shown.
    more: int


@click.command("search", short_help="Search all text of all sessions.")
@click.argument("query")
@paths_argument
@click.option("-F", "--substring", is_flag=True, help="Take QUERY as it is, spaces included.")
@click.option("-E", "--regex", is_flag=True, help="Take QUERY as an RE2 regular expression.")
@click.option("-w", "--word", is_flag=True, help="Match whole words only.")
@click.option("-s", "--case-sensitive", is_flag=True, help="Tell upper case from lower.")
@click.option(
    "-n", "--limit", type=click.IntRange(0, 10**9), metavar="N",
    help=f"Sessions to show, or 0 for all. [default: {SESSIONS}; all with --json]",
)  # fmt: skip
@click.option(
    "-m", "--steps", type=click.IntRange(0, 10**9), metavar="N",
    help=f"Steps to show of each, or 0 for all. [default: {STEPS}; all with --json]",
)  # fmt: skip
@json_option
@with_scope()
def command(
    scope: "Scope",
    query: str,
    substring: bool,
    regex: bool,
    word: bool,
    case_sensitive: bool,
    limit: int | None,
    steps: int | None,
    as_json: bool,
) -> None:
    """Search titles, prompts, replies, thinking, and tool input and output. No site is needed.

    Finds the steps that hold every word and "quoted phrase" of QUERY, also inside longer words.
    Sessions with the words in a row come first, and then the most recent.

    \b
    Examples:
      agentsite search 'webhook "timed out"' --since 30d
      agentsite search -F -- '--force-with-lease origin'
      agentsite search -E 'TS[0-9]{4}' --project shop --json
    """
    from agentsite.analysis.days import find_zone
    from agentsite.recall.history import open_history
    from agentsite.recall.query import parse_query

    if substring and regex:
        raise click.UsageError("Choose one of --substring and --regex.")
    wanted = parse_query(
        query, "regex" if regex else "substring" if substring else "terms", case_sensitive, word
    )
    limit = limit or None if as_json or limit is not None else SESSIONS
    steps = steps or None if as_json or steps is not None else STEPS
    width = _SNIPPET_WIDTH
    if sys.stdout.isatty() and not as_json:
        width = max(shutil.get_terminal_size().columns - _LABEL_WIDTH - 12, 40)
    # Nothing is printed while the archive is locked: a pager could hold it for hours.
    with open_history(scope, TerminalReporter()) as history:
        print_problems(*history.library.problems(history.summaries))
        matching = history.matching(wanted)
        found = [_look_into(history, each, wanted, steps, width) for each in matching[:limit]]
    if as_json:
        print_json([_as_json(each) for each in found])
        return
    zone = find_zone(scope.settings.timezone)
    for each in found:
        click.echo("\n".join(_lines(each, zone)) + "\n")
    verdict = _verdict(len(found), len(matching), len(history.summaries), bool(scope.selection))
    click.echo(verdict, err=True)


def _look_into(
    history: "History", summary: "Summary", query: "Query", steps: int | None, width: int
) -> _Found:
    hits = history.best_hits(summary, query)
    shown = [_Match(h.row, h.location, h.snippet(query, width)) for h in islice(hits, steps)]
    more = sum(1 for _ in islice(hits, _MOST_COUNTED))
    return _Found(summary, query.matches(summary.title), shown, more)


def _as_json(found: _Found) -> dict[str, Any]:
    def utc(seconds: float | None) -> datetime | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

    summary = found.summary
    return {
        "id": summary.id,
        "agent": summary.agent,
        "project": summary.project,
        "title": summary.title,
        "parent_id": summary.parent_id,
        "started_at": utc(summary.started_at),
        "ended_at": utc(summary.ended_at),
        "page": summary.page,
        "in_title": found.in_title,
        "matches": [
            {
                "step": row.step,
                "at": utc(row.at),
                "location": location,
                "tool": row.name if row.role == "tool" else None,
                "snippet": snippet.text,
                "marks": snippet.marks,
                "page": f"{summary.page}#s{row.step}",
            }
            for row, location, snippet in found.matches
        ],
    }


def _lines(found: _Found, zone: tzinfo) -> Iterator[str]:
    summary = found.summary
    day = summary.ended_at and f"{datetime.fromtimestamp(summary.ended_at, zone):%Y-%m-%d}"
    agent = f"{summary.agent} subagent" if summary.parent else summary.agent
    anchor = f"#s{found.matches[0].row.step}" if found.matches else ""
    facts = " · ".join(filter(None, [day or "", summary.project, agent, summary.page + anchor]))
    yield click.style(plain(summary.title), bold=True)
    yield click.style(plain(facts), dim=True)
    for row, location, snippet in found.matches:
        label = location
        if row.role == "tool":
            side = (
                "" if location == "tool_input" else " error" if row.status == "failed" else " out"
            )
            name, room = plain(row.name or "tool").rpartition("__")[2], _LABEL_WIDTH - len(side)
            label = (name if len(name) <= room else f"{name[: room - 1]}…") + side
        step = click.style(f"s{row.step}".rjust(6), fg="green")
        yield f"{step}  {click.style(label.ljust(_LABEL_WIDTH), fg='cyan')}  {_marked(snippet)}"
    if found.more:
        more = counted(found.more, "more step") + " at least" * (found.more == _MOST_COUNTED)
        yield click.style(f"        and {more}", dim=True)


def _marked(snippet: "Snippet") -> str:
    text, done = "", 0
    for start, end in snippet.marks:
        text += snippet.text[done:start] + click.style(snippet.text[start:end], fg="red", bold=True)
        done = end
    return text + snippet.text[done:]


def _verdict(shown: int, found: int, searched: int, selected: bool) -> str:
    if not searched:
        if selected:
            return "No session matches the selection."
        return "No sessions. `agentsite sources` shows where it looks."
    among = counted(searched, "session and subagent", "sessions and subagents")
    if not found:
        return f"No match in {among}."
    rest = f" These are the first {shown:,}; --limit 0 shows all." if shown < found else ""
    return f"Found in {found:,} of {among}.{rest}"
