"""A Python service that publishes tide forecasts."""

# A paragraph of Markdown is one line, as agents write it.
# ruff: noqa: E501

from collections.abc import Iterator
from pathlib import Path

from scripts.demo.claude_log import HAIKU
from scripts.demo.claude_tools import Claude
from scripts.demo.codex_log import Codex
from scripts.demo.log import Log, Project, block
from scripts.demo.terminal import pytest_failed, pytest_passed

FILES = {
    "tidewatch/forecast.py": '''
        from datetime import UTC, date, datetime, time, timedelta

        from tidewatch.stations import Station
        from tidewatch.upstream import Reading, fetch_readings


        def day_bounds(station: Station, day: date) -> tuple[datetime, datetime]:
            """The station's local day, as instants in UTC."""
            start = datetime.combine(day, time(), station.zone).astimezone(UTC)
            return start, start + timedelta(hours=24)


        async def forecast(station: Station, day: date) -> list[Reading]:
            start, end = day_bounds(station, day)
            return await fetch_readings(station.id, start, end)
        ''',
    "tidewatch/upstream.py": """
        async def fetch_readings(station_id: str, start: datetime, end: datetime) -> list[Reading]:
            response = await client.get(
                f"/stations/{station_id}/predictions",
                params={"from": start.isoformat(), "to": end.isoformat()},
            )
            response.raise_for_status()
            return [Reading(**row) for row in response.json()]
        """,
    "tidewatch/feeds.py": """
        def all_day_event(station: Station, day: date) -> Event:
            start, _ = day_bounds(station, day)
            return Event(start=start, end=start + timedelta(hours=24), title=station.name)
        """,
    "tidewatch/db.py": """
        def database_url() -> str:
            user, password = os.environ["DB_USER"], os.environ["DB_PASSWORD"]
            return f"postgresql://{user}:{password}@{os.environ['DB_HOST']}/tidewatch"
        """,
    ".env.staging": """
        DB_HOST=db.staging.example.com
        DB_USER=tidewatch
        DB_PASSWORD=neap/tide@demo7
        LOG_LEVEL=info
        """,
}

NOT_IN_THE_ENVIRONMENT = """
    ImportError while loading conftest 'tests/conftest.py'.
    tests/conftest.py:3: in <module>
        import httpx
    E   ModuleNotFoundError: No module named 'httpx'
    """


def sessions() -> Iterator[Log]:
    project = Project("tidewatch", FILES)
    yield from cache_predictions(project)
    yield staging_password(project)
    yield missing_hour(project)
    yield nightly_check(project)


def cache_predictions(project: Project) -> Iterator[Log]:
    s = Claude(project, "2026-10-05 08:42", "Cache predictions from the upstream service")
    s.mode("plan")
    s.prompt(
        "The upstream service started rate-limiting us on weekend mornings. Predictions hardly "
        "ever change, so we should cache them. What are the options?"
    )
    s.read("tidewatch/upstream.py")
    s.answer("""
        Every page view makes one upstream request, although a station's day always has the same answer.

        | Option | Survives a deploy | Shared by workers | New infrastructure |
        |---|:-:|:-:|---|
        | In memory | no | no | none |
        | SQLite on the volume | yes | yes | none |
        | Redis | yes | yes | one more service |

        I would use **SQLite**. A year of predictions for all 140 stations is about 60 MB.
        """)
    fork = s.fork("2026-10-06 15:20", "Would Redis suit the cache better?")

    s.prompt("SQLite it is. Plan it out.", after=95)
    s.ask(
        "What should happen when upstream is down and the cached copy has expired?",
        "Stale data",
        {"Serve the old copy": "Predictions rarely change", "Return 503": "Never show old data"},
        seconds=24,
    )
    s.propose(
        """
        # Cache predictions in SQLite

        ```mermaid
        flowchart LR
            A[Request] --> B{Fresh copy?}
            B -- yes --> E[Respond]
            B -- no --> C[Ask upstream]
            C -- ok --> D[(Store)] --> E
            C -- fails --> F[Use the old copy] --> E
        ```

        1. Add a `cached` decorator, keyed by station and time range.
        2. Keep entries fresh for a day, and fall back to older ones on any HTTP error.
        3. Wrap `fetch_readings`, so that no caller changes.
        """,
        seconds=52,
    )
    s.write(
        "tidewatch/cache.py",
        '''
        from datetime import timedelta
        from functools import wraps

        import httpx

        from tidewatch.store import store

        FRESH_FOR = timedelta(days=1)


        def cached(fetch):
            """Remember results, and prefer an old one to an error."""

            @wraps(fetch)
            async def wrapper(*key):
                entry = store.get(key)
                if entry and entry.age < FRESH_FOR:
                    return entry.value
                try:
                    return store.put(key, await fetch(*key))
                except httpx.HTTPError:
                    if entry:
                        return entry.value
                    raise

            return wrapper
        ''',
    )
    s.edit("tidewatch/upstream.py", "async def fetch_readings", "@cached\nasync def fetch_readings")
    s.bash("pytest -q", "Run the tests", NOT_IN_THE_ENVIRONMENT, code=4)
    s.say("That was the system's Python. The project's environment is managed by uv.")
    s.bash(
        "uv run pytest -q", "Run the tests in the project's environment", pytest_passed(38, 1.84), 3
    )
    s.commit("Cache upstream predictions for a day")
    s.answer(
        "Predictions are now cached for a day, and an expired copy is served if upstream fails. "
        "That caps us at one upstream request a day for each station and date. All 38 tests pass."
    )
    yield s

    fork.prompt("Suppose we run in two regions next year. Does that change your answer?")
    fork.think(
        "Two regions means two volumes, so two caches. The question is whether they need to agree. "
        "They don't: both are copies of the same deterministic data."
    )
    fork.answer(
        "No. Each region would fill its own file, which doubles a small number of upstream requests. "
        "A shared Redis would add a cross-region round trip to *every* page view to save those."
    )
    yield fork


