"""A model's prices as plain numbers, and the arithmetic on them."""

from bisect import bisect_right

from msgspec import Struct, structs

from agentsite.model import Request

DAY_SECONDS = 86_400
TOKEN_RATES = ("input", "output", "cache_read", "cache_write", "cache_write_1h")


class Rates(Struct, array_like=True, frozen=True, gc=False):
    """US dollars for a million tokens, in requests whose context is larger than `above`."""

    above: int
    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float
    # US dollars for each.
    web_search: float = 0
    request: float = 0

    def scaled(self, factor: float) -> "Rates":
        """With the rates for tokens multiplied."""
        return structs.replace(self, **{name: getattr(self, name) * factor for name in TOKEN_RATES})

    def cost(self, request: Request) -> float:
        long_writes = min(request.cache_write_1h, request.cache_write)
        tokens = (
            request.input * self.input
            + request.output * self.output
            + request.cache_read * self.cache_read
            + (request.cache_write - long_writes) * self.cache_write
            + long_writes * self.cache_write_1h
        )
        return tokens / 1e6 + request.web_searches * self.web_search + self.request

    def cache_savings(self, request: Request) -> float:
        """What reading the cache saved, less the premium paid for writing it."""
        long_writes = min(request.cache_write_1h, request.cache_write)
        return (
            request.cache_read * (self.input - self.cache_read)
            + (request.cache_write - long_writes) * (self.input - self.cache_write)
            + long_writes * (self.input - self.cache_write_1h)
        ) / 1e6


def request_cost(request: Request, rates: Rates | None) -> float | None:
    """Without rates, what the agent logged. Agents log 0 for a model that they cannot price."""
    if rates:
        return rates.cost(request)
    return request.recorded_cost if (request.recorded_cost or 0) > 0 else None


class Tariff(Struct, array_like=True, frozen=True):
    """The prices in force at one time. Each list has the base rates, then long-context bands."""

    standard: list[Rates]
    fast: list[Rates]


class ModelPrices(Struct, array_like=True, frozen=True):
    # The moments at which prices changed, and the seconds of each UTC day at which they do.
    dates: list[float]
    hours: list[float]
    # One row for each stretch between dates, one column for each stretch of the day.
    tariffs: list[list[Tariff]]
    context_window: int | None = None

    def tariff(self, at: float | None) -> Tariff:
        """With no time, the latest one."""
        if at is None:
            return self.tariffs[-1][0]
        day = self.tariffs[bisect_right(self.dates, at)]
        return day[bisect_right(self.hours, at % DAY_SECONDS)]

    def rates(self, request: Request, at: float | None) -> Rates:
        """The rates for the whole request."""
        tariff = self.tariff(at)
        bands = tariff.fast if request.fast else tariff.standard
        # Counts that add up several requests have no context, and so never reach a band.
        context = request.context or 0
        for rates in reversed(bands):
            if context > rates.above:
                return rates
        return bands[0]
