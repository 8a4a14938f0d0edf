/* global SearchCandidates, SearchConfirm, SearchMatch */
"use strict";

/** One search. It confirms candidates in order, only as many as the reader has asked to see. */
const SearchRun = (() => {
  const SESSIONS_AT_ONCE = 3;
  /** With enough lesser results in hand, the look for exact phrases stops after this much text. */
  const PHRASE_CHARACTERS = 50_000_000;
  const LONGEST_TASK_MS = 20;

  /**
   * @param {ParsedQuery} query
   * @param {SearchState} state
   * @param {AbortSignal} signal
   */
  async function start(query, state, signal) {
    const candidates = await SearchCandidates.find(query, state);
    const byTier = state.sort !== "recent";
    /** @type {SearchResult[]} in the order to show */
    const results = [];
    /** @type {ReturnType<typeof SearchConfirm.confirm>[]} */
    const underWay = [];
    let checked = 0;

    function next() {
      // The first is read alone, so that its result does not wait on the others' text.
      const end = checked + (checked ? SESSIONS_AT_ONCE : 1);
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
        const last = results[wanted - 1];
        if (last && (!byTier || last.tier === SearchMatch.TIERS.phrase || size > PHRASE_CHARACTERS))
          break;
        const outcome = await next();
        signal.throwIfAborted();
        checked++;
        size += outcome?.size ?? 0;
        const result = outcome?.result;
        if (result) {
          const place = results.findIndex(
            ({ tier }, i) => byTier && i >= fixed && tier < result.tier,
          );
          results.splice(place < 0 ? results.length : place, 0, result);
        }
        onProgress();
        // Text that is in memory already would otherwise keep keys and painting waiting.
        if (performance.now() - taskStart > LONGEST_TASK_MS) {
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
