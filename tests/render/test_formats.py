from zoneinfo import ZoneInfo

import pytest

from agentsite.render import formats

EXAMPLES = {
    formats.number: {0: "0", 2.5: "3", 1234567: "1,234,567"},
    formats.compact: {950: "950", 1000: "1k", 1250: "1.3k", 999_600: "1M", 314_829_782: "315M"},
    formats.size: {12: "12 B", 3_500_000: "3.5 MB"},
    formats.percent: {0: "0%", 0.001: "<1%", 0.73: "73%", 0.999: ">99%", 1: "100%"},
    formats.money: {0: "$0.00", 0.001: "<$0.01", 4.2: "$4.20", 99.999: "$100", -1227.4: "-$1,227"},
    formats.duration: {
        0: "0s",
        0.01: "<0.1s",
        0.42: "0.4s",
        59.7: "1m",
        200: "3m 20s",
        2880: "48m",
        3590: "1h",
        7500: "2h 5m",
        1_116_000: "310h",
    },
}


@pytest.mark.parametrize("format", EXAMPLES, ids=lambda format: format.__name__)
def test_examples_and_that_unknown_is_not_zero(format):
    assert {value: format(value) for value in EXAMPLES[format]} == EXAMPLES[format]
    assert format(None) == "–"


def test_dates_follow_the_zone_and_survive_nonsense():
    dates = formats.Dates(ZoneInfo("Asia/Kolkata"))
    assert dates.date_time(1_000_060_200) == "10 Sep 2001, 00:00"
    assert dates.day(1_000_060_199) == "2001-09-09"
    assert dates.date_time(None) == dates.date(1e30) == "–"


def test_a_cost_that_is_too_low_is_never_shown_as_an_upper_bound():
    shown = [formats.money(cost, is_low=True) for cost in (0.001, 4.2, None)]
    assert shown == [">$0", "$4.20+", formats.UNKNOWN]
