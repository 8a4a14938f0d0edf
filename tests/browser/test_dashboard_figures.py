"""For random filters, the pages' figures equal sums made here from the Summaries."""

import json
import random
import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from agentsite.analysis.days import Calendar
from agentsite.analysis.measure import Analyst
from agentsite.analysis.usage import tally_usage
from agentsite.config import Settings
from agentsite.model import Prompt, Reply
from agentsite.render.formats import duration, money, percent
from agentsite.render.session import SessionRenderer
from agentsite.render.theme import Theme
from tests.render.dashboard.invented import AGENTS, MODELS, UNPRICED, invent, summaries_of
from tests.render.dashboard.reading import Shown
from tests.search.indexing import index_files, write_files
from tests.support.browser import file_url, visit
from tests.support.summaries import NOW, Files, lists_of

# Each zone with the days on which its clocks change. Lord Howe's move by half an hour.
ZONES = {
    "Europe/Berlin": ["2025-10-26", "2026-03-29"],
    "America/Santiago": ["2025-09-07", "2026-04-05"],
    "Australia/Lord_Howe": ["2025-10-05", "2026-04-05"],
}
FILTERS_PER_ZONE = 7


def close(expected):
    return pytest.approx(expected, abs=0.02, rel=1e-6)


def exact(expected):
    return pytest.approx(expected, abs=2e-6)


class Archive:
    def __init__(self, name, folder):
        self.name, self.zone = name, ZoneInfo(name)
        self.changes = [date.fromisoformat(day) for day in ZONES[name]]
        self.families = invent(70, self._start, seed=len(name))
        self.summaries = summaries_of(self.families)
        self.by_key = {summary.key: summary for summary in self.summaries}
        self.settings = Settings(timezone=name)
        self.folder = lists_of(self.summaries, self.settings).save(folder)

    def _start(self, chance):
        """Shortly before a midnight near a change of the clocks, or in the night of the change."""
        day = chance.choice(self.changes) + timedelta(chance.choice([-3, -1, 0, 0, 1, 2, 8]))
        midnight = datetime(day.year, day.month, day.day, tzinfo=self.zone).timestamp()
        return midnight + chance.choice([chance.uniform(-3600, 0), chance.uniform(0, 4 * 3600)])

    def top(self, summary):
        return self.top(self.by_key[summary.parent]) if summary.parent else summary

    def local(self, row):
        return None if row.quarter is None else datetime.fromtimestamp(row.quarter * 900, self.zone)

    def filters(self):
        chance = random.Random(self.name)
        yield Filter(self, {})
        yield Filter(self, {"from": [str(self.changes[1])], "to": [str(self.changes[1])]})
        for _ in range(FILTERS_PER_ZONE - 2):
            first = chance.choice(self.changes) + timedelta(chance.randint(-4, 1))
            options = {
                "from": [str(first)],
                "to": [str(first + timedelta(chance.choice([1, 2, 5, 30])))],
                chance.choice(["project", "not-project"]): ["project-0", "project-2", ""],
                chance.choice(["agent", "not-agent"]): chance.sample(list(AGENTS), 1),
                chance.choice(["model", "not-model"]): chance.sample([*MODELS, UNPRICED], 3),
                "machine": chance.sample(["desk", "laptop", ""], 2),
                "single-turn": ["hide"],
                "automated": ["hide"],
            }
            yield Filter(self, {k: v for k, v in options.items() if chance.random() < 0.4})


class Filter:
    def __init__(self, archive, options):
        self.archive, self.options = archive, options
        dated = "from" in options or "to" in options
        self.state = urlencode(options | ({} if dated else {"range": "all"}), doseq=True)
        self.slots = self.rows("slots")
        self.own = [(summary, slot) for summary, slot in self.slots if not summary.parent]
        self.sessions = list({summary.key: summary for summary, _ in self.own}.values())

    def allows(self, name, value):
        value = value or ""
        kept, dropped = self.options.get(name, [value]), self.options.get(f"not-{name}", [])
        return value in kept and value not in dropped

    def keeps(self, summary, model, day):
        top, options = self.archive.top(summary), self.options
        return (
            all(self.allows(name, getattr(top, name)) for name in ("project", "agent", "machine"))
            and self.allows("model", model)
            and not ("single-turn" in options and top.prompts <= 1)
            and not ("automated" in options and top.automated)
            and ("from" not in options or (day is not None and day >= options["from"][0]))
            and ("to" not in options or (day is not None and day <= options["to"][0]))
        )

    def day(self, row):
        return None if row.quarter is None else str(self.archive.local(row).date())

    def rows(self, field):
        pairs = ((s, row) for s in self.archive.summaries for row in getattr(s, field))
        return [(s, row) for s, row in pairs if self.keeps(s, row.model, self.day(row))]

    def project(self, summary):
        return self.archive.top(summary).project or "Unknown project"


