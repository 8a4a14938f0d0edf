"""Seeded sessions with everything that the analytics pages count."""

import random

from agentsite.model import FileEdit, Prompt, Reply, Request, ToolCall, session_key
from tests.support.sessions import make_session
from tests.support.summaries import summarise

MODELS = ["claude-sonnet-4-5", "claude-opus-4-1", "claude-haiku-4-5", "gpt-5", "gpt-5-mini", "o3"]
UNPRICED = "nobody-prices-this"
AGENTS = {"claude": "Claude Code", "codex": "Codex", "quiet": "Quiet"}
MACHINES = ["desk", "laptop", None]
WORDS = ["fix", "Fixes", "cache", "parser", "prefix", "login", "flaky", "test", "TESTS", "retry"]
COMMANDS = ["pytest -q", "npm run build", "cargo test", "make lint"]
ERRORS = ["Error: no such file", "Error: 3 tests failed", "fatal: not a git repository"]


def invent(count, starts, *, projects=7, seed=1):
    """Families of `count` sessions in all, besides subagents. `starts(chance)` gives a time."""
    chance = random.Random(seed)
    families = []
    for number in range(count):
        agent = chance.choices(list(AGENTS), [6, 3, 1])[0]
        rank = int(projects * chance.random() ** 2)
        fields = {
            "agent": agent,
            "agent_label": AGENTS[agent],
            "project": f"project-{rank}" if chance.random() > 0.05 else None,
            "machine": chance.choice(MACHINES),
            "automated": chance.random() < 0.15,
        }
        # The quiet agent logs no usage, and sometimes no times.
        at = None if agent == "quiet" and chance.random() < 0.3 else starts(chance)
        family = [_session(chance, str(number), at, fields)]
        while at is not None and chance.random() < 0.25:
            name = f"{number}-{len(family)}"
            own = {"parent": chance.choice(family).key, "project": "elsewhere", "automated": False}
            family.append(_session(chance, name, at + chance.uniform(0, 900), fields | own))
        families.append(family)
    return families


def summaries_of(families):
    return summarise([session for family in families for session in family])


def _session(chance, name, at, fields):
    steps, requests = [], []
    model = chance.choice(MODELS)

    def later(most):
        nonlocal at
        at = None if at is None else at + round(chance.uniform(1, most), 3)
        return at

    def add(step):
        steps.append(step)
        if fields["agent"] != "quiet" and not isinstance(step, Prompt):
            counts = {name: chance.randrange(4000) for name in ("input", "output", "cache_write")}
            counts["cache_read"] = chance.randrange(90_000)
            requests.append(Request(at=step.at, model=model, step=len(steps) - 1, **counts))

    for _ in range(chance.choice([1, 1, 2, 3, 6])):
        if chance.random() < 0.2:
            model = chance.choice([*MODELS, UNPRICED])
        add(Prompt(text=_sentence(chance), at=later(1500), human="parent" not in fields))
        for _ in range(chance.choice([0, 1, 3, 8])):
            add(_call(chance, model, later(60), later(200)))
        add(Reply(text=_sentence(chance), at=later(60), model=model))
    ending = chance.choices(["finished", "errored", "interrupted"], [8, 1, 1])[0]
    key = session_key(fields["agent"], name)
    return make_session(steps, id=name, key=key, requests=requests, ending=ending, **fields)


def _sentence(chance):
    return " ".join(chance.choices(WORDS, k=7)) + "."


def _call(chance, model, at, ended_at):
    status = chance.choices(["ok", "failed", "declined"], [16, 3, 1])[0]
    common = {"model": model, "at": at, "ended_at": ended_at, "status": status}
    common["output"] = chance.choice(ERRORS) if status == "failed" else ""
    path = f"src/{chance.choice(WORDS)}.py"
    match chance.choices(["shell", "edit", "read", "skill"], [8, 5, 5, 1])[0]:
        case "shell":
            return ToolCall(name="Bash", kind="shell", target=chance.choice(COMMANDS), **common)
        case "edit":
            edits = [FileEdit(path, "update", f"@@\n-old\n+new {chance.randrange(99)}\n+more")]
            return ToolCall(name="Edit", kind="edit", target=path, edits=edits, **common)
        case "read":
            return ToolCall(name="Read", kind="read", target=path, **common)
        case _:
            return ToolCall(name="Skill", kind="skill", target=chance.choice(WORDS), **common)
