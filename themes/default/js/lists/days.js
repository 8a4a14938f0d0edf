/* global Format, t */
"use strict";

/** Calendar arithmetic on days counted from 1970. No time zone comes into it. */
const Days = (() => {
  const DAY = 86_400_000;

  /** @param {number} day */
  const dateOf = (day) => new Date(day * DAY);
  /** @param {number} day gives "2026-08-19" */
  const iso = (day) => dateOf(day).toISOString().slice(0, 10);
  /** @param {number} hour */
  const ofHour = (hour) => Math.floor(hour / 24);

  /** @param {string | null | undefined} text */
  function parse(text) {
    const day = /^\d{4}-\d\d-\d\d$/.test(text ?? "") ? Date.parse(text ?? "") / DAY : NaN;
    // Browsers read 31 February as a day in March.
    return Number.isNaN(day) || iso(day) !== text ? null : day;
  }

  /** @param {number} day Monday is 0, and 1970 began on a Thursday */
  const weekday = (day) => (((day + 3) % 7) + 7) % 7;
  /** @param {number} day */
  const weekStart = (day) => day - weekday(day);

  /** The first day of this day's month, or of one so many months later. */
  function monthStart(/** @type {number} */ day, later = 0) {
    const date = dateOf(day);
    return date.setUTCMonth(date.getUTCMonth() + later, 1) / DAY;
  }

  // prettier-ignore
  const months = () => [
    t("January"), t("February"), t("March"), t("April"), t("May"), t("June"), t("July"),
    t("August"), t("September"), t("October"), t("November"), t("December"),
  ];
  const weekdays = () => [t("Mon"), t("Tue"), t("Wed"), t("Thu"), t("Fri"), t("Sat"), t("Sun")];

  /** @param {number} day gives "19 Aug 2026" */
  const label = (day) => Format.dayLabel(iso(day));
  /** @param {number} day gives "Wed 19 Aug 2026" */
  const longLabel = (day, date = label(day)) =>
    t("{weekday} {date}", { weekday: weekdays()[weekday(day)], date });
  /** @param {number} day gives "19 Aug" */
  const shortLabel = (day) => Format.dayLabel(iso(day), "monthAndDay");
  /** @param {number} day gives "Aug 2026" */
  const shortMonth = (day) => Format.dayLabel(iso(day), "yearAndMonth");
  /** @param {number} day gives "August 2026" */
  const monthLabel = (day) =>
    t("{month} {year}", { month: months()[dateOf(day).getUTCMonth()], year: iso(day).slice(0, 4) });
  /** @param {number} hour gives "09:00" */
  const clock = (hour) => `${String(hour).padStart(2, "0")}:00`;

  /** @type {(from: number, to: number) => string} "3 – 9 Aug 2026", saying each part once */
  function spanLabel(from, to) {
    if (from === to) return label(from);
    /** @param {number} length of the start that both ISO dates have */
    const share = (length) => iso(from).slice(0, length) === iso(to).slice(0, length);
    if (!share(4)) return `${label(from)} – ${label(to)}`;
    if (label(from).startsWith(iso(from).slice(0, 4))) return `${label(from)} – ${shortLabel(to)}`;
    return `${share(7) ? dateOf(from).getUTCDate() : shortLabel(from)} – ${label(to)}`;
  }

  return {
    ...{ iso, parse, ofHour, weekday, weekStart, monthStart },
    ...{ weekdays, label, longLabel, shortLabel, shortMonth, monthLabel, spanLabel, clock },
  };
})();
