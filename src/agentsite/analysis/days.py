"""Places quarter-hours in the days and hours of the user's time zone."""

import sys
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from agentsite.analysis.summary import QUARTER_SECONDS
from agentsite.errors import AgentsiteError

_EPOCH = date(1970, 1, 1).toordinal()


def find_zone(name: str | None) -> tzinfo:
    """The named zone in any letter case, or else this machine's. `str` of it gives its name."""
    if name is None:
        return _local_zone()
    # Listing the zones is slow. But other systems ignore case, and would keep the typed spelling.
    if sys.platform == "linux":
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(name)
    known = {zone.lower(): zone for zone in available_timezones()}
    wanted = name.strip().lower().replace(" ", "_")
    if wanted in known:
        return ZoneInfo(known[wanted])
    from difflib import get_close_matches

    close = sorted(zone for zone in known if zone.endswith(f"/{wanted}"))
    close += get_close_matches(wanted, sorted(known), n=1, cutoff=0.8)
    advice = (
        f"Did you mean {known[close[0]]}?" if close else "Use a name such as Europe/Berlin or UTC."
    )
    raise AgentsiteError(f"Unknown time zone {name!r}. {advice}")


def _local_zone() -> tzinfo:
    import warnings

    import tzlocal

    try:
        # It warns on machines with no zone set, such as most containers, and gives UTC.
        with warnings.catch_warnings(action="ignore"):
            return tzlocal.get_localzone()
    except (LookupError, ValueError, OSError):
        # TZ holds a rule such as `CET-1CEST` and not a name. The system still knows the offset.
        return datetime.now(UTC).astimezone().tzinfo or UTC


class Calendar:
    """Its hours and days are counted from 1970 on the local clock, as the browser gets them."""

    def __init__(self, timezone: str | None) -> None:
        self.zone = find_zone(timezone)
        self.name = str(self.zone)
        self._hours: dict[int, int] = {}

    def hour(self, quarter: int) -> int:
        if (hour := self._hours.get(quarter)) is None:
            moment = datetime.fromtimestamp(quarter * QUARTER_SECONDS, self.zone)
            hour = self._hours[quarter] = (moment.toordinal() - _EPOCH) * 24 + moment.hour
        return hour

    def day(self, quarter: int) -> date:
        return date.fromordinal(_EPOCH + self.hour(quarter) // 24)

    def day_at(self, seconds: float) -> date:
        return self.day(int(seconds // QUARTER_SECONDS))

    def bounds(self, day: int) -> tuple[float, float]:
        """When a day starts and when the next one does. They are not always 24 hours apart."""
        midnight = datetime.fromordinal(_EPOCH + day).replace(tzinfo=self.zone)
        return midnight.timestamp(), (midnight + timedelta(1)).timestamp()
