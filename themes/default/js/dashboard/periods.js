/* global Days, t, tn */
"use strict";

/** The days that a page covers, and how the URL says so. docs/analytics.md lists the parameters. */
const DashPeriods = (() => {
  const PARAMETERS = ["range", "month", "week", "day", "from", "to"];
  const LONGEST_RECENT = 36_500;
  /** @type {DashPeriod} */
  const ALL = { kind: "all", from: -Infinity, to: Infinity };

  /** @type {Record<"day" | "week" | "month", (day: number) => DashPeriod>} */
  const around = {
    day: (day) => ({ kind: "day", from: day, to: day }),
    week: (day) => ({
      kind: "week",
      from: Days.weekStart(day),
      to: Days.weekStart(day) + 6,
    }),
    month: (day) => ({
      kind: "month",
      from: Days.monthStart(day),
      to: Days.monthStart(day, 1) - 1,
    }),
  };

  /** @type {(days: number, today: number) => DashPeriod} */
  const recent = (days, today) => ({ kind: "recent", from: today - days + 1, to: today });

  /** @type {(from: number, to: number) => DashPeriod} */
  function between(from, to) {
    if (from === to) return around.day(from);
    if (from === -Infinity && to === Infinity) return ALL;
    return { kind: "custom", from: Math.min(from, to), to: Math.max(from, to) };
  }

  /**
   * Null if the URL names no period that makes sense.
   * @param {URLSearchParams} params
   * @param {number} today
   * @returns {DashPeriod | null}
   */
  function read(params, today) {
    const range = params.get("range") ?? "";
    if (range === "all") return ALL;
    if (/^[1-9]\d*$/.test(range)) return recent(Math.min(Number(range), LONGEST_RECENT), today);
    for (const kind of /** @type {const} */ (["day", "week", "month"])) {
      const day = Days.parse(params.get(kind) + (kind === "month" ? "-01" : ""));
      if (day !== null) return around[kind](day);
    }
    const [from, to] = [Days.parse(params.get("from")), Days.parse(params.get("to"))];
    return (from ?? to) === null ? null : between(from ?? -Infinity, to ?? Infinity);
  }

  /** @type {(params: URLSearchParams, period: DashPeriod | null) => void} */
  function write(params, period) {
    for (const name of PARAMETERS) params.delete(name);
    if (!period) return;
    const { kind, from, to } = period;
    if (kind === "all") params.set("range", "all");
    else if (kind === "recent") params.set("range", String(to - from + 1));
    else if (kind === "month") params.set(kind, Days.iso(from).slice(0, 7));
    else if (kind === "custom") writeEnds(params, period);
    else params.set(kind, Days.iso(from));
  }

  /** @type {(params: URLSearchParams, period: DashPeriod) => void} as the session list reads it */
  function writeEnds(params, { from, to }) {
    if (Number.isFinite(from)) params.set("from", Days.iso(from));
    if (Number.isFinite(to)) params.set("to", Days.iso(to));
  }

  /** @param {DashPeriod} period */
  const isBounded = ({ from, to }) => Number.isFinite(to - from);

  /**
   * The period of the same kind and length just before (-1) or after (1) a bounded one.
   * @type {(period: DashPeriod, direction: number) => DashPeriod}
   */
  function shifted({ kind, from, to }, direction) {
    if (kind === "day" || kind === "week" || kind === "month") {
      return around[kind](direction < 0 ? from - 1 : to + 1);
    }
    const by = (to - from + 1) * direction;
    return between(from + by, to + by);
  }

  /** @type {(period: DashPeriod, day: number) => DashPeriod} that week if it is one, or else that day */
  const movedTo = ({ kind }, day) => around[kind === "week" ? "week" : "day"](day);

  /** @param {DashPeriod} period */
  function label({ kind, from, to }) {
    if (kind === "all") return t("All time");
    if (kind === "month") return Days.monthLabel(from);
    if (kind === "day") return Days.longLabel(from);
    if (kind === "recent") return tn("Last day", "Last {n} days", to - from + 1);
    if (from === -Infinity) return t("Until {date}", { date: Days.label(to) });
    if (to === Infinity) return t("From {date}", { date: Days.label(from) });
    return Days.spanLabel(from, to);
  }

  /**
   * One log from a machine whose clock was wrong must not decide where the site opens.
   * @param {Pick<DashArchive, "days" | "today">} archive
   */
  function latestMonth({ days, today }) {
    const day = days.findLast((each) => each <= today + 1) ?? days.at(-1);
    return day === undefined ? ALL : around.month(day);
  }

  /** @type {(period: DashPeriod, day: number) => boolean} */
  const holds = ({ from, to }, day) => day >= from && day <= to;

  return {
    ...{ PARAMETERS, ALL, around, recent, between, latestMonth },
    ...{ read, write, writeEnds, isBounded, shifted, movedTo, label, holds },
  };
})();
