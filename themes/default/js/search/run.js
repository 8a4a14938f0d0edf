/* global SearchCandidates, SearchConfirm, SearchMatch */
"use strict";

/** One search. It confirms candidates in order, only as many as the reader has asked to see. */
const SearchRun = (() => {
  /** More are read at once when many turn out not to match. */
  const [FEWEST_AT_ONCE, MOST_AT_ONCE] = [3, 12];
  /** With a screen of results in hand, the look for better ones stops after this much text. */
  const [PHRASE_CHARACTERS, NEAR_CHARACTERS] = [50_000_000, 5_000_000];
  /** Opening a session takes as long as reading this many. */
  const SESSION_CHARACTERS = 50_000;
  const LONGEST_TASK_MS = 20;

  /**
   * @param {ParsedQuery} query
   * @param {SearchState} state
   * @param {AbortSignal} signal
   */
  async function start(query, state, signal) {
    const { TIERS } = SearchMatch;
    /** @type {(a: {tier: number, rank: number}, b: typeof a) => number} */
    const order = (a, b) => (state.sort === "recent" ? 0 : b.tier - a.tier) || a.rank - b.rank;
    // Each has the best tier that it could reach.
    const candidates = (await SearchCandidates.find(query, state))
      .map((each) => ({ ...each, tier: each.mayHavePhrase ? TIERS.phrase : TIERS.near }))
      .sort(order);
    /** @type {SearchResult[]} in the order to show */
    const results = [];
    /** @type {ReturnType<typeof SearchConfirm.confirm>[]} */
    const underWay = [];
    let checked = 0;

    function next() {
      const atOnce = Math.min(FEWEST_AT_ONCE + ((checked - results.length) >> 1), MOST_AT_ONCE);
      // The first is read alone, so that its result does not wait on the others' text.
      const end = checked + (checked ? atOnce : 1);
      for (const candidate of candidates.slice(checked + underWay.length, end)) {
        const work = SearchConfirm.confirm(candidate, query, state.kind, signal);
        // A failure is reported when its turn comes, if it does.
        work.catch(() => {});
        underWay.push(work);
      }
      return underWay.shift();
    }

    /**
     * Carry on until the first `wanted` results are settled.
     * @param {number} wanted
     * @param {number} fixed how many the reader has seen, which keep their places
     * @param {() => void} onProgress
     */
    async function extend(wanted, fixed, onProgress) {
      let [size, taskStart] = [0, performance.now()];
      while (checked < candidates.length) {
        const [last, candidate] = [results[wanted - 1], candidates[checked]];
        const patience = candidate.mayHavePhrase ? PHRASE_CHARACTERS : NEAR_CHARACTERS;
        if (last && (order(last, candidate) < 0 || size > patience)) break;
        const outcome = await next();
        signal.throwIfAborted();
        checked++;
        size += SESSION_CHARACTERS + (outcome?.size ?? 0);
        const result = outcome?.result;
        if (result) {
          const place = results.findIndex((other, i) => i >= fixed && order(result, other) < 0);
          results.splice(place < 0 ? results.length : place, 0, result);
        }
        // Text that is in memory already would otherwise keep keys and painting waiting.
        const isLong = performance.now() - taskStart > LONGEST_TASK_MS;
        if (result || isLong) onProgress();
        if (isLong) {
          await new Promise((resolve) => setTimeout(resolve));
          taskStart = performance.now();
        }
      }
    }

    return {
      results,
      extend,
      progress: () => (candidates.length ? checked / candidates.length : 1),
    };
  }

  return { start };
})();