def totals(pairs):
    sums = defaultdict(float)
    for key, value in pairs:
        if key is not None and value:
            sums[key] += value
    return dict(sums)


def percentile(values, share):
    ordered = sorted(value for value in values if value is not None)
    return ordered[min(int(len(ordered) * share), len(ordered) - 1)] if ordered else None


def check_summary(page, f):
    shown = Shown(page, f"{f.state}&by=day")
    costs = [slot.cost_usd for _, slot in f.slots if slot.cost_usd is not None]
    timed = [slot.active_seconds for s, slot in f.own if s.active_seconds is not None]
    assert shown.figures["Cost"][0] == money(sum(costs) if costs else None)
    assert shown.figures["Active time"][0] == duration(sum(timed) if timed else None)
    assert shown.count("Sessions") == len(f.sessions)
    assert shown.count("Need a look") == sum(s.needs_a_look for s in f.sessions)
    if not costs:
        return
    cost = "Cost (USD)"
    by_project = totals((f.project(s), slot.cost_usd) for s, slot in f.slots)
    assert shown.column("projects", cost) == exact(by_project)
    assert shown.column("models", cost) == exact(totals((x.model, x.cost_usd) for _, x in f.slots))
    by_family = totals((f.archive.top(s).key, slot.cost_usd) for s, slot in f.slots)
    assert shown.column("most-expensive", cost, "Key") == exact(by_family)
    rows = shown.rows("timeline")
    clock = "%H:00" if "Hour" in rows[0] else "%Y-%m-%d"
    stacked = totals(
        (when, float(value or 0))
        for (_, when), *cells in (row.items() for row in rows)
        for name, value in cells
        if name != "Total (USD)"
    )
    dated = [slot for _, slot in f.slots if slot.quarter is not None]
    by_time = totals((f.archive.local(slot).strftime(clock), slot.cost_usd) for slot in dated)
    assert stacked == pytest.approx(by_time, abs=1e-5)


def check_activity(page, f):
    shown = Shown(page, f"{f.state}&view=activity")
    lengths = Counter()
    for summary, slot in f.own:
        lengths[summary.key] += slot.prompts + slot.replies
    assert shown.count("Messages") == lengths.total()
    assert shown.count("Active days") == len({f.day(slot) for _, slot in f.slots} - {None})
    assert shown.count("Projects") == len({f.project(summary) for summary, _ in f.slots})
    if lengths:
        median, p90 = (percentile(lengths.values(), share) for share in (0.5, 0.9))
        assert shown.figures["Messages per session"][1] == f"median {median}, p90 {p90}"
    hours = totals(
        (f.archive.local(slot).strftime("%a %H:00"), slot.prompts + slot.replies)
        for _, slot in f.own
        if slot.quarter is not None
    )
    assert shown.column("hours", "Messages") == hours
    short = sum(3 <= length <= 5 for length in lengths.values())
    assert shown.column("length", "Sessions").get("3–5", 0) == short
    human = [turn for _, turn in f.rows("turns") if turn.human]
    assert sum(shown.column("autonomy", "Turns").values()) == len(human)


def check_tools(page, f):
    shown = Shown(page, f"{f.state}&view=tools")
    uses = [use for _, slot in f.slots for use in slot.tools]
    for name in ("Calls", "Failed", "Declined"):
        expected = totals((use.name, getattr(use, name.lower())) for use in uses)
        assert shown.column("tools", name) == expected
    assert shown.column("skills", "Uses") == Counter(use.name for _, use in f.rows("skills"))


def check_agents(page, f):
    shown = Shown(page, f"{f.state}&view=agents&group=agent")
    turns = defaultdict(list)
    for summary, turn in f.rows("turns"):
        if turn.human:
            turns[summary.agent_label].append(turn)
    for column, field, share in [
        ("First response, median (seconds)", "first_response", 0.5),
        ("Turn, p90 (seconds)", "seconds", 0.9),
    ]:
        expected = totals(
            (agent, percentile([getattr(turn, field) for turn in own], share))
            for agent, own in turns.items()
        )
        assert shown.column("velocity", column) == exact(expected)


