"""Numbers, durations and dates as people read them. `js/core/format.js` gives the same text."""

import math
from datetime import datetime, tzinfo
from typing import Annotated

from msgspec import Meta, Struct

UNKNOWN = "–"

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_DatePattern = Annotated[str, Meta(pattern=r"^([^{}]|\{(year|month|day)\})*$")]


class Locale(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel"):
    """How a language writes dates and amounts: the `formats` of its catalogue."""

    months: Annotated[tuple[str, ...], Meta(min_length=12, max_length=12)] = _MONTHS
    date: _DatePattern = "{day} {month} {year}"
    month_and_day: _DatePattern = "{day} {month}"
    year_and_month: _DatePattern = "{month} {year}"
    before_time: str = ", "
    # Each unit is `compact_step` times the one before.
    compact_units: Annotated[tuple[str, ...], Meta(min_length=1)] = ("", "k", "M", "B", "T")
    compact_step: Annotated[int, Meta(ge=10)] = 1000
    dollars: str = "$"
    hours: str = "h"
    minutes: str = "m"
    seconds: str = "s"


ENGLISH_LOCALE = Locale()


def _round(value: float) -> int:
    # Halves go up, as in the browser. Python's own rounding takes them to the even neighbour.
    return math.floor(value + 0.5)


def _tenths(value: float) -> str:
    return f"{_round(value * 10) / 10:g}"


def _scaled(value: float, units: tuple[str, ...], step: int = 1000) -> str:
    for unit in units[:-1]:
        if abs(value) < step - 0.5:
            return f"{_tenths(value) if abs(value) < 100 else _round(value)}{unit}"
        value /= step
    return f"{_tenths(value) if abs(value) < 100 else _round(value)}{units[-1]}"


def number(value: float | None) -> str:
    """1,234"""
    return UNKNOWN if value is None else f"{_round(value):,}"


def compact(value: float | None, locale: Locale = ENGLISH_LOCALE) -> str:
    """950, 1.2k, 315M"""
    return UNKNOWN if value is None else _scaled(value, locale.compact_units, locale.compact_step)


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


def money(dollars: float | None, locale: Locale = ENGLISH_LOCALE, is_low: bool = False) -> str:
    """<$0.01, $4.20, $227; or, of a cost that is known to be too low, >$0 and $4.20+"""
    if dollars is None:
        return UNKNOWN
    sign, cents = "-" * (dollars < 0), _round(abs(dollars) * 100)
    if dollars and not cents:
        return f">{locale.dollars}0" if is_low else f"<{locale.dollars}0.01"
    amount = f"{cents / 100:.2f}" if cents < 10_000 else number(abs(dollars))
    return f"{sign}{locale.dollars}{amount}{'+' * is_low}"


def duration(seconds: float | None, locale: Locale = ENGLISH_LOCALE) -> str:
    """0.4s, 42s, 3m 20s, 48m, 2h 5m, 310h"""
    if seconds is None:
        return UNKNOWN
    h, m, s = locale.hours, locale.minutes, locale.seconds
    if 0 < seconds < 0.05:
        return f"<0.1{s}"
    if seconds < 10:
        return f"{_tenths(max(seconds, 0))}{s}"
    whole, minutes = _round(seconds), _round(seconds / 60)
    if whole < 60:
        return f"{whole}{s}"
    if whole < 600:
        return _two_units(whole, m, s)
    if minutes < 60:
        return f"{minutes}{m}"
    return _two_units(minutes, h, m) if minutes < 6000 else f"{number(seconds / 3600)}{h}"


def _two_units(count: int, large: str, small: str) -> str:
    whole, rest = divmod(count, 60)
    return f"{whole}{large} {rest}{small}" if rest else f"{whole}{large}"


class Dates:
    """Formats seconds since the epoch in the site's time zone."""

    def __init__(self, zone: tzinfo, locale: Locale = ENGLISH_LOCALE) -> None:
        self._zone = zone
        self._locale = locale

    def date(self, at: float | None) -> str:
        """19 Aug 2026"""
        if not (moment := self._moment(at)):
            return UNKNOWN
        month = self._locale.months[moment.month - 1]
        return self._locale.date.format(day=moment.day, month=month, year=moment.year)

    def time(self, at: float | None) -> str:
        """14:05"""
        moment = self._moment(at)
        return f"{moment.hour:02}:{moment.minute:02}" if moment else UNKNOWN

    def date_time(self, at: float | None) -> str:
        """19 Aug 2026, 14:05"""
        if not self._moment(at):
            return UNKNOWN
        return f"{self.date(at)}{self._locale.before_time}{self.time(at)}"

    def day(self, at: float | None) -> str:
        """2026-08-19"""
        moment = self._moment(at)
        return moment.date().isoformat() if moment else ""

    def _moment(self, at: float | None) -> datetime | None:
        try:
            return None if at is None else datetime.fromtimestamp(at, self._zone)
        except (OverflowError, OSError, ValueError):
            return None
