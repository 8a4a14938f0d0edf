/* global Page */
"use strict";

/** Puts work on an element off until the reader nears it. */
const Nearby = (() => {
  /** @param {(element: HTMLElement) => Promise<unknown>} work done once for each one observed */
  function observer(work) {
    return new IntersectionObserver(
      (entries, self) => {
        for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
          self.unobserve(target);
          Page.reportFailure(work(/** @type {HTMLElement} */ (target)));
        }
      },
      { rootMargin: "800px 0px" },
    );
  }

  return { observer };
})();
