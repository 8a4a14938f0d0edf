"""Folds runs of uneventful steps, and abandoned branches, into one line each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from agentsite.analysis.shell import commands
from agentsite.analysis.text import shorten
from agentsite.render.session.rows import Row
from agentsite.render.strings import Strings

# How many it takes to fold. Looking around says less than running or changing something.
_SHORTEST_RUN = {
    "look": 3,
    "context": 3,
    "shell": 6,
    "change": 5,
    "tool": 5,
    "todo": 3,
    "wait": 2,
    "error": 3,
    "interrupted": 3,
    "declined": 3,
    "pending": 3,
    "uncalled": 1,
}
_PRINTERS = ("cat", "sed", "nl", "head", "tail")
_ASIDES = ("aside", "context")


def grouped(rows: Sequence[Row], strings: Strings) -> Iterator[Row]:
    for abandoned, neighbours in groupby(rows, lambda row: row.abandoned):
        branch = list(neighbours)
        if abandoned:
            size = strings.tn("{n} step", "{n} steps", sum(row.index >= 0 for row in branch))
            title = strings.t("The user went back and continued from before this")
            yield Row("group", -1, "abandoned", strings.t("Abandoned branch"), title, result=size)
        yield from _with_runs(branch, strings)
        if abandoned:
            yield Row("end", -1)


def _with_runs(rows: Sequence[Row], strings: Strings) -> Iterator[Row]:
    start = 0
    while start < len(rows):
        sort = rows[start].folds_as
        end = _run_end(rows, start) if sort in _SHORTEST_RUN else start + 1
        members = [row for row in rows[start:end] if row.folds_as == sort]
        if len(members) >= _SHORTEST_RUN.get(sort, 2):
            heading = _heading(sort, members, strings)
            costs = [row.cost for row in rows[start:end] if row.cost is not None]
            heading.cost = sum(costs) if costs else None
            yield heading
            yield from rows[start:end]
            yield Row("end", -1)
        else:
            yield from rows[start:end]
        start = end


def _run_end(rows: Sequence[Row], start: int) -> int:
    sort, end = rows[start].folds_as, start + 1
    for place in range(end, len(rows)):
        if rows[place].folds_as == sort:
            end = place + 1
        elif rows[place].folds_as not in _ASIDES:
            break
    return end


def _heading(sort: str, members: Sequence[Row], strings: Strings) -> Row:
    count = len(members)
    row = Row("group", -1, f"run call {sort}")
    names = [member.target for member in members]
    if sort == "context":
        only_hooks = all(member.classes.startswith("event hook") for member in members)
        row.classes = "run event context"
        row.verb = strings.t("{n} pieces of context", n=count)
        if only_hooks:
            row.verb = strings.t("{n} hooks ran", n=count)
        names = [member.title for member in members]
    elif sort == "error":
        row.classes, row.verb = "run event failed", strings.t("{n} API errors", n=count)
        row.note = members[-1].note
    elif sort == "wait":
        row.verb = strings.t("Waited {n} times", n=count)
        names = [member.title or member.target for member in members]
    elif sort == "todo":
        row.verb = strings.t("{n} updates to the plan", n=count)
        names = [member.title for member in members]
    elif sort == "look":
        row.verb = _looked(members, strings)
    elif sort == "change":
        files = len({(member.folder, member.target) for member in members})
        row.verb = strings.tn(
            "{edits} edits to {n} file", "{edits} edits to {n} files", files, edits=count
        )
        row.added = sum(member.added for member in members)
        row.removed = sum(member.removed for member in members)
    elif sort == "shell":
        row.verb = strings.t("Ran {n} commands", n=count)
        names = [member.title or _command_name(member.target) for member in members]
    elif sort == "tool":
        row.verb = strings.t("Called {n} tools", n=count)
        names = [member.title for member in members]
    elif sort == "uncalled":
        row.classes += " subagent"
        row.verb = strings.tn(
            "{n} subagent that no call started", "{n} subagents that no call started", count
        )
        names = [member.title for member in members]
    else:
        row.verb, row.result = strings.t("{n} calls", n=count), members[0].result
        names = [member.title or member.target for member in members]
    row.title = shorten(", ".join(dict.fromkeys(filter(None, names))), 110)
    return row


def _command_name(line: str) -> str:
    """For a command that only prints a file, the file says more than the program."""
    found = [command for command in commands(line) if command.name not in ("cd", "pwd", "")]
    if not found:
        return ""
    name, last_word = found[0].name, found[0].words[-1]
    return f"{name} {last_word.rpartition('/')[2]}" if name in _PRINTERS else name


def _looked(members: Sequence[Row], strings: Strings) -> str:
    kinds = Counter(member.classes.split()[1] for member in members)
    files = len({(each.folder, each.target) for each in members if each.classes == "call read"})
    phrases = [
        files and strings.tn("Read {n} file", "Read {n} files", files),
        kinds["search"] and strings.tn("{n} search", "{n} searches", kinds["search"]),
        kinds["web"] and strings.tn("{n} web look-up", "{n} web look-ups", kinds["web"]),
    ]
    return ", ".join(phrase for phrase in phrases if isinstance(phrase, str))