def check_concurrency(page, f):
    shown = Shown(page, f"{f.state}&view=concurrency&by=day")
    seconds = sum(slot.active_seconds for _, slot in f.slots)
    if not seconds:
        assert shown.is_empty
        return
    assert shown.count("Agent-minutes") == round(seconds / 60)
    active_on = {(summary.key, f.day(slot)) for summary, slot in f.slots}
    spans = [(s.key, start, end) for s in f.archive.summaries for start, end in s.intervals]
    midnights = {
        datetime.fromisoformat(day).replace(tzinfo=f.archive.zone) for _, day in active_on if day
    }
    peaks = Counter()
    for at in [start for _, start, _ in spans] + [each.timestamp() for each in midnights]:
        day = str(datetime.fromtimestamp(at, f.archive.zone).date())
        at_once = sum(start <= at < end and (key, day) in active_on for key, start, end in spans)
        peaks[day] = max(peaks[day], at_once)
    assert shown.count("Peak concurrency") == max(peaks.values())
    if shown.rows("peaks"):
        assert shown.column("peaks", "Peak concurrency") == +peaks


def check_cost(page, f):
    shown = Shown(page, f"{f.state}&group=day")
    slots = [slot for _, slot in f.slots]
    prompted = sum(slot.input + slot.cache_read + slot.cache_write for slot in slots)
    if not prompted:
        assert shown.is_empty
        return
    assert shown.figures["Cache hit rate"][0] == percent(
        sum(x.cache_read for x in slots) / prompted
    )
    columns = {"Requests": "requests", "Input": "input", "Output": "output"}
    columns |= {"Cache read": "cache_read", "Cache write": "cache_write"}
    columns |= {"Savings (USD)": "cache_savings_usd", "Cost (USD)": "cost_usd"}
    for column, field in columns.items():
        expected = totals((f.day(slot), getattr(slot, field)) for slot in slots)
        assert shown.column("usage", column) == exact(expected)
    own = totals((summary.key, slot.cost_usd) for summary, slot in f.own)
    assert shown.column("sessions", "Own (USD)", "Key") == exact(own)
    is_unpriced = any(slot.model == UNPRICED and slot.requests for slot in slots)
    assert ("unpriced" in shown.figures["Cost"][1]) == is_unpriced


def check_health(page, f):
    shown = Shown(page, f.state)
    grades = Counter(
        f"Grade {s.health.grade}" if s.health.grade else "Not graded" for s in f.sessions
    )
    assert shown.column("grades", "Sessions") == grades
    scores = defaultdict(list)
    for summary in f.sessions:
        if summary.health.score is not None:
            scores[f.project(summary)].append(summary.health.score)
    means = {project: sum(own) / len(own) for project, own in scores.items()}
    assert shown.column("health-by-project", "Mean score") == exact(means)
    lost = sum(penalty.points for s in f.sessions for penalty in s.health.penalties)
    assert sum(shown.column("penalties", "Points lost").values()) == lost


def check_problems(page, f):
    shown = Shown(page, f"{f.state}&view=problems&failures=all")
    failures = [((x.command, x.error), x) for _, x in f.rows("failures")]
    rows = {(row["Command"], row["Error"]): row for row in shown.rows("failures")}
    assert {key: int(row["Times"]) for key, row in rows.items()} == Counter(k for k, _ in failures)
    for column, field in (("Time lost (seconds)", "seconds"), ("Cost (USD)", "cost_usd")):
        found = totals((key, float(row[column] or 0)) for key, row in rows.items())
        assert found == close(totals((key, getattr(x, field)) for key, x in failures))
    assert shown.column("declined", "Declined") == Counter(x.command for _, x in f.rows("declines"))
    reworks = totals(
        ((f.project(s), s.files[change.file].path), change.reworks)
        for s, slot in f.slots
        for change in slot.changes
    )
    assert {(r["Project"], r["File"]): int(r["Reworks"]) for r in shown.rows("reworked")} == reworks


CHECKS = {
    "index.html": [check_summary, check_activity, check_tools, check_agents, check_concurrency],
    "cost.html": [check_cost],
    "health.html": [check_health, check_problems],
}


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    return {name: Archive(name, tmp_path_factory.mktemp("figures")) for name in ZONES}


