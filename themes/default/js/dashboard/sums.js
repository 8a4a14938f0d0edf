"use strict";

/** Adds slots up. docs/analytics.md says which figures take in subagents. */
const DashSum = (() => {
  /**
   * @param {DashArchive} archive
   * @param {number[]} rows slots, in order
   * @returns {DashSums}
   */
  function of({ sessions, slots }, rows) {
    /** @type {DashSums} */
    // prettier-ignore
    const sums = {
      rows, sessions: 0, subagents: 0, cost: null, savings: null, active: null, agentSeconds: null,
      prompts: 0, messages: 0, characters: 0, ownCalls: 0, calls: 0, failed: 0, unrecorded: 0,
      requests: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0,
    };
    let counted = -1;
    for (const row of rows) {
      const cost = slots.cost[row];
      if (cost !== null) {
        sums.cost = (sums.cost ?? 0) + cost;
        sums.savings = (sums.savings ?? 0) + (slots.savings[row] ?? 0);
      }
      sums.calls += slots.calls[row];
      sums.failed += slots.failed[row];
      sums.unrecorded += slots.unrecorded[row];
      sums.requests += slots.requests[row];
      sums.input += slots.input[row];
      sums.output += slots.output[row];
      sums.cacheRead += slots.cacheRead[row];
      sums.cacheWrite += slots.cacheWrite[row];
      const session = sessions[slots.session[row]];
      const isTimed = session.activeSeconds !== null;
      if (isTimed) sums.agentSeconds = (sums.agentSeconds ?? 0) + slots.activeSeconds[row];
      if (counted !== slots.session[row]) sums[session.parent ? "subagents" : "sessions"] += 1;
      counted = slots.session[row];
      if (session.parent) continue;
      if (isTimed) sums.active = (sums.active ?? 0) + slots.activeSeconds[row];
      sums.prompts += slots.prompts[row];
      sums.messages += slots.prompts[row] + slots.replies[row];
      sums.characters += slots.replyCharacters[row];
      sums.ownCalls += slots.calls[row];
    }
    return sums;
  }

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