def staging_password(project: Project) -> Log:
    s = Codex(project, "2026-10-13 13:05", "Staging cannot reach its database")
    s.prompt("Staging has been down since we rotated the database password. Production is fine.")
    s.run(
        "./scripts/logs staging --last 2",
        """
        13:02:11 INFO  connecting to postgresql://tidewatch:neap/tide@demo7@db.staging.example.com/tidewatch
        13:02:11 ERROR OperationalError: invalid integer value for connection option "port"
        """,
        1.9,
    )
    s.cat(".env.staging")
    s.cat("tidewatch/db.py")
    s.think(
        "**Reading the URL**\n\nThe new password has a slash and an at sign. It goes into the URL "
        "unescaped, so the parser takes its first part for a port."
    )
    s.patch(
        (
            "tidewatch/db.py",
            project.files["tidewatch/db.py"],
            block("""
                def database_url() -> URL:
                    return URL.create(
                        "postgresql",
                        username=os.environ["DB_USER"],
                        password=os.environ["DB_PASSWORD"],
                        host=os.environ["DB_HOST"],
                        database="tidewatch",
                    )
                """)
            + "\n",
        )
    )
    s.run("pytest -q", NOT_IN_THE_ENVIRONMENT, 0.9, code=4)
    s.run("uv run pytest -q", pytest_passed(38, 1.79), 2.6)
    s.commit("Escape credentials in the database URL")
    s.answer("""
        The new password contains `/` and `@`, and `database_url()` pasted it into a URL unescaped. It now uses `URL.create`, which escapes each part and hides the password when printed.

        The old code wrote the password to staging's log on every start, so **rotate it once more** after deploying.
        """)
    return s


