"""The one line that tells what a tool call did and how it went."""

import re
from collections.abc import Sequence

from agentsite.analysis.edits import line_counts, relative_path
from agentsite.analysis.summary import Failure, Summary
from agentsite.analysis.text import plain_text, shorten, without_escapes
from agentsite.analysis.timing import run_seconds
from agentsite.model import Session, ToolCall
from agentsite.render import formats
from agentsite.render.session.rows import Row
from agentsite.render.session.text import count_lines, headline, is_blank, made_visible
from agentsite.render.strings import Strings

TITLE_LENGTH = 100
NOTE_LENGTH = 220
# A quicker call's duration would only be noise.
_NOTABLE_SECONDS = 0.5

VERBS = {
    "shell": "Run",
    "read": "Read",
    "write": "Write",
    "edit": "Edit",
    "search": "Search",
    "web": "Web",
    "plan": "Plan",
    "question": "Ask",
    "skill": "Skill",
    "subagent": "Agent",
    "mcp": "MCP",
    "other": "Tool",
}
_INTO_SUBFOLDER = re.compile(r"\Acd (?:\w[\w.-]*/)*\w[\w.-]*/? && ")
_RELEASE_DATE = re.compile(r"-\d{8}$")
_TEST_TOTAL = re.compile(r"\b(\d{1,9}) (?:tests?|examples?), (\d{1,9}) failures?$", re.MULTILINE)
_TEST_COUNT = re.compile(r"\b(\d+) (?:tests? )?(pass|fail)(?:ed|ing)?\b")


def call_row(
    index: int,
    call: ToolCall,
    session: Session,
    failure: Failure | None,
    subagents: Sequence[Summary],
    strings: Strings,
) -> Row:
    row = Row(
        "line", index, f"call {call.kind}", _verb(call, strings), opens=True, sessions=subagents
    )
    row.classes += " waiting" if call.polling else ""
    _describe(row, call, session, strings)
    if (seconds := run_seconds(call) or 0) >= _NOTABLE_SECONDS:
        row.time = formats.duration(seconds, strings.locale)
    if call.status in ("ok", "unrecorded"):
        _describe_result(row, call, strings)
        row.folds_as = _folds_as(call)
    else:
        _describe_mishap(row, call, failure, strings)
    if subagents:
        _describe_subagents(row, strings)
    return row


def uncalled_row(subagent: Summary, strings: Strings) -> Row:
    """For one that the harness started, or whose call is not in the log."""
    row = Row("line", -1, "call subagent uncalled", strings.t("Agent"), subagent.title)
    row.opens, row.sessions, row.folds_as = True, [subagent], "uncalled"
    _describe_subagents(row, strings)
    return row


def _verb(call: ToolCall, strings: Strings) -> str:
    if not call.name:
        return strings.t("Result")
    if call.polling and call.kind != "plan":
        return strings.t("Wait")
    return strings.t(VERBS[call.kind])


def _describe(row: Row, call: ToolCall, session: Session, strings: Strings) -> None:
    """Say what the call acted on."""
    root = session.root
    if call.edits or (call.kind in ("read", "write", "edit") and call.target):
        path = call.edits[0].path if call.edits else call.target
        path = made_visible(relative_path(path, session)[-200:])
        cut = max(path.rfind("/"), path.rfind("\\")) + 1
        row.folder, row.target = path[:cut], path[cut:]
        if (files := len({edit.path for edit in call.edits})) > 1:
            row.target = strings.t("{file} and {n} more", file=row.target, n=files - 1)
    elif call.kind == "shell" and call.target:
        row.title = shorten(call.description, TITLE_LENGTH)
        row.target = command_line(call.target, root, 70 if row.title else 110)
    elif call.todos:
        under_way = [todo for todo in call.todos if todo.state == "in_progress"]
        waiting = [todo for todo in call.todos if todo.state == "pending"]
        row.title = shorten((under_way or waiting or call.todos[-1:])[0].text, TITLE_LENGTH)
    elif call.questions:
        row.title = shorten(call.questions[0].text, NOTE_LENGTH)
        if len(call.questions) > 1:
            row.result = strings.t("{n} questions", n=len(call.questions))
    elif call.kind in ("search", "web", "skill") and call.target:
        row.target = command_line(call.target, root, TITLE_LENGTH)
    elif call.kind in ("subagent", "plan") and (call.description or call.target or call.text):
        row.title = headline(call.description or call.text or call.target, TITLE_LENGTH)
    else:
        name = call.name.removeprefix("mcp__").replace("__", ": ")
        row.title = shorten(name, TITLE_LENGTH) or strings.t("Its call is not in the log")
        row.target = command_line(f"{call.target or call.description} {_values(call)}", root, 80)


def command_line(command: str, root: str | None, limit: int) -> str:
    """A command on one line, without the checkout's path or a first `cd` inside it."""
    command = command[: limit * 6].strip().replace("\r\n", "\n")
    if root and len(root) > 1:
        command = command.removeprefix(f"cd {root} && ").removeprefix(f"cd {root}\n")
        command = command.replace(f" {root}/", " ").removeprefix(f"{root}/")
    return shorten(made_visible(_INTO_SUBFOLDER.sub("", command)).replace("\n", " ↵ "), limit)


