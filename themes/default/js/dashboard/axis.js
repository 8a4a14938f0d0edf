/* global DashPeriods, Days */
"use strict";

/** Divides a period into hours, days, weeks or months. */
const DashAxes = (() => {
  const MOST_BUCKETS = 800;
  const DAYS_IN = { day: 1, week: 7, month: 30 };

  /**
   * The period's first and last days. One that is open, or over a year long, shrinks to the data.
   * @param {DashPeriod} period
   * @param {number[]} days with activity in it, in order
   */
  function ends({ from, to }, days) {
    return to - from <= 366 ? [from, to] : [days[0] ?? 0, days.at(-1) ?? -1];
  }

  /**
   * The units that suit the period, and the one to use unless the reader chose another.
   * @param {DashPeriod} period
   * @param {number[]} days
   */
  function units(period, days) {
    const [from, to] = ends(period, days);
    const length = to - from + 1;
    /** @type {DashAxis["unit"]} */
    const usual = length === 1 ? "hour" : length <= 92 ? "day" : length <= 550 ? "week" : "month";
    const offered = /** @type {const} */ (["day", "week", "month"]).filter(
      (unit) =>
        unit === usual ||
        (length > DAYS_IN[unit] + (unit === "month" ? 1 : 0) &&
          length / DAYS_IN[unit] <= MOST_BUCKETS),
    );
    return { usual, offered };
  }

  /** @type {(day: number) => DashAxis} */
  function hoursOf(day) {
    const buckets = Array.from({ length: 24 }, (_, hour) => ({
      label: `${Days.label(day)}, ${Days.clock(hour)}`,
      tick: Days.clock(hour),
      period: null,
    }));
    return { unit: "hour", buckets, indexOf: (hour) => (hour === null ? null : hour - day * 24) };
  }

  /**
   * @param {DashPeriod} period
   * @param {number[]} days
   * @param {string} [wanted] a unit
   * @returns {DashAxis}
   */
  function over(period, days, wanted) {
    const [from, to] = ends(period, days);
    const { usual, offered } = units(period, days);
    const unit = offered.find((name) => name === wanted) ?? usual;
    if (unit === "hour") return hoursOf(from);
    /** @type {DashBucket[]} */
    const buckets = [];
    const dayTick = to - from > 365 ? Days.label : Days.shortLabel;
    const tick = unit === "month" ? Days.shortMonth : dayTick;
    const indexes = new Int32Array(to - from + 1);
    for (let day = from; day <= to;) {
      const whole = DashPeriods.around[unit](day);
      const isCut = whole.from < period.from || whole.to > period.to;
      const part = isCut
        ? DashPeriods.between(Math.max(whole.from, period.from), Math.min(whole.to, period.to))
        : whole;
      indexes.fill(buckets.length, day - from, whole.to + 1 - from);
      buckets.push({
        // Few labels are ever read, and a long period has hundreds.
        get label() {
          return DashPeriods.label(part);
        },
        get tick() {
          return tick(part.from);
        },
        period: part,
      });
      day = whole.to + 1;
    }
    /** @param {number | null} hour */
    const indexOf = (hour) => (hour === null ? null : (indexes[Days.ofHour(hour) - from] ?? null));
    return { unit, buckets, indexOf };
  }

  return { units, over };
})();