def missing_hour(project: Project) -> Log:
    s = Claude(
        project,
        "2026-10-26 09:14",
        "Fix the hour that goes missing when the clocks change",
        branch="fix/25-hour-day",
    )
    s.prompt(
        "[Image #1] Yesterday's chart stops an hour early, and the evening high tide is missing "
        "from the table. Every other day this month is fine. Can you find out why?",
        image=Path(__file__).with_name("tide-chart.png"),
    )
    s.think(
        "Yesterday was Sunday 25 October, when the clocks went back in Europe. That day has 25 "
        "hours, and exactly one is missing. Something probably assumes that a day has 24."
    )
    s.say(
        "The clocks went back yesterday, so the day had 25 hours. I'll look for code that assumes 24."
    )
    s.grep("hours=24|86400")
    s.read("tidewatch/forecast.py")
    s.say("`day_bounds` converts to UTC and *then* adds 24 hours. A test should show it first.")
    s.write(
        "tests/test_day_bounds.py",
        """
        from datetime import date, timedelta

        import pytest

        from tidewatch.forecast import day_bounds


        @pytest.mark.parametrize(
            ("day", "hours"),
            [(date(2026, 10, 24), 24), (date(2026, 10, 25), 25)],
        )
        def test_day_length(falmouth, day, hours):
            start, end = day_bounds(falmouth, day)
            assert (end - start) / timedelta(hours=1) == hours
        """,
    )
    failure = pytest_failed(
        "tests/test_day_bounds.py::test_day_length[day1-25]",
        "    def test_day_length(falmouth, day, hours):\n"
        "        start, end = day_bounds(falmouth, day)\n"
        ">       assert (end - start) / timedelta(hours=1) == hours",
        "assert 24.0 == 25",
        passed=1,
    )
    s.bash("uv run pytest -q tests/test_day_bounds.py", "Reproduce the bug", failure, 1.4, code=1)
    s.edit(
        "tidewatch/forecast.py",
        "    start = datetime.combine(day, time(), station.zone).astimezone(UTC)\n"
        "    return start, start + timedelta(hours=24)",
        "    # A local day has 23 or 25 hours when the clocks change.\n"
        "    start = datetime.combine(day, time(), station.zone)\n"
        "    end = datetime.combine(day + timedelta(days=1), time(), station.zone)\n"
        "    return start.astimezone(UTC), end.astimezone(UTC)",
    )
    s.hook("PostToolUse:Edit", "uv run ruff format", "1 file left unchanged")
    s.queue("Cover the spring change too, while you're there.")
    s.say("Adding 29 March, which has 23 hours. The calendar feed makes the same assumption.")
    s.edit(
        "tests/test_day_bounds.py",
        "(date(2026, 10, 25), 25)]",
        "(date(2026, 10, 25), 25), (date(2026, 3, 29), 23)]",
    )
    s.edit(
        "tidewatch/feeds.py",
        "start, _ = day_bounds(station, day)\n"
        "    return Event(start=start, end=start + timedelta(hours=24),",
        "start, end = day_bounds(station, day)\n    return Event(start=start, end=end,",
    )
    s.bash("uv run pytest -q", "Run all the tests", pytest_passed(41, 1.92), 3)
    s.answer("""
        Fixed. `day_bounds` took a day to be 24 hours long, so yesterday ended at 23:00 and lost the high tide at 23:24. It now runs from one local midnight to the next:

        ```python
        end = datetime.combine(day + timedelta(days=1), time(), station.zone)
        ```

        | Day | Hours | Before | Now |
        |---|--:|---|---|
        | 24 October | 24 | correct | correct |
        | 25 October | 25 | last hour missing | correct |
        | 29 March | 23 | ran an hour into Monday | correct |

        The calendar feed had the same bug, and is fixed too. The cache needs no clearing, because its keys include the time range.
        """)
    s.prompt("Good catch on the feed. Commit it and open a PR.", after=140)
    s.commit("End each day at local midnight")
    url = "https://git.example.com/demo/tidewatch/pull/57"
    s.bash("git push -qu origin HEAD && gh pr create --fill", "Open a pull request", url, 4.2)
    s.pull_request(url)
    s.answer(f"Opened [pull request 57]({url}), with tests for both clock changes.")
    s.recap(
        "Days were cut to 24 hours, which lost a tide when the clocks went back. The chart and the "
        "calendar feed are fixed, and pull request 57 awaits review."
    )
    return s


def nightly_check(project: Project) -> Log:
    s = Claude(project, "2026-10-28 02:00", "Nightly dependency check", HAIKU, entrypoint="sdk-cli")
    s.prompt("Try the newest dependencies, run the tests and report in two lines. Do not commit.")
    updates = "Resolved 34 packages in 412ms\nUpdated tzdata v2026.2 -> v2026.3"
    s.bash("uv lock --upgrade", "Upgrade the lock file", updates, 1.1)
    s.bash("pytest -q", "Run the tests", NOT_IN_THE_ENVIRONMENT, code=4)
    s.bash("uv run pytest -q", "Run the tests with uv", pytest_passed(41, 2.03), 4)
    s.answer("One update is available: `tzdata` 2026.3.\n\nAll 41 tests pass with it.")
    return s
