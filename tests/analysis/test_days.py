from collections import Counter
from datetime import date

import pytest

from agentsite.analysis.days import Calendar, find_zone
from agentsite.analysis.trace import quarter_of
from agentsite.errors import AgentsiteError
from tests.analysis.scenes import utc


def quarters_of(calendar, day):
    return range(*map(quarter_of, calendar.bounds((day - date(1970, 1, 1)).days)))


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Berlin", date(2026, 3, 29), 23),
        ("Europe/Berlin", date(2026, 10, 25), 25),
        ("America/Santiago", date(2026, 9, 6), 23),  # it has no midnight
        ("America/Havana", date(2026, 11, 1), 25),  # it has two
        ("Australia/Lord_Howe", date(2026, 4, 5), 24.5),
        ("Asia/Kathmandu", date(2026, 7, 1), 24),
    ],
)
def test_a_day_is_exactly_its_quarters(zone, day, hours):
    calendar = Calendar(zone)
    own = quarters_of(calendar, day)
    found = [q for q in range(own.start - 100, own.stop + 100) if calendar.day(q) == day]
    assert found == list(own)
    assert len(found) == hours * 4


def test_an_hour_is_skipped_in_spring_and_doubled_in_autumn():
    calendar = Calendar("Europe/Berlin")
    for day, quarters in ((date(2026, 3, 29), 0), (date(2026, 10, 25), 8)):
        hours = Counter(calendar.hour(quarter) % 24 for quarter in quarters_of(calendar, day))
        assert (hours[1], hours[2], hours[3]) == (4, quarters, 4)


def test_midnight_at_a_quarter_past():
    calendar, midnight = Calendar("Asia/Kathmandu"), utc("2026-06-30 18:15")
    assert [calendar.day_at(at).day for at in (midnight - 0.001, midnight)] == [30, 1]


@pytest.mark.parametrize("typed", ["america/new_york", "AMERICA/NEW_YORK", " America/New York"])
def test_letter_case_does_not_matter(typed):
    assert str(find_zone(typed)) == "America/New_York"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("berlin", "Did you mean Europe/Berlin"), ("Europe", "Unknown"), ("../x", "Use a name")],
)
def test_an_unknown_zone_is_explained(typed, advice):
    with pytest.raises(AgentsiteError, match=advice):
        find_zone(typed)
