/* global Site */
"use strict";

/** Keeps a search with the page that it was left from, so that Back restores it. */
const SearchReturn = (() => {
  /** @param {SearchSnapshot} snapshot */
  function save(snapshot) {
    Site.remember({ ...Site.remembered(), search: { path: Site.path(), snapshot } });
  }

  /** @returns {SearchSnapshot | null} given only once */
  function take() {
    const { search, ...others } = Site.remembered() ?? {};
    // In an encrypted site, the page that is being left also hears of Back.
    if (search?.path !== Site.path()) return null;
    Site.remember(Object.keys(others).length ? others : null);
    return search.snapshot;
  }

  return { save, take };
})();
