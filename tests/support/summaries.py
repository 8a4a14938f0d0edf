"""Summaries, and sites made from them, for testing the archive-wide pages without logs."""

from datetime import UTC, datetime

from msgspec.structs import replace

from agentsite.analysis.measure import Analyst
from agentsite.config import Settings
from agentsite.model import FileEdit, Prompt, Reply, Request, ToolCall, session_key
from agentsite.render.session import SessionRenderer
from agentsite.render.site import SiteInfo, render_site
from agentsite.render.theme import Theme
from tests.support.sessions import make_session

SETTINGS = Settings(timezone="Europe/Berlin")
MODEL = "claude-sonnet-4-5"
MARKUP = "<img src=x onerror=alert(1)>\"'</script><blink>&amp;"


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


NOW = utc("2026-09-01 12:00")


class Files(dict):
    """A writer that keeps the site in memory."""

    def write(self, path, data):
        self[path] = data

    def save(self, folder):
        for path, data in self.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        return folder


def key_of(name):
    return session_key("claude", name)


def talk(name, at="2026-07-01 10:00", *, turns=2, edits=(), model=MODEL, output=1000, **fields):
    """A finished session called `name`. Its steps are a minute apart, and each edit is +2 -1."""
    steps = [Prompt(text=f"Please see to {name}")]
    for path in edits:
        change = FileEdit(path, "update", "@@\n-old\n+new\n+more")
        steps.append(ToolCall(name="Edit", kind="edit", target=path, edits=[change], status="ok"))
    for _ in range(turns - 1):
        steps += [Reply(text="Is this right?", model=model), Prompt(text="Carry on with it")]
    steps.append(Reply(text=f"Finished with {name}.", model=model))
    for minute, step in enumerate(steps):
        step.at = utc(at) + 60 * minute
    request = Request(at=steps[-1].at, model=model, step=len(steps) - 1, output=output)
    fields = {"id": name, "name": name, "project": "shop", "ending": "finished"} | fields
    return make_session(steps, requests=[request], **fields)


def summarise(sessions):
    return Analyst(SETTINGS, NOW).summarise(sessions)


def copies(summary, count):
    """Like `summary`, each an hour older than the last."""
    return [
        replace(
            summary,
            key=key_of(f"copy {n}"),
            title=f"Copy {n}",
            started_at=summary.started_at - 3600 * n,
            ended_at=summary.ended_at - 3600 * n,
        )
        for n in range(count)
    ]


def lists_of(summaries, settings=SETTINGS, **info):
    """The site without its session pages."""
    site = Files()
    theme = Theme(settings, demo=info.pop("demo", False))
    render_site(theme, summaries, site, SiteInfo(NOW, **info))
    return site


def site_of(sessions, **info):
    summaries = summarise(sessions)
    site = lists_of(summaries, **info)
    SessionRenderer(Theme(SETTINGS), Analyst(SETTINGS, NOW)).render(sessions, summaries, site)
    return site


def sample_sessions():
    """Newest first: Checkout, Docs, Nightly (three times), Cart with its fork, Scratch."""
    checkout = key_of("Checkout")
    return [
        talk("Checkout", "2026-07-20 10:00", edits=["src/pay.py"] * 2, branch="pay", output=90_000),
        talk(
            "Helper",
            "2026-07-20 10:01",
            edits=["src/pay.py"],
            model="claude-haiku-4-5",
            parent=checkout,
        ),
        talk(
            "Docs",
            "2026-07-10 22:30",
            project="blog",
            agent_label="Other",
            agent="other",
            key=key_of("Docs"),
            edits=["README.md"],
            archived=True,
            problem_count=2,
        ),
        *[
            talk("Nightly", f"2026-07-0{day} 03:00", turns=1, id=f"nightly {day}", automated=True)
            for day in (7, 8, 9)
        ],
        talk(
            "Cart",
            "2026-06-01 10:00",
            turns=5,
            edits=["src/pay.py", "src/cart.py"],
            branch="main",
            worktree="cart",
        ),
        talk("Cart again", "2026-06-02 10:00", forked_from=key_of("Cart"), branch="main"),
        talk("Scratch", "2026-05-01 10:00", project=None, model="nobody-prices-this"),
    ]


def markup_sessions():
    """Markup in every field that a log can fill."""
    fields = ("project", "cwd", "branch", "worktree", "machine", "agent_label", "model")
    marked = dict.fromkeys(fields, MARKUP) | {"edits": [f"{MARKUP}/{MARKUP}"]}
    return [
        talk(MARKUP, **marked),
        talk("Plain"),
        talk(f"2 {MARKUP}", **marked | {"worktree": None}),
    ]
