"""Markup in any field of a Claude Code or Codex log shows as text, from the log to the screen."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import file_url, visit
from tests.support.cli import Home
from tests.support.logs import ClaudeLog, CodexLog

# It leaves an attribute, a script or a comment. It has no slash where a path's last part is shown.
BREAKOUT = "\"'></script></title>-->"
INJECTED = "[data-injected], [href^='javascript:' i]"


class Fields:
    """Gives each field its own markup, and remembers those that a session's page must show."""

    def __init__(self):
        self.shown = []

    def __call__(self, name):
        self.shown.append(self.tag(name))
        return self.unshown(name)

    def unshown(self, name):
        return f"{BREAKOUT}{self.tag(name)}\"' data-injected=x"

    def tag(self, name):
        return f"<img data-injected src={name}>"


def claude_logs(field):
    hidden = field.unshown
    log = ClaudeLog(cwd=f"/work/{hidden('cwd')}", gitBranch=field("branch"), version=hidden("v"))
    log.raw({"type": "custom-title", "customTitle": field("title")})
    log.raw({"type": "pr-link", "prUrl": f"javascript:alert(1)//{hidden('pr')}"})
    log.raw({"type": hidden("type")[:60]})
    document = {"type": "text", "media_type": hidden("media"), "data": hidden("document")}
    image = {"type": "base64", "media_type": hidden("image"), "data": "AAAA"}
    log.prompt(
        [
            {"type": "text", "text": f"{field('prompt')} [link](javascript:alert(1))"},
            {"type": "document", "title": field("attachment"), "source": document},
            {"type": "image", "source": image},
        ],
        permissionMode=field("mode"),
    )
    log.assistant([{"type": "thinking", "thinking": field("thinking")}, {"type": field("block")}])
    fenced = f"```{hidden('language')}\n{field('code')}\n```"
    log.reply(f"{field('reply')}\n\n{fenced}", message={"model": field("model")})
    change = {"old_string": field("old"), "new_string": field("new")}
    asked = {"question": field("question"), "options": [{"label": field("option")}]}
    calls = {
        "Bash": {"command": field("command"), "description": field("description")},
        "Read": {"file_path": field("read")},
        "Edit": {"file_path": field("edited"), **change},
        "Write": {"file_path": field("written"), "content": field("content")},
        "Grep": {"pattern": field("pattern"), "path": field("folder")},
        "WebFetch": {"url": f"javascript:{field('url')}", "prompt": field("fetch")},
        "TodoWrite": {"todos": [{"content": field("todo"), "status": hidden("status")}]},
        "AskUserQuestion": {"questions": [asked]},
        "ExitPlanMode": {"plan": field("plan")},
        "Skill": {"skill": field("skill")},
        f"mcp__{hidden('server')}__{hidden('mcp')}": {field("key"): field("value")},
        field("tool"): {},
    }
    for name, arguments in calls.items():
        details = {"answers": {asked["question"]: hidden("answer")}}
        log.call(name, arguments).result(hidden("result"), toolUseResult=details)
    log.shell(f"git commit -m '{hidden('commit')}'", f"[main abc1234] {field('output')}")
    log.shell("pytest", f"Exit code 1\n\x1b[31m{field('error')}", error=True)
    refusal = f"The user doesn't want to proceed, the user said: {field('feedback')}"
    log.shell("rm", refusal, error=True)
    task = {"prompt": field("task"), "description": field("job"), "subagent_type": hidden("role")}
    log.call("Agent", task).result(field("report"), toolUseResult={"agentId": "a1"})
    wrappers = ("command-name", "bash-input", "bash-stdout", "system-reminder", "user-memory-input")
    for tag in wrappers:
        log.prompt(f"<{tag}>{field(tag)}</{tag}>")
    log.prompt(f"<task-notification><summary>{field('notice')}</summary></task-notification>")
    log.prompt(f'<teammate-message teammate_id="<b">{field("teammate")}</teammate-message>')
    hook = {"type": "hook_blocking_error", "hookName": field("hook"), "stderr": field("stderr")}
    log.add("attachment", attachment=hook)
    log.add("attachment", attachment={"type": "queued_command", "prompt": field("queued")})
    log.add("system", subtype="away_summary", content=field("recap"))
    log.add("system", subtype="compact_boundary", compactMetadata={"trigger": hidden("trigger")})
    log.prompt(field("summary"), isCompactSummary=True)
    log.reply(field("outage"), isApiErrorMessage=True)
    return [log, log.subagent("a1").turn(task["prompt"], hidden("subagent"))]


