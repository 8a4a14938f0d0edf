"""Numbers, durations and dates as people read them. `js/core/format.js` gives the same text."""

import math
from datetime import datetime, tzinfo

UNKNOWN = "–"

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def _round(value: float) -> int:
    # Halves go up, as in the browser. Python's own rounding takes them to the even neighbour.
    return math.floor(value + 0.5)


def _tenths(value: float) -> str:
    return f"{_round(value * 10) / 10:g}"


def _scaled(value: float, units: tuple[str, ...]) -> str:
    for unit in units[:-1]:
        if abs(value) < 999.5:
            return f"{_tenths(value) if abs(value) < 100 else _round(value)}{unit}"
        value /= 1000
    return f"{_tenths(value) if abs(value) < 100 else _round(value)}{units[-1]}"


def number(value: float | None) -> str:
    """1,234"""
    return UNKNOWN if value is None else f"{_round(value):,}"


def compact(value: float | None) -> str:
    """950, 1.2k, 315M"""
    return UNKNOWN if value is None else _scaled(value, ("", "k", "M", "B", "T"))


def size(value: float | None) -> str:
    """950 B, 1.2 kB, 315 MB"""
    return UNKNOWN if value is None else _scaled(value, (" B", " kB", " MB", " GB", " TB"))


def percent(share: float | None) -> str:
    """73% for 0.73. Only nothing is 0%, and only everything is 100%."""
    if share is None:
        return UNKNOWN
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{number(share * 100)}%"


def money(dollars: float | None) -> str:
    """<$0.01, $4.20, $227"""
    if dollars is None:
        return UNKNOWN
    sign, cents = "-" * (dollars < 0), _round(abs(dollars) * 100)
    if dollars and not cents:
        return "<$0.01"
    return f"{sign}${cents / 100:.2f}" if cents < 10_000 else f"{sign}${number(abs(dollars))}"


def duration(seconds: float | None) -> str:
    """0.4s, 42s, 3m 20s, 48m, 2h 5m, 310h"""
    if seconds is None:
        return UNKNOWN
    if 0 < seconds < 0.05:
        return "<0.1s"
    if seconds < 10:
        return f"{_tenths(max(seconds, 0))}s"
    whole, minutes = _round(seconds), _round(seconds / 60)
    if whole < 60:
        return f"{whole}s"
    if whole < 600:
        return _two_units(whole, "m", "s")
    if minutes < 60:
        return f"{minutes}m"
    return _two_units(minutes, "h", "m") if minutes < 6000 else f"{number(seconds / 3600)}h"


def _two_units(count: int, large: str, small: str) -> str:
    whole, rest = divmod(count, 60)
    return f"{whole}{large} {rest}{small}" if rest else f"{whole}{large}"


class Dates:
    """Formats seconds since the epoch in the site's time zone."""

    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone

    def date(self, at: float | None) -> str:
        """19 Aug 2026"""
        moment = self._moment(at)
        return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}" if moment else UNKNOWN

    def time(self, at: float | None) -> str:
        """14:05"""
        moment = self._moment(at)
        return f"{moment.hour:02}:{moment.minute:02}" if moment else UNKNOWN

    def date_time(self, at: float | None) -> str:
        """19 Aug 2026, 14:05"""
        return f"{self.date(at)}, {self.time(at)}" if self._moment(at) else UNKNOWN

    def day(self, at: float | None) -> str:
        """2026-08-19"""
        moment = self._moment(at)
        return moment.date().isoformat() if moment else ""

    def _moment(self, at: float | None) -> datetime | None:
        try:
            return None if at is None else datetime.fromtimestamp(at, self._zone)
        except (OverflowError, OSError, ValueError):
            return None