def _values(call: ToolCall) -> str:
    values = () if call.polling else call.arguments.values()
    return "  ".join(str(v)[:100] for v in values if isinstance(v, str | int | float))


def _describe_result(row: Row, call: ToolCall, strings: Strings) -> None:
    if call.edits:
        counts = [line_counts(edit) for edit in call.edits]
        row.added, row.removed = map(sum, zip(*counts, strict=True))
        if all(edit.action == "delete" for edit in call.edits):
            row.verb = strings.t("Delete")
    elif len(call.todos) == 1:
        states = {
            "pending": strings.t("to do"),
            "in_progress": strings.t("started"),
            "completed": strings.t("done"),
        }
        row.result = states[call.todos[0].state]
    elif call.todos:
        done = sum(todo.state == "completed" for todo in call.todos)
        row.result = strings.t("{done} of {n} done", done=done, n=len(call.todos))
    elif call.questions:
        answers = [question.answer for question in call.questions if question.answer]
        row.note = shorten(" · ".join(answers), NOTE_LENGTH)
    elif call.kind == "subagent":
        answer = row.sessions[0].answer if len(row.sessions) == 1 else ""
        # JSON is only a receipt for starting it.
        output = call.output if call.text and not call.output.startswith("{") else ""
        row.note = plain_text(answer or output, NOTE_LENGTH)
        if call.subagents and not row.sessions:
            row.result = strings.t("its log is missing")
    elif call.attachments:
        images = all(each.media_type.startswith("image/") for each in call.attachments)
        row.result = strings.t("image") if images else strings.t("attachment")
    elif call.kind not in ("plan", "skill") and call.status == "ok":
        row.result = _test_counts(call, strings) or _output_size(call, strings)
    if call.incomplete:
        row.result = (
            strings.t("{result}, partial", result=row.result)
            if row.result
            else strings.t("partial")
        )


def _test_counts(call: ToolCall, strings: Strings) -> str:
    """From the summary that most test runners end with."""
    tail = call.output[-500:] if call.kind == "shell" else ""
    if " pass" not in tail and " fail" not in tail:
        return ""
    tail = without_escapes(tail)
    found = _TEST_COUNT.findall(tail)
    if total := _TEST_TOTAL.search(tail):
        found = [(str(int(total[1]) - int(total[2])), "pass"), (total[2], "fail")]
    # A runner that reports several suites gives no one total to show.
    if len(found) > 4 or tail.count("test result:") > 1:
        return ""
    counts = {outcome: int(count[:12]) for count, outcome in found}
    failed = strings.t("{n} failed", n=counts["fail"]) if counts.get("fail") else ""
    passed = strings.t("{n} passed", n=counts["pass"]) if counts.get("pass") else ""
    return ", ".join(filter(None, [failed, passed]))


def _output_size(call: ToolCall, strings: Strings) -> str:
    if len(call.output) < 40:
        short = without_escapes(call.output).strip()
        if not short:
            return strings.t("no output")
        if len(short) <= 24 and short.isprintable() and call.kind != "read":
            return short
    return strings.tn("{n} line", "{n} lines", count_lines(call.output))


def _describe_mishap(row: Row, call: ToolCall, failure: Failure | None, strings: Strings) -> None:
    """A failed status with no `failure` is only an answer, such as grep finding nothing."""
    if call.status == "failed":
        code = call.exit_code
        outcome = strings.t("exit {code}", code=str(code)) if code else strings.t("failed")
        row.result = " · ".join(filter(None, [_test_counts(call, strings), outcome]))
        if failure:
            row.classes += " failed"
            row.note = "" if is_blank(call.output) else failure.example or failure.error
    else:
        row.classes += f" {call.status}"
        words = {"declined": strings.t("declined"), "interrupted": strings.t("interrupted")}
        row.result = words.get(call.status) or strings.t("no result")
        row.note = shorten(call.feedback, NOTE_LENGTH)
        row.folds_as = "" if call.feedback or row.sessions else call.status


def _folds_as(call: ToolCall) -> str:
    if call.polling:
        return "wait"
    if call.todos:
        return "todo"
    if call.kind in ("read", "search", "web"):
        return "look"
    if call.kind in ("edit", "write"):
        return "change"
    return {"shell": "shell", "mcp": "tool", "other": "tool"}.get(call.kind, "")


def _describe_subagents(row: Row, strings: Strings) -> None:
    subagents = row.sessions
    costs = [each.total_cost_usd for each in subagents if each.total_cost_usd is not None]
    is_low = any(each.total_cost_is_low for each in subagents)
    model = _RELEASE_DATE.sub("", "".join(subagents[0].models[:1]))
    facts = [
        row.result,
        strings.t("{n} agents", n=len(subagents)) if len(subagents) > 1 else shorten(model, 30),
        strings.tn("{n} step", "{n} steps", sum(each.steps for each in subagents)),
        formats.money(sum(costs), strings.locale, is_low) if costs else "",
    ]
    row.result = " · ".join(filter(None, facts))
    # A call that only launches it is over in a moment.
    if active := max(each.active_seconds or 0 for each in subagents):
        row.time = formats.duration(active, strings.locale)