def codex_logs(field):
    hidden = field.unshown
    git = {"branch": field("branch"), "repository_url": hidden("remote")}
    log = CodexLog(cwd=f"/work/{hidden('cwd')}", id=hidden("id"), git=git, cli_version=hidden("v"))
    log.event("thread_name_updated", thread_name=field("title")).start(model=field("model"))
    log.user(f"<environment_context>{field('context')}</environment_context>", field("prompt"))
    log.item("message", role="user", content=[{"image_url": f"javascript:{field('image')}"}])
    log.add("turn_context", {"approval_policy": "never"})
    log.add("turn_context", {"approval_policy": field("mode")})
    log.item("reasoning", summary=[{"text": field("thinking")}])
    log.shell(field("command"), field("error"), exit_code=1)
    patch = (
        f"*** Update File: {field('path')}\n@@ {field('hunk')}\n-{field('old')}\n+{field('new')}"
    )
    calls = {
        "apply_patch": f"*** Begin Patch\n{patch}\n*** End Patch",
        "exec": field("script"),
        "update_plan": {"explanation": field("plan"), "plan": [{"step": field("todo")}]},
        "request_user_input": {"questions": [{"question": field("question")}]},
        field("tool"): {field("key"): field("value")},
    }
    for name, arguments in calls.items():
        log.call(name, arguments).result(hidden("result"))
    asked = {"server": hidden("server"), "tool": hidden("mcp")}
    log.event("mcp_tool_call_end", call_id="m", invocation=asked, result={"Err": field("refusal")})
    log.item("web_search_call", action={"type": "open_page", "url": f"javascript:{field('url')}"})
    spawn = {"parent_thread_id": hidden("id"), "agent_nickname": hidden("nickname")}
    child = CodexLog("child", source={"subagent": {"thread_spawn": spawn}})
    log.call("spawn_agent", {"message": field("task")}).result(json.dumps({"agent_id": child.id}))
    log.item("agent_message", author=field("author"), content=[{"text": field("message")}])
    log.event("entered_review_mode", user_facing_hint=field("review"))
    log.add("compacted", {"message": field("summary")}).event("error", message=field("outage"))
    return [log.reply(field("reply")), child.turn(hidden("instruction"), hidden("subagent"))]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The site, and by agent its session's page and the text that the page must show."""
    home, fields = Home(tmp_path_factory.mktemp("markup")), {"claude": Fields(), "codex": Fields()}
    for log in claude_logs(fields["claude"]) + codex_logs(fields["codex"]):
        with log.write(home).open("a") as file:
            file.write(f"{BREAKOUT} a damaged line\n")
    home.run("build")
    mains = [row for row in home.sessions() if not row["parent_id"]]
    return home.site, {row["agent"]: (row["page"], fields[row["agent"]].shown) for row in mains}


def open_everything(page):
    closed = page.locator("main details:not([open])")
    for _ in range(3):  # a run holds calls, and a call a subagent's calls
        closed.evaluate_all("all => all.forEach(each => each.open = true)")
        page.wait_for_timeout(100)


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_session_shows_each_field_as_text(page, built, agent):
    site, sessions = built
    path, shown = sessions[agent]
    visit(page, file_url(site) + path)
    open_everything(page)
    for text in shown:
        expect(page.locator("body")).to_contain_text(text)
    assert not page.locator(INJECTED).count()


def test_no_page_or_view_takes_it_for_markup(page, built):
    site, sessions = built
    places = [path.relative_to(site).as_posix() for path in sorted(site.rglob("*.html"))]
    views = ("tab=vitals", "tab=replay", "s0&q=img")
    places += [f"{path}#{view}" for path, _ in sessions.values() for view in views]
    for place in places:
        page.goto("about:blank")
        visit(page, file_url(site) + place)
        open_everything(page)
        assert not page.locator(INJECTED).count(), place
    visit(page, file_url(site) + "search.html?q=injected")
    expect(page.locator("[data-result]").first).to_contain_text("<img data-injected")
    assert not page.locator(INJECTED).count()
