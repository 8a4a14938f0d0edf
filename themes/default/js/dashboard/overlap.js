/* global DashPeriods, Days */
"use strict";

/** When sessions were active at the same time. */
const DashOverlap = (() => {
  /**
   * The intervals of each day, for the sessions that have a selected slot on it.
   * @param {Pick<Dash, "archive" | "scope">} dash
   */
  function byDay({ archive, scope }) {
    const { slots, sessions } = archive;
    const { intervals } = archive.tables;
    /** @type {(session: number, day: number) => number} */
    const pair = (session, day) => day * sessions.length + session;
    const selected = new Set(
      scope.rows.map((row) => pair(slots.session[row], Days.ofHour(slots.hour[row] ?? NaN))),
    );
    const rows = [...intervals.day.keys()].filter(
      (row) =>
        DashPeriods.holds(scope.period, intervals.day[row]) &&
        selected.has(pair(intervals.session[row], intervals.day[row])),
    );
    return Map.groupBy(rows, (row) => intervals.day[row]);
  }

  /**
   * One that ends as another starts does not overlap it.
   * @param {Pick<DashTables["intervals"], "start" | "end">} intervals
   * @param {number[]} rows of one day
   * @returns {{peak: number, at: number, covered: number}} the most at once, how many milliseconds
   *   into the day that was first reached, and the seconds in which there was at least one
   */
  function measure({ start, end }, rows) {
    const [starts, ends] = [start, end].map((column) =>
      Float64Array.from(rows, (row) => column[row]).sort(),
    );
    let [peak, at, covered, closed] = [0, 0, 0, 0];
    for (let i = 0; i < starts.length; i++) {
      while (closed <= i && ends[closed] <= starts[i]) closed++;
      if (i + 1 - closed > peak) [peak, at] = [i + 1 - closed, starts[i]];
      covered += ends[i] - Math.max(starts[i], ends[i - 1] ?? 0);
    }
    return { peak, at, covered: covered / 1000 };
  }

  return { byDay, measure };
})();
