"""How often judged outcomes agree with labels, for agentsite and for agentsview.

    python -m benchmarks.health_agreement CORPUS_HOME [--agentsview PROGRAM] [--draw]

`health_labels.tsv` holds the sessions that `draw` chose, in its order, each model-labelled from its
transcript before any outcome was computed. The first row and every second one after it were used
for tuning; the others are held out.
"""

import argparse
import csv
import json
import os
import random
import shutil
import sqlite3
import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from agentsite.model import Event, Prompt, Session, ToolCall
from tests.support.cli import Home
from tests.support.sessions import read_sessions

LABELS = Path(__file__).with_name("health_labels.tsv")
# How these were judged was known before the labelling.
SEEN = ("7b1f6cf4", "019e7f73")
# agentsview has no "interrupted": a session that the user walked away from is "abandoned".
SHARED_VOCABULARY = {"interrupted": "abandoned"}


def draw(sessions: list[Session]) -> list[str]:
    """Five from each of eight groups: by agent, with or without trouble, short or long."""
    pool = [
        session
        for session in sessions
        if not session.parent
        and not session.id.startswith(SEEN)
        and any(isinstance(step, Prompt) and step.human for step in session.steps)
    ]
    pool.sort(key=lambda session: (len(session.steps), session.id))
    chance = random.Random(5)
    drawn = []
    for agent in ("claude", "codex"):
        for troubled in (False, True):
            group = [s.id for s in pool if s.agent == agent and had_trouble(s) == troubled]
            middle = len(group) // 2
            drawn += chance.sample(group[:middle], 5) + chance.sample(group[middle:], 5)
    return drawn


def had_trouble(session: Session) -> bool:
    return any(
        (isinstance(step, ToolCall) and step.status in ("failed", "declined", "interrupted"))
        or (isinstance(step, Event) and step.kind in ("api_error", "interruption"))
        for step in session.steps
    )


def agentsite_outcomes(logs: list[Path], scratch: Path) -> dict[str, str]:
    return {row["id"]: row["health"]["outcome"] for row in Home(scratch).sessions(*logs)}


def agentsview_outcomes(program: str, logs: list[Path], scratch: Path) -> dict[str, str]:
    for folder in logs:
        shutil.copytree(folder, scratch / folder.name)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "AGENTSVIEW_NO_DAEMON": "1",
        "AGENTSVIEW_TELEMETRY_ENABLED": "0",
        "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
    }
    # It looks prices up online, so it gets no network.
    command = ["unshare", "-n", program, "sync"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    with closing(sqlite3.connect(scratch / ".agentsview" / "sessions.db")) as database:
        rows = database.execute("SELECT id, outcome FROM sessions").fetchall()
    # Its ids end in the session's UUID.
    return {name[-36:]: outcome for name, outcome in rows}


def report(name: str, outcomes: dict[str, str], labels: list[tuple[str, str]]) -> None:
    def shared(outcome: str) -> str:
        return SHARED_VOCABULARY.get(outcome, outcome)

    pairs = [(label, outcomes.get(session, "missing")) for session, label in labels]
    exact = sum(label == outcome for label, outcome in pairs)
    misses = Counter(f"{a} as {b}" for a, b in pairs if shared(a) != shared(b))
    agreed = len(pairs) - misses.total()
    print(f"  {name:18} {agreed}/{len(pairs)} ({exact} exactly)  {json.dumps(misses)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare judged outcomes with labels.")
    parser.add_argument("corpus", type=Path, help="a home folder that holds the corpus")
    parser.add_argument("--agentsview", metavar="PROGRAM", help="compare with it too (Linux)")
    parser.add_argument("--draw", action="store_true", help="print the sample, and stop")
    options = parser.parse_args()
    corpus = options.corpus.resolve()
    logs = [corpus / ".claude", corpus / ".codex"]
    if options.draw:
        print(*draw(read_sessions(*logs)), sep="\n")
        return
    with LABELS.open(encoding="utf-8") as file:
        labels = [(row["id"], row["label"]) for row in csv.DictReader(file, delimiter="\t")]
    with tempfile.TemporaryDirectory() as scratch:
        judges = {"agentsite": agentsite_outcomes(logs, Path(scratch, "agentsite"))}
        if options.agentsview:
            folder = Path(scratch, "agentsview")
            judges["agentsview"] = agentsview_outcomes(options.agentsview, logs, folder)
    judges['always "completed"'] = {session: "completed" for session, _ in labels}
    for title, part in (("Tuning", labels[0::2]), ("Held out", labels[1::2])):
        print(title)
        for name, outcomes in judges.items():
            report(name, outcomes, part)


if __name__ == "__main__":
    main()