@pytest.mark.parametrize("zone", ZONES)
def test_figures_equal_independent_sums(archives, new_page, zone):
    archive = archives[zone]
    filters = [each for each in archive.filters() if each.slots]
    days = [{archive.local(x).date() for x in s.slots if x.quarter} for s in archive.summaries]
    assert len(filters) >= FILTERS_PER_ZONE - 1
    assert sum(len(own) > 1 for own in days) > 5, "too few sessions cross midnight"
    # The reader's own zone must make no difference.
    page = new_page(timezone_id="Asia/Tokyo")
    for path, checks in CHECKS.items():
        visit(page, file_url(archive.folder) + path)
        for number, each in enumerate(filters):
            each.state += f"&round={number}"
            for check in checks:
                check(page, each)


def test_the_session_list_and_usage_count_the_same_sessions(archives, page):
    archive = archives["Europe/Berlin"]
    for each in archive.filters():
        if not each.sessions:
            continue
        visit(page, f"{file_url(archive.folder)}index.html#{each.state}")
        count = Shown(page).count("Sessions")
        page.locator("a.tile", has_text="Sessions").click()
        expect(page.locator("[data-session-count]")).to_have_text(
            re.compile(rf"{count} sessions?\b")
        )
    day = archive.changes[0]
    _, usage = tally_usage(archive.summaries, "day", Calendar(archive.name), day, day)
    visit(page, f"{file_url(archive.folder)}index.html#day={day}")
    figures = Shown(page).figures
    assert figures["Sessions"] == [
        str(len(usage.sessions)),
        f"and {len(usage.subagents)} subagents",
    ]
    assert figures["Cost"][0] == money(usage.cost_usd)


def test_trends_equal_counts_made_from_the_steps(archives, page, monkeypatch):
    archive = archives["America/Santiago"]
    files = Files()
    renderer = SessionRenderer(Theme(archive.settings), Analyst(archive.settings, NOW))
    for family in archive.families:
        renderer.render(family, [archive.by_key[session.key] for session in family], files)
    files.save(archive.folder)
    # So that some sessions' messages are gathered, and the others' are not.
    monkeypatch.setattr("agentsite.search.document.FEW_MESSAGES", 150)
    write_files(archive.folder, index_files(archive.families))
    terms = {"fix": r"\bfix\b", "test|tests": r"\btests?\b", "flaky login": r"\bflaky login\b"}
    visit(page, file_url(archive.folder) + "trends.html")
    for number, each in enumerate(archive.filters()):
        messages = []
        for session, *_ in archive.families:
            steps = [step for step in session.steps if isinstance(step, Prompt | Reply)]
            for step, following in zip(steps, [*steps[1:], None], strict=True):
                model = (following if isinstance(step, Prompt) else step).model
                day = step.at and str(datetime.fromtimestamp(step.at, archive.zone).date())
                if each.keeps(archive.by_key[session.key], model, day):
                    messages.append((day, step.text))
        query = urlencode({"term": list(terms), "by": "day", "round": number}, doseq=True)
        shown = Shown(page, f"{each.state}&{query}")
        for term, pattern in terms.items():
            found = [(day, len(re.findall(pattern, text, re.I))) for day, text in messages]
            total = sum(count for _, count in found)
            assert shown.column("term-totals", "Mentions").get(term, 0) == total
            rate = shown.column("term-totals", "Per 1,000 messages").get(term, 0)
            assert rate == exact(total and 1000 * total / len(messages))
            if total and "Day" in shown.rows("mentions")[0]:
                assert shown.column("mentions", term) == totals(found)


def test_the_corpus_costs_what_usage_says(corpus_home, corpus_site, page):
    visit(page, file_url(corpus_site) + "cost.html")
    for by in ("month", "project", "model"):
        rows = json.loads(corpus_home.run("usage", "--by", by, "--json").stdout)
        unknown = "No date" if by == "month" else f"Unknown {by}"
        expected = totals((row[by] or unknown, row["cost_usd"]) for row in rows)
        shown = Shown(page, f"range=all&group={by}")
        assert shown.column("usage", "Cost (USD)") == exact(expected)
    assert shown.column("agents", "Cost (USD)")["Claude Code"] == pytest.approx(360.40, rel=0.01)
