import random
import subprocess
import sys
from datetime import UTC, datetime
from importlib.metadata import version

import pytest
from genai_prices import Usage, calc_price
from genai_prices.data import providers

from agentsite.analysis import catalogue, prices
from agentsite.analysis.measure import Analyst
from agentsite.config import PriceOverride, Settings
from agentsite.model import Request
from tests.analysis.scenes import LATER, MODEL, START, ask, measure, say, utc
from tests.support.sessions import make_session

MILLION = 1_000_000


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(Settings, "cache_folder", tmp_path)
    return tmp_path


def request(model=MODEL, at=START, **counts):
    return Request(at=at, model=model, step=0, **counts)


def cost(*arguments, overrides=None, **counts):
    session = make_session(requests=[request(*arguments, **counts)])
    return Analyst(Settings(prices=overrides or {}), LATER).request_costs(session)[0]


def catalogue_cost(made, **options):
    usage = Usage(
        input_tokens=made.input + made.cache_read + made.cache_write,
        output_tokens=made.output,
        cache_read_tokens=made.cache_read,
        cache_write_tokens=made.cache_write,
        cache_write_1h_tokens=made.cache_write_1h,
        web_searches=made.web_searches,
    )
    at = datetime.fromtimestamp(made.at, UTC)
    return float(calc_price(usage, made.model, genai_request_timestamp=at, **options).total_price)


def test_arithmetic_agrees_with_the_catalogues_own():
    chance = random.Random(1)
    makers = ("anthropic", "openai", "google", "deepseek", "x-ai", "moonshotai")
    names = [model.id for maker in providers if maker.id in makers for model in maker.models]
    price_list = prices.PriceList(Settings())
    known = [name for name in names if price_list.get(name) and prices.spellings(name) == [name]]
    assert len(known) > 100
    for name in known * 3:
        counts = {
            kind: chance.randrange(chance.choice([10, 200_000]))
            for kind in ("input", "output", "cache_read", "cache_write")
        }
        made = request(
            name,
            chance.uniform(utc("2025-01-01"), utc("2027-02-01")),
            cache_write_1h=chance.randint(0, counts["cache_write"]),
            context=sum(counts.values()) - counts["output"],
            web_searches=chance.randrange(3),
            **counts,
        )
        ours = price_list.get(name).rates(made, made.at).cost(made)
        assert ours == pytest.approx(catalogue_cost(made)), made


@pytest.mark.parametrize(
    ("model", "context"),
    [("claude-opus-4-8", {"speed": "fast"}), ("gpt-5.5", {"service_tier": "priority"})],
)
def test_fast_mode_agrees_with_the_catalogue(model, context):
    counts = {"input": 5_000, "output": 700, "cache_read": 90_000}
    expected = catalogue_cost(request(model, LATER, **counts), price_context=context)
    assert cost(model, LATER, fast=True, **counts) == pytest.approx(expected)
    assert expected > cost(model, LATER, **counts)


@pytest.mark.parametrize(
    ("model", "factor"),
    [("gpt-5.4", 2), ("gpt-5.5", 2.5), ("claude-opus-4-6", 6), ("claude-haiku-4-5", 1)],
)
def test_fast_mode_where_the_catalogue_has_no_history(model, factor):
    assert cost(model, output=1000, fast=True) == pytest.approx(factor * cost(model, output=1000))


def test_a_price_change_applies_from_midnight_utc():
    change = utc("2025-06-10")
    assert [cost("o3", at, input=MILLION) for at in (change - 1, change)] == [10, 2]


@pytest.mark.parametrize(("context", "expected"), [(200_000, 18), (200_001, 28.5), (None, 18)])
def test_a_long_context_reprices_the_whole_request_but_never_a_sum(context, expected):
    assert cost(input=MILLION, output=MILLION, context=context) == expected


