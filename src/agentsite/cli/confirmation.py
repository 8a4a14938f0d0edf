"""What `publish` shows before anything is sent, and the question that it then asks."""

import sys
from collections.abc import Sequence

import click

from agentsite.analysis.days import Calendar
from agentsite.analysis.summary import Summary
from agentsite.cli.sharing import masking_report
from agentsite.cli.terminal import counted, counted_sessions, plain, print_problems
from agentsite.config import Settings
from agentsite.publish.contents import Contents
from agentsite.publish.source import Report
from agentsite.publish.targets.target import Staged, Target
from agentsite.render.formats import size
from agentsite.selection import outermost

# With more sessions than this, they are counted by project and not named.
_NAMED_SESSIONS = 10
_DETAILS = {"prompts": ["prompts only"], "conversation": ["no tool calls"], "full": []}


def print_plan(
    target: Target,
    staged: Staged,
    report: Report,
    contents: Contents,
    settings: Settings,
    encrypted: bool,
) -> None:
    print_problems(*report.problems)
    total = f"{size(sum(staged.sizes.values()))} in {counted(len(staged.sizes), 'file')}"
    readers = [target.audience[0].upper() + target.audience[1:]]
    if encrypted:
        readers = [
            "Anyone who has the password",
            f"The encrypted files are open to {target.audience}",
        ]
    sections = {
        "What": _what(staged.summaries, contents, settings),
        "Where": [target.place[0].upper() + target.place[1:], *filter(None, [target.caution])],
        "Readers": readers,
        "Size": [total],
        "Privacy": [*masking_report(report), "The scan of the finished files found no secret"],
    }
    for heading, lines in sections.items():
        for number, line in enumerate(lines):
            click.echo(f"{'' if number else heading:9}{plain(line).removesuffix('.')}")


def _what(summaries: Sequence[Summary], contents: Contents, settings: Settings) -> list[str]:
    sessions = outermost(summaries)
    facts = [counted_sessions(summaries)]
    if times := [at for each in sessions for at in (each.started_at, each.ended_at) if at]:
        days = map(Calendar(settings.timezone).day_at, (min(times), max(times)))
        facts.append(" to ".join(dict.fromkeys(map(str, days))))
    facts += _DETAILS[contents.detail]
    facts += ["some turns only"] * bool(contents.turns)
    lines = [", ".join(facts)]
    if len(sessions) <= _NAMED_SESSIONS:
        lines += [f"- {each.project or 'unknown'}: {each.title[:70]}" for each in sessions]
    else:
        projects: dict[str, list[Summary]] = {}
        for each in summaries:
            projects.setdefault(each.project or "unknown", []).append(each)
        largest_first = sorted(projects.items(), key=lambda project: -len(project[1]))
        lines += [f"- {name}: {counted_sessions(its)}" for name, its in largest_first]
    if contents.images:
        lines.append("With images and PDFs, in which nothing is masked")
    if contents.instructions:
        lines.append("With instruction files, memory, skills and rules, your global ones included")
    return lines


def confirm() -> None:
    try:
        if click.confirm("Publish?"):
            return
    except click.Abort:
        click.echo()
    hint = "" if sys.stdin.isatty() else " Where no one can answer, pass --yes."
    raise click.ClickException(f"Nothing was published.{hint}")
