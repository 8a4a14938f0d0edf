/* global DashSlotSums */
"use strict";

/** Adds slots up, and takes ratios, percentiles and rankings. */
const DashSum = (() => {
  /** @type {(archive: DashArchive, rows: number[]) => DashSums} */
  const of = ({ figures }, rows) => new DashSlotSums.Sums(figures, rows);

  /**
   * @template Key
   * @param {DashArchive} archive
   * @param {number[]} rows
   * @param {(row: number) => Key} keyOf
   */
  function by(archive, rows, keyOf) {
    return [...Map.groupBy(rows, keyOf)].map(([key, part]) => ({ key, sums: of(archive, part) }));
  }

  /**
   * Each session with the slots of its subagents.
   * @type {(archive: DashArchive, rows: number[]) => {key: number, sums: DashSums}[]}
   */
  const byFamily = (archive, rows) =>
    by(archive, rows, (row) => archive.slots.top[archive.slots.session[row]]);

  /**
   * The sessions that these slots belong to, each with its last slot. Subagents are left out.
   * @param {DashArchive} archive
   * @param {number[]} rows
   */
  function lastSlots({ sessions, slots }, rows) {
    return rows.filter(
      (row, i) =>
        slots.session[row] !== slots.session[rows[i + 1] ?? -1] &&
        !sessions[slots.session[row]].parent,
    );
  }

  /** @type {(archive: DashArchive, rows: number[]) => number[]} */
  const sessionsIn = (archive, rows) =>
    lastSlots(archive, rows).map((row) => archive.slots.session[row]);

  /**
   * The models whose requests in these slots have no price.
   * @type {(archive: DashArchive, rows: number[]) => string[]}
   */
  function unpriced({ slots }, rows) {
    const without = rows.filter((row) => slots.unpricedRequests[row]);
    return [...new Set(without.map((row) => slots.models[slots.model[row]]))];
  }

  /** @type {(part: number | null, whole: number | null) => number | null} */
  const ratio = (part, whole) => (part === null || !whole ? null : part / whole);

  /** @param {DashSums} sums the share of prompt tokens that came from the cache */
  const cacheHitRate = ({ input, cacheRead, cacheWrite }) =>
    ratio(cacheRead, input + cacheRead + cacheWrite);

  /** @param {Pick<DashSums, "calls" | "failed" | "unrecorded">} sums */
  const failureRate = ({ calls, failed, unrecorded }) => ratio(failed, calls - unrecorded);

  /** @type {(column: (number | null)[], rows: number[]) => number | null} null if none is known */
  function known(column, rows) {
    let sum = null;
    for (const row of rows) if (column[row] !== null) sum = (sum ?? 0) + (column[row] ?? 0);
    return sum;
  }

  /** @type {(column: (number | boolean | null)[], rows: number[]) => number} */
  const column = (values, rows) => rows.reduce((sum, row) => sum + Number(values[row]), 0);

  /**
   * The median and 90th percentile are values of the sample, never interpolated.
   * @param {(number | null)[]} values
   */
  function spread(values) {
    const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
    const { length: count } = sorted;
    /** @param {number} share */
    const at = (share) => (count ? sorted[Math.min(Math.floor(count * share), count - 1)] : null);
    const total = sorted.reduce((sum, value) => sum + value, 0);
    return { count, mean: ratio(total, count), p50: at(0.5), p90: at(0.9) };
  }

  /**
   * Largest first, unknown last. Equals keep their order.
   * @template Item
   * @param {Iterable<Item>} items
   * @param {(item: Item) => number | null} valueOf
   */
  function ranked(items, valueOf) {
    const valued = Array.from(items, (item) => ({ item, value: valueOf(item) ?? -Infinity }));
    return valued.sort((a, b) => b.value - a.value || 0).map(({ item }) => item);
  }

  return {
    ...{ of, by, byFamily, lastSlots, sessionsIn, unpriced, cacheHitRate, failureRate },
    ...{ ratio, known, column, spread, ranked },
  };
})();