@pytest.mark.parametrize(
    "name",
    [
        "Claude-Sonnet-4-5[1m]",
        "anthropic/claude-sonnet-4.5",
        "copilot/litellm/anthropic/claude-sonnet-4-5",
        "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "claude-sonnet-4-5@20250929",
    ],
)
def test_provider_spellings(name):
    assert cost(name, input=MILLION) == 3


@pytest.mark.parametrize("name", [None, "", "coder-model", "claude-opus-4-99", "a." * 5000])
def test_unknown_models_are_unpriced(name):
    assert cost(name, input=MILLION) is None


def test_a_summary_names_what_its_cost_leaves_out():
    requests = [request(input=MILLION), request("home-made", input=5), request(None, input=5)]
    summary = measure(ask(), say(), requests=requests)
    assert (summary.cost_usd, summary.unpriced_models) == (3, ["home-made", "unknown"])
    assert measure(ask(), say(), requests=requests[1:]).cost_usd is None


def test_a_logged_cost_is_the_last_resort():
    assert cost("home-made", input=MILLION, recorded_cost=0.5) == 0.5
    assert cost("home-made", input=MILLION, recorded_cost=0) is None
    assert cost(input=MILLION, recorded_cost=0.5) == 3


def test_overrides():
    overrides = {
        "Home-Made": PriceOverride(input=1, output=2, cache_write=4, fast_multiplier=3),
        "free": PriceOverride(input=0, output=0),
        MODEL: PriceOverride(input=2, output=10),
    }

    def overridden(model, **counts):
        return cost(model, overrides=overrides, **counts)

    assert overridden("local/home-made", output=MILLION, cache_read=MILLION) == 3
    assert overridden("home-made", cache_write=MILLION, cache_write_1h=MILLION) == 4
    assert overridden("home-made", input=MILLION, fast=True) == 3
    assert overridden("free", input=MILLION) == 0
    assert overridden(MODEL, cache_read=MILLION) == pytest.approx(0.2)


def test_cache_savings_are_net_of_the_premium_for_writing():
    made = request(cache_read=MILLION, cache_write=2 * MILLION, cache_write_1h=MILLION)
    (slot,) = measure(say(model=MODEL), requests=[made]).slots
    assert slot.cache_savings_usd == pytest.approx(2.7 - 0.75 - 3)


def test_the_cache_is_used_unless_damaged_or_outdated(cache, monkeypatch):
    def looks_up():
        asked = []
        with monkeypatch.context() as patch:
            real = catalogue.look_up
            patch.setattr(catalogue, "look_up", lambda names: asked.append(names) or real(names))
            requests = [request(input=MILLION), request("home-made")]
            assert measure(say(), requests=requests).cost_usd == 3
        return bool(asked)

    assert [looks_up(), looks_up()] == [True, False]
    saved = cache / "prices"
    saved.write_bytes(saved.read_bytes()[:-1] + b"\x01")
    assert [looks_up(), looks_up()] == [True, False]
    monkeypatch.setattr(prices, "prices_fingerprint", lambda: "newer")
    assert [looks_up(), looks_up()] == [True, False]


def test_a_cache_that_cannot_be_written_is_done_without(cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setattr(Settings, "cache_folder", cache / "file" / "below")
    assert measure(say(), requests=[request(input=MILLION)]).cost_usd == 3


def test_the_fingerprint_does_not_import_the_catalogue():
    script = (
        "import sys; from agentsite.analysis import measure, prices;"
        "print(prices.prices_fingerprint(), 'genai_prices' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == [version("genai-prices"), "False"]


@pytest.mark.parametrize(
    ("model", "is_low"), [("claude-opus-4-6", False), ("claude-haiku-4-5", True)]
)
def test_fast_mode_without_a_rate_of_its_own_marks_the_cost_as_low(model, is_low):
    request = Request(at=START, model=model, step=1, output=1000, fast=True)
    summary = measure(ask(), say(), requests=[request])
    assert (summary.cost_usd > 0, summary.total_cost_is_low) == (True, is_low)
