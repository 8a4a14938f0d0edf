/* global ThemeData */
"use strict";

/** Numbers, durations and dates as people read them. `render/formats.py` gives the same text. */
const Format = (() => {
  const UNKNOWN = "–";
  const LOCALE = {
    months: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "),
    date: "{day} {month} {year}",
    monthAndDay: "{day} {month}",
    yearAndMonth: "{month} {year}",
    month: "{month}",
    beforeTime: ", ",
    compactUnits: ["", "k", "M", "B", "T"],
    compactStep: 1000,
    ...{ dollars: "$", hours: "h", minutes: "m", seconds: "s" },
    ...ThemeData.formats,
  };
  const DOLLARS = LOCALE.dollars;
  const TIME_UNITS = [LOCALE.hours, LOCALE.minutes, LOCALE.seconds];
  /** @type {Intl.DateTimeFormat | undefined} */
  let clock;

  /**
   * @param {(value: number) => string} format
   * @returns {(value: number | null | undefined) => string}
   */
  const orUnknown = (format) => (value) =>
    value == null || !Number.isFinite(value) ? UNKNOWN : format(value);

  /** @param {number} value */
  const tenths = (value) => String(Math.round(value * 10) / 10);

  /** @param {string[]} units */
  const scaled = (units, step = 1000) =>
    orUnknown((value) => {
      let unit = 0;
      for (; Math.abs(value) >= step - 0.5 && unit < units.length - 1; unit++) value /= step;
      return (Math.abs(value) < 100 ? tenths(value) : Math.round(value)) + units[unit];
    });

  /** 1,234 */
  const number = orUnknown((value) => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ","));
  /** 950, 1.2k, 315M */
  const compact = scaled(LOCALE.compactUnits, LOCALE.compactStep);
  /** 950 B, 1.2 kB, 315 MB */
  const size = scaled([" B", " kB", " MB", " GB", " TB"]);

  /** 73% for 0.73. Only nothing is 0%, and only everything is 100%. */
  const percent = orUnknown((share) => {
    if (share > 0 && share < 0.005) return "<1%";
    return share >= 0.995 && share < 1 ? ">99%" : `${number(share * 100)}%`;
  });

  /** <$0.01, $4.20, $227 */
  const money = orUnknown((dollars) => {
    const cents = Math.round(Math.abs(dollars) * 100);
    if (dollars && !cents) return `<${DOLLARS}0.01`;
    const amount = cents < 10_000 ? (cents / 100).toFixed(2) : number(Math.abs(dollars));
    return `${dollars < 0 ? "-" : ""}${DOLLARS}${amount}`;
  });

  /** Of a cost that is known to be too low: >$0, $4.20+ */
  const lowMoney = orUnknown((dollars) =>
    dollars && dollars < 0.005 ? `>${DOLLARS}0` : `${money(dollars)}+`,
  );

  /** @type {(count: number, large: string, small: string) => string} */
  const twoUnits = (count, large, small) =>
    Math.floor(count / 60) + large + (count % 60 ? ` ${count % 60}${small}` : "");

  /** 0.4s, 42s, 3m 20s, 48m, 2h 5m, 310h */
  const duration = orUnknown((seconds) => {
    const [h, m, s] = TIME_UNITS;
    if (seconds > 0 && seconds < 0.05) return `<0.1${s}`;
    if (seconds < 10) return `${tenths(Math.max(seconds, 0))}${s}`;
    const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
    if (whole < 60) return `${whole}${s}`;
    if (whole < 600) return twoUnits(whole, m, s);
    if (minutes < 60) return `${minutes}${m}`;
    return minutes < 6000 ? twoUnits(minutes, h, m) : `${number(seconds / 3600)}${h}`;
  });

  /**
   * "2026-08-19 14:05" in the site's time zone, which need not be the reader's.
   * @param {number} at seconds since the epoch
   */
  function local(at) {
    try {
      clock ??= clockIn(ThemeData.timezone);
    } catch {
      // The building machine's zone had no name that browsers know.
      clock = clockIn(undefined);
    }
    return clock.format(at * 1000);
  }

  /** @param {string | undefined} timeZone */
  function clockIn(timeZone) {
    // Swedish writes dates and times as ISO 8601 does.
    return new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
  }

  /**
   * @param {string} day "2026-08-19", which gives "19 Aug 2026", "19 Aug", "Aug 2026" or "Aug"
   * @param {"date" | "monthAndDay" | "yearAndMonth" | "month"} [parts]
   */
  function dayLabel(day, parts = "date") {
    const [year, month, dayOfMonth] = day.split("-").map(Number);
    return LOCALE[parts]
      .replaceAll("{year}", String(year))
      .replaceAll("{month}", LOCALE.months[month - 1])
      .replaceAll("{day}", String(dayOfMonth));
  }

  /** @param {number} at gives "2026-08-19" */
  const day = (at) => local(at).split(" ")[0];
  /** 19 Aug 2026 */
  const date = orUnknown((at) => dayLabel(day(at)));
  /** 14:05 */
  const time = orUnknown((at) => local(at).slice(-5));
  /** 19 Aug 2026, 14:05 */
  const dateTime = orUnknown((at) => date(at) + LOCALE.beforeTime + time(at));

  return {
    ...{ UNKNOWN, DOLLARS, TIME_UNITS, number, compact, size, percent, money, lowMoney, duration },
    ...{ day, dayLabel, date, time, dateTime },
  };
})();
