"use strict";

/** Puts things that overlap in time on lanes of their own. */
const Lanes = (() => {
  /**
   * Each span takes the first free lane. With `most` lanes taken, it shares the soonest to be free.
   * @param {TimeSpan[]} spans
   * @param {number} most
   * @returns {{lanes: number[], count: number}} each span's lane, and how many there are
   */
  function pack(spans, most) {
    const order = spans.map((_, i) => i).sort((a, b) => spans[a].start - spans[b].start);
    const lanes = spans.map(() => 0);
    /** @type {number[]} */
    const busyUntil = [];
    for (const i of order) {
      const { start, end } = spans[i];
      let lane = busyUntil.findIndex((until) => until <= start);
      if (lane < 0) {
        const isFull = busyUntil.length >= most;
        lane = isFull ? busyUntil.indexOf(Math.min(...busyUntil)) : busyUntil.length;
      }
      busyUntil[lane] = Math.max(end, busyUntil[lane] ?? end);
      lanes[i] = lane;
    }
    return { lanes, count: busyUntil.length };
  }

  return { pack };
})();
