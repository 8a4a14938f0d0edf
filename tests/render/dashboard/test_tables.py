"""The tables that the analytics pages read."""

import json
from datetime import date

import pytest
from bs4 import BeautifulSoup
from msgspec import msgpack

from agentsite.analysis.days import Calendar
from agentsite.analysis.wording import PENALTIES, PENALTY_NAMES
from agentsite.output.chunks import read_chunk
from agentsite.render.dashboard_tables import Tables
from agentsite.render.strings import Strings
from tests.render.dashboard.invented import invent, summaries_of
from tests.support.summaries import NOW, key_of, lists_of, sample_sessions, summarise, talk, utc

HOUR = 3_600_000


def day_number(text):
    return (date.fromisoformat(text) - date(1970, 1, 1)).days


def intervals_in(zone, start, end):
    [summary] = summarise([talk("Long")])
    summary.rows.intervals = msgpack.encode([(utc(start), utc(end))])
    table = dict(Tables([summary], Calendar(zone), Strings()))["intervals"]
    return list(zip(table["day"], table["start"], table["end"], strict=True))


@pytest.mark.parametrize(
    ("start", "end", "first_day", "lengths"),
    [
        ("2026-03-28 22:00", "2026-03-29 23:00", "2026-03-28", 23),
        ("2026-10-24 21:00", "2026-10-26 00:00", "2026-10-24", 25),
    ],
)
def test_intervals_are_cut_at_midnights_of_days_that_are_not_24_hours(
    start, end, first_day, lengths
):
    day = day_number(first_day)
    assert intervals_in("Europe/Berlin", start, end) == [
        (day, 23 * HOUR, 24 * HOUR),
        (day + 1, 0, lengths * HOUR),
        (day + 2, 0, HOUR),
    ]


@pytest.mark.parametrize("zone", ["America/Havana", "America/Santiago", "Asia/Kathmandu"])
def test_cutting_loses_no_time_where_clocks_change_at_midnight(zone):
    pieces = intervals_in(zone, "2026-01-01 00:00", "2027-01-01 00:00")
    assert sum(end - start for _, start, end in pieces) == 365 * 24 * HOUR
    assert all(0 <= start < end <= 25 * HOUR for _, start, end in pieces)


def test_an_hour_that_the_clock_repeats_is_one_hour_of_that_day():
    summaries = summarise([talk("First", "2026-10-25 00:10"), talk("Second", "2026-10-25 01:10")])
    slots = dict(Tables(summaries, Calendar("Europe/Berlin"), Strings()))["slots"]
    assert slots["hour"] == [day_number("2026-10-25") * 24 + 2] * 2


def test_a_subagent_works_for_its_outermost_ancestor_in_the_site():
    parents = {"deep": "mid", "mid": "top", "top": None, "orphan": "gone", "a": "b", "b": "a"}
    sessions = [talk(name, parent=parent and key_of(parent)) for name, parent in parents.items()]
    slots = dict(Tables(summarise(sessions), Calendar("UTC"), Strings()))["slots"]
    assert slots["top"] == [2, 2, 2, 3, 4, 4]


def test_the_columns_of_a_table_are_equally_long_and_the_files_are_stable():
    summaries = summaries_of(invent(40, lambda chance: NOW - chance.uniform(0, 9e6)))
    site, again = lists_of(summaries), lists_of(summaries[::-1])
    lookups = {"models", "top", "tools", "paths", "problems", "confidence"}
    paths = [path for path in site if path.startswith("chunks/dashboard/")]
    assert len(paths) == 11
    for path in paths:
        table = json.loads(read_chunk(site[path]))
        columns = [v for name, v in table.items() if isinstance(v, list) and name not in lookups]
        assert len(set(map(len, columns))) == 1, path
        assert site[path] == again[path]


def test_every_penalty_has_a_heading():
    assert PENALTY_NAMES.keys() == PENALTIES.keys()


def test_without_scripts_the_overview_says_what_the_site_is_and_leads_to_the_sessions():
    site = lists_of(summarise(sample_sessions()))
    main = BeautifulSoup(site["index.html"], "html.parser").main
    plain = main.select_one(".without-script")
    assert "archive of conversations with coding agents" in plain.text
    assert "It holds 8 sessions." in plain.text
    assert plain.a["href"] == "sessions.html"
    assert "Days in Europe/Berlin" in main.text
