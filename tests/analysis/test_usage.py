import json
from datetime import UTC, datetime

import pytest

from agentsite.analysis.measure import Analyst
from agentsite.config import Settings
from tests.analysis.scenes import LATER
from tests.support.logs import ClaudeLog
from tests.support.sessions import read_families

# Thirty cents' worth.
THIRTY_CENTS = {"input_tokens": 100_000, "output_tokens": 0}


@pytest.fixture
def usage(home):
    """A session that crosses midnight in Berlin, whose subagent works on into the next day."""
    log = ClaudeLog(start=datetime(2026, 6, 30, 21, 59, tzinfo=UTC))
    log.prompt("Mend the shop").reply("Begun.", usage=THIRTY_CENTS)
    log.now = datetime(2026, 6, 30, 22, 1, tzinfo=UTC)
    log.reply("Done.", usage=THIRTY_CENTS).write(home)
    subagent = log.subagent("a1")
    subagent.now = datetime(2026, 7, 2, 9, tzinfo=UTC)
    subagent.prompt("Look around").reply("Seen.", usage=THIRTY_CENTS).write(home)
    other = ClaudeLog("other", "/work/blog").prompt("Hi")
    other.reply("Hi", message={"model": "home-made"}).write(home)
    return lambda *arguments, **options: home.run("usage", *arguments, **options)


def costs(usage, by, *arguments):
    rows = json.loads(usage("--json", "--by", by, *arguments).stdout)
    return [(row[by], row["cost_usd"]) for row in rows]


def test_days_follow_the_zone(usage):
    assert costs(usage, "day") == [("2026-03-02", None), ("2026-06-30", 0.6), ("2026-07-02", 0.3)]
    in_berlin = costs(usage, "month", "--timezone", "europe/berlin", "--project", "shop")
    assert in_berlin == [("2026-06", 0.3), ("2026-07", 0.6)]


def test_a_range_counts_only_its_requests(usage):
    day = ("--since", "2026-07-01", "--until", "2026-07-01", "--timezone", "Europe/Berlin")
    assert costs(usage, "project", *day) == [("shop", 0.3)]
    assert costs(usage, "agent", "--since", "2026-07-02") == [("claude", 0.3)]
    assert "Nothing matches" in usage("--since", "2026-08").stderr


def test_the_table_says_what_is_unpriced(usage):
    result = usage("--by", "model")
    assert [line.split() for line in result.stdout.splitlines()[1:]] == [
        ["claude-sonnet-4-5", "1", "3", "300k", "0", "0", "0", "$0.90"],
        ["home-made", "1", "1", "100", "10", "0", "0", "unpriced"],
        ["Total", "2", "4", "300k", "10", "0", "0", "$0.90+"],
    ]
    assert "No price is known for home-made" in result.stderr


def test_a_cost_without_its_premium_for_fast_mode_is_marked(home):
    ClaudeLog().prompt("Hurry").reply("Done.", usage=THIRTY_CENTS | {"speed": "fast"}).write(home)
    assert home.run("usage").stdout.split()[-1] == "$0.30+"
    assert "$0.30+" in home.run("list").stdout


def test_the_corpus(corpus_home):
    analyst = Analyst(Settings(), LATER)
    families = read_families(corpus_home / ".claude", corpus_home / ".codex")

    def total(agent):
        chosen = (family for family in families if family[0].agent == agent)
        return sum(each.cost_usd or 0 for family in chosen for each in analyst.summarise(family))

    assert total("claude") == pytest.approx(360.40, rel=0.001)
    assert total("codex") == pytest.approx(148.53, rel=0.001)

    (often_declined,) = (family for family in families if family[0].id.startswith("7b1f6cf4"))
    summary = analyst.summarise(often_declined)[0]
    assert (len(summary.declines), summary.failures, summary.health.grade) == (7, [], "A")
