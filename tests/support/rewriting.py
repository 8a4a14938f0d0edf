"""Changes a fixture's database or document as its agent would."""

import json
import sqlite3
from contextlib import closing


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def change_json(path, change):
    path.write_text(json.dumps(change(json.loads(path.read_text()))))


def by_id(sessions, ending):
    (found,) = [session for session in sessions if session.id.endswith(ending)]
    return found


def said(session):
    """Each prompt and reply, with a `~` before those that were undone."""
    steps = [step for step in session.steps if type(step).__name__ in ("Prompt", "Reply")]
    return ["~" * step.abandoned + step.text for step in steps]
