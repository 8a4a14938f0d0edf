"""Turns an entry of genai-prices into plain rates. Slow to import: only `prices.py` does, late."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time

from genai_prices.data_snapshot import get_snapshot
from genai_prices.types import (
    ModelInfo,
    ModelPrice,
    StartDateConstraint,
    TieredPrices,
    TimeOfDateConstraint,
)

from agentsite.analysis.rates import DAY_SECONDS, ModelPrices, Rates, Tariff

# How Anthropic and OpenAI each name fast mode.
_FAST = {"speed": "fast", "service_tier": "priority"}
# What fast mode cost before the catalogue began to list it, as ccusage records.
_FAST_MULTIPLIERS = {
    "claude-opus-4-6": 6.0,
    "claude-opus-4-7": 6.0,
    "gpt-5.3-codex": 2.0,
    "gpt-5.4": 2.0,
    "gpt-5.5": 2.5,
}
# Lists open models under `maker/model`, where their makers' own lists do not.
_RESELLER = "openrouter"


def look_up(names: Sequence[str]) -> ModelPrices | None:
    """The prices of the first name that the catalogue knows, its maker's before a reseller's."""
    for provider in (None, _RESELLER):
        for name in names:
            if provider and "/" not in name:
                continue
            with suppress(LookupError):
                _, model = get_snapshot().find_provider_model(name, None, provider, None)
                return _tabulate(model)
    return None


def _tabulate(model: ModelInfo) -> ModelPrices | None:
    """Ask the catalogue once for each stretch of time in which its answer cannot change."""
    dates, hours = _changes(model)
    if not any(price.__dict__ for price in _listed(model)) and ":free" not in model.id:
        return None
    days = [dates[0] - DAY_SECONDS if dates else 0.0, *dates]
    multiplier = _FAST_MULTIPLIERS.get(model.id, 1.0)
    tariffs: list[list[Tariff]] = []
    for day in days:
        row = []
        for second in (0.0, *hours):
            moment = datetime.fromtimestamp(day + second, UTC)
            standard = _bands(model.get_prices(moment))
            fast = _bands(model.get_prices(moment, _FAST))
            if fast == standard:
                fast = [rates.scaled(multiplier) for rates in standard]
            row.append(Tariff(standard, fast))
        tariffs.append(row)
    return ModelPrices(dates, hours, tariffs, model.context_window)


def _listed(model: ModelInfo) -> list[ModelPrice]:
    if isinstance(model.prices, ModelPrice):
        return [model.prices]
    return [conditional.prices for conditional in model.prices]


def _changes(model: ModelInfo) -> tuple[list[float], list[float]]:
    constraints = [variant.constraint for variant in model.price_variants or ()]
    if not isinstance(model.prices, ModelPrice):
        constraints += [conditional.constraint for conditional in model.prices]
    dates, hours = set(), set()
    for constraint in constraints:
        if isinstance(constraint, StartDateConstraint):
            dates.add(datetime.combine(constraint.start_date, time(), UTC).timestamp())
        elif isinstance(constraint, TimeOfDateConstraint):
            for edge in (constraint.start_time, constraint.end_time):
                moment = datetime.combine(date(1970, 1, 1), edge, edge.tzinfo or UTC)
                hours.add(moment.timestamp() % DAY_SECONDS)
    return sorted(dates), sorted(hours)


def _bands(price: ModelPrice) -> list[Rates]:
    tiered = (value for value in vars(price).values() if isinstance(value, TieredPrices))
    starts = {tier.start for value in tiered for tier in value.tiers}
    return [_rates(price, above) for above in sorted({0, *starts})]


def _rates(price: ModelPrice, above: int) -> Rates:
    def rate(key: str, otherwise: float = 0) -> float:
        value = getattr(price, key)
        if isinstance(value, TieredPrices):
            reached = [tier.price for tier in value.tiers if tier.start <= above]
            value = reached[-1] if reached else value.base
        return otherwise if value is None else float(value)

    uncached = rate("input_mtok")
    cache_write = rate("cache_write_mtok", uncached)
    return Rates(
        above=above,
        input=uncached,
        output=rate("output_mtok"),
        cache_read=rate("cache_read_mtok", uncached),
        cache_write=cache_write,
        cache_write_1h=rate("cache_write_1h_mtok", cache_write),
        web_search=rate("web_searches_kcount") / 1000,
        request=rate("requests_kcount") / 1000,
    )
