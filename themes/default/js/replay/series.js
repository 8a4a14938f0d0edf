"use strict";

/** Columns of numbers. */
const Series = (() => {
  /**
   * Each value added to those before it. Unknown ones add nothing.
   * @param {(number | null)[]} values
   */
  function sums(values, divisor = 1) {
    let total = 0;
    return values.map((value) => (total += value ?? 0) / divisor);
  }

  /**
   * How many of these ascending values are at most `limit`.
   * @param {ArrayLike<number>} sorted
   * @param {number} limit
   */
  function countUpTo(sorted, limit) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] <= limit) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @type {(value: number, low: number, high: number) => number} */
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

  /** @param {number[]} values gives 0 if none is larger */
  const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

  return { sums, countUpTo, clamp, largest };
})();
