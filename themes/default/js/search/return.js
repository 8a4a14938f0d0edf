"use strict";

/* eslint-disable no-restricted-globals -- only a history entry's own state lasts as long as Back does */

/** Keeps a search with the page that it was left from, so that Back restores it. */
const SearchReturn = (() => {
  /** @param {SearchSnapshot | null} search */
  function save(search) {
    try {
      history.replaceState(search && { search }, "");
    } catch {
      // Sandboxed frames refuse this. Back then shows the page without the search.
    }
  }

  /** @returns {SearchSnapshot | null} given only once */
  function take() {
    const search = history.state?.search ?? null;
    if (search) save(null);
    return search;
  }

  return { save, take };
})();
